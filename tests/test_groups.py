import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial.distance import cdist
from test_metrics import wordlike

import textkin as tk


@pytest.fixture
def space(letters):
    return tk.weigh(letters, metadata=letters.with_suffix(".csv"))


def table_of(values, labels):
    return tk.weigh(pd.DataFrame(values).assign(kind=labels), features="columns", metric="euclidean")


def test_groups_equal_plain_numpy():
    values, labels = wordlike(300, 20), np.random.default_rng(0).choice(list("abc"), 300)
    found, distances = tk.groups(table_of(values, labels), "kind"), cdist(values, values)
    same = (labels[:, None] == labels) & ~np.eye(300, dtype=bool)
    assert (found.within, found.between) == pytest.approx(
        (distances[same].mean(), distances[labels[:, None] != labels].mean())
    )
    centroids = np.array([values[labels == name].mean(axis=0) for name in "abc"])
    assert_allclose(found.centroids, centroids)
    assert_allclose(found.centroid_distances, cdist(centroids, centroids))
    assert_allclose(found.to_centroids.loc["b"], cdist(values[labels == "b"], centroids).mean(axis=0))
    assert found.mean_distances.loc["a", "c"] == pytest.approx(distances[labels == "a"][:, labels == "c"].mean())
    np.fill_diagonal(distances, np.inf)
    assert found.agreement == (labels[distances.argmin(axis=1)] == labels).mean()


def test_the_permutation_test_is_uniform_under_chance():
    random = np.random.default_rng(0)
    values = [
        tk.groups(table_of(random.normal(size=(20, 3)), list("ab") * 10), "kind", permutations=99).p_value
        for _ in range(40)
    ]
    assert stats.kstest(values, "uniform").pvalue > 0.01


def test_real_groups_are_found(space):
    found = tk.groups(space, "subject", words="ship,the")
    assert (found.agreement, found.p_value < 0.02) == (1, True)
    assert found.table.set_index("group").loc["sea", ["texts", "ship_total", "ship_mean"]].tolist() == pytest.approx(
        [3, 4, 4 / 3]
    )


def test_chunks_of_one_text_are_no_evidence():
    texts = {"a_1": "x " * 20, "a_2": "y " * 20, "b_1": "x z " * 10, "b_2": "y w " * 10}
    found = tk.groups(texts, "author", chunk=4, weight="count")
    assert (found.agreement, found.within) == (0, 1)


def test_conditions_bins_and_missing_labels(space, caplog):
    assert tk.groups(space, "year<1875").table[["group", "texts"]].values.tolist() == [
        ["year<1875", 4],
        ["not year<1875", 5],
    ]
    assert tk.groups(space, "year", bins="1870,1880").table["texts"].tolist() == [1, 5, 3]
    assert "A group of one text" in caplog.text
    found = tk.groups(table_of(wordlike(6, 4), ["a", "A ", None, "b", "b", "n/a"]), "kind")
    assert found.table["texts"].tolist() == [2, 2]
    assert "Left out 2 texts with no kind" in caplog.text


@pytest.mark.parametrize(
    ("by", "message"),
    [("subjet", "Did you mean 'subject'"), ("year", "No two texts"), ("year>0", "two groups or more")],
)
def test_useless_groupings(space, by, message):
    with pytest.raises(tk.TextkinError, match=message):
        tk.groups(space, by)


def test_a_mislabelled_text_is_the_outlier(letters):
    facts = pd.read_csv(letters.with_suffix(".csv"))
    facts.loc[facts["id"] == "comet", "subject"] = "sea"
    for settings in ({"sort": "distance"}, {"sort": "neighbors"}, {"lsa": 4, "among": "sea"}):
        first = tk.outliers(letters, "subject", metadata=facts, stop_words="en", **settings).table.iloc[0]
        assert first[["document", "neighbors_group"]].tolist() == ["comet", "sky"]
        assert {"ship", "crew", "captain", "deck", "anchor", "sail", "wind", "harbor"} & set(first["less"])


