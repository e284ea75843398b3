"""`verify`: did this one candidate write it? By general imposters (Koppel and Winter 2014)."""

from typing import Unpack

import numpy as np
import pandas as pd

from textkin.authorship.attribute import questioned_case
from textkin.authorship.cautions import cautions
from textkin.authorship.description import features_of
from textkin.core import parsers
from textkin.core.arrays import Array, evenly, gathered
from textkin.core.blocks import tracked
from textkin.core.door import door
from textkin.core.errors import TextkinError
from textkin.core.keywords import (
    Keywords,
)
from textkin.core.notices import notice
from textkin.core.recipe import parse_as
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.core.wording import plural
from textkin.counting.count import Texts
from textkin.measuring.pairs import all_pairs
from textkin.weighting.weigh import fit

NARROWEST_BAND = (0.3, 0.6)
FEW_IMPOSTERS = 4  # authors
_MOST_TRIALS = 200  # known texts that set the band


@door(Stage.MEASURING)
def verify(
    source: Texts,
    label: str,
    candidate: str,
    unknown: Texts | None = None,
    *,
    iterations: int = 100,
    **settings: Unpack[Keywords],
) -> pd.DataFrame:
    """How often a questioned text's nearest is the candidate's, in draws of half the terms and half the imposters.

    The verdict is "yes" above the undecided band and "no" at or below it. The band widens until it holds
    the scores that known texts get by mistake.

    Args:
        source: Anything that `count` takes.
        label: The metadata column of authors.
        candidate: The one to test.
        unknown: The questioned texts, as for `attribute`.
        iterations: How many draws.

    Example:
        >>> letters = tk.read("examples/letters", metadata="examples/letters.csv")
        >>> tk.verify(letters, "subject", "sea", "storm", preset="topic")["verdict"].item()
        'yes'
    """
    iterations = parse_as("iterations", parsers.repetitions, iterations)
    case = questioned_case(source, label, unknown, "nearest", settings)
    ran = features_of(case).finished(
        "verify", label=label, candidate=candidate, unknown=case.unknown, iterations=iterations
    )
    code, codes, works = case.labels.code(candidate), case.labels.codes[case.known], case.works[case.known]
    if code not in codes:
        raise TextkinError(f"Every text of {candidate} is questioned, so none is left to compare with. Choose another.")
    space = fit(case.counts.take(case.known))
    new = space.encode(case.counts.take(case.questioned))
    own, others = np.flatnonzero(codes == code), np.flatnonzero(codes != code)
    trials = np.concatenate([evenly(side, _MOST_TRIALS // 2) for side in (own, others)])
    # A known text is tried without its own work. An imposter's is tried without its author, if others can stand in.
    barred = works[trials, None] == works
    if len(case.candidates) > FEW_IMPOSTERS + 1:
        barred |= (codes[trials, None] == codes) & (codes != code)
    else:
        notice(f"With so few imposters, yes means only that {candidate} fits better than they do. Add more authors.")
    random, terms = np.random.default_rng(space.recipe.seed), space.matrix.shape[1]
    hits, trial_hits, trial_counts = np.zeros(len(new)), np.zeros(len(trials)), np.zeros(len(trials))
    for _ in tracked(range(iterations), "Drawing imposters"):
        half = np.sort(random.choice(terms, max(terms // 2, 1), replace=False))
        imposters = random.choice(others, max(len(others) // 2, 1), replace=False)
        measure = space.bind(gathered(space.matrix, half)).ready_for()
        queries = measure.place(gathered(new.matrix, half))
        hits += _nearest_is_own(all_pairs(measure, queries, measure.rows), own, imposters)[0]
        distances = np.where(barred, np.inf, all_pairs(measure, measure.rows.take(trials), measure.rows))
        is_own, is_fair = _nearest_is_own(distances, own, imposters)
        trial_hits, trial_counts = trial_hits + (is_own & is_fair), trial_counts + is_fair
    tried, is_genuine = trial_counts > 0, codes[trials] == code
    genuine, mistaken = ((trial_hits / np.maximum(trial_counts, 1))[tried & side] for side in (is_genuine, ~is_genuine))
    low = min(NARROWEST_BAND[0], np.quantile(genuine, 0.05) if len(genuine) else 1)
    high = min(max(NARROWEST_BAND[1], np.quantile(mistaken, 0.95) if len(mistaken) else 0), 0.99)
    scores = hits / iterations
    table = {"document": case.ids[case.questioned], "candidate": case.labels.names[code], "score": scores}
    table |= {
        "verdict": np.select([scores > high, scores <= low], ["yes", "no"], "undecided"),
        "low": low,
        "high": high,
    }
    table["caution"] = cautions(case, np.full(len(new), code))
    ran = ran.then(
        f"{case.labels.names[code]} was verified by general imposters, in {plural(iterations, 'draw')} of half the "
        f"terms and half of the other authors' {plural(len(others), 'text')}."
    )
    return labelled(pd.DataFrame(table), ran.seeded())


def _nearest_is_own(distances: Array, own: Array, imposters: Array) -> tuple[Array, Array]:
    """And whether both sides had a text to offer."""
    to_own, to_other = distances[:, own].min(axis=1), distances[:, imposters].min(axis=1)
    return to_own < to_other, np.isfinite(to_own + to_other)
