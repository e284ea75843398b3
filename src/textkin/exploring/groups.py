"""`groups`: do the texts of a kind hang together?"""

from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import pandas as pd

from textkin.core import parsers
from textkin.core.arrays import Array, Matrix, dense, require_memory
from textkin.core.blocks import map_blocks, slices
from textkin.core.door import door
from textkin.core.errors import TextkinError
from textkin.core.inputs import Inputs
from textkin.core.jit import summing_kernel
from textkin.core.keywords import (
    Keywords,
    Series,
    WordList,
)
from textkin.core.notices import notice
from textkin.core.recipe import parse_as
from textkin.core.results import Study
from textkin.core.settings import Stage, file_named_by
from textkin.core.wording import listing, option, plural
from textkin.counting import wordlists
from textkin.counting.count import Texts
from textkin.exploring.centroids import centroid_rows, means, membership
from textkin.exploring.labels import Labels, confusion_table, labelled_rows, labels_of, recorded_bins
from textkin.measuring.measure import Measure
from textkin.measuring.pairs import all_pairs
from textkin.measuring.search import NOBODY
from textkin.measuring.tiles import is_symmetric, sweep
from textkin.nearness.nearest import nearest_rows
from textkin.reading.files import recorded
from textkin.weighting.space import Space
from textkin.weighting.weigh import space_of

TEST_SAMPLE = 1000  # documents in the permutation test


@dataclass(frozen=True, eq=False, repr=False)
class Groups(Study):
    table: pd.DataFrame  # one row a group
    centroid_distances: pd.DataFrame
    mean_distances: pd.DataFrame  # between the members of two groups
    to_centroids: pd.DataFrame  # the mean distance of a group's members (rows) to each centroid
    confusion: pd.DataFrame  # a text's group (rows) and its nearest neighbor's
    by: str
    within: float
    between: float
    p_value: float
    agreement: float  # the share of texts whose nearest neighbor is in their group
    chance: float  # what that share would be for random neighbors
    _centroids: Matrix
    _terms: list[Any]

    @property
    def centroids(self) -> pd.DataFrame:
        return pd.DataFrame(dense(self._centroids), self.confusion.index, self._terms)


@door(Stage.MEASURING)
def groups(
    source: Texts,
    by: str,
    *,
    bins: Series | None = None,
    words: WordList | None = None,
    permutations: int = 999,
    **settings: Unpack[Keywords],
) -> Groups:
    """Test whether the texts of a kind hang together. Chunks of one text never count as a pair.

    Args:
        source: A Space, or anything that `weigh` takes.
        by: A metadata column, or a condition such as "year<1950".
        bins: Where to cut a column of numbers, as in [1900, 1950] or "1800:1950:50".
        words: Words whose total and mean count in each group are added.
        permutations: How many shuffles the test makes.

    Example:
        >>> tk.groups("examples/letters", "subject", metadata="examples/letters.csv").agreement
        1.0
    """
    permutations = parse_as("permutations", parsers.repetitions, permutations)
    space, labels = labelled_space(space_of(source, settings), by, bins)
    listed = None if words is None else parse_as("words", parsers.word_list, words)
    files = [path] if (path := file_named_by(listed)) else []
    ran = space.ran.beside(Inputs(files=files, others=files, idle=space.ran.inputs.idle)).finished(
        "groups", by=by, bins=recorded_bins(bins), words=recorded(path) or listed, permutations=permutations
    )
    if len(labels.names) < 2:
        raise TextkinError(
            f"Every text has {labels.title} {labels.names[0]!r}. Choose a column with two groups or more."
        )
    if (labels.sizes == 1).all():
        raise TextkinError(
            f"No two texts have the same {labels.title}. Choose another column, or group it with {option('bins')}."
        )
    require_memory(
        (len(labels.names),) * 2, f"Choose a column with fewer groups, or use {option('bins')}.", cell_bytes=64
    )
    if lone := [name for name, size in zip(labels.names, labels.sizes, strict=True) if size == 1]:
        notice(f"A group of one text has no neighbor to share it: {listing(lone)}.")
    measure = space.measure
    centroids = centroid_rows(space, measure, labels)
    sums, pairs = _pair_sums(space, measure, labels)
    mean_distances = np.where(pairs > 0, sums / np.maximum(pairs, 1), np.nan)
    nearest = nearest_rows(space, 1, other_texts=True).rows[:, 0]
    has_one = nearest != NOBODY
    confusion = confusion_table(labels.names, labels.codes[has_one], labels.codes[nearest[has_one]], "group")
    columns = {"group": labels.names, "texts": labels.sizes, **_lengths(space, labels)}
    columns |= {
        "within": mean_distances.diagonal(),
        "agreement": confusion.to_numpy().diagonal() / confusion.sum(axis=1).replace(0, np.nan).to_numpy(),
    }

    def square(values: Array) -> pd.DataFrame:
        return pd.DataFrame(values, confusion.index, labels.names)

    sample = f", on a sample of {TEST_SAMPLE:,}" if len(space) > TEST_SAMPLE else ""
    return Groups(
        ran.then(
            f"The texts were put in {len(labels.names):,} groups by {labels.title} ({listing(labels.names, 12)}). The "
            f"mean distance within groups "
            f"was "
            f"tested against {plural(permutations, 'shuffle')} of the labels{sample}."
        ).seeded(),
        pd.DataFrame(columns | _word_counts(space, labels, listed)),
        square(all_pairs(measure, centroids, centroids)),
        square(mean_distances),
        square(means(all_pairs(measure, measure.rows, centroids), labels)),
        confusion,
        labels.title,
        within=float(sums.trace() / pairs.trace()) if pairs.trace() else np.nan,
        between=float((sums.sum() - sums.trace()) / (pairs.sum() - pairs.trace())),
        p_value=_p_value(space, measure, labels, permutations),
        agreement=float(confusion.to_numpy().trace() / has_one.sum()) if has_one.any() else np.nan,
        chance=float(pairs.trace() / pairs.sum()),
        _centroids=means(space.matrix, labels),
        _terms=space.terms,
    )


