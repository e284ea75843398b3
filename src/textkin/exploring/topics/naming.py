"""Name groups of texts by the words that set each apart."""

import numpy as np
from scipy import sparse

from textkin.core import arrays
from textkin.core.arrays import Array, Matrix
from textkin.counting.counts import Counts
from textkin.counting.function_words import fillers, function_words
from textkin.counting.wordlists import likely_function_words
from textkin.weighting.encoders import GivenDistances
from textkin.weighting.space import Space
from textkin.weighting.weigh import word_space

LABEL_WORDS = 3
NO_WORDS = "(no words in common)"
_A_LANGUAGE = 0.03  # of all tokens: function words that cover as many show a further language


def can_name(space: Space) -> bool:
    """Names are words that some texts use more than others. Heights and prices are no shares of one whole."""
    return not isinstance(space.encoder, GivenDistances) and space.recipe.features != "columns"


def label_of(words: list[str]) -> str:
    return ", ".join(words[:LABEL_WORDS]) or NO_WORDS


def distinctive_words(space: Space, groups: Array, most: int = LABEL_WORDS) -> list[list[str]]:
    """For texts that have a group each, numbered from 0, or −1 for none."""
    rows = np.flatnonzero(groups >= 0)
    members = sparse.csr_array((np.ones(len(rows)), (groups[rows], rows)), (groups.max() + 1, len(groups)))
    return words_of_sets(space, members, most)


def words_of_sets(space: Space, members: Matrix, most: int = LABEL_WORDS) -> list[list[str]]:
    """For each row of sets × texts, the words that weigh more in it than elsewhere, and that many of its texts have."""
    if "telling" not in space.cache:
        space.cache["telling"] = _telling(space)
    terms, weights = space.cache["telling"]
    sums, holders = (
        sparse.csr_array(members @ each)
        for each in (weights, arrays.mapped(weights, lambda values: (values > 0) * 1.0))
    )
    totals, found = np.asarray(weights.sum(axis=0)).ravel(), []
    for row, size in enumerate(members.sum(axis=1)):
        held = arrays.dense_row(holders, row)
        columns = np.flatnonzero(held >= np.clip(size, 1, 2))  # one text's word does not name a group of several
        own = arrays.dense_row(sums, row)[columns]
        scores = (own / max(size, 1) - (totals[columns] - own) / max(len(space) - size, 1)) * np.sqrt(held[columns])
        best = arrays.largest(scores, 3 * most)
        ranked = [terms[column] for column in columns[best[scores[best] > 1e-12]]]
        found.append((_in_one_form(ranked) if space.recipe.features == "words" else ranked)[:most])
    return found


def _in_one_form(words: list[str]) -> list[str]:
    """Without pounds after pound."""
    kept: list[str] = []
    for word in words:
        forms = (sorted([word.removesuffix("'s"), other.removesuffix("'s")], key=len) for other in kept)
        if not any(long.startswith(short) and len(long) - len(short) <= 2 * (len(short) > 3) for short, long in forms):
            kept.append(word)
    return kept


def _telling(space: Space) -> tuple[list[str], Matrix]:
    """The terms that may name a group, and their weights."""
    if space.counts.is_table or not space.counts.terms:
        weights = space.weights
        spread = np.sqrt(np.asarray(arrays.mapped(weights, np.square).mean(axis=0)).ravel())
        return list(map(str, space.encoder.terms)), arrays.scaled_columns(weights, 1 / np.where(spread > 0, spread, 1))
    words = word_space(space)
    terms = words.encoder.terms
    if space.recipe.features != "words":
        return terms, words.weights
    common = _function_words(space.counts)

    def is_telling(word: str) -> bool:
        return word not in common and word[:1].isalpha() and (len(set(word)) > 1 or not word.isascii())

    kept = np.flatnonzero([any(map(is_telling, term.lower().split())) for term in terms])
    return [terms[column] for column in kept], arrays.gathered(words.weights, kept)


def _function_words(counts: Counts) -> set[str]:
    """Of each language that the texts are in."""
    common = {word.lower() for word in likely_function_words(counts)[1]}
    totals = counts.matrix.sum(axis=0)
    totals = totals / totals.sum()
    rates = {counts.terms[column]: totals[column] for column in np.argsort(-totals)[:500].tolist()}
    while True:
        covered = {
            code: sum(rates.get(word, 0) for word in set(own) - common) for code, own in function_words().items()
        }
        if covered[best := max(covered, key=covered.__getitem__)] < _A_LANGUAGE:
            return common
        common.update(function_words()[best], fillers().get(best, ()))
