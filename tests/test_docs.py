"""The docs' commands and Python are run, and every line of output that they show must be printed."""

import re
import shlex
import shutil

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
            run = cli(*shlex.split(command.removeprefix("pip install . && "))[1:])
            assert run.code == 0, run.err
            for line in shown:
                assert " ".join(line.rstrip("…").split()) in " ".join(run.out.split()), command


def test_the_reference_is_current():
    assert reference_page.PAGE.read_text("utf-8") == reference_page.page(), "Run: python tests/reference_page.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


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
