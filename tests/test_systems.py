import gzip
import json
import os
import random
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import test_docs
import yaml
from conftest import ROOT
from polars.testing import assert_frame_equal
from test_text_features import CONCEPTNET

import glosslink
from glosslink import GlosslinkError, Model
from glosslink.data.labels import INVERSE
from glosslink.features.resources import vectors, word_relations
from glosslink.learning import datasets
from glosslink.learning.evaluation import comparison
from glosslink.models.config import Config
from glosslink.models.systems import SYSTEMS, components
from glosslink.scoring.svm.training import describe

PAIR = "harbour.csv", "pocket.ttl"
STRINGS = {"name": "feature.BasicString", "labelChar": True}
WEIGHTS = {"wordWeights": "models/idf", "ngramWeights": "models/ngidf"}
FEATURES = [STRINGS | WEIGHTS, {"name": "feature.WordEmbeddings", "embeddingPath": "vectors.vec"}]
DEFINITION = "http://www.w3.org/2004/02/skos/core#definition"
GREEDY = {"name": "matcher.Greedy", "constraint": {"name": "constraint.Bijective"}}
ONTOLEX = {
    "blocking": {"name": "blocking.OntoLex"},
    "lenses": [{"name": "lens.Label", "property": [DEFINITION], "id": "label"}],
    "textFeatures": FEATURES,
    "scorers": [{"name": "scorer.LibSVM", "modelFile": "models/default.libsvm"}],
    "matcher": GREEDY | {"name": "matcher.BeamSearch"},
}
AUTO = {
    "blocking": {"name": "blocking.Automatic"},
    "lenses": [],
    "textFeatures": FEATURES,
    "graphFeatures": [{"name": "graph.Automatic"}],
    "scorers": [{"name": "scorer.RAdLR"}],
    "matcher": GREEDY,
    "rescaler": "Percentile",
}
SERVER = {
    "blocking": {"name": "blocking.OntoLex"},
    "lenses": [{"name": "lens.OntoLex"}],
    "textFeatures": [{"name": "feature.BasicString"}],
    "scorers": [{"name": "scorer.Average"}],
    "matcher": GREEDY,
}


@pytest.fixture
def made_up(save, monkeypatch):
    """Pairs whose label shows in their words: a narrower sense has more of them."""
    monkeypatch.delenv("GLOSSLINK_RESOURCES", raising=False)
    draw = random.Random(0)
    words = ["".join(draw.choices("bcdfgklmprstvz", k=6)) for _ in range(300)]
    rows = []
    for entry in range(150):
        for label in ("exact", "broader", "none", "none"):
            left, others = draw.sample(words, 4), draw.sample(words, 6)
            right = {"exact": left[::-1], "broader": left + others}.get(
                label, others[: entry % 4 + 3]
            )
            rows.append(f"{words[entry]}\tnoun\t{' '.join(left)}\t{' '.join(right)}\t{label}\n")
    examples = " ".join(Path(name).read_text("utf-8") for name in (*PAIR, "pairs.tsv"))
    words += sorted(set(re.findall(r"\w+", examples.lower())))
    vectors.write("vectors.vec", words, np.random.default_rng(0).normal(size=(len(words), 50)))
    edges = word_relations.from_conceptnet(save("net.csv", CONCEPTNET), "en")
    word_relations.write(edges, "relations.parquet", "net.csv")
    return save("welsh.tsv", "".join(rows))


def test_every_system_is_valid_and_described():
    assert all(Config().updated(name).description for name in SYSTEMS)
    assert set(comparison.PLANS) <= set(SYSTEMS)


@pytest.mark.parametrize("system", ["voting", "word-overlap"])
def test_an_untrained_system_links_by_name(folder, system):
    links = glosslink.link(*PAIR, config=system)
    assert list(links) == list(glosslink.link(*PAIR, model=system))
    assert glosslink.evaluate([*PAIR, "gold.csv"], config=system).macro.f > 0.6


def test_features_vote_for_each_senses_best_pair(save):
    rows = [(a, b) for a in ("red fox", "blue jay") for b in ("red fox cub", "red kite")]
    name = save("a.tsv", "".join(f"w\tnoun\t{a}\t{b}\n" for a, b in rows))
    stage = {"name": "strings", "measures": ["jaccard", "suffix"], "units": ["words"]}

    def scores(**settings):
        config = {"scorer": {"name": "voting", "features": [stage], **settings}}
        return glosslink.classify(name, config=config)["confidence"].to_list()

    assert scores() == [0.5, 0.25, 0, 0]
    assert scores(rule="mean", weights={"definition.words.suffix": 0}) == [0.6667, 0.3333, 0, 0]
    assert scores(rule="mean", scale="percentile") == [1, 0.75, 0.5, 0.5]
    with pytest.raises(GlosslinkError, match="no feature is named 'dice'"):
        scores(weights={"dice": 2})


