"""Count one batch of texts after another."""

import mmap
from dataclasses import dataclass

import numpy as np

from textkin.core.arrays import Array, narrowed
from textkin.core.jit import kernel
from textkin.core.settings import Counting
from textkin.tokenizing.stream import Streamer
from textkin.tokenizing.strings import StringTable, grown


@dataclass
class Tally:
    """Sparse rows whose columns are numbers in `terms`, in no order."""

    terms: StringTable
    rows_per_text: Array
    row_ends: Array
    columns: Array
    counts: Array
    capitals: Array


class Counter:
    """For one thread at a time."""

    def __init__(self, rules: Counting, stop_words: frozenset[str]) -> None:
        self._rules = rules
        self._streamer = Streamer(rules, stop_words)
        self._ngrams = StringTable()
        self._running = np.zeros(0, np.int64)

    def count(self, texts: list[bytes]) -> Tally:
        stream = self._streamer.stream(texts)
        row_starts, row_ends = stream.row_edges[:, 0].copy(), stream.row_edges[:, 1].copy()
        table, terms, capitals = self._as_ngrams(stream.terms, stream.capitals)
        self._running = grown(self._running, table.size)
        shortest = self._rules.ngram_sizes[0]
        ends, columns, *numbers = _tally(terms, capitals, shortest, row_starts, row_ends, self._running)
        return Tally(table, stream.rows_per_text, ends, *map(_returnable, (columns, *map(narrowed, numbers))))

    def _as_ngrams(self, terms: Array, capitals: Array) -> tuple[StringTable, Array, Array]:
        """For each size, a row of the n-grams that start at each token, and whether they hold a capital."""
        sizes = self._rules.ngram_sizes
        if sizes[-1] == 1:
            return self._streamer.lexicon.terms, terms[None], capitals[None]
        separator = b"" if self._rules.features == "chars" else b" "
        data, starts = self._streamer.lexicon.terms.spell(terms, separator)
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
