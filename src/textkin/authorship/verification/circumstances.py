"""What the metadata says against a comparison: the text or the imposters are of another genre or period."""

import numpy as np
import pandas as pd

from textkin.authorship.verification.doubts import Doubt
from textkin.core.arrays import Array
from textkin.reading.grid import cell_text, find_name, folded
from textkin.reading.values import MISSING
from textkin.reading.where import as_numbers

YEARS_APART = 100


def circumstances(metadata: pd.DataFrame, of_authors: list[Array], rows: Array) -> list[Doubt]:
    """For these rows against each author. A missing value raises no doubt."""
    doubts = []
    if column := find_name("genre", metadata.columns):
        cells = [cell_text(cell) for cell in metadata[column].tolist()]
        genres = pd.factorize(np.array([None if cell in MISSING else folded(cell) for cell in cells], object))[0]
        apart = _are_apart(np.where(genres < 0, np.nan, genres), 0, of_authors, rows)
        doubts.append(Doubt(apart, "no imposter is of the text's genre", "imposters of that genre"))
    if column := find_name("year", metadata.columns):
        apart = _are_apart(as_numbers(metadata[column]), YEARS_APART, of_authors, rows)
        doubts.append(Doubt(apart, f"no imposter is within {YEARS_APART} years of the text", "imposters of its period"))
    return doubts


def _are_apart(values: Array, reach: float, of_authors: list[Array], rows: Array) -> Array:
    """Whether every imposter's every value is out of reach of the text's; or, if it has none, of the candidate's."""
    each = [np.unique(values[own]) for own in of_authors]

    def beyond(wanted: Array) -> Array:
        return np.array([(np.abs(own[:, None] - wanted) > reach).all() for own in each])

    def all_others(flags: Array) -> Array:
        return flags.sum() - flags == len(flags) - 1

    by_candidate = np.array([all_others(beyond(own))[place] for place, own in enumerate(each)])
    distinct, which = np.unique(values[rows], return_inverse=True)
    return np.array([by_candidate if np.isnan(value) else all_others(beyond(value[None])) for value in distinct])[which]
