"""A dictionary in RDF, in whichever vocabulary its statements use."""

from glosslink.errors import GlosslinkError
from glosslink.formats.dictionaries import dmlex_rdf, ontolex, thesauri
from glosslink.formats.dictionaries.records import ReadOptions, Records
from glosslink.formats.source import Source
from glosslink.formats.syntax.graph import Graph

PREDICATES = {*ontolex.PREDICATES, *dmlex_rdf.PREDICATES, *thesauri.PREDICATES}


def read(source: Source, format: str, options: ReadOptions) -> Records:
    graph = Graph(source, format, PREDICATES, options.keep)
    if graph.has("headword") and not graph.has("writtenRep"):
        return dmlex_rdf.records(graph)
    if found := ontolex.records(graph, options.variety) or thesauri.records(graph, options):
        return found
    raise GlosslinkError(
        f"{source.name}: this RDF has no OntoLex or DMLex entries, SKOS concepts or OWL classes"
    )
