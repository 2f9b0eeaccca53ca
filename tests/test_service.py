"""The service as its clients meet it: over HTTP, and across restarts."""

import json
import os
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import httpx2
import psutil
import pytest
from browsing import chromium  # noqa: F401
from conftest import ROOT
from fastapi.testclient import TestClient
from httpx2 import URL
from linking_api import LOCAL, endpoints, expected, flat  # noqa: F401
from playwright.sync_api import expect

from glosslink import GlosslinkError
from glosslink.servers.elexis import jobs as queue
from glosslink.servers.elexis.choices import Choices
from glosslink.servers.elexis.hosts import Hosts
from glosslink.servers.elexis.jobs import Jobs, Outcome
from glosslink.servers.elexis.protocol import Submission
from glosslink.servers.elexis.server import JOBS, MAX_BODY, application

KEY = "a-key-for-these-tests"
SUBMISSION = Submission.model_validate(LOCAL)


class Client(httpx2.Client):
    def __init__(self, base_url):
        """It keeps no connection, since the server may close an idle one just as it is used."""
        limits = httpx2.Limits(max_keepalive_connections=0)
        super().__init__(
            base_url=base_url, limits=limits, trust_env=False, verify=False, timeout=60
        )

    def submit(self, body=LOCAL):
        return self.post("submit", json=body).raise_for_status().text

    def wait(self, id):
        for _ in range(1200):
            status = self.post("status", content=id).raise_for_status().json()
            if status["state"] != "PROCESSING":
                return status
            time.sleep(0.1)
        pytest.fail(f"still {status}")

    def result(self, id):
        assert (status := self.wait(id))["state"] == "COMPLETED", status
        return self.post("result", content=id).raise_for_status().json()


