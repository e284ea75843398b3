"""Number the distinct byte strings in a text, without making a Python object for each."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from textkin.core.arrays import Array
from textkin.core.jit import kernel

# Kernels read and write whole words of eight bytes, so every byte array ends with this much slack.
SLACK = 16
_INLINE = 12
_GROUP = 64
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64).view(np.int64)
_MIX = 0x2545F4914F6CDD1D


def joined(parts: Iterable[bytes]) -> Array:
    """The parts as one byte array, with a NUL after each."""
    return np.frombuffer(bytearray(b"\0").join([*parts, bytes(SLACK)]), np.uint8)


def grown(array: Array, length: int) -> Array:
    """The array itself if it is long enough, or else a copy with room to spare and zeros at the end."""
    if length <= len(array):
        return array
    larger = np.zeros(max(length, 2 * len(array)), array.dtype)
    larger[: len(array)] = array
    return larger


class StringTable:
    """Distinct strings, numbered from 0 in the order they were first seen. No string holds a NUL."""

    def __init__(self) -> None:
        self.size = 0
        self.bytes = np.zeros(2**12, np.uint8)  # each string, then a NUL
        self.offsets = np.zeros(2**9 + 1, np.int64)
        self._slots = np.zeros((2**10, 2), np.int64)

    def number(self, data: Array, starts: Array, ends: Array) -> Array:
        """The number of each `data[start:end]`. New strings are added."""
        numbers = np.empty(len(starts), np.int32)
        done = 0
        while True:
            done, self.size = _number(
                data, starts, ends, numbers, done, self._slots, self.bytes, self.offsets, self.size
            )
            if done == len(starts):
                return numbers
            self.bytes = grown(self.bytes, self.offsets[self.size] + ends[done] - starts[done] + 1 + SLACK)
            if self.size + 1 == len(self.offsets):
                self._enlarge()

    def number_strings(self, strings: list[str]) -> Array:
        data = joined(string.encode() for string in strings)
        ends = np.flatnonzero(data[:-SLACK] == 0)
        return self.number(data, np.append(0, ends + 1)[:-1], ends)

    def number_table(self, other: StringTable) -> Array:
        return self.number(other.bytes, other.offsets[: other.size], other.offsets[1 : other.size + 1] - 1)

    def text(self, first: int = 0) -> str:
        """The strings from `first` on, with a NUL after each."""
        return str(self.bytes[self.offsets[first] : self.offsets[self.size]].data, "utf-8")

    def spell(self, numbers: Array, separator: bytes) -> tuple[Array, Array]:
        """These strings in a row, each followed by the separator (one byte or none), and where each starts."""
        return _spell(numbers, self.bytes, self.offsets, len(separator), int.from_bytes(separator))

    def strings(self, numbers: Array) -> list[str]:
        data, starts = self.spell(numbers, b"\0")
        return str(data[: starts[-1]].data, "utf-8").split("\0")[:-1]

    def in_order(self, numbers: Array) -> Array:
        """The numbers, sorted as Python would sort their strings."""
        numbers = numbers.astype(np.int32)
        quads = np.ndarray((len(self.bytes) - 3,), ">u4", self.bytes, strides=(1,))
        tied = np.arange(len(numbers))
        group = np.zeros(len(numbers), np.int64)
        depth = 0
        # Each round orders the strings that are still tied by their next four bytes. The NUL after a
        # string settles its place, so what lies beyond it never counts.
        while len(tied):
            keys = group << 32 | quads[self.offsets[numbers[tied]] + depth]
            order = np.argsort(keys)
            numbers[tied] = numbers[tied[order]]
            keys = keys[order]
            same = keys[1:] == keys[:-1]
            still = np.append(same, False) | np.append(False, same)
            tied, group, depth = tied[still], np.cumsum(np.append(False, ~same))[still], depth + 4
        return numbers

    def _enlarge(self) -> None:
        # At most half of the slots are ever taken, which keeps the runs of probes short.
        slots = len(self._slots) * (4 if len(self._slots) < 2**20 else 2)
        self._slots = np.zeros((slots, 2), np.int64)
        self.offsets = grown(self.offsets, slots // 2 + 1)[: slots // 2 + 1]
        self.bytes = grown(self.bytes, self.offsets[self.size] + 1 + SLACK)
        starts, ends = self.offsets[: self.size].copy(), self.offsets[1 : self.size + 1] - 1
        self.size = 0
        self.number(self.bytes.copy(), starts, ends)


def _word_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), ir.IntType(64).as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def _load(_: Any, data: Any, at: Any) -> Any:
    """Eight bytes from any position, as a little-endian integer."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_word_pointer(context, builder, signature, arguments), align=1)

    return types.int64(data, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def _store(_: Any, data: Any, at: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _word_pointer(context, builder, signature, arguments), align=1)

    return types.void(data, types.int64, types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, data: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, number = _word_pointer(context, builder, signature, arguments), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer.type, number, number, number])
        prefetch = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(prefetch, [pointer, number(0), number(3), number(1)])

    return types.void(data, types.int64), generate


