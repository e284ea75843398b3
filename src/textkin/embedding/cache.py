"""The vectors that were computed before, so that a stopped run goes on where it was. It holds no text."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from textkin.core.blocks import slices

MOST_VECTORS = 2_000_000  # beyond which the oldest are dropped
_KEYS_A_QUERY = 900


def key_of(revision: str, tokens: bytes) -> bytes:
    return hashlib.blake2b(revision.encode() + tokens, digest_size=16).digest()


def recall(keys: Sequence[bytes]) -> dict[bytes, bytes]:
    found: dict[bytes, bytes] = {}
    with suppress(sqlite3.Error, OSError), _database() as database:  # without a cache, a run only takes longer
        for part in slices(len(keys), _KEYS_A_QUERY):
            marks = ",".join("?" * len(keys[part]))
            found.update(database.execute(f"SELECT key, vector FROM vectors WHERE key IN ({marks})", keys[part]))
    return found


def remember(vectors: Mapping[bytes, bytes]) -> None:
    with suppress(sqlite3.Error, OSError), _database() as database:
        database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", vectors.items())
        database.execute("DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?", [MOST_VECTORS])


def cache_folder() -> Path:
    from platformdirs import user_cache_dir

    folder = Path(os.environ.get("TEXTKIN_CACHE") or Path(user_cache_dir("textkin"), "vectors"))
    folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(cache_folder() / "vectors-1.sqlite")) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")
        yield database
