"""Headwords without the grammar that is printed with them: endings, genders, articles and the
markers of verbs. Each function takes and returns names as `spellings.of` does."""

import polars as pl
from rapidfuzz.distance import Prefix
from rapidfuzz.process import cpdist

ANY = "*"  # as a part of speech, it counts as a noun and as a verb
_NAME, _POS, _LANGUAGE = pl.col("name"), pl.col("pos"), pl.col("language")

# Infinitives' markers and reflexive pronouns. The verb stands in the place of the tilde.
_MARKERS = {
    "en": "to ~, ~ oneself",
    "de": "sich ~, ~ sich, zu ~",
    "nl": "zich ~, ~ zich, te ~",
    "af": "om te ~, te ~",
    "da": "at ~, ~ sig",
    "sv": "att ~, ~ sig",
    "no nb nn": "å ~, ~ seg",
    "is fo": "að ~, at ~, ~ sig, ~ sér, ~ seg",
    "fr": "se ~, s'~, ~ se, ~ s'",
    "ca": "~-se, ~'s",
    "pt gl": "~-se",
    "ro": "a ~, se ~, a se ~, a-și ~, a-şi ~",
    "cs": "~ se, ~ si",
    "sk": "~ sa, ~ si",
    "pl": "~ się, ~ sobie",
    "sl hr bs sr sh": "~ se, ~ si, ~ се",
    "bg mk": "да ~, ~ се, ~ си, се ~",
}
_COMMON_WORDS = ("a ~", "at ~", "te ~", "zu ~", "~'s")  # markers only in a known verb or language
_PATTERNS = pl.DataFrame(
    [
        (language, *marker.replace("'", apostrophe).split("~"), marker in _COMMON_WORDS)
        for languages, markers in _MARKERS.items()
        for language in languages.split()
        for marker in markers.split(", ")
        for apostrophe in "'’"
    ],
    ["marker_language", "before", "after", "common"],
    orient="row",
).unique()
_BEFORE, _AFTER = (
    "|".join(sorted(set(_PATTERNS[end]) - {""}, reverse=True)) for end in ("before", "after")
)
_MARKED = rf"(?i)^(?<before>{_BEFORE})?(?<verb>.+?),?(?<after>{_AFTER})?$"
VERB = rf"(?i:^(?:{_BEFORE})|(?:{_AFTER})$)"

# The articles that show a noun's gender. English has none, so The Hague keeps its own.
_ARTICLES = {
    "de": "der die das",
    "nl": "de het 't",
    "fr": "le la les l' un une",
    "it": "il lo la l' i gli le un uno una un'",
    "es": "el la los las un una",
    "ca": "el la l' els les",
    "pt gl": "o a os as um uma",
    "da": "en et",
    "sv": "en ett",
    "no nb nn": "en ei et ein eit",
    "el": "ο η το οι τα",
    "grc": "ὁ ἡ τό τὸ οἱ αἱ τά τὰ",
}
_COMMON_ARTICLES = "(?i)^(?:a|as|i|en) "  # these start many phrases, and so show no habit
HABIT = 0.05  # the share of names with an article from which a dictionary prints its nouns so
_IN_LANGUAGE = [
    f"{language} {article}"
    for languages, articles in _ARTICLES.items()
    for language in languages.split()
    for article in articles.split()
]
_ARTICLE = "|".join(sorted({pair.split()[1] for pair in _IN_LANGUAGE})).replace("'", "['’]")
ARTICLE_FIRST = rf"^(?:(?i:{_ARTICLE}) |(?i:l|un)['’])"
# Segel, das; -s. One inflected form may stand between, as in ἀνήρ, ἀνδρός, ὁ.
_ARTICLE_LAST = (
    rf"^(?<noun>[^,;]+)(?:, [^ ,;]+)??, ?(?<article>{_ARTICLE})(?:/(?:{_ARTICLE}))*"
    r"(?:$|[,;¹²³]| [-(])"
)

_GENDER = r"(?:(?:[ns]\.? ?)?[mf]|n|nt|mf|pl|masc|fem|neut|м|ж|ср)"
# What only grammar starts with: -ae, ¨-er, ~s or a gender after a comma, and -ae or {m} without.
_GRAMMAR = (
    rf"(?:[,;] ?(?:[-–‑~¨]+(?:[^ ]|$)|{_GENDER}(?:[.,;/]|$))|[ /][-–‑~¨]+[^-–\s\d]| ?\{{.*\}}$)"
)
_WITH_GRAMMAR = rf"^([^-,;(][^,;(]*?)(?:, [^ ,;]+?)??(?:{_GRAMMAR}|, [^ ,;]+ {_GENDER}\.?$).*"
ENDINGS = r"[,;/{]| [-–‑~¨]"
GENDER_LAST = rf" {_GENDER}\.?$"
# Endings of Latin and the Romance languages that are printed without a hyphen.
_BARE_ENDINGS = (
    "a ae e ei i ii is um us ūs ī ēī onis ōnis oris ōris inis atis ātis are āre ere ēre ire īre "
    "ne enne ienne onne le elle te ette ère ière ète sse esse essa che que rice trice triz"
)


def printed(names: pl.Series) -> pl.Series:
    """Whether each name plainly has grammar after its lemma, and so is no list of words."""
    return names.str.contains(_WITH_GRAMMAR) | names.str.contains(_ARTICLE_LAST)


