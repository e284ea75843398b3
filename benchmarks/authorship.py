"""The tables of docs/authorship.md. Usage: python benchmarks/authorship.py [JOB ...]"""

import re
import time
from functools import partial

import numpy as np
import pandas as pd
from harness import corpus, median_time, median_times, run
from scipy.spatial.distance import pdist, squareform
from threadpoolctl import threadpool_limits
from trials import draw, known_of, labelled, many_authors

import textkin as tk
from textkin.authorship.performance import calibration_error

DELTAS = [
    {"metric": "cosine-delta", "mfw": words, "method": method}
    for method in ("nearest", "centroid")
    for words in (1000, 3000)
]
NOVELS = {"English": ("english-novels", "author!=Anon"), "Polish": ("polish-novels", "author!=samozwaniec")}


def novels():
    return ((language, tk.read(corpus(name), where=lone)) for language, (name, lone) in NOVELS.items())


def each_method(title, measure):
    """The default, then Cosine Delta in each of its forms."""
    start = time.perf_counter()
    own = measure({})
    seconds = time.perf_counter() - start
    print(f"{title}: {own} ({seconds:.0f} s); Cosine Delta {[measure(settings) for settings in DELTAS]}", flush=True)


def split(texts, turn):
    """Each author's first, second or third novel is held out."""
    is_held = (texts.metadata.groupby("author").cumcount() == turn).to_numpy()
    return texts.take(np.flatnonzero(~is_held)), texts.take(np.flatnonzero(is_held))


def leave_one_out():
    for language, texts in novels():
        each_method(
            f"Errors on 99 {language} novels", lambda s, t=texts: len(tk.evaluate(t, "author", **s).misattributed)
        )


def passages():
    def measure(texts, words, settings):
        found = pd.concat(
            tk.evaluate(known, "author", test=held, chunk=words, drop_remainder=True, **settings).predictions
            for known, held in (split(texts, turn) for turn in range(3))
        )
        is_right = (found["label"] == found["predicted"]).to_numpy()
        error = (
            ""
            if settings
            else f", calibration error {calibration_error(found['probability'].to_numpy(), is_right):.3f}"
        )
        return f"{is_right.mean():.3f}{error}"

    for words in (2000, 250):
        for language, texts in novels():
            each_method(f"{language} passages of {words}", lambda s, t=texts, w=words: measure(t, w, s))


def news():
    train, test = corpus("c50") / "train", corpus("c50") / "test"
    each_method("C50", lambda settings: tk.evaluate(train, "folder", test=test, **settings).accuracy)
    each_method("C50, halves swapped", lambda settings: tk.evaluate(test, "folder", test=train, **settings).accuracy)


def federalist():
    papers = tk.read(
        corpus("federalist") / "papers", metadata=corpus("federalist") / "metadata.csv", where="author!=joint"
    )

    def measure(settings):
        found = tk.attribute(papers, "author", "disputed", top=1, **settings)
        return f"first for {(found['candidate'] == 'madison').sum()}, named for {(found['verdict'] == 'madison').sum()}"

    each_method("Madison", measure)


def verdict_shares(title, name, cases):
    texts, authors = labelled(name)
    parts = []
    for known, questioned in cases:
        verdicts = tk.attribute(known_of(name, known), "author", texts.take(np.array(questioned)), top=1)["verdict"]
        kinds = verdicts.where(
            verdicts.isin(["undecided", "none of these"]),
            np.where(verdicts == authors[questioned], "right", "wrong name"),
        )
        parts.append(pd.DataFrame({"candidate's": np.isin(authors[questioned], authors[known]), "verdict": kinds}))
    found = pd.concat(parts, ignore_index=True)
    print(
        f"{title}, {len(found)} texts",
        pd.crosstab(found["candidate's"], found["verdict"], normalize="index").round(2),
        sep="\n",
        flush=True,
    )


def strangers():
    for name in ("english-novels", "polish-novels", "theatre-classique"):
        authors, random = labelled(name)[1], np.random.default_rng(7)  # not the draws that the calibration had
        few = [draw(authors, random, 2 + number % 3, 3, least=2) for number in range(60)]
        verdict_shares(
            f"{name}, 2 to 4 candidates", name, [(case.known, case.genuine + case.strangers) for case in few]
        )
        if "novels" in name:
            verdict_shares(f"{name}, 22 candidates", name, many_authors(authors, 3))


