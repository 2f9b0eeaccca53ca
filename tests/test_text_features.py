import gzip
import json
from collections import Counter
from math import log
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import polars as pl
import pytest
from conftest import require
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import JaroWinkler, LCSseq, Levenshtein, Prefix

import glosslink
from glosslink import GlosslinkError
from glosslink.data.candidates import Candidates
from glosslink.data.lexicon import Lexicon
from glosslink.features.resources import vectors, word_relations
from glosslink.features.stage import FeatureStage
from glosslink.pipeline import run as pipeline

GLOVE = "the 1 1 0\nDog 9 9 9\ndog 1 0 0\nHound 0.8 0.6 0\n. . . 1 2 3\ncat 0 0 1\n"


@pytest.fixture(autouse=True)
def local_resources(monkeypatch):
    monkeypatch.delenv("GLOSSLINK_RESOURCES", raising=False)


def measured(pairs, pos="noun", **stage):
    """The features of some pairs of definitions, three to an entry."""
    table = pl.DataFrame(pairs, ["left_definition", "right_definition"], orient="row")
    ids = pl.int_range(pl.len()).cast(pl.String)
    table = table.with_columns(
        entry=pl.int_range(pl.len()) // 3,
        key=pl.lit("w"),
        pos=pl.lit(pos),
        left_id=ids,
        right_id=ids,
    )
    lexicons = (
        Lexicon(
            side, "", table.select(id=ids, definition=f"{side}_definition", language=pl.lit("")), 1
        )
        for side in ("left", "right")
    )
    found = FeatureStage.model_validate(stage).extract(Candidates(table, *lexicons))
    return {name.removeprefix("definition."): values for name, values in found.items()}


def assertion(relation, start, end, weight):
    facts = json.dumps({"surfaceText": 'a "quote', "weight": weight})
    return f"/a/[/r/{relation}/,{start}/,{end}/]\t/r/{relation}\t{start}\t{end}\t{facts}\n"


CONCEPTNET = "".join(
    [
        assertion("IsA", "/c/en/dog/n/wn/animal", "/c/en/animal", 2),
        assertion("IsA", "/c/en/dog", "/c/en/animal/n", 1.5),
        assertion("IsA", "/c/en/dog", "/c/en/hot_dog", 1),
        assertion("Synonym", "/c/en/big", "/c/en/large", 1),
        assertion("Synonym", "/c/de/big", "/c/de/large", 7),
        assertion("Synonym", "/c/en/big", "/c/fr/large", 7),
        assertion("RelatedTo", "/c/en/the", "/c/en/an", 3),
        assertion("AtLocation", "/c/en/dog", "/c/en/animal", 7),
        assertion("ExternalURL", "/c/en/dog", "http://example.org/dog", 1),
    ]
)


def by_definition(left, right):
    """Section 3.1 for one pair, as the paper words it."""
    found = {}
    words = left.split(), right.split()
    for unit, (a, b), longest in (("words", words, 3), ("characters", (left, right), 5)):
        mean, both = (len(a) + len(b)) / 2, len(set(a) & set(b))
        own = {
            "subsequence": LCSseq.similarity(a, b) / mean,
            "prefix": Prefix.similarity(a, b) / mean,
            "suffix": Prefix.similarity(a[::-1], b[::-1]) / mean,
            "jaccard": both / len(set(a) | set(b)),
            "dice": 2 * both / (len(set(a)) + len(set(b))),
            "containment": both / min(len(set(a)), len(set(b))),
            "length_ratio": 1 - min(len(a), len(b)) / max(len(a), len(b)),
            "jaro_winkler": JaroWinkler.similarity(a, b),
            "levenshtein": Levenshtein.normalized_similarity(a, b),
        }
        for n in range(1, longest + 1):
            x, y = (Counter(tuple(s[i : i + n]) for i in range(len(s) - n + 1)) for s in (a, b))
            own[f"{n}grams"] = 2 * (x & y).total() / max(x.total() + y.total(), 1)
        found |= {f"{unit}.{name}": value for name, value in own.items()}
    sizes = [np.mean(list(map(len, text))) for text in words]
    found["word_length_ratio"] = 1 - min(sizes) / max(sizes)
    for name, metric in (("jaro_winkler", JaroWinkler), ("levenshtein", Levenshtein)):
        for side, (a, b) in (("left", words), ("right", words[::-1])):
            best = [max(metric.normalized_similarity(s, t) for t in b) for s in a]
            found[f"monge_elkan.{name}.{side}"] = np.mean(best)
    return found


texts = st.lists(st.text("abż", min_size=1, max_size=3), max_size=6).map(" ".join)


