"""What two senses have in common: property overlap, as in section 4 of the ELEXIS paper."""

import numpy as np
import polars as pl
from pydantic import Field
from scipy import sparse

from glosslink.base.arrays import Array
from glosslink.data.candidates import Candidates
from glosslink.data.lexicon import FIELDS
from glosslink.errors import GlosslinkError
from glosslink.features.stage import FeatureStage
from glosslink.features.tokens import numbered


class PropertyOverlap(FeatureStage):
    """For each property, how far two senses have the same values."""

    name: str = "property-overlap"
    properties: tuple[str, ...] = Field(
        default=("pos", "labels"),
        min_length=1,
        description="Fields of a sense, table columns or RDF properties (IRIs)",
    )

    def columns(self) -> set[str]:
        return set(self.properties)

    def extract(self, candidates: Candidates) -> dict[str, Array]:
        features, ends = {}, np.arange(2 * len(candidates.pairs)).reshape(2, -1)
        for name in self.properties:
            for lexicon in (candidates.left, candidates.right):
                is_text = lexicon.senses.schema.get(name) == pl.String
                if name not in FIELDS and not (is_text and (lexicon.senses[name] != "").any()):
                    raise GlosslinkError(f"{lexicon.name}: its senses have no property '{name}'")
            values = pl.element().str.strip_chars().str.to_lowercase()
            left, right = (
                side.str.split(";").list.eval(values) for side in candidates.column(name)
            )
            features[f"same {name}"] = np.nan_to_num(cosine(pl.concat([left, right]), ends))
        return features


def cosine(lists: pl.Series, ends: Array, ignored: pl.Series | None = None) -> Array:
    """For each pair, the cosine of two lists of texts, taken as sets. `ends` has the rows of each
    pair's lists, and `ignored` a text that each pair leaves out. An empty list gives NaN."""
    items = lists.explode(empty_as_null=False)
    kinds, kind = numbered(items if ignored is None else pl.concat([items, ignored]))
    row = np.arange(len(lists)).repeat(lists.list.len().to_numpy())
    present = (kinds != "").to_numpy()[kind[: len(row)]]
    bags = sparse.csr_array((present, (row, kind[: len(row)])), (len(lists), len(kinds)))
    barred = np.zeros(ends.shape, int)
    if ignored is not None and len(ignored):
        barred[:] = [bags[end, kind[len(row) :]] for end in ends]
    lengths = np.sqrt((bags.sum(axis=1)[ends] - barred).prod(axis=0))
    shared = bags[ends[0]].multiply(bags[ends[1]]).sum(axis=1) - barred.prod(axis=0)
    return shared / np.where(lengths, lengths, np.nan)
