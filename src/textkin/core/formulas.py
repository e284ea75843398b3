"""A spreadsheet runs a CSV cell that looks like a formula. An apostrophe in front keeps it text."""

import re

GUARD = "'"
_FORMULA = re.compile(r"\s*[=+\-@].|[\t\r]", re.DOTALL)
_NUMBER = re.compile(r"[-+]?[\d.,]+")
_GUARDED = re.compile(rb"'[=+\-@]")


def is_formula(cell: str) -> bool:
    return bool(_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)


def may_hold_guards(content: bytes) -> bool:
    return _GUARDED.search(content) is not None


def unguarded(cell: str) -> str:
    """The cell as it was before it was written. One that also ends with an apostrophe is taken for a quotation."""
    return cell[1:] if cell.startswith(GUARD) and not cell.endswith(GUARD) and is_formula(cell[1:]) else cell
