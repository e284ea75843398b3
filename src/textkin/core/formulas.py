"""A spreadsheet runs a CSV cell that looks like a formula. An apostrophe in front keeps it text."""

import re

GUARD = "'"
_FORMULA = re.compile(r"\s*[=+\-@].|[\t\r]", re.DOTALL)
_NUMBER = re.compile(r"[-+]?[\d.,]+")
_GUARDED = re.compile(rb"'[=+\-@]")


def needs_guard(cell: str) -> bool:
    """Also a cell that only looks guarded, which would otherwise lose its own apostrophe when it is read back."""
    bare = cell if cell.endswith(GUARD) else cell.lstrip(GUARD)
    return bool(_FORMULA.match(bare)) and not _NUMBER.fullmatch(bare)


def may_hold_guards(content: bytes) -> bool:
    return b"'" in content and _GUARDED.search(content) is not None  # the first test is far quicker


def unguarded(cell: str) -> str:
    """The cell as it was before it was written. One that also ends with an apostrophe is taken for a quotation."""
    return cell[1:] if cell.startswith(GUARD) and not cell.endswith(GUARD) and needs_guard(cell[1:]) else cell
