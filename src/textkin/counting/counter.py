"""Count one batch of texts after another, remembering the pieces already met."""

import mmap
from dataclasses import dataclass

import numpy as np

from textkin.core.arrays import Array, narrowed
from textkin.core.jit import kernel
from textkin.core.recipe import Recipe
from textkin.counting import pieces
from textkin.counting.lexicon import FLAG_BITS, IS_CAPITALIZED, IS_COUNTED, IS_WORD, Lexicon
from textkin.counting.strings import StringTable, grown, joined
from textkin.counting.tokenizers import stays_between_spaces

# In unspaced scripts nearly every piece is new, and remembering them all would hold the whole corpus.
_PIECE_MEMORY = 2**25


@dataclass
class Tally:
    """Sparse rows whose columns are numbers in `terms`, in no order."""

    terms: StringTable
    rows_per_text: Array
    row_ends: Array
    columns: Array
    counts: Array
    capitals: Array


@dataclass
class Stream:
    """The counted tokens of some texts in order, and the pieces they came from."""

    terms: Array
    capitals: Array
    rows_per_text: Array
    row_edges: Array  # each row's first token, and the one after its last
    pieces: Array
    piece_starts: Array
    piece_ends: Array


class Counter:
    """For one thread at a time."""

    def __init__(self, recipe: Recipe, stop_words: frozenset[str]) -> None:
        self._recipe = recipe
        self.lexicon = Lexicon(recipe, stop_words)
        self._ngrams = StringTable()
        self._running = np.zeros(0, np.int64)
        self._forget_pieces()

    def count(self, texts: list[bytes]) -> Tally:
        stream = self.stream(texts)
        row_starts, row_ends = stream.row_edges[:, 0].copy(), stream.row_edges[:, 1].copy()
        if self._recipe.features == "chars" and len(stream.terms):
            row_ends -= stream.terms[row_ends - 1] == self.lexicon.space
        table, terms, capitals = self._as_ngrams(stream.terms, stream.capitals)
        self._running = grown(self._running, table.size)
        ends, columns, *numbers = _tally(
            terms, capitals, self._recipe.ngram_sizes[0], row_starts, row_ends, self._running
        )
        return Tally(table, stream.rows_per_text, ends, *map(_returnable, (columns, *map(narrowed, numbers))))

    def stream(self, texts: list[bytes]) -> Stream:
        if self._pieces.offsets[self._pieces.size] > _PIECE_MEMORY:
            self._forget_pieces()
        data = joined(texts)
        text_edges = np.cumsum([0, *(len(text) + 1 for text in texts)])
        starts, ends = self._cut(data, text_edges)
        known = self._pieces.size
        numbers = self._pieces.number(data, starts, ends)
        self._learn_pieces(known)
        terms, capitals, term_edges, word_starts, word_edges = _expand(
            numbers, np.searchsorted(starts, text_edges), self._token_edges, self._tokens
        )
        rows = np.ones(len(texts), np.int64), np.column_stack([term_edges[:-1], term_edges[1:]])
        if self._recipe.chunk:
            rows = _chunks(term_edges, word_starts, word_edges, self._recipe.chunk, self._recipe.drop_remainder)
        return Stream(terms, capitals, *rows, numbers, starts, ends)

    def counted_in(self, pieces: Array) -> Array:
        """How many counted tokens each of these pieces has."""
        return _counted_in(pieces, self._token_edges, self._tokens)

    def _cut(self, data: Array, text_edges: Array) -> tuple[Array, Array]:
        recipe = self._recipe
        if recipe.token_pattern and not stays_between_spaces(recipe.token_pattern):
            return text_edges[:-1], text_edges[1:] - 1
        only_spaces = recipe.features == "chars" or recipe.tokens == "whitespace" or recipe.token_pattern
        return pieces.cut(data, *pieces.cuts(not only_spaces, recipe.punctuation))

    def _forget_pieces(self) -> None:
        self._pieces = StringTable()
        self._token_edges = np.zeros(1, np.int64)  # piece i has the tokens from edge i to edge i + 1
        self._tokens = np.zeros(1, np.int32)

    def _learn_pieces(self, first: int) -> None:
        if first == self._pieces.size:
            return
        tokens, ends = self.lexicon.tokens(self._pieces.text(first))
        used = self._token_edges[first]
        self._tokens = grown(self._tokens, used + len(tokens))
        self._tokens[used : used + len(tokens)] = tokens
        self._token_edges = grown(self._token_edges, self._pieces.size + 1)
        self._token_edges[first + 1 : self._pieces.size + 1] = used + ends

    def _as_ngrams(self, terms: Array, capitals: Array) -> tuple[StringTable, Array, Array]:
        """For each size, a row of the n-grams that start at each token, and whether they hold a capital."""
        sizes = self._recipe.ngram_sizes
        if sizes[-1] == 1:
            return self.lexicon.terms, terms[None], capitals[None]
        separator = b"" if self._recipe.features == "chars" else b" "
        data, starts = self.lexicon.terms.spell(terms, separator)
        ends = starts - 1 if separator else starts
        ngrams = np.empty((len(sizes), len(terms)), np.int32)
        any_capital = np.tile(capitals, (len(sizes), 1))
        for row, size in enumerate(sizes):
            numbers = self._ngrams.number(data, starts[:-size], ends[size:])
            ngrams[row, : len(numbers)] = numbers
            for shift in range(1, size):
                any_capital[row, :-shift] |= capitals[shift:]
        return self._ngrams, ngrams, any_capital


