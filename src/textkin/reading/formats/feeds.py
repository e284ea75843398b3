"""RSS, Atom and JSON Feed: one document for each post."""

import email.utils
import io
import re
from dataclasses import replace
from typing import Any
from urllib.parse import unquote, urlsplit

import feedparser
import pandas as pd

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.reading.decoding import decode_file
from textkin.reading.files import File, is_url, split_suffix
from textkin.reading.formats.html import text_of_fragment
from textkin.reading.formats.xml import parse_xml, serialized
from textkin.reading.grid import Table
from textkin.reading.tags import tags_in


def read_feed(file: File, reading: Reading) -> Table:
    # feedparser would pass over a malformed feed's faults in silence, so it gets only what lxml accepts.
    decoded = decode_file(file, reading)
    markup = serialized(parse_xml(decoded.utf8, file.path, "utf-8"))
    headers = {"content-type": "application/xml; charset=utf-8"} | (
        {"content-location": file.path} if is_url(file.path) else {}
    )
    parsed = feedparser.parse(
        io.BytesIO(markup), sanitize_html=False, resolve_relative_uris=False, response_headers=headers
    )
    has_more = any(link.get("rel") in ("next", "prev-archive") for link in parsed.feed.get("links", []))
    # Only in Atom is the feed's author that of its posts.
    author = parsed.feed.get("author") if parsed.get("version", "").startswith("atom") else None
    table = _table([_post(entry, author, file.path) for entry in parsed.entries], file.path, has_more)
    return replace(table, notes=(*decoded.notes, *table.notes))


def table_of_json_feed(feed: dict[str, Any], origin: str) -> Table:
    items = feed.get("items")
    posts = [
        _json_post(item, feed, origin) for item in (items if isinstance(items, list) else []) if isinstance(item, dict)
    ]
    return _table(posts, origin, bool(feed.get("next_url")))


def _table(rows: list[dict[str, Any]], origin: str, has_more: bool) -> Table:
    if not rows:
        raise TextkinError(f"The feed {origin} has no posts. Check that it is the right one.")
    posts = pd.DataFrame(rows, range(1, len(rows) + 1))
    if "id" not in posts or posts["id"].isna().any():
        posts = posts.drop(columns="id", errors="ignore")
        posts.insert(0, "id", _ids(posts["link"].tolist()))
    table = Table(posts.dropna(axis=1, how="all"), origin, row_word="post", text_columns=("text",))
    return table.noting("left out", "the feed goes on in further pages, which are not read") if has_more else table


def _post(entry: Any, feed_author: str | None, origin: str) -> dict[str, Any]:
    bodies = [*entry.get("content", []), entry.get("summary_detail")]
    tags = [tag.get("term") or tag.get("label") for tag in entry.get("tags", [])]
    return {
        "text": next(filter(None, (_plain(body, origin) for body in bodies)), ""),
        "title": " ".join(_plain(entry.get("title_detail"), origin).split()) or None,
        "link": entry.get("link") or None,
        "author": entry.get("author") or feed_author or None,
        "date": _day(dict(entry)),
        "tags": [tag.strip() for tag in tags if tag] or None,
    }


def _day(entry: dict[str, Any]) -> str | None:
    """The day where the post was written. feedparser's own is that of Greenwich."""
    written = entry.get("published") or entry.get("updated") or ""
    if day := re.match(r"\d{4}-\d\d-\d\d", written):
        return day[0]
    parts = email.utils.parsedate(written) or entry.get("published_parsed") or entry.get("updated_parsed")
    return "{:04}-{:02}-{:02}".format(*parts) if parts else None


def _json_post(item: dict[str, Any], feed: dict[str, Any], origin: str) -> dict[str, Any]:
    def string(name: str) -> str:
        return value if isinstance(value := item.get(name), str) else ""

    people: object = next(filter(None, (each.get("authors") or each.get("author") for each in (item, feed))), [])
    names = [
        str(each.get("name", ""))
        for each in (people if isinstance(people, list) else [people])
        if isinstance(each, dict)
    ]
    return {
        "id": str(item["id"]) if "id" in item else None,
        "text": string("content_text")
        or text_of_fragment(string("content_html"), origin).decode()
        or string("summary"),
        "title": string("title") or None,
        "link": string("url") or None,
        "author": ", ".join(filter(None, names)) or None,
        "date": _day({"published": string("date_published") or string("date_modified")}),
        "tags": tags_in(item.get("tags")) or None,
    }


def _plain(detail: Any, origin: str) -> str:
    if not detail or "html" not in detail.type:
        return detail.value if detail else ""
    return text_of_fragment(detail.value, origin).decode()


def _ids(links: list[Any]) -> list[str]:
    """The last part of each link, as it would name the post's file; or else the whole path, or its number."""
    parts = [urlsplit(link if isinstance(link, str) and "[" not in link else "") for link in links]
    paths = [split_suffix(unquote(part.path))[0].removesuffix("/index").strip("/") for part in parts]
    choices = [
        [path.rpartition("/")[2] for path in paths],
        [path.replace("/", "-") for path in paths],
        [part.query or part.fragment for part in parts],
    ]
    usable = (ids for ids in choices if len(set(ids) - {""}) == len(ids))
    return next(usable, [str(number) for number in range(1, len(links) + 1)])
