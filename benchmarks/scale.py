"""The figures of docs/large-corpora.md. Usage: python benchmarks/scale.py [JOB ...]"""

import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import median_time, passages, peak_megabytes, seconds

import textkin as tk


def table(folder: Path, count: int, words: int) -> str:
    path = folder / f"{count}.csv"
    pd.DataFrame({"text": passages(count, words)}).to_csv(path, index_label="id")
    return str(path)


def measured(title: str, code: str) -> None:
    start = time.perf_counter()
    megabytes = peak_megabytes(f"import textkin as tk\n{code}")
    print(f"{title}: {time.perf_counter() - start:.1f} s, {megabytes:,} MB", flush=True)


def million(folder: Path) -> None:
    for count in (100_000, 1_000_000):
        index = str(folder / f"{count}.textkin")
        measured(f"Index {count:,} texts of 100 words", f"tk.index({table(folder, count, 100)!r}, {index!r})")
    print(f"The index: {Path(index).stat().st_size / 1e6:,.0f} MB")
    query, rounds = passages(1, 6)[0], []
    for _ in range(6):  # the first loads the code
        counts = tk.load(index)
        search = partial(tk.neighbors, counts, text=query)
        rounds.append([seconds(partial(tk.load, index)), seconds(search), seconds(search)])
    print("Loading {:.2f} s; the first query {:.3f} s; a later one {:.3f} s".format(*np.median(rounds[1:], axis=0)))
    command = [sys.executable, "-m", "textkin", "neighbors", index, "--text", query]
    print(f"Whole command: {median_time(lambda: subprocess.run(command, check=True, capture_output=True)):.1f} s")


def top_ten(folder: Path) -> None:
    source = table(folder, 200_000, 250)
    measured("Top-10 of 200,000 passages of 250 words, from a CSV", f"tk.neighbors({source!r}, k=10)")


def cluster(folder: Path) -> None:
    from distributed import Client, LocalCluster

    space = tk.weigh(passages(270_000, 250))
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as workers,
        Client(workers) as client,
    ):
        tk.neighbors(passages(3000, 250), scheduler=client)  # loads the kernels on the workers
        local, remote = (seconds(lambda own=own: tk.neighbors(space, scheduler=own)) for own in (None, client))
    print(
        f"Top-10 of 270,000 passages: {local:.0f} s on two threads, "
        f"{remote:.0f} s on two workers ({remote / local:.2f}×)"
    )


if __name__ == "__main__":
    for job in (million, top_ten, cluster):
        if len(sys.argv) == 1 or job.__name__ in sys.argv:
            with tempfile.TemporaryDirectory() as scratch:
                job(Path(scratch))
