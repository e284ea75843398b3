"""A document: an id, and a way to get its text when that is needed."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, overload

import numpy as np

from textkin.core.arrays import Array
from textkin.core.blocks import map_blocks
from textkin.core.settings import Reading
from textkin.reading.content import Content, Mark, letters_in
from textkin.reading.files import File
from textkin.reading.formats.catalog import TEXT, Format
from textkin.reading.gutenberg import names_gutenberg, without_gutenberg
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
    pages: tuple[Mark, ...] = ()
    held: Content | None = None  # if its file has been parsed already

    @property
    def size(self) -> int:
        return len(self.source) if isinstance(self.source, str) else self.source.size

    def raw(self) -> bytes:
        return _bytes_of(self.source) if isinstance(self.source, str) else self.source.read()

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
        if content.pages:
            skipped = letters_in(content.utf8[: content.utf8.find(text) + start])
            self.pages = tuple(Mark(letters - skipped, name) for letters, name in content.pages)
        return text[start:]


@dataclass(frozen=True)
class Strings(Sequence[Document]):
    """Texts that are in memory already. Of a million short ones, a Document each would cost more than their words."""

    ids: list[str]
    texts: list[str]
    reading: Reading

    def __len__(self) -> int:
        return len(self.texts)

    @overload
    def __getitem__(self, place: int) -> Document: ...

    @overload
    def __getitem__(self, place: slice) -> Strings: ...

    def __getitem__(self, place: int | slice) -> Document | Strings:
        if isinstance(place, slice):
            return Strings(self.ids[place], self.texts[place], self.reading)
        return Document(self.ids[place], self.texts[place], self.reading)

    def __iter__(self) -> Iterator[Document]:
        return map(Document, self.ids, self.texts, repeat(self.reading))

    def utf8(self) -> list[bytes]:
        texts = [text.encode(errors="replace") for text in self.texts]
        every = b" ".join(texts)
        is_plain = not self.reading.skip_lines and b"\0" not in every and not names_gutenberg(every)
        return texts if is_plain else [each.utf8() for each in self]


def of_files(documents: Iterable[Document]) -> Iterable[Document]:
    """Those that may have a format, a header or notes."""
    return () if isinstance(documents, Strings) else documents


def remarks_on(documents: Iterable[Document]) -> list[Remark]:
    """What their readers noted, as far as they have been read."""
    return [Remark(note.kind, str(each.id), note.detail) for each in of_files(documents) for note in each.notes]


def _bytes_of(text: str) -> bytes:
    return text.replace("\0", " ").encode(errors="replace")


def _sizes(documents: Sequence[Document]) -> Iterable[int]:
    return map(len, documents.texts) if isinstance(documents, Strings) else (each.size for each in documents)


def batches(documents: Sequence[Document], size: int) -> list[Sequence[Document]]:
    """Runs of documents of about this many bytes."""
    found, start, held = [], 0, 0
    for end, own in enumerate(_sizes(documents), 1):
        held += own + 1
        if held >= size:
            found.append(documents[start:end])
            start, held = end, 0
    return [*found, documents[start:]] if held else found


def fingerprints(documents: Sequence[Document], threads: int | None) -> Array:
    """For each document, 16 bytes of the SHA-256 of its file or text."""

    def of_batch(batch: Sequence[Document]) -> bytes:
        contents = map(_bytes_of, batch.texts) if isinstance(batch, Strings) else (each.raw() for each in batch)
        return b"".join([hashlib.sha256(each).digest()[:16] for each in contents])

    are_small = sum(_sizes(documents)) < 2**15 * len(documents)  # then threads only get in each other's way
    digests = map_blocks(of_batch, batches(documents, 2**23), "Reading", 1 if are_small else threads)
    return np.frombuffer(b"".join(digests), np.uint8).reshape(-1, 16)
