"""`report`: one offline page to explore a corpus."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import tomli_w

from textkin.authorship.case import build_case
from textkin.charts import bars, spreads, theme
from textkin.core.arrays import evenly
from textkin.core.atomic import check_target, replacing
from textkin.core.errors import TextkinError
from textkin.core.notices import notice, silenced
from textkin.core.recipe import takes_settings
from textkin.core.recipe_file import load_recipe
from textkin.core.settings import SETTINGS, Stage
from textkin.core.wording import option
from textkin.counting.count import as_counts, corpus_of
from textkin.counting.counts import Counts
from textkin.exploring.check import check
from textkin.reading.corpus import Remark
from textkin.reporting import assemble, excerpts, methods, sections
from textkin.reporting.details import Depth, details
from textkin.weighting.space import Space, unweighed, weigh

MOST_TEXTS = 20_000


@dataclass(frozen=True, repr=False)
class Report:
    html: str
    has_excerpts: bool
    inputs: Sequence[str]

    def save(self, path: str | os.PathLike[str]) -> None:
        check_target(path := os.fspath(path), self.inputs)
        with replacing(path) as stream:
            stream.write(self.html.encode(errors="replace"))

    def __repr__(self) -> str:
        return f"<Report of {len(self.html) / 1e6:.1f} MB; write it with .save('report.html')>"


@takes_settings(Stage.MEASURING)
def report(
    source: Any,
    *,
    title: str = "Corpus",
    label: str | None = None,
    unknown: Any = None,
    by: str | None = None,
    recipes: Sequence[str | os.PathLike[str]] = (),
    no_passages: bool = False,
    **settings: Any,
) -> Report:
    """Build the page. It switches between topic and style, or between the given `recipes`.

    `by` is the column that groups the texts. `label` adds an evaluation, and the attribution of the
    `unknown` texts. `no_passages` leaves out every excerpt.
    """
    if unknown is not None and label is None:
        raise TextkinError(f"{option('unknown')} needs to know what to attribute. Add {option('label', 'COLUMN')}.")
    counts = as_counts(unweighed(source), settings)
    spaces, notes = _spaces(counts, recipes)
    first = next(iter(spaces.values()))
    metadata, depth = first.metadata, Depth.for_size(len(first))
    by = by or label or sections.grouping_column(metadata)
    authorship = label and sections.authorship_view(
        build_case(replace(counts, recipe=counts.recipe.up_to(Stage.COUNTING)), label, unknown, None, {}, True)
    )
    with silenced():
        views = {name: sections.corpus_views(space, by) | _described(space) for name, space in spaces.items()}
        texts = [
            {"spaces": list(own)} for own in zip(*(details(space, depth) for space in spaces.values()), strict=True)
        ]
    has_excerpts = (
        not no_passages
        and all(space.counts.corpus for space in spaces.values())
        and _add_excerpts(list(spaces.values()), texts, notes)
    )
    if has_excerpts:
        notice(f"The page holds excerpts of the texts. For texts in copyright, give {option('no_passages', True)}.")
    corpus = {
        "title": title,
        "ids": [str(id) for id in first.ids],
        "lengths": None if counts.is_table else first.counts.lengths.tolist(),
        "metadata": sections.table_of(metadata),
        "colorings": sections.colorings(metadata),
        "by": by,
        "spaces": [{"name": name, **view} for name, view in views.items()],
        "authorship": authorship,
        "hasExcerpts": has_excerpts,
        "context": excerpts.CONTEXT,
        "draws": depth.draws,
        "notes": notes,
        "theme": {"config": theme.CONFIG, "dark": theme.DARK, "bars": bars.bars([], [], "contribution")},
    }
    return Report(
        assemble.page(corpus | _overview(counts, first), texts, counts.recipe.threads), has_excerpts, counts.inputs
    )


def _spaces(counts: Counts, recipes: Sequence[str | os.PathLike[str]]) -> tuple[dict[str, Space], list[str]]:
    """The spaces to switch between, all of the same texts."""
    recipe, spaces = counts.recipe, {}
    for path in map(str, recipes):
        own = {
            name: value
            for name, value in load_recipe(path).with_overrides({}).items()
            if SETTINGS[name].stage > Stage.READING
        }
        texts = counts.corpus and replace(corpus_of(counts, {}, ""), recipe=recipe.up_to(Stage.READING))
        spaces[os.path.splitext(os.path.basename(path))[0]] = weigh(
            texts or replace(counts, recipe=recipe.up_to(Stage.COUNTING)), **own
        )
    if not spaces and (
        recipe.preset or recipe.weight or recipe.metric or recipe.p or recipe.features in ("columns", "tags")
    ):
        spaces[recipe.preset or "your settings"] = weigh(counts)
    spaces = spaces or {preset: weigh(counts, preset=preset) for preset in ("topic", "style")}
    first, *others = spaces.values()
    ids = first.metadata.index[
        np.all([first.metadata.index.isin(each.metadata.index) for each in (first, *others)], axis=0)
    ]
    if len(ids) < 2:
        raise TextkinError("A report needs at least two texts, cut alike in every recipe. Give a folder with more.")
    notes = []
    if len(ids) > MOST_TEXTS:
        notes.append(
            f"This page shows an even sample of {MOST_TEXTS:,} of the {len(ids):,} texts, "
            "and neighbors are found within it."
        )
        ids = evenly(ids, MOST_TEXTS)
    return {
        name: each if len(each) == len(ids) else each.take(each.metadata.index.get_indexer(ids))
        for name, each in spaces.items()
    }, notes


def _described(space: Space) -> dict[str, Any]:
    recipe = tomli_w.dumps({"settings": methods.shareable(space.recipe)})
    how = "Most pairs of texts lie under the hump; a pair far to its left is unusually alike."
    spread = sections.block("All distances", how, spreads.sampled_distances(space))
    return {
        "methods": methods.paragraph(space),
        "recipe": f"# textkin recipe\nformat = 1\n\n{recipe}",
        "spread": [spread],
    }


def _overview(counts: Counts, space: Space) -> dict[str, Any]:
    checkup = check(counts)
    remarks = [Remark(*row).shareable() for row in checkup.findings.itertuples(index=False)]
    findings = pd.DataFrame(remarks, columns=checkup.findings.columns)
    how = (
        "These may deserve a look before you trust the rest."
        if len(findings)
        else "Nothing looks wrong: no text is empty, very short or duplicated."
    )
    facts = {name: value for name, value in checkup.summary.items() if not isinstance(value, dict)}
    return {
        "summary": facts,
        "findings": [sections.block("What a check found", how, findings if len(findings) else None)],
    }


def _add_excerpts(spaces: list[Space], texts: list[dict[str, Any]], notes: list[str]) -> bool:
    corpus = spaces[0].counts.corpus
    assert corpus is not None
    sizes = (6 * spaces[0].counts.lengths).tolist()
    most = excerpts.passages_per_word(
        sizes, [len({term for own in text["spaces"] for term, _ in own["words"]}) for text in texts]
    )
    if not most:
        notes.append(
            "Passages are left out, as they would make this page too large. textkin kwic shows any word in context."
        )
        return False
    found = [
        excerpts.find_spans(space, [[term for term, _ in text["spaces"][n]["words"]] for text in texts], most)
        for n, space in enumerate(spaces)
    ]
    held, content = -1, b""
    for text, located in zip(texts, zip(*found, strict=True), strict=True):
        if held != located[0][0]:
            held, content = located[0][0], corpus.documents[located[0][0]].utf8()
        text["excerpt"], places = excerpts.excerpt(content, [spans for _, spans in located])
        for own, spans in zip(text["spaces"], places, strict=True):
            for word in own["words"]:
                word += spans[word[0]]
    return True
