"""The hosts that the operator lets clients fetch dictionaries from."""

from collections.abc import Iterable

from httpx2 import URL, InvalidURL

from glosslink.errors import GlosslinkError
from glosslink.servers.elexis.protocol import Refusal

Origin = tuple[str, bytes, int | None]


class Hosts:
    """Each is `HOST`, for ports 80 and 443, or `HOST:PORT`, and may start with a scheme."""

    def __init__(self, names: Iterable[str]) -> None:
        self._origins = {origin for name in names for origin in _origins(name)}

    def check(self, url: URL) -> None:
        if origin(url) not in self._origins or url.userinfo:
            raise Refusal(
                403, f"this server may not fetch from {url.scheme}://{url.netloc.decode()}"
            )


def origin(url: URL) -> Origin:
    """The port is None if it is the scheme's usual one."""
    return url.scheme, url.raw_host, url.port


def _origins(name: str) -> list[Origin]:
    fault = GlosslinkError(f"--allow {name}: expected HOST or HOST:PORT, perhaps after https://")
    try:
        urls = [URL(name)] if "://" in name else [URL(f"{s}://{name}") for s in ("http", "https")]
    except (InvalidURL, ValueError):
        raise fault from None
    url = urls[0]
    if url.scheme not in ("http", "https") or not url.raw_host or url.path != "/" or "*" in name:
        raise fault
    return [*map(origin, urls)]
