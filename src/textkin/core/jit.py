"""The one decorator for compiled loops.

Kernels are serial and release the GIL: `blocks.map_blocks` supplies the threads, because Numba's own
parallel layers fail after a fork and under concurrent calls. Keep a kernel in the same file as the
compiled functions it calls, since the disk cache notices edits to that file alone.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
import numba.core.event

from textkin.core.notices import log

Function = TypeVar("Function", bound=Callable[..., Any])


_SUMMING = {"reassoc", "contract", "nsz", "nnan"}


def kernel(function: Function, **options: Any) -> Function:
    compiler = partial(numba.njit, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    try:
        return cast(Function, compiler(cache=True)(function))
    except RuntimeError:  # no cache folder is writable
        return cast(Function, compiler()(function))


def summing_kernel(function: Function) -> Function:
    """A kernel whose sums may be reordered, which lets them use SIMD. Its inputs must not hold NaN."""
    return kernel(function, fastmath=_SUMMING)


def inlined_scalar(function: Function) -> Function:
    """A formula for use inside a kernel's loop, where a call would prevent SIMD."""
    options = {
        "fastmath": _SUMMING,
        "forceinline": True,
        "no_cpython_wrapper": True,
        "no_cfunc_wrapper": True,
    }
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


def inlined_loop(function: Function) -> Function:
    """A loop that is pasted into each kernel that calls it, so that constant arguments shape its code."""
    return cast(Function, numba.njit(inline="always")(function))


class _CompileNotice(numba.core.event.Listener):  # type: ignore[misc]
    def on_start(self, event: Any) -> None:
        if event.data["dispatcher"].py_func.__module__.startswith("textkin."):
            log.info("Preparing fast code for this computer. It takes a few seconds, and is kept for later runs.")

    def on_end(self, event: Any) -> None:
        pass


numba.core.event.register("numba:compile", _CompileNotice())
