"""Serving the linking API, and the page that describes it."""

import sys
from contextlib import ExitStack, closing, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Security
from fastapi.exceptions import RequestValidationError
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import JSONResponse, RedirectResponse, Response
from fastapi.security import APIKeyHeader
from fastapi_offline import FastAPIOffline

from glosslink.errors import GlosslinkError
from glosslink.servers import listening
from glosslink.servers.elexis.hosts import Hosts
from glosslink.servers.elexis.jobs import Jobs
from glosslink.servers.elexis.protocol import Refusal, Submission
from glosslink.servers.elexis.routes import router
from glosslink.servers.elexis.workers import Setup, Worker
from glosslink.servers.guard import HEADERS, Guard, is_loopback

JOBS = ".glosslink-jobs"
MAX_BODY = 4 * 2**20
RETRY_SECONDS = 30
_UNAUTHORISED = 403, "this server needs its key, in the header X-API-KEY"
_INLINE = (
    "script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:"
)


def serve(
    setup: Setup, queue: Path | None, host: str, port: int, key: str | None, workers: int
) -> None:
    """Answer until interrupted."""
    if not setup.folder.is_dir():
        raise GlosslinkError(f"{setup.folder}: there is no such folder")
    if key is None and not is_loopback(host):
        raise GlosslinkError("any address but loopback needs a key: set GLOSSLINK_KEY or --key")
    key = None if key is None else listening.secret(key)
    # The queue closes first, so that a job which is cut short is not taken for failed.
    with (
        suppress(KeyboardInterrupt),  # it may come before the first request can
        listening.listen(host, port) as listener,
        ExitStack() as stops,
        closing(Jobs(queue or setup.folder / JOBS)) as jobs,
    ):
        team = [Worker(setup, jobs) for _ in range(workers)]
        for worker in team:
            stops.callback(worker.stop)
        for worker in team:
            worker.start()
        app, url = application(jobs, setup.hosts, key), listening.address(listener)

        def greet() -> None:
            print(f"Linking at {url}", flush=True)
            print(f"The API is described at {url}docs. Ctrl+C stops the server.", file=sys.stderr)

        listening.run(app, listener, greet)


def application(jobs: Jobs, hosts: Hosts, key: str | None) -> FastAPI:
    app = FastAPIOffline(
        docs_url=None,
        redoc_url=None,
        static_url="/static",
        title="glosslink",
        version=version("glosslink"),
        summary="The ELEXIS linking API: submit two dictionaries, wait, and get their sense links.",
    )
    app.state.jobs, app.state.hosts = jobs, hosts
    app.add_middleware(Guard, token=key, max_body=MAX_BODY, unauthorised=_UNAUTHORISED)
    described = [Security(APIKeyHeader(name="X-API-KEY", auto_error=False))] if key else []
    app.include_router(router, dependencies=described)
    app.include_router(router, prefix="/linking", include_in_schema=False)  # as dictionary-matrix
    description = _completed(app.openapi())
    app.openapi = lambda: description  # type: ignore[method-assign]

    @app.get("/", include_in_schema=False)
    def home() -> Response:
        return RedirectResponse("docs")

    @app.get("/docs", include_in_schema=False)
    def docs() -> Response:
        page = get_swagger_ui_html(
            openapi_url="openapi.json",
            title="glosslink",
            swagger_js_url="static/swagger-ui-bundle.js",
            swagger_css_url="static/swagger-ui.css",
            swagger_favicon_url="static/favicon.png",
            swagger_ui_parameters={"syntaxHighlight": False},  # it freezes on a large result
        )
        policy = "Content-Security-Policy"
        page.headers[policy] = f"{HEADERS[policy]}; {_INLINE}"
        return page

    @app.exception_handler(Refusal)
    def refuse(_: Request, error: Refusal) -> Response:
        headers = {"Retry-After": str(RETRY_SECONDS)} if error.status == 503 else None
        return JSONResponse(
            {"error": str(error).encode(errors="replace").decode()}, error.status, headers
        )

    @app.exception_handler(RequestValidationError)
    def explain(request: Request, _: RequestValidationError) -> Response:
        return refuse(request, Refusal(400, "retain: expected true or false"))

    return app


def _completed(description: dict[str, Any]) -> dict[str, Any]:
    """FastAPI cannot see the bodies that the routes parse themselves."""
    schema = Submission.model_json_schema(ref_template="#/components/schemas/{model}")
    schemas = description["components"]["schemas"]
    schemas |= {**schema.pop("$defs"), "Submission": schema}
    del description["paths"]["/result"]["post"]["responses"]["422"]
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    return description
