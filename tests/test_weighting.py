import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

import textkin as tk
from textkin.core.weights import WEIGHTS

TEXTS = {"x": "a a a a b b c e", "y": "a a b d d", "z": "a c f"}


def chosen(**settings):
    return "".join(tk.weigh(TEXTS, weight="count", **settings).terms)


@pytest.mark.parametrize(
    ("settings", "terms"),
    [
        ({}, "abcdef"),
        ({"mfw": 3}, "abc"),
        ({"skip_mfw": 2}, "cdef"),
        ({"skip_mfw": 1, "mfw": 2}, "bc"),
        ({"min_df": 2}, "abc"),
        ({"min_df": "100%"}, "a"),
        ({"max_df": 1}, "def"),
        ({"max_df": 0.7, "mfw": 2}, "bc"),
        ({"min_count": 2, "max_count": 3}, "bcd"),
        ({"vocabulary": ["F", "b", "absent"]}, "fb"),
        ({"exclude": "A,c", "mfw": 2}, "bd"),
    ],
)
def test_selection(settings, terms):
    assert chosen(**settings) == terms


def test_more_terms_than_there_are(caplog):
    assert chosen(mfw=50000) == "abcdef"
    assert "all 6 terms" in caplog.text


def test_settings_that_leave_no_terms():
    with pytest.raises(tk.TextkinError, match="No terms are left after min_df=4"):
        chosen(min_df=4)
    with pytest.raises(tk.TextkinError, match="or a share"):
        chosen(max_df=1.0)


def test_selected_counts_still_know_the_whole_length():
    counts = tk.count(TEXTS, skip_mfw=1, mfw=1)
    assert counts.terms == ["b"]
    assert_allclose(tk.weigh(counts, weight="relative").to_frame()["b"], [25, 20, 0])


def test_word_lists_follow_the_stemmer():
    space = tk.weigh(["Walking uncles", "agreed"], stem=True, language="en", exclude=["walked", "agre"])
    assert space.terms == ["uncl"]


@pytest.mark.parametrize("keep_case", [False, True])
def test_drop_names(keep_case):
    texts = ["The day Carter came I saw the cat.", "I'm sure Carter's cat knows Carter."]
    dropped = set(tk.weigh(texts, keep_case=keep_case).terms) - set(
        tk.weigh(texts, keep_case=keep_case, drop_names=True).terms
    )
    assert {term.lower() for term in dropped} == {"carter", "carter's"}


def test_weights_follow_their_definitions(letters):
    counts = tk.count(letters)
    c = counts.matrix.toarray().astype(float)
    length, held, texts = c.sum(axis=1, keepdims=True), (c > 0).sum(axis=0), len(c)
    logs = np.where(c > 0, 1 + np.log(np.maximum(c, 1)), 0)
    damping = 1.2 * (0.25 + 0.75 * length / length.mean())
    smooth = np.log((texts + 1) / (held + 1)) + 1
    bursts = np.maximum(stats.poisson.sf(0, length * c.sum(axis=0) / c.sum()).sum(axis=0) / held, 1)
    expected = {
        "count": c,
        "binary": c > 0,
        "relative": 100 * c / length,
        "sqrt": np.sqrt(100 * c / length),
        "zscore": stats.zscore(c / length, ddof=1),
        "zscore-damped": np.clip(stats.zscore(np.sqrt(c / length), ddof=1), -3, 3),  # too few texts to damp
        "tfidf": c / length * np.log(texts / held),
        "tfidf-log": logs * np.log(texts / held),
        "tfidf-smooth": TfidfTransformer(norm=None).fit_transform(c).toarray() / length,
        "tfidf-shared": normalize(logs * (np.log((texts + 1) / (held + 1)) + 0.3) / (1 + (held == 1))),
        "tfidf-balanced": normalize(np.log1p(4000 * c / (length + 1000)) * smooth * bursts**0.15 / (1 + (held == 1))),
        "bm25": np.log(1 + (texts - held + 0.5) / (held + 0.5)) * c * 2.2 / (c + damping),
    }
    assert expected.keys() == WEIGHTS.keys()
    for weight, values in expected.items():
        assert_allclose(tk.weigh(counts, weight=weight).to_frame()[counts.terms], values, atol=1e-12, err_msg=weight)
    assert (counts.matrix.toarray() == c).all()


@pytest.mark.parametrize("weight", WEIGHTS)
def test_a_copy_lands_on_its_original_whatever_comes_with_it(letters, weight):
    corpus = tk.read(letters)
    texts = {
        f"{id}{half}": text[half * 250 :][:250] for id in corpus.ids for half in (0, 1) for text in [corpus.text(id)]
    }
    space = tk.weigh(texts, weight=weight, mfw=200)
    new = space.apply({"copy": texts["storm0"], "other": "the the unheard of ship"})
    assert_allclose(new.to_frame().loc["copy"], space.to_frame().loc["storm0"], atol=1e-13)
    assert tk.neighbors(space, text=texts["storm0"], k=1).loc[0, ["neighbor", "distance"]].tolist() == [
        "storm0",
        0,
    ]


def test_a_new_texts_z_scores_are_bounded():
    space = tk.weigh(["a " * 1000 + "hero", "a " * 1000, "a " * 999], weight="zscore")
    assert space.apply(["hero hero a"]).to_frame()["hero"].item() == 3


def test_a_constant_column_contributes_nothing():
    rows = np.array([[0.1, 1], [0.1, 2], [0.1, 3]])
    assert tk.weigh(rows, weight="zscore").matrix.tolist() == [[0, -1], [0, 0], [0, 1]]


def test_where_comes_before_fitting():
    assert tk.weigh(tk.count(TEXTS), where="id=x,y", weight="count", min_df="100%").terms == ["a", "b"]


def test_a_delta_is_the_textbooks_whatever_came_before(letters, caplog):
    expected = tk.distances(letters, metric="burrows")
    assert "500" in caplog.text
    for settings in ({}, {"preset": "style"}, {"weight": "relative"}, {"weight": "zscore"}):
        assert_allclose(tk.distances(tk.weigh(letters, **settings), metric="burrows"), expected, atol=1e-12)


def test_counting_cannot_be_changed_afterwards(letters):
    with pytest.raises(tk.TextkinError, match="already done"):
        tk.weigh(tk.count(letters), keep_case=True)


def test_terms():
    assert tk.terms(TEXTS, weight="count", top=2)[["term", "count", "documents"]].values.tolist() == [
        ["a", 7, 3],
        ["b", 3, 2],
    ]
    assert tk.terms(TEXTS, "y", weight="tfidf", top=0)["term"].tolist() == ["d", "b", "a"]
