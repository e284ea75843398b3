import sys

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import textkin as tk
from textkin.nearness import approximate


@pytest.fixture(scope="module")
def vectors():
    """Near a curved surface of eight dimensions, as a model's are."""
    random = np.random.default_rng(0)
    return np.tanh(random.normal(size=(24_000, 8)) @ random.normal(size=(8, 33)) / 2) + 0.3


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_the_recall_that_is_said_is_the_true_one(vectors, metric):
    found = tk.neighbors(vectors, approximate=True, metric=metric)
    rows, neighbors = np.arange(0, len(vectors), 8), found["neighbor"].to_numpy().reshape(-1, 10)
    distances = cdist(vectors[rows], vectors, metric)
    distances[np.arange(len(rows)), rows] = np.inf
    own = np.take_along_axis(distances, neighbors[rows], 1)
    np.testing.assert_allclose(found["distance"].to_numpy().reshape(-1, 10)[rows], own, rtol=1e-7)
    assert (np.diff(own) > 0).all()
    recall = (own <= np.partition(distances, 9)[:, 9:10]).mean()
    assert 0.95 <= recall < 1 and found.attrs["recall"] == pytest.approx(recall, abs=0.01)
    said = f"found {found.attrs['recall']:.1%} of the true neighbors"
    assert said in found.attrs["notices"][-1] and said in tk.methods(found) and "exact" not in tk.methods(found)


def test_dense_clumps_are_still_searched_approximately(vectors):
    """Such as the texts of a minor language under LSA. The codes cannot tell their members apart."""
    random, clumped = np.random.default_rng(1), vectors.copy()
    clumped[:4000] = vectors[-25:].repeat(160, axis=0) + 0.01 * vectors.std() * random.normal(size=clumped[:4000].shape)
    assert tk.neighbors(clumped, approximate=True).attrs.get("recall", 0) > 0.94


def test_order_and_threads_change_nothing(vectors):
    frame = pd.DataFrame(vectors, [f"t{n}" for n in range(len(vectors))])
    one, other = tk.neighbors(frame, k=3, approximate=True), tk.neighbors(frame[::-1], k=3, approximate=True, threads=1)
    assert set(zip(one["document"], one["neighbor"], strict=True)) == set(
        zip(other["document"], other["neighbor"], strict=True)
    )


@pytest.mark.parametrize("size", [500, 21_000])
def test_few_vectors_and_noise_are_searched_exactly(size):
    noise = np.random.default_rng(1).normal(size=(size, 64))
    found = tk.neighbors(noise, approximate=True)
    assert found.equals(tk.neighbors(noise)) and "is exact" in found.attrs["notices"][0]


def test_many_neighbors_are_searched_exactly(vectors):
    assert "is exact" in tk.neighbors(vectors, k=30, approximate=True).attrs["notices"][0]


def test_passages_of_other_texts(data, monkeypatch):
    monkeypatch.setattr(approximate, "_MOST_PROBED", 1)
    space = tk.weigh(data("lovecraft"), chunk=20, lsa=12)
    found = tk.neighbors(space, approximate=True, other_texts=True, k=5)
    assert found.attrs["recall"] > 0.94 and not (found["document"].str.split("#").str[0] == found["parent"]).any()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "compared by their words"),
        ("--lsa 3 --metric manhattan", "a cosine or a Euclidean"),
        ("--lsa 3 --to storm", "would not be used"),
        ("--lsa 3", 'pip install ".[approximate]"'),
    ],
)
def test_what_it_cannot_do_is_said(cli, letters, monkeypatch, flags, message):
    monkeypatch.setattr(approximate, "FEWEST_TEXTS", 0)
    monkeypatch.setitem(sys.modules, "faiss", None)
    assert message in cli("neighbors", letters, "--approximate", *flags.split()).err
