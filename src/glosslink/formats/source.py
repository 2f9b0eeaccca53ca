"""A file to read, perhaps packed, as a stream of bytes or of text."""

import bz2
import gzip
import io
import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice, takewhile
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import chardet

from glosslink.errors import GlosslinkError

PathLike = str | os.PathLike[str]
Opener = Callable[[], IO[bytes]]

CHUNK = 2**20  # bytes that are read at a time
MAX_IN_MEMORY = 2 * 2**30  # bytes of a file that cannot be read in pieces, such as a workbook
# Guards against decompression bombs: after the first FREE_BYTES, a file may unpack to at most this
# many times its size.
MAX_RATIO = 200
USUAL_RATIO = 8  # how much text usually shrinks when packed, for guessing a file's size
FREE_BYTES = 16 * 2**20
MAX_LINE = 1_000_000  # characters, or bytes in a table; it bounds the memory for a bad file
MAX_DEPTH = 100  # of nesting; it keeps recursion well within Python's limit
MAX_MEMBERS = 100_000  # files in an archive; no dictionary has more
_UNPACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open}
_UNPACKERS |= {b"BZh%d" % level: bz2.open for level in range(1, 10)}
# zipfile raises the last two for a password, or a method that it lacks.
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, BadZipFile, ValueError, RuntimeError)


class Unrecognised(GlosslinkError):
    """A file is not of the kind expected. The first argument says so. The second quotes from the
    file, and is separate so that a server can withhold it."""

    def __str__(self) -> str:
        return "".join(self.args)


class Unsupported(GlosslinkError):
    """A file has a known format that must be converted first."""


