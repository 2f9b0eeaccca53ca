"""One spelling for text, headwords, parts of speech and languages."""

import re
from functools import cache, lru_cache
from hashlib import blake2b

import polars as pl

from glosslink.base.arrays import Array

_SPELLINGS = {
    "noun": "n nn nns nnp sb subst substantive commonnoun propernoun propn name nom nomen "
    "nombre nome substantiv substantif sustantivo substantivo sostantivo sust sm sf nm nf zn znw "
    "сущ существительное 名詞 名词 名",
    "verb": "v vb vi vt vtr mainverb aux auxiliary verbe verbo verbum ww гл глаг глагол 動詞 动词",
    "adjective": "a adj jj adjectif adjektiv adjetivo adjectivo aggettivo agg bn прил "
    "прилагательное 形容詞 形容词",
    "adverb": "r adv rb adverbe adverbio advérbio avverbio avv bw нареч наречие 副詞 副词",
    "adposition": "adp prep preposition postp postposition prép préposition präposition предлог",
    "conjunction": "conj cconj sconj conjonction konjunktion konj союз",
    "determiner": "det art article",
    "interjection": "intj interj exclamation межд",
    "numeral": "num number числ",
    "particle": "ptcl частица",
    "pronoun": "pron pronom pronomen мест",
    "affix": "prefix suffix infix circumfix interfix pref suf suff",
}
DOTLESS = ("tr", "az")  # languages with two kinds of i
# Macrolanguages, and the standard languages that dictionaries file under them.
MEMBERS = {
    **{"sh": "hr sr bs", "no": "nb nn", "zh": "cmn", "ar": "arb", "fa": "pes prs", "ms": "zsm"},
    **{"et": "ekk", "lv": "lvs", "sw": "swh", "sq": "als", "az": "azj", "uz": "uzn", "mn": "khk"},
    **{"ku": "kmr", "yi": "ydd", "ne": "npi", "or": "ory", "mg": "plt", "ps": "pbu", "om": "gaz"},
}
# Known without langcodes, which is slow to import.
USUAL_CODES = ("en", "de", "fr", "es", "it", "pt", "nl", "da", "sv", "pl", "cs", "sl", "ru", "zh")
PARTS_OF_SPEECH = tuple(_SPELLINGS)
_TAGS = {tag: pos for pos, tags in _SPELLINGS.items() for tag in (pos, *tags.split())}
_TIDY = r"^(?:[!-~]+(?: [!-~]+)*)?$"  # printable ASCII with single spaces, which is tidy already


def tidy(text: pl.Expr) -> pl.Expr:
    """The text in NFC, with single spaces and no control characters. Null becomes empty."""
    text = text.cast(pl.String).fill_null("")
    untidy = unless(text, _TIDY)
    spaced = untidy.str.replace_all(r"[\s\p{Cc}]{2,}|[\s\p{Cc}--[ ]]", " ")
    return spaced.str.strip_chars().str.normalize("NFC").fill_null(text)


def tidied(texts: pl.DataFrame) -> dict[str, pl.Series]:
    """Each column by name, after `tidy`. A column that is tidy already is not copied."""
    columns = [text.cast(pl.String) for text in texts]
    texts = pl.DataFrame([text.fill_null("") if text.has_nulls() else text for text in columns])
    return {
        text.name: where(~plain, text.to_frame(), tidy(pl.first()), text)
        for text, plain in zip(texts, texts.select(pl.all().str.contains(_TIDY)), strict=True)
    }


def where(rows: pl.Series, table: pl.DataFrame, value: pl.Expr, otherwise: pl.Series) -> pl.Series:
    """Compute `value` on the `rows` of `table` that are true, and take the rest from `otherwise`.

    Unlike `pl.when`, this does no work on the other rows. Use it for a costly expression that few
    rows need.
    """
    if not rows.any():
        return otherwise
    if rows.all(ignore_nulls=False):
        return table.select(value).to_series().alias(otherwise.name)
    return otherwise.clone().scatter(rows.arg_true(), table.filter(rows).select(value).to_series())


