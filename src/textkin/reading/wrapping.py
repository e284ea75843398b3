"""Join the lines of Chinese and Japanese. These scripts have no spaces, so a line may end in the middle of a word."""

import re

import numpy as np

_FIRST_BYTE = 0xE3  # of the first such letter, in UTF-8
_LETTER = rb"(?:\xe3[\x81-\x83\x90-\xbf]|[\xe4-\xe9][\x80-\xbf]|\xf0[\xa0-\xb2][\x80-\xbf])[\x80-\xbf]"  # kana and Han
_SPACE = re.compile(rb"%s (?=%s)" % (_LETTER, _LETTER))
_IN_A_WORD = b"(?:%s|%s)" % (_LETTER, "々|《|》|｜|［|＃|］".encode())  # with the marks of readings and notes
_LINE_END = re.compile(rb"%s([ \t\r]*+\n[ \t]*+)(?=%s)" % (_IN_A_WORD, _IN_A_WORD))
# One line end, or TEI's beginnings of a line or a page. An empty line parts paragraphs.
_LAYOUT = re.compile(rb"%s((?:[ \t\r]*+(?:\n(?![ \t\r]*+\n)|<[lp]b\b[^<>]*/>))++[ \t]*+)(?=%s)" % (_LETTER, _LETTER))
_STOP_IN_A_LINE = re.compile("(?:。|．|！|？|，|、)".encode() + _LETTER)
# Bytes of a printed line. Without stops to show that it is prose, it must be longer than a couplet.
_NARROWEST_PROSE, _NARROWEST, _WIDEST = 30, 48, 360
_FULL_PROSE = 0.8  # of a long line's length
_SHARE_OF_FULL = 0.75  # among the lines that may end inside a word


def unwrapped(text: bytes) -> bytes:
    """For formats that keep the printer's lines. Only full ones are joined, and so no headings, verses or lists."""
    lines = text if b"\n" in text else text.replace(b"\r", b"\n")  # as old Macs saved it
    if not _may_break_words(lines):
        return text
    width = np.percentile([len(line.rstrip()) for line in text.splitlines() if line.strip()], 90, method="higher")
    breaks = [each.span(1) for each in _LINE_END.finditer(lines)]
    lengths = np.array([start - lines.rfind(b"\n", 0, start) - 1 for start, _ in breaks], int)
    is_prose = _STOP_IN_A_LINE.search(text)
    narrowest, full = (_NARROWEST_PROSE, _FULL_PROSE * width) if is_prose else (_NARROWEST, width)
    is_full = (lengths >= max(full, narrowest)) & (lengths <= _WIDEST)
    if is_full.sum() < _SHARE_OF_FULL * (lengths >= narrowest).sum():
        return text
    edges = [0, *np.array(breaks, int)[is_full].ravel().tolist(), len(text)]
    return b"".join([text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)])


def without_layout(markup: bytes) -> bytes:
    """For formats that mark their paragraphs, so that a line end means nothing, unless the line is a verse's length."""
    if not _may_break_words(markup):
        return markup
    narrowest = _NARROWEST_PROSE if _STOP_IN_A_LINE.search(markup) else _NARROWEST
    kept, at, line_start = [], 0, 0
    for each in _LAYOUT.finditer(markup):
        start, end = each.span(1)
        if len(markup[line_start:start].rpartition(b"\n")[2].strip()) >= narrowest:
            kept.append(markup[at:start])
            at = end
        line_start = end
    return b"".join([*kept, markup[at:]])


def may_hold_ideographs(text: bytes) -> bool:
    """A quick test, which spares nearly all texts in other scripts the slow ones."""
    return not text.isascii() and int(np.frombuffer(text, np.uint8).max()) >= _FIRST_BYTE


def _may_break_words(text: bytes) -> bool:
    """Not if someone has put spaces between the words."""
    return may_hold_ideographs(text) and len(_SPACE.findall(text)) <= text.count(b"\n")
