"""A stand-in for a judge's server, on loopback. It answers as `gold.csv` does."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import polars as pl
import pytest

import glosslink
from glosslink import Judge
from glosslink.pipeline.judge import connection, server

LEFT, RIGHT = "harbour.csv", "pocket.ttl"
POINTER = "wharf-1,wharf,noun,See quay.,\n"  # a further row for LEFT
ODD = ("to move smoothly through the air", "To travel across water by ship.")  # not linked
TURNED = {"broader": "narrower", "narrower": "broader"}


def gold():
    """The relation of each linked pair of definitions."""
    left, right = (dict(glosslink.read(f).senses["id", "definition"].rows()) for f in (LEFT, RIGHT))
    said = {(left[a], right[b]): relation for a, b, relation in pl.read_csv("gold.csv").rows()}
    return said | {("See quay.", "A landing place for cargo."): "exact"}


def answering(said):
    """What makes the answer to a request, from the relations of pairs of definitions."""
    said = said | {pair[::-1]: TURNED.get(relation, relation) for pair, relation in said.items()}

    def links(entry):
        lines = (re.findall(rf'^{side}(\d+) ("(?:[^"\\]|\\.)*")', entry, re.M) for side in "AB")
        a, b = ({int(n): json.loads(text) for n, text in side} for side in lines)
        return [
            {"a": i, "b": j, "relation": said[a[i], b[j]]}
            for i in a
            for j in b
            if (a[i], b[j]) in said
        ]

    return lambda body: json.dumps({n: links(entry) for n, entry in enumerate(entries(body), 1)})


def entries(body):
    return body["messages"][1]["content"].split("\n\n")


def completion(content, finish_reason="stop", model="wise", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return {"model": model, "choices": [choice]}


@contextmanager
def serving(answer):
    """The host's `faults` are used up before its `reply` is called. Each gives a status, a text
    or a whole reply, and any headers; or else it is a function that writes to the socket."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            host.seen.append(body)
            host.heard = self.path, self.headers["Authorization"]
            reply = host.faults.pop(0) if host.faults else host.reply(body)
            with suppress(ConnectionError):  # the client may have had enough
                reply(self.wfile) if callable(reply) else self.send(*reply)

        def send(self, status, text, *headers):
            whole = completion(text) if status == 200 and not isinstance(text, dict) else text
            data = (json.dumps(whole) if isinstance(whole, dict) else whole).encode()
            self.send_response(status)
            for header in [*headers, ("Content-Length", str(len(data)))]:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as host:
        host.seen, host.faults, host.reply = [], [], lambda body: (200, answer(body))
        host.url = f"http://127.0.0.1:{host.server_port}/v1"
        host.judge = lambda **more: Judge(host.url, **{"model": "wise", "share": 1} | more)
        threading.Thread(target=host.serve_forever, args=[0.01]).start()
        try:
            yield host
        finally:
            host.shutdown()


@pytest.fixture(autouse=True)
def alone(folder, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    monkeypatch.setenv(connection.KEY, "s3cret")
    monkeypatch.setattr(server, "PAUSES", (0.01, 0.01))


@pytest.fixture(name="plain")
def plain_links():
    return glosslink.link(LEFT, RIGHT)


@pytest.fixture(name="answer")
def agreeing(plain):
    """A judge that agrees with the scorer, but for one more link."""
    said = {(link.left_definition, link.right_definition): link.relation for link in plain}
    assert ODD not in said
    return answering(said | {ODD: "broader"})


@pytest.fixture(name="stand_in")
def stand_ins(answer):
    with serving(answer) as host:
        yield host


def judged(judge):
    """The tally, after the examples are linked."""
    glosslink.link(LEFT, RIGHT, judge=judge)
    return judge.tally


def odd(links):
    return links.to_polars(with_none=True).filter(left_definition=ODD[0], right_definition=ODD[1])


def no_links(body):
    return json.dumps({n + 1: [] for n in range(len(entries(body)))})


def requests(left=LEFT, right=RIGHT, known=None, **more):
    judge = Judge(**{"model": "wise", "share": 1, "requests": "requests.jsonl"} | more)
    glosslink.link(left, right, known=known, judge=judge)
    return [json.loads(line) for line in Path("requests.jsonl").read_bytes().splitlines()]


def results(batch, answer, model="wise"):
    lines = (
        {
            "custom_id": line["custom_id"],
            "response": {"body": completion(answer(line["body"]), model=model)},
        }
        for line in batch
    )
    return "".join(json.dumps(line) + "\n" for line in lines)
