"""Sparse rows times a narrow dense panel, in float32.

BLAS would spend most of its time on the rows' zeros, and SciPy keeps its sums in memory. Here each term of a row costs
one multiply-add across the panel, whose sums stay in registers.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from textkin.core.arrays import Array, Matrix
from textkin.core.jit import kernel

LANES = 64  # texts in a panel of a search
NARROW, WIDE = 8, 16  # columns in a block of the eigensolver
MOST_TERMS = 2048  # a panel must stay in the processor's cache
_LINE = 16  # float32 values in a cache line


def negated_panels(matrix: Matrix) -> Array:
    """Minus the matrix, as [panel, term, lane], aligned to cache lines."""
    shape = (-(-matrix.shape[0] // LANES), matrix.shape[1], LANES)
    size = shape[0] * shape[1] * LANES
    room = np.zeros(size + _LINE, np.float32)
    panels = room[-room.ctypes.data // 4 % _LINE :][:size].reshape(shape)
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    panels[rows // LANES, matrix.indices, rows % LANES] = -matrix.data
    return panels


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def _row_times_panel(
    _: Any, terms: Any, values: Any, start: Any, end: Any, panel: Any, out: Any, at: Any, lanes: Any
) -> Any:
    """out.flat[at : at + lanes] = Σ values[k] × panel[terms[k]], for k from start to end. `lanes` is a constant."""
    width = lanes.literal_value

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        terms, values, panel, out = (
            context.make_array(signature.args[n])(context, builder, arguments[n]).data for n in (0, 1, 4, 5)
        )
        vector, index = ir.VectorType(ir.FloatType(), width), ir.IntType(32)
        zeros, lane_zero = ir.Constant(vector, None), ir.Constant(ir.VectorType(index, width), None)
        sums = cgutils.alloca_once_value(builder, zeros)
        with cgutils.for_range(builder, arguments[3], arguments[2]) as loop:
            term, value = (builder.load(builder.gep(each, [loop.index])) for each in (terms, values))
            spread = builder.shuffle_vector(builder.insert_element(zeros, value, index(0)), zeros, lane_zero)
            row = builder.load(builder.gep(builder.bitcast(panel, vector.as_pointer()), [term]), align=4)
            product = builder.fmul(spread, row, flags=["contract"])
            builder.store(builder.fadd(builder.load(sums), product, flags=["contract"]), sums)
        target = builder.bitcast(builder.gep(out, [arguments[6]]), vector.as_pointer())
        builder.store(builder.load(sums), target, align=4)

    return types.void(terms, values, types.int64, types.int64, panel, out, types.int64, lanes), generate


@kernel
def times_panels(rows: Any, panels: Array, out: Array) -> None:
    """`out` has a row for each row, and a column for each lane of each panel."""
    edges, terms, values = rows
    for number in range(len(panels)):
        panel = panels[number]
        for i in range(len(out)):
            _row_times_panel(
                terms, values, edges[i], edges[i + 1], panel, out, i * out.shape[1] + number * LANES, LANES
            )


@kernel
def times_block(rows: Any, block: Array, out: Array) -> None:
    """`block` and `out` are contiguous, and both NARROW or both WIDE."""
    edges, terms, values = rows
    for i in range(len(out)):
        if block.shape[1] == NARROW:
            _row_times_panel(terms, values, edges[i], edges[i + 1], block, out, i * NARROW, NARROW)
        else:
            _row_times_panel(terms, values, edges[i], edges[i + 1], block, out, i * WIDE, WIDE)
