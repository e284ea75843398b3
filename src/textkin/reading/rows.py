"""A table with one document a row: of texts, or of numbers."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.core.wording import listing, option
from textkin.reading.grid import OF_A_FRAME, Table, find_name
from textkin.reading.metadata import ID_NAMES, columns_of
from textkin.reading.remarks import Note
from textkin.reading.values import MISSING, is_number

_WORDS_IN_A_SENTENCE = 5
_PATH_OR_ADDRESS = re.compile(r"\w+://\S+$|(/|~/|[A-Za-z]:\\|\\\\)[^\n]*\.\w{2,5}$")
_NUMBERING = re.compile(r"(id|index|key|no|nr|num|number)\W*$", re.IGNORECASE)
TEXT_NAMES = ("text", "content", "body", "full_text", "content_text", "contents", "texte", "texto", "tekst")


def text_positions(table: Table, reading: Reading) -> list[int]:
    """The columns of texts, if they were named or it is plain which they are."""
    if typed := reading.text_column:
        names = [typed] if find_name(typed, table.names) is not None else [name.strip() for name in typed.split(",")]
        return [table.position(name, "text_column") for name in names]
    if own := [table.names.index(name) for name in table.text_columns if name in table.names]:
        return own
    return [] if (position := _plain_text_position(table, reading.vector_column)) is None else [position]


def _plain_text_position(table: Table, vector_column: str | None) -> int | None:
    lengths = {}  # the mean length of a cell, for each column that is not numeric
    for position in range(min(len(table.names), 200)):
        if vector_column and find_name(vector_column, [table.names[position]]):
            continue
        sample = [cell for cell in table.column(position).iloc[:500].tolist() if isinstance(cell, str) and cell]
        are_places = sum(bool(_PATH_OR_ADDRESS.match(cell)) for cell in sample) > len(sample) / 2
        if not are_places and not all(is_number(cell) or cell in MISSING for cell in sample):
            lengths[position] = sum(map(len, sample)) / len(sample)
    named = [
        position
        for position in lengths
        if find_name(table.names[position], TEXT_NAMES) and not _holds_names(table, position)
    ]
    others = [position for position in lengths if find_name(table.names[position], ("id", "doc_id", "")) is None]
    if not (ranked := sorted(named or others, key=lambda position: -lengths[position])):
        return None
    longest = ranked[0]
    is_prose = named or lengths[longest] >= 40 or (len(table.names) <= 2 and _has_spaces(table, longest))
    return longest if is_prose and all(lengths[longest] > 3 * lengths[other] for other in ranked[1:]) else None


def _holds_names(table: Table, position: int) -> bool:
    """In a table of frequencies, `text` heads the texts' names."""
    return position == 0 and len(table.names) > 3 and not _has_spaces(table, 0) and max(map(len, table.texts(0))) < 100


def _has_spaces(table: Table, position: int) -> bool:
    return any(" " in cell for cell in table.texts(position))


class Rows(NamedTuple):
    ids: list[str] | None  # None if the table has none
    metadata: pd.DataFrame
    notes: tuple[Note, ...]
    has_whole_numbers: bool = False  # as its ids, by their column's type


def texts_of(table: Table, reading: Reading, id_column: str | None) -> tuple[Rows, list[str]]:
    texts = text_positions(table, reading)
    if not texts and reading.vector_column:
        return _vectors_alone(table, reading.vector_column, id_column), [""] * len(table.cells)
    if not texts:
        raise TextkinError(
            f"It is not plain which column of {table.origin} holds the texts: {listing(table.names, 12)}. "
            f"Name it with {option('text_column')}, or give {option('features', 'columns')} for a table of numbers."
        )
    if not reading.text_column:
        table = _with_its_first_row(table, texts[0])
        names = [table.names[position] for position in texts]
        if len(table.names) > 1 and find_name(names[0], TEXT_NAMES) is None:
            table = table.noting("text column", f"the texts are taken from {' and '.join(map(repr, names))}")
    key = table.position(id_column, "id_column") if id_column else _id_position(table, texts)
    if key is not None and not id_column and find_name(table.names[key], ("id", "document", "")) is None:
        table = table.noting("id column", f"the ids are taken from the column {table.names[key]!r}")
    used = {position for position in (*texts, key) if position is not None}
    facts = {position for position in used if find_name(table.names[position], ("title", "url", "link"))}
    metadata = columns_of(table, used - (facts if len(texts) > 1 else facts - set(texts)))
    columns = [table.texts(position) for position in texts]
    joined = (
        columns[0] if len(columns) == 1 else ["\n".join(filter(None, cells)) for cells in zip(*columns, strict=True)]
    )
    return _rows_by(table, key, metadata), joined


