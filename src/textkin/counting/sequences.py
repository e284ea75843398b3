"""Texts as their terms in order, under numbers that do not depend on which thread read what."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textkin.core.arrays import Array
from textkin.core.settings import Counting
from textkin.reading.batches import map_texts
from textkin.reading.documents import Document
from textkin.tokenizing.stream import Streamer
from textkin.tokenizing.strings import StringTable
from textkin.tokenizing.tokens import Tokenizer


@dataclass(frozen=True)
class Sequences:
    """A row is a text, or with `chunk` a passage."""

    terms: list[str]  # in code point order
    tokens: Array  # of all rows, one after another
    edges: Array  # each row's first token, and the number of all
    rows_per_text: Array
    # Only if the tokens were located:
    texts: list[bytes]
    spans: Array  # each token's first byte in its text, and the one after its last


class _Batch(NamedTuple):
    terms: StringTable
    tokens: Array
    lengths: Array
    rows_per_text: Array
    texts: Sequence[bytes] = ()
    spans: Array = np.zeros((0, 2), np.uint32)


def sequences_of(
    documents: Sequence[Document], rules: Counting, threads: int | None, locate: bool = False
) -> Sequences:
    per_thread = threading.local()

    def tokenize(_: Sequence[Document], texts: list[bytes]) -> _Batch:
        if not hasattr(per_thread, "streamer"):
            per_thread.streamer = (Tokenizer if locate else Streamer)(rules)
        return (_located if locate else _streamed)(per_thread.streamer, texts)

    batches = map_texts(tokenize, documents, "Reading words", threads)
    table, *others = dict.fromkeys(batch.terms for batch in batches)
    in_table = {table: np.arange(table.size)} | {other: table.number_table(other) for other in others}
    order = table.in_order(np.arange(table.size))
    places = np.argsort(order).astype(np.int32)
    numbers = {own: places[found] for own, found in in_table.items()}
    for batch in batches:
        numbers[batch.terms].take(batch.tokens, out=batch.tokens, mode="clip")
    return Sequences(
        table.strings(order),
        np.concatenate([batch.tokens for batch in batches]),
        np.concatenate([[0], *(batch.lengths for batch in batches)]).cumsum(),
        np.concatenate([batch.rows_per_text for batch in batches]),
        [text for batch in batches for text in batch.texts],
        np.concatenate([batch.spans for batch in batches]),
    )


def _streamed(streamer: Streamer, texts: list[bytes]) -> _Batch:
    stream = streamer.stream(texts)
    starts, ends = stream.row_edges.T
    tokens = stream.terms
    if (starts[1:] != ends[:-1]).any() or ends[-1] != len(tokens):  # remainders were left out
        tokens = np.concatenate([tokens[start:end] for start, end in stream.row_edges.tolist()])
    return _Batch(streamer.lexicon.terms, tokens, ends - starts, stream.rows_per_text)


def _located(tokenizer: Tokenizer, texts: list[bytes]) -> _Batch:
    """Of whole texts."""
    found = tokenizer.tokenize(*texts)
    lengths = np.diff(found.row_edges).ravel()
    spans, text_starts = np.empty((len(found.terms), 2), np.uint32), found.text_spans[:, 0].repeat(lengths)
    spans[:, 0], spans[:, 1] = found.starts - text_starts, found.ends - text_starts
    return _Batch(tokenizer.lexicon.terms, found.terms, lengths, found.rows_per_text, texts, spans)
