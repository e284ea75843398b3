import json
import weakref

import numpy as np
import pandas as pd
import pytest
from authors import KNOWN, WORDS, written
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics
from sklearn.kernel_ridge import KernelRidge
from sklearn.neighbors import NearestCentroid

import textkin as tk
from textkin.authorship.building import build_case
from textkin.authorship.judgment import judge
from textkin.authorship.scorers import classic, ridge
from textkin.authorship.scorers.views import length_for, passages_of
from textkin.counting.function_words import function_words

METHODS = ["auto", "nearest", "centroid", "svm", "shrunken"]


@pytest.mark.parametrize("method", METHODS)
def test_attribute_finds_the_author(method):
    table = tk.attribute(KNOWN, "author", {"x": written("C", 9), "y": written("A", 9)}, method=method)
    assert list(table.columns[:4]) == ["document", "rank", "candidate", "probability"]
    assert table[table["rank"] == 1][["candidate", "verdict"]].values.tolist() == [["C", "C"], ["A", "A"]]
    assert_allclose(table.groupby("document")["probability"].sum(), 1)
    assert table["probability"][0] > 0.7
    assert all(word[:3] in WORDS for word in table["for"][0])


def test_a_stranger_fits_nobody():
    table = tk.attribute(KNOWN, "author", {author: written(author, 0) for author in "STUVWXYZ"}, top=1)
    assert (table["verdict"] == "none of these").mean() >= 0.75
    assert set(table["candidate"]) <= set("ABCDEF")


@pytest.mark.parametrize("method", METHODS)
def test_one_verdict_does_not_depend_on_the_others(method):
    alone = tk.attribute(KNOWN, "author", {"x": written("C", 9)}, method=method)
    together = tk.attribute(KNOWN, "author", {"w": "bal " * 9000 + "new " * 99, "x": written("C", 9)}, method=method)
    assert_allclose(together[together["document"] == "x"]["probability"], alone["probability"], atol=1e-5)


@pytest.mark.parametrize("method", METHODS)
def test_shuffled_labels_score_at_chance(method):
    accuracies = []
    for seed in range(3):
        labels = pd.DataFrame({"id": list(KNOWN), "author": np.random.default_rng(seed).permutation(list("xyz") * 8)})
        accuracies.append(tk.evaluate(KNOWN, "author", metadata=labels, method=method, chunk=300, folds=4).accuracy)
    assert np.mean(accuracies) < 0.5  # chance is a third, and chunks of one work on both sides would give nearly 1
    assert tk.evaluate(KNOWN, "author", method=method, chunk=300, folds=4).accuracy > 0.85


@pytest.mark.parametrize("method", METHODS)
def test_a_held_out_text_changes_nothing_that_is_fitted(method):
    def scores(held_out):
        case = build_case(KNOWN | {"A_0": held_out}, "author", None, method, {})
        return judge(case, case.known[2:], case.known[:2])

    before, after = scores(KNOWN["A_0"]), scores("aaa zzz bal " * 400)
    assert_allclose(before.scores[1], after.scores[1], atol=1e-6)
    assert_allclose(before.probabilities()[1], after.probabilities()[1], atol=1e-6)
    assert not np.allclose(before.scores[0], after.scores[0])


def test_folds_do_not_pile_up_their_models(monkeypatch):
    models, most, fit = weakref.WeakSet(), [], ridge.Model.__init__

    def counted(self, *arguments):
        models.add(self)
        most.append(len(models))
        fit(self, *arguments)

    monkeypatch.setattr(ridge.Model, "__init__", counted)
    tk.evaluate(KNOWN, "author", folds=6)
    assert most == [1] * 6


def test_ridge_and_its_held_out_scores_equal_scikit_learn():
    case = build_case(KNOWN, "author", None, "auto", {"chunk": 400})
    model = ridge.Model(case, passages_of(case, 0), case.known)
    rows = np.hstack([view.means(model.pools) for view in model.views]).astype(float)
    kernel, targets, is_held = (
        1 + rows @ rows.T / len(model.views),
        np.eye(6)[case.labels.codes[case.known]],
        case.works[case.known] == 5,
    )
    peer = KernelRidge(alpha=ridge.PENALTY, kernel="precomputed").fit(kernel[~is_held][:, ~is_held], targets[~is_held])
    assert_allclose(model.unseen[is_held], peer.predict(kernel[is_held][:, ~is_held]), atol=1e-4)


