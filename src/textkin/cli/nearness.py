"""The commands of the main job: what is near a text, and why."""

from pathlib import Path
from typing import Any

from click import Option
from click import Path as PathType

import textkin as tk
from textkin.cli.command import command
from textkin.cli.job import Job, Shown
from textkin.core.settings import Stage
from textkin.writing.formats import STREAMED_FORMATS

_STREAMED_FROM = 4000  # texts
FILE = PathType(path_type=Path, readable=False)


def ids_in(job: Job, typed: tuple[str, ...]) -> list[str] | None:
    """Ids given one by one or with commas. An id may itself hold a comma."""
    known = set(job.corpus.ids) if any("," in each for each in typed) else set()
    return [id.strip() for each in typed for id in ([each] if each in known else each.split(","))] or None


@command(
    Stage.MEASURING,
    "novels/ --to Dickens_Bleak_1853 -k 5\nnovels/ --preset style -o neighbors.csv\nposts/ --text 'sourdough bread'",
    Option(["--to"], metavar="ID", multiple=True, help="The text of the corpus to start from."),
    Option(["--text"], metavar="WORDS", help="Start from these words."),
    Option(["--file"], metavar="FILE", type=FILE, help="Start from this file."),
    Option(["--tags"], metavar="TAG,TAG", help="Start from these tags, and compare by tags."),
    Option(["-k"], metavar="N", type=int, help="How many neighbors. 10 if not given."),
    Option(["--other-texts"], is_flag=True, help="With --chunk, look among the passages of other texts alone."),
    one_of=["to", "text", "file", "tags"],
)
def neighbors(
    job: Job, to: tuple[str, ...], text: str | None, file: Path | None, tags: str | None, **options: Any
) -> Shown:
    """List the texts nearest to one text, or to each."""
    if tags is not None:
        job.settings["features"] = "tags"
    table = tk.neighbors(job.space, ids_in(job, to), text=text, file=job.other(file), tags=tags, **options)
    essential = list(table.columns).index("percentile") + 1
    footer = "The percentile is the percent of the corpus's pairs that are this close or closer."
    if table["document"].nunique() > 1:
        return Shown(table, job.method(), essential, footer=footer)
    heading = f"nearest to {text or tags or table['document'][0]}; {job.method()}"
    return Shown(table, heading, essential - 1, [table.iloc[:, 1:]], footer)


@command(
    Stage.MEASURING,
    "novels/ Dickens_Bleak_1853 Dickens_Oliver_1839",
    Option(["--top"], metavar="N", type=int, default=15, help="How many terms. 0 lists all; 15 if not given."),
    operands=["a", "b"],
)
def explain(job: Job, a: str, b: str, top: int) -> Shown:
    """Show the terms that join two texts, and those that part them."""
    data, table = tk.explain(job.space, a, b, top=top), tk.explain(job.space, a, b)
    facts = table.attrs
    score = f"Distance {facts['distance']:.6g}" + (
        f", similarity {facts['similarity']:.4f}" if "similarity" in facts else ""
    )
    sections = [f"{score}. A is {facts['a']}; B is {facts['b']}.", ""]
    for side in ("joins", "parts"):
        ranked = table[table[side] > 0].sort_values(side, ascending=False, kind="stable")
        caption = f"What {side} them (all terms sum to {table[side].sum():.4g}):"
        sections += [caption, ranked[["term", side, *table.columns[4:]]].head(top or len(ranked))]
    return Shown(data, job.method(), sections=sections, drawn=table)


@command(
    Stage.MEASURING,
    "novels/ --metric burrows --mfw 300 -o delta.csv",
    Option(["--only"], metavar="ID,ID", multiple=True, help="Just these texts, in the whole corpus's space."),
    Option(["--against"], metavar="SOURCE", type=FILE, help="Other texts, which become the columns."),
)
def distances(job: Job, only: tuple[str, ...], against: Path | None) -> Shown:
    """Measure the distance between every two texts."""
    if job.file_format in STREAMED_FORMATS and not only and len(job.space) > _STREAMED_FROM:
        return Shown(tk.distance_blocks(job.space, job.other(against)), job.method())
    table = tk.distances(job.space, job.other(against), only=ids_in(job, only))
    return Shown(table, job.method())


@command(
    Stage.WEIGHTING,
    "novels/ --of Dickens_Bleak_1853 --drop-names",
    Option(["--of", "--to"], metavar="ID", multiple=True, help="The text. The whole corpus, if not given."),
    Option(["--top"], metavar="N", type=int, default=20, help="How many terms. 0 lists all; 20 if not given."),
)
def terms(job: Job, of: tuple[str, ...], top: int) -> Shown:
    """List the top terms of a text or of the corpus."""
    table = tk.terms(job.space, ids_in(job, of), top)
    return Shown(table, f"by {job.space.recipe.weight} weight, in {len(job.space):,} texts")


@command(Stage.SELECTING, "novels/ -o counts.csv\nnovels/ --features chars --ngram 4 --mfw 500 -o counts.csv")
def count(job: Job) -> Shown:
    """Count every term in every text."""
    counts = tk.count(job.corpus)
    return Shown(counts, f"{len(counts.terms):,} terms in {len(counts):,} texts")


COMMANDS = [neighbors, explain, distances, terms, count]
