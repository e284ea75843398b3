"""A text's chapters, acts and scenes: from TEI's divisions, or from headings that a pattern finds."""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from textkin.core import parsers
from textkin.core.arrays import Array
from textkin.core.errors import TextkinError
from textkin.core.recipe import parse_as
from textkin.core.wording import option
from textkin.reading.documents import Document
from textkin.reading.files import File
from textkin.reading.formats.catalog import XML
from textkin.reading.formats.tei_divisions import divisions

_WORDS = (
    "chapter|chapitre|kapitel|capitolo|cap[ií]tulo|rozdział|hoofdstuk|глава|caput|liber|book|canto"
    "|acte?|akt|atto|acto|sc[eè]n[ea]|szene|escena"
)
_UNNUMBERED = "PREFACE|PRÉFACE|INTRODUCTION|PROLOGUE|EPILOGUE|CONCLUSION|POSTSCRIPT|APPENDIX|INDEX|VORWORT|ANHANG"
_HOLDER = re.compile("liber|book|canto|a[ckt]t", re.IGNORECASE)  # of chapters or scenes
_CHINESE = r"第[\d〇○零一二三四五六七八九十百千]+[回章幕折卷节節]"
_NUMBER = r"(?:\d+|(?-i:[IVXLC]+)|first|one|two|three|four|five|six|seven|eight|nine|ten|premi[eè]re?)"
_HEADING = re.compile(  # a line of running text that starts with such a word has it in small letters
    rf"^[ \t\f\u3000]*(?:(?=(?-i:[^a-zа-я]))(?:{_WORDS})[ \t]+{_NUMBER}\b|{_CHINESE}|(?-i:{_UNNUMBERED})\b)",
    re.IGNORECASE | re.MULTILINE,
)
_LONGEST_NAME = 40
_FEWEST_WORDS = 20  # a heading with fewer below it belongs to the next, as an act's does to its first scene's


class Section(NamedTuple):
    word: int  # its first, from 1
    name: str


def sections_of(
    document: Document, text: bytes, word_starts: Array, pattern: str | None, with_gaps: bool = False
) -> list[Section]:
    """`word_starts` count the bytes of `text`. With gaps, what follows the end of a TEI division is a section too."""

    def at_words(found: list[tuple[int, str]]) -> list[Section]:
        return [Section(int(word_starts.searchsorted(offset)) + 1, name) for offset, name in found]

    file = document.source if document.format is XML and pattern is None else None
    if isinstance(file, File) and (found := divisions(file, document.reading, text, with_gaps)):
        return at_words(found) if with_gaps else _joined(at_words(found), names_holders=True)
    if pattern is None:
        return _joined(_without_contents(at_words(_matches(_HEADING, text, _stands_alone))))
    if not (found := _matches(re.compile(parse_as("sections", parsers.pattern, pattern), re.MULTILINE), text)):
        raise TextkinError(f"{option('sections', pattern)} matches nothing in {document.id}. Mend it, or leave it out.")
    return _joined(at_words(found))


def _joined(headings: list[Section], names_holders: bool = False) -> list[Section]:
    sections: list[Section] = []
    for word, name in headings:
        if sections and word - sections[-1].word < _FEWEST_WORDS:
            word, above = sections.pop()
            above = above.rpartition(", ")[2]
            if not names_holders and _HOLDER.match(above) and _kind(name) != _kind(above):
                name = f"{above}, {name}"
        sections.append(Section(word, name))
    return sections


def _without_contents(headings: list[Section]) -> list[Section]:
    """A table of contents is a row of headings of one kind. The text begins where one of them comes again."""
    kept: list[Section] = []
    listed: set[str] = set()
    for before, heading in pairwise([Section(-_FEWEST_WORDS, ""), *headings]):
        is_close = heading.word - before.word < _FEWEST_WORDS
        listed = listed | {before.name.lower()} if is_close else set()
        if not is_close or _kind(heading.name) != _kind(before.name) or heading.name.lower() in listed:
            kept.append(heading)
        elif kept and kept[-1] == before:
            kept.pop()
    return kept


def _kind(name: str) -> str:
    return name.lower().partition(" ")[0]


def _stands_alone(heading: re.Match[str]) -> bool:
    """A sentence may have been broken before "Book 3"."""
    line_before = heading.string[max(heading.start() - 3, 0) : heading.start()]
    return heading[0].isupper() or not re.search(r"[a-zß-ÿа-я,] ?\r?\n\Z", line_before)


def _matches(
    pattern: re.Pattern[str], text: bytes, is_heading: Callable[[re.Match[str]], object] = bool
) -> list[tuple[int, str]]:
    decoded, found, offset, done = text.decode(), [], 0, 0
    for match in filter(is_heading, pattern.finditer(decoded)):
        offset, done = offset + len(decoded[done : match.start()].encode()), match.start()
        if name := " ".join(match[0].split())[:_LONGEST_NAME]:
            found.append((offset, name))
    return found


def section_at(sections: list[Section], word: int) -> str:
    place = bisect_right(sections, word, key=lambda section: section.word)
    return sections[place - 1].name if place else ""
