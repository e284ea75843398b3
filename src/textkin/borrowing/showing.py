"""What the terminal and the page say of a passage."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from textkin.borrowing.passages import Run
from textkin.borrowing.reuse import SMALLEST_FAMILY, Reuse
from textkin.core.wording import listing, percent, plural


class Exhibit(NamedTuple):
    title: str
    sides: tuple[str, str]  # each text, and the place in it
    runs: list[Run]
    notes: list[str]


def exhibits(result: Reuse, table: pd.DataFrame, most_words: int) -> Iterator[Exhibit]:
    """For some rows of a table of passages."""
    families = result.families.groupby("family").indices
    for row in table.itertuples():
        notes = []
        if max(row.words, row.other_words) > most_words:
            notes.append(f"Only its first {most_words:,} words are shown.")
        if row.passage in result.table["passage"].to_numpy() and row.family in families:
            members = result.families.iloc[families[row.family]].drop_duplicates("document")
            names = [f"{id} ({date})" if date else id for id, date in members[["document", "date"]].values.tolist()]
            order = ", oldest first" if members["date"].all() else ""
            notes.append(
                f"Family {row.family}, in {plural(members['texts'].iloc[0], 'text')}{order}: {listing(names, 12)}."
            )
        near = "".join(
            f", {percent(share)} {kind}" for share, kind in ((row.near, "near"), (row.moved, "moved")) if share
        )
        yield Exhibit(
            f"Passage {row.passage}: {plural(row.words, 'word')}, {percent(row.same)} the same{near}",
            (_side(row.document, row.place), _side(row.other, row.other_place)),
            result._passages.runs(row.passage - 1, most_words),
            notes,
        )


def _side(id: object, place: str) -> str:
    return f"{id}, {place}" if place else str(id)


def one_of_each_family(result: Reuse) -> pd.DataFrame:
    """A passage that many texts have is shown once."""
    table = result.table
    return table[~(table["family"].duplicated() & table["family"].isin(result.families["family"]))]


def summary(result: Reuse) -> str:
    if result.table.empty:
        return "No shared passage was found."
    families = result.families["family"].nunique()
    shared = f"{plural(len(result.table), 'passage')} in {plural(len(result.pairs), 'pair')} of texts"
    return f"{shared}. Families in {SMALLEST_FAMILY} texts or more: {families:,}." if families else f"{shared}."
