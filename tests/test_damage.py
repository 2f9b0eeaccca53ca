"""Damaged and hostile files get a clear refusal, and reach nothing outside themselves."""

import contextlib
import gzip
import io
import json
import random
import re
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter
from renderings import RENDERINGS, Entries

import glosslink
from glosslink import GlosslinkError, read
from glosslink.formats import links

TEI = '<TEI xmlns="http://www.tei-c.org/ns/1.0"><entry><form><orth>a</orth></form>{}</entry></TEI>'
LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
DEEP = 200_000
# A file cut between two lines of these cannot be told from a whole one.
BY_LINE = ("tsv", "csv", "nvh")
ODD_VALUES = [None, 7, True, "", "\ud800", [], [[]], [None], {}, {"x": {"y": 1}}]


def rendered(format):
    RENDERINGS[format](Entries(pl.read_csv("harbour.csv").head(6)), Path(f"whole.{format}"))
    return Path(f"whole.{format}").read_bytes()


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", data)
    return file.getvalue()


def far_corner():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["headword", "definition"])
        sheet.write(1_000_000, 16_000, "x")
    return file.getvalue()


@pytest.mark.parametrize("format", [name for name in RENDERINGS if name not in BY_LINE])
def test_a_truncated_file_is_refused(save, format):
    data = rendered(format)
    with pytest.raises(GlosslinkError, match=r"^cut\b.*(cut off|not a whole)"):
        read(save("cut", data[: len(data) * 3 // 4].rstrip(b" .\n")))


@pytest.mark.parametrize(("declared", "actual"), [("UTF-8", "latin-1"), ("ISO-8859-1", "utf-8")])
def test_a_wrong_declaration_is_refused_and_a_right_one_obeyed(save, declared, actual):
    text = f'<?xml version="1.0" encoding="{declared}"?>' + TEI.format("<def>café</def>")
    with pytest.raises(GlosslinkError, match=r"(?i)^a, line 1: .*encoding"):
        read(save("a", text.encode(actual)))
    assert read(save("a", text.encode(declared))).senses["definition"].item() == "café"


def test_bombs_are_refused_within_a_memory_cap(save):
    rows = b"headword,definition\n" + b"a,b\n" * 20_000_000
    bombs = {
        "times its size": [gzip.compress(rows, 6) * 50, zipped(rows)],
        "inside an archive|unknown format": [zipped(zipped(zipped(b"a")))],
        "(?i)entit": [f"<!DOCTYPE TEI [{LAUGHS}]>" + TEI.format("<def>&e12;</def>")],
        "(?i)depth": [TEI.format("<sense>" * DEEP + "</sense>" * DEEP)],
        "nested|not a whole": [
            '{"headword": "a", "senses": ' + "[" * DEEP + "]" * DEEP + "}",
            '{"@context": {}, "a": ' + '{"a": ' * DEEP + "1" + "}" * (DEEP + 1),
            '{"word": "a", "lang_code": "en"}\n{"senses": ' + "[" * DEEP + "]" * DEEP + "}",
            "entry: a\n" + "".join(f"{' ' * n}sense:\n" for n in range(1, 2000)),
        ],
        "no OntoLex": ["@prefix : <urn:> . :a :b " + "[ :b " * DEEP + "1" + "]" * DEEP + " ."],
        "cells": [far_corner()],
    }
    expected = [message for message, files in bombs.items() for _ in files]
    names = [
        save(str(n), data) for n, data in enumerate(d for files in bombs.values() for d in files)
    ]
    code = """import glosslink, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
for name in sys.argv[1:]:
    try: print(glosslink.read(name).format)
    except glosslink.GlosslinkError as error: print(error)"""
    answers = subprocess.check_output([sys.executable, "-c", code, *names], text=True).splitlines()
    for message, answer in zip(expected, answers, strict=True):
        assert re.search(message, answer), answer


def test_no_reader_fetches_what_a_file_names(folder, save):
    save("secret.dtd", '<!ENTITY word "hidden">')
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a"
        plain, using = TEI.format("<def>text</def>"), TEI.format("<def>&word;</def>")
        assert len(read(save("a", f'<!DOCTYPE TEI SYSTEM "{url}">{plain}')).senses) == 1
        entry = {"@context": [url, {"@import": url}], "label": "a", "sense": {"definition": "b"}}
        for document in (entry, {"@graph": [entry]}):
            assert len(read(save("a", json.dumps(document))).senses) == 1
        for doctype in (
            'SYSTEM "secret.dtd"',
            f'[<!ENTITY word SYSTEM "{url}">]',
            f'[<!ENTITY word SYSTEM "{folder}/secret.dtd">]',
            '[<!ENTITY % more SYSTEM "secret.dtd"> %more;]',
        ):
            with pytest.raises(GlosslinkError, match=r"(?i)entity"):
                read(save("a", f"<!DOCTYPE TEI {doctype}>{using}"))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def mutants(data, seed, count):
    """Copies with a few pieces dropped, repeated, swapped or overwritten."""
    dice = random.Random(seed)
    pieces = re.findall(rb'"[^"\n]*"|<[^<>]*>|\w+|.', data, re.S)
    for _ in range(count):
        copy = list(pieces)
        for _ in range(dice.randint(1, 3)):
            at = dice.randrange(len(copy))
            odd = json.dumps(dice.choice(ODD_VALUES)).encode()
            copy[at] = dice.choice([b"", copy[at] * 2, dice.choice(pieces), odd, dice.randbytes(1)])
        yield b"".join(copy)


@pytest.mark.parametrize("format", RENDERINGS)
def test_fuzzed_dictionaries_are_read_or_refused(save, format):
    for data in mutants(rendered(format), format, 12):
        try:
            assert read(save("a", data)).senses["id"].is_unique().all()
        except GlosslinkError as error:
            assert str(error).startswith("a")


@pytest.mark.parametrize("format", ["csv", "jsonl", "xlsx", "ttl", "naisc", "sssom.tsv", "rdf"])
def test_fuzzed_links_are_read_or_refused(save, format):
    glosslink.convert("gold.csv", f"whole.{format}")
    for data in mutants(Path(f"whole.{format}").read_bytes(), format, 15):
        with contextlib.suppress(GlosslinkError):
            assert links.read(save("a", data))["relation"].is_not_null().all()
