"""`map`: every text as a point in a plane."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from textkin.core import arrays, parsers
from textkin.core.arrays import Array
from textkin.core.eigen import leading, singular_vectors
from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.recipe import parse_as, takes_settings
from textkin.core.results import Study
from textkin.core.settings import Stage
from textkin.core.wording import listing, option, plural, suggestion
from textkin.counting import wordlists
from textkin.exploring import tsne
from textkin.exploring.labels import labels_of
from textkin.measuring.distances import all_pairs
from textkin.measuring.measure import Measure, measure_of
from textkin.measuring.percentile import sampled_pairs
from textkin.measuring.search import nearest_rows
from textkin.reading import where
from textkin.reading.grid import find_name
from textkin.weighting.space import Space, weigh

_EXACT_MDS_UP_TO = 300


@dataclass(frozen=True, eq=False, repr=False)
class Map(Study):
    table: pd.DataFrame  # document, x, y, then the metadata
    method: str
    axes: tuple[str, str]
    kept: float  # the correlation of the map's distances with the true ones
    explained: tuple[float, float] | None = None  # each axis's share of the variance, for MDS and PCA
    color: str | None = None
    loadings: pd.DataFrame | None = None
    centroids: pd.DataFrame | None = None
    _shades: Any = None  # each text's value of `color`


@takes_settings(Stage.MEASURING)
def map(
    source: Any,
    method: str = "mds",
    *,
    x: str | None = None,
    y: str | None = None,
    color: str | None = None,
    bins: Any = None,
    centroids: bool = False,
    **settings: Any,
) -> Map:
    """Place the texts by "mds" (classical), "pca" or "tsne"; or by `x` and `y`.

    An axis is a metadata column, "length", or a word (in percent); "word:year" is the word. `color` is a
    column or a condition, and `centroids` adds the mean position of each of its groups.
    """
    method = parse_as("method", parsers.one_of(["mds", "pca", "tsne"]), method)
    space = weigh(source, **settings)
    if (x is None) != (y is None):
        raise TextkinError(f"A map has two axes. Give both {option('x')} and {option('y')}.")
    if centroids and color is None:
        raise TextkinError(f"{option('centroids')} needs groups. Add {option('color', 'COLUMN')}.")
    if len(space) < 2:
        raise TextkinError("A map needs at least two texts. Give a folder with more.")
    measure, explained, loadings = measure_of(space), None, None
    if x and y:
        (across, x_title), (up, y_title) = _axis(space, x), _axis(space, y)
        method, points, axes = "axes", np.column_stack([across, up]), (x_title, y_title)
    elif method == "tsne":
        points, axes = _tsne(space, measure), ("t-SNE 1", "t-SNE 2")
    else:
        points, shares, loadings = _pca(space) if method == "pca" else (*_mds(measure, space.recipe.seed), None)
        explained = (float(shares[0]), float(shares[1]))
        axes = (f"{method.upper()} 1 ({shares[0]:.1%})", f"{method.upper()} 2 ({shares[1]:.1%})")
    table = pd.DataFrame({"document": space.metadata.index, "x": points[:, 0], "y": points[:, 1]})
    shades, centers = None if color is None else shades_of(space.metadata, color, bins), None
    if centroids and color:
        labels = labels_of(space.metadata, color, bins)
        shades = pd.Series(pd.Categorical(labels.values, labels.names))
        centers = table[["x", "y"]].groupby(shades, observed=True).mean().rename_axis("group").reset_index()
    facts = space.metadata.reset_index(drop=True).rename(columns={name: f"text_{name}" for name in table.columns})
    kept = _kept(space, measure, points / np.nanstd(points, axis=0).clip(1e-300) if method == "axes" else points)
    return Map(
        space.recipe, pd.concat([table, facts], axis=1), method, axes, kept, explained, color, loadings, centers, shades
    )


def shades_of(metadata: pd.DataFrame, color: str, bins: Any = None) -> pd.Series:
    """Numbers for a numeric column with many values, and otherwise categories."""
    if bins is None and (name := find_name(color, metadata.columns)) is not None:
        values = metadata[name]
        if pd.api.types.is_numeric_dtype(values) and values.nunique() > 7:
            return pd.Series(where.as_numbers(values))
    labels = labels_of(metadata, color, bins)
    return pd.Series(pd.Categorical(labels.values, labels.names))


def _mds(measure: Measure, seed: int) -> tuple[Array, Array]:
    squares = all_pairs(measure, measure.rows, measure.rows)
    np.square(squares, out=squares)
    size = len(squares)

    def centered(block: Array) -> Array:
        product = ((block - block.mean(axis=0)).T @ squares).T
        return (product.mean(axis=0) - product) / 2

    if size <= _EXACT_MDS_UP_TO:
        values, vectors = (each[..., ::-1][..., :2] for each in np.linalg.eigh(centered(np.eye(size))))
    else:
        values, vectors = leading(centered, size, 2, seed, tolerance=1e-11)
    values = np.where(values > 1e-12 * values[0], values, 0)
    points = vectors * np.sqrt(values)
    points *= np.where(points.max(axis=0) >= -points.min(axis=0), 1, -1)
    # Distances that are not Euclidean have negative eigenvalues too, which can make the trace the smaller.
    return points, values / (max(squares.sum() / (2 * size), values.sum()) or 1)


def _pca(space: Space) -> tuple[Array, Array, pd.DataFrame]:
    matrix, recipe = space.matrix, space.recipe
    values, right_vectors = singular_vectors(matrix, 2, recipe.seed, recipe.threads, center=True)
    directions, squares = np.zeros((matrix.shape[1], 2)), np.zeros(2)
    directions[:, : len(values)], squares[: len(values)] = right_vectors(len(values)), values**2
    means = np.asarray(matrix.mean(axis=0)).ravel()
    total = arrays.row_squares(matrix).sum() - len(space) * means @ means
    points = matrix @ directions - means @ directions
    of_terms = space.reduction.loadings @ directions if space.reduction else directions
    strongest = np.argsort(-np.linalg.norm(of_terms, axis=1), kind="stable")
    loadings = {"term": space.of_terms.term_index[strongest], "x": of_terms[strongest, 0], "y": of_terms[strongest, 1]}
    return points, squares / (total if total > 0 else 1), pd.DataFrame(loadings)


def _tsne(space: Space, measure: Measure) -> Array:
    size = len(space)
    if size < 5:
        raise TextkinError(f"t-SNE needs at least five texts, and there are {size}. Use {option('method', 'mds')}.")
    perplexity = min(30, max(size // 10, 3), (size - 2) // 3)
    found, distances = nearest_rows(space, measure, 3 * perplexity + 1)
    start = _pca(space)[0] + np.random.default_rng(space.recipe.seed).normal(0, 1e-9, (size, 2))
    return tsne.embed(tsne.affinities(found, distances, perplexity), start, space.recipe.threads)


def _axis(space: Space, name: str) -> tuple[Array, str]:
    counts = space.counts
    if (column := find_name(name, space.metadata.columns)) is not None:
        values = where.as_numbers(space.metadata[column])
        if np.isnan(values).all():
            raise TextkinError(f"The column {column} holds no numbers. For the word, write word:{name}.")
        if len(missing := space.metadata.index[np.isnan(values)]):
            notice(f"Not on the map, for lack of a {column}: {plural(len(missing), 'text')}, {listing(missing)}.")
        return values, str(column)
    if name == "length" and not counts.is_table:
        return counts.lengths.astype(np.float64), "length in tokens"
    word = name.removeprefix("word:")
    columns, absent = wordlists.columns_of([word], counts.terms, counts.recipe)
    if absent:
        hint = suggestion(word, [*space.metadata.columns, *space.of_terms.terms[:20_000]])
        raise TextkinError(f"{word!r} is neither a metadata column nor a word of these texts. {hint}")
    totals = counts.matrix[:, columns].sum(axis=1).astype(np.float64)
    if counts.is_table or counts.recipe.weight == "count":
        return totals, word
    return 100 * totals / counts.lengths, f"{word} (% of tokens)"


def _kept(space: Space, measure: Measure, points: Array) -> float:
    left, right, true = sampled_pairs(measure, space.by_id, space.recipe.seed)
    shown = np.linalg.norm(points[left] - points[right], axis=1)
    known = ~np.isnan(shown)
    if known.sum() < 2 or not np.ptp(true[known]) or not np.ptp(shown[known]):
        return float(np.allclose(shown, true))
    return float(np.corrcoef(shown[known], true[known])[0, 1])
