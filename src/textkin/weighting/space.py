"""The Space: a matrix with a row for each text, their labels, and the encoder that places a new text among them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core.arrays import Array, Matrix, dense, gathered, held_in, unit_rows
from textkin.core.errors import NoSuchText, TextkinError
from textkin.core.keywords import FilePath, Id, Ids
from textkin.core.method import Method
from textkin.core.metrics import METRICS
from textkin.core.recipe import Recipe
from textkin.core.results import labelled
from textkin.core.settings import OF_MEANING, Measuring, Stage
from textkin.core.wording import option, plural
from textkin.counting.count import Texts, counted_alike
from textkin.counting.counts import Counts
from textkin.counting.protect import save_recipe
from textkin.measuring.measure import Lookup, Measure, bind
from textkin.measuring.steps import TOO_FEW_FOR_AN_AXIS, common_axis, model_axis
from textkin.reading.corpus import describe
from textkin.reading.ids import each_id, find_passage, find_row, passage_id, require_passage
from textkin.weighting.encoders import Encoder, GivenDistances
from textkin.weighting.meaning import VectorEncoder

COMPARED_BY = "Texts were compared by "
_ABOUT_THE_MEAN = ", leaving out the direction that all texts share"


@dataclass(frozen=True, eq=False, repr=False)
class Space:
    """One row of weights for each document that is not empty. Z-scores are dense; the rest is sparse."""

    matrix: Matrix
    weights: Matrix  # of the encoder's terms; the same as `matrix` unless the encoder projects them
    counts: Counts  # the same rows, with every term
    columns: Array  # where each of the encoder's terms is in `counts`, or −1
    encoder: Encoder
    recipe: Recipe  # with its preset spelled out; `counts.recipe` has only what the user named
    empty: tuple[Id, ...] = ()  # the ids that were left out
    notices: tuple[str, ...] = ()
    whole: Space | None = None  # the space that was fitted, if these are some of its rows or new ones
    is_placed: bool = False  # whether they are new ones
    may_center: bool = True
    cache: dict[object, Any] = field(default_factory=dict, init=False)  # work that later queries reuse

    @property
    def terms(self) -> list[Any]:
        return self.encoder.names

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
    def is_standardized(self) -> bool:
        return self.encoder.scaling.weight.standardize

    @property
    def has_terms(self) -> bool:
        """False where the rows are vectors or distances, which no term explains."""
        return not isinstance(self.encoder, VectorEncoder | GivenDistances)

    @cached_property
    def term_counts(self) -> Matrix:
        """The counts of the encoder's terms."""
        return gathered(self.counts.matrix, self.columns)

    @property
    def presence(self) -> Matrix | None:
        """A sparse matrix with an entry for each term that a text holds, if nearness needs a shared term."""
        if not self.encoder.needs_shared_term:
            return None
        return self.weights if sparse.issparse(self.weights) else self.term_counts

    @property
    def weighed(self) -> Method:
        """The method up to the weights. A Delta belongs to it, since it chooses them."""
        if isinstance(self.encoder, GivenDistances):
            unneeded = Recipe().updated(self.counts.ran.named).values(Stage.SELECTING, Stage.WEIGHTING, Stage.MEASURING)
            method = self.counts.ran.without(dict.fromkeys(unneeded, "the source holds distances already"))
            in_memory = "" if method.inputs.sources else "its distances are in no file"
            return self.encoder.describe(replace(method, unrepeatable=in_memory))
        stages = [Stage.SELECTING, Stage.WEIGHTING, *([Stage.MEASURING] if self.recipe.delta else [])]
        method = self.counts.ran.using(self.recipe, *stages)
        if not self.recipe.lsa:
            method = method.without({"lsa_unscaled": f"without {option('lsa')} there are no dimensions"})
        if self.recipe.preset != "meaning":
            method = method.without(dict.fromkeys([*OF_MEANING], "this run compares no vectors"))
        if self.empty:
            method = method.then(f"{plural(len(self.empty), 'more text')} had nothing to count.")
        method = self.encoder.describe(method)
        if self.is_placed and self.whole:
            method = replace(method, references=(*method.references, *self.whole.counts.ran.references))
            method = method.then(f"Terms and weights were learned from {self.whole.counts.ran.extent} besides.")
            return replace(method, unrepeatable="its texts were placed in the space of others")
        return method

    @cached_property
    def ran(self) -> Method:
        """The method up to the distances."""
        method, metric, p = self.weighed, self.recipe.metric, self.recipe.p
        if isinstance(self.encoder, GivenDistances):
            return replace(method, metric=self.encoder.made_by.metric if self.encoder.made_by else "given")
        name, title = (
            (metric, METRICS[metric].title) if isinstance(metric, str) else ("custom", "a function of our own")
        )
        if p:
            name, title = f"{name} (p = {p:g})", f"{title} with p = {p:g}"
            title += ", without its root" if p < 1 and not self.measure.takes_root else ""
        title += (
            _ABOUT_THE_MEAN
            if self._is_centered and min((self.whole or self).matrix.shape) > TOO_FEW_FOR_AN_AXIS
            else ""
        )
        method = replace(method.using(self.recipe, Stage.MEASURING), metric=name)
        return method.then(f"{COMPARED_BY}{title}.", summary=f"{name} on {method.summary}")

    @property
    def measure(self) -> Measure:
        """The metric, with the rows prepared for it once, for this call and later ones."""
        key = self.recipe.metric, self.recipe.p
        if self.cache.get("measure", (None,))[0] != key:
            axis = None if self.whole is None or not self._is_centered else self._axis_of(self.whole.matrix)
            self.cache["measure"] = key, self.bind(self.matrix, axis)
        measure: Measure = self.cache["measure"][1]
        running = replace(self.recipe.running, threads=1) if measure.function else self.recipe.running
        return (measure if measure.running is running else replace(measure, running=running)).ready_for()

    def bind(self, matrix: Matrix, axis: Array | None = None) -> Measure:
        """This space's metric on other rows, such as those of half the terms."""
        measuring = self.recipe.measuring
        if isinstance(self.encoder, GivenDistances):
            measuring = Measuring(Lookup(self.encoder.table))  # type: ignore[arg-type]
        metric = METRICS[measuring.metric] if isinstance(measuring.metric, str) else None
        if metric and (metric.needs_amounts or metric.prepare == "presence") and self.is_standardized:
            raise TextkinError(
                f"{measuring.metric} compares amounts, and z-scores are not amounts. Add "
                f"{option('weight', 'relative')}."
            )
        if axis is None and self._is_centered:
            axis = self._axis_of(matrix)
        return bind(matrix, measuring, self.recipe.running, axis)

    def _axis_of(self, matrix: Matrix) -> Array | None:
        return model_axis(matrix) if self.recipe.preset == "meaning" else common_axis(matrix)

    @property
    def _is_centered(self) -> bool:
        is_cosine = self.recipe.metric in ("cosine", "angular")
        return self.may_center and self.encoder.scaling.weight.centers and is_cosine

    def directions(self) -> Array:
        """The rows of a dense space as unit vectors, whose products are its cosines."""
        matrix = dense(self.matrix)
        if self._is_centered and (axis := self._axis_of((self.whole or self).matrix)) is not None:
            share = axis @ axis
            matrix = matrix - np.outer(matrix @ axis, axis) * (1 - np.sqrt(1 - share)) / share
        return unit_rows(matrix)

    def telling_terms(self, row: int) -> tuple[Array, Array]:
        """A text's columns and its weights in them: under the topic preset, beyond what all texts share."""
        columns, weights = held_in(self.weights, row)
        if self.term_axis is None:
            return columns, weights
        axis = self.term_axis[columns]
        return columns, weights - (weights @ axis) * axis

    @cached_property
    def term_axis(self) -> Array | None:
        is_centered = self.encoder.scaling.weight.centers and not self.is_standardized
        return common_axis((self.whole or self).weights) if is_centered else None

    def take(self, rows: Array) -> Space:
        """Some of the texts, weighted as before."""
        matrix = self.matrix[rows]
        weights = self.weights[rows] if self.encoder.projects else matrix
        return replace(self, matrix=matrix, weights=weights, counts=self.counts.take(rows), whole=self.whole or self)

    def row(self, id: Id) -> int:
        """The row of one text or passage."""
        if len(rows := self._rows_of(id)) > 1:
            example = self.metadata.index[rows[0]]
            raise TextkinError(f"{id!r} was cut into {len(rows):,} passages. Name one, such as {example!r}.")
        return rows[0]

    def rows(self, ids: Ids) -> Array:
        """The rows of one id or of several. The id of a text that was cut stands for all its passages."""
        known = pd.Index(self.metadata["parent"].unique()) if self.recipe.chunk else self.metadata.index
        rows = [row for id in each_id(ids, known) for row in self._rows_of(id)]
        if not rows:
            raise TextkinError("The list of ids is empty. Name at least one text.")
        return np.array(list(dict.fromkeys(rows)), np.int64)

    def _rows_of(self, id: Id) -> list[int]:
        try:
            return self._rows_among_kept(id)
        except NoSuchText:
            if not self.recipe.where:
                raise
        raise TextkinError(
            f"There is no text {id!r} among those that {option('where', ' and '.join(self.recipe.where))} keeps. "
            f"Check the id or loosen the condition. For its neighbors among these, give that text as {option('file')}."
        )

    def _rows_among_kept(self, id: Id) -> list[int]:
        if id in self.empty:
            raise TextkinError(f"The text {id!r} is empty, so it cannot be compared. Choose another.")
        if not self.recipe.chunk:
            return [find_passage(self.metadata.index, id, is_cut=False)[0]]
        if id in self.metadata.index:
            return [find_row(self.metadata.index, id)]
        texts = pd.Index(self.metadata["parent"].unique())
        text, number = find_passage(texts, id, is_cut=True)
        rows = np.flatnonzero(self.metadata["parent"] == texts[text])
        if number is None:
            return rows.tolist()
        numbers = self.metadata["chunk"].to_numpy()[rows]
        require_passage(texts[text], number, numbers.max())
        if number not in numbers:
            passage = passage_id(texts[text], number, numbers.max())
            raise TextkinError(
                f"The passage {passage!r} is empty or left out, so it cannot be compared. Choose another."
            )
        return rows[numbers == number].tolist()

    def apply(self, source: Texts, rules: Recipe | None = None, keep_empty: bool = False) -> Space:
        """Place new texts in this space. Nothing is learned from them, so none affects another.

        The source is anything that `weigh` takes, and is counted by this space's recipe unless `rules` is given.
        """
        counts = counted_alike(source, rules or self.counts.recipe)
        return self.encode(counts, ()) if keep_empty else self.encode(*counts.without_empty())

    def encode(self, counts: Counts, empty: tuple[Id, ...] = ()) -> Space:
        """As `apply`, for texts that were counted by this space's rules."""
        columns = self.columns if counts.terms is self.counts.terms else self.encoder.locate(counts)
        weights = self.encoder.weigh(counts, columns)
        matrix = self.encoder.place(counts, weights)
        return Space(
            matrix, weights, counts, columns, self.encoder, self.recipe, empty, whole=self.whole or self, is_placed=True
        )

    def save_recipe(self, path: FilePath) -> None:
        """Write the settings, versions and input hashes, for `recipe=` or `--recipe`."""
        save_recipe(self, path)

    def to_frame(self) -> pd.DataFrame:
        """The weights, with documents as rows and terms as columns."""
        return labelled(pd.DataFrame(dense(self.matrix), self.metadata.index, self.terms), self.weighed, self.notices)

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"table": self.to_frame()}

    def __len__(self) -> int:
        return len(self.counts)

    def __repr__(self) -> str:
        by = "meaning" if self.recipe.preset == "meaning" else self.recipe.weight
        columns = plural(len(self.terms), "dimension" if by == "meaning" else "term")
        return f"<Space of {columns} by {by}: {describe(self.metadata)}>"
