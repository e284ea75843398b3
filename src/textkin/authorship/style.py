"""Texts as their style alone: function words, punctuation, word endings and sentence patterns, without names."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.authorship.sampling import members
from textkin.core.arrays import Array, Matrix, evenly
from textkin.core.blocks import map_blocks, slices
from textkin.core.method import Method
from textkin.core.notices import notice
from textkin.core.recipe import Recipe
from textkin.core.settings import Counting, Stage, names_of
from textkin.core.wording import option
from textkin.counting.function_words import function_words
from textkin.counting.sequences import sequences_of
from textkin.counting.wordlists import with_spelling
from textkin.reading.documents import Document
from textkin.tokenizing.characters import lower
from textkin.tokenizing.lexicon import Lexicon

LISTED_SHARE = 0.15  # of a text's words, for its language to be that of a list of function words
COMMONEST = 150  # words that stand in for function words where no list fits
UNUSED_SETTINGS = frozenset(
    ["features", "ngram", "stop_words", "stem", "lemmas", "keep_case", "punctuation", "drop_numbers", "mask"]
)  # of counting
_BUCKETS = 2**20  # for patterns, which are told apart by a hash
_MIX = np.uint32(0x9E3779B1)
_TOKENS_AT_ONCE = 2**18


@dataclass(frozen=True)
class TokenRuns:
    """The words and marks of some texts or chunks, by their numbers in `terms`."""

    terms: list[str]
    runs: list[Array]

    @classmethod
    def of(cls, documents: Sequence[Document], recipe: Recipe) -> tuple[TokenRuns, Array]:
        """And how many runs each document has."""
        rules = replace(word_rules(recipe), keep_case=True, punctuation=True)
        found = sequences_of(documents, rules, recipe.threads)
        return cls(found.terms, np.split(found.tokens, found.edges[1:-1])), found.rows_per_text

    def take(self, rows: Array) -> TokenRuns:
        return TokenRuns(self.terms, [self.runs[row] for row in rows.tolist()])

    @cached_property
    def is_word(self) -> Array:
        return np.array([term[0].isalnum() for term in self.terms], bool)

    @cached_property
    def counts(self) -> Matrix:
        return _tally(self.runs, len(self.terms))

    @cached_property
    def words(self) -> Array:
        """How many each run has."""
        return np.rint(self.counts @ self.is_word.astype(float)).astype(int)


class View(NamedTuple):
    counts: Matrix  # passages × terms
    weight: float = 1
    may_be_subject: bool = False  # then only the terms that all authors use, and use steadily, are taken


class Style:
    """Tells function words from the rest, by the languages of the known texts."""

    def __init__(self, tokens: TokenRuns, recipe: Recipe, known: Array, authors: Array) -> None:
        """`known` are rows of the tokens, and `authors` has a number for each of them."""
        self.tokens, self._threads = tokens, recipe.threads
        self._lowered = pd.Index(lower("\0".join(tokens.terms), recipe.language).split("\0"), object)
        self._codes, self._is_listed = _listed(self._lowered, recipe)
        self._listed_counts = tokens.counts @ self._is_listed.astype(np.float32)
        spoken = {self.language_of(known[own]) for own in members(authors)}
        self.languages = sorted(filter(None, spoken))
        self.is_function_word = self._is_listed[:, np.isin(self._codes, self.languages)].any(axis=1)
        if not self.languages:
            self.is_function_word = self._commonest(known)
            if recipe.language in self._codes:
                notice(
                    f"The texts do not look like {option('language', recipe.language)}, so its function words are not "
                    f"used."
                )

    def language_of(self, rows: Array) -> str | None:
        """The code of the list of function words that fits these rows best, if one fits."""
        counts = self._listed_counts[rows].sum(axis=0)
        fits = counts.max() >= LISTED_SHARE * max(self.tokens.words[rows].sum(), 1)
        return self._codes[int(counts.argmax())] if fits else None

    def is_in_language_of(self, rows: Array) -> Array:
        """For every row, whether it has at least half the share of these rows' function words that they have."""
        language = self.language_of(rows)
        if language is None and self.languages:
            return self._listed_counts.max(axis=1) < LISTED_SHARE * self.tokens.words
        counts = self._listed_counts[:, self._codes.index(language)] if language else self._function_word_counts
        return 2 * counts * self.tokens.words[rows].sum() >= counts[rows].sum() * self.tokens.words

    @cached_property
    def _function_word_counts(self) -> Array:
        return self.tokens.counts @ self.is_function_word.astype(np.float32)

    def _commonest(self, known: Array) -> Array:
        """By their median share, which the names and the subject of a few texts cannot raise."""
        rows = evenly(known, 200)
        counts = self.tokens.counts[rows]
        is_plain = self.tokens.is_word & (self._lowered == pd.Index(self.tokens.terms, object))
        frequent = np.argsort(-counts.sum(axis=0) * is_plain, kind="stable")[: 10 * COMMONEST]
        frequent = frequent[is_plain[frequent]]
        shares = counts[:, frequent].toarray() / np.maximum(self.tokens.words[rows], 1)[:, None]
        steadiness = np.quantile(shares, 0.25, axis=0) + 1e-3 * (shares > 0).mean(axis=0) ** 2
        return self._lowered.isin(self._lowered[frequent[np.argsort(-steadiness, kind="stable")[:COMMONEST]]])

    @cached_property
    def _keys(self) -> tuple[Array, Array, Array, Array]:
        """For each term: its column as a symbol, as an ending and as a word (−1 for none), and its symbol's hash."""
        terms = np.array(self.tokens.terms, object)
        is_kept = self.is_function_word | ~self.tokens.is_word
        firsts = np.array([term[0] for term in self.tokens.terms], "U1")
        is_capitalized, is_number = np.char.isupper(firsts), np.char.isdigit(firsts)
        masks = np.select([is_number, is_capitalized], ["<number>", "<Word>"], "<word>").astype(object)
        symbols, spelled = pd.factorize(np.where(is_kept, terms, masks))
        hashes = np.array([zlib.crc32(symbol.encode()) for symbol in spelled], np.uint32)
        is_plain = ~(is_kept | is_capitalized | is_number)
        endings = np.array([term[-2:] if len(term) > 3 else None for term in self.tokens.terms], object)
        endings[~is_plain] = None
        return symbols, pd.factorize(endings)[0], np.where(is_plain, np.arange(len(terms)), -1), hashes[symbols]

    def views(self, passages: list[Array]) -> list[View]:
        """Function words and marks; endings; other words; and runs of two or three with those other words masked."""
        *columns, hashes = self._keys

        def count(part: slice) -> list[Matrix]:
            own = passages[part]
            tokens, rows = np.concatenate(own), np.repeat(np.arange(len(own)), [len(each) for each in own])
            found = [_counted(rows, keys[tokens], len(own), keys.max(initial=0) + 1) for keys in columns]
            singles = hashes[tokens]
            pairs = singles[:-1] * _MIX + singles[1:]
            triples = pairs[:-1] * _MIX + singles[2:]
            runs = [
                _counted(rows[size:], np.where(rows[size:] == rows[:-size], _bucket(keys), -1), len(own), _BUCKETS)
                for size, keys in ((1, pairs), (2, triples))
            ]
            return [*found, runs[0] + runs[1]]

        step = max(_TOKENS_AT_ONCE * len(passages) // max(sum(map(len, passages)), 1), 1)
        parts = map_blocks(count, slices(len(passages), step), "", self._threads)
        symbols, endings, words, patterns = (sparse.vstack(own, format="csr") for own in zip(*parts, strict=True))
        return [View(symbols), View(endings, 0.3), View(words, 2, may_be_subject=True), View(patterns, 2)]


def word_rules(recipe: Recipe) -> Counting:
    """What a word is, and how it is spelled. Settings that would drop or change function words do not apply."""
    return with_spelling(recipe.without(UNUSED_SETTINGS).counting)


def with_word_rules(method: Method) -> Method:
    """A method that counted, for a study that looks at style alone."""
    others = [*UNUSED_SETTINGS, *names_of(Stage.SELECTING), *names_of(Stage.WEIGHTING), *names_of(Stage.MEASURING)]
    return replace(method.without(dict.fromkeys(others, "the terms of style are textkin's own")), is_tokenized=False)


def _listed(lowered: pd.Index, recipe: Recipe) -> tuple[list[str], Array]:
    """The codes of the lists of function words, and for each term which lists have it."""
    lists = function_words()
    codes = [recipe.language] if recipe.language in lists else list(lists)
    lexicon = Lexicon(word_rules(recipe))
    spelled = ({word for words in lexicon.analyze(lists[code]) for word in words} for code in codes)
    return codes, np.column_stack([lowered.isin(words) for words in spelled])


def _bucket(hashes: Array) -> Array:
    return (hashes * _MIX >> np.uint32(12)).astype(np.int32)


def _tally(runs: list[Array], width: int) -> Matrix:
    rows = np.repeat(np.arange(len(runs)), [len(run) for run in runs])
    return _counted(rows, np.concatenate(runs), len(runs), width)


def _counted(rows: Array, columns: Array, height: int, width: int) -> Matrix:
    """How often each row has each column, but −1."""
    cells, counts = np.unique((rows * width + columns)[columns >= 0], return_counts=True)
    edges = cells.searchsorted(np.arange(height + 1) * width).astype(np.int32)
    return sparse.csr_array((counts.astype(np.float32), (cells % width).astype(np.int32), edges), (height, width))
