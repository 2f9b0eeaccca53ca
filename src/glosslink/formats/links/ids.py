"""Finding the senses that a file of links names, and telling when its ids mean other senses."""

import logging

import polars as pl

from glosslink.data import markup
from glosslink.data.candidates import IDS, SIDES, Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError, by_row
from glosslink.formats.links.terms import note, unescaped

log = logging.getLogger(__name__)

ADVICE = "check that these are its dictionaries, and that the left dictionary is given first"
_PREFIX = r"^([^:]+):"
_LOCAL = r"(?:^|[#/])([^#/]+)$"


def with_own_ids(table: pl.DataFrame, left: Lexicon, right: Lexicon, name: str) -> pl.DataFrame:
    """The `resolved` rows whose senses exist. The others are reported."""
    table = resolved(table, left, right, name)
    given, faults = len(table), []
    for side, lexicon in zip(SIDES, (left, right), strict=True):
        column = pl.col(f"{side}_id")
        unknown = ~column.is_in(lexicon.senses["id"].implode()).fill_null(True)
        message = pl.format("left out, as {} has no sense '{}'", pl.lit(lexicon.name), column)
        faults.append(table.filter(unknown).select("place", message=message))
        table = table.filter(~unknown)
    if given and table.is_empty():
        raise GlosslinkError(
            f"{by_row(name, pl.concat(faults))}\n{name}: no row has known ids; {ADVICE}"
        )
    if len(table) < given:
        log.warning(by_row(name, pl.concat(faults)))
    return table


def resolved(table: pl.DataFrame, left: Lexicon, right: Lexicon, name: str) -> pl.DataFrame:
    """The rows under the dictionaries' ids, less those whose own text shows that an id now means
    another sense. If most do, the file is not about these dictionaries."""
    table = renamed(table, left, right)
    fits = _fits(table, left, right)
    misfits = by_row(name, table.filter(~fits), "its headword or definitions contradict its ids")
    if (~fits).sum() > fits.sum():
        raise GlosslinkError(f"{misfits}\n{name}: it is about other senses; {ADVICE}")
    if not fits.any() and _swapped(table, left, right):
        raise GlosslinkError(f"{name}: its ids fit the dictionaries the other way round; {ADVICE}")
    if misfits:
        log.warning("%s\n%s: those rows are left out", misfits, name)
    return table.filter(fits.fill_null(True))


def renamed(table: pl.DataFrame, left: Lexicon, right: Lexicon) -> pl.DataFrame:
    """The rows, with their ids as the dictionaries spell them."""
    for side, lexicon in zip(SIDES, (left, right), strict=True):
        table = table.with_columns(_resolve(_spelled(table, side, lexicon.senses["id"]), lexicon))
    return table


def alike(one: pl.DataFrame, other: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Two tables of links, in which a sense is not a CURIE here and an IRI there."""
    one = one.with_columns(_spelled(one, side, other[f"{side}_id"]) for side in SIDES)
    return one, other.with_columns(_spelled(other, side, one[f"{side}_id"]) for side in SIDES)


def _spelled(table: pl.DataFrame, side: str, others: pl.Series) -> pl.Series:
    """A side's ids: the CURIE in place of the IRI, where the `others` use its prefix."""
    ids, curies = table[f"{side}_id"], table.get_column(f"{side}_curie", default=None)
    if curies is None:
        return ids
    used = curies.str.extract(_PREFIX).is_in(others.str.extract(_PREFIX).unique().implode())
    return ids.zip_with(ids.is_in(others.implode()) | ~used.fill_null(False), curies)


def _resolve(ids: pl.Series, lexicon: Lexicon) -> pl.Series:
    """Other tools put a dictionary's plain ids at the end of IRIs: Q42 is also .../entity/Q42."""
    own = lexicon.senses["id"]
    if "alias" in lexicon.origins and len(named := lexicon.origins.filter(pl.col("alias") != "")):
        ids = ids.replace(named["alias"], named["id"])
    strange = ids.filter(~ids.is_in(own.implode()) & ids.str.contains("[:#]")).unique()
    if strange.is_empty():
        return ids
    plain = pl.DataFrame({"own": own, "local": own.str.strip_prefix("#")})
    local = strange.str.extract(_LOCAL)
    spellings = pl.concat([local, unescaped(local).str.strip_prefix("#")])
    found = pl.DataFrame({"given": pl.concat([strange] * 2), "local": spellings})
    found = found.join(plain.unique("local", keep="none"), on="local", maintain_order="left")
    found = found.unique("given", keep="first")
    return ids.replace(found["given"], found["own"])


def _fits(table: pl.DataFrame, left: Lexicon, right: Lexicon) -> pl.Series:
    """Whether each row's text is that of the senses it names; null if nothing tells."""
    stated = table.with_columns(note(table, f"{side}_definition").alias(side) for side in SIDES)
    own = Candidates(table.select(IDS), left, right).column("definition")
    intact = ((stated["left"] == own[0]) & (stated["right"] == own[1])).fill_null(False)
    if intact.all():
        return intact
    return intact.scatter((~intact).arg_true(), _resembles(table.filter(~intact), left, right))


def _resembles(table: pl.DataFrame, left: Lexicon, right: Lexicon) -> pl.Series:
    """A definition that differs may have been reworded since, unless another sense of the headword
    has it."""
    pairs = Candidates(table.select(IDS), left, right)
    noted = table.with_columns(
        note(table, name).alias(name) for name in ("headword", *(f"{s}_definition" for s in SIDES))
    )
    headword = _letters(pl.lit(markup.as_text(noted["headword"])))
    texts = [pl.lit(markup.as_text(noted[f"{side}_definition"])) for side in SIDES]
    distinct = texts[0].ne_missing(texts[1])  # or else both dictionaries rightly have it
    same, moved, named = [], [], []
    senses = map(pairs.column, ("key", "definition", "headword", "variants"))
    for given, own, other, key, definition, word, variants in zip(
        texts, (left, right), (right, left), *senses, strict=True
    ):
        same.append(_letters(given) == _letters(pl.lit(definition)))
        moved.append(~same[-1] & (_has(own, key, given) | (_has(other, key, given) & distinct)))
        forms = _letters(pl.lit(word + variants.list.join("")))
        named.append(forms.str.contains(headword, literal=True))
        named.append(headword.str.contains(_letters(pl.lit(word)), literal=True))
    fits = pl.coalesce(
        pl.when(pl.any_horizontal(moved)).then(False),
        pl.when(pl.any_horizontal(same)).then(True),
        pl.max_horizontal(named),
    )
    return table.select(fits).to_series()


def _has(lexicon: Lexicon, key: pl.Series, definition: pl.Expr) -> pl.Expr:
    senses = lexicon.senses.select(pl.struct("key", "definition").hash()).to_series()
    return pl.struct(pl.lit(key), definition).hash().is_in(senses.implode())


def _swapped(table: pl.DataFrame, left: Lexicon, right: Lexicon) -> bool:
    """Whether the pairs join senses of one headword only with the dictionaries exchanged."""
    pairs = table.select(IDS).drop_nulls()
    keys = (Candidates(pairs, *order).column("key") for order in ((left, right), (right, left)))
    as_given, exchanged = ((own == other).sum() for own, other in keys)
    return exchanged > max(as_given, len(pairs) / 2, 1)


def _letters(text: pl.Expr) -> pl.Expr:
    plain = text.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"[^\pL\pN]", "")
    return plain.replace("", None)
