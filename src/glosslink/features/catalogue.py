"""What each feature of the shipped models measures, in words."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def _catalogue() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def description(name: str) -> str | None:
    catalogue = _catalogue()
    if name in catalogue["measures"]:
        return catalogue["measures"][name]
    for kind, without in (("prefixes", name.removeprefix), ("suffixes", name.removesuffix)):
        for affix, template in catalogue[kind].items():
            if without(affix) != name and (inner := description(without(affix))):
                return template.format(inner)
    return None
