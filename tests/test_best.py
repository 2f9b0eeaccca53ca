"""The model `best`, with its real encoder; and the cache and failures, with a tiny one."""

import logging
import os
import socket
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import torch
import transformers
from test_docs import test_examples_run as run_examples
from test_linking import dictionary, facts
from test_models import QUICK
from tokenizers import Tokenizer, models, pre_tokenizers, processors

import glosslink
from glosslink import GlosslinkError, Model
from glosslink.features.cleaning import gist
from glosslink.features.encoder import MINILM
from glosslink.features.encoder import sentences as encoding
from glosslink.features.encoder.pretrained import Pretrained

EXAMPLES = ["harbour.csv", "pocket.ttl"]
TEXTS = ["a small boat", "Vorrichtung zum Verschließen einer Tür", "水の流れ", "a large ship", ""]


@pytest.fixture
def tiny(folder, monkeypatch):
    """A model that was trained with an encoder in the folder `tiny`. Its cache is `cache`."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    words = ["?", "<s>", *sorted(set(Path("harbour.csv").read_text().split()) - {"?"})]
    tokeniser = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "?"))
    tokeniser.pre_tokenizer = pre_tokenizers.Whitespace()
    tokeniser.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 1)])
    sizes = {"hidden_size": 24, "intermediate_size": 32, "num_hidden_layers": 1}
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=len(words), **sizes)
    transformers.BertModel(config).save_pretrained("tiny")
    tokeniser.save("tiny/tokenizer.json")
    scorer = QUICK["scorer"] | {"features": [{"name": "encoder.v2", "encoder": "tiny"}]}
    glosslink.train([*EXAMPLES, "gold.csv"], config={"scorer": scorer}).save("mine")


def encoded(caplog, *files):
    """The links, and how many texts a new process would encode for them."""
    encoding.loaded.cache_clear()
    caplog.clear()
    with caplog.at_level(logging.INFO, "glosslink"):
        links = list(glosslink.link(*files, model="mine"))
    counts = [int(r.args[0]) for r in caplog.records if r.msg.startswith("Encoded")]
    return links, max(counts, default=0)


def test_the_quantised_network_agrees_with_the_original():
    folder = Pretrained.find(MINILM).config.parent
    tokeniser = Tokenizer.from_file(str(folder / "tokenizer.json"))
    original = transformers.BertModel.from_pretrained(folder)
    encoder = encoding.load(MINILM)
    for text, vector in zip(TEXTS, encoder.encode(pl.Series(TEXTS)), strict=True):
        states = original(torch.tensor([tokeniser.encode(text).ids])).last_hidden_state
        mean = states.mean(dim=1)[0].detach().numpy()
        assert mean @ vector / np.linalg.norm(mean) > 0.99
    assert encoder._run(TEXTS) == [encoder._run([text])[0] for text in TEXTS]


def test_it_finds_paraphrases_that_the_wording_hides():
    senses = {
        "Bank": [("Unternehmen für Geldgeschäfte", "Firma, die Kredite vergibt")],
        "Maus": [("kleines Nagetier", "Tier, das einer Ratte ähnelt")],
        "Schloss": [
            ("Wohnsitz eines Königs", "Palast für Monarchen"),
            ("Vorrichtung zum Versperren einer Tür", "Mechanismus, den ein Schlüssel öffnet"),
        ],
    }
    left, right = (
        dictionary(
            *(
                (f"{word}{n}", word, "noun", pair[side])
                for word, pairs in senses.items()
                for n, pair in enumerate(pairs)
            )
        )
        for side in (0, 1)
    )
    best, standard = (
        [link.left_id == link.right_id for link in glosslink.link(left, right, model=model)]
        for model in ("best", "standard")
    )
    assert all(best)
    assert len(best) >= 3 > sum(standard)


@pytest.mark.parametrize("share", [0.5, 1])
def test_neither_order_nor_side_matters(mwsa, share):
    left, right = mwsa("portuguese")
    model = Model.load("best", {"scorer": {"encode_all": 0, "encode_share": share}})
    shuffled = [frame.sample(fraction=1, shuffle=True, seed=1) for frame in (right, left)]
    links = glosslink.link(left, right, model=model)
    assert len(links) > 150
    assert facts(glosslink.link(*shuffled, model=model), swap=True) == facts(links)


def test_entries_that_are_not_encoded_are_left_to_standard_and_a_warning_says_so(folder, caplog):
    def links(model, **settings):
        return list(glosslink.link(*EXAMPLES, model=model, config={"scorer": settings}))

    whole = links("best", encode_share=0)
    assert not caplog.records
    assert links("best", encode_all=0, encode_share=0) == links("standard") != whole
    assert "the 0 most doubtful of 12 entries" in caplog.text
    assert links("best", encode_all=0, encode_share=0.5) not in (whole, links("standard"))
    assert links("best", encode_english=0) == links("standard")
    assert links("best", encode_english=0, encode_share=1) == whole
    with pytest.raises(GlosslinkError, match="in training only"):
        links("best", leaves=3)


def test_a_stored_model_scores_as_it_did_when_saved(folder):
    stored = Path(__file__).parent / "stored/encoded-1"
    links = glosslink.link(*EXAMPLES, model=stored / "model", threshold=0).to_polars()
    # Processors round differently, which may tip a rare pair over a tree's threshold.
    gaps = (links["confidence"] - pl.read_csv(stored / "links.csv")["confidence"]).abs()
    assert gaps.mean() < 0.005


def test_a_project_is_updated_with_the_settings_that_made_it(folder, caplog):
    config = {"scorer": {"encode_all": 0}}
    project = glosslink.Project.create("a.glosslink", *EXAMPLES, model="best", config=config)
    caplog.clear()
    project.update(left="harbour.csv")
    assert "most doubtful" in caplog.text
    assert project.update(left="harbour.csv", model="standard").removed == 0


def test_only_what_changed_is_encoded_again(tiny, save, caplog):
    (cache,) = Path("cache/glosslink").iterdir()
    cache.unlink()
    links, count = encoded(caplog, *EXAMPLES)
    assert count > 30
    assert encoded(caplog, *EXAMPLES) == (links, 0)
    text = Path("harbour.csv").read_text()
    edition = save("new.csv", text.replace(links[0].left_definition, "something else"))
    assert encoded(caplog, edition, "pocket.ttl")[1] == 1
    assert b"something else" not in cache.read_bytes()


def test_the_cache_can_be_turned_off(tiny, cli, monkeypatch, caplog):
    links, _ = encoded(caplog, *EXAMPLES)
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("other").resolve()))
    monkeypatch.setenv("GLOSSLINK_NO_CACHE", "1")
    again, count = encoded(caplog, *EXAMPLES)
    assert again == links and count > 30
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")  # which would keep a device's id there
    cli("link harbour.csv pocket.ttl --model mine")
    assert not Path("other").exists()


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("cache/glosslink/*", b"x" * 999, "cannot use the cache.*GLOSSLINK_NO_CACHE"),
        ("tiny/model.safetensors", b"cut off", "^tiny: expected a sentence encoder"),
        ("tiny/config.json", b'{"model_type": "t5", "hidden_act": "relu"}', "it is t5"),
        ("tiny/tokenizer.json", None, "lacks tokenizer.json"),
    ],
)
def test_damage_is_named(tiny, file, content, message):
    (path,) = Path().glob(file)
    path.write_bytes(content) if content else path.unlink()
    encoding.loaded.cache_clear()
    with pytest.raises(GlosslinkError, match=message):
        Model.load("mine")


def test_offline_it_takes_a_folder_but_no_other_encoder(tiny, cli, monkeypatch):
    command = "link harbour.csv pocket.ttl --model best -o links.csv"
    copy = Pretrained.find(MINILM).config.parent
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("HF_HOME", "empty")
        assert "set GLOSSLINK_ENCODER" in cli(command, status=1).stderr
        monkeypatch.setenv("GLOSSLINK_ENCODER", "tiny")
        assert "trained with another encoder" in cli(command, status=1).stderr
        assert not Path("links.csv").exists()
        monkeypatch.setenv("GLOSSLINK_ENCODER", str(copy))
        assert "--model best" not in cli(command).stderr


def test_only_standards_summary_mentions_it(cli):
    assert "--model best" in cli("link harbour.csv pocket.ttl").stderr
    assert "standard" not in cli("link harbour.csv pocket.ttl --config word-overlap").stderr


@pytest.mark.parametrize(
    ("absent", "status", "message"),
    [("onnxruntime", 1, "pip install '.[best]'"), ("torch", 0, "Links:")],
)
def test_it_needs_its_extra_and_no_pytorch(cli, save, monkeypatch, absent, status, message):
    save("sitecustomize.py", f"import sys; sys.modules['{absent}'] = None")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([".", *sys.path]))
    assert message in cli("link harbour.csv pocket.ttl --model best", status).stderr


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        ("2) (of a (small) boat) to drift with wind [rare]. Said at sea.", "to drift with wind"),
        ("a tool for cutting wood. * The saw sang.", "a tool for cutting wood"),
        ("used e.g. in St. Petersburg", "used e.g. in St. Petersburg"),
        ("(obsolete)", "(obsolete)"),
    ],
)
def test_the_encoder_reads_the_definition_proper(definition, expected):
    assert gist(pl.Series([definition])).item() == expected


def test_the_model_cards_examples_run(folder):
    run_examples("docs/how-to/best.md", folder)
