"""Naisc's configuration files, translated to ours."""

import logging
from collections.abc import Mapping
from typing import Any

from glosslink.errors import GlosslinkError
from glosslink.models.systems.components import LABEL, SKOS, Json, translated

log = logging.getLogger(__name__)

_LISTS = ("lenses", "textFeatures", "graphFeatures", "scorers")
_IGNORED = ("nThreads", "includeFeatures", "ignorePreexisting", "noPrematching", "externalEndpoint")
_KEYS = ("blocking", *_LISTS, "matcher", "rescaler", "description", *_IGNORED)
# Each scorer's threshold where Naisc's file has none: without a constraint, and with one.
_THRESHOLDS = {"svm": (0.7, 0.45), "voting": (0.5, 0)}
_LENSES = {
    f"{SKOS}definition": "definition",
    f"{SKOS}example": "examples",
    LABEL: "headword",
    "http://www.w3.org/ns/lemon/ontolex#writtenRep": "headword",
}


def recognise(settings: Mapping[str, Any]) -> bool:
    """Whether settings are in Naisc's format."""
    stages = (settings.get(key) for key in ("blocking", "matcher"))
    names = (str(stage.get("name")) for stage in stages if isinstance(stage, Mapping))
    return any(key in settings for key in _LISTS) or any(
        name.startswith(("blocking.", "matcher.")) for name in names
    )


def translate(given: Mapping[str, Any], file: str) -> Json:
    try:
        ours, remarks = _translate(dict(given))
    except ValueError as error:
        raise GlosslinkError(f"{file}: {error}") from error
    for remark in remarks:
        log.warning("%s: %s", file, remark)
    return ours


def _translate(given: Json) -> tuple[Json, list[str]]:
    matcher = given.get("matcher")
    if "name" in given and isinstance(matcher, dict) and matcher.get("constraint", {}) is None:
        # The paper's listing loses the constraint's indentation at a page break.
        given["matcher"] = matcher | {"constraint": {"name": given.pop("name")}}
    if unknown := [key for key in given if key not in _KEYS]:
        raise ValueError(f"unknown key '{unknown[0]}' (known: {', '.join(_KEYS)})")
    remarks = [f"{key} has no effect here" for key in _IGNORED if key in given]
    ours: Json = {"description": given.get("description", "")}
    if "blocking" in given:
        ours["blocking"] = translated(given["blocking"], "blocking", remarks)

    scorers = _components(given, "scorers", "scorer", remarks)
    if len(scorers) != 1:
        raise ValueError(f"scorers: expected one scorer, found {len(scorers)}")
    scorer = ours["scorer"] = scorers[0] | {"features": _features(given, remarks)}
    model, rescaler = scorer.pop("model", None), given.get("rescaler") or "NoScaling"
    if rescaler not in ("NoScaling", "Percentile"):
        raise ValueError(f"the rescaler '{rescaler}' is not supported")
    if scorer["name"] == "svm":
        ours["model"] = model
        if rescaler == "Percentile":
            remarks.append("the rescaler has no effect here: the SVM gives probabilities")
    elif rescaler == "Percentile":
        scorer["scale"] = "percentile"
    if given["scorers"][0]["name"] == "scorer.RAdLR":
        remarks.append("scorer.RAdLR runs untrained, as the mean of the features")

    matcher = ours["matcher"] = translated(given.get("matcher"), "matcher", remarks)
    if "constraint" in given["matcher"]:
        matcher |= translated(given["matcher"]["constraint"], "constraint", remarks)
    if matcher["constraint"] != "bijection":
        free, constrained = _THRESHOLDS[scorer["name"]]
        matcher.setdefault("threshold", free if matcher["constraint"] == "none" else constrained)
    return ours, remarks


def _features(given: Json, remarks: list[str]) -> list[Json]:
    lenses = []
    for lens in _components(given, "lenses", "lens", remarks):
        if lens.get("right", lens["property"]) != lens["property"]:
            raise ValueError("a rightProperty that differs from property is not supported")
        named = lens["property"] if isinstance(lens["property"], list) else [lens["property"]]
        lenses += [_LENSES.get(str(name), name) for name in named]
    if lenses and "definition" not in lenses:
        remarks.append(f"no lens reads definitions, as lens.Label does with {SKOS}definition")
    features = _components(given, "textFeatures", "feature", remarks)
    for feature in features:
        feature["lenses"] = lenses or ["definition"]
        if (weighting := feature.pop("weighting", None)) is not None and "saturation" in feature:
            feature["saturation"] = weighting
        if feature["name"] == "strings" and "only" in feature:
            feature["word_grams"] = 5
        if feature.get("idf"):
            feature["idf"] = True
            remarks.append("idf weights come from the two dictionaries, not from Naisc's files")
    return features + _components(given, "graphFeatures", "graph", remarks)


def _components(given: Json, key: str, kind: str, remarks: list[str]) -> list[Json]:
    listed = given.get(key) or []
    if not isinstance(listed, list):
        raise ValueError(f"{key}: expected a list")
    return [translated(item, kind, remarks) for item in listed]
