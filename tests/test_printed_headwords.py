"""Headwords as dictionaries and terminologies print them."""

import polars as pl
import pytest

import glosslink
from glosslink import api
from glosslink.data import spellings
from glosslink.pipeline import run as pipeline

# Each is a left and a right headword, and perhaps their language.
SAME = """
Fever, Scarlet | scarlet fever
Leukemia, Myeloid, Acute | acute myeloid leukemia
Arthritis, Juvenile, Rheumatoid | juvenile rheumatoid arthritis
Diabetes, Type II (E11) | type 2 diabetes
Microphthalmia, Lenz type | microphthalmia Lenz type
Carnaval, Airs de | airs de carnaval
Amour, Chants d' | chants d'amour | fr
Hague, The | The Hague
Havre, Le | Le Havre | fr
Disease, Crohn's | Crohn disease
der Mast | Mast
die Welle | Welle, die | de
Ruder, das² | Ruder
Haus, das; -es, Häuser | Haus
der Kahn, die Kähne | Kahn, m.
het anker | anker
kade, de | kade (de) | nl
l’écluse | écluse
La voile | voile
il faro | faro
i remi | remi
el puerto | puerto
ett skepp | skepp
en brygga | brygga
a vela | vela | pt
en hamn | hamn | sv
το πλοίο | πλοίο
λόγος, -ου, ὁ | λόγος
θρίξ, τριχός, ἡ | θρίξ | grc
rosa, -ae, f. | rosa
mensa, ae | mensa
nauta -ae m. | nauta
iter, itineris, n. | iter
pes, pedis | pes
amō, amāre, amāvī, amātum | amo | la
fero, ferre, tuli, latum | fero
sum, esse, fui | sum | la
bonus, a, um | bonus, -a, -um
gehen, ging, gegangen | gehen
heureux, euse | heureux
ABONDANT, ANTE | abondant
acteur, trice | acteur
bello/a | bello
niño, ña | niño
дом, -а, м. | дом
Boot {n} | Boot
Kompass m | Kompass
Cataract (H25-H28) | cataract
Asthma [J45.9] | Asthma (493.9)
Marfan syndrome (OMIM:154700) | Marfan syndrome
J43 Emphysema | emphysema
Growing of rice (01.12) | growing of rice
catalase (EC 1.11.1.6) | catalase
Gout (M10) | gout
A00-A09 intestinal infections | intestinal infections
Cholera, A00 | 001.0 Cholera
Graves' disease | Graves disease
parkinson’s disease | Parkinsons disease
factor X | factor 10
collagen type i | collagen type 1
Typ-II-Diabetes | Typ-2-Diabetes | de
stage IIIb | stage 3B
photosystem II | photosystem 2
Henry Ⅷ | Henry 8
Louis XIV | Louis 14
World War I | World War 1
NF-κB | NF-kappa B
TNF-α | TNF alpha
γ-Strahlung | Gammastrahlung | de
particella α | particella alfa | it
β-bloquant | bêtabloquant | fr
ω-3 | omega-3
"""
DIFFERENT = """
Fever, Scarlet | fever
acid, ascorbic | acid
cancer, bone | cancer
anemia, aplastic, acquired | anemia
House, Boat | houseboat
The Hague | Hague
Hague, The | Hague
La Paz | paz | es
Den Haag | Haag | nl
die casting | casting
a lot | lot
en route | route
de suite | suite | fr
der See | die See
Band, das; -es | Band, der
Haus, das; -es, Häuser | das
vitamin B12 | vitamin
B12 deficiency | deficiency
influenza (H1N1) | influenza
uranium (235) | uranium (238)
Treaty of Paris (1783) | Treaty of Paris (1815)
IEEE 802.11 | IEEE
let's go | let go
vitamin X | vitamin 10
trisomy X | trisomy 10
chromosome XX | chromosome 20
IV drip | 4 drip
factor VIII | factor 9
factor II | factor
α-helix | beta helix
μg | mug
"""


def cases(text):
    return [(*line.split(" | "), "")[:3] for line in text.strip().splitlines()]


def dictionary(headwords, language=""):
    senses = pl.DataFrame({"id": headwords, "headword": headwords})
    return senses.with_columns(definition=pl.lit("a meaning"), language=pl.lit(language))


def paired(left, right, language=""):
    sides = (dictionary([*side, "both"], language) for side in (left, right))
    pairs = pipeline.prepare(*sides, api.configure().config).pairs
    return set(pairs["left_id", "right_id"].rows()) - {("both", "both")}


@pytest.mark.parametrize("language", sorted({case[2] for case in cases(SAME)}))
def test_the_printed_forms_of_a_word_pair_up(language):
    pairs = {(left, right) for left, right, own in cases(SAME) if own == language}
    left, right = zip(*pairs, strict=True)
    assert paired(left, right, language) == pairs
    assert paired(right, left, language) == {pair[::-1] for pair in pairs}


@pytest.mark.parametrize(("left", "right", "language"), cases(DIFFERENT))
def test_different_words_stay_apart(left, right, language):
    assert not paired([left], [right], language)


def test_without_a_language_articles_count_only_where_they_are_a_habit():
    others = [f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    left, right = ["lo mein", "en dash"], ["mein", "dash"]
    assert not paired([*left, *others], right)
    assert paired(["la vela", *others], ["vela"], "it") == {("la vela", "vela")}


def test_a_sieve_lets_every_pair_through():
    left, right, _ = zip(*cases(SAME), strict=True)
    own, other = (spellings.hashes(pl.Series(side)) for side in (left, right))
    assert set(own.join(other, ["index", "hash"])["index"]) == set(range(len(left)))


def test_a_number_that_is_also_written_in_roman_numerals_is_no_homographs():
    roman, arabic = ["diabetes type I", "diabetes type II"], ["diabetes type 1", "diabetes type 2"]
    assert paired(roman, arabic) == set(zip(roman, arabic, strict=True))
    assert paired(["factor II"], ["factor", "factor 2"]) == {("factor II", "factor 2")}


def test_endings_join_the_plain_word_but_a_guess_gives_way_to_it():
    assert len(paired(["fort", "fort, e"], ["fort"])) == 2
    assert paired(["suite", "de suite"], ["suite"]) == {("suite", "suite")}


def test_sifting_merging_and_searching_find_the_same_pairs(folder, monkeypatch):
    pairs = {"Fever, Scarlet": "scarlet fever", "der Mast": "Mast", "factor II": "factor 2"}
    dictionary([*pairs, "Nerve, Optic", "stage II"]).write_csv("a.csv")
    dictionary([*pairs.values(), "stage"]).write_csv("b.csv")

    gaps = glosslink.merge(["a.csv", "b.csv"]).gaps("b")
    assert set(gaps.filter(~pl.col("has_headword"))["headword"]) == {"Nerve, Optic", "stage II"}

    project = glosslink.Project.create("p.glosslink", "a.csv", "b.csv")
    for left, right in pairs.items():
        assert project.entry(left).number == project.entry(right).number
    found = project.queue(glosslink.Filter(state="all", search="optic n")).entries
    assert [entry.headword for entry in found] == ["Nerve, Optic"]

    monkeypatch.setattr(glosslink.formats, "LARGE", 0)
    for files in (("a.csv", "b.csv"), ("b.csv", "a.csv")):
        links = glosslink.link(*files, threshold=0)
        assert links.left.sifted or links.right.sifted
        found = {frozenset((link.left_id, link.right_id)) for link in links}
        assert found == set(map(frozenset, pairs.items()))
