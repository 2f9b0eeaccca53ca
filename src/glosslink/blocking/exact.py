"""Pairing senses by headword. Where several spellings fit, the nearest is preferred."""

import logging
from itertools import chain
from typing import ClassVar

import polars as pl
from pydantic import Field

from glosslink.blocking import BlockingStage
from glosslink.blocking.forms import ENDS, Forms, compatible, sense_pairs, with_spellings
from glosslink.data import headwords, spellings
from glosslink.data.lexicon import Lexicon, in_different_languages
from glosslink.data.normalising import kindred
from glosslink.errors import GlosslinkError, NothingDefined, NothingShared

log = logging.getLogger(__name__)

# How two forms are alike, from best to worst. The spellings that they hold come after.
WRITTEN, CASE, KEY, LOOSE, FOLDED = range(5)
CAPITALISED = r"^\P{L}*\p{Lu}"
FEW = 0.1  # the share of the smaller dictionary's forms under which a run gets a warning


class Exact(BlockingStage):
    """Senses that share a headword or a listed variant, and a part of speech."""

    sifts: ClassVar = True

    name: str = "exact"
    undefined: bool = Field(default=False, description="Pair senses without a definition too")

    def pairs(self, left: Lexicon, right: Lexicon) -> pl.DataFrame:
        sides = Forms.both(left, right, self.undefined)
        stated = {*chain(*map(kindred, left.languages))}, set(right.languages)
        if all(stated) and not stated[0] & stated[1]:  # but Croatian may pair with Serbian
            sides = [side.by_macrolanguage() for side in sides]
        matches = self.matches(*sides)
        if matches.is_empty() and in_different_languages(left, right):
            raise no_common_language(left, right)
        self.check(matches, sides, left, right)
        return sense_pairs(matches, *sides)

    def check(self, matches: pl.DataFrame, sides: list[Forms], *lexicons: Lexicon) -> None:
        """Refuse to go on without matches, and warn of few."""
        if matches.is_empty():
            raise _why_nothing(lexicons[0], lexicons[1])
        share = max(
            matches[end].n_unique() / len(side.table)
            for end, side, lexicon in zip(ENDS, sides, lexicons, strict=True)
            if not lexicon.sifted
        )
        if share < FEW:
            log.warning(
                "Few headwords are shared: %.1f%% of the smaller dictionary's. Are both in one "
                "language and spelling? See also --blocking approximate, and --blocking meaning",
                100 * share,
            )

    def matches(self, left: Forms, right: Forms) -> pl.DataFrame:
        """The two `ENDS` of each match, and the `spelling` under which they meet."""
        own = compatible(left.table.join(right.table, on="folded"))
        held = _held_matches(left, right)
        if held or not own["written"].equals(own["written_right"]):
            own = _nearest(own, held, left, right)
        else:
            own = own[ENDS].hstack([own["folded"].alias("spelling")])
        names = [_other_names(side) for side in (left, right)]
        if not any(len(part) for side in names for part in side):
            return own
        variants = [_variants(side, *part) for side, part in zip((left, right), names, strict=True)]
        forms = [side.table.with_columns(alias=False) for side in (left, right)]
        listed = pl.concat(
            compatible(one.join(other, on="folded")).select(
                *ENDS, "alias", "alias_right", spelling="folded"
            )
            for one, other in ((variants[0], forms[1]), (forms[0], variants[1]))
        ).join(own, on=ENDS, how="anti")
        # A variant is a fallback, but all the names of a concept are equal.
        free = [~pl.col(end).is_in(own[end].implode()) for end in ENDS]
        listed = listed.filter(pl.any_horizontal(*free, "alias", "alias_right"))
        return pl.concat([own, _once(listed)])


def _nearest(
    alike: pl.DataFrame, by_held: list[pl.DataFrame], left: Forms, right: Forms
) -> pl.DataFrame:
    """The matches whose forms both have no better one. But "bank (river)" may join the other
    "bank"."""
    written, other = pl.col("written"), pl.col("written_right")
    likeness = (
        pl.when(written == other)
        .then(WRITTEN)
        .when(written.str.to_lowercase() == other.str.to_lowercase())
        .then(CASE)
        .when(pl.col("key") == pl.col("key_right"))
        .then(KEY)
        .when(pl.col("loose") == pl.col("loose_right"))
        .then(LOOSE)
        .otherwise(FOLDED)
    )
    own = alike.select(*ENDS, spelling="folded", likeness=likeness, held=False, held_right=False)
    own = pl.concat([own, *by_held], how="vertical_relaxed")
    likeness, best = pl.col("likeness"), [pl.col("likeness").min().over(end) for end in ENDS]
    held, held_right = pl.col("held"), pl.col("held_right")
    kept = ((likeness == best[0]) | held_right & ~held) & (
        (likeness == best[1]) | held & ~held_right
    )
    sides = zip((left, right), ENDS, strict=True)
    if any(caseless(side.table["written"][own[end].unique()]) for side, end in sides):
        kept |= (likeness == CASE) & (pl.max_horizontal(best) == CASE)
    return _once(own.filter(kept))


