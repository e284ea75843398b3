"""Where the numbered pages and verse lines of a TEI text begin."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from textkin.core.settings import Reading
from textkin.reading.content import Mark, letters_in
from textkin.reading.decoding import decode_file
from textkin.reading.files import File
from textkin.reading.formats.tei import read_xml
from textkin.reading.formats.xml import parse_xml

# A number is spelled in characters for private use, which the reader passes on and which count as no letters here.
_DIGITS = "".join(chr(0xF8E0 + digit) for digit in range(10))
_SPELLED, _READ = str.maketrans("0123456789", _DIGITS), str.maketrans(_DIGITS, "0123456789")
_END = "\uf8ea"


def marks_in(file: File, reading: Reading, text: bytes) -> tuple[list[Mark], list[Mark]]:
    """Those of pages, and those of lines. `text` is the file as it was read."""
    root = parse_xml(decode_file(file, reading).utf8, file.path, "utf-8")
    named = list(_named(root))
    if not any(name for _, name in named):
        return [], []
    elements = [element for element, _ in named]
    are_pages = [etree.QName(each).localname == "pb" for each in elements]
    for number, (element, is_page) in enumerate(zip(elements, are_pages, strict=True)):
        sign = str(number).translate(_SPELLED) + _END
        # A page's mark goes where its first words are, since what lies between paragraphs may not be read.
        following = element.xpath("following::text()[normalize-space()][1]") if is_page else []
        holder, part = (
            (following[0].getparent(), "tail" if following[0].is_tail else "text") if following else (element, "text")
        )
        own = getattr(holder, part) or ""
        at = re.match(f"[{_DIGITS}{_END}\\s]*", own).end()  # type: ignore[union-attr]
        setattr(holder, part, own[:at] + sign + own[at:])
    (marked,) = file.parts([etree.tostring(root, encoding="utf-8")], ".xml", [None])
    _, *parts = re.split(f"([{_DIGITS}]+){_END}", read_xml(marked, replace(reading, encoding=None)).utf8.decode())
    # The first lines may have been skipped.
    letters = letters_in(text) - letters_in("".join(parts[1::2]).encode())
    pages: list[Mark] = []
    lines: list[Mark] = []
    for sign, after in zip(parts[::2], parts[1::2], strict=True):
        number = int(sign.translate(_READ))
        (pages if are_pages[number] else lines).append(Mark(letters, named[number][1]))
        letters += letters_in(after.encode())
    return pages, lines


def _named(root: etree._Element) -> Iterator[tuple[etree._Element, str]]:
    """Each page and line with its number, which is blank if it is not known. Prose and headings have no line."""
    last: int | None = None  # editions number every fifth line, and leave the others to be counted
    for element in root.iter("{*}pb", "{*}l", "{*}p", "{*}head"):
        kind, name = etree.QName(element).localname, element.get("n", "")
        if kind == "l":
            name = name or (own if (own := element.get("id", "")).isdecimal() else "")
            if not name and last is not None:
                name = str(last + (element.get("part", "").upper() not in ("M", "F")))
            last = int(name) if name.isdecimal() else None
        elif kind == "head":
            last = None
        yield element, name if kind in ("pb", "l") else ""
