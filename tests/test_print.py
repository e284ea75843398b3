"""Charts and the page, as they reach paper and small screens."""

import io
import re

import numpy as np
import pandas as pd
import pypdfium2
import pytest
from authors import KNOWN, written
from browsing import cells, click, views
from lxml import etree
from PIL import Image
from test_reuse import prose

import textkin as tk
from textkin.charts import matrices, syllables, theme
from textkin.charts.chart import Chart
from textkin.reporting import overview


def labels(chart):
    return ["".join(each.itertext()) for each in etree.fromstring(chart.render("svg")).iter("{*}text")]


def gray(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("L"))


def table(groups, each=2, **columns):
    ids = range(groups * each)
    return pd.DataFrame({"text": [prose(n, 60) for n in ids], "genre": [f"g{n // each}" for n in ids], **columns})


def downloaded(page, section, kind):
    with page.expect_download() as download:
        page.locator(f"section:has-text('{section}') button", has_text=kind).first.click()
    return " ".join(etree.parse(download.value.path()).getroot().itertext())


def test_what_is_cut_or_sampled_is_said_also_in_downloads(visit, monkeypatch):
    monkeypatch.setattr(overview, "ALL_PAIRS_UP_TO", 100)
    page = visit(tk.report(table(70)))
    for view, section, said in (
        ("Overview", "All distances", "a random sample of"),
        ("Groups", "Groups by genre", "60 largest of 70 groups"),
        ("Outliers", "Distance to the average", "first 60 groups"),
    ):
        click(page, "nav a", view)
        assert said in page.inner_text("main") and said in downloaded(page, section, "SVG")
    assert "60 largest groups" in " ".join(labels(tk.chart(tk.groups(table(70), "genre"))))


def test_the_one_distance_of_two_texts_is_drawn_where_it_is():
    texts = {"a": "red fox runs far", "b": "red fox sleeps"}
    (bar,) = [
        each
        for each in views(tk.report(texts))["topic/overview"]["blocks"][1]["figure"]["data"]["values"]
        if each["pairs"]
    ]
    assert bar["from"] <= tk.distances(texts).iloc[0, 1] <= bar["to"] < bar["from"] + 0.11 and bar["pairs"] == 1


def test_a_printed_view_is_whole(visit):
    page = visit(tk.report(table(5, 9)), viewport={"width": 1280, "height": 500})
    for view in ("Overview", "Tree"):
        click(page, "nav a", view)
        printed = " ".join(each.get_textpage().get_text_range() for each in pypdfium2.PdfDocument(page.pdf()))
        letters = "".join(printed.split())
        assert all(f"{n}:{prose(n, 60).split()[0]}" in letters for n in range(45)) and "Heatmap" not in letters


def test_two_fingers_zoom_the_map(visit):
    page = visit(tk.report(KNOWN), viewport={"width": 375, "height": 700}, has_touch=True)
    click(page, "nav a", "Map")
    page.locator(".map").scroll_into_view_if_needed()

    def places():
        return page.locator(".names a").evaluate_all("all => all.map(a => [a.title, a.getBoundingClientRect().top])")

    box, before, fingers = page.locator(".map").bounding_box(), dict(places()), page.context.new_cdp_session(page)
    y = min(before.values(), key=lambda top: abs(top - box["y"] - box["height"] / 2)) + 7
    name = page.locator(f".names a[title='{next(id for id, top in before.items() if top + 7 == y)}']").bounding_box()
    x = name["x"] + 5 + (40 if name["x"] < 180 else -40)  # so that a finger starts on that name
    for step, apart in (("touchStart", 40), ("touchMove", 50), ("touchMove", 60)):
        points = [{"x": x + side * apart, "y": y, "id": side + 1} for side in (-1, 1)]
        fingers.send("Input.dispatchTouchEvent", {"type": step, "touchPoints": points})
    fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_timeout(300)
    both = pd.DataFrame({"before": before, "after": dict(places())}).dropna()
    assert np.polyfit(both["before"], both["after"], 1)[0] == pytest.approx(1.5, abs=0.15)
    page.locator(".names a").first.tap()
    page.wait_for_selector("aside h2")


