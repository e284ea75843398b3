"""XLSX and Parquet."""

import datetime
import io
from collections.abc import Iterable
from itertools import chain
from typing import Any, BinaryIO

import pandas as pd

from textkin.core.errors import TextkinError, extra
from textkin.reading.grid import cell_text
from textkin.writing.data import plain_rows

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_575, 16_384, 32_767
_OPTIONS = {"in_memory": True, "nan_inf_to_errors": True, "default_date_format": "yyyy-mm-dd"}


def write_xlsx(sheets: dict[str, pd.DataFrame], stream: BinaryIO) -> None:
    import xlsxwriter

    # If a write of its own fails, XlsxWriter wraps the OSError and leaves a zip open on the stream.
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, _OPTIONS) as book:
        for name, frame in sheets.items():
            _fill(book.add_worksheet(name), frame, book.add_format({"bold": True}))
    stream.write(content.getbuffer())


def _fill(sheet: Any, frame: pd.DataFrame, bold: Any) -> None:
    if len(frame) > MOST_ROWS or frame.shape[1] > MOST_COLUMNS:
        raise TextkinError(
            f"A table of {len(frame):,} × {frame.shape[1]:,} does not fit in a sheet. Write CSV or Parquet."
        )
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(frame.columns):
        sheet.write_string(0, column, str(name), bold)
    for number, row in enumerate(plain_rows(frame, _text), 1):
        for column, value in enumerate(row):
            # A string written as a string is never a formula or a link.
            if isinstance(value, str):
                sheet.write_string(number, column, value)
            elif value is not None:
                sheet.write(number, column, value)


def _text(value: object) -> object:
    text = ", ".join(map(str, value)) if isinstance(value, list) else value
    if text is None or isinstance(text, int | float):
        return text
    if type(text) is datetime.date and text.year >= 1900:  # Excel has no earlier day
        return text
    if len(str(text)) > LONGEST_CELL:
        raise TextkinError(f"A cell has more than the {LONGEST_CELL:,} characters that Excel holds. Write CSV.")
    return str(text)


def write_parquet(frames: Iterable[pd.DataFrame], stream: BinaryIO) -> None:
    arrow, parquet = (extra(module, "parquet", "Writing Parquet") for module in ("pyarrow", "pyarrow.parquet"))
    tables = (arrow.Table.from_pandas(_of_one_type_each(frame), preserve_index=False) for frame in frames)
    first = next(tables)
    with parquet.ParquetWriter(stream, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def _of_one_type_each(frame: pd.DataFrame) -> pd.DataFrame:
    frame = frame.set_axis(list(map(str, frame.columns)), axis=1)
    for name in [name for name, kind in frame.dtypes.items() if kind == "object"]:
        is_mixed = pd.api.types.infer_dtype(frame[name]) in ("mixed", "mixed-integer")
        if is_mixed and not all(isinstance(cell, list) for cell in frame[name].dropna()):
            frame[name] = frame[name].map(cell_text, na_action="ignore")
    return frame
