"""The meaning preset, with real models. Own vectors and bad input need none."""

import json
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import time
import tomllib
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from scipy.spatial.distance import cdist

import textkin as tk
from textkin.counting import counts
from textkin.embedding import embedder as embedders
from textkin.embedding import hub
from textkin.embedding.passages import passages_of

LETTERS = {path.stem: path.read_text() for path in sorted((ROOT / "examples" / "letters").iterdir())}
SUBJECTS = [["storm", "wreck", "harbor"], ["comet", "eclipse", "moons"], ["apples", "frost", "seedlings"]]
# Each is longer than the model's limit.
BOOKS = {" ".join(ids): "\n\n".join(LETTERS[id] for id in ids) for ids in [*SUBJECTS, *zip(*SUBJECTS, strict=True)]}


@pytest.fixture
def computed(monkeypatch, tmp_path):
    """The number of passages that each run of the network got, from an empty cache."""
    monkeypatch.setenv("TEXTKIN_CACHE", str(tmp_path / "cache"))
    sizes, run = [], embedders._run
    monkeypatch.setattr(embedders, "_run", lambda *given: sizes.append(len(given[1])) or run(*given))
    return sizes


@pytest.mark.parametrize(
    "name", ["sentence-transformers/all-MiniLM-L6-v2", "Xenova/all-MiniLM-L6-v2", hub.DEFAULT_MODEL]
)
def test_vectors_are_those_of_sentence_transformers(model, name):
    truth = json.loads((ROOT / "tests" / "sentence_vectors.json").read_text("utf-8"))
    vectors = np.array(truth[name.replace("Xenova", "sentence-transformers")])
    cosines = 1 - cdist(tk.weigh(truth["texts"], model=name).matrix, vectors, "cosine").diagonal()
    assert cosines.min() > 0.99


def test_mpnets_distances_are_those_of_transformers(model):
    from textkin.embedding.network import _buckets

    places = [0, 1, 7, 8, 11, 12, 15, 16, 31, 32, 63, 64, 127, 128, 299]
    behind = [0, 1, 7, 8, 8, 9, 9, 10, 11, 12, 13, 14, 15, 15, 15]
    assert _buckets(300, 32)[places, 0].tolist() == behind
    assert _buckets(300, 32)[0, places[1:]].tolist() == [16 + each for each in behind[1:]]


def test_a_vector_does_not_depend_on_the_other_texts(model, computed, tmp_path):
    texts = ["my card is lost", "the moon is full", "a ship went down", "frost took the buds"]
    together = tk.weigh(texts, model=model).matrix
    shutil.rmtree(tmp_path / "cache")
    assert (tk.weigh(texts[2:3], model=model, threads=1).matrix == together[2]).all()
    assert computed == [4, 1]


