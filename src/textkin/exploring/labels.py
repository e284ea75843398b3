"""Put each document in a group: by a column, a condition, or bins of a number."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from textkin.core import parsers
from textkin.core.arrays import Array
from textkin.core.door import unused
from textkin.core.errors import TextkinError
from textkin.core.keywords import Series
from textkin.core.notices import notice
from textkin.core.recipe import parse_as
from textkin.core.wording import listing, plural, suggestion
from textkin.reading import where
from textkin.reading.grid import cell_text, find_name, folded
from textkin.reading.values import MISSING


@dataclass(frozen=True)
class Labels:
    title: str
    names: list[str]
    codes: Array  # each document's place in `names`, or −1 if it has no label

    @cached_property
    def sizes(self) -> Array:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.names))

    @property
    def values(self) -> Array:
        return np.array([*self.names, None], object)[self.codes]

    def code(self, name: object) -> int:
        if (found := find_name(str(name), self.names)) is None:
            raise TextkinError(f"No text has {self.title} {name!r}. {suggestion(name, self.names)}")
        return self.names.index(found)

    def take(self, rows: Array) -> Labels:
        """These documents' labels, without the names that none of them has."""
        codes = self.codes[rows]
        used = np.unique(codes[codes >= 0])
        return Labels(
            self.title, [self.names[code] for code in used], np.where(codes < 0, -1, used.searchsorted(codes))
        )


def labels_of(metadata: pd.DataFrame, by: str, bins: Series | None = None) -> Labels:
    """Spellings that differ only in case or spacing are one label."""
    if find_name(by, metadata.columns) is None and where.CONDITION.fullmatch(by):
        if bins is not None:
            unused("bins", why=f"{by!r} is a condition, and no column of numbers")
        met = where.meets(metadata, by)
        labels = Labels(by, [by, f"not {by}"], np.where(met.isna(), -1, ~met.fillna(False).to_numpy(bool)))
    elif bins is not None:
        values = where.column(metadata, by)
        edges = edges_of(bins)
        numbers = where.as_numbers(values)
        middle = [f"{low:g} to under {high:g}" for low, high in pairwise(edges)]
        names = [f"under {edges[0]:g}", *middle, f"{edges[-1]:g} and over"]
        labels = Labels(str(values.name), names, np.where(np.isnan(numbers), -1, np.digitize(numbers, edges)))
    else:
        values = where.column(metadata, by)
        cells = [" ".join(cell_text(cell).replace("\n", ", ").split()) for cell in values.tolist()]
        spelling: dict[str, str] = {}
        for cell in pd.Series(cells).value_counts().sort_index().sort_values(ascending=False, kind="stable").index:
            spelling.setdefault(folded(cell), cell)
        names = sorted(set(spelling.values()) - MISSING, key=_natural)
        code = {folded(name): place for place, name in enumerate(names)}
        labels = Labels(str(values.name), names, np.array([code.get(folded(cell), -1) for cell in cells]))
    if not labels.sizes.any():
        raise TextkinError(f"No text has a value for {by}. Fill in the column, or choose another.")
    return labels.take(np.arange(len(metadata)))


def edges_of(bins: Series) -> list[float]:
    return sorted(set(parse_as("bins", parsers.series(float), bins)))


def recorded_bins(bins: Series | None) -> str | list[float] | None:
    return bins if bins is None or isinstance(bins, str) else edges_of(bins)


def labelled_rows(labels: Labels, ids: pd.Index, left_out: str = "Left out") -> Array:
    """The rows that have a label. The others are named in a notice."""
    if len(missing := ids[labels.codes < 0]):
        notice(f"{left_out} {plural(len(missing), 'text')} with no {labels.title}: {listing(missing)}.")
    return np.flatnonzero(labels.codes >= 0)


def confusion_table(
    names: list[str], truth: Array, found: Array, title: str, columns: list[str] | None = None
) -> pd.DataFrame:
    """How many texts of each label (rows) were given each label (columns)."""
    counts = np.zeros((len(names), len(columns or names)), np.int64)
    np.add.at(counts, (truth, found), 1)
    return pd.DataFrame(counts, pd.Index(names, name=title), columns or names)


def _natural(name: str) -> tuple[bool, float, str]:
    is_number = re.fullmatch(r"-?\d+(\.\d+)?", name) is not None
    return not is_number, float(name) if is_number else 0, folded(name)
