"""The concepts of two dictionaries that have one id."""

import polars as pl

from glosslink.data import nodes
from glosslink.data.candidates import IDS
from glosslink.data.lexicon import EXACT_MATCH, Lexicon

# Ids are of one scheme if so many of the concepts that share one also share a name.
AGREEING, AGREEING_SHARE = 3, 0.5
_OBO = r"^https?://purl\.obolibrary\.org/obo/([A-Za-z]\w*?)_(\w+)$"
_SYNSET = r"^.*?\b(\d{8})-([nvasr])$"  # after the name of its wordnet
_COUNTER = r"^[^:]*?0*(\d{1,9})$"
MAX_MATCHES = 10  # a concept that is stated to equal more is taken to equal none


def shared(left: Lexicon, right: Lexicon) -> pl.DataFrame:
    """The pairs of nodes that are `stated` to match, or that have one id in a common scheme."""
    found, own = [stated(left, right)], [_own(left), _own(right)]
    if not all(map(len, own)):
        return found[0]
    same = _joined(*map(_with_plain_ids, own))
    if len(same) >= AGREEING:
        names = [nodes.lemmas(one).select("node", "key") for one in (left, right)]
        agreeing = same.join(names[0], left_on="left_id", right_on="node").join(
            names[1], left_on=["right_id", "key"], right_on=["node", "key"], how="semi"
        )
        if agreeing.n_unique(IDS) >= max(AGREEING, AGREEING_SHARE * len(same)):
            found.append(same)
    return pl.concat(found).unique()


def stated(left: Lexicon, right: Lexicon) -> pl.DataFrame:
    """The pairs of nodes of which one names the other as an exact match, or both name a third,
    such as an entry of the Interlingual Index."""
    one, other = (
        lexicon.equivalents.filter(relation=EXACT_MATCH).select(node="source", id=_plain("target"))
        for lexicon in (left, right)
    )
    found = [_joined(one, other)]
    found += [_joined(one, _with_plain_ids(_own(right)))] if len(one) else []
    found += [_joined(_with_plain_ids(_own(left)), other)] if len(other) else []
    return pl.concat(found).filter(pl.len().over("left_id") <= MAX_MATCHES).unique()


def _own(lexicon: Lexicon) -> pl.DataFrame:
    """The ids of its concepts, or of the terms in a mere list."""
    node = nodes.NODE if lexicon.lacks_definitions else pl.col("concept")
    return lexicon.senses.select(node=node.unique()).filter(pl.col("node") != "")


def _with_plain_ids(concepts: pl.DataFrame) -> pl.DataFrame:
    """Ids that only count the rows are left out."""
    numbers = concepts["node"].str.extract(_COUNTER).cast(pl.Int64, strict=False)
    if not numbers.has_nulls() and (numbers <= 2 * len(numbers)).all():
        concepts = concepts.clear()
    return concepts.with_columns(id=_plain("node"))


def _plain(column: str) -> pl.Expr:
    """One spelling for the ways in which files write an id."""
    return pl.col(column).str.replace(_OBO, "$1:$2").str.replace(_SYNSET, "$1-$2")


def _joined(left: pl.DataFrame, right: pl.DataFrame) -> pl.DataFrame:
    return left.join(right, "id").select(left_id="node", right_id="node_right")
