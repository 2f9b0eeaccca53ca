"""Naisc's configuration files, translated to ours."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from glosslink.errors import GlosslinkError

log = logging.getLogger(__name__)

Json = dict[str, Any]


@dataclass(frozen=True)
class Component:
    settings: Json  # ours
    parameters: Mapping[str, str] = field(default_factory=dict)  # Naisc's name: ours


def _matcher(name: str, constraint: str = "none", **parameters: str) -> Component:
    shared = {"threshold": "threshold", "constraint": "constraint"}
    return Component({"name": name, "constraint": constraint}, shared | parameters)


_AVERAGE = {"name": "voting", "rule": "mean"}
COMPONENTS = {
    "blocking.OntoLex": Component({"name": "exact"}),
    "blocking.Automatic": Component({"name": "exact"}),
    "blocking.LabelMatch": Component({"name": "exact"}),
    "blocking.ApproximateStringMatching": Component({"name": "approximate"}),
    "blocking.Predefined": Component({"name": "listed"}, {"links": "file"}),
    "lens.OntoLex": Component({"property": "definition"}),
    "lens.Label": Component({"property": "headword"}, {"property": "property", "id": "id"}),
    "feature.BasicString": Component(
        {"name": "strings", "characters": False},
        {"labelChar": "characters", "wordWeights": "idf", "ngramWeights": "idf"},
    ),
    "feature.BagOfWordsSim": Component(
        {"name": "strings", "measures": ["jaccard"], "characters": False}, {"wordWeights": "idf"}
    ),
    "feature.WordEmbeddings": Component({"name": "vector-alignment"}, {"embeddingPath": "vectors"}),
    "graph.Automatic": Component({"name": "pagerank"}),
    "graph.PPR": Component({"name": "pagerank"}, {"alpha": "restart", "epsilon": "tolerance"}),
    "graph.PropertyOverlap": Component({"name": "property-overlap"}, {"properties": "properties"}),
    "scorer.LibSVM": Component({"name": "svm", "balanced": True}, {"modelFile": "model"}),
    "scorer.Average": Component(_AVERAGE, {"softmax": "sigmoid"}),
    "scorer.RAdLR": Component(_AVERAGE, {"modelFile": "model"}),
    "matcher.Threshold": _matcher("exact"),
    "matcher.UniqueAssignment": _matcher("exact", "bijection", baseProbability="smoothing"),
    "matcher.Greedy": _matcher("greedy"),
    "matcher.BeamSearch": _matcher("beam", beamSize="width"),
    "matcher.MonteCarloTreeSearch": _matcher("mcts", maxIterations="iterations", ce="exploration"),
    "constraint.ThresholdConstraint": Component({"constraint": "none"}, {"threshold": "threshold"}),
    "constraint.Bijective": Component({"constraint": "one-to-one"}),
    "constraint.Taxonomic": Component({"constraint": "taxonomic"}),
}
_LISTS = ("lenses", "textFeatures", "graphFeatures", "scorers")
_IDLE = ("nThreads", "includeFeatures", "ignorePreexisting", "noPrematching")
_KEYS = ("blocking", *_LISTS, "matcher", "rescaler", "description", *_IDLE)
_THRESHOLDS = {"svm": (0.7, 0.45), "voting": (0.5, 0)}  # without a constraint, and with one
_LENSES = {
    "http://www.w3.org/2004/02/skos/core#definition": "definition",
    "http://www.w3.org/2004/02/skos/core#example": "examples",
    "http://www.w3.org/ns/lemon/ontolex#writtenRep": "headword",
}


def recognise(settings: Mapping[str, Any]) -> bool:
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
    remarks = [f"{key} has no effect here" for key in _IDLE if key in given]
    ours: Json = {"description": given.get("description", "")}
    if "blocking" in given:
        ours["blocking"] = _component(given["blocking"], "blocking")

    scorers = _components(given, "scorers", "scorer")
    if len(scorers) != 1:
        raise ValueError(f"scorers: expected one scorer, found {len(scorers)}")
    scorer = ours["scorer"] = scorers[0] | {"features": _features(given, remarks)}
    model, rescaler = scorer.pop("model", None), given.get("rescaler", "NoScaling")
    if rescaler != "NoScaling" and (rescaler != "Percentile" or scorer["name"] == "svm"):
        raise ValueError(f"the rescaler '{rescaler}' is not supported with this scorer")
    if scorer["name"] == "svm":
        ours["model"] = model
    else:
        squashed = "sigmoid" if scorer.pop("sigmoid", False) else "clip"
        scorer["scale"] = "percentile" if rescaler == "Percentile" else squashed
    if given["scorers"][0]["name"] == "scorer.RAdLR":
        remarks.append("scorer.RAdLR runs untrained, as the mean of the features")

    matcher = ours["matcher"] = _component(given.get("matcher"), "matcher")
    if "constraint" in given["matcher"]:
        matcher |= _component(matcher["constraint"], "constraint")
    if matcher["constraint"] != "bijection":
        free, constrained = _THRESHOLDS[scorer["name"]]
        matcher.setdefault("threshold", free if matcher["constraint"] == "none" else constrained)
    return ours, remarks


def _features(given: Json, remarks: list[str]) -> list[Json]:
    lenses = []
    for lens in _components(given, "lenses", "lens"):
        named = lens["property"] if isinstance(lens["property"], list) else [lens["property"]]
        lenses += [_LENSES.get(str(name), name) for name in named]
    features = _components(given, "textFeatures", "feature")
    for feature in features:
        feature["lenses"] = lenses or ["definition"]
        if "characters" in feature:
            feature["units"] = ["words", "characters"] if feature.pop("characters") else ["words"]
        if feature.get("idf"):
            feature["idf"] = True
            remarks.append("idf weights come from the two dictionaries, not from Naisc's files")
    return features + _components(given, "graphFeatures", "graph")


def _components(given: Json, key: str, kind: str) -> list[Json]:
    listed = given.get(key) or []
    if not isinstance(listed, list):
        raise ValueError(f"{key}: expected a list")
    return [_component(item, kind) for item in listed]


def _component(given: Any, kind: str) -> Json:
    if not isinstance(given, dict) or "name" not in given:
        raise ValueError(f"expected a {kind} with a name")
    name, known = given["name"], [name for name in COMPONENTS if name.startswith(f"{kind}.")]
    if name not in known:
        raise ValueError(f"'{name}' is not supported (supported: {', '.join(known)})")
    component, ours = COMPONENTS[name], {}
    for key, value in given.items():
        if key in component.parameters:
            ours[component.parameters[key]] = value
        elif key != "name":
            keys = ", ".join(["name", *component.parameters])
            raise ValueError(f"unknown key '{key}' in {name} (known: {keys})")
    return component.settings | ours
