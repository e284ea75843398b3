"""Plain text."""

from textkin.core.settings import Reading
from textkin.reading.content import Content
from textkin.reading.decoding import decode_file
from textkin.reading.files import File
from textkin.reading.hyphens import mended


def read_text(file: File, reading: Reading) -> Content:
    decoded = decode_file(file, reading)
    text = mended(decoded.utf8) if reading.mends_words else decoded.utf8
    return Content(text, encoding=decoded.encoding, notes=decoded.notes)
