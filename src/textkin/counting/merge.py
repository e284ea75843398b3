"""Join the tallies of all batches into one matrix that does not depend on which thread counted what."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse

from textkin.core.arrays import Array, Matrix
from textkin.core.blocks import map_blocks
from textkin.counting.counter import Tally


def merge(tallies: list[Tally], threads: int | None) -> tuple[list[str], Matrix, Matrix]:
    """The terms in code point order, their counts, and how many of those were capitalized."""
    table, *others = tables = list(dict.fromkeys(tally.terms for tally in tallies))
    in_table = {table: np.arange(table.size)} | {other: table.number_table(other) for other in others}
    # Tables also hold strings that were never counted, such as n-grams across two texts.
    counted = {each: np.zeros(len(in_table[each]), bool) for each in tables}
    for tally in tallies:
        counted[tally.terms][tally.columns] = True
    used = np.zeros(table.size, bool)
    for each in tables:
        used[in_table[each][counted[each]]] = True
    order = table.in_order(np.flatnonzero(used))

    edges = np.cumsum([0, *(len(tally.columns) for tally in tallies)])
    index_type = np.int32 if edges[-1] < 2**31 else np.int64
    column_of = np.zeros(table.size, index_type)
    column_of[order] = np.arange(len(order))
    column_of_term = {each: column_of[in_table[each]] for each in tables}
    columns = np.empty(edges[-1], index_type)
    counts = np.empty(edges[-1], np.int64)
    capitals = np.empty(edges[-1], np.result_type(*{tally.capitals.dtype for tally in tallies}))

    def place(batch: int) -> None:
        tally, part = tallies[batch], slice(edges[batch], edges[batch + 1])
        unsorted: Array = column_of_term[tally.terms].take(tally.columns)
        rows = np.repeat(np.arange(len(tally.row_ends)), np.diff(tally.row_ends, prepend=0))
        by_column = _sorting_order(rows * len(order) + unsorted)
        columns[part] = unsorted[by_column]
        counts[part] = tally.counts[by_column]
        capitals[part] = tally.capitals[by_column]
        tally.columns = tally.counts = tally.capitals = columns[:0]  # or the counts would be held twice

    terms: list[str] = []
    # Making the strings holds the GIL, and sorting mostly does not, so the two go side by side.
    jobs: list[Callable[[], None]] = [
        lambda: terms.extend(table.strings(order)),
        *(partial(place, batch) for batch in range(len(tallies))),
    ]
    map_blocks(lambda job: job(), jobs, "Sorting terms", threads if len(tallies) > 1 else 1)
    row_ends = [tally.row_ends + start for tally, start in zip(tallies, edges, strict=False)]
    row_edges = np.concatenate([[0], *row_ends]).astype(index_type)
    shape = (len(row_edges) - 1, len(order))
    counts_matrix, capitals_matrix = (
        sparse.csr_array((values, columns, row_edges), shape=shape) for values in (counts, capitals)
    )
    return terms, counts_matrix, capitals_matrix


def _sorting_order(keys: Array) -> Array:
    """As argsort. Where the keys have room for their places, a plain sort gives it several times faster."""
    place_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + place_bits > 63:
        return np.argsort(keys)
    packed = keys << place_bits | np.arange(len(keys))
    packed.sort()
    return packed & (1 << place_bits) - 1
