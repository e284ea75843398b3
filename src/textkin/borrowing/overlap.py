"""How much of one text is in another, exactly: its words that lie in runs which the other has too."""

import numpy as np

from textkin.core.arrays import Array
from textkin.core.jit import kernel
from textkin.core.recipe import Recipe
from textkin.core.spread import even_slices, spread

SHORT_RUN, LONG_RUN, LONG_TEXT = 3, 5, 2000  # words; any text shares short runs with a long one
_WORDS_AT_ONCE = 2**20
_MIX = np.uint64(0x9E3779B97F4A7C15)


def words_held(tokens: Array, edges: Array, pairs: Array, recipe: Recipe, run: int = SHORT_RUN) -> Array:
    """For each pair of texts, how many of the first's words the second holds. A run serves as often as it is there."""
    order, held = np.argsort(pairs[:, 1], kind="stable"), np.zeros(len(pairs), np.int64)
    if len(pairs):
        work = np.append(0, np.diff(edges)[pairs[order, 0]].cumsum())
        blocks = [pairs[order[part]] for part in even_slices(work, _WORDS_AT_ONCE)]
        held[order] = np.concatenate(spread(_in_block, (tokens, edges, run), blocks, "Comparing", recipe))
    return held


def _in_block(shared: tuple[Array, Array, int], pairs: Array) -> Array:
    return _held(*shared, pairs)


@kernel
def _held(tokens: Array, edges: Array, shortest_run: int, pairs: Array) -> Array:
    held, holder, run = np.zeros(len(pairs), np.int64), -1, shortest_run
    table = np.zeros((1, 4), np.int64)  # a run's hash, its count, the pair that last used it, and how often
    for row, (text, other) in enumerate(pairs):
        if other != holder:
            holder, words = other, tokens[edges[other] : edges[other + 1]]
            run = max(shortest_run, LONG_RUN) if len(words) > LONG_TEXT else shortest_run
            table = np.zeros((2 << int(np.log2(1.5 * len(words) + 1)), 4), np.int64)
            for start in range(len(words) - run + 1):
                table[_slot(table, words, start, run, True), 1] += 1
        words, reached = tokens[edges[text] : edges[text + 1]], 0
        for start in range(len(words) - run + 1):
            slot = _slot(table, words, start, run, False)
            table[slot, 2], table[slot, 3] = row, table[slot, 3] + 1 if table[slot, 2] == row else 1
            if table[slot, 3] <= table[slot, 1]:
                held[row] += start + run - max(reached, start)
                reached = start + run
    return held


@kernel
def _slot(table: Array, words: Array, start: int, run: int, may_add: bool) -> int:
    mixed = np.uint64(0)
    for i in range(start, start + run):
        mixed = (mixed ^ mixed >> np.uint64(32) ^ np.uint64(words[i] + 1)) * _MIX
    key, mask = np.int64(mixed), len(table) - 1
    slot = key >> 32 & mask
    while table[slot, 1] and table[slot, 0] != key:
        slot = slot + 1 & mask
    if may_add:
        table[slot, 0] = key
    return int(slot)


@kernel
def digests(tokens: Array, edges: Array) -> Array:
    """A 64-bit hash of each text's words."""
    found = np.empty(len(edges) - 1, np.uint64)
    for text in range(len(found)):
        mixed = np.uint64(edges[text + 1] - edges[text]) * _MIX
        for token in tokens[edges[text] : edges[text + 1]]:
            mixed = (mixed ^ mixed >> np.uint64(29) ^ np.uint64(token + 1)) * _MIX
        found[text] = mixed
    return found
