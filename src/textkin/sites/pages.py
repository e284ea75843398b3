"""Tell the posts of a built site from its lists, redirects and other pages."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import urljoin

from textkin.core.blocks import map_blocks
from textkin.core.errors import TextkinError
from textkin.core.recipe import Recipe
from textkin.core.settings import Reading
from textkin.reading.content import Content
from textkin.reading.decoding import decode_file
from textkin.reading.files import File
from textkin.reading.formats.html import content_of_page, parse_html
from textkin.reading.formats.main_text import main_part
from textkin.reading.formats.xml import string_of
from textkin.sites.built import NOINDEX, REDIRECT, BuiltSite
from textkin.sites.project import NO_POST
from textkin.sites.sitemap import hrefs_in, link_to, path_of
from textkin.sites.sources import Verdicts

LIST = "taken for a list"
_OF_TAGS = re.compile(r"/(?:tags?|categor(?:y|ies))/([^/]+?)(?:\.html)?$")
# Below the site's base, and its language's folder. Deeper down, archive and search may be the names of posts.
_TOP = r"(?:/\w\w(?:-\w\w)?)?"
_BY_ADDRESS = {
    LIST: rf"|{_TOP}/(?:tags?|categor(?:y|ies)|authors?|search)(?:\.html|/.*)?|{_TOP}/archives?(?:\.html)?"
    r"|.*/(?:page/?|index)\d+(?:\.html)?",
    NO_POST: rf"{_TOP}(?:/pages)?/(?:404|about|contact|privacy|imprint|impressum|README)(?:\.html)?",
    "in draft": r"/_?drafts/.*",
}
_WORDS_A_LINK = 100  # more than a list gives each of its pages
_FEWEST_WORDS = 12  # of a post's own, before the first headline of another


class Page(NamedTuple):
    content: Content
    is_dated: bool


def judge_pages(site: BuiltSite, recipe: Recipe) -> Verdicts:
    """Here an address has no last slash."""
    files = {address.rstrip("/"): file for address, file in site.pages.items()}
    spelled = {address.rstrip("/"): address for address in site.pages}
    links = {bare: {_target(spelled[bare], href) for href in hrefs_in(file)} - {bare} for bare, file in files.items()}
    reading = recipe.reading

    def verdict(bare: str) -> Page | str:
        below = bare.removeprefix(site.base)
        if reason := next((why for why, pattern in _BY_ADDRESS.items() if re.fullmatch(pattern, below)), None):
            return reason
        if bare in site.with_feeds:
            return LIST
        try:
            page = _read_page(files[bare], spelled[bare], lambda other: other in files and other != bare, reading)
        except TextkinError as error:
            site.verdicts.problems.append(str(error).partition(". Mend")[0])
            return "unreadable"
        below_it = sum(other in files and other.startswith(f"{bare}/") for other in links[bare])
        return LIST if isinstance(page, Page) and _heads_a_section(page, below_it) else page

    found = dict(zip(files, map_blocks(verdict, list(files), "Reading pages", recipe.threads), strict=True))
    pages = {bare: page for bare, page in found.items() if isinstance(page, Page)}
    found |= dict.fromkeys(_standing_alone(pages), NO_POST)
    if not site.is_mapped:
        found |= dict.fromkeys(_unlisted(pages, links), "that no list of the site links to")
    for bare, page in found.items():
        if isinstance(page, str):
            site.verdicts.left_out[files[bare].path] = page
        else:
            fields = {**page.content.fields, "link": link_to(spelled[bare])}
            site.verdicts.posts[files[bare].path] = page.content._replace(fields=fields)
    return site.verdicts


def _heads_a_section(page: Page, pages_below: int) -> bool:
    """An undated page that links to pages below it, and has little to say besides."""
    return not page.is_dated and len(page.content.utf8.split()) < _WORDS_A_LINK * pages_below


def _standing_alone(pages: dict[str, Page]) -> list[str]:
    """Where most pages have a date, those at the top that have none."""
    if 2 * sum(page.is_dated for page in pages.values()) <= len(pages):
        return []
    top = min(bare.count("/") for bare in pages)
    return [bare for bare, page in pages.items() if not page.is_dated and bare.count("/") == top]


def _unlisted(pages: dict[str, Page], links: dict[str, set[str]]) -> list[str]:
    """Where lists lead to most posts, those that no page leads to: they are hidden, or left from an earlier build."""
    in_lists = set().union(*(own for bare, own in links.items() if bare not in pages))
    if 3 * len(in_lists & pages.keys()) < 2 * len(pages):
        return []
    linked = set().union(*links.values())
    return [bare for bare in pages if bare not in linked and bare.removesuffix(".html") not in linked]


def _read_page(file: File, address: str, is_another: Callable[[str], bool], reading: Reading) -> Page | str:
    """The page, or why it is no post."""
    decoded = decode_file(file, reading, is_html=True)
    root = parse_html(decoded.utf8, file.path)
    metas: dict[str, str] = {}
    for meta in root.iter("meta"):
        name = (meta.get("name") or meta.get("property") or meta.get("http-equiv") or "").lower()
        metas[name] = f"{metas.get(name, '')} {meta.get('content', '')}".strip()
    if re.search(r"\b(noindex|none)\b", f"{metas.get('robots', '')} {metas.get('googlebot', '')}".lower()):
        return NOINDEX
    canonical = _target(address, root.xpath("string(//link[@rel='canonical']/@href)"))
    # Some themes give every page the home page as its canonical address.
    if "url" in metas.get("refresh", "").lower() or (is_another(canonical) and not address.startswith(f"{canonical}/")):
        return REDIRECT
    is_article = "article:published_time" in metas and metas.get("og:type", "article") == "article"
    is_dated = is_article or root.find(".//time") is not None
    title = _headline(root, metas.get("og:title", ""))
    hrefs = root.xpath("(//main | //article)//a[not(ancestor::aside)]/@href")
    tags = [found[1] for href in hrefs if (found := _OF_TAGS.search(_target(address, href)))]

    content = content_of_page(root, decoded, reading)
    main, _ = main_part(root)
    links = [link for link in main.iter("a") if is_another(_target(address, link.get("href", "")))]
    if not is_article and _is_list(main, links):
        return LIST
    facts = {"title": title, "language": root.get("lang"), "tags": content.fields["tags"] or tags}
    fields = {**content.fields, **{name: value for name, value in facts.items() if value}}
    notes = tuple(note for note in content.notes if note.kind != "main text")  # the method says so for all
    return Page(content._replace(fields=fields, notes=notes), is_dated)


def _target(address: str, href: str) -> str:
    href = href.strip()
    return _resolved("/" if href.startswith(("/", "http")) else link_to(address), href)


@lru_cache(2**16)  # every page has the same menu
def _resolved(address: str, href: str) -> str:
    try:
        return path_of(urljoin(address, href)).rstrip("/")
    except ValueError:
        return ""


def _headline(root: Any, for_sharing: str) -> str | None:
    """The heading that the page's title repeats, which so comes without the site's name."""
    title = re.sub(r"\W", "", for_sharing or root.findtext(".//title") or "")
    headings = root.xpath("(//main | //article)//h1") or ([] if for_sharing else root.xpath("//h1[not(a)]"))
    repeated = (text for text in map(string_of, headings) if text and (not title or re.sub(r"\W", "", text) in title))
    return next(repeated, for_sharing) or None


def _is_list(main: Any, links: list[Any]) -> bool:
    """A list is mostly links to other pages, or begins with the headline of one."""
    headings = [each for each in main.iter("h1", "time") if each.find(".//a") is None]
    in_links, in_headings = (sum(len(string_of(each)) for each in own) for own in (links, headings))
    if links and in_links > 0.6 * (len(string_of(main)) - in_headings):
        return True
    for link in links:
        card = next(link.iterancestors("h1", "h2", "h3", "h4", "article"), None)
        # A blank link lies over the whole of a card. An h1 outside any article is the site's own name.
        if card is None or card is main or (card.tag == "article" and string_of(link)):
            continue
        if card.tag != "h1" or card.xpath("ancestor::article"):
            before = card.xpath("preceding::p[not(ancestor::header)]")
            return sum(len(string_of(each).split()) for each in before) < _FEWEST_WORDS
    return False