def speed():
    for language, texts in novels():
        known, held = split(texts, 0)
        taken = median_time(partial(tk.attribute, known, "author", held))
        print(f"66 {language} novels against 33: {taken:.1f} s")
    stories = tk.read(corpus("c50"))
    stories.metadata["author"] = [id.split("/")[1] for id in stories.ids]
    number = stories.metadata.groupby("author").cumcount().to_numpy()
    questioned = stories.take(np.flatnonzero(number == 0)[:10])
    for each in (5, 9):
        few, many = (stories.take(np.flatnonzero((number > 0) & (number <= most))) for most in (each, 10 * each))
        short, long = (median_time(lambda k=known: tk.attribute(k, "author", questioned)) for known in (few, many))
        print(f"{len(few):,} known stories {short:.1f} s; {len(many):,} {long:.1f} s, {long / short:.1f}×")


def by_ruptures(text, penalties):
    """PELT on the z-scores of 200 words in blocks of 100: the positions under each penalty."""
    import ruptures
    from sklearn.feature_extraction.text import CountVectorizer

    words = re.findall(r"\w+(?:['’]\w+)*", text)
    blocks = [" ".join(words[start : start + 100]) for start in range(0, len(words) - 99, 100)]
    counts = CountVectorizer(max_features=200, token_pattern=r"\S+").fit_transform(blocks).toarray()
    search = ruptures.KernelCPD("linear", min_size=5).fit((counts - counts.mean(axis=0)) / counts.std(axis=0))
    return [100 * np.array(search.predict(pen=penalty)[:-1]) for penalty in penalties]


def changes():
    def stretch(texts, row, words):
        whole = texts.text(texts.ids[row]).split(" ")
        return " ".join(whole[random.integers(max(len(whole) - words, 1)) :][:words]) + "\n"

    for name in ("english-novels", "polish-novels"):
        (texts, authors), random = labelled(name), np.random.default_rng(7)
        penalties, splices, largest = (300, 350, 400, 500, 600), [], []
        for number in range(60):
            first = random.integers(len(texts))
            second = random.choice(np.flatnonzero(authors != authors[first]))
            parts = [
                stretch(texts, row, random.integers(3000, 15_000)) for row in [first, second, first][: 2 + number % 2]
            ]
            splices.append(("".join(parts), np.cumsum(tk.count(parts).lengths)[:-1]))
            largest.append(max(tk.changepoints([stretch(texts, first, 25_000)])["size"], default=0))
        ours = [tk.changepoints([text])["position"].to_numpy() for text, _ in splices]
        theirs = zip(*(by_ruptures(text, penalties) for text, _ in splices), strict=True)
        for title, positions in [("textkin", ours), *zip(map("ruptures at {}".format, penalties), theirs, strict=True)]:
            near = [np.abs(own[:, None] - seams) <= 1000 for own, (_, seams) in zip(positions, splices, strict=True)]
            found = np.concatenate([each.any(axis=0) for each in near]).mean()
            extra = np.mean([(~each.any(axis=1)).sum() for each in near])
            print(f"{name}, {title}: {found:.0%} of the seams, and {extra:.1f} other changes a splice")
        text = splices[1][0]
        own, other = median_times(partial(tk.changepoints, [text]), partial(by_ruptures, text, [400]))
        print(f"One splice: {own:.2f} s; ruptures, which gives no p-value, {other:.2f} s")
        any_change, large = np.mean(np.array(largest) > 0), np.mean(np.array(largest) >= 2)
        print(f"Of 25,000 words by one author, {any_change:.0%} have a change, {large:.0%} a large one")
    print(tk.changepoints(corpus("theatre-classique") / "MOLIERE_PSYCHE.xml", min_size=0.4).to_string())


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

    ours = partial(tk.sweep, table, "author", scaling="all")
    own, one_draw, numpy_time = median_times(ours, one_call_a_draw, matrix_products)
    scipy_time = 100 * one_draw
    print(
        f"Sweep {own:.1f} s; SciPy {scipy_time:.0f} s, {scipy_time / own:.0f}×; NumPy {numpy_time:.1f} s, "
        f"{numpy_time / own:.1f}×"
    )
    with threadpool_limits(1):
        print(f"NumPy on one thread: {median_time(matrix_products):.1f} s")
    print(f"Sweep with held-out scaling: {median_time(lambda: tk.sweep(table, 'author')):.1f} s")


if __name__ == "__main__":
    run([sweep, speed, news, federalist, strangers, changes, passages, leave_one_out])
