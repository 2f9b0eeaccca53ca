"""The stage that gives a scorer its evidence."""

from abc import abstractmethod
from typing import ClassVar

from glosslink.candidates import Candidates
from glosslink.relations import Array
from glosslink.stages import Stage


class FeatureStage(Stage):
    """Measures each candidate pair."""

    group = "glosslink.features"
    built_in: ClassVar = {
        "strings": "glosslink.features.text.strings:Strings",
        "vector-alignment": "glosslink.features.text.embeddings:VectorAlignment",
        "vector-mean": "glosslink.features.text.embeddings:VectorMean",
        "word-relations": "glosslink.features.text.lexical:WordRelations",
        "lengths": "glosslink.features.text.lexical:Lengths",
        "part-of-speech": "glosslink.features.text.lexical:PartOfSpeech",
        "pagerank": "glosslink.graph.pagerank:PageRank",
        "property-overlap": "glosslink.graph.overlap:PropertyOverlap",
    }

    @abstractmethod
    def extract(self, candidates: Candidates) -> dict[str, Array]:
        """Named features, each with one value for every pair."""

    def columns(self) -> set[str]:
        """Further RDF properties or table columns that the readers must keep."""
        return set()
