"""Run the block functions on Dask workers. The cluster must be a trusted one: Dask runs whatever it is sent."""

import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from textkin.core.blocks import on_progress
from textkin.core.errors import TextkinError, extra
from textkin.core.wording import listing, on_command_line, option

PATIENCE = 5  # seconds to wait for the scheduler, and then for a first worker
_WITHOUT_WORKERS = 30  # seconds, in the middle of a job

_clients: dict[str, Any] = {}


class Cluster:
    def __init__(self, scheduler: Any) -> None:
        """The scheduler is an address or a `distributed.Client`."""
        self._dask = extra("distributed", "dask", option("scheduler"))
        self._client = scheduler if not isinstance(scheduler, str) else self._connect(scheduler)
        try:
            self._client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError, OSError:
            raise TextkinError("The scheduler has no workers. Start some with: dask worker ADDRESS") from None
        self.threads = sum(self._client.nthreads().values())
        self._check_versions()

    def _connect(self, address: str) -> Any:
        if address not in _clients or _clients[address].status != "running":
            try:
                _clients[address] = self._dask.Client(address, timeout=PATIENCE, set_as_default=False)
            except OSError, ValueError:
                raise TextkinError(
                    f"No Dask scheduler answers at {address}. Check the address, as in tcp://host:8786."
                ) from None
        return _clients[address]

    def _check_versions(self) -> None:
        def installed() -> str:  # a local function travels whole, so it runs where textkin is missing
            from importlib.metadata import version

            return version("textkin")

        found = self._client.run(installed, on_error="return")
        own = version("textkin")
        wrong = {worker: each for worker, each in found.items() if isinstance(each, str | ImportError) and each != own}
        if wrong:
            described = [f"{worker} has {each if isinstance(each, str) else 'none'}" for worker, each in wrong.items()]
            raise TextkinError(f"Every worker needs textkin {own}, and {listing(described)}. Install it there.")

    def run(
        self, function: Callable[..., Any], pieces: Sequence[Any], tasks: Sequence[tuple[int, ...]], label: str
    ) -> Iterator[tuple[tuple[int, ...], Any]]:
        """Yield each task with `function(*its pieces)`, as they finish. A piece goes only to workers that need it.

        The pieces are part of the graph, and not scattered, so the scheduler can replace those of a worker that dies.
        """
        from dask.delayed import delayed

        held = [delayed(_Parcel(piece), traverse=False) for piece in pieces]
        calls = [
            delayed(_call, pure=False)(function, on_command_line.get(), *(held[number] for number in task))
            for task in tasks
        ]
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # of a large graph
            pending = dict(zip(self._client.compute(calls), tasks, strict=True))
        report, last_seen = on_progress.get(), time.monotonic()
        try:
            while pending:
                with suppress(TimeoutError), self._client.as_current():
                    self._dask.wait(list(pending), timeout=1, return_when="FIRST_COMPLETED")
                for future in [future for future in pending if future.done()]:
                    yield pending.pop(future), future.result()
                    report(label, len(tasks) - len(pending), len(tasks))
                last_seen = time.monotonic() if self._client.nthreads() else last_seen
                if time.monotonic() - last_seen > _WITHOUT_WORKERS:
                    raise OSError("no worker is left")
        except TextkinError as error:
            raise TextkinError(f"On a worker: {error} Workers must see the same files at the same paths.") from None
        except (OSError, self._dask.KilledWorker, self._dask.client.FutureCancelledError) as error:
            raise TextkinError(f"The cluster failed: {error}. See its log, and run the command again.") from None
        finally:
            for future in pending:
                future.release()


class _Parcel:
    """Keeps Dask from searching through a piece."""

    def __init__(self, content: Any) -> None:
        self.content = content


def _call(function: Callable[..., Any], names_flags: bool, *parcels: _Parcel) -> Any:
    on_command_line.set(names_flags)
    return function(*(parcel.content for parcel in parcels))
