"""Score posts against each other, by their words or their meaning, and their tags."""

from dataclasses import replace
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core import arrays
from textkin.core.arrays import Array, Matrix
from textkin.core.languages import LANGUAGES
from textkin.core.notices import silenced
from textkin.core.recipe import Recipe
from textkin.core.settings import Measuring
from textkin.counting.counts import Counts
from textkin.counting.tags import count_tags
from textkin.counting.wordlists import likely_function_words
from textkin.measuring.heaps import tied
from textkin.measuring.measure import bind
from textkin.measuring.search import Found, nearest
from textkin.reading.tags import tag_sets
from textkin.weighting.weigh import fit

SHOWN_WORDS = 5
# A post's row, the rank, the other's row, the score, and the words and tags that they share.
type Match = tuple[int, int, int, float, list[str], list[str]]


class Vectors(NamedTuple):
    matrix: Matrix
    names: list[str]

    def shared(self, ones: Array, others: Array, most: int) -> list[list[str]]:
        """For each pair of rows, the columns that add most to their cosine."""
        products = sparse.csr_array(self.matrix[ones].multiply(self.matrix[others]))
        products.eliminate_zeros()
        products.sort_indices()
        sizes = np.diff(products.indptr)
        pair = np.repeat(np.arange(len(ones)), sizes)
        # One key orders by pair and then by product, which is at most 1.
        best_first = np.argsort(2.0 * pair - products.data, kind="stable")
        is_shown = np.arange(len(pair)) - products.indptr[pair] < most
        names = [self.names[column] for column in products.indices[best_first[is_shown]].tolist()]
        return [names[start:end] for start, end in pairwise([0, *np.minimum(sizes, most).cumsum().tolist()])]


def matches(
    rows: Array,
    content: Matrix,
    words: Vectors,
    tags: Vectors,
    recipe: Recipe,
    links: list[str | None],
    k: int,
    min_score: float,
    tag_weight: float,
) -> list[Match]:
    """The best for each of these posts, among themselves."""
    nearby, distances = _nearest_posts(content, tags.matrix, tag_weight, min(k + 3, len(rows)), recipe)
    pairs, places = [], rows.tolist()
    for post, (near, scores) in enumerate(zip(nearby.tolist(), (1 - distances).tolist(), strict=True)):
        seen = [links[places[post]]]  # one post may be in several feeds
        for other, score in zip(near, scores, strict=True):
            link = links[places[other]]
            if score >= max(min_score, 1e-9) and len(seen) <= k and (link not in seen or not link):
                pairs.append((post, len(seen), other, score))
                seen.append(link)
    ones, others = np.array([(post, other) for post, _, other, _ in pairs], np.int64).reshape(-1, 2).T
    shared = zip(words.shared(ones, others, SHOWN_WORDS), tags.shared(ones, others, len(tags.names)), strict=True)
    return [
        (places[post], rank, places[other], score, *own)
        for (post, rank, other, score), own in zip(pairs, shared, strict=True)
    ]


def _nearest_posts(content: Matrix, tags: Matrix, tag_weight: float, k: int, recipe: Recipe) -> Found:
    """Two posts with tags go by the blend, and any other two by their content alone."""
    # The cosine of these rows is the weighted mean of the two cosines.
    blend = sparse.hstack([content * np.sqrt(1 - tag_weight), tags * np.sqrt(tag_weight)], "csr")
    has_tags = (tags.count_nonzero(axis=1) > 0) & (tag_weight > 0)
    groups = np.flatnonzero(~has_tags), np.flatnonzero(has_tags)
    found = Found(np.zeros((len(has_tags), 2 * k), np.int64), np.full((len(has_tags), 2 * k), np.inf))
    for own, other in product(range(2), repeat=2):
        posts, others, matrix = groups[own], groups[other], blend if own and other else content
        wanted = min(k, len(others) - (own == other))
        if wanted < 1 or not len(posts) or not (known := matrix[others]).nnz:
            continue
        measure = bind(arrays.unit_rows(known), Measuring("cosine"), recipe.running)
        queries = measure.rows if own == other else measure.place(matrix[posts])
        rows, distances = nearest(measure, queries, np.arange(len(others)), wanted, (posts, others))
        columns = slice(other * k, other * k + wanted)
        found.rows[posts, columns], found.distances[posts, columns] = others[rows], distances
    order = np.lexsort((found.rows, tied(found.distances)), axis=1)[:, :k]
    return Found(*(np.take_along_axis(each, order, 1) for each in found))


def word_vectors(counts: Counts, language: str) -> tuple[Vectors, str]:
    """Also the name of the language whose common words were left out, if any were."""
    left_out = ""
    if counts.recipe.stop_words is None and counts.matrix.nnz:
        code, common = likely_function_words(counts, language.partition("-")[0])
        is_kept = [term not in common and not term.isdecimal() for term in counts.terms]
        counts, left_out = counts.take_columns(np.flatnonzero(is_kept)), LANGUAGES.get(code, code).title()
    return Vectors(*unit_vectors(replace(counts, whole=None))), left_out


def tag_vectors(metadata: pd.DataFrame, recipe: Recipe) -> Vectors:
    counts = count_tags(tag_sets(metadata), metadata, recipe)
    held = arrays.document_frequencies(counts.matrix)
    # A tag on nearly every post, such as "post" or "Uncategorized", relates none of them.
    telling = ((held < 0.8 * len(counts)) | (held < 3)) & np.array(
        [tag != "uncategorized" for tag in counts.terms], bool
    )
    weights = arrays.scaled_columns(counts.matrix, telling * np.log((len(counts) + 1) / held))
    return Vectors(arrays.unit_rows(weights), counts.terms)


def unit_vectors(counts: Counts) -> tuple[Matrix, list[str]]:
    """Unit rows, and a row of zeros for a post without words."""
    filled = np.flatnonzero(counts.lengths)
    if not len(filled):
        return sparse.csr_array((len(counts), 1)), [""]
    with silenced():
        space = fit(counts)
    placing = sparse.csr_array((np.ones(len(filled)), (filled, np.arange(len(filled)))), (len(counts), len(filled)))
    rows = space.directions() if space.recipe.preset == "meaning" else arrays.unit_rows(space.matrix)
    return placing @ sparse.csr_array(rows), space.terms
