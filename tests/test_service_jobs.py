"""One job: its dictionaries, local or fetched, and the names in its result."""

import gzip
import json
import time
from pathlib import Path

import pytest
import renderings
from endpoint import document
from linking_api import LOCAL, endpoints, entries, expected, flat  # noqa: F401

from glosslink import GlosslinkError, Model, formats
from glosslink.servers.elexis import fetching
from glosslink.servers.elexis.hosts import Hosts
from glosslink.servers.elexis.linker import Linker
from glosslink.servers.elexis.protocol import Submission

KEY = "a-client's-own-key"
RIVER, MONEY = "the sloping land beside a river", "a business that keeps and lends money"


@pytest.fixture
def job(folder, monkeypatch):
    monkeypatch.setattr(fetching, "FIRST_WAIT", 0.001)
    linker = Linker(folder, Model.load(), Hosts([]))

    def run(source, target=LOCAL["target"], *allowed, **rest):
        linker.hosts = Hosts(server.host for server in allowed)
        body = json.dumps({"source": source, "target": target, **rest}).encode()
        message, result = linker.answer(Submission.parse(body)[0])
        return message, json.loads(result)

    return run


@pytest.fixture
def fetch(job):
    """Links a server's `harbour` with the local `pocket`."""
    return lambda server, *others, **side: job(
        {"id": "harbour", "endpoint": server.url, **side}, LOCAL["target"], server, *others
    )


@pytest.mark.parametrize(
    ("configuration", "options"),
    [
        (None, {}),
        ({"matcher": {"threshold": 0.05}}, {"threshold": 0.05}),
        ({"matcher": {"constraint": "bijection"}, "lang": "eng"}, {"constraint": "bijection"}),
    ],
)
def test_the_links_are_the_commands(job, configuration, options):
    assert flat(job(**LOCAL, configuration=configuration)[1]) == expected(**options)


def test_entries_narrow_the_result_and_change_no_link(job):
    _, whole = job(**LOCAL)
    for pair in whole:
        source = {"id": "harbour", "entries": [pair["source_entry"]]}
        assert job(source)[1] == [pair]
        assert job(LOCAL["source"], {"id": "pocket", "entries": [pair["target_entry"]]})[1] == [
            pair
        ]
    assert job({"id": "harbour", "entries": []})[1] == whole
    message, result = job({"id": "harbour", "entries": ["bank-noun", "bunk"]})
    assert "bunk" in message
    assert [pair["target_entry"] for pair in result] == ["https://example.org/pocket/bank-n"]
    with pytest.raises(GlosslinkError, match="bunk; its entries have ids such as crane-noun"):
        job({"id": "harbour", "entries": ["bunk"]})


@pytest.mark.parametrize(
    ("name", "text", "entry", "senses"),
    [
        (
            "a.csv",
            f"word,pos,gloss\nbank,n,{MONEY}\nbay,n,a gulf\nbank,n,{RIVER}\n",
            "bank-noun",
            "bank-noun-0 bank-noun-1",
        ),
        ("a.csv", f"id,word,gloss\n,bank,\nm,bank,{MONEY}\n,bank,{RIVER}\n", "bank", "m bank-2"),
        ("a.csv", f"id,word,gloss\n1,bank,{MONEY}\n1,bay,a gulf\n2,bank,{RIVER}\n", "bank", "1 2"),
        (
            "a.json",
            json.dumps(
                document(("b", "bank", "NOUN", [("", t, "") for t in (MONEY, "", RIVER)]), "json")
            ),
            "b",
            "b-0 b-2",
        ),
        (
            "a.xml",
            f'<entry xml:id="b"><form><orth>bank</orth></form><sense><def>{MONEY}</def>'
            f"<sense><def>{RIVER}</def></sense></sense></entry>",
            "b",
            "b-0 b-1",
        ),
    ],
)
def test_senses_go_by_their_own_ids_or_by_position(job, save, name, text, entry, senses):
    save(name, text)
    (pair,) = job({"id": "a"})[1]
    by_target = {link["target_sense"][-1]: link["source_sense"] for link in pair["linking"]}
    assert (pair["source_entry"], [by_target["1"], by_target["2"]]) == (entry, senses.split())


def test_an_id_is_only_ever_a_name_in_the_folder(job, folder, save):
    data = Path("harbour.csv").read_bytes()
    save("v1.2.csv.gz", gzip.compress(data))
    assert flat(job({"id": "v1.2"})[1]) == expected()
    (folder / "inner").mkdir()
    for name in ("inner/deep.csv", ".hidden.csv", "harbour.tsv"):
        save(name, data)
    for id in ("inner/deep", ".hidden", str(folder / "harbour.csv"), "./harbour.csv", "*", "v1"):
        with pytest.raises(GlosslinkError, match="no local dictionary"):
            job({"id": id})
    with pytest.raises(GlosslinkError, match=r"harbour\.csv, harbour\.tsv"):
        job({"id": "harbour"})
    assert flat(job({"id": "harbour.csv"})[1]) == expected()


