import re
import xml.etree.ElementTree as ElementTree

import numpy as np
import pandas as pd
import pytest
from lxml import etree
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.decomposition import PCA, KernelPCA
from sklearn.manifold import trustworthiness
from sklearn.metrics import adjusted_rand_score
from test_metrics import wordlike

import textkin as tk
from textkin.charts.fonts import with_fonts
from textkin.charts.layout import place_labels
from textkin.charts.theme import LABEL_SIZE, text_width
from textkin.exploring import tsne


def points(found):
    return found.table[["x", "y"]].to_numpy()


@pytest.mark.parametrize("rows", [20, 400])
def test_mds_and_pca_equal_scikit_learn(rows):
    values = wordlike(rows, 30)
    kernel = -0.5 * squareform(pdist(values, "cityblock")) ** 2
    found = tk.map(sparse.csr_array(values), metric="manhattan")
    assert_allclose(np.abs(points(found)), np.abs(KernelPCA(2, kernel="precomputed").fit_transform(kernel)), atol=1e-5)
    assert found.kept == pytest.approx(np.corrcoef(pdist(points(found)), pdist(values, "cityblock"))[0, 1])
    peer, found = PCA(2).fit(values), tk.map(sparse.csr_array(values), "pca")
    assert_allclose(np.abs(points(found)), np.abs(peer.transform(values)), atol=1e-9)
    assert_allclose(found.explained, peer.explained_variance_ratio_)
    assert_allclose(found.loadings.sort_values("term")[["x", "y"]].abs(), np.abs(peer.components_.T), atol=1e-9)


def test_tsne_keeps_neighborhoods():
    random = np.random.default_rng(0)
    values = np.repeat(random.normal(0, 3, (12, 20)), 25, axis=0) + random.normal(size=(300, 20))
    found = points(tk.map(values, "tsne", metric="euclidean"))
    assert trustworthiness(values, found) > 0.98
    assert (found == points(tk.map(values, "tsne", metric="euclidean", threads=1))).all()


@pytest.mark.parametrize("spread", [1e-4, 1, 40])
def test_tsne_pushes_points_apart_as_the_sum_over_all_pairs_does(spread):
    chance = np.random.default_rng(0)
    centers = chance.normal(size=(12, 2))[chance.integers(12, size=3001)]
    places = (spread * (centers + 0.15 * chance.normal(size=centers.shape))).astype(np.float32)
    offsets = places[:, None].astype(float) - places
    nearness = 1 / (1 + (offsets**2).sum(axis=2))
    pushes = (nearness[..., None] ** 2 * offsets).sum(axis=1)

    points, forces = places.T.copy(), np.empty((4, len(places)), np.float32)
    no_edges = np.zeros(len(places) + 1, np.int64), np.zeros(0, np.uint32), np.zeros(0, np.float32)
    order = tsne.in_cells(points)
    total = tsne._forces(points, no_edges, order, *tsne._cells(points, order), forces, 1, 0)
    assert total == pytest.approx(nearness.sum(), rel=0.01)
    assert np.linalg.norm(forces[2:].T - pushes) < 0.03 * np.linalg.norm(pushes)


@pytest.mark.parametrize("rows", [6, 70, 900])
def test_tsne_spreads_out_a_corpus_without_clusters(rows):
    values = wordlike(rows, 300)
    found = tk.map(values, "tsne")
    assert points(found).std(axis=0).min() > 0.5
    assert found.kept > 0.2


def test_words_and_columns_as_axes(letters):
    found = tk.map(
        letters,
        x="year",
        y="Ship",
        color="subject",
        centroids=True,
        metadata=letters.with_suffix(".csv"),
        weight="count",
    )
    assert found.table.set_index("document").loc["wreck", ["x", "y"]].tolist() == [1881, 2]
    assert found.centroids.set_index("group").loc["sea", "y"] == pytest.approx(4 / 3)
    with pytest.raises(tk.TextkinError, match="Did you mean 'ship'"):
        tk.map(letters, x="length", y="shipp")


