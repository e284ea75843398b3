"""PDF files that have a text layer."""

import re
import threading
from contextlib import closing

import pypdfium2

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.core.wording import option
from textkin.reading.content import Content
from textkin.reading.files import File

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe


def read_pdf(file: File, reading: Reading) -> Content:
    raw = file.read()
    try:
        with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(raw)) as document:
            pages = [_text_of(page) for page in document]
            facts = document.get_metadata_dict()
    except pypdfium2.PdfiumError as error:
        problem = "it needs a password" if "password" in str(error).lower() else "it is damaged"
        raise TextkinError(
            f"{file.path} cannot be read as a PDF: {problem}. Save it anew, or give {option('skip_bad', True)}."
        ) from None
    if sum(bool(page.strip()) for page in pages) * 10 < len(pages) or not pages:
        raise TextkinError(
            f"{file.path} has no text layer, and may be a scan. Run it through OCR first, "
            f"or give {option('skip_bad', True)}."
        )
    # PDFium marks a hyphen that broke a word at the end of a line.
    text = re.sub(r"[\x02\ufffe](\r\n)?", "", "\n".join(pages)).replace("\0", " ")
    fields = {"title": facts.get("Title") or None, "creator": facts.get("Author") or None}
    return Content(text.encode(errors="replace"), fields)


def _text_of(page: pypdfium2.PdfPage) -> str:
    with closing(page), closing(page.get_textpage()) as text:
        return text.get_text_range()
