"""What a reader gets out of a file that holds one document."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from textkin.reading.remarks import Note

# The bytes that begin a letter or a digit, near enough. Mending words and spacing paragraphs leave them all.
IS_LETTER = np.array([chr(byte).isalnum() if byte < 128 else byte > 0xC2 and byte != 0xE2 for byte in range(256)])


class Mark(NamedTuple):
    """Where a page or a line begins."""

    letters: int  # before it
    name: str


def letters_in(text: bytes) -> int:
    return int(IS_LETTER[np.frombuffer(text, np.uint8)].sum())


def page_marks(pages: Sequence[str], names: Sequence[str]) -> tuple[Mark, ...]:
    starts = accumulate((letters_in(page.encode(errors="replace")) for page in pages), initial=0)
    return tuple(map(Mark, starts, names, strict=False))  # the last start is the end


class Content(NamedTuple):
    utf8: bytes
    fields: Mapping[str, Any] = {}  # metadata from the file's own header
    encoding: str | None = None
    notes: tuple[Note, ...] = ()
    pages: tuple[Mark, ...] = ()
