"""Commands about who wrote what."""

from click import Option

import textkin as tk
from textkin.cli.command import command
from textkin.cli.job import Job, Shown
from textkin.core.settings import Stage
from textkin.core.wording import plural

LABEL = Option(["--label"], metavar="COLUMN", help="The metadata column to learn, such as author. Required.")
METHOD = Option(
    ["--method"],
    metavar="NAME",
    help="auto (the default), nearest, centroid, svm or shrunken. --metric alone means nearest.",
)


UNKNOWN = Option(
    ["--unknown"], metavar="SOURCE_OR_LABEL",
    help="The questioned texts: a label, ids, a file or a folder. If not given, secondary_set/ or the unlabelled.",
)  # fmt: skip


@command(
    Stage.MEASURING,
    "papers/ --metadata papers.csv --label author --unknown disputed\nknown/ --label author --unknown letter.txt",
    LABEL,
    UNKNOWN,
    METHOD,
    Option(["--top"], metavar="N", type=int, help="How many candidates for each text. All, if not given."),
    required=["label"],
)
def attribute(job: Job, top: int | None, **options: object) -> Shown:
    """Rank the candidates for questioned texts."""
    table = job.run(tk.attribute, top=top, **options)
    sections = []
    for id, own in table[table["rank"] <= (top or 3)].groupby("document", sort=False):
        first = own.iloc[0]
        sections += [f"{id}: {first['verdict']}" + f" (caution: {first['caution']})" * bool(first["caution"])]
        sections += [own[["rank", "candidate", "probability", "for", "against"]]]
    footer = (
        "(+) marks a word that the text uses much, (−) one that it avoids. "
        "Probabilities assume that a candidate wrote it."
    )
    return Shown(
        table,
        plural(table["document"].nunique(), "questioned text"),
        sections=sections,
        footer=footer,
    )


@command(
    Stage.MEASURING,
    "novels/ --label author\nnovels/ --label author --metric cosine-delta --mfw 1000\n"
    "train/ --label folder --test test/",
    LABEL,
    Option(["--test"], metavar="SOURCE", help="Score these texts, in place of cross-validation."),
    METHOD,
    Option(["--folds"], metavar="N|loo", help="If not given, one work at a time up to 150 works, and 10 folds above."),
    required=["label"],
)
def evaluate(job: Job, **options: object) -> Shown:
    """Measure how often a method finds the right label."""
    found = job.run(tk.evaluate, **options)
    sections = [
        "Accuracy {:.3f} (95% interval {:.3f} to {:.3f})".format(found.accuracy, *found.accuracy_interval),
        "Macro F1 {:.3f} (95% interval {:.3f} to {:.3f})".format(found.macro_f1, *found.macro_f1_interval),
        "",
        found.table,
        *(["Each label, and the label given:", found.confusion] if len(found.table) <= 12 else []),
    ]
    if wrong := len(found.misattributed):
        sections += [
            f"{wrong:,} misattributed" + " (--table misattributed lists all)" * (wrong > 20) + ":",
            found.misattributed.head(20),
        ]
    return Shown(found, f"by {found.design}", sections=sections)


@command(
    Stage.SELECTING,
    "novels/ --label author --mfw 100:1000:100 --p 0.1:10:0.1 --scaling all -o sweep.png\n"
    "novels/ --label author --metric burrows,cosine-delta",
    LABEL,
    Option(["--mfw"], metavar="FIRST:LAST:STEP", help="The word counts. 100:1000:100 if not given."),
    Option(["--p"], metavar="FIRST:LAST:STEP", help="The powers. 0.1:10:0.1 if no metric is given either."),
    Option(
        ["--metric", "--metrics", "metric"], metavar="NAME,NAME", help="Named metrics, beside the powers or instead."
    ),
    Option(["--iterations"], metavar="N", type=int, help="Draws of the words for each cell. 100 if not given."),
    Option(["--share"], metavar="X", type=float, help="The share of the words in a draw. 0.5 if not given; 1 is all."),
    Option(
        ["--scaling"], metavar="NAME", help="held-out (the default) scales without the held-out text; all, with it."
    ),
    required=["label"],
)
def sweep(job: Job, **options: object) -> Shown:
    """Score attribution over a grid of word counts and powers or metrics."""
    table = job.run(tk.sweep, **options)
    brief = table[["mfw", "metric", "p", "accuracy", "precision", "recall", "f1", "f1_se", "broken_triangles"]]
    best = brief.loc[brief.groupby(["mfw", "metric"], sort=False)["f1"].idxmax()]
    sections = [brief] if len(table) <= 60 else ["The best p for each word count (--format csv has every cell):", best]
    return Shown(table, sections=sections)


@command(
    Stage.MEASURING,
    "novels/ --label author --candidate Blackmore --unknown Anon",
    LABEL,
    Option(["--candidate"], metavar="NAME", help="The one author to test. Required."),
    UNKNOWN,
    Option(["--iterations"], metavar="N", type=int, help="Draws of words and imposters. 100 if not given."),
    required=["label", "candidate"],
)
def verify(job: Job, **options: object) -> Shown:
    """Ask whether one candidate wrote a text, by general imposters."""
    table = job.run(tk.verify, **options)
    return Shown(table, f"did {table['candidate'][0]} write it?", footer="A score between low and high is undecided.")


@command(
    Stage.MEASURING,
    "novels/ --label author --unknown collaboration.txt -o rolling.png",
    LABEL,
    UNKNOWN,
    METHOD,
    Option(["--window"], metavar="N", type=int, help="Words in a window. 2000 if not given."),
    Option(["--step"], metavar="N", type=int, help="Words between windows. A quarter of one, if not given."),
    required=["label"],
)
def rolling(job: Job, **options: object) -> Shown:
    """Attribute a window that slides along one text."""
    table = job.run(tk.rolling, **options)
    runs = table.groupby((table["verdict"] != table["verdict"].shift()).cumsum().to_numpy())
    stretches = runs.agg(
        start=("start", "min"), end=("end", "max"), verdict=("verdict", "first"), windows=("start", "size")
    )
    return Shown(table, f"{table.attrs['document']} in {plural(len(table), 'window')}", sections=[stretches])


COMMANDS = [attribute, evaluate, verify, rolling, sweep]
