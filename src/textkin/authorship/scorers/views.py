"""The features of the default method: passages of one length, each seen in several ways."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from textkin.authorship.case import Case
from textkin.core.arrays import Array, Matrix
from textkin.core.settings import CHUNKING, Stage
from textkin.counting.count import count_corpus
from textkin.counting.counts import Counts
from textkin.counting.selection import is_selective, select

LENGTHS = (500, 2000, 8000)  # in words
TERMS_A_VIEW = (10_000, 30_000)  # as many as there are passages, within these limits
_WORDS = {"keep_case": True, "punctuation": True}
VIEWS: tuple[dict[str, Any], ...] = (
    _WORDS,
    _WORDS | {"ngram": "2"},
    {"keep_case": True, "features": "chars", "ngram": "4"},
    _WORDS | {"ngram": "1-4", "mask": 5},  # the build of sentences, without their topic
)


@dataclass(frozen=True)
class View:
    by_term: Matrix  # passages × terms, in CSC: the square roots of shares, or a table's own values
    terms: list[Any]
    counts: Counts | None  # kept if the user's own settings select the terms

    @classmethod
    def of(cls, counts: Counts) -> View:
        matrix = sparse.csr_array(counts.matrix)
        if counts.is_table or is_selective(counts.recipe):
            columns, kept = np.arange(len(counts.terms)), counts
        else:  # a term of one passage alone can never be chosen
            columns, kept = np.flatnonzero(np.bincount(matrix.indices, minlength=matrix.shape[1]) > 1), None
        values = matrix.data.astype(np.float64 if counts.is_table else np.float32)
        if not counts.is_table:
            values /= np.repeat(counts.lengths.astype(np.float32), np.diff(matrix.indptr))
            np.sqrt(values, out=values)
        by_term = sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)[:, columns].tocsc()
        return cls(by_term, [counts.terms[column] for column in columns.tolist()], kept)

    def chosen(self, passages: Array) -> Array:
        """The terms in most of these passages."""
        if self.counts is not None:
            return select(self.counts.take(passages), self.counts.recipe.selecting)
        inside = np.zeros(self.by_term.shape[0], np.int32)
        inside[passages] = 1
        if not self.by_term.nnz:
            return np.zeros(0, int)
        held = np.add.reduceat(inside.take(self.by_term.indices), self.by_term.indptr[:-1], dtype=np.int32)
        most = int(np.clip(len(passages), *TERMS_A_VIEW))
        least = max(2, np.partition(held, -most)[-most] if len(held) > most else 0)
        enough = np.flatnonzero(held >= least)
        return np.sort(enough[np.argsort(-held[enough], kind="stable")[:most]])


@dataclass(frozen=True)
class Passages:
    views: list[View]
    rows: Array  # the case's row that each passage is of
    is_table: bool


def length_for(case: Case, train: Array, query: Array) -> Array:
    """For each questioned row, the length of the passages to learn from; 0 where rows are taken as they are."""
    if case.recipe.chunk or case.corpus is None:
        return np.zeros(len(query), int)
    lengths = case.counts.lengths
    usual = np.quantile(lengths[train], 0.9)  # passages longer than the known texts would all be the same
    steps = np.abs(np.log(np.minimum(lengths[query], 2 * usual)[:, None] / LENGTHS)).argmin(axis=1)
    return np.take(LENGTHS, steps if usual > 2 * LENGTHS[0] else np.ones_like(steps))


def has_four_views(case: Case) -> bool:
    """Settings of the user's own for counting or selecting give a single view, and so do counts without their texts."""
    named = case.recipe.values(Stage.COUNTING, Stage.SELECTING)
    return case.corpus is not None and not named.keys() - {"language", *CHUNKING}


def passages_of(case: Case, length: int) -> Passages:
    """Counted once for all folds."""
    if length not in case.cache:
        rules = VIEWS if has_four_views(case) else ({},)
        if case.corpus is None:
            case.cache[length] = Passages([View.of(case.counts)], np.arange(len(case.counts)), case.counts.is_table)
            return case.cache[length]
        views, numbered = [], case.corpus.listed[[]].reset_index(drop=True)
        for own in rules:
            recipe = replace(case.recipe, chunk=length or case.recipe.chunk, **own)
            counts = count_corpus(replace(case.corpus, recipe=recipe).with_metadata(numbered))
            texts = counts.metadata["parent"].to_numpy(int)
            if not length:  # the case has left out the empty chunks
                numbers = counts.metadata["chunk"].to_numpy(int), case.counts.metadata["chunk"].to_numpy(int)
                counts = counts.take(np.flatnonzero(np.isin(texts << 32 | numbers[0], case.works << 32 | numbers[1])))
            views.append(View.of(counts))
        case.cache[length] = Passages(views, texts if length else np.arange(len(counts)), False)
    return case.cache[length]