def test_scores_and_centroids_equal_scikit_learn():
    random = np.random.default_rng(0)
    labels = random.choice(list("abc"), 200)
    frame = pd.DataFrame(random.normal(size=(200, 4)) + (labels == "a")[:, None]).assign(kind=labels)
    found = tk.evaluate(
        frame[:100], "kind", test=frame[100:], features="columns", method="centroid", metric="euclidean"
    )
    expected = NearestCentroid().fit(frame.iloc[:100, :4], labels[:100]).predict(frame.iloc[100:, :4])
    assert_array_equal(found.predictions["predicted"], expected)
    assert_array_equal(found.confusion, metrics.confusion_matrix(labels[100:], expected))
    assert_allclose(
        found.table[["precision", "recall", "f1"]].T,
        metrics.precision_recall_fscore_support(labels[100:], expected)[:3],
    )
    assert found.macro_f1 == pytest.approx(metrics.f1_score(labels[100:], expected, average="macro"))
    assert found.accuracy_interval[0] < found.accuracy < found.accuracy_interval[1]


def test_cautions(caplog):
    known = {id: text for id, text in KNOWN.items() if id[0] != "B" or id == "B_0"}
    table = tk.attribute(known, "author", {"copy": KNOWN["A_1"], "short": written("B", 7, 600)}, top=1)
    assert table["caution"].tolist() == ["duplicates A_1", "very short (600 tokens); B is known from one work"]
    assert "duplicates the known text A_1" in caplog.text


def test_stylos_folders(folder, cli):
    files = {f"primary_set/{id}.txt": text for id, text in KNOWN.items()} | {"secondary_set/D_new.txt": written("D", 9)}
    top = folder(files)
    assert json.loads(cli("evaluate", top, "--label", "author", "--format", "json").out)["texts"] == 1
    folder({"secondary_set/anonymous.txt": written("E", 9)})
    for sources in ([top], [top / "primary_set", "--unknown", top / "secondary_set"]):
        assert [
            row["verdict"]
            for row in cli("attribute", *sources, "--label", "author", "--top", 1, "--format", "csv").rows
        ] == ["D", "E"]


def test_unlabelled_texts_are_never_a_class():
    labels = pd.DataFrame({"id": list(KNOWN), "writer": [None if id[0] == "F" else id[0] for id in KNOWN]})
    assert tk.evaluate(KNOWN, "writer", metadata=labels, method="centroid").table["label"].tolist() == list("ABCDE")
    assert set(tk.attribute(KNOWN, "writer", metadata=labels)["document"].str[0]) == {"F"}


@pytest.mark.parametrize(
    ("label", "unknown", "settings", "message"),
    [
        ("autor", "A", {}, "Did you mean 'author'"),
        ("author", "A", {"where": "author=A,B"}, "At least two candidates"),
        ("author", "nobody", {}, "no file, nor a value of author"),
        ("author", None, {}, "No text is questioned"),
        ("author", "A", {"method": "auto", "metric": "burrows"}, "own weighting"),
    ],
)
def test_refusals(label, unknown, settings, message):
    with pytest.raises(tk.TextkinError, match=message):
        tk.attribute(KNOWN, label, unknown, **settings)


def test_few_candidates_do_not_make_a_stranger_one_of_them():
    known = {id: text for id, text in KNOWN.items() if id[0] in "ABC"}
    strangers = tk.attribute(known, "author", {name: written(name, 0) for name in "NOPQRSTUVWXYZ"}, top=1)
    assert set(strangers["verdict"]) <= {"none of these", "undecided"}
    own = tk.attribute(known, "author", {name: written(name, 9) for name in "ABC"}, top=1)
    assert own["verdict"].tolist() == list("ABC")


def test_attribute_has_the_ratio_of_verify():
    questioned = {"x": written("C", 9)}
    ranked = tk.attribute(KNOWN, "author", questioned).set_index("candidate")["log10_lr"]
    assert [tk.verify(KNOWN, "author", name, questioned)["log10_lr"].item() for name in "CD"] == ranked[
        ["C", "D"]
    ].tolist()


def test_candidates_that_are_not_shown_are_counted(folder, cli):
    top = folder({f"{id}.txt": text for id, text in KNOWN.items()})
    assert "first 3 of 6 candidates" in " ".join(
        cli("attribute", top, "--label", "author", "--unknown", "A_0").out.split()
    )


