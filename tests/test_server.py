import itertools
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx2
import pytest
from fastapi.testclient import TestClient
from reviewing import POCKET, TOKEN, client_of, example_project, servers, standing  # noqa: F401

import glosslink
from glosslink import GlosslinkError
from glosslink.data.labels import LABELS
from glosslink.project.project import Project
from glosslink.servers.review.server import application

NAMED = {"X-Reviewer": "editor-1"}


def local(project):
    return TestClient(application(project), "http://localhost", headers=NAMED)


def test_every_confirmed_decision_survives_kill_9(project, serve):
    number, chance, confirmed = project.entry("bank").number, random.Random(0), 0
    pairs = [(pair.left_id, pair.right_id) for pair in project.entry(number).pairs]
    for _ in range(6):
        server = serve("--project", project.path)
        with client_of(server) as client:
            version = client.get(f"api/entries/{number}").json()["version"]
            fuse = threading.Timer(chance.uniform(0.05, 0.2), server.kill)
            with pytest.raises(httpx2.TransportError):
                for turn in itertools.count(confirmed):
                    rulings = [(*pair, LABELS[turn % 5]) for pair in pairs]
                    body = {"version": version, "rulings": rulings}
                    saved = client.post(f"api/entries/{number}/decide", json=body)
                    version, confirmed = saved.raise_for_status().json()["version"], turn + 1
                    if fuse.ident is None:
                        fuse.start()
        assert server.wait() == -signal.SIGKILL
        # The save in flight is there whole, or not at all.
        stored = len(project.history())
        assert stored in (confirmed, confirmed + 1)
        assert [*standing(project).values()] == [LABELS[(stored - 1) % 5]] * len(pairs)
        confirmed = stored
    with closing(sqlite3.connect(project.path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_review_links_listens_on_loopback_and_stops_cleanly(folder, serve, cli):
    server = serve("harbour.csv", "pocket.ttl", "--project", "new.glosslink")
    assert server.origin == f"http://127.0.0.1:{server.port}"
    assert httpx2.get(f"{server.origin}/api/queue", trust_env=False).status_code == 401
    with client_of(server) as client:
        client.post("api/entries/1/comment", json={"text": "Seen."}).raise_for_status()
    # The one file holds everything, even while the server runs.
    assert Project(shutil.copy("new.glosslink", "copy")).history()[0].text == "Seen."
    assert "--port" in cli(f"review --project new.glosslink --port {server.port}", 1).stderr
    server.send_signal(signal.SIGINT)
    assert server.wait() == 0


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.org"},
        {"Host": "localhost.example.org"},
        {"Host": "example.org@localhost"},
        {"Origin": "https://example.org"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_sites_are_refused(project, headers):
    client = local(project)
    assert client.post("/api/entries/1/skip", headers=headers).status_code == 403
    assert client.get("/api/queue", headers=headers).status_code == (
        403 if "Host" in headers else 200
    )
    assert project.history() == []
    assert client.post("/api/entries/1/skip", headers={"Origin": "http://localhost"}).is_success


def test_every_request_needs_the_token(project):
    with pytest.raises(GlosslinkError, match="at least"):
        glosslink.review(project, token="")
    client = TestClient(application(project, TOKEN), "http://office", headers=NAMED)
    for path in ("/", "/api/queue", "/report", "/?token=wrong", "/?token=é", "/?token="):
        assert client.get(path).status_code == 401
    assert client.get("/api/queue", headers={"Authorization": f"Bearer {TOKEN}"}).is_success
    assert client.get(f"/?token={TOKEN}").url == "http://office/"
    assert client.post("/api/entries/1/skip").is_success
    assert client.post("/api/entries/1/skip", headers={"Origin": "http://else"}).status_code == 403


def test_the_address_that_goes_to_the_browser_works_once(project):
    app = application(project, TOKEN, "ticket")
    statuses = [TestClient(app).get("/?token=ticket").status_code for _ in range(2)]
    assert statuses == [200, 401]


VISITOR = """
import subprocess, sys, httpx2
command = [sys.executable, "-m", "glosslink", "review", "--project", "harbour.glosslink"]
command += ["--host", "192.0.2.1", "--no-browser"]
server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
try:
    address = httpx2.URL(server.stdout.readline().split()[-1])
    client = httpx2.Client(headers={"X-Reviewer": "editor-2"}, trust_env=False)
    def skip():
        return client.post(address.join("api/entries/1/skip")).status_code
    print(address.host, skip(), client.get(address).status_code, skip())
finally:
    server.terminate()
"""


def test_a_colleague_on_another_address_gets_in_with_the_token(project):
    def isolated(*command):
        setup = 'ip link set lo up && ip address add 192.0.2.1/32 dev lo && exec "$@"'
        command = ["unshare", "--map-root-user", "--net", "sh", "-c", setup, "-", *command]
        return subprocess.run(command, capture_output=True, text=True)

    if not shutil.which("unshare") or isolated("true").returncode:
        pytest.skip("this user cannot make a network namespace")
    visit = isolated(sys.executable, "-c", VISITOR)
    assert visit.stdout.split() == ["192.0.2.1", "401", "303", "200"], visit.stderr
    assert [action.reviewer for action in project.history()] == ["editor-2"]


def test_a_change_needs_a_name_and_is_saved_once(project):
    client, number = local(project), project.entry("bank").number
    nameless = client.post(f"/api/entries/{number}/skip", headers={"X-Reviewer": ""})
    assert (nameless.status_code, project.history()) == (400, [])
    changes = {
        f"entries/{number}/decide": {"version": 0, "rulings": [["bank-1", None, "none"]]},
        f"entries/{number}/accept": {"version": 1, "rulings": []},
        f"entries/{number}/comment": {"text": "Seen."},
        "entries/1/skip": {},
        "actions/3/undo": {},
    }
    for path, body in changes.items():
        first, again = (
            client.post(f"/api/{path}", json=body, headers={"X-Request": path}) for _ in range(2)
        )
        assert first.raise_for_status().json() == again.raise_for_status().json()
    assert len(project.history()) == len(changes)


def test_reviewers_who_ask_together_get_different_entries(project):
    client = local(project)
    with ThreadPoolExecutor(4) as pool:
        given = pool.map(lambda name: client.get("/api/next", headers={"X-Reviewer": name}), "abcd")
        assert {answer.json() for answer in given} == {
            item.number for item in project.queue(limit=4).entries
        }


def test_a_tab_of_another_project_cannot_write(project):
    client = local(project)
    headers = {"X-Project": Project(shutil.copy(project.path, "copy")).identity}
    assert client.post("/api/entries/1/skip", headers=headers).status_code == 409
    assert project.history() == []


def test_bad_requests_get_a_reason(project):
    client = local(project)
    answers = [
        client.get("/api/queue?state=lost"),
        client.get("/api/queue?low=nan"),
        client.get("/api/entries/999"),
        client.get(f"/api/entries/{10**30}"),
        client.get("/api/export?suffix=.exe"),
        client.get("/api/status", headers={"X-Reviewer": "%00"}),
        client.post("/api/entries/1/decide", json={"version": 0, "rulings": []}),
        client.post("/api/entries/1/decide", json={"rulings": [["bank-1", POCKET]]}),
        client.post("/api/entries/1/comment", json={"text": "x" * 10_001}),
        client.post(
            "/api/entries/1/comment",
            content='{"text": "\\ud800"}',
            headers={"Content-Type": "application/json"},
        ),
        client.post("/api/actions/1/undo"),
    ]
    assert [(answer.status_code, "error" in answer.json()) for answer in answers] == [
        (400, True)
    ] * len(answers)
    assert client.post("/api/entries/1/comment", content=bytes(17 * 2**20)).status_code == 413
    assert project.history() == []
