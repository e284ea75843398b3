"""Spans of words as users see them: with their characters, their places and their alignment."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import regex

from textkin.borrowing.alignment import UNMATCHED, aligned, moved
from textkin.borrowing.concordance import SENTENCE, Words
from textkin.borrowing.shelf import Shelf
from textkin.core.arrays import Array
from textkin.counting.sequences import Sequences
from textkin.reading.places import places_of

SAME, NEAR, MOVED, DIFFERENT = "same", "near", "moved", "different"
_CLOSING = re.compile(r"""[.!?…。！？]{0,3}["'”’»」』)\]]?""")
_TRAIL = regex.compile(r"(?r)[^\w\pM]+")  # from the end


class Run(NamedTuple):
    """Some words of each text, with what follows them up to the next. Either side may be empty."""

    kind: str
    text: str
    other_text: str
    move: int | None = None  # shared by the two runs of one move


class _Corner(NamedTuple):
    kind: str
    word: int
    other_word: int
    move: int | None = None


@dataclass(frozen=True)
class Passages:
    shelf: Shelf
    sequences: Sequences
    words: Words
    boxes: Array  # of `document`, and then of `other`

    def described(self, spans: Array) -> pd.DataFrame:
        """For each span of positions: its text's id, its characters, its words, and its place."""
        distinct, rows = np.unique(spans[:, 0] << 32 | spans[:, 1], return_inverse=True)
        starts, ends, edges = distinct >> 32, distinct & 0xFFFFFFFF, self.sequences.edges
        found: list[tuple[object, int, int, str, str]] = []
        for text, (first, last) in enumerate(pairwise(starts.searchsorted(edges).tolist())):
            if first < last:
                found += self._in_text(text, starts[first:last], ends[first:last])
        table = pd.DataFrame(found, columns=["document", "start", "end", "text", "place"], dtype=object)
        table = table.astype({"start": int, "end": int}).assign(words=ends - starts)
        return table.assign(document=table["document"].infer_objects()).iloc[rows].reset_index(drop=True)

    def _in_text(self, text: int, starts: Array, ends: Array) -> Iterator[tuple[object, int, int, str, str]]:
        utf8, spans = self.sequences.texts[text], self.sequences.spans
        first, last = self.sequences.edges[text : text + 2]
        places = places_of(self.shelf.documents[text], utf8, spans[first:last, 0], starts - first)
        decoded, offsets = utf8.decode(), np.column_stack([spans[starts, 0], spans[ends - 1, 1]])
        if len(decoded) < len(utf8):
            offsets = offsets - np.flatnonzero(np.frombuffer(utf8, np.uint8) & 0xC0 == 0x80).searchsorted(offsets)
        for (start, end), place in zip(offsets.tolist(), places, strict=True):
            end += len(_closing(decoded, end))
            yield self.shelf.ids[text], start, end, decoded[start:end], place

    def partners(self, row: int) -> tuple[Array, Array]:
        """For each word of `document`'s side, its number in the other or UNMATCHED: as aligned, and as moved."""
        start, end, other_start, other_end = self.boxes[row]
        a, b = self.words.keys[start:end], self.words.keys[other_start:other_end]
        partners = aligned(a, b)
        return partners, moved(a, b, partners)

    def runs(self, row: int, most_words: int | None = None) -> list[Run]:
        """The alignment of a passage, or of so many words at its start."""
        box = self.boxes[row].tolist()
        (text, cuts), (other_text, other_cuts) = self._cuts(*box[:2]), self._cuts(*box[2:])
        most = most_words or len(cuts) + len(other_cuts)
        return [
            Run(kind, _cut(text, cuts, i, min(x, i + left)), _cut(other_text, other_cuts, j, min(y, j + left)), move)
            for (kind, i, j, move), (_, x, y, _) in pairwise(self._corners(row))
            if (i, j) != (x, y) and (left := most - max(i, j)) > 0
        ]

    def _corners(self, row: int) -> Iterator[_Corner]:
        """Where each run begins; and then the two ends."""
        start, end, other_start, other_end = self.boxes[row].tolist()
        (partners, places), tokens = self.partners(row), self.sequences.tokens
        moves, other_moves = _numbered_moves(places, other_end - other_start)

        def between(i: int, j: int, x: int, y: int) -> Iterator[_Corner]:
            if not (moves[i:x].any() or other_moves[j:y].any()):
                yield _Corner(DIFFERENT, i, j)
                return
            yield from (_Corner(kind, first, j, move) for kind, first, move in _kinds(moves, i, x))
            yield from (_Corner(kind, x, first, move) for kind, first, move in _kinds(other_moves, j, y))

        here = np.flatnonzero(partners != UNMATCHED)
        there = partners[here]
        is_same = tokens[start + here] == tokens[other_start + there]
        begins = np.ones(len(here) + 1, bool)
        begins[1:-1] = (np.diff(here) > 1) | (np.diff(there) > 1) | (is_same[1:] != is_same[:-1])
        begins[:-1] |= self.words.breaks[start + here] == SENTENCE
        reached = 0, 0
        for first, last in pairwise(np.flatnonzero(begins).tolist()):
            yield from between(*reached, here[first], there[first])
            yield _Corner(SAME if is_same[first] else NEAR, here[first], there[first])
            reached = here[last - 1] + 1, there[last - 1] + 1
        yield from between(*reached, end - start, other_end - other_start)
        yield _Corner(DIFFERENT, end - start, other_end - other_start)

    def _cuts(self, start: int, end: int) -> tuple[bytes, Array]:
        """The text of a span, and the byte at which each of its words starts, and at which it ends."""
        spans = self.sequences.spans
        text, last = self.sequences.texts[self.sequences.edges.searchsorted(start, "right") - 1], spans[end - 1, 1]
        closing = _closing(text[last : last + 16].decode(errors="ignore"), 0)
        return text, np.append(spans[start:end, 0], last + len(closing.encode()))


def _numbered_moves(places: Array, other_words: int) -> tuple[Array, Array]:
    """For the words of each side, the number of the move that they belong to, or 0."""
    is_moved = places != UNMATCHED
    before = np.append(UNMATCHED, places[:-1])
    begins = is_moved & ((before == UNMATCHED) | (places != before + 1))
    moves, other_moves = begins.cumsum() * is_moved, np.zeros(other_words, int)
    other_moves[places[is_moved]] = moves[is_moved]
    return moves, other_moves


def _kinds(moves: Array, first: int, end: int) -> Iterator[tuple[str, int, int | None]]:
    """The runs of one side's words that are not aligned, with where each begins, and its move."""
    for move, members in groupby(range(first, end), moves.item):
        yield MOVED if move else DIFFERENT, next(members), move or None


def _cut(text: bytes, cuts: Array, first: int, end: int) -> str:
    return text[cuts[first] : cuts[end]].decode()


def _closing(text: str, end: int) -> str:
    """The stop and the quotation mark after a passage's last word, which go with it."""
    return found[0] if (found := _CLOSING.match(text, end)) else ""


def without_trail(text: str) -> tuple[str, str]:
    """A run's words, and the marks and spaces after them."""
    end = found.start() if (found := _TRAIL.match(text)) else len(text)
    return text[:end], text[end:]
