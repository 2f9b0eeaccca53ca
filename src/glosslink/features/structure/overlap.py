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
        features = {}
        for name in self.properties:
            for lexicon in (candidates.left, candidates.right):
                if name not in FIELDS and not _has(lexicon.senses, name):
                    raise GlosslinkError(f"{lexicon.name}: its senses have no property '{name}'")
            values = pl.element().str.strip_chars().str.to_lowercase()
            left, right = (
                side.str.split(";").list.eval(values) for side in candidates.column(name)
            )
            features[f"same {name}"] = np.nan_to_num(cosine(left, right))
        return features


def cosine(left: pl.Series, right: pl.Series) -> Array:
    """The likeness of each two lists of texts, as sets. It is NaN where either is empty."""
    items = pl.concat([left, right]).to_frame("item").with_row_index().explode("item")
    items = items.filter(pl.col("item") != "").unique()
    row, item = items["index"].to_numpy(), items["item"].rank("dense").to_numpy()
    bags = sparse.csr_array((np.ones(len(row)), (row, item)), (2 * len(left), len(item) + 1))
    lengths = np.sqrt(bags.sum(axis=1).reshape(2, -1).prod(axis=0))
    shared = bags[: len(left)].multiply(bags[len(left) :]).sum(axis=1)
    return shared / np.where(lengths, lengths, np.nan)


def _has(senses: pl.DataFrame, name: str) -> bool:
    return senses.schema.get(name) == pl.String and (senses[name] != "").any()
