"""Converting between the judge's answers, which number senses by entry, and labels of pairs."""

import polars as pl

from glosslink.data.labels import INVERSE_NAMES
from glosslink.pipeline.judge.prompts import Answers, Link

EXAMPLES = 3


def of_pairs(places: pl.DataFrame, answers: Answers) -> pl.Series:
    """Each pair's label, or null if its entry has no answer."""
    schema = {"key": pl.String, "a": pl.Int64, "b": pl.Int64, "opinion": pl.String}
    rows = [(key, *link) for key, links in answers.items() for link in links]
    said = pl.DataFrame(rows, schema, orient="row")
    answered = pl.col("key").is_in(pl.Series([*answers], dtype=pl.String).implode())
    return (
        places.join(said, ["key", "a", "b"], "left", maintain_order="left")
        .select(opinion=pl.when(answered).then(_oriented(pl.col("opinion")).fill_null("none")))
        .to_series()
    )


def examples(
    entries: pl.DataFrame, places: pl.DataFrame, decided: pl.Series, most_tokens: int
) -> dict[str, list[Link]]:
    """Entries to show the judge as examples, each with its links. They are short ones in which
    people decided every pair, and those with the most kinds of label are preferred."""
    label = _oriented(pl.col("label"))
    found = (
        places.with_columns(label=decided.cast(pl.String))
        .filter(pl.col("label").is_not_null().all().over("key"))
        .group_by("key")
        .agg(kinds=label.n_unique(), links=pl.struct("a", "b", label).filter(label != "none"))
        .join(entries.filter(pl.col("tokens") <= most_tokens), "key")
        .sort(-pl.col("kinds").cast(int), "tokens", "key")
        .head(EXAMPLES)
    )
    return {
        text: sorted({Link(*link.values()) for link in links})
        for text, links in found["text", "links"].iter_rows()
    }


def _oriented(label: pl.Expr) -> pl.Expr:
    """Turn a label that reads from left to right into one that reads from A to B, or back."""
    return pl.when("swapped").then(label.replace(INVERSE_NAMES)).otherwise(label)
