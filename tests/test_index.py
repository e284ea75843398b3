import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import bags

import textkin as tk
from textkin.counting import index_file
from textkin.counting.counter import Counter

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def project(letters, tmp_path, monkeypatch):
    shutil.copytree(letters.parent, tmp_path / "project")
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"


def assert_same(one, other):
    assert (one.ids, one.terms) == (other.ids, other.terms)
    assert (one.matrix != other.matrix).nnz == 0
    assert one.capitals is other.capitals is None or (one.capitals != other.capitals).nnz == 0
    pd.testing.assert_frame_equal(one.metadata, other.metadata)


def test_counts_come_back_whole(project):
    facts = pd.read_csv("letters.csv").assign(
        tags=[["a", "b"]] * 9, share=[0.5, None, 1] * 3, day=pd.Timestamp("1870-01-31")
    )
    for counts in (
        tk.count("letters", metadata=facts, chunk=40, ngram="1-2"),
        tk.count(np.eye(3)),
        tk.count(["a b", ""]),
    ):
        tk.save(counts, "x.textkin")
        assert_same(tk.load("x.textkin"), counts)
    assert not tk.load("x.textkin").matrix.data.flags.owndata
    assert np.load("x.textkin", allow_pickle=False)["counts/data"].tolist() == [1, 1]


@pytest.mark.parametrize(
    "command",
    [
        "neighbors --text ships", "neighbors --preset style --where year>1870 --drop-names", "explain storm wreck", "distances --lsa 3",
        "terms", "count --mfw 5", "check", "related", "groups --by subject", "outliers", "map", "tree --mfw 10:30:10", "network",
        "heatmap", "dimensions", "compare --draws 2", "keywords --by subject --group sea --method craig", "kwic ship",
        "attribute --label subject --unknown storm", "evaluate --label subject", "sweep --label subject --mfw 20 --p 1",
        "verify --label subject --candidate sea --unknown storm", "rolling --label subject --unknown storm --window 50",
    ],
)  # fmt: skip
def test_every_command_takes_an_index(project, cli, command):
    Path("stop.txt").write_text("the\nof")
    rules, (name, *options) = (
        ["--metadata", "letters.csv", "--stem", "--language", "en", "--stop-words", "stop.txt"],
        command.split(),
    )
    assert cli("index", "letters", *rules, "-o", "all.textkin").code == 0
    expected = cli(name, "letters", *options, *rules, "--format", "csv")
    assert expected.code == 0, expected.err
    assert cli(name, "all.textkin", *options, *rules, "--format", "csv").out == expected.out
    os.remove("stop.txt")
    assert cli(name, "all.textkin", *options, "--format", "csv").out == expected.out


def test_a_flag_that_needs_recounting(project, cli):
    tk.index("letters", "x.textkin")
    assert "--ngram would need recounting" in cli("neighbors", "x.textkin", "--ngram", 2).err
    assert tk.report("x.textkin").has_excerpts


