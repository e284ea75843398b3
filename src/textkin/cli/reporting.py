"""The command that writes the report."""

import os

from click import Option

import textkin as tk
from textkin.cli.authorship import UNKNOWN
from textkin.cli.command import command
from textkin.cli.job import Job, Shown
from textkin.core.settings import Stage


@command(
    Stage.MEASURING,
    "novels/ -o report.html\npapers/ --metadata papers.csv --label author --unknown disputed -o report.html",
    Option(["--title"], metavar="TEXT", help="The page's title. The source's name, if not given."),
    Option(
        ["--by"], metavar="COLUMN", help="The column that groups and colors the texts. Chosen for you if not given."
    ),
    Option(["--label"], metavar="COLUMN", help="Evaluate attribution by this column, and attribute questioned texts."),
    UNKNOWN,
    Option(["--no-passages"], is_flag=True, help="Leave out every excerpt, for texts in copyright."),
    default_format="html",
    takes_recipes=True,
)
def report(job: Job, title: str | None, **options: object) -> Shown:
    """Write one offline page for exploring the corpus.

    It switches between topic and style, or between the recipes given by repeating --recipe.
    """
    title = title or os.path.basename(os.path.abspath(job.sources[0]))
    page = job.run(tk.report, title=title, recipes=job.recipes, **options)
    return Shown(page, title, sections=["Add -o report.html for the page."])


COMMANDS = [report]
