"""`verify`: did this one candidate write it?"""

from dataclasses import replace
from typing import Unpack

import numpy as np
import pandas as pd

from textkin.authorship.case import SOLE_CANDIDATE, Case, gather_case, require_candidates, require_questioned
from textkin.authorship.cautions import cautions
from textkin.authorship.description import features_of
from textkin.authorship.repeats import repeats, without_repeats
from textkin.authorship.style import UNUSED_SETTINGS, with_word_rules
from textkin.authorship.verification.doubts import Doubt
from textkin.authorship.verification.evidence import NO, UNDECIDED, YES
from textkin.authorship.verification.findings import FEW_IMPOSTERS, findings, nearness
from textkin.authorship.verification.general_imposters import Draws, general_imposters
from textkin.authorship.verification.imposters import names_of_known, with_imposters, without_copies, without_foreigners
from textkin.authorship.verification.trials import Fold
from textkin.authorship.verification.verify_problems import verify_problems
from textkin.authorship.verification.weighing import Weighing, style_of
from textkin.core import parsers
from textkin.core.arrays import Array
from textkin.core.door import door, unused
from textkin.core.errors import TextkinError
from textkin.core.keywords import Keywords
from textkin.core.method import Method
from textkin.core.notices import notice
from textkin.core.recipe import Recipe, parse_as
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.core.wording import listing, option, plural
from textkin.counting.count import Texts, as_counts
from textkin.reading.metadata import shared_metadata

METHODS = parsers.one_of(["auto", "imposters"], {"general-imposters": "imposters", "impostors": "imposters"})


@door(Stage.MEASURING)
def verify(
    source: Texts,
    label: str | None = None,
    candidate: str | None = None,
    unknown: Texts | None = None,
    *,
    imposters: Texts | None = None,
    reference: Texts | None = None,
    method: str | None = None,
    iterations: int | None = None,
    **settings: Unpack[Keywords],
) -> pd.DataFrame:
    """How much likelier a text's style is from the candidate than from another author: `log10_lr`, and a verdict.

    The verdict is "yes" from a ratio of 4, "no" up to 1/4, and otherwise "undecided", with what would help.

    Args:
        source: Anything that `count` takes, or a folder of PAN problems.
        label: The metadata column of authors. Without it, all of the source is the candidate's.
        candidate: The one to test. The other authors are the imposters.
        unknown: The questioned texts, as for `attribute`.
        imposters: Further texts by others; or the labels of those authors in the source who are to serve.
        reference: For PAN problems: others that give the imposters, and with a truth.txt the calibration.
        method: "auto", or "imposters" for general imposters. Naming terms, a metric or `iterations` means the latter.
        iterations: How many draws general imposters makes. 100 if not given.

    Example:
        >>> letters = tk.read("examples/letters", metadata="examples/letters.csv")
        >>> tk.verify(letters, "subject", "sea", "storm")["verdict"].item()
        'undecided'
    """
    method = method if method is None else parse_as("method", METHODS, method)
    if label is None and candidate is None and unknown is None:
        if method == "imposters" or iterations is not None:
            unused("method" if method else "iterations", why="PAN problems are weighed by the default method alone")
        return verify_problems(source, imposters, reference, settings)
    if reference is not None:
        unused(
            "reference", why=f"it is for a folder of PAN problems, and other authors' texts are {option('imposters')}"
        )
    if label is not None and candidate is None:
        raise TextkinError(f"verify needs to know whom to test. Add {option('candidate', 'NAME')}.")
    if label is None and candidate is not None:
        raise TextkinError(f"verify needs to know which texts are {candidate}'s. Add {option('label', 'COLUMN')}.")
    with shared_metadata():
        counts = as_counts(source, settings)
        iterations = _iterations(counts.recipe, method, iterations)
        draws = iterations is not None
        case = require_questioned(gather_case(counts, label, unknown, "nearest" if draws else "auto", {}, True))
        name = case.labels.names[case.labels.code(SOLE_CANDIDATE if candidate is None else candidate)]
        if label is None:
            _say_if_several(names_of_known(case))
        case, named_imposters = (case, None) if imposters is None else with_imposters(case, name, imposters)
    case = _ready(case, name)
    ran = features_of(case) if draws else method_of_evidence(case)
    arguments = {"label": label, "candidate": candidate, "unknown": case.unknown, "imposters": named_imposters}
    return _verify_case(
        case, name, iterations, ran.finished("verify", **arguments, method=method, iterations=iterations)
    )


def _iterations(recipe: Recipe, method: str | None, iterations: int | None) -> int | None:
    """How many draws general imposters makes. None if it is not the method."""
    own_terms = set(recipe.values(Stage.SELECTING, Stage.WEIGHTING, Stage.MEASURING))
    own_terms |= recipe.values(Stage.COUNTING).keys() & UNUSED_SETTINGS
    if method == "imposters" or (method is None and (iterations is not None or own_terms)):
        return parse_as("iterations", parsers.repetitions, 100 if iterations is None else iterations)
    if iterations is not None:
        unused("iterations", why=f"{option('method', 'auto')} draws nothing at random")
    return None


