"""What a client's `configuration` may choose. Nothing here names a file, a model or a plug-in."""

from typing import Any, Literal, Self

from pydantic import Field, ValidationError, field_validator

from glosslink.base.stages import Settings
from glosslink.data.normalising import language_code
from glosslink.matching import Constraint
from glosslink.matching.constrained import Bounds
from glosslink.models.systems import components, naisc
from glosslink.servers.elexis.protocol import Refusal, explained

NAISC_REMARK = "Of the Naisc configuration, only the blocking and the constraint were used"


class _Blocking(Settings):
    name: Literal["auto", "exact", "approximate", "meaning"] | None = None


class _Matcher(Settings):
    constraint: Constraint | None = None
    threshold: float | None = Field(default=None, ge=0, le=1)
    left_bounds: Bounds | None = None
    right_bounds: Bounds | None = None


class Choices(Settings):
    lang: str | None = Field(default=None, max_length=50)
    blocking: _Blocking = _Blocking()
    matcher: _Matcher = _Matcher()

    @classmethod
    def of(cls, configuration: dict[str, Any]) -> Self:
        if naisc.recognise(configuration):
            configuration = _from_naisc(configuration)
        try:
            return cls.model_validate(configuration)
        except ValidationError as error:
            raise Refusal(501, f"unsupported configuration: {explained(error)}") from None

    @field_validator("lang")
    @classmethod
    def _is_language(cls, lang: str | None) -> str | None:
        if lang is not None and not language_code(lang):
            raise ValueError("expected a language code, such as en")
        return lang

    def changes(self) -> dict[str, Any]:
        """These choices as changes to the server's own settings."""
        return self.model_dump(exclude={"lang"}, exclude_none=True)


def _from_naisc(configuration: dict[str, Any]) -> dict[str, Any]:
    """Take only the blocking and the constraint from a Naisc configuration. Its thresholds are on
    the scale of its own scorer, and the rest describes that scorer."""

    def settings(component: Any, kind: str) -> dict[str, Any]:
        try:
            return {} if component is None else components.translated(component, kind, [])
        except ValueError as error:
            raise Refusal(501, f"unsupported configuration: {str(error)[:500]}") from None

    matcher = settings(configuration.get("matcher"), "matcher")
    if nested := matcher and configuration["matcher"].get("constraint"):
        matcher |= settings(nested, "constraint")
    return {
        "blocking": settings(configuration.get("blocking"), "blocking"),
        "matcher": {key: matcher.get(key) for key in ("constraint", "left_bounds", "right_bounds")},
    }
