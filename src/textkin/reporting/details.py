"""What the page shows for one text: its terms, its neighbors, and the words behind each of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from textkin.core.arrays import Array, dense_row
from textkin.core.blocks import tracked
from textkin.measuring.percentile import percentiles
from textkin.nearness.explain import explain_many
from textkin.nearness.nearest import NOBODY, nearest_rows
from textkin.nearness.stability import survival
from textkin.weighting.space import Space
from textkin.weighting.weigh import word_space


@dataclass(frozen=True)
class Depth:
    """How much the page holds for each text."""

    neighbors: int
    words: int
    draws: int

    @classmethod
    def for_size(cls, texts: int) -> Depth:
        return cls(10, 12, 30) if texts <= 1500 else cls(8, 6, 20) if texts <= 6000 else cls(5, 4, 10)


def details(space: Space, depth: Depth) -> list[dict[str, Any]]:
    """For each text: `terms` and `neighbors`, and `words`: the count of each term shown with it."""
    found, distances = nearest_rows(space, depth.neighbors, other_texts=True)
    unusual = percentiles(space.measure, distances, space.by_id)
    stable = survival(space, None, found, depth.draws)
    space = space if space.has_terms else word_space(space)
    measure, counts = space.measure, space.term_counts
    names = np.array([str(term) for term in space.encoder.terms], object)
    shown: list[list[Array]] = [[] for _ in range(len(space))]
    texts: list[dict[str, Any]] = []
    for row in tracked(range(len(space)), "Explaining pairs"):
        others = found[row][found[row] != NOBODY]
        columns, *sides = explain_many(space, measure, row, others, distances[row, : len(others)])
        weights = space.telling_weights(row)[columns]
        (own,), (own_weights,) = _top(weights[None], 2 * depth.words)
        shown[row].append(columns[own])
        tops = [_top(side, depth.words) for side in sides]
        neighbors = []
        for place, other in enumerate(others.tolist()):
            both = [columns[places[place]] for places, _ in tops]
            shown[row] += both
            shown[other] += both
            numbers = _rounded(distances[row, place], 4), _rounded(unusual[row, place], 2), round(stable[row, place], 2)
            lists = [(names[chosen].tolist(), values[place]) for chosen, (_, values) in zip(both, tops, strict=True)]
            neighbors.append([other, *numbers, *lists])
        texts.append({"terms": (names[columns[own]].tolist(), own_weights), "neighbors": neighbors})
    for row, text in enumerate(texts):
        columns = np.unique(np.concatenate(shown[row]))
        own = dense_row(counts, row)[columns]
        text["words"] = list(map(list, zip(names[columns[own != 0]].tolist(), own[own != 0].tolist(), strict=True)))
    return texts


def _top(scores: Array, most: int) -> tuple[list[Array], list[list[float]]]:
    """For each row, the places of its largest positive scores, and those scores to three digits."""
    order = (
        np.sort(np.argpartition(-scores, min(most, scores.shape[1]) - 1, axis=1)[:, :most], axis=1)
        if scores.size
        else np.zeros(scores.shape, int)
    )
    order = np.take_along_axis(order, np.argsort(-np.take_along_axis(scores, order, 1), axis=1, kind="stable"), 1)
    values = np.take_along_axis(scores, order, 1)
    scale = 10 ** (2 - np.floor(np.log10(values.clip(1e-20))))
    rounded, held = (np.round(values * scale) / scale).tolist(), (values > 0).sum(axis=1).tolist()
    return [places[:n] for places, n in zip(order, held, strict=True)], [
        row[:n] for row, n in zip(rounded, held, strict=True)
    ]


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")
