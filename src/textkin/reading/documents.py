"""A document: an id, and a way to get its text when that is needed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from textkin.core.recipe import Recipe
from textkin.reading.content import Content
from textkin.reading.files import File
from textkin.reading.formats.catalog import TEXT, Format
from textkin.reading.gutenberg import without_gutenberg

_LINE_END = re.compile(rb"\r\n?|\n")


@dataclass(slots=True)
class Document:
    id: str
    source: File | bytes  # bytes are UTF-8 text that was handed over or came from a table
    recipe: Recipe
    format: Format = TEXT
    # Noted whenever the text is read, so that a file is not parsed once more for these alone.
    fields: Mapping[str, Any] | None = None
    encoding: str | None = None

    @classmethod
    def of_text(cls, id: str, text: str, recipe: Recipe) -> "Document":
        return cls(id, text.replace("\0", " ").encode(errors="replace"), recipe)

    @property
    def size(self) -> int:
        return len(self.source) if isinstance(self.source, bytes) else self.source.size

    def utf8(self) -> bytes:
        source = self.source
        content = Content(source) if isinstance(source, bytes) else self.format.read(source, self.recipe)
        self.fields, self.encoding = content.fields, content.encoding
        text, start = without_gutenberg(content.utf8), 0
        for _ in range(self.recipe.skip_lines):
            if not (line_end := _LINE_END.search(text, start)):
                return b""
            start = line_end.end()
        return text[start:]
