"""The live page, in Chromium and Firefox, and its server."""

import http.client
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
from browsing import VIEWS, cells, click, find, settle, shards

import textkin as tk
from textkin.core.blocks import tracked
from textkin.reporting import contents, sections
from textkin.serving import uploads
from textkin.serving.session import Session


@pytest.fixture
def live(letters):
    with tk.explore(letters, metadata=letters.with_suffix(".csv"), no_browser=True) as explorer:
        yield explorer


@pytest.fixture
def empty():
    with tk.explore(no_browser=True) as explorer:
        yield explorer


def request(url, path, body=b"{}", method="POST", **headers):
    place = urlsplit(url)
    connection = http.client.HTTPConnection(place.netloc, timeout=60)
    connection.request(method, path.format(token=place.query), body, headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def neighbors_shown(page):
    return [(row[0], float(row[1])) for row in cells(page, "aside tbody tr")]


def assert_neighbors(page, truth):
    names, distances = zip(*neighbors_shown(page), strict=True)
    assert list(names) == truth["neighbor"].tolist()
    np.testing.assert_allclose(distances, truth["distance"], rtol=1e-3)


def test_the_two_pages_show_the_same(visit, live, letters):
    pages = visit(live.url), visit(tk.report(letters, metadata=letters.with_suffix(".csv")))
    for page in pages:
        find(page, "storm")
        page.wait_for_selector("aside td:nth-child(4):has-text('%')")
    assert cells(pages[0], "aside tbody tr") == cells(pages[1], "aside tbody tr")
    for page in pages:
        click(page, "aside tbody a")
        click(page, ".joins a")
    assert pages[0].inner_text("#passages") == pages[1].inner_text("#passages")
    for view in VIEWS[1:-1]:
        for page in pages:
            click(page, "nav a", view)
        assert pages[0].inner_text("main section") == pages[1].inner_text("main section")


def test_settings_a_mistake_and_the_command(visit, live, letters, cli):
    page, settings = visit(live.url), {"metadata": letters.with_suffix(".csv")}
    find(page, "storm")
    for name, value in {
        "stop_words": "en",
        "where": "subject!=sky",
        "mfw": "60",
        "metric": "manhattan",
        "preset": "style",
    }.items():
        if name in ("where", "mfw"):
            page.fill(f"[name={name}]", value)
            page.keyboard.press("Enter")
        else:
            page.select_option(f"[name={name}]", value)
        settle(page)
        assert_neighbors(page, tk.neighbors(letters, "storm", **(settings := settings | {name: value})))
    before = page.url, neighbors_shown(page)
    page.fill("[name=where]", "subjct=sea")
    page.keyboard.press("Enter")
    page.wait_for_selector("#message:has-text(\"Did you mean 'subject'\")")
    settle(page)
    assert (page.url, neighbors_shown(page)) == before and page.input_value("[name=where]") == "subjct=sea"
    for view in ("Map", "Tree", "Heatmap", "Groups", "Outliers"):
        click(page, "nav a", view)
        rows = cli(*shlex.split(page.text_content("main pre"))[1:], "--format", "csv").rows
    assert [row["document"] for row in rows] == [row[0] for row in cells(page, "main tbody tr")]
    with page.expect_download() as saved:
        page.click("text=Save as a report")
    shutil.copy(saved.value.path(), copy := saved.value.path().with_suffix(".html"))
    offline = visit(copy.as_uri())
    find(offline, "storm")
    assert neighbors_shown(offline) == before[1]
    with page.expect_download() as saved:
        page.click("text=Save without texts")
    assert "gale found" not in json.dumps(shards(saved.value.path().read_text()))


def test_any_pair_a_struck_word_and_a_pasted_text(visit, live, letters):
    page = visit(live.url)
    page.fill("#search", "Jupiter")
    page.wait_for_selector("#matches :text('In the texts')")
    assert set(page.locator("#matches a").all_inner_texts()) == set(tk.kwic(letters, "jupiter")["document"])
    find(page, "storm")
    page.click("text=Compare with…")
    find(page, "frost")
    assert f"Distance {tk.explain(letters, 'storm', 'frost').attrs['distance']:.4g}:" in page.inner_text("aside")
    click(page, "aside a", "All its neighbors")
    word = page.inner_text(".terms bdi")
    click(page, ".terms .strike")
    assert_neighbors(page, tk.neighbors(letters, "storm", exclude=[word]))
    ranks = tk.neighbors(letters, "storm").set_index("neighbor")["rank"]
    assert all(int(row[4]) == ranks[row[0]] for row in cells(page, "aside tbody tr"))
    click(page, ".struck a")
    click(page, "nav a", "Ask")
    page.fill("textarea", text := "The captain saw the mast break in the gale, and the crew took in the sail.")
    page.click("text=Find its neighbors")
    page.wait_for_selector("#answer tbody")
    assert [row[0] for row in cells(page, "#answer tbody tr")] == tk.neighbors(letters, text=text)["neighbor"].tolist()
    for button, unknown in (("main :text('Who wrote it?')", {"your text": text}), ("text=Who wrote “storm”?", "storm")):
        page.click(button)
        truth = tk.attribute(letters, "subject", unknown, metadata=letters.with_suffix(".csv")).iloc[0]
        page.wait_for_selector(f"#answer td:has-text('{truth['document']}')")
        row = cells(page, "#answer tbody tr")[0]
        assert row[1] == truth["candidate"] and truth["verdict"] in row
        page.wait_for_selector("#answer .figure svg")
    page.click("text=Who wrote all that are marked “sea”?")
    page.wait_for_selector("#answer td:has-text('wreck')")
    assert {row[1] for row in cells(page, "#answer section:first-child tbody tr")} <= {"garden", "sky"}


@pytest.mark.parametrize("way", ["files", "folder", "zip", "drop", "example"])
def test_the_ways_in(visit, empty, letters, tmp_path, way):
    page, inputs = visit(empty.url), "#drop-texts input"
    if way == "files":
        page.locator(inputs).first.set_input_files(sorted(letters.iterdir()))
    elif way == "folder":
        page.locator(inputs).last.set_input_files(letters)
    elif way == "zip":
        page.locator(inputs).first.set_input_files(shutil.make_archive(tmp_path / "a", "zip", letters))
    elif way == "drop":
        dropped = page.evaluate_handle(
            "files => { const all = new DataTransfer(); for (const [name, text] of files) all.items.add(new File([text], name)); return all; }",
            [[path.name, path.read_text()] for path in letters.iterdir()],
        )
        page.dispatch_event("#drop-texts", "drop", {"dataTransfer": dropped})
    page.set_input_files("#drop-metadata input", letters.with_suffix(".csv"))
    page.click("text=Open the example" if way == "example" else "#start")
    page.wait_for_selector(".found :text('has the same subject')")
    find(page, "storm")
    assert_neighbors(page, tk.neighbors(letters, "storm"))
    folder = empty._app.uploads.folder
    assert str(folder) not in page.text_content("main")
    empty.stop()
    assert not folder.exists()


def test_a_bad_drop_keeps_what_was_open(visit, live):
    page = visit(live.url)
    page.click("text=Open…")
    page.locator("#drop-texts input").first.set_input_files({"name": "a.json", "mimeType": "", "buffer": b"{"})
    page.click("#start")
    page.wait_for_selector("#message:has-text('a.json')")
    assert "textkin-" not in page.inner_text("#message") and not any(live._app.uploads.folder.iterdir())
    click(page, "nav a", "Tree")
    assert page.locator(".tree a").count() == 9


def test_long_work_shows_its_progress_and_stops(visit, live, monkeypatch):
    steps, ended = [], threading.Event()

    def slow(space):
        try:
            for step in tracked(range(600), "Running t-SNE"):
                time.sleep(0.05)
                steps.append(step)
        finally:
            ended.set()

    page = visit(live.url)
    with monkeypatch.context() as patch:
        patch.setattr(sections, "map_of", slow)
        page.click("nav a:has-text('Map')")
        page.wait_for_selector("#busy:has-text('Running t-SNE')")
        page.click("#cancel")
        assert ended.wait(5) and len(steps) < 600
    page.wait_for_selector(".found")
    assert page.inner_text("#message") == "Cancelled." and page.is_hidden("#busy")
    click(page, "nav a", "Map")
    assert page.locator(".names a").count()


def test_only_its_own_page_is_answered(live):
    question = json.dumps({"question": "corpus"})
    assert request(live.url, "/ask?{token}", question)[0] == 200
    assert (
        request(live.url, "/ask", question)[0]
        == request(live.url, "/?token=é".replace("é", "%C3%A9"), method="GET")[0]
        == 403
    )
    assert request(live.url, "/ask?{token}", question, Host="example.org")[0] == 403
    assert request(live.url, "/ask?{token}", question, Origin="http://example.org")[0] == 403
    with tk.explore(no_browser=True) as other:
        assert urlsplit(other.url).query != urlsplit(live.url).query and urlsplit(other.url).hostname == "127.0.0.1"


def test_the_page_cannot_name_a_file(live, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("swordfish")
    for name in ("stop_words", "metadata", "vocabulary", "recipe", "exclude"):
        status, answer = request(
            live.url, "/ask?{token}", json.dumps({"question": "corpus", "settings": {name: str(secret)}})
        )
        assert "swordfish" not in answer and (status == 400 or name == "exclude")
    own = {"serial": json.loads(request(live.url, "/ask?{token}", '{"question": "corpus"}')[1])["serial"]}
    for body, message in (
        ("[", "no question"),
        (json.dumps(own | {"question": "_rows"}), "cannot ask"),
        (json.dumps(own | {"question": "text", "arguments": ["topic", 99]}), "no such text"),
    ):
        assert message in request(live.url, "/ask?{token}", body)[1]


def test_uploads_stay_in_their_folder_and_limits(empty, monkeypatch, letters, tmp_path):
    for name in ("../a.txt", "texts/../../a.txt", f"{tmp_path}/a.txt", ""):
        assert request(empty.url, f"/upload?{{token}}&batch=a&name={name}", b"words")[0] == 400
    tk.index(letters, tmp_path / "a.textkin")
    request(empty.url, "/upload?{token}&batch=a&name=texts/a.zip", (tmp_path / "a.textkin").read_bytes())
    assert "An index is opened when you start" in request(empty.url, "/open?{token}", '{"batch": "a"}')[1]
    monkeypatch.setattr(uploads, "MOST_BYTES", 1000)
    assert request(empty.url, "/upload?{token}&batch=b&name=texts/a.txt", b"x" * 600)[0] == 200
    assert "takes up to" in request(empty.url, "/upload?{token}&batch=b&name=texts/b.txt", b"x" * 600)[1]
    assert not any(empty._app.uploads.folder.iterdir())


@pytest.mark.skipif(os.name == "nt", reason="signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_command_removes_uploads_when_it_stops(tmp_path, stop):
    command = [sys.executable, "-m", "textkin", "explore", "--no-browser"]
    with subprocess.Popen(
        command, env=os.environ | {"TMPDIR": str(tmp_path)}, stdout=subprocess.PIPE, text=True
    ) as process:
        url = process.stdout.readline().split()[-1]
        assert request(url, "/upload?{token}&batch=a&name=texts/a.txt", b"words")[0] == 200
        assert list(tmp_path.rglob("a.txt"))
        process.send_signal(stop)
        assert process.wait(20) == 0
    assert not any(tmp_path.iterdir())


def test_an_unused_flag_is_refused(cli, letters):
    assert "--lsa-unscaled would not be used" in cli("explore", letters, "--lsa-unscaled", "--no-browser").err


def test_the_main_path_in_firefox(live, letters, tmp_path):
    if not (firefox := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not on the PATH")
    from marionette import Marionette

    tk.report(letters).save(tmp_path / "report.html")
    with Marionette(firefox, tmp_path) as browser:
        for url in (live.url, (tmp_path / "report.html").as_uri()):
            browser.open(url)
            for selector in (
                "[data-name=map]",
                ".names a[title=storm]",
                "aside tbody a",
                ".joins a",
                "[data-name=read]",
            ):
                browser.click(selector)
            word = tk.explain(letters, "storm", "wreck")["term"][0]
            assert {each.lower() for each in browser.texts("article mark")} == {word}
            for view in ("tree", "heatmap", "outliers"):
                browser.click(f"[data-name={view}]")
                assert browser.texts("main svg") and browser.texts("#message") == [""]


def choose(page, **files):
    files = [{"name": name.replace("_", "."), "mimeType": "", "buffer": text.encode()} for name, text in files.items()]
    page.locator("#drop-texts input").first.set_input_files(files)


def test_files_add_up_and_another_tab_is_told(visit, live):
    other, page = visit(live.url), visit(live.url)
    page.click("text=Open…")
    choose(page, a_txt="red fox runs", bad_json="{")
    choose(page, b_txt="red fox sleeps")
    page.click("#start")
    page.check("#options [type=checkbox]")
    page.click("#start")
    page.wait_for_selector(".found :text('a and b')")
    assert page.text_content("main pre") == "textkin neighbors YOUR_FILES --skip-bad"
    other.click("main tbody a")
    other.wait_for_selector("#message:has-text('in another tab')")
    assert other.is_hidden("aside")


@pytest.mark.parametrize("is_live", [True, False])
def test_a_search_opens_at_its_word(visit, live, letters, is_live):
    page = visit(live.url if is_live else tk.report(letters))
    page.fill("#search", "sail*")
    page.wait_for_selector("#matches :text('In the texts')")
    assert set(page.locator("#matches a").all_inner_texts()) == set(tk.kwic(letters, "sail*")["document"])
    click(page, "#matches a", "wreck")
    assert page.locator("mark.word").all_inner_texts() == ["sail", "sailors"] and page.inner_text(".sought") == "sail"
    click(page, ".next")
    assert page.inner_text(".sought") == "sailors"


def test_authorship_goes_by_the_filter_alone_and_doubts_a_label(visit, letters):
    facts = pd.read_csv(letters.with_suffix(".csv")).replace({"garden": "disputed"})
    with tk.explore(letters, metadata=facts, no_browser=True) as explorer:
        page = visit(explorer.url)
        page.goto(f"{explorer.url}#view=ask&text=frost&mfw=5&stop_words=en")
        page.click("text=Who wrote “frost”?")
        page.wait_for_selector("#answer .note:has-text('Taken as an author: disputed')")
        row, truth = cells(page, "#answer tbody tr")[0], tk.attribute(letters, "subject", "frost", metadata=facts)
        assert float(row[2]) == pytest.approx(truth["probability"][0], 1e-3) and row[4].startswith(
            truth["candidate"][1]
        )
        page.goto(f"{explorer.url}#text=frost&where=subject!%3Ddisputed")
        page.wait_for_selector("aside:has-text('frost is not among these texts')")
        page.goto(f"{explorer.url}#preset=style&metric=burrows")
        page.wait_for_selector("#message:has-text('weights of its own')")


@pytest.mark.parametrize("is_live", [True, False])
def test_both_pages_search_alike(visit, is_live):
    texts = {
        "a": "Le Cœur de l’été. The old,\nOLD sea was 東京都 here.",
        "b": "The sea was old, and ete was a coeur.",
        "c": "Oldest seas of Łódź.",
    }
    with tk.explore(texts, stop_words="en", no_browser=True) as explorer:
        page = visit(explorer.url if is_live else tk.report(texts, stop_words="en"))
        found = {"coeur ÉTÉ": "ab", "the": "ab", "lodz": "c", "東京": "a", '"old* sea*"': "ac", "“old sea” the": "a"}
        for typed, ids in found.items():
            page.fill("#search", typed)
            page.wait_for_selector("#matches :text('In the texts')")
            assert page.locator("#matches div:last-of-type a").evaluate_all("all => all.map(a => a.title)") == list(ids)
        click(page, "#matches div:last-of-type a")
        assert page.locator("mark.word").all_inner_texts() == ["The", "OLD sea"]


def test_the_filter_knows_lengths_and_messages_name_fields(visit, live, letters):
    page, lengths = visit(live.url), tk.count(letters).lengths
    page.fill("[name=where]", condition := f"words>{np.median(lengths):.0f}")
    page.keyboard.press("Enter")
    page.wait_for_selector("section:has-text('All 4 texts')")
    longest = np.array(tk.read(letters).ids)[lengths > np.median(lengths)].tolist()
    for source in (letters, tk.read(letters), tk.count(letters, stop_words="en")):
        assert tk.weigh(source, where=condition).ids == longest
    page.fill("[name=where]", "words>9000")
    page.keyboard.press("Enter")
    page.wait_for_selector("#message:has-text('No text matches the filter “words>9000”')")


def test_a_large_corpus_says_that_it_was_not_checked(visit, letters, monkeypatch):
    monkeypatch.setattr(contents, "MOST_TEXTS", 8)
    with tk.explore(letters, no_browser=True) as explorer:
        assert "run textkin check" in visit(explorer.url).inner_text("main")


def test_attribute_doubts_a_label_too(letters):
    facts = pd.read_csv(letters.with_suffix(".csv")).replace({"garden": "Anon."})
    found = tk.attribute(letters, "subject", "comet", metadata=facts)
    assert any(each.startswith("Taken as an author: Anon.") for each in found.attrs["notices"])


def test_a_row_is_the_same_text_in_every_space():
    texts, vectors = ["😢", "red fox", "red hen", "old fox"], [[1, 0], [1, 1], [0, 1], [2, 1]]
    frame = pd.DataFrame({"id": list("abcd"), "text": texts, "v": vectors})
    opened = Session(frame, {"vector_column": "v"}, "Corpus").under({})
    assert [opened.contents.space(name).ids for name in ("meaning", "topic", "style")] == [list("bcd")] * 3
    assert "left out of comparisons: a." in opened.notes[0]
