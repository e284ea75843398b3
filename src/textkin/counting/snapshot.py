"""What an index notes of its source files, to tell later that they have changed without reading them all again."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypedDict

import numpy as np
from zlib_ng import zlib_ng

from textkin.core.arrays import evenly
from textkin.core.errors import TextkinError
from textkin.core.inputs import Inputs
from textkin.core.notices import notice, silenced
from textkin.core.recipe import Recipe
from textkin.core.recipe_file import relative_path, resolved_path
from textkin.core.wording import command, listing
from textkin.reading.files import File, Source, find_files, is_url
from textkin.reading.read import read_by

_MOST_WATCHED, _MOST_LISTED = 2000, 20_000  # files


class Snapshot(TypedDict):
    files: dict[str, tuple[int, int, int]]  # by path from the index: size, time of the last change, and checksum
    listed: list[str] | None  # all that lay in the sources, texts or not; None if those were too many


def snapshot_of(inputs: Inputs, beside: str) -> Snapshot:
    watched = [path for path in evenly(np.array(inputs.files, object), _MOST_WATCHED) if os.path.isfile(path)]
    return {
        "files": {relative_path(path, beside): (*_stamp(path), _checksum(path)) for path in watched},
        "listed": [file.name for file in _listed(inputs.sources)] if len(inputs.files) <= _MOST_LISTED else None,
    }


def say_if_outdated(before: Snapshot, beside: str, sources: Sequence[str], recipe: Recipe) -> None:
    paths = {name: resolved_path(name, beside) for name in before["files"]}
    if paths and not any(map(os.path.isfile, paths.values())):
        notice("None of the files that the index was made from is in its old place, so it may be out of date.")
        return
    again = f"Run {command('index')} again, with the same flags."
    if changed := [name for name, path in paths.items() if not _is_same(path, *before["files"][name])]:
        notice(f"Changed or gone since the index was made: {listing(list(map(os.path.basename, changed)))}. {again}")
    if before["listed"] is not None and (added := _added_texts(set(before["listed"]), sources, recipe)):
        notice(f"Added since the index was made, and not in it: {listing(added)}. {again}")


def _listed(sources: Sequence[str]) -> list[File]:
    with suppress(TextkinError):
        return find_files(local) if (local := [each for each in sources if not is_url(each)]) else []
    return []


def _added_texts(before: set[str], sources: Sequence[str], recipe: Recipe) -> list[str]:
    """The new files, but for those that reading would pass over, such as a result that was saved among the texts."""
    new = [file for file in _listed(sources) if file.name not in before]
    if new:
        with suppress(TextkinError), silenced():
            corpus = read_by([Source(each) for each in sources if not is_url(each)], replace(recipe, where=()))
            read, skipped = set(corpus.inputs.files), {each.name for each in corpus.remarks if each.kind == "skipped"}
            new = [file for file in new if file.path in read and file.name not in skipped]
    return sorted(file.name for file in new)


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
