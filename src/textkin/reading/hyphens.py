"""Mend the words that a line end broke, in formats that keep the printer's lines."""

import re

import numpy as np

from textkin.core.arrays import Array
from textkin.core.jit import kernel

_BREAK = re.compile(rb"(-|\xc2[\xac\xad]|\xe2\xb8\x97)[ \t]*\r?\n[ \t]*")
_LETTERS = re.compile(r"[^\W\d_]+")
_HYPHEN, _SPACE, _NEWLINE, _A = b"- \nA"
_SOFT_END, _DOUBLE_END = "\N{SOFT HYPHEN}".encode()[-1], "⸗".encode()[-1]
_RUN = 256
_LONGEST_WORD = 80  # bytes
# After these a hyphen is usually the author's: well-known, but also wellington.
_FIRST_OF_COMPOUNDS = frozenset(
    "well ill self half non twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
)
_ENDINGS = frozenset({"ish", "ness", "ing", "ed", "er", "ly", "less", "penny", "pence", "sense", "way", "ington"})
_CONJUNCTIONS = frozenset({"and", "und", "oder", "och"})  # as in pre- and post-war


def mended(text: bytes) -> bytes:
    """A broken word is joined, unless the text spells it with a hyphen elsewhere or it is plainly a compound."""
    places = _line_end_hyphens(np.frombuffer(text, np.uint8)).tolist()
    breaks = [
        found
        for start in places
        if (found := _BREAK.match(text, start)) and text[found.end() : found.end() + 1] >= b"A"
    ]
    if not breaks:
        return text
    hyphenated = _hyphenated(text)
    kept, at = [], 0
    for found in breaks:
        left, right = _word_before(text, found.start()), _word_after(text, found.end())
        goes_on = right[:1].islower() or (min(len(left), len(right)) > 1 and (left + right).isupper())
        if left and goes_on and (found[1] != b"-" or not _is_compound(left.lower(), right.lower(), hyphenated)):
            kept.append(text[at : found.start()])
            at = found.end()
    return b"".join([*kept, text[at:]])


def _is_compound(left: str, right: str, hyphenated: set[str]) -> bool:
    if f"{left}-{right}" in hyphenated or right in _CONJUNCTIONS:
        return True
    return left in _FIRST_OF_COMPOUNDS and right not in _ENDINGS


def _hyphenated(text: bytes) -> set[str]:
    places = (found.start() for found in re.finditer(rb"-(?=[A-Za-z\xc3-\xe1])", text))
    return {f"{_word_before(text, at).lower()}-{_word_after(text, at + 1).lower()}" for at in places}


def _word_before(text: bytes, end: int) -> str:
    backward = text[max(end - _LONGEST_WORD, 0) : end].decode(errors="ignore")[::-1]
    return _letters(backward)[::-1]


def _word_after(text: bytes, start: int) -> str:
    return _letters(text[start : start + _LONGEST_WORD].decode(errors="ignore"))


def _letters(text: str) -> str:
    return found[0] if (found := _LETTERS.match(text)) else ""


@kernel
def _line_end_hyphens(text: Array) -> Array:
    """Where a hyphen, a soft one, ¬ or ⸗ may start that follows a letter and ends a line. Most texts have none."""
    found = [0][:0]
    for run in range(2, len(text), _RUN):
        has_one = False  # one vectorized test passes over most runs
        for i in range(np.uint64(run), np.uint64(min(run + _RUN, len(text)))):
            last = text[i - np.uint64(1)]
            has_one |= (text[i] <= _SPACE) & ((last == _HYPHEN) | (last | 1 == _SOFT_END) | (last == _DOUBLE_END))
        for end in range(run, min(run + _RUN, len(text)) if has_one else run):
            last = text[end - 1]
            size = 1 if last == _HYPHEN else 2 if last | 1 == _SOFT_END else 3 if last == _DOUBLE_END else 0
            after = end
            while size and after < len(text) and text[after] <= _SPACE and text[after] != _NEWLINE:
                after += 1
            if size and size < end and after < len(text) and text[after] == _NEWLINE and text[end - size - 1] >= _A:
                found.append(end - size)
    return np.array(found)
