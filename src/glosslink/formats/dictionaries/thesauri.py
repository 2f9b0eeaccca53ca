"""The concepts of SKOS and SKOS-XL, and the classes of OWL in RDF."""

import polars as pl

from glosslink.data.lexicon import EXACT_MATCH
from glosslink.formats.dictionaries import terminology
from glosslink.formats.dictionaries.records import ReadOptions, Records
from glosslink.formats.syntax.graph import Graph, either, ref, skipped
from glosslink.formats.syntax.rdf import iri, local_name

TEXTS = {
    "synonym": ("altLabel", "hiddenLabel", "hasExactSynonym", "IAO_0000118"),
    "definition": ("definition", "IAO_0000115"),
    "note": ("scopeNote", "IAO_0000600"),
    "example": ("example", "IAO_0000112"),
    "broad_synonym": ("hasBroadSynonym",),
    "narrow_synonym": ("hasNarrowSynonym",),
    "related_synonym": ("hasRelatedSynonym",),
}
LINKS = {  # each relation's properties, and their inverse
    "hypernym": (("broader", "broaderGeneric", "subClassOf"), "narrower"),
    "instance_hypernym": (("broaderInstantial",), "narrowerInstantial"),
    "holo_part": (("broaderPartitive",), "narrowerPartitive"),
    "also": (("related",), "related"),
    EXACT_MATCH: (("exactMatch", "equivalentClass", "sameAs"), "exactMatch"),
}
COMMENTS = ("comment", "description")
PREDICATES = {
    *("type", "prefLabel", "label", "deprecated", "inScheme", "topConceptOf", "hasTopConcept"),
    *COMMENTS,
    *(name for names in TEXTS.values() for name in names),
    *(name for names, inverse in LINKS.values() for name in (*names, inverse)),
}
NO_CONCEPTS = ("ConceptScheme", "Collection", "OrderedCollection", "Ontology")
_HEADING = r"(?i)^\s*(definition|example|synonym|comment)s?\s*:"
_NODE, _VALUE = pl.col("node"), pl.col("value")
_OF_SKOS = _NODE.cat.starts_with("<http://www.w3.org/2004/02/skos/")  # which a file may repeat


def records(graph: Graph, options: ReadOptions) -> Records | None:
    """A sense for each SKOS concept or OWL class of the graph, or None if it has none."""
    labels = either(graph.texts("prefLabel"), graph.texts("label"))
    nodes = _concepts(graph, labels)
    if nodes.is_empty():
        return None
    if labels.join(nodes, on="node", how="semi").is_empty():  # the names are in the IRIs
        words = local_name(iri(_NODE)).str.replace_all(r"(\p{Ll})(\p{Lu})", "$1 $2")
        labels = nodes.with_columns(value=words, language=pl.lit(""))
    spaced = pl.when(~_VALUE.str.contains(" ")).then(_VALUE.str.replace_all("_", " "))
    retired = [
        graph.where("deprecated", lambda flag: flag.str.contains("(?i)^(true|1)$")),
        graph.where("type", lambda kind: kind.str.contains(r"\WDeprecated(Class|Concept)>")),
    ]
    fields = {
        "label": labels.with_columns(spaced.fill_null(_VALUE)),
        "deprecated": pl.concat(retired).with_columns(value=pl.lit("true"), language=pl.lit("")),
        **{field: graph.texts(*names) for field, names in TEXTS.items()},
        **{field: _links(graph, *names) for field, names in LINKS.items()},
        **{column: graph.names(name) for column, name in graph.further.items()},
    }
    facts = pl.concat(table.with_columns(field=pl.lit(name)) for name, table in fields.items())
    facts = facts.join(nodes, on="node", how="semi")
    comments = graph.texts(*COMMENTS).join(nodes, on="node", how="semi")
    facts = pl.concat([facts, _commented(comments, "definition" in facts["field"])])
    concepts = nodes.select(ref(_NODE), id=iri(_NODE), place=iri(_NODE).fill_null("a blank node"))
    others = _without(labels, _vocabulary(graph)).filter(~_OF_SKOS)
    problems = skipped(others, nodes["node"], "no concept")
    facts = facts.with_columns(ref(_NODE))
    return terminology.records(concepts.sort("place"), facts, options, problems=problems)


