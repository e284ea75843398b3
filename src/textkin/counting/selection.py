"""Choose the terms to compare by."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
import pandas as pd

from textkin.core.arrays import Array, document_frequencies
from textkin.core.errors import TextkinError
from textkin.core.notices import notice, silenced
from textkin.core.settings import SETTINGS, Selecting, Stage, names_of
from textkin.core.wording import listing, option, plural
from textkin.counting import wordlists
from textkin.counting.counts import Counts

NAME_SHARE = 0.9  # a term that is capitalized this often is a name


def is_selective(limits: Selecting) -> bool:
    return bool(_named(limits))


def _named(limits: Selecting) -> dict[str, object]:
    values = {name: getattr(limits, name) for name in names_of(Stage.SELECTING)}
    return {name: value for name, value in values.items() if value != SETTINGS[name].default}


def select(counts: Counts, limits: Selecting) -> Array:
    """The chosen columns: most frequent first, or in a vocabulary's or a table's own order.

    Every limit is applied before the cut to `mfw`, and ties go to the term that sorts first.
    """
    if counts.is_table and not is_selective(limits):
        return np.arange(len(counts.terms))
    totals = counts.matrix.sum(axis=0)
    ranked = np.arange(len(totals)) if counts.is_table else np.argsort(-totals, kind="stable")
    kept = np.ones(len(totals), bool) if counts.is_table else totals > 0
    kept[ranked[: limits.skip_mfw]] = False
    kept &= _within_limits(counts, totals, limits)
    if limits.exclude is not None:
        kept[_listed(counts, limits.exclude, "exclude")] = False
    if limits.drop_names:
        kept &= ~_are_names(counts, totals)
    if limits.vocabulary is not None:
        listed = _listed(counts, limits.vocabulary, "vocabulary")
        kept &= np.isin(np.arange(len(kept)), listed)
    chosen = ranked[kept[ranked]][: limits.mfw]
    if counts.recipe.mfw and 0 < len(chosen) < counts.recipe.mfw:
        notice(
            f"{option('mfw', counts.recipe.mfw)} asks for more than there is. Using all {plural(len(chosen), 'term')}."
        )
    if not len(chosen):
        named = _named(limits).items()
        flags = " ".join(option(name, value) for name, value in named)
        raise TextkinError(f"No terms are left after {flags[:300]}, in {plural(len(counts), 'text')}. Loosen that.")
    return chosen if limits.vocabulary is None else listed[np.isin(listed, chosen)]


def unknown_terms(new: Counts, known: Counts, chosen: pd.Index) -> Array:
    """For each term of new texts, whether the known texts lack it. Most are found at once, among the chosen terms."""
    is_unknown: Array = chosen.get_indexer(pd.Index(new.terms, object)) < 0
    for column in np.flatnonzero(is_unknown).tolist():
        at = bisect_left(known.terms, new.terms[column])
        is_unknown[column] = known.terms[at : at + 1] != [new.terms[column]]
    return is_unknown


def unknown_columns(new: Counts, is_unknown: Array, limits: Selecting) -> Array:
    """Those of the unknown terms that these limits would not have left out."""
    if limits.mfw or limits.vocabulary is not None or (limits.min_count or 0) > 1:
        return np.zeros(0, np.int64)
    if limits.min_df not in (None, 0, 1, "0%"):
        return np.zeros(0, np.int64)
    is_unknown = is_unknown.copy()
    with silenced():
        if limits.exclude is not None:
            is_unknown[_listed(new, limits.exclude, "exclude")] = False
    if limits.drop_names:
        is_unknown &= ~_are_names(new, new.matrix.sum(axis=0))
    return np.flatnonzero(is_unknown)


def _within_limits(counts: Counts, totals: Array, limits: Selecting) -> Array:
    within = np.ones(len(totals), bool)
    if limits.min_df is not None or limits.max_df is not None:
        frequencies = document_frequencies(counts.matrix)
        if limits.min_df is not None:
            within &= frequencies >= math.ceil(_documents(limits.min_df, len(counts)))
        if limits.max_df is not None:
            within &= frequencies <= math.floor(_documents(limits.max_df, len(counts)))
    if limits.min_count is not None:
        within &= totals >= limits.min_count
    if limits.max_count is not None:
        within &= totals <= limits.max_count
    return within


def _documents(limit: int | str, total: int) -> Fraction:
    """Exact, so that 70% of 140 is 98 and not a hair less."""
    return Fraction(limit) if isinstance(limit, int) else Fraction(limit[:-1]) * total / 100


def _listed(counts: Counts, entries: str | Sequence[str], setting: str) -> Array:
    columns, absent = wordlists.columns_of(wordlists.entries(entries), counts.terms, counts.recipe.counting)
    if absent and (columns or setting == "exclude"):
        notice(f"Not among the counted terms: {plural(len(absent), 'term')} of {option(setting)} ({listing(absent)}).")
    return np.array(columns, np.int64)


def _are_names(counts: Counts, totals: Array) -> Array:
    if counts.capitals is None or counts.recipe.features != "words":
        raise TextkinError(
            f"{option('drop_names')} needs words, not {option('features', counts.recipe.features)}. Leave it out."
        )
    capitals = np.bincount(counts.capitals.indices, counts.capitals.data, len(totals))
    if counts.recipe.keep_case:  # The is judged together with the
        number: dict[str, int] = {}
        word = np.array([number.setdefault(term.lower(), len(number)) for term in counts.terms])
        capitals, totals = np.bincount(word, capitals)[word], np.bincount(word, totals)[word]
    return capitals >= NAME_SHARE * totals
