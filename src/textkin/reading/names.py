"""Metadata from ids: subfolders, stylo's `author_title` names, and the user's own pattern."""

import re

import pandas as pd

from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.wording import listing, option, plural
from textkin.reading.values import typed


def metadata_of_names(index: pd.Index, pattern: str | None, of_rows: bool) -> pd.DataFrame:
    ids = list(map(str, index.tolist()))
    columns: dict[str, list[str | None]] = {}
    has_slashes = "/" in "".join(ids)
    if has_slashes and any(re.match(r"[^/<:]+/[^/]", each) for each in ids):
        columns["folder"] = [each.partition("/")[0] if "/" in each else None for each in ids]
    names = [each.rpartition("/")[2] for each in ids] if has_slashes else ids
    if not pattern:
        if all("_" in name for name in names) and not (of_rows and _is_one_series(names)):
            columns["author"] = [name.partition("_")[0] for name in names]
        return pd.DataFrame(columns, index)
    rule, fields = _compile(pattern)
    matches = [rule.fullmatch(each) for each in (ids if "/" in pattern else names)]
    missed = [each for each, match in zip(ids, matches, strict=True) if not match]
    if len(missed) == len(ids):
        raise TextkinError(
            f"{option('name_pattern', pattern)} fits no name. The names look like this: {listing(ids, 3)}."
        )
    if missed:
        notice(f"{option('name_pattern', pattern)} does not fit {plural(len(missed), 'name')}: {listing(missed)}.")
    frame = pd.DataFrame(columns, index)
    for group, name in enumerate(fields, 1):
        frame[name] = typed(pd.Series([match[group] if match else None for match in matches], index, object))
    return frame


def _is_one_series(names: list[str]) -> bool:
    """Such as review_001 and review_002, which as a table's ids name nobody."""
    series = names[0].partition("_")[0]
    return all(name.startswith(f"{series}_") and name[len(series) + 1 :].isdecimal() for name in names)


def _compile(pattern: str) -> tuple[re.Pattern[str], list[str]]:
    parts = re.split(r"\{([^{}]+)\}", re.sub(r"(?<=\})\.[A-Za-z]\w{1,4}$", "", pattern))  # ids have no extension
    if len(parts) == 1:
        raise TextkinError(f"{option('name_pattern', pattern)} names no column. Write it as '{{author}}_{{title}}'.")
    return re.compile("([^/]+?)".join(map(re.escape, parts[::2]))), parts[1::2]