@pytest.mark.parametrize(
    ("system", "labels"),
    [
        ("naisc", {"exact", "broader", "none"}),
        ("elexis-svm", {"exact", "broader", "none"}),
        ("elexis-rbm", {"exact", "broader", "none"}),
        ("elexis-svm-binary", {"exact", "none"}),
        ("elexis-rbm-skos", {"exact", "broader"}),
    ],
)
def test_the_svms_learn_each_task(made_up, system, labels):
    found = glosslink.evaluate(made_up, config=system, split=True).pooled
    assert {label for label, score in found.labels.items() if score.gold} == labels
    assert found.accuracy > 0.9


def test_a_reversed_pair_has_the_inverse_label_and_the_same_fold(made_up):
    names, examples = describe(datasets.load(made_up), Config().updated("elexis-svm").scorer)
    given, turned = examples[np.arange(600)], examples[np.arange(600, 1200)]
    left, right = (names.index(f"definition.length.{side}") for side in ("left", "right"))
    assert (given.features[:, left] == turned.features[:, right]).all()
    assert (INVERSE[given.label] == turned.label).all()
    assert (given.fold == turned.fold).all()


def test_an_empty_definition_is_never_linked(save):
    name = save("a.tsv", "a\tnoun\tx y\tx\texact\na\tnoun\t\tz\tnone\n")
    found = glosslink.classify(name, model=glosslink.train(name, config="naisc-strings"))
    assert found["relation"].to_list() == ["exact", "none"]


def test_the_search_passes_over_bad_hyperparameters(made_up):
    def accuracy(*hidden):
        config = {"base": "elexis-svm", "scorer": {"hidden": hidden, "learning_rate": [1000]}}
        return glosslink.evaluate(made_up, config=config, split=True).macro.accuracy

    assert accuracy(1) < 0.9 < accuracy(1, 0, 2)


@pytest.mark.parametrize(("balanced", "mean"), [(False, 235 / 1411), (True, 0.35)])
def test_a_sample_keeps_the_share_of_links_unless_balanced(shared, balanced, mean):
    config = {"base": "naisc-strings", "scorer": {"sample": 400, "balanced": balanced}}
    path = shared / "mwsa/train/portuguese.tsv"
    found = glosslink.classify(path, model=glosslink.train(path, config=config))
    assert found["confidence"].mean() == pytest.approx(mean, abs=0.05)


def test_the_papers_configuration_reaches_its_figure(shared):
    path = shared / "mwsa/train/english_nuig.tsv"
    found = glosslink.evaluate(path, config="naisc-strings", folds=5).pooled
    assert found.f >= 0.6
    assert found.accuracy > found.labels["none"].gold / found.pairs


def test_a_stored_svm_scores_as_it_did_and_needs_no_scikit_learn(folder):
    stored = Path(__file__).parent / "stored/svm-1"
    without = "import sys; sys.modules['sklearn'] = None; from glosslink.cli import main; main()"

    def run(*arguments):
        command = [sys.executable, "-c", without, *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8")

    assert run("link", *PAIR, "--model", stored / "model", "-o", "links.csv").returncode == 0
    expected = pl.read_csv(stored / "links.csv")
    assert_frame_equal(pl.read_csv("links.csv")[expected.columns], expected, abs_tol=1e-3)
    assert "'.[train]'" in run("train", "pairs.tsv", "--config", "naisc-strings", "-o", "m").stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"config": "naisc"}, "needs training: run `glosslink train DATA --config naisc"),
        ({"model": "naisc"}, "needs training"),
        ({"config": "nasic"}, "no such file or system .*naisc"),
        ({"config": {"base": "a.toml"}}, "base: 'a.toml' is not one of"),
        ({"config": {"scorer": {"name": "os:system"}}}, "no stage is named 'os:system'"),
        (
            {"config": {"scorer": {"name": "voting", "features": [{"idff": True}]}}},
            r"unknown setting 'scorer.features.0.idff' \(known: .*idf",
        ),
        ({"config": ONTOLEX}, "default.libsvm is no glosslink model; make one"),
    ],
)
def test_what_cannot_run_says_why(folder, options, message):
    with pytest.raises(GlosslinkError, match=message):
        glosslink.link(*PAIR, **options)


def test_the_papers_listing_is_the_system_naisc(save, caplog):
    listing = ONTOLEX | {"matcher": {"name": "matcher.BeamSearch", "constraint": None}}
    printed = (
        yaml.safe_dump(listing) + "name: constraint.Taxonomic\ndescription: Two dictionaries\n"
    )
    ours, shipped = Config().updated(save("paper.yaml", printed)), Config().updated("naisc")
    assert (ours.scorer, ours.matcher) == (shipped.scorer, shipped.matcher)
    assert "idf weights come from the two dictionaries" in caplog.text