@pytest.mark.parametrize("settings", [{}, {"chunk": 30, "ngram": 2}])
def test_an_update_counts_only_what_changed_and_equals_a_fresh_build(project, monkeypatch, settings):
    Path("letters/play.xml").write_text("<TEI><teiHeader><title>T</title></teiHeader><body>old words</body></TEI>")
    tk.index("letters", "x.textkin", **settings)
    os.remove("letters/comet.txt")
    Path("letters/added.txt").write_text("quite new words")
    before = os.stat("letters/frost.txt")
    Path("letters/frost.txt").write_text(Path("letters/frost.txt").read_text().replace("frost", "storm"))
    os.utime("letters/frost.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    counted, count = [], Counter.count
    monkeypatch.setattr(Counter, "count", lambda self, texts: counted.extend(texts) or count(self, texts))
    tk.index("letters", "x.textkin", **settings)
    assert len(counted) == 2
    tk.index("letters", "x.textkin", **settings)
    assert len(counted) == 2
    tk.index("letters", "fresh.textkin", **settings)
    assert Path("x.textkin").read_bytes() == Path("fresh.textkin").read_bytes()
    assert_same(tk.index("letters", "x.textkin", keep_case=True), tk.count("letters", keep_case=True))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
@pytest.mark.parametrize("how", ["killed while writing", "killed before the rename", "full disk"])
def test_a_failed_update_leaves_the_old_index(project, how):
    tk.index("letters", "x.textkin")
    before = Path("x.textkin").read_bytes()
    Path("letters/added.txt").write_text("new")
    die = "lambda *_: os.kill(os.getpid(), signal.SIGKILL)"
    fault = {
        "killed while writing": f"numpy.lib.format.write_array_header_1_0 = {die}",
        "killed before the rename": f"os.fsync = {die}",
        "full disk": "resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))",
    }[how]
    code = f"import os, signal, resource, numpy, textkin as tk\ncounts = tk.count('letters')\n{fault}\ntk.save(counts, 'x.textkin')"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "cannot be written" in run.stderr if how == "full disk" else run.returncode == -signal.SIGKILL
    assert Path("x.textkin").read_bytes() == before
    assert len(tk.index("letters", "x.textkin")) == 10


def test_two_writers(project):
    versions = [tk.count("letters", ngram=size) for size in (1, 2)]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda counts: tk.save(counts, "x.textkin"), versions * 10))
    loaded = tk.load("x.textkin")
    assert_same(loaded, versions[int(loaded.recipe.ngram) - 1])


