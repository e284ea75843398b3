"""The index file: an uncompressed zip of JSON and NumPy arrays (docs/stored-files.md)."""

import io
import json
import mmap
import os
import struct
import zipfile
from collections.abc import Iterator
from typing import Any

import numpy as np
from zlib_ng import zlib_ng

from textkin.core.arrays import Array
from textkin.core.atomic import replacing
from textkin.core.blocks import map_blocks
from textkin.core.errors import NewerFormat, TextkinError
from textkin.core.wording import command

FORMAT = 1
MANIFEST = "textkin.json"
MAY_MAP = os.name != "nt"  # Windows cannot replace a file while anything has it mapped
_ALIGNMENT = 64
_HEADER, _ZIP64_FIELD, _PADDING_FIELD = 30, 20, 0xD935
_END_RECORD, _COUNT_IN_END_RECORD = b"PK\5\6", 10


def write_parts(path: str, manifest: dict[str, Any], parts: dict[str, Any]) -> None:
    """One rename puts the finished file in place, so a kill, a full disk or a second writer cannot spoil it."""
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, part in {MANIFEST: {"format": FORMAT, **manifest}, **parts}.items():
            member = zipfile.ZipInfo(name)
            padding = -(stream.tell() + _HEADER + len(name) + _ZIP64_FIELD + 4) % _ALIGNMENT
            member.extra = struct.pack("<HH", _PADDING_FIELD, padding) + bytes(padding)
            with archive.open(member, "w", force_zip64=True) as out:
                if name.endswith(".npy"):
                    np.lib.format.write_array_header_1_0(out, np.lib.format.header_data_from_array_1_0(part))
                    out.write(np.ascontiguousarray(part).reshape(-1).view(np.uint8).data)
                else:
                    out.write(json.dumps(part, separators=(",", ":"), default=str).encode())


class IndexFile:
    """The parts of an index, each checked against its CRC. Arrays are mapped where they may be."""

    def __init__(self, path: str) -> None:
        self.path = path
        try:
            with open(path, "rb") as stream:
                members = zipfile.ZipFile(stream).infolist()
                stream.seek(0)
                content = _content_of_file(stream)
            if len(members) != _member_count(content):
                raise ValueError("its list of parts is incomplete")
            self._parts = {
                member.filename: (_content_of(memoryview(content), member), member.CRC) for member in members
            }
            self._verify([MANIFEST])
            self.manifest = self.json(MANIFEST)
            if self.manifest["format"] > FORMAT:
                raise NewerFormat(
                    f"{path} comes from a newer textkin (format {self.manifest['format']}). Upgrade textkin to open it."
                )
            self._verify(sorted(self._parts, key=lambda name: -len(self._parts[name][0])))
        except TextkinError:
            raise
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, zipfile.BadZipFile, struct.error) as error:
            raise self.damaged(error) from None

    def _verify(self, names: list[str]) -> None:
        sums = map_blocks(lambda name: zlib_ng.crc32(self._parts[name][0]), names, "")
        for name, found in zip(names, sums, strict=True):
            if found != self._parts[name][1]:
                raise ValueError(f"{name} fails its checksum")

    def damaged(self, cause: object) -> TextkinError:
        return TextkinError(
            f"{self.path} is damaged, or is no textkin index ({cause}). Delete it and run {command('index')} again."
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def json(self, name: str) -> Any:
        return json.loads(bytes(self._parts[name][0]))

    def content(self, name: str) -> Array:
        return np.frombuffer(self._parts[name][0], np.uint8)

    def array(self, name: str) -> Array:
        content = self._parts[name][0]
        header = io.BytesIO(content[:4096])
        np.lib.format.read_magic(header)
        shape, _, dtype = np.lib.format.read_array_header_1_0(header)
        return np.frombuffer(content[header.tell() :], dtype).reshape(shape)


def _content_of_file(stream: io.BufferedReader) -> mmap.mmap | bytearray:
    if MAY_MAP:  # copy-on-write: kernels get the writable arrays they were compiled for, and the file stays as it is
        return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_COPY)
    stream.readinto(content := bytearray(os.fstat(stream.fileno()).st_size))
    return content


def _member_count(file: mmap.mmap | bytearray) -> int:
    """As the zip's end record states it. A damaged length in the directory makes zipfile pass over members."""
    return struct.unpack_from("<H", file, file.rfind(_END_RECORD) + _COUNT_IN_END_RECORD)[0]


def _content_of(file: memoryview, member: zipfile.ZipInfo) -> memoryview:
    name_start = member.header_offset + _HEADER
    name_length, extra_length = struct.unpack_from("<HH", file, name_start - 4)
    name_end = name_start + name_length
    # No checksum covers a name, but a zip holds each twice: in its directory, and before the content.
    if file[name_start:name_end] != member.filename.encode():
        raise ValueError(f"the part {member.filename!r} has two names")
    start = name_end + extra_length
    return file[start : start + member.file_size]
