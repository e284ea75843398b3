import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, stats
from scipy.spatial.distance import cdist

import textkin as tk
from textkin.core.metrics import METRICS


def scipy_metric(name, **options):
    return lambda x: cdist(x, x, name, **options)


def z(x):
    return stats.zscore(x, ddof=1)


def l1(x):
    return cdist(x, x, "cityblock")


def entropies(x):
    return stats.entropy(x + 1, axis=0)


TRUTH = {
    **{
        name: scipy_metric(name)
        for name in ("cosine", "correlation", "euclidean", "sqeuclidean", "chebyshev", "canberra")
    },
    **{("minkowski", p): scipy_metric("minkowski", p=p) for p in (0.1, 0.3, 1, 2, 2.5, 40, np.inf)},
    "manhattan": l1,
    "angular": lambda x: np.arccos(np.round(1 - cdist(x, x, "cosine"), 14)) / np.pi,
    "jaccard": lambda x: cdist(x != 0, x != 0, "jaccard"),
    "minmax": lambda x: 1 - np.minimum(x[:, None], x).sum(axis=2) / np.maximum(x[:, None], x).sum(axis=2),
    "jensen-shannon": scipy_metric("jensenshannon"),
    "hellinger": lambda x: scipy_metric("euclidean")(np.sqrt(x / x.sum(axis=1, keepdims=True))) / np.sqrt(2),
    "burrows": lambda x: l1(z(x)) / x.shape[1],
    "argamon": lambda x: cdist(z(x), z(x)) / x.shape[1],
    "eder": lambda x: l1(z(x) * (x.shape[1] + 2 - np.arange(1, x.shape[1] + 1)) / x.shape[1]),
    "cosine-delta": lambda x: cdist(z(x), z(x), "cosine"),
    "eder-simple": lambda x: l1(np.sqrt(x)),
    "entropy": lambda x: l1(np.log(x + 2) / entropies(x)),
}
CASES = pytest.mark.parametrize("case", TRUTH, ids=str)
LAYOUTS = pytest.mark.parametrize("layout", [np.array, sparse.csr_array])


def settings_of(case):
    return {"metric": case[0], "p": case[1]} if isinstance(case, tuple) else {"metric": case}


def wordlike(rows, columns, seed=0):
    """A few columns that most rows hold, and many that few do. The last row is a copy of the first."""
    random = np.random.default_rng(seed)
    values = random.gamma(1, 2, (rows, columns)) * (random.random((rows, columns)) < 3 / np.arange(1, columns + 1))
    values[1 + np.arange(columns) % (rows - 2), np.arange(columns)] += 1
    values[-1] = values[0]
    return values


def test_every_metric_has_a_truth():
    assert {settings_of(case)["metric"] for case in TRUTH} == METRICS.keys()


@CASES
@LAYOUTS
def test_distances_equal_the_truth(case, layout):
    values = wordlike(61, 83)
    source = layout(values)
    found = tk.distances(source, **settings_of(case)).to_numpy()
    expected = TRUTH[case](values)
    assert_allclose(found, expected, rtol=1e-11, atol=1e-11)
    assert_array_equal(found, found.T)
    assert found[0, -1] == 0
    assert_array_equal(sparse.csr_array(source).toarray(), values)
    for part in (slice(3), slice(20)):
        assert_allclose(
            tk.distances(source, source[part], **settings_of(case)), expected[:, part], rtol=1e-11, atol=1e-11
        )


@pytest.mark.parametrize(
    "case", [case for case in TRUTH if not METRICS[settings_of(case)["metric"]].needs_amounts], ids=str
)
@LAYOUTS
def test_negative_values(case, layout):
    values = wordlike(40, 50) * np.random.default_rng(1).choice([-1, 1], (40, 50))
    assert_allclose(tk.distances(layout(values), **settings_of(case)), TRUTH[case](values), rtol=1e-11, atol=1e-11)


@CASES
@LAYOUTS
def test_neighbors_are_the_nearest(case, layout):
    values = wordlike(290, 40)
    expected = TRUTH[case](values)
    np.fill_diagonal(expected, np.inf)
    found = tk.neighbors(layout(values), k=4, **settings_of(case))
    assert_allclose(found["distance"], np.sort(expected)[:, :4].ravel(), rtol=1e-10, atol=1e-10)
    assert_allclose(found["distance"], expected[found["document"], found["neighbor"]], rtol=1e-10, atol=1e-10)