@settings(max_examples=25)
@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=12), st.sampled_from([1, 9]))
def test_string_features_follow_their_definitions(pairs, copies):
    pairs *= copies  # enough for several tiles
    found = measured(pairs, name="strings")
    for row, (left, right) in enumerate(pairs):
        expected = by_definition(left, right) if left and right else dict.fromkeys(found, 0)
        assert {name: found[name][row] for name in expected} == pytest.approx(expected, abs=1e-5)


def test_negation_and_numbers_must_agree():
    pairs = [
        ("not of the 12 hours", "never in 12 days"),
        ("not of the 12 hours", "of the 24 hours"),
        ("of the 12 hours", "of the day"),
    ]
    found = measured(pairs, name="strings", measures=["negation", "numbers"])
    assert {name: list(values) for name, values in found.items()} == {
        "negation": [1, 0, 1],
        "numbers": [1, 0, 1],
    }
    portuguese = [("que vive no mar com os outros", "que não vive em terra")]
    assert measured(portuguese, name="strings")["negation"] == [0]


def test_idf_weighs_a_rare_word_above_a_common_one():
    pairs = [("a dog", "a cat"), ("a hen", "one hen")]
    found = measured(pairs, name="strings", measures=["jaccard"], units=["words"], idf=True)
    once, twice, thrice = (log(5 / (texts + 0.5)) for texts in (1, 2, 3))
    expected = [thrice / (thrice + 2 * once), twice / (twice + thrice + once)]
    assert found["words.jaccard"] == pytest.approx(expected)


@pytest.mark.parametrize("name", ["glove.txt", "fast.vec", "fast.vec.gz", "all.zip#glove.txt"])
def test_vectors_are_read_as_published(save, name):
    fasttext = ("6 3\n" + GLOVE).replace("\n", " \n")
    save("fast.vec", fasttext)
    save("fast.vec.gz", gzip.compress(fasttext.encode()))
    with ZipFile("all.zip", "w") as archive:
        archive.write(save("glove.txt", GLOVE))
        archive.write("fast.vec")
    found = vectors.read(name, ["dog", "hound", "emu", "."])
    assert found == pytest.approx(np.array([[1, 0, 0], [0.8, 0.6, 0], [0, 0, 0], [0, 0, 0]]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no such file.*glosslink resource vectors"),
        ("cat 1 2\ndog 1\n", "line 2: expected a word and 2 number"),
        ("dog nan 1\n", "line 1"),
        ("2 300\n", "no word vectors"),
        ("hund 1 2\n", "check its language"),
        (b"\xba\x16O/\x0c\0\0\0" + bytes(range(256)) * 9, "not .bin"),
    ],
)
def test_bad_vectors_are_refused(save, content, message):
    if content:
        save("vectors.vec", content)
    with pytest.raises(GlosslinkError, match=message):
        vectors.read("vectors.vec", ["dog"])


def test_vector_features_match_a_worked_example(save):
    save("vectors.vec", GLOVE)
    pairs = [("dog cat", "hound"), ("the dog", "the cat"), ("emu", "emu"), ("of the", "")]
    found = measured(pairs, name="vector-alignment")
    first = {name.removeprefix("alignment."): values[0] for name, values in found.items()}
    expected = {
        **{"precision.left": 0.5, "precision.right": 1, "precision": 2 / 3},
        **{"best^1.left": 0.4, "best^2.right": 0.64, "norm2.right": 0.32**0.5},
        "density": 1 - (log(0.64) + log(1e-6)) / 2 / log(1e-6),
    }
    assert {name: first[name] for name in expected} == pytest.approx(expected, abs=1e-3)
    assert list(found["alignment.best^1.left"][2:]) == [1, 0]
    means = measured(pairs, name="vector-mean")
    assert means["mean_vector"] == pytest.approx([0.8 / 2**0.5, 3 / 15**0.5, 0, 0], abs=1e-5)
    assert means["mean_vector.content"][1] == 0


def test_naiscs_vector_features_follow_its_formulas(save):
    words = {"ash": (1, 0), "elm": (-0.96, 0.28), "fir": (0, 1), "oak": (0.6, 0.8), "yew": (-1, 0)}
    save("vectors.vec", "".join(f"{word} {x} {y}\n" for word, (x, y) in words.items()))
    pairs = [("ash elm", "oak fir yew"), ("yew", "ash oak"), ("fir oak ash", "elm")]
    found = measured(pairs, name="vector-alignment.v2")
    for row, texts in enumerate(pairs):
        left, right = (np.array([words[word] for word in text.split()]) for text in texts)
        c = (left @ right.T).round(9)
        fp, bp = ((m.max(axis=1) > m.sum(axis=1) / 2).mean() for m in (abs(c), abs(c).T))
        expected = {"fp": fp, "bp": bp, "ham": 2 * fp * bp / (fp + bp)}
        expected["max"] = c.max(axis=1).clip(0).mean()
        for name, p in {"max2": 2, "max.5": 0.2, "max.1": 0.1}.items():
            expected[name] = (abs(c).max(axis=1) ** p).mean() ** (1 / p)
        expected |= {f"collp{p}": ((c**p).mean(axis=1) ** (1 / p)).mean() for p in (2, 10)}
        expected["Hg"] = np.log(np.where(c == 0, 1e-9, c * c)).mean()
        ours = {name.removeprefix("alignment."): values[row] for name, values in found.items()}
        assert ours == pytest.approx(expected, abs=1e-4)


