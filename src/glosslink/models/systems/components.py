"""Naisc's components, their parameters, and the settings of ours that they stand for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from glosslink.matching.constrained import MOST

Json = dict[str, Any]

SKOS = "http://www.w3.org/2004/02/skos/core#"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"


@dataclass(frozen=True)
class Component:
    settings: Json  # our settings that match Naisc's defaults
    parameters: Mapping[str, str] = field(default_factory=dict)  # Naisc's name: ours
    # For a parameter with fixed values, our settings for each value.
    choices: Mapping[str, Mapping[Any, Json]] = field(default_factory=dict)
    # The names that Naisc's `features` may list, each with our pattern for it.
    features: Mapping[str, str] = field(default_factory=dict)
    ignored: str = ""  # its other parameters, which have no effect here


def _matcher(
    name: str, constraint: str = "none", ignored: str = "", **parameters: str
) -> Component:
    shared = {"threshold": "threshold", "constraint": "constraint"}
    return Component({"name": name, "constraint": constraint}, shared | parameters, ignored=ignored)


def _at_most(left: int, right: int) -> Json:
    return {"constraint": "b-matching", "left_bounds": (0, left), "right_bounds": (0, right)}


_AVERAGE = {"name": "voting", "rule": "mean"}
_EXACT_MATCH: Json = {"property": {f"{SKOS}exactMatch": {}}}
_PROPERTIES = "property rightProperty lowercase"
_STRINGS = {
    **{"lcs": "*.subsequence", "lc_prefix": "*.prefix", "lc_suffix": "*.suffix"},
    **{f"ngram_{n}": f"*.{n}grams" for n in range(1, 6)},
    **{name: f"*.{name}" for name in ("jaccard", "dice", "containment", "levenshtein")},
    **{"senLenRatio": "*.length_ratio", "aveWordLenRatio": "word_length_ratio"},
    **{"negation": "negation", "number": "numbers", "jaroWinkler": "*.jaro_winkler"},
    "mongeElkanJaroWinkler": "monge_elkan.jaro_winkler.*",
    "mongeElkanLevenshtein": "monge_elkan.levenshtein.*",
}
_ALIGNMENT = {
    name: f"alignment.{name}"
    for name in ("fp", "bp", "ham", "max", "max2", "max.5", "max.1", "collp2", "collp10", "Hg")
}
COMPONENTS = {
    "blocking.OntoLex": Component({"name": "exact"}),
    "blocking.Automatic": Component({"name": "exact"}, ignored="maxMatches ngrams"),
    "blocking.LabelMatch": Component({"name": "exact"}, ignored=f"{_PROPERTIES} language mode"),
    "blocking.ApproximateStringMatching": Component(
        {"name": "approximate"}, ignored=f"{_PROPERTIES} maxMatches queueMax metric ngrams type"
    ),
    "blocking.Predefined": Component({"name": "listed"}, {"links": "file"}),
    "lens.OntoLex": Component({"property": LABEL}, ignored="dialect onlyCanonical language"),
    "lens.Label": Component(
        {"property": LABEL},
        {"property": "property", "rightProperty": "right", "id": "id"},
        ignored="language",
    ),
    "feature.BasicString": Component(
        {"name": "strings", "units": ["words"]},
        {"wordWeights": "idf", "ngramWeights": "idf"},
        {"labelChar": {False: {}, True: {"units": ["words", "characters"]}}},
        _STRINGS,
        "lowerCase tags",
    ),
    "feature.BagOfWordsSim": Component(
        {"name": "strings", "measures": ["jaccard"], "units": ["words"]},
        {"weighting": "weighting"},
        {"method": {"jaccard": {}, "jaccardExponential": {"saturation": 1.0}}},
        ignored="lowerCase tags",
    ),
    "feature.WordEmbeddings": Component(
        {"name": "vector-alignment.v2"},
        {"embeddingPath": "vectors"},
        features=_ALIGNMENT,
        ignored="saliencyFile stopwords tags",
    ),
    "graph.Automatic": Component({"name": "pagerank"}),
    "graph.PPR": Component(
        {"name": "pagerank", "restart": 0.2},
        {"teleportProbability": "restart", "pprSignificanceThreshold": "tolerance"},
        ignored="reversePPRApproximationFactor forwardStepsPerReverseStep nWalksConstant",
    ),
    "graph.PropertyOverlap": Component({"name": "property-overlap"}, {"properties": "properties"}),
    "scorer.LibSVM": Component(
        {"name": "svm", "balanced": True},
        {"modelFile": "model"},
        _EXACT_MATCH,
        ignored="perFeature",
    ),
    "scorer.Average": Component(
        _AVERAGE | {"scale": "sigmoid"},
        choices={"softmax": {True: {}, False: {"scale": "clip"}}, "weights": {}, **_EXACT_MATCH},
    ),
    "scorer.RAdLR": Component(_AVERAGE, {"modelFile": "model"}, ignored="errorFunction"),
    "matcher.Threshold": _matcher("exact"),
    "matcher.UniqueAssignment": _matcher("exact", "bijection", baseProbability="smoothing"),
    "matcher.Greedy": _matcher("greedy"),
    "matcher.BeamSearch": _matcher("beam", ignored="maxIterations", beamSize="width"),
    "matcher.MonteCarloTreeSearch": _matcher("mcts", maxIterations="iterations", ce="exploration"),
    "constraint.ThresholdConstraint": Component({"constraint": "none"}, {"threshold": "threshold"}),
    "constraint.Bijective": Component(
        {"constraint": "one-to-one"},
        choices={
            "surjection": {
                "bijective": {},
                "surjective": _at_most(1, MOST),
                "inverseSurjective": _at_most(MOST, 1),
            }
        },
    ),
    "constraint.Taxonomic": Component(
        {"constraint": "taxonomic"},
        choices={
            f"{name}Match": {f"{SKOS}{name}Match": {}}
            for name in ("exact", "broad", "narrow", "related")
        },
    ),
}


def translated(given: Any, kind: str, remarks: list[str]) -> Json:
    """Our settings for a component of this kind. What they pass over is added to `remarks`."""
    if not isinstance(given, dict) or "name" not in given:
        raise ValueError(f"expected a {kind} with a name")
    name, known = given["name"], [name for name in COMPONENTS if name.startswith(f"{kind}.")]
    if name not in known:
        raise ValueError(f"'{name}' is not supported (supported: {', '.join(known)})")
    component = COMPONENTS[name]
    ours, listed = dict(component.settings), ["features"] if component.features else []
    keys = ["name", *component.parameters, *component.choices, *listed, *component.ignored.split()]
    for key, value in given.items():
        if key not in keys:
            raise ValueError(f"unknown key '{key}' in {name} (known: {', '.join(keys)})")
        if key == "name" or value is None:
            continue
        if key in component.parameters:
            ours[component.parameters[key]] = value
        elif key in component.choices:
            ours |= _chosen(value, component.choices[key], f"{key} in {name}")
        elif key in listed:
            names = value if isinstance(value, list) else [value]
            ours["only"] = [_chosen(one, component.features, f"{key} in {name}") for one in names]
        else:
            remarks.append(f"{key} in {name} has no effect here")
    return ours


def _chosen(value: Any, choices: Mapping[Any, Any], place: str) -> Any:
    if value not in list(choices):  # it may be unhashable
        known = ", ".join(map(str, choices)) or "none"
        raise ValueError(f"{place}: '{value}' is not supported (supported: {known})")
    return choices[value]
