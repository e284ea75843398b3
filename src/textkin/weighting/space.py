"""The Space: documents as rows of weights, and what it takes to place a new text among them."""

import os
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core.arrays import Array, Matrix, dense
from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.recipe import Recipe, takes_settings
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.core.weights import WEIGHTS, Weight
from textkin.core.wording import listing, option, plural
from textkin.counting.count import as_counts, count_corpus
from textkin.counting.counts import Counts
from textkin.counting.selection import select
from textkin.counting.stack import same_columns
from textkin.counting.stored import is_index
from textkin.reading.corpus import Corpus, describe
from textkin.reading.ids import find_row
from textkin.reading.read import read_alike
from textkin.weighting.lsa import Reduction, fit_reduction
from textkin.weighting.scaling import Scaling


@dataclass(frozen=True, eq=False, repr=False)
class Space:
    """One row of weights for each document that is not empty. Z-scores are dense; the rest is sparse."""

    matrix: Matrix
    terms: list[Any]
    counts: Counts  # the same rows, with every term
    columns: Array  # where each term is in `counts`, or −1
    scaling: Scaling
    recipe: Recipe  # with its preset spelled out; `counts.recipe` has only what the user named
    empty: tuple[Any, ...] = ()  # the ids that were left out
    # With LSA the columns are dimensions, and the terms' own space lies under this one.
    reduction: Reduction | None = None
    unreduced: "Space | None" = None
    cache: dict[Any, Any] = field(default_factory=dict, init=False)  # work that later queries reuse

    @property
    def metadata(self) -> pd.DataFrame:
        return self.counts.metadata

    @property
    def ids(self) -> list[Any]:
        return self.counts.ids

    @property
    def by_id(self) -> Array:
        return self.counts.by_id

    @property
    def of_terms(self) -> "Space":
        return self.unreduced or self

    def with_metric(self, metric: str) -> "Space":
        """The same weights under another metric."""
        return replace(self, recipe=replace(self.recipe, metric=metric, p=None))

    def take(self, rows: Array) -> "Space":
        """Some of the texts, weighted as before."""
        unreduced = self.unreduced and self.unreduced.take(rows)
        return replace(self, matrix=self.matrix[rows], counts=self.counts.take(rows), unreduced=unreduced)

    def row(self, id: Any) -> int:
        if id in self.empty:
            raise TextkinError(f"The text {id!r} is empty, so it cannot be compared. Choose another.")
        return find_row(self.metadata.index, id)

    def rows(self, ids: Any) -> Array:
        """The rows of one id or of several. The id of a text that was cut stands for all its chunks."""
        rows: list[int] = []
        for id in [ids] if np.ndim(ids) == 0 else ids:
            chunks = np.flatnonzero(self.metadata["parent"] == id).tolist() if self.recipe.chunk else []
            rows += chunks or [self.row(id)]
        return np.array(list(dict.fromkeys(rows)), np.int64)

    def apply(self, source: Any, rules: Recipe | None = None, keep_empty: bool = False) -> "Space":
        """Place new texts in this space. Nothing is learned from them, so none affects another.

        The source is anything that `weigh` takes, and is counted by this space's recipe unless `rules` is given.
        """
        if self.unreduced is not None and self.reduction:
            return _reduced(self.unreduced.apply(source, rules, keep_empty), self.reduction)
        counts = self._count_alike(source, rules or self.counts.recipe)
        counts, empty = (counts, ()) if keep_empty else without_empty(counts)
        columns = self._columns_in(counts)
        matrix = self.scaling.apply(counts.matrix, columns, lambda: counts.lengths)
        if not sparse.issparse(self.matrix) and sparse.issparse(matrix):
            matrix = matrix.toarray()
        elif sparse.issparse(self.matrix):
            matrix = sparse.csr_array(matrix)
        return replace(self, matrix=matrix, counts=counts, columns=columns, empty=empty)

    def widened(self, terms: list[str]) -> "Space":
        """With further terms that none of these texts holds."""
        old = self.counts.matrix
        matrix = sparse.csr_array((old.data, old.indices, old.indptr), (old.shape[0], old.shape[1] + len(terms)))
        counts = replace(self.counts, matrix=matrix, terms=self.counts.terms + terms)
        return fit(counts, np.append(self.columns, np.arange(old.shape[1], matrix.shape[1])))

    def save_recipe(self, path: str | os.PathLike[str]) -> None:
        """Write the settings, versions and input hashes, for `recipe=` or `--recipe`."""
        from textkin.core.recipe_file import save_recipe

        save_recipe(os.fspath(path), self.counts.recipe, self.counts.inputs)

    def to_frame(self) -> pd.DataFrame:
        """The weights, with documents as rows and terms as columns."""
        return labelled(pd.DataFrame(dense(self.matrix), self.metadata.index, self.terms), self.recipe)

    @cached_property
    def term_index(self) -> pd.Index:
        return pd.Index(self.terms, object)

    def _count_alike(self, source: Any, own: Recipe) -> Counts:
        source = as_counts(source, {}) if is_index(source) else source
        counts = source.counts if isinstance(source, Space) else getattr(source, "whole", None) or source
        if not isinstance(counts, Counts):
            corpus = source if isinstance(source, Corpus) else read_alike(source, own)
            counts = count_corpus(replace(corpus, recipe=own))
        own.require_same_rules(counts.recipe)
        return counts

    def _columns_in(self, counts: Counts) -> Array:
        if len(self) and (counts.terms is self.counts.terms or counts.terms == self.counts.terms):
            return self.columns
        if counts.is_table:
            is_array = isinstance(counts.terms[0], int)
            return (
                same_columns(self.counts.terms, counts.terms)[self.columns]
                if is_array
                else same_columns(self.terms, counts.terms)
            )
        own = self.term_index.get_indexer(pd.Index(counts.terms, object))
        columns = np.full(len(self.terms), -1)
        columns[own[own >= 0]] = np.flatnonzero(own >= 0)
        return columns

    def __len__(self) -> int:
        return len(self.counts)

    def __repr__(self) -> str:
        return f"<Space of {plural(len(self.terms), 'term')} by {self.recipe.weight}: {describe(self.metadata)}>"


