"""The offline page, in Chromium."""

import re
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest
from browsing import VIEWS, cells, click, find, settle, shards, unpacked
from test_reuse import prose
from test_topics import SUBJECTS, text_on

import textkin as tk
from textkin.reporting import excerpts
from textkin.reporting.names import grouping_column, names_of


@pytest.fixture(scope="module")
def many():
    """Enough texts for folded branches, bands and regions."""
    random, subjects = np.random.default_rng(0), np.repeat(SUBJECTS, [150, 100, 50, 20])
    texts = [text_on(random, each) for each in subjects]
    return tk.report(pd.DataFrame({"id": [f"t{n}" for n in range(320)], "text": texts, "genre": subjects}))


def test_from_the_map_to_a_passage(visit, letters):
    page = visit(tk.report(letters, metadata=letters.with_suffix(".csv")))
    click(page, "nav a", "Map")
    name = page.locator(".names a", has_text="storm").bounding_box()
    page.mouse.click(name["x"] - 9, name["y"] + 7)
    if "text=" not in page.url:  # its dot is on the other side
        page.mouse.click(name["x"] + name["width"] + 9, name["y"] + 7)
    settle(page)
    assert page.locator("aside h2").inner_text() == "storm"
    click(page, "aside tbody a")
    word = tk.explain(letters, "storm", "wreck")["term"][0]
    click(page, ".joins a")
    assert {mark.lower() for mark in page.locator("#passages mark").all_inner_texts()} == {word}
    assert page.locator("#passages .pair section:has(mark)").count() == 2
    page.go_back()
    settle(page)
    assert (page.locator("#passages").count(), page.locator(".joins").count()) == (0, 1)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"metric": "burrows", "mfw": 40},
        {"lsa": 4},
        {"metric": "correlation"},
        {"ngram": "1-2", "metric": "manhattan"},
    ],
)
def test_the_numbers_are_the_commands(visit, letters, settings, cli, monkeypatch):
    page = visit(tk.report(letters, **settings))
    find(page, "storm")
    for space in page.locator("#spaces a").all_inner_texts():
        click(page, "#spaces a", space)
        own = settings | ({"preset": "style"} if space.lower() == "style" else {})
        truth, shown = tk.neighbors(letters, "storm", **own), cells(page, "aside tbody tr")
        assert [row[0] for row in shown] == truth["neighbor"].tolist()
        np.testing.assert_allclose([float(row[1]) for row in shown], truth["distance"], rtol=1e-3)
        click(page, "aside tbody a")
        explained = tk.explain(letters, "storm", truth["neighbor"][0], **own).set_index("term")
        for side in ("joins", "parts"):
            words = page.locator(f".{side} bdi").all_inner_texts()
            best = explained[side].nlargest(12).loc[lambda values: values > 1e-12]
            np.testing.assert_allclose(explained[side][words][: len(best)], best, rtol=1e-9)
            counts = [f"{a} · {b}" for a, b in explained.loc[words, ["count_a", "count_b"]].values.astype(int)]
            assert page.locator(f".{side} small").all_inner_texts() == counts
        click(page, "aside a", "All its neighbors")
        click(page, "nav a", "Methods")
        monkeypatch.chdir(letters.parent)
        command = shlex.split(page.locator("main pre").inner_text())[1:]
        assert [row["neighbor"] for row in cli(*command, "--to", "storm", "--format", "csv").rows] == [
            row[0] for row in shown
        ]


def test_a_pair_stays_open_in_another_space(visit, many):
    page = visit(many)
    find(page, "t7")
    click(page, "aside tbody a")
    pair, before = page.locator("aside h2").inner_text(), page.locator("aside .how").first.inner_text()
    click(page, "#spaces a", "style")
    assert page.locator("aside h2").inner_text() == pair and page.locator(".joins li").count()
    after = page.locator("aside .how").first.inner_text()
    assert after != before and "use it less than most" in after


