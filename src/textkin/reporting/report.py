"""`report`: one offline page to explore a corpus."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from textkin.authorship.building import build_case
from textkin.charts import bars, spreads, theme
from textkin.core.arrays import evenly
from textkin.core.door import door
from textkin.core.errors import TextkinError
from textkin.core.inputs import absolute
from textkin.core.keywords import (
    FilePath,
    Keywords,
    Unparsed,
)
from textkin.core.method import Method
from textkin.core.notices import notice, noticed, silenced
from textkin.core.recipe_file import with_saved_settings
from textkin.core.recipe_text import shareable_recipe_text
from textkin.core.settings import OF_MEANING, SETTINGS, Stage
from textkin.core.wording import command, option
from textkin.counting.count import Texts, as_counts, corpus_of
from textkin.counting.counts import Counts
from textkin.counting.protect import write_file
from textkin.exploring.check import check
from textkin.exploring.labels import labels_of
from textkin.nearness.stability import reach
from textkin.reading.files import recorded
from textkin.reading.remarks import Remark
from textkin.reporting import assemble, excerpts, sections
from textkin.reporting.details import Depth, details
from textkin.weighting.space import Space
from textkin.weighting.weigh import space_of, with_words

MOST_TEXTS = 20_000
_AFTER_COUNTING = (Stage.SELECTING, Stage.WEIGHTING, Stage.MEASURING)


@dataclass(frozen=True, repr=False)
class Report:
    html: str
    has_excerpts: bool
    ran: Method
    notices: tuple[str, ...]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {}

    def save(self, path: FilePath) -> None:
        write_file(path, self.html.encode(errors="replace"), self.ran)

    def __repr__(self) -> str:
        return f"<Report of {len(self.html) / 1e6:.1f} MB; write it with .save('report.html')>"


@door(Stage.MEASURING)
def report(
    source: Texts,
    *,
    title: str = "Corpus",
    label: str | None = None,
    unknown: Texts | None = None,
    by: str | None = None,
    recipes: Sequence[FilePath] = (),
    no_passages: bool = False,
    **settings: Unpack[Keywords],
) -> Report:
    """Build one offline page to explore a corpus. It switches between topic and style, unless a setting chooses.

    Args:
        source: Anything that `count` takes.
        title: The page's title.
        label: A metadata column. It adds what `evaluate` and `attribute` give with the same settings.
        unknown: The questioned texts, as for `attribute`.
        by: The column that groups and colors the texts. Chosen for you if not given.
        recipes: Recipe files to switch between. Settings beside them override each.
        no_passages: Leave out every excerpt, for texts in copyright.

    Example:
        >>> tk.report("examples/letters", title="Letters").save("report.html")
    """
    if unknown is not None and label is None:
        raise TextkinError(f"{option('unknown')} needs to know what to attribute. Add {option('label', 'COLUMN')}.")
    counts = as_counts(source, settings)
    if by is not None:
        labels_of(counts.metadata, by)  # a mistyped name is refused before the work
    spaces = _of_the_same_texts(_by_recipes(counts, recipes, settings) if recipes else _by_presets(counts))
    first = next(iter(spaces.values()))
    of_style = counts
    if counts.recipe.preset_in_force == "meaning":  # which says nothing of authors
        of_style = replace(counts, recipe=counts.recipe.without(["preset", *OF_MEANING]))
    case = None if label is None else build_case(of_style, label, unknown, None, {}, or_unlabelled=True)
    ran = counts.ran.using(counts.recipe, *_AFTER_COUNTING) if recipes else with_words(first, first.ran)
    ran = ran.beside(case.counted.inputs) if case else ran
    ran = replace(ran, followed=(*ran.followed, *(absolute(os.fspath(path)) for path in recipes))).finished(
        "report",
        title=title,
        label=label,
        unknown=case and case.unknown,
        by=by,
        recipes=recorded([Path(path) for path in recipes] or None),
        no_passages=no_passages,
    )
    metadata, depth = first.metadata, Depth.for_size(len(first))
    by = by or label or sections.grouping_column(metadata)
    authorship, of_authorship = sections.authorship_view(case) if case else (None, "")
    views = {name: _view(space, by, depth, of_authorship) for name, space in spaces.items()}
    texts = [{"spaces": list(own)} for own in zip(*(details(space, depth) for space in spaces.values()), strict=True)]
    has_texts = not no_passages and all(space.counts.corpus for space in spaces.values())
    has_excerpts = has_texts and _add_excerpts(list(spaces.values()), texts)
    corpus = {
        "title": title,
        "ids": [str(id) for id in first.ids],
        "lengths": None if (lengths := first.counts.token_counts) is None else lengths.tolist(),
        "metadata": sections.table_of(metadata),
        "colorings": sections.colorings(metadata),
        "by": by,
        "spaces": [{"name": name, **view} for name, view in views.items()],
        "authorship": authorship,
        "hasExcerpts": has_excerpts,
        "context": excerpts.CONTEXT,
        "draws": depth.draws,
        "reach": reach(first, depth.neighbors),
        "notes": [ran.without_paths(each) for each in noticed()],
        "theme": {"config": theme.CONFIG, "dark": theme.DARK, "bars": bars.bars([], [], "contribution")},
    }
    if has_excerpts:
        notice(f"The page holds excerpts of the texts. For texts in copyright, give {option('no_passages', True)}.")
    return Report(assemble.page(corpus | _overview(counts), texts, counts.recipe.threads), has_excerpts, ran, noticed())


def _by_presets(counts: Counts) -> dict[str, Space]:
    recipe = counts.recipe
    if recipe.preset_in_force == "meaning":
        return {"meaning": space_of(counts, {})}
    if recipe.preset or recipe.weight or recipe.metric or recipe.p or recipe.features in ("columns", "tags"):
        return {(recipe.preset and recipe.preset_in_force) or "your settings": space_of(counts, {})}
    # Preferred and not named, or the page's recipe would turn `attribute` from its own method.
    return {preset: space_of(replace(counts, recipe=recipe.preferring(preset)), {}) for preset in ("topic", "style")}


def _by_recipes(counts: Counts, recipes: Sequence[FilePath], settings: Unparsed) -> dict[str, Space]:
    given = {name: value for name, value in settings.items() if _is_after_reading(name)}
    texts: Texts = replace(counts, recipe=counts.recipe.up_to(Stage.COUNTING))
    if counts.corpus:
        texts = replace(corpus_of(counts, {}, ""), recipe=counts.recipe.up_to(Stage.READING))
    spaces = {}
    for path in recipes:
        saved = with_saved_settings({"recipe": path, **given})
        name = os.path.splitext(os.path.basename(path))[0]
        while name in spaces:
            name += "′"
        spaces[name] = space_of(texts, {each: value for each, value in saved.items() if _is_after_reading(each)})
    return spaces


def _is_after_reading(name: str) -> bool:
    return name not in SETTINGS or SETTINGS[name].stage > Stage.READING


def _of_the_same_texts(spaces: dict[str, Space]) -> dict[str, Space]:
    first, *others = spaces.values()
    ids = first.metadata.index[
        np.all([first.metadata.index.isin(each.metadata.index) for each in (first, *others)], axis=0)
    ]
    if len(ids) < 2:
        raise TextkinError("A report needs at least two texts, cut alike in every recipe. Give a folder with more.")
    if len(ids) > MOST_TEXTS:
        notice(
            f"This page shows an even sample of {MOST_TEXTS:,} of the {len(ids):,} texts, "
            "and neighbors are found within it."
        )
        ids = evenly(ids, MOST_TEXTS)
    return {
        name: each if len(each) == len(ids) else each.take(each.metadata.index.get_indexer(ids))
        for name, each in spaces.items()
    }


def _view(space: Space, by: str | None, depth: Depth, of_authorship: str) -> dict[str, Any]:
    with silenced():
        ran = with_words(space, space.ran).finished("")
    drawn = "words" if space.has_terms else "dimensions"
    views, steps = sections.corpus_views(space, by)
    how = "Most pairs of texts lie under the hump; a pair far to its left is unusually alike."
    stability = (
        f"A neighbor's stability is the share of {depth.draws} draws of half the {drawn} "
        f"in which it stayed among the "
        f"{reach(space, depth.neighbors)} nearest."
    )
    return views | {
        "methods": "\n\n".join(filter(None, [ran.then(*steps, stability).seeded().paragraph, of_authorship])),
        "drawn": drawn,
        "wordsExplain": space.has_terms,
        "recipe": shareable_recipe_text(ran),
        "spread": [sections.block("All distances", how, spreads.sampled_distances(space))],
    }


def _overview(counts: Counts) -> dict[str, Any]:
    with silenced():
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


def _add_excerpts(spaces: list[Space], texts: list[dict[str, Any]]) -> bool:
    corpus = spaces[0].counts.corpus
    assert corpus is not None
    sizes = (6 * spaces[0].counts.lengths).tolist()
    most = excerpts.passages_per_word(
        sizes, [len({term for own in text["spaces"] for term, _ in own["words"]}) for text in texts]
    )
    if not most:
        notice(
            f"Passages are left out, as they would make this page too large. {command('kwic')} shows any word in "
            f"context."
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
