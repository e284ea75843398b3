"""Weigh the evidence in a case of labelled texts, for every candidate at once."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from textkin.authorship.case import Case
from textkin.authorship.repeats import tokens_of
from textkin.authorship.sampling import fair_sample, members
from textkin.authorship.style import Style
from textkin.authorship.verification import description
from textkin.authorship.verification.circumstances import circumstances
from textkin.authorship.verification.comparison import Comparison, Known
from textkin.authorship.verification.doubts import Doubt, language_doubts, nearer_imposter
from textkin.authorship.verification.evidence import Evidence
from textkin.authorship.verification.lineup import MOST_WORKS, Lineup
from textkin.authorship.verification.passages import Material, StyleMaterial, WeightedMaterial
from textkin.authorship.verification.ratios import Calibration
from textkin.authorship.verification.trials import HeldOut, held_out, trials_of
from textkin.core.arrays import Array
from textkin.core.notices import notice, silenced
from textkin.weighting.weigh import fit


def style_of(case: Case) -> Style | None:
    """None where there are no texts, or the user asked for their subject."""
    if case.recipe.preset in ("topic", "tags") or (tokens := tokens_of(case)) is None:
        return None
    if Style not in case.cache:
        case.cache[Style] = Style(tokens, case.recipe, case.known, case.labels.codes[case.known])
    return case.cache[Style]


def _material(case: Case, train: Array) -> Material:
    if style := style_of(case):
        return case.cache.setdefault(StyleMaterial, StyleMaterial(style))
    notice("The ratios rest on weights of terms, for which they were not calibrated. Test them with evaluate.")
    counts = (
        case.counts.updated({"weight": "zscore"}) if case.counts.is_table and case.method == "auto" else case.counts
    )
    with silenced():
        return WeightedMaterial(fit(counts.take(train)).encode(counts).matrix)


class Weighing:
    """It learns from the rows `train` alone. Its evidence has a column for each of `candidates`."""

    def __init__(self, case: Case, train: Array) -> None:
        self._case, self._train, self._style = case, train, style_of(case)
        works = [train[own] for own in sorted(members(case.works[train]), key=min)]
        labels = case.labels.codes[[rows[0] for rows in works]]
        kept = fair_sample(labels, MOST_WORKS)
        self._is_sampled = len(kept) < len(works)
        self.candidates, authors = np.unique(labels[kept], return_inverse=True)
        self.lineup = Lineup(_material(case, train), [works[place] for place in kept], authors)
        self.known: dict[int, Known] = {}  # by length
        self.tried: dict[int, HeldOut] = {}
        self.calibrations: dict[int, Calibration] = {}

    def evidence(self, rows: Array) -> Evidence:
        parts, places = [], []
        for length, own in self.lineup.by_length(rows):
            known = self.known[length] = self.lineup.known(length)
            # Texts with no label may share an author, so they cannot be tried as each other's strangers.
            tried = self.tried[length] = held_out(known, has_strangers=not self._case.unnamed)
            self.calibrations[length] = Calibration(None if self._case.unnamed else trials_of(known, tried))
            measures = self.lineup.measures(Comparison(known), length, rows[own])
            imposters = np.maximum(measures.imposters - max(self._case.unnamed - 1, 0), 1)
            parts.append(Evidence.of(replace(measures, imposters=imposters), self.calibrations[length]))
            places.append(own)
        doubts = [*self._language_doubts(rows), *circumstances(self._case.counts.metadata, self._of_authors, rows)]
        evidence = Evidence.joined(parts, places)
        return evidence.doubting([nearer_imposter(evidence.measures, evidence.unbounded)], last=True).doubting(doubts)

    def low_genuine_ratios(self, rows: Array, share: float) -> Array:
        """For rows that were weighed: the ratio that this share of genuine trials as long fall below."""
        ratios = np.empty(len(rows))
        for length, own in self.lineup.by_length(rows):
            ratios[own] = self.calibrations[length].low_genuine_ratio(share)
        return ratios

    def described(self) -> list[str]:
        """What `evidence` did, in sentences."""
        counts = np.max([(each.genuine, each.strangers) for each in self.calibrations.values()], axis=0).tolist()
        features = description.of_style([self._style]) if self._style else description.OF_WEIGHTS
        sample = f"A sample of {len(self.lineup.works):,} known texts served for this." * self._is_sampled
        return [features, description.of_calibration(*counts), sample]

    @cached_property
    def _of_authors(self) -> list[Array]:
        return [self._train[self._case.labels.codes[self._train] == code] for code in self.candidates]

    def _language_doubts(self, rows: Array) -> list[Doubt]:
        if self._style is None:
            return []
        shared = np.column_stack([self._style.is_in_language_of(own) for own in self._of_authors])
        of_authors = np.array([shared[own].mean(axis=0) >= 0.5 for own in self._of_authors])  # imposters × candidates
        return language_doubts(shared[rows], (of_authors & ~np.eye(len(of_authors), dtype=bool)).any(axis=0))
