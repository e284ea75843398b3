"""`outliers`: the texts that fit their group least, and the words responsible."""

from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from textkin.core import parsers
from textkin.core.arrays import Array, dense_row, largest
from textkin.core.door import door, unused
from textkin.core.errors import TextkinError
from textkin.core.keywords import (
    Keywords,
    Series,
)
from textkin.core.notices import notice
from textkin.core.recipe import parse_as
from textkin.core.results import Study
from textkin.core.settings import Stage
from textkin.core.wording import option
from textkin.counting.count import Texts
from textkin.exploring.centroids import centroid_rows, means
from textkin.exploring.groups import labelled_space
from textkin.exploring.labels import Labels, recorded_bins
from textkin.measuring.measure import Measure
from textkin.measuring.pairs import all_pairs
from textkin.measuring.search import NOBODY
from textkin.nearness.nearest import nearest_rows
from textkin.weighting.space import Space
from textkin.weighting.weigh import space_of, with_words, word_space

NEIGHBORS, WORDS = 5, 5
PLOTTED_GROUPS = 6  # with more, each group is plotted against one centroid alone


@dataclass(frozen=True, eq=False, repr=False)
class Outliers(Study):
    table: pd.DataFrame
    distances: pd.DataFrame  # of every text to every centroid
    boxes: pd.DataFrame  # the quartiles and whiskers of those, by group and centroid
    beyond: pd.DataFrame  # the texts beyond the whiskers


@door(Stage.MEASURING)
def outliers(
    source: Texts,
    by: str | None = None,
    *,
    bins: Series | None = None,
    centroid: str | None = None,
    among: str | None = None,
    sort: str = "distance",
    top: int = 15,
    each: bool = False,
    **settings: Unpack[Keywords],
) -> Outliers:
    """The texts farthest from their own group's centroid, and the words responsible.

    Args:
        source: A Space, or anything that `weigh` takes.
        by: A metadata column, or a condition such as "year<1950". The corpus is one group, if not given.
        bins: Where to cut a column of numbers, as in [1900, 1950].
        centroid: A group whose centroid all texts are measured from, in place of their own.
        among: A group whose texts alone are listed.
        sort: "distance", or "neighbors" to put first the texts whose nearest neighbors belong elsewhere.
        top: How many texts. 0 lists all.
        each: List that many of each group.

    Example:
        >>> texts = {"a": "red fox", "b": "red fox", "c": "red fox", "odd": "blue fox"}
        >>> tk.outliers(texts, top=1).table[["document", "more"]].values.tolist()
        [['odd', ['blue']]]
    """
    top = parse_as("top", parsers.whole(0), top)
    sort = parse_as("sort", parsers.one_of(["distance", "neighbors"]), sort)
    if by is None and (centroid or among or each or sort == "neighbors"):
        raise TextkinError(
            f"{option('centroid')}, {option('among')}, {option('each')} and {option('sort', 'neighbors')} need groups. "
            f"Add {option('by', 'COLUMN')}."
        )
    if by is None and bins is not None:
        unused("bins", why=f"without {option('by')} there is no column to cut")
        bins = None
    space = space_of(source, settings)
    if len(space) < 2:
        raise TextkinError("Finding outliers needs at least two texts. Give a folder with more.")
    if by is None:
        space, labels = _for_one_centroid(space), Labels("", ["all"], np.zeros(len(space), int))
    else:
        space, labels = labelled_space(space, by, bins)
    ran = with_words(space, space.ran).finished(
        "outliers", by=by, bins=recorded_bins(bins), centroid=centroid, among=among, sort=sort, top=top, each=each
    )
    measure, names, ids = space.measure, np.array(labels.names, object), space.metadata.index
    distances = all_pairs(measure, measure.rows, centroid_rows(space, measure, labels))
    targets = labels.codes if centroid is None else np.full(len(space), labels.code(centroid))
    own = distances[np.arange(len(space)), targets]
    elsewhere, usual = (np.zeros(len(space)), names) if by is None else _neighborhoods(space, labels)

    rows = space.by_id if among is None else space.by_id[labels.codes[space.by_id] == labels.code(among)]
    rows = rows[np.lexsort((-own[rows], -np.nan_to_num(elsewhere[rows]) * (sort == "neighbors")))]
    places = pd.Series(rows).groupby(labels.codes[rows] * each).cumcount().to_numpy()
    rows = rows[places < (top or len(rows))]
    table = {"document": ids[rows], "group": names[labels.codes[rows]], "distance": own[rows]}
    if by is not None:
        table["nearest_centroid"] = names[distances[rows].argmin(axis=1)]
        table |= {"neighbors_elsewhere": elsewhere[rows], "neighbors_group": usual[rows]}
    worded = space if space.has_terms else replace(word_space(space), may_center=space.may_center)
    centroids, measure = means(worded.weights, labels), worded.measure
    words = [_more_and_less(worded, measure, row, dense_row(centroids, targets[row]), own[row]) for row in rows]
    if not space.has_terms:
        ran = ran.then("The words that a text has more or less of are those of the topic preset, and not its vector's.")
    table |= {"more": [more for more, _ in words], "less": [less for _, less in words]}
    frame = pd.DataFrame(distances, ids, labels.names)
    boxes = _boxes(frame, labels, None if centroid is None else labels.code(centroid))
    whose = "all" if by is None else f"{labels.title} {names[targets[0]]}" if centroid else f"its own {labels.title}"
    return Outliers(
        ran.then(f"Each was measured from the mean weights of {whose}."), pd.DataFrame(table), frame, *boxes
    )