def test_a_changed_file_is_linked_again(job, save):
    job(**LOCAL)
    save("harbour.csv", Path("harbour.csv").read_text().replace("bank-1", "bank-9"))
    assert "bank-9" in [source for source, *_ in flat(job(**LOCAL)[1])]


def test_a_file_too_large_to_keep_whole_has_the_same_names(job, save, monkeypatch):
    rows = f"word,gloss\nbank,{MONEY}\n" + "zebra,a striped horse\n" * 500 + f"bank,{RIVER}\n"
    save("a.csv", rows), save("b.csv", rows)
    whole = job({"id": "a"})[1]
    monkeypatch.setattr(formats, "LARGE", 0)
    assert job({"id": "b"})[1] == whole != []
    assert job({"id": "b", "entries": ["zebra"]})[1] == []


def test_no_shared_headword_is_an_empty_result_with_a_remark(job, save):
    save("a.csv", "word,gloss\nzebra,a striped horse\n")
    assert job({"id": "a"}) == ("0 link(s)", [])
    message, result = job({"id": "a"}, configuration={"blocking": {"name": "exact"}})
    assert result == []
    assert "no shared headwords" in message


@pytest.mark.parametrize("format", ["json", "ontolex", "tei"])
def test_fetched_dictionaries_link_as_files_do(job, endpoint, format):
    server = endpoint(formats=[format], page=3, key=KEY)
    names = {}
    for name, listed in server.dictionaries.items():
        renderings.RENDERINGS["tei.xml"](listed.values(), Path(f"{name}.xml"))
        for entry, _, _, senses in listed.values():
            for n, (id, *_) in enumerate(senses):
                own = {"json": f"{entry}-{n}", "ontolex": renderings.BASE + id, "tei": id}
                names[id] = own[format]
    source, target = ({"id": name, "endpoint": f"{server.url}/"} for name in server.dictionaries)
    _, result = job(source | {"apiKey": KEY}, target, server)
    assert flat(result) == sorted(
        (names[left], names[right], *rest)
        for left, right, *rest in expected("harbour.xml", "pocket.xml")
    )
    first = result[0]["source_entry"]
    assert first in server.dictionaries["harbour"]
    assert job(source | {"apiKey": KEY, "entries": [first]}, target, server)[1] == result[:1]


def test_mixed_formats_odd_ids_and_sparse_entries(fetch, endpoint):
    server = endpoint({"harbour": []})
    lemon = f"@prefix : <{renderings.LEMON}> . @prefix s: <{renderings.SKOS}> ."
    turtle = (
        lemon + '_:e :canonicalForm [:writtenRep "{}"@en]; :sense <#1> . <#1> s:definition "{}" .'
    )
    listed = [{"id": "b/ä ?#", "lemma": "bank"}, {"id": 7}, {"id": "c"}]
    server.scripts = {
        "/about/harbour": [(404, "")],
        "/list/harbour": [(200, listed)] * 2,  # it knows nothing of paging
        "/json/harbour/b%2F%C3%A4%20%3F%23": [(200, {"senses": [{"definition": RIVER}]})],
        "/ontolex/harbour/7": [(200, turtle.format("anchor", "The presenter of television news"))],
        "/ontolex/harbour/c": [
            (200, turtle.format("crane", "A tall machine for lifting loads").replace("<#1>", "_:s"))
        ],
    }
    found = {(p["source_entry"], x["source_sense"]) for p in fetch(server)[1] for x in p["linking"]}
    assert found == {("b/ä ?#", "b/ä ?#-0"), ("7", "1"), ("c", "c-0")}


@pytest.mark.parametrize("still_listed", [False, True])
def test_a_changed_id_is_followed(fetch, endpoint, still_listed):
    server = endpoint()
    whole = fetch(server)[1]
    if still_listed:
        server.dictionaries["harbour"]["old"] = ("old", "anchor", "noun", [])
    server.scripts["/json/harbour/old"] = [(301, "", {"Location": "e0"})]
    message, result = fetch(server, entries=["old"])
    assert result == whole[:1]
    assert "old is now e0" in message


def test_passing_faults_are_retried(fetch, endpoint, monkeypatch):
    server = endpoint()
    _, whole = fetch(server)
    monkeypatch.setattr(fetching, "TIMEOUT", 1)
    server.scripts = {
        "/list/harbour": [(500, ""), (503, ""), lambda _: None],
        "/json/harbour/e0": [lambda _: time.sleep(3)],
        "/json/harbour/e1": [lambda request: request.reply(200, "{", {"Content-Length": 99})],
        "/json/harbour/e2": [(429, "", {"Retry-After": "1"})],
    }
    assert fetch(server)[1] == whole
    assert not any(server.scripts.values())


