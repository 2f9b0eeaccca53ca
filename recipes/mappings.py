"""Mapped pairs of vocabularies and dictionaries, from which `terms.py` learns.

People mapped the four pairs in SHARED/terms. Any one vocabulary gives more: its synonyms are exact,
a term is narrower than its parent, and its siblings are neither. The classifications are
model-written, and they and the dictionaries are model-labelled.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate, cycle
from pathlib import Path
from zlib import crc32

import polars as pl
import polars.selectors as cs

import glosslink
from glosslink.data import meanings
from glosslink.data.candidates import IDS, SIDES
from glosslink.data.lexicon import TRANSLATION, Lexicon
from glosslink.data.nodes import NODE
from glosslink.features.meaning import english_vectors
from glosslink.formats import read_all, read_options

HERE = Path(__file__).parent
GOLD = dict.fromkeys([*IDS, "relation"], pl.String)
ID, NAMES = pl.col("id"), pl.col("names")
NONE = pl.lit([], pl.List(pl.String))
# Each of these is labelled against a dictionary of synsets.
DICTIONARIES = (
    *(f"{name}-wordnet" for name in ("foldoc", "glossary", "trades", "wiki", "encyclopedia")),
    "italwordnet-it_wiktionary",
)
POURED = ("foldoc-wordnet", "glossary-wordnet", "wiki-wordnet")  # also into one file
SIZES = (8, 12, 12, 20, 30, 80)  # of small dictionaries
SHORT_LISTS = 20  # from each vocabulary
# A new field has synonyms that training never saw. Without this weight for exact links, pairs that
# are left out get a precision of 0.96 and a recall of 0.75; with it, both are 0.9.
EQUALS = 2.5
LINKS = (
    2.5  # likewise for classifications, whose links would be found best from a confidence of 0.2
)
OTHERS = 2_500  # unlabelled meanings of each dictionary, as rivals
KEPT = 0.25  # the share of labelled headwords that stay in the dictionary of synsets


@dataclass(frozen=True)
class Mapping:
    """Two lexicons, or one to find duplicates in. All the links of a `judged` term are known, and
    so is each pair in `gold`. Terms are named by their nodes."""

    source: str  # what is left out together
    name: str
    lexicons: tuple[Lexicon, ...]
    gold: pl.DataFrame
    judged: tuple[pl.Series, pl.Series]
    weight: float = 1
    encoded: bool = True  # whether it is small enough for the encoder
    equals: float = 1  # multiplies the weight of its exact links
    links: float = 1  # multiplies the weight of all its links


@dataclass(frozen=True)
class Pair:
    """Two tables of terms, with an id, `names`, `translations`, a definition, `parents`, a language
    and whether they are `judged`."""

    source: str
    left: pl.DataFrame
    right: pl.DataFrame
    gold: pl.DataFrame

    def mapping(self, name: str, weight: float = 1, concepts: bool = True) -> Mapping:
        sides = self.left, self.right
        lexicons = tuple(lexicon(side, concepts) for side in sides)
        left, right = (side.filter("judged")["id"] for side in sides)
        return Mapping(self.source, name, lexicons, self.gold, (left, right), weight)

    def poured(self, name: str, weight: float = 1) -> Mapping:
        """Both sides in one file."""
        terms = pl.concat([self.left, self.right])
        gold, judged = _both_ways(self.gold), terms.filter("judged")["id"]
        return Mapping(self.source, name, (lexicon(terms),), gold, (judged, judged), weight)

    def changed(self, **columns: pl.Expr) -> "Pair":
        left, right = (side.with_columns(**columns) for side in (self.left, self.right))
        return replace(self, left=left, right=right)

    def thinned(self, share: float, salt: str = "") -> "Pair":
        """Without this share of each side's terms. A term that loses its equal is narrower than the
        parents of that."""
        exact, sides, found = self.gold.filter(relation="exact"), [], [self.gold]
        for terms, end, relation in zip(
            (self.left, self.right), IDS, ("broader", "narrower"), strict=True
        ):
            gone = lot(terms["id"], salt + end) < share
            lost = dict(terms.filter(gone)["id", "parents"].rows())
            parents = [_remaining(own, lost) for own in terms["parents"].to_list()]
            terms = terms.with_columns(parents=pl.Series(parents, dtype=pl.List(pl.String)))
            wider = exact.join(terms.filter(gone), left_on=end, right_on="id").explode("parents")
            found.append(wider.with_columns(**{end: "parents"}, relation=pl.lit(relation))[[*GOLD]])
            sides.append(terms.filter(~gone))
        gold = pl.concat(found).unique(IDS, keep="first", maintain_order=True)
        for terms, end in zip(sides, IDS, strict=True):
            gold = gold.filter(pl.col(end).is_in(terms["id"].implode()))
        return Pair(self.source, sides[0], sides[1], gold)


def gathered(shared: Path, dictionaries: Path) -> Iterator[Mapping]:
    pairs = {folder.name: mapped(folder) for folder in sorted(shared.glob("terms/*/"))}
    for name, pair in pairs.items():
        for mapping in _of_mapped(pair, weight=0.3 if name == "envo-sweet" else 1):
            yield replace(mapping, equals=EQUALS) if mapping.lexicons[0].is_vocabulary else mapping
    diseases, environments, music = (pairs[n] for n in ("doid-ordo", "envo-sweet", "iaml-rameau"))
    for pair, terms in (
        (diseases, diseases.left),
        (diseases, diseases.right),
        (environments, environments.left),
        (music, music.right),
    ):
        yield from _of_one(pair.source, terms)
    yield from _of_two_languages(replace(music, left=_not_french(shared / "terms/iaml-rameau")))
    yield _unrelated(diseases, environments, 0.1)
    yield from (replace(one, links=LINKS) for one in _of_classifications(diseases.thinned(0.97)))
    yield from _small_specialists(diseases)
    yield from _of_dictionaries(shared, dictionaries)
    yield from _abbreviated(diseases)
    yield from _negated(diseases)
    for pair in (diseases, environments):
        yield from _small_files(pair)


def lot(texts: pl.Series, salt: str = "") -> pl.Series:
    """A number from 0 to 1 for each text, which is the same in every run."""
    drawn = [crc32(f"{crc32(text.encode()) ** 2}{salt}{text}".encode()) / 2**32 for text in texts]
    return pl.Series(drawn, dtype=pl.Float64)


def mapped(folder: Path) -> Pair:
    gold, judged = pl.read_csv(folder / "gold.csv"), pl.read_csv(folder / "judged.csv")["left_id"]
    right = glosslink.read(folder / "right.ttl.gz")
    sources = {"left": folder / "left.ttl.gz", "right": right}
    left, _ = read_all(sources, read_options())
    equalled = gold.filter(relation="exact")["right_id"]
    return Pair(folder.name, table(left, judged), table(right, equalled), gold)


def table(vocabulary: Lexicon, judged: pl.Series) -> pl.DataFrame:
    rows = meanings.listed(vocabulary)
    nodes, parents = rows["node"].to_list(), meanings.hierarchy(vocabulary, rows).tolil().rows
    languages = vocabulary.senses.select(node=NODE, language="language").unique("node")
    return rows.join(languages, "node", maintain_order="left").select(
        id="node",
        names=NAMES.list.head("own_names"),
        translations=NAMES.list.slice("own_names"),
        definition="definition",
        parents=pl.Series([[nodes[i] for i in own] for own in parents], dtype=pl.List(pl.String)),
        language="language",
        judged=pl.col("node").is_in(judged.implode()),
    )


def lexicon(terms: pl.DataFrame, concepts: bool = True) -> Lexicon:
    """A vocabulary, or without `concepts` a plain dictionary."""
    records = terms.select(
        *("id", "definition", "language"),
        place="id",
        headword=NAMES.list.first(),
        variants=NAMES.list.slice(1),
        concept=ID if concepts else pl.lit(""),
    )
    relations = pl.concat(
        terms.select(source=ID, relation=pl.lit(relation), target=column).explode("target")
        for relation, column in (("hypernym", "parents"), (TRANSLATION, "translations"))
    )
    return Lexicon.of("terms", "table", records, relations=relations.drop_nulls())


def _remaining(parents: list[str], lost: dict[str, list[str]], depth: int = 4) -> list[str]:
    above = (_remaining(lost[one], lost, depth - 1) for one in parents if one in lost and depth)
    return sorted({*parents} - lost.keys() | {one for some in above for one in some})


def _of_mapped(pair: Pair, weight: float) -> Iterator[Mapping]:
    undefined = pair.changed(definition=pl.lit(""))
    yield pair.mapping("as mapped", weight)
    yield pair.thinned(0.25).mapping("thinned", weight)
    yield (
        undefined.changed(names=NAMES.list.head(2)).thinned(0.15, "a").mapping("undefined", weight)
    )
    bare = undefined.changed(names=NAMES.list.head(1), parents=NONE)
    yield bare.thinned(0.25, "b").mapping("labels alone", weight / 2)
    yield pair.thinned(0.1, "c").poured("duplicates", weight)
    defined = [side.filter(pl.col("definition") != "") for side in (pair.left, pair.right)]
    if min(map(len, defined)) > 1_000:
        plain = Pair(pair.source, defined[0], defined[1], pair.gold)
        plain = plain.changed(names=NAMES.list.head(1), parents=NONE).thinned(0.1, "d")
        yield plain.mapping("as dictionaries", weight, concepts=False)


def _of_one(source: str, terms: pl.DataFrame) -> Iterator[Mapping]:
    """A vocabulary against itself, with each term's names dealt to the two sides."""
    spelled_out = NAMES.list.filter(pl.element().str.contains(r"\p{Ll}"))
    terms = terms.with_columns(names=spelled_out, judged=True).filter(NAMES.list.len() > 0)
    several, drawn = NAMES.list.len() > 1, pl.lit(lot(terms["id"]))
    dealt = several & (drawn > 0.15)
    left, right = (
        terms.with_columns(
            names=pl.when(dealt).then(NAMES.list.gather_every(2, turn)).otherwise(NAMES)
        ).with_columns(id=ID + mark, parents=pl.col("parents").list.eval(pl.element() + mark))
        for turn, mark in enumerate("<>")
    )
    gold = pl.DataFrame({"left_id": left["id"], "right_id": right["id"], "relation": "exact"})
    # Two vocabularies seldom have the same definitions, or the same hierarchy.
    other = right.with_columns(
        definition=pl.lit(""),
        parents=pl.when(drawn * 100 % 1 < 0.6).then("parents").otherwise(NONE),
    )
    halves = Pair(source, left, other, gold).thinned(0.35)
    yield replace(halves.mapping("synonyms", 0.12), equals=EQUALS)
    if len(terms) < 5_000:
        yield replace(halves.poured("synonyms, as duplicates", 0.08), equals=EQUALS)
    twins = right.with_columns(parents=left["parents"], definition=pl.lit(""))
    twins = twins.filter(several | (drawn < 0.1), lot(terms["id"], "twins") < 0.25)
    twice = Pair(source, left, twins, gold).thinned(0.1)
    yield replace(twice.poured("siblings, as duplicates", 0.08), equals=EQUALS)
    if (terms["language"] == "en").all():
        yield from _of_siblings(Pair(source, left, right, gold))


