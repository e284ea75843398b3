"""The texts that `reuse` looks at, in the order in which they are compared."""

import re
from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from textkin.core.arrays import Array
from textkin.core.errors import TextkinError
from textkin.core.inputs import absolute
from textkin.core.keywords import Id, Ids
from textkin.core.notices import notice
from textkin.core.wording import listing, option
from textkin.counting.count import Texts, corpus_of, counted
from textkin.reading.corpus import Corpus
from textkin.reading.documents import Document
from textkin.reading.grid import cell_text, find_name
from textkin.reading.ids import each_id, find_row
from textkin.reading.read import Readable, read_alike
from textkin.reading.values import dates
from textkin.reading.where import as_numbers

_A_DAY = re.compile(r"\b(?!0?1\b)\d\d?\.? [^\W\d]")


@dataclass(frozen=True)
class Shelf:
    """With two sides, those that the source is set against come first. Each side has its oldest texts first."""

    ids: Array
    documents: list[Document]
    dates: Array  # as written; blank where there is none
    times: Array  # the same in years, or NaN
    others: int  # how many texts the first side has; 0 if there is only one

    def are_the_same(self, pairs: Array) -> Array:
        """Whether the two texts of each pair are one file, or one row, that is on both sides."""
        if not self.others:
            return np.zeros(len(pairs), bool)
        firsts: dict[tuple[str, ...], int] = {}
        numbers = np.array([firsts.setdefault(_identity(each), row) for row, each in enumerate(self.documents)])
        return numbers[pairs[:, 0]] == numbers[pairs[:, 1]]

    @property
    def labels(self) -> Array:
        """The ids, told apart where both sides have one."""
        labels = self.ids.copy()
        own = set(labels[self.others :].tolist())
        labels[: self.others] = [f"{id} (against)" if id in own else id for id in labels[: self.others]]
        return labels


def other_corpus(against: Texts, corpus: Corpus) -> Corpus:
    if counted(against, {}) is not None:
        return corpus_of(against, {}, "reuse")
    return corpus_of(read_alike(cast(Readable, against), corpus.recipe, with_metadata=True), {}, "reuse")


def shelf_of(corpus: Corpus, other: Corpus | None, only: list[Id] | None) -> Shelf:
    if only is not None:
        corpus, other = _chosen(corpus, other, only)
    if other is None and len(corpus) < 2:
        raise TextkinError(
            f"reuse compares texts with each other, and {listing(corpus.ids)} is the only one. "
            f"Give more, or add {option('against', 'FOLDER')}."
        )
    ids, documents, written, times = [], [], [], []
    for side in [corpus] if other is None else [other, corpus]:
        own_dates, own_times = _dates(side.metadata)
        order = np.argsort(own_times, kind="stable")
        ids += side.listed.index[order].tolist()
        documents += [side.documents[row] for row in order]
        written.append(own_dates[order])
        times.append(own_times[order])
    others = 0 if other is None else len(other)
    return Shelf(np.array(ids, object), documents, np.concatenate(written), np.concatenate(times), others)


def ids_named(only: Ids | None, corpus: Corpus, other: Corpus | None) -> list[Id] | None:
    known = corpus.listed.index if other is None else corpus.listed.index.append(other.listed.index).unique()
    return None if only is None else each_id(only, known)


def _chosen(corpus: Corpus, other: Corpus | None, only: list[Id]) -> tuple[Corpus, Corpus | None]:
    """One text is set against all the others. Of two sides, one that has none of the ids stays whole."""
    if other is None:
        rows = np.array(list(dict.fromkeys(find_row(corpus.listed.index, id) for id in only)), int)
        if len(rows) != 1 or len(corpus) == 1:
            return corpus.take(rows), None
        return corpus.take(rows), corpus.take(np.delete(np.arange(len(corpus)), rows))
    known = corpus.listed.index.append(other.listed.index).unique()
    named = known[[find_row(known, id) for id in only]]
    first, second = (np.flatnonzero(side.listed.index.isin(named)) for side in (corpus, other))
    return corpus.take(first) if len(first) else corpus, other.take(second) if len(second) else other


def _dates(metadata: pd.DataFrame) -> tuple[Array, Array]:
    """A text's `date` if it can be read, or else its `year`."""
    written, times = np.full(len(metadata), "", object), np.full(len(metadata), np.nan)
    for name in filter(None, (find_name(each, metadata.columns) for each in ("year", "date"))):
        cells = np.array([cell_text(cell).strip() for cell in metadata[name].tolist()], object)
        years = as_numbers(metadata[name])
        if not pd.api.types.is_numeric_dtype(metadata[name]):
            exact = _to_the_day(cells.tolist(), name)
            years = np.where(np.isnan(exact) | (years < 0), years, exact)
        is_known = ~np.isnan(years)
        written[is_known], times[is_known] = cells[is_known], years[is_known]
    return written, times


def _to_the_day(cells: list[str], name: str) -> Array:
    try:
        days = dates(cells, f"Column {name}").dt
    except TextkinError as error:
        notice(f"Texts are put in order by their years alone. {error}")
        return np.full(len(cells), np.nan)
    is_new_year = (days.day_of_year == 1).tolist()
    # Such a date has a day's number, and yet fell on the first of January.
    if unread := [cell for cell, is_first in zip(cells, is_new_year, strict=True) if is_first and _A_DAY.search(cell)]:
        notice(f"Of these dates only the year was understood: {listing(unread, 3)}. Write them as 1851-03-05.")
    return (days.year + (days.day_of_year - 1) / 366).to_numpy(np.float64, na_value=np.nan)


def _identity(document: Document) -> tuple[str, ...]:
    source = document.source
    return (document.id, source) if isinstance(source, str) else (absolute(source.path),)
