"""`write`: a result becomes a file, in the format that its name calls for."""

import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, BinaryIO

import pandas as pd

from textkin.core.atomic import replacing
from textkin.core.errors import TextkinError
from textkin.core.keywords import FilePath
from textkin.core.results import Result, Study, as_result
from textkin.counting.counts import Counts
from textkin.counting.protect import protect
from textkin.nearness.distances import DistanceBlocks
from textkin.writing import data, spreadsheets, stylo
from textkin.writing.formats import CHART_FORMATS, format_for

if TYPE_CHECKING:
    from textkin.borrowing.reuse import Reuse

_OF_TABLES: dict[str, Callable[[Iterable[pd.DataFrame], BinaryIO], None]] = {
    "csv": data.write_csv,
    "tsv": partial(data.write_csv, separator="\t"),
    "json": data.write_json,
    "parquet": spreadsheets.write_parquet,
}
_OF_COUNTS: dict[str, Callable[[Counts, BinaryIO], None]] = {
    "stylo": stylo.write_frequencies,
    "wordlist": stylo.write_wordlist,
}


def _reuse_page(result: Reuse) -> str:
    from textkin.reporting.reuse_page import reuse_page

    return reuse_page(result)


_OWN_FORMS: dict[tuple[str, str], Callable[[Any], str]] = {
    ("report", "html"): lambda report: report.html,
    ("reuse", "html"): _reuse_page,
    ("tree", "newick"): lambda tree: f"{tree.newick}\n",
    ("show", "table"): str,
}


def write(result: Result | pd.DataFrame, path: FilePath, format: str | None = None) -> None:
    """Save a result. It is written whole or not at all, and never over a file that the result was made from.

    Args:
        result: What any textkin function returned.
        path: The file to write.
        format: As the path ends, if not given: csv, tsv, json, xlsx or parquet; png, svg, pdf or html for the chart;
            newick for a tree; stylo's `stylo` table or `wordlist` for Counts.

    Example:
        >>> tk.write(tk.neighbors("examples/letters"), "neighbors.csv")
    """
    found, path = as_result(result), os.path.expanduser(path)
    if found is None and not isinstance(result, pd.DataFrame):
        raise TextkinError(f"{type(result).__name__} is no result. Give what a textkin function returned.")
    protect(path, found.ran if found else None)
    chosen = format_for(format, path)
    is_text = found is not None and found.ran.study == "show"
    with replacing(path) as stream:
        write_to(stream, result, "csv" if chosen == "table" and not is_text else chosen)


def write_to(stream: BinaryIO, result: Result | pd.DataFrame, format: str) -> None:
    if not isinstance(result, pd.DataFrame) and (content := _own_form(result, format)) is not None:
        stream.write(content.encode(errors="replace"))
    elif format in CHART_FORMATS:
        from textkin.charts.draw import chart

        stream.write(chart(result).render(format))
    elif format == "json" and isinstance(result, Study):
        parts = result.parts()
        data.write_document(parts | {name: as_table(table) for name, table in result.tables().items()}, stream)
    elif format == "xlsx":
        spreadsheets.write_xlsx({name: as_table(table) for name, table in tables_of(result).items()}, stream)
    elif format in _OF_TABLES and isinstance(result, DistanceBlocks):
        _require_disk(stream, result.shape)
        _OF_TABLES[format](map(as_table, result), stream)
    elif format in _OF_TABLES:
        _OF_TABLES[format]([as_table(result)], stream)
    elif format in _OF_COUNTS and isinstance(result, Counts):
        _OF_COUNTS[format](result, stream)
    else:
        raise TextkinError(f"This result cannot be written as {format}. Choose from: {', '.join(_OF_TABLES)}, xlsx.")


def _own_form(result: Result, format: str) -> str | None:
    """The text of a result that is more than its tables."""
    if result.ran.study == "report" and format != "html":
        raise TextkinError("A report is an HTML page. End its name with .html.")
    form = _OWN_FORMS.get((result.ran.study, format))
    return form(result) if form else None


def _require_disk(stream: BinaryIO, shape: tuple[int, int]) -> None:
    needed = 20 * shape[0] * shape[1]
    if (
        isinstance(name := getattr(stream, "name", None), str)
        and os.path.isfile(name)
        and needed > shutil.disk_usage(name).free
    ):
        raise TextkinError(
            f"A full matrix of {shape[0]:,} × {shape[1]:,} needs about {needed / 1e9:,.0f} GB of disk, "
            "which is not free. Use neighbors."
        )


def tables_of(result: Result | pd.DataFrame) -> Mapping[str, pd.DataFrame]:
    return {"table": result} if isinstance(result, pd.DataFrame) else result.tables()


def as_table(result: Result | pd.DataFrame) -> pd.DataFrame:
    """The main table, with any row labels as a first column."""
    frame = tables_of(result)["table"]
    return frame.reset_index(allow_duplicates=True) if frame.index.name else frame
