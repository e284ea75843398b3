import base64
import gzip
import json
import re
import shutil

import pandas as pd
import pytest

import textkin as tk

VIEWS = ["Overview", "Map", "Tree", "Heatmap", "Groups", "Outliers", "Methods"]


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
    """Opens a report. Any console message or network request fails the test."""
    faults = []

    def open_page(report, **options):
        report.save(tmp_path / "report.html")
        page = browser.new_page(**{"viewport": {"width": 1400, "height": 900}} | options)
        page.set_default_timeout(10_000)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request", lambda request: request.url.startswith(("file:", "data:", "blob:")) or faults.append(request.url)
        )
        page.goto((tmp_path / "report.html").as_uri())
        settle(page)
        return page

    yield open_page
    assert not faults


def settle(page):
    page.wait_for_function("document.body.dataset.shown === location.hash")


def click(page, selector, text=None):
    page.locator(selector, has_text=text).first.click()
    settle(page)


def unpacked(report):
    shards = re.findall(r'class="shard">([^<]*)', report.html)
    return "".join(gzip.decompress(base64.b64decode(shard)).decode() for shard in shards)


def contents(report, shard=0):
    """The page's data on the corpus, or in later shards on its texts."""
    return json.loads(gzip.decompress(base64.b64decode(re.findall(r'class="shard">([^<]*)', report.html)[shard])))


def test_from_the_map_to_a_passage(visit, letters):
    page = visit(tk.report(letters, metadata=letters.with_suffix(".csv")))
    click(page, "nav a", "Map")
    canvas = page.locator("main canvas")
    first_blue_dot = """canvas => {
        const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        const at = data.findIndex((red, i) => i % 4 === 0 && (i / 4) % width < width - 120 && data[i + 2] - red > 130) / 4;
        return { x: at % width, y: Math.floor(at / width) + 3 };
    }"""
    canvas.click(position=canvas.evaluate(first_blue_dot))
    page.wait_for_url(re.compile("text="))
    settle(page)
    chosen = page.locator("aside h2").inner_text()
    nearest = tk.neighbors(letters, chosen).iloc[0]
    assert page.locator("aside tbody tr").first.inner_text().split()[:2] == [
        nearest["neighbor"],
        f"{nearest['distance']:.3f}",
    ]
    click(page, "aside tbody a")
    word = tk.explain(letters, chosen, nearest["neighbor"])["term"][0]
    assert page.locator(".joins bdi").first.inner_text() == word
    click(page, ".joins a")
    assert {mark.lower() for mark in page.locator("#passages mark").all_inner_texts()} == {word}
    assert page.locator("#passages .pair section:has(mark)").count() == 2
    page.go_back()
    settle(page)
    assert page.locator("#passages").count() == 0
    assert page.locator(".joins").count() == 1


def test_by_keyboard_on_a_dark_phone(visit, letters):
    page = visit(
        tk.report(letters, metadata=letters.with_suffix(".csv")),
        viewport={"width": 375, "height": 700},
        color_scheme="dark",
    )
    for view in VIEWS:
        click(page, "nav a", view)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.focus("#search")
    page.keyboard.type("STORM\n")
    settle(page)
    for keys in (["Tab", "Tab", "Enter"], ["Tab"] * 4 + ["Enter"]):
        for key in keys:
            page.keyboard.press(key)
        settle(page)
    assert page.locator("aside h2").inner_text() == "storm and wreck"
    assert page.locator("#passages mark").count() >= 2
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != "rgb(255, 255, 255)"


def test_presets_attribution_and_downloads(visit, letters):
    page = visit(tk.report(letters, metadata=letters.with_suffix(".csv"), label="subject", unknown="comet"))
    click(page, "nav a", "Attribution")
    assert page.locator("main tbody tr").first.inner_text().split()[:2] == ["comet", "sky"]
    click(page, "#spaces a", "style")
    click(page, "nav a", "Methods")
    assert "z-scores" in page.locator(".prose").inner_text()
    with page.expect_download() as recipe:
        page.get_by_text("TOML").click()
    shutil.copy(letters.with_suffix(".csv"), recipe.value.path().parent)
    assert tk.distances(letters, recipe=recipe.value.path()).equals(tk.distances(letters, preset="style"))
    click(page, "nav a", "Map")
    for kind, start in (("SVG", b"<svg"), ("PNG", b"\x89PNG"), ("CSV", '\ufeff"document"'.encode())):
        with page.expect_download() as download:
            page.locator("main button", has_text=kind).click()
        assert download.value.path().read_bytes().startswith(start)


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
    assert page.locator("main a:not([href^='#'])").evaluate_all("links => links.map(a => a.href)") == [
        "https://example.org/a"
    ]
    for selector in ("aside a", "aside tbody a", ".joins a"):
        click(page, selector)
    assert "<img src=x" in page.locator("#passages").inner_text()
    for view in VIEWS:
        click(page, "nav a", view)
        assert page.locator("img").count() == 0


@pytest.mark.parametrize(
    ("texts", "word"),
    [({"א": "שלום עולם יפה", "ב": "😀 שלום לכם"}, "שלום"), ({"甲": "我们喜欢中国。", "乙": "他们喜欢日本。"}, "喜欢")],
)
def test_two_texts_in_other_scripts(visit, texts, word):
    page = visit(tk.report(texts))
    for selector in ("aside a", "aside tbody a", ".joins a"):
        click(page, selector)
    assert page.locator("#passages mark").all_inner_texts() == [word, word]
    for view in VIEWS:
        click(page, "nav a", view)
        assert page.locator("main .how").count()


def test_no_passages_and_no_paths(letters, caplog):
    assert "gale found us" in unpacked(tk.report(letters))
    assert "holds excerpts" in caplog.text
    caplog.clear()
    content = unpacked(tk.report(letters, no_passages=True, metadata=letters.with_suffix(".csv"), where="year>1868"))
    assert not re.search('gale found|struck the reef|excerpt":', content)
    assert str(letters.parent) not in content
    assert "excerpts" not in caplog.text


def test_recipes_tables_and_chunks(cli, letters, folder, tmp_path):
    recipes = folder({"stems.toml": 'stem = true\nlanguage = "en"', "pairs.toml": 'ngram = "1-2"\nlsa = 4'}, "recipes")
    options = ["--recipe", recipes / "stems.toml", "--recipe", recipes / "pairs.toml", "-o", tmp_path / "r.html"]
    assert cli("report", letters, *options).code == 0
    content = unpacked(type("Page", (), {"html": (tmp_path / "r.html").read_text()}))
    assert re.findall(r'"name":"(\w+)","map"', content) == ["stems", "pairs"]
    assert "storm#2" in unpacked(tk.report(letters, chunk=40))
    assert not tk.report(pd.DataFrame({"x": [1, 2, 4], "y": [3, 1, 2]})).has_excerpts
