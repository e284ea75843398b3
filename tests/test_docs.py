"""The docs' commands and Python are run, and every line of output that they show must be printed."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest
import reference_page
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
CORPORA = r"earlyprint-1666|theatre-classique|lovecraft|frequency-tables|federalist|feeds"


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("```(console|python)", page.read_text("utf-8"))],
    ids=lambda page: page.stem,
)
def test_a_page_does_what_it_shows(page, cli, data, tmp_path, monkeypatch, request):
    text = page.read_text("utf-8")
    if re.search(r"^\$ .*--preset meaning", text, re.MULTILINE):
        request.getfixturevalue("model")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for name in set(re.findall(rf"textkin \w+ ({CORPORA})", text)):
        (tmp_path / name).symlink_to(data(name))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")  # where two columns of text wrap
    for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(code, {})
    for block in re.findall(r"```console\n(.*?)```", text, re.DOTALL):
        for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, *shown = step.splitlines()
            if command.startswith("cd "):
                monkeypatch.chdir(command.removeprefix("cd "))
                continue
            run = cli(*shlex.split(command.removeprefix("pip install . && "))[1:])
            is_mistake = any(line.startswith("Error:") for line in shown)
            assert run.code == (2 if is_mistake else 0), run.err
            printed = " ".join((run.err if is_mistake else run.out).split())
            for line in shown:
                assert " ".join(line.rstrip("…").split()) in printed, command


def test_the_reference_is_current():
    assert reference_page.PAGE.read_text("utf-8") == reference_page.page(), "Run: python tests/reference_page.py"


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md", ROOT / "examples/README.md"], ids=lambda p: p.stem)
def test_links_lead_somewhere(page):
    dead = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            dead.append((path, anchor))
    assert dead == []


@pytest.mark.parametrize("picture", sorted((ROOT / "docs/pictures").iterdir()), ids=lambda picture: picture.stem)
def test_a_picture_is_small_and_stands_by_its_command(picture):
    (text,) = [text for page in PAGES if f"pictures/{picture.name})" in (text := page.read_text("utf-8"))]
    assert f"-o {picture.name}" in text
    assert picture.stat().st_size < 80_000


def test_the_tutorials_script_cuts_the_federalist_into_its_papers(data, tmp_path):
    def files(top):
        return {path.relative_to(top): path.read_text("utf-8").strip() for path in top.rglob("*.*")}

    def split(book):
        (tmp_path / "book.txt").write_text(book, "utf-8", newline="\r\n")
        script = ROOT / "docs/tutorials/split_federalist.py"
        return subprocess.run([sys.executable, script, "book.txt"], cwd=tmp_path, capture_output=True, text=True)

    papers = [
        f"FEDERALIST No. {int(path.stem)}\n\nA Title\n\nHAMILTON\n\n{path.read_text('utf-8')}\n\n"
        for path in sorted(data("federalist/papers").iterdir())
    ]
    assert "84 papers" in split("".join(papers[1:])).stderr
    assert not (tmp_path / "federalist").exists()
    split("".join(["A header\n", *papers, "*** END OF THE PROJECT GUTENBERG EBOOK ***\nA license"]))
    assert files(tmp_path / "federalist") == files(data("federalist"))


def test_the_notebook_runs(model, data, tmp_path):
    import nbclient
    import nbformat

    (tmp_path / "banking77").symlink_to(data("banking77"))
    notebook = nbformat.read(ROOT / "docs" / "tutorials" / "short-texts.ipynb", 4)
    check = """
assert copies["group"].nunique() > 0 and len(distinct) < len(questions)
assert found.table["topic"].nunique() == 12 and agreement > 0.6
assert (hits["category"] == "terminate_account").all()
assert matches["neighbor"].isna().tolist() == [False, False, True]
"""
    notebook.cells.append(nbformat.v4.new_code_cell(check))
    nbclient.NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
