"""What a word is. Each tokenizer returns where the tokens of a text start and end, in order."""

import re
from itertools import chain

import numpy as np
import regex
from icu4py.breakers import WordBreaker

from textkin.core.arrays import Array
from textkin.core.settings import Counting
from textkin.tokenizing.characters import COMBINING, DIGIT, LETTER, PLAIN, PUNCTUATION, SPACE, Characters
from textkin.tokenizing.pieces import SPACES

Spans = tuple[Array, Array]

_ELISIONS = {
    "fr": r"(?<=(?<![^\W_])(?:[cçdjlmnst]|(?:jus|lors|puis|quoi)?qu))'(?=\p{L})",
    "it": r"(?<=\p{L})'(?=\p{L})",
    "ca": r"(?<=(?<![^\W_])[dlmnst])'(?=\p{L})",
}
# With no language named: the French and Italian words that elide, before a vowel or an h. English has few such.
_ELIDED = """[cçdjlmnstv]|(?:jus|lors|puis|quoi)?qu
    |(?:a|da|de|ne|su|co|que|be)ll|un|nessun|ciascun|quest|ch|gl|anch|com|cos|dov|senz|tutt|sant|mezz"""
_ANY_ELISION = rf"(?x:'(?<=(?<![^\W_])(?:{_ELIDED})')(?=[aeiouyhàâäéèêëîïìôöòùûüœæ]))"
# ICU keeps rained.The whole, as it does U.S.A and Ph.D.
_MISSING_SPACE = r"[.:](?:(?<=\p{L}{3}.)(?=\p{L})|(?<=\p{L}{2}.)(?=\p{L}{2}))"


def words(characters: Characters, rules: Counting) -> Spans:
    if rules.token_pattern:
        return _matches(characters, rules.token_pattern, rules.keep_case)
    if rules.tokens == "whitespace":
        return _runs(~characters.are(SPACE))
    if rules.tokens == "letters":
        starts, ends = _runs(characters.are(LETTER | COMBINING))
        letters = np.append(np.flatnonzero(characters.are(LETTER)), len(characters.codes))
        starts = letters[np.searchsorted(letters, starts)]  # a mark with no letter before it is no word
        return starts[starts < ends], ends[starts < ends]
    return _unicode_words(characters, rules)


def punctuation(characters: Characters, outside: Spans) -> Spans:
    """Each mark or symbol that no word has taken."""
    marks = np.flatnonzero(characters.are(PUNCTUATION))
    marks = marks[np.searchsorted(outside[0], marks, "right") == np.searchsorted(outside[1], marks, "right")]
    return marks, marks + 1


def single_characters(characters: Characters) -> Spans:
    """Every character, but of a run of white space only the first."""
    spaces = characters.are(SPACE)
    starts = np.flatnonzero(~(spaces & np.append(True, spaces[:-1])))
    return starts, starts + 1


def _runs(inside: Array) -> Spans:
    edges = np.flatnonzero(np.diff(inside, prepend=False))
    return edges[::2], edges[1::2]


def _unicode_words(characters: Characters, rules: Counting) -> Spans:
    starts, ends = characters.piece_starts, characters.piece_ends
    # A piece of plain characters is one word. ICU, which is far slower, segments the others.
    breakable = (characters.kinds & PLAIN == 0) & (characters.codes != 0)
    hard = np.logical_or.reduceat(breakable, starts) | (characters.kinds[starts] & (LETTER | DIGIT) == 0)
    if not hard.any():
        return starts, ends
    positions = np.flatnonzero(np.repeat(hard, ends + 1 - starts))
    codes = characters.codes[positions]
    text = codes.tobytes().decode("utf-32-le").replace("\0", "\n")
    breaks = [_ELISIONS.get(characters.language or "")]
    if rules.refines_words:
        breaks += [_MISSING_SPACE, None if characters.language else _ANY_ELISION]
    for pattern in filter(None, breaks):
        text = regex.sub(pattern, " ", text, flags=regex.IGNORECASE, concurrent=False)
    edges = np.append(0, np.fromiter(map(len, WordBreaker(text, "en")), np.int64).cumsum())
    is_word = np.bitwise_or.reduceat(characters.kinds[positions], edges[:-1]) & (LETTER | DIGIT) != 0
    first, last = edges[:-1][is_word], edges[1:][is_word] - 1
    if "_" in text:  # underscores around a word are plain text's italics
        others = np.flatnonzero(codes != ord("_"))
        first, last = others[np.searchsorted(others, first)], others[np.searchsorted(others, last, "right") - 1]
    starts = np.concatenate([starts[~hard], positions[first]])
    ends = np.concatenate([ends[~hard], positions[last] + 1])
    return np.sort(starts, kind="stable"), np.sort(ends, kind="stable")  # which merges two sorted runs


def _matches(characters: Characters, pattern: str, keep_case: bool) -> Spans:
    text = characters.text if keep_case else characters.lowered
    rule = regex.compile(pattern)
    if stays_between_spaces(pattern):
        parts = [(0, text.replace("\0", "\n"))]
    else:
        parts = list(zip(characters.piece_starts.tolist(), text.split("\0"), strict=False))
    # By default the GIL is let go for each match, and threads then spend their time handing it over.
    found = [
        offset + np.fromiter(chain.from_iterable(map(regex.Match.span, rule.finditer(part, concurrent=False))), int)
        for offset, part in parts
    ]
    starts, ends = np.concatenate(found).reshape(-1, 2).T
    return starts[starts < ends], ends[starts < ends]


_ATOM = re.compile(r"\\(?:[pPN]\{.*?\}|[pP].|x..|u.{4}|U.{8}|\d+|.)|\[\^?\]?(?:\\.|[^\\\]])*\]|.", re.DOTALL)


def stays_between_spaces(pattern: str) -> bool:
    """Whether it is certain that the pattern neither matches white space nor cares where a text starts or ends.

    Such a pattern finds the same tokens in the pieces between spaces as in the whole text.
    """
    for atom in _ATOM.findall(pattern):
        if atom in ("^", "$", r"\A", r"\Z", r"\z", r"\G") or (atom[0] == "[" and "[" in atom[1:]):
            return False
        if atom in ("(", ")", "?", "*", "+", "|", "}", r"\b", r"\B"):
            continue
        try:
            if regex.search(atom, SPACES[1:]):
                return False
        except regex.error:
            return False
    return not re.search(r"\{[^}]*[eids][^}]*\}", re.sub(r"\\[pPN]\{.*?\}", "", pattern))  # fuzzy matching
