"""Normalize text and classify its characters."""

import unicodedata
from functools import cached_property

import numpy as np
import regex

from textkin.core.arrays import Array
from textkin.core.settings import Counting

LETTER, DIGIT, COMBINING, SPACE, PUNCTUATION, CAPITAL, PLAIN, _KNOWN = (1 << bit for bit in range(8))
_PATTERNS = {
    LETTER: r"\p{L}",
    DIGIT: r"\p{N}",
    COMBINING: r"[\p{M}\u200c\u200d]",
    SPACE: r"[\s\0]",
    PUNCTUATION: r"[\p{P}\p{S}]",
    CAPITAL: r"[\p{Lu}\p{Lt}]",
    # Characters of spaced scripts, between which Unicode never breaks a word.
    PLAIN: r"(?=[\0-\u0dff\u1e00-\u1fff])(?=[\p{L}\p{Nd}\p{M}])"
    r"[\p{WB=ALetter}\p{WB=Hebrew_Letter}\p{WB=Numeric}\p{WB=Extend}]",
}
_CLASSES = {kind: regex.compile(pattern) for kind, pattern in _PATTERNS.items()}
_kinds = np.zeros(0x110000, np.uint8)  # filled in as characters are met

_INVISIBLE = "\u00ad\ufeff\u2060\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_USUAL_ODDITIES = "\u00a0\u3000…ſ，：；！？（）"
_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
APOSTROPHES = "’‘ʼ´"
_PLAIN = (
    dict.fromkeys(_INVISIBLE, "")
    | dict.fromkeys(APOSTROPHES, "'")
    | {character: unicodedata.normalize("NFKC", character) for character in _USUAL_ODDITIES}
)
_PLAIN_WORDS = _PLAIN | dict.fromkeys(_RAISED_DIGITS, " ")  # NFKC would make a note's number part of its word
# NFKC takes these Thai and Lao letters apart, and ICU's dictionaries then miss their words.
_RECOMPOSED = {"\u0e4d\u0e32": "\u0e33", "\u0ecd\u0eb2": "\u0eb3"}


def normalize(text: str, refines: bool) -> str:
    if text.isascii():
        return text
    # One odd character sends a whole string down NFKC's slow path. So the usual ones go first, then piece by piece.
    for character, plain in (_PLAIN_WORDS if refines else _PLAIN).items():
        if character in text:  # which is far quicker than a replacement that finds nothing
            text = text.replace(character, plain)
    if not unicodedata.is_normalized("NFKC", text):
        text = "\0".join([unicodedata.normalize("NFKC", piece) for piece in text.split("\0")])
    for parts, letter in _RECOMPOSED.items():
        text = text.replace(parts, letter) if parts[0] in text else text
    return text


def lower(text: str, language: str | None) -> str:
    """Lower case, one character for one."""
    if language == "tr":
        text = text.replace("I", "ı")
    return text.replace("İ", "i").lower()


class Characters:
    """A normalized text in which every piece ends with a NUL, and the kind of each of its characters."""

    def __init__(self, pieces: str, rules: Counting) -> None:
        self.original = pieces
        self.language, self.refines = rules.language, rules.refines_words and rules.features == "words"
        self.text = normalize(pieces, self.refines)
        self.codes = _codes(self.text)
        self.piece_ends = np.flatnonzero(self.codes == 0)
        self.kinds = _kinds.take(self.codes)
        if not self.kinds.all():
            for code in np.unique(self.codes[self.kinds == 0]).tolist():
                _kinds[code] = _KNOWN + sum(kind for kind, rule in _CLASSES.items() if rule.match(chr(code)))
            self.kinds = _kinds.take(self.codes)

    @cached_property
    def lowered(self) -> str:
        return lower(self.text, self.language)

    @property
    def piece_starts(self) -> Array:
        return np.append(0, self.piece_ends + 1)[:-1]

    def are(self, kinds: int) -> Array:
        return self.kinds & kinds != 0

    def any_within(self, kinds: int, starts: Array, ends: Array) -> Array:
        """Whether each span holds a character of these kinds."""
        edges = np.column_stack([starts, ends]).ravel()
        return np.bitwise_or.reduceat(self.kinds, edges)[::2] & kinds != 0

    def in_the_original(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        """Spans of the normalized text, as spans of the original's UTF-8."""
        if self.text != self.original:
            # Normalizing joins and parts characters, but both texts come apart into equally many.
            own, original = (_decomposed_offsets(text, self.refines) for text in (self.text, self.original))
            starts = np.searchsorted(original, own[starts], "right") - 1
            ends = np.searchsorted(original, own[ends], "left")
        if self.original.isascii():
            return starts, ends
        utf8 = np.frombuffer(self.original.encode() + b"\0", np.uint8)
        byte_of = np.flatnonzero(utf8 & 0xC0 != 0x80)
        return byte_of[starts], byte_of[ends]


def _codes(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def _decomposed_offsets(text: str, refines: bool) -> Array:
    """Where each character would start, and the last end, if all were normalized and fully decomposed."""
    codes = _codes(text)
    lengths = np.bincount(codes)
    distinct = np.flatnonzero(lengths)
    lengths[distinct] = [
        len(unicodedata.normalize("NFKD", normalize(chr(code), refines))) for code in distinct.tolist()
    ]
    return np.append(0, lengths[codes].cumsum())