def test_one_error_among_many_shows_in_gray():
    confusion = pd.DataFrame(np.diag([50] * 20) + np.eye(20, k=5, dtype=int))
    svg = Chart(theme.titled(matrices.matrix(confusion, "", "", "texts", "d"), ""), None).render("svg").decode()
    red, green, blue = map(int, re.search(r'texts: 1"[^>]*fill="rgb\((\d+), (\d+), (\d+)', svg).groups())
    assert 0.299 * red + 0.587 * green + 0.114 * blue < 205


def test_the_two_colors_of_a_box_plot_have_a_key():
    shown = labels(tk.chart(tk.outliers(table(3, 6), "genre", centroid="g0")))
    assert {"its own centroid", "another centroid"} <= set(shown)


def test_years_have_no_commas_and_a_legend_stays_short():
    frame = table(53, 1, year=range(1600, 1653))
    frame = pd.concat([frame, *[frame.head(3)] * 40], ignore_index=True)
    by_year = labels(tk.chart(tk.map(frame, color="year")))
    assert "1600" in by_year and not any(re.search(r"1,6\d\d", each) for each in by_year)
    assert not any(re.search(r"1,6\d\d", each) for each in labels(tk.chart(tk.topics(frame, 2, by="year"))))
    legend = [each for each in labels(tk.chart(tk.map(frame, color="genre"))) if re.fullmatch(r"g\d+|\(others\)", each)]
    assert {"g0", "g1", "g2"} <= set(legend) and legend[-1] == "(others)" and len(legend) <= 15


def test_a_feed_goes_by_its_titles(visit, tmp_path):
    items = "".join(
        f"<item><title>Post {n}</title><guid>urn:{n}</guid><description>{prose(n, 50)}</description></item>"
        for n in range(4)
    )
    (tmp_path / "news.rss").write_text(f'<rss version="2.0"><channel><title>News</title>{items}</channel></rss>')
    page = visit(tk.report(tmp_path / "news.rss"))
    assert [row[0] for row in cells(page, "section:has-text('All 4 texts') tbody tr")] == [
        f"Post {n}" for n in range(4)
    ]


@pytest.mark.parametrize("align", ["left", "right"])
@pytest.mark.parametrize("text", ["हिन्दी की कहानियाँ और साहित्य", "தமிழ் கோவில் சொல்", "বাংলা সাহিত্যের ইতিহাস"])
def test_indic_labels_are_as_wide_as_in_a_browser(browser, text, align):
    if syllables._font("Tamil") is None:
        pytest.skip("no font for Indic scripts is installed")
    mark = {"type": "text", "text": text, "align": align, "fontSize": 20}
    chart = Chart({"data": {"values": [{}]}, "width": 800, "mark": mark, "view": {"stroke": None}}, None)
    page = browser.new_page()
    page.set_content(chart.render("svg").decode())

    def ink(png, pixels_a_point):
        picture = gray(png)
        return (np.flatnonzero((picture < 128).any(axis=0))[[0, -1]] - picture.shape[1] / 2) / pixels_a_point

    np.testing.assert_allclose(ink(chart.render("png"), 200 / 72), ink(page.locator("svg").screenshot(), 1), atol=5)


def test_rolling_names_each_band_inside_it():
    known = {f"{author}_{n}": written(author, n, 3000) for author in "AB" for n in range(3)}
    found = tk.rolling(known, "author", {"x": f"{written('A', 9, 3000)} {written('B', 9, 3000)}"}, window=600)
    shown = labels(tk.chart(found))
    assert shown.count("A") > 1 and shown.count("B") > 1  # once in the legend


def test_the_chart_of_an_attribution_keeps_its_cautions():
    table = tk.attribute(KNOWN, "author", {"x": written("A", 9, 60)})
    assert table["caution"][0] and "".join(table["caution"][0].split()) in "".join(labels(tk.chart(table))).replace(
        " ", ""
    )
