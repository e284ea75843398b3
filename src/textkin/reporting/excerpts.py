"""The passages in which a text has the words that the page shows. Only those stretches are kept."""

from functools import lru_cache
from typing import Any

import numpy as np

from textkin.core.blocks import tracked
from textkin.counting.wordlists import stop_words, with_spelling
from textkin.tokenizing.tokens import Tokenizer, Tokens, occurrences
from textkin.weighting.space import Space

CONTEXT = 130  # bytes on each side of a word
BUDGET = 20_000_000  # bytes of text in one page, before compression

Spans = dict[str, list[tuple[int, int]]]


def passages_per_word(sizes: list[int], words: list[int]) -> int:
    """Three if the budget allows, or fewer, down to none."""
    fitting = (n for n in (3, 2, 1) if np.minimum(sizes, np.multiply(words, 2 * CONTEXT * n)).sum() <= BUDGET)
    most = next(fitting, 0)
    return min(most, 1) if sum(words) > 200_000 else most


def find_spans(space: Space, wanted: list[list[str]], most: int) -> list[tuple[int, Spans]]:
    """For each row, its document's place in the corpus, and where in its bytes each wanted term stands."""
    corpus, metadata = space.counts.corpus, space.metadata
    assert corpus is not None
    documents = corpus.listed.index.get_indexer(metadata["parent"] if space.recipe.chunk else metadata.index).tolist()
    chunks = (metadata["chunk"] - 1).tolist() if space.recipe.chunk else [0] * len(space)
    rules = with_spelling(space.recipe.counting)
    tokenizer, found = Tokenizer(rules, stop_words(rules)), []

    @lru_cache(1)  # a text's passages follow each other
    def tokens_of(document: int) -> Tokens:
        return tokenizer.tokenize(corpus.documents[document].utf8())

    for row in tracked(range(len(space)), "Finding passages"):
        found.append((documents[row], _spans(tokenizer, tokens_of(documents[row]), chunks[row], wanted[row], most)))
    return found


def _spans(tokenizer: Tokenizer, tokens: Tokens, chunk: int, terms: list[str], most: int) -> Spans:
    row = slice(*tokens.row_edges[chunk])
    stream, starts, ends = tokens.terms[row], tokens.starts[row], tokens.ends[row]
    phrases = [tokenizer.tokens_of_term(term) for term in terms]
    numbers = tokenizer.numbers([token for phrase in phrases for token in phrase])
    edges = np.cumsum([0, *map(len, phrases)])
    order = np.argsort(stream, kind="stable")
    lows, highs = (stream[order].searchsorted(numbers[edges[:-1]], side).tolist() for side in ("left", "right"))
    spans = {}
    for place, (term, phrase) in enumerate(zip(terms, phrases, strict=True)):
        if len(phrase) == 1:
            places = order[lows[place] : highs[place]]
        else:
            places = occurrences(stream, numbers[edges[place] : edges[place + 1]])
        count = min(most, len(places))
        spread = [places[(2 * n + 1) * len(places) // (2 * count)] for n in range(count)]
        spans[term] = [(int(starts[first]), int(ends[first + len(phrase) - 1])) for first in spread]
    return spans


def excerpt(text: bytes, spans_by_view: list[Spans]) -> tuple[str, list[dict[str, list[int]]]]:
    """The stretches around the spans with a NUL between them, and each span's start and length in its UTF-8."""
    cuts: list[list[int]] = []
    for start, end in sorted({span for spans in spans_by_view for own in spans.values() for span in own}):
        low, high = max(start - CONTEXT, 0), min(end + CONTEXT, len(text))
        if cuts and low <= cuts[-1][1]:
            cuts[-1][1] = max(high, cuts[-1][1])
        else:
            cuts.append([low, high])
    for cut in cuts:  # not through a character
        while text[cut[0]] & 0xC0 == 0x80:
            cut[0] += 1
        while cut[1] < len(text) and text[cut[1]] & 0xC0 == 0x80:
            cut[1] -= 1
    lows = np.array([low for low, _ in cuts])
    shifts = (np.cumsum([0, *(high - low + 1 for low, high in cuts)])[:-1] - lows).tolist()

    def moved(own: list[tuple[int, int]]) -> list[Any]:
        return [
            n
            for start, end in own
            for n in (start + shifts[lows.searchsorted(start, "right") - 1 if len(cuts) > 1 else 0], end - start)
        ]

    return b"\0".join(text[low:high] for low, high in cuts).decode(), [
        {t: moved(own) for t, own in spans.items()} for spans in spans_by_view
    ]
