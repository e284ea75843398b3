"""The speed table of docs/benchmarks.md. Usage: python benchmarks/speed.py [JOB ...]"""

import tempfile
from functools import partial
from pathlib import Path

import faiss
import numpy as np
import polars as pl
from harness import compare, corpus, peak_megabytes, run
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize
from sparse_dot_topn import sp_matmul_topn

import textkin as tk

NOVELS = corpus("english-novels")
RANDOM = np.random.default_rng(0)


def vectorize(folder, **options):
    return CountVectorizer(input="filename", decode_error="replace", **options).fit_transform(sorted(folder.iterdir()))


def count_with_polars(folder):
    texts = pl.LazyFrame({"text": [path.read_text("utf-8", "replace") for path in sorted(folder.iterdir())]})
    terms = texts.with_row_index().select("index", pl.col("text").str.to_lowercase().str.extract_all(r"\w+"))
    return terms.explode("text").group_by("index", "text").len().collect()


def french_books(scratch):
    """The plays as plain text, thirteen or so to a file, which is then as long as a novel."""
    plays = list(tk.read(corpus("theatre-classique")).texts())
    for number in range(100):
        (scratch / f"{number}.txt").write_text("\n".join(plays[number::100]), "utf-8")
    return scratch


def words():
    with tempfile.TemporaryDirectory() as scratch:
        folders = {
            "English novels": NOVELS,
            "Polish novels": corpus("polish-novels"),
            "volumes of French plays": french_books(Path(scratch)),
        }
        for name, folder in folders.items():
            peers = {"CountVectorizer": partial(vectorize, folder), "Polars": partial(count_with_polars, folder)}
            compare(f"Read and count words, 100 {name}", partial(tk.count, folder), peers)


def ngrams():
    compare(
        "Character 4-grams, English novels",
        lambda: tk.count(NOVELS, features="chars", ngram=4),
        {"CountVectorizer": lambda: vectorize(NOVELS, analyzer="char", ngram_range=(4, 4))},
    )
    compare(
        "Word 2-grams, English novels",
        lambda: tk.count(NOVELS, ngram=2),
        {"CountVectorizer": lambda: vectorize(NOVELS, ngram_range=(2, 2))},
    )


def manhattan():
    rows = RANDOM.normal(size=(2000, 1000))
    single = rows.astype(np.float32)
    peers = {
        "SciPy": lambda: pdist(rows, "cityblock"),
        "Faiss, float32": lambda: faiss.pairwise_distances(single, single, faiss.METRIC_L1),
    }
    compare("Manhattan, all pairs of 2000 × 1000", lambda: tk.distances(rows, metric="manhattan"), peers)


def minkowski():
    rows = RANDOM.normal(size=(600, 1000))
    peers = {"SciPy": lambda: pdist(rows, "minkowski", p=0.3)}
    compare("Minkowski p = 0.3, 600 × 1000", lambda: tk.distances(rows, metric="minkowski", p=0.3), peers)


def products():
    rows = RANDOM.normal(size=(2000, 1000))
    for metric in ("cosine", "euclidean"):
        peers = {"scikit-learn": lambda m=metric: pairwise_distances(rows, metric=m)}
        compare(
            f"{metric.title()}, all pairs of 2000 × 1000",
            lambda m=metric: tk.distances(rows, metric=m),
            peers,
        )


def top_ten():
    weights = tk.weigh(tk.count(NOVELS, chunk=250).take(np.arange(15_000)), weight="tfidf").matrix
    rows = sparse.csr_matrix(normalize(weights))
    rows.sort_indices()
    columns = rows.T.tocsr()
    peers = {
        "sparse_dot_topn, two threads": lambda: sp_matmul_topn(rows, columns, top_n=11, sort=True, n_threads=2),
        "scikit-learn": lambda: NearestNeighbors(n_neighbors=10, metric="cosine", n_jobs=2).fit(rows).kneighbors(),
    }
    compare("Exact cosine top-10, 15,000 passages", lambda: tk.neighbors(rows, k=10, metric="cosine"), peers)


def memory():
    start = f"import textkin as tk; novels = {str(NOVELS)!r}\n"
    print(f"\nCounting the novels: {peak_megabytes(start + 'tk.count(novels)')} MB")
    print(f"Top-10 of all their passages: {peak_megabytes(start + 'tk.neighbors(novels, chunk=250, k=10)')} MB")


if __name__ == "__main__":
    run([words, ngrams, manhattan, minkowski, products, top_ten, memory])
