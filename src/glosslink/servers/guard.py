"""Keeps other web sites, and other machines, away from a server."""

from base64 import b64decode
from html import escape
from ipaddress import ip_address
from secrets import compare_digest
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 16 * 2**20
UNAUTHORISED = 401, "this server needs its token: open the whole address that it printed last"
_PAGE = """<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<title>glosslink</title><h1>glosslink cannot let you in</h1><p>{}.</p>{}</html>"""
_FORM = """<form><label>Key or token <input name="token" type="password" autofocus></label>
<button>Open</button></form>"""
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    """ASGI middleware that refuses unauthorised requests, and any by another site to write.

    Without a `token`, it answers only requests that name the loopback address. With one, it answers
    those who hold the token: in a header, or as `?token=` once and in a cookie after that.

    The `ticket` can be used once in place of `?token=`. The browser is started with it, since other
    users of a machine can read command lines.
    """

    def __init__(
        self,
        app: ASGIApp,
        token: str | None = None,
        max_body: int = MAX_BODY,
        unauthorised: tuple[int, str] = UNAUTHORISED,
        ticket: str | None = None,
    ) -> None:
        self.app = RequestBodyLimitMiddleware(app, max_body)
        self.token, self.unauthorised, self.ticket = token, unauthorised, ticket

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, text in HEADERS.items():
                    headers.setdefault(name, text)
            await send(message)

        answer = self._intercept(Request(scope)) if scope["type"] == "http" else None
        await (answer or self.app)(scope, receive, with_headers)

    def _intercept(self, request: Request) -> Response | None:
        headers = request.headers
        host = headers.get("host", "")
        if self.token is None and not is_loopback(_name(host)):
            return _refusal(request, 403, "this server answers only to localhost")
        if request.method not in ("GET", "HEAD"):
            own_origin = headers.get("origin") in (None, f"http://{host}", f"https://{host}")
            own_site = headers.get("sec-fetch-site", "none") in ("same-origin", "none")
            if not (own_origin and own_site):
                return _refusal(request, 403, "another site may not make changes here")
        if self.token is None:
            return None
        cookie = f"glosslink-{request.url.port}"  # browsers share cookies between ports
        if request.method == "GET" and self._admits(request.query_params.get("token", "")):
            welcome = RedirectResponse(request.url.remove_query_params("token"), 303)
            welcome.set_cookie(cookie, self.token, httponly=True, samesite="lax")
            return welcome
        offered = (
            _credential(headers.get("authorization", "")),
            headers.get("x-api-key", ""),
            request.cookies.get(cookie, ""),
        )
        known = any(_matches(given, self.token) for given in offered)
        return None if known else _refusal(request, *self.unauthorised, _FORM)

    def _admits(self, given: str) -> bool:
        if spent := _matches(given, self.ticket):
            self.ticket = None
        return spent or _matches(given, self.token)


def _matches(given: str, secret: str | None) -> bool:
    return secret is not None and compare_digest(given.encode(), secret.encode())


def _credential(authorization: str) -> str:
    """A bearer token, or the password that a client found in its URL."""
    scheme, _, given = authorization.partition(" ")
    try:
        return b64decode(given).decode().partition(":")[2] if scheme == "Basic" else given
    except ValueError:
        return ""


def _name(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _refusal(request: Request, status: int, message: str, form: str = "") -> Response:
    if "text/html" in request.headers.get("accept", ""):
        return HTMLResponse(_PAGE.format(escape(message[0].upper() + message[1:]), form), status)
    return JSONResponse({"error": message}, status)
