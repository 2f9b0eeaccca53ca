"""The page's requests, each a call on the project."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal
from urllib.parse import unquote

from fastapi import APIRouter, Body, Depends, Header, Query, Request, Response
from fastapi import Path as InPath
from fastapi.responses import HTMLResponse
from pydantic import BaseModel
from pydantic_core import to_json

from glosslink.project.deciding import Bulk, Ruling
from glosslink.project.log import Conflict
from glosslink.project.project import Project
from glosslink.project.queue import Filter
from glosslink.storage.store import Side

PRESENT_SECONDS = 30  # after a reviewer's page last asked for the status

router = APIRouter()


def _project(
    request: Request,
    x_reviewer: Annotated[str | None, Header()] = None,
    x_project: Annotated[str | None, Header()] = None,
) -> Project:
    served: Project = request.app.state.project
    project = Project(served.path, unquote(x_reviewer) if x_reviewer else served.reviewer)
    if x_project not in (None, project.identity):
        raise Conflict("another project is served at this address now; reload the page")
    return project


Opened = Annotated[Project, Depends(_project)]
Number = Annotated[int, InPath(ge=1, lt=2**63)]
Limit = Annotated[int, Query(ge=1, le=5000)]


class Verdict(BaseModel):
    version: int
    rulings: list[Ruling]


def _json(content: object) -> Response:
    return Response(to_json(content), media_type="application/json")


@router.get("/api/status")
def status(
    project: Opened, request: Request, entry: Annotated[int | None, Query(ge=1, lt=2**63)] = None
) -> Response:
    """The page asks every few seconds, which also tells the others which entry it has open."""
    state, now, found = request.app.state, time.monotonic(), project.status(entry)
    state.present[project.reviewer] = entry, now
    others = {
        name: number
        for name, (number, seen) in list(state.present.items())
        if name != project.reviewer and now - seen < PRESENT_SECONDS
    }
    more = {
        "entry": entry,
        "project": project.identity,
        "file": project.path.name,
        "names": {side: Path(name).name for side, name in project.names.items()},
        "reviewer": project.reviewer,
        "shared": state.shared,
        "others": others,
        "learning": state.learner.poll(found.progress.entries["done"], found.learned),
    }
    return _json(vars(found) | more)


@router.get("/api/queue")
def queue(project: Opened, wanted: Annotated[Filter, Depends()], limit: Limit = 50) -> Response:
    return _json(project.queue(wanted, limit=limit))


@router.get("/api/parts-of-speech")
def parts_of_speech(project: Opened) -> Response:
    return _json(project.parts_of_speech())


@router.get("/api/senses")
def senses(project: Opened, side: Side, search: str) -> Response:
    return _json(project.search(side, search))


@router.get("/api/entries/{number}")
def entry(project: Opened, number: Number) -> Response:
    return _json(project.entry(number))


@router.post("/api/entries/{number}/decide")
def decide(project: Opened, number: Number, verdict: Verdict) -> Response:
    project.decide(*verdict.rulings, seen=(number, verdict.version))
    return entry(project, number)


@router.post("/api/entries/{number}/accept")
def accept(project: Opened, number: Number, verdict: Verdict) -> None:
    project.accept((number, verdict.version), verdict.rulings)


@router.post("/api/entries/{number}/skip")
def skip(project: Opened, number: Number) -> None:
    project.skip(number)


@router.post("/api/entries/{number}/comment")
def comment(project: Opened, number: Number, text: Annotated[str, Body(embed=True)]) -> Response:
    project.comment(number, text)
    return _json(project.entry(number).history)


@router.post("/api/actions/{number}/{how}")
def reverse(project: Opened, number: Number, how: Literal["undo", "redo"]) -> Response:
    return _json(project.undo(number) if how == "undo" else project.redo(number))


@router.get("/api/bulk")
def bulk(project: Opened, confidence: float) -> Response:
    return _json({"preview": project.bulk(confidence), "earlier": project.history("bulk")})


@router.post("/api/bulk")
def accept_bulk(project: Opened, seen: Bulk) -> None:
    project.accept_bulk(seen)


@router.get("/api/agreement")
def agreement(project: Opened) -> Response:
    return _json(project.agreement())


@router.get("/api/export")
def export(
    project: Opened,
    suffix: Annotated[str, Query(pattern=r"^(\.[a-z]{1,8}){1,2}$")],
    reviewed: bool = False,
) -> Response:
    with TemporaryDirectory() as folder:
        project.export(file := Path(folder, f"links{suffix}"), reviewed=reviewed)
        return Response(file.read_bytes(), media_type="application/octet-stream")


@router.get("/report")
def report(project: Opened) -> Response:
    from glosslink.report import page, sources

    html = page.render(sources.gather(project))
    return HTMLResponse(html, headers={"Content-Security-Policy": page.POLICY})
