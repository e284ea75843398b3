"""Whole commands and the report, as a user meets them. Usage: python benchmarks/commands.py"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import compare, corpus, median_time, seconds
from playwright.sync_api import sync_playwright

BOOKS, LETTERS = corpus("earlyprint-1666") / "texts", Path(__file__).parents[1] / "examples" / "letters"
PEER = f"""
from pathlib import Path
from scipy.spatial.distance import pdist, squareform
from sklearn.feature_extraction.text import CountVectorizer
paths = sorted(Path({str(BOOKS)!r}).iterdir())
counts = CountVectorizer(input="filename", max_df=0.7, max_features=1000).fit_transform(paths).toarray()
print(squareform(pdist(counts, "cosine"))[[path.stem for path in paths].index("A28989")].argsort()[1:6])
"""
CLICK = """async link => {
    const start = performance.now(), before = document.body.dataset.shown;
    link.click();
    while (document.body.dataset.shown === before) await new Promise(done => setTimeout(done));
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""
CLICKED = ("main section:last-of-type tbody a", "aside tbody a", ".joins a")  # a text, a neighbor, a word


def python(*words: object, **environment: str):
    return lambda: subprocess.run(
        [sys.executable, *map(str, words)], check=True, capture_output=True, env=os.environ | environment
    )


def report(title: str, source: Path, page_path: Path) -> None:
    built = median_time(python("-m", "textkin", "report", source, "-o", page_path))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport={"width": 1400, "height": 900}
        )
        start = time.perf_counter()
        page.goto(page_path.as_uri())
        page.wait_for_function("document.body.dataset.shown === ''")
        opened = time.perf_counter() - start
        clicks = [page.locator(each).first.evaluate(CLICK) for each in CLICKED]
    size = page_path.stat().st_size / 1e6
    print(
        f"Report on {title}: {size:.1f} MB, built in {built:.1f} s, open in {opened:.1f} s, "
        f"slowest click {max(clicks):.0f} ms"
    )


if __name__ == "__main__":
    rules = ["--token-pattern", r"\b\w\w+\b", "--max-df", "70%", "--mfw", 1000, "--weight", "count", "--to", "A28989"]
    compare(
        "Neighbors of a book of 1666",
        python("-m", "textkin", "neighbors", BOOKS, *rules),
        {"A script": python("-c", PEER)},
    )
    print(f"--help: {median_time(python('-m', 'textkin', 'neighbors', '--help')):.2f} s")
    with tempfile.TemporaryDirectory() as scratch:
        for command in ("neighbors", "report"):
            first = python("-m", "textkin", command, LETTERS, NUMBA_CACHE_DIR=f"{scratch}/{command}")
            print(f"The first {command} after installing: {seconds(first):.1f} s")
        report("Lovecraft", corpus("lovecraft"), Path(scratch, "a.html"))
        report("2,500 news stories", corpus("c50") / "train", Path(scratch, "b.html"))
        report("5,000 news stories", corpus("c50"), Path(scratch, "b.html"))
