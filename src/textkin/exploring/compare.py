"""`compare`: the same question under several metrics."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Unpack

import numpy as np
import pandas as pd

from textkin.core import arrays, parsers
from textkin.core.arrays import Array
from textkin.core.door import door, unused
from textkin.core.errors import TextkinError
from textkin.core.keywords import (
    Id,
    Ids,
    Keywords,
    Unparsed,
)
from textkin.core.method import Method
from textkin.core.metrics import METRICS
from textkin.core.notices import silenced
from textkin.core.recipe import Recipe, parse_as
from textkin.core.results import Study
from textkin.core.settings import Stage
from textkin.core.wording import option, plural
from textkin.counting.count import Texts, as_counts
from textkin.exploring.labels import Labels, labels_of
from textkin.measuring.heaps import tied
from textkin.measuring.pairs import all_pairs
from textkin.measuring.search import NOBODY
from textkin.nearness.nearest import nearest_rows
from textkin.nearness.stability import reach, survival
from textkin.weighting.space import COMPARED_BY, Space
from textkin.weighting.weigh import space_of

DEFAULT_METRICS = ("cosine", "euclidean", "manhattan", "jensen-shannon", "burrows", "cosine-delta")
MOST_QUERIES = 200  # an evenly spaced sample stands for a larger corpus


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Study):
    table: pd.DataFrame  # one row a metric
    rank_agreement: pd.DataFrame  # Spearman's correlation of two metrics' rankings, averaged over the queries
    neighbors: pd.DataFrame  # metric, document, rank, neighbor, distance, survival
    query: Id | None
    reach: int  # a neighbor survives a draw by staying among this many nearest


@door(Stage.MEASURING)
def compare(
    source: Texts,
    to: Ids | None = None,
    *,
    metrics: str | Iterable[str] | None = None,
    label: str | None = None,
    k: int = 5,
    draws: int = 30,
    **settings: Unpack[Keywords],
) -> Comparison:
    """Set metrics side by side.

    `length_gap` is how far a metric's ranking follows the difference in length, and `favors_long` how far
    it follows length itself. `survival` is how often a neighbor stays among the k nearest (at most the nearer half of
    the texts) when half of the terms are drawn at random.

    Args:
        source: A Space, or anything that `weigh` takes.
        to: The id of a text whose neighbors are compared. The whole corpus, if not given.
        metrics: Their names; "minkowski:0.5" gives a power. Six usual ones, if not given.
        label: A metadata column, to score how often the nearest neighbor shares it.
        k: How many neighbors.
        draws: How many times half of the terms are drawn.

    Example:
        >>> tk.compare("examples/letters", metrics="cosine,burrows").table["weight"].tolist()
        ['tfidf-balanced', 'zscore']
    """
    k, draws = parse_as("k", parsers.whole(1), k), parse_as("draws", parsers.repetitions, draws)
    base = _without_metric(source, settings)
    if len(base) < 3:
        raise TextkinError("Comparing metrics needs at least three texts. Give a folder with more.")
    queries = arrays.evenly(base.by_id, MOST_QUERIES) if to is None else base.rows(to)
    labels = None if label is None else labels_of(base.metadata, label)
    spaces, ids = _spaces(base, _names(metrics, base)), base.metadata.index
    ran = _method(base, spaces).finished(
        "compare",
        to=None if to is None else [str(id) for id in ids[queries]],
        metrics=None if metrics is None else list(spaces),
        label=label,
        k=k,
        draws=draws,
    )
    others = np.arange(len(base)) != queries[:, None]
    by_length = _length_rankings(base, queries, others)
    rankings, rows, lists = {}, [], []
    for name, space in spaces.items():
        measure = space.measure
        rankings[name] = _ranks(all_pairs(measure, measure.rows.take(queries), measure.rows), others)
        found = nearest_rows(space, k, queries, other_texts=True)
        own, places = np.nonzero(found.rows != NOBODY)
        survives = survival(space, queries, found.rows, draws)[own, places]
        scores = {title: _agreement(rankings[name], ranking) for title, ranking in by_length.items()}
        if labels:
            scores["label_agreement"] = _label_agreement(space, labels)
        rows.append({"metric": name, "weight": space.recipe.weight, **scores, "survival": pd.Series(survives).mean()})
        columns = {"metric": name, "document": ids[queries[own]], "rank": places + 1}
        columns |= {"neighbor": ids[found.rows[own, places]], "distance": found.distances[own, places]}
        lists.append(pd.DataFrame(columns | {"survival": survives}))
        space.cache.pop("measure")  # or every metric's rows would be held at once
    agreement = [[_agreement(one, other) for other in rankings.values()] for one in rankings.values()]
    square = pd.DataFrame(agreement, pd.Index(rankings, name="metric"), list(rankings))
    query, within = None if to is None or len(queries) > 1 else base.ids[queries[0]], reach(base, k)
    ran = ran.then(
        f"Rankings were compared for {plural(len(queries), 'text')}. A neighbor's survival is the share of "
        f"{plural(draws, 'draw')} of half the {'terms' if base.has_terms else 'terms or dimensions'} "
        f"in which it stayed among the {within} nearest."
    ).seeded()
    return Comparison(ran, pd.DataFrame(rows), square, pd.concat(lists, ignore_index=True), query, within)


def _without_metric(source: Texts, settings: Unparsed) -> Space:
    if isinstance(source, Space) and not source.recipe.delta:
        source = space_of(source, settings)
    counts = source.counts if isinstance(source, Space) and not settings else as_counts(source, settings)
    named = counts.recipe.values(Stage.MEASURING)
    unused(*named, why=f"compare goes by {option('metrics')}")
    if isinstance(source, Space) and not named:
        return source
    return space_of(replace(counts, recipe=counts.recipe.without(named)), {})


def _names(metrics: str | Iterable[str] | None, space: Space) -> list[str]:
    if metrics is None:
        has_negatives = arrays.stored(space.matrix).min(initial=0) < 0
        return [name for name in DEFAULT_METRICS if not (has_negatives and METRICS[name].needs_amounts)]
    typed = metrics.split(",") if isinstance(metrics, str) else parse_as("metrics", parsers.texts, metrics)
    if not typed:
        raise TextkinError(f"{option('metrics')} is empty. Name at least one.")
    return list(dict.fromkeys(name.strip() for name in typed))


def _spaces(base: Space, names: list[str]) -> dict[str, Space]:
    """A Delta is the textbook's, whatever weight the others use. Those of one kind share their weights."""
    spaces: dict[str, Space] = {}
    of_kind: dict[str | None, Space] = {}
    for name in names:
        metric, _, p = name.partition(":")
        chosen = {"metric": metric, "p": p or None}
        kind = Recipe().updated(chosen).delta
        spaces[name] = of_kind[kind] = space_of(of_kind.get(kind, base), chosen)
    return spaces


