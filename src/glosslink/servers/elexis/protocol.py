"""The messages of the ELEXIS linking API, and the forms in which its clients send them."""

import json
from typing import Annotated, Any, Literal, Self

from httpx2 import URL, InvalidURL
from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
)

from glosslink.data.labels import Relation
from glosslink.errors import GlosslinkError

State = Literal["PROCESSING", "COMPLETED", "FAILED"]


class Refusal(GlosslinkError):
    """A request that gets this HTTP status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def _segment(name: str) -> str:
    if name in (".", ".."):
        raise ValueError("dots alone are no id")
    return name


def _endpoint(text: str) -> str:
    fault = "expected an http or https URL, without a password or a query"
    try:
        url = URL(text)
        sound = url.scheme in ("http", "https") and url.host and (url.port or 0) in range(2**16)
    except (InvalidURL, ValueError):
        raise ValueError(fault) from None
    if not sound or url.userinfo or url.query:
        raise ValueError(fault)
    return str(url.copy_with(query=None, fragment=None)).rstrip("/")


Id = Annotated[str, Field(min_length=1, max_length=1000), AfterValidator(_segment)]
Endpoint = Annotated[str, AfterValidator(_endpoint), Field(max_length=1000)]
Key = Annotated[str, Field(max_length=4000, pattern="^[ -~]+$")]
Optional = BeforeValidator(lambda value: value or None)


class Side(BaseModel):
    """A dictionary."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, serialize_by_alias=True)

    id: Id = Field(description="A local file's name without its extension, or the endpoint's id")
    endpoint: Annotated[Endpoint | None, Optional] = Field(
        default=None, description="An ELEXIS dictionary API; leave it out for a local dictionary"
    )
    entries: Annotated[list[Id], BeforeValidator(lambda value: value or [])] = Field(
        default=[], fail_fast=True, description="Answer for these entries only; none means all"
    )
    key: Annotated[Key | None, Optional] = Field(
        default=None, alias="apiKey", repr=False, description="Sent to the endpoint as X-API-KEY"
    )


class Submission(BaseModel):
    model_config = ConfigDict(extra="forbid")

    source: Side
    target: Side
    configuration: dict[str, Any] | None = Field(
        default=None,
        validation_alias=AliasChoices("configuration", "config"),
        description="`lang`; `blocking.name`; `matcher.constraint`, `threshold`, `left_bounds` and "
        "`right_bounds`. Of a Naisc configuration, the blocking and the constraint are used",
    )

    @classmethod
    def parse(cls, body: bytes) -> tuple[Self, bool]:
        """The submission, and whether it was encoded twice, as dictionary-matrix sends it."""
        try:
            value = json.loads(body)
            twice = isinstance(value, str)
            # Read as the queue will read it back, so that what it cannot hold is refused now.
            return cls.model_validate_json(value if twice else json.dumps(value)), twice
        except ValidationError as error:
            raise Refusal(400, explained(error)) from None
        except (ValueError, RecursionError) as error:
            raise Refusal(400, f"the body is not JSON: {error}") from None

    def sides(self) -> tuple[Side, Side]:
        """The protocol has a key for the source only. It serves the same endpoint's target too."""
        source, target = self.source, self.target
        if target.key is None and target.endpoint == source.endpoint:
            target = target.model_copy(update={"key": source.key})
        return source, target

    def redact(self, text: str) -> str:
        for key in sorted({self.source.key or "", self.target.key or ""} - {""}, key=len)[::-1]:
            text = text.replace(key, "[key]")
        return text


class Status(BaseModel):
    state: State
    message: str = Field(description="Progress, the reason for a failure, or remarks on the result")


class SenseLink(BaseModel):
    source_sense: str = Field(description="Its id, or else ENTRY-POSITION, counting from 0")
    target_sense: str
    type: Relation = Field(description="`broader`: the source sense is wider")
    score: float = Field(ge=0, le=1, description="The probability that the senses are linked")


class EntryLinks(BaseModel):
    source_entry: str
    target_entry: str
    linking: list[SenseLink]


def task_id(body: bytes) -> tuple[str, bool]:
    """The id in a request, and whether it came as Naisc's clients send it."""
    text = body.decode(errors="replace").strip()
    if not text.startswith("{"):
        return text.strip('"'), False
    try:
        return _NaiscRequest.model_validate_json(text).id, True
    except ValidationError as error:
        raise Refusal(400, explained(error)) from None


class _NaiscRequest(BaseModel):
    id: str = Field(alias="requestId")


def explained(error: ValidationError) -> str:
    """A validation error as a message. It leaves out the values, which may be secret keys."""
    faults = (
        (
            ".".join(map(str, fault["loc"])) or "the body",
            "there is no such field"
            if fault["type"] == "extra_forbidden"
            else fault["msg"].removeprefix("Value error, "),
        )
        for fault in error.errors()[:5]
    )
    return "; ".join(f"{place[:100]}: {message[:300]}" for place, message in faults)