def _of_siblings(pair: Pair) -> Iterator[Mapping]:
    """Few terms, so that siblings meet without their equals, and some that are made to differ."""
    flat = pair.changed(names=NAMES.list.head(1), parents=NONE).thinned(0.75, "siblings")
    alone = flat.left.filter(~ID.is_in(flat.gold["left_id"].implode()))
    modified = _modified(alone.filter(lot(alone["id"], "modified") < 0.4), pair.left)
    wider = modified.select(left_id=ID.str.head(-1), right_id=ID, relation=pl.lit("broader"))
    right = pl.concat([flat.right, _opposites(alone), modified])
    flat = replace(flat, right=right, gold=pl.concat([flat.gold, wider]))
    yield flat.mapping("siblings", 0.15)
    # In a short list, a term's only near counterpart has no rivals at all.
    short = flat.changed(definition=pl.lit(""))
    for part in range(SHORT_LISTS):
        left, right = (
            side.filter((lot(side["id"].str.strip_chars_end("<>!+"), "short") * 30).floor() == part)
            for side in (short.left, short.right)
        )
        yield replace(short, left=left, right=right).thinned(0).mapping("short lists", 0.4)


def _opposites(terms: pl.DataFrame) -> pl.DataFrame:
    """Some of the terms, with one word replaced by its antonym, by another code, or negated."""
    uses = terms.with_columns(word=NAMES.list.first().str.extract_all(r"\w+"))
    uses = uses.explode("word").drop_nulls("word")
    antonyms = english_vectors.words().select("word", other=pl.col("opposites").list.first())
    negated = uses.filter(lot(uses["id"], "non") < 0.1, pl.col("word").str.len_chars() > 3)
    coded = uses.filter(pl.col("word").str.contains(r"^(\d+|[A-Z]|[IVX]+)$"))
    found = pl.concat(
        [
            negated.with_columns(other="non-" + pl.col("word")),
            uses.join(antonyms.drop_nulls(), "word", maintain_order="left"),
            coded.with_columns(other=pl.col("word").shuffle(0)).filter(pl.nth(-1) != pl.nth(-2)),
        ]
    ).unique("id", keep="first", maintain_order=True)
    rows = []
    for names, definition, word, other in found["names", "definition", "word", "other"].rows():
        name, text = (re.sub(rf"\b{word}\b", other, own) for own in (names[0], definition))
        rows.append(([name], text))
    made = pl.DataFrame(rows, terms["names", "definition"].schema, orient="row")
    return found.with_columns(*made, id=ID + "!")[terms.columns]


