"""Numbers and dates in cells, however they are spelled."""

import datetime
import re
import unicodedata
import warnings
from collections.abc import Sequence

import dateutil.parser
import numpy as np
import pandas as pd

from textkin.core.arrays import Array
from textkin.core.errors import TextkinError

MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "-", "–", "—", "?"})
_NUMBER = re.compile(r"[-+−(]?[$€£]? ?(\d[\d.,' \u00a0\u202f]*|[.,]\d+)([eE][-+]?\d+)? ?[%$€£]?\)?")
_POINT_STYLE = re.compile(r"-?(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?([eE][-+]?\d+)?")
_COMMA_STYLE = re.compile(r"-?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?([eE][-+]?\d+)?")
_DECORATION = str.maketrans("−(", "--", "+)$€£%' \u00a0\u202f")
_NEW_YEAR = datetime.datetime(2000, 1, 1)  # for the parts that a date lacks
# French, German, Dutch, Spanish, Portuguese, Italian and Polish, without accents.
_MONTHS = {
    "Jan": "janv(ier)?|januari?|janner|enero|janeiro|gennaio|stycz(en|nia)",
    "Feb": "fevr(ier)?|februari?|febrero|fevereiro|febbraio|lut(y|ego)",
    "Mar": "mars|marz|maart|mar[zc]o|marzec|marca",
    "Apr": "avr(il)?|abril|aprile|kwiecien|kwietnia",
    "May": "mai|mei|mayo|maio|maggio|maja?",
    "Jun": "juin|juni|junio|junho|giugno|czerw(iec|ca)",
    "Jul": "juil(let)?|juli|julio|julho|luglio|lip(iec|ca)",
    "Aug": "aout|augustus|agosto|sierp(ien|nia)",
    "Sep": "septembre|sep?tiembre|setembro|settembre|wrzes(ien|nia)",
    "Oct": "octobre|okt(ober)?|octubre|outubro|ottobre|pazdziernika?",
    "Nov": "novembr[eo]|noviembre|listopada?",
    "Dec": "decembre|dez(ember|embro)?|dici?embre|grud(zien|nia)",
}
_ERA = re.compile(
    r"(?<![^\W\d])(?:(?P<before>B\.? ?C\.?(?: ?E)?|av\. ?J\.?-? ?C|v\. ?Chr|a\. ?C|p\.n\.e)"
    r"|A\.? ?D|C\.?E|apr?\. ?J\.?-? ?C|n\. ?Chr|d\. ?C|n\.e)\b"
)
_BARE_YEAR = re.compile(r"(?<!\d)\d{1,4}(?!\d|\.? (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|, \d)")
_CENTURY = re.compile(r"\d(?:st|nd|rd|th|er?)\b|cent|siècle|Jh|Jahrh|sec\.|siglo|wiek", re.IGNORECASE)
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([-/.]) ?(\d{1,2})[-/.] ?\d{2,4}\b")


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def numbers(cells: Sequence[str], origin: str, decimal_comma: bool = False) -> Array:
    """The cells' values, NaN where there is none. All the cells share one decimal mark.

    `decimal_comma` settles cells such as 1,234 when no other cell does.
    """
    if not decimal_comma:
        try:
            return np.array(cells, np.float64)
        except ValueError:
            pass
    bare = {cell: cell.strip().translate(_DECORATION) for cell in set(cells) if is_number(cell)}
    by_point = {cell for cell, digits in bare.items() if _POINT_STYLE.fullmatch(digits)}
    by_comma = {cell for cell, digits in bare.items() if _COMMA_STYLE.fullmatch(digits)}
    if by_point == by_comma:
        with_comma = sorted(cell for cell in by_comma if "," in cell)
        with_point = sorted(cell for cell in by_comma if "." in cell)
        if unclear := with_point if decimal_comma else with_comma:
            raise TextkinError(
                f"{origin}: {unclear[0].strip()!r} may have decimals or thousands. "
                "Save the table with decimal points, no thousands separators, and commas between its cells."
            )
    else:
        decimal_comma = len(by_comma) > len(by_point)
    marks = str.maketrans(",", ".", ".") if decimal_comma else str.maketrans("", "", ",")
    values = {cell: float(bare[cell].translate(marks)) for cell in (by_comma if decimal_comma else by_point)}
    return np.array([values.get(cell, np.nan) for cell in cells], np.float64)


def typed(column: pd.Series, decimal_comma: bool = False) -> pd.Series:
    """A column of text as metadata: blanks are missing, and a column of plain numbers is numeric."""
    cells = [cell.strip() if isinstance(cell, str) else cell for cell in column.tolist()]
    distinct = {cell for cell in cells if isinstance(cell, str)}
    if not distinct:
        return column.infer_objects()
    # 007 is a code, and a very long number would lose digits.
    plain = r"-?(0|[1-9]\d{0,14})" + (r"(,\d+)?" if decimal_comma else r"(\.\d+)?")
    filled = distinct - MISSING
    is_plain = filled and all(re.fullmatch(plain, cell) for cell in filled) and list not in map(type, cells)
    if is_plain and not _are_numbered_parts(filled):
        values = pd.to_numeric(pd.Series([_with_point(cell) for cell in cells], column.index, object), errors="coerce")
        return values.astype("Int64") if (values.dropna() % 1 == 0).all() else values
    return pd.Series([None if isinstance(cell, str) and not cell else cell for cell in cells], column.index)


