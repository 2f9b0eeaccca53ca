"""The neural scorers, with a small encoder from the hub."""

import json
import logging
import subprocess
import sys
import sysconfig
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import test_docs
import torch
from conftest import ROOT, require
from scipy.special import softmax

import glosslink
from glosslink import GlosslinkError
from glosslink.data.labels import NONE, label_codes
from glosslink.features.resources import vectors
from glosslink.learning import datasets
from glosslink.learning.evaluation import outcomes
from glosslink.models.config import Config
from glosslink.models.model import Model
from glosslink.pipeline import run as pipeline
from glosslink.scoring.neural import embeddings, fitting, glosses
from glosslink.scoring.neural.calibration import Calibration, best_threshold
from glosslink.scoring.neural.stages import FrozenEncoder, PairEncoder, Siamese
from glosslink.scoring.neural.tagging import Tagger

CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"  # learns from few pairs
STAGES = {
    "pair": PairEncoder(encoder=CROSS_ENCODER, frozen_layers=1, epochs=1, learning_rate=2e-4),
    "frozen": FrozenEncoder(encoder="sentence-transformers/all-MiniLM-L6-v2", pooling="mean"),
    "lstm": Siamese(vectors="", epochs=6),
    "attention": Siamese(vectors="", epochs=6, attention=True),
    "bidirectional": Siamese(vectors="", epochs=6, attention=True, bidirectional=True),
}
WORDS = "ship horse river stone bread music winter garden window doctor island letter forest candle"


def write_pairs(path, entries, seed):
    """Entries of two senses a side. Linked senses share two of their three words."""
    random, rows = np.random.default_rng(seed), []
    for entry in range(entries):
        senses = random.permutation(WORDS.split())[:8].reshape(2, 4)
        for i, j in np.ndindex(2, 2):
            left, right = " ".join(senses[i, :3]), " ".join(senses[j, 1:])
            rows.append(
                f"w{seed}x{entry}x\tnoun\t{left}\t{right}\t{'none' if i != j else 'exact'}\n"
            )
    path.write_text("".join(rows))
    return datasets.load(path)[0]


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    return write_pairs(tmp_path_factory.mktemp("pairs") / "seen.tsv", 60, 0)


@pytest.fixture(scope="module")
def unseen(tmp_path_factory):
    return write_pairs(tmp_path_factory.mktemp("pairs") / "unseen.tsv", 25, 1)


@pytest.fixture(scope="module")
def tagger():
    name = "en_core_web_sm"
    require(Path(sysconfig.get_path("purelib"), name), f"python -m spacy download {name}")
    return name


@pytest.fixture(scope="module", params=STAGES)
def model(request, seen):
    stage = STAGES[request.param]
    return Model(Config(scorer=stage), stage.fit([seen]))


def with_pairs(data, *columns, **named):
    return replace(data, pairs=data.pairs.with_columns(*columns, **named))


def test_it_learns_to_link_other_headwords(model, unseen):
    scores = model.scorer.score(unseen)
    linked = label_codes(unseen.pairs["label"]) != NONE
    assert np.mean((scores.confidence > 0.5) == linked) > 0.75
    assert (scores.relations[:, 0] == 1).all()  # training saw no other relation


def test_a_saved_model_is_data_and_scores_the_same(model, unseen, tmp_path):
    model.save(tmp_path / "model")
    assert {file.suffix for file in (tmp_path / "model").iterdir()} == {".json", ".safetensors"}
    loaded = Model.load(tmp_path / "model").scorer
    assert (loaded.score(unseen).confidence == model.scorer.score(unseen).confidence).all()


def test_a_score_does_not_depend_on_the_other_pairs(model, unseen):
    longer = (
        pl.when(pl.col("entry") % 2 == 0).then(pl.lit(" of zyxwv, and so on")).otherwise(pl.lit(""))
    )
    data = with_pairs(unseen, pl.col("left_definition") + longer)
    alone = model.scorer.score(replace(data, pairs=data.pairs[7:3:-1])).confidence
    assert alone == pytest.approx(model.scorer.score(data).confidence[7:3:-1], abs=2e-4)


def test_odd_definitions_are_scored(model, unseen):
    odd = ["", "...", "ship " * 5000, "[SEP] <date> 船 🐎"]
    data = with_pairs(replace(unseen, pairs=unseen.pairs[:4]), left_definition=pl.Series(odd))
    scores = model.scorer.score(data)
    assert scores.confidence[0] == 0
    assert np.isfinite(scores.confidence).all()
    assert model.scorer.score(replace(data, pairs=data.pairs.clear())).relations.shape == (0, 4)


