import json

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

import textkin as tk
from textkin.exploring.topics import fitting
from textkin.exploring.topics.periods import periods_of
from textkin.exploring.topics.shares import mixtures

SUBJECTS = ["sea", "sky", "farm", "court"]
LETTERS = "abcdefghijklmnopqrst"


def text_on(random, *subjects, size=60):
    own = [f"{random.choice(subjects)}{random.choice(list(LETTERS)) * 4}" for _ in range(size)]
    return " ".join([*own, *random.choice(["the", "of", "and", "thing", "1850"], size)])


@pytest.fixture(scope="module")
def planted():
    random = np.random.default_rng(0)
    subjects = np.repeat(SUBJECTS, [80, 60, 40, 20])
    years = np.where(subjects == "sea", random.integers(1800, 1850, 200), random.integers(1850, 1900, 200))
    return pd.DataFrame({"text": [text_on(random, each) for each in subjects], "subject": subjects, "year": years})


@pytest.mark.parametrize("settings", [{}, {"k": 4}, {"lsa": 10, "k": 4}, {"preset": "style"}, {"weight": "tfidf"}])
def test_planted_topics_are_found_and_named(planted, settings):
    found = tk.topics(planted, **settings)
    assert found.table["topic"].tolist() == (planted["subject"].map(SUBJECTS.index) + 1).tolist()
    assert found.topics["size"].tolist() == [80, 60, 40, 20]
    assert found.topics["stability"].min() > 0.9 and not found.notices
    for subject, topic in zip(SUBJECTS, found.topics.itertuples(), strict=True):
        assert all(word.startswith(subject) for word in topic.words) and topic.label == ", ".join(topic.words[:3])
        assert topic.typical[0] == found.table["similarity"][planted["subject"] == subject].idxmax()


def test_a_mixed_text_has_mixed_shares(planted):
    mixed = text_on(np.random.default_rng(1), "sea", "farm", size=400)
    # The two subjects are equally common, so their words weigh alike.
    shares = tk.topics([*planted["text"][40:], mixed], 4).shares
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    np.testing.assert_allclose(shares.iloc[-1], [0, 0.5, 0.5, 0], atol=0.1)


@pytest.mark.parametrize("seed", range(5))
def test_shares_are_scipys(seed):
    random = np.random.default_rng(seed)
    centroids, point = random.normal(size=(6, 10)), random.normal(size=10) / 2
    whole = {"type": "eq", "fun": lambda shares: shares.sum() - 1}
    best = minimize(
        lambda shares: np.square(shares @ centroids - point).sum(),
        np.ones(6) / 6,
        bounds=[(0, 1)] * 6,
        constraints=whole,
        tol=1e-12,
    )
    np.testing.assert_allclose(mixtures(point[None], centroids, 1)[0], best.x, atol=1e-4)


def test_noise_has_no_stable_topic():
    random = np.random.default_rng(0)
    found = tk.topics([text_on(random, *SUBJECTS) for _ in range(300)], 5)
    assert found.topics["stability"].max() < 0.5
    assert "5 of 5 topics" in found.notices[0]


def test_order_and_threads_change_nothing(planted):
    shuffled = tk.topics(planted.sample(frac=1, random_state=0), 7, threads=1).shares.sort_index()
    pd.testing.assert_frame_equal(shuffled, tk.topics(planted, 7).shares, atol=1e-5)


def test_a_sample_finds_the_topics_of_all(planted, monkeypatch):
    monkeypatch.setattr(fitting, "MOST_TEXTS", 70)
    found = tk.topics(planted, 4)
    assert adjusted_rand_score(planted["subject"], found.table["topic"]) == 1
    assert "sample of 70" in tk.methods(found)


def test_a_stranger_has_no_topic(planted):
    found = tk.topics([*planted["text"], "quite unrelated"], 4)
    assert found.table["topic"].isna().tolist() == [False] * 200 + [True]


