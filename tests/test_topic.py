"""The topic preset: a cosine that leaves out what all texts share, so that length decides nothing."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import textkin as tk


def essays(count, seed=0):
    """Texts on eight subjects, whose lengths differ a hundredfold."""
    random, words = np.random.default_rng(seed), np.array([f"w{number}" for number in range(3000)])
    subjects = random.gamma(0.8, size=(8, len(words))) / np.arange(5, len(words) + 5)
    subjects /= subjects.sum(axis=1, keepdims=True)
    lengths = np.geomspace(60, 6000, count).astype(int)
    return {
        f"{n % 8}_{n:04}": " ".join(random.choice(words, size, p=subjects[n % 8])) for n, size in enumerate(lengths)
    }


def by_definition(space):
    """SciPy's cosine of the dense rows, each shrunk along the common direction."""
    rows = space.to_frame().to_numpy()
    axis = np.sqrt(np.count_nonzero(rows, axis=1)) @ (rows / np.linalg.norm(rows, axis=1, keepdims=True))
    axis /= np.linalg.norm(axis)
    rows = rows - (1 - max(0.1, 3 / min(rows.shape))) * np.outer(rows @ axis, axis)
    return cdist(rows, rows, "cosine")


@pytest.mark.parametrize(("count", "settings"), [(5, {}), (60, {}), (60, {"lsa": 12})])
def test_distances_and_explanations_follow_the_definition(count, settings):
    space = tk.weigh(essays(count), **settings)
    expected = by_definition(space)
    assert_allclose(tk.distances(space), expected, atol=1e-11)
    table = tk.explain(space, space.ids[0], space.ids[-1])
    assert_allclose(
        [table["contribution"].sum(), table["parts"].sum()], [1 - expected[0, -1], expected[0, -1]], atol=1e-11
    )


def test_the_float32_screen_loses_nothing():
    texts = {id: text[:1500] for id, text in essays(1100).items()}
    space = tk.weigh(texts)
    expected = by_definition(space)
    np.fill_diagonal(expected, np.inf)
    found = tk.neighbors(space, k=5)
    assert_array_equal(found["neighbor"], np.array(space.ids)[np.argsort(expected)[:, :5].ravel()])
    assert_allclose(found["distance"], np.sort(expected)[:, :5].ravel(), atol=1e-11)


def test_a_copy_is_at_zero():
    texts = essays(40)
    first, *_, last = texts
    table = tk.distances(texts | {"short": texts[first], "long": texts[last]})
    assert table.loc[first, "short"] == table.loc[last, "long"] == 0
    assert tk.neighbors(texts, text=texts[last], k=1)["distance"].item() == 0


@pytest.mark.parametrize("count", [2, 3, 4])
def test_a_few_texts_make_sense(count):
    texts = ["the cat sat on the mat", "the cat sat on the rug", "the price of tin fell", "a gale sank the ship"][
        :count
    ]
    table = tk.neighbors(texts, "0")
    assert table["neighbor"][0] == "1"
    assert 0.4 < table["similarity"][0] < 1
    assert (table["similarity"][1:] < 0.3).all()


def test_copies_alone_are_all_at_zero():
    assert not tk.distances(["the same old words again"] * 6).to_numpy().any()


def length_percentile(counts, k=5, **settings):
    percentile = (pd.Series(counts.lengths, counts.ids).rank() - 0.5) / len(counts)
    return percentile[tk.neighbors(counts, k=k, **settings)["neighbor"]].mean()


def test_length_decides_nothing():
    counts = tk.count(essays(96))
    # Each text has 11 on its subject, of every length.
    assert length_percentile(counts, 11) < 0.56 < length_percentile(counts, 11, weight="tfidf-shared")


@pytest.mark.parametrize("name", ["lovecraft", "earlyprint-1666/texts"])
def test_real_neighbors_are_not_the_longest(data, name):
    assert 0.42 < length_percentile(tk.count(data(name))) < 0.58


def test_precision_on_news(data):
    table = tk.neighbors(data("c50/train"))
    assert (table["document"].str.split("/").str[0] == table["folder"]).mean() >= 0.59


def test_a_texts_top_terms_are_not_those_of_every_text(data):
    top = tk.terms(data("lovecraft"), "cthulhu")["term"].tolist()
    assert "cthulhu" in top[:5] and not {"the", "of", "and"} & set(top)