def test_link_and_evaluate_use_it(model, unseen, folder):
    assert glosslink.evaluate(unseen.name, model=model).pooled.f > 0.7
    config = {"matcher": {"threshold": 0.001}}
    assert len(glosslink.link("harbour.csv", "pocket.ttl", model=model, config=config))


class Interrupt(logging.Handler):
    def __init__(self, step):
        super().__init__()
        self.step = step

    def emit(self, record):
        if record.getMessage() == f"Saved a checkpoint after step {self.step}":
            raise KeyboardInterrupt


@pytest.mark.parametrize("kind", ["pair", "attention"])
def test_a_resumed_run_ends_as_an_unbroken_one(kind, seen, tmp_path, caplog, monkeypatch):
    stage = STAGES[kind].model_copy(update={"epochs": 2, "batch_size": 64, "negatives": 0.5})
    if kind == "pair":
        stage = stage.model_copy(update={"frozen_layers": 6})
    unbroken = stage.fit([seen]).files()
    stage = stage.model_copy(update={"checkpoints": str(tmp_path), "checkpoint_seconds": 0})
    caplog.set_level(logging.INFO, "glosslink")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(logging.getLogger("glosslink"), "handlers", [Interrupt(4)])
        stage.fit([seen])
    caplog.clear()
    assert stage.fit([seen]).files() == unbroken
    assert "Epoch 1" not in caplog.text
    assert "Epoch 2" in caplog.text
    caplog.clear()
    assert stage.fit([seen]).files() == unbroken
    assert "Epoch" not in caplog.text


def test_checkpoints_are_of_one_run(seen, unseen, tmp_path):
    stage = Siamese(vectors="", epochs=1, checkpoints=str(tmp_path))
    stage.fit([seen])
    (checkpoint,) = tmp_path.iterdir()
    stage.fit([unseen])
    stage.model_copy(update={"seed": 1}).fit([seen])
    assert len(list(tmp_path.iterdir())) == 3
    checkpoint.write_bytes(checkpoint.read_bytes()[:500])
    with pytest.raises(GlosslinkError, match=f"{checkpoint.name}: the checkpoint is damaged"):
        stage.fit([seen])


def test_training_stops_early_and_keeps_the_best_epoch(seen):
    noise = with_pairs(seen, pl.col("label").shuffle(0))
    stage = Siamese(vectors="", patience=2, learning_rate=0.02)
    stopped = stage.fit([noise])
    losses = [epoch["loss"] for epoch in stopped.history]
    assert np.argmin(losses) == len(losses) - 3
    assert set(stopped.history[0]) == {"loss", "matthews", "f1", "balanced_accuracy"}
    best = stage.model_copy(update={"epochs": len(losses) - 2}).fit([noise])
    assert stopped.files()["weights.safetensors"] == best.files()["weights.safetensors"]


def test_the_second_lstm_reads_backwards(seen):
    network = Siamese(vectors="", bidirectional=True).untrained(seen.pairs).eval()
    both = torch.nn.LSTM(300, 50, bidirectional=True)
    backwards = {f"{name}_reverse": w for name, w in network.backwards.state_dict().items()}
    both.load_state_dict(network.lstm.state_dict() | backwards)
    gloss, mask = network.table[:5], torch.arange(5) < 3
    _, (final, _) = both(gloss[mask])
    assert torch.allclose(network._encode(gloss[None], mask[None])[0], final.ravel(), atol=1e-5)


def test_the_best_threshold_has_the_best_f():
    confidence = np.array([0.9, 0.4, 0.3, 0.2, 0.1])
    assert best_threshold(confidence, np.array([1, 0, 1, 0, 0], bool)) == 0.26
    assert best_threshold(confidence, np.array([1, 0, 0, 0, 0], bool)) == 0.66
    assert best_threshold(confidence / 4, np.ones(5, bool)) == 0.21  # never under 0.2


def lstm(system="unior-lstm", matcher=None, **scorer):
    scorer = {"vectors": "", "epochs": 1} | scorer
    return Config().updated({"base": system, "scorer": scorer, "matcher": matcher or {}})


def test_a_model_stores_the_threshold_of_its_validation_pairs(seen, tmp_path):
    glosslink.train(seen.name, config=dict(lstm())).save(tmp_path / "model")
    model = Model.load(tmp_path / "model")
    _, held = fitting.split(seen.pairs, model.config.scorer.validation)
    confidence = model.scorer.score(replace(seen, pairs=held)).confidence
    expected = best_threshold(confidence, label_codes(held["label"]) != NONE)
    assert model.config.matcher.threshold == expected


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        (lstm(matcher={"threshold": 0.123}), 0.123),
        (lstm(matcher={"constraint": "bijection"}), None),
        (lstm(choose_threshold=False), None),
        (lstm(validation=0), None),
    ],
)
def test_training_can_leave_the_threshold_alone(config, expected, seen):
    assert glosslink.train(seen.name, config=dict(config)).config.matcher.threshold == expected


