import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import f1_score

import textkin as tk

RANDOM = np.random.default_rng(0)
LABELS = np.repeat(list("abcdef"), 5)
VALUES = RANDOM.gamma(2, size=(30, 40)) ** 2 + np.repeat(RANDOM.gamma(2, size=(6, 40)), 5, axis=0)
TABLE = pd.DataFrame(VALUES, [f"{label}_{number:02}" for number, label in enumerate(LABELS)])
SUBSETS = [RANDOM.choice(40, 12, replace=False) for _ in range(4)]


def plain_f1(columns, scaling, distances):
    found = []
    for text in range(30):
        others = np.delete(np.arange(30), text)
        known = VALUES if scaling == "all" else VALUES[others]
        scores = (VALUES - known.mean(axis=0)) / known.std(axis=0, ddof=1)
        bound = np.maximum(3, np.abs(scores if scaling == "all" else scores[others]).max(axis=0))
        scores = scores.clip(-bound, bound)[:, columns]
        found.append(LABELS[others[distances(scores[[text]], scores[others]).argmin()]])
    return f1_score(LABELS, found, average="macro")


@pytest.mark.parametrize("scaling", ["all", "held-out"])
@pytest.mark.parametrize(
    ("settings", "metric", "options"),
    [
        *[({"p": p}, "minkowski", {"p": p}) for p in (0.01, 0.3, 2, 90)],
        ({"metric": "burrows"}, "cityblock", {}),
        ({"metric": "cosine-delta"}, "cosine", {}),
        ({"metric": "chebyshev"}, "chebyshev", {}),
    ],
)
def test_a_cell_equals_a_plain_loop(scaling, settings, metric, options):
    expected = [plain_f1(columns, scaling, lambda a, b: cdist(a, b, metric, **options)) for columns in SUBSETS]
    cell = tk.sweep(TABLE, "author", mfw=40, subsets=SUBSETS, scaling=scaling, **settings).iloc[0]
    assert (cell["f1"], cell["f1_se"]) == pytest.approx((np.mean(expected), np.std(expected, ddof=1) / 2))


def test_seeds_and_grids():
    grid = tk.sweep(TABLE, "author", mfw="10:40:10", p="0.5:1.5:0.5", iterations=10)
    assert list(grid.columns[:7]) == ["mfw", "metric", "p", "accuracy", "precision", "recall", "f1"]
    one = tk.sweep(TABLE, "author", mfw=20, p=1, iterations=10, threads=1)["f1"].item()
    assert (
        one
        == grid.set_index(["mfw", "p"]).loc[(20, 1), "f1"]
        != tk.sweep(TABLE, "author", mfw=20, p=1, iterations=10, seed=1)["f1"].item()
    )


def test_broken_triangles():
    square = pd.DataFrame([[0, 0], [0, 1], [1, 0], [1, 1]], ["a_1", "a_2", "b_1", "b_2"])
    assert tk.sweep(square, "author", mfw=2, p="0.5,1", share=1)["broken_triangles"].tolist() == [1, 0]


@pytest.mark.parametrize("name", ["EN", "PL", "galbraith", "lee"])
def test_the_published_results(data, name):
    table = tk.count(data(f"frequency-tables/{name}.csv"), features="columns")
    fixed = pd.read_csv(data("frequency-tables/published/fixed-subsets.csv")).query("corpus == @name and p > 0")
    for row in fixed.itertuples():
        subset = [int(column) for column in row.columns_0based.split()]
        found = tk.sweep(table, "author", mfw=row.mfw, p=row.p, subsets=[subset], scaling="all")
        assert found["f1"].item() == pytest.approx(row.macro_f1, abs=1e-12)
    published = pd.read_csv(data(f"frequency-tables/published/{name}.csv"), index_col=0).rename(
        columns=lambda p: round(float(p), 1)
    )
    found = tk.sweep(table, "author", p="0.1:10:0.3", scaling="all")
    gaps = found["f1"] - [published.loc[row.mfw, row.p] for row in found.itertuples()]
    assert abs(gaps.mean()) < 0.005
    assert (gaps.abs() < 0.005 + 5 * found["f1_se"]).all()
