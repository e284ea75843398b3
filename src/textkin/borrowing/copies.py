"""Which texts are copies or near copies of each other, or lie inside one another."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from textkin.borrowing.candidates import candidates
from textkin.borrowing.overlap import SHORT_RUN, digests, words_held
from textkin.core.arrays import Array, components
from textkin.core.recipe import Recipe

THRESHOLD, LOWEST_THRESHOLD = 0.8, 0.3
FEWEST_FOR_NEAR, FEWEST_INSIDE = 12, 20  # words in common; two people often write fewer alike
COPY, NEAR_COPY, INSIDE, CONTAINS = "copy", "near copy", "inside", "contains"
_ROUNDS = 20


@dataclass(frozen=True)
class Copies:
    """Of texts given as their words' numbers. They go by their rows."""

    tokens: Array
    edges: Array
    recipe: Recipe
    threshold: float = THRESHOLD
    run: int = SHORT_RUN
    signs_of: Callable[[int], int] | None = None  # a hash of what else must agree, for a text to be a copy

    @cached_property
    def lengths(self) -> Array:
        return np.diff(self.edges)

    @cached_property
    def originals(self) -> Array:
        """For each text, the first that has the same words. An empty one is no copy."""
        hashes, rows = digests(self.tokens, self.edges), np.arange(len(self.lengths))
        is_filled = self.lengths > 0
        if self.signs_of:
            alike = rows[pd.Index(hashes).duplicated(keep=False)]
            signs = np.array(list(map(self.signs_of, alike.tolist())), np.uint64)
            hashes[alike] ^= signs
            is_filled[alike] |= signs > 0
        codes = pd.factorize(hashes)[0]
        firsts = np.empty(len(rows), int)
        firsts[codes[::-1]] = rows[::-1]
        return np.where(is_filled, firsts[codes], rows)

    @cached_property
    def links(self) -> pd.DataFrame:
        """A `text`, an `other` no shorter, their `relation` and `similarity`, and the `words` held. Best first."""
        rows = np.arange(len(self.lengths))
        is_copy = self.originals != rows
        distinct = rows[~is_copy & (self.lengths >= FEWEST_FOR_NEAR)]
        pairs = candidates(self.tokens, self.edges, self._longest_first(distinct), self.threshold, self.recipe.threads)
        words = words_held(self.tokens, self.edges, pairs, self.recipe, self.run)
        shorter, longer = self.lengths[pairs].T
        is_near = (words / longer >= self.threshold) & (words >= FEWEST_FOR_NEAR)
        is_kept = is_near | ((words / shorter >= self.threshold) & (words >= FEWEST_INSIDE))
        exact = {"text": rows[is_copy], "other": self.originals[is_copy], "words": self.lengths[is_copy]}
        loose = {"text": pairs[:, 0], "other": pairs[:, 1], "words": words}
        loose["similarity"] = words / np.where(is_near, longer, shorter)
        inexact = pd.DataFrame(loose)[is_kept].assign(is_near=is_near[is_kept])
        inexact = inexact.sort_values(["is_near", "similarity"], ascending=False, kind="stable")
        relations = np.where(inexact.pop("is_near"), NEAR_COPY, INSIDE)
        both = [pd.DataFrame(exact).assign(similarity=1.0, relation=COPY), inexact.assign(relation=relations)]
        return pd.concat(both, ignore_index=True)

    @cached_property
    def versions(self) -> Array:
        """A number for each text, the same for its copies and near copies, and for theirs."""
        links = self.links[self.links["relation"] != INSIDE]
        return components(links[["text", "other"]].to_numpy(), len(self.lengths))

    @cached_property
    def groups(self) -> Array:
        """The same, with what lies inside them. A text that is in two others joins only one, since those may differ."""
        inside = self.versions[self.links.loc[self.links["relation"] == INSIDE, ["text", "other"]].to_numpy()]
        inside = inside[inside[:, 0] != inside[:, 1]]
        firsts = np.unique(inside[:, 0], return_index=True)[1]
        return components(inside[firsts], len(self.lengths))[self.versions]

    @cached_property
    def are_kept(self) -> Array:
        """The longest of each group; and where likeness wore off along a chain, whichever no kept text holds."""
        is_kept = self.originals == np.arange(len(self.lengths))
        undecided = self._longest_first(np.flatnonzero(is_kept & (np.bincount(self.groups)[self.groups] > 1)))
        for _ in range(_ROUNDS):
            keepers = np.empty(len(is_kept), int)
            keepers[self.groups[undecided[::-1]]] = undecided[::-1]
            pairs = np.column_stack([undecided, keepers[self.groups[undecided]]])
            pairs = pairs[pairs[:, 0] != pairs[:, 1]]
            words = words_held(self.tokens, self.edges, pairs, self.recipe, self.run)
            is_held = words >= self.threshold * self.lengths[pairs[:, 0]] - 1e-9
            is_kept[pairs[is_held, 0]], undecided = False, pairs[~is_held, 0]
        return is_kept

    def _longest_first(self, rows: Array) -> Array:
        return rows[np.argsort(-self.lengths[rows], kind="stable")]