def without_endings(names: pl.DataFrame) -> pl.DataFrame:
    """The lemmas of `rosa, -ae, f.`, `Segel, das`, `heureux, euse` and `amo, amare, amavi`."""
    nouns = names.with_columns(_NAME.str.extract_groups(_ARTICLE_LAST).struct.unnest())
    plain = names.filter(_NAME.str.contains(_WITH_GRAMMAR) & nouns["noun"].is_null())
    return pl.concat(
        [
            _nouns(nouns.drop_nulls("noun"))[names.columns],
            plain.with_columns(_NAME.str.extract(_WITH_GRAMMAR)),
            _inflected(names),
        ]
    )


def without_gender(names: pl.DataFrame) -> pl.DataFrame:
    """`Hafen` for `Hafen m`."""
    return names.with_columns(_NAME.str.extract(rf"^([^ \d]{{3,}}){GENDER_LAST}"), marked=True)


def with_articles(names: pl.Series) -> int:
    """How many of the names plainly start with an article."""
    return int((names.str.contains(ARTICLE_FIRST) & ~names.str.contains(_COMMON_ARTICLES)).sum())


def without_article(names: pl.DataFrame) -> pl.DataFrame:
    """The nouns of `der Hafen` and `la bouée`. An article with a capital is a part of the name if
    the next word has one too, as in `La Paz`. A German noun must have one: `die casting` stays.
    If no language is stated, articles must be the dictionary's `habit`, so `en dash` stays too."""
    nouns = names.with_columns(
        article=_NAME.str.extract(ARTICLE_FIRST, 0).str.strip_chars(),
        noun=_NAME.str.replace(ARTICLE_FIRST, "").str.replace("[,;].*", ""),
    )
    article, noun = pl.col("article"), pl.col("noun")
    lower = article.str.to_lowercase()
    nouns = nouns.filter(
        (article == lower) | (article.str.len_chars() > 1) & noun.str.contains(r"^\p{Ll}"),
        ~lower.is_in(_ARTICLES["de"].split()) | (noun != noun.str.to_lowercase()),
        pl.col("habit") | (_LANGUAGE != "") | (_POS == ANY),
    )
    return _nouns(nouns).with_columns(marked=True)[names.columns]


def without_marker(names: pl.DataFrame) -> pl.DataFrame:
    """The verbs without their markers. If no language is stated, those of all count."""
    verbs = names.filter(_POS.is_in(["verb", "", ANY]))
    parts = verbs.with_columns(_NAME.str.extract_groups(_MARKED).struct.unnest())
    own = (pl.col("marker_language") == _LANGUAGE) | (_LANGUAGE == "") & (
        (_POS != "") | ~pl.col("common")
    )
    found = [
        parts.with_columns(pl.col(end).str.to_lowercase()).join(_PATTERNS, end).filter(own)
        for end in ("before", "after")
    ]
    bare = (part.with_columns(name="verb", pos=pl.lit("verb"))[names.columns] for part in found)
    return pl.concat(bare).with_columns(marked=True)


def _nouns(names: pl.DataFrame) -> pl.DataFrame:
    """With the `noun` as the name, where the `article` is of the language, or none is stated."""
    article = pl.col("article").str.to_lowercase().str.replace("’", "'", literal=True)
    own = (_LANGUAGE == "") | (_LANGUAGE + " " + article).is_in(_IN_LANGUAGE)
    return names.filter(own, _POS.is_in(["noun", "", ANY])).with_columns(
        name="noun", pos=pl.when(_POS == ANY).then(_POS).otherwise(pl.lit("noun")), article=article
    )


def _inflected(names: pl.DataFrame) -> pl.DataFrame:
    """The first of several single words, where the others are its endings or its forms. Only their
    spelling tells `rex, regis` and `petit, ite` from an inverted heading such as `acid, acetic`."""
    capitals = _NAME.str.to_uppercase() == _NAME
    text = pl.when(capitals & _NAME.str.contains(",")).then(_NAME.str.to_lowercase())
    words = text.fill_null(_NAME).str.replace_all(r", ?|/", ",")
    names = names.with_columns(words=words)
    names = names.filter(pl.col("words").str.contains(r"^[^ ,\d]{2,}(?:,\p{Ll}[^ ,]*)+$"))
    if names.is_empty():
        return names.drop("words")
    words, lemma, form = pl.col("words").str.split(","), pl.col("lemma"), pl.col("inflection")
    forms = names.with_columns(
        lemma=words.list.first().str.to_lowercase(),
        inflection=words.list.slice(1),
        second=words.list.get(1),
        several=(words.list.len() > 2) & ~_NAME.str.contains("/"),
    ).explode("inflection")
    bare = [
        forms[c].str.normalize("NFD").str.replace_all(r"\pM", "") for c in ("lemma", "inflection")
    ]
    shared, length = pl.lit(cpdist(*bare, scorer=Prefix.similarity)), lemma.str.len_chars()
    same_stem = (shared >= length.clip(3, 4) - 1) & (shared + 3 >= length)
    # A feminine ending repeats the end of its lemma: bueno, na; heureux, euse; vif, ive.
    stem = lemma.str.replace("[oe]$", "").str.replace("x$", "s").str.replace("f$", "v")
    feminine = form.str.contains(".[ae]$") & stem.str.ends_with(form.str.head(-1))
    ending = (form == pl.col("second")) & (feminine | form.is_in(_BARE_ENDINGS.split()))
    # The principal parts of a strong verb keep little but the first letter: gehen, ging, gegangen.
    strong = (shared > 0) & (form == pl.col("second")) & (form.str.len_chars() <= length.clip(4))
    parts = pl.col("several") & (strong | _POS.is_in(["verb", ANY]) | (_LANGUAGE == "la"))
    forms = forms.filter(ending | parts | same_stem & ~_NAME.str.contains("/"))
    return forms.with_columns(_NAME.str.replace("[,/].*", ""))[names.columns].drop("words")
