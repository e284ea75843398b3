"""Time every feature on a small and a ten times larger input, in the library and as a command, beside a peer.

Usage: python benchmarks/everything.py [PART ...]. The inputs are Polish and French, on which nothing was tuned.
"""

import io
import json
import logging
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cmarkgfm
import docx
import feedparser
import numpy as np
import pandas as pd
import simplemma
import Stemmer
from harness import corpus, median_times, seconds
from icu4py.breakers import WordBreaker
from lxml import etree, html
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import NMF, PCA, KernelPCA, TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.feature_selection import chi2
from sklearn.manifold import TSNE
from sklearn.metrics import pairwise_distances, silhouette_samples
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import textkin as tk
from textkin.core.metrics import METRICS

SIZES = (200, 2000)  # texts of 500 words


class Job(NamedTuple):
    title: str
    own: Callable[[], object]
    command: list[object] | None = None
    peer: Callable[[], object] | None = None


def polish(size: int) -> pd.DataFrame:
    novels = sorted(corpus("polish-novels").iterdir())[:20]
    words = [(path.stem.split("_")[0], path.read_text("utf-8-sig").split()) for path in novels]
    starts = [(author, own, 500 * n % (len(own) - 500)) for author, own in words for n in range(size // 20)]
    rows = [(f"t{n}", author, " ".join(own[start : start + 500])) for n, (author, own, start) in enumerate(starts)]
    return pd.DataFrame(rows, columns=["id", "author", "text"])


def flags(settings: dict[str, object]) -> list[object]:
    named = {("-" if name == "k" else "--") + name.replace("_", "-"): own for name, own in settings.items()}
    return [part for pair in named.items() for part in pair if part is not True]


def counting(frame: pd.DataFrame, folder: Path) -> Iterator[Job]:
    stemmer, split = Stemmer.Stemmer("polish"), re.compile(r"\w+").findall
    lemma = partial(simplemma.lemmatize, lang="pl")
    peers = {
        "words": ({}, {}),
        "letters": ({"tokens": "letters"}, {"token_pattern": r"[^\W\d_]+"}),
        "white space": ({"tokens": "whitespace"}, {"analyzer": lambda text: text.lower().split()}),
        "a pattern": ({"token_pattern": r"\w\w+"}, {"token_pattern": r"\w\w+"}),
        "a pattern with spaces": ({"token_pattern": r"\w+ \w+"}, {"token_pattern": r"\w+ \w+"}),
        "word 1-2-grams": ({"ngram": "1-2"}, {"ngram_range": (1, 2)}),
        "character 3-grams": ({"features": "chars", "ngram": 3}, {"analyzer": "char", "ngram_range": (3, 3)}),
        "lemmas": ({"lemmas": True, "language": "pl"}, {"analyzer": lambda text: map(lemma, split(text.lower()))}),
        "stems": ({"stem": True, "language": "pl"}, {"analyzer": lambda text: stemmer.stemWords(split(text.lower()))}),
    }
    texts = frame["text"].tolist()
    for title, (own, peer) in peers.items():
        command = ["terms", folder / "texts.csv", *flags(own)]
        yield Job(
            f"Count {title}",
            partial(tk.count, texts, **own),
            command,
            partial(CountVectorizer(**peer).fit_transform, texts),
        )

    def chunks():
        runs = [
            words[n : n + 100] for words in (split(text.lower()) for text in texts) for n in range(0, len(words), 100)
        ]
        return CountVectorizer(analyzer=list).fit_transform(runs)

    yield Job(
        "Count chunks", partial(tk.count, texts, chunk=100), ["terms", folder / "texts.csv", "--chunk", 100], chunks
    )
    # The same texts, letter for letter, in Cyrillic and in unspaced Han.
    cyrillic = [text.translate({code: code + 975 for code in range(97, 123)}) for text in texts]
    yield Job("Count Cyrillic", partial(tk.count, cyrillic), None, partial(CountVectorizer().fit_transform, cyrillic))
    han = [
        text[:1000].translate({32: None, 44: "，"} | {code: 0x4E00 + code for code in range(65, 400)}) for text in texts
    ]
    segmenter = CountVectorizer(analyzer=lambda text: [word for word in WordBreaker(text, "zh") if word.isalnum()])
    yield Job("Count Han", partial(tk.count, han), None, partial(segmenter.fit_transform, han))


def reading(frame: pd.DataFrame, folder: Path) -> Iterator[Job]:
    def as_docx(text):
        document, stream = docx.Document(), io.BytesIO()
        document.add_paragraph(text)
        document.save(stream)
        return stream.getvalue()

    plain = [re.sub(r"[<>&\x00-\x1f]", " ", text) for text in frame["text"]]
    books = [" ".join(plain[n : n + 10]) for n in range(0, len(plain), 10)]
    per_file = {
        "txt": (str.encode, lambda path: path.read_text("utf-8")),
        "xml": (
            lambda text: f"<TEI><body><p>{text}</p></body></TEI>".encode(),
            lambda path: " ".join(etree.parse(path).getroot().itertext()),
        ),
        "html": (
            lambda text: f"<meta charset=utf-8><p>{text}".encode(),
            lambda path: html.parse(path).getroot().text_content(),
        ),
        "md": (
            lambda text: f"---\ntitle: t\n---\n{text}".encode(),
            lambda path: html.fromstring(cmarkgfm.markdown_to_html(path.read_text("utf-8"))).text_content(),
        ),
        "docx": (as_docx, lambda path: " ".join(each.text for each in docx.Document(path).paragraphs)),
    }
    sources = {}
    for suffix, (write, read) in per_file.items():
        (folder / suffix).mkdir()
        for number, book in enumerate(books):
            (folder / suffix / f"{number}.{suffix}").write_bytes(write(book))
        sources[suffix] = lambda path, read=read: map(read, path.iterdir())
    frame.to_json(folder / "t.jsonl", orient="records", lines=True)
    frame.to_parquet(folder / "t.parquet")
    frame.to_excel(folder / "t.xlsx", index=False)
    (folder / "t.rss").write_text(
        "<rss><channel>"
        + "".join(f"<item><description>{text}</description></item>" for text in plain)
        + "</channel></rss>",
        "utf-8",
    )
    with zipfile.ZipFile(folder / "t.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number, book in enumerate(books):
            archive.writestr(f"{number}.txt", book)
    sources |= {
        "texts.csv": lambda path: pd.read_csv(path)["text"],
        "t.jsonl": lambda path: [json.loads(line)["text"] for line in path.read_text().splitlines()],
        "t.parquet": lambda path: pd.read_parquet(path)["text"],
        "t.xlsx": lambda path: pd.read_excel(path, engine="calamine")["text"],
        "t.rss": lambda path: [entry.summary for entry in feedparser.parse(str(path), sanitize_html=False).entries],
        "t.zip": lambda path: [
            archive.read(name).decode() for archive in [zipfile.ZipFile(path)] for name in archive.namelist()
        ],
    }
    for name, read in sources.items():
        peer = partial(lambda read, path: CountVectorizer().fit_transform(read(path)), read, folder / name)
        yield Job(
            f"Read and count {name.split('.')[-1]}", partial(tk.count, folder / name), ["terms", folder / name], peer
        )
    pd.DataFrame(np.random.default_rng(0).random((len(frame), 500))).add_prefix("f").to_csv(
        folder / "n.csv", index=False
    )
    yield Job(
        "Read a CSV of numbers",
        partial(tk.read, folder / "n.csv", features="columns"),
        None,
        partial(pd.read_csv, folder / "n.csv"),
    )


def measuring(frame: pd.DataFrame, folder: Path) -> Iterator[Job]:
    counts = tk.count(frame.head(len(frame) // 2))
    matrices = {
        "dense": tk.weigh(counts, weight="relative", mfw=500).matrix.toarray(),
        "sparse": tk.weigh(counts, weight="relative", mfw=5000).matrix,
    }
    in_scipy = {
        "minkowski": "minkowski",
        "jensen-shannon": "jensenshannon",
        **{name: name for name in ("correlation", "chebyshev", "canberra", "jaccard")},
    }
    in_scikit_learn = {
        "angular": "cosine",
        "cosine-delta": "cosine",
        "cosine": "cosine",
        "euclidean": "euclidean",
        "sqeuclidean": "euclidean",
        "hellinger": "euclidean",
        "argamon": "euclidean",
    }
    for layout, matrix in matrices.items():
        dense = matrix if layout == "dense" else matrix.toarray()
        for name in (name for name, metric in METRICS.items() if layout == "dense" or not metric.delta):
            power = {"p": 0.5} if name == "minkowski" else {}
            # A metric that no peer has is set beside the peer's metric with the same inner loop.
            peer = (
                partial(pdist, dense, in_scipy[name], **power)
                if name in in_scipy
                else partial(pairwise_distances, matrix, metric=in_scikit_learn.get(name, "manhattan"))
            )
            yield Job(f"All pairs, {layout}, {name}", partial(tk.distances, matrix, metric=name, **power), None, peer)


def studies(frame: pd.DataFrame, folder: Path) -> Iterator[Job]:
    """Both sides start from the texts."""
    texts, authors, is_known = frame["text"].tolist(), frame["author"].to_numpy(), np.arange(len(frame)) % 10 > 0

    def weights():
        return TfidfVectorizer(sublinear_tf=True).fit_transform(texts)

    def apart():
        return pairwise_distances(weights(), metric="cosine")

    def concordance():
        return [text[max(hit.start() - 50, 0) : hit.end() + 50] for text in texts for hit in pattern.finditer(text)]

    def shingles():
        return CountVectorizer(ngram_range=(5, 5), binary=True).fit_transform(texts)

    def svm():
        return make_pipeline(TfidfVectorizer(analyzer="char", ngram_range=(3, 4), sublinear_tf=True), LinearSVC())

    pattern, first = re.compile(r"\bpani\b", re.IGNORECASE), authors[0]
    known, counted = (frame["text"][is_known], authors[is_known]), CountVectorizer().fit_transform
    jobs = [
        ("neighbors", [], {}, lambda: NearestNeighbors(metric="cosine", n_neighbors=10).fit(weights()).kneighbors()),
        ("explain", ["t0", "t1"], {}, lambda: (rows := weights())[0].multiply(rows[1])),
        ("dimensions", [], {"lsa": 50}, lambda: TruncatedSVD(50).fit(weights())),
        ("groups", [], {"by": "author"}, lambda: silhouette_samples(apart(), authors, metric="precomputed")),
        ("outliers", [], {"by": "author"}, lambda: silhouette_samples(apart(), authors, metric="precomputed")),
        ("map", [], {}, lambda: KernelPCA(2, kernel="precomputed").fit_transform(-0.5 * apart() ** 2)),
        ("map", [], {"method": "pca"}, lambda: PCA(2).fit_transform(weights())),
        ("map", [], {"method": "tsne"}, lambda: TSNE(metric="precomputed", init="random").fit_transform(apart())),
        ("tree", [], {}, lambda: linkage(squareform(apart(), checks=False), "ward")),
        ("heatmap", [], {}, lambda: linkage(squareform(apart(), checks=False), "ward")),
        ("network", [], {}, lambda: NearestNeighbors(metric="cosine", n_neighbors=3).fit(weights()).kneighbors_graph()),
        ("keywords", [], {"by": "author", "group": first}, lambda: chi2(counted(texts), authors == first)),
        ("kwic", ["pani"], {}, concordance),
        ("evaluate", [], {"label": "author", "folds": 3}, lambda: cross_val_predict(svm(), texts, authors, cv=3)),
        (
            "attribute",
            [],
            {"label": "author", "unknown": "t0"},
            lambda: svm().fit(*known).predict(texts[:1]),
        ),
        ("verify", [], {"label": "author", "candidate": first, "unknown": "t0"}, None),
        ("rolling", [], {"label": "author", "unknown": "t0", "window": 100}, None),
        ("sweep", [], {"label": "author", "mfw": 100, "p": "0.5,1", "iterations": 10}, None),
        ("topics", [], {"k": 7}, lambda: NMF(7).fit_transform(weights())),
        ("related", [], {}, lambda: NearestNeighbors(metric="cosine", n_neighbors=5).fit(weights()).kneighbors()),
        ("duplicates", [], {}, lambda: np.argwhere(pairwise_distances(shingles(), metric="cosine") < 0.2)),
        ("reuse", [], {}, lambda: (rows := shingles()) @ rows.T),
        *((name, [], {}, None) for name in ("compare", "check", "report")),
    ]
    for name, operands, settings, peer in jobs:
        command = [name, folder / "texts.csv", *operands, *flags(settings)]
        yield Job(
            " ".join([name, settings.get("method", "")]),
            partial(getattr(tk, name), frame, *operands, **settings),
            command,
            peer,
        )
    books = pd.DataFrame({"text": [" ".join(texts[start : start + 20]) for start in range(0, len(texts), 20)]})
    books.to_csv(folder / "books.csv", index_label="id")
    yield Job("changepoints", partial(tk.changepoints, books), ["changepoints", folder / "books.csv"])
    yield Job(
        "index",
        partial(tk.save, tk.count(frame), folder / "a.textkin"),
        ["index", folder / "texts.csv", "-o", folder / "b.textkin"],
    )


def durably(write: Callable[[Path], object], path: Path) -> None:
    """As textkin writes, with the file on the disk before it returns."""
    write(path)
    with open(path, "rb") as stream:
        os.fsync(stream.fileno())


def writing(frame: pd.DataFrame, folder: Path) -> Iterator[Job]:
    table, found = tk.neighbors(frame, k=20), tk.map(frame, color="author")
    peers = {
        "csv": table.to_csv,
        "json": partial(table.to_json, orient="records", double_precision=15),
        "xlsx": table.to_excel,
        "parquet": table.to_parquet,
    }
    for suffix, peer in peers.items():
        path = folder / f"out.{suffix}"
        yield Job(
            f"Write {suffix}",
            partial(tk.write, table, path),
            ["neighbors", folder / "texts.csv", "-k", 20, "-o", path],
            partial(durably, peer, path),
        )
    for suffix in ("svg", "png", "pdf", "html"):
        path = folder / f"out.{suffix}"
        yield Job(f"Write a map as {suffix}", partial(tk.write, found, path), ["map", folder / "texts.csv", "-o", path])


def main() -> None:
    logging.getLogger("textkin").disabled = True
    print("| Job | Small | Large | Growth | Against peer, small | Large | Command, large |\n" + "| --- " * 7 + "|")
    for part in (counting, reading, measuring, studies, writing):
        if len(sys.argv) > 1 and part.__name__ not in sys.argv:
            continue
        with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
            inputs = [(polish(size), Path(folder)) for size, folder in zip(SIZES, (small, large), strict=True)]
            for frame, folder in inputs:
                frame.to_csv(folder / "texts.csv", index=False)
            for jobs in zip(*(part(*each) for each in inputs), strict=True):
                times = [median_times(*filter(None, [job.own, job.peer]), budget=0) for job in jobs]
                own = [each[0] for each in times]
                ratios = [f"{each[1] / each[0]:.1f}×" if len(each) > 1 else "" for each in times]
                words = [sys.executable, "-m", "textkin", *map(str, jobs[1].command or [])]
                whole = (
                    f"{seconds(partial(subprocess.run, words, check=True, capture_output=True)):.1f} s"
                    if jobs[1].command
                    else ""
                )
                cells = [
                    jobs[0].title.strip(),
                    *(f"{took:.2g} s" for took in own),
                    f"{own[1] / own[0]:.0f}×",
                    *ratios,
                    whole,
                ]
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
