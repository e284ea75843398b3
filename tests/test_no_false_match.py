"""What is not alike is not listed, what is a toss-up is said, and no number is spoiled by its size or its source."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from browsing import shards
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial import procrustes
from scipy.spatial.distance import cdist
from test_topic import essays

import textkin as tk

ISLANDS = {"a_1": "red fox", "a_2": "red hen " * 9, "b_1": "blue sea", "b_2": "blue sky", "c_1": "nothing alike"}


@pytest.mark.parametrize(
    "settings", [{}, {"weight": "count"}, {"weight": "binary", "metric": "jaccard"}, {"metric": "correlation"}]
)
def test_unknown_words_make_a_query_less_alike(settings):
    queries = ["Acme anvil replacement rubber feet pack of four", "Garden hose", "Acme anvil"]
    table = tk.neighbors(["Acme anvil", "Sony headphones"], file=queries, **settings)
    assert table[["document", "neighbor"]].values.tolist() == [["0", "0"], ["2", "0"]]
    assert table["similarity"][0] < 0.8 < table["similarity"][1] == 1
    assert any(each.startswith("No neighbor for 1 text") for each in table.attrs["notices"])


def test_a_query_is_measured_as_if_its_words_had_columns():
    table = tk.distances({"a": "x x y", "b": "y z"}, against={"q": "x new new"}, weight="count", metric="euclidean")
    assert_allclose(table["q"], cdist([[2, 1, 0, 0], [0, 1, 1, 0]], [[1, 0, 0, 2]]).ravel())


def test_one_query_does_not_affect_another(letters):
    alone, together = (
        tk.distances(letters, queries)["0"] for queries in (["ship zebra"], ["ship zebra", "zebra okapi"])
    )
    assert_allclose(alone, together, atol=1e-14)


@pytest.mark.parametrize(
    "settings", [{}, {"preset": "style"}, {"weight": "count", "metric": "euclidean"}, {"metric": "angular"}]
)
def test_texts_that_share_no_word_are_not_neighbors(settings):
    # By Euclidean distance the strangers are nearer to a_1 than a_2 is.
    pairs = [["a_1", "a_2"], ["a_2", "a_1"], ["b_1", "b_2"], ["b_2", "b_1"]]
    for k in (1, 4):
        assert tk.neighbors(ISLANDS, k=k, **settings)[["document", "neighbor"]].values.tolist() == pairs
    assert tk.network(ISLANDS, **settings).table[["Source", "Target"]].values.tolist() == pairs[::2]
    assert tk.groups(ISLANDS, "author", **settings).confusion.values.tolist() == [[2, 0, 0], [0, 2, 0], [0, 0, 0]]
    assert tk.outliers(ISLANDS, "author", among="c", **settings).table["neighbors_group"].isna().all()


def test_the_page_and_compare_list_no_stranger():
    texts = shards(tk.report(ISLANDS).html)[-1]
    assert [[each[0] for each in text["spaces"][0]["neighbors"]] for text in texts] == [[1], [0], [3], [2], []]
    assert set(tk.compare(ISLANDS, "b_1").neighbors["neighbor"]) == {"b_2"}


def test_a_tie_at_the_last_place_is_said():
    texts = {"q": "x y", "a": "x y z", "b": "x r", "c": "x s"}
    said = [tk.neighbors(texts, "q", k=k).attrs["notices"] for k in (1, 2, 3)]
    assert [len(each) for each in said] == [0, 1, 0]
    assert "just as near as neighbor 2" in said[1][0]


def test_a_text_shorter_than_a_passage_is_said():
    counts = tk.count({"long": "word " * 25, "note": "two words"}, chunk=10, drop_remainder=True)
    assert counts.notices == ("Kept whole, though shorter than one passage of 10 words: 1 text (note).",)


def test_stability_can_be_low_among_few_texts():
    noise = np.random.default_rng(0).normal(size=(6, 40))
    assert tk.compare(noise, metrics="euclidean").table["survival"].item() < 0.7
    stabilities = [each[3] for text in shards(tk.report(noise).html)[-1] for each in text["spaces"][0]["neighbors"]]
    assert min(stabilities) < 0.3 < 0.9 < max(stabilities)


def test_a_tiny_power_keeps_its_ranking():
    found = tk.compare(essays(7), metrics="manhattan,minkowski:0.02,minkowski:0.03", draws=1).rank_agreement
    assert_allclose(np.diag(found), 1)
    assert found.iloc[1, 2] > 0.95


@pytest.mark.parametrize("p", [0.009, 0.0115, 0.02])
def test_a_tiny_power_breaks_no_study(p):
    space = tk.weigh(essays(16), p=p)
    found = tk.tree(space)
    assert sorted(found.table["document"]) == sorted(space.ids) and "nan" not in found.newick
    for method in ("mds", "tsne"):
        placed = tk.map(space, method)
        assert np.isfinite(placed.table[["x", "y"]]).all(axis=None) and -1 <= placed.kept <= 1
    assert tk.report(space, label="author", unknown=space.ids[0]).html


def test_correlation_of_large_sparse_values():
    random = np.random.default_rng(0)
    values = 1e6 + random.normal(size=(300, 20))
    values[:50] *= random.random((50, 20)) < 0.3
    values[:50, 0] = 1e6
    expected = cdist(values, values, "correlation")
    assert_allclose(tk.distances(sparse.csr_array(values), metric="correlation"), expected, atol=1e-9)
    np.fill_diagonal(expected, np.inf)
    found = tk.neighbors(sparse.csr_array(values), metric="correlation", k=1)
    assert_array_equal(found["neighbor"][50:], expected.argmin(axis=1)[50:])


@pytest.mark.parametrize("through", ["Python", "a file", "an array's result"])
def test_a_table_of_distances_is_taken_as_distances(letters, tmp_path, through):
    space = tk.weigh(np.random.default_rng(0).random((7, 4)) if "array" in through else letters, metric="manhattan")
    table = tk.distances(space)
    if through == "a file":
        tk.write(table, table := tmp_path / "d.csv")
    assert tk.tree(table).newick == tk.tree(space).newick
    assert_allclose(tk.map(table).table[["x", "y"]], tk.map(space).table[["x", "y"]], atol=1e-9)
    assert tk.neighbors(table)["neighbor"].equals(tk.neighbors(space)["neighbor"])
    for needs_more in (lambda: tk.terms(table), lambda: tk.map(table, "pca"), lambda: tk.tree(table, mfw="2,3")):
        with pytest.raises(tk.TextkinError, match="table of distances"):
            needs_more()


def test_distances_that_are_not_square_or_get_a_metric_are_refused(letters):
    with pytest.raises(tk.TextkinError, match="each text to each"):
        tk.tree(tk.distances(letters, against=["a ship", "a star"]))
    with pytest.raises(tk.TextkinError, match="`metric` would not be used"):
        tk.tree(tk.distances(letters), metric="euclidean")


def test_a_map_too_large_for_all_pairs(monkeypatch):
    points = np.random.default_rng(0).normal(size=(500, 2)) * [3, 1]
    monkeypatch.setattr("textkin.exploring.projections.WHOLE_MDS_UP_TO", 100)
    monkeypatch.setattr("textkin.exploring.projections.LANDMARKS", 50)
    found = tk.map(points, metric="euclidean")
    assert procrustes(points, found.table[["x", "y"]])[2] < 1e-18
    assert "50 evenly spaced" in found.notices[0]


@pytest.mark.parametrize("words", [["map", "--seed", 2**32], ["groups", "--by", "id<x", "--permutations", 10**9]])
def test_a_number_past_the_limit_is_refused(cli, letters, words):
    assert f"{words[-2]} takes at most" in cli(words[0], letters, *words[1:]).err


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_standard_output_gets_one_message(letters):
    with open("/dev/full", "w") as full:
        run = subprocess.run([sys.executable, "-m", "textkin", "count", letters], stdout=full, stderr=subprocess.PIPE)
    assert (run.returncode, run.stderr) == (
        2,
        b"Error: The output cannot be written: No space left on device. Send it elsewhere.\n",
    )


def test_a_table_that_only_looks_like_distances(letters, tmp_path):
    table = pd.DataFrame(tk.distances(letters).to_numpy().copy(), *[tk.read(letters).ids] * 2)
    tk.index(table, tmp_path / "d.textkin")
    assert tk.tree(tmp_path / "d.textkin").newick == tk.tree(letters).newick
    assert "taken as features" in tk.tree(table, metric="cosine").notices[0]
    table.iloc[0, 1] += 0.001
    with pytest.raises(tk.TextkinError, match="not symmetric"):
        tk.tree(table)


def test_a_text_without_neighbors_spoils_no_figure(cli, folder):
    texts = {"a_1": "red shirt", "a_2": "blue shirt", "b_1": "red scarf wool", "b_2": "wool scarf", "b_3": "rake"}
    assert tk.groups(texts, "author").agreement == 1
    assert_allclose(np.diag(tk.compare(texts).rank_agreement), 1)
    assert "No neighbor" in cli("compare", folder({f"{id}.txt": text for id, text in texts.items()}), "--to", "b_3").err


def test_an_outlier_has_no_less_of_what_all_have_alike():
    table = tk.outliers(["the cat sat on the mat", "the dog sat on the log"]).table
    assert sorted(map(sorted, table["less"])) == [["cat", "mat"], ["dog", "log"]]
