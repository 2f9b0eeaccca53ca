"""Putting an application on an address."""

import secrets
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from glosslink.errors import GlosslinkError

SHORTEST_TOKEN = 16


def secret(token: str | None = None) -> str:
    """The token, once it is checked, or else a new one."""
    if token is None:
        return secrets.token_urlsafe(24)
    if len(token) < SHORTEST_TOKEN or not token.isascii():
        raise GlosslinkError(f"a token or key has at least {SHORTEST_TOKEN} characters, all ASCII")
    return token


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise GlosslinkError(
            f"cannot listen on {host}, port {port} (see --port): {error}"
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # saves 40 ms an answer
    return listener


def address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def run(app: ASGIApp, listener: socket.socket, greet: Callable[[], None]) -> None:
    """Answer until interrupted. It is safe to interrupt as soon as `greet` is called."""

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            greet()

    # By default uvicorn would configure logging for the whole process.
    config = uvicorn.Config(app, log_config=None, ws="none", lifespan="off")
    with suppress(KeyboardInterrupt):
        Server(config).run([listener])
