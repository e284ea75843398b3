import numpy as np
import pandas as pd
import pytest
from authors import KNOWN, written
from numpy.testing import assert_allclose

import textkin as tk
from textkin.authorship.verification.comparison import Comparison, Known
from textkin.authorship.verification.evidence import strength
from textkin.authorship.verification.general_imposters import undecided_band
from textkin.authorship.verification.profiles import Samples

QUESTIONED = {"own": written("C", 9), "other": written("Z", 9)}


def by(authors):
    return {id: text for id, text in KNOWN.items() if id[0] in authors}


@pytest.fixture(scope="module")
def federalist(data):
    return tk.read(data("federalist/papers"), metadata=data("federalist/metadata.csv"), where="author!=joint")


@pytest.mark.parametrize("method", ["auto", "imposters"])
def test_yes_and_no(method):
    table = tk.verify(KNOWN, "author", "C", {"own": written("C", 9), "other": written("D", 9)}, method=method)
    assert table["verdict"].tolist() == ["yes", "no"]
    assert table["score"][0] > table["high"][0] > table["low"][1] >= table["score"][1]
    assert table["log10_lr"][0] > 0 > table["log10_lr"][1]
    assert table["lead"][0] > 0 > table["lead"][1]
    assert table["relative_distance"][0] == pytest.approx(1, abs=0.5)
    assert table["relative_distance"][1] > 2


@pytest.mark.parametrize("method", ["auto", "imposters"])
@pytest.mark.parametrize("authors", ["CD", "BCD", "ABCD"])
def test_a_stranger_gets_no_yes_however_few_the_imposters(authors, method):
    table = tk.verify(by(authors), "author", "C", {name: written(name, 0) for name in "NOPQRSTUVWXYZ"}, method=method)
    assert "yes" not in set(table["verdict"])
    assert table["caution"].str.contains(f"only {len(authors) - 1} imposter").all()


def test_the_chart_says_that_a_stranger_can_lead_too(federalist):
    found = tk.verify(federalist, "author", "madison", "disputed", where="author!=joint")
    leads = {kind: np.array(points)[:, 0] for kind, points in found.attrs["held_out"].items()}
    assert leads["imposter"].max() < 0 < min(leads["own"].min(), np.median(leads["stranger"]))
    assert f"left out, {(leads['stranger'] > 0).sum()} of {len(leads['stranger'])} imposters" in " ".join(
        tk.chart(found).spec["title"]["subtitle"]
    )


def test_a_ratio_is_bounded_by_its_trials():
    table = tk.verify(KNOWN, "author", "C", QUESTIONED)
    assert table["log10_lr"][0] == pytest.approx(np.log10(24 + 10))
    assert "at least 34 times as likely from C" in table["statement"][0]
    assert tk.verify(by("CD"), "author", "C", QUESTIONED)["log10_lr"][0] <= 1


@pytest.mark.parametrize(
    ("ratio", "words"),
    [
        (1.9, "no support"),
        (2, "limited support for the"),
        (0.09, "moderate support for another"),
        (100, "moderately strong"),
    ],
)
def test_strength(ratio, words):
    assert strength(np.log10(ratio)).startswith(words)


def test_one_ratio_depends_on_no_other_text_nor_on_seed_or_threads():
    alone = tk.verify(KNOWN, "author", "C", {"x": written("C", 9, 300)})
    together = tk.verify(KNOWN, "author", "C", {"a": "aaa new " * 900, "x": written("C", 9, 300)}, seed=5, threads=1)
    columns = ["log10_lr", "lead", "relative_distance"]
    assert_allclose(together[columns].iloc[1:], alone[columns], atol=1e-4)


def test_a_few_words_are_undecided():
    (row,) = tk.verify(KNOWN, "author", "C", {"x": written("C", 9, 30)}).itertuples()
    assert (row.verdict, row.log10_lr, row.would_help) == ("undecided", 0, "a longer text")


def test_a_work_that_is_known_twice_counts_once():
    twice = tk.verify(KNOWN | {"C_again": KNOWN["C_0"]}, "author", "C", QUESTIONED)
    assert_allclose(
        twice["relative_distance"], tk.verify(KNOWN, "author", "C", QUESTIONED)["relative_distance"], rtol=0.05
    )


