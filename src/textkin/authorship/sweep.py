"""`sweep`: Eder and Ochab's experiment (2024), over word counts and powers or named metrics."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np
import pandas as pd

from textkin.authorship.building import build_case
from textkin.authorship.performance import class_scores
from textkin.authorship.resampled import Experiment
from textkin.core import parsers
from textkin.core.arrays import Array, dense, evenly, require_memory
from textkin.core.door import door, unused
from textkin.core.errors import TextkinError
from textkin.core.keywords import (
    Series,
    SweepKeywords,
)
from textkin.core.notices import notice, silenced
from textkin.core.recipe import InMemory, Recipe, parse_as
from textkin.core.results import labelled
from textkin.core.settings import Measuring, Running, Stage
from textkin.core.wording import listing, option, plural
from textkin.counting.count import Texts, as_counts
from textkin.exploring.ranges import without_word_count
from textkin.measuring.measure import bind
from textkin.measuring.pairs import all_pairs
from textkin.weighting.weigh import fit

_POWER_OF = {"manhattan": 1.0, "burrows": 1.0, "euclidean": 2.0, "sqeuclidean": 2.0, "argamon": 2.0}  # on z-scores
_TRIANGLE_TEXTS = 120


@door(Stage.SELECTING)
def sweep(
    source: Texts,
    label: str,
    *,
    mfw: Series | None = None,
    p: Series | None = None,
    metric: str | Iterable[str] | None = None,
    iterations: int | None = None,
    share: float | None = None,
    scaling: str = "held-out",
    subsets: Sequence[Sequence[int]] | None = None,
    **settings: Unpack[SweepKeywords],
) -> pd.DataFrame:
    """Score leave-one-out nearest-neighbor attribution on z-scores, for each word count and each `p` or `metric`.

    Args:
        source: Anything that `count` takes.
        label: The metadata column to learn.
        mfw: The word counts. "100:1000:100" if not given.
        p: The powers. From 0.1 to 10 if no metric is given either.
        metric: Named metrics, beside the powers or instead.
        iterations: How many draws of the words a cell is the mean of. 100 if not given.
        share: The share of the words in a draw. 0.5 if not given.
        scaling: "held-out" leaves the held-out work out of the z-scores; "all" keeps it in, as Eder and Ochab did.
        subsets: In place of random draws, lists of column numbers from 0.

    Example:
        >>> tk.sweep("examples/letters", "subject", metadata="examples/letters.csv", mfw=50, p=[1, 2])["p"].tolist()
        [1.0, 2.0]
    """
    sizes = sorted(set(parse_as("mfw", parsers.series(parsers.whole(1)), "100:1000:100" if mfw is None else mfw)))
    scaling = parse_as("scaling", parsers.one_of(["held-out", "all"]), scaling)
    cells = _cells(p, metric)
    draws, share = _draws(iterations, share, subsets)
    counts = without_word_count(as_counts(source, settings))
    case = build_case(replace(counts, recipe=counts.recipe.up_to(Stage.SELECTING)), label, None, "auto", {})
    ran = counts.ran.using(counts.recipe, Stage.SELECTING)
    ran = replace(ran, size=len(case.known)).finished(
        "sweep",
        label=label,
        mfw=mfw if mfw is None or isinstance(mfw, str) else sizes,
        p=p if p is None or isinstance(p, str) else [power for name, power in cells if name == "minkowski"],
        metric=None if metric is None else [name for name, _ in cells if name != "minkowski"] or ["minkowski"],
        iterations=draws if share < 1 and subsets is None else None,
        share=share if subsets is None else None,
        scaling=scaling,
        subsets=None if subsets is None else InMemory("<subsets>"),
    )
    counts = case.counts.take(case.known)
    with silenced():
        space = fit(counts.updated({"mfw": sizes[-1], "weight": "count" if counts.is_table else "relative"}))
    if len(space.terms) < sizes[-1]:
        notice(
            f"{option('mfw', sizes[-1])} asks for more than there is. Going up to {plural(len(space.terms), 'term')}."
        )
        sizes = sorted({min(size, len(space.terms)) for size in sizes})
    require_memory(
        (len(space) * len(sizes), draws * (len(cells) + 40)), f"Give fewer {option('iterations')} or a coarser grid."
    )
    masks = [_masks(size, draws, share, subsets, space.recipe.seed) for size in sizes]
    experiment = Experiment(
        dense(space.matrix),
        case.works[case.known],
        masks,
        scaling == "all",
        space.recipe.threads,
        space.recipe.scheduler,
    )

    powers = sorted({power for _, power in cells if power})
    by_power = dict(zip(powers, experiment.by_powers(powers), strict=True)) if powers else {}
    labels, rows = case.labels.take(case.known), []
    for name, power in cells:
        found = (
            by_power[power]
            if power
            else experiment.by_cosine()
            if name in ("cosine", "cosine-delta", "angular")
            else experiment.by_metric(name)
        )
        predicted = labels.codes[found]
        per_class = class_scores(labels.codes, predicted, len(labels.names))
        scores = np.array(
            [(predicted == labels.codes).mean(axis=1), *(each.mean(axis=1) for each in per_class)]
        ).reshape(4, len(sizes), draws)
        errors = scores.std(axis=2, ddof=min(1, draws - 1)) / np.sqrt(draws)
        for place, size in enumerate(sizes):
            rows.append(
                (
                    size,
                    name,
                    power,
                    *scores[:, place].mean(axis=1),
                    *errors[:, place],
                    _broken_triangles(experiment, size, power),
                )
            )
    scored = ["accuracy", "precision", "recall", "f1"]
    table = pd.DataFrame(
        rows, columns=["mfw", "metric", "p", *scored, *(f"{name}_se" for name in scored), "broken_triangles"]
    )
    table = table.astype({"p": float, "broken_triangles": float}).sort_values("mfw", kind="stable", ignore_index=True)
    drawn = "given subsets" if subsets is not None else f"{100 * share:g}%"
    ran = ran.then(
        f"Each text was given the {case.labels.title} of its nearest text in another work, on the {listing(sizes, 20)} "
        f"most frequent terms, as z-scores over {'all texts' if scaling == 'all' else 'the other works'} (or as "
        "frequencies, for a metric of amounts).",
        f"A score is the mean over {plural(draws, 'draw')} of {drawn} of the terms.",
        summary=f"{plural(len(table), 'cell')} of {plural(draws, 'draw')}, {scaling} scaling",
    )
    return labelled(table, ran.seeded(), scaling=scaling, draws=draws)


def _draws(iterations: int | None, share: float | None, subsets: Sequence[Sequence[int]] | None) -> tuple[int, float]:
    """How many draws, and of what share of the words."""
    given = [name for name, value in (("iterations", iterations), ("share", share)) if value is not None]
    share = parse_as("share", parsers.share, 0.5 if share is None else share)
    if subsets is not None:
        unused(*given, why=f"{option('subsets')} takes the place of random draws")
        return len(subsets), share
    if share == 1 and iterations not in (None, 1):
        unused("iterations", why=f"with {option('share', 1)} every draw is the same")
    return 1 if share == 1 else parse_as(
        "iterations", parsers.repetitions, 100 if iterations is None else iterations
    ), share


def _cells(p: Series | None, metric: str | Iterable[str] | None) -> list[tuple[str, float | None]]:
    typed = [] if metric is None else metric.split(",") if isinstance(metric, str) else metric
    names = [str(Recipe().updated({"metric": name.strip()}).metric) for name in typed]
    if p is None and (not names or "minkowski" in names):
        p = "0.1:10:0.1"
    powers = [] if p is None else parse_as("p", parsers.series(parsers.power), p)
    if np.inf in powers:
        raise TextkinError(f"{option('p')} must be finite here. For the limit, give {option('metric', 'chebyshev')}.")
    return [
        *(("minkowski", power) for power in powers),
        *((name, _POWER_OF.get(name)) for name in names if name != "minkowski"),
    ]


def _masks(size: int, draws: int, share: float, subsets: Sequence[Sequence[int]] | None, seed: int) -> Array:
    if subsets is None:  # each word count has its own stream, so a cell does not depend on the rest of the grid
        random = np.random.default_rng([seed, size])
        subsets = [random.choice(size, max(int(size * share), 1), replace=False).tolist() for _ in range(draws)]
    masks = np.zeros((size, draws), np.float32)
    for draw, columns in enumerate(subsets):
        if not len(columns) or not 0 <= min(columns) <= max(columns) < size:
            raise TextkinError(f"Subset {draw} must name columns from 0 to {size - 1}. Mend it, or raise mfw.")
        masks[columns, draw] = 1
    return masks


def _broken_triangles(experiment: Experiment, size: int, power: float | None) -> float | None:
    """The share of triples of texts in which the longest side exceeds the other two together, on all `size` words."""
    texts = len(experiment.works)
    if not power or texts < 3:
        return None
    if power >= 1:
        return 0.0  # Minkowski's inequality
    rows = evenly(np.arange(texts), _TRIANGLE_TEXTS)
    scores = np.ascontiguousarray(replace(experiment, scales_all=True).scores_for(0)[rows, :size])
    with silenced():
        measure = bind(scores, Measuring("minkowski", power), Running(threads=experiment.threads)).ready_for()
    sides = all_pairs(measure, measure.rows, measure.rows)
    lengths = sides / (sides.max() or 1)
    lengths = lengths if measure.takes_root else lengths ** (1 / power)
    broken = sum((lengths > (detour[:, None] + detour) * (1 + 1e-12)).sum() for detour in lengths)
    return float(broken / 2 / (len(rows) * (len(rows) - 1) * (len(rows) - 2) / 6))
