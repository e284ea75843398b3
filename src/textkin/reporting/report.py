"""`report`: one offline page to explore a corpus."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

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
from textkin.core.notices import notice, noticed
from textkin.core.recipe_file import with_saved_settings
from textkin.core.settings import SETTINGS, Stage
from textkin.core.wording import option
from textkin.counting.count import Texts, as_counts, corpus_of
from textkin.counting.counts import Counts
from textkin.counting.protect import write_file
from textkin.exploring.labels import labels_of
from textkin.reading.files import recorded
from textkin.reporting import assemble
from textkin.reporting.authors import Inquiry
from textkin.reporting.contents import MOST_TEXTS, Contents, by_presets
from textkin.reporting.offline import whole_page
from textkin.weighting.space import Space
from textkin.weighting.weigh import space_of, with_words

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
        label: A metadata column. It adds what `evaluate`, `attribute` and `verify` give with the same settings.
        unknown: The questioned texts, as for `attribute`.
        by: The column that groups and colors the texts. Chosen for you if not given.
        recipes: Recipe files to switch between. Settings beside them override each.
        no_passages: Leave out the texts and all excerpts, for texts in copyright.

    Example:
        >>> tk.report("examples/letters", title="Letters").save("report.html")
    """
    if unknown is not None and label is None:
        raise TextkinError(f"{option('unknown')} needs to know what to attribute. Add {option('label', 'COLUMN')}.")
    counts = as_counts(source, settings)
    if by is not None:
        labels_of(counts.metadata, by)  # a mistyped name is refused before the work
    made = (
        _by_recipes(counts, recipes, settings)
        if recipes
        else {name: make() for name, make in by_presets(counts).items()}
    )
    spaces = _of_the_same_texts(made)
    inquiry = None if label is None else Inquiry(counts, label, unknown)
    ran = counts.ran.using(counts.recipe, *_AFTER_COUNTING) if recipes else _method_of_all(list(spaces.values()))
    ran = ran.beside(inquiry.case.counted.inputs) if inquiry else ran
    ran = replace(ran, followed=(*ran.followed, *(absolute(os.fspath(path)) for path in recipes))).finished(
        "report",
        title=title,
        label=label,
        unknown=inquiry and inquiry.case.unknown,
        by=by,
        recipes=recorded([Path(path) for path in recipes] or None),
        no_passages=no_passages,
    )
    has_texts = not no_passages and all(space.counts.corpus for space in spaces.values())
    makers = {name: partial(space_of, space, {}) for name, space in spaces.items()}
    contents = Contents(counts, makers, title, by or label, inquiry, is_live=False, may_quote=has_texts)
    corpus, views, texts = whole_page(contents, has_texts)
    for view in views.values():
        view["notes"] = list(map(ran.without_paths, view["notes"]))
    corpus["notes"] = list(map(ran.without_paths, noticed()))
    if has_texts:  # which is for the page's maker, and not for its readers
        notice(f"The page holds the texts. For texts in copyright, give {option('no_passages', True)}.")
    return Report(assemble.offline_page(corpus, views, texts, counts.recipe.threads), has_texts, ran, noticed())


def _method_of_all(spaces: list[Space]) -> Method:
    """Beside meaning there are spaces of words, which take the settings that it has no use for."""
    ran = with_words(spaces[0], spaces[0].ran)
    return replace(ran, used={**spaces[-1].ran.used, **ran.used}) if ran.used.get("preset") == "meaning" else ran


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
