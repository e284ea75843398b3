"""`map`: every text as a point in a plane."""

from dataclasses import dataclass
from functools import cached_property
from typing import Unpack

import numpy as np
import pandas as pd

from textkin.core import arrays, parsers
from textkin.core.arrays import Array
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
from textkin.core.wording import listing, option, plural, suggestion
from textkin.counting import wordlists
from textkin.counting.count import Texts
from textkin.exploring.labels import labels_of, recorded_bins
from textkin.exploring.projections import LANDMARKS, WHOLE_MDS_UP_TO, mds_points, pca_points, tsne_points
from textkin.exploring.topics.regions import regions
from textkin.measuring.percentile import sampled_pairs
from textkin.reading import where
from textkin.reading.grid import find_name
from textkin.weighting.space import Space
from textkin.weighting.weigh import space_of

METHODS = {"mds": "classical MDS", "pca": "principal components", "tsne": "t-SNE"}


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
    _shades: pd.Series | None = None  # each text's value of `color`
    _space: Space | None = None

    @cached_property
    def regions(self) -> pd.DataFrame:
        """Where the chart names each topic. A map of few texts names the texts alone."""
        assert self._space is not None
        return regions(self._space, self.table[["x", "y"]].to_numpy())


@door(Stage.MEASURING)
def map(
    source: Texts,
    method: str | None = None,
    *,
    x: str | None = None,
    y: str | None = None,
    color: str | None = None,
    bins: Series | None = None,
    centroids: bool = False,
    **settings: Unpack[Keywords],
) -> Map:
    """Place every text as a point in a plane.

    Args:
        source: A Space, a table of distances, or anything that `weigh` takes.
        method: "mds" (classical, the default), "pca" or "tsne".
        x: In place of a method, an axis: a metadata column, "length", or a word (in percent); "word:year" is the word.
        y: The other axis.
        color: A metadata column, or a condition such as "year<1950".
        bins: Where to cut a `color` column of numbers, as in [1900, 1950].
        centroids: Add the mean position of each color's texts.

    Example:
        >>> tk.map("examples/letters", x="the", y="length").axes
        ('the (% of tokens)', 'length in tokens')
    """
    if (x is None) != (y is None):
        raise TextkinError(f"A map has two axes. Give both {option('x')} and {option('y')}.")
    if centroids and color is None:
        raise TextkinError(f"{option('centroids')} needs groups. Add {option('color', 'COLUMN')}.")
    if x is not None and method is not None:
        unused("method", why=f"{option('x')} and {option('y')} place the texts")
        method = None
    if bins is not None and color is None:
        unused("bins", why=f"without {option('color')} there is no column to cut")
        bins = None
    chosen = "axes" if x is not None else parse_as("method", parsers.one_of(METHODS), method or "mds")
    space = space_of(source, settings, takes_distances=chosen in ("mds", "tsne"))
    if len(space) < 2:
        raise TextkinError("A map needs at least two texts. Give a folder with more.")
    ran = space.ran.finished("map", method=method, x=x, y=y, color=color, bins=recorded_bins(bins), centroids=centroids)
    explained = loadings = None
    if x is not None and y is not None:
        (across, x_title), (up, y_title) = _axis(space, x), _axis(space, y)
        points, axes, by = np.column_stack([across, up]), (x_title, y_title), f"{x_title} and {y_title}"
    elif chosen == "tsne":
        points, axes, by = tsne_points(space), ("t-SNE 1", "t-SNE 2"), METHODS[chosen]
    else:
        points, shares, loadings = pca_points(space) if chosen == "pca" else (*mds_points(space), None)
        explained = (float(shares[0]), float(shares[1]))
        axes = (f"{chosen.upper()} 1 ({shares[0]:.1%})", f"{chosen.upper()} 2 ({shares[1]:.1%})")
        by = METHODS[chosen] + (" of the weights" if chosen == "pca" else "")
        by += f" of {LANDMARKS:,} landmarks" if chosen == "mds" and len(space) > WHOLE_MDS_UP_TO else ""
    table = pd.DataFrame({"document": space.metadata.index, "x": points[:, 0], "y": points[:, 1]})
    shades, centers = None if color is None else shades_of(space.metadata, color, bins), None
    if centroids and color:
        labels = labels_of(space.metadata, color, bins)
        shades = pd.Series(pd.Categorical(labels.values, labels.names))
        centers = table[["x", "y"]].groupby(shades, observed=True).mean().rename_axis("group").reset_index()
    facts = space.metadata.reset_index(drop=True).rename(columns={name: f"text_{name}" for name in table.columns})
    kept = _kept(space, points / np.nanstd(points, axis=0).clip(1e-300) if chosen == "axes" else points)
    uses_distances = chosen in ("mds", "tsne")
    ran = ran.then(f"The map places them by {by}{'' if uses_distances else '; the distances only judge it'}.")
    ran = ran.seeded() if chosen == "tsne" else ran
    table = pd.concat([table, facts], axis=1)
    return Map(ran, table, chosen, axes, kept, explained, color, loadings, centers, shades, space)


def shades_of(metadata: pd.DataFrame, color: str, bins: Series | None = None) -> pd.Series:
    """Numbers for a numeric column with many values, and otherwise categories."""
    if bins is None and (name := find_name(color, metadata.columns)) is not None:
        values = metadata[name]
        if pd.api.types.is_numeric_dtype(values) and values.nunique() > 7:
            return pd.Series(where.as_numbers(values))
    labels = labels_of(metadata, color, bins)
    return pd.Series(pd.Categorical(labels.values, labels.names))


def _axis(space: Space, name: str) -> tuple[Array, str]:
    counts, lengths = space.counts, space.counts.token_counts
    if (column := find_name(name, space.metadata.columns)) is not None:
        values = where.as_numbers(space.metadata[column])
        if np.isnan(values).all():
            raise TextkinError(f"The column {column} holds no numbers. For the word, write word:{name}.")
        if len(missing := space.metadata.index[np.isnan(values)]):
            notice(f"Not on the map, for lack of a {column}: {plural(len(missing), 'text')}, {listing(missing)}.")
        return values, str(column)
    if name == "length" and lengths is not None:
        return lengths.astype(np.float64), "length in tokens"
    word = name.removeprefix("word:")
    columns, absent = wordlists.columns_of([word], counts.terms, counts.recipe.counting)
    if absent:
        hint = suggestion(word, [*space.metadata.columns, *space.encoder.terms[:20_000]])
        raise TextkinError(f"{word!r} is neither a metadata column nor a word of these texts. {hint}")
    totals = counts.matrix[:, columns].sum(axis=1).astype(np.float64)
    if lengths is None:
        return totals, word
    if counts.recipe.weight == "count":
        return totals, f"{word} (times used)"
    return 100 * totals / lengths, f"{word} (% of tokens)"


def _kept(space: Space, points: Array) -> float:
    left, right, true = sampled_pairs(space.measure, space.by_id)
    true, points = true / arrays.magnitude(true), points / arrays.magnitude(np.abs(points))
    shown = np.linalg.norm(points[left] - points[right], axis=1)
    known = ~np.isnan(shown)
    if known.sum() < 2 or not np.ptp(true[known]) or not np.ptp(shown[known]):
        return float(np.allclose(shown, true))
    return float(np.corrcoef(shown[known], true[known])[0, 1])
