"""Zip and tar archives, read in place. Nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, BinaryIO

from textkin.core.errors import TextkinError
from textkin.core.wording import option
from textkin.reading.files import LARGEST_FILE, File, clean_name, held, is_clutter

DEEPEST = 3  # archives within archives
MOST_MEMBERS = 2_000_000
# An archive may unpack to this many times its size, or to the floor if that is more.
LARGEST_RATIO, SIZE_FLOOR = 200, 2**29
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    KeyError,
    ValueError,
)
_UNPACKERS: dict[bytes, Callable[[BinaryIO], Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7": lzma.open, b"BZ": bz2.open}

Member = tuple[str, int, Callable[[int], bytes]]


@dataclass
class Allowance:
    """What an archive and the archives within it may still unpack to."""

    origin: str
    size: int
    members: int = MOST_MEMBERS

    @classmethod
    def of(cls, file: File) -> Allowance:
        return cls(file.path, max(LARGEST_RATIO * file.size, SIZE_FLOOR))

    def spend(self, size: int) -> None:
        self.size, self.members = self.size - size, self.members - 1
        if self.size < 0 or self.members < 0 or size > LARGEST_FILE:
            raise TextkinError(
                f"{self.origin} unpacks past the limit: {LARGEST_RATIO} times its size (or {SIZE_FLOOR >> 20} MB), "
                f"2 GB a file, and {MOST_MEMBERS:,} files. If you trust it, unpack it and give the folder."
            )


@contextmanager
def _as_damage(origin: str, kind: str) -> Iterator[None]:
    try:
        yield
    except TextkinError:
        raise
    except _DAMAGE as error:
        problem = "it needs a password" if "password" in str(error) else str(error).strip("\"'").split("\n")[0]
        raise TextkinError(
            f"{origin} cannot be read as {kind}: {problem}. Save it anew, or give {option('skip_bad', True)}."
        ) from None


@contextmanager
def opened_zip(file: File, kind: str) -> Iterator[zipfile.ZipFile]:
    """For the formats that are a zip inside."""
    allowance = Allowance.of(file)
    with _as_damage(file.path, kind), zipfile.ZipFile(io.BytesIO(file.read())) as archive:
        for member in archive.infolist():
            allowance.spend(member.file_size)
        yield archive


def members(file: File, is_zip: bool, allowance: Allowance, prefix: str) -> list[File]:
    """The files inside, named as if the folder that holds them all had been given."""
    with _as_damage(file.path, "an archive"):
        found = [
            (posixpath.normpath("/" + clean_name(name).replace("\\", "/")).lstrip("/"), size, opener)
            for name, size, opener in (_zip_members if is_zip else _tar_members)(file, allowance)
        ]
    found = [member for member in found if not any(map(is_clutter, member[0].split("/")))]
    if [name for name, _, _ in found] == [""]:  # one compressed file, such as a.txt.gz
        return [File(file.path, file.id, found[0][1], file.asked_for, found[0][2])]
    tops = {name.partition("/")[0] if "/" in name else None for name, _, _ in found}
    cut = len(str(tops.pop())) + 1 if len(tops) == 1 and None not in tops else 0
    return [File(f"{file.path}/{name}", prefix + name[cut:], size, False, opener) for name, size, opener in found]


def _zip_members(file: File, allowance: Allowance) -> Iterator[Member]:
    archive = zipfile.ZipFile(io.BytesIO(file.read()) if file.opener else file.path)

    def read(member: zipfile.ZipInfo, most: int) -> bytes:
        with _as_damage(f"{file.path}/{member.filename}", "part of an archive"), archive.open(member) as stream:
            return stream.read(member.file_size if most < 0 else most)

    for member in archive.infolist():
        if not member.is_dir():
            allowance.spend(member.file_size)
            yield _zip_name(member), member.file_size, partial(read, member)


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    try:
        return member.filename if member.flag_bits & 0x800 else member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def _tar_members(file: File, allowance: Allowance) -> Iterator[Member]:
    """A compressed tar can only be read from the start, so its files are kept in memory."""
    with io.BytesIO(file.read()) if file.opener else open(file.path, "rb") as packed:
        unpacker = _UNPACKERS.get(file.read(2))
        stream = unpacker(packed) if unpacker else packed
        is_tar = stream.read(262)[257:] == b"ustar"
        stream.seek(0)
        if unpacker and not is_tar:
            whole = stream.read(min(allowance.size, LARGEST_FILE) + 1)
            allowance.spend(len(whole))
            yield "", len(whole), partial(held, whole)
            return
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in archive:
                allowance.spend(member.size)
                if member.isfile() and not unpacker and not file.opener and not member.issparse():
                    yield member.name, member.size, partial(_in_place, file.path, member)
                elif member.isfile() or member.islnk():
                    content = archive.extractfile(member).read()  # type: ignore[union-attr]
                    allowance.spend(len(content) - member.size)
                    yield member.name, len(content), partial(held, content)
                elif member.issym():
                    yield member.name + ".link", 0, partial(held, b"")  # never followed, but named as skipped


def _in_place(path: str, member: tarfile.TarInfo, most: int) -> bytes:
    with _as_damage(path, "an archive"), open(path, "rb") as stream:
        stream.seek(member.offset_data)
        return stream.read(member.size if most < 0 else min(most, member.size))
