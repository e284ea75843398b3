"""Share out pairs on a cluster: a task gets two blocks of rows, and runs the local code on them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from textkin.core import arrays
from textkin.core.blocks import slices
from textkin.core.cluster import Cluster
from textkin.core.settings import Running
from textkin.measuring.measure import Measure
from textkin.measuring.steps import Rows
from textkin.measuring.tiles import FEW_ROWS, is_symmetric

_LARGEST_BLOCK = 2**24  # stored values


def is_remote(measure: Measure, a: Rows, b: Rows) -> bool:
    return measure.running.scheduler is not None and min(len(a.sizes), len(b.sizes)) >= FEW_ROWS


def over_blocks(
    task: Callable[..., Any],
    measure: Measure,
    a: Rows,
    b: Rows,
    tags: Callable[[bool, slice], Any],
    most_rows: int,
    label: str,
) -> Iterator[tuple[slice, slice, Any]]:
    """Yield (rows, columns, `task(measure, block, other block)`). A block is its Rows and `tags(is of a, its rows)`.

    Where the pairs are symmetric, only the upper triangle is run, and a task on the diagonal gets one block.
    """
    cluster = Cluster(measure.running.scheduler)
    light = replace(measure, known=None, rows=b.take(slice(0)), axis=None, running=Running(threads=1), cache={})

    def cut(rows: Rows) -> list[slice]:
        count = max(math.isqrt(8 * cluster.threads) + 1, arrays.stored(rows.matrix).size // _LARGEST_BLOCK)
        return slices(len(rows.sizes), min(-(-len(rows.sizes) // count), most_rows))

    mirrored = is_symmetric(measure, a, b)
    spans = [None, *cut(a), *([] if mirrored else cut(b))]
    first_of_b = 1 + len(cut(a))
    pieces = [
        light,
        *(
            ((a if n < first_of_b else b).take(span), tags(n < first_of_b, span))
            for n, span in enumerate(spans)
            if span
        ),
    ]
    if mirrored:  # the half-size tasks come last, where they even out the workers
        tasks = [
            *((0, i, j) for j in range(1, first_of_b) for i in range(1, j)),
            *((0, i) for i in range(1, first_of_b)),
        ]
    else:
        tasks = [(0, i, j) for i in range(1, first_of_b) for j in range(first_of_b, len(spans))]
    for numbers, result in cluster.run(task, pieces, tasks, label):
        yield spans[numbers[1]], spans[numbers[-1]], result  # type: ignore[misc]
