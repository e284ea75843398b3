"""Every text's neighbors in a large dense space, by Faiss. How many it misses is measured on a sample.

Faiss sorts the vectors into cells, and looks into those near each text. What it proposes is measured exactly, and a
text is also offered to each neighbor that it found.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from textkin.core.arrays import Array
from textkin.core.blocks import slices, tracked, usable_cores
from textkin.core.errors import TextkinError, extra
from textkin.core.wording import option
from textkin.measuring.search import NOBODY, Found, best_of, ranks_of
from textkin.nearness.nearest import Side, others_for, search
from textkin.weighting.space import Space

FEWEST_TEXTS = 20_000  # for ten neighbors: of fewer, an exact search is as fast
SAMPLE = 1000  # texts
_AIM = 0.958  # on the sample that sets the effort, so that another gives 0.95
_CLOSE = 0.85  # from here on, the effort rises by small steps
_TEXTS_A_CELL, _TRAINING_A_CELL = 256, 40
_MOST_PROBED = 0.3  # of the cells: beyond that, an exact search is as fast
_MOST_CANDIDATES, _WORTHWHILE = 64, 0.015  # for each neighbor; and the recall that doubling them must add
_TEXTS_A_STEP = 2**14
_METRICS = ("cosine", "angular", "euclidean", "sqeuclidean")


class Approximation(NamedTuple):
    found: Found
    recall: float  # the share of a sample's true neighbors that were found


def require_approximable(space: Space) -> None:
    if sparse.issparse(space.matrix):
        raise TextkinError(
            f"{option('approximate', True)} is for vectors, and these texts are compared by their words. Leave it "
            f"out, or add {option('lsa', 200)} or {option('preset', 'meaning')}."
        )
    if space.ran.metric not in _METRICS:
        raise TextkinError(f"{option('approximate', True)} needs a cosine or a Euclidean distance. Leave it out.")


def approximate_rows(space: Space, k: int, other_texts: bool) -> Approximation | None:
    """None where an exact search is as fast."""
    if len(space) < FEWEST_TEXTS * max(k / 10, 1):
        return None
    texts, available = others_for(space, other_texts)
    random = np.random.default_rng(space.recipe.seed)
    tuning, checking = space.by_id[random.choice(len(space), (2, min(SAMPLE, len(space) // 2)), replace=False)]
    with _faiss(space.recipe.threads) as faiss:
        cells = _Cells(faiss, space, texts, min(k, available))
        if not cells.tune(tuning):
            return None
        rows = np.arange(len(space))
        parts = [cells.nearest(rows[part]) for part in tracked(slices(len(rows), _TEXTS_A_STEP), "Finding neighbors")]
    found = Found(*map(np.vstack, zip(*parts, strict=True)))
    _offer_back(found, cells.ranks)
    return Approximation(found, _recall(found.distances[checking], cells.exact(checking)))


def _recall(distances: Array, truth: Found) -> float:
    """By distance, so that of two texts that are equally near, either will do."""
    return float((distances <= truth.distances[:, -1:] * (1 + 1e-9)).mean())


@contextmanager
def _faiss(threads: int | None) -> Iterator[Any]:
    faiss = extra("faiss", "approximate", option("approximate", True))
    before = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(threads or usable_cores())
    try:
        yield faiss
    finally:
        faiss.omp_set_num_threads(before)


class _Cells:
    """Faiss gets the texts in the order of their ids, so that the order of the source changes nothing."""

    def __init__(self, faiss: Any, space: Space, texts: Array, k: int) -> None:
        self._space, self._texts, self._k, self.ranks = space, texts, k, ranks_of(space.by_id)
        self._points = _points(space)
        dimensions, count = self._points.shape[1], max(len(space) // _TEXTS_A_CELL, 1)
        self._index = faiss.index_factory(dimensions, f"IVF{count},PQ{dimensions // 2}x4fs_64,RFlat")
        self._cells = faiss.extract_index_ivf(self._index)
        self._cells.cp.niter, self._cells.cp.seed = 4, space.recipe.seed % 2**31
        self._index.train(self._points[:: _TEXTS_A_CELL // _TRAINING_A_CELL].copy())
        self._index.add(self._points)
        self._index.k_factor, self._asked = 8, k + 1

    def tune(self, rows: Array) -> bool:
        """Look into ever more cells, until these rows would get nearly all of their true neighbors."""
        truth = self.exact(rows)
        self._cells.nprobe = 4
        while self._cells.nprobe <= _MOST_PROBED * self._cells.nlist:
            own = self.nearest(rows)
            share = _recall(own.distances, truth)
            is_close = share > _CLOSE
            if is_close and share + self._found_back(rows, own, truth) / truth.rows.size >= _AIM:
                return True
            if self._gains_by_more_candidates(rows, truth, share):
                continue
            self._cells.nprobe += max(self._cells.nprobe // (6 if is_close else 2), 1)
            self._asked += self._k // 2 + 1 if (own.rows == NOBODY).mean() > 1 - _AIM else 0
        return False

    def _gains_by_more_candidates(self, rows: Array, truth: Found, share: float) -> bool:
        """Double them if that pays. In a dense clump the codes cannot rank the texts, and further cells do not help."""
        before = self._index.k_factor
        self._index.k_factor = 2 * before
        if before < _MOST_CANDIDATES and _recall(self.nearest(rows).distances, truth) > share + _WORTHWHILE:
            return True
        self._index.k_factor = before
        return False

    def _found_back(self, rows: Array, own: Found, truth: Found) -> int:
        """How many of the true neighbors that these rows miss would find them."""
        is_missed = (truth.rows[:, :, None] != own.rows[:, None, :]).all(axis=2)
        is_missed &= truth.distances < own.distances[:, -1:]
        seekers = rows[np.nonzero(is_missed)[0]]
        return int((self.nearest(truth.rows[is_missed]).rows == seekers[:, None]).sum()) if len(seekers) else 0

    def nearest(self, rows: Array) -> Found:
        measure = self._space.measure
        places = self._index.search(self._points[self.ranks[rows]], self._asked)[1]
        proposed = self._space.by_id[places]
        is_kept = (places >= 0) & (self._texts[proposed] != self._texts[rows, None])
        queries, others = np.nonzero(is_kept)[0], proposed[is_kept]
        distances = measure.many_pairs(measure.rows, measure.rows, rows[queries], others)
        return best_of(queries, others, distances, self.ranks, (len(rows), self._k))

    def exact(self, rows: Array) -> Found:
        measure = self._space.measure
        known = Side(measure.rows, self._texts, None)
        return search(measure, known.take(rows), known, self._space.by_id, self._k)


def _points(space: Space) -> Array:
    """In float32, with an even number of dimensions, and at Euclidean distances that rank as the space's do."""
    if space.measure.is_cosine:
        points = space.directions()
    else:
        points = space.matrix - space.matrix.mean(axis=0)
        points /= np.abs(points).max() or 1
    return np.pad(points.astype(np.float32)[space.by_id], ((0, 0), (0, points.shape[1] % 2)))


def _offer_back(found: Found, ranks: Array) -> None:
    """Put each text into the lists of its neighbors, where they missed it."""
    rows, places = np.nonzero(found.distances < found.distances[:, -1][found.rows])
    others, distances = found.rows[rows, places], found.distances[rows, places]
    is_new = (found.rows[others] != rows[:, None]).all(axis=1)
    changed, queries = np.unique(others[is_new], return_inverse=True)
    kept_queries, places = np.nonzero(found.rows[changed] != NOBODY)
    kept = changed[kept_queries], places
    found.rows[changed], found.distances[changed] = best_of(
        np.append(kept_queries, queries),
        np.append(found.rows[kept], rows[is_new]),
        np.append(found.distances[kept], distances[is_new]),
        ranks,
        (len(changed), found.rows.shape[1]),
    )
