"""`sweep`: Eder and Ochab's experiment (2024), over word counts and powers or named metrics."""

from typing import Any

import numpy as np
import pandas as pd

from textkin.authorship.case import build_case
from textkin.authorship.resampled import Experiment
from textkin.authorship.scoring import class_scores
from textkin.core import parsers
from textkin.core.arrays import Array, dense, evenly, require_memory
from textkin.core.errors import TextkinError
from textkin.core.notices import notice, silenced
from textkin.core.recipe import Recipe, parse_as, takes_settings
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.core.wording import option, plural
from textkin.measuring.distances import distances
from textkin.weighting.space import fit

_POWER_OF = {"manhattan": 1.0, "burrows": 1.0, "euclidean": 2.0, "sqeuclidean": 2.0, "argamon": 2.0}  # on z-scores
_TRIANGLE_TEXTS = 120


@takes_settings(Stage.SELECTING)
def sweep(
    source: Any,
    label: str,
    *,
    mfw: Any = "100:1000:100",
    p: Any = None,
    metric: Any = None,
    iterations: int = 100,
    share: float = 0.5,
    scaling: str = "held-out",
    subsets: Any = None,
    **settings: Any,
) -> pd.DataFrame:
    """Score leave-one-out nearest-neighbor attribution on z-scores, for each word count and each `p` or `metric`.

    A cell is the mean of `iterations` draws of a `share` of the words, or of the given `subsets` (lists of
    column numbers from 0). `scaling="all"` takes z-scores over all texts, as Eder and Ochab did; the
    default leaves the held-out work out of them. With neither `p` nor `metric`, p runs from 0.1 to 10.
    """
    sizes = sorted(set(parse_as("mfw", parsers.series(parsers.whole(1)), mfw)))
    scaling, share = (
        parse_as("scaling", parsers.one_of(["held-out", "all"]), scaling),
        parse_as("share", parsers.share, share),
    )
    cells = _cells(p, metric)
    case = build_case(source, label, None, "auto", settings)
    counts = case.counts.take(case.known)
    with silenced():
        space = fit(counts.updated({"mfw": sizes[-1], "weight": "count" if counts.is_table else "relative"}))
    if len(space.terms) < sizes[-1]:
        notice(
            f"{option('mfw', sizes[-1])} asks for more than there is. Going up to {plural(len(space.terms), 'term')}."
        )
        sizes = sorted({min(size, len(space.terms)) for size in sizes})
    draws = (
        len(subsets)
        if subsets is not None
        else 1
        if share == 1
        else parse_as("iterations", parsers.whole(1), iterations)
    )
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
    return labelled(table, counts.recipe, kind="sweep", scaling=scaling, draws=draws)


def _cells(p: Any, metric: Any) -> list[tuple[str, float | None]]:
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


def _masks(size: int, draws: int, share: float, subsets: Any, seed: int) -> Array:
    if subsets is None:  # each word count has its own stream, so a cell does not depend on the rest of the grid
        random = np.random.default_rng([seed, size])
        subsets = [random.choice(size, max(int(size * share), 1), replace=False) for _ in range(draws)]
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
    with silenced():
        sides = distances(
            experiment.frequencies[:, :size], only=rows, weight="zscore", p=power, threads=experiment.threads
        )
    lengths = sides.to_numpy() / (sides.to_numpy().max() or 1)
    lengths = lengths if sides.attrs["takes_root"] else lengths ** (1 / power)
    broken = sum((lengths > (detour[:, None] + detour) * (1 + 1e-12)).sum() for detour in lengths)
    return float(broken / 2 / (len(rows) * (len(rows) - 1) * (len(rows) - 2) / 6))
