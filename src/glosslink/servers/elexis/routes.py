"""The three calls of the ELEXIS linking API."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from httpx2 import URL

from glosslink.servers.elexis.choices import Choices
from glosslink.servers.elexis.protocol import EntryLinks, Refusal, Status, Submission, task_id

router = APIRouter(tags=["Linking"])


async def _body(request: Request) -> bytes:
    """Whatever its content type says: clients differ."""
    return await request.body()


def _takes(media: str, schema: dict[str, Any], example: object) -> dict[str, Any]:
    content = {media: {"schema": schema, "example": example}}
    return {"requestBody": {"required": True, "content": content}}


Body = Annotated[bytes, Depends(_body)]
_ID = _takes("text/plain", {"type": "string"}, "the id that /submit gave")


@router.post(
    "/submit",
    response_class=PlainTextResponse,
    response_description="The job's id",
    responses={
        400: {"description": "The body is not a submission"},
        403: {"description": "The server's key is missing, or an endpoint is not allowed"},
        413: {"description": "The body is too large"},
        501: {"description": "The configuration is not supported"},
        503: {"description": "The queue is full"},
    },
    openapi_extra=_takes(
        "application/json",
        {"$ref": "#/components/schemas/Submission"},
        {"source": {"id": "harbour"}, "target": {"id": "pocket"}},
    ),
)
def submit(request: Request, body: Body) -> Response:
    """Queue the linking of two dictionaries."""
    submission, matrix = Submission.parse(body)
    Choices.of(submission.configuration or {})
    for side in submission.sides():
        if side.endpoint:
            request.app.state.hosts.check(URL(side.endpoint))
    id = request.app.state.jobs.add(submission, matrix)
    status = 201 if request.url.path.endswith("/linking/submit") else 200
    if request.headers.get("accept") == "application/json" and not matrix:  # a client of Naisc's
        return JSONResponse({"requestId": id}, status)
    return PlainTextResponse(id, status)


@router.post("/status", responses={404: {"description": "There is no such job"}}, openapi_extra=_ID)
def status(request: Request, body: Body) -> Status:
    """See how a job is doing."""
    return request.app.state.jobs.status(task_id(body)[0])


@router.post(
    "/result",
    response_model=list[EntryLinks],
    responses={404: {"description": "The job is unknown, is not finished, or has failed"}},
    openapi_extra=_ID,
)
def result(
    request: Request,
    body: Body,
    retain: Annotated[bool, Query(description="false deletes the job once it is read")] = True,
) -> Response:
    """Get the links of a completed job."""
    jobs, (id, naisc) = request.app.state.jobs, task_id(body)
    now = jobs.status(id)
    if now.state == "PROCESSING":
        raise Refusal(202 if naisc else 404, "the job is not finished")
    if (links := jobs.result(id, retain)) is None:
        raise Refusal(500 if naisc else 404, f"the job failed: {now.message}")
    return Response(links, media_type="application/json")
