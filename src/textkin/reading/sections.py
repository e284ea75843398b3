"""A text's chapters, acts and scenes: from TEI's divisions, or from headings that a pattern finds."""

import re
from bisect import bisect_right
from typing import NamedTuple

from textkin.core import parsers
from textkin.core.arrays import Array
from textkin.core.errors import TextkinError
from textkin.core.recipe import parse_as
from textkin.core.wording import option
from textkin.reading.documents import Document
from textkin.reading.formats.catalog import XML
from textkin.reading.formats.tei_divisions import divisions

_WORDS = (
    "chapter|chapitre|kapitel|capitolo|cap[ií]tulo|rozdział|hoofdstuk|глава|caput|liber|book|canto"
    "|acte?|akt|atto|acto|sc[eè]n[ea]|szene|escena"
)
_CHINESE = r"第[\d〇○零一二三四五六七八九十百千]+[回章幕折卷节節]"
_NUMBER = r"(?:\d+|(?-i:[IVXLC]+)|first|one|two|three|four|five|six|seven|eight|nine|ten|premi[eè]re?)"
_HEADING = re.compile(  # a line of running text that starts with such a word has it in small letters
    rf"^[ \t\f\u3000]*(?:(?=(?-i:[^a-zа-я]))(?:{_WORDS})[ \t]+{_NUMBER}\b|{_CHINESE})", re.IGNORECASE | re.MULTILINE
)
_LONGEST_NAME = 40
_FEWEST_WORDS = 20  # a heading with fewer below it belongs to the next, as an act's does to its first scene's


class Section(NamedTuple):
    word: int  # its first, from 1
    name: str


def sections_of(document: Document, text: bytes, word_starts: Array, pattern: str | None) -> list[Section]:
    """`word_starts` count the bytes of `text`."""
    found: list[tuple[int, str]] = []
    if pattern is None and document.format is XML and not isinstance(document.source, str):
        found = divisions(document.source, document.reading, text)
    if not found:
        found = _matches(
            _HEADING if pattern is None else re.compile(parse_as("sections", parsers.pattern, pattern), re.MULTILINE),
            text,
        )
    if pattern is not None and not found:
        raise TextkinError(f"{option('sections', pattern)} matches nothing in {document.id}. Mend it, or leave it out.")
    sections: list[Section] = []
    for offset, name in found:
        word = int(word_starts.searchsorted(offset)) + 1
        if sections and word - sections[-1].word < _FEWEST_WORDS:
            word, above = sections.pop()
            if ", " not in name and name != above:  # then it does not name what holds it
                name = f"{above.rpartition(', ')[2]}, {name}"
        sections.append(Section(word, name))
    return sections


def _matches(pattern: re.Pattern[str], text: bytes) -> list[tuple[int, str]]:
    decoded, found, offset, done = text.decode(), [], 0, 0
    for match in pattern.finditer(decoded):
        offset, done = offset + len(decoded[done : match.start()].encode()), match.start()
        if name := " ".join(match[0].split())[:_LONGEST_NAME]:
            found.append((offset, name))
    return found


def section_at(sections: list[Section], word: int) -> str:
    place = bisect_right(sections, word, key=lambda section: section.word)
    return sections[place - 1].name if place else ""