def test_each_fold_is_matched_at_its_own_models_threshold(seen):
    config, (fold,) = lstm(), outcomes.folds_of([seen], 2)
    expected, thresholds = [], set()
    for hidden in (fold == 0, fold == 1):
        rest = with_pairs(seen, label=pl.when(pl.Series(~hidden)).then("label"))
        scorer = config.scorer.fit([rest])
        thresholds.add(scorer.threshold)
        expected.extend(scorer.score(seen).confidence[hidden] >= scorer.threshold)
    (table,) = outcomes.cross_validate([seen], [fold], config)
    assert len(thresholds) == 2
    assert (table["relation"] != "none").to_list() == expected


def test_our_variant_links_each_sense_once(seen):
    config = lstm("lstm-one-to-one", {"threshold": 0.001})
    model = glosslink.train(seen.name, config=dict(config))
    pairs = pipeline.run(seen, model).pairs.filter(pl.col("relation") != "none")
    assert len(pairs) == pairs["left_id"].n_unique() == pairs["right_id"].n_unique() > 0


def test_frozen_layers_stay_as_they_are(seen):
    stage = STAGES["pair"].model_copy(update={"frozen_layers": 6, "epochs": 1, "batch_size": 256})
    before, after = stage.untrained(seen.pairs), stage.fit([seen]).network
    changed = " ".join(
        n for n, w in before.named_parameters() if not w.equal(after.get_parameter(n))
    )
    assert "layer.5." in changed
    assert "layer.4." not in changed
    assert "embeddings" not in changed


def test_balanced_class_weights_are_the_papers():
    labels = np.repeat(range(5), [800, 39, 310, 51, 7137])  # the English training data
    weights = fitting.class_weights(PairEncoder(), labels)
    assert weights == pytest.approx([2.08, 42.05, 5.37, 32.69, 0.23], rel=0.02)
    given = PairEncoder(class_weights={"exact": 3})
    assert fitting.class_weights(given, np.array([0, 2, 4])).tolist() == [3, 0, 1, 0, 1]


def test_an_epoch_has_every_link_and_fresh_negatives():
    labels, lengths = np.tile([0, 4, 4, 4, 4], 40), np.arange(200) % 7
    stage = PairEncoder(negatives=0.25)
    first, second = (np.concatenate(fitting.batches(stage, labels, lengths, n)) for n in (0, 1))
    assert np.bincount(labels[np.unique(first)]).tolist() == [40, 0, 0, 0, 40]
    assert set(first) != set(second)


def test_calibration_undoes_class_weights_and_overconfidence():
    random = np.random.default_rng(0)
    truth, weights = random.normal(size=(4000, 5)), np.array([2, 40, 5, 30, 0.2])
    labels = (truth + random.gumbel(size=truth.shape)).argmax(axis=1)
    start, bent = Calibration.undoing(weights), truth + np.log(weights)
    assert start(bent) == pytest.approx(truth)
    found = start.refitted(3 * bent, labels)(3 * bent)
    assert np.abs(softmax(found, axis=1) - softmax(truth, axis=1)).mean() < 0.02


@pytest.mark.parametrize(
    ("gloss", "expected"),
    [
        ("2. (Anat.) The <i>upper</i> arm (Fig.); 3) a limb.", "the upper arm a limb"),
        (
            "On 4/7/1776 or 1776-07-04, at 10:30 p.m. or 9h15",
            "on <date> or <date> at <time> or <time>",
        ),
        (
            "Worth $1,000.50, R$ 5 or 20 € in the U.S.A.",
            "worth <money> <money> or <money> in the usa",
        ),
        ("L'azione di 3 amici", "l azione di 3 amici"),
    ],
)
def test_glosses_are_cleaned_and_tokenised(gloss, expected):
    pairs = pl.DataFrame({"pos": "noun", "left_definition": gloss, "right_definition": gloss})
    found, ends = glosses.distinct(pairs)
    assert ends.tolist() == [[0, 0]]
    assert glosses.words(glosses.tokenise(found["text"])).to_list() == [expected.split()]


def test_embeddings_combine_the_glosses_with_a_file(tmp_path):
    file = tmp_path / "words.vec"
    vectors.write(file, ["ship", "boat", "yacht", "rare"], np.eye(16)[[9, 9, 9, 10]])
    texts = pl.Series([["ship", "sail"], ["boat"], ["mare", "foal"], ["cake", "bun"]])
    words, table = embeddings.embed(texts, str(file), further=3, weight=0.5)
    similarity = dict(zip(words, table @ table[words.index("ship")], strict=True))
    assert "rare" not in words
    assert min(similarity["boat"], similarity["yacht"]) > 0.7  # by the file
    assert similarity["sail"] > 0.3 > similarity["mare"]  # by the glosses


