"""Bytes to text."""

import codecs
import logging
import re
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.core.wording import option, plural
from textkin.reading.files import File
from textkin.reading.remarks import Note

# A guess that is excluded gives way to Windows-1252, as Latin-1 does in a browser.
_NEVER = ["ascii", "us-ascii", "iso-8859-1", "latin1", "latin-1", "maclatin2", "macturkish", "maciceland", "iso8859-3"]
_NOT_IF_SHORT = [*_NEVER, "macroman", "iso8859-4"]
# One kind of accent in a few words could be of any alphabet: Molière is Moličre in Central Europe's.
_NOT_BY_ONE_ACCENT = [*_NOT_IF_SHORT, "iso-8859-2", "iso-8859-9", "iso-8859-13", *(f"windows-125{n}" for n in "03478")]
_SHORTEST, _SHORT = 20, 200  # bytes
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1f]")
_MOST_STRAYS = 0.03  # of a text's characters
_ASCII = bytes(range(128))
_REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # what it would print is said here


class Decoded(NamedTuple):
    text: str
    encoding: str
    unmarked: bytes | None = None  # the bytes without their byte-order mark, if they are sound UTF-8
    notes: tuple[Note, ...] = ()

    @property
    def with_newlines(self) -> str:
        """The text with every line ending as on Unix."""
        return self.text.replace("\r\n", "\n").replace("\r", "\n")

    @property
    def utf8(self) -> bytes:
        return self.text.encode() if self.unmarked is None else self.unmarked


def decode_file(file: File, reading: Reading, is_html: bool = False) -> Decoded:
    return decode(file.read(), file.path, reading.encoding, is_html, file.charset)


def decode(
    raw: bytes, origin: str, named: str | None = None, is_html: bool = False, hint: str | None = None
) -> Decoded:
    """A named encoding is obeyed. A hint, such as a server's, counts for what is not UTF-8."""
    decoded = _as_named(raw, origin, named) if named else _as_found(raw, origin, is_html, hint)
    if b"\0" not in raw or not (nulls := decoded.text.count("\0")):
        return decoded
    # Bytes of any kind can be read in an old encoding, so there every control character tells against text.
    strays = nulls if decoded.unmarked is not None else len(_CONTROL.findall(decoded.text))
    if strays > _MOST_STRAYS * len(decoded.text):
        raise TextkinError(
            f"{origin} is a binary file, not text. Move it away or give {option('skip_bad', True)}; if it is text, "
            f"name its encoding, for example {option('encoding', 'utf-16-le')}."
        )
    note = Note("encoding", "holds stray zero bytes, which were read as spaces")
    return Decoded(decoded.text.replace("\0", " "), decoded.encoding, notes=(*decoded.notes, note))


def _as_named(raw: bytes, origin: str, encoding: str) -> Decoded:
    text = raw.decode(encoding, "replace").removeprefix("\ufeff")
    lost = text.count(_REPLACEMENT) - raw.count(_REPLACEMENT.encode(encoding, "ignore") or b"\0\0\0\0\0")
    if lost <= 0:
        return Decoded(text, encoding)
    if lost > 1 and not _is_mostly_sound(text):
        raise TextkinError(f"{origin} is not {encoding} text. Leave out {option('encoding')}, or name another.")
    return Decoded(
        text, encoding, notes=(Note("encoding", f"lost {plural(lost, 'character')}, not valid as {encoding}"),)
    )


def _as_found(raw: bytes, origin: str, is_html: bool, hint: str | None) -> Decoded:
    excluded = _NEVER
    if len(raw) < _SHORT and not hint:
        tells_alphabet = len(raw) >= _SHORTEST and len(set(raw.translate(None, _ASCII))) > 1
        excluded = _NOT_IF_SHORT if tells_alphabet else _NOT_BY_ONE_ACCENT
    result = UnicodeDammit(
        raw, is_html=is_html, user_encodings=["utf-8", *filter(None, [hint])], exclude_encodings=excluded
    )
    text, found = result.unicode_markup or "", codecs.lookup(result.original_encoding or "utf-8").name
    if found == "utf-8" and not result.contains_replacement_characters:
        return Decoded(text, found, result.markup)
    if found.startswith(("utf-16", "utf-32")) or "\0" in text:
        return Decoded(text, found)
    _refuse_damaged_utf8(raw, origin)
    # A letter beyond Latin-1 is the likeliest to be wrong.
    place = re.search(r"[^\W\0-\xff]", text) or re.search(r"[^\0-\x7f]", text)
    nearby = text[max(place.start() - 12, 0) : place.end() + 12] if place else ""
    example = place and re.search(rf"\w*{re.escape(place[0])}\w*", nearby)
    wording = f"read as {found}, which gives {example[0] if example else text[:12]!r}"
    return Decoded(text, found, notes=(Note("encoding", f"{wording}; if that is wrong, give {option('encoding')}"),))


def _refuse_damaged_utf8(raw: bytes, origin: str) -> None:
    """Any other encoding would garble every accent of it."""
    try:
        raw.decode()
    except UnicodeDecodeError as error:
        if _is_mostly_sound(raw.decode(errors="replace")):
            line = raw.count(b"\n", 0, error.start) + 1
            raise TextkinError(
                f"{origin}, line {line}: the file is UTF-8 but for byte {error.start:,} (0x{raw[error.start]:02X}). "
                f"Mend it, or give {option('encoding', 'utf-8')} to read the rest."
            ) from None


def _is_mostly_sound(text: str) -> bool:
    """Whether most of what is not ASCII came through."""
    return len(text) - len(text.encode("ascii", "ignore")) > 2 * text.count(_REPLACEMENT)
