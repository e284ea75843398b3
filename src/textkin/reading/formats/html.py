"""HTML: the main content of a page, without menus, scripts and styles."""

import re
from typing import Any

from lxml import etree

from textkin.core.errors import TextkinError
from textkin.core.recipe import Recipe
from textkin.reading.content import Content
from textkin.reading.decoding import decode
from textkin.reading.files import File
from textkin.reading.formats.markup import BLOCK, CHOSEN, DEEPEST, INLINE, SKIP, Roles
from textkin.reading.formats.xml import extra_fields, first_string, search, serialized, string_of

_ROLES = Roles.of(
    {
        INLINE: """a abbr b bdi bdo big cite code data dfn em font i ins kbd mark q s samp small span strong sub sup
            time tt u var wbr ruby""",
        INLINE | SKIP: "del rt rp",
        BLOCK | SKIP: "head script style noscript template nav aside footer button select svg iframe",
        BLOCK | CHOSEN: "textkin-chosen",
    }
)
_META = {
    "author": ("author", "dc.creator", "article:author"),
    "date": ("article:published_time", "date", "dc.date"),
    "title": ("og:title",),
}


def read_html(file: File, recipe: Recipe) -> Content:
    decoded = decode(file.read(), file.path, recipe.encoding, is_html=True)
    root = parse_html(decoded.utf8, file.path)
    fields = _head(root) | extra_fields(root, recipe.field)
    if not recipe.select:
        return Content(text_of(_main(root)), fields, decoded.encoding)
    found = search(root, recipe.select, "--select")
    if any(isinstance(node, str) for node in found):
        return Content("\n".join(map(string_of, found)).encode(), fields, decoded.encoding)
    for element in found:
        element.tag = "textkin-chosen"
    return Content(_ROLES.text(_markup(root)), fields, decoded.encoding)


def parse_html(utf8: bytes, origin: str) -> Any:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(utf8, parser) if utf8.strip() else None
    if any("depth" in entry.message for entry in parser.error_log):
        raise TextkinError(f"{origin} nests elements more than {DEEPEST} deep. Mend it, or give --skip-bad.")
    return etree.Element("html") if root is None else root


def text_of(element: Any) -> bytes:
    return _ROLES.text(_markup(element), from_the_start=True)


def text_of_fragment(fragment: str, origin: str) -> bytes:
    return text_of(parse_html(b"<body>" + fragment.encode(errors="replace"), origin))


def _markup(root: Any) -> bytes:
    """HTML allows names and raw text that XML does not, and the walk relies on there being none."""
    etree.strip_elements(root, "script", "style", with_tail=False)
    for element in root.iter():
        if not isinstance(element.tag, str) or not re.fullmatch(r"[A-Za-z][\w:.-]*", element.tag):
            element.tag = "span"
        element.attrib.clear()
    return serialized(root)


def _main(root: Any) -> Any:
    for path in ("//article[not(ancestor::article or ancestor::aside)]", "//main | //*[@role='main']"):
        found = root.xpath(path)
        if len(found) == 1:
            return found[0]
    for banner in root.xpath("/html/body/header[.//nav or .//a]"):
        banner.tag = "nav"
    return root


def _head(root: Any) -> dict[str, Any]:
    metas = [
        ((each.get("name") or each.get("property") or "").lower(), each.get("content")) for each in root.iter("meta")
    ]
    named = {name: content.strip() for name, content in reversed(metas) if content}
    fields: dict[str, Any] = {key: next(filter(None, map(named.get, names)), None) for key, names in _META.items()}
    fields["title"] = fields["title"] or first_string(root, ".//title", ".//h1")
    fields["link"] = next(iter(root.xpath("//link[@rel='canonical']/@href", smart_strings=False)), None)
    tags = [content for name, content in metas if name == "article:tag" and content] or named.get("keywords", "").split(
        ","
    )
    return fields | {"tags": [tag.strip() for tag in tags if tag.strip()] or None}