def test_titles_search_and_reading(visit):
    psalm = (
        "They that go down to the sea in ships, that do business in great waters; these see his wonders in the deep."
    )
    texts = {f"n{n}": f"Title Number {n}\n\n{prose(n, 300)}" for n in range(30)}
    texts["a"] = (
        f"THE CALL OF THE SEA\n\nÉté, {prose('a', 2000)} {psalm}\nFirst line of verse, Cœur,\nsecond line, cœur."
    )
    texts["b"] = f"A Log\n\n{prose('b', 3000)} {psalm} Le cœur. {prose('c', 50)}"
    page = visit(tk.report(texts, skip_lines=1))
    page.fill("#search", "title")
    assert page.locator("#matches a").count() == 30
    page.fill("#search", "coeur")
    page.wait_for_selector("#matches :text('In the texts: 2')")
    find(page, "The Call of the Sea")
    assert page.locator("aside h2").inner_text() == "THE CALL OF THE SEA"
    click(page, ".sharers a", "A Log")
    assert [each.strip() for each in page.locator("article").all_text_contents()] == [
        texts[id].split("\n", 1)[1].strip() for id in "ab"
    ]
    click(page, ".shared-list a")
    assert all(psalm[:-1] in each for each in page.locator("mark.sought").all_text_contents())
    for mark in page.locator("mark.sought").all():
        assert 0 < mark.bounding_box()["y"] < 900
    click(page, ".joins a", re.compile("c(œ|oe)ur"))
    assert page.locator("mark.word").all_text_contents() == ["Cœur", "cœur", "cœur"]
    assert page.locator("#passages footer").all_inner_texts() == [
        "1 of 2: read on",
        "2 of 2: read on",
        "1 of 1: read on",
    ]
    assert "Cœur,\nsecond" in page.locator("blockquote").first.inner_text()
    page.reload()
    settle(page)
    assert 0 < page.locator("#passages").bounding_box()["y"] < 900


def test_above_the_budget_the_page_says_what_it_left_out(visit, monkeypatch):
    monkeypatch.setattr(excerpts, "BUDGET", 30_000)
    texts = {
        "long": f"{prose(1, 9000)} zébra zébra zébra {prose(2, 9000)}",
        "short": "a zébra " * 3,
        "other": prose(3, 99),
    }
    page = visit(report := tk.report(texts))
    assert sum(len(each["text"].encode()) for each in shards(report.html)[-1]) <= 30_000
    assert page.locator(".note", has_text="only the opening").count() == 1
    find(page, "short")
    click(page, "aside tbody a", "long")
    click(page, ".joins a", "zébra")
    assert page.locator("#passages mark").all_inner_texts() == ["zébra"] * 6
    click(page, "nav a", "Read")
    assert "[…]" in page.locator("article").nth(1).text_content() and "only parts" in page.inner_text("main")


def test_the_map_names_regions_and_more_texts_as_one_zooms(visit, many):
    page = visit(many, viewport={"width": 1280, "height": 800})
    click(page, "nav a", "Map")
    assert {each[:3] for each in page.locator(".names b").all_inner_texts()} == {each[:3] for each in SUBJECTS}
    assert page.locator(".legend li").count() == 4 and page.locator(".names a").count() == 0
    page.mouse.move(
        **{side: page.locator(".names b").first.bounding_box()[side] + shift for side, shift in (("x", 60), ("y", 7))}
    )
    for _ in range(5):
        page.mouse.wheel(0, -200)
    page.wait_for_function("document.querySelectorAll('.names a').length > 5")
    page.wait_for_timeout(200)
    zoomed = page.locator(".names a").all_inner_texts()
    page.select_option("#color", "")
    settle(page)
    assert page.locator(".names a").all_inner_texts() == zoomed and page.locator(".legend").count() == 0
    page.click("text=Reset")
    page.wait_for_function("document.querySelectorAll('.names a').length === 0")


def test_large_trees_open_and_large_heatmaps_have_bands(visit, many):
    page = visit(many, viewport={"width": 1280, "height": 800})
    click(page, "nav a", "Tree")

    def texts_in_the_tree():
        folded = page.locator(".tree button").all_inner_texts()
        return page.locator(".tree a").count() + sum(int(each.split()[1]) for each in folded)

    branch = page.locator(".tree button").first
    size, node, before = (
        int(branch.inner_text().split()[1]),
        branch.get_attribute("data-node"),
        page.locator(".tree a").count(),
    )
    branch.click()
    assert page.locator(".tree a").count() == before + size and texts_in_the_tree() == 320
    page.click(f".tree circle[data-node='{node}']")
    assert page.locator(".tree a").count() == before
    click(page, "nav a", "Heatmap")
    assert {each[:3] for each in SUBJECTS} <= {each[:3] for each in page.locator("main svg text").all_text_contents()}
    click(page, "nav a", "Outliers")
    assert sorted(row[1] for row in cells(page, "main tbody tr")) == sorted(SUBJECTS * 3)
    find(page, "t7")
    for view in VIEWS:
        page.evaluate("document.querySelector('main').scrollTop = 200")
        click(page, "nav a", view)
        assert view == "Tree" or page.evaluate("document.querySelector('main').scrollTop") == 0
        assert page.evaluate(
            "[...document.querySelectorAll('main, .figure')].every(each => each.scrollWidth <= each.clientWidth)"
        )


