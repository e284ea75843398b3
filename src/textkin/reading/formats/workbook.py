"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from dataclasses import replace

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.core.wording import listing
from textkin.reading.files import File
from textkin.reading.formats.archives import opened_zip
from textkin.reading.grid import Table, cell_text, table_of_rows

MOST_CELLS = 50_000_000  # in the rectangle that a sheet's cells span


def read_workbook(file: File, reading: Reading) -> Table:
    if file.read(2) == b"PK":
        with opened_zip(file, "a workbook") as archive:
            _check_span(archive, file.path)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.read()))
        of_cells = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        sheets = {each.name: book.get_sheet_by_name(each.name, load_merged_cells=True) for each in of_cells}
    except CalamineError as error:
        raise TextkinError(f"{file.path} cannot be read as a workbook: {error}. Save it anew as .xlsx.") from None
    # A cover sheet or a page of notes may come before the data.
    visible = [each.name for each in of_cells if each.visible == SheetVisibleEnum.Visible]
    if not visible:
        raise TextkinError(f"{file.path} shows no sheet of cells. Unhide the one with the table.")
    name = max(visible, key=lambda name: sheets[name].height * sheets[name].width)
    others = [other for other, sheet in sheets.items() if other != name and sheet.height]
    rows = sheets[name].to_python(skip_empty_area=False)
    # A cell that is merged down several rows holds for each of them.
    for (top, column), (bottom, last) in sheets[name].merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1] if column == last else ():
            row[column : column + 1] = rows[top][column : column + 1]
    numbered = [
        (number, [cell if type(cell) is str else cell_text(cell) for cell in row]) for number, row in enumerate(rows, 1)
    ]
    values = {
        number: {text: _whole(cell) for text, cell in zip(texts, row, strict=True) if type(cell) is not str}
        for (number, texts), row in zip(numbered, rows, strict=True)
    }
    table = replace(table_of_rows(numbered, file.path, row_word="row"), values=values)
    return (
        table.noting("left out", f"the largest visible sheet, {name!r}, is read, and not {listing(others)}")
        if others
        else table
    )


def _whole(cell: object) -> object:
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53 else cell


def _check_span(archive: zipfile.ZipFile, origin: str) -> None:
    """Two far corners make a tiny file, and the reader would allocate everything between them."""
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            markup = archive.read(name)
            wide = set(re.findall(rb'<c r="([A-Z]{2,3})\d', markup)) or {b"Z"}
            columns = max(
                sum((letter - 64) * 26**place for place, letter in enumerate(reversed(each))) for each in wide
            )
            last = re.match(rb'<c r="[A-Z]+(\d+)', markup[max(markup.rfind(b'<c r="'), 0) :])
            if last and columns * int(last[1]) > MOST_CELLS:
                raise TextkinError(f"{origin} has a sheet that spans over {MOST_CELLS:,} cells. Save it as CSV.")
