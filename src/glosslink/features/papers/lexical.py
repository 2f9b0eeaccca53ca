"""The lengths, parts of speech and word relations of table 1 of the ELEXIS paper."""

from pydantic import Field
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.data.candidates import SIDES, Candidates
from glosslink.data.normalising import part_of_speech
from glosslink.features.papers import TextFeatures
from glosslink.features.papers.texts import Texts
from glosslink.features.resources import UsesResource, word_relations
from glosslink.features.stage import FeatureStage

OPEN_CLASSES = ("noun", "verb", "adjective", "adverb")


class PartOfSpeech(FeatureStage):
    """One of noun, verb, adjective, adverb and other."""

    name: str = "part-of-speech"

    def extract(self, candidates: Candidates) -> dict[str, Array]:
        tags = candidates.pairs["pos"]
        pos = tags.replace({tag: part_of_speech(tag) for tag in tags.unique()})
        flags = {name: pos == name for name in OPEN_CLASSES} | {"other": ~pos.is_in(OPEN_CLASSES)}
        return {f"pos.{name}": flag.to_numpy().astype(float) for name, flag in flags.items()}


class Lengths(TextFeatures):
    """The number of words of each text, with and without function words."""

    name: str = "lengths"

    def measure(self, texts: Texts) -> dict[str, Array]:
        return {
            f"{name}.{side}": words.lengths[end]
            for name, words in (("length", texts.words), ("length.content", texts.content))
            for side, end in zip(SIDES, texts.ends, strict=True)
        }


class WordRelations(TextFeatures, UsesResource):
    """For each of seven relations, the summed weights from the left text's words to the right
    text's, with and without function words."""

    resource = "index"

    name: str = "word-relations"
    index: str = Field(
        default=word_relations.DEFAULT, description="What `glosslink resource relations` made"
    )

    def measure(self, texts: Texts) -> dict[str, Array]:
        weights = word_relations.read(self.index, texts.vocabulary)

        def summed(bags: sparse.csr_array, matrix: sparse.csr_array) -> Array:
            return texts.by_pair(lambda a, b: ((bags[a] @ matrix) * bags[b]).sum(axis=1))

        found: dict[str, Array] = {}
        for suffix, words in (("", texts.words), (".content", texts.content)):
            bags = words.bags(len(texts.vocabulary))
            found |= {name + suffix: summed(bags, matrix) for name, matrix in weights.items()}
        return found