def test_keywords_equal_scipy():
    table = tk.keywords({"a_1": "x x x y z", "a_2": "x y", "b_1": "y y y y z w"}, "author", "a").set_index("term")
    g2, p, *_ = stats.chi2_contingency([[4, 3], [0, 6]], correction=False, lambda_="log-likelihood")
    assert table.loc["x", ["score", "p_value", "log_ratio"]].tolist() == pytest.approx(
        [g2, p, np.log2((4 / 7) / (0.5 / 6))]
    )
    assert (table.index[0], table.loc["y", "score"] < 0) == ("x", True)


def test_the_french_plays(data, cli):
    rules = [data("theatre-classique"), "--select", "//l|//p", "--min-count", 2, "--weight", "count", "--by", "genre"]
    rules += ["--tokens", "unicode", "--where", "genre=Comédie,Tragédie,Tragi-comédie"]
    found = json.loads(cli("groups", *rules, "--format", "json").out)
    comedy, tragicomedy, _ = found["centroid_distances"]
    assert found["agreement"] == pytest.approx(0.87, abs=0.01)
    assert [tragicomedy["Tragédie"], tragicomedy["Comédie"], comedy["Tragédie"]] == pytest.approx(
        [0.008, 0.027, 0.034], abs=0.002
    )
    assert [found["to_centroids"][1][name] for name in ("Tragédie", "Comédie")] == pytest.approx(
        [0.038, 0.056], abs=0.002
    )
    rows = cli(
        "outliers", *rules, "--among", "Tragi-comédie", "--centroid", "Tragédie", "--top", 2, "--format", "csv"
    ).rows
    assert [row["document"] for row in rows] == ["QUINAULT_STRATONICE", "DURYER_BERENICE"]


def test_compare(space):
    found = tk.compare(space, "storm", metrics="cosine,manhattan,minkowski:0.5", label="subject", k=2, weight="count")
    rows = [
        tk.distances(space, metric=metric, weight="count").loc["storm"].drop("storm")
        for metric in ("cosine", "manhattan")
    ]
    assert found.rank_agreement.loc["cosine", "manhattan"] == pytest.approx(stats.spearmanr(*rows).statistic)
    lengths = pd.Series(space.counts.lengths, space.ids)
    gaps = (lengths - lengths["storm"]).abs().drop("storm")
    assert found.table["length_gap"][1] == pytest.approx(stats.spearmanr(rows[1], gaps).statistic)


def test_a_neighbor_that_rests_on_one_word_survives_half_the_time():
    texts = {"q": "hero a b c d e f g h", "z": "hero " * 9, "copy": "a b c d e f g h", "m": "x y w v u t s r"}
    survival = tk.compare(texts, "q", metrics="cosine", k=2, draws=200).neighbors.set_index("neighbor")["survival"]
    assert survival["copy"] > 0.95
    assert survival["z"] == pytest.approx(0.5, abs=0.12)


@pytest.mark.parametrize(
    ("term", "settings", "matches"),
    [
        ("dream", {}, ["Dream"]),
        ("dreamed", {"stem": True, "language": "en"}, ["Dream", "dreams"]),
        ("soul", {}, ["ſoul", "soul"]),
        ("fine café", {}, ["ﬁne—cafe\u0301"]),
        ("amour", {"language": "fr"}, ["amour"]),
        ("don't", {}, ["don’t"]),
        ("喜欢", {}, ["喜欢"]),
        ("dream of soul", {"stop_words": "en"}, ["Dream of the ſoul"]),
        ("ea", {"features": "chars"}, ["ea", "ea"]),
    ],
)
def test_kwic_shows_the_original(term, settings, matches):
    text = "“Dream of the ſoul,” _soul_; l’amour don’t\ndreams ﬁne—cafe\u0301 我们喜欢中国"
    table = tk.kwic([text], term, width=200, **settings)
    assert table["match"].tolist() == matches
    assert set(table["left"] + table["match"] + table["right"]) == {text.replace("\n", " ")}


def test_kwic_stays_within_each_text():
    table = tk.kwic({"a": "x old", "b": "", "c": "ones, the old ones", "d": "old ones"}, "old ones")
    assert table.values.tolist() == [["c", 3, "ones, the ", "old ones", ""], ["d", 1, "", "old ones", ""]]


def test_kwic_finds_what_was_counted(letters):
    counts = tk.count(letters, stem=True, language="en")
    for term, total in counts.to_frame().groupby("term")["count"].sum().sample(25, random_state=0).items():
        assert len(tk.kwic(counts, term)) == total
