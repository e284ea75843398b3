"""Where the divisions of a TEI text begin."""

import re
from dataclasses import replace

from lxml import etree

from textkin.core.settings import Reading
from textkin.reading.decoding import decode_file
from textkin.reading.files import File
from textkin.reading.formats.tei import read_xml
from textkin.reading.formats.xml import parse_xml, string_of

_DIVISIONS = ["{*}div", "{*}div1", "{*}div2", "{*}div3"]
_DEEPEST, _OPENING, _LONGEST_NAME = 3, 300, 24


def divisions(file: File, reading: Reading, text: bytes, with_ends: bool = False) -> list[tuple[int, str]]:
    """Each one's first byte in `text`, the file as it was read, and its name below those that hold it.

    With ends, also the byte after each one, under the name of what holds it.
    """
    root, found, start = parse_xml(decode_file(file, reading).utf8, file.path, "utf-8"), [], 0
    ends: list[tuple[int, str]] = []
    for division in (each for body in root.iter("{*}body") for each in body.iter(*_DIVISIONS)):
        path = [*reversed(list(division.iterancestors(*_DIVISIONS))), division]
        if len(path) > _DEEPEST:
            continue
        (alone,) = file.parts(
            [b"<body>" + etree.tostring(division, encoding="utf-8", with_tail=False) + b"</body>"], ".xml", [None]
        )
        own = read_xml(alone, replace(reading, encoding=None)).utf8.strip()
        if own and (place := text.find(own[:_OPENING], start)) >= 0:
            found.append((start := place, ", ".join(map(_name, path))))
            if with_ends and text.startswith(own, place):
                ends.append((place + len(own), ", ".join(map(_name, path[:-1]))))
    # Where several end at once, the outermost is the last; and then come those that begin.
    return sorted([*reversed(ends), *found], key=lambda each: each[0])


def _name(division: etree._Element) -> str:
    """The start of its heading, or else its type and number."""
    head = division.find("{*}head")
    if head is not None and (words := re.split(r"[.:,](?:\s|$)", string_of(head))[0][:_LONGEST_NAME].strip()):
        return words
    number = division.get("n") or 1 + sum(1 for _ in division.itersiblings(division.tag, preceding=True))
    return f"{division.get('type', 'part')} {number}"