def _modified(terms: pl.DataFrame, vocabulary: pl.DataFrame) -> pl.DataFrame:
    """The terms after a word by which the vocabulary makes one term from another."""
    labels = vocabulary["names"].list.first()
    parts = labels.str.splitn(" ", 2).struct.rename_fields(["word", "rest"]).struct.unnest()
    words = parts.filter(pl.col("rest").is_in(labels.implode()))["word"]
    word = pl.lit(words.sample(len(terms), with_replacement=True, seed=0))
    names = pl.concat_list(word + " " + NAMES.list.first())
    return terms.with_columns(id=ID + "+", names=names, definition=pl.lit(""))


def _small_dictionaries(source: str, rows: pl.DataFrame) -> Iterator[Mapping]:
    for pair in _dealt(source, rows):
        yield pair.mapping("small dictionaries", 0.5, concepts=False)


def _dealt(source: str, rows: pl.DataFrame) -> Iterator[Pair]:
    """Rows of two names, two definitions and a relation, dealt into pairs of these `SIZES`."""
    rows = rows.filter(pl.col("left").str.to_lowercase() != pl.col("right").str.to_lowercase())
    rows = rows.sort(pl.all()).sample(fraction=1, shuffle=True, seed=0)
    for start, size in zip(accumulate(cycle(SIZES), initial=0), cycle(SIZES)):
        if len(some := rows[start : start + size]) < size:
            return
        yield _as_pair(source, some).thinned(0.15)


