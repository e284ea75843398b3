"""Turn counts into weights. What is learned from the known texts is kept, to be applied to new ones."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from textkin.core import arrays
from textkin.core.arrays import Array, Matrix
from textkin.core.blocks import map_blocks
from textkin.core.errors import TextkinError
from textkin.core.weights import Weight
from textkin.core.wording import option
from textkin.weighting.damping import Damping, fit_damping

BM25_K1, BM25_B = 1.2, 0.75
RATE_PER, RATE_PRIOR = (
    4000,
    1000,
)  # tokens: a rate's base, and what is added to a length so that a short text's is not wild
BURST_POWER = 0.15
_LENGTH_CLASSES = 256
_LARGE = 2**19  # stored counts
NEW_TEXT_Z = 3  # a new text's |z| may always reach this

# From the number of texts that hold a term, and the number of texts.
_IDF: dict[str, Callable[[Array, int], Array]] = {
    "plain": lambda held, texts: np.log(texts / np.maximum(held, 1)),
    "smooth": lambda held, texts: np.log((1 + texts) / (1 + held)) + 1,
    # A term of one text alone can join it to no other, but a query may still ask for it.
    "shared": lambda held, texts: (np.log((1 + texts) / (1 + held)) + 0.3) * np.where(held > 1, 1, 0.5),
    "balanced": lambda held, texts: (np.log((1 + texts) / (1 + held)) + 1) * np.where(held > 1, 1, 0.5),
    "bm25": lambda held, texts: np.log1p((texts - held + 0.5) / (held + 0.5)),
}


@dataclass
class Scaling:
    weight: Weight
    is_table: bool
    threads: int | None = None
    mean_length: float = 1
    idf: Array | None = None
    unseen_idf: float = 1  # of a term that only a new text has
    means: Array | None = None
    deviations: Array | None = None  # infinite for a constant column, whose z is then 0
    z_bounds: Array | None = None
    damping: Damping | None = None

    def fit(self, counts: Matrix, columns: Array, lengths: Callable[[], Array], by_id: Callable[[], Array]) -> Matrix:
        """Learn from these texts, and return their weights in these columns. Each function is called if needed."""
        if self.weight.within == "saturated":
            self.mean_length = lengths().mean()
        if self.weight.idf:
            held = arrays.document_frequencies(counts)[columns]
            self.idf = _IDF[self.weight.idf](held, counts.shape[0])
            self.unseen_idf = float(_IDF[self.weight.idf](np.zeros(1), counts.shape[0])[0])
            if self.weight.favors_bursts:
                self.idf *= _burstiness(counts.sum(axis=0)[columns], held, lengths()) ** BURST_POWER
        values = self._in_runs(counts, columns, lengths)
        if not self.weight.standardize:
            return values
        values = arrays.dense(values)
        self.means = values.mean(axis=0)
        lowest, highest = values.min(axis=0), values.max(axis=0)
        varies = highest - lowest > 4e-16 * np.maximum(np.abs(lowest), np.abs(highest))
        self.deviations = np.where(varies, values.std(axis=0, ddof=min(1, len(values) - 1)), np.inf)
        largest = np.maximum(highest - self.means, self.means - lowest) / self.deviations
        # A name that is rare here and common in a new text would outweigh every other word.
        self.z_bounds = np.minimum(np.maximum(largest, NEW_TEXT_Z), self.weight.clip or np.inf)
        if self.weight.damp:
            self.damping = fit_damping(self._standardized(values), by_id())
        return self._standardized(values)

    def apply(self, counts: Matrix, columns: Array, lengths: Callable[[], Array]) -> Matrix:
        """Columns beyond the fitted ones are terms that no known text has."""
        if self.idf is not None and len(columns) > len(self.idf):
            idf = np.pad(self.idf, (0, len(columns) - len(self.idf)), constant_values=self.unseen_idf)
            return replace(self, idf=idf).apply(counts, columns, lengths)
        values = self._in_runs(counts, columns, lengths)
        return self._standardized(arrays.dense(values)) if self.weight.standardize else values

    def _standardized(self, values: Array) -> Array:
        assert self.z_bounds is not None
        scores = values - self.means
        scores /= self.deviations
        np.clip(scores, -self.z_bounds, self.z_bounds, out=scores)
        return self.damping.apply(scores) if self.damping else scores

    def _in_runs(self, counts: Matrix, columns: Array, lengths: Callable[[], Array]) -> Matrix:
        """A large matrix is weighed a run of rows at a time, on all threads, straight into the result."""
        if not sparse.issparse(counts) or counts.nnz < _LARGE or self.is_table:
            return self._unstandardized(arrays.gathered(counts, columns), lengths)
        place = np.full(counts.shape[1], -1, counts.indices.dtype)
        place[columns[columns >= 0]] = np.flatnonzero(columns >= 0)
        keeps_all, totals = (place >= 0).all(), lengths()

        def kept_in(part: Matrix) -> Array:
            return np.diff(np.append(0, np.cumsum(place.take(part.indices) >= 0))[part.indptr])

        edges = (
            counts.indptr
            if keeps_all
            else np.append(0, np.concatenate(arrays.map_rows(kept_in, counts, self.threads)).cumsum())
        )
        result = sparse.csr_array((counts.shape[0], len(columns)))
        result.indptr, result.indices, result.data = (
            edges.astype(place.dtype),
            np.empty(edges[-1], place.dtype),
            np.empty(edges[-1]),
        )

        def weigh_run(rows: slice) -> None:
            source, target = arrays.row_view(counts, rows), arrays.row_view(result, rows)
            found = place.take(source.indices)
            kept = slice(None) if keeps_all else found >= 0
            target.indices[:], target.data[:] = found[kept], source.data[kept]
            target.data[:] = self._unstandardized(target, lambda: totals[rows]).data

        map_blocks(weigh_run, arrays.row_runs(counts), "Weighing", self.threads)
        return result

    def _unstandardized(self, counts: Matrix, lengths: Callable[[], Array]) -> Matrix:
        values = self._within(arrays.mapped(counts, lambda v: v.astype(np.float64, copy=False)), lengths)
        if self.idf is not None:
            values = arrays.scaled_columns(values, self.idf)
        return arrays.unit_rows(values) if self.weight.unit_length else values

    def _within(self, counts: Matrix, lengths: Callable[[], Array]) -> Matrix:
        step = self.weight.within
        if step == "count" or (step == "frequency" and self.is_table):
            return counts
        if step == "presence":
            return arrays.mapped(counts, lambda values: (values != 0).astype(np.float64))
        values = arrays.stored(counts)
        if self.is_table and (values < 0).any():
            raise TextkinError(
                f"This weight needs counts, and the table has negative values. Use {option('weight', 'zscore')}."
            )
        if step == "log" and not self.is_table:
            return arrays.with_values(counts, np.log(values) + 1)
        if step == "log":  # below 1, which only a table has, the curve goes straight down to 0
            return arrays.with_values(counts, np.minimum(values, 1) + np.log(np.maximum(values, 1)))
        if step == "log-rate":
            rates = values * arrays.by_row(counts, RATE_PER / (lengths() + RATE_PRIOR))
            return arrays.with_values(counts, np.log1p(rates, out=rates))
        if step == "saturated":
            damping = BM25_K1 * (1 - BM25_B + BM25_B * lengths() / (self.mean_length or 1))
            return arrays.with_values(counts, values * (BM25_K1 + 1) / (values + arrays.by_row(counts, damping)))
        if step == "root-frequency" and self.is_table:
            return arrays.mapped(counts, np.sqrt)
        shares = arrays.divided_rows(counts, lengths())
        if step == "share":
            return shares
        return arrays.mapped(shares, lambda v: np.sqrt(100 * v) if step == "root-frequency" else 100 * v)


def _burstiness(totals: Array, held: Array, lengths: Array) -> Array:
    """For each term, the texts that chance would put its tokens in, over those that hold it. At least 1."""
    sizes, texts = np.unique(lengths, return_counts=True)
    if len(sizes) > _LENGTH_CLASSES:  # texts of nearly one length go together
        classes = np.digitize(np.log1p(lengths), np.linspace(np.log1p(sizes[0]), np.log1p(sizes[-1]), _LENGTH_CLASSES))
        texts = np.bincount(classes)
        sizes = np.bincount(classes, lengths) / np.maximum(texts, 1)
    distinct, which = np.unique(totals, return_inverse=True)
    expected = -np.expm1(-np.outer(distinct, sizes / (lengths.sum() or 1))) @ texts
    return np.maximum(expected[which] / np.maximum(held, 1), 1)
