"""The Python interface: typed settings, and a docstring with parameters and a working example for each function."""

import doctest
import inspect
import re
import shutil

import pytest
from conftest import ROOT

import textkin as tk
from textkin.core import keywords
from textkin.core.settings import SETTINGS, Stage, names_of

FUNCTIONS = [name for name in dir(tk) if inspect.isfunction(getattr(tk, name))]

PROGRAM = """
from pathlib import Path

import textkin as tk

corpus = tk.read(Path("letters"), metadata="letters.csv", where=["year<1900"])
space = tk.weigh(tk.count(corpus, stop_words={"the"}, ngram=(1, 2)), preset="style", min_df="70%")
tk.write(tk.neighbors(space, to="storm", k=3), "near.csv")
tk.chart(tk.tree(corpus, mfw="100:300:100", metric="burrows")).save("tree.png")
tk.sweep(["one text", "another"], "author", p=[0.5, 1], mfw=range(10, 30, 10))
tk.Vectorizer(stem=True, language="en")
tk.neighbors(corpus, stopwords="en")  # wrong
tk.neighbors(corpus, mfw="many")  # wrong
tk.count(corpus, metric="cosine")  # wrong
tk.kwic(corpus, "ship", mfw=10)  # wrong
tk.Vectorizer(chunk=100)  # wrong
tk.neighbours(corpus)  # wrong
"""


def test_a_type_checker_rejects_just_the_wrong_lines(tmp_path):
    api = pytest.importorskip("mypy.api", reason="mypy comes with the lint extra")
    (tmp_path / "program.py").write_text(PROGRAM)
    printed = api.run(
        [str(tmp_path / "program.py"), "--config-file=", f"--cache-dir={tmp_path}", "--follow-imports=silent"]
    )[0]
    rejected = {int(line) for line in re.findall(r"program\.py:(\d+): error", printed)}
    assert rejected == {number for number, line in enumerate(PROGRAM.split("\n"), 1) if "# wrong" in line}, printed


@pytest.mark.parametrize(
    ("typed", "last"),
    [
        (keywords.CountingKeywords, Stage.COUNTING),
        (keywords.SelectingKeywords, Stage.SELECTING),
        (keywords.Keywords, Stage.MEASURING),
    ],
)
def test_the_typed_keywords_are_the_settings(typed, last):
    assert typed.__optional_keys__ == {"recipe", *names_of(Stage.RUNNING, *(stage for stage in Stage if stage <= last))}


def test_a_misspelled_setting_is_refused_when_it_runs(letters):
    with pytest.raises(tk.TextkinError, match="Did you mean 'stop_words'"):
        tk.neighbors(letters, stopwords="en")


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_parameter_is_described(name):
    function = getattr(tk, name)
    own = inspect.signature(inspect.unwrap(function)).parameters.keys() - {"settings"}
    described = re.findall(r"^    (\w+): ", inspect.getdoc(function).split("Example:")[0], re.MULTILINE)
    assert set(described) == own
    assert "settings" not in inspect.signature(function).parameters or SETTINGS["where"].help in function.__doc__


@pytest.mark.parametrize("name", [*FUNCTIONS, "Vectorizer"])
def test_the_example_does_what_it_shows(name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(getattr(tk, name).__doc__, {"tk": tk}, name, None, None)
    found = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert found.attempted and not found.failed
