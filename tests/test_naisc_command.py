"""`glosslink-naisc`, as people and dictionary-matrix call it."""

import json
import logging
import re
import subprocess
import sys
from pathlib import Path

import pytest
import renderings
import test_docs
from linking_api import entries, expected
from typer.testing import CliRunner

import glosslink
from glosslink.cli.naisc import app
from glosslink.formats import links

LINE = re.compile(r"<([^>]*)>\s<([^>]*)>\s<([^>]*)>\s\.\s#\s([\d.]+)")
BY_NAME = {
    "exactMatch": "exact",
    "broadMatch": "broader",
    "narrowMatch": "narrower",
    "relatedMatch": "related",
}
ODD = {"bank-1": "https://example.org/a#b", "bank-2": "ba\u0308nk[2]%"}
EVERY_PAIR = '{"matcher": {"threshold": 0}}'


@pytest.fixture
def naisc(folder):
    def run(arguments, **environment):
        result = CliRunner().invoke(app, arguments.split(), env=environment, catch_exceptions=False)
        logging.disable(logging.NOTSET)
        assert result.exit_code == 0, result.output
        return result

    return run


@pytest.fixture
def exports(folder):
    """The examples as dictionary-matrix writes them."""
    for name in ("harbour", "pocket"):
        text = "".join(renderings.n_triples(entries(name))).replace(renderings.BASE, "elexis:.#")
        for plain, odd in ODD.items():
            text = text.replace(f"#{plain}>", f"#{odd}>")
        Path(f"{name}-export.ttl").write_text(text, "utf-8")
    return "harbour-export.ttl pocket-export.ttl"


def as_matrix_reads(output):
    rows = [LINE.fullmatch(line).groups() for line in output.splitlines()]
    named = [[iri.split("#", 1)[1] for iri in row[:3]] + [float(row[3])] for row in rows]
    return sorted((left, right, BY_NAME[name], score) for left, name, right, score in named)


def rows(path):
    return sorted(links.read(path).select("left_id", "right_id", "relation", "confidence").rows())


def test_dictionary_matrix_can_run_it(exports):
    program = Path(sys.executable).with_name("glosslink-naisc")
    done = subprocess.run(
        [program, "-c", "configs/auto.json", *exports.split()], capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    found = as_matrix_reads(done.stdout.decode())
    assert sorted(row[2:] for row in found) == sorted(row[2:] for row in expected(*exports.split()))
    assert {*ODD.values()} <= {left for left, *_ in found}


def test_dictionary_matrix_sees_broader_for_a_wider_source(naisc, exports, save):
    Path("configs").mkdir()
    save("configs/auto.json", EVERY_PAIR)
    plain = [row for row in expected(*exports.split(), threshold=0) if "#bank" not in row[1]]
    ours = {
        (left[9:], right[9:], relation)
        for left, right, relation, _ in plain
        if relation in ("broader", "narrower")
    }
    assert ours

    def agrees(arguments, **environment):
        return ours <= {row[:3] for row in as_matrix_reads(naisc(arguments, **environment).stdout)}

    assert agrees(f"-c configs/auto.json {exports}")
    assert not agrees(f"-c configs/auto.json {exports}", GLOSSLINK_WIDER="narrowMatch")
    assert not agrees(f"-c ./configs/auto.json {exports}")
    assert agrees(f"-c ./configs/auto.json {exports} --wider broadMatch")


def test_other_callers_get_skos(naisc, save):
    Path("configs").mkdir()
    save("configs/auto.json", EVERY_PAIR)
    result = naisc("harbour.csv pocket.ttl -c configs/auto.json")
    assert rows(save("links.nt", result.stdout)) == expected(threshold=0)
    assert {"broadMatch", "narrowMatch"} & {*re.findall(r"#(\w+)>", result.stdout)}
    assert "Links:" in result.stderr
    assert naisc("harbour.csv pocket.ttl -c configs/auto.json --xml -q -o any.name").output == ""
    assert rows("any.name") == expected(threshold=0)


def test_a_partial_alignment_stays_and_relative_iris_are_resolved(naisc, save):
    text = Path("pocket.ttl").read_text().replace("<https://example.org/pocket/>", "<#>")
    iri = Path(save("near.ttl", text)).resolve().as_uri()
    known = f"<https://example.org/pocket/bank-n1> <{renderings.SKOS}broadMatch> <{iri}#bank-n2> ."
    save("align.rdf", f"{known} # 0.5\n")
    assert f"{known} # 1.0000" in naisc("pocket.ttl near.ttl -p align.rdf").stdout.splitlines()


@pytest.mark.parametrize("pos", ["", "noun\t"])
def test_mwsa_labels_each_line_of_its_input(naisc, save, pos):
    lines = [f'oar\t{pos}a "long" pole\t{right}' for right in ('a "long" pole', "an oarsman")]
    save("in.tsv", "\r\n".join(lines))
    naisc("--mwsa in.tsv -c configs/auto.json -o out.tsv")
    labelled = f"{lines[0]}\texact\n{lines[1]}\tnone\n"
    assert Path("out.tsv").read_text() == naisc("--mwsa in.tsv").stdout == labelled
    with pytest.raises(glosslink.GlosslinkError, match="uses that file"):
        naisc("--mwsa in.tsv -o in.tsv")
    with pytest.raises(glosslink.GlosslinkError, match="line 2: expected a headword"):
        naisc(f"--mwsa {save('odd.tsv', lines[0] + chr(10) + 'oar')}")


def test_no_shared_headword_is_no_failure(naisc, exports, save):
    entry = "e", "FAILED", "noun", [("s", "at java.base", "")]
    save("other.ttl", "".join(renderings.n_triples([entry])).replace(renderings.BASE, "elexis:.#"))
    assert naisc("-c configs/auto.json other.ttl pocket-export.ttl").output == ""
    assert "0 shared" in naisc("-c configs/auto.json other.ttl pocket.ttl --xml -o x").stderr
    assert rows("x") == []


def test_a_naisc_configuration_is_obeyed(naisc, save):
    given = {
        "blocking": {"name": "blocking.OntoLex"},
        "textFeatures": [{"name": "feature.BasicString"}],
        "scorers": [{"name": "scorer.Average"}],
        "matcher": {"name": "matcher.Greedy", "constraint": {"name": "constraint.Bijective"}},
    }
    naisc(f"harbour.csv pocket.ttl -c {save('own.json', json.dumps(given))} -o out.nt")
    assert rows("out.nt") == expected(config=given) != expected()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("-c configs/mine.json", "no such file"),
        ("-o pocket.ttl", "uses that file"),
        ("--mwsa pairs.tsv", "in place of"),
    ],
)
def test_mistakes_are_errors(naisc, options, reason):
    with pytest.raises(glosslink.GlosslinkError, match=reason):
        naisc(f"harbour.csv pocket.ttl {options}")


def test_the_docs_examples_run(folder):
    test_docs.test_examples_run("docs/how-to/naisc.md", folder)