def test_the_suffix_of_dictionary_matrix_is_dropped(fetch, endpoint):
    server = endpoint()
    assert fetch(server, endpoint=f"{server.url}/linking")[1] == fetch(server)[1] != []


def test_an_entry_that_is_gone_is_reported(fetch, endpoint):
    server = endpoint()
    server.scripts["/json/harbour/e0"] = [(404, "")]
    message, result = fetch(server)
    assert "lacks: e0" in message
    assert result


@pytest.mark.parametrize(
    ("path", "answers", "reason"),
    [
        ("/json/harbour/e1", [(500, "")] * 5, "e1: the endpoint answered 500, in 5 attempts"),
        ("/json/harbour/e1", [(403, KEY)], "403: check the apiKey"),
        ("/about/harbour", [(422, "")], "422: check the apiKey"),
        ("/json/harbour/e1", [(200, "<html>")], "entry e1: not an entry"),
        ("/json/harbour/e1", [(200, [1])], "entry e1: not an entry"),
        ("/json/harbour/e1", [(200, '{"senses": [{"definition": "\\ud800"}]}')], "not an entry"),
        ("/json/harbour/e1", [(302, "", {"Location": "e1"})] * 9, "over 5 redirects"),
        ("/json/harbour/e1", [(302, "", {"Location": "//127.0.0.1:port"})], "no URL"),
        (
            "/json/harbour/e1",
            [(200, gzip.compress(bytes(17 << 20)), {"Content-Encoding": "gzip"})],
            "over 16 MiB",
        ),
        ("/list/harbour", [(404, "")], "no dictionary of that id"),
        ("/list/harbour", [(200, {"error": KEY})], "not the dictionary API"),
        ("/list/harbour", [(200, [])], "no entries"),
        ("/list/harbour", [(200, [{"id": n} for n in range(1000)])] * 2, "repeats an earlier page"),
    ],
)
def test_a_faulty_endpoint_fails_the_job_with_a_reason(fetch, endpoint, path, answers, reason):
    server = endpoint()
    server.scripts[path] = [*answers]
    with pytest.raises(GlosslinkError, match=reason) as error:
        fetch(server, apiKey=KEY)
    assert KEY not in str(error.value)


@pytest.mark.parametrize("format", ["ontolex", "tei"])
def test_a_damaged_entry_is_named(fetch, endpoint, format):
    server = endpoint(formats=[format])
    server.scripts[f"/{format}/harbour/e1"] = [(200, document(entries("harbour")[1], format)[:-20])]
    with pytest.raises(GlosslinkError, match="harbour, entry e1, line"):
        fetch(server)


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_DICTIONARY"])
def test_a_dictionary_has_limits(fetch, endpoint, monkeypatch, limit):
    monkeypatch.setattr(fetching, limit, 3)
    with pytest.raises(GlosslinkError, match="over the limit"):
        fetch(endpoint())


def test_redirects_need_leave_and_keys_stay_with_their_host(job, fetch, endpoint):
    home, other = endpoint(key=KEY), endpoint()
    away = (302, "", {"Location": f"{other.url}/json/harbour/e1"})
    home.scripts["/json/harbour/e1"] = [away, away]
    with pytest.raises(GlosslinkError, match=f"may not fetch from {other.url}"):
        fetch(home, apiKey=KEY)
    assert other.requests == []
    source = {"id": "harbour", "endpoint": home.url, "apiKey": KEY}
    job(source, {"id": "pocket", "endpoint": other.url}, home, other)
    assert ("/json/harbour/e1", None) in other.requests
    assert {key for _, key in other.requests} == {None}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("staff.csv", "name,secret\na,1\n"),
        ("staff.json", '{"name": "a", "secret": 1}'),
        ("staff/secret.txt", "1"),
    ],
)
def test_a_failure_shows_nothing_of_a_file_that_is_no_dictionary(job, save, name, text):
    if "/" in name:
        Path("staff").mkdir()
        save("staff/more.txt", text)
    save(name, text)
    with pytest.raises(GlosslinkError, match="staff") as error:
        job({"id": "staff"})
    assert "secret" not in str(error.value).rpartition("/staff")[2]


def test_a_misspelt_field_is_refused(job):
    with pytest.raises(GlosslinkError, match=r"source\.entrys: there is no such field"):
        job({"id": "harbour", "entrys": ["bank-noun"]})
    with pytest.raises(GlosslinkError, match="configuraton: there is no such field"):
        job(**LOCAL, configuraton={})
