"""Damaged copies of WordNet, whose true links are known."""

from dataclasses import replace
from xml.sax.saxutils import escape, quoteattr

import polars as pl

import glosslink

WORDNET = "/usr/share/wordnet"
LETTERS = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}


def wordnet(*parts_of_speech):
    whole = glosslink.read(WORDNET)
    senses = whole.senses.with_columns(synset="concept")  # the truth, which copies keep apart
    return with_senses(whole, senses.filter(pl.col("pos").is_in(parts_of_speech or [*LETTERS])))


def with_senses(lexicon, senses):
    ids = pl.concat([senses["id"], senses["concept"]]).implode()
    relations = lexicon.relations.filter(pl.col("source").is_in(ids), pl.col("target").is_in(ids))
    return replace(lexicon, senses=senses, relations=relations)


def draws(values, rng):
    """A number from 0 to 1 for each distinct value."""
    index = values.rank("dense").to_numpy()
    return rng.random(len(index) + 1)[index]


def renamed(lexicon, rng):
    """New ids, and a new order."""
    old = pl.concat([lexicon.senses["id"], lexicon.senses["concept"]]).unique().sort()
    new = "copy-" + pl.Series(rng.permutation(len(old))).cast(pl.String)
    senses = lexicon.senses.with_columns(pl.col("id", "concept").replace(old, new))
    relations = lexicon.relations.with_columns(pl.col("source", "target").replace(old, new))
    return replace(lexicon, senses=senses.sort("id"), relations=relations.sort(pl.all()))


def without_relations(lexicon, share, rng):
    """All relations between two synsets go together, so no inverse gives a dropped one away."""
    senses = lexicon.senses
    ends = pl.col("source", "target").replace(senses["id"], senses["concept"])
    edge = lexicon.relations.select(pl.concat_list(ends).list.sort().list.join(" ")).to_series()
    return replace(lexicon, relations=lexicon.relations.filter(draws(edge, rng) >= share))


def without_senses(lexicon, share, rng):
    """Drop this share of the synsets, and then of the senses."""
    senses = lexicon.senses
    kept = (draws(senses["concept"], rng) >= share) & (draws(senses["id"], rng) >= share)
    return with_senses(lexicon, senses.filter(kept))


def garbled(lexicon, share, rng):
    """Replace this share of each definition's words with words drawn from all definitions."""
    word = pl.col("definition")
    words = lexicon.senses.unique("concept").sort("concept").select("concept", word.str.split(" "))
    words = words.explode("definition")
    others = words["definition"].gather(rng.permutation(len(words)))
    mixed = pl.when(pl.Series(rng.random(len(words)) < share)).then(others).otherwise(word)
    texts = words.with_columns(definition=mixed).group_by("concept").agg(word.str.join(" "))
    return replace(lexicon, senses=lexicon.senses.update(texts, on="concept"))


def changed(lexicon, **columns):
    return replace(lexicon, senses=lexicon.senses.with_columns(**columns))


def truth(pairs, left, right):
    """Whether each pair's two senses, or concepts, come from one synset."""
    synsets = []
    for ids, lexicon in ((pairs["left_id"], left), (pairs["right_id"], right)):
        known = lexicon.senses.unpivot(["id", "concept"], index="synset").unique("value")
        synsets.append(ids.replace_strict(known["value"], known["synset"]))
    return (synsets[0] == synsets[1]).to_numpy()


def write_lmf(lexicon, path):
    relations = {}
    for source, relation, target in lexicon.relations.iter_rows():
        relations.setdefault(source, []).append(f'relType="{relation}" target="{target}"')

    def related(own, kind):
        return "".join(f"<{kind}Relation {attributes}/>" for attributes in relations.get(own, ()))

    lines = ['<LexicalResource><Lexicon id="wn" label="WordNet" language="en" version="3.0">']
    entries = lexicon.senses.group_by("headword", "pos", maintain_order=True).agg("id", "concept")
    for number, (headword, pos, ids, concepts) in enumerate(entries.iter_rows()):
        lemma = f'<Lemma writtenForm={quoteattr(headword)} partOfSpeech="{LETTERS[pos]}"/>'
        senses = "".join(
            f'<Sense id="{own}" synset="{concept}">{related(own, "Sense")}</Sense>'
            for own, concept in zip(ids, concepts, strict=True)
        )
        lines.append(f'<LexicalEntry id="entry-{number}">{lemma}{senses}</LexicalEntry>')
    synsets = lexicon.senses.unique("concept", maintain_order=True)
    for concept, text in synsets["concept", "definition"].iter_rows():
        definition = f"<Definition>{escape(text)}</Definition>" if text else ""
        lines.append(f'<Synset id="{concept}">{definition}{related(concept, "Synset")}</Synset>')
    path.write_text("\n".join([*lines, "</Lexicon></LexicalResource>\n"]), "utf-8")
    return path
