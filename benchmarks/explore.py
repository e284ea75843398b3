"""How long the live page takes to answer, in Chromium. Usage: python benchmarks/explore.py [stories] [index]"""

import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from commands import CLICK
from harness import corpus, passages, run
from playwright.sync_api import sync_playwright

import textkin as tk

QUERY = """async button => {
    const start = performance.now(), answer = document.getElementById("answer"), before = answer.firstChild;
    button.click();
    while (answer.firstChild === before) await new Promise(done => setTimeout(done));
    return performance.now() - start;
}"""
ROUNDS = 12


def measure(title: str, source: Path) -> None:
    start = time.perf_counter()
    with tk.explore(source, no_browser=True) as explorer, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(600_000)
        page.goto(explorer.url)
        page.wait_for_function("document.body.dataset.shown === ''")
        print(f"{title}: the overview after {time.perf_counter() - start:.0f} s")
        times: dict[str, list[float]] = {"a text": [], "a neighbor": [], "a word": [], "a query": []}
        for number in range(ROUNDS):
            text = page.locator("main section:last-of-type tbody a").nth(number)
            for name, link in zip(
                times, (text, page.locator("aside tbody a").first, page.locator(".joins a").first), strict=False
            ):
                times[name].append(link.evaluate(CLICK))
        page.locator("nav [data-name=ask]").evaluate(CLICK)
        for words in passages(ROUNDS, 30):
            page.fill("textarea", words)
            times["a query"].append(page.locator("text=Find its neighbors").evaluate(QUERY))
    for name, own in times.items():
        print(f"  {name}: median {np.median(own):.0f} ms, first {own[0]:.0f}, slowest after that {max(own[1:]):.0f}")


def stories() -> None:
    measure("5,000 news stories", corpus("c50"))


def index() -> None:
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame({"text": passages(200_000, 50)}).to_csv(table := Path(folder, "a.csv"), index=False)
        tk.index(table, path := Path(folder, "a.textkin"))
        measure("An index of 200,000 passages", path)


if __name__ == "__main__":
    run([stories, index])
