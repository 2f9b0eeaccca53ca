"""Ways to turn labelled dictionaries into other kinds that users bring, such that the new labels
follow from the old. Each takes candidates and a source of randomness, and returns candidates."""

from dataclasses import replace
from string import ascii_letters

import numpy as np
import polars as pl
from numpy.random import Generator

from glosslink.data.candidates import IDS, SIDES, Candidates, Marks
from glosslink.data.lexicon import Lexicon
from glosslink.features.constants import STOCK_MEANINGS

TEXTS = ("definition", "example", "labels")
CIPHER = "cipher"  # the name of an `enciphered` dictionary, which the encoder is not given
UNRELATED_SHARE = 0.45  # see `with_unrelated`
PADDING = 30, 30_000  # the fewest and the most unpaired senses that an extract keeps


def extract(data: Candidates, pairs: pl.DataFrame, random: Generator) -> Candidates:
    """Smaller dictionaries, with the senses of these pairs. Some others come too: as text to learn
    vectors from, and as unrelated senses for `with_unrelated`."""

    def part(lexicon: Lexicon, ids: pl.Series) -> Lexicon:
        senses = lexicon.senses
        own = senses["id"].is_in(ids.implode())
        padding = np.clip(len(ids) * np.exp(random.uniform(-3, 4)), *PADDING)
        others = random.random(len(senses)) < padding / len(senses)
        return replace(lexicon, senses=senses.filter(own | pl.Series(others)))

    left, right = (part(side, pairs[i]) for side, i in zip(_sides(data), IDS, strict=True))
    return Candidates(pairs, left, right)


def without_context(data: Candidates, random: Generator) -> Candidates:
    """Without examples and synonyms, and perhaps without parts of speech."""
    names = ["example", "concept", *(["pos"] if random.random() < 0.3 else [])]
    blank = dict.fromkeys(names, pl.lit(""))
    return _with_senses(data, *(side.senses.with_columns(**blank) for side in _sides(data)))


def enciphered(data: Candidates, random: Generator) -> Candidates:
    """With Cyrillic letters for the Latin ones, which makes it an unknown language."""
    letters = [*ascii_letters], [*"абвгдежзийклмнопрстуфхцчшщАБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩ"]
    key, texts = (pl.col(c).str.replace_many(*letters) for c in ("key", ["headword", *TEXTS]))
    changed = Candidates(data.pairs.with_columns(key), replace(data.left, name=CIPHER), data.right)
    return _with_senses(changed, *(side.senses.with_columns(key, texts) for side in _sides(data)))


def shortened(data: Candidates, random: Generator) -> Candidates:
    """With only the first few words of each definition. Only the label `none` still holds."""
    start = pl.col("definition").str.split(" ").list.head(int(random.integers(2, 4))).list.join(" ")
    data = _with_senses(data, *(side.senses.with_columns(start) for side in _sides(data)))
    differ = pl.col("left_definition") != pl.col("right_definition")
    kept = pl.when(pl.col("label") == "none", differ)
    return replace(data, pairs=data.pairs.with_columns(label=kept.then("label")))


def misfiled(data: Candidates, random: Generator) -> Candidates:
    """With the entries under other headwords. It shows that two definitions can agree, though
    neither seems to fit its headword."""
    own, others = data.pairs["key"].unique().sort(), data.left.senses["key"]
    key = pl.col("key").replace(own, others[random.integers(len(others), size=len(own))])
    changed = replace(data, pairs=data.pairs.with_columns(key))
    return _with_senses(changed, *(side.senses.with_columns(key) for side in _sides(data)))


def thinned(data: Candidates, random: Generator) -> Candidates:
    """Without some share of the senses. It shows that two senses left over need not be a link."""
    pairs, rate = data.pairs, random.uniform(0, 0.7)
    for side in IDS:
        pairs = pairs.filter(~pl.col(side).is_in(_sample(pairs[side], rate, random)))
    return replace(data, pairs=pairs) if len(pairs) else data


def selective(data: Candidates, random: Generator, side: int | None = None) -> Candidates:
    """One side leaves senses out, as a glossary does. It keeps an entry's first, one at random, or
    a few; perhaps only of the words that have several."""
    side = int(random.integers(2)) if side is None else side
    own, pairs = IDS[side], data.pairs.with_columns(place=data.rows[side])
    if random.random() < 0.5:
        senses = pl.col(own).n_unique().over("entry")
        pairs = pairs.filter(senses >= senses.max().clip(upper_bound=2))
    draws = random.random(len(_sides(data)[side].senses))[pairs["place"]]
    order = pl.col("place") if random.random() < 0.5 else pl.lit(draws)
    kept = order == order.min().over("entry")
    if random.random() < 0.4:
        kept |= pl.lit(draws) < random.uniform(0.1, 0.35)
    return replace(data, pairs=pairs.filter(kept).drop("place"))


