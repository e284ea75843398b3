"""A document: an id, and a way to get its text when that is needed."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textkin.core.arrays import Array
from textkin.core.blocks import map_blocks
from textkin.core.settings import Reading
from textkin.reading.content import Content
from textkin.reading.files import File
from textkin.reading.formats.catalog import TEXT, Format
from textkin.reading.gutenberg import without_gutenberg
from textkin.reading.remarks import Note, Remark

_LINE_END = re.compile(rb"\r\n?|\n")


@dataclass(slots=True)
class Document:
    id: str
    source: File | str  # a string is the text itself, handed over or from a table
    reading: Reading
    format: Format = TEXT
    # Noted whenever the text is read, so that a file is not parsed once more for these alone.
    fields: Mapping[str, Any] | None = None
    encoding: str | None = None
    notes: tuple[Note, ...] = ()
    held: Content | None = None  # if its file has been parsed already

    @property
    def size(self) -> int:
        return len(self.source) if isinstance(self.source, str) else self.source.size

    def raw(self) -> bytes:
        source = self.source
        return source.replace("\0", " ").encode(errors="replace") if isinstance(source, str) else source.read()

    def utf8(self, content: Content | None = None) -> bytes:
        """`content` is what the format's reader gave, if it has been run elsewhere."""
        if isinstance(self.source, str) or not self.source.size:
            content = Content(self.raw())
        elif content is None:
            content = self.held or self.format.read(self.source, self.reading)
        self.fields, self.encoding, self.notes = content.fields, content.encoding, content.notes
        text, start = without_gutenberg(content.utf8), 0
        for _ in range(self.reading.skip_lines):
            if not (line_end := _LINE_END.search(text, start)):
                return b""
            start = line_end.end()
        return text[start:]


def remarks_on(documents: Iterable[Document]) -> list[Remark]:
    """What their readers noted, as far as they have been read."""
    return [Remark(note.kind, str(each.id), note.detail) for each in documents for note in each.notes]


def batches(documents: Sequence[Document], size: int) -> list[Sequence[Document]]:
    """Runs of documents of about this many bytes."""
    found, start, held = [], 0, 0
    for end, document in enumerate(documents, 1):
        held += document.size + 1
        if held >= size or end == len(documents):
            found.append(documents[start:end])
            start, held = end, 0
    return found


def fingerprints(documents: Sequence[Document], threads: int | None) -> Array:
    """For each document, 16 bytes of the SHA-256 of its file or text."""

    def of_batch(batch: Sequence[Document]) -> bytes:
        return b"".join([hashlib.sha256(each.raw()).digest()[:16] for each in batch])

    are_small = sum(each.size for each in documents) < 2**15 * len(
        documents
    )  # then threads only get in each other's way
    digests = map_blocks(of_batch, batches(documents, 2**23), "Reading", 1 if are_small else threads)
    return np.frombuffer(b"".join(digests), np.uint8).reshape(-1, 16)
