"""A dictionary in RDF, in whichever vocabulary its statements use."""

from glosslink.errors import GlosslinkError
from glosslink.formats.dictionaries import dmlex_rdf, ontolex, thesauri
from glosslink.formats.dictionaries.records import Records, Wishes
from glosslink.formats.source import Source
from glosslink.formats.syntax.graph import Graph

PREDICATES = {*ontolex.PREDICATES, *dmlex_rdf.PREDICATES, *thesauri.PREDICATES}


def read(source: Source, format: str, wishes: Wishes) -> Records:
    graph = Graph(source, format, PREDICATES, wishes.keep)
    if graph.has("headword") and not graph.has("writtenRep"):
        return dmlex_rdf.records(graph)
    if found := ontolex.records(graph, wishes.variety) or thesauri.records(graph, wishes):
        return found
    raise GlosslinkError(
        f"{source.name}: this RDF has no OntoLex or DMLex entries, SKOS concepts or OWL classes"
    )
