"""The texts behind the rows of Counts."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from textkin.core.arrays import Array
from textkin.core.errors import TextkinError
from textkin.counting.counts import Counts
from textkin.tokenizing.tokens import words_of


def row_reader(counts: Counts, purpose: str) -> Callable[[Array], list[str]]:
    """A function that gives the texts or passages of some rows. It is fastest with the rows in order."""
    if counts.origin is None:
        raise TextkinError(f"{purpose} needs the texts themselves, and this source has none. Give their folder.")
    corpus, facts, is_cut = counts.origin(), counts.metadata, bool(counts.recipe.chunk)
    owners = corpus.listed.index.get_indexer(facts["parent"] if is_cut else facts.index)
    places = facts["chunk"].to_numpy() - 1 if is_cut else np.zeros(len(counts), int)

    @lru_cache(1)
    def parts_of(owner: int) -> list[str]:
        text = corpus.documents[owner].utf8()
        spans = words_of(counts.recipe.counting, text).row_spans if is_cut else [(0, len(text))]
        return [text[start:end].decode() for start, end in spans]

    def read(rows: Array) -> list[str]:
        return [parts_of(owner)[place] for owner, place in zip(owners[rows].tolist(), places[rows], strict=True)]

    return read
