"""A result says truly how it was made: in its notices, its caption, its Methods paragraph and its recipe."""

import pickle
import shlex
import shutil
import time
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from browsing import shards, views
from numpy.testing import assert_allclose

import textkin as tk

LABELLED = "--metadata letters.csv --label subject"


@pytest.fixture
def project(letters, tmp_path, monkeypatch):
    shutil.copytree(letters.parent, tmp_path / "project")
    monkeypatch.chdir(tmp_path / "project")
    Path("query.txt").write_text("A zebra saw the ship lose her anchor in the gale")
    return tk.read("letters", metadata="letters.csv")


@pytest.mark.parametrize(
    ("function", "arguments", "name"),
    [
        (tk.evaluate, {"label": "subject", "test": "storm", "folds": 2}, "folds"),
        (tk.keywords, {"by": "subject", "group": "sea", "weight": "tfidf"}, "weight"),
        (tk.keywords, {"by": "subject", "group": "sea", "lsa": 2}, "lsa"),
        (tk.keywords, {"by": "subject", "group": "sea", "chunk": 20}, "chunk"),
        (tk.compare, {"metric": "burrows"}, "metric"),
        (tk.compare, {"metrics": "burrows", "weight": "count"}, "weight"),
        (tk.outliers, {"bins": 1875}, "bins"),
        (tk.groups, {"by": "year<1875", "bins": 1875}, "bins"),
        (tk.map, {"bins": 1875}, "bins"),
        (tk.map, {"x": "the", "y": "of", "method": "tsne"}, "method"),
        (tk.tree, {"strength": 0.7}, "strength"),
        (tk.tree, {"culling": 20, "min_df": 3}, "min_df"),
        (tk.heatmap, {"by": "subject", "linkage": "average"}, "linkage"),
        (tk.neighbors, {"lsa_unscaled": True}, "lsa_unscaled"),
        (tk.neighbors, {"drop_remainder": True}, "drop_remainder"),
        (tk.neighbors, {"other_texts": True}, "other_texts"),
        (tk.neighbors, {"select": "//p"}, "select"),
        (tk.neighbors, {"word_form": "lemma"}, "word_form"),
        (tk.neighbors, {"text_column": "nosuch"}, "text_column"),
        (tk.neighbors, {"features": "chars", "stop_words": "en"}, "stop_words"),
        (tk.attribute, {"label": "subject", "unknown": "storm", "method": "svm", "metric": "canberra"}, "metric"),
        (tk.attribute, {"label": "subject", "unknown": "storm", "method": "auto", "preset": "style"}, "preset"),
        (tk.sweep, {"label": "subject", "preset": "style"}, "preset"),
        (tk.sweep, {"label": "subject", "share": 1, "iterations": 5}, "iterations"),
    ],
)
def test_what_would_not_be_used_is_refused_as_a_keyword(project, function, arguments, name):
    with pytest.raises(tk.TextkinError, match=f"^`{name}` would not be used") as refusal:
        function("letters", metadata="letters.csv", **arguments)
    assert "--" not in str(refusal.value)


def test_lemmas_that_no_text_has_are_refused(folder):
    texts = folder({"a.xml": "<TEI><text><body><p>no lemmas <w>here</w></p></body></text></TEI>"})
    with pytest.raises(tk.TextkinError, match="`word_form` would not be used"):
        tk.count(texts, word_form="lemma")


def test_a_setting_from_an_earlier_step_gets_a_notice_and_is_not_recorded(project):
    table = tk.keywords(tk.weigh(project, weight="bm25", mfw=30), "subject", "sea")
    assert table.attrs["notices"] == ["Not used, since keywords does not weigh terms: `weight`."]
    assert table.attrs["recipe"] == {"metadata": "letters.csv", "mfw": 30}
    assert "BM25" not in tk.methods(table)


def test_a_replaced_preset_is_said(project):
    table = tk.distances(project, preset="style", weight="count")
    assert table.attrs["notices"] == ["weight='count' takes the place of preset='style', which is not used."]
    assert "preset" not in table.attrs["recipe"]


def test_notices_travel_through_every_step_and_stay_with_their_own_result():
    space = tk.weigh(tk.count({"a": "one two", "b": "one", "c": "one six", "blank": ""}))
    assert tk.neighbors(space, k=9).attrs["notices"][-1].startswith("k=9 asks for more")
    for result in (tk.tree(space), tk.map(space), tk.distance_blocks(space), tk.report(space, no_passages=True)):
        assert result.notices[0] == "Nothing to count in 1 text, left out of comparisons: blank."
        assert not any("k=9" in each for each in result.notices)
    assert result.notices[0] in shards(result.html)[0]["notes"]


@pytest.mark.parametrize("first", [{"weight": "binary"}, {"weight": "tfidf", "lsa": 3}, {"preset": "style"}])
def test_a_later_delta_is_the_textbooks(project, first):
    table = tk.distances(tk.weigh(project, **first), metric="burrows")
    assert_allclose(table, tk.distances(project, metric="burrows"), atol=1e-12)
    assert "z-scores of relative frequencies. Texts were compared by Burrows's Delta" in tk.methods(table)


