"""The meaning preset beside sentence-transformers with the same model, and topics beside scikit-learn.

python benchmarks/meaning.py [speed] [fidelity] [banking] [chapters] [long_texts] [novels] [topics]
"""

import os
import tempfile
import time
from functools import cache

import numpy as np
import pandas as pd
from harness import corpus, passages, peak_megabytes, run
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import textkin as tk
from textkin.embedding.hub import DEFAULT_MODEL

OTHER_MODELS = [
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "sentence-transformers/all-mpnet-base-v2",
    "intfloat/e5-small-v2",
]


@cache
def peer(model=DEFAULT_MODEL, dtype="float32"):
    """Its own default, "auto", keeps the default model in bfloat16: slow on a processor that lacks that."""
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(model, model_kwargs={"dtype": dtype})


def theirs(texts, **choice):
    return peer(**choice).encode(texts, normalize_embeddings=True)


def ours(texts, **settings):
    """With an empty cache."""
    with tempfile.TemporaryDirectory() as os.environ["TEXTKIN_CACHE"]:
        return tk.weigh(texts, preset="meaning", **settings)


def timed(job, *arguments, **keywords):
    start = time.perf_counter()
    return job(*arguments, **keywords), time.perf_counter() - start


def questions():
    table = pd.read_csv(corpus("banking77") / "train.csv")
    return table["text"].tolist(), table["category"].to_numpy()


def news():
    files = sorted((corpus("c50") / "train").glob("*/*"))
    return [file.read_text("latin-1") for file in files], np.array([file.parent.name for file in files])


def plays():
    genres = {"field": "genre=//genre", "where": "genre=Comédie,Tragédie,Tragi-comédie"}
    read = tk.read(corpus("theatre-classique"), select="//l|//p", **genres)
    texts = pd.Series(list(read.texts()))
    is_filled = (texts.str.strip() != "").to_numpy()
    return texts[is_filled].tolist(), read.metadata["genre"].str.lower().to_numpy()[is_filled]


def speed():
    for title, texts in (("questions", questions()[0][::5]), ("passages of 75 words", passages(400, 75))):
        ours(texts[:50]), theirs(texts[:50]), theirs(texts[:5], dtype="auto")
        rounds = [(timed(ours, texts)[1], timed(theirs, texts)[1]) for _ in range(3)]
        own, other = len(texts) / np.median(rounds, axis=0)
        default = len(few := texts[::10]) / timed(theirs, few, dtype="auto")[1]
        print(f"{title} a second: {own:.0f}; float32 {other:.0f} ({own / other:.2f}×); as it comes {default:.0f}")


def fidelity():
    texts = questions()[0][::40] + passages(50, 60)
    for model in [DEFAULT_MODEL, *OTHER_MODELS]:
        ours(texts[:5], model=model), theirs(texts[:5], model=model)
        (space, own), (vectors, other) = timed(ours, texts, model=model), timed(theirs, texts, model=model)
        cosines = (space.matrix * vectors).sum(axis=1)
        print(f"{model}: cosine {cosines.mean():.4f}, at least {cosines.min():.4f}; {other / own:.1f}× as fast")


def precision(title, texts, labels):
    space, seconds = timed(ours, texts)
    scores = {}
    for name, source in (("meaning", space), ("topic", texts), ("sentence-transformers", theirs(texts))):
        found = tk.neighbors(source)
        scores[name] = round(
            float((labels[found["document"].astype(int)] == labels[found["neighbor"].astype(int)]).mean()), 3
        )
    print(f"{title}, precision at 10: {scores}; {space.recipe.embed} in {seconds:.0f} s")


def banking():
    precision("Banking77", *questions())


def long_texts():
    precision("C50", *news())
    precision("French genres", *plays())


def chapters():
    def read(name):
        return pd.read_csv(corpus("bibles") / f"{name}.csv").set_index("id")["text"]

    french = read("oltramare")
    space, vectors = ours(french), theirs(french.tolist())
    for name in ("kjv", "twentieth-century"):
        english = read(name)[french.index]
        scores = []
        for source in (space, french):
            found = tk.neighbors(source, file=english, k=1)
            scores.append((found["document"] == found["neighbor"]).sum())
        other = ((theirs(english.tolist()) @ vectors.T).argmax(axis=1) == np.arange(len(french))).sum()
        print(
            f"{name}, of {len(french)} chapters: meaning {scores[0]}, topic {scores[1]}, sentence-transformers {other}"
        )


def novels():
    for name in ("english-novels", "polish-novels"):
        with tempfile.TemporaryDirectory() as os.environ["TEXTKIN_CACHE"]:
            code = f"import textkin as tk; tk.neighbors({str(corpus(name))!r}, preset='meaning')"
            (memory, first), (_, again) = timed(peak_megabytes, code), timed(peak_megabytes, code)
        print(f"{name}: {first:.0f} s and {memory:,} MB; {again:.0f} s the second time")


def topics():
    for title, (texts, labels), stop_words in (
        ("C50", news(), "english"),
        ("Banking77", questions(), "english"),
        ("French genres", plays(), None),
    ):
        count = len(set(labels))
        vectorizer = TfidfVectorizer(sublinear_tf=True, min_df=2, max_df=0.95, stop_words=stop_words)
        methods = {"textkin": _by_textkin, "NMF": _by_nmf, "k-means": _by_k_means}
        for name, method in methods.items():
            method(texts[:100], 3, 0, vectorizer)
            runs = [timed(method, texts, count, seed, vectorizer) for seed in range(3)]
            scores = [
                np.mean([score(labels, found) for found, _ in runs])
                for score in (normalized_mutual_info_score, adjusted_rand_score)
            ]
            seconds = np.median([seconds for _, seconds in runs])
            print(f"{title}, {name}: NMI {scores[0]:.3f}, ARI {scores[1]:.3f}, {seconds:.1f} s", flush=True)


def _by_textkin(texts, count, seed, _):
    return tk.topics(texts, count, seed=seed).table["topic"].fillna(0).to_numpy(int)


def _by_nmf(texts, count, seed, vectorizer):
    return NMF(count, random_state=seed).fit_transform(vectorizer.fit_transform(texts)).argmax(axis=1)


def _by_k_means(texts, count, seed, vectorizer):
    return KMeans(count, n_init=10, random_state=seed).fit_predict(vectorizer.fit_transform(texts))


if __name__ == "__main__":
    run([speed, fidelity, banking, chapters, long_texts, novels, topics])
