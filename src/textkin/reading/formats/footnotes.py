"""What the formats that have footnotes share."""

import re

from textkin.core.wording import option
from textkin.reading.remarks import Note

_MARK = re.compile(r"\s*[\[(]?(\d{1,4}([,–-] ?\d{1,4})*|[*†‡§]+)[\])]?\s*")


def is_note_mark(raised: str) -> bool:
    """Whether raised text is a note's number or sign. Raised letters, as in 1st and Mme, are part of their word."""
    return _MARK.fullmatch(raised) is not None


def footnotes_left_out() -> Note:
    return Note("left out", f"the notes are left out; {option('footnotes', True)} reads them")
