"""Wildcards in scripts without spaces, where the user cannot know into which words the dictionary cut a text."""

from itertools import combinations
from typing import NamedTuple

import regex

from textkin.core.errors import TextkinError
from textkin.tokenizing.lexicon import Lexicon

WIDE_WILDCARDS = str.maketrans("＊？", "*?")  # as Chinese and Japanese keyboards give them
_LONGEST = 40  # letters
type Word = str | regex.Pattern  # a term, or what a term must match


class Unspaced(NamedTuple):
    length: int  # in letters
    words: dict[tuple[int, int], Word]  # what a term must be, to be the letters from one place to another
    stars: frozenset[int]  # the places between two letters at which whole words may stand


def is_unspaced(term: str) -> bool:
    """Whether it is in a script without spaces, whose words a dictionary must guess."""
    return bool(regex.search(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}]", term))


def in_any_words(word: str, plain: Lexicon) -> Unspaced:
    """A * at either end stays within the word of the letter beside it."""
    parts = regex.split(r"([*?]+)", word)
    parts[::2] = map("".join, plain.analyze(parts[::2]))
    typed = regex.sub(r"\*+", "*", "".join(parts))
    places = [place for place, letter in enumerate(typed) if letter != "*"]
    if not 0 < len(places) <= _LONGEST:
        raise TextkinError(f"With * or ?, a word may have from 1 to {_LONGEST} letters. Mend {word[:50]!r}.")
    edges, words = [-1, *places, len(typed)], dict[tuple[int, int], Word]()
    for start, end in combinations(range(len(places) + 1), 2):
        own = typed[edges[start] + 1 : edges[end + 1]]
        pattern = regex.escape(own).replace(r"\*", ".*").replace(r"\?", ".")
        words[start, end] = own if pattern == regex.escape(own) else regex.compile(pattern)
    stars = frozenset(place for place in range(1, len(places)) if places[place] > places[place - 1] + 1)
    return Unspaced(len(places), words, stars)


def count_as_characters(term: str, text: bytes) -> int:
    """How often it stands in the text, wherever the words were cut."""
    pattern = regex.escape(term.translate(WIDE_WILDCARDS).strip("*")).replace(r"\?", r"\w")
    if pattern == regex.escape(term):
        return text.count(term.encode())
    return len(regex.findall(regex.sub(r"(\\\*)+", r"\\w{0,20}?", pattern), text.decode(errors="ignore")))
