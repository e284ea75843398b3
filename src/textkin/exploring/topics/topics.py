"""`topics`: what a corpus is about."""

from dataclasses import dataclass, replace
from typing import Unpack

import numpy as np
import pandas as pd

from textkin.core import arrays, parsers
from textkin.core.arrays import Array
from textkin.core.door import door, unused
from textkin.core.errors import TextkinError
from textkin.core.inputs import Inputs
from textkin.core.keywords import Keywords, Series, WordList
from textkin.core.method import Method
from textkin.core.notices import notice
from textkin.core.recipe import parse_as
from textkin.core.results import Study
from textkin.core.settings import Stage, file_named_by
from textkin.core.wording import listing, option, plural, shortened
from textkin.counting.count import Texts
from textkin.counting.row_texts import row_reader
from textkin.exploring.centroids import centroid_rows
from textkin.exploring.labels import Labels, recorded_bins
from textkin.exploring.topics.clustering import KEPT
from textkin.exploring.topics.fitting import DIMENSIONS, Fitted, fit_topics
from textkin.exploring.topics.naming import distinctive_words, label_of
from textkin.exploring.topics.periods import Periods, periods_of
from textkin.exploring.topics.trends import trend_of, word_trend
from textkin.measuring.pairs import all_pairs
from textkin.reading.files import recorded
from textkin.weighting.space import Space
from textkin.weighting.weigh import space_of, with_words

WORDS, TYPICAL, DRAWS, FEWEST_TEXTS = 10, 3, 10, 4
STABLE = 0.5  # Hennig's line, below which a cluster has dissolved
_EXAMPLE = 100  # characters
_CHANCE_UP_TO = 500  # texts: among more, chance stays below that line


@dataclass(frozen=True, eq=False, repr=False)
class Topics(Study):
    table: pd.DataFrame  # each text's topic
    topics: pd.DataFrame
    shares: pd.DataFrame  # texts × topics
    least_stability: float  # that a topic must pass to be firm: more than chance gives among so many texts
    by: str | None = None
    trend: pd.DataFrame | None = None
    word_trend: pd.DataFrame | None = None
    _periods: Periods | None = None


@door(Stage.WEIGHTING)
def topics(
    source: Texts,
    k: int | None = None,
    *,
    by: str | None = None,
    bins: Series | None = None,
    words: WordList | None = None,
    **settings: Unpack[Keywords],
) -> Topics:
    """Sort the texts into topics, and name each by its distinctive words.

    `table` has each text's main topic, its `share` of that, and its `similarity` to the topic's centroid.
    `topics` has each topic's size, words and most typical texts, its `stability`, and whether that makes it `firm`.

    Args:
        source: A Space, or anything that `weigh` takes.
        k: How many topics. Chosen from the texts, if not given.
        by: A metadata column, such as a year or a date, along which `trend` follows each topic's share.
        bins: Where to cut a `by` column of numbers, as in [1900, 1950]. Round periods, if not given.
        words: Words that `word_trend` and the chart follow along `by`.

    Example:
        >>> tk.topics("examples/letters", 3).topics["size"].tolist()
        [3, 3, 3]
    """
    k = None if k is None else parse_as("k", parsers.whole(2), k)
    listed = None if words is None else parse_as("words", parsers.word_list, words)
    if by is None:
        given = [name for name, value in (("bins", bins), ("words", listed)) if value is not None]
        unused(*given, why=f"without {option('by')} there is no trend")
        bins = listed = None
    space = space_of(source, settings)
    files = [path] if (path := file_named_by(listed)) else []
    ran = with_words(space, space.weighed).beside(Inputs(files=files, others=files, idle=space.weighed.inputs.idle))
    ran = ran.finished("topics", k=k, by=by, bins=recorded_bins(bins), words=recorded(path) or listed)
    periods = None if by is None else periods_of(space.metadata, by, bins)
    of_words = word_trend(space.counts, listed, periods) if periods and listed is not None else None
    ids, space = space.metadata.index, _connected(space)

    fitted = fit_topics(space, k)
    own, numbers = fitted.topics, list(range(1, fitted.shares.shape[1] + 1))
    if len(numbers) < fitted.asked and k:
        notice(f"The texts part into only {plural(len(numbers), 'topic')}.")
    similarities = _similarities(space, own)
    least = STABLE
    if len(space) <= _CHANCE_UP_TO:
        least = max(least, fitted.neighborhoods.stability_by_chance(fitted.asked, DRAWS, space.recipe.seed))
    summary = _summary(space, fitted, similarities, least)
    columns = {"topic": pd.array(own + 1, "Int64"), "label": summary["label"].to_numpy()[own]}
    columns |= {"share": fitted.shares.max(axis=1), "similarity": similarities}
    table = pd.DataFrame(columns, space.metadata.index).reindex(ids).reset_index()
    shares = pd.DataFrame(fitted.shares, space.metadata.index, [f"topic {number}" for number in numbers])
    trend = None
    if periods:
        own_periods = periods.take(ids.get_indexer(space.metadata.index))
        trend = trend_of(fitted.shares, own_periods, {"topic": [*numbers], "label": summary["label"].tolist()}, "share")
    title = periods.labels.title if periods else None
    return Topics(_described(ran, fitted, k), table, summary, shares, least, title, trend, of_words, periods)


