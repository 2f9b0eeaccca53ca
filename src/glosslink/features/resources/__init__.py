"""Large files that users supply: word vectors and relations between words."""

import os
from pathlib import Path
from typing import ClassVar, Self

from glosslink.base.stages import Settings
from glosslink.errors import GlosslinkError
from glosslink.formats.archives import split_part


class UsesResource(Settings):
    """A stage with a setting that names a resource."""

    resource: ClassVar[str]  # the name of that setting

    def for_language(self, language: str) -> Self:
        """This stage, with the resource in the subfolder `language`, if there is one there."""
        name = str(Path(language, getattr(self, self.resource)))
        return self.model_copy(update={self.resource: name}) if exists(name) else self


def exists(name: str) -> bool:
    return Path(split_part(_path(name))[0]).is_file()


def locate(name: str, remedy: str) -> Path:
    """The file of a resource. If there is none, the error gives the user the `remedy`."""
    if not exists(name):
        raise GlosslinkError(
            f"{_path(name)}: no such file. {remedy}. "
            "GLOSSLINK_RESOURCES names the folder to look in"
        )
    return _path(name)


def _path(name: str) -> Path:
    """A relative `name` is in the folder that GLOSSLINK_RESOURCES names, or the working one."""
    return Path(os.environ.get("GLOSSLINK_RESOURCES", ""), Path(name).expanduser())
