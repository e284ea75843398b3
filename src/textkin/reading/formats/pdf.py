"""PDF files that have a text layer."""

import re
import threading
from contextlib import closing

import pypdfium2

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.core.wording import option, plural
from textkin.reading.content import Content, page_marks
from textkin.reading.files import File
from textkin.reading.hyphens import mended
from textkin.reading.remarks import Note
from textkin.reading.running_lines import without_running_lines

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe
_DIGITS_AFTER_A_WORD = re.compile(r"\d(?<=[^\W\d_]\d)\d{0,2}\b|\d(?<=[^\W\d_][.,;”’]\d)\d{0,2}\b")
_PLACEHOLDERS = ("", "untitled", "anonymous", "unknown")


def read_pdf(file: File, reading: Reading) -> Content:
    raw = file.read()
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(raw)) as document:
            pages = [_text_of(page) for page in document]
            names = [document.get_page_label(number) or str(number + 1) for number in range(len(pages))]
            facts = document.get_metadata_dict()
    except pypdfium2.PdfiumError as error:
        problem = "it needs a password" if "password" in str(error).lower() else "it is damaged"
        raise TextkinError(
            f"{file.path} cannot be read as a PDF: {problem}. Save it anew, or give {option('skip_bad', True)}."
        ) from None
    pages, notes = without_running_lines(pages)
    blank = sum(not page.strip() for page in pages)
    if (len(pages) - blank) * 10 < len(pages) or not pages:
        raise TextkinError(
            f"{file.path} has no text layer, and may be a scan. Run it through OCR first, "
            f"or give {option('skip_bad', True)}."
        )
    if blank:
        notes.append(Note("no text layer", f"{blank:,} of {plural(len(pages), 'page')} have no text, and may need OCR"))
    typed = {"title": facts.get("Title", ""), "creator": facts.get("Author", "")}
    fields = {name: None if value.lower() in _PLACEHOLDERS else value for name, value in typed.items()}
    text = mended("\n".join(filter(None, pages)).encode(errors="replace"))
    return Content(text, fields, notes=tuple(notes), pages=page_marks(pages, names))


def _text_of(page: pypdfium2.PdfPage) -> str:
    with closing(page), closing(page.get_textpage()) as layer:
        text = layer.get_text_range()
        text = _DIGITS_AFTER_A_WORD.sub(lambda found: "" if _is_raised(layer, found.start()) else found[0], text)
    # PDFium takes out the line end after a hyphen, and marks the place.
    return re.sub(r"[\x02\ufffe](\r\n)?", "-\n", text).replace("\r\n", "\n").replace("\0", " ")


def _is_raised(layer: pypdfium2.PdfTextPage, place: int) -> bool:
    """Whether a character is much smaller than the one before it, as a note's number is."""
    index = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(layer, place)
    if index < 1:
        return False
    (_, low, _, high), (_, base, _, top) = (layer.get_charbox(each, loose=True) for each in (index, index - 1))
    return high - low < 0.85 * (top - base) and low > base + 0.1 * (top - base)
