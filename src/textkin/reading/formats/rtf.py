"""Rich Text Format."""

import re

from striprtf.striprtf import rtf_to_text

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.core.wording import option
from textkin.reading.content import Content
from textkin.reading.files import File
from textkin.reading.formats.footnotes import footnotes_left_out

_NOTE = re.compile(r"\{(?:\\\*)?\s*\\footnote\b")
_UNSEEN = re.compile(r"(\\\\)|\\(?:v|deleted)\b([^{}]{0,10000}?\\(?:v0|deleted0|plain)\b ?)?")
_HIGH_BYTE = re.compile(r"[\x80-\xff]")


def read_rtf(file: File, reading: Reading) -> Content:
    # A byte that is not ASCII means what its escape does: a character of the file's own code page.
    markup = _HIGH_BYTE.sub(lambda found: f"\\'{ord(found[0]):02x}", file.read().decode("latin-1"))
    if not markup.lstrip().startswith("{\\rtf"):
        raise TextkinError(f"{file.path} is not RTF. Give it its right ending, or give {option('skip_bad', True)}.")
    # The library would keep hidden and deleted text, and add each link's address. A star makes it skip a group's rest.
    markup = _UNSEEN.sub(lambda found: found[1] or ("" if found[2] else r"\*"), markup).replace("HYPERLINK ", "LINK ")
    has_notes = _NOTE.search(markup) is not None
    try:
        text = rtf_to_text(_NOTE.sub("{ ", markup) if reading.footnotes else markup, errors="replace")
    except (LookupError, ValueError, OverflowError) as error:
        raise TextkinError(
            f"{file.path} cannot be read as RTF: {error}. Save it anew, or give {option('skip_bad', True)}."
        ) from None
    # RTF spells a character beyond the first 65,536 as two halves.
    whole = text.replace("\0", " ").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Content(whole.encode(), notes=(footnotes_left_out(),) if has_notes and not reading.footnotes else ())
