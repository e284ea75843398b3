"""What an index notes of its source files, to tell later that they have changed without reading them all again."""

import os
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from typing import TypedDict

import numpy as np
from zlib_ng import zlib_ng

from textkin.core.arrays import evenly
from textkin.core.inputs import Inputs
from textkin.core.notices import notice
from textkin.core.recipe_file import relative_path, resolved_path
from textkin.core.wording import command, listing
from textkin.reading.files import is_clutter

_MOST_WATCHED = 2000  # files


class Snapshot(TypedDict):
    """Paths are relative to the index."""

    files: dict[str, tuple[int, int, int]]  # size, time of the last change, and checksum
    folders: dict[str, tuple[list[str], int]]  # the suffixes that were read there, and how many files have them


def snapshot_of(inputs: Inputs, beside: str) -> Snapshot:
    watched = [path for path in evenly(np.array(inputs.files, object), _MOST_WATCHED) if os.path.isfile(path)]
    suffixes = defaultdict(set)
    if all(map(os.path.isdir, inputs.sources)):  # or a further file would not have been read
        for path in watched:
            suffixes[os.path.dirname(path) or "."].add(_suffix(path))
    return {
        "files": {relative_path(path, beside): (*_stamp(path), _checksum(path)) for path in watched},
        "folders": {relative_path(path, beside): (sorted(own), _count(path, own)) for path, own in suffixes.items()},
    }


def say_if_outdated(before: Snapshot, beside: str) -> None:
    paths = {name: resolved_path(name, beside) for name in before["files"]}
    if not any(map(os.path.isfile, paths.values())):  # the index has traveled without its texts
        return
    again = f"Run {command('index')} again."
    if changed := [name for name, path in paths.items() if not _is_same(path, *before["files"][name])]:
        notice(f"Changed or gone since the index was made: {listing(list(map(os.path.basename, changed)))}. {again}")
    grown = [
        os.path.basename(os.path.abspath(path))
        for name, (suffixes, files) in before["folders"].items()
        if _count(path := resolved_path(name, beside), suffixes) > files
    ]
    if grown:
        notice(f"The index lacks files that have since been added to {listing(grown)}. {again}")


def _is_same(path: str, size: int, changed_at: int, checksum: int) -> bool:
    """A file is read only if its time alone differs, as after copying it."""
    with suppress(OSError):
        now = _stamp(path)
        return now[0] == size and (now[1] == changed_at or _checksum(path) == checksum)
    return False


def _stamp(path: str) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_size, status.st_mtime_ns


def _checksum(path: str) -> int:
    checksum = 0
    with open(path, "rb") as stream:
        while block := stream.read(2**20):
            checksum = zlib_ng.crc32(block, checksum)
    return checksum


def _suffix(name: str) -> str:
    return os.path.splitext(name)[1].lower()


def _count(folder: str, suffixes: Collection[str]) -> int:
    with suppress(OSError):
        return sum(_suffix(name) in suffixes and not is_clutter(name) for name in os.listdir(folder))
    return 0
