"""A stage is one replaceable step of the pipeline. Its fields are its validated settings."""

from collections.abc import Callable, Mapping
from importlib.metadata import EntryPoint, entry_points
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, model_validator
from pydantic_core import PydanticCustomError


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _only_known(cls, value: Any) -> Any:
        for name in value if isinstance(value, Mapping) else ():
            if name not in cls.model_fields:
                facts = {"name": str(name), "known": ", ".join(cls.model_fields)}
                raise PydanticCustomError(
                    "unknown_setting", "unknown setting '{name}' (known: {known})", facts
                )
        return value


class Stage(Settings):
    """A direct subclass is a kind of stage. It builds the stage that a mapping's `name` asks for:
    one that is `built_in`, or one that a package offers in the entry point `group`."""

    group: ClassVar[str]
    built_in: ClassVar[Mapping[str, str]]  # name: "module:Class"; the first is the default

    name: str

    @classmethod
    def named(cls, name: str) -> type[Self]:
        if name in cls.built_in:
            return EntryPoint(name, cls.built_in[name], cls.group).load()
        offered = entry_points(group=cls.group)
        if name not in offered.names:
            known = ", ".join([*cls.built_in, *sorted(offered.names)])
            raise ValueError(f"no stage is named '{name}' (known: {known})")
        return offered[name].load()

    @model_validator(mode="wrap")
    @classmethod
    def _by_name(cls, value: Any, validate: Callable[[Any], Self]) -> Self:
        if Stage not in cls.__bases__ or not isinstance(value, Mapping):
            return validate(value)
        return cls.named(str(value.get("name", next(iter(cls.built_in))))).model_validate(value)
