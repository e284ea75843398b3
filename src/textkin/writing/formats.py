"""The names of the output formats."""

import os

from textkin.core import parsers
from textkin.core.errors import TextkinError
from textkin.core.recipe import parse_as
from textkin.core.wording import option

CHART_FORMATS = ("png", "svg", "pdf", "html")
FORMATS = ("table", "csv", "tsv", "json", "xlsx", "parquet", *CHART_FORMATS, "newick", "stylo", "wordlist")
STREAMED_FORMATS = ("csv", "tsv", "json", "parquet")
BINARY_FORMATS = ("xlsx", "parquet", "png", "pdf")
_BY_ENDING = {"nwk": "newick", "tre": "newick", "htm": "html"}
_BY_FILE_NAME = {"table_with_frequencies.txt": "stylo", "wordlist.txt": "wordlist"}


def format_for(named: str | None, path: str | None) -> str:
    if named:
        return parse_as("format", parsers.one_of(FORMATS), named)
    name = os.path.basename(path or "").lower()
    ending = os.path.splitext(name)[1][1:]
    ending = _BY_ENDING.get(ending, ending)
    if ending not in (*FORMATS, "", "txt"):
        raise TextkinError(
            f"The format of {path} is not plain from its name. Add {option('format', '|'.join(FORMATS))}."
        )
    return ending if ending in FORMATS else _BY_FILE_NAME.get(name, "table")
