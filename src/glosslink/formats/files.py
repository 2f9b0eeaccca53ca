"""Writing a file completely or not at all, and never over an input or a project."""

import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path, PureWindowsPath
from secrets import token_hex

from glosslink.errors import GlosslinkError
from glosslink.formats import archives
from glosslink.formats.projects import store
from glosslink.formats.source import PathLike

_KNOWN_ENDINGS = {
    *("csv", "tsv", "txt", "xlsx", "parquet", "json", "jsonl", "yaml", "yml", "toml", "html", "md"),
    *("xml", "rdf", "owl", "ttl", "nt", "naisc", "obo", "tbx", "tei", "lift", "nvh", "glosslink"),
    *("zip", "gz", "bz2", "xz"),
}
# The outputs and the inputs of the command that is running. Only the command line sets this,
# through `guarding`. It is not an argument because a command learns of some inputs late (a model's
# files), and every writer, however deep, must respect them. Calls from Python pass their `inputs`
# instead.
_COMMAND: ContextVar[tuple[Sequence[PathLike], list[Path]]] = ContextVar("command")


class HasInputs:
    """A result that remembers the files it was made from, so that saving it cannot replace them."""

    inputs: Sequence[Path]


def read_text(path: PathLike) -> str:
    with archives.find(path).text() as stream:
        return stream.read()


@contextmanager
def guarding(outputs: Sequence[PathLike], inputs: Iterable[object]) -> Iterator[None]:
    """Check a command's outputs, and within the block let no writer replace any of its inputs."""
    token = _COMMAND.set((outputs, []))
    try:
        protect(inputs)
        yield
    finally:
        _COMMAND.reset(token)


def protect(inputs: Iterable[object]) -> None:
    """Add to the inputs of the command that is running, and check its outputs again. Outside a
    command, do nothing."""
    if command := _COMMAND.get(None):
        outputs, used = command
        used += located(inputs)
        if outputs:
            check_outputs(outputs)


def check_ending(path: PathLike, *endings: str, or_unknown: bool = False) -> None:
    """Refuse a path whose ending is not one of `endings`, or that links to a file with such a name.
    With `or_unknown`, refuse only the endings of other known formats."""
    for name in (path, os.path.realpath(path)):
        ending = Path(name).suffix.lower().removeprefix(".")
        if ending not in ("", *endings) and (ending in _KNOWN_ENDINGS or not or_unknown):
            raise GlosslinkError(
                f"{name}: choose another name, which must end in .{' or .'.join(endings)}"
            )


def check_outputs(outputs: Iterable[PathLike | None], inputs: Iterable[object] = ()) -> None:
    """Raise an error if an output cannot be written, or would replace a project, another output or
    an input. Call it before the work, to fail early.

    `inputs` that are not paths are ignored. A folder stands for its files, and a project for its
    dictionaries too. The inputs of the running command always count.
    """
    used = located(inputs) + _COMMAND.get(((), []))[1]
    dictionaries: dict[str, str] = {}
    for project in [Path(file) for file in filter(store.recognise, used)]:
        with store.transaction(project) as db:
            names = [name for (name,) in db.execute("SELECT name FROM dictionaries")]
        used += located([*names, *(project.parent / name for name in names)])
        dictionaries |= dict.fromkeys(names, project.name)
    for path in filter(None, outputs):
        with _reported(path):
            used.append(_checked(path, used, dictionaries))


def located(inputs: Iterable[object]) -> list[Path]:
    """The absolute paths of the files that reading these inputs would open."""
    found = []
    inputs = [
        file for one in inputs for file in (one.inputs if isinstance(one, HasInputs) else [one])
    ]
    for name in (os.fspath(one) for one in inputs if isinstance(one, str | os.PathLike)):
        with suppress(OSError):  # whoever reads it will say what is wrong
            part = ""
            while "#" in name and not Path(name).exists():
                name, _, part = name.rpartition("#")
            if Path(name).is_file():
                found.append(name)
            elif Path(name).is_dir():
                files = archives.contents(name)
                found += [files[part].name] if part in files else [f.name for f in files.values()]
    return [Path(name).resolve() for name in found]


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Give a temporary path for a file or folder, which replaces `path` on success."""
    target = Path(path).resolve()
    with _reported(path), draft_folder(target.parent) as folder:
        draft, earlier = folder / "draft", folder / "earlier"
        yield draft
        if not (draft.is_dir() and target.is_dir()):
            check_outputs([path])
        if target.exists():
            draft.chmod(target.stat().st_mode)
        try:
            if draft.is_dir() and target.is_dir():
                target.rename(earlier)
            draft.replace(target)
        finally:
            if earlier.exists() and not target.exists():
                earlier.rename(target)


@contextmanager
def draft_folder(parent: PathLike) -> Iterator[Path]:
    """Give a temporary folder, and remove it afterwards, even on SIGTERM. `tempfile` is not used,
    since on Windows its files stay private wherever they are moved."""
    folder = Path(parent, f".glosslink-{token_hex(6)}")
    with ExitStack() as afterwards:
        in_main_thread = threading.current_thread() is threading.main_thread()
        if in_main_thread and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
            afterwards.callback(signal.signal, signal.SIGTERM, signal.SIG_DFL)
        afterwards.callback(shutil.rmtree, folder, ignore_errors=True)
        folder.mkdir()
        with suppress(OSError):  # not every share has modes
            folder.chmod(folder.stat().st_mode & ~0o077)
        yield folder


@contextmanager
def _reported(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GlosslinkError(f"{path}: cannot write it: {error.strerror or error}") from error


def _checked(path: PathLike, used: list[Path], dictionaries: dict[str, str]) -> Path:
    """Check one output, and return its real path. `dictionaries` gives each one's project."""
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise GlosslinkError(f"{path}: cannot write it: its folder does not exist")
    if target.exists() and not target.is_file():
        raise GlosslinkError(f"{path}: cannot write it: it is not a plain file")
    if target in used or (target.exists() and any(map(target.samefile, filter(Path.exists, used)))):
        raise GlosslinkError(f"{path}: this run uses that file already; choose another name")
    for name, project in dictionaries.items():
        if target.exists() and _may_be_named(name, Path(path).absolute(), target):
            raise GlosslinkError(
                f"{path}: it may be {project}'s dictionary {name}; choose another name"
            )
    if store.recognise(str(target).removesuffix("-journal")):
        raise GlosslinkError(f"{path}: it belongs to a review project; choose another name")
    return target


def _may_be_named(name: str, *files: Path) -> bool:
    """Whether one of the files may be the dictionary that a project knows by this `name`.

    The project may have moved, or been made in another working folder, so only the last part of the
    name can be compared. That is the name of the file, or of its folder.
    """
    lasts = {PureWindowsPath(text).name for text in (name, name.partition("#")[0])}
    return any(lasts & {file.name, file.parent.name} for file in files)
