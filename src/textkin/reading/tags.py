"""Tags in metadata."""

import re
from typing import Any

import numpy as np
import pandas as pd

from textkin.reading.grid import cell_text, find_name, folded

TAG_COLUMNS = ("tags", "tag", "categories", "category", "keywords")
UNTAGGED = "X"  # the part of speech of a word that has none, as in Universal Dependencies


def tags_in(cell: Any) -> list[str]:
    """The tags of a list, or of a string that parts them by commas, semicolons or bars."""
    if not isinstance(cell, list | tuple | set | np.ndarray):
        text = cell_text(cell).strip()
        is_list = text.startswith("[") and text.endswith("]")  # as pandas writes one
        cell = [part.strip().strip("'\"") for part in text[1:-1].split(",")] if is_list else re.split("[,;|]", text)
    return [tag for item in cell if (tag := " ".join(cell_text(item).split()))]


def tag_sets(metadata: pd.DataFrame) -> list[list[str]]:
    """Each document's distinct tags, in lower case."""
    names = [found for name in TAG_COLUMNS if (found := find_name(name, metadata.columns)) is not None]
    columns = [metadata[name].tolist() for name in names] or [[None] * len(metadata)]
    return [sorted({folded(tag) for cell in cells for tag in tags_in(cell)}) for cells in zip(*columns, strict=True)]


def as_one_word(tag: str) -> str:
    """A part of speech such as `#n1-nn` or `PRP$` as it must be to count as one word."""
    return re.sub(r"\W+", "_", tag.replace("$", "S")).strip("_") or "PUNCT"