def labelled_space(space: Space, by: str, bins: Series | None = None) -> tuple[Space, Labels]:
    """The texts that have a label, still weighted as the whole corpus is."""
    labels = labels_of(space.metadata, by, bins)
    rows = labelled_rows(labels, space.metadata.index)
    return (space, labels) if len(rows) == len(space) else (space.take(rows), labels.take(rows))


def _lengths(space: Space, labels: Labels) -> dict[str, Array]:
    if (lengths := space.counts.token_counts) is None:
        return {}
    by_group = pd.Series(lengths).groupby(labels.codes)
    statistics = {"tokens": "sum", "mean_length": "mean", "shortest": "min", "longest": "max"}
    return {column: by_group.agg(statistic).to_numpy() for column, statistic in statistics.items()}


def _word_counts(space: Space, labels: Labels, words: str | tuple[str, ...] | None) -> dict[str, Array]:
    counts = space.counts
    columns: dict[str, Array] = {}
    for word in [] if words is None else wordlists.entries(words):
        found, absent = wordlists.columns_of([word], counts.terms, counts.recipe.counting)
        if absent:
            notice(f"{word!r} is in none of the texts.")
        totals = np.bincount(labels.codes, counts.matrix[:, found].sum(axis=1))
        columns[f"{word}_total"] = totals if counts.matrix.dtype.kind == "f" else totals.astype(np.int64)
        columns[f"{word}_mean"] = totals / labels.sizes
    return columns


def _pair_sums(space: Space, measure: Measure, labels: Labels) -> tuple[Array, Array]:
    """For each two groups, the sum and the number of the ordered pairs of their members."""
    texts, members = space.counts.parents, membership(labels).tocsc()
    mirrored = is_symmetric(measure, measure.rows, measure.rows)
    partial: dict[int, Array] = {}

    def add(rows: slice, columns: slice, tile: Array) -> None:
        counted = texts[rows, None] != texts[columns]
        if mirrored:
            counted &= np.arange(rows.start, rows.stop)[:, None] < np.arange(columns.start, columns.stop)
        # Each strip is one thread's, and the strips are summed in order, so threads change no digit.
        own = partial.setdefault(columns.start, np.zeros((len(labels.names), len(np.unique(labels.codes[columns])))))
        held = members[:, columns].tocsr()[np.unique(labels.codes[columns])]
        own += (held @ (members[:, rows] @ (tile * counted)).T).T

    sweep(measure, measure.rows, measure.rows, add, "Measuring groups")
    sums, starts = np.zeros((len(labels.names),) * 2), sorted(partial)
    for start, stop in zip(starts, [*starts[1:], None], strict=True):
        sums[:, np.unique(labels.codes[start:stop])] += partial[start]
    per_text = members @ membership(Labels("", [""] * (texts.max() + 1), texts)).T
    pairs = np.outer(labels.sizes, labels.sizes) - (per_text @ per_text.T).toarray()
    return sums + sums.T if mirrored else sums, pairs


def _p_value(space: Space, measure: Measure, labels: Labels, permutations: int) -> float:
    """How often shuffled labels give groups as tight. A text's chunks are shuffled together."""
    random = np.random.default_rng(space.recipe.seed)
    rows = space.by_id if len(space) <= TEST_SAMPLE else random.choice(space.by_id, TEST_SAMPLE, replace=False)
    sample = measure.rows.take(rows)
    distances = all_pairs(measure, sample, sample)
    _, firsts, texts = np.unique(space.counts.parents[rows], return_index=True, return_inverse=True)
    codes = labels.codes[rows]
    shuffles = random.permuted(np.tile(codes[firsts], (permutations, 1)), axis=1)[:, texts]
    labelings, texts = np.vstack([codes, shuffles]).astype(np.int32), texts.astype(np.int32)
    parts = slices(len(labelings), 100)
    tightness = np.concatenate(
        map_blocks(
            lambda part: _mean_within(distances, texts, labelings[part]), parts, "Shuffling", space.recipe.threads
        )
    )
    return float((tightness <= tightness[0] * (1 + 1e-12)).mean())


@summing_kernel
def _mean_within(distances: Array, texts: Array, labelings: Array) -> Array:
    """Only the pairs within a group are visited, and a row of distances serves every labeling while it is in cache."""
    totals, pairs = np.zeros(len(labelings)), np.zeros(len(labelings))
    orders, places, firsts = np.empty_like(labelings), np.empty_like(labelings), np.empty_like(labelings)
    for number, codes in enumerate(labelings):
        orders[number] = order = np.argsort(codes, kind="mergesort")
        places[number][order] = np.arange(len(codes))
        firsts[number] = np.searchsorted(codes[order], codes)
    for i in range(len(distances)):
        for number in range(len(labelings)):
            total, count = 0.0, 0
            for j in orders[number, firsts[number, i] : places[number, i]]:
                is_counted = texts[np.uint32(j)] != texts[i]
                total += distances[i, np.uint32(j)] * is_counted
                count += is_counted
            totals[number] += total
            pairs[number] += count
    return totals / np.maximum(pairs, 1)
