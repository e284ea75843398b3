"""The tables of docs/authorship.md. Usage: python benchmarks/authorship.py [JOB ...]"""

import time

import numpy as np
import pandas as pd
from harness import best_time, corpus, run
from scipy.spatial.distance import pdist, squareform
from threadpoolctl import threadpool_limits

import textkin as tk
from textkin.authorship.calibration import calibration_error

METHODS = {"default": {}, "Cosine Delta": {"metric": "cosine-delta", "mfw": 1000}}
NOVELS = {"English": ("english-novels", "author!=Anon"), "Polish": ("polish-novels", "author!=samozwaniec")}


def novels():
    return ((language, tk.read(corpus(name), where=lone)) for language, (name, lone) in NOVELS.items())


def each_method(title, measure):
    for name, settings in METHODS.items():
        start = time.perf_counter()
        print(f"{title}, {name}: {measure(settings)} ({time.perf_counter() - start:.0f} s)", flush=True)


def split(texts, turn):
    """Each author's first, second or third novel is held out."""
    is_held = (texts.metadata.groupby("author").cumcount() == turn).to_numpy()
    return texts.take(np.flatnonzero(~is_held)), texts.take(np.flatnonzero(is_held))


def firsts(table):
    return table[table["rank"] == 1]


def is_right(table, column="candidate"):
    return (table[column] == table["document"].str.split("_").str[0]).to_numpy()


def leave_one_out():
    for language, texts in novels():
        each_method(
            f"Errors on 99 {language} novels", lambda s, t=texts: len(tk.evaluate(t, "author", **s).misattributed)
        )


def passages():
    def measure(texts, settings):
        found = pd.concat(
            tk.attribute(known, "author", held, chunk=2000, drop_remainder=True, top=1, **settings)
            for known, held in (split(texts, turn) for turn in range(3))
        )
        return (
            f"{is_right(found).mean():.3f} right, calibration error "
            f"{calibration_error(found['probability'].to_numpy(), is_right(found)):.3f}"
        )

    for language, texts in novels():
        each_method(f"{language} passages", lambda settings, texts=texts: measure(texts, settings))


def news():
    train, test = corpus("c50") / "train", corpus("c50") / "test"
    each_method("C50", lambda settings: tk.evaluate(train, "folder", test=test, **settings).accuracy)
    each_method("C50, halves swapped", lambda settings: tk.evaluate(test, "folder", test=train, **settings).accuracy)


def federalist():
    papers = tk.read(
        corpus("federalist") / "papers", metadata=corpus("federalist") / "metadata.csv", where="author!=joint"
    )
    each_method(
        "Federalist",
        lambda s: firsts(tk.attribute(papers, "author", "disputed", **s))["verdict"].value_counts().to_dict(),
    )


def strangers():
    """In each of three turns, a third of the authors are left out altogether, and one novel of each other author."""

    def measure(texts, settings):
        inside, outside = [], []
        for turn in range(3):
            known, held = split(texts, turn)
            absent = sorted(set(texts.metadata["author"]))[turn::3]
            found = tk.attribute(known.where("author!=" + ",".join(absent)), "author", held, top=1, **settings)
            is_stranger = found["document"].str.split("_").str[0].isin(absent)
            for kind, chosen in ((outside, is_stranger), (inside, ~is_stranger)):
                kind += (found["verdict"][chosen] == "none of these").tolist()
        return (
            f"nobody for {np.mean(outside):.0%} of {len(outside)} strangers and {np.mean(inside):.0%} of "
            f"{len(inside)} others"
        )

    for language, texts in novels():
        each_method(f"{language} novels", lambda settings, texts=texts: measure(texts, settings))


def sixty_six():
    for language, texts in novels():
        known, held = split(texts, 0)
        each_method(
            f"66 {language} novels against 33",
            lambda s, k=known, h=held: is_right(tk.attribute(k, "author", h, top=1, **s)).sum(),
        )


def sweep():
    table = pd.read_csv(corpus("frequency-tables") / "EN.csv", index_col=0).iloc[:, :1000]
    scores = ((table - table.mean()) / table.std()).to_numpy()
    random, powers, sizes = np.random.default_rng(0), np.arange(1, 101) / 10, range(100, 1001, 100)
    left, right = np.triu_indices(100, 1)

    def one_call_a_draw():  # one draw for each cell: a hundredth of the grid
        for size in sizes:
            for power in powers:
                found = squareform(
                    pdist(scores[:, random.choice(size, size // 2, replace=False)], "minkowski", p=power)
                )
                np.fill_diagonal(found, np.inf)
                found.argmin(axis=1)

    def matrix_products():
        logs = np.log(np.abs(scores[left] - scores[right]) + 1e-300)
        masks = [
            random.permuted(np.tile(np.arange(size) < size // 2, (100, 1)), axis=1).T.astype(float) for size in sizes
        ]
        square = np.full((100, 100, 100), np.inf)
        for power in powers:
            terms = np.exp(power * logs)
            for mask in masks:
                square[left, right] = square[right, left] = terms[:, : len(mask)] @ mask
                square.argmin(axis=1)

    own = best_time(lambda: tk.sweep(table, "author", scaling="all"), budget=12)
    scipy_time, numpy_time = 100 * best_time(one_call_a_draw), best_time(matrix_products)
    print(
        f"Sweep {own:.1f} s; SciPy {scipy_time:.0f} s, {scipy_time / own:.0f}×; NumPy {numpy_time:.1f} s, "
        f"{numpy_time / own:.1f}×"
    )
    with threadpool_limits(1):
        print(f"NumPy on one thread: {best_time(matrix_products):.1f} s")
    print(f"Sweep with held-out scaling: {best_time(lambda: tk.sweep(table, 'author')):.1f} s")


if __name__ == "__main__":
    run([sweep, news, federalist, strangers, sixty_six, passages, leave_one_out])
