"""Reading a file's text, and writing files whole or not at all."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from glosslink.errors import GlosslinkError
from glosslink.formats import archives
from glosslink.formats.source import PathLike as PathLike


def read_text(path: PathLike) -> str:
    with archives.find(path).text() as stream:
        return stream.read()


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A place to write a file or folder, which takes the place of `path` if all goes well."""
    target = Path(path).resolve()
    try:
        with TemporaryDirectory(dir=target.parent, prefix=".glosslink-") as folder:
            draft, earlier = Path(folder, "draft"), Path(folder, "earlier")
            yield draft
            if target.exists():
                draft.chmod(target.stat().st_mode)
            if draft.is_dir() and target.is_dir():
                target.rename(earlier)
            draft.replace(target)
    except OSError as error:
        raise GlosslinkError(f"{path}: cannot write it: {error.strerror or error}") from error


def check_writable(path: PathLike) -> None:
    """Fail before the work, rather than after it."""
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise GlosslinkError(f"{path}: cannot write it: its folder does not exist")
    if target.exists() and not target.is_file():
        raise GlosslinkError(f"{path}: cannot write it: it is not a plain file")


def check_distinct(outputs: Iterable[PathLike | None], inputs: Iterable[PathLike]) -> None:
    """No output may take the place of an input, or of another output."""
    used = {Path(archives.split_part(path)[0]).resolve() for path in inputs}
    for path in filter(None, outputs):
        if Path(path).resolve() in used:
            raise GlosslinkError(f"{path}: this run uses that file already; choose another name")
        used.add(Path(path).resolve())
