"""Cut UTF-8 bytes into pieces, only at places that no word can cross.

A piece is usually one word, but may hold several or none. The word rules then run once for each
distinct piece, which is what makes counting fast without a second copy of those rules.
"""

from functools import cache

import numpy as np

from textkin.core.arrays import Array
from textkin.core.jit import kernel
from textkin.tokenizing.strings import SLACK

_GAP, _WORD, _MARK, _JOINER, _LEAD = range(5)
_RUN = 64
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
    for run in range(0, length, _RUN):
        leads = False
        for i in range(np.uint64(run), np.uint64(min(run + _RUN, length))):
            leads |= kinds[i + np.uint64(1)] == _LEAD
        for i in range(run, min(run + _RUN, length) if leads else run):
            if kinds[np.uint64(i + 1)] == _LEAD:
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
    changes = 0
    for i in range(length):
        changes += states[i] != states[i + 1]
    edges = np.empty(changes + 1, np.int64)
    found = 0
    for i in range(length):
        edges[np.uint64(found)] = i
        found += states[i] != states[i + 1]

    starts = np.empty(changes, np.int64)
    ends = np.empty(changes, np.int64)
    found = 0
    for i in range(changes - 1):
        starts[np.uint64(found)] = edges[i]
        ends[np.uint64(found)] = edges[i + 1]
        found += states[np.uint64(edges[i] + 1)] != _GAP
    return starts[:found], ends[:found]
