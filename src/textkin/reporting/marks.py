"""A text as it was written, and where it has some terms. Places count the bytes of its UTF-8."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from textkin.core.arrays import Array
from textkin.counting.counts import Counts
from textkin.counting.wordlists import stop_words, with_spelling
from textkin.reading.batches import BATCH_BYTES
from textkin.reading.documents import batches
from textkin.tokenizing.tokens import Tokenizer, Tokens, occurrences


class Marked(NamedTuple):
    text: bytes
    marks: Array  # a row for each, in the text's order: start, end, the term's place in its list, and which occurrence


def marked_texts(counts: Counts, rows: Array, terms: Sequence[list[str]]) -> list[Marked]:
    """For each of these rows, with its own terms."""
    corpus, facts, is_cut = counts.corpus, counts.metadata.iloc[rows], bool(counts.recipe.chunk)
    assert corpus is not None
    owners = corpus.listed.index.get_indexer(facts["parent"] if is_cut else facts.index)
    chunks = facts["chunk"].to_numpy() - 1 if is_cut else np.zeros(len(rows), int)
    rules = with_spelling(counts.recipe.counting)
    tokenizer, found, first = Tokenizer(rules, stop_words(rules)), {}, 0
    distinct, places = np.unique(owners, return_inverse=True)
    for batch in batches([corpus.documents[owner] for owner in distinct.tolist()], BATCH_BYTES):
        tokens = tokenizer.tokenize(*(each.utf8() for each in batch))
        own = np.flatnonzero((places >= first) & (places < first + len(batch)))
        in_batch = (tokens.rows_per_text.cumsum() - tokens.rows_per_text)[places[own] - first] + chunks[own]
        spans = tokens.row_spans[in_batch] if is_cut else tokens.text_spans[in_batch]
        marks = _marks(tokenizer, tokens, in_batch, [terms[at] for at in own.tolist()])
        for at, (start, end), each in zip(own.tolist(), spans.tolist(), marks, strict=True):
            each[:, :2] -= start
            found[at] = Marked(tokens.text[start:end], each)
        first += len(batch)
    return [found[at] for at in range(len(rows))]


def _marks(tokenizer: Tokenizer, tokens: Tokens, rows: Array, terms: list[list[str]]) -> Iterator[Array]:
    phrases = {term: tokenizer.tokens_of_term(term) for term in set().union(*terms)}
    parts = list({token for phrase in phrases.values() for token in phrase})
    number = dict(zip(parts, tokenizer.numbers(parts).tolist() if parts else [], strict=True))
    single = {term: number[phrase[0]] if len(phrase) == 1 else -1 for term, phrase in phrases.items()}
    slots = np.full(max([tokens.terms.max(initial=0), *number.values()]) + 2, -1)  # the last is that of all phrases
    for (first, last), own in zip(tokens.row_edges[rows].tolist(), terms, strict=True):
        stream, numbers = tokens.terms[first:last], np.array(list(map(single.__getitem__, own)), int)
        slots[numbers] = np.arange(len(own))
        starts = np.flatnonzero(slots[stream] >= 0)
        runs = [np.column_stack([starts, starts, slots[stream[starts]]])]
        slots[numbers] = -1
        for slot in np.flatnonzero(numbers < 0).tolist():
            phrase = np.array([number[token] for token in phrases[own[slot]]])
            starts = occurrences(stream, phrase)
            runs.append(np.column_stack([starts, starts + len(phrase) - 1, np.full(len(starts), slot)]))
        every = np.vstack(runs)
        every = every[np.argsort(every[:, 0], kind="stable")]
        yield np.column_stack(
            [tokens.starts[first + every[:, 0]], tokens.ends[first + every[:, 1]], every[:, 2], _ordinals(every[:, 2])]
        )


def _ordinals(slots: Array) -> Array:
    order, ordinals = np.argsort(slots, kind="stable"), np.empty(len(slots), int)
    ordinals[order] = np.arange(len(slots)) - slots[order].searchsorted(slots[order])
    return ordinals
