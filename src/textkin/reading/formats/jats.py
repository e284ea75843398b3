"""JATS journal articles: the abstract and the body, without references, tables and formulas."""

from functools import cache
from typing import Any

from lxml import etree

from textkin.core.settings import Reading
from textkin.reading.content import Content
from textkin.reading.decoding import decode_file
from textkin.reading.files import File
from textkin.reading.formats.footnotes import footnotes_left_out, is_note_mark
from textkin.reading.formats.markup import BLOCK, CHOSEN, INLINE, OPENS, SKIP, Roles
from textkin.reading.formats.tei import read_xml
from textkin.reading.formats.xml import extra_fields, first_string, parse_xml, serialized, string_of
from textkin.reading.values import year_in

_GROUPS = {
    INLINE: "italic bold sc sub sup underline monospace roman named-content styled-content abbrev xref ext-link",
    BLOCK | SKIP: "front back label object-id table disp-formula inline-formula math tex-math sub-article alt-text",
    BLOCK | OPENS: "body",
    BLOCK | CHOSEN: "textkin-abstract",
}


def read_jats(file: File, reading: Reading) -> Content:
    decoded = decode_file(file, reading)
    root = parse_xml(decoded.utf8, file.path, "utf-8")
    fields = _fields(root) | extra_fields(root, reading.field)
    if reading.select:
        return read_xml(file, reading)._replace(fields=fields)
    for abstract in root.iterfind("{*}front/{*}article-meta/{*}abstract"):
        abstract.tag = "textkin-abstract"
    marks = [
        each
        for each in root.iter("{*}xref")
        if each.get("ref-type") in ("bibr", "fn") and is_note_mark(string_of(each) if len(each) else each.text or "")
    ]
    for mark in marks:
        mark.clear(keep_tail=True)
    has_notes = any(root.find(f"{{*}}{part}//{{*}}fn") is not None for part in ("body", "back"))
    etree.strip_elements(root, "{*}author-notes", with_tail=False)
    notes = [footnotes_left_out()] if has_notes and not reading.footnotes else []
    return Content(_roles(reading.footnotes).text(serialized(root)), fields, decoded.encoding, (*decoded.notes, *notes))


@cache
def _roles(footnotes: bool) -> Roles:
    return Roles(Roles.of(_GROUPS).names | {"fn": BLOCK | (CHOSEN if footnotes else SKIP)})


def _fields(root: Any) -> dict[str, Any]:
    if (facts := root.find("{*}front/{*}article-meta")) is None:
        return {}
    people = [each for each in facts.iter("{*}contrib") if each.get("contrib-type", "author") == "author"]
    names = [
        " ".join(filter(None, (first_string(each, f".//{{*}}{part}") for part in ("given-names", "surname"))))
        for each in people
    ]
    years = filter(None, (year_in(string_of(each)) for each in facts.iterfind("{*}pub-date/{*}year")))
    return {
        "title": first_string(facts, "{*}title-group/{*}article-title"),
        "author": "; ".join(filter(None, names)) or None,
        "year": min(years, default=None),
        "journal": first_string(root, "{*}front//{*}journal-title"),
        "tags": [string_of(each) for each in facts.iter("{*}kwd")] or None,
    }
