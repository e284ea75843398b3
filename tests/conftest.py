import csv
import io
import os
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from textkin.cli.main import main

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("TEXTKIN_DATA", ROOT.parent / "shared" / "data"))


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """The path of a real corpus or reference file, which is unpacked on first use."""
    unpacked = tmp_path_factory.mktemp("corpora")

    def find(name):
        if (DATA / name).exists():
            return DATA / name
        top = name.split("/")[0]
        if not (DATA / f"{top}.tar.xz").exists():
            pytest.skip(f"{top} is not in {DATA}; set TEXTKIN_DATA to the folder of corpora")
        if not (unpacked / top).exists():
            with tarfile.open(DATA / f"{top}.tar.xz") as archive:
                archive.extractall(unpacked, filter="data")
        return unpacked / name

    return find


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """No test touches the user's own cache of vectors."""
    os.environ["TEXTKIN_CACHE"] = str(tmp_path_factory.mktemp("vectors"))


@pytest.fixture(scope="session")
def model():
    """The name of a real small model."""
    if not os.environ.get("TEXTKIN_TEST_MODELS"):
        pytest.skip("it downloads a model; install the meaning extra, and set TEXTKIN_TEST_MODELS=1")
    return "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture
def letters():
    return ROOT / "examples" / "letters"


@pytest.fixture
def folder(tmp_path):
    """Write {name: text or bytes} into a folder."""

    def write(files, name="texts"):
        for path, content in files.items():
            file = tmp_path / name / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        assert self.code == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out)))


@pytest.fixture
def cli(capsys, monkeypatch):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["textkin", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Run(stop.value.code, *capsys.readouterr())

    return run
