"""What the tests of the service share."""

import json
from contextlib import ExitStack

import polars as pl
import pytest
from conftest import ROOT
from endpoint import Endpoint
from renderings import Entries

import glosslink

EXAMPLES = {"harbour": ROOT / "examples/harbour.csv", "pocket": ROOT / "examples/pocket.ttl"}
LOCAL = {"source": {"id": "harbour"}, "target": {"id": "pocket"}}


def entries(name):
    """An example dictionary as `renderings` takes it, without its examples."""
    senses = glosslink.read(EXAMPLES[name]).senses
    short = pl.col("id").str.extract("[^/]*$", 0)
    return [*Entries(senses.with_columns(short, example=pl.lit("")))]


@pytest.fixture(name="endpoint")
def endpoints():
    """Starts dictionary servers, which have the example dictionaries unless given others."""
    with ExitStack() as stack:
        yield lambda dictionaries=None, **options: stack.enter_context(
            Endpoint(dictionaries or {name: entries(name) for name in EXAMPLES}, **options)
        )


def flat(result):
    result = json.loads(result) if isinstance(result, bytes) else result
    return sorted(
        (link["source_sense"], link["target_sense"], link["type"], link["score"])
        for pair in result
        for link in pair["linking"]
    )


def expected(*dictionaries, **options):
    links = glosslink.link(*dictionaries or EXAMPLES.values(), **options)
    assert len(links)
    return sorted((x.left_id, x.right_id, x.relation, round(x.confidence, 4)) for x in links)
