"""An inverted index, which finds the few rows that can be nearest to a short query by cosine.

A weight is rounded up to one byte, so a rough score is too high by a known amount at most. Every row within that amount
of the k-th is a candidate, to be measured exactly.
"""

from typing import Any, NamedTuple

import numpy as np

from textkin.core.arrays import Array
from textkin.core.blocks import map_blocks, slices
from textkin.core.jit import inlined_loop, kernel, summing_kernel
from textkin.measuring.measure import parts
from textkin.measuring.steps import Rows

_BLOCK, _RUN = 4096, 32  # rows: a block's scores stay in the fastest cache, and a run is tested at once
_COMMON_SHARE = 1 / 16  # of the rows: a term that more hold is faster as a full column
_LEVELS = 255
_LEAST_WEIGHT = 1e-20  # so that a term of no weight still counts as shared
_MOST_CARRIED = 10  # along an axis of which a hundredth stays
_QUERIES_A_TASK = 64


class Postings(NamedTuple):
    edges: Array  # of each rare term's rows and levels
    rows: Array
    levels: Array
    slots: Array  # each common term's place in `columns`, or −1
    columns: Array  # common terms × rows, of levels
    steps: Array  # for each term, the weight of one level
    carried: Array  # each row's part along the axis that is left out

    def are_sound(self) -> bool:
        """Whether the kernels would stay within these arrays."""
        return bool(
            len(self.edges) - 1 == len(self.slots) == len(self.steps)
            and (np.diff(self.edges, prepend=0) >= 0).all()
            and self.edges[-1] == len(self.rows) == len(self.levels)
            and self.slots.max() < len(self.columns)
            and self.columns.shape[1:] == self.carried.shape
            and len(self.carried) % _BLOCK == 0
        )