def test_the_overview_says_what_was_found(visit, letters):
    page = visit(tk.report(letters, metadata=letters.with_suffix(".csv")))
    pair = tk.neighbors(letters, k=1).nsmallest(1, "distance").iloc[0]
    found = page.locator(".found li").all_inner_texts()
    assert (
        found[0]
        == f"The closest pair is {pair['document']} and {pair['neighbor']}, at a distance of {pair['distance']:.3g}."
    )
    assert any("ship, captain" in each for each in found) and any("100% of texts" in each for each in found)
    assert tk.outliers(letters, "subject", metadata=letters.with_suffix(".csv")).table["document"][0] in found[-1]


def test_the_overview_counts_only_texts_that_could_be_tested():
    frame = pd.DataFrame({"text": ["a b", "a c", "d e", "d f", "g"], "genre": ["x", "x", "y", "y", "y"]})
    assert "100% of the 4 texts that have a neighbor" in unpacked(tk.report(frame))


def test_by_keyboard_on_a_dark_phone(visit, letters):
    report = tk.report(letters, metadata=letters.with_suffix(".csv"))
    page = visit(report, viewport={"width": 375, "height": 700}, color_scheme="dark")
    for view in VIEWS:
        click(page, "nav a", view)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert view != "Map" or page.locator(".names a").count() >= 6
    page.keyboard.type("/STORM\n")
    settle(page)
    for key in ["Tab"] * 4 + ["Enter"]:
        page.keyboard.press(key)
    settle(page)
    assert page.locator("aside h2").inner_text() == "storm and wreck"
    page.keyboard.press("/")
    assert page.evaluate("document.activeElement.id") == "search"
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != "rgb(255, 255, 255)"


def test_presets_attribution_and_downloads(visit, letters):
    page = visit(
        tk.report(letters, metadata=letters.with_suffix(".csv"), label="subject", unknown="comet", title="Mine")
    )
    click(page, "nav a", "Attribution")
    assert cells(page, "main tbody tr")[0][:2] == ["comet", "sky"]
    truth = tk.verify(letters, "subject", "sky", "comet", metadata=letters.with_suffix(".csv"))
    assert float(cells(page, "section:has-text('Did sky write it?') tbody tr")[0][1]) == pytest.approx(
        truth["log10_lr"][0], abs=1e-3
    )
    assert page.locator("section:has-text('The evidence on sky') svg").count() == 1
    click(page, "#spaces a", "style")
    click(page, "nav a", "Methods")
    assert "z-scores" in page.locator(".prose").inner_text()
    with page.expect_download() as recipe:
        page.get_by_text("TOML").click()
    shutil.copy(letters.with_suffix(".csv"), recipe.value.path().parent)
    assert tk.distances(letters, recipe=recipe.value.path()).equals(tk.distances(letters, preset="style"))
    for view in ("Map", "Tree", "Heatmap"):
        click(page, "nav a", view)
        for kind, start in (("PNG", b"\x89PNG"), ("CSV", '\ufeff"document"'.encode()), ("SVG", b"<svg")):
            if (view, kind) != ("Tree", "CSV"):
                with page.expect_download() as download:
                    page.locator("main button", has_text=kind).click()
                assert download.value.path().read_bytes().startswith(start)
        assert download.value.suggested_filename == f"Mine-style-{view}.svg"
        assert "zscore-damped" in download.value.path().read_text()


def test_users_text_stays_text(visit):
    markup = "<img src=x onerror=console.log(1)></script>"
    frame = pd.DataFrame(
        {
            "id": [markup, "__proto__", "c", "d"],
            "title": [markup] * 4,
            "genre": [markup, markup, "'\"", "'\""],
            "link": ["javascript:console.log(2)", "https://example.org/a", None, None],
            "text": [f"shared {markup} constructor", f"{markup} shared constructor", "other words", "other things"],
        }
    )
    page = visit(tk.report(frame, title=markup))
    links = page.locator("main a:not([href^='#'])").evaluate_all("links => links.map(a => a.href)")
    assert links == ["https://example.org/a"]
    for selector in ("main [data-text='__proto__']", "aside tbody a", ".joins a"):
        click(page, selector)
    assert "<img src=x" in page.locator("#passages").inner_text()
    for view in VIEWS:
        click(page, "nav a", view)
        assert page.locator("img").count() == 0 and page.is_hidden("#message")


