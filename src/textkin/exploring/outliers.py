"""`outliers`: the texts that fit their group least, and the words responsible."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from textkin.core import parsers
from textkin.core.arrays import Array, dense_row
from textkin.core.errors import TextkinError
from textkin.core.recipe import parse_as, takes_settings
from textkin.core.results import Study
from textkin.core.settings import Stage
from textkin.core.wording import option
from textkin.exploring.centroids import centroid_rows, means
from textkin.exploring.groups import labelled_space
from textkin.exploring.labels import Labels
from textkin.measuring.contributions import joins_and_parts
from textkin.measuring.distances import all_pairs
from textkin.measuring.measure import measure_of
from textkin.measuring.search import nearest_rows
from textkin.weighting.space import weigh

NEIGHBORS, WORDS = 5, 5
PLOTTED_GROUPS = 6  # with more, each group is plotted against one centroid alone


@dataclass(frozen=True, eq=False, repr=False)
class Outliers(Study):
    table: pd.DataFrame
    distances: pd.DataFrame  # of every text to every centroid
    boxes: pd.DataFrame  # the quartiles and whiskers of those, by group and centroid
    beyond: pd.DataFrame  # the texts beyond the whiskers


@takes_settings(Stage.MEASURING)
def outliers(
    source: Any,
    by: str | None = None,
    *,
    bins: Any = None,
    centroid: str | None = None,
    among: str | None = None,
    sort: str = "distance",
    top: int = 15,
    **settings: Any,
) -> Outliers:
    """The texts farthest from their own group's centroid, or from that of the group named by `centroid`.

    Without `by`, the corpus is one group. `among` lists one group's texts alone. `sort="neighbors"` puts
    first the texts whose nearest neighbors belong elsewhere. `top=0` lists all.
    """
    top, sort = (
        parse_as("top", parsers.whole(0), top),
        parse_as("sort", parsers.one_of(["distance", "neighbors"]), sort),
    )
    space = weigh(source, **settings)
    if by is None and (centroid or among or sort == "neighbors"):
        raise TextkinError(
            f"{option('centroid')}, {option('among')} and {option('sort', 'neighbors')} need groups. "
            f"Add {option('by', 'COLUMN')}."
        )
    space, labels = (
        (space, Labels("", ["all"], np.zeros(len(space), int))) if by is None else labelled_space(space, by, bins)
    )
    measure = measure_of(space)
    if by is None and measure.is_cosine and space.scaling.weight.standardize:
        raise TextkinError(
            f"The mean of all z-scores is 0, which has no direction. Add {option('by')}, "
            f"or use {option('metric', 'euclidean')}."
        )
    distances = all_pairs(measure, measure.rows, centroid_rows(space, measure, labels))
    targets = labels.codes if centroid is None else np.full(len(space), labels.code(centroid))
    own = distances[np.arange(len(space)), targets]
    around = labels.codes[nearest_rows(space, measure, NEIGHBORS, other_texts=True)[0]]
    # A small group cannot fill all five places, so only as many are looked at as it could.
    looked_at = np.arange(around.shape[1]) < np.maximum(labels.sizes[labels.codes] - 1, 1)[:, None]
    elsewhere = ((around != labels.codes[:, None]) & looked_at).sum(axis=1) / looked_at.sum(axis=1)

    rows = space.by_id if among is None else space.by_id[labels.codes[space.by_id] == labels.code(among)]
    rows = rows[np.lexsort((-own[rows], -elsewhere[rows] * (sort == "neighbors")))][: top or None]
    words, more, less = space.of_terms, [], []
    centroids = means(words.matrix, labels)
    for row in rows:
        weights = np.stack([dense_row(words.matrix, row), dense_row(centroids, targets[row])])
        parts = joins_and_parts(space, measure, weights, own[row])[1]
        sizes = np.linalg.norm(weights, axis=1, keepdims=True) if measure.is_cosine else np.ones((2, 1))
        excess = np.subtract(*(weights / np.where(sizes > 0, sizes, 1)))
        more.append(_top_terms(words.terms, parts * (excess > 0)))
        less.append(_top_terms(words.terms, parts * (excess < 0)))
    names, ids = np.array(labels.names, object), space.metadata.index
    table = {"document": ids[rows], "group": names[labels.codes[rows]], "distance": own[rows]}
    if by is not None:
        table["nearest_centroid"] = names[distances[rows].argmin(axis=1)]
        table["neighbors_elsewhere"] = elsewhere[rows]
        table["neighbors_group"] = names[[np.bincount(around[row, looked_at[row]]).argmax() for row in rows]]
    frame = pd.DataFrame(distances, ids, labels.names)
    boxes = _boxes(frame, labels, None if centroid is None else labels.code(centroid))
    return Outliers(space.recipe, pd.DataFrame(table | {"more": more, "less": less}), frame, *boxes)


def _top_terms(terms: list[Any], scores: Array) -> list[str]:
    held = np.flatnonzero(scores > 0)
    return [str(terms[column]) for column in held[np.argsort(-scores[held], kind="stable")[:WORDS]]]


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