@pytest.mark.parametrize("linkage", ["ward", "average", "complete"])
def test_trees_equal_scipy(linkage):
    values, labels = wordlike(40, 20), list("abcd") * 10
    found = tk.tree(
        pd.DataFrame(values).assign(kind=labels), linkage, features="columns", metric="manhattan", label="kind"
    )
    expected = hierarchy.linkage(pdist(values, "cityblock"), linkage)
    assert_allclose(found.linkage, expected)
    assert found.agreement == pytest.approx(adjusted_rand_score(labels, hierarchy.fcluster(expected, 4, "maxclust")))


def test_kmeans(letters):
    assert tk.tree(letters, kmeans=True, label="subject", metadata=letters.with_suffix(".csv")).agreement == 1


def test_newick_keeps_odd_names():
    frame = pd.DataFrame({"x": [0, 1, 5]}, ["it's (a)", "b", "c:1;"])
    assert tk.tree(frame, "complete", metric="euclidean").newick == "('c:1;':5,(b:1,'it''s (a)':1):4);"


def test_a_very_deep_tree():
    assert tk.tree((1.2 ** np.arange(1500))[:, None], "average", metric="manhattan").newick.count("(") == 1499


def splits(newick):
    """{the side without the first name: support}"""
    names, stack, found = set(re.findall(r"[a-z]+_\w+", newick)), [set()], {}
    for token in re.findall(r"\(|\)[\d.]*|[a-z]+_\w+", newick):
        if token == "(":
            stack.append(set())
        elif token[0] == ")":
            side = stack.pop()
            stack[-1] |= side
            if side != names:
                found[frozenset(names - side if min(names) in side else side)] = float(token[1:])
        else:
            stack[-1].add(token)
    return found


def test_stylos_tree_consensus_and_network(data, cli):
    rules = [data("frequency-tables/galbraith.csv"), "--features", "columns", "--metric", "burrows"]
    heights = pd.read_csv(data("stylo-output/galbraith_delta_100_wardD.csv"))["height"]
    assert_allclose(tk.tree(rules[0], "ward.D", features="columns", metric="burrows", mfw=100).linkage[:, 2], heights)
    consensus = cli("tree", *rules, "--mfw", "100:1000:100", "--format", "newick").out
    assert splits(consensus) == splits(data("stylo-output/galbraith_delta_100-1000_consensus.nwk").read_text())
    edges = cli("network", *rules, "--mfw", "100:1000:100", "--format", "csv").rows
    stylo = pd.read_csv(data("stylo-output/galbraith_delta_100-1000_EDGES.csv"))
    expected = {frozenset(edge[:2]): edge[2] for edge in stylo.to_numpy()}
    assert {frozenset((edge["Source"], edge["Target"])): int(edge["Weight"]) for edge in edges} == expected


def test_a_range_equals_its_single_runs(letters):
    def weights(**settings):
        return tk.network(letters, metric="eder", **settings).table.set_index(["Source", "Target"])["Weight"]

    singles = pd.concat([weights(mfw=mfw, culling=culling) for mfw in (20, 40) for culling in (0, 30)])
    assert weights(mfw="20:40:20", culling="0,30").to_dict() == singles.groupby(level=[0, 1]).sum().to_dict()


def test_heatmap_order(letters):
    found = tk.heatmap(letters, "subject", metadata=letters.with_suffix(".csv")).table
    assert found.index.tolist()[:3] == ["apples", "frost", "seedlings"]
    assert_allclose(found, tk.distances(letters).loc[found.index, found.index])


def test_labels_never_overlap():
    pixels = np.random.default_rng(0).random((150, 2)) * 500
    texts = [f"a label of text {number}" for number in range(150)]
    placed = place_labels(texts, pixels, (500, 500), 3, 0)
    widths = np.array([text_width(texts[point]) for point in placed.index])
    left = (
        pixels[placed.index, 0]
        + placed["dx"].to_numpy()
        - widths * placed["align"].map({"left": 0, "center": 0.5, "right": 1}).to_numpy()
    )
    y = pixels[placed.index, 1] + placed["dy"].to_numpy()
    clashes = (
        (left[:, None] < left + widths)
        & (left[:, None] + widths[:, None] > left)
        & (np.abs(y[:, None] - y) < LABEL_SIZE)
    )
    assert clashes.sum() == len(placed) > 30
    assert 0 <= left.min() < (left + widths).max() <= 500


