"""Find the files that a source names."""

import glob
import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial

from textkin.core.errors import TextkinError
from textkin.core.recipe import InMemory
from textkin.core.wording import suggestion

LARGEST_FILE = 2**31 - 2**20  # counts and lengths are 32-bit numbers
_CLUTTER = re.compile(r"^(\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$|Icon\r$)|~$", re.IGNORECASE)
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_MOST_FOLDERS = 2  # between the common folder and a source, in its ids
_WILDCARD = re.compile(r"[*?\[]")


@dataclass(slots=True)
class File:
    path: str
    name: str  # its path below the source folder, with forward slashes
    size: int
    asked_for: bool = True  # False if it merely lay in a folder
    opener: Callable[[int], bytes] | None = None  # for what is not a file on disk
    charset: str | None = None  # the encoding that came with it, as from a server
    id: str = field(init=False)
    suffix: str = field(init=False)

    def __post_init__(self) -> None:
        self.id, suffix = split_suffix(self.name)
        self.suffix = suffix.lower()

    def in_memory(self) -> File:
        return replace(self, opener=partial(held, self.read()))

    def parts(self, contents: Sequence[bytes], suffix: str, names: Sequence[str | None] = ()) -> list[File]:
        """The documents that this file is a bundle of. They are numbered, unless each has a name of its own."""
        if len(set(names) - {None}) < len(contents):
            names = [f"{number:0{len(str(len(contents)))}}" for number in range(1, len(contents) + 1)]
        return [
            File(f"{self.path}/{name}", f"{name}{suffix}", len(content), False, partial(held, content), "utf-8")
            for name, content in zip(names, contents, strict=True)
        ]

    def __getstate__(self) -> tuple[None, dict[str, object]]:
        """An open archive cannot be pickled, so its member goes whole."""
        file = self.in_memory() if self.opener else self
        return None, {each.name: getattr(file, each.name) for each in fields(file)}

    def read(self, most: int = -1) -> bytes:
        if most < 0 and self.size > LARGEST_FILE:
            raise TextkinError(f"{self.path} is larger than 2 GB, the limit for one file. Split it.")
        if self.opener:
            return self.opener(most)
        try:
            # With thousands of small files, the three system calls that `open` adds are most of the cost.
            descriptor = os.open(self.path, _READ_BYTES)
            try:
                if most > 0:
                    return os.read(descriptor, most)
                content = os.read(descriptor, self.size + 1)
                if len(content) != self.size:  # it has changed since it was listed
                    content += b"".join(iter(lambda: os.read(descriptor, 2**20), b""))
                return content
            finally:
                os.close(descriptor)
        except OSError as error:
            raise _unreadable(self.path, error) from None


class Source(str):
    """A path or an address, as typed. `read` would take a plain string in a list for a text."""

    def __fspath__(self) -> str:
        return str(self)


def held(content: bytes, most: int) -> bytes:
    """With its content bound, the opener of a file that is in memory."""
    return content if most < 0 else content[:most]


def split_suffix(name: str) -> tuple[str, str]:
    """'Mr. Gray' and 'vol.2' have no suffix."""
    stem, dot, suffix = name.rpartition(".")
    if dot and suffix.isalnum() and suffix[0].isalpha() and len(suffix) <= 8 and not stem.endswith("/"):
        return stem, dot + suffix
    return name, ""


def is_url(source: str) -> bool:
    return source[:8].lower().startswith(("http://", "https://"))


def is_source(typed: str) -> bool:
    return (
        is_url(typed) or os.path.exists(os.path.expanduser(typed)) or bool(_WILDCARD.search(typed) and glob.glob(typed))
    )


def is_clutter(name: str) -> bool:
    return _CLUTTER.search(name) is not None


def one_file(path: str) -> File:
    path = os.path.expanduser(path)
    if os.path.isdir(path):
        raise TextkinError(f"{path} is a folder. Give a file here.")
    if not os.path.exists(path):
        raise _missing(path)
    if not os.path.isfile(path):
        raise TextkinError(f"{path} is a pipe or a device, which can be read only once. Save it as a file first.")
    return File(path, clean_name(os.path.basename(path)), os.path.getsize(path))


