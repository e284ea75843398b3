import csv
import io
import os
import shutil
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


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report or an address. Any script error, or request to another place, fails the test."""
    faults = []

    def open_page(where, **options):
        if not isinstance(where, str):
            where.save(tmp_path / "report.html")
            where = (tmp_path / "report.html").as_uri()
        own = ("data:", "blob:", where.partition("?")[0])
        page = browser.new_page(**{"viewport": {"width": 1400, "height": 900}} | options)
        page.set_default_timeout(60_000)
        page.on("console", lambda message: "status of 40" in message.text or faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.goto(where)
        page.wait_for_function("document.body.dataset.shown === ''")
        return page

    yield open_page
    assert not faults