@pytest.mark.parametrize(
    ("texts", "k", "message"),
    [
        (["a b"] * 9, None, "all alike"),
        (["a b", "a c"], None, "at least 4"),
        (["a b", "a c", "a d", "a e"], 5, "more topics"),
    ],
)
def test_what_has_no_topics(texts, k, message):
    with pytest.raises(tk.TextkinError, match=message):
        tk.topics(texts, k)


def test_trends_are_means_by_period(planted):
    found = tk.topics(planted, 4, by="year", words="seaaaaa,THING")
    periods = planted["year"] // 5 * 5
    first = found.trend[found.trend["topic"] == 1]
    assert first["period"].tolist() == [f"{year}–{year + 4}" for year in range(1800, 1900, 5)]
    np.testing.assert_allclose(first["share"], found.shares["topic 1"].groupby(periods.to_numpy()).mean())
    assert first["texts"].tolist() == periods.value_counts().sort_index().tolist()
    percents = planted["text"].map(lambda text: 100 * text.split().count("thing") / 120)
    np.testing.assert_allclose(found.word_trend.query("word == 'thing'")["percent"], percents.groupby(periods).mean())


@pytest.mark.parametrize(
    ("written", "period"),
    [
        ("{year}-03-{day:02}", "1800–1804"),
        ("2020-{month:02}-{day:02}", "2020-01"),
        ("{day}.{month}.2020", "2020-01"),
        ("{day} March 2020", "2020-03-01"),
        ("kind {month}", "kind 1"),
        ("2024.{month:02}", "2024.01"),
        ("{year}/9", "1800–1804"),
        ("c. {year}", "1800–1804"),
        ("2020{month:02}{day:02}", "2020-01"),
        ("{month}/2020", "2020-01"),
    ],
)
def test_dates_as_people_write_them(planted, written, period, tmp_path):
    cells = [
        written.format(year=year, month=row % 12 + 1, day=row % 28 + 1) for row, year in enumerate(planted["year"])
    ]
    found = tk.topics(planted.assign(when=cells), 4, by="when")
    assert found.trend["period"][0] == period and found.trend["texts"].sum() == 4 * 200
    tk.chart(found).save(tmp_path / "a.svg")
    assert found.topics["label"][0] in (tmp_path / "a.svg").read_text()


def test_maps_and_trees_carry_the_labels(planted):
    shuffled = pd.concat([planted, planted[:10].assign(text=planted["text"] + " more")], ignore_index=True)
    shuffled = shuffled.sample(frac=1, random_state=0)
    placed = tk.map(shuffled, "tsne")
    for region in placed.regions.itertuples():
        at = np.hypot(placed.table["x"] - region.x, placed.table["y"] - region.y).idxmin()
        assert region.label.startswith(placed.table["subject"][at])
        assert region.label in json.dumps(tk.chart(placed).spec)
    assert len(placed.regions) == 4
    found = tk.tree(shuffled, clusters=4, label="subject")
    assert all(map(str.startswith, found.table["cluster_label"], found.table["label"], strict=True))
    tips = [row for row in tk.chart(found).spec["layer"][2]["data"]["values"] if " texts" in row["text"]]
    assert tips and all(f"texts: {row['shade']}" in row["text"] for row in tips)


def test_each_language_loses_its_function_words(letters):
    french = [f"Le chat de la maison et le chien dans le jardin, avec les {each}" for each in LETTERS] * 2
    found = tk.topics([*french, *(path.read_text() for path in letters.iterdir())], 2)
    assert {"le", "de", "la", "the", "and"}.isdisjoint(found.topics["words"].sum())
    assert "chat" in found.topics["words"][0]


