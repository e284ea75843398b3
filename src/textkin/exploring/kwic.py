"""`kwic`: a term in its context."""

import re
import threading
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

import pandas as pd

from textkin.core import parsers
from textkin.core.blocks import map_blocks
from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.recipe import Stage, parse_as, takes_settings
from textkin.core.results import labelled
from textkin.core.wording import option
from textkin.counting.count import corpus_of
from textkin.counting.locate import Locator, occurrences
from textkin.reading.corpus import find_row
from textkin.reading.documents import Document, batches


@takes_settings(Stage.COUNTING)
def kwic(source: Any, term: str, *, only: Any = None, width: int = 50, **settings: Any) -> pd.DataFrame:
    """Every place where a word or phrase was counted, with `width` characters of the original on each side.

    With stems, `walk` finds walked and walking. `position` is the number of the token in its text.
    """
    width = parse_as("width", parsers.whole(0), width)
    corpus = corpus_of(source, settings, "kwic")
    recipe = replace(corpus.recipe, chunk=None)
    documents = corpus.documents
    if only is not None:
        documents = [documents[find_row(corpus.listed.index, id)] for id in ([only] if isinstance(only, str) else only)]
    rules = Locator(recipe)
    # A stem as textkin prints it may change if it is stemmed again, so both forms are looked for.
    forms = {tuple(rules.tokens_of_query(term)), *([tuple(term.split())] if recipe.stem else [])} - {()}
    if not rules.tokens_of_query(term):
        raise TextkinError(
            f"{term!r} is not counted with these settings. Check {option('stop_words')} and {option('punctuation')}."
        )
    per_thread = threading.local()

    def search(batch: Sequence[Document]) -> list[tuple[Any, ...]]:
        locator = per_thread.locator = getattr(per_thread, "locator", None) or Locator(recipe)
        texts = [document.utf8() for document in batch]
        located = locator.locate(*texts)
        hits = {
            first: first + len(form) - 1
            for form in forms
            for first in occurrences(located.terms, locator.numbers(list(form))).tolist()
        }
        offsets, found = [0, *accumulate(len(text) + 1 for text in texts)], []
        text_starts, text_ends = located.row_edges.T.tolist()
        for first, last in sorted(hits.items()):
            if last < text_ends[own := bisect_right(text_ends, first)]:  # a phrase does not run on into the next text
                start, end = (at - offsets[own] for at in locator.span(located, first, last))
                found.append((batch[own].id, first - text_starts[own] + 1, *_context(texts[own], start, end, width)))
        return found

    rows = [
        row for found in map_blocks(search, batches(documents, 2**20), "Searching", recipe.threads) for row in found
    ]
    if not rows:
        notice(f"{term!r} is in none of the texts.")
    return labelled(pd.DataFrame(rows, columns=["document", "position", "left", "match", "right"]), recipe)


def _context(text: bytes, start: int, end: int, width: int) -> tuple[str, str, str]:
    reach = 8 * width  # room for wide characters and indentation
    left, match, right = (
        re.sub(r"\s+", " ", part.decode(errors="ignore"))
        for part in (text[max(start - reach, 0) : start], text[start:end], text[end : end + reach])
    )
    return left[max(len(left) - width, 0) :], match, right[:width]
