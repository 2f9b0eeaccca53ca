"""Hapax legomenon links: if a lemma has just one sense in each dictionary, the two are linked."""

import polars as pl

from glosslink.data import nodes
from glosslink.data.lexicon import Lexicon

# Wikidata's classes: disambiguation page, category, list, template, scholarly article, family name
PAGES = ("Q4167410", "Q4167836", "Q13406463", "Q11266439", "Q13442814", "Q101352")
# and film, album, single, song, musical work, literary work, painting, TV series, video game.
WORKS = (
    *("Q11424", "Q482994", "Q134556", "Q7366", "Q105543609"),
    *("Q7725634", "Q3305213", "Q5398426", "Q7889"),
)
# Case must agree only if more than this share of both dictionaries' lemmas start in lower case.
CASED = 0.01


def links(left: Lexicon, right: Lexicon) -> pl.DataFrame:
    """The `left` and the `right` node of each link."""
    sides = [_meanings(lexicon) for lexicon in (left, right)]
    found = sides[0].join(sides[1], on="key").filter(_agree("pos"), _agree("language"))
    if all(side["lowercase"].sum() > CASED * len(side) for side in sides):
        found = found.filter(pl.col("lowercase") == pl.col("lowercase_right"))
    # A work, such as a film, pairs only with another named thing: an instance of some class.
    found = found.filter(~pl.col("work") | "instance_right", ~pl.col("work_right") | "instance")
    # The filters come first, so that a film's title does not make a word ambiguous.
    return (
        found.filter(
            pl.col("count_right").sum().over("meaning") == 1,
            pl.col("count").sum().over("meaning_right") == 1,
        )
        .select(left="node", right="node_right")
        .unique()
    )


def _meanings(lexicon: Lexicon) -> pl.DataFrame:
    """Group a dictionary's nodes by headword, part of speech, language, case, and whether they are
    works or instances. Each group has its `count` of nodes, and one `node` of them."""
    instances = nodes.edges(lexicon).filter(relation="instance_hypernym")

    def instance_of(classes: tuple[str, ...]) -> pl.Expr:
        return pl.col("node").is_in(
            instances.filter(pl.col("target").is_in(classes))["source"].implode()
        )

    return (
        nodes.lemmas(lexicon)
        .filter(~instance_of(PAGES))
        .group_by(
            *("key", "pos", "language"),
            lowercase=~pl.col("lemma").str.contains(r"^\P{L}*\p{Lu}"),
            work=instance_of(WORKS),
            instance=pl.col("node").is_in(instances["source"].implode()),
        )
        .agg(pl.col("node").first(), count=pl.col("node").n_unique())
        .with_row_index("meaning")
    )


def _agree(trait: str) -> pl.Expr:
    """Whether both sides have the same value of a column, or either has none."""
    own, other = pl.col(trait), pl.col(f"{trait}_right")
    return (own == other) | (own == "") | (other == "")