def _concepts(graph: Graph, labels: pl.DataFrame) -> pl.DataFrame:
    """The nodes to read as senses: SKOS's concepts and OWL's classes.

    In a file with more concepts than classes, the classes may only be its own vocabulary. There a
    class counts only if it has a label and a definition, and is not the type of anything.
    """

    def named(nodes: pl.DataFrame) -> tuple[int, int]:
        return len(_among(nodes, labels)), len(nodes)

    typed = graph.typed("Concept", *_concept_classes(graph).select(local_name(_NODE)).to_series())
    classes = graph.typed("Class", "DeprecatedClass").filter(
        _NODE.cat.starts_with("<"), ~_NODE.cat.ends_with("/owl#Thing>")
    )
    # SKOS asks for no type: its properties tell.
    preferred = _without(graph.step("prefLabel"), graph.typed("Class", *NO_CONCEPTS))
    defined = graph.step(*TEXTS["definition"])
    placed = graph.step("broader", "narrower", "inScheme", "topConceptOf", inverse="hasTopConcept")
    untyped = _without(pl.concat([preferred, _among(labels, defined)]), graph.step("type"))
    implied = _without(_among(labels, placed), graph.typed("Class"), _vocabulary(graph))
    concepts = preferred if typed.is_empty() else typed
    if named(concepts) < named(classes):
        return pl.concat([classes, _among(typed, labels), untyped, implied]).unique()
    classes = _without(_among(_among(classes, labels), defined), _vocabulary(graph))
    return pl.concat([concepts, untyped, implied, classes.filter(~_OF_SKOS)]).unique()


def _concept_classes(graph: Graph) -> pl.DataFrame:
    return graph.where("subClassOf", lambda kind: local_name(kind) == "Concept")


def _vocabulary(graph: Graph) -> pl.DataFrame:
    """The nodes that the file uses to describe its concepts: schemes, properties and types."""
    properties = graph.where("type", lambda kind: local_name(kind).str.ends_with("Property"))
    types = graph.step("type").select(node=_VALUE.unique())
    return pl.concat([graph.typed(*NO_CONCEPTS), properties, types, _concept_classes(graph)])


def _among(nodes: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    return nodes.select("node").unique().join(others, "node", "semi")


def _without(nodes: pl.DataFrame, *others: pl.DataFrame) -> pl.DataFrame:
    return (
        nodes.select("node").unique().join(pl.concat(o[["node"]] for o in others), "node", "anti")
    )


def _links(graph: Graph, predicates: tuple[str, ...], inverse: str) -> pl.DataFrame:
    """The links from concepts to IRIs. Blank nodes are OWL's restrictions, and are left out."""
    links = graph.step(*predicates, inverse=inverse)
    links = links.with_columns(iri(_VALUE), language=pl.lit(None, pl.String)).drop_nulls("value")
    return links.filter(~_VALUE.str.ends_with("/owl#Thing"))


def _commented(comments: pl.DataFrame, defined: bool) -> pl.DataFrame:
    """Turn the comments that start with a heading, such as "Examples:", into facts of that field.
    The other comments are dropped, unless the file has no definitions: then they serve as those."""
    field = _VALUE.str.extract(_HEADING).str.to_lowercase()
    comments = comments.with_columns(_VALUE.str.replace(_HEADING, ""), field=field)
    if not defined and "definition" not in comments["field"]:
        comments = comments.with_columns(pl.col("field").fill_null("definition"))
    items = pl.when(field="synonym").then(_VALUE.str.split(",")).otherwise(pl.concat_list(_VALUE))
    return comments.filter(pl.col("field") != "comment").with_columns(value=items).explode("value")
