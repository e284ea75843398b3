"""Each text's nearest other text, under many powers and many draws of the terms at once.

For one text and one power, the sums of every draw are one matrix product of |Δz|^p with the draws' 0/1
masks. The products are in float32; a nearest text that float32 cannot be sure of is found again in float64.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import logsumexp

from textkin.core.arrays import Array
from textkin.core.blocks import map_blocks, serial_blas, slices, tracked
from textkin.core.cluster import Cluster
from textkin.core.jit import summing_kernel
from textkin.core.metrics import METRICS
from textkin.core.settings import Measuring, Running
from textkin.core.weights import WEIGHTS
from textkin.measuring.measure import bind
from textkin.measuring.pairs import all_pairs
from textkin.weighting.scaling import Scaling

_POWERS_AT_ONCE = 10
_SURE_GAP = 2e-5  # between the two smallest sums, as a share of them
_EXPONENTS = (-70, 75)  # of e: within these a float32 term is normal, and a sum of them is finite


@dataclass(frozen=True)
class Experiment:
    frequencies: Array  # texts × terms, in the order of ids and of frequency
    works: Array
    masks: list[Array]  # for each word count, terms × draws in float32
    scales_all: bool
    threads: int | None
    scheduler: Any

    def scores_for(self, text: int) -> Array:
        """The z-scores of all texts while this one's work is held out. It is then a new text, and bounded as one."""
        known = np.ones(len(self.works), bool) if self.scales_all else self.works != self.works[text]
        scaling = Scaling(WEIGHTS["zscore"], is_table=True)
        columns, unused = np.arange(self.frequencies.shape[1]), lambda: np.empty(0)
        scaling.fit(self.frequencies[known], columns, unused, unused)
        return scaling.apply(self.frequencies, columns, unused)

    def by_powers(self, powers: list[float]) -> Array:
        """[power, draw of any word count, text]"""
        parts = [np.array(powers[part]) for part in slices(len(powers), min(_POWERS_AT_ONCE, -(-len(powers) // 4)))]
        if self.scheduler is None:
            found = map_blocks(self._by_powers, parts, "Sweeping", self.threads)
        else:
            pieces, tasks = [replace(self, scheduler=None), *parts], [(0, number + 1) for number in range(len(parts))]
            results = dict(Cluster(self.scheduler).run(Experiment._by_powers, pieces, tasks, "Sweeping"))
            found = [results[task] for task in tasks]
        return np.concatenate(found).transpose(0, 2, 1)

    @serial_blas()
    def _by_powers(self, powers: Array) -> Array:
        shared = self.scores_for(0) if self.scales_all else None
        texts, edges = len(self.works), np.cumsum([0, *(mask.shape[1] for mask in self.masks)])
        best = np.full((2, len(powers), texts, edges[-1]), np.inf, np.float32)  # and the second best
        nearest = np.zeros(best.shape[1:], np.int32)
        for text in range(texts):
            scores = self.scores_for(text) if shared is None else shared
            # With one scaling for all, a pair is measured once and serves both its texts.
            others = np.flatnonzero(
                (self.works != self.works[text]) & (np.arange(texts) > (-1 if shared is None else text))
            )
            logs = _logs(scores, text, others, np.float32)
            terms = powers.astype(np.float32)[:, None, None] * logs
            terms = np.exp(np.clip(terms, *_EXPONENTS, out=terms), out=terms).reshape(-1, scores.shape[1])
            for mask, start in zip(self.masks, edges, strict=False):
                sums = (terms[:, : len(mask)] @ mask).reshape(len(powers), len(others), mask.shape[1])
                _keep_best(sums, text, others, start, shared is not None, best, nearest)
            is_sure = (best[1, :, text] > best[0, :, text] * (1 + _SURE_GAP)) & (np.abs(np.log(best[0, :, text])) < 50)
            for power, draw in np.argwhere(~is_sure):
                size = edges.searchsorted(draw, "right") - 1
                columns, rivals = (
                    np.flatnonzero(self.masks[size][:, draw - edges[size]]),
                    np.flatnonzero(self.works != self.works[text]),
                )
                nearest[power, text, draw] = rivals[
                    logsumexp(powers[power] * _logs(scores[:, columns], text, rivals), axis=1).argmin()
                ]
        return nearest

    def by_cosine(self) -> Array:
        """[draw of any word count, text]"""
        shared, found = self.scores_for(0) if self.scales_all else None, []
        for text in tracked(range(len(self.works)), "Sweeping"):
            scores = self.scores_for(text) if shared is None else shared
            products, squares = scores * scores[text], scores**2
            likeness = np.hstack(
                [
                    products[:, : len(mask)] @ mask / np.sqrt(squares[:, : len(mask)] @ mask + 1e-300)
                    for mask in self.masks
                ]
            )
            likeness[self.works == self.works[text]] = -np.inf
            found.append(likeness.argmax(axis=0))
        return np.transpose(found)

    def by_metric(self, name: str) -> Array:
        """Any other metric, a draw at a time. One that compares amounts gets the frequencies."""
        metric = METRICS[name]
        on_amounts = metric.needs_amounts or metric.prepare == "presence"
        is_shared = self.scales_all or (on_amounts and name != "entropy")
        draws = [np.flatnonzero(column) for mask in self.masks for column in mask.T]
        found = np.empty((len(draws), len(self.works)), np.int32)
        for work in tracked([None] if is_shared else np.unique(self.works).tolist(), "Sweeping"):
            held = np.arange(len(self.works)) if work is None else np.flatnonzero(self.works == work)
            known = held if work is None else np.flatnonzero(self.works != work)
            values = self.frequencies if on_amounts else self.scores_for(held[0])
            for draw, columns in enumerate(draws):
                measure = bind(np.ascontiguousarray(values[known][:, columns]), Measuring(name), Running(threads=1))
                queries = measure.place(np.ascontiguousarray(values[held][:, columns]))
                distances = np.where(
                    self.works[held, None] == self.works[known], np.inf, all_pairs(measure, queries, measure.rows)
                )
                found[draw, held] = known[distances.argmin(axis=1)]
        return found


def _logs(scores: Array, text: int, others: Array, dtype: type = np.float64) -> Array:
    with np.errstate(divide="ignore"):
        return np.log(np.abs(scores[others] - scores[text]).astype(dtype))


@summing_kernel
def _keep_best(sums: Array, text: int, others: Array, start: int, both_ways: bool, best: Array, nearest: Array) -> None:
    firsts, seconds = best[0], best[1]
    for power in range(len(sums)):
        for place in range(len(others)):
            for side in range(2 if both_ways else 1):
                row, other = (others[place], text) if side else (text, others[place])
                for draw in range(sums.shape[2]):
                    at = np.uint64(start + draw)
                    value, first = sums[power, place, draw], firsts[power, row, at]
                    nearest[power, row, at] = np.int32(other) if value < first else nearest[power, row, at]
                    seconds[power, row, at] = min(seconds[power, row, at], max(first, value))
                    firsts[power, row, at] = min(first, value)
