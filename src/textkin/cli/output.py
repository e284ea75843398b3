"""Send a command's result to standard output or to a file."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import nullcontext

from textkin.cli.job import Shown
from textkin.core.atomic import check_target, replacing
from textkin.core.errors import TextkinError
from textkin.core.wording import printable, suggestion
from textkin.writing.formats import BINARY_FORMATS, CHART_FORMATS


def check_output(format: str, output: str | None, inputs: list[str]) -> None:
    if output:
        check_target(output, inputs)
    elif format in (*BINARY_FORMATS, *CHART_FORMATS) and sys.stdout.isatty():
        raise TextkinError(f"--format {format} is not for a terminal. Add -o FILE.")


def show(command: str, shown: Shown, format: str, table: str | None, output: str | None) -> None:
    from textkin.core.results import Study
    from textkin.writing.data import write_document
    from textkin.writing.write import write_to

    if table is not None:
        tables = shown.data.tables() if isinstance(shown.data, Study) else {"table": shown.data}
        if (name := table.replace("-", "_")) not in tables:
            raise TextkinError(f"This result has no table {table!r}. {suggestion(table, tables)}")
        shown = Shown(tables[name], shown.heading)
    with replacing(output) if output else nullcontext(sys.stdout.buffer) as stream:
        if format == "table":
            width = shutil.get_terminal_size().columns if stream.isatty() else None
            stream.writelines(f"{line}\n".encode(errors="replace") for line in _lines(command, shown, width))
        elif format == "json" and shown.as_json is not None:
            write_document(shown.as_json, stream)
        else:
            write_to(stream, shown.data if shown.drawn is None or format not in CHART_FORMATS else shown.drawn, format)
        stream.flush()


def _lines(command: str, shown: Shown, width: int | None) -> Iterator[str]:
    from textkin.reading.own_output import TABLE_HEADING
    from textkin.writing.terminal import table_lines
    from textkin.writing.write import as_table

    yield TABLE_HEADING.format(command=command) + printable(shown.heading)
    after_text = False
    for section in [*(shown.sections or [shown.data]), *filter(None, [shown.footer])]:
        if not after_text:
            yield ""
        after_text = isinstance(section, str)
        yield from [printable(section)] if after_text else table_lines(as_table(section), shown.essential, width)