def _vectors_alone(table: Table, vector_column: str, id_column: str | None) -> Rows:
    vectors = table.position(vector_column, "vector_column")
    key = table.position(id_column, "id_column") if id_column else _id_position(table, [vectors])
    others = [position for position in range(len(table.names)) if position not in (vectors, key)]
    if prose := [table.names[position] for position in others if _has_sentences(table, position)]:
        raise TextkinError(
            f"It is not plain which column of {table.origin} holds the texts beside the vectors: "
            f"{listing(prose, 12)}. Name it with {option('text_column')}."
        )
    return _rows_by(table, key, columns_of(table, {key} if key is not None else set()))


def _has_sentences(table: Table, position: int) -> bool:
    return any(len(cell.split()) >= _WORDS_IN_A_SENTENCE for cell in table.texts(position)[:500])


def _rows_by(table: Table, key: int | None, metadata: pd.DataFrame) -> Rows:
    if key is None:
        return Rows(None, metadata, table.notes)
    return Rows(ids_in(table, key), metadata, table.notes, pd.api.types.is_integer_dtype(table.column(key)))


def _with_its_first_row(table: Table, text: int) -> Table:
    """A heading as long as a sentence may be a survey's question, or the first text of a table with no header."""
    heading = table.names[text]
    if table.header_line is None or len(heading.split()) < _WORDS_IN_A_SENTENCE:
        return table
    others = [position for position in range(len(table.names)) if position != text]
    if any(_shape(table.names[position]) in map(_shape, table.texts(position)[:50]) for position in others):
        return table.headless()
    if others or heading.endswith("?"):
        return table
    raise TextkinError(
        f"{table.origin}, {table.row_word} {table.header_line}: {heading[:60]!r} may be a text or a heading. "
        f"Put a row above it that says text; or if it is the heading, name it with {option('text_column')}."
    )


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell) if len(cell) > 1 or cell.isdecimal() else "a"


def _id_position(table: Table, texts: list[int]) -> int | None:
    if not table.has_ids:
        return None
    others = {name: position for position, name in reversed(list(enumerate(table.names))) if position not in texts}
    for name in (*ID_NAMES, "title", "url", "link"):
        if (found := find_name(name, others)) is not None and (name == "id" or is_key(table, others[found])):
            return others[found]
    # A DataFrame's first numbers may be votes or prices that happen to differ.
    is_measure = (
        table.origin == OF_A_FRAME
        and pd.api.types.is_numeric_dtype(table.column(0))
        and not _NUMBERING.search(table.names[0])
    )
    return 0 if 0 not in texts and not is_measure and is_key(table, 0) else None


def with_joined_ids(table: Table, id_column: str | None) -> Table:
    """For book,chapter,verse, a further column of that name, with cells such as Psalms 23:4."""
    names = (id_column or "").split(",")
    if len(names) < 2 or find_name(str(id_column), table.names) is not None:
        return table
    first, *others = (table.texts(table.position(name.strip(), "id_column")) for name in names)
    ids = [f"{name.strip()} {':'.join(map(str.strip, rest))}" for name, *rest in zip(first, *others, strict=True)]
    return replace(table, cells=table.cells.assign(**{str(id_column): ids}))


def is_key(table: Table, position: int) -> bool:
    cells = {cell.strip() for cell in table.texts(position)}
    return len(cells - {""}) == len(table.cells)


def ids_in(table: Table, position: int) -> list[str]:
    ids = [cell.strip() for cell in table.texts(position)]
    if "" in ids:
        raise TextkinError(
            f"{table.place(ids.index(''))} has no id. Fill it in, or name another {option('id_column')}."
        )
    if len(set(ids)) < len(ids):
        repeated = Counter(ids).most_common(1)[0][0]
        raise TextkinError(
            f"{table.place(ids.index(repeated, ids.index(repeated) + 1))} repeats the id {repeated!r}. "
            f"Give each row its own, or name another {option('id_column')}."
        )
    return ids
