"""`kwic`: a term in its context."""

import re
import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np
import pandas as pd

from textkin.core import parsers
from textkin.core.blocks import map_blocks
from textkin.core.door import door
from textkin.core.errors import TextkinError
from textkin.core.keywords import (
    CountingKeywords,
    Ids,
)
from textkin.core.notices import notice
from textkin.core.recipe import parse_as
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.core.wording import option
from textkin.counting.count import Texts, corpus_of
from textkin.counting.wordlists import stop_words
from textkin.reading.corpus import Corpus
from textkin.reading.documents import Document, batches
from textkin.reading.ids import each_id, find_passage, passage_id, require_passage
from textkin.tokenizing.tokens import Tokenizer, Tokens

Line = tuple[str, int, str, str, str]
COLUMNS = ["document", "position", "left", "match", "right"]


@door(Stage.COUNTING)
def kwic(
    source: Texts, term: str, *, only: Ids | None = None, width: int = 50, **settings: Unpack[CountingKeywords]
) -> pd.DataFrame:
    """Every place where a word or phrase was counted. `position` is the number of the token in its text.

    Args:
        source: Anything that `read` takes, or what was made from it.
        term: A word or a phrase. With stems, `walk` finds walked and walking.
        only: The ids of the texts or passages to look in.
        width: How many characters of the original to show on each side.

    Example:
        >>> tk.kwic({"a": "The Old Ones were."}, "old ones", width=4).values.tolist()
        [['a', 2, 'The ', 'Old Ones', ' wer']]
    """
    width = parse_as("width", parsers.whole(0), width)
    corpus = corpus_of(source, settings, "kwic")
    if corpus.recipe.features == "tags":
        raise TextkinError(f"kwic looks in the texts, and not in their tags. Leave out {option('features')}.")
    only = None if only is None else [str(id) for id in each_id(only, corpus.listed.index)]
    ran = corpus.ran.using(corpus.recipe, Stage.COUNTING).without({"ngram": "kwic finds a phrase of any length"})
    ran = ran.finished("kwic", term=term, only=only, width=width)
    corpus = replace(corpus, recipe=ran.recipe.updated({"threads": corpus.recipe.threads}))
    return labelled(_concordance(corpus, term, only, width), replace(ran, counts_passages=False))


def _concordance(corpus: Corpus, term: str, only: Ids | None, width: int) -> pd.DataFrame:
    rules, stops = corpus.recipe.counting, stop_words(corpus.recipe.counting)
    if not (typed := Tokenizer(rules, stops).tokens_of_query(term)):
        raise TextkinError(
            f"{term!r} is not counted with these settings. Check {option('stop_words')} and {option('punctuation')}."
        )
    # A stem as textkin prints it may change if it is stemmed again, so both forms are looked for.
    phrases = [typed, term.split()] if rules.stem else [typed]
    documents, wanted = (corpus.documents, {}) if only is None else _chosen(corpus, only)
    per_thread = threading.local()

    def search(batch: Sequence[Document]) -> list[Line]:
        if not hasattr(per_thread, "tokenizer"):
            per_thread.tokenizer = Tokenizer(rules, stops)
        tokens = per_thread.tokenizer.tokenize(*(document.utf8() for document in batch))
        names = _row_names(batch, tokens, wanted) if rules.chunk else [document.id for document in batch]
        text_of_row = np.repeat(np.arange(len(batch)), tokens.rows_per_text)
        lines: dict[int, Line] = {}
        for phrase in phrases:
            firsts, rows = tokens.find(per_thread.tokenizer.numbers(phrase))
            positions = firsts - tokens.row_edges[rows, 0] + 1
            starts, ends = tokens.starts[firsts], tokens.ends[firsts + len(phrase) - 1]
            hits = np.column_stack([firsts, rows, positions, starts, ends, tokens.text_spans[text_of_row[rows]]])
            for first, row, position, start, end, low, high in hits.tolist():
                if (name := names[row]) is not None:
                    lines[first] = (name, position, *_context(tokens.text, start, end, low, high, width))
        return [lines[first] for first in sorted(lines)]

    found = map_blocks(search, batches(documents, 2**20), "Searching", corpus.recipe.threads)
    if not any(found):
        notice(f"{term!r} is in none of the texts.")
    return pd.DataFrame([line for lines in found for line in lines], columns=COLUMNS)


def _chosen(corpus: Corpus, only: Ids) -> tuple[list[Document], dict[str, set[int]]]:
    """The documents to search, and for those that are not wanted whole, the numbers of their passages."""
    ids = corpus.listed.index
    numbers: dict[int, list[int | None]] = {}
    for id in each_id(only, ids):
        row, number = find_passage(ids, id, bool(corpus.recipe.chunk))
        numbers.setdefault(row, []).append(number)
    passages = {ids[row]: {n for n in own if n is not None} for row, own in numbers.items() if None not in own}
    return [corpus.documents[row] for row in numbers], passages


def _row_names(batch: Sequence[Document], tokens: Tokens, wanted: dict[str, set[int]]) -> list[str | None]:
    """Each passage's id, or None if it is not wanted."""
    names: list[str | None] = []
    for document, passages in zip(batch, tokens.rows_per_text.tolist(), strict=True):
        for number in wanted.get(document.id, ()):
            require_passage(document.id, number, passages)
        numbers = range(1, passages + 1)
        chosen = wanted.get(document.id, numbers)
        names += [passage_id(document.id, number, passages) if number in chosen else None for number in numbers]
    return names


def _context(text: bytes, start: int, end: int, low: int, high: int, width: int) -> tuple[str, str, str]:
    """What stands before, in and after a span, within the text from `low` to `high`."""
    reach = 8 * width  # room for wide characters and indentation
    parts = text[max(start - reach, low) : start], text[start:end], text[end : min(end + reach, high)]
    left, match, right = (re.sub(r"\s+", " ", part.decode(errors="ignore")) for part in parts)
    return left[max(len(left) - width, 0) :], match, right[:width]
