"""Run one function over blocks of work, on this machine's threads or on a cluster."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from textkin.core.arrays import Array
from textkin.core.blocks import map_blocks
from textkin.core.cluster import Cluster
from textkin.core.settings import Running


def spread[Shared, Block, Result](
    function: Callable[[Shared, Block], Result], shared: Shared, blocks: Sequence[Block], label: str, running: Running
) -> list[Result]:
    """The results in the blocks' order. Each worker of a cluster gets `shared` once."""
    if running.scheduler is None:
        return map_blocks(partial(function, shared), blocks, label, running.threads)
    tasks = [(0, number + 1) for number in range(len(blocks))]
    results = dict(Cluster(running.scheduler).run(function, [shared, *blocks], tasks, label))
    return [results[task] for task in tasks]


def even_slices(edges: Array, size: int) -> list[slice]:
    """Runs of the items between these edges, each of about this size. There is at least one."""
    cuts = np.unique([0, *edges.searchsorted(np.arange(size, edges[-1], size)), len(edges) - 1]).tolist()
    return [slice(start, end) for start, end in pairwise(cuts)] or [slice(0, 0)]
