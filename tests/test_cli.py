import json
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

import textkin as tk
from textkin.cli.main import program


@pytest.mark.parametrize(
    ("words", "columns"),
    [
        (["count"], "document,term,count"),
        (["neighbors", "--to", "storm"], "document,rank,neighbor,distance,similarity,percentile"),
        (["explain", "storm", "wreck"], "term,contribution,joins,parts,count_a,count_b,percent_a,percent_b"),
        (["distances", "--only", "wreck,storm"], "document,wreck,storm"),
        (["terms"], "rank,term,weight,count,documents"),
    ],
)
def test_columns(cli, letters, words, columns):
    assert cli(words[0], letters, *words[1:], "--format", "csv").out.split("\n")[0] == columns
    assert ",".join(json.loads(cli(words[0], letters, *words[1:], "--format", "json").out)[0]) == columns
    assert cli(words[0], letters, *words[1:]).out.startswith(f"textkin {words[0]}: ")


def test_numbers_are_written_in_full(cli, letters):
    rows = cli("explain", letters, "storm", "wreck", "--top", 0, "--format", "csv").rows
    assert [float(row["contribution"]) for row in rows] == tk.explain(letters, "storm", "wreck")[
        "contribution"
    ].tolist()


@pytest.mark.parametrize("name", program.commands)
def test_help_has_an_example(cli, name):
    assert f"Example:\n    textkin {name} " in cli(name, "--help").out


def test_help_loads_nothing_heavy():
    code = "import sys, textkin.cli.main; print(*{'numba', 'numpy', 'pandas'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        (["neighbors", "{}", "--to", "strom"], "'storm'"),
        (["neighbors", "{}", "--metrc", "cosine"], "--metric"),
        (["neighbors", "{}", "--weight", "tfid"], "'tfidf'"),
        (["neigbors", "{}"], "'neighbors'"),
        (["neighbors", "{}", "--to", "storm", "--text", "ship"], "one query"),
        (["neighbors", "{}", "-k", "0"], "from 1 up"),
        (["neighbors"], "Name the texts"),
        (["explain", "{}", "storm"], "FOLDER A B"),
        (["count", "{}", "-o", "no/such/folder.csv"], "no folder"),
        (["count", "{}", "--recipe", "{}/storm.txt"], "not a recipe"),
    ],
)
def test_a_mistake_gets_one_message(cli, letters, words, hint):
    run = cli(*(word.format(letters) for word in words))
    assert (run.code, run.out, run.err.count("Error:")) == (2, "", 1)
    assert hint in run.err


def test_notices_go_to_stderr(cli, letters):
    assert "more than there is" in cli("neighbors", letters, "-k", 99).err
    assert cli("neighbors", letters, "-k", 99, "--quiet").err == ""


@pytest.mark.parametrize("flag", ["-o", "--save-recipe"])
@pytest.mark.parametrize("target", ["a.txt", "../other/meta.csv", "../other/query.txt", "../other/stop.txt"])
def test_an_input_is_never_overwritten(cli, folder, flag, target):
    top = folder({"a.txt": "one", "b.txt": "one two"})
    other = folder({"meta.csv": "id,year\na,1\nb,2", "query.txt": "one", "stop.txt": "two"}, "other")
    before = (top / target).read_bytes()
    inputs = [
        "--metadata",
        other / "meta.csv",
        "--file",
        other / "query.txt",
        "--stop-words",
        other / "stop.txt",
    ]
    assert "one of the inputs" in cli("neighbors", top, *inputs, flag, top / target).err
    assert (top / target).read_bytes() == before


def test_a_failed_write_leaves_the_old_file(cli, letters, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "out.csv").write_text("old")
    monkeypatch.setattr("os.fsync", full_disk)
    assert "No space" in cli("count", letters, "-o", tmp_path / "out.csv").err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.csv", "old")]


def test_users_text_stays_text(cli, folder):
    top = folder({"a.txt": "one", "=SUM(1).txt": "one two"})
    metadata = folder({"m.csv": "id,title\na,[red]\x1b[2J\n=SUM(1),@x"}, "other") / "m.csv"
    table = cli("neighbors", top, "--metadata", metadata).out
    assert "\x1b" not in table
    assert "[red]" in table
    row = cli("neighbors", top, "--metadata", metadata, "--to", "a", "--format", "csv").rows[0]
    assert (row["neighbor"], row["title"]) == ("'=SUM(1)", "'@x")


def test_long_ids_are_not_clipped(cli, folder):
    assert "x" * 60 in cli("neighbors", folder({"x" * 60 + ".txt": "one", "b.txt": "one"}), "--to", "b").out


