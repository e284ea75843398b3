"""No output replaces an input, nothing private is given away, and nothing is passed over in silence."""

import pickle
import shutil
from pathlib import Path

import pytest
from browsing import unpacked
from test_index import FIXTURES

import textkin as tk
from textkin.cli.main import program
from textkin.reading.own_output import COMMANDS

POSTS = "id,text\na,cats purr\nb,cats sleep\nc,dogs bark and sleep\n"


@pytest.fixture
def project(letters, tmp_path, monkeypatch):
    shutil.copytree(letters.parent, tmp_path / "project")
    monkeypatch.chdir(tmp_path / "project")
    Path("posts.csv").write_text(POSTS)
    Path("numbers.csv").write_text("id,x,y\na,1,2\nb,2,1\nc,5,5\n")
    Path("words.txt").write_text("the\nof\n")
    return tmp_path / "project"


@pytest.mark.parametrize(
    ("first", "then", "victim"),
    [
        ("index posts.csv -o i.textkin", "neighbors i.textkin -o", "posts.csv"),
        ("index numbers.csv -o i.textkin", "distances i.textkin -o", "numbers.csv"),
        ("index letters -o i.textkin", "kwic i.textkin ship -o", "letters/storm.txt"),
        ("index letters -o i.textkin", "report i.textkin --format html -o", "letters/storm.txt"),
        ("index letters/*.txt -o i.textkin", "terms i.textkin --save-recipe", "letters/storm.txt"),
        ("index letters -o i.textkin", "terms i.textkin --exclude words.txt -o", "words.txt"),
        ("index letters --metadata letters.csv -o i.textkin", "count i.textkin -o", "letters.csv"),
        ("index letters --stop-words words.txt -o i.textkin", "count i.textkin -o", "words.txt"),
        ("terms letters --exclude words.txt --save-recipe r.toml", "terms --recipe r.toml --exclude a -o", "words.txt"),
        ("terms posts.csv --save-recipe r.toml", "terms letters --recipe r.toml -o", "posts.csv"),
        ("terms posts.csv --save-recipe r.toml", "terms --recipe r.toml --save-recipe", "r.toml"),
        ("neighbors letters --file words.txt --save-recipe r.toml", "count --recipe r.toml -o", "words.txt"),
    ],
)
def test_what_an_index_or_a_recipe_refers_to_is_kept(project, cli, first, then, victim):
    assert cli(*first.split()).code == 0
    before = Path(victim).read_bytes()
    assert "one of the inputs" in cli(*then.split(), victim).err
    assert Path(victim).read_bytes() == before


def test_an_index_of_the_first_release_guards_its_texts(tmp_path, cli):
    top = shutil.copytree(FIXTURES, tmp_path / "old")
    assert "one of the inputs" in cli("terms", top / "version-1.textkin", "-o", top / "texts/a.txt").err


def test_a_file_that_could_not_be_read_is_kept(project, cli):
    Path("letters/broken.json").write_text("{")
    assert "one of the inputs" in cli("count", "letters", "--skip-bad", "-o", "letters/broken.json").err


@pytest.mark.parametrize("name", ["near.csv", "near.xlsx", "near.txt", "near.png"])
def test_an_earlier_result_among_the_texts_may_be_replaced(project, cli, name):
    tk.index("letters", "i.textkin")
    for source in ("letters", "letters", "i.textkin"):
        assert cli("neighbors", source, "-o", f"letters/{name}").code == 0


def test_an_index_replaces_only_an_index(project, cli):
    Path("notes.textkin").write_text("my notes")
    assert "is no index" in cli("index", "letters", "-o", "notes.textkin").err
    with pytest.raises(tk.TextkinError, match="is no index"):
        tk.save(tk.count("letters"), "notes.textkin")
    assert Path("notes.textkin").read_text() == "my notes"

    tk.index("letters", "cut.textkin")
    Path("cut.textkin").write_bytes(Path("cut.textkin").read_bytes()[:500])
    assert "damaged, so everything is counted anew" in cli("index", "letters", "-o", "cut.textkin").err


