"""Choose the terms to compare by."""

import math
from fractions import Fraction

import numpy as np

from textkin.core.arrays import Array, document_frequencies
from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.recipe import Recipe
from textkin.core.settings import SETTINGS, Stage
from textkin.core.wording import listing, option, plural
from textkin.counting import wordlists
from textkin.counting.counts import Counts

NAME_SHARE = 0.9  # a term that is capitalized this often is a name


def is_selective(recipe: Recipe) -> bool:
    return any(SETTINGS[name].stage == Stage.SELECTING for name in recipe.named())


def select(counts: Counts, recipe: Recipe) -> Array:
    """The chosen columns: most frequent first, or in a vocabulary's or a table's own order.

    Every limit is applied before the cut to `mfw`, and ties go to the term that sorts first.
    """
    if counts.is_table and not is_selective(recipe):
        return np.arange(len(counts.terms))
    totals = counts.matrix.sum(axis=0)
    ranked = np.arange(len(totals)) if counts.is_table else np.argsort(-totals, kind="stable")
    kept = np.ones(len(totals), bool) if counts.is_table else totals > 0
    kept[ranked[: recipe.skip_mfw]] = False
    kept &= _within_limits(counts, totals, recipe)
    if recipe.exclude is not None:
        kept[_listed(counts, recipe, "exclude")] = False
    if recipe.drop_names:
        kept &= ~_are_names(counts, totals)
    if recipe.vocabulary is not None:
        listed = _listed(counts, recipe, "vocabulary")
        kept &= np.isin(np.arange(len(kept)), listed)
    chosen = ranked[kept[ranked]][: recipe.mfw]
    if counts.recipe.mfw and 0 < len(chosen) < counts.recipe.mfw:
        notice(
            f"{option('mfw', counts.recipe.mfw)} asks for more than there is. Using all {plural(len(chosen), 'term')}."
        )
    if not len(chosen):
        named = [(name, value) for name, value in recipe.named().items() if SETTINGS[name].stage == Stage.SELECTING]
        flags = " ".join(option(name, value) for name, value in named)
        raise TextkinError(f"No terms are left after {flags[:300]}, in {plural(len(counts), 'text')}. Loosen that.")
    return chosen if recipe.vocabulary is None else listed[np.isin(listed, chosen)]


def _within_limits(counts: Counts, totals: Array, recipe: Recipe) -> Array:
    within = np.ones(len(totals), bool)
    if recipe.min_df is not None or recipe.max_df is not None:
        frequencies = document_frequencies(counts.matrix)
        if recipe.min_df is not None:
            within &= frequencies >= math.ceil(_documents(recipe.min_df, len(counts)))
        if recipe.max_df is not None:
            within &= frequencies <= math.floor(_documents(recipe.max_df, len(counts)))
    if recipe.min_count is not None:
        within &= totals >= recipe.min_count
    if recipe.max_count is not None:
        within &= totals <= recipe.max_count
    return within


def _documents(limit: int | str, total: int) -> Fraction:
    """Exact, so that 70% of 140 is 98 and not a hair less."""
    return Fraction(limit) if isinstance(limit, int) else Fraction(limit[:-1]) * total / 100


def _listed(counts: Counts, recipe: Recipe, setting: str) -> Array:
    columns, absent = wordlists.columns_of(wordlists.entries(getattr(recipe, setting)), counts.terms, recipe)
    if absent and (columns or setting == "exclude"):
        notice(f"The texts lack {plural(len(absent), 'term')} of {option(setting)}: {listing(absent)}.")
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
