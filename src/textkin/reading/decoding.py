"""Bytes to text."""

from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from textkin.core.errors import TextkinError
from textkin.core.wording import option


class Decoded(NamedTuple):
    text: str
    encoding: str
    unmarked: bytes  # the bytes without their byte-order mark

    @property
    def utf8(self) -> bytes:
        return self.unmarked if self.encoding == "utf-8" else self.text.encode()


def decode(raw: bytes, origin: str, encoding: str | None = None, is_html: bool = False) -> Decoded:
    result = UnicodeDammit(raw, [encoding] if encoding else [], is_html=is_html, user_encodings=["utf-8"])
    text, found = result.unicode_markup or "", result.original_encoding or "utf-8"
    if "\0" in text:
        raise TextkinError(
            f"{origin} is a binary file, not text. Move it away or give {option('skip_bad', True)}; if it is text, "
            f"name its encoding, for example {option('encoding', 'utf-16-le')}."
        )
    if encoding and text and result.tried_encodings[0][0] != found:
        raise TextkinError(f"{origin} is not {encoding} text. Leave out {option('encoding')}, or name another.")
    return Decoded(text, found, result.markup)
