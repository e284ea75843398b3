"""The commands that make the page: as a file, or live."""

import logging
import os
import signal
import threading
from typing import Any

from click import Argument, Option

import textkin as tk
from textkin.cli.authorship import UNKNOWN
from textkin.cli.command import command
from textkin.cli.job import Job, Shown
from textkin.cli.options import GroupedCommand, shared_options
from textkin.core.errors import TextkinError
from textkin.core.settings import Stage
from textkin.reading.files import Source

TITLE = Option(["--title"], metavar="TEXT", help="The page's title. The source's name, if not given.")
BY = Option(
    ["--by"], metavar="COLUMN", help="The column that groups and colors the texts. Chosen for you if not given."
)
_SAYS_NOTHING = {"corpus", "data", "documents", "files", "text", "texts", "txt", "xml"}
_OF_A_RESULT = {"format", "output", "save_recipe", "table"}


@command(
    Stage.MEASURING,
    "novels/ -o report.html\npapers/ --metadata papers.csv --label author --unknown disputed -o report.html",
    TITLE,
    BY,
    Option(["--label"], metavar="COLUMN", help="Evaluate attribution by this column, and attribute questioned texts."),
    UNKNOWN,
    Option(["--no-passages"], is_flag=True, help="Leave out the texts and all excerpts, for texts in copyright."),
    default_format="html",
    takes_recipes=True,
)
def report(job: Job, title: str | None, **options: object) -> Shown:
    """Write one offline page for exploring the corpus.

    It switches between topic and style, or between the recipes given by repeating --recipe.
    """
    title = title or _title_of(job.sources[0])
    page = job.run(tk.report, title=title, recipes=job.recipes, **options)
    return Shown(page, title, sections=["Add -o report.html for the page."])


def _title_of(source: str | os.PathLike[str]) -> str:
    """A folder called texts goes by the one above it, unless that is the user's own."""
    above, name = os.path.split(os.path.abspath(source))
    is_private = above in (os.path.expanduser("~"), os.path.dirname(above))
    return os.path.basename(above) if name.lower() in _SAYS_NOTHING and not is_private else name


def _explore(typed: tuple[str, ...], quiet: bool, recipe: tuple[str, ...], title: str | None, **values: Any) -> None:
    from textkin.cli.messages import messages
    from textkin.core.recipe_file import load_recipe

    if len(recipe) > 1:
        raise TextkinError("explore follows one --recipe. Give only one.")
    sources = list(typed) or (load_recipe(recipe[0]).sources if recipe else [])
    given = {name: value for name, value in values.items() if value not in (None, ())}
    given |= {"recipe": load_recipe(recipe[0]).recipe} if recipe else {}
    given |= {"title": title or _title_of(sources[0])} if sources else {}
    with messages(quiet):
        explorer = tk.explore(list(map(Source, sources)) or None, **given)
    logging.getLogger("textkin").disabled = True  # from here on, the page shows the notices
    stopped = threading.Event()
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: stopped.set())
    with explorer:
        print(f"textkin is at {explorer.url}\nPress Ctrl-C to stop it.", flush=True)
        while not stopped.wait(0.5):  # Windows cannot interrupt an endless wait
            pass


explore = GroupedCommand(
    "explore",
    callback=_explore,
    params=[
        Argument(["typed"], nargs=-1, metavar="[SOURCE]..."),
        TITLE,
        BY,
        Option(["--port"], metavar="N", type=int, help="Where to listen. A free port, if not given."),
        Option(["--no-browser"], is_flag=True, help="Print the address, and do not open it."),
        *(option for option in shared_options(Stage.MEASURING, ()) if option.name not in _OF_A_RESULT),
    ],
    help="Explore a corpus in your browser. With no source, drop files on the page."
    "\n\n\b\nExample:\n  textkin explore novels/",
    short_help="Explore a corpus in your browser, with no flags to learn.",
)
COMMANDS = [explore, report]
