"""Three ways from a space to a plane."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from textkin.core import arrays
from textkin.core.arrays import Array
from textkin.core.blocks import slices, tracked
from textkin.core.eigen import leading, singular_vectors
from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.wording import option
from textkin.exploring import tsne
from textkin.measuring.measure import Measure
from textkin.measuring.pairs import all_pairs
from textkin.measuring.search import nearest, ranks_of
from textkin.weighting.encoders import GivenDistances, Projection
from textkin.weighting.space import Space

WHOLE_MDS_UP_TO, LANDMARKS = 20_000, 2000  # texts
_EXACT_MDS_UP_TO = 300
_ROWS_A_BLOCK = 8192
_FEWEST_FOR_TSNE = 5
_NO_DISTANCE = 1e-12  # of the largest, for rounding


def mds_points(space: Space) -> tuple[Array, Array]:
    """The points, and each axis's share of the variance.

    A corpus too large for all pairs is placed by its distances to some of its texts (de Silva and Tenenbaum 2004).
    """
    measure, has_landmarks = space.measure, len(space) > WHOLE_MDS_UP_TO
    rows = measure.rows.take(arrays.evenly(space.by_id, LANDMARKS)) if has_landmarks else measure.rows
    squares = all_pairs(measure, rows, rows)
    if (unit := arrays.magnitude(squares)) != 1:
        squares /= unit
    np.square(squares, out=squares)
    values, vectors = _leading_two(squares, space.recipe.seed)
    points = vectors * np.sqrt(values)
    if has_landmarks:
        notice(
            f"The map is that of {LANDMARKS:,} evenly spaced texts. The others are placed by their distances to those."
        )
        projection, means = vectors / np.sqrt(np.where(values > 0, values, np.inf)) / 2, squares.mean(axis=0)
        blocks = (measure.rows.take(part) for part in tracked(slices(len(space), _ROWS_A_BLOCK), "Placing"))
        points = np.vstack([(means - (all_pairs(measure, own, rows) / unit) ** 2) @ projection for own in blocks])
    points *= np.where(points.max(axis=0) >= -points.min(axis=0), unit, -unit)
    # Distances that are not Euclidean have negative eigenvalues too, which can make the trace the smaller.
    return points, values / (max(squares.sum() / (2 * len(squares)), values.sum()) or 1)


def _leading_two(squares: Array, seed: int) -> tuple[Array, Array]:
    def centered(block: Array) -> Array:
        product = ((block - block.mean(axis=0)).T @ squares).T
        return (product.mean(axis=0) - product) / 2

    if len(squares) <= _EXACT_MDS_UP_TO:
        values, vectors = (each[..., ::-1][..., :2] for each in np.linalg.eigh(centered(np.eye(len(squares)))))
    else:
        values, vectors = leading(centered, len(squares), 2, seed, tolerance=1e-11)
    return np.where(values > 1e-12 * values[0], values, 0), vectors


def pca_points(space: Space) -> tuple[Array, Array, pd.DataFrame | None]:
    """The points, each axis's share of the variance, and the loadings of the terms, if there are any."""
    matrix, encoder = space.matrix, space.encoder
    values, right_vectors = singular_vectors(matrix, 2, space.recipe.seed, space.recipe.threads, center=True)
    directions, squares = np.zeros((matrix.shape[1], 2)), np.zeros(2)
    directions[:, : len(values)], squares[: len(values)] = right_vectors(len(values)), values**2
    means = np.asarray(matrix.mean(axis=0)).ravel()
    total = arrays.row_squares(matrix).sum() - len(space) * means @ means
    points = matrix @ directions - means @ directions
    shares = squares / (total if total > 0 else 1)
    if not space.has_terms:
        return points, shares, None
    of_terms = encoder.loadings @ directions if isinstance(encoder, Projection) else directions
    strongest = np.argsort(-np.linalg.norm(of_terms, axis=1), kind="stable")
    loadings = {"term": encoder.term_index[strongest], "x": of_terms[strongest, 0], "y": of_terms[strongest, 1]}
    return points, shares, pd.DataFrame(loadings)


def tsne_points(space: Space) -> Array:
    """Texts at a distance of 0 share a point. The method would spread them out, as if they were the most varied."""
    if len(space) < _FEWEST_FOR_TSNE:
        raise TextkinError(
            f"t-SNE needs at least five texts, and there are {len(space)}. Use {option('method', 'mds')}."
        )
    found, distances, perplexity = _neighborhoods(space.measure, space.by_id)
    start = (mds_points if isinstance(space.encoder, GivenDistances) else pca_points)(space)[0]
    start = start / arrays.magnitude(np.abs(start))
    rows, places = np.nonzero(distances <= _NO_DISTANCE * distances.max())
    copies = sparse.coo_array((np.ones(len(rows)), (rows, found[rows, places])), (len(space), len(space)))
    point_of = connected_components(copies, directed=False)[1]
    kept = np.unique(point_of, return_index=True)[1]
    if len(kept) < _FEWEST_FOR_TSNE:
        return start[kept][point_of]
    if len(kept) < len(space):
        distinct = replace(space.measure, rows=space.measure.rows.take(kept), cache={})
        found, distances, perplexity = _neighborhoods(distinct, np.argsort(ranks_of(space.by_id)[kept]))
    start = start[kept] + np.random.default_rng(space.recipe.seed).normal(0, 1e-9, (len(kept), 2))
    return tsne.embed(tsne.affinities(found, distances, perplexity), start, space.recipe.threads)[point_of]


def _neighborhoods(measure: Measure, by_id: Array) -> tuple[Array, Array, int]:
    """Each text's nearest, their distances, and the perplexity that suits so many texts."""
    size, rows = len(by_id), np.arange(len(by_id))
    perplexity = min(30, max(size // 10, 3), (size - 2) // 3)
    return *nearest(measure, measure.rows, by_id, 3 * perplexity + 1, (rows, rows)), perplexity