def _for_one_centroid(space: Space) -> Space:
    """The centroid of all is just what z-scores, and the topic preset's cosine, leave out."""
    if not (space.is_standardized and space.measure.is_cosine):
        return replace(space, may_center=False)
    if space.counts.recipe.metric:
        raise TextkinError(
            f"The mean of all z-scores is 0, which has no direction. Add {option('by')}, "
            f"or use {option('metric', 'euclidean')}."
        )
    notice("The mean of all z-scores is 0, which has no direction for a cosine, so distances to it are Euclidean.")
    return replace(space, recipe=replace(space.recipe, metric="euclidean"))


def _neighborhoods(space: Space, labels: Labels) -> tuple[Array, Array]:
    """For each text, the share of its neighbors that belong elsewhere, and the group that most of them are in."""
    found = nearest_rows(space, NEIGHBORS, other_texts=True).rows
    # A small group cannot fill all five places, so only as many are looked at as it could.
    looked_at = np.arange(found.shape[1]) < np.maximum(labels.sizes[labels.codes] - 1, 1)[:, None]
    looked_at &= found != NOBODY
    around, seen = labels.codes[found], looked_at.sum(axis=1)
    elsewhere = ((around != labels.codes[:, None]) & looked_at).sum(axis=1) / np.where(seen, seen, np.nan)
    votes = ((around[:, :, None] == around[:, None, :]) & looked_at[:, None, :]).sum(axis=2) * looked_at
    usual = np.where(votes == votes.max(axis=1, keepdims=True), around, len(labels.names)).min(axis=1)
    return elsewhere, np.array([*labels.names, None], object)[np.where(seen, usual, -1)]


def _more_and_less(
    space: Space, measure: Measure, row: int, centroid: Array, distance: float
) -> tuple[list[str], list[str]]:
    weights = np.stack([dense_row(space.weights, row), centroid])
    parts = space.encoder.explain(measure, weights, distance)[1]
    sizes = np.linalg.norm(weights, axis=1, keepdims=True) if measure.is_cosine else np.ones((2, 1))
    excess = np.subtract(*(weights / np.where(sizes > 0, sizes, 1))) * ~np.isclose(
        weights[0], weights[1], rtol=1e-9, atol=0
    )
    return _top_terms(space.encoder.terms, parts * (excess > 0)), _top_terms(space.encoder.terms, parts * (excess < 0))


def _top_terms(terms: list[Any], scores: Array) -> list[str]:
    held = np.flatnonzero(scores > 0)
    return [str(terms[column]) for column in held[largest(scores[held], WORDS)]]


def _boxes(distances: pd.DataFrame, labels: Labels, target: int | None) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Tukey's boxes: the whiskers reach the last text within 1.5 box lengths."""
    boxes, beyond, everything = [], [], range(len(labels.names))
    for group in everything:
        members = distances[labels.codes == group]
        for centroid in (
            [target] if target is not None else everything if len(everything) <= PLOTTED_GROUPS else [group]
        ):
            values, pair = members.iloc[:, centroid], (labels.names[group], labels.names[centroid])
            first, median, third = values.quantile([0.25, 0.5, 0.75])
            reach = 1.5 * (third - first) + 1e-12 * third
            inside = values.between(first - reach, third + reach)
            boxes.append((*pair, values[inside].min(), first, median, third, values[inside].max()))
            beyond += [(*pair, id, value) for id, value in values[~inside].items()]
    return (
        pd.DataFrame(boxes, columns=["group", "centroid", "low", "first", "median", "third", "high"]),
        pd.DataFrame(beyond, columns=["group", "centroid", "document", "distance"]),
    )
