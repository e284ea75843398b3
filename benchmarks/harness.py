"""Time textkin and its peers side by side, and print a Markdown table."""

import logging
import os
import random
import statistics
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


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def median_times(*jobs: Callable[[], object], budget: float = 6) -> list[float]:
    """Each job runs once to warm up, and then all take turns, for as many rounds as fit the budget: from 3 to 15."""
    rounds: list[list[float]] = []
    for job in jobs:
        job()
    start = time.perf_counter()
    while len(rounds) < 3 or (len(rounds) < 15 and time.perf_counter() - start < budget):
        rounds.append([_settled(job) for job in jobs])
    return [statistics.median(own) for own in zip(*rounds, strict=True)]


def _settled(job: Callable[[], object]) -> float:
    # The job before may have left idle threads spinning. Sleeping would let the processor slow down.
    end = time.perf_counter() + 0.1
    while time.perf_counter() < end:
        pass
    return seconds(job)


def median_time(job: Callable[[], object]) -> float:
    return median_times(job)[0]


@cache
def heading() -> None:
    print("| Job | textkin | Peer | Peer's time | Ratio |\n| --- | --- | --- | --- | --- |")


def compare(title: str, ours: Callable[[], object], peers: dict[str, Callable[[], object]]) -> None:
    heading()
    own, *others = median_times(ours, *peers.values())
    for peer, other in zip(peers, others, strict=True):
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
