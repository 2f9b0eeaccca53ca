"""Finding the senses that a file of links names, and telling when its ids mean other senses."""

import logging
from collections.abc import Sequence

import polars as pl

from glosslink.data import markup
from glosslink.data.candidates import IDS, SIDES, Candidates
from glosslink.data.labels import INVERSE_NAMES
from glosslink.data.lexicon import Lexicon
from glosslink.errors import GlosslinkError, by_row
from glosslink.formats.links.terms import NOT_ASCII, in_ascii, note, unescaped
from glosslink.formats.syntax.columns import optional

log = logging.getLogger(__name__)

ADVICE = "check that these are its dictionaries, and that the left dictionary is given first"
_SWAPPED = f"its ids fit the dictionaries the other way round; {ADVICE}"
_PREFIX = r"^([^:]+):"
# What the ids of one dictionary share: `HP:`, `.../obo/HP_`, or the `a` of `a12`.
_SCHEME = r"^(?:(.*[:/#](?:[A-Za-z]+_)?).*|([A-Za-z]+)\d+|.*)$"
_LOCAL = r"(?:^|[#/])([^#/]+)$"


def with_own_ids(table: pl.DataFrame, left: Lexicon, right: Lexicon, name: str) -> pl.DataFrame:
    """As `resolved`, but rows that name an unknown sense are reported and dropped."""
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
    """As `oriented`, but rows whose own text shows that an id now means another sense are reported
    and dropped. If most rows are such, the file is about other dictionaries, which is an error."""
    table = oriented(table, left, right, name)
    fits = _fits(table, left, right)
    misfits = by_row(name, table.filter(~fits), "its headword or definitions contradict its ids")
    if (~fits).sum() > fits.sum():
        raise GlosslinkError(f"{misfits}\n{name}: it is about other senses; {ADVICE}")
    if not fits.any() and _swapped(table, left, right):
        raise GlosslinkError(f"{name}: {_SWAPPED}")
    if misfits:
        log.warning("%s\n%s: those rows are left out", misfits, name)
    return table.filter(fits.fill_null(True))


def renamed(table: pl.DataFrame, left: Lexicon, right: Lexicon) -> pl.DataFrame:
    """The rows, with their ids as the dictionaries spell them."""
    for side, lexicon in zip(SIDES, (left, right), strict=True):
        table = table.with_columns(
            _resolve(_comparable_ids(table, side, lexicon.senses["id"]), lexicon)
        )
    return table


def oriented(table: pl.DataFrame, left: Lexicon, right: Lexicon, name: str) -> pl.DataFrame:
    """As `renamed`, and a row that has the right dictionary's sense first is turned round."""
    given = renamed(table, left, right)
    unknown = ~pl.any_horizontal(_known(left, right)).fill_null(False)
    if given.filter(unknown).is_empty():
        return given
    turned = renamed(_reversed_rows(table), left, right)
    # One id alone may just be gone from its dictionary, unless the two have no id in common.
    apart = not left.senses["id"].is_in(right.senses["id"].implode()).any()
    fits = pl.all_horizontal(known.fill_null(apart) for known in _known(left, right))
    backwards = given.select(unknown).to_series() & turned.select(fits).to_series()
    if backwards.all():  # more likely, the dictionaries are swapped
        raise GlosslinkError(f"{name}: {_SWAPPED}")
    return _either(given, turned, backwards, name)


def one_way(tables: Sequence[pl.DataFrame], names: Sequence[str]) -> list[pl.DataFrame]:
    """Turn rows round so that all go the same way, where no dictionaries say which way is right.
    This is done only if most rows join ids of the same two prefixes."""
    prefixes = [table.select(pl.col(IDS).str.replace(_SCHEME, "$1$2")) for table in tables]
    rows = pl.concat(prefixes)
    counts = rows.drop_nulls().group_by(IDS).len().sort("len", *IDS, descending=True)
    if counts.is_empty():
        return list(tables)
    one, other, _ = counts.row(0)
    backwards = pl.col("left_id").eq_missing(other) & pl.col("right_id").eq_missing(one)
    if one == other or 2 * (counts["len"][0] + len(rows.filter(backwards))) <= len(rows):
        return list(tables)
    return [
        _either(table, _reversed_rows(table), own.select(backwards).to_series(), name)
        .sort(pl.col("relation").is_null(), maintain_order=True)
        .unique(IDS, keep="first", maintain_order=True)
        for table, own, name in zip(tables, prefixes, names, strict=True)
    ]


