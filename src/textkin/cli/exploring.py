"""Commands that show how a whole collection hangs together."""

from click import Option, get_current_context

import textkin as tk
from textkin.cli.command import command
from textkin.cli.job import Job, Shown
from textkin.core.notices import notice
from textkin.core.settings import Stage
from textkin.core.wording import plural

_COLLOCATES_SHOWN = 30
BY_HELP = "A metadata column, or a condition such as 'year<1950'."
BINS = Option(["--bins"], metavar="N,N", help="Cut a numeric column at these values, or at FIRST:LAST:STEP.")
COLOR = Option(["--color", "--label", "color"], metavar="COLUMN", help=f"Color the texts. {BY_HELP}")
RANGES = [
    Option(["--mfw"], metavar="N|FIRST:LAST:STEP", help="The number of most frequent terms, or a range of them."),
    Option(["--culling"], metavar="N|FIRST:LAST:STEP", help="Keep terms found in this percent of texts, or a range."),
]
LINKAGE = Option(["--linkage"], metavar="NAME", help="ward (the default), ward-stylo, average or complete.")


def by_option(required: bool) -> Option:
    return Option(["--by", "--label", "by"], metavar="COLUMN", help=BY_HELP + " Required." * required)


@command(
    Stage.WEIGHTING,
    "reviews.csv -k 20 -o topics.csv\nplays/ --by year -o trends.png\nplays/ --by year --words roi,argent",
    Option(["-k"], metavar="N", type=int, help="How many topics. Chosen from the texts, if not given."),
    Option(["--by"], metavar="COLUMN", help="Follow the topics along this metadata column, such as a year."),
    BINS,
    Option(["--words"], metavar="WORD,WORD", help="Follow these words along it."),
)
def topics(job: Job, **options: object) -> Shown:
    """Say what a corpus is about, and how that changes."""
    found = job.run(tk.topics, **options)
    sections = [found.topics.drop(columns="words")]
    if found.by and job.format in ("csv", "tsv", "parquet") and not get_current_context().params["table"]:
        wanted = "trend" if found.word_trend is None else "word_trend"
        notice(f"This table has each text's topic. For what changes by {found.by}, add --table {wanted}.")
    if (trend := found.trend if found.word_trend is None else found.word_trend) is not None:
        name, value = ("topic", "share") if found.word_trend is None else ("word", "percent")
        wide = trend.pivot_table(value, ["period", "texts"], name, sort=False).rename_axis([found.by, "texts"])
        sections += [f"The mean {value} of each {name}:", wide.reset_index(allow_duplicates=True)]
    footer = "Add -o topics.csv for each text's topic, or -o topics.png for the picture."
    return Shown(found, plural(len(found.topics), "topic"), None if found.by else 5, sections, footer)


@command(
    Stage.MEASURING,
    "plays/ --by genre --words sang,monsieur\nnovels/ --metadata novels.csv --by 'year<1900' -o groups.png",
    by_option(required=True),
    BINS,
    Option(["--words"], metavar="WORD,WORD", help="Count these words in each group."),
    Option(["--permutations"], metavar="N", type=int, help="How many shuffles the test makes. 999 if not given."),
    required=["by"],
)
def groups(job: Job, **options: object) -> Shown:
    """Test whether the texts of a kind hang together."""
    found = job.run(tk.groups, **options)
    sections = [
        found.table,
        f"Mean distance: {found.within:.4g} within groups, {found.between:.4g} between (p = {found.p_value:.3g}).",
        f"{found.agreement:.1%} of nearest neighbors are in the same group (by chance, {found.chance:.1%}).",
    ]
    if len(found.table) <= 12:
        sections += ["", "Each text's group, and its nearest neighbor's:", found.confusion]
        sections += ["Distances between centroids:", found.centroid_distances]
        sections += ["Mean distance of each group's texts to each centroid:", found.to_centroids]
    return Shown(found, f"by {found.by}", sections=sections)


@command(
    Stage.MEASURING,
    "plays/ --by genre\nplays/ --by genre --among Tragi-comédie --centroid Tragédie -o boxes.png",
    by_option(required=False),
    BINS,
    Option(["--centroid"], metavar="GROUP", help="Measure from this group's centroid, not from each text's own."),
    Option(["--among"], metavar="GROUP", help="List this group's texts alone."),
    Option(["--sort"], metavar="KEY", help="distance (the default), or neighbors: how many belong elsewhere."),
    Option(["--top"], metavar="N", type=int, help="How many texts. 0 lists all; 15 if not given."),
    Option(["--each"], is_flag=True, help="List that many of each group."),
)
def outliers(job: Job, **options: object) -> Shown:
    """List the texts that fit their group least, and the words responsible."""
    footer = "The text has more of some words, and less of others, than the centroid."
    return Shown(job.run(tk.outliers, **options), footer=footer)


