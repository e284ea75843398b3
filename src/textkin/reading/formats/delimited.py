"""CSV and its relatives, as people and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from textkin.core.errors import TextkinError
from textkin.core.recipe import Recipe
from textkin.reading.decoding import decode
from textkin.reading.files import LARGEST_FILE, File
from textkin.reading.grid import Table, table_of_rows

_SEPARATORS = "\t;|,"  # on a tie the rarer wins, since commas also stand inside cells


def read_delimited(file: File, recipe: Recipe) -> Table:
    stream = io.TextIOWrapper(io.BytesIO(decode(file.read(), file.path, recipe.encoding).utf8), "utf-8", newline="")
    csv.field_size_limit(LARGEST_FILE)
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', stream.readline(20)):
        separator, skipped = declared[1], 1
    else:
        separator, skipped = max(_SEPARATORS, key=lambda each: _regularity(stream, each)), 0
        if _regularity(stream, separator) < 0.5:
            separator = "\t" if file.suffix in (".tsv", ".tab") else ","
    stream.seek(0)
    rows = islice(_rows(stream, separator, file.path), skipped, None)
    return table_of_rows(list(rows), file.path, decimal_comma=separator == ";")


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


def _rows(stream: io.TextIOWrapper, separator: str, origin: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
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
