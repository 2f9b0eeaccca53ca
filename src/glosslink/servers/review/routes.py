"""The page's requests, each a call on the project."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal
from urllib.parse import unquote

from fastapi import APIRouter, Body, Depends, Header, Query, Request, Response
from fastapi import Path as InPath
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel
from pydantic_core import to_json

from glosslink.errors import GlosslinkError
from glosslink.formats.projects.store import Side, StorageError
from glosslink.project.deciding import Bulk, Ruling
from glosslink.project.log import Conflict
from glosslink.project.project import Project
from glosslink.project.queue import Filter

NOBODY = "(no name)"

router = APIRouter()

Text = Annotated[str | None, Header(max_length=1000)]


def _project(
    request: Request,
    x_reviewer: Text = None,
    x_project: Text = None,
    x_request: Text = None,
    x_blind: Annotated[bool, Header()] = False,
) -> Project:
    """A page that has not said who is reviewing may only read."""
    if request.method != "GET" and not x_reviewer:
        raise GlosslinkError("say who is reviewing first")
    name = unquote(x_reviewer) if x_reviewer else NOBODY
    project = Project(request.app.state.project.path, name, blind=x_blind)
    if x_project not in (None, project.identity):
        raise Conflict("another project is served at this address now; reload the page")
    return project.once(x_request)


Opened = Annotated[Project, Depends(_project)]
Number = Annotated[int, InPath(ge=1, lt=2**63)]
Suffix = Annotated[str, Query(pattern=r"^(\.[a-z]{1,8}){1,2}$")]
Limit = Annotated[int, Query(ge=1, le=5000)]


class Verdict(BaseModel):
    version: int
    rulings: list[Ruling]


class Meaning(BaseModel):
    version: int
    senses: list[str]


def _json(content: object) -> Response:
    return Response(to_json(content), media_type="application/json")


@router.get("/api/status")
def status(
    project: Opened, request: Request, entry: Annotated[int | None, Query(ge=1, lt=2**63)] = None
) -> Response:
    """The page asks every few seconds, which also tells the others which entry it has open."""
    state, found = request.app.state, project.status(entry)
    presence, owner = state.presence, state.project.reviewer
    if named := project.reviewer != NOBODY:
        presence.note(project.reviewer, entry)
    overall = Project(project.path, owner).status() if project.blind else found
    learning = state.learner.poll(overall.progress.entries["done"], overall.learned)
    more = {
        "entry": entry,
        "project": project.identity,
        "file": project.path.name,
        "names": {side: Path(name).name for side, name in project.names.items()},
        "dictionaries": [*project.dictionaries.items()],
        "reviewer": project.reviewer if named else None,
        "owner": owner,
        "owner_came": presence.knows(owner),
        "others": presence.others(project.reviewer),
        "learning": None if project.blind else learning,
        "learned": None if project.blind else found.learned,
    }
    return _json(vars(found) | more)


@router.get("/api/queue")
def queue(project: Opened, wanted: Annotated[Filter, Depends()], limit: Limit = 50) -> Response:
    return _json(project.queue(wanted, limit=limit))


@router.get("/api/next")
def next_entry(
    project: Opened,
    request: Request,
    wanted: Annotated[Filter, Depends()],
    start: Annotated[int, Query(ge=0, le=5000)] = 0,
) -> Response:
    """The next entry that nobody else has open, from place `start` in the list. Others then see it
    as this reviewer's."""

    def numbers() -> list[int]:
        listed = [item.number for item in project.queue(wanted, limit=start + 50).entries]
        return listed[start:] + listed[:start]

    name = None if project.reviewer == NOBODY else project.reviewer
    return _json(request.app.state.presence.claim(name, numbers))


@router.get("/api/parts-of-speech")
def parts_of_speech(project: Opened) -> Response:
    return _json(project.parts_of_speech())


@router.get("/api/senses")
def senses(
    project: Opened, side: Side, search: str = "", limit: Limit = 50, near: str = ""
) -> Response:
    return _json(project.search(side, search, limit=limit, near=near))


@router.get("/api/entries/{number}")
def entry(project: Opened, number: Number) -> Response:
    """Several dictionaries make too many pairs to explain at once, so the page asks for each."""
    return _json(project.entry(number, reasons=len(project.dictionaries) == 2))


@router.get("/api/entries/{number}/reasons")
def reasons(project: Opened, number: Number, left: str, right: str) -> Response:
    return _json(project.reasons(number, left, right))


