"""What textkin 0.1.0 stored gives the answers that it gave then. That release wrote everything in fixtures/runs."""

import io
import tomllib

import pandas as pd
import pytest
from test_index import FIXTURES

import textkin as tk

RUNS = FIXTURES / "runs"


def assert_as_then(run, name):
    assert run.code == 0, run.err
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(run.out)), pd.read_csv(RUNS / f"{name}.csv"), rtol=1e-10)


@pytest.mark.parametrize("name", ["topic", "query", "idle", "range", "related", "outliers"])
def test_a_recipe(cli, name, tmp_path):
    recipe = RUNS / f"{name}.toml"
    command = tomllib.loads(recipe.read_text())["run"]["command"]
    assert_as_then(cli(command, "--recipe", recipe, "--format", "csv", "--save-recipe", tmp_path / "again.toml"), name)
    assert_as_then(cli(command, "--recipe", tmp_path / "again.toml", "--format", "csv"), name)


def test_an_index(cli):
    run = cli("neighbors", RUNS / "letters.textkin", "-k", 2, "--format", "csv")
    assert_as_then(run, "index")
    assert "keeps that release's topic preset" in run.err


def test_the_changelogs_way_to_the_old_topic(cli):
    assert_as_then(cli("neighbors", RUNS / "texts", "-k", 2, "--weight", "tfidf-shared", "--format", "csv"), "topic")
    assert tk.neighbors(RUNS / "texts").attrs["recipe"]["weight"] != "tfidf-shared"
