"""The features of the ELEXIS paper and of Naisc. Each compares one text of each sense. A lens, as
Naisc calls it, says which: the definition or the examples, for instance."""

import logging
from abc import abstractmethod
from fnmatch import fnmatchcase

from pydantic import Field

from glosslink.base.arrays import Array
from glosslink.data.candidates import SIDES, Candidates
from glosslink.data.lexicon import FIELDS
from glosslink.errors import GlosslinkError
from glosslink.features.papers.texts import Texts
from glosslink.features.stage import FeatureStage

log = logging.getLogger(__name__)

_PLURALS = {"examples": "example"}


class TextFeatures(FeatureStage):
    """Measures the texts of each lens. A feature's name starts with its lens."""

    lenses: list[str] = Field(
        default=["definition"],
        min_length=1,
        description="The texts to compare: `definition`, `examples`, `labels`, `headword`, "
        "an RDF property's IRI or a table's column",
    )
    only: list[str] = Field(
        default=[], description="Keep only the features with these names, such as `*.jaccard`"
    )

    @abstractmethod
    def measure(self, texts: Texts) -> dict[str, Array]:
        """Named features, each with a value for every pair in `texts.ends`."""

    def extract(self, candidates: Candidates) -> dict[str, Array]:
        features: dict[str, Array] = {}
        for lens in self.lenses:
            texts, pair = _texts(candidates, _PLURALS.get(lens, lens))
            found = self.measure(texts)
            kept = [n for n in found if any(fnmatchcase(n, one) for one in self.only or ["*"])]
            if not kept:
                raise GlosslinkError(f"{self.name}: `only` names none of {', '.join(found)}")
            features |= {f"{lens}.{name}": found[name][pair] for name in kept}
        return features

    def columns(self) -> set[str]:
        return set(self.lenses) - {*FIELDS, *_PLURALS}


def _texts(candidates: Candidates, column: str) -> tuple[Texts, Array]:
    lexicons = candidates.left, candidates.right
    for lexicon in lexicons:
        if column not in lexicon.senses.columns:
            raise GlosslinkError(f"{lexicon.name}: it has nothing for the lens '{column}'")
    ends = [end.fill_null("") for end in candidates.column(column)]
    for lexicon, end in zip(lexicons, ends, strict=True):
        if (end == "").all():
            log.warning("%s: the lens '%s' finds no text in it", lexicon.name, column)
    seen = {f"{side}_definition": end for side, end in zip(SIDES, ends, strict=True)}
    return Texts.of(candidates.pairs.with_columns(**seen), candidates.left.languages)