def _small_files(pair: Pair) -> Iterator[Mapping]:
    """A few terms from either side that are neighbours in the alphabet, and two true duplicates."""
    exact = pair.gold.filter(relation="exact").sample(fraction=1, shuffle=True, seed=0)
    for turn in range(25):
        gold, sides = exact[2 * turn : 2 * turn + 2], []
        for side, (terms, end) in enumerate(zip((pair.left, pair.right), IDS, strict=True)):
            terms = terms.sort(NAMES.list.first().str.to_lowercase(), ID).with_columns(judged=True)
            start = len(terms) * (2 * turn + side) // 50
            near = pl.int_range(pl.len()).is_between(start, start + 6)
            sides.append(terms.filter(near | ID.is_in(gold[end].implode())))
        some = Pair(pair.source, sides[0], sides[1], gold).changed(names=NAMES.list.head(2))
        yield some.poured("small files of duplicates", 0.7)


def _negated(pair: Pair) -> Iterator[Mapping]:
    """Equal terms, among short names against their negations, whose definitions are still alike."""
    rows = _defined(pair.gold, pair.left, pair.right)
    short = rows[150:].filter(pl.col("left").str.count_matches(" ") < 3).head(200)
    negated = short.with_columns(right="non-" + pl.col("left"), relation=pl.lit("none"))
    yield from _small_dictionaries(pair.source, pl.concat([rows[:150], negated]))