def with_stock_phrase(data: Candidates, random: Generator) -> Candidates:
    """Some senses of both sides have the same stand-in for a definition, which links nothing."""
    words = data.pairs["left_definition"][int(random.integers(len(data.pairs)))].split()
    text = " ".join(words[: random.integers(1, 8)])
    drawn = _sample(data.pairs["key"], random.uniform(0.15, 0.7), random)
    ends = data.pairs.filter(pl.col("key").is_in(drawn))
    ends = ends.unique("key", keep="first", maintain_order=True)
    if len(ends) < STOCK_MEANINGS[0]:
        return data
    senses, lost = [], pl.lit(False)
    for lexicon, end in zip(_sides(data), IDS, strict=True):
        ids = ends[end].implode()
        written = pl.when(pl.col("id").is_in(ids)).then(pl.lit(text)).otherwise("definition")
        senses.append(lexicon.senses.with_columns(definition=written, concept=pl.lit("")))
        lost |= pl.col(end).is_in(ids)
    return _with_senses(_labelled(data, lost, "none"), *senses)


def lone(data: Candidates, random: Generator, unlinked: float | None = None) -> Candidates:
    """One pair of each entry: a link if possible, but no link in an `unlinked` share of them."""
    unlinked = random.random() ** 2 if unlinked is None else unlinked
    pairs = data.pairs.with_columns(draw=random.random(len(data.pairs)))
    wanted = (pl.col("draw").first().over("entry") < unlinked) == (pl.col("label") == "none")
    pairs = pairs.with_columns(wanted=wanted, draw=random.random(len(pairs)))
    pairs = pairs.sort("wanted", "draw").unique("entry", keep="last", maintain_order=True)
    return replace(data, pairs=pairs.drop("wanted", "draw"))


def with_unrelated(data: Candidates, random: Generator, rate: float | None = None) -> Candidates:
    """A share of one side's senses get the texts of another headword's sense, and lose their links.

    However few lone pairs that changes, they weigh as if `UNRELATED_SHARE` of them had changed.
    Otherwise the trees would link a pair without any evidence, wherever most others are links.
    """
    side, senses = random.integers(2), [lexicon.senses for lexicon in _sides(data)]
    rate = random.choice([0.1, 0.25, 0.6, 1, 1]) if rate is None else rate
    own = (
        senses[side]
        .sort("pos", maintain_order=True)
        .with_columns(draw=random.random(len(senses[side])))
    )
    other = pl.col(*TEXTS, "key").sort_by("draw").over("pos").name.prefix("other_")
    own = own.with_columns(other)
    lost = pl.col("id").is_in(_sample(data.pairs[IDS[side]], rate, random))
    own = own.with_columns(lost=lost & (pl.col("other_key") != pl.col("key")))
    senses[side] = own.with_columns(
        *(pl.when("lost").then(f"other_{name}").otherwise(name).alias(name) for name in TEXTS),
        concept=pl.when("lost").then(pl.lit("")).otherwise("concept"),
    )[senses[side].columns]
    unrelated = pl.col(IDS[side]).is_in(own.filter("lost")["id"].implode())
    factor = pl.when(unrelated, pl.len().over("entry") == 1).then(max(UNRELATED_SHARE / rate, 1.0))
    pairs = data.pairs.with_columns(weight=Marks(data.pairs).weight * factor.otherwise(1))
    return _with_senses(_labelled(replace(data, pairs=pairs), unrelated, "none"), *senses)


def coarser(data: Candidates, random: Generator) -> Candidates:
    """Some senses of one side are merged. A sense with several links is then wider than each."""
    side, senses = random.integers(2), [lexicon.senses for lexicon in _sides(data)]
    own, other, label = IDS[side], IDS[1 - side], pl.col("label")
    groups = data.pairs.select("entry", id=own).unique("id", keep="first", maintain_order=True)
    draw = pl.lit(random.random(len(groups))) * pl.len().over("entry") * random.uniform(0.25, 0.6)
    groups = groups.with_columns(group=draw.floor())
    groups = groups.select("id", into=pl.col("id").first().over("entry", "group"))
    joined = (
        groups.join(senses[side], "id", maintain_order="left")
        .group_by(id="into")
        .agg(pl.col("definition").str.head(150).str.strip_chars_end(". ").str.join("; "))
    )
    senses[side] = senses[side].update(joined, "id")
    pairs = data.pairs.with_columns(pl.col(own).replace(groups["id"], groups["into"]))
    pairs = pairs.sort("entry", label == "none", maintain_order=True)
    pairs = pairs.unique(["entry", *IDS], keep="first", maintain_order=True)
    linked = label != "none"
    wider = linked & (linked.sum().over(own) > 1) & (linked.sum().over(other) == 1)
    changed = _labelled(replace(data, pairs=pairs), wider, ("broader", "narrower")[side])
    return _with_senses(changed, *senses)