@pytest.mark.parametrize("through", ["the texts", "an index", "an index whose texts have moved"])
def test_the_page_holds_no_path(project, through):
    private = project / "my private folder"
    texts = shutil.copytree("letters", private / "texts")
    (texts / "broken.xml").write_text("<a>")
    (private / "facts.csv").write_text(Path("letters.csv").read_text().replace("storm,", "stranger,"))
    (private / "words.txt").write_text("the\nunheard")
    settings = {"metadata": private / "facts.csv", "stop_words": private / "words.txt", "skip_bad": True}
    if through != "the texts":
        tk.index(texts, private / "i.textkin", **settings)
    if through.endswith("moved"):
        texts.rename("moved")
    page = tk.report(texts, **settings) if through == "the texts" else tk.report(private / "i.textkin")
    assert "private" not in unpacked(page)
    assert "facts.csv has no row for it" in unpacked(page) or through.endswith("moved")


@pytest.mark.parametrize("settings", [{}, {"preset": "style"}, {"lsa": 2}])
def test_a_pickled_vectorizer_holds_only_what_was_fitted(settings):
    texts = ["the patient has the gout", "the patient is well", "he has a cold and is in bed"]
    vectorizer = tk.Vectorizer(min_df=2, **settings)
    rows = vectorizer.fit_transform(texts)
    pickled = pickle.dumps(vectorizer)
    assert b"gout" not in pickled
    assert abs(pickle.loads(pickled).transform(texts) - rows).max() < 1e-12


@pytest.mark.parametrize(
    ("name", "content", "id"),
    [
        ("n.txt", "textkin notes: what I tried\n\nand what came of it", "n"),
        ("n.txt", "textkin map: it drew\nmy novels", "n"),
        ("n.txt", "document, said the clerk, and nothing more", "n"),
        ("n.txt", "document, said the clerk, " * 90, "n"),
        ("n.txt", "term,rank,and file", "n"),
        ("n.csv", "document,rank,text\nx,1,some words", "n/x"),
        ("n.csv", "document,x,y,text\nx,1,2,some words", "n/x"),
        ("n.json", '[\n{"document": "x", "rank": 1, "text": "some words"}]', "n/x"),
    ],
)
def test_a_text_that_begins_like_a_result_is_read(folder, name, content, id):
    assert set(tk.read(folder({"a.txt": "one", name: content})).ids) == {"a", id}


@pytest.mark.parametrize("suffix", ["txt", "csv", "tsv", "json"])
@pytest.mark.parametrize(
    "command", ["neighbors", "distances", "count", "terms", "map", "explain storm wreck", "kwic the"]
)
def test_a_result_among_the_texts_is_passed_over_by_name(project, cli, command, suffix):
    name, *operands = command.split()
    assert cli(name, "letters", *operands, "-o", f"letters/out.{suffix}").code == 0
    checkup = tk.check("letters")
    assert checkup.summary["documents"] == 9
    assert checkup.findings.values.tolist() == [["skipped", f"out.{suffix}", "taken for textkin's own output"]]


def test_every_commands_printout_is_known():
    assert set(program.commands) <= set(COMMANDS)


def test_an_index_among_the_texts_is_passed_over_by_name(project, caplog):
    tk.index("letters", "letters/all.textkin")
    assert len(tk.read("letters")) == 9
    assert "own output: all.textkin" in caplog.text


@pytest.mark.parametrize("settings", [{}, {"metadata": "letters.csv"}, {"metadata": "letters.csv", "chunk": 60}])
def test_a_column_added_to_the_metadata_is_kept(project, settings):
    corpus = tk.read("letters", **settings)
    corpus.metadata["era"] = ["early"] * 4 + ["late"] * 5
    assert set(tk.count(corpus).metadata["era"]) == {"early", "late"}
    assert corpus.where("era=early").ids == corpus.ids[:4]
    assert set(tk.index(corpus, "i.textkin", where="era=late").metadata["era"]) == {"late"}
    assert tk.groups(corpus, "era").table["group"].tolist() == ["early", "late"]


def test_ids_leave_out_the_way_between_sources(folder):
    top = folder({"home/private/work/letters/a.txt": "one", "disk/papers/b.txt": "two", "home/x/y/papers/c.txt": "six"})
    assert tk.read([top / "home/private/work/letters", top / "disk/papers"]).ids == ["disk/papers/b", "letters/a"]
    assert tk.read([top / "home/private/work/letters", top / "home/x/y/papers"]).ids == ["letters/a", "papers/c"]