def _abbreviated(pair: Pair) -> Iterator[Mapping]:
    """Equal terms and unrelated ones, all of which share an abbreviation."""
    rows = _defined(pair.gold, pair.left, pair.right)
    strangers = rows.with_columns(cs.starts_with("right").shift(100), relation=pl.lit("none"))
    for some in _dealt(pair.source, pl.concat([rows[:100], strangers[100:400]])):
        shared = some.changed(names=pl.concat_list(NAMES, "X" + ID))
        yield shared.mapping("abbreviations", 0.5)


def _as_pair(source: str, rows: pl.DataFrame) -> Pair:
    rows = rows.with_columns(id=pl.int_range(pl.len()).cast(str))
    left, right = (_plain(rows.with_columns(definition=f"{s}_definition"), s) for s in SIDES)
    return Pair(source, left, right, rows.select(left_id=ID, right_id=ID, relation="relation"))


def _defined(pairs: pl.DataFrame, *sides: pl.DataFrame) -> pl.DataFrame:
    """The pairs whose two terms have definitions, as rows for `_small_dictionaries`."""
    for side, terms in zip(SIDES, sides, strict=True):
        texts = terms.filter(pl.col("definition") != "").select(
            ID.alias(f"{side}_id"),
            NAMES.list.first().alias(side),
            pl.col("definition").alias(f"{side}_definition"),
        )
        pairs = pairs.join(texts, f"{side}_id", maintain_order="left")
    return pairs.drop(IDS)


def _small_specialists(pair: Pair) -> Iterator[Mapping]:
    """True links, among siblings and opposites."""
    children = pair.left.explode("parents").drop_nulls("parents").sort("parents", "id")
    siblings = children.select(
        left_id=ID, right_id=ID.shift().over("parents"), relation=pl.lit("none")
    ).gather_every(8)
    opposites = _opposites(pair.left.gather_every(4))
    opposed = opposites.select(left_id=ID.str.head(-1), right_id=ID, relation=pl.lit("none"))
    rows = [
        _defined(pair.gold, pair.left, pair.right),
        _defined(pl.concat([siblings, opposed]), pair.left, pl.concat([pair.left, opposites])),
    ]
    yield from _small_dictionaries(pair.source, pl.concat(rows))


def _antonyms(wordnet: Lexicon, count: int) -> pl.DataFrame:
    """Nouns and adjectives of one sense with their antonyms, as rows for `_small_dictionaries`."""
    senses = wordnet.senses.filter(pl.col("headword").is_unique(), pl.col("pos") != "adverb")
    terms = _plain(senses.with_columns(id="headword"), "headword")
    pairs = english_vectors.words().select(left_id="word", right_id="opposites").explode("right_id")
    rows = _defined(pairs.with_columns(relation=pl.lit("none")), terms, terms)
    return rows.sample(count, seed=0)


def _neighbours(wordnet: Lexicon, count: int) -> pl.DataFrame:
    """Nouns that follow each other in WordNet's files, and so are mostly siblings."""
    nouns = wordnet.senses.filter(pos="noun").sort("id").unique("concept", keep="first")
    common = pl.col("headword").is_in(english_vectors.words()["word"].implode())
    nouns = nouns.filter(common, pl.col("headword").str.contains("^[a-z]{3,9}$")).sort("id")
    pairs = nouns.select(left_id=ID, right_id=ID.shift(), relation=pl.lit("none")).drop_nulls()
    terms = _plain(nouns, "headword")
    return _defined(pairs.sample(count, seed=0), terms, terms)


