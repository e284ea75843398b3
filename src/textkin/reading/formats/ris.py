"""RIS bibliographies, as Zotero and library catalogs export them: one document for each record."""

from typing import Any

import pandas as pd
import rispy

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.reading.decoding import decode_file
from textkin.reading.files import File
from textkin.reading.grid import Table
from textkin.reading.values import year_in

# Each column, and the library's names for the tags that may hold it.
_COLUMNS = {
    "title": ("title", "primary_title"),
    "abstract": ("abstract", "notes_abstract"),
    "author": ("authors", "first_authors"),
    "year": ("year", "publication_year", "date"),
    "journal": ("journal_name", "secondary_title"),
    "type": ("type_of_reference",),
    "doi": ("doi",),
}


def read_ris(file: File, reading: Reading) -> Table:
    decoded = decode_file(file, reading)
    text = decoded.with_newlines
    try:
        records = rispy.loads(text)
    except (ValueError, LookupError, TypeError, AttributeError, rispy.parser.ParseError) as error:
        raise TextkinError(f"{file.path} is not usable RIS: {error}. Export it anew.") from None
    if not records or len(records) != text.startswith("TY  -") + text.count("\nTY  -"):
        raise TextkinError(f"{file.path} is not usable RIS: each record must run from TY to ER. Export it anew.")
    columns = {column: _column(records, tags) for column, tags in _COLUMNS.items()}
    columns["year"] = [year_in(date or "") for date in columns["year"]]
    columns["tags"] = [record.get("keywords") for record in records]
    cells = pd.DataFrame(columns, range(1, len(records) + 1), dtype=object).dropna(axis=1, how="all")
    cells.insert(0, "id", [f"{number:0{len(str(len(cells)))}}" for number in cells.index])
    return Table(cells, file.path, row_word="record", notes=decoded.notes, text_columns=("title", "abstract"))


def _column(records: list[dict[str, Any]], tags: tuple[str, ...]) -> list[Any]:
    """Each record's value under the first of these tags that it has."""
    values: list[Any] = [None] * len(records)
    for tag in tags:
        values = [value or record.get(tag) for value, record in zip(values, records, strict=True)]
    return ["; ".join(value) if isinstance(value, list) else value or None for value in values]
