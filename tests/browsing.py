"""What the tests of the page do in a browser."""

import base64
import gzip
import json
import re

VIEWS = ["Overview", "Read", "Map", "Tree", "Heatmap", "Groups", "Outliers", "Methods"]


def settle(page):
    page.wait_for_function("document.body.dataset.shown === location.hash")


def click(page, selector, text=None):
    page.locator(selector, has_text=text).first.click()
    settle(page)


def find(page, typed):
    """Choose the first text that the search lists."""
    page.fill("#search", typed)
    click(page, "#matches a")


def cells(page, selector):
    return page.locator(selector).evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.innerText))")


def shards(html):
    return [json.loads(gzip.decompress(base64.b64decode(each))) for each in re.findall(r'class="shard">([^<]*)', html)]


def unpacked(report):
    return json.dumps(shards(report.html), ensure_ascii=False)


def views(report):
    """By space and name, as in topic/map."""
    corpus, *rest = shards(report.html)
    return dict(zip(corpus["viewShards"], rest, strict=False))
