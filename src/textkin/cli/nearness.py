"""The commands of the main job: what is near a text, and why."""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

from click import Option

import textkin as tk
from textkin.cli.command import command
from textkin.cli.job import Job, Shown
from textkin.core import parsers
from textkin.core.recipe import parse_as
from textkin.core.settings import Stage
from textkin.core.wording import plural
from textkin.writing.formats import STREAMED_FORMATS

if TYPE_CHECKING:
    import pandas as pd

_STREAMED_FROM = 4000  # texts


@command(
    Stage.MEASURING,
    "novels/ --to Dickens_Bleak_1853 -k 5\nnovels/ --preset style -o neighbors.csv\nposts/ --text 'sourdough bread'",
    Option(["--to"], metavar="ID", multiple=True, help="The text of the corpus to start from."),
    Option(["--text"], metavar="WORDS", help="Start from these words."),
    Option(["--file"], metavar="FILE", help="Start from this file."),
    Option(["--file-column"], metavar="NAME", help="That file's column of texts, where that is not plain."),
    Option(["--tags"], metavar="TAG,TAG", help="Start from these tags, and compare by tags."),
    Option(["-k"], metavar="N", type=int, help="How many neighbors. 10 if not given."),
    Option(["--min-similarity"], metavar="X", type=float, help="Only those this alike. With --file, match two tables."),
    Option(["--other-texts"], is_flag=True, help="With --chunk, look among the passages of other texts alone."),
    Option(["--approximate"], is_flag=True, help="Among very many vectors, search faster and miss about 1 in 20."),
    one_of=["to", "text", "file", "tags"],
)
def neighbors(job: Job, **options: object) -> Shown:
    """List the texts nearest to one text, or to each."""
    from textkin.core.results import method_of

    table = job.run(tk.neighbors, **options)
    essential = list(table.columns).index("percentile") + 1
    footer = "The percentile is the percent of the corpus's pairs that are this close or closer."
    if (table["percentile"] == 0).any():
        footer += " It is 0 where none of the pairs that were measured for it is."
    if "document_text" in table:
        first = ["document", "document_text", "neighbor", "similarity", "neighbor_text"]
        cut = {name: table[name].str.replace(r"(?s)^(.{49}).{2,}", r"\1…", regex=True) for name in first[1::3]}
        return Shown(
            table, "matches", sections=[table[first].assign(**cut)], footer="--format csv has the whole texts."
        )
    if table["document"].nunique() != 1:
        return Shown(table, "", essential, footer=footer)
    arguments = method_of(table).arguments
    query = arguments.get("text") or ", ".join(arguments.get("tags", ())) or table["document"][0]
    return Shown(table, f"nearest to {query}", essential - 1, [table.iloc[:, 1:]], footer)


@command(
    Stage.MEASURING,
    "novels/ Dickens_Bleak_1853 Dickens_Oliver_1839",
    Option(["--top"], metavar="N", type=int, default=15, help="How many rows. 0 lists all; 15 if not given."),
    operands=["a", "b"],
)
def explain(job: Job, a: str, b: str, top: int) -> Shown:
    """Show the terms or passages that join two texts, and the terms that part them."""
    top = parse_as("top", parsers.whole(0), top)
    table = job.run(tk.explain, a=a, b=b)
    facts = table.attrs
    score = f"Distance {facts['distance']:.6g}" + (
        f", similarity {facts['similarity']:.4f}" if "similarity" in facts else ""
    )
    sections = [f"{score}. A is {facts['a']}; B is {facts['b']}.", ""]
    if "passage_a" in table:
        shown = table.head(top or len(table))
        sections += _pairs_of_passages(shown)
        summed = f"These {len(shown):,} of {len(table):,} pairs of passages add {shown['contribution'].sum():.4f}."
        if len(table) == 1:
            summed = "The model read each text as one passage. --preset topic shows the words that they share."
        return Shown(shown, sections=[*sections, summed], drawn=table, arguments={"top": top})
    for side in ("joins", "parts"):
        ranked = table[table[side] > 0].sort_values(side, ascending=False, kind="stable")
        caption = f"What {side} them (all terms sum to {table[side].sum():.4g}):"
        sections += [caption, ranked[["term", side, *table.columns[4:]]].head(top or len(ranked))]
    return Shown(table.head(top or len(table)), sections=sections, drawn=table, arguments={"top": top})


def _pairs_of_passages(table: pd.DataFrame) -> Iterator[str]:
    for pair in table.itertuples():
        yield f"Adds {pair.contribution:.4f}, at a similarity of {pair.similarity:.2f}:"
        for side, passage in (("A", pair.passage_a), ("B", pair.passage_b)):
            yield from textwrap.wrap(
                " ".join(passage.split()), 100, initial_indent=f"  {side}: ", subsequent_indent=" " * 5
            )
        yield ""


@command(
    Stage.MEASURING,
    "novels/ --metric burrows --mfw 300 -o delta.csv",
    Option(["--only"], metavar="ID,ID", multiple=True, help="Just these texts, in the whole corpus's space."),
    Option(["--against"], metavar="SOURCE", help="Other texts, which become the columns."),
)
def distances(job: Job, only: tuple[str, ...], against: str | None) -> Shown:
    """Measure the distance between every two texts."""
    if only or not job.output or job.format not in STREAMED_FORMATS:
        return Shown(job.run(tk.distances, against=against, only=only))
    blocks = job.run(tk.distance_blocks, against=against)
    return Shown(blocks if blocks.shape[0] > _STREAMED_FROM else blocks.to_frame())


@command(
    Stage.WEIGHTING,
    "novels/ --of Dickens_Bleak_1853 --drop-names",
    Option(["--of", "--to"], metavar="ID", multiple=True, help="The text. The whole corpus, if not given."),
    Option(["--top"], metavar="N", type=int, default=20, help="How many terms. 0 lists all; 20 if not given."),
)
def terms(job: Job, of: tuple[str, ...], top: int) -> Shown:
    """List the top terms of a text or of the corpus."""
    return Shown(job.run(tk.terms, of=of, top=top))


@command(Stage.SELECTING, "novels/ -o counts.csv\nnovels/ --features chars --ngram 4 --mfw 500 -o counts.csv")
def count(job: Job) -> Shown:
    """Count every term in every text."""
    counts = job.run(tk.count)
    return Shown(counts, plural(len(counts.terms), "term"))


COMMANDS = [neighbors, explain, distances, terms, count]