def find_files(sources: Sequence[str], shortens: bool = False) -> list[File]:
    """The files of these folders, files and globs, named from the folder that holds them all.

    With `shortens`, a source that lies far below that folder is named from its own.
    """
    roots: list[str] = []
    found: list[tuple[str, int, bool]] = []
    for source in map(os.path.expanduser, sources):
        if os.path.isdir(source):
            roots.append(source)
            found += _walk(source)
        elif os.path.exists(source):
            roots.append(os.path.dirname(source))
            found.append((source, one_file(source).size, True))
        elif wildcard := _WILDCARD.search(source):
            roots.append(os.path.dirname(source[: wildcard.start()]))
            found += _matches(source, roots[-1])
        else:
            raise _missing(source)
    root = os.path.join(os.path.commonpath([os.path.abspath(each) for each in set(roots)]), "")
    detours = (
        _detours([os.path.join(os.path.abspath(each), "")[len(root) :] for each in set(roots)]) if shortens else {}
    )
    whole: dict[str, str] = {}  # each folder's part of the names
    files = {}
    for path, size, asked_for in found:
        cut = max(path.rfind(os.sep), path.rfind("/")) + 1
        if (folder := path[:cut]) not in whole:
            below = os.path.join(os.path.abspath(folder), "")[len(root) :]
            whole[folder] = below.removeprefix(detours.get(below.partition(os.sep)[0], ""))
        name = clean_name(whole[folder] + path[cut:])
        files[whole[folder], path[cut:]] = File(path, name, size, asked_for)
    return list(files.values())


def _detours(roots: list[str]) -> dict[str, str]:
    """For each branch, the folders on the way to its sources. Ids are published, and those say nothing of the texts."""
    branches: dict[str, list[str]] = {}
    for root in roots:
        branches.setdefault(root.partition(os.sep)[0], []).append(root)
    if "" in branches:  # the common folder is a source itself
        return {}
    shared = {branch: os.path.commonpath(own).split(os.sep) for branch, own in branches.items()}
    far = {branch: folders for branch, folders in shared.items() if len(folders) > _MOST_FOLDERS}
    names = {far[branch][-1] if branch in far else branch for branch in branches}
    return (
        {branch: os.path.join(*folders[:-1], "") for branch, folders in far.items()}
        if len(names) == len(branches)
        else {}
    )


def _matches(pattern: str, root: str) -> list[tuple[str, int, bool]]:
    found: list[tuple[str, int, bool]] = []
    for path in glob.glob(pattern, recursive=True):
        if any(is_clutter(part) for part in os.path.relpath(path, root or ".").split(os.sep) if part != "."):
            continue
        found += _walk(path) if os.path.isdir(path) else [(path, one_file(path).size, True)]
    if not found:
        raise TextkinError(f"No file matches {pattern}. Check the folder's name and the pattern.")
    return found


def _walk(top: str) -> Iterator[tuple[str, int, bool]]:
    pending, seen = [top], set()
    while pending:
        folder = pending.pop()
        if (real := os.path.realpath(folder)) in seen:  # a link that leads back
            continue
        seen.add(real)
        try:
            for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
                if is_clutter(entry.name):
                    continue
                if entry.is_dir():
                    pending.insert(0 if entry.is_symlink() else len(pending), entry.path)
                elif entry.is_file() or entry.is_symlink():
                    yield entry.path, entry.stat().st_size, False
        except OSError as error:
            raise _unreadable(error.filename, error) from None


def clean_name(name: str) -> str:
    name = name.replace(os.sep, "/")
    if name.isascii():
        return name
    # macOS takes accents apart, and old archives hold names that are not UTF-8.
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))


def _missing(path: str) -> TextkinError:
    folder, name = os.path.split(os.path.normpath(path))
    hint = suggestion(name, sorted(os.listdir(folder or "."))) if os.path.isdir(folder or ".") else ""
    return TextkinError(
        f"There is no file or folder {path[:300]}. {hint if hint.startswith('Did') else 'Check the path.'}"
    )


def _unreadable(path: str, error: OSError) -> TextkinError:
    return TextkinError(f"{path} cannot be read: {error.strerror}. Check that it is there and that you may open it.")


def recorded(source: object) -> object:
    """An argument that names further texts, with its paths marked as such for a recipe."""
    if isinstance(source, list | tuple) and source and all(isinstance(each, os.PathLike) for each in source):
        return [Source(os.fspath(each)) for each in source]
    if isinstance(source, str | os.PathLike):
        return Source(os.fspath(source))
    return None if source is None else InMemory(f"<{type(source).__name__}>")