@pytest.mark.parametrize(
    ("texts", "word"),
    [({"א": "שלום עולם יפה", "ב": "😀 שלום לכם"}, "שלום"), ({"甲": "我们喜欢中国。", "乙": "他们喜欢日本。"}, "喜欢")],
)
def test_two_texts_in_other_scripts(visit, texts, word):
    page = visit(tk.report(texts))
    for selector in ("main tbody a", "aside tbody a", ".joins a"):
        click(page, selector)
    assert page.locator("#passages mark").all_inner_texts() == [word, word]
    for view in VIEWS:
        click(page, "nav a", view)
        assert page.locator("main .how").count() and page.is_hidden("#message")
        assert not re.search(r"\bnan\b", page.inner_text("main"), re.IGNORECASE)


def test_metadata_is_shown_as_given(visit):
    frame = pd.DataFrame(
        {"text": ["one two three", "two three four"], "price": [1241.5, 3], "isbn": [9780141439518, 1]}
    )
    page = visit(tk.report(frame, ngram="1-2"))
    assert cells(page, "section:has-text('All 2 texts') tr")[:2] == [
        ["text", "counted terms", "price", "isbn"],
        ["0: one two three", "5", "1241.5", "9780141439518"],
    ]


def test_names_and_groups_of_real_corpora(data):
    books = tk.count(data("earlyprint-1666/texts"), metadata=data("earlyprint-1666/metadata.csv"))
    assert re.fullmatch(
        r"Hydrostatical paradoxes .*… · Boyle, Robert", names_of(books, True)[books.ids.index("A28989")]
    )
    assert grouping_column(books) is None
    stories = tk.count(data("lovecraft"), skip_lines=1)
    assert names_of(stories, True)[stories.ids.index("cthulhu")] == "THE CALL OF CTHULHU"
    assert names_of(stories, False) == stories.ids


def test_no_passages_and_no_paths(letters, caplog):
    assert "gale found us" in unpacked(report := tk.report(letters))
    assert "holds the texts" in caplog.text and "University of Washington" in report.html
    caplog.clear()
    content = unpacked(tk.report(letters, no_passages=True, metadata=letters.with_suffix(".csv"), where="year>1868"))
    openings = [" ".join(path.read_text().split()[:3]) for path in letters.iterdir()]
    assert [each for each in [*openings, "gale found", str(letters.parent), '"marks"'] if each in content] == []
    assert "holds the texts" not in caplog.text


def test_recipes_tables_and_chunks(cli, letters, folder, tmp_path, visit):
    recipes = folder({"stems.toml": 'stem = true\nlanguage = "en"', "pairs.toml": 'ngram = "1-2"\nlsa = 4'}, "recipes")
    options = ["--recipe", recipes / "stems.toml", "--recipe", recipes / "pairs.toml", "-o", tmp_path / "r.html"]
    assert cli("report", letters, *options).code == 0
    page = visit((tmp_path / "r.html").as_uri())
    assert page.locator("#spaces a").all_text_contents() == ["stems", "pairs"]
    find(page, "apples")
    click(page, ".terms a", "tree")
    assert "trees" in page.locator("#passages mark").all_inner_texts()
    page = visit(tk.report(letters, chunk=40))
    find(page, "storm#2")
    click(page, "nav a", "Read")
    assert page.locator("article").text_content() == tk.read(letters, chunk=40).text("storm#2")
    click(page, "nav a", "Groups")
    assert "No metadata column" in page.inner_text("main")
    page = visit(report := tk.report(pd.DataFrame({"x": [1, 2, 4], "y": [3, 1, 2]})))
    for selector in ("main tbody a", "aside tbody a", ".words a"):
        click(page, selector)
    assert not report.has_excerpts and page.is_hidden("#message")


def test_threads_change_nothing(letters):
    one, two = (tk.report(letters, metadata=letters.with_suffix(".csv"), threads=each) for each in (1, 2))
    assert one.html == two.html


def test_meaning_stands_beside_topic_and_style(model, visit, letters):
    page = visit(tk.report(letters, model=model))
    assert page.locator("#spaces a").all_text_contents() == ["meaning", "topic", "style"]
    find(page, "storm")
    assert float(cells(page, "aside tbody tr")[0][1]) == pytest.approx(
        tk.neighbors(letters, "storm", model=model)["distance"][0], 1e-3
    )
    click(page, "aside tbody a")
    assert "do not add up" in page.inner_text("aside")


def test_the_command_names_questioned_files_without_their_folder(letters, folder):
    private = folder({"a.txt": "The ship lost her mast in the gale.", "b.txt": "The moon was full."}, "private")
    for unknown in (private / "a.txt", sorted(private.iterdir())):
        content = unpacked(tk.report(letters, metadata=letters.with_suffix(".csv"), label="subject", unknown=unknown))
        assert "--unknown a.txt" in content and "private" not in content
