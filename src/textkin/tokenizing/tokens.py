"""Tokens: the counted terms of some texts, with their places. Whatever shows or cuts a text goes by these."""

from dataclasses import dataclass, replace

import numpy as np

from textkin.core.arrays import Array
from textkin.core.jit import kernel
from textkin.core.settings import Counting
from textkin.tokenizing.characters import Characters
from textkin.tokenizing.lexicon import IS_COUNTED, IS_WORD
from textkin.tokenizing.stream import Streamer, rows_of
from textkin.tokenizing.strings import grown
from textkin.tokenizing.tokenizers import Spans


@dataclass(frozen=True)
class Tokens:
    """Offsets count the bytes of `text`. A row is a text, or with `chunk` a passage."""

    text: bytes  # UTF-8 as it was read, with a NUL between two texts
    terms: Array  # each token's term, by its number in the tokenizer
    starts: Array
    ends: Array
    word_starts: Array  # of every word, also of those that are not counted
    word_edges: Array  # each text's first word, and the number of all
    text_spans: Array  # each text's start and end
    rows_per_text: Array
    row_spans: Array  # each row's start and end
    row_edges: Array  # each row's first token, and the one after its last


class Tokenizer(Streamer):
    """Runs the counter's own steps, so it finds exactly what was counted. For one thread at a time."""

    def __init__(self, rules: Counting, stop_words: frozenset[str] = frozenset()) -> None:
        super().__init__(rules, stop_words)
        self._offsets = np.zeros(2, np.int64)  # for each token of each piece, its start and end within the piece

    def tokenize(self, *texts: bytes) -> Tokens:
        stream = self.stream(list(texts))
        starts, ends, word_starts = _locate(
            stream.pieces, stream.piece_starts, self._token_edges, self._tokens, self._offsets
        )
        text_spans = np.column_stack([stream.text_edges[:-1], stream.text_edges[1:] - 1])
        _, row_spans = rows_of(stream.text_edges, word_starts, stream.word_edges, self.rules)
        row_spans[:, 1] = np.minimum(row_spans[:, 1], text_spans[:, 1].repeat(stream.rows_per_text))
        return Tokens(
            b"\0".join(texts),
            stream.terms,
            starts,
            ends,
            word_starts[:-1],
            stream.word_edges,
            text_spans,
            stream.rows_per_text,
            row_spans,
            stream.row_edges,
        )

    def numbers(self, tokens: list[str]) -> Array:
        return self.lexicon.terms.number_strings(tokens)

    def tokens_of_term(self, term: str) -> list[str]:
        """The tokens of a term as textkin prints it."""
        if self.rules.features == "chars":
            return list(term)
        return term.split(" ") if self.rules.ngram != "1" else [term]

    def tokens_of_query(self, typed: str) -> list[str]:
        (tokens,) = self.lexicon.analyze([typed])
        if self.rules.features != "chars":
            return tokens
        inside = list("".join(tokens).strip())
        return [" "] * typed[:1].isspace() + inside + [" "] * typed[-1:].isspace() if inside else []

    def _learn_pieces(self, first: int, characters: Characters, tokens: Array, spans: Spans) -> None:
        super()._learn_pieces(first, characters, tokens, spans)
        edges = self._token_edges[first : self._pieces.size + 1]
        piece_starts = self._pieces.offsets[first : self._pieces.size] - self._pieces.offsets[first]
        offsets = np.column_stack(characters.in_the_original(*spans)) - piece_starts.repeat(np.diff(edges))[:, None]
        self._offsets = grown(self._offsets, 2 * edges[-1])
        self._offsets[2 * edges[0] : 2 * edges[-1]] = offsets.ravel()


def words_of(rules: Counting, *texts: bytes) -> Tokens:
    """Just the words and passages, by these rules for what a word is."""
    return Tokenizer(
        replace(rules, features="words", stem=False, lemmas=False, spelling=None, punctuation=False, mask=None)
    ).tokenize(*texts)


def occurrences(terms: Array, phrase: Array) -> Array:
    """Where the run of term numbers starts."""
    starts = np.flatnonzero(terms[: max(len(terms) - len(phrase) + 1, 0)] == phrase[0])
    for shift, term in enumerate(phrase[1:], 1):
        starts = starts[terms[starts + shift] == term]
    return starts


@kernel
def _locate(
    pieces: Array, piece_starts: Array, token_edges: Array, tokens: Array, offsets: Array
) -> tuple[Array, Array, Array]:
    """Where each counted token starts and ends, and where each word starts, with one to spare."""
    most = 1
    for piece in pieces:
        most += token_edges[np.uint32(piece + 1)] - token_edges[np.uint32(piece)]
    starts = np.empty(most, np.int64)
    ends = np.empty(most, np.int64)
    word_starts = np.empty(most, np.int64)
    counted = words = 0
    for place, piece in enumerate(pieces):
        at, last = token_edges[np.uint32(piece)], token_edges[np.uint32(piece + 1)]
        while at < last:
            start = piece_starts[place] + offsets[np.uint64(2 * at)]
            starts[np.uint64(counted)] = word_starts[np.uint64(words)] = start
            ends[np.uint64(counted)] = piece_starts[place] + offsets[np.uint64(2 * at + 1)]
            counted += tokens[np.uint64(at)] & IS_COUNTED != 0
            words += tokens[np.uint64(at)] & IS_WORD != 0
            at += 1
    return starts[:counted], ends[:counted], word_starts[: words + 1]