def test_damage_is_refused_or_harmless(project):
    counts = tk.index("letters", "x.textkin")
    whole, refused = Path("x.textkin").read_bytes(), 0
    flips = [whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :] for at in range(0, len(whole), 97)]
    for damaged in [b"", whole[: len(whole) // 2], *flips]:
        Path("bad.textkin").write_bytes(damaged)
        try:
            assert_same(tk.load("bad.textkin"), counts)
        except tk.TextkinError as error:
            refused += "bad.textkin is damaged" in str(error)
    assert refused > 0.9 * len(flips)


def test_a_newer_index_is_refused_and_kept(project, cli, monkeypatch):
    with monkeypatch.context() as future:
        future.setattr(index_file, "FORMAT", 2)
        tk.index("letters", "x.textkin")
    for words in (["count", "x.textkin"], ["index", "letters", "-o", "x.textkin"]):
        assert "x.textkin comes from a newer textkin" in cli(*words).err
    assert json.loads(zipfile.ZipFile("x.textkin").read("textkin.json"))["format"] == 2
    assert "is no index" in cli("index", "letters", "-o", "README.md").err


def test_kwic_notices_a_changed_or_moved_source(project, cli):
    tk.index("letters", "x.textkin")
    Path("letters/storm.txt").write_text("changed")
    assert "have changed since x.textkin was made: storm" in cli("kwic", "x.textkin", "ship").err
    os.rename("letters", "moved")
    assert "have moved" in cli("kwic", "x.textkin", "ship").err
    assert cli("neighbors", "x.textkin").code == 0


def test_version_1_files_still_open(cli):
    """The fixtures were written by the first release. Never write them again."""
    counts = tk.load(FIXTURES / "version-1.textkin")
    assert bags(counts) == {"a": {"cat": 2, "carter": 1}, "b": {"cat": 1, "walk": 1}, "c": {"dog": 1, "walk": 1}}
    assert counts.metadata["year"].tolist() == [1850, 1900, 1950]
    assert tk.weigh(counts, drop_names=True).terms == ["cat", "walk", "dog"]
    assert tk.kwic(counts, "walks")["match"].tolist() == ["walked", "walking"]
    run = cli("neighbors", "--recipe", FIXTURES / "version-1.toml", "--format", "csv")
    assert (run.rows[0]["neighbor"], float(run.rows[0]["distance"]), run.err) == ("c", pytest.approx(0.5), "")


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet"])
def test_all_pairs_stream_to_disk(project, cli, monkeypatch, suffix):
    monkeypatch.setattr("textkin.cli.nearness._STREAMED_FROM", 0)
    monkeypatch.setattr("textkin.nearness.distances._CELLS_A_BLOCK", 1000)
    assert len(list(tk.distance_blocks("letters", chunk=8))) > 5
    assert cli("distances", "letters", "--chunk", 8, "-o", f"d.{suffix}").code == 0
    found = getattr(pd, f"read_{suffix}")(f"d.{suffix}").set_index("document")
    np.testing.assert_allclose(found, tk.distances("letters", chunk=8), atol=1e-12)


@pytest.mark.parametrize("settings", [{}, {"mfw": 50, "weight": "bm25"}, {"preset": "style"}])
def test_weighing_in_runs_and_scanning_change_nothing(letters, monkeypatch, settings):
    counts = tk.count(letters, chunk=4)
    expected, nearest = tk.weigh(counts, **settings, seed=0), tk.neighbors(counts, text="the ship", **settings)
    monkeypatch.setattr("textkin.weighting.scaling._LARGE", 0)
    monkeypatch.setattr("textkin.core.arrays._VALUES_A_RUN", 50)
    monkeypatch.setattr("textkin.measuring.tiles.FEW_ROWS", 0)
    np.testing.assert_allclose(tk.weigh(counts, **settings, seed=0).to_frame(), expected.to_frame(), atol=1e-13)
    pd.testing.assert_frame_equal(tk.neighbors(counts, text="the ship", **settings, seed=0), nearest)


@pytest.mark.skipif(not os.path.exists("/proc/self/maps"), reason="needs Linux's list of mapped files")
def test_as_on_windows_a_loaded_index_holds_no_file(project, monkeypatch):
    fresh = tk.index("letters", "x.textkin")
    for may_map in (False, True):
        monkeypatch.setattr(index_file, "MAY_MAP", may_map)
        loaded = tk.load("x.textkin")
        assert_same(loaded, fresh)
        assert (str(project / "x.textkin") in Path("/proc/self/maps").read_text()) == may_map


def test_an_index_sees_an_edit_of_the_same_size_and_a_new_file_but_not_a_copy(project):
    def said():
        return " ".join(tk.load("a.textkin").notices)

    tk.index("letters", "a.textkin")
    storm = project / "letters" / "storm.txt"
    storm.write_bytes(storm.read_bytes())
    tk.write(tk.neighbors("letters"), "letters/result.csv")
    Path("letters/README.txt").write_text("About these letters")
    assert said() == ""
    storm.write_bytes(storm.read_bytes().swapcase())
    assert "Changed or gone since the index was made: storm.txt." in said() and "Added" not in said()
    Path("letters/later").mkdir()
    for name in ("later/new.txt", "other.md"):
        Path("letters", name).write_text("A new letter")
    assert "not in it: later/new.txt, other.md." in said()


def test_an_outdated_index_says_so(project):
    tk.index("letters", "x.textkin")
    assert not tk.neighbors("x.textkin", "wreck", k=1).attrs["notices"]
    Path("letters/storm.txt").write_text("Rewritten.")
    os.remove("letters/comet.txt")
    assert "was made: comet.txt, storm.txt." in tk.neighbors("x.textkin", "wreck", k=1).attrs["notices"][0]
    shutil.rmtree("letters")  # an index that travels alone
    assert "may be out of date" in tk.neighbors("x.textkin", "wreck", k=1).attrs["notices"][0]


def test_an_index_made_again_names_the_settings_that_it_loses(folder, cli):
    top = folder({"texts/a.txt": "the ship", "texts/b.txt": "the sea", "texts/c.txt": "a shore"})
    again = "index", top / "texts", "-o", top / "texts.textkin"
    assert cli(*again, "--where", "id!=c", "--stop-words", "en").code == 0
    assert "--where, --stop-words, which the new index lacks" in cli(*again).err
    assert "lacks" not in cli(*again).err