def postings_of(known: Rows) -> Postings:
    """The weights must not be negative."""
    texts, terms = known.matrix.shape
    held, largest = np.zeros(terms, np.int64), np.zeros(terms)
    _survey(known.matrix.indices, known.matrix.data, held, largest)
    is_common, padded = held > _COMMON_SHARE * texts, -(-texts // _BLOCK) * _BLOCK
    edges = np.append(0, np.cumsum(held * ~is_common))
    postings = Postings(
        edges,
        np.empty(edges[-1], np.uint32),
        np.empty(edges[-1], np.uint8),
        np.where(is_common, is_common.cumsum() - 1, -1),
        np.zeros((is_common.sum(), padded), np.uint8),
        np.maximum(largest / _LEVELS, 1e-30),
        np.pad(np.nan_to_num(known.sizes), (0, padded - texts)).astype(np.float32),
    )
    _fill(parts(known.matrix), tuple(postings), edges[:-1].copy())
    return postings


def candidates(postings: Postings, queries: Rows, k: int, threads: int | None) -> tuple[Array, Array]:
    """Pairs of a query and a row that shares a term with it, among which are each query's k nearest such rows."""
    carried = np.nan_to_num(queries.sizes).astype(np.float32)

    def of_some(some: slice) -> tuple[Array, Array]:
        return _candidates(parts(queries.matrix, some), carried[some], tuple(postings), k)

    found = map_blocks(of_some, slices(len(carried), _QUERIES_A_TASK), "Finding neighbors", threads)
    sizes, rows = map(np.concatenate, zip(*found, strict=True))
    return np.repeat(np.arange(len(sizes)), sizes), rows


@kernel
def _survey(terms: Array, weights: Array, held: Array, largest: Array) -> None:
    for at in range(len(terms)):
        term = np.uint32(terms[at])
        held[term] += 1
        largest[term] = max(largest[term], weights[at])


@kernel
def _fill(matrix: Any, postings: Any, reached: Array) -> None:
    edges, terms, weights = matrix
    _, rows, levels, slots, columns, steps, _ = postings
    for row in range(len(edges) - 1):
        for at in range(np.uint64(edges[row]), np.uint64(edges[row + 1])):
            term = np.uint32(terms[at])
            level = min(int(weights[at] / steps[term]) + 1, _LEVELS)
            if slots[term] >= 0:
                columns[slots[term], row] = level
            else:
                rows[reached[term]], levels[reached[term]] = row, level
                reached[term] += 1


@kernel
def _keep(best: Array, score: float) -> None:
    """Put the score in place of the lowest of a heap, which is at its root, if it is higher."""
    if score <= best[0]:
        return
    place, child = 0, 1
    while child < len(best):
        if child + 1 < len(best) and best[child + 1] < best[child]:
            child += 1
        if best[child] >= score:
            break
        best[place], place, child = best[child], child, 2 * child + 1
    best[place] = score


@inlined_loop
def _admit(row: int, score: float, passed: Array, scores: Array, count: int, best: Array) -> int:
    passed[count], scores[count] = row, score
    _keep(best, score)
    return count + 1


@inlined_loop
def _add_rare(postings: Any, terms: Array, factors: Array, reached: Array, first: int, sums: Array) -> None:
    """The products of a query's rare terms with a block of rows. `reached` keeps each term's place in its list."""
    edges, rows, levels = postings[0], postings[1], postings[2]
    for place in range(len(terms)):
        at, end, factor = reached[place], edges[terms[place] + 1], factors[place]
        while at < end and np.uint32(rows[np.uint64(at)] - first) < _BLOCK:
            sums[np.uint32(rows[np.uint64(at)] - first)] += factor * np.float32(levels[np.uint64(at)])
            at += 1
        reached[place] = at


@inlined_loop
def _add_common(columns: Array, slots: Array, factors: Array, first: int, sums: Array) -> None:
    for place in range(len(slots)):
        column, factor = columns[slots[place], first : first + _BLOCK], factors[place]
        for row in range(_BLOCK):
            sums[row] += factor * np.float32(column[row])


@inlined_loop
def _take_listed(
    listed: Array, starts: Array, ends: Array, least: np.float32, first: int, sums: Array, rows: Array, totals: Array
) -> int:
    """Clear the sums of the rows in these spans of the lists, and give those with at least so much."""
    count = np.uint64(0)
    for span in range(len(starts)):
        for at in range(np.uint64(starts[span]), np.uint64(ends[span])):
            row = np.uint32(listed[at] - first)
            total, sums[row] = sums[row], 0
            rows[count], totals[count] = first + row, total
            count += np.uint64(total >= least)
    return int(count)


@summing_kernel
def _screen(postings: Any, terms: Array, factors: Array, own: float, k: int, passed: Array, scores: Array) -> int:
    """Put one query's candidates first in `passed`, and return their number."""
    edges, listed, _, slots, columns, _, carried = postings
    error = factors.sum()
    error += (len(terms) + 8) * 2.0**-23 * (_LEVELS * error + _MOST_CARRIED * own)  # float32's own rounding
    is_common = slots[terms] >= 0
    common, common_factors = slots[terms][is_common], factors[is_common]
    rare, rare_factors = terms[~is_common], factors[~is_common]
    most_from_common = np.float32(_LEVELS * common_factors.sum())
    before, reached, sums = edges[rare], edges[rare], np.zeros(_BLOCK, np.float32)
    rows, totals = np.empty(_BLOCK + 1, np.int64), np.empty(_BLOCK + 1, np.float32)
    best, bar, count = np.full(k, -1e30), np.float32(-1e30), 0
    for first in range(0, len(carried), _BLOCK):
        for place in range(len(rare)):
            before[place] = reached[place]
        _add_rare(postings, rare, rare_factors, reached, first, sums)
        if bar > most_from_common:  # so only a row with a rare term can reach it
            for at in range(_take_listed(listed, before, reached, bar - most_from_common, first, sums, rows, totals)):
                row = np.uint64(rows[at])
                score = totals[at] - own * carried[row]
                for place in range(len(common)):
                    score += common_factors[place] * np.float32(columns[np.uint64(common[place]), row])
                if score >= bar:
                    count = _admit(rows[at], score, passed, scores, count, best)
                    bar = np.float32(best[0] - error)
            continue
        _add_common(columns, common, common_factors, first, sums)
        for start in range(0, _BLOCK, _RUN):
            passing = np.int32(0)
            for place in range(_RUN):
                total = sums[np.uint64(start + place)]
                is_above = total - own * carried[np.uint64(first + start + place)] >= bar
                passing = np.int32(passing | np.int32(is_above & (total > 0)))
            for place in range(start, start + _RUN * passing):
                score = sums[np.uint64(place)] - own * carried[np.uint64(first + place)]
                if (score >= bar) & (sums[np.uint64(place)] > 0):
                    count = _admit(first + place, score, passed, scores, count, best)
                    bar = np.float32(best[0] - error)
        for place in range(_BLOCK):
            sums[place] = 0
    kept = 0
    for at in range(count):
        passed[kept] = passed[at]
        kept += scores[at] >= bar
    return kept


@kernel
def _candidates(queries: Any, own_carried: Array, postings: Any, k: int) -> tuple[Array, Array]:
    """How many each query has, and all their rows."""
    edges, all_terms, weights = queries
    steps, carried = postings[-2:]
    passed, scores = np.empty(len(carried), np.int64), np.empty(len(carried), np.float32)
    terms, factors = np.empty(len(steps), np.int64), np.empty(len(steps), np.float32)
    sizes, found, used = np.empty(len(own_carried), np.int64), np.empty(0, np.int64), 0
    for query in range(len(sizes)):
        length = 0
        for at in range(edges[query], edges[query + 1]):
            if all_terms[at] < len(steps):  # or no row has it
                terms[length], factors[length] = all_terms[at], max(weights[at] * steps[all_terms[at]], _LEAST_WEIGHT)
                length += 1
        sizes[query] = _screen(postings, terms[:length], factors[:length], own_carried[query], k, passed, scores)
        if used + sizes[query] > len(found):
            found = np.concatenate((found, np.empty(used + sizes[query], np.int64)))
        for at in range(sizes[query]):
            found[used + at] = passed[at]
        used += sizes[query]
    return sizes, found[:used]
