"""A table: find the header in rows of cells, and find columns by name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, takewhile
from typing import Any

import numpy as np
import pandas as pd

from textkin.core.errors import NoSuchColumn, TextkinError, extra
from textkin.core.wording import option, suggestion
from textkin.reading.remarks import Note
from textkin.reading.values import is_number

OF_A_FRAME = "The DataFrame"  # the origin of a table that is no file
_USUAL_NAMES = frozenset({"id", "text", "author", "title", "name", "file", "filename", "year", "date"})
_TYPES = frozenset(
    """string str text character char chr varchar category categorical factor fct discrete nominal ordinal integer int
    int32 int64 float float32 float64 double dbl real numeric number continuous decimal object bool boolean logical lgl
    date datetime time meta class ignore""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Table:
    """Columns go by position: a table of word frequencies may have both `text` the id and `text` the word."""

    cells: pd.DataFrame  # indexed by line or row number
    origin: str
    decimal_comma: bool = False
    row_word: str = "line"
    notes: tuple[Note, ...] = ()
    text_columns: tuple[str, ...] = ()  # where the format itself says which they are
    has_ids: bool = True  # False if no column is to be taken for them
    header_line: int | None = None  # if the header was found among rows, and so might be a row itself
    # Of a workbook, whose cells were read as text: by each row's number, the values that the texts stood for.
    values: Mapping[int, Mapping[str, object]] | None = None

    def as_saved(self) -> pd.DataFrame:
        if (values := self.values) is None:
            return self.cells
        rows = [
            [values.get(number, {}).get(cell, cell or None) for cell in row]
            for number, row in zip(self.cells.index, self.cells.values.tolist(), strict=True)
        ]
        return pd.DataFrame(rows, self.cells.index, self.cells.columns, object)

    @property
    def names(self) -> list[str]:
        return [str(name) for name in self.cells.columns]

    def column(self, position: int) -> pd.Series:
        return self.cells.iloc[:, position]

    def texts(self, position: int) -> list[str]:
        return [cell if type(cell) is str else cell_text(cell) for cell in self.column(position).tolist()]

    def position(self, name: str, setting: str) -> int:
        if (found := find_name(name, self.names)) is None:
            advice = suggestion(name, self.names)
            raise NoSuchColumn(f"{self.origin} has no column {name!r} for {option(setting)}. {advice}", setting)
        return self.names.index(found)

    def noting(self, kind: str, detail: str) -> Table:
        return replace(self, notes=(*self.notes, Note(kind, detail)))

    def headless(self) -> Table:
        """With what was taken for the header as the first row."""
        first = pd.DataFrame([self.names], [self.header_line], dtype=object)
        cells = pd.concat([first, self.cells.set_axis(first.columns, axis=1)])
        table = replace(self, cells=cells.rename(columns=lambda place: f"column {place + 1}"), header_line=None)
        return table.noting("header", "has no header, as its first row is like the others")

    def place(self, row: int) -> str:
        return f"{self.origin}, {self.row_word} {self.cells.index[row]}"


def folded(name: object) -> str:
    """A name or value without the differences that a person would not see or mean."""
    text = str(name)
    return " ".join((text if text.isascii() else unicodedata.normalize("NFKC", text)).casefold().split())


def find_name(typed: str, names: Iterable[Any]) -> Any:
    names = list(names)
    if typed in names:
        return typed
    wanted = re.sub(r"[-_ ]", "", folded(typed))
    return next((name for name in names if re.sub(r"[-_ ]", "", folded(name)) == wanted), None)


def cell_text(cell: Any) -> str:
    if isinstance(cell, list):
        return "\n".join(map(cell_text, cell))
    if cell is None or (pd.api.types.is_scalar(cell) and pd.isna(cell)):
        return ""
    if isinstance(cell, float) and cell.is_integer():  # spreadsheets keep the id 7 as 7.0
        return str(int(cell))
    return str(cell)


def as_frame(table: object) -> pd.DataFrame | None:
    """A table of pandas, Polars, Arrow or Hugging Face's datasets as a DataFrame. None for anything else."""
    if isinstance(table, pd.DataFrame):
        return table
    if not hasattr(table, "to_pandas"):
        return None
    extra("pyarrow", "parquet", f"Reading a {type(table).__name__}")
    is_arrow = type(table).__module__.startswith(("pyarrow", "polars"))
    converted = table.to_pandas(**{"integer_object_nulls": True} if is_arrow else {})  # a float would lose digits
    for name, feature in (getattr(table, "features", None) or {}).items():
        if hasattr(feature, "int2str"):  # Hugging Face keeps a label's name apart from its number
            converted[name] = converted[name].map(dict(enumerate(feature.names)))
    return converted if isinstance(converted, pd.DataFrame) else converted.to_frame("text")


