"""The addresses of a site's pages, as its sitemap and its links give them."""

import html
import os
import re
from collections.abc import Callable
from urllib.parse import quote, unquote, urlsplit

from textkin.core.errors import TextkinError
from textkin.reading.decoding import decode
from textkin.reading.files import File, one_file
from textkin.reading.formats.xml import parse_xml

MOST_PAGES = 50_000
_MOST_SITEMAPS = 1_000
_HREF = re.compile(rb"""href=["']?((?<=")[^"<>]*|(?<=')[^'<>]*|[^"'\s<>]+)""")


def is_sitemap(file: File) -> bool:
    head = file.read(2048)
    return b"<urlset" in head or b"<sitemapindex" in head


def addresses_in(sitemap: File, open_other: Callable[[str], File | None]) -> list[str]:
    """Of an index of sitemaps, those of each that `open_other` gives."""
    pending, seen, addresses = [sitemap], {sitemap.path}, []
    while pending:
        file = pending.pop()
        root = parse_xml(decode(file.read(), file.path).utf8, file.path, "utf-8")
        addresses += [each.text.strip() for each in root.iterfind("{*}url/{*}loc") if each.text]
        for address in (each.text.strip() for each in root.iterfind("{*}sitemap/{*}loc") if each.text):
            if address not in seen and len(seen) <= _MOST_SITEMAPS:
                seen.add(address)
                pending += filter(None, [open_other(address)])
        if len(addresses) > MOST_PAGES or len(seen) > _MOST_SITEMAPS:
            raise TextkinError(
                f"{sitemap.path} names over {MOST_PAGES:,} pages or {_MOST_SITEMAPS:,} sitemaps, which is the limit. "
                "Give a sitemap of the posts alone."
            )
    return list(dict.fromkeys(addresses))


def path_of(address: str) -> str:
    """An address's path as a folder would spell it, without index.html. Blank if it is malformed."""
    try:
        return unquote(urlsplit(address).path).removesuffix("index.html")
    except ValueError:
        return ""


def beside(sitemap: File, address: str) -> File | None:
    """The file of an address in the sitemap's folder, which may stand for any folder of the address."""
    parts = [part for part in path_of(address).replace("\\", "/").split("/") if part.strip(".") and ":" not in part]
    paths = (os.path.join(os.path.dirname(sitemap.path), *parts[start:]) for start in range(len(parts)))
    return next((one_file(path) for path in paths if os.path.isfile(path)), None)


def hrefs_in(page: File) -> set[str]:
    """What its links lead to, found without parsing it."""
    return {html.unescape(href.decode(errors="replace")) for href in set(_HREF.findall(page.read()))}


def link_to(address: str) -> str:
    return quote(address, safe="/+@,;=:~!$&*")
