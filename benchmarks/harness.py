"""Time textkin and its peers side by side, and print a Markdown table."""

import logging
import os
import random
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

DATA = Path(os.environ.get("TEXTKIN_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))


def corpus(name: str) -> Path:
    """The folder of a corpus, unpacked from `NAME.tar.xz` on first use."""
    unpacked = Path(tempfile.gettempdir()) / "textkin-corpora"
    if not (unpacked / name).exists():
        unpacked.mkdir(exist_ok=True)
        with (
            tempfile.TemporaryDirectory(dir=unpacked) as partial,
            tarfile.open(DATA / f"{name}.tar.xz") as archive,
        ):
            archive.extractall(partial, filter="data")
            Path(partial, name).rename(unpacked / name)
    return unpacked / name


def passages(count: int, words: int) -> list[str]:
    """Passages cut at random places from the English novels."""
    novels = sorted(corpus("english-novels").iterdir())
    pool = [word for path in novels for word in path.read_text("utf-8", "replace").split()]
    starts = random.Random(0).sample(range(len(pool) - words), count)
    return [" ".join(pool[start : start + words]) for start in starts]


def best_time(job: Callable[[], object], budget: float = 4) -> float:
    """The fastest of up to seven runs. A job that alone uses up the budget runs once."""
    time.sleep(0.3)  # the previous job's idle threads spin for a moment
    times: list[float] = []
    while len(times) < 7 and sum(times) < budget:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


@cache
def heading() -> None:
    print("| Job | textkin | Peer | Peer's time | Ratio |\n| --- | --- | --- | --- | --- |")


def compare(title: str, ours: Callable[[], object], peers: dict[str, Callable[[], object]]) -> None:
    heading()
    ours()  # compiling is measured apart
    own = best_time(ours)
    for peer, job in peers.items():
        other = best_time(job)
        print(f"| {title} | {own:.3g} s | {peer} | {other:.3g} s | {other / own:.1f}× |", flush=True)


def peak_megabytes(code: str) -> int:
    """The peak resident memory of a new Python process that runs the code. Linux only."""
    report = "\nprint(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    output = subprocess.run([sys.executable, "-c", code + report], check=True, capture_output=True, text=True)
    return round(int(output.stdout.split()[-1]) * 1024 / 1e6)


def run(jobs: list[Callable[[], None]]) -> None:
    """Run the jobs named on the command line, or all of them."""
    logging.getLogger("textkin").disabled = True
    for job in jobs:
        if len(sys.argv) == 1 or job.__name__ in sys.argv:
            job()