@command(
    Stage.WEIGHTING,
    "stories/ --lsa 20",
    Option(["--top"], metavar="N", type=int, help="How many terms for each. 0 lists all; 10 if not given."),
)
def dimensions(job: Job, **options: object) -> Shown:
    """Show the words of each LSA dimension."""
    table = job.run(tk.dimensions, **options)
    signed = table["loading"].map(lambda loading: "−" if loading < 0 else "") + table["term"].astype(str)
    lines = signed.groupby([table["dimension"], table["singular_value"]]).agg(" ".join).rename("terms").reset_index()
    return Shown(table, sections=[lines], footer="− marks a dimension's other end.")


@command(
    Stage.MEASURING,
    "novels/ --preset style --color author -o map.png\nplays/ --x monsieur --y sang --color genre -o map.pdf",
    Option(["--method"], metavar="NAME", help="mds (the default), pca or tsne."),
    Option(["--x"], metavar="NAME", help="An axis: a word, a metadata column, or length."),
    Option(["--y"], metavar="NAME", help="The other axis."),
    COLOR,
    BINS,
    Option(["--centroids"], is_flag=True, help="Mark the middle of each color's texts."),
)
def map(job: Job, **options: object) -> Shown:
    """Place every text as a point in a plane."""
    found = job.run(tk.map, **options)
    footer = f"x is {found.axes[0]}; y is {found.axes[1]}. Add -o map.png for the picture."
    return Shown(found, f"distances correlate {found.kept:.2f} with the true ones", 3, footer=footer)


@command(
    Stage.MEASURING,
    "novels/ --preset style --label author -o tree.png\nnovels/ --metric burrows --mfw 100:1000:100 -o consensus.nwk",
    LINKAGE,
    *RANGES,
    Option(
        ["--strength"], metavar="X", type=float, help="A consensus keeps what more than this share of trees has (0.5)."
    ),
    Option(["--clusters"], metavar="N", type=int, help="Cut the tree into N clusters."),
    Option(["--kmeans"], is_flag=True, help="Make the clusters by k-means."),
    Option(
        ["--label", "--color", "label"], metavar="COLUMN", help="Color the leaves, and score the clusters against it."
    ),
)
def tree(job: Job, **options: object) -> Shown:
    """Cluster the texts in a tree, or in the consensus of a range of trees."""
    found = job.run(tk.tree, **options)
    heading = f"{found.method} linkage" + f", the consensus of {found.trees} trees" * (found.trees > 1)
    heading += ", with clusters by k-means" * bool(found.ran.arguments.get("kmeans"))
    score = "" if found.agreement is None else f"Adjusted Rand index against {found.label}: {found.agreement:.3f}. "
    return Shown(found, heading, footer=f"{score}Add -o tree.png for the picture, or -o tree.nwk for Newick.")


@command(Stage.MEASURING, "novels/ --metric burrows --mfw 100:1000:100 -o edges.csv", *RANGES, COLOR)
def network(job: Job, **options: object) -> Shown:
    """Link each text to its nearest neighbors, for Gephi."""
    found = job.run(tk.network, **options)
    return Shown(found, f"{plural(len(found.table), 'edge')} from {plural(found.combinations, 'combination')}")


@command(Stage.MEASURING, "novels/ --preset style -o heatmap.png", by_option(required=False), LINKAGE)
def heatmap(job: Job, **options: object) -> Shown:
    """Show all distances, in the order of the tree or of a column."""
    found = job.run(tk.heatmap, **options)
    sections = [found.table if len(found.table) <= 20 else found.table.index.to_frame(index=False)]
    footer = "Add -o heatmap.png for the picture, or -o heatmap.csv for the distances."
    return Shown(found, f"ordered by {found.order}", sections=sections, footer=footer)


