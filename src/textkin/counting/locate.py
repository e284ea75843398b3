"""Where the counted terms stand in the original text."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from textkin.core.arrays import Array
from textkin.core.recipe import Recipe
from textkin.counting.characters import normalize
from textkin.counting.counter import Counter
from textkin.counting.wordlists import stop_words


@dataclass
class Located:
    """The counted tokens of some texts, in order."""

    text: bytes  # with a NUL between two texts
    terms: Array  # their numbers in the locator's lexicon
    row_edges: Array  # among them, of each text or chunk
    piece: Array  # the piece that each token comes from
    piece_starts: Array
    piece_ends: Array


class Locator:
    """Runs the counter's own steps, so it finds exactly what was counted. For one thread at a time."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._counter = Counter(recipe, stop_words(recipe))
        self._spans: dict[bytes, list[tuple[int, int]]] = {}

    def numbers(self, tokens: list[str]) -> Array:
        return self._counter.lexicon.terms.number_strings(tokens)

    def tokens_of_term(self, term: str) -> list[str]:
        """The tokens of a term as textkin prints it."""
        if self._recipe.features == "chars":
            return list(term)
        return term.split(" ") if self._recipe.ngram != "1" else [term]

    def tokens_of_query(self, typed: str) -> list[str]:
        (tokens,) = self._counter.lexicon.analyze([typed])
        return tokens[:-1] if self._recipe.features == "chars" else tokens

    def locate(self, *texts: bytes) -> Located:
        stream = self._counter.stream(list(texts))
        piece = np.repeat(np.arange(len(stream.pieces)), self._counter.counted_in(stream.pieces))
        return Located(b"\0".join(texts), stream.terms, stream.row_edges, piece, stream.piece_starts, stream.piece_ends)

    def span(self, located: Located, first: int, last: int) -> tuple[int, int]:
        """The bytes from one token to another."""
        return self._bytes_of(located, first)[0], self._bytes_of(located, last)[1]

    def _bytes_of(self, located: Located, token: int) -> tuple[int, int]:
        piece = located.piece[token]
        start, end = int(located.piece_starts[piece]), int(located.piece_ends[piece])
        raw = located.text[start:end]
        if raw.isalpha() and self._recipe.features == "words" and not self._recipe.token_pattern:
            return start, end
        if raw not in self._spans:
            self._spans[raw] = self._within(raw.decode())
        left, right = self._spans[raw][token - np.searchsorted(located.piece, piece)]
        return start + left, start + right

    def _within(self, piece: str) -> list[tuple[int, int]]:
        starts, ends = self._counter.lexicon.counted_spans(piece + "\0")
        if len(normalize(piece)) != len(piece):  # the rules saw the normalized piece
            places = range(len(piece) + 1)
            starts, ends = (
                np.array([bisect_left(places, at, key=lambda place: len(normalize(piece[:place]))) for at in side], int)
                for side in (starts + 1, ends + 1)
            )
            starts, ends = starts - 1, ends - 1
        offsets = np.append(np.flatnonzero(np.frombuffer(piece.encode() + b"\0", np.uint8) & 0xC0 != 0x80), 0)
        offsets[-1] = offsets[-2]
        return list(zip(offsets[starts].tolist(), offsets[ends].tolist(), strict=True))


def occurrences(terms: Array, sequence: Array) -> Array:
    """Where the sequence of term numbers starts."""
    starts = np.flatnonzero(terms[: max(len(terms) - len(sequence) + 1, 0)] == sequence[0])
    for shift, term in enumerate(sequence[1:], 1):
        starts = starts[terms[starts + shift] == term]
    return starts
