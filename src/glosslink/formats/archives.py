"""Finding the file that a path means: itself, or one in its archive or folder."""

import os
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from glosslink.errors import GlosslinkError
from glosslink.formats.source import PathLike, Source, Unrecognised, Unsupported

MAX_CHOICES = 200  # files; each is opened to see whether it fits, which takes time
# Files that lie beside data, and are not worth opening.
_NOT_DATA = {
    *(".html", ".pdf", ".bib", ".xsl", ".dtd", ".rng", ".css", ".ldml", ".lift-ranges"),
    *(".wav", ".mp3", ".ogg", ".png", ".jpg", ".jpeg", ".gif", ".tif"),
}
_SETTINGS = (".yml", ".yaml", ".cff")  # beside another file, these only describe it


def split_part(path: PathLike) -> tuple[str, str | None]:
    """Split `FILE#NAME`, which means a lexicon, sheet or file in FILE. NAME may be None."""
    name = os.fspath(path)
    file, mark, part = name.rpartition("#")
    return (
        (file, part) if mark and Path(file).exists() and not Path(name).exists() else (name, None)
    )


def contents(path: PathLike) -> dict[str, Source]:
    """The data files in a folder or a zip archive, by name. A lone file has an empty name."""
    if Path(path).is_dir():
        files = {f.name: Source.of(f) for f in sorted(Path(path).iterdir()) if f.is_file()}
    else:
        source = Source.of(path)
        zipped = not source.is_packed() and source.start.startswith(b"PK\x03\x04")
        if not zipped or "xl/workbook.xml" in (files := source.members()):
            return {"": source}
    # Markdown is data only where there is no other.
    data = {name: file for name, file in files.items() if _is_data(PurePosixPath(name))}
    return {name: file for name, file in data.items() if not name.lower().endswith(".md")} or data


def choose(name: str, files: dict[str, Source], fits: Callable[[Source], object]) -> Source:
    """The one of the `files` that `fits`. It is an error if none does, or several do."""
    if len(files) == 1:
        return next(iter(files.values()))
    if len(files) > MAX_CHOICES:
        raise GlosslinkError(f"{name}: it holds {len(files):,} files; choose one as {name}#FILE")

    def readable(source: Source) -> object:
        try:
            return fits(source)
        except GlosslinkError as error:
            if isinstance(error, Unsupported):
                refusals.append(error)
            return False

    refusals: list[GlosslinkError] = []
    found = [member for member, source in files.items() if readable(source)]
    found = [member for member in found if not member.lower().endswith(_SETTINGS)] or found
    if refusals and not found:
        raise refusals[0]
    if not found:
        raise Unrecognised(
            f"{name}: no file in it has a known format", f": {', '.join(files)[:300]}"
        )
    if len(found) > 1:
        raise GlosslinkError(f"{name}: choose one of its files, as {name}#FILE: {', '.join(found)}")
    return files[found[0]]


def find(path: PathLike, fits: Callable[[Source], object] = bool) -> Source:
    """The one file that a path means. In a folder or an archive, that is the one that `fits`."""
    name, part = split_part(path)
    files = contents(name)
    if part is not None and part not in files:
        raise GlosslinkError(f"{name}: it holds no file '{part}'")
    return choose(name, files, fits) if part is None else files[part]


def _is_data(name: PurePosixPath) -> bool:
    hidden = any(part.startswith((".", "_")) for part in name.parts)
    notice = name.stem.upper() in ("README", "LICENSE", "LICENCE", "COPYING")
    return not (hidden or notice or name.suffix.lower() in _NOT_DATA)
