"""RSS and Atom: one document for each post."""

import io
import time
from typing import Any
from urllib.parse import unquote, urlsplit

import feedparser
import pandas as pd

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.reading.decoding import decode
from textkin.reading.files import File, split_suffix
from textkin.reading.formats.html import text_of_fragment
from textkin.reading.formats.xml import parse_xml, serialized
from textkin.reading.grid import Table


def read_feed(file: File, reading: Reading) -> Table:
    # feedparser would pass over a malformed feed's faults in silence, so it gets only what lxml accepts.
    markup = serialized(parse_xml(decode(file.read(), file.path, reading.encoding).utf8, file.path, "utf-8"))
    entries = feedparser.parse(io.BytesIO(markup), sanitize_html=False, resolve_relative_uris=False).entries
    if not entries:
        raise TextkinError(f"The feed {file.path} has no posts. Check that it is the right one.")
    posts = pd.DataFrame([_post(entry, file.path) for entry in entries], range(1, len(entries) + 1))
    posts.insert(0, "id", _ids(posts["link"].tolist()))
    return Table(posts.dropna(axis=1, how="all"), file.path, row_word="post")


def _post(entry: Any, origin: str) -> dict[str, Any]:
    bodies = [*entry.get("content", []), entry.get("summary_detail")]
    day = entry.get("published_parsed") or dict(entry).get("updated_parsed")
    tags = [tag.get("term") or tag.get("label") for tag in entry.get("tags", [])]
    return {
        "text": next(filter(None, (_plain(body, origin) for body in bodies)), ""),
        "title": " ".join(_plain(entry.get("title_detail"), origin).split()) or None,
        "link": entry.get("link") or None,
        "author": entry.get("author") or None,
        "date": time.strftime("%Y-%m-%d", day) if day else None,
        "tags": [tag.strip() for tag in tags if tag] or None,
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