@contextmanager
def running(folder, *options):
    command = [sys.executable, "-m", "glosslink", "serve", folder, "--port", "0", "--workers", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen([*command, *options], text=True, process_group=0, **pipes)
    try:
        line = process.stdout.readline()
        assert line.startswith("Linking at http://127.0.0.1:"), process.stderr.read()
        with Client(line.split()[-1]) as client:
            client.process = process
            client.headers["X-API-KEY"] = KEY
            client.get("openapi.json").raise_for_status()  # from here on, it handles signals
            yield client
    finally:
        process.terminate()
        log = process.communicate(timeout=60)[1]  # it ends only once the workers have, too
    assert "Traceback" not in log
    assert KEY not in log


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = shutil.copytree(ROOT / "examples", tmp_path_factory.mktemp("service") / "folder")
    (folder / "torn.ttl").write_text((folder / "pocket.ttl").read_text()[:400])
    with running(folder, "--workers", "2") as client:
        yield client


@pytest.fixture
def jobs(folder):
    with closing(Jobs(folder / JOBS)) as jobs:
        yield jobs


@pytest.fixture
def idle(jobs):
    """A server without workers, so that jobs stay in its queue."""
    return TestClient(application(jobs, Hosts([]), None), "http://localhost")


def stall(server):
    """Holds the next job in its first request. The event is set once it is there."""
    reached = threading.Event()
    server.scripts["/about/harbour"] = [
        lambda request: reached.set() or (request.rfile.read() and None)
    ]
    return reached


def remote(server):
    return LOCAL | {"source": {"id": "harbour", "endpoint": server.url, "apiKey": KEY}}


def test_the_protocol(client, cli):
    submitted = client.post("submit", json=LOCAL)
    assert (submitted.status_code, submitted.headers["content-type"][:10]) == (200, "text/plain")
    rows = [line.split("\t") for line in cli("link harbour.csv pocket.ttl").stdout.splitlines()[1:]]
    result = client.result(id := submitted.text)
    assert flat(result) == sorted((*row[:3], float(row[3])) for row in rows)
    assert client.post("result?retain=false", content=f"{id}\n").json() == result
    assert [client.post(path, content=id).status_code for path in ("status", "result")] == [404] * 2


@pytest.mark.parametrize(
    ("id", "reason"), [("absent", "there is no local dictionary"), ("torn", "torn.ttl: not valid")]
)
def test_a_failed_job_has_its_reason(client, id, reason):
    status = client.wait(task := client.submit(LOCAL | {"target": {"id": id}}))
    assert (status["state"], status["message"][: len(reason)]) == ("FAILED", reason)
    answer = client.post("result", content=task)
    assert answer.status_code == 404
    assert reason in answer.text


def test_dictionary_matrix_as_a_client(client):
    def job(id):
        blank = {"endpoint": None, "entries": None, "apiKey": None}
        return json.dumps(
            {"source": {"id": id, **blank}, "target": {"id": "pocket", **blank}, "config": {}}
        )

    assert flat(client.result(client.submit(job("harbour")))) == expected()
    assert client.wait(failed := client.submit(job("absent")))["state"] == "FAILED"
    assert client.post("result", content=failed).raise_for_status().json() == []


def test_clients_of_dictionary_matrix(client):
    answer = client.post(
        "linking/submit", json=LOCAL | {"config": {"matcher": {"threshold": 0.05}}}
    )
    assert answer.status_code == 201
    client.wait(answer.text)
    assert flat(client.post("linking/result", content=answer.text).json()) == expected(
        threshold=0.05
    )


def test_clients_of_naisc(idle, jobs):
    tasks = [
        idle.post("/submit", json=LOCAL, headers={"Accept": "application/json"}).json()
        for _ in "ab"
    ]
    assert idle.post("/status", json=tasks[1]).json()["message"] == "Queued, behind 1 job(s)"
    assert idle.post("/result", json=tasks[0]).status_code == 202
    assert idle.post("/result", content=tasks[0]["requestId"]).status_code == 404
    jobs.finish(jobs.take()[0], Outcome("", b"[]"))
    jobs.finish(jobs.take()[0], Outcome("a reason"))
    assert [idle.post("/result", json=task).status_code for task in tasks] == [200, 500]


def test_of_a_naisc_configuration_only_blocking_and_constraint_count():
    given = {
        "blocking": {"name": "blocking.OntoLex"},
        "textFeatures": [{"name": "feature.WordEmbeddings", "embeddingPath": "gold.csv"}],
        "scorers": [{"name": "scorer.LibSVM", "modelFile": "gold.csv"}],
        "matcher": {
            "name": "matcher.BeamSearch",
            "beamSize": 10**9,
            "constraint": {"name": "constraint.Bijective"},
        },
    }
    assert Choices.of(given).changes() == {
        "blocking": {"name": "exact"},
        "matcher": {"constraint": "one-to-one"},
    }


def test_50_clients_at_once_each_get_their_own_links(client):
    pairs = client.result(client.submit())
    together = threading.Barrier(50)

    def one(number):
        pair = pairs[number % len(pairs)]
        with Client(client.base_url) as own:
            together.wait()
            id = own.submit(
                LOCAL | {"source": {"id": "harbour", "entries": [pair["source_entry"]]}}
            )
            assert own.result(id) == [pair]
        return id

    with ThreadPoolExecutor(50) as pool:
        assert len(set(pool.map(one, range(50)))) == 50


def test_jobs_survive_kill_9_and_a_stop_and_keys_are_erased(folder, endpoint):
    server = endpoint(key=KEY)
    with running(folder, "--allow", server.host) as client:
        result = client.result(done := client.submit())
        reached = stall(server)
        cut, queued = client.submit(remote(server)), client.submit()
        assert reached.wait(60)
        client.process.kill()
    reached = stall(server)
    with running(folder, "--allow", server.host) as client:
        assert reached.wait(60)
        os.killpg(client.process.pid, signal.SIGTERM)  # as a service manager does
        assert client.process.wait() == 0
    with running(folder, "--allow", server.host) as client:
        assert client.result(done) == client.result(queued) == result
        assert client.result(cut)
        stored = subprocess.run(f"cat {JOBS}*", shell=True, capture_output=True).stdout
        assert cut.encode() in stored
        assert KEY.encode() not in stored
        assert (folder / JOBS).stat().st_mode & 0o077 == 0


def test_a_stop_just_after_the_start_is_orderly(folder):
    code = """import signal
from glosslink.cli import main
from glosslink.servers import listening
listening.run = lambda *_: signal.raise_signal(signal.SIGTERM)
main()"""
    command = [sys.executable, "-c", code, "serve", ".", "--port", "0", "--workers", "1"]
    assert subprocess.run(command, capture_output=True).returncode == 0


def test_a_slow_job_fails_and_the_next_one_starts(folder, endpoint):
    server = endpoint(key=KEY)
    with running(folder, "--allow", server.host, "--time-limit", "0.5") as client:
        for _ in range(2):
            stall(server)
            message = "the job ran past this server's limit of 0.5 s"
            assert client.wait(client.submit(remote(server))) == {
                "state": "FAILED",
                "message": message,
            }


def test_a_fatal_job_fails_alone_and_no_message_holds_a_key(folder, endpoint):
    server = endpoint(key=KEY)
    with running(folder, "--allow", server.host) as client:
        server.scripts["/list/harbour"] = [(200, [{"id": KEY}])] * 2
        server.scripts[f"/json/harbour/{KEY}"] = [(400, "")]
        echoed = client.wait(client.submit(remote(server)))["message"]
        assert echoed == f"{server.url}/json/harbour/[key]: the endpoint answered 400"
        reached = stall(server)
        fatal = client.submit(remote(server))
        assert reached.wait(60)
        for child in psutil.Process(client.process.pid).children():
            if "spawn_main" in " ".join(child.cmdline()):
                child.kill()
        assert "the worker died" in client.wait(fatal)["message"]
        assert client.result(client.submit())


def test_a_full_disk_refuses_jobs_and_loses_none(client):
    result = client.result(earlier := client.submit())
    usual = resource.prlimit(client.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(client.process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    refused = client.post("submit", json=LOCAL)
    resource.prlimit(client.process.pid, resource.RLIMIT_FSIZE, usual)
    assert (refused.status_code, "cannot keep jobs" in refused.text) == (500, True)
    assert client.result(earlier) == client.result(client.submit()) == result


def test_a_job_that_the_server_keeps_dying_under_is_given_up(folder):
    with closing(Jobs(folder / JOBS)) as jobs:
        id = jobs.add(SUBMISSION, False)
    for _ in range(queue.MAX_STARTS + 1):  # orderly stops do not count
        with closing(Jobs(folder / JOBS)) as jobs:
            jobs.take()
    for _ in range(queue.MAX_STARTS):
        with closing(Jobs(folder / JOBS)) as jobs:
            assert jobs.status(id).state == "PROCESSING"
            jobs.take()
            as_after_a_crash = (folder / JOBS).read_bytes()
        (folder / JOBS).write_bytes(as_after_a_crash)
    with closing(Jobs(folder / JOBS)) as jobs:
        assert jobs.status(id).state == "FAILED"


@pytest.mark.parametrize(
    ("limit", "value"), [("KEEP_JOBS", 2), ("KEEP_BYTES", 5), ("KEEP_SECONDS", -1)]
)
def test_old_results_expire(idle, jobs, monkeypatch, limit, value):
    monkeypatch.setattr(queue, limit, value)
    ids = [jobs.add(SUBMISSION, False) for _ in range(4)]
    for _ in range(3):
        jobs.finish(jobs.take()[0], Outcome("", b"[]"))
    kept = [idle.post("/status", content=id).is_success for id in ids]
    assert kept == [False, value > 0, value > 0, True]


def test_a_stored_queue_opens(folder):
    shutil.copy(ROOT / "tests/stored/jobs-1", JOBS)
    with closing(sqlite3.connect(JOBS)) as db:
        ids = [id for (id,) in db.execute("SELECT id FROM jobs ORDER BY n")]
    with closing(Jobs(Path(JOBS))) as jobs:
        assert [jobs.status(id).state for id in ids] == ["COMPLETED", "FAILED", "PROCESSING"]
        assert flat(jobs.result(ids[0], True))[0][0] == "bank-1"
        assert jobs.take()[1] == SUBMISSION


def test_a_queue_that_cannot_be_used_is_left_alone(folder, jobs):
    with pytest.raises(GlosslinkError, match="another server"):
        Jobs(folder / JOBS)
    for name, change in {"newer": "user_version = 2", "foreign": "application_id = 0"}.items():
        with closing(sqlite3.connect(shutil.copy(ROOT / "tests/stored/jobs-1", name))) as db:
            db.execute(f"PRAGMA {change}")
    for name, reason in {
        "newer": "format 2",
        "foreign": "another kind",
        "gold.csv": "not a database",
    }.items():
        before = Path(name).read_bytes()
        with pytest.raises(GlosslinkError, match=reason):
            Jobs(Path(name))
        assert Path(name).read_bytes() == before


def test_the_queue_and_the_body_have_limits(idle, monkeypatch):
    monkeypatch.setattr(queue, "MAX_WAITING", 2)
    body = json.dumps(LOCAL).encode()
    assert idle.post("/submit", content=body.ljust(MAX_BODY + 1)).status_code == 413
    assert idle.post("/submit", content=iter([body, b" " * MAX_BODY])).status_code == 413
    answers = [idle.post("/submit", content=c) for c in (body.ljust(MAX_BODY), iter([body]), body)]
    assert [answer.status_code for answer in answers] == [200, 200, 503]
    assert answers[2].headers["Retry-After"]


@pytest.mark.parametrize(
    "configuration",
    [
        {"model": "standard"},
        {"base": "word-overlap"},
        {"scorer": {"name": "voting"}},
        {"blocking": {"name": "listed", "file": "gold.csv"}},
        {"blocking": {"name": "blocking.Predefined", "links": "gold.csv"}},
        {"blocking": {"name": "blocking.Command"}},
        {"blocking": {"name": "a-plug-in"}},
        {"matcher": {"name": "mcts", "iterations": 100_000}},
        {"matcher": {"threshold": 2}},
        {"matcher": {"left_bounds": [2, 1]}},
        {"scorers": [], "matcher": {"constraint": [1]}},
        {"lang": "not a language"},
    ],
)
def test_a_configuration_can_name_no_file_model_or_plug_in(idle, configuration):
    assert idle.post("/submit", json=LOCAL | {"configuration": configuration}).status_code == 501


def test_bad_requests_get_a_reason_without_their_keys(idle):
    sides = [
        {"apiKey": KEY},
        {"id": ".."},
        {"id": "\ud800"},
        {"id": "a", "entries": "bank"},
        {"id": "a", "apiKey": f"{KEY}\r\nHost: x"},
        {"id": "a", "endpoint": "file:///harbour.csv"},
        {"id": "a", "endpoint": f"http://user:{KEY}@example.org"},
        {"id": "a", "endpoint": f"http://example.org/?key={KEY}"},
        {"id": "a", "endpoint": "http://example.org/" + "ä" * 500},
    ]
    bodies = [
        "",
        "[]",
        "{",
        '"x"',
        b"\xff",
        "[" * 10**5,
        *(json.dumps(LOCAL | {"source": s}) for s in sides),
    ]
    answers = [idle.post("/submit", content=body) for body in bodies]
    answers += [
        idle.post("/status", content="{}"),
        idle.post("/result?retain=perhaps", content="x"),
    ]
    assert [(a.status_code, KEY in a.json()["error"]) for a in answers] == [(400, False)] * len(
        answers
    )


def test_no_host_is_allowed_by_default(client, endpoint):
    server = endpoint()
    assert client.post("submit", json=remote(server)).status_code == 403
    assert server.requests == []


def test_a_host_is_allowed_by_its_whole_name_and_port():
    hosts = Hosts(["Example.org", "https://example.net:8443"])
    for url in ("http://example.org/api", "https://EXAMPLE.org:443", "https://example.net:8443"):
        hosts.check(URL(url))
    for url in (
        "http://example.org:81",
        "http://a.example.org",
        "http://example.org@example.com",
        "http://example.net:8443",
        "ftp://example.org:80",
    ):
        with pytest.raises(GlosslinkError, match="may not fetch"):
            hosts.check(URL(url))
    for name in ("", "*", "example.org/api", "example.org:port"):
        with pytest.raises(GlosslinkError, match="expected HOST"):
            Hosts([name])


def test_the_key_and_the_guard(idle, jobs):
    for headers in ({"Host": "example.org"}, {"Origin": "https://example.org"}):
        assert idle.post("/submit", json=LOCAL, headers=headers).status_code == 403
    locked = TestClient(application(jobs, Hosts([]), KEY), "http://office")
    for path in ("/submit", "/status", "/linking/result"):
        assert locked.post(path, json=LOCAL, headers={"X-API-KEY": "wrong"}).status_code == 403
    assert locked.post("/submit", json=LOCAL, headers={"X-API-KEY": KEY}).is_success
    assert locked.post(f"http://any:{KEY}@office/submit", json=LOCAL).is_success


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (". --host 0.0.0.0", "needs a key"),
        (". --port 0 --workers 1 --model absent", "no such model"),
    ],
)
def test_a_server_that_cannot_start_says_why(cli, options, reason):
    assert reason in cli(f"serve {options}", 1).stderr


def test_the_printed_address_takes_the_key_and_its_page_works_offline(folder, chromium):  # noqa: F811
    with running(folder, "--key", KEY) as client:
        page, own, faults = chromium.new_page(), str(client.base_url), []
        page.on("request", lambda request: own in request.url or faults.append(request.url))
        page.goto(own)
        for key in ("wrong", KEY):
            page.get_by_label("Key").fill(key)
            with page.expect_navigation():
                page.get_by_role("button", name="Open").click()
        page.on("console", lambda note: note.type != "error" or faults.append(note.text))
        page.reload()
        page.get_by_text("/submit", exact=True).click()
        page.get_by_role("button", name="Try it out").click()
        expect(page.locator("textarea")).to_have_value(re.compile("harbour"))
        page.get_by_role("button", name="Execute").click()
        shown = page.locator(".live-responses-table .highlight-code pre")
        expect(shown).to_have_text(re.compile("^[-0-9a-f]{36}$"))
        expect(shown.locator("span")).to_have_count(0)  # highlighting makes some for each link
        assert client.result(shown.inner_text())
        expect(page.locator(".errors-wrapper")).to_have_count(0)
        expect(page.locator("section.models")).to_contain_text("Submission")
        assert faults == []


def test_the_docs_examples_run(client):
    page = (ROOT / "docs/how-to/serve.md").read_text("utf-8")
    (code,) = re.findall(r"```python\n(.*?)```", page, re.S)
    code = code.replace("http://127.0.0.1:8471/", str(client.base_url))
    assert "bank-1" in subprocess.check_output([sys.executable, "-c", code], text=True)
    for text in re.findall(r"```json\n(\{.*?)```", page, re.S):
        assert Choices.of(Submission.parse(text.encode())[0].configuration).changes()["matcher"]
