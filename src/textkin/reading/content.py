"""What a reader gets out of a file that holds one document."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from textkin.reading.remarks import Note


class Content(NamedTuple):
    utf8: bytes
    fields: Mapping[str, Any] = {}  # metadata from the file's own header
    encoding: str | None = None
    notes: tuple[Note, ...] = ()