def numbers_as_written(cells: Sequence[str], origin: str) -> Array:
    """Of a column that `typed` left as text. It does so with 1.200 where that may be a thousand and two hundred."""
    return numbers(cells, origin, decimal_comma=not any("," in cell for cell in cells))


def amounts(cells: Sequence[str]) -> Array | None:
    """The values of a column of numbers that are not all plain, as 1,200 or 5% are. None if it may hold codes."""
    filled = set(cells) - MISSING
    if not all(map(is_number, filled)) or any(re.match(r"0\d|\d{16}", cell) for cell in filled):
        return None
    if _are_numbered_parts({cell for cell in filled if "," not in cell}):
        return None
    try:
        return numbers_as_written(cells, "")
    except TextkinError:  # decimals or thousands
        return None


def _are_numbered_parts(cells: set[str]) -> bool:
    """As sections are, where 1.10 follows 1.9. Prices have their zeros in every cell."""
    decimals = {found[1] for cell in cells if (found := re.search(r"[.,](\d+)", cell))}
    return len(set(map(len, decimals))) > 1 and any(each.endswith("0") and int(each) for each in decimals)


def _with_point(cell: object) -> object:
    return cell.replace(",", ".") if isinstance(cell, str) else cell


def dates(cells: Sequence[str], origin: str) -> pd.Series:
    """The cells' calendar days as written, NaT where there is none."""
    distinct = sorted(set(cells))
    pairs = [(int(m[1]), int(m[3]), m[2], cell) for cell in distinct if (m := _DAY_AND_MONTH.match(cell))]
    day_first = any(first > 12 or mark == "." for first, _, mark, _ in pairs)
    month_first = any(second > 12 for _, second, _, _ in pairs)
    unclear = [cell for first, second, _, cell in pairs if first != second]
    if day_first and month_first:
        raise TextkinError(
            f"{origin}: some dates have the day first, and some the month first. Write them as 1999-12-31."
        )
    if unclear and day_first == month_first:
        raise TextkinError(
            f"{origin}: the date {unclear[0]!r} may have the day or the month first. Write dates as 1999-12-31."
        )
    days = {cell: _day(cell, day_first and bool(_DAY_AND_MONTH.match(cell))) for cell in distinct}
    return pd.Series([days[cell] for cell in cells], dtype="datetime64[s]")


def _day(cell: str, day_first: bool) -> np.datetime64:
    if re.fullmatch(r"[1-6]\d{4}(\.\d+)?", cell):  # a spreadsheet's day number
        return np.datetime64("1899-12-30") + np.timedelta64(int(cell[:5]), "D")
    if early := early_year(cell):  # the parser knows no such years, so it gets the day in another
        day = _day(
            _ERA.sub("", re.sub(rf"\b{abs(early)}\b(?!.*\b{abs(early)}\b)", "2001", cell)).strip(" ."), day_first
        )
        is_read = str(day).startswith("2001")
        return np.datetime64(f"{early:05}{str(day)[4:] if is_read else ''}", "D")
    if re.search(r"\d{4}", cell):  # without a century, a date is a guess
        try:
            with warnings.catch_warnings(action="ignore"):
                is_iso = re.match(r"\d{4}-\d\d-\d\d", cell)
                # Before its third release, pandas cannot hold a day before 1677.
                written = (
                    cell if is_iso else dateutil.parser.parse(_in_english(cell), default=_NEW_YEAR, dayfirst=day_first)
                )
            return np.datetime64(str(written)[:10], "D")
        except ValueError, OverflowError:
            if year := year_in(cell):
                return np.datetime64(year, "D")
    return np.datetime64("NaT", "D")


def _in_english(date: str) -> str:
    """With the month's name of another language replaced."""
    plain = unicodedata.normalize("NFKD", date.lower()).encode("ascii", "ignore").decode()
    for month, pattern in _MONTHS.items():
        if re.search(rf"\b(?:{pattern})\b", plain):
            return " ".join([month, *re.findall(r"\d+", plain)[:2]])
    return date


def year_in(cell: str) -> str | None:
    """The first year in a cell such as '[1666?]' or '3 May 1850'."""
    found = re.search(r"(?<!\d)[012]\d{3}(?!\d)", cell)
    return found[0] if found else None


def early_year(cell: str) -> int | None:
    """The first year in a cell such as 'c. 58–50 BC', 'AD 79' or '25 December 800'. Negative before the era."""
    if after_a_month := re.fullmatch(r"(?:\d\d?\w*\.? )[^\W\d]{3,}\.?,? (\d{3})|[^\W\d]{3,}\.? \d\d?, (\d{3})", cell):
        return int(after_a_month[1] or after_a_month[2])
    if not (era := _ERA.search(cell)) or not (year := _BARE_YEAR.search(cell)) or _CENTURY.search(cell):
        return None
    return -int(year[0]) if era["before"] else int(year[0])


def year_of(cell: str) -> int | None:
    found = early_year(cell) or year_in(cell)
    return int(found) if found else None


def precision_of(date: str) -> str:
    """Whether a date names a day, a month or just a year: D, M or Y."""
    bare = _ERA.sub("", date)
    return "YMD"[min(len(re.findall(r"\d+|[^\W\d]{3,}", bare)), 3) - 1]
