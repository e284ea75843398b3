"""Write a file whole or not at all."""

import os
import shutil
import signal
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from textkin.core.errors import TextkinError


def check_target(path: str) -> None:
    if os.path.isdir(path):
        raise TextkinError(f"{path} is a folder. Give the output a file name.")
    if not os.path.isdir(folder := os.path.dirname(path) or "."):
        raise TextkinError(f"{path} cannot be written: there is no folder {folder}. Make it first.")


def _remove(draft: str) -> None:
    with suppress(OSError):
        os.remove(draft)


@contextmanager
def _removed_on_interrupt(draft: str) -> Iterator[None]:
    """Where Ctrl-C is set to end the process at once, remove the draft first.

    To raise KeyboardInterrupt would not do: a destructor or a callback from C swallows it, and the work goes on.
    """

    def stop(*_: object) -> None:
        _remove(draft)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)

    is_abrupt = (
        threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGINT) is signal.SIG_DFL
    )
    if is_abrupt:
        # Windows cannot remove an open file, so there the block has to be left.
        signal.signal(signal.SIGINT, signal.default_int_handler if os.name == "nt" else stop)
    try:
        yield
    finally:
        if is_abrupt:
            signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def replacing(path: str) -> Iterator[BinaryIO]:
    """A stream whose contents take the path's place only if the block ends well."""
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".textkin-{uuid.uuid4().hex}.part")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device
            with open(path, "wb") as stream:
                yield stream
            return
        with _removed_on_interrupt(draft), open(draft, "xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if os.path.exists(target):
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        raise TextkinError(f"{path} cannot be written: {error.strerror}. Choose another place.") from None
    finally:
        _remove(draft)