@takes_settings(Stage.MEASURING)
def weigh(source: Any, **settings: Any) -> Space:
    """Select terms and weight them. The source is Counts, or anything that `count` takes.

    A Space comes back as it is, unless the settings call for weighing its counts again.
    """
    if isinstance(source, Counts) and not any(value is not None for value in settings.values()):
        if "space" not in source.cache:  # so that the second query of a loaded index is fast
            source.cache["space"] = _announced(fit(as_counts(source, {})))
        return source.cache["space"]
    if not isinstance(source, Space):
        return _announced(fit(as_counts(source, settings)))
    if not any(value is not None for value in settings.values()):
        return source
    counts = as_counts(source.counts, settings)
    recipe = counts.recipe.resolved()
    if (
        recipe.named(Stage.WEIGHTING) != source.recipe.named(Stage.WEIGHTING)
        or _weight(recipe) != source.scaling.weight
    ):
        return _announced(replace(refitted := fit(counts), empty=source.empty + refitted.empty))
    same = replace(source, counts=counts, recipe=recipe)
    object.__setattr__(same, "cache", source.cache)
    return same


def fit(counts: Counts, columns: Array | None = None) -> Space:
    """The space of these texts alone, by their own recipe. Its terms are selected unless `columns` gives them."""
    recipe = counts.recipe.resolved()
    counts, empty = without_empty(counts)
    columns = select(counts, recipe) if columns is None else columns
    scaling = Scaling(_weight(recipe), counts.is_table, recipe.threads)
    matrix = scaling.fit(counts.matrix, columns, lambda: counts.lengths, lambda: counts.by_id)
    terms = list(map(counts.terms.__getitem__, columns.tolist()))
    space = Space(matrix, terms, counts, columns, scaling, recipe, empty)
    return _reduced(space, fit_reduction(matrix, recipe)) if recipe.lsa else space


def _reduced(space: Space, reduction: Reduction) -> Space:
    names = [f"dimension {number + 1}" for number in range(len(reduction.singular_values))]
    return replace(space, matrix=reduction.apply(space.matrix), terms=names, reduction=reduction, unreduced=space)


def _weight(recipe: Recipe) -> Weight:
    weight = WEIGHTS[str(recipe.weight)]
    return replace(weight, standardize=True) if recipe.delta == "zscores" else weight


def unweighed(source: Any) -> Any:
    """The counts of a Space, or any other source as it is."""
    return source.counts if isinstance(source, Space) else source


def without_empty(counts: Counts) -> tuple[Counts, tuple[Any, ...]]:
    if counts.is_table or counts.lengths.all():
        return counts, ()
    empty = tuple(counts.metadata.index[counts.lengths == 0])
    if len(empty) == len(counts):
        raise TextkinError(f"There is nothing to count in {listing(empty)}. Give a text that holds words.")
    return counts.take(np.flatnonzero(counts.lengths)), empty


def _announced(space: Space) -> Space:
    named = space.counts.recipe
    if named.delta and not named.mfw and space.recipe.mfw:
        notice(
            f"{named.metric} takes the {space.recipe.mfw} most frequent words unless {option('mfw')} says otherwise."
        )
    if space.scaling.weight.standardize and len(space) < 3:
        notice("Z-scores say how a text differs from the others, and mean little for fewer than three texts.")
    if sparse.issparse(space.matrix) and not space.counts.is_table:
        bare = space.metadata.index[np.diff(space.matrix.indptr) == 0]
        if len(bare):
            notice(f"None of the chosen terms is in {plural(len(bare), 'text')}: {listing(bare)}.")
    return space