def _rhymes(wordnet: Lexicon, count: int) -> pl.DataFrame:
    """Long words that differ in their first letters, and are defined most alike. Some are spellings
    of one word, and the others contrast by a prefix."""
    word, own, other = pl.col("headword"), pl.col("words"), pl.col("words_right")
    senses = wordnet.senses.filter(word.is_unique(), word.str.contains("^[a-z]{9,}$")).with_columns(
        ending=word.str.tail(7), words=pl.col("definition").str.extract_all(r"\w+")
    )
    slim = senses["id", "concept", "ending", "words"].filter(pl.len().over("ending") < 40)
    overlap = own.list.set_intersection(other).list.len() / own.list.set_union(other).list.len()
    pairs = slim.join(slim, "ending").filter(pl.col("id") < pl.col("id_right"), overlap > 0.35)
    same = pl.col("concept") == pl.col("concept_right")
    pairs = pairs.sort("id", "id_right").unique("id", keep="first", maintain_order=True)
    relation = pl.when(same).then(pl.lit("exact")).otherwise(pl.lit("none"))
    pairs = pairs.select(left_id=ID, right_id="id_right", relation=relation)
    terms = _plain(senses, "headword")
    return _defined(pairs.sample(min(count, len(pairs)), seed=0), terms, terms)


def _synonyms(both: list[Lexicon], labels: pl.DataFrame) -> pl.DataFrame:
    """Labelled links to synsets, under another of their lemmas."""
    senses = both[1].senses
    others = senses.join(senses, "concept").filter(pl.col("key") != pl.col("key_right"))
    others = others.sort("id", "id_right").unique("id", keep="first")
    sides = _plain(both[0].senses, "headword"), _plain(others, "headword_right")
    links = labels.filter(pl.col("relation") != "none").sort(IDS).unique("left_id", keep="first")
    return _defined(links[[*GOLD]], *sides)


def _unrelated(one: Pair, other: Pair, share: float) -> Mapping:
    sides = (
        t.filter(lot(t["id"]) < share).with_columns(judged=True) for t in (one.left, other.right)
    )
    return Pair(one.source, *sides, pl.DataFrame(schema=GOLD)).mapping("unrelated", 0.3)


def _not_french(folder: Path) -> pl.DataFrame:
    """The musical genres that have an English or Italian name, by those alone."""
    judged = pl.read_csv(folder / "judged.csv")["left_id"]
    sides = (
        table(glosslink.read(folder / "left.ttl.gz", lang=one), judged) for one in ("en", "it")
    )
    found = pl.concat(sides).unique("id", keep="first", maintain_order=True)
    return found.with_columns(translations=NONE)


def _of_two_languages(pair: Pair, equals: float = EQUALS) -> Iterator[Mapping]:
    pair = pair.thinned(0)
    yield replace(pair.mapping("two languages"), equals=equals)
    yield replace(pair.thinned(0.25).mapping("two languages, thinned"), equals=equals)


def _of_classifications(stranger: Pair) -> Iterator[Mapping]:
    for file in sorted(HERE.glob("classifications/links/*.csv")):
        left, right = (
            pl.read_csv(HERE / f"classifications/{name}.csv", infer_schema=False)
            for name in file.stem.split("-")
        )
        translated = _plain(right.rename({"second_language": "language"}), "translation")
        gold = pl.read_csv(file, infer_schema=False)
        pair = Pair(file.stem, _plain(left, "headword"), _plain(right, "headword"), gold)
        yield pair.mapping("as mapped", 2)
        yield pair.thinned(0.2).mapping("thinned")
        yield pair.changed(parents=NONE).mapping("labels alone")
        yield from _of_two_languages(replace(pair, right=translated), equals=1)
        same = right.select(left_id=ID, right_id=ID, relation=pl.lit("exact"))
        twice = Pair(file.stem, pair.right, translated, same).thinned(0.25)
        yield twice.mapping("two languages, translated")
        yield replace(_unrelated(pair, stranger, 1), weight=0.5)


def _plain(rows: pl.DataFrame, name: str) -> pl.DataFrame:
    """Judged terms of one `name`, from rows with an id, and perhaps a definition, a parent and a
    language."""
    absent = {"definition": "", "parent": None, "language": "en"}
    rows = rows.with_columns(
        pl.lit(value, pl.String).alias(column)
        for column, value in absent.items()
        if column not in rows.columns
    )
    return rows.select(
        "id",
        names=pl.concat_list(name),
        translations=NONE,
        definition="definition",
        parents=pl.concat_list("parent").list.drop_nulls(),
        language="language",
        judged=True,
    )