@pytest.mark.parametrize("seed", range(20))
def test_passages_hold_the_whole_text(seed):
    random = np.random.default_rng(seed)
    text = "".join(random.choice(["word ", "end. ", "字", "\n\n", "x" * 90, "  "], random.integers(1, 400)))
    passages = passages_of([text], lambda strings: [[0] * (len(each) // 3 + 2) for each in strings], 50, 20)
    assert "".join("".join(text[each.start : each.end] for each in passages).split()) == "".join(text.split())
    assert max(len(each.tokens) for each in passages) <= (50 if len(passages) == 1 else 20)
    assert all(len(each.tokens) == (each.end - each.start) // 3 + 2 for each in passages)


def test_the_end_of_a_long_text_counts(model):
    opening = BOOKS["apples frost seedlings"]
    texts = {"sea": f"{opening} {BOOKS['storm wreck harbor']}", "sky": f"{opening} {BOOKS['comet eclipse moons']}"}
    found = tk.neighbors(texts, text={"a": "a boat sinks", "b": "astronomy"}, k=1, model=model)
    assert found["neighbor"].tolist() == ["sea", "sky"]


@pytest.mark.parametrize("unit", ["passages", "words"])
def test_a_query_needs_no_shared_word(model, unit):
    found = tk.neighbors(LETTERS, text="astronomical planetary galaxies", k=3, model=model, embed=unit)
    assert set(found["neighbor"]) == set(SUBJECTS[1])
    assert not found.attrs["notices"]
    copy = tk.neighbors(LETTERS, text=LETTERS["frost"], k=1, model=model, embed=unit)
    assert copy["similarity"][0] == pytest.approx(1)


@pytest.mark.parametrize("unit", ["passages", "words"])
def test_contributions_sum_to_the_similarity(model, unit):
    space, (a, b) = tk.weigh(BOOKS, model=model, embed=unit), list(BOOKS)[::3]
    table = tk.explain(space, a, b)
    assert table["contribution"].sum() == pytest.approx(1 - tk.distances(space).loc[a, b], abs=1e-9)
    assert f"{unit} embedded" in space.ran.heading
    assert tk.chart(table).spec


def test_the_pair_that_adds_most_is_the_shared_letter(model):
    a, b = list(BOOKS)[::3]
    table = tk.explain(BOOKS, a, b, model=model)
    best = table.iloc[0]
    assert best["passage_a"] == BOOKS[a][best["start_a"] : best["end_a"]]
    assert best["passage_a"][20:60] in LETTERS["storm"] and best["passage_b"][20:60] in LETTERS["storm"]
    # Each is its passages' cosine times their weights, so nothing large was added to make the sum come out.
    weights = (table["contribution"] / table["similarity"]).to_numpy()
    square = table.assign(weight=weights).pivot(index="start_a", columns="start_b", values="weight")
    assert np.linalg.matrix_rank(square, 1e-4) == 1 and weights.min() > 0


def test_books_go_by_their_words_and_say_so(model, monkeypatch):
    monkeypatch.setattr(counts, "MANY_WORDS", 1000)
    assert tk.weigh(BOOKS, model=model).recipe.embed == "passages"
    monkeypatch.setattr(counts, "LONG_TEXT", 200)
    found = tk.neighbors(BOOKS, model=model)
    assert found.attrs["recipe"]["embed"] == "words"
    assert "each distinct word once" in found.attrs["notices"][0]
    with_emoji = tk.neighbors(BOOKS | {"tears": "😢😭"}, model=model)
    assert with_emoji.equals(found) and with_emoji.attrs["notices"][0].endswith("comparisons: tears.")
    with pytest.raises(tk.TextkinError, match="nothing to count"):
        tk.neighbors(BOOKS, text="😭", model=model)


def test_function_words_do_not_join_a_few_texts(model, data):
    stories = [data(f"lovecraft/{name}.txt") for name in ("beast", "dagon", "temple", "tomb")]
    table = tk.explain(stories, "beast", "dagon", model=model, embed="words")
    assert {"the", "was", "a", "to", "of"}.isdisjoint(table["term"][:3])
    assert table["contribution"].sum() == pytest.approx(table.attrs["similarity"])


@pytest.mark.parametrize("unit", ["passages", "words"])
@pytest.mark.parametrize(
    "command",
    [
        "map --method pca",
        "tree --clusters 3 --kmeans",
        "groups --by subject",
        "outliers --by subject",
        "outliers",
        "heatmap",
        "network",
        "compare --draws 2",
        "topics --stop-words en",
        "report --label subject",
        "neighbors --chunk 40 --other-texts",
    ],
)
def test_every_study_takes_it(model, cli, letters, command, unit):
    name, *flags = command.split()
    run = cli(name, letters, "--metadata", f"{letters}.csv", "--model", model, "--embed", unit, *flags)
    assert run.code == 0, run.err
    assert name == "report" or f"{unit} embedded" in run.out


def test_related_posts_by_meaning(model):
    table = tk.related(LETTERS, model=model)
    assert table.groupby("document")["neighbor"].agg(set).to_dict() == {
        id: set(ids) - {id} for ids in SUBJECTS for id in ids
    }
    assert table.attrs["recipe"]["revision"] and table["score"].tolist() != tk.related(LETTERS)["score"].tolist()


@pytest.mark.parametrize(
    "command",
    [
        "neighbors --stop-words en",
        "neighbors --mfw 10",
        "neighbors --lsa 2",
        "neighbors --preset style",
        "terms",
        "dimensions",
        "tree --mfw 10:30:10",
        "evaluate --label subject",
    ],
)
def test_what_the_model_would_not_use_is_refused(model, cli, letters, command):
    name, *flags = command.split()
    run = cli(name, letters, "--metadata", f"{letters}.csv", "--model", model, *flags)
    assert run.code == 2 and "would not be used" in run.err


@pytest.mark.parametrize("unit", ["passages", "words"])
def test_an_index_embeds_each_text_once(model, computed, folder, tmp_path, unit):
    texts, path = folder({f"{id}.txt": text for id, text in LETTERS.items()}), tmp_path / "a.textkin"
    tk.index(texts, path, model=model, embed=unit)
    (texts / "apples.txt").unlink()
    (texts / "added.txt").write_text("xylophone")
    shutil.rmtree(tmp_path / "cache")
    computed.clear()
    tk.index(texts, path, model=model, embed=unit)
    assert computed == [1]
    fresh = tk.distances(texts, model=model, embed=unit)
    shutil.rmtree(tmp_path / "cache")
    shutil.rmtree(texts)
    computed.clear()
    np.testing.assert_allclose(tk.distances(path), fresh, atol=1e-9)
    assert len(tk.neighbors(path, where="id!=storm", k=1)) == 8 and computed == []
    assert tk.terms(path, of="storm", top=1)["count"][0] > 0
    with pytest.raises(tk.TextkinError, match="embedded with sentence-transformers/all-MiniLM-L6-v2"):
        tk.neighbors(path, model=hub.DEFAULT_MODEL)


def test_a_recipe_pins_the_revision(model, cli, letters, tmp_path):
    first = cli("neighbors", letters, "--model", model, "--save-recipe", tmp_path / "a.toml")
    revision = tomllib.loads((tmp_path / "a.toml").read_text())["implied"]["revision"]
    assert len(revision) == 40
    assert cli("neighbors", "--recipe", tmp_path / "a.toml").out == first.out
    assert "granite" in cli("neighbors", "--recipe", tmp_path / "a.toml", "--model", hub.DEFAULT_MODEL).out
    assert "tfidf" in cli("neighbors", "--recipe", tmp_path / "a.toml", "--preset", "topic").out
    (tmp_path / "a.toml").write_text((tmp_path / "a.toml").read_text().replace(revision, "0" * 40))
    assert "0" * 40 in cli("neighbors", "--recipe", tmp_path / "a.toml").err


def test_a_folder_is_known_by_its_content(model, cli, letters, tmp_path):
    project = tmp_path / "project"
    shutil.copytree(hub.find_model(model, None).folder, project / "mine")
    shutil.copytree(letters, project / "letters")
    first = cli("neighbors", project / "letters", "--model", project / "mine", "--save-recipe", project / "a.toml")
    assert str(tmp_path) not in tk.methods(tk.weigh(letters, model=project / "mine"))
    moved = project.rename(tmp_path / "moved")
    assert cli("neighbors", "--recipe", moved / "a.toml").out == first.out
    (moved / "mine" / "model.safetensors").write_bytes(b"spoiled")
    assert "not the one that was used before" in cli("neighbors", "--recipe", moved / "a.toml").err
    assert "cannot be read" in cli("neighbors", letters, "--model", moved / "mine").err


def test_a_killed_run_goes_on(model, computed, tmp_path):
    random, words = np.random.default_rng(0), " ".join(LETTERS.values()).split()
    pd.DataFrame({"text": [" ".join(random.choice(words, 20)) for _ in range(4000)]}).to_csv(tmp_path / "a.csv")
    command = ["-m", "textkin", "index", tmp_path / "a.csv", "--model", model, "-o", tmp_path / "a.textkin"]

    def kept():
        try:
            with closing(sqlite3.connect(f"file:{tmp_path}/cache/vectors-1.sqlite?mode=ro", uri=True)) as database:
                return database.execute("SELECT count(*) FROM vectors").fetchone()[0]
        except sqlite3.Error:
            return 0

    with subprocess.Popen([sys.executable, *command], stderr=subprocess.DEVNULL) as process:
        while not (done := kept()) and process.poll() is None:
            time.sleep(0.05)
        process.kill()
    tk.index(tmp_path / "a.csv", tmp_path / "a.textkin", model=model)
    assert 0 < sum(computed) == 4000 - done


def test_a_model_that_lacks_the_script_says_so(model):
    texts = {"a": "ሰላም ለዓለም ሁሉ ይሁን", "b": "a plain sentence", "c": "another one"}
    assert [each for each in tk.weigh(texts, model=model).notices if "1 text" in each and ": a." in each]


def test_an_english_chapter_finds_its_french_one(model, data):
    english, french = (pd.read_csv(data(f"bibles/{name}.csv")).set_index("id")["text"] for name in ("kjv", "oltramare"))
    french = french[french.index.str.match("Matthew|Romans")]
    found = tk.neighbors(french, file=english[french.index], k=1, preset="meaning")
    assert (found["document"] == found["neighbor"]).all() and len(found) == 44


def test_an_unknown_model(model, cli, letters):
    for name in ("sentence-transformers/no-such-model", "not a name"):
        assert "no model that Hugging Face lets you fetch" in cli("neighbors", letters, "--model", name).err


def test_the_first_use_and_no_network(model, letters, tmp_path):
    def run(**environment):
        command = [sys.executable, "-m", "textkin", "neighbors", letters, "--model", model]
        own = os.environ | {"HF_HUB_CACHE": str(tmp_path)} | environment
        return subprocess.run(command, env=own, capture_output=True, text=True)

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        offline = {"HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}", "NO_PROXY": "127.0.0.1"}
        failed = run(**offline)
        assert failed.returncode == 2 and "could not be downloaded" in failed.stderr
        assert "Traceback" not in failed.stderr
        assert f"Downloading the model {model} (91 MB)" in run().stderr
        again = run(**offline)
    assert (again.returncode, again.stderr) == (0, "")


def test_a_missing_extra(cli, letters, monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    assert 'pip install ".[meaning]"' in cli("neighbors", letters, "--preset", "meaning").err


@pytest.fixture
def table():
    vectors = np.random.default_rng(0).normal(size=(9, 40))
    return pd.DataFrame({"id": list(LETTERS), "letter": list(LETTERS.values()), "Embedding": list(vectors)})


@pytest.mark.parametrize("form", ["frame", "parquet", "jsonl", "lists", "printed", "commas", "metadata", "index"])
def test_own_vectors_are_the_space(table, tmp_path, form):
    source, settings, truth = tmp_path / f"a.{form}", {"vector_column": "embedding"}, np.stack(table["Embedding"])
    if form == "parquet":
        table.to_parquet(source)
    elif form == "jsonl":
        table.to_json(source, orient="records", lines=True)
    elif form in ("lists", "printed", "index"):
        cells = table["Embedding"].map(str if form == "printed" else np.ndarray.tolist)
        table.assign(Embedding=cells).to_csv(source := tmp_path / "a.csv", index=False)
    elif form == "commas":
        cells = table["Embedding"].map(lambda vector: ";".join(map(str, vector)).replace(".", ","))
        table.assign(Embedding=cells).to_csv(source := tmp_path / "a.csv", index=False)
    elif form == "metadata":
        source, settings["metadata"] = LETTERS, table.drop(columns="letter")
    else:
        source = table
    if form == "index":
        tk.index(source, source := tmp_path / "a.textkin", vector_column=settings.pop("vector_column"))
    np.testing.assert_allclose(tk.distances(source, **settings), cdist(truth, truth, "cosine"), atol=1e-6)
    assert "Embedding" not in tk.neighbors(source, **settings)
    assert "ship" in tk.outliers(source, top=0, **settings).table.set_index("document")["more"]["wreck"]


def test_new_texts_need_their_own_vectors(table):
    found = tk.neighbors(table, file=table[3:5].assign(letter=LETTERS["wreck"]), k=1, vector_column="Embedding")
    assert found["neighbor"].tolist() == table["id"][3:5].tolist()
    with pytest.raises(tk.TextkinError, match="the new ones have none"):
        tk.neighbors(table, text="ship", vector_column="Embedding")
    with pytest.raises(tk.TextkinError, match="cannot say why"):
        tk.explain(table, "storm", "wreck", vector_column="Embedding")
    with pytest.raises(tk.TextkinError, match="Did you mean 'Embedding'"):
        tk.neighbors(table, vector_column="embeding", text_column="letter")


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (None, "is no vector"),
        ([1.0, 2.0], "has 2"),
        ("[0.1 ... 0.3]", "with a gap"),
        ([np.nan] * 40, "Give it a vector"),
    ],
)
def test_a_bad_vector_is_named(table, cell, message):
    table["Embedding"] = [*table["Embedding"][:-1], cell]
    with pytest.raises(tk.TextkinError, match=message) as error:
        tk.neighbors(table, vector_column="Embedding")
    assert "wreck" in str(error.value)


def test_a_row_with_a_vector_needs_no_words(table):
    table.loc[[0, 1], "letter"] = ["", "👍"]
    found = tk.topics(table, 2, vector_column="Embedding")
    assert found.table["topic"].notna().all() and not any("Nothing to count" in each for each in found.notices)


@pytest.mark.parametrize("unit", ["passages", "words"])
@pytest.mark.parametrize("size", [4, 6])
def test_a_usual_pair_of_a_few_long_texts_is_at_zero(model, size, unit):
    found = tk.neighbors(dict(list(BOOKS.items())[-size:]), k=size - 1, preset="meaning", embed=unit)
    assert abs(found["similarity"].mean()) < 0.05
    assert "so few texts" in tk.weigh(list(BOOKS.values())[:3], model=model).notices[0]


def test_a_renewed_index_keeps_its_vectors(table, tmp_path):
    table = table.rename(columns={"letter": "text"})
    tk.index(table, path := tmp_path / "a.textkin", vector_column="Embedding")
    tk.index(table[1:], path)
    assert tk.distances(path).equals(tk.distances(table[1:], vector_column="Embedding"))
    tk.index(table, path, preset="topic")
    assert tk.load(path).vectors is None


def test_a_model_without_a_card_is_fetched_once(model, cli, letters):
    runs = [cli("neighbors", letters, "--model", "Xenova/all-MiniLM-L6-v2") for _ in range(2)]
    assert runs[1].code == 0 and "Downloading" not in runs[1].err


def test_two_posts_do_not_tell_the_language_of_many():
    posts = [f"card number {n} lost" for n in range(12)] + [
        "la carte que je ne trouve pas",
        "card de la que no los una",
    ]
    assert not any("within their language" in each for each in tk.related(posts).attrs["notices"])


def test_emoji_are_read(model, cli, folder):
    texts = {"a": "😢😭", "b": "I cried all night", "c": "🍕🍔", "d": "pizza and burgers", "e": " - ", "f": "tax form"}
    found = tk.neighbors(texts, k=1, preset="meaning", model=model)
    assert sorted(found["document"]) == list("abcdf") and found.attrs["notices"][0].endswith("comparisons: e.")
    assert tk.neighbors(texts, text="😭", k=1, preset="meaning", model=model)["neighbor"][0] == "a"
    assert sorted(tk.neighbors(texts, k=1, preset="meaning", model=model, embed="words")["document"]) == list("bdf")


@pytest.mark.parametrize("facts", [{}, {"kind": ["red wine", "tea", "tea"]}])
def test_vectors_need_no_texts(cli, tmp_path, facts):
    vectors = [[1, 0.5], [0.2, 1], [1, 0.4]]
    pd.DataFrame({"id": list("abc"), **facts, "vector": vectors}).to_csv(tmp_path / "v.csv", index=False)
    found = tk.distances(tmp_path / "v.csv", vector_column="vector")
    assert found.index.tolist() == list("abc")
    np.testing.assert_allclose(found, cdist(vectors, vectors, "cosine"), atol=1e-12)
    frame = pd.DataFrame({"id": list("abc"), **facts, "vector": vectors})
    frame.to_json(tmp_path / "v.jsonl", orient="records", lines=True)
    assert all(tk.distances(each, vector_column="vector").equals(found) for each in (frame, tmp_path / "v.jsonl"))
    for command in (["map"], ["tree"], ["outliers"], ["neighbors"], ["report", "-o", tmp_path / "r.html"]):
        assert cli(*command, tmp_path / "v.csv", "--vector-column", "vector").code == 0


def test_an_index_of_words_says_that_it_has_no_vectors(model, letters, tmp_path):
    for settings, is_said in (({}, True), ({"model": model}, False)):
        tk.index(letters, tmp_path / "a.textkin", **settings)
        notices = tk.neighbors(tmp_path / "a.textkin", "storm", model=model).attrs["notices"]
        assert any("holds no vectors" in each for each in notices) == is_said