def _once(matches: pl.DataFrame) -> pl.DataFrame:
    return matches.group_by(ENDS).agg(pl.col("spelling").min())


def _held_matches(left: Forms, right: Forms) -> list[pl.DataFrame]:
    """Matches by a spelling that a longer headword holds, as "bank (river)" holds "bank". A match
    is worse for each side that needs such a spelling. "der See" does not match "die See"."""
    tables = left.table, right.table
    names = [spellings.of(t.select("form", "pos", "language", name="written")) for t in tables]
    if not any(map(len, names)):
        return []
    marked = pl.col("marked")
    columns, steps = ("form", "pos", "language", "folded"), 1 + marked.cast(pl.Int32)
    held = [
        with_spellings(side, "name").select(*columns, "article", held=~marked, steps=steps)
        for side in names
    ]
    own = [forms.select(*columns, article=pl.lit(""), held=False, steps=0) for forms in tables]
    return [
        compatible(one.join(other, on="folded"), ("pos", "language", "article")).select(
            *ENDS,
            pl.col("folded").alias("spelling"),
            (FOLDED + pl.col("steps") + pl.col("steps_right")).alias("likeness"),
            "held",
            "held_right",
        )
        for one, other in ((held[0], own[1]), (own[0], held[1]), held)
    ]


def _other_names(forms: Forms) -> list[pl.DataFrame]:
    """The senses that list variants, and the forms that may be spelled otherwise: without a
    language, a capital I may be Turkish, and bank 3 may be a homograph."""
    listed = forms.senses.filter(pl.col("variants").list.len() > 0)
    return [listed, forms.table.filter(pl.col("written").str.contains("I| [3-9]$"))]


def _variants(forms: Forms, listed: pl.DataFrame, guessed: pl.DataFrame) -> pl.DataFrame:
    """Each form again for each other spelling, and whether that is a concept's `alias`."""
    written, name = pl.col("written"), pl.col("name")
    dotless = pl.when(language="").then(written.str.replace_all("I", "ı")).otherwise(written)
    alias = pl.col("concept") == pl.col("id")
    names = pl.concat(
        [
            listed.select("form", name="variants", alias=alias).explode("name"),
            guessed.select("form", name=dotless.str.replace(" [3-9]$", ""), alias=False),
        ]
    ).drop_nulls()
    names = pl.concat([names, names.with_columns(name=headwords.written(name))]).unique()
    return with_spellings(names.join(forms.table, on="form"), "name")


def caseless(forms: pl.Series) -> bool:
    """Whether a dictionary prints all headwords in one style, so that their case says nothing."""
    capitals = forms.str.contains(CAPITALISED).sum()
    return (len(forms) >= 5 and capitals >= 0.9 * len(forms)) or (
        len(forms) >= 100 and capitals <= 0.01 * len(forms)
    )


def no_common_language(left: Lexicon, right: Lexicon) -> NothingShared:
    stated = " and ".join(", ".join(lexicon.languages) for lexicon in (left, right))
    return NothingShared(
        f"{left.name} and {right.name} are in different languages: {stated}. Headwords that are "
        "spelled alike in two languages are different words. Give two dictionaries whose headwords "
        "are in one language; if these are, correct or remove the language that one of them "
        "states. Vocabularies of two languages can be mapped with --model best"
    )


def _why_nothing(left: Lexicon, right: Lexicon) -> GlosslinkError:
    both = f"{left.name} and {right.name}"
    for lexicon in (left, right):
        if (lexicon.senses["definition"] == "").all():
            return NothingDefined(
                f"{both} have nothing to compare: no sense in {lexicon.name} has a definition"
            )
    samples = "; ".join(
        ", ".join(lexicon.senses["headword"].unique().sort().head(3)) for lexicon in (left, right)
    )
    return NothingShared(
        f"{both} have no shared headwords with the same part of speech (they start: {samples}); "
        "--blocking meaning links senses whose headwords differ"
    )