def copied(data: Candidates, random: Generator) -> Candidates:
    """One side against a copy of itself."""
    side = random.integers(2)
    lexicon = _sides(data)[side]
    ends = data.pairs.select(
        "entry", "key", "headword", "pos", id=IDS[side], definition=f"{SIDES[side]}_definition"
    )
    ends = ends.unique(["entry", "definition"], keep="first", maintain_order=True)
    pairs = ends.join(ends.select("entry", right_id="id"), "entry", maintain_order="left_right")
    same = pl.col("left_id") == pl.col("right_id")
    pairs = pairs.rename({"id": "left_id"}).drop("definition")
    pairs = pairs.with_columns(label=pl.when(same).then(pl.lit("exact")).otherwise(pl.lit("none")))
    return _with_senses(Candidates(pairs, lexicon, lexicon), lexicon.senses, lexicon.senses)


def with_wider(data: Candidates, random: Generator) -> Candidates:
    """A copy in which some entries of one side have a further sense, made of two words of another.
    Like "a boat" beside "a small boat for fishing", it is wider than that one's copy."""
    data, side = copied(data, random), random.integers(2)
    own, other, senses = IDS[side], IDS[1 - side], [lexicon.senses for lexicon in _sides(data)]
    words = pl.col(f"{SIDES[side]}_definition").str.split(" ")
    links = data.pairs.filter(pl.col("label") == "exact", words.list.len() >= 6)
    links = links.unique("entry", keep="first", maintain_order=True)
    links = links.filter(random.random(len(links)) < 0.6)
    longest = words.list.slice(1, 4).list.eval(pl.element().sort_by(pl.element().str.len_chars()))
    short = links.select(id=own, definition=words.list.first() + " " + longest.list.last())
    new = senses[side].join(short, "id", "semi").update(short, "id")
    blank = dict.fromkeys(("example", "concept"), pl.lit(""))
    senses[side] = pl.concat([senses[side], new.with_columns(id=pl.col("id") + "+", **blank)])
    wider = pl.when(pl.col(own) == pl.col(other)).then(pl.lit(("broader", "narrower")[side]))
    pairs = data.pairs.join(links, own, "semi", maintain_order="left").with_columns(label=wider)
    pairs = pl.concat([data.pairs, pairs.with_columns(pl.col(own) + "+")])
    return _with_senses(replace(data, pairs=pairs.sort("entry", maintain_order=True)), *senses)


def borrowed(data: Candidates, random: Generator) -> Candidates:
    """Some linked senses have their partner's very words, which makes that link exact. What else
    they are linked to is then unknown."""
    side, senses = random.integers(2), [lexicon.senses for lexicon in _sides(data)]
    own, other = IDS[side], IDS[1 - side]
    links = data.pairs.filter(pl.col("label") != "none")
    links = links.filter(random.random(len(links)) < random.uniform(0.1, 0.6))
    for end in IDS:
        links = links.unique(end, keep="first", maintain_order=True)
    texts = links.select(id=own, definition=f"{SIDES[1 - side]}_definition")
    senses[side] = senses[side].update(texts, "id")
    source = pl.col(own).replace_strict(links[own], links[other], default=None)
    copy = pl.when(source == pl.col(other)).then(pl.lit("exact"))
    label = pl.when(source.is_null()).then("label").otherwise(copy)
    return _with_senses(replace(data, pairs=data.pairs.with_columns(label=label)), *senses)


def _sides(data: Candidates) -> tuple[Lexicon, Lexicon]:
    return data.left, data.right


def _sample(ids: pl.Series, share: float, random: Generator) -> pl.Series:
    ids = ids.unique().sort()
    return ids.filter(random.random(len(ids)) < share).implode()


def _labelled(data: Candidates, where: pl.Expr, label: str) -> Candidates:
    """With this label `where` a pair had one. A pair without a label stays so."""
    new = pl.when(where & pl.col("label").is_not_null()).then(pl.lit(label)).otherwise("label")
    return replace(data, pairs=data.pairs.with_columns(label=new))


def _with_senses(data: Candidates, left: pl.DataFrame, right: pl.DataFrame) -> Candidates:
    """With these senses in place of the dictionaries' own."""
    found = Candidates(
        data.pairs, replace(data.left, senses=left), replace(data.right, senses=right)
    )
    return replace(found, pairs=data.pairs.with_columns(found.definitions()))
