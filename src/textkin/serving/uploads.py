"""The files that a reader drops on the page. They lie in a private folder until the server stops."""

import os
import shutil
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path, PurePosixPath

from textkin.core.errors import TextkinError

MOST_BYTES, MOST_FILES, _DEEPEST = 2 * 10**9, 100_000, 20


class Uploads:
    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="textkin-")).resolve()
        self._bytes = self._files = 0

    def path(self, batch: str, name: str) -> Path:
        """Each drop is a batch, with a folder of its own."""
        parts = PurePosixPath(name).parts
        is_plain = all(
            part not in ("/", "..") and not set(part) & set("\\\0" + ":" * (os.name == "nt")) for part in parts
        )
        if not batch.isalnum() or not 0 < len(parts) <= _DEEPEST or not is_plain:
            raise TextkinError(f"The file name {name!r} cannot be used. Rename the file.")
        return self.folder.joinpath(batch, *parts)

    async def receive(self, batch: str, name: str, content: AsyncIterator[bytes]) -> None:
        path, size = self.path(batch, name), 0
        self._files += 1
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as stream:
                async for part in content:
                    size += len(part)
                    self._require_room(size)
                    stream.write(part)
            self._bytes += size
        except (OSError, TextkinError) as error:
            self.remove(batch)
            if isinstance(error, TextkinError):
                raise
            cause = "two files have that name" if isinstance(error, FileExistsError) else error.strerror
            raise TextkinError(f"{name} could not be taken: {cause}. Try again without it.") from None

    def _require_room(self, size: int) -> None:
        if self._bytes + size > MOST_BYTES or self._files > MOST_FILES:
            raise TextkinError(
                f"The page takes up to {MOST_BYTES / 1e9:g} GB in {MOST_FILES:,} files. "
                "For more, name the folder when you start: textkin explore FOLDER"
            )

    def remove(self, batch: str) -> None:
        shutil.rmtree(self.folder / batch, ignore_errors=True)
        sizes = [file.stat().st_size for file in self.folder.rglob("*") if file.is_file()]
        self._bytes, self._files = sum(sizes), len(sizes)

    def close(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