@pytest.mark.parametrize(
    ("settings", "said", "unsaid"),
    [
        ({}, "leaving out the direction that all texts share", "z-scores"),
        ({"metric": "euclidean"}, "Euclidean", "direction"),
        ({"preset": "style"}, "364 terms, weighted as z-scores", "damped"),  # nine texts are too few to damp
        ({"preset": "style", "chunk": 30}, "damped", "9 texts"),
        ({"weight": "binary", "metric": "burrows"}, "z-scores of present or absent", "frequencies"),
        ({"p": 0.001}, "p = 0.001, without its root", "cosine"),
        ({"lsa": 3, "lsa_unscaled": True}, "3 dimensions, not scaled", "Delta"),
    ],
)
def test_the_paragraph_is_of_what_ran(project, settings, said, unsaid):
    paragraph = tk.methods(tk.distances(project, **settings))
    assert said in paragraph and unsaid not in paragraph


def test_a_caption_has_the_settings_and_no_path(project):
    Path("words.txt").write_text("the")
    found = tk.tree(project, metric="burrows", mfw=5, stop_words=Path("words.txt").resolve())
    caption = " ".join(tk.chart(found).spec["title"]["subtitle"])
    assert f"textkin {tk.__version__}: burrows on 5 terms weighted by zscore, 9 texts; stop words words.txt." in caption


@pytest.mark.parametrize(
    "line",
    [
        "network letters --table nodes",
        "tree letters --metric burrows --mfw 5",
        "tree letters --metric burrows --mfw 20:60:20 --culling 0:40:20 --strength 0.9",
        "neighbors letters --file query.txt -k 2",
        "neighbors letters --chunk 40 --other-texts --to storm",
        "explain letters storm wreck --top 3",
        "outliers letters --preset style",
        "groups letters --metadata letters.csv --by year --bins 1875 --words ship,sky",
        "compare letters --metrics cosine,minkowski:0.5 --draws 3",
        "count letters --mfw 4",
        "show letters storm#2 --chunk 30",
        f"keywords letters {LABELLED} --group sea --method craig",
        f"attribute letters {LABELLED} --unknown query.txt --method centroid",
        f"sweep letters {LABELLED} --mfw 20,40 --metric eder --iterations 3",
    ],
)
def test_a_recipe_replays_what_ran(project, cli, line):
    first = cli(*shlex.split(line), "--format", "csv", "--save-recipe", "r.toml")
    again = cli(line.split()[0], "--recipe", "r.toml", "--format", "csv")
    assert len(first.rows) > 0
    assert again.out == first.out and again.err in first.err


def test_a_recipe_records_the_word_count_that_ran(project, cli):
    cli("tree", "letters", "--metric", "burrows", "--mfw", 5, "--save-recipe", "one.toml")
    cli("tree", "letters", "--metric", "burrows", "--mfw", "5,9", "--save-recipe", "range.toml")
    one, several = (tomllib.loads(Path(name).read_text()) for name in ("one.toml", "range.toml"))
    assert (one["settings"]["mfw"], one["implied"]) == (5, {"weight": "zscore"})
    assert (several["run"]["arguments"]["mfw"], several["implied"]) == ("5,9", {"weight": "zscore"})


def test_a_recipe_from_python_runs_on_the_command_line(project, cli):
    found = tk.tree(project, "average", metric="eder", mfw=range(20, 50, 10))
    tk.save_recipe(found, "r.toml")
    assert cli("tree", "--recipe", "r.toml", "--format", "newick").out.strip() == found.newick


@pytest.mark.parametrize("settings", [{}, {"metric": "burrows", "mfw": 40, "exclude": "the"}, {"mfw": 60}])
def test_the_report_gives_the_verdicts_of_attribute(project, settings):
    page = views(tk.report(project, label="subject", unknown="storm,comet", **settings))
    expected = tk.attribute(project, "subject", "storm,comet", top=1, **settings)
    shown = page["topic/attribution" if "topic/map" in page else "your settings/attribution"]["blocks"][0]["table"]
    shown = pd.DataFrame(shown["rows"], columns=shown["columns"])
    assert shown["for"].tolist() == expected["for"].str.join(", ").tolist()
    assert_allclose(shown["probability"], expected["probability"], rtol=1e-5)
    for name, view in (
        (name.removesuffix("/methods"), view) for name, view in page.items() if name.endswith("/methods")
    ):
        assert f"(method {expected.attrs['method']})" in view["blocks"][0]["prose"]
        Path("page.toml").write_text(view["recipe"])
        assert tk.attribute("letters", "subject", "storm,comet", top=1, recipe="page.toml").equals(expected)
        first = tk.neighbors("letters", recipe="page.toml").attrs["recipe"]
        assert first.get("preset", "your settings") == name


