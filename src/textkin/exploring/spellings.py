"""Values of a metadata column that look like one name, spelled in several ways."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import combinations

_YEAR = re.compile(r"\b[12]\d{3}\b")
_MOST_COMPARED = 300  # names that share a word


def same_names(values: Iterable[str]) -> list[list[str]]:
    """The sets of values that differ only in accents, punctuation, word order, or years that one lacks."""
    by_words: dict[frozenset[str], list[str]] = {}
    for value in values:
        by_words.setdefault(_words(value), []).append(value)
    return [own for words, own in by_words.items() if words and len(own) > 1 and _have_one_life(own)]


def similar_names(values: Iterable[str]) -> list[list[str]]:
    """The pairs of which one has the words of the other and more, or nearly its letters."""
    first = {words: value for value in reversed(list(values)) if (words := _words(value))}
    sharing: dict[str, list[frozenset[str]]] = {}
    for words in first:
        for start in {word[:3] for word in words if len(word) > 3}:
            sharing.setdefault(start, []).append(words)
    pairs = {pair for own in sharing.values() if len(own) <= _MOST_COMPARED for pair in combinations(own, 2)}
    found = (sorted([first[a], first[b]]) for a, b in pairs if a < b or b < a or _is_a_slip(a, b))
    return sorted(pair for pair in found if _have_one_life(pair))


def _words(value: str) -> frozenset[str]:
    letters = unicodedata.normalize("NFKD", _YEAR.sub(" ", value).casefold().replace("œ", "oe"))
    bare = re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", letters)
    words = re.findall(r"[^\s,.;:()\[\]?_–-]+", bare)
    return frozenset(words) if any(len(word) > 2 and word.isalpha() for word in words) else frozenset()


def _have_one_life(values: list[str]) -> bool:
    """A father and a son may share a name, but not their years."""
    return len({tuple(years) for value in values if (years := _YEAR.findall(value))}) <= 1


def _is_a_slip(a: frozenset[str], b: frozenset[str]) -> bool:
    if len(a - b) != 1 or len(b - a) != 1:
        return False
    (one,), (other,) = a - b, b - a
    return (
        (one + other).isalpha() and min(len(one), len(other)) > 4 and SequenceMatcher(None, one, other).ratio() > 0.85
    )
