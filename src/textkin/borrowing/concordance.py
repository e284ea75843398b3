"""The words of all the texts in one row, with how rare each is and where sentences end."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from textkin.borrowing.skeletons import skeletons
from textkin.core.arrays import Array
from textkin.core.jit import kernel
from textkin.counting.function_words import function_words
from textkin.counting.sequences import Sequences

_PRIOR_WORDS = 20_000  # what is expected of a word counts as much as a corpus of this size
_CORPUS_WORDS = 2000  # and the corpus as much as a text of this size
_OF_FUNCTION_WORDS, _MOST_BITS = 7.0, 16.0  # bits
_REFRAIN = 10  # words
CLAUSE, SENTENCE = 1, 2
_ROMAN_NUMERALS = [
    tens + ones
    for tens in ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc")
    for ones in ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
]
# By the bytes between two words. 0xE2 begins dashes and quotation marks, and 0xE0, 0xE3 and 0xEF Asian stops.
_BREAK_OF_BYTE = np.zeros(256, np.uint8)
_BREAK_OF_BYTE[list(b',;:()"\n\xe2')] = CLAUSE
_BREAK_OF_BYTE[list(b".!?\xe0\xe3\xef")] = SENTENCE


class Words(NamedTuple):
    """All that the search needs. A position counts the words of all texts."""

    keys: Array  # each word's skeleton, by its number
    bits: Array  # for each skeleton, −log₂ of its frequency
    surprises: Array  # for each word, the same in its own text, where it may be a name or a subject; in quarter bits
    breaks: Array  # before each word and after the last: 0, 1 at a comma or the like, and 2 between sentences
    edges: Array  # each text's first word, and the number of all


def concordance(sequences: Sequences) -> Words:
    key_of_term = pd.factorize(np.array(skeletons(sequences.terms), object))[0].astype(np.int32)
    shares = _shares(sequences.terms, np.bincount(sequences.tokens, minlength=len(sequences.terms)), key_of_term)
    keys, edges = key_of_term[sequences.tokens], sequences.edges
    breaks = np.full(len(keys) + 1, SENTENCE, np.uint8)
    for text, (start, end) in zip(sequences.texts, pairwise(edges.tolist()), strict=True):
        _mark_breaks(np.frombuffer(text, np.uint8), sequences.spans[start:end], breaks[start:end])
    return Words(keys, -np.log2(shares).astype(np.float32), _surprises(keys, shares, edges), breaks, edges)


def _shares(terms: list[str], counts: Array, key_of_term: Array) -> Array:
    """How common each skeleton is. A few short texts cannot show that, but long words are rare in any."""
    index = pd.Index(terms, object)

    def among(words: list[str]) -> Array:
        is_among = np.zeros(len(terms) + 1, bool)  # the last takes those that the corpus lacks
        is_among[index.get_indexer(words)] = True
        return is_among[:-1]

    are_listed = list(map(among, function_words().values()))
    letters = np.array([len(term) * (3 if term >= "\u2e80" else 1) for term in terms])  # an ideograph is worth three
    of_its_language = max(are_listed, key=lambda is_listed: counts[is_listed].sum())
    expected_bits = np.where(of_its_language, _OF_FUNCTION_WORDS, np.minimum(7 + 1.2 * letters, 20))
    totals = np.bincount(key_of_term, counts)
    expected = np.zeros(len(totals))
    np.maximum.at(expected, key_of_term, 2.0**-expected_bits)
    shares = (totals + _PRIOR_WORDS * expected) / (counts.sum() + _PRIOR_WORDS)
    # Any two French sentences in English novels, or two tables of contents, share words that are rare in the corpus.
    is_formal = np.any(are_listed, axis=0) | among(_ROMAN_NUMERALS)
    is_mostly_formal = np.bincount(key_of_term, counts * is_formal) > totals / 2
    return np.maximum(shares, 2.0 ** -np.where(is_mostly_formal, _OF_FUNCTION_WORDS + 1, _MOST_BITS))


@kernel
def _mark_breaks(text: Array, spans: Array, breaks: Array) -> None:
    for word in range(1, len(spans)):
        strongest = line_ends = 0
        for at in range(spans[word - 1, 1], spans[word, 0]):
            strongest = max(strongest, _BREAK_OF_BYTE[text[at]])
            line_ends += text[at] == 10
        is_before_capital = 65 <= text[spans[word, 0]] <= 90
        breaks[word] = SENTENCE if line_ends + is_before_capital > 1 else strongest


@kernel
def _surprises(keys: Array, shares: Array, edges: Array) -> Array:
    surprises, counts = np.empty(len(keys), np.uint8), np.zeros(len(shares), np.int32)
    of_key, last = np.empty(len(shares), np.uint8), np.zeros(len(shares), np.int32)
    for text in range(len(edges) - 1):
        own = keys[edges[text] : edges[text + 1]]
        for place, key in enumerate(own):
            if not counts[key] or not _is_refrain(own, last[key], place):
                counts[key] += 1
            last[key] = place
        for place, key in enumerate(own):
            if counts[key]:
                share = (counts[key] - 1 + _CORPUS_WORDS * shares[key]) / (len(own) + _CORPUS_WORDS)
                of_key[key], counts[key] = -4 * np.log2(max(share, shares[key])) + 0.5, 0
            surprises[edges[text] + place] = of_key[key]
    return surprises


@kernel
def _is_refrain(keys: Array, earlier: int, later: int) -> bool:
    """Whether a word comes again within the same long run. That does not make it the text's subject."""
    before = after = 0
    while before < min(earlier, _REFRAIN) and keys[earlier - before - 1] == keys[later - before - 1]:
        before += 1
    while after < min(len(keys) - later, _REFRAIN) and keys[earlier + after] == keys[later + after]:
        after += 1
    return before + after >= _REFRAIN