def table_of_frame(
    frame: pd.DataFrame, origin: str = OF_A_FRAME, row_word: str = "row", keeps_numbers: bool = False
) -> Table:
    """An index that is more than row numbers becomes the first column; with `keeps_numbers`, not if it has numbers."""
    if not pd.api.types.is_integer_dtype(frame.index) or (frame.index.name is not None and not keeps_numbers):
        names = pd.DataFrame({frame.index.name or "": frame.index.to_flat_index()})
        frame = pd.concat([names, frame.reset_index(drop=True)], axis=1)
    for position, dtype in enumerate(frame.dtypes):
        if pd.api.types.is_object_dtype(dtype) and np.ndarray in map(type, cells := frame.iloc[:, position].tolist()):
            frame = frame.copy(deep=False)
            frame.isetitem(
                position,
                pd.Series([cell.tolist() if isinstance(cell, np.ndarray) else cell for cell in cells], frame.index),
            )
    return Table(frame, origin, row_word=row_word)


def table_of_rows(
    numbered_rows: Sequence[tuple[int, list[str]]],
    origin: str,
    decimal_comma: bool = False,
    row_word: str = "line",
) -> Table:
    """Leaves out titles above the header, repeated headers, and empty rows and columns."""
    rows = [(line, row, extent) for line, row in numbered_rows if (extent := _extent(row))]
    if not rows:
        raise TextkinError(f"{origin} is empty. A table needs a header and at least one row.")
    start = _header_row(rows[:50])
    header = rows[start][1]
    first = start + 1 + _rows_of_types([row for _, row, _ in rows[start + 1 : start + 4]])
    body = [entry for entry in rows[first:] if entry[1] != header]
    notes = [f"{row_word} {rows[start][0]} is taken as the header, and what stands above it is left out"] * bool(start)
    notes += [f"{row_word} {line} is left out, as it describes the columns" for line, _, _ in rows[start + 1 : first]]
    if body and all(len(row) == extent == len(header) + 1 for _, row, extent in body) and len(body) > 1:
        header = ["", *header]  # R leaves the row names' column without a heading
    width = len(header)
    for line, _, extent in body:
        if extent > width:
            raise TextkinError(
                f"{origin}, {row_word} {line}: {extent} cells under a header of {width}. "
                "Put quotation marks around any cell that holds the separator."
            )
    padded = (row if extent == len(row) == width else row[:extent] + [""] * (width - extent) for _, row, extent in body)
    cells = np.fromiter(chain.from_iterable(padded), object, len(body) * width).reshape(len(body), width)
    names = np.array([name.strip() for name in header], object)
    kept = [column for column in range(width) if names[column] or "".join(cells[:, column]).strip()]
    frame = pd.DataFrame(cells[:, kept], [line for line, _, _ in body], pd.Index(names[kept], object), object)
    return Table(
        frame,
        origin,
        decimal_comma,
        row_word,
        tuple(Note("header", each) for each in notes),
        header_line=rows[start][0],
    )


def _extent(row: list[str]) -> int:
    """The number of cells up to the last that holds something."""
    extent = len(row)
    while extent and (not row[extent - 1] or row[extent - 1].isspace()):
        extent -= 1
    return extent


def _header_row(rows: list[tuple[int, list[str], int]]) -> int:
    """The first row that is as wide as rows usually are."""
    extents = Counter(extent for _, _, extent in rows if extent > 1)
    if not extents or (len(rows[0][1]) == 1 and extents.total() < len(rows) / 2 - 2):
        return 0
    usual = max(extents, key=lambda extent: (extents[extent], extent))
    start = next(position for position, (_, _, extent) in enumerate(rows) if extent >= usual)
    above, row = rows[start - 1][1], rows[start][1]
    is_data = sum(bool(re.fullmatch(r"[-+]?[\d.,]+([eE][-+]?\d+)?", cell)) for cell in row[1:]) > usual / 3
    if start and len(above) == usual - 1 > 1 and is_data:
        return start - 1
    return (
        start + 1
        if _heads_groups(row[:usual], [below[:usual] for _, below, _ in rows[start + 1 : start + 3]])
        else start
    )


def _heads_groups(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row has merged cells that each span some columns of the real header."""
    if len(below) < 2 or all(cell.strip() for cell in row[1:]):
        return False
    names, first = ([cell.strip() for cell in each] for each in below)
    if len(set(names) - {""}) < len(row) or any(len(name) > 40 or is_number(name) for name in names):
        return False
    return any(map(is_number, first)) or not _USUAL_NAMES.isdisjoint(map(folded, names))


def _rows_of_types(rows: list[list[str]]) -> int:
    """How many rows under the header say what the columns hold, as those of Orange, R and Qualtrics do."""
    for count, row in enumerate(rows[:2], 1):
        if row[0].startswith('{"ImportId"'):
            return count
    filled = ([folded(cell).strip("<>") for cell in row if cell.strip()] for row in rows[:2])
    return (
        len(list(takewhile(lambda cells: len(rows) > 1 and _TYPES.issuperset(cells), filled)))
        if rows and len(rows[0]) > 1
        else 0
    )
