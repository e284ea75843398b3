"""Encoders: what was learned from the known texts. Each places a new text, explains a score and describes itself.

An encoder holds no text and no count, so it can be pickled and passed on.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core.arrays import Array, Matrix, dense
from textkin.core.errors import TextkinError
from textkin.core.method import Method
from textkin.core.wording import plural
from textkin.counting.counts import Counts
from textkin.counting.stack import same_columns
from textkin.measuring.contributions import joins_and_parts, overlap, shares, without_axis
from textkin.measuring.measure import Measure
from textkin.weighting.lsa import Reduction
from textkin.weighting.scaling import Scaling


@dataclass(frozen=True, eq=False)
class Encoder:
    """Counts become weights of the `terms`, and those become a row of the space. As it stands, it encodes words."""

    terms: list[Any]
    scaling: Scaling

    needs_shared_term: ClassVar[bool] = True  # two texts with no term in common are not alike
    projects: ClassVar[bool] = False  # the space's columns are not the terms

    @property
    def names(self) -> list[Any]:
        """Of the space's columns."""
        return self.terms

    @cached_property
    def term_index(self) -> pd.Index:
        return pd.Index(self.terms, object)

    def locate(self, counts: Counts) -> Array:
        """Where each term is in new counts, or −1."""
        own = self.term_index.get_indexer(pd.Index(counts.terms, object))
        columns = np.full(len(self.terms), -1, np.int32)
        columns[own[own >= 0]] = np.flatnonzero(own >= 0)
        return columns

    def weigh(self, counts: Counts, columns: Array) -> Matrix:
        return self.scaling.apply(counts.matrix, columns, lambda: counts.lengths)

    def project(self, weights: Matrix, terms: Array | slice = slice(None)) -> Matrix:
        """The rows in the space, from the weights of all terms or of some."""
        return weights

    def place(self, counts: Counts, weights: Matrix) -> Matrix:
        """The rows of new texts, which have these weights."""
        return self.project(weights)

    def to_terms(self, direction: Array, terms: Array | slice = slice(None)) -> Array:
        """What each term's weight adds to a row's product with this direction of the space."""
        return direction

    def explain(
        self, measure: Measure, weights: Array, distance: float, terms: Array | slice = slice(None)
    ) -> tuple[Array, Array]:
        """What each term adds to the likeness and to the distance of two rows of weights.

        The weights of a projection may be those of some `terms` alone.
        """
        x, y = measure.place(weights).matrix
        return joins_and_parts(measure, x, y, distance)

    def describe(self, method: Method) -> Method:
        noun = "tag" if method.used.get("features") == "tags" else "term"
        return self._described(method, noun, self.scaling.weight.description)

    def _described(self, method: Method, noun: str, weighting: str) -> Method:
        terms = plural(len(self.terms), noun)
        damping = ", with the broad trends that part close neighbors damped" if self.scaling.damping else ""
        sentence = f"Each text was described by {terms}, weighted as {weighting}{damping}."
        return method.then(sentence, summary=f"{terms} weighted by {method.used['weight']}")


@dataclass(frozen=True, eq=False)
class ColumnEncoder(Encoder):
    """The terms are columns of a table of numbers."""

    header: list[Any]  # every column of that table
    places: Array  # of the terms in it
    is_sparse: bool

    needs_shared_term = False

    def locate(self, counts: Counts) -> Array:
        if isinstance(counts.terms[0], int):  # an array's columns go by their places
            return same_columns(self.header, counts.terms)[self.places]
        return same_columns(self.terms, counts.terms)

    def weigh(self, counts: Counts, columns: Array) -> Matrix:
        weights = super().weigh(counts, columns)
        return sparse.csr_array(weights) if self.is_sparse else dense(weights)

    def describe(self, method: Method) -> Method:
        weighting = self.scaling.weight.description
        for of_words, of_columns in (("relative frequencies", "the values"), ("root frequencies", "square roots")):
            weighting = weighting.replace(of_words, of_columns)
        return self._described(method, "column", weighting)


def dimension_names(count: int) -> list[str]:
    return [f"dimension {number + 1}" for number in range(count)]


@dataclass(frozen=True, eq=False)
class Projection(Encoder):
    """Another encoder's weights, folded into a few dimensions. Known and new texts go alike, so a copy is at 0."""

    inner: Encoder
    loadings: Array  # terms × dimensions
    factors: Array  # by which the dimensions are scaled

    needs_shared_term = False
    projects = True

    @property
    def names(self) -> list[Any]:
        return dimension_names(len(self.factors))

    def locate(self, counts: Counts) -> Array:
        return self.inner.locate(counts)

    def weigh(self, counts: Counts, columns: Array) -> Matrix:
        return self.inner.weigh(counts, columns)

    def project(self, weights: Matrix, terms: Array | slice = slice(None)) -> Matrix:
        return np.ascontiguousarray(weights @ self.loadings[terms] * self.factors)

    def to_terms(self, direction: Array, terms: Array | slice = slice(None)) -> Array:
        return self.loadings[terms] @ (direction * self.factors)

    def explain(
        self, measure: Measure, weights: Array, distance: float, terms: Array | slice = slice(None)
    ) -> tuple[Array, Array]:
        """A dimension is a sum over terms, so whatever it adds can be handed on to them."""
        rows = self.project(weights, terms)
        prepared = measure.place(rows).matrix
        if measure.is_cosine:
            units = [without_axis(measure, row) for row in prepared]
            a, b = (own / (row @ unit or 1) for own, row, unit in zip(weights, rows, units, strict=True))
            toward_a, toward_b = (self.to_terms(unit, terms) for unit in units)
            return (a * toward_b + b * toward_a) / 2, (a - b) * (toward_a - toward_b) / 2
        gaps = rows[0] - rows[1]
        per_gap = shares(measure, prepared[0], prepared[1], distance) * distance / np.where(gaps == 0, 1, gaps)
        return overlap(*weights), (weights[0] - weights[1]) * self.to_terms(per_gap, terms)


@dataclass(frozen=True, eq=False)
class LsaEncoder(Projection):
    reduction: Reduction

    def describe(self, method: Method) -> Method:
        method, dimensions = self.inner.describe(method), plural(len(self.names), "dimension")
        scaled = "scaled" if self.reduction.is_scaled else "not scaled"
        sentence = f"Latent semantic analysis reduced these to {dimensions}, {scaled} by their singular values."
        return method.then(sentence, summary=f"{method.summary} in {dimensions}")


@dataclass(frozen=True, eq=False)
class GivenDistances(Encoder):
    """No features at all: a row of the space holds its own number in a table of distances."""

    table: Array
    made_by: Method | None  # if textkin made the table

    needs_shared_term = False

    def locate(self, counts: Counts) -> Array:
        raise TextkinError("A table of distances has no place for a new text. Give the texts that it was made from.")

    def describe(self, method: Method) -> Method:
        if self.made_by is None:
            return method.then("Their distances were given as a table.", summary="given distances")
        sentence = f"Their distances came from an earlier run: “{self.made_by.paragraph}”"
        return method.then(sentence, summary=self.made_by.summary)
