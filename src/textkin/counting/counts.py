"""Counts: a sparse matrix with its row and column labels."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import regex
from scipy import sparse

from textkin.core.arrays import Array, Matrix
from textkin.core.errors import TextkinError
from textkin.core.inputs import Inputs
from textkin.core.keywords import Id, Unparsed
from textkin.core.method import Method
from textkin.core.notices import notice
from textkin.core.recipe import Recipe
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.core.wording import listing, plural
from textkin.counting.vectors import Vectors
from textkin.reading.corpus import Corpus, describe
from textkin.reading.where import matching

MANY_WORDS, LONG_TEXT = 2_000_000, 750  # in all, and on average: above both, words are embedded and not passages
_EMOJI = regex.compile(r"\p{Extended_Pictographic}|\p{Regional_Indicator}")


@dataclass(frozen=True, eq=False)
class Prepared:
    """What a large index holds so that a search need not weigh its texts."""

    matrix: Matrix  # the counts that it is true of
    facts: dict[str, Any]
    arrays: dict[str, Array]


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """How often each term occurs in each document.

    Terms are in code point order; a table's columns keep their own order.
    """

    matrix: Matrix
    terms: list[Any]
    metadata: pd.DataFrame
    recipe: Recipe
    capitals: Matrix | None = None  # how many of each count began with a capital
    inputs: Inputs = field(default_factory=Inputs)
    whole: Counts | None = None  # if terms were selected, the counts of all: frequencies are shares of those
    origin: Callable[[], Corpus] | None = None  # gives the texts again
    notices: tuple[str, ...] = ()
    vectors: Vectors | None = None
    prepared: Prepared | None = None
    cache: dict[str, Any] = field(default_factory=dict, init=False)

    @property
    def ids(self) -> list[Any]:
        return self.metadata.index.tolist()

    @property
    def is_table(self) -> bool:
        return self.recipe.features == "columns"

    @property
    def token_counts(self) -> Array | None:
        """Each text's length, or None if the rows are not texts."""
        return None if self.is_table else self.lengths

    @cached_property
    def ran(self) -> Method:
        stages = [Stage.COUNTING] if self.whole is None else [Stage.COUNTING, Stage.SELECTING]
        return Method.of_reading(self.recipe, self.inputs, len(self)).using(self.recipe, *stages)

    @property
    def corpus(self) -> Corpus | None:
        """The texts, if there are any and they are still as they were counted."""
        try:
            return self.origin() if self.origin else None
        except TextkinError as error:
            notice(f"Going on with the counts alone. {error}")
            return None

    @cached_property
    def lengths(self) -> Array:
        """Each document's number of counted tokens."""
        return self.matrix.sum(axis=1) if self.whole is None else self.whole.lengths

    @cached_property
    def parents(self) -> Array:
        """A number for each row that the chunks of one text share."""
        return pd.factorize(self.metadata["parent"], sort=True)[0] if self.recipe.chunk else np.argsort(self.by_id)

    @cached_property
    def by_id(self) -> Array:
        """The rows in the order of their ids, which is the order that breaks ties."""
        ids = self.ids
        if isinstance(ids[0], int) or (ids[0].isdecimal() and all(str(id).isdecimal() for id in ids)):
            ids = list(map(int, ids))
        return np.array(sorted(range(len(ids)), key=ids.__getitem__))

    def where(self, *conditions: str) -> Counts:
        """The documents that meet every condition, as in `counts.where("year<1950")`."""
        return self.updated({"where": conditions})

    def updated(self, settings: Unparsed) -> Counts:
        recipe = self.recipe.updated(settings, Stage.COUNTING)
        conditions = recipe.where[len(self.recipe.where) :]
        counts = replace(self, recipe=recipe)
        features = (self.terms, self.matrix) if self.is_table else None
        return counts.take(matching(self.metadata, conditions, self._word_counts, features)) if conditions else counts

    def _word_counts(self) -> Array:
        """Of each row's whole text, as the corpus has them."""
        if self.recipe.counting.unit == "words" and not self.recipe.chunk:
            return self.lengths
        if self.origin is None:
            raise TextkinError("This source has no texts, and so no number of words.")
        corpus, ids = self.origin(), self.metadata["parent"] if self.recipe.chunk else self.metadata.index
        return corpus.word_counts()[corpus.listed.index.get_indexer(ids)]

    def take(self, rows: Array) -> Counts:
        capitals = None if self.capitals is None else self.capitals[rows]
        whole = None if self.whole is None else self.whole.take(rows)
        metadata, vectors = self.metadata.iloc[rows], self.vectors and self.vectors.take(rows)
        return replace(
            self,
            matrix=self.matrix[rows],
            capitals=capitals,
            metadata=metadata,
            whole=whole,
            vectors=vectors,
            prepared=None,
        )

    def without_empty(self) -> tuple[Counts, tuple[Id, ...]]:
        """The texts that can be compared, and the ids of the others."""
        if not self.is_empty.any():
            return self, ()
        empty = tuple(self.metadata.index[self.is_empty])
        if len(empty) == len(self):
            raise TextkinError(f"There is nothing to count in {listing(empty)}. Give a text that holds words.")
        return self.take(np.flatnonzero(~self.is_empty)), empty

    @cached_property
    def is_empty(self) -> Array:
        """Whether each text has nothing to count, no given vector, and no emoji for a model to read."""
        if self.token_counts is None or self.recipe.vector_column:
            return np.zeros(len(self), bool)
        is_empty = self.lengths == 0
        is_read_whole = self.recipe.preset_in_force == "meaning" and self.embedded_unit == "passages"
        if is_read_whole and not self.recipe.chunk and is_empty.any() and (corpus := self.corpus):
            wordless = corpus.take(corpus.listed.index.get_indexer(self.metadata.index[is_empty]))
            is_empty[is_empty.copy()] = [not _EMOJI.search(text) for text in wordless.texts()]
        return is_empty

    @property
    def embedded_unit(self) -> str:
        """What a model reads of these texts: passages, or words."""
        if self.recipe.embed:
            return self.recipe.embed
        if self.vectors and self.vectors.embedder:
            return self.vectors.unit
        words = self.lengths.sum()
        return "words" if words > max(MANY_WORDS, LONG_TEXT * np.count_nonzero(self.lengths)) else "passages"

    def take_columns(self, columns: Array) -> Counts:
        capitals = None if self.capitals is None else self.capitals[:, columns]
        terms = [self.terms[column] for column in columns.tolist()]
        return replace(self, matrix=self.matrix[:, columns], capitals=capitals, terms=terms, whole=self.whole or self)

    def to_frame(self) -> pd.DataFrame:
        """One row for each term of each document: `document`, `term`, `count`."""
        cells = sparse.coo_array(self.matrix)
        terms = np.array(self.terms, object)[cells.col]
        table = pd.DataFrame({"document": self.metadata.index[cells.row], "term": terms, "count": cells.data})
        return labelled(table, self.ran, self.notices)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"table": self.to_frame()}

    def __len__(self) -> int:
        return len(self.metadata)

    def __repr__(self) -> str:
        return f"<Counts of {plural(len(self.terms), 'term')} in {describe(self.metadata)}>"
