"""Leave out Project Gutenberg's header and license."""

import re

_REACH = 40_000  # bytes from either end; the license is about half of this
_START = re.compile(
    rb"\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,500}\*{3}|\*END\*? ?THE SMALL PRINT[^\n]*", re.I
)
_CREDIT = re.compile(rb"\s*(?:Produced by|E-?text prepared by|Transcribed from)(?:[^\n]*\n){1,5}?[^\S\n]*\n")
_END = re.compile(rb"\*{3} ?END OF (?:THE|THIS) PROJECT GUTENBERG|\n[ *]*End of (?:the |this )?Project Gutenberg", re.I)


def names_gutenberg(text: bytes) -> bool:
    return b"Gutenberg" in text or b"GUTENBERG" in text


def without_gutenberg(text: bytes) -> bytes:
    # Looking for one byte is many times faster than looking for a word, and most texts have no star.
    ends = text[:_REACH] + text[max(len(text) - _REACH, _REACH) :] if b"*" in text else text[-200:]
    if not names_gutenberg(ends):
        return text
    start = 0
    if found := _START.search(text, 0, _REACH):
        start = (_CREDIT.match(text, found.end(), found.end() + 1000) or found).end()
    found = _END.search(text, max(start, len(text) - _REACH))
    return text[start : found.start() if found else None]
