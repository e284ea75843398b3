"""The tables of docs/presets.md. Usage: python benchmarks/presets.py"""

import logging

import numpy as np
from harness import corpus

import textkin as tk

TOPIC = {"topic": {}, **{weight: {"weight": weight} for weight in ("tfidf", "tfidf-smooth", "tfidf-log", "bm25")}}
STYLE = {"style": {"preset": "style"}, **{name: {"metric": name, "mfw": 1000} for name in ("cosine-delta", "burrows")}}


def agreement(counts, column, k, settings):
    """For each text and each of its k neighbors, whether they share the label."""
    table = tk.neighbors(counts, k=k, **settings)
    return table[column].to_numpy() == counts.metadata.loc[table["document"], column].to_numpy()


def row(title, cells):
    print(f"| {title} | {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    logging.getLogger("textkin").disabled = True
    news = {half: tk.count(corpus("c50") / half) for half in ("train", "test")}
    plays = tk.count(corpus("theatre-classique"), language="fr", where="genre=Comédie,Tragédie,Tragi-comédie")
    sets = {f"C50, {half}": (counts, "folder") for half, counts in news.items()} | {"Plays": (plays, "genre")}
    for name in ("english-novels", "polish-novels"):
        chunks = tk.count(corpus(name), chunk=300)
        sets[name] = chunks.take(np.sort(np.random.default_rng(0).choice(len(chunks), 2500, replace=False))), "parent"
    row("Top ten", TOPIC)
    for title, (counts, column) in sets.items():
        row(title, (f"{agreement(counts, column, 10, settings).mean():.3f}" for settings in TOPIC.values()))

    row("Errors", STYLE)
    for title, counts, column in (
        *((name, tk.count(corpus(name)), "author") for name in ("english-novels", "polish-novels")),
        ("C50, train", news["train"], "folder"),
        ("Plays", plays, "author"),
    ):
        has_kin = counts.metadata[column].duplicated(keep=False).to_numpy()
        row(
            f"{title}, of {has_kin.sum()}",
            ((~agreement(counts, column, 1, settings) & has_kin).sum() for settings in STYLE.values()),
        )