LONG = "<b>" + "x" * 50 + "漢字'\\"
COMMANDS = [
    "neighbors --to storm", f"explain storm {LONG}", "terms --of storm", "distances", "groups --by subject", "outliers --by subject",
    "map --color subject --centroids", "map --method pca --color year", "map --method tsne", "tree --label subject",
    "tree --mfw 20:60:20", "network --color subject", "heatmap", "dimensions", "compare --label subject --draws 2",
    "keywords --by subject --group sea",
]  # fmt: skip


@pytest.mark.parametrize("command", COMMANDS)
def test_every_study_has_its_outputs(cli, letters, tmp_path, command):
    frame = pd.read_csv(letters.with_suffix(".csv")).assign(text=list(tk.read(letters).texts())).replace("wreck", LONG)
    frame.to_csv(tmp_path / "letters.csv", index=False)
    name, *options = command.split()
    for suffix in ("svg", "txt", "csv", "json", "xlsx"):
        run = cli(name, tmp_path / "letters.csv", *options, "-o", tmp_path / f"out.{suffix}")
        assert run.code == 0, run.err
    shown = "".join(ElementTree.parse(tmp_path / "out.svg").getroot().itertext())
    assert "…" not in shown
    assert LONG in shown or name not in ("neighbors", "explain", "tree", "heatmap")


def test_chart_formats(letters, tmp_path):
    chart = tk.chart(tk.tree({"</script>": "a b", "b": "b c", "c": "c"}))
    for suffix, start in (("png", b"\x89PNG"), ("pdf", b"%PDF"), ("html", b"<!doctype")):
        chart.save(tmp_path / f"a.{suffix}")
        assert (tmp_path / f"a.{suffix}").read_bytes().startswith(start)
    assert (tmp_path / "a.html").read_text().count("</script>") == 2
    assert tk.map(letters)._repr_mimebundle_()["image/svg+xml"].startswith("<svg")


@pytest.mark.parametrize("study", [tk.map, tk.tree, tk.network, tk.heatmap, tk.outliers])
def test_two_texts_work_and_one_is_refused(study):
    assert "<svg" in tk.chart(study({"a": "x y", "b": "y z"})).render("svg").decode()
    with pytest.raises(tk.TextkinError, match="Give a folder with more"):
        study({"a": "x y"})


def test_each_script_of_a_label_gets_its_font():
    chart = tk.chart(tk.tree({"中文的故事 and हिन्दी": "a b", "한국어": "a c", "plain": "a d"}))
    labels = etree.fromstring(with_fonts(chart.render("svg").decode()))
    fonts = {each.text: each.get("font-family", "").partition(",")[0] for each in labels.iter()}
    assert [fonts[each] for each in ("中文的故事", "हिन्दी", "한국어")] == [
        "Noto Sans CJK SC",
        "Noto Sans Devanagari",
        "Noto Sans CJK KR",
    ]
    assert chart.render("png").startswith(b"\x89PNG") and chart.render("pdf").startswith(b"%PDF")


@pytest.mark.parametrize("distinct", [1, 3, 60])
def test_tsne_puts_copies_on_one_point(distinct):
    values = np.random.default_rng(0).normal(size=(distinct, 6))
    kinds = np.append(np.arange(distinct), np.zeros(200, int))
    found = points(tk.map(values[kinds], "tsne", metric="euclidean"))
    assert (found == found[kinds]).all() and len(np.unique(found, axis=0)) == distinct


def test_a_map_of_measurements_names_no_topics():
    values = np.random.default_rng(0).normal(np.repeat([10, 16, 22], 60)[:, None], 1, (180, 5))
    table = pd.DataFrame(values, columns=["age", "height", "price", "weight", "width"])
    assert tk.map(table, features="columns", metric="euclidean").regions.empty


def test_the_chart_of_explain_says_whose_each_parting_word_is():
    table = tk.explain({"a": "pipe pipe water", "b": "vitriol water", "c": "other"}, "a", "b")
    _, parts = tk.chart(table).spec["hconcat"]
    owners = {row["name"]: row["owner"] for row in parts["data"]["values"]}
    assert (owners["pipe"], owners["vitriol"], parts["encoding"]["color"]["field"]) == ("a", "b", "owner")
