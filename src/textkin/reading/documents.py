"""A document: an id, and a way to get its text when that is needed."""

import re
from dataclasses import dataclass

from textkin.core.recipe import Recipe
from textkin.reading.decoding import decode
from textkin.reading.files import File

_LINE_END = re.compile(rb"\r\n?|\n")


@dataclass(slots=True)
class Document:
    id: str
    source: File | bytes  # bytes are UTF-8 text that was handed over or came from a table
    recipe: Recipe

    @classmethod
    def of_text(cls, id: str, text: str, recipe: Recipe) -> "Document":
        return cls(id, text.replace("\0", " ").encode(errors="replace"), recipe)

    @property
    def size(self) -> int:
        return len(self.source) if isinstance(self.source, bytes) else self.source.size

    def utf8(self) -> bytes:
        source = self.source
        text = source if isinstance(source, bytes) else decode(source.read(), source.path, self.recipe.encoding).utf8
        start = 0
        for _ in range(self.recipe.skip_lines):
            if not (line_end := _LINE_END.search(text, start)):
                return b""
            start = line_end.end()
        return text[start:]