def test_the_filter_keeps_the_headwords_part_of_speech(tagger):
    tokens = glosses.tokenise(pl.Series(["a seller of illicit goods"] * 3))
    kept = Tagger(tagger).keep(tokens, pl.Series(["noun", "adjective", "verb"]))
    assert kept.to_list() == [["seller", "goods"], ["illicit"], tokens[0].to_list()]


def test_a_model_remembers_its_tagger(tagger, seen, caplog):
    stage = Siamese(vectors="", epochs=1, pos_filter=True)
    assert not stage.load(stage.fit([seen]).files()).network.tagger
    assert "without the part-of-speech filter" in caplog.text
    stage = stage.model_copy(update={"tagger": tagger})
    scorer = stage.load(stage.fit([seen]).files())
    plain, adorned = (
        scorer.score(with_pairs(seen, left_definition=pl.lit(text))).confidence
        for text in ("a ship", "the very old ship")
    )
    assert (plain == adorned).all()


@pytest.mark.parametrize(
    ("scorer", "message"),
    [
        ({"name": "siamese"}, "vectors.vec: no such file"),
        (
            {"name": "siamese", "vectors": "", "pos_filter": True, "tagger": "json"},
            "spacy download",
        ),
        ({"name": "siamese", "vectors": "", "checkpoints": "pairs.tsv"}, "cannot keep checkpoints"),
        ({"name": "pair-encoder", "encoder": "."}, "scorer.encoder: cannot load"),
        ({"name": "pair-encoder", "class_weights": {"wider": 2}}, "scorer.class_weights"),
    ],
)
def test_faults_are_explained(scorer, message, folder, monkeypatch):
    monkeypatch.delenv("GLOSSLINK_RESOURCES", raising=False)
    with pytest.raises(GlosslinkError, match=message):
        glosslink.train("pairs.tsv", config={"scorer": scorer})


def test_training_needs_links(seen):
    with pytest.raises(GlosslinkError, match="both linked pairs and"):
        Siamese(vectors="").fit([with_pairs(seen, label=pl.lit("none"))])


def test_a_stored_encoder_cannot_name_code_to_run(seen):
    files = STAGES["pair"].untrained(seen.pairs).files()
    named = dict.fromkeys(["attn_implementation", "_attn_implementation"], "no-such/kernel")
    named["auto_map"] = {"AutoModelForSequenceClassification": "no_such.Model"}
    files["encoder.json"] = json.dumps(json.loads(files["encoder.json"]) | named).encode()
    built = STAGES["pair"].stored(files).transformer.model
    assert type(built).__name__ == "BertForSequenceClassification"
    assert built.config._attn_implementation == "eager"


def test_the_settings_need_no_torch_and_training_names_the_extra(folder):
    code = """
import sys
from glosslink.models.config import Config
for system in ("elexis-bert", "unior-lstm-a", "unior-mbert"):
    Config().updated(system)
assert "torch" not in sys.modules
from glosslink.cli import main
import glosslink.learning.training
sys.modules["torch"] = None
main()"""
    command = [sys.executable, "-c", code, "train", "pairs.tsv", "--config=unior-bert", "-o", "out"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode
    assert "pip install '.[train]'" in result.stderr
    assert not Path("out").exists()


@pytest.mark.parametrize("name", ["pair-encoder", "frozen-encoder", "siamese"])
def test_stored_models_keep_their_scores(name):
    stored = ROOT / "tests/stored/neural-1"
    (data,) = datasets.load(stored / "pairs.tsv")
    expected = json.loads((stored / "scores.json").read_text())[name]
    found = Model.load(stored / name).scorer.score(data).confidence
    assert found == pytest.approx(expected, abs=2e-4)


@pytest.mark.usefixtures("tagger")
def test_the_examples_in_the_docs_run(folder):
    test_docs.test_examples_run("docs/research/neural.md", folder)


def test_a_languages_own_resources_come_first(folder, monkeypatch):
    monkeypatch.delenv("GLOSSLINK_RESOURCES", raising=False)
    (folder / "welsh/tagger").mkdir(parents=True)
    for name in ("welsh/tagger/config.cfg", "welsh/vectors.vec"):
        (folder / name).touch()
    welsh = Siamese().for_language("welsh")
    assert (welsh.vectors, welsh.tagger) == ("welsh/vectors.vec", "welsh/tagger")
    assert Siamese().for_language("irish") == Siamese()
