"""`compare`: the same question under several metrics."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from textkin.core import arrays, parsers
from textkin.core.arrays import Array
from textkin.core.errors import TextkinError
from textkin.core.metrics import METRICS
from textkin.core.recipe import Recipe, parse_as, takes_settings
from textkin.core.results import Study
from textkin.core.settings import Stage
from textkin.exploring.labels import Labels, labels_of
from textkin.measuring.distances import all_pairs
from textkin.measuring.measure import measure_of
from textkin.measuring.search import nearest_rows
from textkin.measuring.stability import survival
from textkin.weighting.space import Space, weigh

DEFAULT_METRICS = ("cosine", "euclidean", "manhattan", "jensen-shannon", "burrows", "cosine-delta")
MOST_QUERIES = 200  # an evenly spaced sample stands for a larger corpus


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Study):
    table: pd.DataFrame  # one row a metric
    rank_agreement: pd.DataFrame  # Spearman's correlation of two metrics' rankings, averaged over the queries
    neighbors: pd.DataFrame  # metric, document, rank, neighbor, distance, survival
    query: Any


@takes_settings(Stage.MEASURING)
def compare(
    source: Any,
    to: Any = None,
    *,
    metrics: Any = None,
    label: str | None = None,
    k: int = 5,
    draws: int = 30,
    **settings: Any,
) -> Comparison:
    """Set metrics side by side, for the text `to` or for the whole corpus. "minkowski:0.5" gives a power.

    `length_gap` is how far a metric's ranking follows the difference in length, and `favors_long` how far
    it follows length itself. `survival` is how often a neighbor stays among the k nearest when half of
    the terms are drawn at random.
    """
    k, draws = parse_as("k", parsers.whole(1), k), parse_as("draws", parsers.whole(1), draws)
    base = weigh(source, **settings)
    if len(base) < 3:
        raise TextkinError("Comparing metrics needs at least three texts. Give a folder with more.")
    queries = arrays.evenly(base.by_id, MOST_QUERIES) if to is None else base.rows(to)
    labels = None if label is None else labels_of(base.metadata, label)
    others = np.arange(len(base)) != queries[:, None]
    lengths = np.broadcast_to(base.counts.lengths.astype(np.float64), others.shape)
    by_length, by_gap = (_ranks(values, others) for values in (lengths, np.abs(lengths - lengths[0, queries, None])))

    rankings, rows, lists = {}, [], []
    weighed: dict[str | None, Space] = {}
    for name in _names(metrics, base):
        metric, _, p = name.partition(":")
        chosen = {"metric": metric, "p": p or None}
        kind = Recipe().updated(chosen).delta  # the Deltas of one kind share their weights
        if kind and not base.counts.is_table:  # a Delta is the textbook's, whatever weight the others use
            chosen["weight"] = "zscore" if kind == "zscores" else "relative"
        space = weighed[kind] = weigh(weighed.get(kind, base), **chosen)
        measure = measure_of(space)
        rankings[name] = _ranks(all_pairs(measure, measure.rows.take(queries), measure.rows), others)
        found, distances = nearest_rows(space, measure, k, queries, other_texts=True)
        survives = survival(space, queries, found, draws)
        row: dict[str, Any] = {"metric": name, "weight": space.recipe.weight}
        if not space.counts.is_table:
            row |= {
                "length_gap": _agreement(rankings[name], by_gap),
                "favors_long": -_agreement(rankings[name], by_length),
            }
        rows.append(
            row
            | ({"label_agreement": _label_agreement(space, labels)} if labels else {})
            | {"survival": survives.mean()}
        )
        ids, ranks = base.metadata.index, np.tile(np.arange(1, found.shape[1] + 1), len(found))
        columns = {
            "metric": name,
            "document": ids[queries].repeat(found.shape[1]),
            "rank": ranks,
            "neighbor": ids[found.ravel()],
        }
        lists.append(pd.DataFrame(columns | {"distance": distances.ravel(), "survival": survives.ravel()}))
    agreement = [[_agreement(one, other) for other in rankings.values()] for one in rankings.values()]
    square = pd.DataFrame(agreement, pd.Index(rankings, name="metric"), list(rankings))
    query = None if to is None or len(queries) > 1 else base.ids[queries[0]]
    return Comparison(base.recipe, pd.DataFrame(rows), square, pd.concat(lists, ignore_index=True), query)


def _names(metrics: Any, space: Space) -> list[str]:
    if metrics is not None:
        return list(
            dict.fromkeys(name.strip() for name in (metrics.split(",") if isinstance(metrics, str) else metrics))
        )
    has_negatives = arrays.stored(space.matrix).min(initial=0) < 0
    return [name for name in DEFAULT_METRICS if not (has_negatives and METRICS[name].needs_amounts)]


def _ranks(values: Array, others: Array) -> Array:
    """Each query's ranking of the other texts, centered and of unit length."""
    ranks = pd.DataFrame(values[others].reshape(len(others), -1).astype(np.float32)).rank(axis=1).to_numpy()
    return arrays.unit_rows(ranks - ranks.mean(axis=1, keepdims=True))


def _agreement(one: Array, other: Array) -> float:
    return float(np.einsum("ij,ij->", one, other) / len(one))


def _label_agreement(space: Space, labels: Labels) -> float:
    """Over all labelled texts, however few the queries are."""
    rows = np.flatnonzero(labels.codes >= 0)
    known = space if len(rows) == len(space) else space.take(rows)
    found, _ = nearest_rows(known, measure_of(known), 1, other_texts=True)
    return float((labels.codes[rows][found[:, 0]] == labels.codes[rows]).mean())