@command(
    Stage.WEIGHTING,
    "books/ --to A28989\nnovels/ --label author --metrics cosine,burrows,minkowski:0.5",
    Option(["--to"], metavar="ID", help="One text's neighbors. The whole corpus, if not given."),
    Option(["--metrics"], metavar="NAME,NAME", help="Which to compare. Six usual ones, if not given."),
    Option(["--label", "--by", "label"], metavar="COLUMN", help="Score how often the nearest neighbor shares this."),
    Option(["-k"], metavar="N", type=int, help="How many neighbors. 5 if not given."),
    Option(["--draws"], metavar="N", type=int, help="How many times to resample the words. 30 if not given."),
)
def compare(job: Job, **options: object) -> Shown:
    """Set several metrics side by side, to choose one and learn how sure to be."""
    found = job.run(tk.compare, **options)
    sections = [found.table, "Agreement of their rankings (Spearman):", found.rank_agreement]
    if found.query is not None and len(found.neighbors):
        lists = found.neighbors.assign(
            cell=lambda rows: rows["neighbor"].astype(str) + rows["survival"].map(" {:.0%}".format)
        )
        side_by_side = lists.pivot(index="rank", columns="metric", values="cell").reindex(columns=found.table["metric"])
        sections += [
            f"Nearest to {found.query}, and how often each stays among the {found.reach} nearest:",
            side_by_side,
        ]
    footer = "length_gap and favors_long near 1 mean that a metric mostly measures length."
    return Shown(found, sections=sections, footer=footer)


@command(
    Stage.SELECTING,
    "novels/ --by author --group Conrad --against Woolf\nnovels/ --by author --group Conrad --method craig -o zeta.png",
    by_option(required=True),
    BINS,
    Option(["--group"], metavar="NAME", help="The group to describe."),
    Option(["--against"], metavar="NAME", help="The group to set it against. All others, if not given."),
    Option(["--method"], metavar="NAME", help="log-likelihood (the default), or craig or eder for their Zeta."),
    Option(["--top"], metavar="N", type=int, default=20, help="How many at each end. 0 lists all; 20 if not given."),
    required=["by"],
)
def keywords(job: Job, **options: object) -> Shown:
    """List the words that mark one group against another."""
    table = job.run(tk.keywords, **options)
    facts = table.attrs
    sections = [f"Typical of {facts['group']}:", table[table["score"] > 0]]
    sections += [f"Typical of {facts['against']}:", table[table["score"] < 0][::-1]]
    return Shown(table, sections=sections)


@command(
    Stage.COUNTING,
    "stories/ 'old ones'\nstories/ dream --stem --language en --only dagon\nstories/ 'dream*' --collocates 5",
    Option(["--only"], metavar="ID,ID", multiple=True, help="Look in these texts alone."),
    Option(["--width"], metavar="N", type=int, help="Characters on each side. 50 if not given."),
    Option(["--regex"], is_flag=True, help="Take each word of the term as a regular expression, in any case."),
    Option(["--collocates"], metavar="N", type=int, help="List the words that are drawn to within N words of it."),
    operands=["term"],
)
def kwic(job: Job, term: str, **options: object) -> Shown:
    """Show a word or phrase in its context. In a word, * stands for any letters and ? for one."""
    from rich.cells import cell_len, set_cell_size

    table = job.run(tk.kwic, term=term, **options)
    if "score" in table:
        more = f"The first {_COLLOCATES_SHOWN} of {len(table):,}; --format csv has all." * (
            len(table) > _COLLOCATES_SHOWN
        )
        return Shown(table, f"words near {term}", sections=[table.head(_COLLOCATES_SHOWN)], footer=more)
    width = max([cell_len(left) for left in table["left"]], default=0)
    context = [
        f"…{' ' * (width - cell_len(a))}{a}[{b}]{c}…" for a, b, c in table[["left", "match", "right"]].to_numpy()
    ]
    if job.width and context:  # so that the matches stay one above the other
        room = max(job.width - max(cell_len(str(id)) for id in ["document", *table["document"]]) - 4, 24)
        dropped = max(width - (room - cell_len(term) - 2) // 2, 0)
        context = [f"…{set_cell_size(_without_cells(line[1:-1], dropped), room).rstrip()}…" for line in context]
    return Shown(table, f"{term}, {plural(len(table), 'time')}", sections=[table[["document"]].assign(context=context)])


def _without_cells(line: str, count: int) -> str:
    from rich.cells import set_cell_size

    return line[len(set_cell_size(line, count)) :]


@command(Stage.COUNTING, "plays/ RACINE_PHEDRE\nnovels/ 'emma#12' --chunk 2000", operands=["id"])
def show(job: Job, id: str) -> Shown:
    """Print a text or a passage as it was read."""
    return Shown(job.run(tk.show, id=id))


COMMANDS = [topics, groups, outliers, map, tree, network, heatmap, dimensions, compare, keywords, kwic, show]