def _saved(project: Project, number: int) -> Response:
    """Answer with the entry after a change. If it cannot be read, the status is 503, so that the
    page does not report the change as unsaved."""
    try:
        return entry(project, number)
    except StorageError as error:
        return JSONResponse({"error": str(error)}, 503)


@router.post("/api/entries/{number}/decide")
def decide(project: Opened, number: Number, verdict: Verdict) -> Response:
    """Answer with the entry that shows the decision. That is another entry if none of the senses
    belongs to this one."""
    action = project.decide(*verdict.rulings, seen=(number, verdict.version))
    return _saved(project, (action and action.entry) or number)


@router.post("/api/entries/{number}/group")
def group(project: Opened, number: Number, meaning: Meaning) -> Response:
    action = project.group(*meaning.senses, seen=(number, meaning.version))
    return _saved(project, (action and action.entry) or number)


@router.post("/api/entries/{number}/close")
def close_dispute(project: Opened, number: Number, verdict: Verdict) -> Response:
    project.close_dispute(*verdict.rulings, seen=(number, verdict.version))
    return _saved(project, number)


@router.post("/api/entries/{number}/changes/{change}/reapply")
def reapply(
    project: Opened, number: Number, change: Number, version: Annotated[int, Body(embed=True)]
) -> Response:
    project.reapply((number, version), change)
    return _saved(project, number)


@router.post("/api/entries/{number}/accept")
def accept(project: Opened, number: Number, verdict: Verdict) -> Response:
    project.accept((number, verdict.version), verdict.rulings)
    return _saved(project, number)


@router.post("/api/entries/{number}/skip")
def skip(project: Opened, number: Number) -> None:
    project.skip(number)


@router.post("/api/entries/{number}/comment")
def comment(project: Opened, number: Number, text: Annotated[str, Body(embed=True)]) -> Response:
    project.comment(number, text)
    return _saved(project, number)


@router.post("/api/actions/{number}/{how}")
def reverse(project: Opened, number: Number, how: Literal["undo", "redo"]) -> Response:
    """Answers with the rulings that were undone or redone, if the action had any."""
    action = project.undo(number) if how == "undo" else project.redo(number)
    return _json(action and project.rulings(action))


@router.get("/api/bulk")
def bulk(
    project: Opened, confidence: float | None = None, precision: float | None = None
) -> Response:
    preview = project.bulk(confidence, precision=precision)
    return _json({"preview": preview, "earlier": project.history("bulk")})


@router.post("/api/bulk")
def accept_bulk(project: Opened, seen: Bulk) -> None:
    project.accept_bulk(seen)


@router.get("/api/audit")
def audit(project: Opened) -> Response:
    found = project.audit()
    return _json(vars(found) | {"sentences": found.sentences()})


@router.get("/api/agreement")
def agreement(project: Opened) -> Response:
    project.check_sighted("the agreement")
    return _json(project.agreement())


@router.get("/api/formats")
def formats() -> Response:
    """What each format cannot hold."""
    from glosslink.formats.links.writing import FORMATS, cannot_hold

    return _json({f".{format}": cannot_hold(format) for format in FORMATS})


@router.get("/api/export")
def export(
    project: Opened,
    suffix: Suffix,
    left: str = "",
    right: str = "",
    reviewed: bool = False,
    with_bulk: bool = True,
    with_none: bool = False,
    set_id: str | None = None,
    license: str | None = None,
) -> Response:
    project.check_sighted("an export")
    write = partial(project.export, reviewed=reviewed, with_bulk=with_bulk, with_none=with_none)
    between = (left, right) if left else None
    return _download(suffix, partial(write, between=between, set_id=set_id, license=license))


@router.post("/api/inventory")
def inventory(project: Opened, suffix: Suffix) -> Response:
    """It is a change, since the project keeps the ids that it hands out."""
    project.check_sighted("an export")
    return _download(suffix, lambda file: project.inventory().write(file))


def _download(suffix: str, write: Callable[[Path], object]) -> Response:
    with TemporaryDirectory() as folder:
        write(file := Path(folder, f"links{suffix}"))
        return Response(file.read_bytes(), media_type="application/octet-stream")


@router.get("/report")
def report(project: Opened) -> Response:
    from glosslink.learning.report import page, render

    project.check_sighted("the report")
    return HTMLResponse(render(project), headers={"Content-Security-Policy": page.POLICY})
