"""Princeton WordNet's own database files, as Debian's wordnet-base installs them."""

from collections.abc import Collection
from pathlib import Path

import polars as pl

from glosslink.errors import GlosslinkError
from glosslink.formats.dictionaries.records import Records
from glosslink.formats.files import read_text
from glosslink.formats.source import PathLike
from glosslink.formats.syntax.columns import plain

FILES = ("data.noun", "data.verb", "data.adj", "data.adv")
POINTERS = {  # with their names in WN-LMF
    "@": "hypernym",
    "~": "hyponym",
    "@i": "instance_hypernym",
    "~i": "instance_hyponym",
    "#m": "holo_member",
    "#p": "holo_part",
    "#s": "holo_substance",
    "%m": "mero_member",
    "%p": "mero_part",
    "%s": "mero_substance",
    ";c": "domain_topic",
    "-c": "has_domain_topic",
    ";r": "domain_region",
    "-r": "has_domain_region",
    ";u": "exemplifies",
    "-u": "is_exemplified_by",
    "=": "attribute",
    "*": "entails",
    ">": "causes",
    "^": "also",
    "&": "similar",
    "$": "similar",
    "!": "antonym",
    "+": "derivation",
    "<": "participle",
    "\\": "pertainym",
}
LABELLING = ("domain_topic", "domain_region", "exemplifies")
TYPES = {"n": "1", "v": "2", "a": "3", "r": "4", "s": "5"}  # in a sense key
# Capturing groups would take five times as long as checking a line and then cutting it.
_POINTER = r"\S+ \d{8} \w [0-9a-f]{4} "
_AFTER_WORDS = rf"\d{{3}} (?:{_POINTER})*[\d +a-f]*\|"
_SYNSET = rf"^\d{{8}} \d\d [nvasr] [0-9a-f]{{2}} (?:\S+ [0-9a-f] )+?{_AFTER_WORDS}"
_EXAMPLES = r'[;:,]\s*".*'


def read(folder: PathLike, ids: Collection[str] = ()) -> Records:
    """A synset's id is its offset and part of speech, such as `09213565-n`. A sense's id adds its
    place in the synset, and its alias is its sense key, unless `ids` asks for the keys as ids. Its
    labels are the synset's topics, regions and usages."""
    synsets = pl.concat(_synsets(Path(folder, name)) for name in FILES)
    senses, relations = _senses(synsets), _relations(synsets)
    labels = (
        relations.filter(pl.col("relation").is_in(LABELLING))
        .join(senses.unique("concept", keep="first"), left_on="target", right_on="concept")
        .group_by(concept="source")
        .agg(labels=pl.col("headword").unique().sort().str.join("; "))
    )
    senses = senses.join(labels, "concept", "left", maintain_order="left")
    senses = senses.with_columns(ref="id", alias=_keys(senses))
    if "sensekey" in map(plain, ids):
        senses = senses.with_columns(id=pl.coalesce("alias", "id"), alias="id")
    return Records(senses, relations=relations)


def _synsets(path: Path) -> pl.DataFrame:
    if not path.is_file():
        raise GlosslinkError(
            f"{path.parent}: it lacks WordNet's {path.name}; "
            "Debian's wordnet-base puts the files in /usr/share/wordnet"
        )
    lines = pl.DataFrame({"text": read_text(path).splitlines()}, {"text": pl.String})
    synsets = (
        lines.with_row_index("line", 1)
        .with_columns(pl.col("text").str.replace_all(r"[\s--[ ]]", " "))
        .filter(~pl.col("text").str.contains(r"^ *(\d{1,2}( |$)|$)"))  # the licence's lines
        .with_columns(head=pl.col("text").str.extract(_SYNSET, 0))
    )
    if len(faulty := synsets.filter(pl.col("head").is_null())):
        raise GlosslinkError(f"{path}: line {faulty['line'][0]}: expected a synset")
    head = pl.col("head")
    tag, rest = head.str.slice(12, 1), head.str.slice(17)
    pos = tag.replace("s", "a")
    return synsets.select(
        place=pl.format(f"{path.name}, line {{}}", "line"),
        concept=pl.format("{}-{}", head.str.head(8), pos),
        file=head.str.slice(9, 2),
        pos=pos,
        type=tag.replace(TYPES),
        words=rest.str.replace(f" {_AFTER_WORDS}$", " "),
        pointers=rest,
        gloss=pl.col("text").str.strip_prefix(head),
    )


def _senses(synsets: pl.DataFrame) -> pl.DataFrame:
    gloss, word = pl.col("gloss"), pl.col("words")
    examples = gloss.str.extract(_EXAMPLES, 0).str.extract_all(r'"[^"]+"')
    return (
        synsets.with_columns(
            word.str.extract_all(r"\S+ \w "),
            definition=gloss.str.replace(_EXAMPLES, "").str.strip_chars("; "),
            example=examples.list.join("; ").str.replace_all('"', ""),
        )
        .explode("words")
        .with_columns(
            id=pl.format("{}-{}", "concept", pl.int_range(1, pl.len() + 1).over("concept")),
            headword=word.str.replace(r"(\((a|p|ip)\))? \w $", "").str.replace_all("_", " "),
        )
    )


def _keys(senses: pl.DataFrame) -> pl.Series:
    """Each sense's key, such as `bank%1:17:01::`. A satellite's key ends with the first word of its
    head synset. If words that differ only in case share a key, only the first gets it."""
    words = senses.with_columns(
        lemma=pl.col("headword").str.to_lowercase().str.replace_all(" ", "_"),
        number=pl.col("words").str.slice(-2, 1).str.to_integer(base=16).cast(str).str.zfill(2),
        head=pl.when(type="5").then(pl.col("pointers").str.extract(r"& (\d{8})") + "-a"),
    )
    heads = words.unique("concept", keep="first").select(
        head="concept", ending=pl.format("{}:{}", "lemma", "number")
    )
    key = pl.format(
        "{}%{}:{}:{}:{}", "lemma", "type", "file", "number", pl.col("ending").fill_null(":")
    )
    words = words.join(heads, "head", "left", maintain_order="left")
    return words.select(pl.when(key.is_first_distinct()).then(key)).to_series()


def _relations(synsets: pl.DataFrame) -> pl.DataFrame:
    pointers = synsets.select("concept", pl.col("pointers").str.extract_all(_POINTER))
    parts = pointers.explode("pointers").drop_nulls()
    parts = parts.with_columns(pl.col("pointers").str.split(" "))
    symbol, offset, pos, words = (pl.col("pointers").list.get(n) for n in range(4))

    def end(synset: pl.Expr, start: int) -> pl.Expr:
        word = words.str.slice(start, 2).str.to_integer(base=16)
        return pl.when(word == 0).then(synset).otherwise(pl.format("{}-{}", synset, word))

    return parts.select(
        source=end(pl.col("concept"), 0),
        relation=symbol.replace(POINTERS),
        target=end(pl.format("{}-{}", offset, pos.replace("s", "a")), 2),
    )
