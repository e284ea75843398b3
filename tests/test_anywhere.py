"""The program as a real process, in awkward places."""

import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest

TEXTKIN = [sys.executable, "-m", "textkin"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def test_the_c_locale_and_an_accented_path(letters, tmp_path):
    top = shutil.copytree(letters, tmp_path / "mes lettres d’été")
    (top / "storm.txt").rename(top / "tempête.txt")
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    run = subprocess.run(
        [*TEXTKIN, "neighbors", top, "--to", "tempête", "-k", "1"], capture_output=True, env=environment
    )
    assert "nearest to tempête" in run.stdout.decode(), run.stderr


def test_with_nowhere_to_keep_compiled_code(letters):
    code = f"""
import numba.core.caching as caching
caching.CacheImpl._locator_classes = []
import textkin as tk
print(tk.count({str(letters)!r}).matrix.sum() > 0)"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "True\n"


@posix
def test_a_closed_pipe_is_quiet(letters):
    command = [*TEXTKIN, "count", letters, "--features", "chars", "--ngram", "1-9", "--format", "csv", "-q"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"document,term,count\n"
        process.stdout.close()
        assert process.stderr.read() == b""


@posix
@pytest.mark.parametrize("command", ["distances", "tree"])
def test_ctrl_c_leaves_nothing(tmp_path, command):
    pd.DataFrame(np.random.default_rng(0).integers(99, size=(9000, 300))).add_prefix("f").to_csv(
        tmp_path / "in.csv", index=False
    )
    words = [
        *TEXTKIN,
        command,
        "in.csv",
        "--features",
        "columns",
        "--p",
        "0.3",
        "--threads",
        "1",
        "-o",
        "out.csv",
        "-q",
    ]
    with subprocess.Popen(
        words, cwd=tmp_path, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        time.sleep(3)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) in (-signal.SIGINT, 128 + signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert os.listdir(tmp_path) == ["in.csv"]


@posix
def test_ctrl_c_is_not_lost_in_a_destructor(tmp_path):
    code = """
import signal
from textkin.core.atomic import replacing
class Interrupted:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
signal.signal(signal.SIGINT, signal.SIG_DFL)
with replacing("out.csv"):
    Interrupted()
"""
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == -signal.SIGINT
    assert not os.listdir(tmp_path)
