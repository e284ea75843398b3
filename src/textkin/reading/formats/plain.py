"""Plain text."""

from textkin.core.settings import Reading
from textkin.reading.content import Content
from textkin.reading.decoding import decode
from textkin.reading.files import File


def read_text(file: File, reading: Reading) -> Content:
    decoded = decode(file.read(), file.path, reading.encoding)
    return Content(decoded.utf8, encoding=decoded.encoding)
