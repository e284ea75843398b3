"""Commands about who wrote what."""

from click import Option

import textkin as tk
from textkin.cli.command import command
from textkin.cli.job import Job, Shown
from textkin.core.settings import Stage
from textkin.core.wording import plural

_CANDIDATES_SHOWN, _STATEMENTS_SHOWN = 3, 12
LABEL = Option(["--label"], metavar="COLUMN", help="The metadata column to learn, such as author. Required.")
METHOD = Option(
    ["--method"],
    metavar="NAME",
    help="auto (the default), nearest, centroid, svm or shrunken. --metric alone means nearest.",
)

SECTIONS = Option(
    ["--sections"],
    metavar="REGEX",
    help="Headings to mark. If not given, TEI's divisions, or lines such as CHAPTER IV.",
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
    Option(
        ["--top"],
        metavar="N",
        type=int,
        help="How many candidates for each text. If not given, 3 here and all in a file.",
    ),
    required=["label"],
)
def attribute(job: Job, top: int | None, **options: object) -> Shown:
    """Rank the candidates for questioned texts."""
    table = job.run(tk.attribute, top=top, **options)
    sections, candidates = [], table["rank"].max()
    for id, own in table[table["rank"] <= (top or _CANDIDATES_SHOWN)].groupby("document", sort=False):
        first = own.iloc[0]
        sections += [f"{id}: {first['verdict']}" + f" (caution: {first['caution']})" * bool(first["caution"])]
        sections += [own[["rank", "candidate", "probability", "log10_lr", "for", "against"]]]
    footer = (
        "(+) marks a word that the text uses much, (−) one that it avoids. "
        "Probabilities assume that a candidate wrote it; the verdict and the likelihood ratio do not."
    )
    if not top and candidates > _CANDIDATES_SHOWN:
        footer += f" These are the first {_CANDIDATES_SHOWN} of {candidates} candidates: --top {candidates} shows all."
    return Shown(
        table,
        plural(table["document"].nunique(), "questioned text"),
        sections=sections,
        footer=footer,
    )


@command(
    Stage.MEASURING,
    "novels/ --label author\nnovels/ --label author --metric cosine-delta --mfw 1000\n"
    "train/ --label folder --test test/\nnovels/ --label author --task verification",
    Option(["--label"], metavar="COLUMN", help="The metadata column to learn, such as author. PAN problems need none."),
    Option(["--task"], metavar="NAME", help="attribution (the default), or verification to test verify."),
    Option(["--test"], metavar="SOURCE", help="Score these texts, in place of cross-validation."),
    METHOD,
    Option(["--folds"], metavar="N|loo", help="If not given, one work at a time up to 150 works, and 10 folds above."),
)
def evaluate(job: Job, **options: object) -> Shown:
    """Measure how often a method finds the right label."""
    from textkin.authorship.verification.evaluate import VerificationEvaluation

    found = job.run(tk.evaluate, **options)
    if isinstance(found, VerificationEvaluation):
        parts = [table for table in (found.table, found.candidates) if table is not None]
        genuine = int(found.trials["genuine"].sum())
        footer = (
            f"{plural(genuine, 'trial')} of a text by the candidate, and {len(found.trials) - genuine:,} of one by "
            "another; the two kinds weigh the same. "
            "AUC and c@1 are best at 1. Cllr is best at 0, and 1 means no information."
        )
        return Shown(found, f"by {found.design}", sections=parts, footer=footer)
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
    "novels/ --label author --candidate Blackmore --unknown Anon\n"
    "her-letters/ --unknown letter.txt --imposters others/\n"
    "problems/ --reference solved-problems/",
    Option(["--label"], metavar="COLUMN", help="The column of authors. Without it, all the texts are the candidate's."),
    Option(["--candidate"], metavar="NAME", help="The one author to test. The others are the imposters."),
    UNKNOWN,
    Option(
        ["--imposters", "--impostors", "imposters"],
        metavar="SOURCE_OR_LABELS",
        help="Further texts by others, or which of the known authors to use.",
    ),
    Option(["--reference"], metavar="PROBLEMS", help="For PAN problems: others, as imposters and to calibrate by."),
    Option(
        ["--method"],
        metavar="NAME",
        help="auto (the default), or imposters, which a choice of terms or metric also means.",
    ),
    Option(["--iterations"], metavar="N", type=int, help="Draws for the imposters method. 100 if not given."),
)
def verify(job: Job, **options: object) -> Shown:
    """Weigh the evidence that one candidate wrote a text."""
    table = job.run(tk.verify, **options)
    has_draws = table.attrs["has_draws"]
    brief = table[["document", "verdict", "log10_lr", "strength", *["score", "low", "high"] * has_draws, "caution"]]
    sections = [brief if table["caution"].any() else brief.drop(columns="caution")]
    for row in table.itertuples() if len(table) <= _STATEMENTS_SHOWN else ():
        sections.append(row.statement + f" What would help: {row.would_help}." * bool(row.would_help))
    sections += ["", f"Methods: {tk.methods(table)}", ""]
    footer = "log10_lr is 1 where the style is 10 times as likely from the candidate, and −1 where it is from another."
    footer += " --format csv has a sentence for each text, and what would help." * (len(table) > _STATEMENTS_SHOWN)
    return Shown(table, f"did {table['candidate'][0]} write it?", sections=sections, footer=footer)


@command(
    Stage.MEASURING,
    "novels/ --label author --unknown collaboration.txt -o rolling.png",
    LABEL,
    UNKNOWN,
    METHOD,
    Option(["--window"], metavar="N", type=int, help="Words in a window. 2000 if not given."),
    Option(["--step"], metavar="N", type=int, help="Words between windows. A quarter of one, if not given."),
    SECTIONS,
    required=["label"],
)
def rolling(job: Job, **options: object) -> Shown:
    """Attribute a window that slides along one text."""
    table = job.run(tk.rolling, **options)
    runs = table.groupby((table["verdict"] != table["verdict"].shift()).cumsum().to_numpy())
    stretches = runs.agg(
        start=("start", "min"), end=("end", "max"), verdict=("verdict", "first"), windows=("start", "size")
    )
    if "section" in table:
        stretches = stretches.join(
            runs["section"].agg(["first", "last"]).rename(columns={"first": "from", "last": "to"})
        )
    return Shown(table, f"{table.attrs['document']} in {plural(len(table), 'window')}", sections=[stretches])


@command(
    Stage.COUNTING,
    "play.xml\nnovel.txt --sections '^Letter [0-9]+' -o changes.png",
    Option(["--min-size"], metavar="X", type=float, help="The least size of a change to report. 1.2 if not given."),
    SECTIONS,
)
def changepoints(job: Job, **options: object) -> Shown:
    """Find where the style of a text changes, with no candidates."""
    table = job.run(tk.changepoints, **options)
    if table.empty:
        return Shown(table, sections=["No change of style stands out. That does not show that there is one author."])
    shown = table.replace("", None).dropna(axis=1, how="all")
    footer = "A change of style need not be one of author."
    if "versus_dialogue" in shown:
        footer += " versus_dialogue is 1 for a change as large as that between the text's own dialogue and narration."
    return Shown(table, plural(len(table), "change"), sections=[shown], footer=footer)


COMMANDS = [attribute, evaluate, verify, rolling, changepoints, sweep]
