"""Tell the posts of a built site from its lists, redirects and other pages."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple
from urllib.parse import urljoin

from textkin.core.settings import Reading
from textkin.reading.content import Content
from textkin.reading.decoding import decode_file
from textkin.reading.files import File
from textkin.reading.formats.html import content_of_page, parse_html
from textkin.reading.formats.main_text import main_part
from textkin.reading.formats.xml import string_of
from textkin.sites.sitemap import path_of

LIST, REDIRECT, NOINDEX = "taken for a list", "redirected", "marked noindex"
_OF_TAGS = re.compile(r"/(?:tags?|categor(?:y|ies))/([^/]+)/?$")
_FEWEST_WORDS = 12  # of a post's own, before the first headline of another


class Page(NamedTuple):
    content: Content
    is_dated: bool


def read_page(file: File, address: str, others: Collection[str], reading: Reading) -> Page | str:
    """The page, or why it is no post. `others` are the site's addresses, without a last slash."""
    decoded = decode_file(file, reading, is_html=True)
    root = parse_html(decoded.utf8, file.path)
    metas = {
        (each.get("name") or each.get("property") or each.get("http-equiv") or "").lower(): each.get("content", "")
        for each in root.iter("meta")
    }
    if any(
        re.search(r"\b(noindex|none)\b", each.get("content", "").lower())
        for each in root.iter("meta")
        if each.get("name", "").lower() in ("robots", "googlebot")
    ):
        return NOINDEX

    def leads_to_another(href: str) -> bool:
        target = _target(address, href)
        return target in others and target != address.rstrip("/")

    # Some themes give every page the home page as its canonical address.
    is_copy = any(
        leads_to_another(href) and not address.startswith(_target(address, href) + "/")
        for href in root.xpath("//link[@rel='canonical']/@href")
    )
    if "url" in metas.get("refresh", "").lower() or is_copy:
        return REDIRECT
    is_article = "article:published_time" in metas and metas.get("og:type", "article") == "article"
    facts = {"title": metas.get("og:title") or _headline(root), "language": root.get("lang") or root.get("xml:lang")}
    own = root.xpath("(//main | //article)//a[@href][not(ancestor::aside)]")
    tags = [found[1] for link in own if (found := _OF_TAGS.search(_target(address, link.get("href"))))]
    is_dated = is_article or root.find(".//time") is not None
    content = content_of_page(root, decoded, reading)
    main, _ = main_part(root)
    if not is_article and _is_list(main, [link for link in main.iter("a") if leads_to_another(link.get("href", ""))]):
        return LIST
    fields = {
        **content.fields,
        **{name: value for name, value in (facts | {"tags": content.fields["tags"] or tags}).items() if value},
    }
    notes = tuple(note for note in content.notes if note.kind != "main text")  # the method says so for all
    return Page(content._replace(fields=fields, notes=notes), is_dated)


def _target(address: str, href: str) -> str:
    try:
        return path_of(urljoin(address, href.strip())).rstrip("/")
    except ValueError:
        return ""


def _headline(root: Any) -> str | None:
    """The heading that the window's title repeats, which so comes without the site's name."""
    window = " ".join((root.findtext(".//title") or "").split())
    headings = root.xpath("(//main | //article)//h1") or root.xpath("//h1[not(a[@href='/'])]")
    return next((text for text in map(string_of, headings) if text and (text in window or not window)), None)


def _is_list(main: Any, links: list[Any]) -> bool:
    """A list is mostly links to other pages, or begins with the headline of one."""
    if not links:
        return False
    headings = [each for each in main.iter("h1", "time") if each.find(".//a") is None]
    in_links, in_headings = (sum(len(string_of(each)) for each in own) for own in (links, headings))
    if in_links > 0.6 * (len(string_of(main)) - in_headings):
        return True
    for link in links:
        card = next(link.iterancestors("h2", "h3", "h4", "article"), None)
        if card is not None and card is not main and (card.tag != "article" or not string_of(link)):
            before = card.xpath("preceding::p[not(ancestor::header)]")
            return sum(len(string_of(each).split()) for each in before) < _FEWEST_WORDS
    return False