def test_exported_vectors_put_synonyms_together(folder):
    words = ["ship", "boat", "apple", "pear", "run", "sprint", "angry", "furious"]
    vectors.write(
        "v.vec", words, vectors.encode(words, "sentence-transformers/all-MiniLM-L6-v2", 7)
    )
    found = vectors.read("v.vec", words)
    assert found.shape == (8, 7)
    assert list((found @ found.T - 2 * np.eye(8)).argmax(axis=1)) == [1, 0, 3, 2, 5, 4, 7, 6]


def test_table_1_matches_a_worked_example(save, cli):
    cli(f"resource relations {save('net.csv.gz', gzip.compress(CONCEPTNET.encode()))}")
    pairs = [("the big dog", "an large animal"), ("an large animal", "the big dog")]
    found = {n: list(v) for n, v in measured(pairs, name="word-relations").items() if v.any()}
    assert found.pop("synonymy") == [1, 1]
    assert found.pop("relatedness") == [3, 3]
    assert found.pop("hypernymy") == found.pop("hypernymy.content") == [3.5, 0]
    assert found.pop("hyponymy") == found.pop("hyponymy.content") == [0, 3.5]
    assert found.keys() <= {"synonymy.content"}
    lengths = measured([("the dog of a shepherd", "an animal")], name="lengths")
    assert [values[0] for values in lengths.values()] == [5, 2, 2, 1]
    for tag, flag in (("Adj.", "pos.adjective"), ("", "pos.other")):
        assert [n for n, v in measured(pairs, tag, name="part-of-speech").items() if v[0]] == [flag]


def test_bad_relations_are_refused(save, cli):
    with pytest.raises(GlosslinkError, match="line 10: expected an assertion"):
        word_relations.from_conceptnet(save("cut.csv", CONCEPTNET + CONCEPTNET[:30]), "en")
    refusal = cli(f"resource relations {save('net.csv', CONCEPTNET)} --lang sv", status=1)
    assert "no relations between words of this language" in refusal.stderr
    for name in ("absent.parquet", "net.csv"):
        with pytest.raises(GlosslinkError, match="glosslink resource relations"):
            word_relations.read(name, pl.Series(["dog"]))


def test_a_stored_index_still_opens():
    stored = Path(__file__).parent / "stored/relations-1.parquet"
    found = word_relations.read(str(stored), pl.Series(["animal", "dog"]))
    assert found["hypernymy"].toarray().tolist() == [[0, 0], [3.5, 0]]


def test_wordnet_stands_in_for_conceptnet(cli):
    cli(f"resource relations {require(Path('/usr/share/wordnet'), 'install wordnet-base')}")
    pairs = [("dog", "canine"), ("hot", "cold"), ("pedal", "bicycle"), ("gelded", "emasculated")]
    found = measured(pairs, name="word-relations")
    for row, name in enumerate(["hypernymy", "antonymy", "meronymy", "synonymy"]):
        assert found[name][row] == 1
    assert found["hyponymy"][0] == 0


def test_lenses_see_any_property_and_several_at_once(save):
    note = "https://example.org/note"
    table = f"id,headword,definition,example,{note}\na,bank,a slope,we sat down,from Norse\n"
    graph = f"""@prefix o: <http://www.w3.org/ns/lemon/ontolex#> .
        @prefix s: <http://www.w3.org/2004/02/skos/core#> .
        <urn:e> a o:LexicalEntry; o:canonicalForm [o:writtenRep "bank"]; o:sense <urn:b> .
        <urn:b> s:definition "a firm"; s:example "we paid"; <{note}> "from Italian roots" ."""
    files = save("a.csv", table), save("b.ttl", graph)
    lenses = ["definition", "examples", "headword", "labels", note]
    stage = {"name": "strings", "lenses": lenses, "measures": ["dice"], "units": ["words"]}
    model = glosslink.Model.load(config={"scorer": {"name": "voting", "features": [stage]}})
    names, values = model.config.scorer.describe(pipeline.prepare(*files, model.config))
    assert names == [f"{lens}.words.dice" for lens in lenses]
    assert values[0] == pytest.approx([0.5, 0.4, 1, 0, 0.4])
    with pytest.raises(GlosslinkError, match=f"nothing for the lens '{note}'"):
        glosslink.classify("pairs.tsv", model=model)
