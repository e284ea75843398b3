"""Join the lines of Chinese and Japanese. These scripts have no spaces, so a line may end in the middle of a word."""

import re

import numpy as np

_FIRST_BYTE = 0xE3  # of the first such letter, in UTF-8
_LETTER = rb"(?:\xe3[\x81-\x83\x90-\xbf]|[\xe4-\xe9][\x80-\xbf]|\xf0[\xa0-\xb2][\x80-\xbf])[\x80-\xbf]"  # kana and Han
_SPACE = re.compile(rb"%s (?=%s)" % (_LETTER, _LETTER))
_LINE_END = re.compile(rb"%s([ \t\r]*+\n[ \t]*+)(?=%s)" % (_LETTER, _LETTER))
# One line end, or TEI's beginnings of a line or a page. An empty line parts paragraphs.
_LAYOUT = re.compile(rb"(%s)(?:[ \t\r]*+(?:\n(?![ \t\r]*+\n)|<[lp]b\b[^<>]*/>))++[ \t]*+(?=%s)" % (_LETTER, _LETTER))
_NARROWEST, _WIDEST = 30, 360  # bytes of a printed line; a verse is shorter
_FULL = 0.8  # of a long line's length
_SHARE_OF_FULL = 0.75  # among the lines that may end inside a word


def unwrapped(text: bytes) -> bytes:
    """For formats that keep the printer's lines. Only full ones are joined, and so no headings, verses or lists."""
    if not _may_break_words(text):
        return text
    width = np.percentile([len(line) for line in text.splitlines() if line.strip()], 90, method="higher")
    breaks = [each.span(1) for each in _LINE_END.finditer(text)]
    lengths = np.array([start - text.rfind(b"\n", 0, start) - 1 for start, _ in breaks], int)
    is_full = (lengths >= max(_FULL * width, _NARROWEST)) & (lengths <= _WIDEST)
    if is_full.sum() < _SHARE_OF_FULL * (lengths >= _NARROWEST).sum():
        return text
    edges = [0, *np.array(breaks, int)[is_full].ravel().tolist(), len(text)]
    return b"".join([text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)])


def without_layout(markup: bytes) -> bytes:
    """For formats that mark their paragraphs, so that a line end means nothing."""
    return _LAYOUT.sub(rb"\1", markup) if _may_break_words(markup) else markup


def _may_break_words(text: bytes) -> bool:
    """Not if someone has put spaces between the words."""
    if text.isascii() or np.frombuffer(text, np.uint8).max() < _FIRST_BYTE:
        return False
    return len(_SPACE.findall(text)) <= text.count(b"\n")