def test_outliers_of_style_say_what_they_measured(project):
    found, scores = tk.outliers(project, preset="style", top=0), tk.weigh(project, preset="style").to_frame()
    expected = ((scores - scores.mean()) ** 2).sum(axis=1) ** 0.5
    assert_allclose(found.table["distance"], expected[found.table["document"]])
    assert "Euclidean" in tk.methods(found) and "cosine" not in tk.methods(found)
    style = views(tk.report("letters"))["style/outliers"]
    assert "by euclidean distance" in style["blocks"][0]["how"]


def test_results_can_be_pickled(project):
    tk.index("letters", "i.textkin")
    space = pickle.loads(pickle.dumps(tk.weigh(tk.load("i.textkin"))))
    table = pickle.loads(pickle.dumps(tk.neighbors(space, metric=lambda a, b: abs(a - b).sum())))
    assert_allclose(table["distance"], tk.neighbors("letters", metric="manhattan")["distance"])
    assert "a function of our own" in tk.methods(table)
    assert len(tk.kwic(space, "ship")) == len(tk.kwic("letters", "ship")) > 0


def test_a_chart_of_part_of_a_result(project):
    table = tk.neighbors(project)
    assert len(tk.chart(table[table["document"] == "storm"]).spec["concat"]) == 1
    with pytest.raises(tk.TextkinError, match="needs the columns distance"):
        tk.chart(table[["document", "neighbor"]])
    with pytest.raises(tk.TextkinError, match="Give the whole result"):
        tk.chart(tk.map(project).table)


def test_python_never_writes_over_an_input(project):
    Path("drawing.svg").write_text("the")
    table, before = tk.neighbors(project, exclude="drawing.svg"), Path("letters.csv").read_text()
    for write in (
        lambda: tk.write(table, "letters.csv"),
        lambda: tk.save_recipe(table, "letters/storm.txt"),
        lambda: tk.chart(table).save("drawing.svg"),
    ):
        with pytest.raises(tk.TextkinError, match="one of the inputs"):
            write()
    assert Path("letters.csv").read_text() == before


def test_a_filter_after_a_selection_is_recorded(project):
    table = tk.neighbors(tk.count(project, mfw=30).where("year>1870"), "wreck")
    tk.save_recipe(table, "r.toml")
    assert tk.neighbors("letters", recipe="r.toml").equals(table)
    assert "only texts with year>1870" in tk.methods(table).lower()


def test_a_recipe_gives_its_own_function_the_arguments(project):
    found = tk.tree(project, "average", metric="burrows", mfw="20:60:20")
    tk.save_recipe(found, "tree.toml")
    assert tk.tree("letters", recipe="tree.toml").newick == found.newick
    assert tk.tree("letters", "complete", recipe="tree.toml").method == "complete"
    tk.save_recipe(tk.neighbors(project, "storm", k=2), "near.toml")
    assert tk.neighbors("letters", text="Jupiter", recipe="near.toml")["neighbor"][0] == "moons"


def test_a_list_of_ids_names_the_questioned_texts(project):
    table = tk.attribute(project, "subject", ["storm", "moons"], method="centroid", top=1)
    assert table["document"].tolist() == ["moons", "storm"]
    tk.save_recipe(table, "r.toml")
    assert tk.attribute("letters", "subject", recipe="r.toml").equals(table)


def test_a_range_takes_the_place_of_an_earlier_word_count(project):
    space = tk.weigh(project, metric="burrows", mfw=20)
    assert tk.tree(space, mfw="20:60:20").newick == tk.tree(project, metric="burrows", mfw="20:60:20").newick
    assert "in place of 20" in tk.sweep(space, "subject", mfw=30, p=1).attrs["notices"][0]


def test_a_recipe_is_of_the_files_as_they_were_read(project, monkeypatch):
    table = tk.neighbors(project, exclude="query.txt")
    Path("below").mkdir()
    monkeypatch.chdir("below")
    tk.save_recipe(table, "r.toml")
    assert tk.neighbors("../letters", recipe="r.toml").equals(table)
    assert len(tomllib.loads(Path("r.toml").read_text())["sha256"]) == 11
    time.sleep(0.05)
    Path("../letters/storm.txt").write_text("changed")
    with pytest.raises(tk.TextkinError, match="changed since they were read"):
        tk.save_recipe(table, "s.toml")


def test_what_comes_of_distances_or_of_placed_texts(project):
    distances = tk.distances(project, metric="burrows")
    assert "Burrows" in tk.methods(tk.tree(distances))
    assert "Burrows" not in tk.methods(tk.tree(distances**2))
    placed = tk.neighbors(tk.weigh(project).apply(["a ship", "the ship", "a star"]))
    assert "learned from 9 texts besides" in tk.methods(placed)
    for result in (tk.tree(distances), placed):
        with pytest.raises(tk.TextkinError, match="one of the inputs"):
            tk.write(result, "letters.csv")
        with pytest.raises(tk.TextkinError, match="No recipe can repeat"):
            tk.save_recipe(result, "r.toml")


def test_an_index_says_which_texts_are_empty(project):
    tk.index({"a": "one two", "b": "one", "blank": ""}, "i.textkin")
    assert "blank" in tk.neighbors("i.textkin").attrs["notices"][0]