@pytest.mark.parametrize(
    ("corpus", "empty_words"),
    [("latin", "quomodo quippe quemadmodum uero mox donec tuae"), ("polish-novels", "tem mię swe swą jaką ażeby gdyż")],
)
def test_labels_of_inflected_languages_hold_no_particles(data, corpus, empty_words):
    books = sorted(data(corpus).rglob("*.txt"))[::4]
    found = tk.topics(books, 12, chunk=2000, drop_names=True)
    assert set(empty_words.split()).isdisjoint(found.topics["words"].sum())


def test_banking77_beside_k_means(data):
    table = pd.read_csv(data("banking77/train.csv"))
    weights = TfidfVectorizer(sublinear_tf=True, min_df=2, stop_words="english").fit_transform(table["text"])
    theirs, ours = (
        KMeans(77, n_init=3, random_state=0).fit_predict(weights),
        tk.topics(table, 77).table["topic"].fillna(0),
    )
    for score in (normalized_mutual_info_score, adjusted_rand_score):
        assert score(table["category"], ours) > score(table["category"], theirs)


@pytest.mark.parametrize(
    ("cells", "periods"),
    [
        (["2022/23", "2023/24"], ["2022", "2023"]),
        (["2010-11", "2011-12"], ["2010", "2011"]),
        (["1665/6", "1666/7"], ["1665", "1666"]),
        (["1871", "1871-03-04", "3 May 1872"], ["1871", "1872"]),
        (["about 1871", "March 1872"], ["1871", "1872"]),
        (["1871.25", "1872.5"], ["1871.25", "1872.5"]),
        (["1642", "1650-05", "1661-03-12", "1650?"], ["1642", "1650", "1661"]),
        (["Apr 2024", "Jan 2023", "3rd March 2023"], ["2023-01", "2023-03", "2024-04"]),
        (["Q1 2024", "Q2 2023"], ["2023 Q2", "2024 Q1"]),
        (["August", "January", "April"], ["January", "April", "August"]),
        (["Sunday", "Friday", "Monday"], ["Monday", "Friday", "Sunday"]),
        (["Week 10", "Week 2"], ["Week 2", "Week 10"]),
    ],
)
def test_no_period_is_invented_or_out_of_order(cells, periods):
    assert periods_of(pd.DataFrame({"when": cells}), "when", None).labels.names == periods


def test_a_column_with_few_dates_says_that_it_has_categories(planted):
    found = tk.topics(planted[::5].assign(when=["1850", "early", "late", "undated"] * 10), 4, by="when")
    assert "Too few values of when are dates, so each is taken as a category." in found.notices


def test_a_date_needs_its_century():
    with pytest.raises(tk.TextkinError, match="lack their century"):
        periods_of(pd.DataFrame({"when": ["1/16/23", "2/3/24"]}), "when", None)


def test_a_stray_year_is_named_and_changes_no_period(planted):
    found = tk.topics(planted[::5].assign(year=[9999, *range(1850, 1889)]), 4, by="year")
    assert found.trend["period"][0] == "1850–1854"
    assert "Far from the other values of year: 9999." in found.notices


@pytest.mark.parametrize("size", [12, 20, 60])
def test_few_random_texts_seldom_give_a_firm_topic(size):
    random = np.random.default_rng(size)
    firm = [tk.topics([text_on(random, *SUBJECTS, size=12) for _ in range(size)]).topics["firm"] for _ in range(6)]
    assert pd.concat(firm).mean() < 0.2


def test_a_table_without_the_trend_says_where_that_is(cli, letters):
    command = ["topics", letters, "--metadata", f"{letters}.csv", "--by", "year", "--format", "csv"]
    assert "--table trend" in cli(*command).err and "--table trend" not in cli(*command, "--table", "trend").err


@pytest.mark.parametrize("settings", [{}, {"features": "chars", "ngram": 3}])
def test_a_space_is_the_same_afterwards(letters, settings):
    space = tk.weigh(letters, **settings)
    before = tk.distances(space)
    tk.topics(space), tk.tree(space, clusters=3), space.matrix > 0
    assert tk.distances(space).equals(before)
