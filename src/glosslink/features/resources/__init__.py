"""Large files that users supply: word vectors and relations between words."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from glosslink.errors import GlosslinkError
from glosslink.formats.archives import split_part

_language: ContextVar[str] = ContextVar("language", default="")


def locate(name: str, remedy: str) -> Path:
    """A relative `name` is in the folder that GLOSSLINK_RESOURCES names, or the working one."""
    folder, path = Path(os.environ.get("GLOSSLINK_RESOURCES", "")), Path(name).expanduser()
    for place in (folder / _language.get() / path, folder / path):
        if Path(split_part(place)[0]).is_file():
            return place
    raise GlosslinkError(
        f"{folder / path}: no such file. {remedy}. GLOSSLINK_RESOURCES names the folder to look in"
    )


@contextmanager
def of_language(language: str) -> Iterator[None]:
    """Prefer the resources in the subfolder of this name."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)