def _returnable(array: Array) -> Array:
    """A copy in pages of its own, which go back to the system when it is freed. The heap would keep them."""
    copy = np.frombuffer(mmap.mmap(-1, array.nbytes + 1, access=mmap.ACCESS_COPY), array.dtype, len(array))
    copy[:] = array
    return copy


def _chunks(
    term_edges: Array, word_starts: Array, word_edges: Array, size: int, drop_remainder: bool
) -> tuple[Array, Array]:
    """Chunks per text, and their edges. A remainder under half the size joins the chunk before it."""
    per_text = np.maximum((np.diff(word_edges) + (0 if drop_remainder else size // 2)) // size, 1)
    text = np.repeat(np.arange(len(per_text)), per_text)
    place = np.arange(len(text)) - (per_text.cumsum() - per_text)[text]
    first = word_edges[text] + place * size
    is_last = first + size >= word_edges[text + 1] if drop_remainder else place == per_text[text] - 1
    starts = np.where(place == 0, term_edges[text], word_starts[first])
    ends = np.where(is_last, term_edges[text + 1], word_starts.take(first + size, mode="clip"))
    return per_text, np.column_stack([starts, ends])


@kernel
def _counted_in(numbers: Array, token_edges: Array, tokens: Array) -> Array:
    counted = np.empty(len(numbers), np.int64)
    for i, number in enumerate(numbers):
        counted[i] = 0
        for token in tokens[token_edges[number] : token_edges[number + 1]]:
            counted[i] += token & IS_COUNTED != 0
    return counted


@kernel
def _expand(
    numbers: Array, text_edges: Array, token_edges: Array, tokens: Array
) -> tuple[Array, Array, Array, Array, Array]:
    """Replace each piece by its tokens.

    Returns the counted terms, which of them had a capital, and each text's edges among them; then the
    place among them at which each word starts, and each text's edges among the words.
    """
    most = 1
    for number in numbers:
        most += token_edges[np.uint32(number + 1)] - token_edges[np.uint32(number)]
    terms = np.empty(most, np.int32)
    capitals = np.empty(most, np.uint8)
    word_starts = np.empty(most, np.int64)
    term_edges = np.empty(len(text_edges), np.int64)
    word_edges = np.empty(len(text_edges), np.int64)
    term_edges[0] = word_edges[0] = counted = words = 0
    for text in range(1, len(text_edges)):
        for number in numbers[text_edges[text - 1] : text_edges[text]]:
            at, end = token_edges[np.uint32(number)], token_edges[np.uint32(number + 1)]
            while at < end:
                token = tokens[np.uint64(at)]
                terms[np.uint64(counted)] = token >> FLAG_BITS
                capitals[np.uint64(counted)] = token & IS_CAPITALIZED
                word_starts[np.uint64(words)] = counted
                counted += token & IS_COUNTED != 0
                words += token & IS_WORD != 0
                at += 1
        term_edges[text], word_edges[text] = counted, words
    return terms[:counted], capitals[:counted], term_edges, word_starts, word_edges


@kernel
def _tally(
    terms: Array, capitals: Array, shortest: int, row_starts: Array, row_ends: Array, running: Array
) -> tuple[Array, Array, Array, Array]:
    """`running` comes and goes as zeros. In between it has a count in its low half, capitals in its high."""
    ends = np.empty(len(row_starts), np.int64)
    columns = np.empty(terms.size + 1, np.int32)
    counts = np.empty(terms.size, np.int32)
    capital_counts = np.empty(terms.size, np.int32)
    found = 0
    for row in range(len(row_starts)):
        first = found
        for level in range(len(terms)):
            end = max(row_ends[row] - (shortest + level - 1), 0)
            for i in range(np.uint64(row_starts[row]), np.uint64(end)):
                term = np.uint32(terms[level, i])
                before = running[term]
                running[term] = before + 1 + (np.int64(capitals[level, i]) << 32)
                columns[np.uint64(found)] = term
                found += before == 0
        for i in range(first, found):
            counts[i] = running[columns[i]] & 0xFFFFFFFF
            capital_counts[i] = running[columns[i]] >> 32
            running[columns[i]] = 0
        ends[row] = found
    return ends, columns[:found], counts[:found], capital_counts[:found]