def _of_dictionaries(shared: Path, dictionaries: Path) -> Iterator[Mapping]:
    """Most labelled headwords are struck from the dictionary of synsets, so that a synset is left
    with its synonyms, or else is gone. A labelled sense is taken to have no further links."""
    files = [*(shared / "whole/labels").glob("*.csv"), *HERE.glob("labels/*.csv")]
    sources = {f.stem: f for f in (*dictionaries.glob("*.csv"), *HERE.glob("dictionaries/*.csv"))}
    read = cache(lambda name: glosslink.read(sources[name]))
    rhymes = _rhymes(read("wordnet"), 700)
    rows = [_antonyms(read("wordnet"), 300), rhymes]
    yield _as_pair("wordnet", rhymes).changed(definition=pl.lit("")).mapping("rhymes", 0.15)
    for name in (*DICTIONARIES, "wordnet-gcide"):
        whole = name not in DICTIONARIES
        both = [read(side) for side in name.split("-")]
        labels = pl.concat(pl.read_csv(file) for file in files if file.stem == name)
        added = [_by_node(pl.read_csv(file), both) for file in HERE.glob(f"added/{name}.csv")]
        gold = _by_node(labels, both)
        if name.endswith("-wordnet"):
            rows.append(_synonyms(both, labels))
        if not whole:
            known = pl.concat([gold, *added])
            both = [_sample(one, known[end]) for one, end in zip(both, IDS, strict=True)]
        if name in POURED:
            yield _poured(name, both, gold)
        struck = int(name.endswith("-wordnet"))
        senses = both[struck].senses
        keys = senses.filter(ID.is_in(labels[IDS[struck]].implode()))["key"].unique().sort()
        gone = pl.col("key").is_in(keys.filter(lot(keys) > KEPT).implode())
        both[struck] = replace(both[struck], senses=senses.filter(~gone))
        judged = [gold[end].unique() for end in IDS]
        judged[struck] = judged[struck].clear()
        gold = pl.concat([gold, *added]).unique(IDS, keep="first", maintain_order=True)
        weight = 2 if whole else 0.5
        yield Mapping(name, "dictionaries", tuple(both), gold, tuple(judged), weight, not whole)
    yield from _small_dictionaries("wordnet", pl.concat(rows))
    words = pl.concat([pl.concat(rows).sample(400, seed=0), _neighbours(read("wordnet"), 500)])
    for some in (words, rhymes):
        undefined = some.with_columns(cs.ends_with("definition").str.head(0))
        yield from _small_dictionaries("wordnet", undefined)


def _poured(name: str, both: list[Lexicon], gold: pl.DataFrame) -> Mapping:
    one = replace(both[0], senses=pl.concat(side.senses for side in both))
    judged = pl.concat(gold[IDS]).unique()
    return Mapping(name, "duplicates", (one,), _both_ways(gold), (judged, judged), 0.5)


def _both_ways(gold: pl.DataFrame) -> pl.DataFrame:
    turned = gold.select(left_id="right_id", right_id="left_id", relation="relation")
    return pl.concat([gold, turned]).filter(relation="exact")


def _by_node(labels: pl.DataFrame, lexicons: list[Lexicon]) -> pl.DataFrame:
    for end, one in zip(IDS, lexicons, strict=True):
        nodes = one.senses.select(ID.alias(end), node=NODE)
        labels = labels.join(nodes, end).with_columns(pl.col("node").alias(end)).drop("node")
    return labels.sort("relation", *IDS).unique(IDS, keep="first", maintain_order=True)[[*GOLD]]


def _sample(whole: Lexicon, wanted: pl.Series) -> Lexicon:
    nodes = whole.senses.select(NODE).to_series()
    chosen = (lot(nodes) < OTHERS / nodes.n_unique()) | nodes.is_in(wanted.implode())
    return replace(whole, senses=whole.senses.filter(chosen))
