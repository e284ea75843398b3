import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import textkin as tk

READERS = {
    "csv": pd.read_csv,
    "json": pd.read_json,
    "parquet": pd.read_parquet,
    "xlsx": lambda path: pd.read_excel(path, engine="calamine"),
}


@pytest.mark.parametrize("suffix", READERS)
def test_results_come_back(cli, letters, tmp_path, suffix):
    path = tmp_path / f"out.{suffix}"
    assert cli("neighbors", letters, "--metadata", letters.with_suffix(".csv"), "-o", path).code == 0
    expected = tk.neighbors(letters, metadata=letters.with_suffix(".csv"))
    pd.testing.assert_frame_equal(READERS[suffix](path), expected, check_dtype=False)
    tk.write(tk.distances(letters), path)
    assert READERS[suffix](path).shape == (9, 10)


def test_a_formula_stays_text_in_a_workbook(tmp_path):
    tk.write(tk.count({"=1+1": "word", "{=2}": "word"}), tmp_path / "out.xlsx")
    assert b"<f" not in zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")
    assert READERS["xlsx"](tmp_path / "out.xlsx")["document"].tolist() == ["=1+1", "{=2}"]


def test_stylos_files_go_out_and_come_back(cli, folder, tmp_path):
    top = folder({"A_one.txt": "don't go go", "B_two.txt": "go on don't go", "C_three.txt": "on and go"})
    for name in ("table_with_frequencies.txt", "wordlist.txt"):
        assert cli("count", top, "--mfw", 3, "-o", top / name).code == 0
    assert (top / "table_with_frequencies.txt").read_text().split("\n")[:2] == [
        '"A_one" "B_two" "C_three"',
        '"go" 66.6666666666667 50 33.3333333333333',
    ]
    expected = tk.distances(top, metric="eder", mfw=3)
    assert_allclose(tk.distances(top / "table_with_frequencies.txt", features="columns", metric="eder"), expected)
    assert tk.weigh(top, vocabulary=top / "wordlist.txt").terms == ["go", "don't", "on"]


def test_stylos_own_files(data, tmp_path):
    table = data("stylo-output/table_with_frequencies.txt")
    counts = tk.count(table, features="columns", vocabulary=data("stylo-output/wordlist.txt"))
    tk.write(counts, tmp_path / table.name)
    again, original = (pd.read_csv(path, sep=" ") for path in (tmp_path / table.name, table))
    pd.testing.assert_frame_equal(again, original)
    assert set(counts.metadata["author"]) == {"Conrad", "Woolf"}


def test_the_vectorizer_in_a_pipeline(letters):
    corpus = tk.read(letters, metadata=letters.with_suffix(".csv"))
    texts = list(corpus.texts())
    search = GridSearchCV(
        make_pipeline(tk.Vectorizer(stop_words="en"), LinearSVC()), {"vectorizer__mfw": [1, 500]}, cv=3
    )
    search.fit(texts, corpus.metadata["subject"].tolist())
    assert (search.best_params_, search.best_score_) == ({"vectorizer__mfw": 500}, 1)
    assert pickle.loads(pickle.dumps(search)).predict(["the ship lost her anchor"]).tolist() == ["sea"]


@pytest.mark.parametrize("preset", ["topic", "style"])
def test_the_vectorizer_keeps_a_row_for_each_text(preset):
    vectorizer, texts = clone(tk.Vectorizer(preset=preset)), ["one two", "", "two three", "four"]
    rows = vectorizer.fit_transform(texts)
    assert rows.shape == (4, len(vectorizer.get_feature_names_out()))
    assert np.abs(vectorizer.transform(texts) - rows).sum() == 0
    assert vectorizer.transform([""]).shape == (1, 4)


def test_json_of_every_kind_of_cell(tmp_path):
    cells = {
        "a%": [1.5, None],
        "b": [True, False],
        "c": pd.array([None, 2], "Int64"),
        "d": ['"%s\n', None],
        "e": [["x"], None],
        "f": [1, "1"],
        "g": [1, True],
    }
    tk.write(pd.DataFrame(cells), tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text()) == [
        {"a%": 1.5, "b": True, "c": None, "d": '"%s\n', "e": ["x"], "f": 1, "g": 1},
        {"a%": None, "b": False, "c": 2, "d": None, "e": None, "f": "1", "g": True},
    ]