def test_passages_are_about_as_long_as_the_questioned_text():
    known = {f"{author}_{work}": written(author, work, 9000) for author in "AB" for work in range(2)}
    questioned = {str(words): written("A", 9, words) for words in (400, 2500, 9000)}
    case = build_case(known, "author", questioned, None, {})
    assert length_for(case, case.known, case.questioned).tolist() == [500, 2000, 8000]
    assert [len(scorer.model.pools) for scorer in judge(case, case.known, case.questioned).scorers] == [72, 20, 4]


def test_shrinkage_drops_the_columns_that_are_noise():
    random, labels = np.random.default_rng(0), np.array(list("ab") * 220)
    values = random.normal(size=(440, 400))
    values[:, :2] += 2.5 * (labels == "a")[:, None]
    frame = pd.DataFrame(values).assign(kind=labels)
    case = build_case(frame[:40], "kind", None, "shrunken", {"features": "columns"})
    weights = classic.LEARNERS["shrunken"](tk.weigh(case.counts), case.labels, case.works).weights
    assert weights[:, :2].all()
    assert weights.any(axis=0).mean() < 0.5
    assert tk.evaluate(frame[:40], "kind", test=frame[40:], features="columns", method="shrunken").accuracy > 0.9


@pytest.mark.parametrize("chunk", [None, 100])
def test_pooled_passages_lose_none_and_mix_no_authors(monkeypatch, chunk):
    monkeypatch.setattr(ridge, "MOST_ROWS", 16)
    monkeypatch.setattr(ridge, "_SINGLES", 6)
    case = build_case(KNOWN, "author", {name: written(name, 9) for name in "BE"}, None, {"chunk": chunk})
    found = judge(case, case.known, case.questioned)
    pools = found.scorers[0].model.pools
    assert len(pools) < len(case.known)
    assert sorted(np.concatenate(pools)) == sorted(case.known)
    assert all(len(set(case.labels.codes[pool])) == 1 for pool in pools)
    assert (found.scores.argmax(axis=1) == np.repeat([1, 4], len(case.questioned) // 2)).mean() > 0.5


def test_no_name_is_cited_as_evidence(data):
    table = tk.attribute(data("latin"), "author", "hirtius,x,y,z", top=1)
    cited = {word.split()[0] for words in table["for"] for word in words}
    assert cited
    assert cited <= set(function_words()["la"])
    assert (table["verdict"] != "caesar").any()


def test_every_study_has_a_chart():
    questioned = {"x": written("C", 9) + " " + written("Z", 9)}
    results = [
        tk.attribute(KNOWN, "author", questioned),
        tk.verify(KNOWN, "author", "C", questioned, iterations=5),
        tk.rolling(KNOWN, "author", questioned, window=600),
        tk.evaluate(KNOWN, "author", folds=2),
        tk.sweep(KNOWN, "author", mfw="20,40", p="0.5,1", metric="cosine", iterations=3),
    ]
    assert all(tk.chart(result).render("svg").startswith(b"<svg") for result in results)


def test_the_federalist(data, cli):
    rules = [
        "--metadata",
        data("federalist/metadata.csv"),
        "--label",
        "author",
        "--where",
        "author!=joint",
        "--unknown",
        "disputed",
    ]
    rows = cli("attribute", data("federalist/papers"), *rules, "--format", "csv").rows
    assert [(row["candidate"], row["verdict"]) for row in rows if row["rank"] == "1"] == [("madison", "madison")] * 12


def test_rolling_finds_the_seam(data):
    novels = tk.read(data("english-novels"), where="author=Conrad,Woolf,Hardy,Dickens")
    first, second = (novels.text(id).split()[5000:17000] for id in ("Conrad_Rover_1923", "Woolf_Years_1937"))
    seam = tk.count([" ".join(first)]).lengths[0]
    known = novels.where("id!=Conrad_Rover_1923,Woolf_Years_1937")
    table = tk.rolling(known, "author", {"splice": " ".join(first + second)})
    assert set(table[table["end"] <= seam]["candidate"]) == {"Conrad"}
    assert set(table[table["start"] > seam]["candidate"]) == {"Woolf"}


def test_a_name_on_a_weak_ratio_needs_a_plain_lead():
    known = {id: text for id, text in KNOWN.items() if id[0] in "AB"}
    blends = {f"{n}": f"{written('A', 20 + n, 100 + 5 * n)} {written('B', 20 + n, 80)}" for n in range(60)}
    table = tk.attribute(known, "author", blends, top=1)
    is_doubtful = (table["log10_lr"] < np.log10(4)) & (table["probability"] < 0.9)
    assert is_doubtful.any()
    assert not (table["verdict"] == table["candidate"])[is_doubtful].any()
    assert (table["verdict"] == "A").any()