def test_a_recipe_repeats_the_run_after_a_move(cli, letters, tmp_path, monkeypatch):
    shutil.copytree(letters.parent, tmp_path / "before")
    monkeypatch.chdir(tmp_path / "before")
    settings = [
        "--metadata",
        "letters.csv",
        "--where",
        "year>1870",
        "--stem",
        "--language",
        "en",
        "--max-df",
        "70%",
    ]
    first = cli("neighbors", "letters", *settings, "--to", "wreck", "-k", 2, "--save-recipe", "run.toml")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "before").rename("after")
    saved = tomllib.loads((tmp_path / "after/run.toml").read_text())
    assert (len(saved["sha256"]), saved["versions"]["textkin"]) == (10, tk.__version__)
    again = cli("neighbors", "--recipe", "after/run.toml")
    assert (again.out, again.err) == (first.out, "")
    assert (
        cli("neighbors", "--recipe", "after/run.toml", "--text", "Jupiter", "--format", "csv").rows[0]["neighbor"]
        == "moons"
    )
    assert len(tk.weigh("after/letters", recipe="after/run.toml")) == 7
    (tmp_path / "after/letters/comet.txt").write_text("changed words")
    assert "1 file changed" in cli("neighbors", "--recipe", "after/run.toml").err


def test_a_recipe_outlives_a_change_of_preset(letters, tmp_path, monkeypatch):
    space = tk.weigh(letters, preset="style")
    space.save_recipe(tmp_path / "r.toml")
    monkeypatch.setitem(tk.core.presets.PRESETS, "style", {"weight": "count", "metric": "manhattan", "mfw": 5})
    assert tk.distances(letters, recipe=tmp_path / "r.toml").equals(tk.distances(space))


def test_a_newer_recipe_is_refused(cli, letters, folder):
    assert "newer textkin" in cli("count", letters, "--recipe", folder({"r.toml": "format = 99"}) / "r.toml").err


def test_help_lists_every_command_under_a_question_and_common_flags_first(cli):
    assert sorted(re.findall(r"^  ([a-z]+)  ", cli("--help").out, re.MULTILINE)) == sorted(program.commands)
    assert "Who wrote it?\n  attribute" in cli("--help").out
    flags = re.findall(r"^  (?:-\w, )?(--[\w-]+)", cli("tree", "--help").out, re.MULTILINE)
    assert flags.index("--linkage") < flags.index("--preset") < flags.index("--output") < flags.index("--encoding")
    assert len(flags) == len(set(flags))


@pytest.mark.parametrize(
    "command",
    [
        "neighbors", "distances", "explain storm wreck", "kwic the", "outliers --by subject", "topics -k 3", "check",
        "attribute --label subject --unknown storm", "verify --label subject --candidate sea --unknown storm",
        "groups --by subject", "keywords --by subject --group sea", "compare --draws 2",
    ],
)  # fmt: skip
def test_a_result_fits_a_narrow_terminal_and_keeps_its_numbers(cli, letters, monkeypatch, command):
    name, *rest = command.split()
    words = [name, letters, *rest, "--metadata", letters.with_suffix(".csv")]
    whole = cli(*words).out
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setattr(sys.stdout.buffer, "isatty", lambda: True, raising=False)
    narrow = cli(*words).out
    assert max(map(len, narrow.splitlines())) <= 60
    if name != "topics":  # whose example is only named
        assert set(re.findall(r"\d\.\d+", whole)) == set(re.findall(r"\d\.\d+", narrow))
    if name == "kwic":
        assert len({line.index("[") for line in narrow.splitlines()[4:]}) == 1


def test_a_second_query_is_not_dropped(cli, letters):
    assert "--text takes one value" in cli("neighbors", letters, "--text", "ship", "--text", "moon").err


@pytest.mark.parametrize("size", [3, 30])
def test_ids_that_got_an_apostrophe_read_back_as_they_were(tmp_path, size):
    ids = ["@ann", "=1+1", "'-quoted-'", *(f"-{n}a" for n in range(size - 3))]
    texts = {id: f"one two w{n} w{n // 2}" for n, id in enumerate(ids)}
    tk.write(tk.distances(texts), tmp_path / "d.csv")
    assert "'@ann" in (tmp_path / "d.csv").read_text()
    assert tk.neighbors(tmp_path / "d.csv", k=1)["document"].tolist() == ids
    tk.write(tk.neighbors(texts, k=1), tmp_path / "facts.csv")
    assert tk.read(texts, metadata=tmp_path / "facts.csv").metadata.notna().all(axis=None)


@pytest.mark.parametrize("ids", [["+4420", "+4421", "+4422"], ["-12", "-13", "-14"], ["=x", "'=x", "''=x"]])
def test_distances_between_odd_ids_read_back(tmp_path, ids):
    tk.write(tk.distances(dict(zip(ids, ["one two", "two three", "one four"], strict=True))), tmp_path / "d.csv")
    found = tk.neighbors(tmp_path / "d.csv", k=1)
    assert found["document"].tolist() == ids
    assert any("was dropped" in each for each in found.attrs["notices"]) == ("=x" in ids)


def test_an_id_that_looks_like_a_flag_gets_a_hint(cli, letters):
    assert "put -- before it" in cli("explain", letters, "-12a", "storm").err


def test_an_id_that_gets_an_apostrophe_is_named(cli, tmp_path):
    (tmp_path / "w.csv").write_text("id,text\n=1+1,a ship\nb,the ship\n")
    assert "apostrophe in front: '=1+1'" in cli("neighbors", tmp_path / "w.csv", "--format", "csv").err
