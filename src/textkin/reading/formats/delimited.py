"""CSV and its relatives, as people and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile, islice
from typing import Literal

import numpy as np
import pandas as pd

from textkin.core.errors import TextkinError
from textkin.core.formulas import may_hold_guards, unguarded
from textkin.core.settings import Reading
from textkin.reading.decoding import decode_file
from textkin.reading.files import LARGEST_FILE, File
from textkin.reading.grid import Table, find_name, table_of_rows
from textkin.reading.numbers import numeric_columns
from textkin.reading.remarks import Note

_OF_ZOTERO = ("Key", "Item Type", "Title", "Abstract Note")
_SAMPLE = 20  # rows
_SEPARATORS = "\t;|,"  # on a tie the rarer wins, since commas also stand inside cells


def read_delimited(file: File, reading: Reading) -> Table:
    table, notes = _table(file, reading)
    table = replace(table, notes=(*notes, *table.notes))
    return _of_zotero(table) if all(find_name(name, table.names) for name in _OF_ZOTERO) else table


def _table(file: File, reading: Reading) -> tuple[Table, tuple[Note, ...]]:
    decoded = decode_file(file, reading)
    stream, notes = io.TextIOWrapper(io.BytesIO(decoded.utf8), "utf-8", newline=""), decoded.notes
    is_guarded = may_hold_guards(decoded.utf8)
    del decoded
    csv.field_size_limit(LARGEST_FILE)
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', stream.readline(20)):
        separator, skipped = declared[1], 1
    else:
        regularity = {each: _regularity(stream, each) for each in _SEPARATORS}
        separator, skipped = max(regularity, key=regularity.__getitem__), 0
        if regularity[separator] < 0.5:
            separator = "\t" if file.suffix in (".tsv", ".tab") else ","
    if is_literal := separator == "\t" and _has_literal_quotes(stream):
        notes += (Note("quotation marks", "each line is taken as a row, with its quotation marks as part of the text"),)
    stream.seek(0)
    rows: Iterator[tuple[int, list[str]]] = islice(_rows(stream, separator, file.path, is_literal), skipped, None)
    guarded: list[str] = []
    if is_guarded:
        rows = _without_guards(rows, guarded)
    is_plain = separator != ";" and not reading.id_column and not is_guarded
    with stream:  # closing it frees the file's bytes before the table is built
        numbered = list(islice(rows, _SAMPLE))
        if reading.features == "columns" and len(numbered) == _SAMPLE and is_plain:
            content = stream.buffer.getvalue()
            if table := _of_plain_numbers(content, separator, table_of_rows(numbered, file.path)):
                return table, notes
        numbered += rows
    if guarded:
        detail = f"the apostrophe before cells such as {guarded[0][:20]!r} was dropped, as it only marks them as text"
        notes += (Note("apostrophes", detail),)
    return table_of_rows(numbered, file.path, decimal_comma=separator == ";"), notes


def _without_guards(rows: Iterator[tuple[int, list[str]]], guarded: list[str]) -> Iterator[tuple[int, list[str]]]:
    """The cells that had one are added to `guarded`."""
    for line, row in rows:
        plain = list(map(unguarded, row))
        guarded += [cell for cell, own in zip(row, plain, strict=True) if cell != own]
        yield line, plain


def _has_literal_quotes(stream: io.TextIOWrapper) -> bool:
    """Plain TSV has no quoting: every line has the same tabs, and to obey its quotation marks would spoil that."""
    stream.seek(0)
    lines = list(dropwhile(lambda line: "\t" not in line, (line for line in stream if line.strip())))
    if len({line.count("\t") for line in lines}) != 1:
        return False
    cells = (cell for line in lines if '"' in line for cell in line.rstrip("\r\n").split("\t"))
    return any(cell.startswith('"') and not re.fullmatch(r'"(?:[^"]|"")*+"', cell) for cell in cells)


def _of_zotero(table: Table) -> Table:
    """Its attachments are paths on the user's computer, and no facts about the texts."""
    own = {
        name: find_name(name, table.names)
        for name in (*_OF_ZOTERO, "File Attachments", "Publication Year", "Manual Tags")
    }
    cells = table.cells.drop(columns=[own["File Attachments"]], errors="ignore")
    cells = cells.rename(columns={own["Publication Year"]: "year", own["Manual Tags"]: "tags"})
    return replace(table, cells=cells, text_columns=(own["Title"], own["Abstract Note"]))


def _of_plain_numbers(content: bytes, separator: str, start: Table) -> Table | None:
    """The whole table by pandas' far faster parser, if it is one row a line of labels and plain numbers."""
    if not len(start.cells):
        return None
    is_numeric, line = numeric_columns(start), start.cells.index[0]
    as_text = {position: str for position, numeric in enumerate(is_numeric) if not numeric or not position}
    options = {"header": None, "skiprows": line - 1, "na_filter": False, "skip_blank_lines": False, "low_memory": False}
    try:
        cells = pd.read_csv(io.BytesIO(content), sep=separator, converters=as_text, skipinitialspace=True, **options)
    except ValueError:
        return None
    kinds = [dtype.kind in "if" or position in as_text for position, dtype in enumerate(cells.dtypes)]
    line_ends = np.count_nonzero(np.frombuffer(content.rstrip(), np.uint8) == ord("\n"))
    if cells.shape != (line_ends + 2 - line, len(is_numeric)) or not all(kinds):
        return None
    cells = cells.copy()  # which joins its columns into a few blocks, so that later steps need not visit each
    return replace(start, cells=cells.set_axis(start.cells.columns, axis=1).set_axis(cells.index + line))


def _regularity(stream: io.TextIOWrapper, separator: str) -> float:
    """The share of the first rows that this separator cuts into one same number of cells."""
    stream.seek(0)
    rows = csv.reader(stream, delimiter=separator, skipinitialspace=True)
    widths = [len(row) for row in islice((row for row in rows if any(row)), 40)]
    cut = Counter(width for width in widths if width > 1)
    if not cut:
        return 0
    width, rows_cut = cut.most_common(1)[0]
    return rows_cut / (len(widths) - min(widths.index(width), 4) * 0.9)  # a title above hardly counts


def _rows(stream: io.TextIOWrapper, separator: str, origin: str, is_literal: bool) -> Iterator[tuple[int, list[str]]]:
    quoting: Literal[0, 3] = csv.QUOTE_NONE if is_literal else csv.QUOTE_MINIMAL
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True, quoting=quoting)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise TextkinError(
            f"{origin}, line {line}: a cell opens with a quotation mark but does not end with one. "
            'Close it, and double any quotation mark inside the cell ("").'
        ) from None
