"""TEI and other XML, read as a person would read it."""

import re
from functools import cache
from typing import Any

from lxml import etree

from textkin.core.settings import Reading
from textkin.core.wording import option
from textkin.reading.content import Content
from textkin.reading.decoding import decode
from textkin.reading.files import File
from textkin.reading.formats.markup import BLOCK, CHOSEN, INLINE, JOIN, LINE_END, OPENS, SKIP, Roles
from textkin.reading.formats.xml import extra_fields, first_string, parse_xml, search, serialized, string_of
from textkin.reading.values import year_in

_ROLES = Roles.of(
    {
        INLINE: """hi emph seg c g m foreign distinct mentioned soCalled term gloss ref ptr anchor name rs persName
            placeName orgName geogName title date time num measure abbr expan ex orig reg sic corr add unclear
            supplied damage restore choice subst app lem rdg rdgGrp rhyme caesura milestone handShift
            a b i u em strong span small sub sup sc italic bold""",
        INLINE | SKIP: "gap del am fw surplus index",
        BLOCK | SKIP: "teiHeader front back note speaker figDesc standOff facsimile",
        LINE_END: "lb pb cb",
        JOIN: "textkin-join",
        BLOCK | CHOSEN: "textkin-chosen",
        BLOCK | OPENS: "body",
    }
)
_EDITED = ("corr", "reg", "expan", "lem")
_AS_PRINTED = ("sic", "orig", "abbr", "lem")
_WORD_ATTRIBUTES = {"lemma": ("lemma",), "regularized": ("reg", "norm")}
_SIGNS_OF_FORM = {
    "lemma": r"\slemma\s*=",
    "regularized": r"\s(reg|norm)\s*=|<(\w+:)?(reg|corr|expan)\b",
    "original": r"\s(reg|norm)\s*=|<(\w+:)?(orig|sic|abbr)\b",
}
_PRINTERS_HYPHENS = ("∣".encode(), "¦".encode())  # the Text Creation Partnership's, at a line end


def read_xml(file: File, reading: Reading) -> Content:
    decoded = decode(file.read(), file.path, reading.encoding)
    markup = decoded.utf8
    root = parse_xml(markup, file.path, "utf-8")
    fields = _header(root) | extra_fields(root, reading.field)
    roles, is_changed = _ROLES, False
    if reading.select and re.fullmatch(r"//(\w+:)?\w+(\s*\|\s*//(\w+:)?\w+)*", reading.select.strip()):
        roles = _choosing(tuple(re.findall(r"//(?:\w+:)?(\w+)", reading.select)))
    elif reading.select:
        roles, is_changed = _choosing(()), True
        found = search(root, reading.select, option("select"))
        if any(isinstance(node, str) for node in found):
            return Content("\n".join(map(string_of, found)).encode(), fields, decoded.encoding)
        _choose(found)
    is_changed |= _settle_readings(root, reading.word_form)
    if is_changed or b"<![CDATA[" in markup or b"&" in markup or root.getroottree().docinfo.doctype:
        markup = serialized(root)
    has_body = reading.select or next(root.iter("{*}body"), None) is not None
    text = roles.text(markup, from_the_start=not has_body)
    if b"\xe2\x88\xa3" in text or b"\xc2\xa6" in text:
        text = re.sub(rb"(?<=\S)(?:%s) ?" % b"|".join(_PRINTERS_HYPHENS), b"", text)
    return Content(text, fields, decoded.encoding)


def has_word_form(file: File, reading: Reading) -> bool:
    """Whether the file marks the form of its words that was asked for."""
    markup = decode(file.read(), file.path, reading.encoding).text
    return re.search(_SIGNS_OF_FORM[str(reading.word_form)], markup) is not None


@cache
def _choosing(names: tuple[str, ...]) -> Roles:
    return Roles(_ROLES.names | {"body": BLOCK} | dict.fromkeys(names, BLOCK | CHOSEN))


def _choose(elements: list[Any]) -> None:
    for element in elements:
        if not isinstance(element.tag, str):
            continue
        if etree.QName(element).localname != "w":
            element.tag = "textkin-chosen"
        elif (parent := element.getparent()) is not None:  # a word keeps its name, for --word-form
            wrapper = etree.Element("textkin-chosen")
            wrapper.tail, element.tail = element.tail, None
            parent.replace(element, wrapper)
            wrapper.append(element)


def _settle_readings(root: Any, word_form: str | None) -> bool:
    """Keep one of each set of alternatives, and mark the breaks inside words. True if the tree changed."""
    attributes = _WORD_ATTRIBUTES.get(word_form or "", ())
    names = ["choice", "app", "subst", "expan", "lb", "pb", "cb", "g", "pc", *["w"] * bool(attributes)]
    is_changed = False
    for element in list(root.iter(*(f"{{*}}{name}" for name in names))):
        name = element.tag.rpartition("}")[2]
        if name == "w":
            if form := next(filter(None, map(element.get, attributes)), None):
                element[:], element.text = [], form
        elif name in ("choice", "app", "subst", "expan"):
            _keep_one(element, name, _AS_PRINTED if word_form == "original" else _EDITED)
        elif element.get("break") == "no" or "EOL" in element.get("ref", "") or element.get("force") == "weak":
            element.tag, element.text = "textkin-join", None
        elif element.get("break") == "yes":
            element.tag = "ab"
        else:
            continue
        is_changed = True
    return is_changed


def _keep_one(element: Any, name: str, preferred: tuple[str, ...]) -> None:
    children = list(element.iterchildren("{*}*"))
    if name in ("choice", "app") and children:
        best = [child for child in children if etree.QName(child).localname in preferred]
        element[:] = children = (best or children)[:1]
    # White space between the alternatives is only indentation.
    if children and not (element.text or "").strip():
        element.text = None
    for child in children:
        child.tail = child.tail if (child.tail or "").strip() else None


def _header(root: Any) -> dict[str, Any]:
    header = root.find("{*}teiHeader")
    if header is None:
        return {}
    author = header.find(".//{*}titleStmt/{*}author")
    if author is not None:
        etree.strip_elements(author, "{*}idno", "{*}note", with_tail=False)
    date = _date(root, header)
    genres = (term for term in header.iter("{*}term") if "genre" in term.get("type", "").lower())
    return {
        "title": first_string(header, ".//{*}titleStmt/{*}title", ".//{*}title"),
        "author": _name(author) if author is not None else first_string(header, ".//{*}author"),
        "date": date,
        "year": year_in(date or ""),
        "genre": first_string(header, ".//{*}genre") or next(map(string_of, genres), None),
    }


def _name(author: Any) -> str | None:
    name = author.find("{*}persName")
    return " ".join(" ".join((author if name is None else name).itertext()).split()) or None


def _date(root: Any, header: Any) -> str | None:
    """The work's date comes before that of the electronic edition."""
    places = [
        (header, ".//{*}creation//{*}date"),
        (header, ".//{*}sourceDesc//{*}date"),
        (root, "{*}text/{*}front//{*}docDate"),
        (header, ".//{*}edition/{*}date"),
        (header, "{*}fileDesc//{*}date"),
    ]
    dates = (date for scope, path in places for date in scope.iterfind(path))
    return next(filter(None, (date.get("when") or date.get("value") or string_of(date) for date in dates)), None)
