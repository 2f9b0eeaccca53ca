"""One exchange with a server, within limits of time and size."""

import os
import re
import socket
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from ipaddress import ip_address
from typing import Any

import anyio
import httpx2

from glosslink.errors import GlosslinkError
from glosslink.pipeline.judge.settings import Judge

KEY = "GLOSSLINK_JUDGE_KEY"
MAX_REPLY = 8 * 2**20  # bytes, once unpacked
CONNECT_SECONDS = 10


class Unanswered(Exception):
    """No whole reply came. The message says why."""


@dataclass(frozen=True)
class Reply:
    status: int
    text: str
    wait: float  # the seconds that the server asks for before another try


class Connection:
    def __init__(self, url: str, judge: Judge) -> None:
        self._url, self._key = _endpoint(url), os.environ.get(KEY, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise GlosslinkError(f"{KEY}: a key has only ASCII letters, digits and signs")
        self._timeout, self.address = judge.timeout, self._url.copy_with(query=None)
        limits = httpx2.Limits(max_connections=judge.parallel)
        # A client that is given its transport takes no proxy from the environment.
        direct = httpx2.AsyncHTTPTransport(limits=limits) if _is_local(self._url.host) else None
        self.client = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
            limits=limits,
            transport=direct,
        )

    async def post(self, body: dict[str, Any]) -> Reply:
        data = bytearray()
        try:
            # The client's own time-outs start again with every byte.
            with anyio.fail_after(self._timeout):
                async with self.client.stream("POST", self._url, json=body) as response:
                    async for piece in response.aiter_bytes():
                        data += piece
                        if len(data) > MAX_REPLY:
                            raise Unanswered(f"its reply is longer than {MAX_REPLY >> 20} MiB")
        except TimeoutError:
            cause = f"no answer in {self._timeout:g} seconds; see --judge-timeout"
            raise Unanswered(cause) from None
        except httpx2.HTTPError as error:
            raise Unanswered(f"cannot reach it: {self.hidden(str(error) or repr(error))}") from None
        text = data.decode("utf-8-sig", "replace")
        return Reply(response.status_code, text, _retry_after(response.headers))

    def hidden(self, text: str) -> str:
        """The text without the key, so that it can be shown."""
        return text.replace(self._key, "***") if self._key else text


def _endpoint(url: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL):
        given = httpx2.URL(url)
        if given.scheme in ("http", "https") and given.host and not given.userinfo:
            base = given.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
            return given.copy_with(path=f"{base}/chat/completions")
    raise GlosslinkError(
        f"the judge: expected an address such as http://localhost:8080/v1, and any key in {KEY}"
    )


def _is_local(host: str) -> bool:
    """Whether a name or address means this computer, however it is written."""
    if host.rstrip(".").rpartition(".")[2] == "localhost":
        return True
    try:
        found = [ip_address(place[0]) for *_, place in socket.getaddrinfo(host, None)]
    except (OSError, ValueError):  # a proxy may know the name
        return False
    plain = (getattr(address, "ipv4_mapped", None) or address for address in found)
    return any(address.is_loopback or address.is_unspecified for address in plain)


def _retry_after(headers: httpx2.Headers) -> float:
    """In seconds, whether the server gives milliseconds, seconds or a date."""
    with suppress(ValueError):
        return max(0, float(headers.get("retry-after-ms", "")) / 1000)
    given = headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0, float(given))
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(given).timestamp() - time.time())
    return 0
