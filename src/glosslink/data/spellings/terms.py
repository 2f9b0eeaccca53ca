"""The ways in which terminologies write one term: inverted, with a code, with a possessive, or with
Roman numerals or Greek letters. Each function takes and returns names as `spellings.of` does."""

import polars as pl

_NAME = pl.col("name")

# Codes such as H40, H40.1, 1A00, N02BE01, C11.525 and 365.1, and ranges of them.
_LETTERED = r"(?:[A-Z][0-9]{2,}(?:[A-Z]{2}[0-9]{2})?|[0-9][A-Z][0-9][0-9A-Z])"
_DOTS = r"(?:\.[0-9A-Z-]+)"
_ONE = rf"(?:{_LETTERED}|[0-9]{{3}}){_DOTS}*"
_CODE = rf"(?:{_LETTERED}{_DOTS}*|[0-9]{{3}}{_DOTS}+|0[0-9]{{2,}}|{_ONE} ?[-–] ?{_ONE})[*†]?"
# In brackets, a long number or the name of a scheme shows a code too. A year or an isotope is none.
_ENCLOSED = (
    rf"[(\[](?:{_CODE}(?:, ?{_CODE})*|[0-9]{{5,}}|0[0-9]|[0-9]{{2}}{_DOTS}+|[0-9]{_DOTS}{{2,}}"
    r"|[A-Z][A-Za-z0-9-]+: ?[A-Z]*[0-9][0-9A-Z.-]+|[A-Z]{2}[A-Z0-9-]* [A-Z]?[0-9][0-9.-]{2,})[)\]]"
)
_DETAILED = rf"{_LETTERED}(?:{_DOTS}+|[-–]{_LETTERED})"  # unlike the B12 of a vitamin
CODE = r"[0-9][0-9A-Z.]"

POSSESSIVE = r"['’ʼ][sS] |[sS]['’ʼ] "
_CONTRACTION = r"(?i)(?:^| )(?:he|here|how|it|let|one|she|that|there|what|where|who)['’ʼ]s "

_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
NUMERALS = {"X" * (n // 10) + _UNITS[n % 10]: str(n) for n in range(1, 40)}
# These may be letters, as in vitamin X and chromosome XX, unless a word for a rank comes first.
_LETTERS = ("I", "V", "X", "XX", "XXX")
_RANKS = (
    "type typ tipo tipus typu тип типа factor faktor facteur fattore fator фактор stage stade "
    "stadium stadio estadio grade grad grado graad grau class classe clase klasse phase fase group "
    "groupe gruppe grupo gruppo level complex nerve part chapter"
)
_SURE = "|".join(numeral for numeral in NUMERALS if numeral not in _LETTERS)
_RANK = _RANKS.replace(" ", "|")
_ROMAN = (
    rf"(?i)((?:^|[ -])(?:{_RANK})[ -])({'|'.join(NUMERALS)})([a-f]?(?:$|[ ,)-]))",
    rf"([^ ][ -])({_SURE}|x?v?iii?)([a-fA-C]?(?:$|[ ,)-]))",
    r"([^ ,][ -])(I)($)",
)
NUMERAL = r"[ -](?:[IVX]+[a-fA-F]?|[ivx]+[a-f]?)(?:$|[ ,)-])|[Ⅰ-Ⅻ]"

_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma "
    "tau upsilon phi chi psi omega"
)
_GREEK = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _NAMES.split(), strict=True))
# The names that other languages spell otherwise.
_RESPELLED: tuple[dict[str, str], ...] = (
    {},
    {"α": "alfa", "θ": "teta", "φ": "fi"},
    {"α": "alfa", "β": "bèta", "γ": "gama"},
    {"β": "bêta", "θ": "thêta", "ω": "oméga"},
    {"α": "альфа", "β": "бета", "γ": "гамма", "δ": "дельта", "ω": "омега"},
)
GREEK = "[α-ωΑ-Ω]"


def without_enclosed_code(names: pl.DataFrame) -> pl.DataFrame:
    """`Glaucoma` for `Glaucoma (H40-H42)` and `[H40] Glaucoma`."""
    return names.with_columns(_NAME.str.replace(rf"^{_ENCLOSED} | {_ENCLOSED}$", ""))


def without_code(names: pl.DataFrame) -> pl.DataFrame:
    """`Glaucoma` for `H40 Glaucoma` and `Glaucoma H40.1`. A short code must be set apart, by
    punctuation or by the capital after it, so `B12 deficiency` and `vitamin B12` stay whole."""
    first = rf"^(?:{_CODE}(?::| [-–]) |{_DETAILED} |{_CODE} (\p{{Lu}}))"
    last = rf"(?:(?:[,:]| [-–]) {_CODE}| {_DETAILED})$"
    return names.with_columns(_NAME.str.replace(f"{first}|{last}", "$1"), marked=True)


def uninverted(names: pl.DataFrame) -> pl.DataFrame:
    """Headings in running order: `Acute Myeloid Leukemia` for `Leukemia, Myeloid, Acute`. The parts
    after the first may also be in order already, and `Diabetes, Type 2` may just lose its comma."""
    names = names.filter(~_NAME.str.contains(r";|\([^)]*,"))
    parts = _NAME.str.split(", ")
    orders = parts.list.reverse(), pl.concat_list(parts.list.slice(1), parts.list.head(1))
    # An elided word joins the next: Opéra, Duos d'.
    running = (order.list.join(" ").str.replace(r"([dlDL]['’]) ", "$1") for order in orders)
    phrases = names.filter(_NAME.str.contains(", [^,]+ [^,]+$"))
    return pl.concat(
        [
            *(names.with_columns(name=name) for name in running),
            phrases.with_columns(_NAME.str.replace_all(", ", " ", literal=True)),
        ]
    )


def without_possessive(names: pl.DataFrame) -> pl.DataFrame:
    """`Addison disease` and `Addisons disease` for `Addison's disease`."""
    names = names.filter(~_NAME.str.contains(_CONTRACTION)).with_columns(marked=True)
    return pl.concat(
        names.with_columns(_NAME.str.replace_all(r"([^ ][^ ])['’ʼ]([sS]?) ", kept))
        for kept in ("$1 ", "${1}${2} ")
    )


def with_digits(names: pl.DataFrame) -> pl.DataFrame:
    """`type 2 diabetes` for `type II diabetes`. A first word is no numeral, as in `IV drip`."""
    name = _NAME.str.replace_many({chr(ord("Ⅰ") + n): [*NUMERALS][n] for n in range(12)})
    for pattern in _ROMAN:  # tabs mark the numerals, since a tidy name has none
        name = name.str.replace_all(pattern, "${1}\t${2}\t${3}")
    digits = {f"\t{numeral}\t": number for numeral, number in NUMERALS.items()}
    name = name.str.replace_many(digits, ascii_case_insensitive=True)
    return names.with_columns(name, marked=True)


def with_letter_names(names: pl.DataFrame) -> pl.DataFrame:
    """`alpha-helix` for `α-helix`. Greek words stay, and so do units such as `μg`."""
    names = names.filter(
        _NAME.str.contains(r"[A-Za-zа-я]{2}|[0-9]|[ -][A-Za-z]"),
        ~_NAME.str.contains(r"\p{Greek}{3}"),
    )
    tables = (_GREEK | respelled for respelled in _RESPELLED)
    tables = (table | {letter.upper(): name for letter, name in table.items()} for table in tables)
    return pl.concat(names.with_columns(_NAME.str.replace_many(t), marked=True) for t in tables)
