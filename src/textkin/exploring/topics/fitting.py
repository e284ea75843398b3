"""From a space to each text's shares of some topics."""

from dataclasses import dataclass

import numpy as np

from textkin.core import arrays
from textkin.core.arrays import Array
from textkin.core.eigen import singular_vectors
from textkin.core.errors import TextkinError
from textkin.core.wording import option, plural
from textkin.exploring.topics.clustering import Neighborhoods, centroids
from textkin.exploring.topics.shares import mixtures
from textkin.weighting.space import Space

DIMENSIONS, MOST_TEXTS = 200, 20_000  # of more texts, an even sample finds the topics
_RIDGE = 20  # so that the map follows what several texts share, and not one text's quirks


@dataclass(frozen=True)
class Fitted:
    shares: Array  # texts × topics, the largest topic first; each is some text's main one
    asked: int  # how many topics were looked for
    sample: Array  # the rows that found them
    neighborhoods: Neighborhoods

    @property
    def topics(self) -> Array:
        return self.shares.argmax(axis=1)


def fit_topics(space: Space, count: int | None) -> Fitted:
    """The last one is kept, since a map and an overview of one space ask for the same."""
    if space.cache.get("topics", (None,))[0] != (key := (count, space.recipe.seed)):
        space.cache["topics"] = key, _fitted(space, count)
    return space.cache["topics"][1]


def _fitted(space: Space, count: int | None) -> Fitted:
    seed, threads = space.recipe.seed, space.recipe.threads
    sample = arrays.evenly(space.by_id, MOST_TEXTS)
    points = _points(space, sample)
    neighborhoods = Neighborhoods.of(points[sample], threads)
    count = count or neighborhoods.best_count(seed)
    if count > len(sample):
        raise TextkinError(
            f"{option('k', count)} asks for more topics than there are texts ({len(sample):,}). Ask for fewer."
        )
    arrays.require_memory((len(space), count), f"Ask for fewer topics with {option('k')}.", cell_bytes=32)
    groups = np.unique(neighborhoods.partition(count, seed), return_inverse=True)[1]
    # The linear map that best does what the neighbors did serves any text, and leaves a mixed text mixed.
    known, smoothed = neighborhoods.points.astype(np.float64), neighborhoods.smoothed(count, np.ones(len(sample), bool))
    smoothing = np.linalg.solve(known.T @ known + _RIDGE * np.eye(known.shape[1]), known.T @ smoothed)
    points = points @ smoothing
    centers = centroids(points[sample], groups, int(groups.max()) + 1)
    while True:
        shares = mixtures(points, centers, threads)
        sizes = np.bincount(shares.argmax(axis=1), minlength=len(centers))
        if sizes.all():
            firsts = np.unique(shares.argmax(axis=1)[space.by_id], return_index=True)[1]
            return Fitted(shares[:, np.lexsort((firsts, -sizes))], count, sample, neighborhoods)
        centers = centers[sizes > 0]


def _points(space: Space, sample: Array) -> Array:
    """Each text's direction from the mean of all, in the leading principal components."""
    rows = arrays.unit_rows(space.matrix)
    known = rows[sample]
    values, right_vectors = singular_vectors(known, DIMENSIONS, space.recipe.seed, space.recipe.threads, center=True)
    if not len(values) or values[0] < 1e-6:
        raise TextkinError(f"The {plural(len(space), 'text')} are all alike, so they have no topics. Add others.")
    components = right_vectors(len(values))
    points = rows @ components - np.asarray(known.mean(axis=0)).ravel() @ components
    return arrays.unit_rows(points).astype(np.float32)
