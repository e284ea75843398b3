"""The reading table of docs/benchmarks.md. Usage: python benchmarks/reading.py [JOB ...]"""

import tempfile
from pathlib import Path

import pandas as pd
from harness import compare, corpus, passages, peak_megabytes, run
from lxml import etree
from sklearn.feature_extraction.text import CountVectorizer

import textkin as tk


def text_of_play(path):
    return " ".join(etree.parse(path).find(".//{*}body").itertext())


def plays():
    folder = corpus("theatre-classique")
    peer = {"lxml and CountVectorizer": lambda: CountVectorizer().fit_transform(map(text_of_play, folder.iterdir()))}
    compare("1,331 French plays, from XML to counts", lambda: tk.count(folder), peer)
    print(f"\nThe plays: {peak_megabytes(f'import textkin as tk; tk.count({str(folder)!r})')} MB\n")


def small_files():
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(passages(50_000, 250)):
            Path(folder, f"{number}.txt").write_text(text, "utf-8")

        def peer():
            frame = pd.DataFrame({"text": [path.read_text("utf-8") for path in sorted(Path(folder).iterdir())]})
            return CountVectorizer().fit_transform(frame["text"])

        compare("50,000 files of 250 words", lambda: tk.count(folder), {"pandas and CountVectorizer": peer})


def large_table():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "texts.csv")
        pd.DataFrame({"text": passages(120_000, 300)}).to_csv(path, index_label="id")
        peer = {"pandas and CountVectorizer": lambda: CountVectorizer().fit_transform(pd.read_csv(path)["text"])}
        compare(f"One CSV of {path.stat().st_size / 1e6:.0f} MB", lambda: tk.count(path), peer)


if __name__ == "__main__":
    run([small_files, large_table, plays])
