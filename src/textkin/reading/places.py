"""Where a word of a text stands in its source: its page, its chapter and its line."""

import re
from collections.abc import Sequence

import numpy as np

from textkin.core.arrays import Array
from textkin.reading.aozora import without_apparatus
from textkin.reading.content import IS_LETTER, Mark
from textkin.reading.decoding import decode_file
from textkin.reading.documents import Document
from textkin.reading.formats.catalog import TEXT, XML
from textkin.reading.formats.tei_marks import marks_in
from textkin.reading.sections import section_at, sections_of


def places_of(document: Document, text: bytes, word_starts: Array, words: Array) -> list[str]:
    """For some words by their numbers from 0, such as "page 12, CHAPTER IV, line 340"."""
    offsets, sections = word_starts[words], sections_of(document, text, word_starts, None, with_gaps=True)
    pages, lines = [""] * len(words), [""] * len(words)
    if document.format is TEXT:
        original, moved = _in_the_original(document, text, offsets)
        pages, lines = (_counted(original, sign, moved) for sign in (b"\f", b"\n" if b"\n" in original else b"\r"))
    elif document.format is XML and not isinstance(document.source, str):
        pages, lines = (_marked(own, text, offsets) for own in marks_in(document.source, document.reading, text))
    elif document.pages:
        pages = _marked(document.pages, text, offsets)
    return [
        ", ".join(filter(None, [page and f"page {page}", section_at(sections, word + 1), line and f"line {line}"]))
        for page, word, line in zip(pages, words.tolist(), lines, strict=True)
    ]


def _in_the_original(document: Document, text: bytes, offsets: Array) -> tuple[bytes, Array]:
    """A plain text as it was saved, with its first lines and its broken words, and the same places in that."""
    source = document.source
    if len(text) == document.size:
        return text, offsets
    original = document.raw() if isinstance(source, str) else decode_file(source, document.reading).utf8
    if (skipped := original.find(text)) >= 0:
        return original, offsets + skipped
    original = without_apparatus(original)
    codes, own = np.frombuffer(original, np.uint8), np.frombuffer(text, np.uint8)
    letters = np.flatnonzero(IS_LETTER[codes])
    skipped = max(codes[letters].tobytes().find(own[IS_LETTER[own]].tobytes()), 0)
    return original, letters.take(skipped + _letters_before(text, offsets), mode="clip")


def _counted(text: bytes, sign: bytes, offsets: Array) -> list[str]:
    """The numbers from 1 of the parts that a sign divides the text into. Blank if it has only one."""
    if not re.search(sign + rb"\s*\S", text):
        return [""] * len(offsets)
    return list(map(str, (np.flatnonzero(np.frombuffer(text, np.uint8) == sign[0]).searchsorted(offsets) + 1).tolist()))


def _marked(marks: Sequence[Mark], text: bytes, offsets: Array) -> list[str]:
    names = ["", *(mark.name for mark in marks)]
    passed = np.searchsorted([mark.letters for mark in marks], _letters_before(text, offsets), "right")
    return [names[number] for number in passed.tolist()]


def _letters_before(text: bytes, offsets: Array) -> Array:
    return np.flatnonzero(IS_LETTER[np.frombuffer(text, np.uint8)]).searchsorted(offsets)
