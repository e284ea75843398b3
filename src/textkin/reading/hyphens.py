"""Mend the words that a line end broke, in formats that keep the printer's lines."""

import re
from itertools import compress

import numpy as np

from textkin.core.arrays import Array
from textkin.core.jit import kernel
from textkin.reading.wrapping import unwrapped

_BREAK = re.compile(rb"([-=]|\xc2[\xac\xad]|\xe2\xb8\x97)[ \t]*\r?\n[ \t]*")
_LETTERS = re.compile(r"[^\W\d_]+")
_HYPHEN, _EQUALS, _SPACE, _NEWLINE, _A = b"-= \nA"
_SOFT_END, _DOUBLE_END = "\N{SOFT HYPHEN}".encode()[-1], "⸗".encode()[-1]
_VISIBLE = (b"-", b"=", "⸗".encode())  # also within a line, so they may be the author's
_RUN = 256
# Each byte as a small letter, or 0 if it is of no letter. 0xE2 begins the usual dashes and quotation marks.
_FOLDED = np.array([byte if chr(byte).isalpha() or byte > 127 else 0 for byte in bytes(range(256)).lower()], np.uint8)
_FOLDED[0xE2] = 0
_FEWEST_COMPOUNDS, _SHARE_OF_COMPOUNDS = 3, 0.2  # among a text's breaks, for all of them to be the author's
_LONGEST_WORD = 80  # bytes
# After these a hyphen is usually the author's: well-known, but also wellington.
_FIRST_OF_COMPOUNDS = frozenset(
    "well ill self half non twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
)
_ENDINGS = frozenset({"ish", "ness", "ing", "ed", "er", "ly", "less", "penny", "pence", "sense", "way", "ington"})
_CONJUNCTIONS = frozenset({"and", "und", "oder", "och"})  # as in pre- and post-war


def mended(text: bytes) -> bytes:
    return unwrapped(_without_hyphens(text))


def _without_hyphens(text: bytes) -> bytes:
    """A broken word is joined, unless the text spells it with a hyphen elsewhere or it is plainly a compound."""
    codes = np.frombuffer(text, np.uint8)
    breaks = list(filter(None, (_BREAK.match(text, start) for start in _line_end_hyphens(codes).tolist())))
    if not breaks:
        return text
    is_plain = np.array([each[1] == b"-" for each in breaks])
    is_authors = is_plain & _is_hyphenated_elsewhere(codes, np.array([each.span() for each in breaks]))
    # A text that was typed anew, as Project Gutenberg's are, breaks its lines only at hyphens that were there.
    if is_authors.sum() >= max(_FEWEST_COMPOUNDS, _SHARE_OF_COMPOUNDS * is_plain.sum()):
        is_authors = is_plain
    kept, at = [], 0
    for each in compress(breaks, ~is_authors):
        left, right = _word_before(text, each.start()), _word_after(text, each.end())
        if _goes_on(left, right) and (each[1] not in _VISIBLE or not _is_compound(left.lower(), right.lower())):
            kept.append(text[at : each.start()])
            at = each.end()
    return b"".join([*kept, text[at:]])


def _goes_on(left: str, right: str) -> bool:
    """In small letters, or in capitals throughout."""
    return bool(left) and (right[:1].islower() or (min(len(left), len(right)) > 1 and (left + right).isupper()))


def _is_compound(left: str, right: str) -> bool:
    return right in _CONJUNCTIONS or (left in _FIRST_OF_COMPOUNDS and right not in _ENDINGS)


def _is_hyphenated_elsewhere(codes: Array, spans: Array) -> Array:
    """For each break, whether some hyphen within a line has the same letters around it, up to eight bytes a side."""

    def letters_around(lefts: Array, rights: Array) -> Array:
        outward = np.arange(8)
        places = np.stack([lefts[:, None] - 1 - outward, rights[:, None] + outward], axis=1)
        letters = _FOLDED[codes.take(places, mode="clip")] * ((places >= 0) & (places < len(codes)))
        letters *= np.logical_and.accumulate(letters > 0, axis=2)  # as far as the word goes
        return letters.reshape(-1, 16).view("S16").ravel()

    hyphens = np.flatnonzero(codes[:-1] == _HYPHEN)
    hyphens = hyphens[_FOLDED[codes[hyphens + 1]] > 0]
    known = set(letters_around(hyphens, hyphens + 1).tolist())
    return np.array([each in known for each in letters_around(*spans.T).tolist()])


def _word_before(text: bytes, end: int) -> str:
    backward = text[max(end - _LONGEST_WORD, 0) : end].decode(errors="ignore")[::-1]
    return _letters(backward)[::-1]


def _word_after(text: bytes, start: int) -> str:
    return _letters(text[start : start + _LONGEST_WORD].decode(errors="ignore"))


def _letters(text: str) -> str:
    return found[0] if (found := _LETTERS.match(text)) else ""


@kernel
def _line_end_hyphens(text: Array) -> Array:
    """Where a hyphen, a soft one, ¬, or Fraktur's = or ⸗ may start that follows a letter and ends a line."""
    found = [0][:0]
    for run in range(2, len(text), _RUN):
        has_one = False  # one vectorized test passes over most runs
        for i in range(np.uint64(run), np.uint64(min(run + _RUN, len(text)))):
            last = text[i - np.uint64(1)]
            is_mark = (last == _HYPHEN) | (last == _EQUALS) | (last | 1 == _SOFT_END) | (last == _DOUBLE_END)
            has_one |= (text[i] <= _SPACE) & is_mark
        for end in range(run, min(run + _RUN, len(text)) if has_one else run):
            last = text[end - 1]
            size = 1 if last in (_HYPHEN, _EQUALS) else 2 if last | 1 == _SOFT_END else 3 if last == _DOUBLE_END else 0
            after = end
            while size and after < len(text) and text[after] <= _SPACE and text[after] != _NEWLINE:
                after += 1
            if size and size < end and after < len(text) and text[after] == _NEWLINE and text[end - size - 1] >= _A:
                found.append(end - size)
    return np.array(found)
