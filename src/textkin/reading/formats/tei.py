"""TEI and other XML, read as a person would read it."""

import re
from functools import cache
from itertools import zip_longest
from typing import Any

from lxml import etree

from textkin.core.settings import Reading
from textkin.core.wording import option
from textkin.reading.content import Content
from textkin.reading.decoding import decode_file
from textkin.reading.files import File
from textkin.reading.formats.footnotes import footnotes_left_out
from textkin.reading.formats.markup import BLOCK, CHOSEN, INLINE, JOIN, LINE_END, OPENS, SKIP, WORD, Roles
from textkin.reading.formats.tei_header import header_fields
from textkin.reading.formats.xml import extra_fields, parse_xml, search, serialized, string_of
from textkin.reading.remarks import Note
from textkin.reading.tags import UNTAGGED, as_one_word

_ROLES = Roles.of(
    {
        INLINE: """hi emph seg c g m foreign distinct mentioned soCalled term gloss ref ptr anchor name rs persName
            forename surname addName roleName genName nameLink country settlement region district q mod retrace
            placeName orgName geogName title date time num measure abbr expan ex orig reg sic corr add unclear
            supplied damage restore choice subst app lem rdg rdgGrp rhyme caesura milestone handShift
            a b i em strong span small sub sup sc italic bold underline addSpan delSpan damageSpan ruby rb""",
        INLINE | SKIP: "gap del am fw surplus index metamark secl rt rp",
        BLOCK | SKIP: "teiHeader front back note speaker figDesc standOff facsimile",
        BLOCK | WORD: "w pc",
        LINE_END: "lb pb cb",
        JOIN: "textkin-join",
        BLOCK | CHOSEN: "textkin-chosen",
        BLOCK | OPENS: "body",
    }
)
_EDITED = ("corr", "reg", "expan", "lem")
_AS_PRINTED = ("sic", "orig", "abbr", "lem")
_WORD_ATTRIBUTES = {"lemma": ("lemma",), "regularized": ("reg", "norm"), "pos": ("pos", "upos", "ana", "type")}
_PHRASES = ("forename", "surname", "addName", "roleName", "genName", "nameLink", "country", "settlement", "region", "q")
_SIGNS_OF_FORM = {
    "lemma": r"\slemma\s*=",
    "pos": r"<(\w+:)?w\s[^<>]*\b(u?pos|ana|type)\s*=",
    "regularized": r"\s(reg|norm)\s*=|<(\w+:)?(reg|corr|expan)\b",
    "original": r"\s(reg|norm)\s*=|<(\w+:)?(orig|sic|abbr)\b",
}
_PRINTERS_HYPHENS = ("∣".encode(), "¦".encode())  # the Text Creation Partnership's, at a line end


def read_xml(file: File, reading: Reading) -> Content:
    decoded = decode_file(file, reading)
    markup = decoded.utf8
    root = parse_xml(markup, file.path, "utf-8")
    fields = header_fields(root) | extra_fields(root, reading.field)
    notes = decoded.notes
    roles, is_changed = _roles(reading.footnotes), False
    if reading.select and re.fullmatch(r"//(\w+:)?\w+(\s*\|\s*//(\w+:)?\w+)*", reading.select.strip()):
        roles = _roles(reading.footnotes, tuple(re.findall(r"//(?:\w+:)?(\w+)", reading.select)))
    elif reading.select:
        roles, is_changed = _roles(reading.footnotes, ()), True
        found = search(root, reading.select, option("select"))
        if any(isinstance(node, str) for node in found):
            return Content("\n".join(map(string_of, found)).encode(), fields, decoded.encoding, notes)
        _choose(found)
    if reading.word_form == "pos" and has_word_form(file, reading) and _drop_untagged(root):
        notes += (Note("left out", "text outside its tagged words is left out"),)
        is_changed = True
    is_changed |= _settle_readings(root, reading.word_form)
    if b"join=" in markup and reading.word_form not in ("lemma", "pos"):
        is_changed |= _join_words(root)
    if not reading.footnotes and not reading.select and root.find(".//{*}body//{*}note") is not None:
        notes += (footnotes_left_out(),)
    if is_changed or b"<![CDATA[" in markup or b"&" in markup or root.getroottree().docinfo.doctype:
        markup = serialized(root)
    has_body = reading.select or next(root.iter("{*}body"), None) is not None
    text = roles.text(markup, from_the_start=not has_body)
    if b"\xe2\x88\xa3" in text or b"\xc2\xa6" in text:
        text = re.sub(rb"(?<=\S)(?:%s) ?" % b"|".join(_PRINTERS_HYPHENS), b"", text)
    return Content(text, fields, decoded.encoding, notes)


