"""Cut UTF-8 bytes into pieces, only at places that no word can cross.

A piece is usually one word, but may hold several or none. The word rules then run once for each
distinct piece, which is what makes counting fast without a second copy of those rules.
"""

from functools import cache

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from textkin.core.arrays import Array
from textkin.core.jit import kernel
from textkin.tokenizing.strings import SLACK

_GAP, _WORD, _MARK, _JOINER, _LEAD = range(5)
_RUN = 64
# Times eight bytes of 0 or 1, these leave in the top byte their sum, and one bit for each.
_SUM_BYTES, _GATHER_BITS = np.uint64(0x0101010101010101), np.uint64(0x0102040810204080)
_APOSTROPHE = ord("'")
SPACES = "\0\t\n\v\f\r "
_JOINERS = "'.,:;\"@"  # Unicode lets some of these stand inside a word or a number
_WIDE_MARKS = "“”„«»—–‒―…"  # common enough to be worth cutting at


@cache
def cuts(at_punctuation: bool, keep_punctuation: bool) -> tuple[Array, Array, int]:
    """How `cut` treats each byte, each wide character, and a joiner that joins nothing."""
    mark = _MARK if keep_punctuation else _GAP
    of_byte = np.full(256, _WORD, np.uint8)
    of_character = np.full(2**16, _WORD, np.uint8)
    if at_punctuation:
        of_byte[[code for code in range(128) if not chr(code).isalnum() and chr(code) != "_"]] = mark
        of_byte[list(_JOINERS.encode())] = _JOINER
        of_byte[[character.encode()[0] for character in _WIDE_MARKS]] = _LEAD
        of_character[list(map(ord, _WIDE_MARKS))] = mark
    of_byte[list(SPACES.encode())] = _GAP
    return of_byte, of_character, mark


@kernel
def cut(data: Array, of_byte: Array, of_character: Array, mark: int) -> tuple[Array, Array]:
    """Where each piece starts and ends. The data ends with a gap, then the slack."""
    length = len(data) - SLACK
    kinds = np.empty(length + 2, np.uint8)  # one place to the right, so that each byte has two neighbors
    kinds[0] = kinds[length + 1] = _GAP
    for i in range(length):
        kinds[i + 1] = of_byte[data[i]]
    flags = np.zeros(length // _RUN * _RUN + _RUN, np.uint8)
    for i in range(length):
        flags[i] = kinds[i + 1] == _LEAD
    for i in _places_of(flags):
        code = (data[i] & 31) << 6 | data[i + 1] & 63
        if data[i] >= 0xE0:
            code = (code & 0x3FF) << 6 | data[i + 2] & 63
            kinds[i + 3] = of_character[code]
        kinds[i + 1] = kinds[i + 2] = of_character[code]

    # The passes below have no branches to mispredict.
    states = np.empty(length + 1, np.uint8)
    states[0] = _GAP
    before = np.empty(length + 1, np.uint8)
    before[0] = 0
    for i in range(length):
        before[i + 1] = data[i]
    for i in range(length):
        ends_hebrew = (data[i] == _APOSTROPHE) & (before[i] >= 0x80)
        joins = (kinds[i] == _WORD) & ((kinds[i + 2] == _WORD) | ends_hebrew)
        joiner = np.uint8(_WORD) if joins else np.uint8(mark)
        states[i + 1] = joiner if kinds[i + 1] == _JOINER else kinds[i + 1]
    for i in range(length):
        flags[i] = (states[i] != states[i + 1]) & (states[i + 1] != _GAP)
    starts = _places_of(flags)
    for i in range(length):
        flags[i] = (states[i] != states[i + 1]) & (states[i] != _GAP)
    return starts, _places_of(flags)


@kernel
def _places_of(flags: Array) -> Array:
    """As `np.flatnonzero`, for whole runs of bytes that are 0 or 1. Each run becomes the bits of one number."""
    eights = flags.view(np.uint64)
    count = np.int64(0)
    for i in range(len(eights)):
        count += np.int64(eights[i] * _SUM_BYTES >> np.uint64(56))
    places = np.empty(count, np.int64)
    found = np.uint64(0)
    for run in range(len(flags) // _RUN):
        bits = np.uint64(0)
        for i in range(8):
            bits |= eights[np.uint64(8 * run + i)] * _GATHER_BITS >> np.uint64(56) << np.uint64(8 * i)
        while bits:
            places[found] = run * _RUN + np.int64(trailing_zeros(bits))
            found += np.uint64(1)
            bits &= bits - np.uint64(1)
    return places
