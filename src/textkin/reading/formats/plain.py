"""Plain text."""

from textkin.core.settings import Reading
from textkin.reading.aozora import without_apparatus
from textkin.reading.content import Content
from textkin.reading.decoding import decode_file
from textkin.reading.files import File
from textkin.reading.hyphens import mended
from textkin.reading.remarks import Note


def read_text(file: File, reading: Reading) -> Content:
    decoded = decode_file(file, reading)
    if not reading.mends_words:
        return Content(decoded.utf8, encoding=decoded.encoding, notes=decoded.notes)
    whole = mended(decoded.utf8)  # first, since the readings fill the lines too
    text = without_apparatus(whole)
    notes = [Note("left out", "its readings in 《》 and its editor's notes are left out")] * (len(text) < len(whole))
    return Content(text, encoding=decoded.encoding, notes=(*decoded.notes, *notes))
