"""The spaces of a range of word counts and culling levels, from one count."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from textkin.core import parsers
from textkin.core.blocks import tracked
from textkin.core.notices import notice, silenced
from textkin.core.recipe import parse_as
from textkin.core.wording import plural
from textkin.counting.count import as_counts
from textkin.counting.counts import Counts
from textkin.counting.selection import select
from textkin.weighting.space import Space, fit, unweighed, weigh, without_empty


def spaces(source: Any, mfw: Any, culling: Any, settings: dict[str, Any]) -> tuple[int, Iterator[Space]]:
    """How many combinations there are, and their spaces, one at a time."""
    sizes = [None] if mfw is None else sorted(set(parse_as("mfw", parsers.series(parsers.whole(1)), mfw)))
    levels = (
        [None] if culling is None else [f"{level:g}%" for level in parse_as("culling", parsers.series(float), culling)]
    )
    if len(sizes) == len(levels) == 1:
        chosen = {name: value for name, value in (("mfw", sizes[0]), ("min_df", levels[0])) if value is not None}
        return 1, iter([weigh(source, **settings | chosen)])
    counts = as_counts(unweighed(source), settings)
    return len(sizes) * len(levels), _spaces(without_empty(counts)[0], sizes, levels)


def _spaces(counts: Counts, sizes: list[Any], levels: list[Any]) -> Iterator[Space]:
    for level in levels:
        # Each shorter list is the start of the longest, so words are ranked and gathered once a level.
        culled = counts.updated({"min_df": level, "mfw": sizes[-1]})
        with silenced():
            top = culled.take_columns(select(culled, culled.recipe.resolved()))
        if sizes[-1] and len(top.terms) < sizes[-1]:
            notice(f"There are only {plural(len(top.terms), 'term')}{f' at culling {level}' if level else ''}.")
        for size in tracked(sizes, "Varying the word count"):
            yield fit(replace(top, recipe=replace(top.recipe, mfw=size)), np.arange(len(top.terms))[:size])
