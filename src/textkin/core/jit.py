"""The one decorator for compiled loops.

Kernels are serial and release the GIL: `blocks.map_blocks` supplies the threads, because Numba's own
parallel layers fail after a fork and under concurrent calls. Keep a kernel in the same file as the
compiled functions it calls, since the disk cache notices edits to that file alone.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import numba
import numba.core.event
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.runtime import rtsys

from textkin.core.notices import log

_SUMMING = {"reassoc", "contract", "nsz", "nnan"}


class _LightEntries(CompileResultCacheImpl):  # type: ignore[misc]
    def reduce(self, cres: Any) -> tuple[object, ...]:
        """Without the environments that hold nothing. Loading each would import a part of Numba's compiler."""
        *rest, environments = super().reduce(cres)
        return *rest, tuple(each for each in environments if each.consts)


class _DispensableCache(FunctionCache):  # type: ignore[misc]
    """Numba's disk cache, except that a damaged file or a full disk only costs the time to compile."""

    _impl_class = _LightEntries

    def load_overload(self, sig: object, target_context: object) -> object:
        try:
            # Numba would first load all that it needs to compile, which takes a fifth of a short command.
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise anything
            self._forget()
            return None

    def save_overload(self, sig: object, data: object) -> None:
        try:
            super().save_overload(sig, data)
        except Exception:  # saving reads the index too
            # Numba writes the index before the code, so it may now point to a file of older code.
            self._forget()

    def _forget(self) -> None:
        with suppress(OSError):
            os.remove(self._cache_file._index_path)  # unlike `flush`, this needs no room on the disk


def kernel[Function: Callable[..., Any]](function: Function, **options: Any) -> Function:
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    with suppress(RuntimeError):  # no cache folder is writable
        compiled._cache = _DispensableCache(function)  # as cache=True does, which takes no class
    return cast(Function, compiled)


def summing_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel whose sums may be reordered, which lets them use SIMD. Its inputs must not hold NaN."""
    return kernel(function, fastmath=_SUMMING)


def inlined_scalar[Function: Callable[..., Any]](function: Function) -> Function:
    """A formula for use inside a kernel's loop, where a call would prevent SIMD."""
    options = {
        "fastmath": _SUMMING,
        "forceinline": True,
        "no_cpython_wrapper": True,
        "no_cfunc_wrapper": True,
    }
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


def inlined_loop[Function: Callable[..., Any]](function: Function) -> Function:
    """A loop that is pasted into each kernel that calls it, so that constant arguments shape its code."""
    return cast(Function, numba.njit(inline="always")(function))


class _CompileNotice(numba.core.event.Listener):  # type: ignore[misc]
    def on_start(self, event: Any) -> None:
        module = event.data["dispatcher"].py_func.__module__ or ""  # another library's generated code may have none
        if module.startswith("textkin."):
            log.info("Preparing fast code for this computer. It takes a few seconds, and is kept for later runs.")

    def on_end(self, event: Any) -> None:
        pass


numba.core.event.register("numba:compile", _CompileNotice())
