"""The compiled loops behind every metric.

`_term` is the one place that says what a term adds. Each `Kernel` gets its own copy of the loops, with
the choice settled at compile time, and only the copies that a run needs are compiled.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from textkin.core.arrays import Array
from textkin.core.jit import inlined_loop, inlined_scalar, kernel, summing_kernel
from textkin.core.metrics import Kernel

ABSOLUTE, SQUARE, POWER, LARGEST, CANBERRA, DIVERGENCE, PRODUCT = map(int, Kernel)

_ATANH_SERIES = tuple(2 / (2 * k + 1) for k in reversed(range(10)))
_EXP2_SERIES = tuple(math.log(2) ** k / math.factorial(k) for k in reversed(range(13)))
_BITS_OF_ROOT_HALF = 0x3FE6A09E667F3BCD
_LN2 = math.log(2)
_TOO_SMALL, _TOO_LARGE = 1e-280, 1e280
_CANCELLED = 1e-3  # a sum this far below its parts has lost three of its sixteen digits


# The C library's log and pow take one number at a time. These are as accurate, and vectorize.
@inlined_scalar
def _log(x: float) -> float:
    bits: Any = np.float64(x).view(np.int64)
    exponent = bits - _BITS_OF_ROOT_HALF >> 52
    mantissa: Any = np.int64(bits - (exponent << 52)).view(np.float64)
    ratio = (mantissa - 1) / (mantissa + 1)
    series = 0.0
    for coefficient in _ATANH_SERIES:
        series = series * (ratio * ratio) + coefficient
    return np.int32(exponent) * _LN2 + ratio * series


@inlined_scalar
def _power(x: float, p: float) -> float:
    y = min(max(_log(x) * (p / _LN2), -1000.0), 960.0)
    whole = np.rint(y)
    series = 0.0
    for coefficient in _EXP2_SERIES:
        series = series * (y - whole) + coefficient
    scale: Any = np.int64(np.int64(np.int32(whole)) + 1023 << 52).view(np.float64)
    return series * scale if x > 0 else 0.0


@inlined_scalar
def _term(kind: int, a: float, b: float, p: float) -> float:
    if kind == SQUARE:
        return (a - b) * (a - b)
    if kind == POWER:
        return _power(abs(a - b), p)
    if kind == CANBERRA:
        return abs(a - b) / max(abs(a) + abs(b), 1e-307)
    if kind == DIVERGENCE:
        middle = max((a + b) / 2, 1e-307)
        return (a * _log(a / middle) + b * _log(b / middle)) / 2
    return abs(a - b)


@inlined_scalar
def _add(kind: int, total: float, a: float, b: float, p: float) -> float:
    if kind == LARGEST:
        return max(total, abs(a - b))
    return total + _term(kind, a, b, p)


@inlined_loop
def _row_sum(kind: int, a: Array, b: Array, length: int, p: float) -> tuple[float, float]:
    """The sum, and a factor taken out of the differences first so that a large power cannot overflow."""
    total, scale = 0.0, 1.0
    if kind == POWER and p > 1:
        scale = 1e-300
        for k in range(length):
            scale = max(scale, abs(a[k] - b[k]))
        for k in range(length):
            total += _power(abs(a[k] - b[k]) / scale, p)
    else:
        for k in range(length):
            total = _add(kind, total, a[k], b[k], p)
    return total, scale


class Loops(NamedTuple):
    terms: Callable[..., None]
    dense_pairs: Callable[..., None]
    sparse_pairs: Callable[..., None]
    dense_tile: Callable[..., None]
    shared_terms: Callable[..., None]


@cache
def loops(chosen: Kernel) -> Loops:
    kind = int(chosen)  # the cache key can hold a number, but not a function

    @summing_kernel
    def terms(a: Array, b: Array, p: float, out: Array) -> None:
        for k in range(len(a)):
            out[k] = _term(kind, a[k], b[k], p)

    @summing_kernel
    def dense_pairs(a: Array, b: Array, left: Array, right: Array, p: float, out: Array) -> None:
        for pair in range(len(left)):
            out[0, pair], out[1, pair] = _row_sum(kind, a[left[pair]], b[right[pair]], a.shape[1], p)

    @summing_kernel
    def sparse_pairs(a: Any, b: Any, left: Array, right: Array, p: float, out: Array, scratch: Any) -> None:
        """Lines each pair's values up in two short dense rows. `place` comes and goes as zeros."""
        a_edges, a_terms, a_values = a
        b_edges, b_terms, b_values = b
        place, own, other = scratch
        pair = 0
        while pair < len(left):
            row = left[pair]
            first, held = a_edges[row], a_edges[row + 1] - a_edges[row]
            for k in range(held):
                place[a_terms[first + k]] = k + 1
                own[k] = a_values[first + k]
            while pair < len(left) and left[pair] == row:
                for k in range(held):
                    other[k] = 0
                length = held
                for k in range(np.uint64(b_edges[right[pair]]), np.uint64(b_edges[right[pair] + 1])):
                    shared = place[np.uint32(b_terms[k])]
                    own[np.uint64(length)] = 0
                    other[np.uint64(shared - 1 + (length + 1) * (shared == 0))] = b_values[k]
                    length += shared == 0
                out[0, pair], out[1, pair] = _row_sum(kind, own, other, length, p)
                pair += 1
            for k in range(held):
                place[a_terms[first + k]] = 0

    @summing_kernel
    def dense_tile(a: Array, b: Array, p: float, out: Array) -> None:
        """Two rows against four, so that each value loaded is used several times. Edges repeat a row."""
        last_a, last_b = len(a) - 1, len(b) - 1
        step = max(2**15 // max(a.shape[1], 1) // 4 * 4, 4)  # this many rows of b stay in cache
        for start in range(0, len(b), step):
            for i in range(0, len(a), 2):
                i1 = min(i + 1, last_a)
                for j in range(start, min(start + step, len(b)), 4):
                    j1, j2, j3 = min(j + 1, last_b), min(j + 2, last_b), min(j + 3, last_b)
                    s0 = s1 = s2 = s3 = t0 = t1 = t2 = t3 = 0.0
                    for k in range(a.shape[1]):
                        x, y = a[i, k], a[i1, k]
                        s0, t0 = _add(kind, s0, x, b[j, k], p), _add(kind, t0, y, b[j, k], p)
                        s1, t1 = _add(kind, s1, x, b[j1, k], p), _add(kind, t1, y, b[j1, k], p)
                        s2, t2 = _add(kind, s2, x, b[j2, k], p), _add(kind, t2, y, b[j2, k], p)
                        s3, t3 = _add(kind, s3, x, b[j3, k], p), _add(kind, t3, y, b[j3, k], p)
                    out[i, j], out[i, j1], out[i, j2], out[i, j3] = s0, s1, s2, s3
                    out[i1, j], out[i1, j1], out[i1, j2], out[i1, j3] = t0, t1, t2, t3

    @summing_kernel
    def shared_terms(a: Any, postings: Any, a_alone: Array, b_alone: Array, p: float, out: Array) -> None:
        """Correct a tile for the terms that both rows hold; the rest is known from each row alone."""
        edges, a_terms, a_values = a
        posting_edges, rows, values = postings
        for i in range(len(out)):
            sums = out[i]
            for k in range(np.uint64(edges[i]), np.uint64(edges[i + 1])):
                term, x = np.uint32(a_terms[k]), a_values[k]
                for q in range(np.uint64(posting_edges[term]), np.uint64(posting_edges[term + 1])):
                    j, y = np.uint32(rows[q]), values[q]
                    if kind == PRODUCT:
                        sums[j] -= x * y
                    elif kind == LARGEST:  # if a row's largest value is shared, its next largest is unknown
                        known = abs(x) < a_alone[i] and abs(y) < b_alone[j]
                        sums[j] = max(sums[j], abs(x - y) if known else _TOO_LARGE)
                    else:
                        sums[j] += _term(kind, x, y, p) - _term(kind, x, 0.0, p) - _term(kind, 0.0, y, p)

    return Loops(terms, dense_pairs, sparse_pairs, dense_tile, shared_terms)


@kernel
def settle(kind: int, sums: Array, a_alone: Array, b_alone: Array, doubtful: Array) -> bool:
    """Add what each row gives alone, and mark the sums that rounding or overflow may have spoiled."""
    found = False
    factor = 2.0 if kind == PRODUCT else 1.0
    for i in range(len(sums)):
        for j in range(sums.shape[1]):
            if kind == LARGEST:
                parts, total = 0.0, max(sums[i, j], a_alone[i], b_alone[j])
            else:
                parts = a_alone[i] + b_alone[j]
                total = parts + factor * sums[i, j]
            spoiled = (total <= _CANCELLED * parts + _TOO_SMALL) | (total + parts >= _TOO_LARGE)
            sums[i, j] = 0.0 if spoiled else total
            doubtful[i, j] = spoiled
            found |= spoiled
    return found
