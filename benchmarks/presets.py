"""The tables of docs/presets.md. Usage: python benchmarks/presets.py [JOB ...]"""

import numpy as np
import pandas as pd
from harness import corpus, run

import textkin as tk

WEIGHTS = ("tfidf-shared", "tfidf", "tfidf-log", "bm25")
TOPIC = {"topic": {}, **{weight: {"weight": weight} for weight in WEIGHTS}}
STYLE = {"style": {"preset": "style"}, **{name: {"metric": name, "mfw": 1000} for name in ("cosine-delta", "burrows")}}
LENGTHS = (300, 750, 1900, 4800, 12_000, 30_000)


def agreement(counts, column, k, settings):
    """For each text, the share of its k places that go to a text with its label."""
    table = tk.neighbors(counts, k=k, **settings)
    is_kin = table[column].to_numpy() == counts.metadata.loc[table["document"], column].to_numpy()
    return pd.Series(is_kin).groupby(table["document"]).sum().reindex(counts.ids, fill_value=0).to_numpy() / k


def row(title, cells):
    print(f"| {title} | {' | '.join(map(str, cells))} |", flush=True)


def plays():
    return tk.count(corpus("theatre-classique"), language="fr", where="genre=Comédie,Tragédie,Tragi-comédie")


def even_passages(name):
    chunks = tk.count(corpus(name), chunk=300)
    return chunks.take(np.sort(np.random.default_rng(0).choice(len(chunks), 2500, replace=False)))


def mixed_passages(name):
    """Six passages that do not overlap, in a random order, from each of the first 50 novels that are long enough."""
    novels, random, rows = tk.read(corpus(name)), np.random.default_rng(0), []
    for id, text in zip(novels.ids, novels.texts(), strict=True):
        if len(words := text.split()) >= sum(LENGTHS) and len(rows) < 50 * len(LENGTHS):
            gap, start = (len(words) - sum(LENGTHS)) // len(LENGTHS), 0
            for length in random.permutation(LENGTHS):
                rows.append((f"{id} {length}", id, " ".join(words[start : start + length])))
                start += length + gap
    return tk.count(pd.DataFrame(rows, columns=["id", "novel", "text"]))


def table(name, file):
    return pd.read_csv(corpus(name) / file)


def precision():
    sets = [
        ("C50 news, training half", tk.count(corpus("c50") / "train"), "folder", 10),
        ("English passages of mixed length", mixed_passages("english-novels"), "novel", 5),
        ("French plays", plays(), "genre", 10),
        ("English passages of 300 words", even_passages("english-novels"), "parent", 10),
        ("Polish passages of 300 words", even_passages("polish-novels"), "parent", 10),
        ("C50 news, test half", tk.count(corpus("c50") / "test"), "folder", 10),
        ("Polish passages of mixed length", mixed_passages("polish-novels"), "novel", 5),
        ("King James chapters", tk.count(table("bibles", "kjv.csv")), "book", 10),
        ("Banking77 questions", tk.count(table("banking77", "train.csv")), "category", 10),
    ]
    row("Precision", TOPIC)
    for title, counts, column, k in sets:
        row(title, (f"{agreement(counts, column, k, settings).mean():.3f}" for settings in TOPIC.values()))


def fairness():
    sets = {
        "Lovecraft": corpus("lovecraft"),
        "Books of 1666": corpus("earlyprint-1666") / "texts",
        "Latin prose": corpus("latin"),
        "King James chapters": table("bibles", "kjv.csv"),
        "PAN 2013 documents": corpus("pan13-alignment") / "susp",
    }
    row("Length percentile", TOPIC)
    for title, source in sets.items():
        counts = tk.count(source, skip_bad=True)
        percentile = (pd.Series(counts.lengths, counts.ids).rank() - 0.5) / len(counts)
        found = (tk.neighbors(counts, k=5, **settings)["neighbor"] for settings in TOPIC.values())
        row(title, (f"{percentile[each].mean():.2f}" for each in found))


def style():
    row("Errors", STYLE)
    for title, counts, column in (
        *((name, tk.count(corpus(name)), "author") for name in ("english-novels", "polish-novels")),
        ("C50, train", tk.count(corpus("c50") / "train"), "folder"),
        ("Plays", plays(), "author"),
    ):
        has_kin = counts.metadata[column].duplicated(keep=False).to_numpy()
        errors = (((agreement(counts, column, 1, settings) == 0) & has_kin).sum() for settings in STYLE.values())
        row(f"{title}, of {has_kin.sum()}", errors)


if __name__ == "__main__":
    run([precision, fairness, style])
