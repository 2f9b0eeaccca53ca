import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import polars as pl
import pytest

import glosslink
from glosslink.data.labels import LABELS

COLUMNS = [
    *("left_id", "right_id", "relation", "confidence", "relation_confidence"),
    *("headword", "pos", "left_definition", "right_definition"),
]


def test_a_pipe_gets_tsv_and_stderr_the_summary(cli):
    result = cli("link harbour.csv pocket.ttl --unmatched gaps.jsonl")
    table = pl.read_csv(result.stdout.encode(), separator="\t")
    assert table.columns == [*COLUMNS, "right_headword"]
    assert table.equals(glosslink.link("harbour.csv", "pocket.ttl").to_polars())
    assert "12 shared, 1 only on the left" in result.stderr
    assert "quay-1" in pl.read_ndjson("gaps.jsonl")["id"]


def test_a_terminal_gets_a_table_in_which_text_stays_text(save):
    pty = pytest.importorskip("pty")
    save("a.csv", "headword,definition\ncat,a [/bold] pet \x1b]0;title\x07\n" + "\n" * 500)
    main, child = pty.openpty()
    command = [sys.executable, "-m", "glosslink", "link", "a.csv", "a.csv"]
    subprocess.run(command, stdout=child, check=True, env=os.environ | {"COLUMNS": "120"})
    os.close(child)
    screen = b""
    with os.fdopen(main, "rb", buffering=0) as terminal, suppress(OSError):  # EIO is its end
        while piece := terminal.read(10_000):
            screen += piece
    screen = screen.decode()
    assert "a [/bold] pet" in screen and "─" in screen
    assert "\x1b]0" not in screen


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.csv pocket.ttl", "missing.csv: cannot read it"),
        ("other.csv pocket.ttl --blocking exact", "no shared headwords"),
        ("harbour.csv pocket.ttl --model finest", "no such model"),
        ("harbour.csv pocket.ttl --config best", "give it as --model best"),
        ("harbour.csv pocket.ttl --threshold 40", "threshold"),
        ("harbour.csv pocket.ttl --lang elvish", "not a language code"),
        ("harbour.csv pocket.ttl --unmatched gaps.doc", "must end in"),
        ("harbour.csv pocket.ttl --unmatched harbour.csv", "uses that file already"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_the_output(cli, save, arguments, message):
    save("other.csv", "headword,definition\nzebra,a striped horse\n")
    save("out.csv", "earlier")
    lines = cli(f"link {arguments} -o out.csv", status=1).stderr.splitlines()
    (line,) = [line for line in lines if not line.startswith("[")]  # a slow machine shows progress
    assert message in line
    assert Path("out.csv").read_text() == "earlier"


def test_unmet_bounds_are_reported(cli, save):
    save(
        "a.toml",
        "[matcher]\nconstraint = 'b-matching'\nleft_bounds = [1, 1]\nright_bounds = [0, 1]",
    )
    assert "2 headword(s): bank, sail" in cli("link harbour.csv pocket.ttl --config a.toml").stderr


def test_inspect(cli, save):
    save("a.csv", "headword,definition\ncat,a pet\ncat,\n")
    found = json.loads(cli("inspect a.csv --json").stdout)
    (problem,) = found.pop("problems")
    assert (problem["place"], problem["kind"]) == ("line 3", "empty definition")
    assert found == {
        "format": "csv",
        "encoding": "utf-8",
        "languages": [],
        "lexicons": [],
        "relations": 0,
        "entries": 1,
        "senses": 2,
        "senses_with_definition": 1,
    }


def test_explain(cli):
    assert "the left sense is wider" in cli("explain harbour.csv pocket.ttl net").stdout
    assert "did you mean anchor" in cli("explain harbour.csv pocket.ttl ankor", status=1).stderr


@pytest.mark.parametrize("constraint", ["none", "taxonomic"])
def test_classify_keeps_rows_and_order(cli, save, constraint):
    rows = [line.rsplit("\t", 1)[0] for line in Path("pairs.tsv").read_text().splitlines()]
    rows = [*rows, rows[0], 'odd \t\t"quoted  \t=text', "blank\tnoun\t\t"]
    save("a.tsv", "\r\n".join(rows))
    lines = cli(f"classify a.tsv --constraint {constraint}").stdout.splitlines()
    kept, labels = zip(*(line.rsplit("\t", 1) for line in lines), strict=True)
    assert list(kept) == rows and set(labels) <= set(LABELS)
    assert (labels[0], labels[1], labels[-3], labels[-1]) == ("exact", "none", "exact", "none")


def test_help_loads_no_heavy_library():
    code = "import sys, glosslink.cli; print({'numpy', 'polars', 'pydantic'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_linking_loads_no_library_that_it_does_not_use(folder):
    unused = {"yaml", "langcodes", "scipy.linalg", "scipy.optimize"}
    unused |= {
        f"glosslink.{name}" for name in ("scoring.terms", "pipeline.judge", "features.encoder")
    }
    code = (
        f"import atexit, sys; atexit.register(lambda: print({unused} & {{*sys.modules}}));"
        "from glosslink.cli import main; main()"
    )
    command = [sys.executable, "-c", code, "link", "harbour.csv", "pocket.ttl", "-o", "links.csv"]
    assert subprocess.check_output(command, text=True) == "set()\n"


def test_gaps_have_their_nearest_candidate_and_the_surest_come_first(folder):
    links = glosslink.link("harbour.csv", "pocket.ttl", threshold=0.9)
    gaps, pairs = links.unmatched(), links.to_polars(with_none=True)
    assert gaps.columns[5:9] == ["reason", "nearest_id", "nearest_definition", "confidence"]
    assert gaps["confidence"].is_null().is_sorted()
    assert gaps.drop_nulls()["gap_confidence"].is_sorted(descending=True)
    assert (gaps["confidence"].is_null() == (gaps["reason"] != "no counterpart")).all()
    assert set(gaps.drop_nulls()["side"]) == {"left", "right"}
    for gap in gaps.drop_nulls().iter_rows(named=True):
        other = "right" if gap["side"] == "left" else "left"
        own = pairs.filter(pl.col(f"{gap['side']}_id") == gap["id"])
        best = own.filter(confidence=own["confidence"].max())
        nearest = gap["nearest_id"], gap["nearest_definition"], gap["confidence"]
        assert nearest in best[f"{other}_id", f"{other}_definition", "confidence"].rows()