def _known(left: Lexicon, right: Lexicon) -> list[pl.Expr]:
    """For each side, whether its dictionary has the id; null where there is none."""
    own = (lexicon.senses["id"].implode() for lexicon in (left, right))
    return [pl.col(side).is_in(ids) for side, ids in zip(IDS, own, strict=True)]


def _reversed_rows(table: pl.DataFrame) -> pl.DataFrame:
    """Exchange the left and the right sense of each row, and invert its relation."""
    names = {
        f"{own}_{field}": f"{other}_{field}"
        for own, other in (SIDES, SIDES[::-1])
        for field in ("id", "curie", "definition")
    }
    if "right_headword" in table.columns:
        names |= {"headword": "right_headword", "right_headword": "headword"}
    relations = optional("relation", "likeliest").replace(INVERSE_NAMES)
    return table.rename(names, strict=False).with_columns(relations)


def _either(
    given: pl.DataFrame, turned: pl.DataFrame, backwards: pl.Series, name: str
) -> pl.DataFrame:
    """The rows as `given`, and `turned` where they are `backwards`."""
    if not backwards.any():
        return given
    log.warning(
        "%s: %d row(s) have the right sense first, and are turned round", name, backwards.sum()
    )
    parts = given.with_row_index().filter(~backwards), turned.with_row_index().filter(backwards)
    return pl.concat(parts, how="diagonal_relaxed").sort("index").drop("index")


def alike(one: pl.DataFrame, other: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Respell the ids of two tables, so that no sense is a CURIE in one and an IRI in the other."""
    one = one.with_columns(_comparable_ids(one, side, other[f"{side}_id"]) for side in SIDES)
    return one, other.with_columns(
        _comparable_ids(other, side, one[f"{side}_id"]) for side in SIDES
    )


def _comparable_ids(table: pl.DataFrame, side: str, others: pl.Series) -> pl.Series:
    """One side's ids, spelled as the `others` are: as a CURIE where they use its prefix."""
    ids = _as_in(table[f"{side}_id"], others)
    if (curies := table.get_column(f"{side}_curie", default=None)) is None:
        return ids
    curies = _as_in(curies, others)
    used = curies.str.extract(_PREFIX).is_in(others.str.extract(_PREFIX).unique().implode())
    return ids.zip_with(ids.is_in(others.implode()) | ~used.fill_null(False), curies)


def _as_in(ids: pl.Series, others: pl.Series) -> pl.Series:
    """Decode the percent-encoded ids that the `others` have in decoded form."""
    if not ids.str.contains("%").any():
        return ids
    wide = others.filter(others.str.contains(NOT_ASCII)).unique()
    encoded = in_ascii(wide)
    fresh = ~encoded.is_in(others.implode()) & encoded.is_first_distinct()
    return ids.replace(encoded.filter(fresh), wide.filter(fresh))


def _resolve(ids: pl.Series, lexicon: Lexicon) -> pl.Series:
    """Replace aliases by the dictionary's own ids, and likewise IRIs that end in one of those.
    Other tools write Q42 as .../entity/Q42."""
    own = lexicon.senses["id"]
    if "alias" in lexicon.origins and len(named := lexicon.origins.filter(pl.col("alias") != "")):
        ids = ids.replace(named["alias"], named["id"])
    unknown = ids.filter(~ids.is_in(own.implode()) & ids.str.contains("[:#]")).unique()
    plain = pl.DataFrame({"own": own, "local": own.str.strip_prefix("#")})
    local = unknown.str.extract(_LOCAL)
    spellings = pl.concat([local, unescaped(local).str.strip_prefix("#")])
    found = pl.DataFrame({"given": pl.concat([unknown] * 2), "local": spellings})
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
    """As `_fits`, for rows whose definitions are not exactly the dictionaries'. A definition may
    have been reworded since, so it contradicts its id only if another sense of the headword has
    it."""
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
    """Whether the dictionary has a sense with each key and definition."""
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
