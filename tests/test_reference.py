"""Published results, through the command line, on the real corpora."""

import io
import unicodedata

import numpy as np
import pandas as pd
import pytest
import regex
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import CountVectorizer

import textkin as tk


def frame(run, **options):
    assert run.code == 0, run.err
    return pd.read_csv(io.StringIO(run.out), **options)


@pytest.fixture
def lovecraft(data):
    stop_words = data("stopwords-snowball-en.txt")
    rules = "--skip-lines 1 --stem --language en --drop-numbers --min-df 3 --weight tfidf --metric cosine --format csv"
    return [data("lovecraft"), "--stop-words", stop_words, *rules.split()]


def test_lovecraft(cli, lovecraft):
    nearest = frame(cli("neighbors", *lovecraft, "--to", "dagon", "-k", 5), index_col="neighbor")["similarity"]
    published = {"temple": 0.2318, "mountains_of_madness": 0.1812, "cthulhu": 0.1708, "martins_beach": 0.1704}
    assert nearest.to_dict() == pytest.approx(published | {"shadow_out_of_time": 0.1603}, abs=0.003)
    similar = 1 - frame(cli("distances", *lovecraft), index_col=0)
    pairs = [
        ("dunwich", "innsmouth"),
        ("kadath", "gates_of_silver_key"),
        ("colour_out_of_space", "whisperer"),
    ]
    assert [similar.loc[pair] for pair in pairs] == pytest.approx([0.3503, 0.7039, 0.2900], abs=0.003)
    upper = similar.to_numpy()[np.triu_indices(67, 1)]
    assert [upper.mean(), np.median(upper)] == pytest.approx([0.0894, 0.0786], abs=0.001)
    joins = frame(cli("explain", *lovecraft, "kadath", "silver_key", "--top", 2), index_col="term")["contribution"]
    assert joins.to_dict() == pytest.approx({"carter": 0.4521, "randolph": 0.0195}, abs=0.003)
    top = frame(cli("terms", *lovecraft, "--min-df", 4, "--of", "cthulhu", "--top", 5))["term"]
    assert top.tolist() == ["professor", "uncl", "cult", "cthulhu", "sculptor"]


@pytest.mark.parametrize(
    ("metric", "published"),
    [
        ("cosine", {"A29017": 0.447, "A62436": 0.632, "A57484": 0.651, "A43020": 0.652, "A60482": 0.663}),
        ("euclidean", {"A62436": 1019.3, "A56390": 1035.1, "A43020": 1050.8}),
        ("manhattan", {"A56390": 7920, "A62436": 7930, "A31229": 8081}),
    ],
)
def test_the_books_of_1666(cli, data, metric, published):
    texts = data("earlyprint-1666/texts")
    rules = [
        "--token-pattern",
        r"\b\w\w+\b",
        "--max-df",
        "70%",
        "--mfw",
        1000,
        "--weight",
        "count",
        "--metric",
        metric,
    ]
    found = frame(cli("neighbors", texts, *rules, "--to", "A28989", "-k", len(published), "--format", "csv"))
    assert found["neighbor"].tolist() == list(published)
    assert found["distance"].tolist() == pytest.approx(list(published.values()), rel=0.003)  # ties at the cut


def test_1666_equals_scikit_learn_once_ties_go_by_term(data):
    texts = data("earlyprint-1666/texts")
    counts = CountVectorizer(
        max_df=98, tokenizer=regex.compile(r"\b\w\w+\b").findall, token_pattern=None
    ).fit_transform(unicodedata.normalize("NFKC", path.read_text("utf-8")) for path in sorted(texts.iterdir()))
    kept = counts[:, np.argsort(-counts.sum(axis=0).A1, kind="stable")[:1000]].toarray()
    found = tk.distances(texts, token_pattern=r"\b\w\w+\b", max_df="70%", mfw=1000, weight="count", metric="manhattan")
    assert_allclose(found, cdist(kept, kept, "cityblock"), rtol=1e-9)


@pytest.mark.parametrize("words", [100, 1000])
@pytest.mark.parametrize(
    "name",
    [
        "delta",
        "argamon",
        "eder",
        "wurzburg",
        "simple",
        "minmax",
        "entropy",
        "manhattan",
        "euclidean",
        "cosine",
        "canberra",
    ],
)
def test_stylos_distances(cli, data, name, words):
    table = data("frequency-tables/galbraith.csv")
    expected = pd.read_csv(data(f"stylo-output/galbraith_{name}_{words}.csv"), index_col=0)
    found = frame(
        cli("distances", table, "--features", "columns", "--mfw", words, "--metric", name, "--format", "csv"),
        index_col=0,
    )
    if name == "canberra":
        held = pd.read_csv(table).iloc[:, 1 : words + 1].to_numpy() > 0
        found *= words / (held[:, None] | held).sum(axis=2)
    assert found.index.tolist() == expected.index.tolist()
    assert_allclose(found, expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("percent", [50, 100])
def test_stylos_culling(data, percent):
    expected = pd.read_csv(data(f"stylo-output/galbraith_culling_{percent}.csv"))["column_0based"]
    space = tk.weigh(data("frequency-tables/galbraith.csv"), features="columns", min_df=f"{percent}%")
    assert space.columns.tolist() == expected.tolist()


def test_the_topic_preset_finds_the_writer(data):
    table = tk.neighbors(data("c50/train"), k=10)
    assert (table["document"].str.split("/").str[0] == table["folder"]).mean() >= 0.58


@pytest.mark.parametrize(("novels", "cosine_delta"), [("english-novels", 6), ("polish-novels", 10)])
def test_the_style_preset_beats_cosine_delta(data, novels, cosine_delta):
    table = tk.neighbors(data(novels), k=1, preset="style")
    authors = table["document"].str.split("_").str[0]
    assert ((authors != table["author"]) & authors.duplicated(keep=False)).sum() < cosine_delta
