"""Send a command's result to standard output or to a file."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO

from textkin.cli.job import Shown, width_of
from textkin.core.atomic import check_target, replacing
from textkin.core.errors import TextkinError
from textkin.core.wording import printable, printable_lines, suggestion
from textkin.writing.formats import BINARY_FORMATS, CHART_FORMATS

if TYPE_CHECKING:
    from textkin.core.method import Method


def check_output(format: str, output: str | None, recipe: str | None) -> None:
    """What can be refused before the work."""
    for path in filter(None, [output, recipe]):
        check_target(path)
    if output and recipe and os.path.realpath(output) == os.path.realpath(recipe):
        raise TextkinError("-o and --save-recipe name the same file. Give each its own.")
    if not output and format in (*BINARY_FORMATS, *CHART_FORMATS) and sys.stdout.isatty():
        raise TextkinError(f"--format {format} is not for a terminal. Add -o FILE.")


def deliver(shown: Shown, ran: Method, format: str, table: str | None, output: str | None, recipe: str | None) -> None:
    """Write the result, and then its recipe. Nothing is written if either would replace an input."""
    from textkin.core.recipe_text import recipe_text
    from textkin.counting.protect import protect, write_file

    for path in filter(None, [output, recipe]):
        protect(path, ran)
    if table is not None:
        shown = _one_table(shown, table := table.replace("-", "_"), format)
    saved = recipe and recipe_text(ran, recipe, table)
    with replacing(output) if output else _standard_output() as stream:
        _send(stream, shown, ran, format, is_file=bool(output))
    if recipe and saved:
        write_file(recipe, saved.encode(errors="backslashreplace"), ran)


def _one_table(shown: Shown, name: str, format: str) -> Shown:
    from textkin.writing.write import tables_of

    if format in (*CHART_FORMATS, "newick", "stylo", "wordlist"):
        raise TextkinError(f"--table would not be used: {format} is not a format of tables. Leave it out.")
    tables = tables_of(shown.data)
    if name not in tables:
        raise TextkinError(f"This result has no table {name!r}. {suggestion(name, tables)}")
    return Shown(tables[name], shown.heading)


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    try:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except OSError as error:
        if error.errno == errno.EPIPE:  # a reader such as `head` has had enough
            raise
        raise TextkinError(f"The output cannot be written: {error.strerror}. Send it elsewhere.") from None


def _send(stream: BinaryIO, shown: Shown, ran: Method, format: str, is_file: bool) -> None:
    from textkin.writing.data import write_document
    from textkin.writing.write import write_to

    if format == "table" and isinstance(shown.data, str):
        text = shown.data if is_file else printable_lines(shown.data.removesuffix("\n") + "\n")
        stream.write(text.encode(errors="replace"))
    elif format == "table":
        stream.writelines(f"{line}\n".encode(errors="replace") for line in _lines(shown, ran, width_of(stream)))
    elif format == "json" and shown.as_json is not None:
        write_document(shown.as_json, stream)
    else:
        write_to(stream, shown.data if shown.drawn is None or format not in CHART_FORMATS else shown.drawn, format)


def _lines(shown: Shown, ran: Method, width: int | None) -> Iterator[str]:
    from textkin.reading.own_output import TABLE_HEADING
    from textkin.writing.terminal import table_lines, wrapped
    from textkin.writing.write import as_table

    heading = printable("; ".join(filter(None, [shown.heading, ran.heading])))
    yield from wrapped(TABLE_HEADING.format(command=ran.study) + heading, width)
    after_text = False
    for section in [*(shown.sections or [as_table(shown.data)]), *filter(None, [shown.footer])]:
        if not after_text:
            yield ""
        after_text = isinstance(section, str)
        if isinstance(section, str):
            yield from wrapped(printable(section), width)
        else:
            yield from table_lines(as_table(section), shown.essential, width)
