"""Commands about a collection as it is: what is in it, and which posts belong together."""

from click import Option

import textkin as tk
from textkin.cli.command import command
from textkin.cli.job import Job, Shown
from textkin.core.settings import Stage
from textkin.core.wording import plural


@command(Stage.COUNTING, "novels/ --metadata novels.csv")
def check(job: Job) -> Shown:
    """Describe a corpus, and list what may be wrong with it."""
    checkup = job.run(tk.check)
    notes = {"tokens": " (words in all)", "types": " (different words)"} if checkup.ran.recipe.unit == "words" else {}
    facts = [
        f"{name.capitalize()}: {_fact(value)}{notes.get(name, '')}"
        for name, value in checkup.summary.items()
        if value != {}
    ]
    sections = [*facts, "", checkup.findings if len(checkup.findings) else "Nothing looks wrong."]
    as_json = {**checkup.summary, "findings": checkup.findings, "texts": checkup.documents}
    return Shown(checkup, plural(len(checkup.findings), "finding"), sections=sections, as_json=as_json)


def _fact(value: float | dict[str, int]) -> str:
    return ", ".join(f"{name} ({n:,})" for name, n in value.items()) if isinstance(value, dict) else f"{value:,.0f}"


@command(
    Stage.WEIGHTING,
    "my-site/ -o my-site/data/related.json\npublic/ -o public/related.json\nhttps://example.org/feed.xml -k 3",
    Option(["-k"], metavar="N", type=int, help="At most this many for each post. 5 if not given."),
    Option(
        ["--min-score"],
        metavar="X",
        type=float,
        help="The least score that counts as related: 0.06, or 0.15 by meaning.",
    ),
    Option(
        ["--tag-weight"],
        metavar="X",
        type=float,
        help="The tags' share of two tagged posts' score, 0 to 1. 0.3 if not given.",
    ),
    Option(["--link-pattern"], metavar="PATTERN", help="Make links yourself, as in '/posts/{slug}/'."),
    default_format="json",
    makes_folders=("data", "_data"),
)
def related(job: Job, **options: object) -> Shown:
    """Write each post's related posts as JSON for Hugo, Jekyll or Eleventy."""
    from textkin.exploring.related import by_post

    table = job.run(tk.related, **options)
    return Shown(table, essential=4, as_json=by_post(table))


@command(Stage.MEASURING, "books/ --metadata books.csv -o books.textkin", writes_itself=True)
def index(job: Job) -> Shown:
    """Count once and save it, for any command to use in place of the texts.

    Run it again, and only new and changed files are counted.
    """
    counts = job.run(tk.index, path=job.output)
    size = f"{plural(len(counts), 'row')} and {plural(len(counts.terms), 'term')}"
    return Shown(counts, str(job.output), sections=[f"It holds {size}."])


COMMANDS = [check, related, index]
