"""Commands about shared wording: passages, and copies of whole texts."""

import shutil
from collections.abc import Iterator
from typing import TYPE_CHECKING

from click import Option

import textkin as tk
from textkin.cli.command import command
from textkin.cli.job import Job, Shown
from textkin.core import parsers
from textkin.core.errors import TextkinError
from textkin.core.recipe import parse_as
from textkin.core.settings import Stage
from textkin.core.wording import plural

if TYPE_CHECKING:
    import pandas as pd

    from textkin.borrowing.reuse import Reuse

_TOP, _WORDS_SHOWN, _WIDEST = 10, 200, 160


@command(
    Stage.COUNTING,
    "books/ -o reuse.html\nessays/ --against sources/ -o passages.csv\nbooks/ --only A41955,A48797 -o dots.png",
    Option(["--against"], metavar="SOURCE", help="Look for passages between the source and these other texts."),
    Option(["--only"], metavar="ID,ID", multiple=True, help="Just these texts. One alone is set against all others."),
    Option(["--min-words"], metavar="N", type=int, help="Leave out shorter passages."),
    Option(["--alignment"], is_flag=True, help="Add the table alignment, with every passage word by word."),
    Option(["--top"], metavar="N", type=int, help="How many pairs and passages to print. 0 is all; 10 if not given."),
)
def reuse(job: Job, top: int | None, **options: object) -> Shown:
    """Show where texts quote, reprint or rewrite each other.

    The tables are table (the passages), pairs, edges, families, boilerplate and weak. A chart is one pair's dot plot.
    """
    if top is not None and job.format != "table":
        raise TextkinError(f"--top would not be used: it is for the terminal, and not for {job.format}. Leave it out.")
    most = _TOP if top is None else parse_as("top", parsers.whole(0), top) or None
    result = job.run(tk.reuse, **options)
    return Shown(result, sections=list(_printed(result, most)) if job.format == "table" else ())


def _printed(result: Reuse, most: int | None) -> Iterator[str | pd.DataFrame]:
    from textkin.borrowing.showing import exhibits, one_of_each_family, summary
    from textkin.writing.columns import LEGEND, side_by_side

    shown, width = one_of_each_family(result), min(shutil.get_terminal_size((120, 0)).columns, _WIDEST)
    yield summary(result)
    if len(shown):
        yield from ["", result.pairs[:most], LEGEND]
    for exhibit in exhibits(result, shown[:most], _WORDS_SHOWN):
        yield from ["", exhibit.title, *side_by_side(exhibit.sides, exhibit.runs, width), *exhibit.notes]
    if most and max(len(shown), len(result.pairs)) > most:
        yield from ["", f"These are the first {most:,}. For more, give --top N, or -o reuse.html."]
    if len(result.weak):
        yield from ["", f"Weak matches, which chance could give: {len(result.weak):,}. See them with -o reuse.html."]


@command(
    Stage.COUNTING,
    "letters/\nreviews.csv --kept -o distinct.csv",
    Option(["--threshold"], metavar="X", help="The least share of words in common, 0.3 to 1. 0.8 if not given."),
    Option(["--kept"], is_flag=True, help="Give the source's table, with one text of each group kept."),
)
def duplicates(job: Job, **options: object) -> Shown:
    """Group the texts that are copies or near copies, or contain one another."""
    table = job.run(tk.duplicates, **options)
    if options["kept"]:
        return Shown(table, f"{len(table):,} kept", essential=1)
    heading = f"{plural(table['group'].nunique(), 'group')}, {(~table['keep']).sum():,} to leave out"
    return Shown(table, heading, sections=[table if len(table) else "No text has a copy."])


COMMANDS = [reuse, duplicates]