def test_imposters_from_elsewhere_or_by_name(caplog):
    whole = tk.verify(KNOWN, "author", "C", QUESTIONED)["lead"]
    assert_allclose(tk.verify(by("C"), unknown=QUESTIONED, imposters=by("ABDEF"))["lead"], whole, atol=0.02)
    assert_allclose(tk.verify(by("AC"), "author", "C", QUESTIONED, imposters=by("BCDEF"))["lead"], whole, atol=0.02)
    assert "Left out of the imposters, being by C" in caplog.text
    named = tk.verify(KNOWN, "author", "C", QUESTIONED, imposters="A,B")
    assert_allclose(named["lead"], tk.verify(by("ABC"), "author", "C", QUESTIONED)["lead"], atol=1e-4)


@pytest.mark.parametrize(
    ("column", "own", "others", "caution"),
    [("genre", "Sermon", "play", "of the text's genre"), ("year", 1600, 1750, "within 100 years")],
)
def test_metadata_shows_unlike_imposters(column, own, others, caution):
    def found(of_imposters):
        facts = pd.DataFrame({"id": list(KNOWN), column: [own if id[0] == "C" else of_imposters for id in KNOWN]})
        return tk.verify(KNOWN, "author", "C", "C_0", metadata=facts).iloc[0]

    assert found(own)["verdict"] == "yes"
    assert found(others)["verdict"] == "undecided"
    assert caution in found(others)["caution"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "or a folder of PAN problems"),
        ({"label": "author", "unknown": "C_0"}, "whom to test"),
        ({"unknown": "C_0"}, "no texts by others"),
        ({"label": "author", "candidate": "C", "unknown": "C"}, "Every text of C is questioned"),
        (
            {"label": "author", "candidate": "C", "unknown": "C_0", "method": "auto", "mfw": 50},
            "`mfw` would not be used",
        ),
        ({"label": "author", "candidate": "C", "unknown": "C_0", "reference": KNOWN}, "`reference` would not be used"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(tk.TextkinError, match=message):
        tk.verify(KNOWN, **arguments)


def test_the_band_widens_to_hold_the_known_mistakes():
    assert undecided_band(np.ones(20), np.zeros(20)) == (0.3, 0.6)
    assert undecided_band(np.linspace(0, 1, 101), np.linspace(0, 1, 101)) == pytest.approx((0.05, 0.95))
    labels = pd.DataFrame({"id": list(KNOWN), "group": list("xyz") * 8})  # which cut across the authors
    (row,) = tk.verify(KNOWN, "group", "x", "A_0", metadata=labels, method="imposters").itertuples()
    assert row.low < 0.3
    assert row.high > 0.6


def test_own_likeness_equals_leaving_the_work_out():
    random, authors = np.random.default_rng(0), np.arange(3).repeat(4)
    vectors = random.normal(size=(3, 60))[authors] + random.normal(size=(12, 60))
    works = Samples(vectors @ vectors.T, np.square(vectors).sum(axis=1), np.zeros(12))
    comparison = Comparison(Known(works, authors, np.ones(12, bool), np.ones(12), works, np.arange(12), np.ones(12)))
    centered = vectors - vectors.mean(axis=0)
    precision = np.eye(60)
    for author, damping in enumerate(comparison._dampings):
        rest = centered[authors == author][int(author == 0) :]
        precision += (rest - rest.mean(axis=0)).T @ (rest - rest.mean(axis=0)) / damping
    pair = np.array([centered[0], centered[1:4].mean(axis=0)])
    products = pair @ np.linalg.solve(precision, pair.T)
    expected = products[0, 1] / np.sqrt(products[0, 0] * products[1, 1])
    assert comparison._own_likeness(*comparison._normalized(works))[0] == pytest.approx(expected)


def test_evaluate_verification():
    found = tk.evaluate(KNOWN, "author", task="verification")
    assert found.trials["genuine"].sum() == 24
    assert (found.trials["genuine"] == (found.trials["document"].str[0] == found.trials["candidate"])).all()
    assert found.auc > 0.99
    assert found.false_yes == found.false_no == 0
    assert tk.chart(found).render("svg").startswith(b"<svg")
    labels = pd.DataFrame({"id": list(KNOWN), "group": np.random.default_rng(0).permutation(list("wxyz") * 6)})
    assert tk.evaluate(KNOWN, "group", task="verification", metadata=labels).cllr > 0.85


def problems(folder, name, authors, truth="{} {}\n"):
    files, answers = {}, ""
    for number, author in enumerate(authors):
        files |= {f"P{number:02}/known0{work}.txt": written(author, work, 500) for work in (1, 2)}
        files[f"P{number:02}/unknown.txt"] = written(author.lower() if number % 2 else author, 3, 500)
        answers += truth.format(f"P{number:02}", "N" if number % 2 else "Y")
    return folder(files | {"truth.txt": answers}, name)


@pytest.mark.parametrize("truth", ["{} {}\n", "{},{}\r\n\r\n", '"{}";"{}"\n'])
def test_pan_problems(folder, cli, truth):
    asked, solved = problems(folder, "asked", "WXYZ"), problems(folder, "solved", "ABCDEFGHIJKL", truth)
    rows = cli("verify", asked, "--reference", solved, "--format", "csv").rows
    assert [(row["document"], row["verdict"] == "yes") for row in rows] == [(f"P0{n}", n % 2 == 0) for n in range(4)]
    assert "6 against their own author and 6 against another" in tk.methods(tk.verify(asked, reference=solved))
    assert tk.evaluate(solved, test=asked, task="verification").auc == 1
    assert cli("verify", asked, "--reference", solved, "-o", solved / "truth.txt", "--format", "csv").code


def test_a_problems_own_answer_is_not_used(folder):
    top = problems(folder, "asked", "ABCDEFGHIJKL")
    before = tk.verify(top)["log10_lr"]
    (top / "truth.txt").unlink()
    assert_allclose(tk.verify(top)["log10_lr"], before, atol=1e-5)
    assert before[::2].min() > 0 > before[1::2].median()


def test_a_problem_with_no_known_text_is_named(folder):
    top = problems(folder, "asked", "ABCD")
    for path in (top / "P01").glob("known*"):
        path.unlink()
    with pytest.raises(tk.TextkinError, match="P01 must have"):
        tk.verify(top)


def test_hamilton_wrote_no_lovecraft(data, federalist):
    table = tk.verify(federalist.where("author!=disputed"), "author", "hamilton", data("lovecraft"))
    assert len(table) == 67
    assert (table["log10_lr"] <= 0).all()


def test_names_and_subject_words_are_no_evidence(federalist):
    """Madison's papers are given a subject of their own, and then one of Hamilton's is too."""

    def with_subject(text):
        return text.replace(" government", " harpoon").replace(" power", " whale").replace("States", "Ishmael")

    papers = {f"{author}_{id}": federalist.text(id) for id, author in federalist.metadata["author"].items()}
    known = {id: with_subject(text) if "madison" in id else text for id, text in papers.items() if id[0] != "d"}
    stranger = known.pop("hamilton_23")
    table = tk.verify(known, "author", "madison", {"plain": stranger, "dressed": with_subject(stranger)})
    assert table["log10_lr"].max() < 0
    assert table["log10_lr"][1] == pytest.approx(table["log10_lr"][0], abs=0.2)


@pytest.mark.parametrize(
    ("imposters", "caution"), [("english-novels", "imposters are too unlike"), ("polish-novels", "another language")]
)
def test_unlike_imposters_give_no_verdict(data, federalist, imposters, caution):
    others = tk.read(data(imposters)).take(np.arange(12))
    questioned = federalist.where("author=hamilton").take(np.arange(5))
    table = tk.verify(federalist.where("author=madison"), unknown=questioned, imposters=others)
    assert set(table["verdict"]) == {"undecided"}
    assert table["caution"].str.contains(caution).all()


def test_pan_2014_in_spanish(data):
    found = tk.evaluate(data("pan14-verification/sp_articles/train"), task="verification")
    assert found.auc * found.c_at_1 > 0.65
    assert found.cllr < 0.75


def test_imposters_with_no_names_count_as_one():
    flat = {f"text{number}": text for number, text in enumerate(by("ABDEF").values())}
    table = tk.verify(by("C"), unknown=QUESTIONED, imposters=flat)
    assert table["log10_lr"][0] <= 1
    assert table["caution"][0] == "only 1 imposter"


@pytest.mark.parametrize("name", ["C_9", "D_9"])
def test_the_candidate_is_not_their_own_imposter(name):
    plain = tk.verify(by("C"), unknown=QUESTIONED, imposters=by("AB"))
    extra = {name: KNOWN["C_0"] if name == "D_9" else written("C", 5)}
    assert_allclose(
        tk.verify(by("C"), unknown=QUESTIONED, imposters=by("AB") | extra)["lead"], plain["lead"], atol=1e-3
    )


def test_an_excerpt_of_a_known_text_proves_nothing():
    (row,) = tk.verify(KNOWN, "author", "C", {"x": f"{KNOWN['C_1'][:2400]} {written('C', 9, 500)}"}).itertuples()
    assert (row.verdict, row.log10_lr) == ("undecided", 0)
    assert "overlaps C_1" in row.caution


def test_no_yes_while_an_imposter_is_nearer():
    twin = {f"T_{work}": written("C", 20 + work) for work in range(4)}
    table = tk.verify(KNOWN | twin, "author", "C", {str(seed): written("C", seed) for seed in range(30, 40)})
    assert (table["lead"] < 0).any()
    assert (table["log10_lr"][table["lead"] < 0] <= 0).all()


def test_several_values_for_one_flag_are_refused(folder, cli):
    known = folder({f"{id}.txt": text for id, text in KNOWN.items()})
    new = folder({"a.txt": written("C", 8), "b.txt": written("C", 9)}, "new")
    start = ["verify", known, "--label", "author", "--candidate", "C", "--unknown"]
    assert "--unknown takes one value" in cli(*start, new / "a.txt", new / "b.txt").err
    assert "--unknown takes one value" in cli(*start, new / "a.txt", "--unknown", new / "b.txt").err
    assert len(cli(*start, new / "*.txt", "--format", "csv").rows) == 2
    assert "'Bee'" in cli(*start, new, "--imposters", "A,Bee").err


def test_error_rates_for_each_candidate():
    found = tk.evaluate(KNOWN, "author", task="verification")
    assert found.candidates["own_texts"].tolist() == [4] * 6
    assert found.candidates["true_yes"].sum() == (found.trials["verdict"] == "yes").sum()


def test_the_chart_of_general_imposters_has_its_score():
    assert b"share of draws won" in tk.chart(tk.verify(KNOWN, "author", "C", QUESTIONED, iterations=5)).render("svg")


@pytest.mark.parametrize("method", ["auto", "imposters"])
def test_federalist_54_has_one_verdict_under_any_seed(federalist, method):
    (paper,) = (id for id in federalist.ids if "54" in id)
    known = federalist.take(
        np.flatnonzero((federalist.metadata["author"] != "disputed") | (federalist.listed.index == paper))
    )
    verdicts = {
        tk.verify(known, "author", "madison", paper, method=method, seed=seed)["verdict"].item() for seed in range(4)
    }
    assert len(verdicts) == 1


def test_caesars_continuators_are_not_all_certain(data):
    arguments = {"label": "author", "unknown": "hirtius,x,y,z"}
    table = tk.verify(data("latin"), candidate="caesar", **arguments)
    assert (table["verdict"] == "yes").sum() <= 1
    cited = {word for words in tk.attribute(data("latin"), top=1, **arguments)["for"] for word in words}
    assert cited
    assert "caesar" not in {word.lower() for word in cited}


def edited(text):
    return " ".join("indeed" if place % 50 == 7 else word for place, word in enumerate(text.split()))


@pytest.mark.parametrize(
    ("text", "how"),
    [
        (edited(KNOWN["C_1"]), "duplicates C_1"),
        (KNOWN["C_1"].replace("i", "y").replace("l ", "lle "), "duplicates C_1"),
        (KNOWN["C_1"][1000:3000].upper(), "duplicates C_1"),
        (f"{KNOWN['C_1']} {written('C', 8)}", "overlaps C_1"),
    ],
    ids=["edited", "respelled", "excerpt", "enlarged"],
)
def test_a_text_that_repeats_a_known_one_gets_no_verdict(text, how):
    for table in (tk.attribute(KNOWN, "author", {"q": text}), tk.verify(KNOWN, "author", "C", {"q": text})):
        assert (table["verdict"][0], table["log10_lr"][0]) == ("undecided", 0)
        assert how in table["caution"][0]


def test_windows_that_repeat_a_known_text_get_no_verdict():
    table = tk.rolling(KNOWN, "author", {"q": f"{KNOWN['C_1']} {written('D', 8)}"}, window=1200, step=1200)
    assert table["verdict"].tolist() == ["undecided", "D"]
    assert "1 window with much that is also in C_1" in " ".join(table.attrs["notices"])


def test_rolling_says_when_its_ratios_are_not_calibrated():
    table = tk.rolling(KNOWN, "author", {"q": written("C", 8)}, window=600, preset="topic")
    assert "not calibrated" in " ".join(table.attrs["notices"])


@pytest.mark.parametrize(
    "again",
    [edited(KNOWN["C_1"]), f"{KNOWN['C_1']} {KNOWN['C_2']}", KNOWN["C_1"][:3000]],
    ids=["edition", "all", "part"],
)
def test_another_edition_of_a_known_work_is_no_further_evidence(again):
    runs = [
        lambda known: tk.verify(known, "author", "C", QUESTIONED)[["log10_lr", "lead"]],
        lambda known: tk.attribute(known, "author", QUESTIONED)[["log10_lr", "probability"]],
    ]
    for run in runs:
        table = run(KNOWN | {"C_again": again})
        assert "whose words others have too: C_again." in " ".join(table.attrs["notices"])
        assert_allclose(table, run(KNOWN), atol=1e-3)


@pytest.mark.parametrize("settings", [{}, {"metric": "burrows"}, {"chunk": 500}, {"task": "verification"}])
def test_evaluate_sets_no_text_against_its_own_copy(settings):
    doubled = KNOWN | {f"{id}b": edited(text) for id, text in KNOWN.items()}
    assert len(tk.evaluate(doubled, "author", **settings).table) == len(tk.evaluate(KNOWN, "author", **settings).table)
    with pytest.raises(tk.TextkinError, match=r"two works|more texts of each author"):
        tk.evaluate({id: text for id, text in doubled.items() if "_0" in id}, "author", **settings)


def test_one_text_under_two_authors_speaks_for_neither():
    table = tk.attribute(KNOWN | {"D_pirated": KNOWN["C_1"]}, "author", QUESTIONED)
    assert "under more than one author: C_1, D_pirated." in " ".join(table.attrs["notices"])
    assert table["verdict"][0] == "C"


def test_an_imposter_under_many_names_is_one():
    imposters = {f"{name}_{work}": KNOWN[f"D_{work}"] for name in "DEFGHI" for work in range(2)}
    assert "only 1 imposter" in tk.verify(by("C"), unknown=QUESTIONED, imposters=imposters)["caution"][0]


def test_metadata_rows_that_describe_the_other_sources_are_not_missed(folder):
    top = folder(
        {f"{'known' if id[0] < 'D' else 'others'}/{id}.txt": text for id, text in KNOWN.items()}
        | {"q/own.txt": QUESTIONED["own"]}
    )
    facts = pd.DataFrame({"id": [*KNOWN, "own", "lost"], "hand": [*(id[0] for id in KNOWN), None, "A"]})
    table = tk.verify(top / "known", "hand", "C", top / "q", imposters=top / "others", metadata=facts)
    (said,) = (each for each in table.attrs["notices"] if "no text for" in each)
    assert said.endswith("1 row: lost.")
