import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from test_metrics import wordlike

import textkin as tk
from textkin.core import eigen


@pytest.mark.parametrize("shape", [(30, 80), (80, 30)])
@pytest.mark.parametrize("unscaled", [False, True])
def test_lsa_is_the_svd(shape, unscaled):
    values = wordlike(*shape)
    left, singular, _ = np.linalg.svd(values, full_matrices=False)
    space = tk.weigh(sparse.csr_array(values), lsa=5, lsa_unscaled=unscaled)
    assert_allclose(np.abs(space.matrix), np.abs(left[:, :5] * (1 if unscaled else singular[:5])), atol=1e-9)
    assert_allclose(space.apply(values[:3]).matrix, space.matrix[:3], atol=1e-12)


@pytest.mark.parametrize("layout", [np.array, sparse.csr_array])
@pytest.mark.parametrize("center", [False, True])
@pytest.mark.parametrize("distinct_rows", [4, 400])
def test_the_iterative_svd_agrees(monkeypatch, layout, center, distinct_rows):
    values = np.resize(wordlike(distinct_rows, 300), (400, 300))
    monkeypatch.setattr(eigen, "EXACT_UP_TO", 0)
    found, right = eigen.singular_vectors(layout(values), 10, 0, None, center)
    exact = np.linalg.svd(values - center * values.mean(axis=0), compute_uv=False)
    assert_allclose(found, exact[exact > 1e-6][:10], rtol=1e-3)
    vectors = right(len(found))
    assert_allclose(vectors.T @ vectors, np.eye(len(found)), atol=1e-3)


@pytest.mark.parametrize("metric", ["cosine", "correlation", "euclidean", "manhattan", "chebyshev", "burrows"])
@pytest.mark.parametrize("unscaled", [False, True])
def test_explain_sums_in_lsa_space(letters, metric, unscaled):
    space = tk.weigh(letters, lsa=4, lsa_unscaled=unscaled, metric=metric)
    table, distance = tk.explain(space, "storm", "comet"), tk.distances(space).loc["storm", "comet"]
    assert table["contribution"].sum() == pytest.approx(1 - distance if metric[:2] == "co" else distance, abs=1e-12)
    assert table["parts"].sum() == pytest.approx(distance, abs=1e-12)
    assert "ship" in set(table["term"])


def test_queries_and_dimensions(letters, caplog):
    assert tk.neighbors(letters, text="telescope", lsa=3, k=3)["neighbor"].sort_values().tolist() == [
        "comet",
        "eclipse",
        "moons",
    ]
    assert tk.dimensions(letters, lsa=50, top=2)["dimension"].max() == 9
    assert "all 9 dimensions" in caplog.text


def test_lovecraft(data):
    rules = {"skip_lines": 1, "stem": True, "language": "en", "drop_numbers": True, "min_df": 3, "weight": "tfidf"}
    space = tk.weigh(data("lovecraft"), stop_words=data("stopwords-snowball-en.txt"), lsa="auto", **rules)
    assert len(space.terms) == 23
    similar = [1 - tk.distances(space, lsa_unscaled=flag).loc["dagon", "cthulhu"] for flag in (True, False)]
    assert similar == pytest.approx([0.5490, 0.711], abs=0.01)