@CASES
@LAYOUTS
def test_contributions_sum_to_the_score(case, layout):
    values, settings = wordlike(12, 30), settings_of(case)
    distance = TRUTH[case](values)[2, 5]
    table = tk.explain(layout(values), 2, 5, **settings)
    similarity = np.cos(np.pi * distance) if case == "angular" else 1 - distance
    is_cosine = case in ("cosine", "angular", "correlation", "cosine-delta")
    assert table["contribution"].sum() == pytest.approx(similarity if is_cosine else distance, rel=1e-10)
    assert table["contribution"].is_monotonic_decreasing
    assert table["parts"].sum() == pytest.approx(1 - similarity if is_cosine else distance, rel=1e-10)


def test_how_a_distance_is_shared_out():
    rows = np.array([[0, 0, 5], [3, 4, 5]])
    assert tk.explain(rows, 0, 1, metric="euclidean")["contribution"].tolist() == pytest.approx([3.2, 1.8, 0])
    assert tk.explain(rows, 0, 1, metric="chebyshev")["contribution"].tolist() == [4, 0, 0]
    assert tk.explain(rows, 0, 1, metric="manhattan")["joins"].tolist() == [0, 0, 5]


@LAYOUTS
def test_a_function_of_the_users(layout):
    def excess(a, b):
        return np.maximum(a - b, 0).sum()

    values = wordlike(12, 9)
    assert_allclose(tk.distances(layout(values), metric=excess), cdist(values, values, excess))
    assert tk.neighbors(layout(values), 0, k=1, metric=excess)["distance"].item() == 0
    table = tk.explain(layout(values), 1, 2, metric=excess).set_index("term")
    assert_allclose(table["contribution"], np.maximum(values[1] - values[2], 0)[table.index.tolist()], atol=1e-12)


@LAYOUTS
@pytest.mark.parametrize("copies", [1, 20])
def test_cancellation(layout, copies):
    rows = layout(np.tile([[1e9, 3], [1e9, 0]], (copies, 1)))
    assert tk.distances(rows, metric="euclidean").iloc[0, 1] == 3
    assert tk.distances(rows, metric="cosine").iloc[0, 1] == pytest.approx(4.5e-18)


@LAYOUTS
@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_a_large_p_stays_finite(layout, scale):
    values = wordlike(20, 30) * scale
    differences = np.abs(values[:, None] - values)
    largest = np.maximum(differences.max(axis=2), 1e-300)
    expected = largest * ((differences / largest[..., None]) ** 500).sum(axis=2) ** (1 / 500)
    assert_allclose(tk.distances(layout(values), metric="minkowski", p=500), expected, rtol=1e-11)


def test_a_tiny_p_reports_the_sum(caplog):
    values = np.random.default_rng(0).normal(size=(12, 2000))
    expected = (np.abs(values[:, None] - values) ** 0.01).sum(axis=2)
    assert_allclose(tk.distances(values, metric="minkowski", p=0.01), expected, rtol=1e-12)
    assert "Σ|Δ|^p" in caplog.text
    assert tk.neighbors(values, 0, k=11, p=0.01)["neighbor"].tolist() == np.argsort(expected[0])[1:].tolist()


def test_small_integer_types():
    assert tk.distances(np.array([[3], [5]], np.uint8), metric="manhattan").iloc[0, 1] == 2


@LAYOUTS
@pytest.mark.parametrize("metric", METRICS)
def test_rows_of_zeros_give_no_nan(layout, metric):
    values = wordlike(12, 20)
    values[3:5] = 0
    assert np.isfinite(
        tk.distances(layout(values), metric=metric, p=0.5 if metric == "minkowski" else None).to_numpy()
    ).all()


def test_a_frame_keeps_its_labels():
    frame = pd.DataFrame({"x": [0, 3], "y": [0, 4]}, ["a", "b"])
    assert tk.distances(frame, metric="euclidean").loc["a", "b"] == 5
    assert tk.distances(frame, frame[["y", "x"]], metric="euclidean").loc["b", "b"] == 0


@pytest.mark.parametrize(
    ("rows", "settings", "message"),
    [
        ([[1, -1], [1, 1]], {"metric": "hellinger"}, "negative"),
        ([[1], [2], [3]], {"metric": "minmax", "weight": "zscore"}, "weight='relative'"),
        ([[1], [2]], {"metric": "minkowski"}, "needs its power"),
        ([[1], [2]], {"metric": "minkowski", "p": 0}, "above 0"),
        ([[1], [2]], {"metric": "cosine", "p": 2}, "belongs to"),
        ([[1], [2]], {"metric": "manhatan"}, "Did you mean 'manhattan'"),
        (np.ones(3), {}, "shape"),
        (np.ones((2_000_000, 1)), {}, "GB of memory.*neighbors"),
    ],
)
def test_refusals(rows, settings, message):
    with pytest.raises(tk.TextkinError, match=message):
        tk.distances(rows, **settings)