def _say_if_several(names: list[str]) -> None:
    if len(names) > 1:
        notice(
            f"All the known texts are taken for one person's, though they name {listing(names)}. If they are not, "
            f"give {option('label', 'author')}."
        )


def _ready(case: Case, candidate: str) -> Case:
    own = case.known[case.labels.codes[case.known] == case.labels.code(candidate)]
    if not len(own):
        raise TextkinError(f"Every text of {candidate} is questioned, so none is left to compare with. Choose another.")
    case = without_repeats(without_copies(case, own), labels_matter=False)
    own = np.intersect1d(own, case.known)
    if style := style_of(case):
        is_alike = style.is_in_language_of(own)
        is_alike[own] = True
        case = without_foreigners(case, is_alike)
    if len(case.candidates) < 2:
        raise TextkinError(
            f"There are no texts by others to set against {candidate}. Give some, as {option('imposters')}."
        )
    require_candidates(case)
    return case


def method_of_evidence(case: Case) -> Method:
    return with_word_rules(case.counted) if style_of(case) else features_of(replace(case, corpus=None))


def _verify_case(case: Case, candidate: str, iterations: int | None, ran: Method) -> pd.DataFrame:
    code, weighing, rows = case.labels.code(candidate), Weighing(case, case.known), np.arange(len(case.questioned))
    column = int(weighing.candidates.searchsorted(code))
    evidence = weighing.evidence(case.questioned).at(rows, np.full(len(rows), column))
    is_repeat = np.isin(rows, list(repeats(case)))
    evidence = evidence.doubting([Doubt(is_repeat, "much of it is in a known text", "leaving that known text out")])
    imposters = int(evidence.measures.imposters[0])
    if imposters <= FEW_IMPOSTERS:
        notice(
            f"With only {plural(imposters, 'imposter')}, the ratio cannot be high. "
            "Add authors of the same genre and period."
        )
    table = findings(
        case.ids[case.questioned], [candidate] * len(rows), evidence, cautions(case, np.full(len(rows), code))
    )
    theirs, own = np.bincount(weighing.lineup.authors == column)
    unnamed = " (those with no label counted as one)" * bool(case.unnamed)
    if iterations is not None:
        table = _with_draws(table, general_imposters(case, code, iterations))
        ran = ran.then(
            f"That gave the score of general imposters, in {plural(iterations, 'draw')} of half the terms and half of "
            "the imposters' texts. A verdict needed both that score and a likelihood ratio, which was found apart.",
            summary=f"general imposters by {ran.summary}, and likelihood ratios",
        ).seeded()
    ran = ran.then(
        f"We set {plural(int(own), 'known work')} by {candidate} against {plural(int(theirs), 'work')} by "
        f"{plural(imposters, 'imposter')}{unnamed}.",
        *weighing.described(),
        summary=ran.summary or "likelihood ratios of style",
    )
    return labelled(table, ran, held_out=_held_out(weighing, column, case), has_draws=iterations is not None)


def _with_draws(table: pd.DataFrame, draws: Draws) -> pd.DataFrame:
    by_band = np.select([draws.scores > draws.high, draws.scores <= draws.low], [YES, NO], UNDECIDED)
    differ = (by_band != table["verdict"]) & (table["verdict"] != UNDECIDED)
    table = table.assign(score=draws.scores, low=draws.low, high=draws.high)
    table.loc[differ, ["verdict", "would_help"]] = UNDECIDED, "other terms, or more of them"
    table.loc[differ, "statement"] += " General imposters does not bear this out."
    return table


def _held_out(weighing: Weighing, candidate: int, case: Case) -> dict[str, list[list[float]]]:
    """For the chart: the lead and distance of known texts, as long as most questioned ones, by whose they are.

    Beside their author's other works, the imposters' texts are easy to tell. So they are also tried as a stranger's,
    against the imposters that are left.
    """
    length = max(weighing.lineup.by_length(case.questioned), key=lambda found: len(found[1]))[0]
    known = weighing.known[length]

    def placed(folds: list[Fold]) -> tuple[Array, Array]:
        rows = [np.zeros((0, 3))]
        for measures, works, is_candidate in folds:
            if is_candidate[candidate]:
                of_candidate = measures.at(np.arange(len(works)), np.full(len(works), candidate))
                rows.append(np.column_stack([known.authors[works] == candidate, *nearness(of_candidate).values()]))
        every = np.vstack(rows)
        every = every[np.isfinite(every).all(axis=1)]
        return every[:, 1:].round(4), every[:, 0] == 1

    (points, is_own), (strangers, _) = map(placed, weighing.tried[length])
    kinds = {"stranger": strangers, "imposter": points[~is_own], "own": points[is_own]}
    return {kind: own.tolist() for kind, own in kinds.items() if len(own)}