def has_word_form(file: File, reading: Reading) -> bool:
    """Whether the file marks the form of its words that was asked for."""
    markup = decode_file(file, reading).text
    return re.search(_SIGNS_OF_FORM[str(reading.word_form)], markup) is not None


@cache
def _roles(footnotes: bool, chosen: tuple[str, ...] | None = None) -> Roles:
    """With `chosen`, only those elements are read."""
    names = _ROLES.names | ({"note": BLOCK} if footnotes else {})
    return Roles(names if chosen is None else names | {"body": BLOCK} | dict.fromkeys(chosen, BLOCK | CHOSEN))


def _drop_untagged(root: Any) -> bool:
    """Take out the words that are in no `w`, which would be counted as parts of speech. True if there were any."""
    loose = root.xpath("//text()[normalize-space()][not(ancestor::*[local-name()='w' or local-name()='teiHeader'])]")
    words = [text for text in loose if re.search(r"\w", text)]
    for text in words:
        setattr(text.getparent(), "tail" if text.is_tail else "text", " ")
    return bool(words)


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
    names = ["choice", "app", "subst", "expan", "lb", "pb", "cb", "g", "pc", *_PHRASES, *["w"] * bool(attributes)]
    is_changed = False
    for element in list(root.iter(*(f"{{*}}{name}" for name in names))):
        name = element.tag.rpartition("}")[2]
        if name == "w":
            if form := next(filter(None, map(element.get, attributes)), UNTAGGED if word_form == "pos" else None):
                element[:], element.text = [], as_one_word(form) if word_form == "pos" else form
        elif name in _PHRASES:
            if element.tail or (following := element.getnext()) is None or not str(following.tag).endswith(_PHRASES):
                continue
            element.tail = " "  # <forename/><surname/> are two words, though no space is typed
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
    if name == "app":
        etree.strip_tags(element, "{*}rdgGrp")
    children = list(element.iterchildren("{*}lem", "{*}rdg") if name == "app" else element.iterchildren("{*}*"))
    if name in ("choice", "app") and children:
        best = [child for child in children if etree.QName(child).localname in preferred]
        element[:] = children = (best or children)[:1]
    if children and not (element.text or "").strip():
        element.text = None
    for child, following in zip_longest(children, children[1:]):
        if not (child.tail or "").strip() and not _parts_words(child, following):
            child.tail = None


def _parts_words(child: Any, following: Any) -> bool:
    """Whether the white space after a child is a space between words, and no indentation."""
    if following is None:
        return False
    names = {etree.QName(each).localname for each in (child, following)}
    return "del" not in names and (names == {"add"} or "\n" not in (child.tail or ""))


def _join_words(root: Any) -> bool:
    """Make one word of those that `join` says were written as one, such as do and n't. True if there were any."""
    first = previous = None
    is_joined = False
    for word in root.iter("{*}w"):
        says_so = word.get("join") in ("left", "both") or (
            previous is not None and previous.get("join") in ("right", "both")
        )
        if says_so and first is not None and previous is not None and previous.getnext() is word and not len(first):
            first.text, word.text = (first.text or "") + "".join(word.itertext()), None
            word[:], is_joined = [], True
        else:
            first = word
        previous = word
    return is_joined


def split_corpus(file: File, reading: Reading) -> list[File]:
    """The texts of a teiCorpus, each named by its xml:id or its number."""
    root = parse_xml(decode_file(file, reading).utf8, file.path, "utf-8")
    texts = list(root.iter("{*}TEI", "{*}TEI.2"))
    names = [each.get("{http://www.w3.org/XML/1998/namespace}id") for each in texts]
    return file.parts([serialized(each) for each in texts], ".xml", names)
