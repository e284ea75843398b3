"""The text of well-formed markup, by what each element means for a reader.

lxml parses and checks a document. Visiting its millions of elements from Python would take longer than
counting their words, so one compiled loop walks the markup itself.
"""

import html
import re
from collections.abc import Mapping
from functools import reduce

import numpy as np

from textkin.core.arrays import Array
from textkin.core.jit import kernel
from textkin.reading.wrapping import without_layout

# What an element does to the words around it.
BLOCK, INLINE, LINE_END, JOIN = range(4)
# Whether its text is read. One that OPENS the text does nothing inside a skipped one; a CHOSEN one always counts.
SKIP, OPENS, CHOSEN = 4, 8, 16
WORD = 32  # a block that ends a word, but no line
_WAITING, _READING, _SKIPPING = range(3)

DEEPEST = 2048  # elements within elements; lxml refuses more
_SLOTS = 1024
_LESS, _GREATER, _SLASH, _COLON, _BANG, _QUESTION, _HYPHEN, _NEWLINE, _SPACE = b"<>/:!?-\n "
_QUOTE, _APOSTROPHE = b"\"'"
_REFERENCE = re.compile(rb"&#?\w+;")


class Roles:
    """The role of each element, by its name without a prefix."""

    def __init__(self, names: Mapping[str, int], other: int = BLOCK) -> None:
        self.names, self.other = dict(names), other
        self._table = np.zeros((_SLOTS, 2), np.int64)
        for name, role in names.items():
            slot = key = reduce(lambda key, byte: (key * 131 + byte) % 2**55, name.encode(), 1)
            while self._table[slot % _SLOTS, 0]:
                slot += 1
            self._table[slot % _SLOTS] = key, role

    @classmethod
    def of(cls, groups: Mapping[int, str], other: int = BLOCK) -> Roles:
        return cls({name: role for role, names in groups.items() for name in names.split()}, other)

    def text(self, markup: bytes, from_the_start: bool = False) -> bytes:
        """The markup is UTF-8 with no DOCTYPE and no CDATA. Each block of text comes on its own line."""
        state = _READING if from_the_start else _WAITING
        text = _walk(np.frombuffer(without_layout(markup), np.uint8), self._table, self.other, state).tobytes()
        if b"&" in text:
            text = _REFERENCE.sub(lambda found: html.unescape(found[0].decode()).encode(), text)
        return text


@kernel
def _walk(markup: Array, roles: Array, other: int, state: int) -> Array:
    out = np.empty(len(markup) + 1, np.uint8)
    outer = np.empty((DEEPEST + 2, 2), np.int64)  # each open element's role, and the state outside it
    i = length = depth = 0
    hyphen = -1  # where to go back to, if the next letter continues a word that a line end broke
    must_join = False
    while i < len(markup):
        role = INLINE
        if markup[np.uint64(i)] != _LESS:
            if state != _READING:
                while i < len(markup) and markup[np.uint64(i)] != _LESS:
                    i += 1
                continue
            byte = markup[np.uint64(i)]
            if hyphen >= 0 and byte > _SPACE:
                if must_join or 97 <= byte <= 122 or 0xC3 <= byte < 0xE2:
                    length = hyphen
                hyphen, must_join = -1, False
            if byte > _SPACE:
                while i < len(markup) and markup[np.uint64(i)] != _LESS and markup[np.uint64(i)] >= _SPACE:
                    out[np.uint64(length)] = markup[np.uint64(i)]
                    length, i = length + 1, i + 1
                continue
            i += 1
            if length and out[length - 1] > _SPACE:
                out[length] = _SPACE
                length += 1
            if byte != _NEWLINE:
                continue
            role = LINE_END
        elif markup[i + 1] == _BANG or markup[i + 1] == _QUESTION:  # a comment or an instruction
            last = _HYPHEN if markup[i + 1] == _BANG else _QUESTION
            i += 6 if last == _HYPHEN else 2
            while markup[i] != _GREATER or markup[i - 1] != last or (last == _HYPHEN and markup[i - 2] != last):
                i += 1
            i += 1
            continue
        elif markup[i + 1] == _SLASH:
            while markup[np.uint64(i)] != _GREATER:
                i += 1
            i, depth = i + 1, depth - 1
            role = outer[depth, 0] if state == _READING else INLINE
            state = outer[depth, 1]
            if role & 3 != BLOCK:
                continue
        else:
            key, i = 1, i + 1
            while markup[np.uint64(i)] > _SPACE and markup[np.uint64(i)] != _GREATER and markup[np.uint64(i)] != _SLASH:
                key = 1 if markup[np.uint64(i)] == _COLON else key * 131 + markup[np.uint64(i)] & 2**55 - 1
                i += 1
            while markup[np.uint64(i)] != _GREATER:
                if markup[np.uint64(i)] == _QUOTE or markup[np.uint64(i)] == _APOSTROPHE:
                    quote, i = markup[np.uint64(i)], i + 1
                    while markup[np.uint64(i)] != quote:
                        i += 1
                i += 1
            slot = key % _SLOTS
            while roles[slot, 0] and roles[slot, 0] != key:
                slot = (slot + 1) % _SLOTS
            role = roles[slot, 1] if roles[slot, 0] else other
            was_reading = state == _READING
            if markup[i - 1] != _SLASH:
                outer[depth, 0], outer[depth, 1] = role, state
                depth += 1
                if role & CHOSEN or (role & OPENS and state == _WAITING):
                    state = _READING
                elif role & SKIP and depth > 1:
                    state = _SKIPPING
            i += 1
            if not was_reading or role & 3 == INLINE:
                continue

        end = length
        while end and out[end - 1] == _SPACE:
            end -= 1
        if not end or out[end - 1] == _NEWLINE:
            continue
        if role & 3 == BLOCK:
            out[end] = _SPACE if role & WORD else _NEWLINE
            length, hyphen, must_join = end + 1, -1, False
            continue
        is_not_sign = end > 2 and out[end - 2] == 0xC2 and (out[end - 1] == 0xAC or out[end - 1] == 0xAD)
        mark = 2 if is_not_sign else int(out[end - 1] == _HYPHEN)
        if role & 3 == JOIN:
            hyphen, must_join = end - mark, True
        elif mark and end > mark and out[end - mark - 1] >= 65:
            hyphen = end - mark
        if end == length:
            out[length] = _SPACE
            length += 1
    return out[:length]
