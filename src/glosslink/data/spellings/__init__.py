"""The other spellings that a headword holds: `divit (se)` stands for `divit se` and `divit`, and
`Fever, Yellow` for `Yellow Fever`."""

import polars as pl

from glosslink.data import headwords
from glosslink.data.normalising import tidy
from glosslink.data.spellings import alternatives, grammar, terms

# Each step has a pattern that finds the names it may apply to. It also gets what the earlier steps
# made, so `Diabetes, Type II (E11)` gives `Type 2 Diabetes`.
_STEPS = (
    (terms.CODE, terms.without_enclosed_code),
    (terms.CODE, terms.without_code),
    (alternatives.LIST, alternatives.listed),
    (alternatives.BRACKET, alternatives.bracketed),
    (grammar.ENDINGS, grammar.without_endings),
    (grammar.GENDER_LAST, grammar.without_gender),
    (grammar.ARTICLE_FIRST, grammar.without_article),
    (grammar.VERB, grammar.without_marker),
    (", ", terms.uninverted),
    (terms.POSSESSIVE, terms.without_possessive),
    (terms.NUMERAL, terms.with_digits),
    (terms.GREEK, terms.with_letter_names),
)
_COMPOUND = "|".join(pattern for pattern, _ in _STEPS)


def of(names: pl.DataFrame) -> pl.DataFrame:
    """The other spellings that one dictionary's `names` hold, as rows with another `name`.

    `names` has the columns `name`, `pos` and `language`, of which the last two may be empty. There
    are two new columns. `marked` is true where the change may have made another word, as dropping
    the `to` of `to do` may. `article` is the one that was removed, or empty.
    """
    name, total = pl.col("name"), len(names)
    names = names.filter(name.str.contains(_COMPOUND))
    habit = grammar.with_articles(names["name"]) >= grammar.HABIT * total
    found = names.with_columns(marked=False, article=pl.lit(""), habit=habit)
    for pattern, step in _STEPS:
        if len(fitting := found.filter(name.str.contains(pattern))):
            made = step(fitting).join(fitting, names.columns, "anti").with_columns(tidy(name))
            found = pl.concat([found, made.unique()])
    found = found.join(names, names.columns, "anti").drop("habit")
    return found.filter(name.str.contains(r"\w")).unique()


def folded(names: pl.DataFrame) -> pl.DataFrame:
    """The rows of `names`, once for their own `folded` spelling and once for each other one."""
    names = pl.concat([names, of(names)[names.columns]])
    keys = names.select(headwords.key(pl.col("name"), pl.col("language"))).to_series()
    return headwords.with_loose_and_folded(names, keys)


def hashes(names: pl.Series) -> pl.DataFrame:
    """The `hash` of every spelling that each name can have in any language, with the name's
    `index`. Two names can pair up only if they share a hash."""
    own = names.to_frame("name").with_row_index().with_columns(tidy(pl.col("name")))
    written = own.with_columns(name=headwords.as_written(own["name"]))
    both = pl.concat([own, written.filter(written["name"] != own["name"])])
    others = of(both.with_columns(pos=pl.lit(grammar.ANY), language=pl.lit("")))
    both = pl.concat([own, others["index", "name"]])
    return both.select("index", hash=headwords.spelling_hash(pl.col("name")))
