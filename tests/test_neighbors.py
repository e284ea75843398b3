from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist, pdist
from test_metrics import wordlike

import textkin as tk


def nearest_of(table):
    return dict(table[table["rank"] == 1][["document", "neighbor"]].values)


def test_the_example_letters_pair_up_by_subject(letters):
    table = tk.neighbors(letters, k=2, metadata=letters.with_suffix(".csv"))
    subjects = pd.read_csv(letters.with_suffix(".csv"), index_col="id")["subject"]
    assert table["subject"].tolist() == subjects[table["document"]].tolist()
    assert table.attrs["recipe"]["metric"] == "cosine"


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_length_does_not_decide(metric):
    texts = {
        "a": "My cat purrs.",
        "b": "The cat sleeps.",
        "c": "The engine of my car needs the oil changed. " * 50,
    }
    nearest = nearest_of(tk.neighbors(texts, metric=metric))
    assert (nearest["a"], nearest["b"]) == ("b", "a")


@pytest.mark.parametrize("preset", ["topic", "style"])
def test_duplicates_and_an_empty_text(preset, caplog):
    texts = {"a": "one two two", "copy": "one two two", "b": "one three", "blank": " \n"}
    table = tk.neighbors(texts, preset=preset)
    assert "blank" in caplog.text
    assert "blank" not in {*table["document"], *table["neighbor"]}
    assert (table["document"] != table["neighbor"]).all()
    assert table.iloc[[0, 2], :4].values.tolist() == [["a", 1, "copy", 0], ["copy", 1, "a", 0]]
    assert not table.isna().any(axis=None)
    with pytest.raises(tk.TextkinError, match="is empty"):
        tk.neighbors(texts, "blank")


def test_ties_go_by_id_whatever_the_order():
    texts = {"d": "x q", "b": "x r", "c": "x s", "a": "x t", "e": "x y y"}
    for order in (texts, dict(reversed(texts.items()))):
        assert tk.neighbors(order, "c")["neighbor"].tolist() == ["a", "b", "d", "e"]


def test_more_neighbors_than_there_are(letters, caplog):
    assert len(tk.neighbors(letters, "storm", k=100)) == 8
    assert "all 8 neighbors" in caplog.text


def test_queries(letters):
    assert tk.neighbors(letters, text="Jupiter", k=1)["neighbor"].item() == "moons"
    assert tk.neighbors(letters, file=letters / "comet.txt", k=1)[["neighbor", "distance"]].values.tolist() == [
        ["comet", 0]
    ]
    assert tk.neighbors(letters, "Storm.txt", k=1)["neighbor"].item() == "wreck"
    assert tk.neighbors(letters, "storm", k=1, chunk=50)["document"].tolist() == ["storm#1", "storm#2"]
    with pytest.raises(tk.TextkinError, match="No word of"):
        tk.neighbors(letters, text="zebra")


@pytest.mark.parametrize("layout", [np.array, sparse.csr_array])
@pytest.mark.parametrize("kind", ["words", "near copies", "ties", "long"])
def test_the_float32_screen_loses_nothing(layout, kind):
    random = np.random.default_rng(0)
    values = {
        "words": lambda: wordlike(1300, 500),
        "near copies": lambda: np.repeat(wordlike(65, 200), 20, axis=0) * random.normal(1, 1e-4, (1300, 200)),
        "ties": lambda: np.eye(400)[random.integers(400, size=1300)] + np.eye(400)[random.integers(400, size=1300)],
        "long": lambda: random.normal(size=(1300, 60)),
    }[kind]()
    expected = cdist(values, values, "cosine")
    np.fill_diagonal(expected, np.inf)
    found = tk.neighbors(layout(values), k=5, threads=3)
    assert_allclose(found["distance"], np.sort(expected)[:, :5].ravel(), atol=1e-13)
    assert_array_equal(found["neighbor"], np.argsort(expected.round(13), kind="stable")[:, :5].ravel())
    pd.testing.assert_frame_equal(found, tk.neighbors(layout(values), k=5, threads=1), check_exact=True)
    others = tk.neighbors(layout(values), file=layout(values[:900]), k=6)
    assert_allclose(others["distance"].to_numpy().reshape(-1, 6)[:, 1:], np.sort(expected)[:900, :5], atol=1e-13)


