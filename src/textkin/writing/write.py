"""`write`: a result becomes a file, in the format that its name calls for."""

import os
import shutil
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, BinaryIO

import pandas as pd

from textkin.core.atomic import check_target, replacing
from textkin.core.errors import TextkinError
from textkin.core.results import Study
from textkin.counting.counts import Counts
from textkin.measuring.distances import DistanceBlocks
from textkin.writing import data, spreadsheets, stylo
from textkin.writing.formats import CHART_FORMATS, format_for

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


def write(result: Any, path: str | os.PathLike[str], format: str | None = None) -> None:
    """Save a result as csv, tsv, json, xlsx or parquet, or its chart as png, svg, pdf or html.

    A tree may also be `newick`, and Counts may be stylo's `stylo` table or `wordlist`.
    """
    path = os.fspath(path)
    check_target(path, getattr(result, "inputs", ()))
    chosen = format_for(format, path)
    with replacing(path) as stream:
        write_to(stream, result, "csv" if chosen == "table" else chosen)


def write_to(stream: BinaryIO, result: Any, format: str) -> None:
    if type(result).__name__ == "Report":  # not imported, for the sake of every other command's start
        if format != "html":
            raise TextkinError("A report is an HTML page. End its name with .html.")
        stream.write(result.html.encode(errors="replace"))
    elif format in CHART_FORMATS:
        from textkin.charts.draw import chart

        stream.write(chart(result).render(format))
    elif format == "newick" and isinstance(result, Study) and hasattr(result, "newick"):
        stream.write(f"{result.newick}\n".encode(errors="replace"))
    elif format == "json" and isinstance(result, Study):
        parts = result.parts()
        data.write_document(parts | {name: as_table(table) for name, table in result.tables().items()}, stream)
    elif format == "xlsx":
        tables = result.tables() if isinstance(result, Study) else {"table": result}
        spreadsheets.write_xlsx({name: as_table(table) for name, table in tables.items()}, stream)
    elif format in _OF_TABLES and isinstance(result, DistanceBlocks):
        _require_disk(stream, result.shape)
        _OF_TABLES[format](map(as_table, result), stream)
    elif format in _OF_TABLES:
        _OF_TABLES[format]([as_table(result)], stream)
    elif format in _OF_COUNTS and isinstance(result, Counts):
        _OF_COUNTS[format](result, stream)
    else:
        raise TextkinError(f"This result cannot be written as {format}. Choose from: {', '.join(_OF_TABLES)}, xlsx.")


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


def as_table(result: Any) -> pd.DataFrame:
    """The result's rows, with any row labels as a first column."""
    frame = result if isinstance(result, pd.DataFrame) else result.to_frame()
    return frame.reset_index(allow_duplicates=True) if frame.index.name else frame