@kernel
def _number(
    data: Array,
    starts: Array,
    ends: Array,
    numbers: Array,
    first: int,
    slots: Array,
    store: Array,
    offsets: Array,
    size: int,
) -> tuple[int, int]:
    """Open addressing. Stops early when the table or its store is full.

    A slot holds a string's first twelve bytes and its number. That is all of a shorter string; a longer
    one is compared with the store. Slots are fetched a group ahead, so that their cache misses overlap.
    """
    mask = len(slots) - 1
    group = np.empty((_GROUP, 3), np.int64)
    for base in range(first, len(starts), _GROUP):
        for g in range(min(_GROUP, len(starts) - base)):
            start = starts[np.uint64(base + g)]
            length = ends[np.uint64(base + g)] - start
            low = _load(data, start) & _FIRST_BYTES[np.uint64(min(length, 8))]
            high = _load(data, start + 8) & _FIRST_BYTES[np.uint64(min(max(length - 8, 0), 4))]
            mixed = low * _MIX + high
            at = _INLINE
            while at < length:
                mixed = (mixed ^ mixed >> 32 ^ _load(data, start + min(at, length - 8))) * _MIX
                at += 8
            home = (mixed ^ mixed >> 32) * _MIX >> 32 & mask
            _prefetch(slots, 2 * home)
            group[g, 0], group[g, 1], group[g, 2] = low, high, home
        for g in range(min(_GROUP, len(starts) - base)):
            low, high, slot = group[g, 0], group[g, 1], np.uint64(group[g, 2])
            start = starts[np.uint64(base + g)]
            length = ends[np.uint64(base + g)] - start
            while True:
                number = (slots[slot, 1] >> 32) - 1
                if (slots[slot, 0] == low) & (slots[slot, 1] & 0xFFFFFFFF == high) & (number >= 0):
                    if length < _INLINE:
                        break
                    known = offsets[np.uint64(number)]
                    differs = offsets[np.uint64(number + 1)] - 1 - known ^ length
                    at = _INLINE
                    while at < length and not differs:
                        word = min(at, length - 8)
                        differs = _load(data, start + word) ^ _load(store, known + word)
                        at += 8
                    if not differs:
                        break
                elif number < 0:
                    end = offsets[size] + length
                    if size + 1 == len(offsets) or end + 1 + SLACK > len(store):
                        return base + g, size
                    for at in range(0, length, 8):
                        _store(store, offsets[size] + at, _load(data, start + at))
                    store[end] = 0
                    number = size
                    size += 1
                    offsets[size] = end + 1
                    slots[slot, 0], slots[slot, 1] = low, size << 32 | high
                    break
                slot = np.uint64(np.int64(slot) + 1 & mask)
            numbers[np.uint64(base + g)] = number
    return len(starts), size


@kernel
def _spell(numbers: Array, store: Array, offsets: Array, gap: int, separator: int) -> tuple[Array, Array]:
    starts = np.empty(len(numbers) + 1, np.int64)
    end = 0
    for i in range(len(numbers)):
        starts[i] = end
        end += offsets[np.uint32(numbers[i] + 1)] - offsets[np.uint32(numbers[i])] - 1 + gap
    starts[len(numbers)] = end
    data = np.empty(end + SLACK, np.uint8)
    for i in range(len(numbers)):
        source, start, length = offsets[np.uint32(numbers[i])], starts[i], starts[i + 1] - starts[i] - gap
        at = 0
        while at < length:
            _store(data, start + at, _load(store, source + at))
            at += 8
        data[np.uint64(start + length)] = separator
    return data, starts