@pytest.mark.parametrize(("rows", "tolerance"), [(50, 1e-9), (900, 1)])
def test_percentiles(rows, tolerance):
    values = np.random.default_rng(0).normal(size=(rows, 5))
    table = tk.neighbors(values, 0, k=rows - 1, metric="manhattan")
    pairs = np.sort(pdist(values, "cityblock"))
    expected = 100 * np.searchsorted(pairs, table["distance"] + 1e-12) / len(pairs)
    assert_allclose(table["percentile"], expected, atol=tolerance)
    assert "similarity" not in table


def test_calls_from_several_threads(letters):
    expected = tk.neighbors(letters)
    with ThreadPoolExecutor(4) as pool:
        assert all(table.equals(expected) for table in pool.map(tk.neighbors, [letters] * 8))


CATALOG = pd.DataFrame(
    {"name": ["red wool scarf", "blue cotton shirt", "steel frying pan", "red cotton shirt"]}, [5, 6, 7, 8]
)
ORDERS = pd.DataFrame({"wish": ["a steel pan for frying", "garden hose", "", "Blue cotton shirt", "red bicycle pump"]})


def test_two_tables_are_matched():
    joined = tk.neighbors(CATALOG, file=ORDERS, min_similarity=0.5, k=1, text_column="name")
    assert joined["document"].tolist() == ORDERS.index.tolist()
    assert joined["neighbor"].tolist() == [7, pd.NA, pd.NA, 6, pd.NA]
    assert joined["document_text"].tolist() == ORDERS["wish"].tolist()
    assert joined["neighbor_text"].dropna().tolist() == ["steel frying pan", "blue cotton shirt"]
    assert "No match for 3 of 5 texts, with the ids 1, 2, 4." in joined.attrs["notices"]


def test_a_match_may_find_nothing(cli, tmp_path):
    CATALOG.to_csv(tmp_path / "a.csv", index=False)
    ORDERS[1:2].to_csv(tmp_path / "b.csv", index=False)
    command = ["neighbors", tmp_path / "a.csv", "--file", tmp_path / "b.csv", "--min-similarity", 0.5]
    (row,) = cli(*command, "--format", "csv").rows
    assert (row["document_text"], row["neighbor"], row["similarity"]) == ("garden hose", "", "")
    assert "garden hose" in cli(*command).out


def test_the_least_similarity_only_drops_rows(letters):
    whole = tk.neighbors(letters, k=8)
    assert tk.neighbors(letters, min_similarity=0.1, k=8).equals(
        whole[whole["similarity"] >= 0.1].reset_index(drop=True)
    )
    with pytest.raises(tk.TextkinError, match="gives no similarity"):
        tk.neighbors(letters, min_similarity=0.1, metric="manhattan")


def test_the_second_table_has_its_own_column():
    orders = ORDERS.assign(
        note="please deliver this to the back door of the house, and ring twice before you leave it there"
    )
    asked = {"file": orders, "min_similarity": 0.5, "k": 1, "text_column": "name"}
    assert tk.neighbors(CATALOG, file_column="wish", **asked)["neighbor"][0] == 7
    with pytest.raises(tk.TextkinError, match="no column 'whish' for `file_column`"):
        tk.neighbors(CATALOG, file_column="whish", **asked)


def test_a_notice_counts_the_neighbors_that_are_shown():
    found = tk.neighbors(["night falls", "a dark night", "day", "noon"], text="night", k=9)
    assert len(found) == 2 and "Showing all 2 neighbors" in str(found.attrs["notices"])
