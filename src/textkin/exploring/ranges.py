"""The spaces of a range of word counts and culling levels, from one count."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from textkin.core import parsers
from textkin.core.blocks import tracked
from textkin.core.door import say_unused, unused
from textkin.core.errors import TextkinError
from textkin.core.keywords import Series, Unparsed
from textkin.core.method import Method
from textkin.core.notices import notice, silenced
from textkin.core.recipe import parse_as
from textkin.core.wording import listing, option, plural
from textkin.counting.count import Texts, as_counts
from textkin.counting.counts import Counts
from textkin.counting.selection import select
from textkin.weighting.given import NEEDS_FEATURES, given_space, space_of_result
from textkin.weighting.space import Space
from textkin.weighting.weigh import fit, space_of, without_meaning, without_replaced_preset


@dataclass(frozen=True)
class Spaces:
    count: int
    first: Space
    rest: Iterator[Space]  # made one at a time
    ran: Method
    arguments: dict[str, object]  # the ranges, for a recipe

    def __iter__(self) -> Iterator[Space]:
        yield self.first
        yield from self.rest


def spaces(source: Texts, mfw: Series | None, culling: Series | None, settings: Unparsed) -> Spaces:
    sizes = [] if mfw is None else sorted(set(parse_as("mfw", parsers.series(parsers.whole(1)), mfw)))
    levels = [] if culling is None else list(dict.fromkeys(parse_as("culling", parsers.series(_percent), culling)))
    if levels and settings.get("min_df") is not None:
        unused("min_df", why=f"{option('culling')} takes its place")
    fixed = {name: values[0] for name, values in (("mfw", sizes), ("min_df", levels)) if len(values) == 1}
    if len(sizes) <= 1 and len(levels) <= 1:
        space = space_of(source, {**settings, **fixed}, takes_distances=True)
        return Spaces(1, space, iter(()), space.ran, {})
    if isinstance(source, pd.DataFrame) and space_of_result(source, {}):
        raise TextkinError(NEEDS_FEATURES)
    counts = as_counts(source, {**settings, **fixed}).without_empty()[0]
    with silenced():
        if given_space(counts):
            raise TextkinError(NEEDS_FEATURES)
    counts = replace(counts, recipe=without_replaced_preset(counts.recipe))
    counts = without_meaning(counts, "a range varies the words that are compared")
    counts = without_word_count(counts) if len(sizes) > 1 else counts
    series = _spaces(counts, [*sizes] or [counts.recipe.mfw], [*levels] or [counts.recipe.min_df])
    first = next(series)
    arguments: dict[str, object] = {}
    varied = {}
    if len(sizes) > 1:
        arguments["mfw"], varied["mfw"] = (
            mfw if isinstance(mfw, str) else sizes,
            f"{listing(sizes, 20)} most frequent terms",
        )
    if len(levels) > 1:
        arguments["culling"], varied["min_df"] = ",".join(levels), f"terms in {listing(levels, 20)} of the texts"
    return Spaces(max(len(sizes), 1) * max(len(levels), 1), first, series, _method(first, counts, varied), arguments)


def without_word_count(counts: Counts) -> Counts:
    """For a range, which takes the place of one that came with an index or an earlier step."""
    if counts.recipe.mfw:
        say_unused("mfw", why=f"this run has word counts of its own in place of {counts.recipe.mfw:,}")
    return replace(counts, recipe=counts.recipe.without(["mfw"]))


def _percent(typed: str) -> str:
    if not 0 <= float(typed) <= 100:
        raise ValueError(f"takes percents from 0 to 100, not {typed}.")
    return f"{float(typed):g}%"


def _method(first: Space, counts: Counts, varied: dict[str, str]) -> Method:
    """That of the first space, but for its number of terms."""
    ran = replace(first.ran, named=counts.ran.named).without(dict.fromkeys(varied, "a range takes its place"))
    number = plural(len(first.encoder.terms), "term" if first.counts.token_counts is not None else "column")
    steps = tuple(step.replace(number, "the chosen terms") for step in ran.steps)
    ran = replace(ran, steps=steps, summary=ran.summary.replace(number, "terms"))
    ranges = ", and the ".join(varied.values())
    return ran.then(f"This was done in turn for the {ranges}.", summary=f"{ran.summary} (the {ranges})")


def _spaces(counts: Counts, sizes: list[int | None], levels: list[int | str | None]) -> Iterator[Space]:
    for level in levels:
        # Each shorter list is the start of the longest, so words are ranked and gathered once a level.
        culled = counts.updated({"min_df": level, "mfw": sizes[-1]})
        with silenced():
            top = culled.take_columns(select(culled, culled.recipe.resolved().selecting))
        if sizes[-1] and len(top.terms) < sizes[-1]:
            notice(f"There are only {plural(len(top.terms), 'term')}{f' at culling {level}' if level else ''}.")
        for size in tracked(sizes, "Varying the word count"):
            yield fit(replace(top, recipe=replace(top.recipe, mfw=size)), np.arange(len(top.terms))[:size])