@pytest.mark.parametrize("settings", [ONTOLEX, AUTO, SERVER], ids=["ontolex", "auto", "server"])
def test_naiscs_own_configurations_link(made_up, save, cli, settings):
    name = save("naisc.json", json.dumps(settings))
    if settings is ONTOLEX:
        cli(f"train harbour.csv pocket.ttl gold.csv --config {name}")
        assert Model.load("models/default.libsvm").config.matcher.name == "beam"
    assert glosslink.link(*PAIR, config=name).to_polars()["left_id"].is_unique().all()
    if settings is not SERVER:  # which compares only headwords
        assert glosslink.evaluate([*PAIR, "gold.csv"], config=name).macro.f > 0.6


@pytest.mark.parametrize("name", components.COMPONENTS)
def test_each_of_naiscs_components_becomes_a_documented_stage(name):
    kind, component = name.partition(".")[0], {"name": name}
    if name == "blocking.Predefined":
        component["links"] = "gold.csv"
    lists = {
        "lens": "lenses",
        "feature": "textFeatures",
        "graph": "graphFeatures",
        "scorer": "scorers",
    }
    change = {lists[kind]: [component]} if kind in lists else {kind: component}
    if kind == "constraint":
        change = {"matcher": GREEDY | change}
    assert Config().updated(SERVER | change).scorer.features
    assert f"`{name}`" in (ROOT / "docs/research/systems.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"lense": []}, "unknown key 'lense'"),
        ({"textFeatures": [STRINGS | {"labelchar": 1}]}, "'labelchar' in feature.BasicString"),
        ({"scorers": [{"name": "scorer.Command", "command": "ls"}]}, "'scorer.Command' is not"),
        ({"graphFeatures": [{"name": "graph.PPR", "alpha": 0.1}]}, "unknown key 'alpha'"),
        ({"textFeatures": [{"name": "feature.WordNet"}]}, "'feature.WordNet' is not supported"),
        ({"textFeatures": [STRINGS | {"features": ["lsc"]}]}, "'lsc' is not supported"),
        ({"scorers": [{"name": "scorer.Average", "weights": [1, 2]}]}, "weights in scorer.Average"),
        ({"scorers": []}, "expected one scorer"),
        ({"lenses": "lens.Label"}, "lenses: expected a list"),
        ({"matcher": GREEDY | {"constraint": None}}, "expected a constraint"),
        ({"matcher": GREEDY | {"threshold": 7}}, "matcher.threshold"),
        ({"rescaler": "MinMax"}, "'MinMax' is not supported"),
    ],
)
def test_faults_in_naiscs_files_are_named(save, change, message):
    with pytest.raises(GlosslinkError, match=f"^a.json: .*{message}"):
        Config().updated(save("a.json", json.dumps(SERVER | change)))


@pytest.mark.parametrize("text", ["a: !!python/name:os.getcwd", "a: &a [1]\nb: *a", "a: [", "- a"])
def test_yaml_is_plain_data(save, text):
    with pytest.raises(GlosslinkError, match=r"^a\.yaml: expected"):
        Config().updated(save("a.yaml", text))


def test_a_comparison_keeps_its_results_until_their_settings_change(made_up, save, folder):
    (folder / "welsh").mkdir()
    Path("vectors.vec").rename("welsh/vectors.vec")
    mine = save("mine.toml", 'base = "voting"')
    comparison.run(made_up, "results", [mine, "elexis-svm-skos"])
    skos, first = comparison.results("results")
    assert (skos.system, first.system, first.language) == ("elexis-svm-skos", "mine", "welsh")
    assert 80 < first.pairs < 160
    assert re.search(r"^\d\. SKOS task", comparison.markdown([skos]), re.M)
    comparison.run(made_up, "results", [mine])
    assert comparison.results("results") == [skos, first]
    comparison.run(made_up, "results", [save(mine, 'base = "voting"\nmatcher.threshold = 0')])
    assert comparison.results("results")[1].scores.precision == 0.5
    with pytest.raises(GlosslinkError, match="no data for irish"):
        comparison.run(made_up, "results", [mine], ["irish"])


def test_the_page_of_systems_runs(made_up, save, folder):
    save("conceptnet-assertions-5.7.0.csv.gz", gzip.compress(CONCEPTNET.encode()))
    test_docs.test_examples_run("docs/research/systems.md", folder)


def test_a_users_stage_runs_as_an_object_and_by_entry_point(folder, save, monkeypatch):
    page = (ROOT / "docs/how-to/extend.md").read_text("utf-8")
    project = tomllib.loads(re.search(r"# pyproject.toml\n(.*?)```", page, re.S)[1])["project"]
    ((group, points),) = project["entry-points"].items()
    (folder / "endings-1.0.dist-info").mkdir()  # what installing the package leaves
    save("endings-1.0.dist-info/METADATA", "Name: endings\nVersion: 1.0\n")
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in points.items())]
    save("endings-1.0.dist-info/entry_points.txt", "\n".join(lines))
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    test_docs.test_examples_run("docs/how-to/extend.md", folder)
    assert "same_ending" in np.load("with-endings/svm.npz")["names"]


def test_the_page_of_the_comparison_runs(folder):
    test_docs.test_examples_run("docs/research/comparison.md", folder)
    assert [result.system for result in comparison.results("results")] == ["word-overlap", "voting"]