def _connected(space: Space) -> Space:
    """Without the texts that share no term with another. Any topic for them would be a guess."""
    if (presence := space.presence) is not None:
        is_shared = arrays.document_frequencies(presence) > 1
        is_connected = arrays.mapped(presence, np.abs) @ is_shared.astype(np.float64) > 0
        if len(alone := space.metadata.index[~is_connected]):
            notice(f"No topic for {plural(len(alone), 'text')}, with no term in common with another: {listing(alone)}.")
            space = space.take(np.flatnonzero(is_connected))
    if len(space) < FEWEST_TEXTS:
        raise TextkinError(
            f"Topics need at least {FEWEST_TEXTS} texts that have something in common. Give more, "
            f"or cut long ones with {option('chunk', 1000)}."
        )
    return space


def _similarities(space: Space, own: Array) -> Array:
    space = replace(space, recipe=replace(space.recipe, metric="cosine", p=None))
    measure, labels = space.measure, Labels("", [""] * (own.max() + 1), own)
    return 1 - all_pairs(measure, measure.rows, centroid_rows(space, measure, labels))[np.arange(len(own)), own]


def _summary(space: Space, fitted: Fitted, similarities: Array, least: float) -> pd.DataFrame:
    own, count = fitted.topics, fitted.shares.shape[1]
    words = distinctive_words(space, own, WORDS)
    stability = np.full(count, np.nan)
    of_sample = fitted.neighborhoods.stability(own[fitted.sample], fitted.asked, DRAWS, space.recipe.seed)
    stability[: len(of_sample)] = of_sample
    if len(shaky := np.flatnonzero(~(stability > least)) + 1):
        cause = f"Among {plural(len(space), 'text')}, chance gives a stability of up to {least:.2f}. " * (
            least > STABLE
        )
        notice(
            f"{cause}Not firm, so do not build on them: {len(shaky):,} of {count:,} topics ({listing(shaky.tolist())})."
        )
    ranked = space.by_id[np.argsort(-similarities[space.by_id].round(12), kind="stable")]
    typical = [space.metadata.index[ranked[own[ranked] == topic][:TYPICAL]].tolist() for topic in range(count)]
    labels = [label_of(each) if each else f"like {ids[0]}" for each, ids in zip(words, typical, strict=True)]
    columns = {"topic": np.arange(1, count + 1), "label": labels, "size": np.bincount(own), "stability": stability}
    table = pd.DataFrame(columns | {"firm": stability > least, "words": words, "typical": typical})
    if space.counts.corpus is not None:
        firsts = row_reader(space.counts, "")(space.metadata.index.get_indexer([ids[0] for ids in typical]))
        table["example"] = [shortened(" ".join(text[: 5 * _EXAMPLE].split()), _EXAMPLE) for text in firsts]
    return table


def _described(ran: Method, fitted: Fitted, k: int | None) -> Method:
    size, count = fitted.shares.shape
    sample = f" of an even sample of {len(fitted.sample):,}" * (len(fitted.sample) < size)
    chosen = "" if k else ", the number that best parts the graph of neighbors"
    return ran.then(
        f"The texts' directions in up to {DIMENSIONS} principal components were averaged with their neighbors', and "
        f"spherical k-means{sample} found {plural(count, 'topic')}{chosen}.",
        "A text's shares are the blend of the topics' centroids that lies nearest to it.",
        f"A topic's stability is its mean best Jaccard overlap in {DRAWS} draws of {KEPT:.0%} of the texts.",
    ).seeded()
