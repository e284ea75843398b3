"""The vectors of texts: each the mean of its passages', which come from the cache, these cores or a cluster."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from textkin.core.arrays import Array, unit_rows
from textkin.core.blocks import map_blocks, slices
from textkin.core.settings import Running
from textkin.core.spread import spread
from textkin.embedding import cache
from textkin.embedding.hub import find_model
from textkin.embedding.model import Model, load_model
from textkin.embedding.passages import Passage, passages_of

PASSAGE_TOKENS = 128
_BATCH_TOKENS, _GPU_BATCH_TOKENS = 512, 16_384
_TASK_TOKENS = 8192  # on a cluster
_KEPT_AS = np.float16  # at once, so that a vector is the same whether it was computed or recalled


class Embedded(NamedTuple):
    passages: list[Passage]
    vectors: Array  # of the passages
    shares: sparse.csr_array  # of each passage in each text, by tokens
    unknown: Array  # for each text, the share of its tokens that the model does not know

    @property
    def of_texts(self) -> Array:
        return unit_rows(self.shares @ self.vectors).astype(np.float32)


@dataclass(frozen=True)
class Embedder:
    """It holds only names, so it can be pickled."""

    name: str
    revision: str

    @classmethod
    def named(cls, name: str, revision: str | None) -> Embedder:
        return cls(name, find_model(name, revision).revision)

    @property
    def model(self) -> Model:
        return load_model(find_model(self.name, self.revision))

    def embed(self, texts: Sequence[str], running: Running) -> Embedded:
        model = self.model
        limit = model.card.limit
        passages = passages_of(texts, model.tokens, limit, min(limit, PASSAGE_TOKENS))
        tokens = [np.array(each.tokens, np.int64) for each in passages]
        keys = [cache.key_of(self.revision, each.tobytes()) for each in tokens]
        known = cache.recall(keys)
        if missing := {key: own for key, own in zip(keys, tokens, strict=True) if key not in known}:
            order = sorted(missing, key=lambda key: len(missing[key]))
            vectors = self._computed(model, [missing[key] for key in order], running).astype(_KEPT_AS)
            fresh = dict(zip(order, map(np.ndarray.tobytes, vectors), strict=True))
            cache.remember(fresh)
            known |= fresh
        vectors = np.frombuffer(b"".join(map(known.__getitem__, keys)), _KEPT_AS).reshape(len(keys), -1)
        owners, sizes = np.array([each.text for each in passages]), np.array(list(map(len, tokens)))
        totals = np.bincount(owners, sizes)
        shares = sparse.csr_array((sizes / totals[owners], (owners, np.arange(len(passages)))))
        unknown = np.bincount(owners.repeat(sizes), np.isin(np.concatenate(tokens), model.unknown))
        marks = np.bincount(owners) * len(model.tokens([""])[0])
        return Embedded(passages, vectors.astype(np.float64), shares, unknown / np.maximum(totals - marks, 1))

    def _computed(self, model: Model, tokens: list[Array], running: Running) -> Array:
        """The rows of tokens come shortest first."""
        if running.scheduler is None:
            return _run(model, tokens, running.threads)
        parts = np.flatnonzero(np.diff(np.cumsum(list(map(len, tokens))) // _TASK_TOKENS)) + 1
        shares = [tokens[start:end] for start, end in pairwise([0, *parts, len(tokens)])]
        return np.vstack(spread(_run_share, self, shares, "", running))


def _run(model: Model, tokens: list[Array], threads: int | None) -> Array:
    network = model.network
    size, threads = (_GPU_BATCH_TOKENS, 1) if network.is_on_gpu else (_BATCH_TOKENS, threads)
    return np.vstack(map_blocks(network, list(_batches(tokens, size)), "", threads))


def _run_share(embedder: Embedder, tokens: list[Array]) -> Array:
    return _run(embedder.model, tokens, 1)


def _batches(tokens: list[Array], size: int) -> Iterator[Array]:
    for length, alike in groupby(tokens, len):
        rows = np.stack(list(alike))
        yield from (rows[part] for part in slices(len(rows), max(size // length, 1)))
