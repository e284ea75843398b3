"""A real scheduler and real workers, on loopback."""

import json
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from test_formats import PLAIN, zipped
from test_index import assert_same
from test_metrics import wordlike
from test_sweep import TABLE

import textkin as tk
from textkin.core import cluster as clusters

distributed = pytest.importorskip("distributed")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def started(folder):
    dask = [sys.executable, "-m", "dask"]
    processes = [
        subprocess.Popen(
            [*dask, "scheduler", "--port", "0", "--scheduler-file", folder / "at.json", *LOOPBACK], **QUIET
        )
    ]
    try:
        for _ in range(300):
            time.sleep(0.1)
            if (folder / "at.json").exists() and (folder / "at.json").read_text().endswith("}"):
                break
        address = json.loads((folder / "at.json").read_text())["address"]
        worker = [*dask, "worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", folder, *LOOPBACK]
        processes += [subprocess.Popen(worker, **QUIET) for _ in range(2)]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            yield client, processes[1:]
    finally:
        while clusters._clients:
            clusters._clients.popitem()[1].close()
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with started(tmp_path_factory.mktemp("dask")) as (client, _):
        yield client


def tasks_run(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.parametrize("settings", [{}, {"chunk": 30, "ngram": "1-2"}])
def test_counting(client, letters, folder, settings):
    mixed = folder(
        {
            "a.zip": zipped(PLAIN),
            "b.xml": "<TEI><teiHeader><title>T</title></teiHeader><body>x</body></TEI>",
            "c.txt": "",
        }
    )
    for source in (letters, mixed):
        before = tasks_run(client)
        assert_same(tk.count(source, scheduler=client, **settings), tk.count(source, **settings))
        assert tasks_run(client) > before


@pytest.mark.parametrize("metric", ["cosine", "manhattan"])
def test_pairs_and_neighbors(client, metric):
    values, before = wordlike(1200, 60), tasks_run(client)
    for query in ({}, {"file": values[:1000]}):
        found = tk.neighbors(values, metric=metric, scheduler=client, **query)
        pd.testing.assert_frame_equal(found, tk.neighbors(values, metric=metric, **query), check_exact=True)
    for against in (None, values[:50]):
        np.testing.assert_allclose(
            tk.distances(values, against, metric=metric, scheduler=client),
            tk.distances(values, against, metric=metric),
            atol=1e-13,
        )
    assert tasks_run(client) >= before + 40


def test_sweep_and_the_command_line(client, cli, letters):
    grid = {"mfw": "20,40", "p": "0.5:3:0.5", "iterations": 5}
    assert tk.sweep(TABLE, "author", scheduler=client, **grid).equals(tk.sweep(TABLE, "author", **grid))
    assert cli("neighbors", letters, "--scheduler", client.scheduler.address).out == cli("neighbors", letters).out


def test_a_worker_that_lacks_the_files_or_the_version(client, folder, monkeypatch):
    top = folder({"a.txt": "one", "b.txt": "two"})
    corpus = tk.read(top)
    (top / "b.txt").unlink()
    with pytest.raises(tk.TextkinError, match=r"On a worker: .*b\.txt is missing"):
        tk.count(corpus, scheduler=client)
    monkeypatch.setattr(clusters, "version", lambda _: "99")
    with pytest.raises(tk.TextkinError, match=f"needs textkin 99, and .* has {tk.__version__}"):
        tk.count(corpus, scheduler=client)


def test_an_unreachable_scheduler(cli, letters, monkeypatch):
    monkeypatch.setattr(clusters, "PATIENCE", 0.5)
    assert "No Dask scheduler answers" in cli("count", letters, "--scheduler", "tcp://127.0.0.1:1").err


def test_a_killed_worker_changes_nothing(tmp_path):
    values = wordlike(3000, 400)
    with started(tmp_path) as (client, workers):
        killer = threading.Thread(target=workers[0].kill)
        token = tk.core.blocks.on_progress.set(
            lambda label, done, total: label == "Finding neighbors" and done == 2 and killer.start()
        )
        try:
            found = tk.neighbors(values, p=0.5, scheduler=client)
        finally:
            tk.core.blocks.on_progress.reset(token)
        assert workers[0].wait(5) != 0
    pd.testing.assert_frame_equal(found, tk.neighbors(values, p=0.5), check_exact=True)


def test_shared_passages_and_duplicates(client, monkeypatch):
    from test_reuse import around, edited, prose

    monkeypatch.setattr("textkin.borrowing.search._WORDS_AT_ONCE", 2000)
    texts = [around(edited(prose(n % 10, 300), 0.05, n), n, 10) for n in range(40)]
    before = tasks_run(client)
    for name, table in tk.reuse(texts, scheduler=client).tables().items():
        pd.testing.assert_frame_equal(table, tk.reuse(texts, threads=1).tables()[name], check_exact=True)
    assert tasks_run(client) >= before + 5
    before, table = tasks_run(client), tk.duplicates(texts, scheduler=client)
    assert len(table) == 40
    assert table.equals(tk.duplicates(texts))
    assert tasks_run(client) > before


def test_meaning(model, client, letters, tmp_path, monkeypatch):
    here = tk.weigh(letters, model=model).matrix
    monkeypatch.setenv("TEXTKIN_CACHE", str(tmp_path))
    monkeypatch.setattr("textkin.embedding.model.Model.network", None)  # only the workers can run it
    assert (tk.weigh(letters, model=model, scheduler=client).matrix == here).all()
