import itertools
import random
import shutil
import signal
import sqlite3
import threading
from contextlib import closing

import httpx
import pytest
from fastapi.testclient import TestClient
from reviewing import POCKET, example_project, servers, standing  # noqa: F401

from glosslink import GlosslinkError
from glosslink.page.server import application
from glosslink.project.project import Project
from glosslink.relations import LABELS
from glosslink.web.listening import token_for

TOKEN = "a-token-for-the-tests"


def test_every_confirmed_decision_survives_kill_9(project, serve):
    number, chance, confirmed = project.entry("bank").number, random.Random(0), 0
    pairs = [(pair.left_id, pair.right_id) for pair in project.entry(number).pairs]
    for _ in range(6):
        server = serve("--project", project.path)
        with httpx.Client(base_url=server.address, trust_env=False) as client:
            version = client.get(f"api/entries/{number}").json()["version"]
            threading.Timer(chance.uniform(0.1, 0.3), server.kill).start()
            with pytest.raises(httpx.TransportError):
                for turn in itertools.count(confirmed):
                    rulings = [(*pair, LABELS[turn % 5]) for pair in pairs]
                    body = {"version": version, "rulings": rulings}
                    saved = client.post(f"api/entries/{number}/decide", json=body)
                    version, confirmed = saved.raise_for_status().json()["version"], turn + 1
        assert server.wait() == -signal.SIGKILL
        # The save in flight is there whole, or not at all.
        stored = len(project.history())
        assert stored in (confirmed, confirmed + 1)
        assert [*standing(project).values()] == [LABELS[(stored - 1) % 5]] * len(pairs) * bool(
            stored
        )
        confirmed = stored
    assert confirmed
    with closing(sqlite3.connect(project.path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_review_links_listens_on_loopback_and_stops_cleanly(folder, serve, cli):
    server = serve("harbour.csv", "pocket.ttl", "--project", "new.glosslink")
    assert server.address == f"http://127.0.0.1:{server.port}/"
    with httpx.Client(base_url=server.address, trust_env=False) as client:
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
    client = TestClient(application(project), "http://localhost")
    assert client.post("/api/entries/1/skip", headers=headers).status_code == 403
    assert client.get("/api/queue", headers=headers).status_code == (
        403 if "Host" in headers else 200
    )
    assert project.history() == []
    assert client.post("/api/entries/1/skip", headers={"Origin": "http://localhost"}).is_success


def test_any_other_address_needs_a_token(project):
    assert [token_for(host, None) for host in ("127.0.0.1", "::1", "localhost")] == [None] * 3
    assert len({token_for(host, None) for host in ("0.0.0.0", "", "office")} - {None}) == 3
    with pytest.raises(GlosslinkError, match="at least"):
        token_for("0.0.0.0", "")
    client = TestClient(application(project, TOKEN), "http://office")
    for path in ("/", "/api/queue", "/report", "/?token=wrong", "/?token=é"):
        assert client.get(path).status_code == 401
    assert client.get("/api/queue", headers={"Authorization": f"Bearer {TOKEN}"}).is_success
    assert client.get(f"/?token={TOKEN}").url == "http://office/"
    assert client.post("/api/entries/1/skip").is_success
    assert client.post("/api/entries/1/skip", headers={"Origin": "http://else"}).status_code == 403


def test_a_tab_of_another_project_cannot_write(project):
    client = TestClient(application(project), "http://localhost")
    headers = {"X-Project": Project(shutil.copy(project.path, "copy")).identity}
    assert client.post("/api/entries/1/skip", headers=headers).status_code == 409
    assert project.history() == []


def test_bad_requests_get_a_reason(project):
    client = TestClient(application(project), "http://localhost")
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
