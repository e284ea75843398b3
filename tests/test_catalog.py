"""Search through postings, in memory and from a prepared index, equals a plain search."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import textkin as tk
from textkin.counting.index_file import IndexFile, write_parts
from textkin.nearness import catalog, prepared
from textkin.weighting import weigh


def zipf_texts(seed, count, longest):
    random, words = np.random.default_rng(seed), np.array([f"w{n}" for n in range(3000)])
    shares = 1 / np.arange(1, 3001)
    drawn = random.choice(words, (count, longest), p=shares / shares.sum())
    return [" ".join(own[: random.integers(1, longest)]) for own in drawn]


@pytest.fixture(scope="module")
def texts():
    """With copies, empty texts, and ids out of order."""
    texts = [*zipf_texts(0, 9000, 30), *["w7 w900 w901"] * 40, "", "...", "alone"]
    return dict(zip((f"t{n}" for n in np.random.default_rng(0).permutation(len(texts))), texts, strict=True))


@pytest.fixture
def always_prepared(monkeypatch):
    monkeypatch.setattr(prepared, "FEWEST_COUNTS", 0)


QUERIES = [*zipf_texts(1, 150, 8), *zipf_texts(2, 5, 300), "w7 w900 w901", "alone", "w0", "unheard w2999", "unheard"]
SETTINGS = [{}, {"weight": "tfidf"}, {"weight": "bm25", "metric": "angular"}, {"weight": "binary"}, {"mfw": 500}]


def assert_same_result(found, truth):
    pd.testing.assert_frame_equal(found, truth, rtol=1e-11, atol=1e-13)
    assert sorted(found.attrs["notices"]) == sorted(truth.attrs["notices"])
    assert found.attrs["methods"] == truth.attrs["methods"]


@pytest.mark.parametrize("settings", SETTINGS)
def test_postings_find_what_a_full_search_finds(texts, settings, monkeypatch, always_prepared, tmp_path):
    ids = [id for id, text in texts.items() if "w" in text][::97]
    asked = [{"text": QUERIES}, {"text": QUERIES[:9], "k": 300}, {"to": ids}, {"file": QUERIES, "min_similarity": 0.5}]
    space = tk.weigh(texts, **settings)
    in_memory = [tk.neighbors(space, **each) for each in asked]
    assert "catalog" in space.measure.cache
    tk.index(texts, tmp_path / "a.textkin", **settings)
    with monkeypatch.context() as patch:
        patch.setattr(weigh, "fit", None)  # so nothing can be weighed anew
        from_the_index = [tk.neighbors(tmp_path / "a.textkin", **each) for each in asked[:3]]
    monkeypatch.setattr(catalog, "FEWEST_TEXTS", 10**9)
    truths = [tk.neighbors(texts, **settings, **each) for each in asked]
    for found, truth in [*zip(in_memory, truths, strict=True), *zip(from_the_index, truths, strict=False)]:
        assert_same_result(found, truth)


def test_beside_scikit_learn():
    texts, queries = zipf_texts(3, 5000, 40), zipf_texts(4, 50, 7)
    vectorizer = TfidfVectorizer()
    known = vectorizer.fit_transform(texts)
    queries = [each for each in queries if set(each.split()) <= vectorizer.vocabulary_.keys()]
    truth = -np.sort(-(vectorizer.transform(queries) @ known.T).toarray())[:, :5]
    found = tk.neighbors(texts, text=queries, weight="tfidf-smooth", k=5)
    np.testing.assert_allclose(found["similarity"], truth[truth > 0], atol=1e-12)


@pytest.mark.parametrize(
    "settings",
    [{"where": "id!=t5"}, {"mfw": 50}, {"metric": "manhattan"}, {"seed": 3}, {"preset": "style"}, {"exclude": ["w1"]}],
)
def test_other_settings_do_not_get_the_prepared_numbers(texts, settings, always_prepared, tmp_path):
    tk.index(texts, tmp_path / "a.textkin")
    truth = tk.neighbors(texts, text="w1 w20 w40", **settings)
    for source in (tmp_path / "a.textkin", tk.load(tmp_path / "a.textkin")):
        pd.testing.assert_frame_equal(tk.neighbors(source, text="w1 w20 w40", **settings), truth)


def test_other_studies_get_the_real_weights(letters, always_prepared, tmp_path):
    tk.index(letters, tmp_path / "a.textkin", chunk=40)
    assert "search.json" in zipfile.ZipFile(tmp_path / "a.textkin").namelist()
    loaded = tk.load(tmp_path / "a.textkin")
    for asked in ({"to": "storm"}, {"to": "storm", "other_texts": True}, {}, {"text": "a ship", "k": 99}):
        assert_same_result(tk.neighbors(loaded, **asked), tk.neighbors(letters, chunk=40, **asked))
    assert tk.distances(loaded).equals(tk.distances(letters, chunk=40))


def test_postings_that_disagree_are_refused(letters, always_prepared, tmp_path):
    tk.index(letters, path := str(tmp_path / "a.textkin"))
    file = IndexFile(path)
    parts = {name: file.array(name) if name.endswith(".npy") else file.json(name) for name in list(file)[1:]}
    parts["search/postings/slots.npy"][0] = 10**6
    write_parts(path, file.manifest, parts)
    with pytest.raises(tk.TextkinError, match="is damaged"):
        tk.neighbors(path, text="ship")


def test_an_index_of_one_text_says_so(always_prepared, tmp_path):
    tk.index({"a": "one text"}, tmp_path / "a.textkin")
    with pytest.raises(tk.TextkinError, match="is the only text"):
        tk.neighbors(tmp_path / "a.textkin", "a")


@pytest.mark.parametrize("asked", [{"text": "zzzq"}, {"file": {"a": "zzzq", "b": "qqqz"}}])
def test_a_query_that_nothing_fits(letters, always_prepared, tmp_path, asked):
    tk.index(letters, tmp_path / "a.textkin")
    found, truth = (tk.neighbors(each, min_similarity=0.2, **asked) for each in (tmp_path / "a.textkin", letters))
    assert found.equals(truth) and found["neighbor"].isna().all()
