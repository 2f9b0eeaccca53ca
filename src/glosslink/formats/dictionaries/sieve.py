"""Sifting a large dictionary as it is read, to keep only the senses that can affect the links."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.data import markup, pointers, spellings
from glosslink.data.lexicon import CORPUS, Lexicon
from glosslink.data.normalising import tidy
from glosslink.data.sampling import Sample
from glosslink.errors import NothingShared
from glosslink.formats.syntax.columns import optional


@dataclass(frozen=True)
class Sieve:
    """Says which senses are wanted, by their headwords and variants or by their ids."""

    hashes: pl.Series  # the `spellings.hashes` of each name that is wanted, sorted
    ids: pl.Series  # of further senses and concepts
    samples: dict[tuple[str, ...], Sample] = field(default_factory=dict)  # by language and part

    @classmethod
    def of(cls, other: Lexicon) -> Self:
        """A sieve that wants every sense that can pair with one of the `other` dictionary."""
        names = pl.concat([other.senses["headword"], other.senses["variants"].explode()])
        return cls(_hashes(names.drop_nulls().unique()).unique().sort(), names.clear())

    def widened(self, kept: Lexicon) -> Self | None:
        """A sieve that also wants the synonyms and parents of the `kept` senses, and the words that
        they point to. It is None if that adds nothing."""
        senses = kept.senses
        targets = _hashes(pointers.targets(senses["definition"]).drop_nulls())
        hashes = pl.concat([self.hashes, targets]).unique().sort()
        concepts = senses.filter(pl.col("concept") != pl.col("id"))["concept"]
        parents = senses.filter(~pl.col("parent").is_in(senses["id"].implode()))["parent"]
        ids = pl.concat([concepts, parents]).unique().replace("", None).drop_nulls()
        return type(self)(hashes, ids) if len(ids) or len(hashes) > len(self.hashes) else None

    def sift(self, records: pl.DataFrame) -> pl.DataFrame:
        """Keep the records that are wanted, and those that may be in the sample for
        `Lexicon.corpus`."""
        kept = self._wanted(records).copy()
        plain = records.with_columns(markup.as_text(records["headword"]))
        groups = [name for name in ("language", "lexicon") if name in records.columns]
        named = plain.select(tidy(pl.col("headword", *groups))).with_row_index()
        for group, rows in named.group_by(groups) if groups else [((), named)]:
            kept[rows["index"]] |= self.samples.setdefault(group, Sample()).admits(rows["headword"])
        # Adding "" copies the text, so that the memory of the dropped senses can be freed.
        return records.filter(kept).with_columns(pl.col(pl.String) + "")

    def settle(self, lexicon: Lexicon) -> Lexicon:
        """Finish sifting: move the senses that were kept only for the corpus to `passed`."""
        wanted = self._wanted(lexicon.senses)
        if not wanted.any():
            raise NothingShared(f"{lexicon.name} shares no headword with the other dictionary")
        passed = lexicon.senses.filter(~wanted)
        relations = lexicon.relations.filter(~pl.col("source").is_in(passed["id"].implode()))
        senses = lexicon.senses.filter(wanted)
        return replace(
            lexicon, senses=senses, relations=relations, passed=passed[CORPUS], sifted=True
        )

    def _wanted(self, senses: pl.DataFrame) -> Array:
        if self.hashes.is_empty():
            return np.ones(len(senses), bool)
        listed = pl.concat_list("headword", optional("variants").fill_null([]))
        names = senses.select(name=listed).with_row_index().explode("name")
        rows, hashes = spellings.hashes(markup.as_text(names["name"]))
        places = self.hashes.search_sorted(hashes).clip(0, len(self.hashes) - 1)
        wanted = np.zeros(len(senses), bool)
        wanted[names["index"].gather(rows).filter(self.hashes.gather(places) == hashes)] = True
        if len(self.ids):
            for ids in senses.select(tidy(optional("id", "concept"))):
                wanted |= ids.is_in(self.ids.implode()).to_numpy()
        return wanted


def _hashes(names: pl.Series) -> pl.Series:
    return spellings.hashes(markup.as_text(names))["hash"]
