"""HTML: the main content of a page, without menus, scripts and styles."""

import re
from typing import Any

from lxml import etree

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.core.wording import option
from textkin.reading.content import Content
from textkin.reading.decoding import Decoded, decode_file
from textkin.reading.files import File
from textkin.reading.formats.footnotes import footnotes_left_out, is_note_mark
from textkin.reading.formats.main_text import kinds_of, main_part
from textkin.reading.formats.markup import DEEPEST
from textkin.reading.formats.paragraphs import BLOCK_EDGE, INLINE_EDGE, as_lines
from textkin.reading.formats.xml import extra_fields, first_string, search, string_of
from textkin.reading.remarks import Note

_CHOSEN = "textkin-chosen"  # the name given to what `select` finds, which is read even inside a skipped element
_STYLESHEET = f"""
<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform">
  <output method="text" encoding="utf-8"/>
  <param name="only_chosen"/>
  <template match="/">
    <apply-templates select="*[$only_chosen]" mode="skipping"/>
    <apply-templates select="*[not($only_chosen)]/node()"/>
  </template>

  <template match="*">{BLOCK_EDGE}<apply-templates/>{BLOCK_EDGE}</template>
  <template match="a|abbr|b|bdi|bdo|big|cite|code|data|dfn|em|font|i|ins|kbd|mark|q|rb|ruby|s|samp|small|span
    |strong|sub|sup|time|tt|u|var|wbr">{INLINE_EDGE}<apply-templates/>{INLINE_EDGE}</template>
  <template match="aside|button|footer|head|iframe|nav|noscript|script|select|style|svg
    |template">{BLOCK_EDGE}<apply-templates select="*" mode="skipping"/></template>
  <template match="del|rp|rt|rtc"><apply-templates select="*" mode="skipping"/>{INLINE_EDGE}</template>

  <template match="*" mode="skipping"><apply-templates select="*" mode="skipping"/></template>
  <template match="{_CHOSEN}" mode="skipping"><apply-templates/>{BLOCK_EDGE}</template>
</stylesheet>"""
_marked_text = etree.XSLT(etree.XML(_STYLESHEET))
_MAY_BE_NOTES = etree.XPath("//*[@*[contains(., 'otnote') or contains(., 'ndnote') or contains(., 'earnote')]]")
_NOTE_KINDS = frozenset({"footnote", "footnotes", "endnote", "endnotes", "rearnote", "rearnotes"})
_MARK_KINDS = frozenset({"noteref", "backlink", "footnote-ref", "footnote-reference", "footnote-backref", "fnanchor"})
_META = {
    "author": ("author", "dc.creator", "article:author"),
    "date": ("article:published_time", "date", "dc.date"),
    "title": ("og:title",),
}


def read_html(file: File, reading: Reading) -> Content:
    decoded = decode_file(file, reading, is_html=True)
    return content_of_page(parse_html(decoded.utf8, file.path), decoded, reading)


def content_of_page(root: Any, decoded: Decoded, reading: Reading) -> Content:
    """What is not read is taken out of the tree."""
    fields = _head(root) | extra_fields(root, reading.field)
    if not reading.select:
        notes = settle_footnotes(root, reading)
        main, of_main = main_part(root)
        return Content(text_of(main), fields, decoded.encoding, (*decoded.notes, *of_main, *notes))
    found = search(root, reading.select, option("select"))
    if any(isinstance(node, str) for node in found):
        return Content("\n".join(map(string_of, found)).encode(), fields, decoded.encoding, decoded.notes)
    for element in found:
        element.tag = _CHOSEN
    return Content(text_of(root, only_chosen=True), fields, decoded.encoding, decoded.notes)


def parse_html(utf8: bytes, origin: str) -> Any:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(utf8, parser) if utf8.strip() else None
    if any("depth" in entry.message for entry in parser.error_log):
        raise TextkinError(
            f"{origin} nests elements more than {DEEPEST} deep. Mend it, or give {option('skip_bad', True)}."
        )
    return etree.Element("html") if root is None else root


def text_of(root: Any, only_chosen: bool = False) -> bytes:
    etree.strip_elements(root, "script", "style", with_tail=False)
    for element in root.iter():
        if not element.tag.isalnum():
            element.tag = _plain_name(element.tag)
    return as_lines(bytes(_marked_text(root, only_chosen="true()" if only_chosen else "false()")))


def parse_fragment(fragment: str, origin: str) -> Any:
    return parse_html(b"<body>" + fragment.encode(errors="replace"), origin)


def text_of_fragment(fragment: str, origin: str) -> bytes:
    root = parse_fragment(fragment, origin)
    if "<sup" in fragment:
        _drop_note_marks(root)
    return text_of(root)


def settle_footnotes(root: Any, reading: Reading) -> tuple[Note, ...]:
    """Take out the marks of footnotes, and the notes themselves unless they are wanted."""
    _drop_note_marks(root)
    notes = [each for each in _MAY_BE_NOTES(root) if not _NOTE_KINDS.isdisjoint(kinds_of(each))]
    notes += [each for each in root.iter("ol") if "references" in kinds_of(each)]  # as Wikipedia has them
    for note in notes:
        note.tag = "div" if reading.footnotes else "aside"
    return (footnotes_left_out(),) if notes and not reading.footnotes else ()


def _drop_note_marks(root: Any) -> None:
    for element in list(root.iter("sup", "a")):
        is_link = element.tag == "a"
        if not _MARK_KINDS.isdisjoint(kinds_of(element)) or (not is_link and is_note_mark("".join(element.itertext()))):
            element.clear(keep_tail=True)
            element.text = " " if (element.tail or "")[:1].isalnum() else None


def _plain_name(tag: str) -> str:
    """Word's <o:p> is a <p>. Something like <name@example.org> is no element, and parts no words."""
    if not re.fullmatch(r"[A-Za-z][\w:.-]*", tag):
        return "span"
    return tag.rpartition(":")[2] or "div"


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
