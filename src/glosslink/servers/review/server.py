"""Serving the review page."""

import socket
import sys
import webbrowser
from importlib import import_module
from pathlib import Path
from threading import Thread
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

from glosslink.errors import GlosslinkError
from glosslink.formats.projects.store import File, StorageError
from glosslink.project.log import Conflict
from glosslink.project.project import Project
from glosslink.servers.guard import Guard
from glosslink.servers.listening import address, listen, run, secret
from glosslink.servers.review.learner import Learner
from glosslink.servers.review.presence import Presence
from glosslink.servers.review.routes import router

STATUSES = {Conflict: 409, StorageError: 507}


class _Assets(StaticFiles):
    """The page's files. Browsers refuse a script of any other type, which the Windows registry
    may give to `.js`."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        if path.endswith(".js"):
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


def review(
    project: Project | File,
    *,
    host: str = "127.0.0.1",
    port: int = 8470,
    token: str | None = None,
    browser: bool = True,
) -> None:
    """Serve a project's page until interrupted. Port 0 is any free one.

    Visitors need the `token`, which is made up unless given.
    """
    opened = project if isinstance(project, Project) else Project(project)
    token = secret(token)
    with listen(host, port) as listener:
        serve(opened, listener, token, browser)


def serve(project: Project, listener: socket.socket, token: str, browser: bool) -> None:
    url, ticket = f"{address(listener)}?token=", secret()
    app = application(project, token, ticket)

    def greet() -> None:
        print(f"Reviewing at {url}{quote(token, safe='')}", flush=True)
        print("Every decision is saved as it is made. Ctrl+C stops the server.", file=sys.stderr)
        if browser:
            Thread(target=webbrowser.open, args=[url + ticket], daemon=True).start()
        # Load what the first entry needs while the browser starts.
        Thread(target=import_module, args=["glosslink.project.wording"]).start()

    try:
        run(app, listener, greet)
    finally:
        app.state.learner.stop()


def application(project: Project, token: str | None = None, ticket: str | None = None) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.project, app.state.learner = project, Learner(project)
    app.state.presence = Presence()
    app.add_middleware(Guard, token=token, ticket=ticket)
    app.include_router(router)
    app.mount("/", _Assets(directory=Path(__file__).with_name("static"), html=True))

    @app.exception_handler(GlosslinkError)
    def refuse(_: Request, error: GlosslinkError) -> JSONResponse:
        return JSONResponse({"error": str(error)}, STATUSES.get(type(error), 400))

    @app.exception_handler(RequestValidationError)
    def explain(_: Request, error: RequestValidationError) -> JSONResponse:
        faults = (f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
        return JSONResponse({"error": "; ".join(faults)}, 400)

    return app
