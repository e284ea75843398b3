"""Weigh many small cases, each with its own candidate, against one reference collection."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from textkin.authorship.repeats import OVERLAP, copies_among, held_by
from textkin.authorship.sampling import fair_sample
from textkin.authorship.style import Style, TokenRuns
from textkin.authorship.verification import description
from textkin.authorship.verification.comparison import Comparison, Measures
from textkin.authorship.verification.doubts import Doubt, language_doubts
from textkin.authorship.verification.evidence import Evidence
from textkin.authorship.verification.lineup import MOST_WORKS, Lineup
from textkin.authorship.verification.passages import StyleMaterial
from textkin.authorship.verification.problem_files import Problem, has_problems, problems_in
from textkin.authorship.verification.ratios import Calibration, Trials
from textkin.core.arrays import Array, components, evenly
from textkin.core.blocks import tracked
from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.recipe import Recipe
from textkin.core.settings import CHUNKING
from textkin.core.wording import listing, option, plural
from textkin.reading.corpus import Corpus

_FOLDS, _PROBLEMS_AT_ONCE, _MOST_TRIALS = 10, 200, 1000


class Docket:
    """The problems that are asked, and the reference, with each distinct text numbered once."""

    def __init__(self, asked: Corpus, references: Sequence[Corpus]) -> None:
        """Without a reference, the known texts of the problems stand in for it."""
        corpora, self._recipe = [asked, *references], asked.recipe.without(CHUNKING)
        tokens = TokenRuns.of([document for each in corpora for document in each.documents], self._recipe)[0]
        firsts: dict[bytes, int] = {}
        self._tokens, same = tokens, [firsts.setdefault(run.tobytes(), row) for row, run in enumerate(tokens.runs)]
        self.problems = self._with_words(_moved(problems_in(asked), same))
        self.solved: list[Problem] = []
        groups = [] if references else [set(problem.known) for problem in self.problems]
        start = len(asked)
        for reference in references:
            rows, start = same[start : start + len(reference)], start + len(reference)
            if not has_problems(reference):
                groups += [{row} for row in rows]
                continue
            for problem in self._with_words(_moved(problems_in(reference), rows)):
                groups += [problem.texts] if problem.answer else [set(problem.known), {problem.unknown}]
                self.solved += [] if problem.answer is None else [problem]
        self._imposters, self._authors = _linked(
            [{row for row in own if tokens.words[row]} for own in groups], len(same)
        )

    def _with_words(self, problems: list[Problem]) -> list[Problem]:
        words = self._tokens.words
        problems = [replace(each, known=tuple(row for row in each.known if words[row])) for each in problems]
        if empty := [each.name for each in problems if not each.known or not words[each.unknown]]:
            notice(f"Left out {plural(len(empty), 'problem')} with an empty text: {listing(empty)}.")
        if len(empty) == len(problems):
            raise TextkinError("Every problem has an empty text. Check that the files hold words.")
        return [each for each in problems if each.name not in empty]

    def courts(self) -> list[Court]:
        """One for each language of the problems."""
        every = np.array(sorted({row for each in self.problems for row in each.known}))
        style = Style(self._tokens, self._recipe, every, np.zeros(len(every), int))
        spoken = [style.language_of(np.array(each.known)) or "" for each in self.problems]
        courts = []
        for language in sorted(set(spoken)):
            places = [place for place, own in enumerate(spoken) if own == language]
            rows = np.array([row for place in places for row in self.problems[place].known])
            style = Style(self._tokens, self._recipe, rows, np.zeros(len(rows), int))
            is_alike = style.is_in_language_of(rows)
            # Where no imposter has the language, the others serve to the end of saying so.
            is_imposter = is_alike[self._imposters] | ~is_alike[self._imposters].any()
            solved = [each for each in self.solved if is_alike[list(each.texts)].all()]
            asked = {place: self.problems[place] for place in places}
            courts.append(
                Court(style, is_alike, asked, solved, self._imposters[is_imposter], self._authors[is_imposter])
            )
        return courts

    def weighed(self) -> tuple[Evidence, list[str]]:
        """The evidence in each problem, and how it was found, in sentences."""
        courts = self.courts()
        evidence = Evidence.joined(
            [court.evidence() for court in courts], [np.array([*court.asked]) for court in courts]
        )
        answers = [problem.answer for court in courts if court.is_calibrated for problem in court.solved]
        if not answers:
            why = (
                f"give {_FOLDS} solved problems in their language, of both kinds"
                if self.solved
                else f"give {option('reference')} with a truth.txt"
            )
            notice(f"The standard calibration was used alone. To adjust it to texts like these, {why}.")
        imposters = plural(len({row for court in courts for row in court.imposters.tolist()}), "text")
        return evidence, [
            f"{plural(len(self.problems), 'problem')} of verification had {imposters} as imposters.",
            "A problem's own texts and answer were left out of its imposters and its calibration.",
            description.of_style([court.style for court in courts]),
            description.of_calibration(answers.count(True), answers.count(False)),
        ]


class Court:
    """The problems of one language. No text is ever an imposter, or a trial, for a problem that has it."""

    def __init__(
        self,
        style: Style,
        is_alike: Array,
        asked: dict[int, Problem],
        solved: list[Problem],
        imposters: Array,
        authors: Array,
    ) -> None:
        self.style, self._material, self._is_alike, self.asked = style, StyleMaterial(style), is_alike, asked
        self.solved = [solved[place] for place in evenly(np.arange(len(solved)), _MOST_TRIALS)]
        kept = fair_sample(authors, MOST_WORKS) if len(authors) else np.zeros(0, int)
        self.imposters, self._authors = imposters[kept], authors[kept]

    def trials(self) -> Trials:
        return Trials(
            self._measures(self.solved),
            np.array([each.answer for each in self.solved]),
            np.array([each.unknown for each in self.solved]),
        )

    @property
    def is_calibrated(self) -> bool:
        return len({each.answer for each in self.solved}) == 2 and len(self.solved) >= _FOLDS

    def evidence(self) -> Evidence:
        problems = list(self.asked.values())
        measures, trials = self._measures(problems), self.trials() if self.is_calibrated else None
        by_trials: dict[tuple[int, ...], list[int]] = {}
        for place, problem in enumerate(problems):
            apart = tuple(number for number, other in enumerate(self.solved) if problem.texts.isdisjoint(other.texts))
            by_trials.setdefault(apart, []).append(place)
        places = [np.array(own) for own in by_trials.values()]
        parts = [
            Evidence.of(measures.at(own), Calibration(trials and trials.take(np.array(apart, int))))
            for apart, own in zip(by_trials, places, strict=True)
        ]
        unknown = np.array([each.unknown for each in problems])
        is_copy = self._repeat_known_texts(problems)
        copies = Doubt(is_copy, "much of it is in a known text", "other texts by the candidate")
        doubts = [copies, *language_doubts(self._is_alike[unknown], np.array(self._is_alike[self.imposters].any()))]
        return Evidence.joined(parts, places).doubting(doubts)

    def _repeat_known_texts(self, problems: list[Problem]) -> Array:
        rows = np.array(sorted({row for each in problems for row in each.texts}))
        places = np.arange(len(rows))
        found = held_by(copies_among(self.style.tokens.take(rows), Recipe()), places, places)
        shares = dict(zip(zip(rows[found["row"]], rows[found["other"]], strict=True), found["share"], strict=True))
        held = [sum(shares.get((each.unknown, row), row == each.unknown) for row in each.known) for each in problems]
        return np.array(held) >= OVERLAP

    def _measures(self, problems: list[Problem]) -> Measures:
        is_among_imposters = not set(self.imposters.tolist()).isdisjoint(row for each in problems for row in each.texts)
        count = max(min(_FOLDS, len(problems)) if is_among_imposters else 1, -(-len(problems) // _PROBLEMS_AT_ONCE))
        parts, places = [], []
        for fold in tracked([np.arange(first, len(problems), count) for first in range(count)], "Weighing problems"):
            batch = [problems[place] for place in fold]
            lineup, first_candidate = self._lineup(batch)
            rows = np.array([each.unknown for each in batch])
            for length, own in lineup.by_length(rows):
                measures = lineup.measures(Comparison(lineup.known(length)), length, rows[own])
                parts.append(measures.at(np.arange(len(own)), first_candidate + own))
                places.append(fold[own])
        return Measures.joined(parts).at(np.argsort(np.concatenate(places)))

    def _lineup(self, problems: list[Problem]) -> tuple[Lineup, int]:
        """The imposters, then each problem's candidate; and the number of the first of those."""
        is_free = ~np.isin(self.imposters, [row for each in problems for row in each.texts])
        if len(np.unique(self._authors[is_free])) < 2:
            raise TextkinError(
                f"{problems[0].name} has no imposters to be set against. Give texts by two other authors or more, as "
                f"{option('reference')}."
            )
        authors = pd.factorize(self._authors[is_free])[0]
        first, sizes = authors.max() + 1, [len(each.known) for each in problems]
        rows = np.array([*self.imposters[is_free], *(row for each in problems for row in each.known)])
        authors = np.append(authors, first + np.repeat(np.arange(len(problems)), sizes))
        return Lineup(self._material, list(rows[:, None]), authors, authors < first), first


def _moved(problems: list[Problem], rows: list[int]) -> list[Problem]:
    return [
        replace(each, known=tuple(dict.fromkeys(rows[row] for row in each.known)), unknown=rows[each.unknown])
        for each in problems
    ]


def _linked(groups: list[set[int]], count: int) -> tuple[Array, Array]:
    """The texts of the groups, and a number for each one's author: groups that share a text have one."""
    pairs = np.array([(min(own), row) for own in groups for row in own], int).reshape(-1, 2)
    rows = np.unique(pairs)
    return rows, components(pairs, count)[rows]