def unless(text: pl.Expr, pattern: str) -> pl.Expr:
    """The text, or null where it matches the pattern. Polars skips nulls, so costly steps after
    this run only on the other rows, and `fill_null(text)` then restores the skipped ones."""
    return pl.when(~text.str.contains(pattern)).then(text)


def headword_key(headword: pl.Expr, language: pl.Expr | None = None) -> pl.Expr:
    """The headword in lower case, by its language's rules, without invisible characters."""
    if language is not None:
        dotted = headword.str.replace_many({"I": "ı", "İ": "i"})
        headword = pl.when(language.is_in(DOTLESS)).then(dotted).otherwise(headword)
    visible = headword.str.replace_all("[\u00ad\u200b\u200e\u200f\u2060\ufeff]", "")
    return visible.str.normalize("NFKC").str.to_lowercase()


def part_of_speech(tag: str) -> str:
    """The name in `PARTS_OF_SPEECH` for tags such as `N.` or `transitive verb`, else the tag."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tag).casefold())
    if words in (["v", "a"], ["v", "n"]) and "." in tag:  # active and neuter, in old dictionaries
        return "verb"
    if words[1:] == ["phrase"] and _TAGS.get(words[0]) == "adposition":
        return tag.casefold()
    named = {_TAGS[word] for word in words if word in _TAGS}
    return named.pop() if len(named) == 1 else tag.casefold()


@lru_cache(maxsize=10_000)
def language_code(tag: str) -> str:
    """A language's shortest code (`eng`, `en-GB` and `English` give `en`), or else empty."""
    return "sh" if re.match(r"(?i)(sh|hbs)\b", tag) else cldr_code(tag)


@lru_cache(maxsize=10_000)
def cldr_code(tag: str) -> str:
    """The language's code in Unicode's CLDR. It differs from `language_code` only in that
    Serbo-Croatian is `sr`. Ids are made from this one, so it must not change."""
    if not tag or tag in USUAL_CODES:
        return tag
    from langcodes import Language, find, tag_is_valid

    try:
        code = (Language.get(tag) if tag_is_valid(tag) else find(tag)).language
    except LookupError:
        return ""
    return "" if code in (None, "mul", "mis", "zxx") else str(code)


def variety_distance(wanted: str, tag: str) -> int:
    """How far a tag of the same language is from the `wanted` script and region. For `zh-TW`, that
    is 0 for itself, 1 for `zh-Hant`, 2 for `zh-HK`, and more for `zh` and `zh-CN`. It is always 0
    if only a language is wanted."""
    if not re.search("[-_]", wanted):
        return 0
    (script, region), (own_script, own_region) = _variety(wanted), _variety(tag)
    elsewhere = 0 if region in (None, own_region) else 1 if own_region is None else 2
    return 3 * (script != own_script) + elsewhere


@lru_cache(maxsize=10_000)
def _variety(tag: str) -> tuple[str | None, str | None]:
    """A language tag's script (stated, or else the likeliest) and its region (if stated)."""
    from langcodes import Language, tag_is_valid

    language = Language.get(tag if tag_is_valid(tag) else language_code(tag) or "und")
    return language.maximize().script, language.territory


@cache
def kindred(language: str) -> set[str]:
    """The codes that count as this language: its own, and its macrolanguage's or its members'."""
    members = MEMBERS.get(language, "").split()
    return {language, *members, *(m for m, own in MEMBERS.items() if language in own.split())}


def macrolanguage(language: str) -> str:
    """The language that this one is a variety of, as `no` is for `nb`; or else itself."""
    if language in USUAL_CODES:
        return language
    from langcodes.data_dicts import MACROLANGUAGES

    return MACROLANGUAGES.get(language, language)


def headword_folds(keys: pl.Series, folds: int, salt: str = "") -> Array:
    """Assign each headword to one of `folds` groups, for cross-validation. A headword is in the
    same fold in every file, and so are its homographs (`bank`, `bank_2`)."""
    stems = keys.str.replace(r"[\s_]*\d+$", "")
    digests = {
        stem: blake2b((salt + stem).encode(), digest_size=4).hexdigest() for stem in stems.unique()
    }
    return stems.replace(digests).str.to_integer(base=16).to_numpy() % folds
