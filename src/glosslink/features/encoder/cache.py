"""What is kept between runs: an encoder's network, each text's vector, a judge's answers."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path
from zlib import crc32

from platformdirs import user_cache_path

from glosslink.errors import GlosslinkError

BATCH = 2_000  # texts between two saves, which is all that an interrupted run loses
WAIT_SECONDS = 60  # for another process that writes
_LOOK_UP = "SELECT value, checksum FROM kept WHERE key = ? AND typeof(value) = 'blob'"


def cache_folder() -> Path | None:
    off = os.environ.get("GLOSSLINK_NO_CACHE", "") not in ("", "0")
    return None if off else user_cache_path("glosslink")


class Cache:
    """Values by their keys, in an SQLite file: a temporary one if the cache is turned off. A text's
    key is its hash. A value that fails its checksum is made again. It is not thread-safe."""

    def __init__(self, name: str) -> None:
        folder = cache_folder()
        self._path = folder / f"{name}.sqlite" if folder else ""
        with self._usable():
            if folder:
                folder.mkdir(0o700, parents=True, exist_ok=True)
            self._db = sqlite3.connect(self._path, WAIT_SECONDS, check_same_thread=False)
            self._db.execute("CREATE TABLE IF NOT EXISTS kept (key PRIMARY KEY, value, checksum)")

    def vectors(
        self, texts: Sequence[str], encode: Callable[[Sequence[str]], list[bytes]]
    ) -> list[bytes]:
        keys = [blake2b(text.encode(), digest_size=16).hexdigest() for text in texts]
        text = dict(zip(keys, texts, strict=True))
        return self.cached(keys, lambda absent: encode([text[key] for key in absent]))

    def find(self, keys: Sequence[str]) -> dict[str, bytes]:
        with self._usable():
            return {
                key: value
                for key in keys
                for value, checksum in self._db.execute(_LOOK_UP, (key,))
                if checksum == _checksum(key, value)
            }

    def keep(self, values: Mapping[str, bytes]) -> None:
        rows = ((key, value, _checksum(key, value)) for key, value in values.items())
        with self._usable(), self._db:
            self._db.executemany("REPLACE INTO kept VALUES (?, ?, ?)", rows)

    def forget(self, keys: Sequence[str]) -> None:
        with self._usable(), self._db:
            self._db.executemany("DELETE FROM kept WHERE key = ?", zip(keys))

    def cached(self, keys: list[str], make: Callable[[list[str]], list[bytes]]) -> list[bytes]:
        """Each key's value. `make` gives the values of those that the file lacks."""
        found = self.find(keys)
        absent = [key for key in keys if key not in found]
        for start in range(0, len(absent), BATCH):
            some = absent[start : start + BATCH]
            made = dict(zip(some, make(some), strict=True))
            self.keep(made)
            found |= made
        return [found[key] for key in keys]

    @contextmanager
    def _usable(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise GlosslinkError(
                f"{self._path}: cannot use the cache: {error}; "
                "delete that file, or set GLOSSLINK_NO_CACHE=1"
            ) from error


def _checksum(key: str, value: bytes) -> int:
    return crc32(value, crc32(key.encode()))
