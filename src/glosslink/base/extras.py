"""Libraries that the base install leaves out."""

from collections.abc import Iterator
from contextlib import contextmanager

from glosslink.errors import GlosslinkError


@contextmanager
def needs(extra: str) -> Iterator[None]:
    """Around imports of an extra's libraries: if one is missing, say how to get it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise GlosslinkError(
            f"this needs the package '{error.name}', which comes with the extra '{extra}': "
            f"in glosslink's source folder, run pip install '.[{extra}]'"
        ) from error