@dataclass(frozen=True)
class Source:
    """A file with a `name` for messages. Each call of `packed` opens its raw bytes anew."""

    name: str
    packed: Opener
    member: str | None = None  # of a zip archive

    @classmethod
    def of(cls, path: PathLike) -> "Source":
        name, file = os.fspath(path), Path(path).absolute()  # a worker has another working folder
        if file.is_fifo():  # readers may go through a file twice
            return cls(name, partial(io.BytesIO, file.read_bytes()))
        return cls(name, lambda: file.open("rb"))

    def is_packed(self) -> bool:
        with self._faults(), self.packed() as file:
            return self.member is not None or file.read(8).startswith(tuple(_UNPACKERS))

    def size(self) -> int:
        """The size in bytes. For a packed file it is an estimate of the unpacked size."""
        with self._faults(), self.packed() as file:
            return file.seek(0, io.SEEK_END) * (USUAL_RATIO if self.is_packed() else 1)

    def members(self) -> dict[str, "Source"]:
        """The files in a zip archive."""
        with self._faults(), self.packed() as file, ZipFile(file) as archive:
            names = [item.filename for item in archive.infolist() if not item.is_dir()]
        if len(names) > MAX_MEMBERS:
            raise GlosslinkError(f"{self.name}: an archive of over {MAX_MEMBERS:,} files")
        return {name: Source(f"{self.name}#{name}", self.packed, name) for name in names}

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """Open the file's bytes, unpacked."""
        with ExitStack() as stack:
            with self._faults():
                stream = file = stack.enter_context(self.packed())
                start = file.read(8)
                file.seek(0)
                if self.member is not None:
                    stream = stack.enter_context(ZipFile(file).open(self.member))
                elif magic := next(filter(start.startswith, _UNPACKERS), None):
                    stream = stack.enter_context(_UNPACKERS[magic](file))
            yield io.BufferedReader(_Guarded(self, stream, file), CHUNK)

    def chunks(self) -> Iterator[bytes]:
        with self.binary() as stream:
            yield from iter(partial(stream.read, CHUNK), b"")

    def read_bytes(self) -> bytes:
        """All of the unpacked bytes."""
        data = b"".join(islice(self.chunks(), MAX_IN_MEMORY // CHUNK + 1))
        if len(data) > MAX_IN_MEMORY:
            raise GlosslinkError(f"{self.name}: over the limit of {MAX_IN_MEMORY >> 30} GiB")
        return data

    @contextmanager
    def text(self, newline: str | None = None) -> Iterator[IO[str]]:
        """Open the file as text in its detected encoding, with every line end as a newline.
        With the `newline` "", line ends stay as they are."""
        if self.encoding is None:
            raise GlosslinkError(f"{self.name}: unknown format: it is not a text file")
        try:
            with self.binary() as stream:
                yield io.TextIOWrapper(stream, self.encoding, newline=newline)
        except UnicodeError as error:
            with self.binary() as stream:
                lines = enumerate(io.TextIOWrapper(stream, self.encoding, "replace"), 1)
                line = next((number for number, text in lines if "\ufffd" in text), 1)
            message = f"{self.name}, line {line}: damaged or cut off: it is not all {self.encoding}"
            if self.encoding.lower().startswith("utf-8") and (
                good := next(self._utf8_lines(), None)
            ):
                message += f", as line {good[0]} is; save the whole file in one encoding"
            raise GlosslinkError(message) from error

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line that is not blank, with its number and without the space around it."""
        with self.text() as stream:
            for number, line in enumerate(iter(partial(stream.readline, MAX_LINE), ""), 1):
                if len(line) == MAX_LINE:
                    raise GlosslinkError(
                        f"{self.name}, line {number}: over {MAX_LINE:,} characters"
                    )
                # Files that were joined have a byte order mark each.
                if text := line.lstrip("\ufeff").strip():
                    yield number, text

    @cached_property
    def start(self) -> bytes:
        return next(self.chunks(), b"")

    @cached_property
    def sample(self) -> bytes:
        """The first chunk that is not all ASCII, since only that can tell encodings apart."""
        pieces = (chunk for chunk in islice(self.chunks(), 256) if not chunk.isascii())
        return next(pieces, self.start)

    @cached_property
    def encoding(self) -> str | None:
        """The detected encoding, or None if the file is not text."""
        found = chardet.detect(self.sample, max_bytes=CHUNK, prefer_superset=True)["encoding"]
        if not found or found.lower().startswith("utf"):
            return found
        plain = self.sample.isascii() and b"\0" not in self.sample
        return "utf-8" if plain or self._is_garbled_in(found) else found

    def _is_garbled_in(self, encoding: str) -> bool:
        """Whether the file is really UTF-8, though this encoding was detected. A single row in a
        code page is enough to mislead the detector."""
        from ftfy.badness import is_bad

        lines = [line for _, line in self._utf8_lines()]
        most = 2 * len(lines) >= sum(not line.isascii() for line in self.sample.splitlines()) > 0
        return most or any(is_bad(line.decode(encoding, "replace")) for line in lines)

    def _utf8_lines(self) -> Iterator[tuple[int, bytes]]:
        """The numbered lines of the `sample` that are valid UTF-8 and not plain ASCII."""
        before = sum(piece.count(b"\n") for piece in takewhile(bytes.isascii, self.chunks()))
        for number, line in enumerate(self.sample.splitlines(), before + 1):
            if not line.isascii() and line.decode(errors="ignore").encode() == line:
                yield number, line

    @cached_property
    def head(self) -> str:
        """The start of the text, by which formats are recognised."""
        text = self.start.decode(self.encoding, "replace") if self.encoding else ""
        return text.replace("\r\n", "\n").replace("\r", "\n")

    @contextmanager
    def _faults(self) -> Iterator[None]:
        """Report the errors of reading and unpacking as `GlosslinkError`s with the file's name."""
        try:
            yield
        except _DAMAGE as error:
            if cause := getattr(error, "strerror", None):
                raise GlosslinkError(f"{self.name}: cannot read it: {cause}") from error
            raise GlosslinkError(f"{self.name}: damaged or cut off: {error}") from error


class _Guarded(io.RawIOBase):
    """A stream that raises an error once it has unpacked more than `MAX_RATIO` allows."""

    def __init__(self, source: Source, stream: IO[bytes], file: IO[bytes]) -> None:
        self.name, self.faults, self.stream, self.file = source.name, source._faults, stream, file
        self.origin, self.given = file.tell(), 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with self.faults():
            size: int = self.stream.readinto(buffer)  # type: ignore[attr-defined]
        self.given += size
        if self.given > FREE_BYTES + MAX_RATIO * (self.file.tell() - self.origin):
            raise GlosslinkError(f"{self.name}: it unpacks to over {MAX_RATIO} times its size")
        return size