def _method(base: Space, spaces: dict[str, Space]) -> Method:
    """A setting counts as used if any of the metrics used it."""
    by_weights: dict[tuple[str, ...], list[str]] = {}
    method = replace(base.weighed, used=base.counts.ran.used, steps=())
    for space in spaces.values():
        by_weights.setdefault(space.weighed.steps, []).append(space.ran.steps[-1])
        if not space.recipe.delta:
            method = replace(method, used=base.weighed.used)
    method = method.using(base.counts.recipe, Stage.SELECTING)
    for weighing, comparisons in by_weights.items():
        titles = [each.removeprefix(COMPARED_BY).removesuffix(".") for each in comparisons]
        method = method.then(*weighing, f"On these, texts were compared by {'; by '.join(titles)}.")
    idle = dict.fromkeys(method.named.keys() - method.used.keys(), "a Delta brings its own weights")
    summary = "; ".join(dict.fromkeys(space.weighed.summary for space in spaces.values()))
    return replace(method, idle={**idle, **method.idle}, summary=summary)


def _length_rankings(space: Space, queries: Array, others: Array) -> dict[str, Array]:
    if (lengths := space.counts.token_counts) is None:
        return {}
    each = np.broadcast_to(lengths.astype(np.float64), others.shape)
    return {"length_gap": _ranks(np.abs(each - lengths[queries, None]), others), "favors_long": -_ranks(each, others)}


def _ranks(values: Array, others: Array) -> Array:
    """Each query's ranking of the other texts, centered and of unit length."""
    ranks = pd.DataFrame(tied(values[others]).reshape(len(others), -1)).rank(axis=1).to_numpy()
    return arrays.unit_rows(ranks - ranks.mean(axis=1, keepdims=True))


def _agreement(one: Array, other: Array) -> float:
    """The mean over the queries that both rank. One for which all texts tie has no ranking."""
    ranked = (one.any(axis=1) & other.any(axis=1)).sum()
    return float(np.einsum("ij,ij->", one, other) / max(ranked, 1))


def _label_agreement(space: Space, labels: Labels) -> float:
    """Over all labelled texts, however few the queries are."""
    rows = np.flatnonzero(labels.codes >= 0)
    known = space if len(rows) == len(space) else space.take(rows)
    with silenced():
        found = nearest_rows(known, 1, other_texts=True).rows[:, 0]
    return float(((labels.codes[rows][found] == labels.codes[rows]) & (found != NOBODY)).mean())
