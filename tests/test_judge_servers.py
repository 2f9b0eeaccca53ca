"""The judge, against a stand-in that behaves as each kind of server is known to."""

import asyncio
import gzip
import json
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from judging import (  # noqa: F401
    LEFT,
    ODD,
    RIGHT,
    agreeing,
    alone,
    completion,
    entries,
    judged,
    plain_links,
    requests,
    serving,
    stand_ins,
)

import glosslink
from glosslink import GlosslinkError, Judge
from glosslink.pipeline.judge import connection


@pytest.mark.parametrize(
    "text", ['{"1": [{"a": 1,', "Gladly!", None, '{"1": [{"a": 99, "b": 1, "relation": "exact"}]}']
)
def test_a_bad_answer_is_retried_once(stand_in, text):
    stand_in.reply = lambda body: (200, text)
    with pytest.raises(GlosslinkError, match="answered nothing\n12 entries: the answer is not"):
        judged(judge := stand_in.judge())
    assert judge.tally.unusable == judge.tally.entries
    assert sum(len(entries(body)) for body in stand_in.seen) == 2 * judge.tally.entries


def test_passing_faults_lose_nothing(stand_in):
    busy = (429, "slow down", ("Retry-After", "0.01"))
    stand_in.faults = [busy] * 4 + [(500, "oops"), (400, "exceeds the context size"), (200, "{")]
    glosslink.link(LEFT, RIGHT, judge=(judge := stand_in.judge()))
    assert judge.tally.answered == judge.tally.entries


def test_an_entry_that_is_too_long_is_passed_over(stand_in, answer):
    stand_in.reply = lambda body: (413, "") if ODD[0] in str(body) else (200, answer(body))
    glosslink.link(LEFT, RIGHT, judge=(judge := stand_in.judge()))
    assert (judge.tally.too_long, judge.tally.answered) == (1, judge.tally.entries - 1)


@pytest.mark.parametrize(
    ("status", "cause"), [(401, "refused the key"), (404, "not know the model"), (500, "HTTP 500")]
)
def test_a_refusal_ends_the_run_and_keeps_earlier_answers(stand_in, answer, status, cause):
    stand_in.reply = lambda body: (status, "s3cret?") if stand_in.seen[1:] else (200, answer(body))
    with pytest.raises(GlosslinkError, match=cause) as raised:
        glosslink.link(LEFT, RIGHT, judge=stand_in.judge(context=1200, parallel=1))
    assert "s3cret" not in str(raised.value)
    assert entries(requests(context=1200)[0]["body"]) == entries(stand_in.seen[1])


def test_a_dead_and_a_silent_server():
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{own.getsockname()[1]}"
        with pytest.raises(GlosslinkError, match="cannot reach it"):
            glosslink.link(LEFT, RIGHT, judge=Judge(url, "wise"))
        own.listen()
        with pytest.raises(GlosslinkError, match="no answer in"):
            glosslink.link(LEFT, RIGHT, judge=Judge(url, "wise", timeout=0.1))


def error(message, code=None):
    return {"error": {"message": message, "code": code}}


def limit(body):
    return {name: body[name] for name in body if name.startswith("max_")}


# Each server's refusal of a request, if any, and the limit that it should end up with.
SERVERS = {
    "ollama": (lambda body: None, {"max_tokens": 4096}),
    "mistral": (
        lambda body: (
            "max_completion_tokens" in body and (422, "extra_forbidden: max_completion_tokens")
        ),
        {"max_tokens": 4096},
    ),
    "openai": (
        lambda body: (
            "max_tokens" in body
            and (400, error("'max_tokens' is not supported. Use 'max_completion_tokens'."))
        ),
        {"max_completion_tokens": 4096},
    ),
    "anthropic": (
        lambda body: "maxItems" in str(body) and (400, error("'maxItems' is not supported")),
        {"max_tokens": 4096},
    ),
    "azure": (
        lambda body: SERVERS["anthropic"][0](body) or SERVERS["openai"][0](body),
        {"max_completion_tokens": 4096},
    ),
    "gemini": (
        lambda body: "maxItems" in str(body) and (400, "INVALID_ARGUMENT"),
        {"max_tokens": 4096},
    ),
    "vllm": (
        lambda body: (
            limit(body)
            and (400, error("'max_tokens' is too large: the maximum context length is 4096"))
        ),
        {},
    ),
}


@pytest.mark.parametrize("name", SERVERS)
def test_each_server_gets_a_request_that_it_takes(stand_in, answer, monkeypatch, name):
    monkeypatch.setattr("glosslink.pipeline.judge.asking.ENTRIES", 1)
    refusal, expected = SERVERS[name]
    stand_in.reply = lambda body: refusal(body) or (200, answer(body))
    assert judged(stand_in.judge(parallel=3)).answered == 12
    assert [limit(body) for body in stand_in.seen if not refusal(body)] == [expected] * 12
    assert len(stand_in.seen) <= 12 + 2 * 3  # what was refused once is not tried anew


def test_options_remove_fields_and_set_the_limit(stand_in):
    judged(stand_in.judge(options={"response_format": None, "max_completion_tokens": None}))
    assert [*stand_in.seen[0]] == ["model", "messages"]
    assert limit(requests(model="other", options={"max_tokens": 9})[0]["body"]) == {"max_tokens": 9}


DRAFT = json.dumps({n: [] for n in range(1, 13)})


@pytest.mark.parametrize(
    "shape",
    [
        lambda text: completion(f'<think>First {{"a": 1}}, or {DRAFT} {{</think>\n{text}'),
        lambda text: completion(f"The opening tag was in the prompt. {DRAFT}</think>{text}"),
        lambda text: completion(f'Say {DRAFT}? No:\n```json\n{text}\n```\nSo {{"2": []}} {{x}}'),
        lambda text: completion("", reasoning_content=text),
        lambda text: completion(None, reasoning=text),
        lambda text: completion(text, reasoning_content=DRAFT),
        lambda text: completion(text + "\n" * 99, "length"),
        lambda text: completion(
            [
                {"type": "text", "text": text[:9]},
                {"type": "thinking", "thinking": [{"type": "text", "text": DRAFT}]},
                {"type": "text", "text": text[9:]},
            ]
        ),
    ],
)
def test_an_answer_is_found_beside_any_reasoning(stand_in, answer, shape):
    expected = glosslink.link(LEFT, RIGHT, judge=stand_in.judge(model="plain")).to_polars()
    stand_in.reply = lambda body: (200, shape(answer(body)))
    links = glosslink.link(LEFT, RIGHT, judge=stand_in.judge()).to_polars()
    assert links.drop("judge").equals(expected.drop("judge"))


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (completion("", "length", reasoning_content=DRAFT), "cut off.*--judge-context"),
        (completion(f"<think>{DRAFT}", "length"), "cut off"),
        (completion(f"Perhaps {DRAFT}, but", "length"), "cut off"),
        (completion(f"<think>{DRAFT}</think>I cannot say."), "not the JSON"),
        (completion('{"1":' * 50_000), "not the JSON"),
        (completion(None, refusal="Not for s3cret."), r"refused: Not for \*"),
        (completion(None, "content_filter"), "content_filter"),
        ({"choices": [], "error": {"message": "No provider."}}, "No provider"),
    ],
)
def test_a_run_without_an_answer_fails_with_the_reason(stand_in, reply, reason):
    stand_in.reply = lambda body: (200, reply)
    with pytest.raises(GlosslinkError, match=f"answered nothing\n12 entries: .*{reason}"):
        judged(stand_in.judge())


@pytest.mark.parametrize(
    "refusal",
    [(400, error("Not that.", "content_filter")), (200, completion(None, "content_filter"))],
)
def test_a_filtered_entry_is_passed_over_every_time(stand_in, answer, caplog, refusal):
    stand_in.reply = lambda body: refusal if ODD[0] in str(body) else (200, answer(body))
    for _ in range(2):
        tally = judged(stand_in.judge())
        assert (tally.filtered, tally.answered) == (1, 11)
    assert re.search("Left to the scorer: 1 entries: .*content_filter", caplog.text)


def test_a_server_that_filters_everything_is_soon_left_alone(stand_in, monkeypatch):
    monkeypatch.setattr("glosslink.pipeline.judge.asking.ENTRIES", 1)
    stand_in.reply = lambda body: (400, error("Not that.", "content_filter"))
    with pytest.raises(GlosslinkError, match="Not that"):
        judged(stand_in.judge(parallel=1))
    assert len(stand_in.seen) == 4


@pytest.mark.parametrize(
    ("status", "code", "tries"),
    [(429, "insufficient_quota", 1), (429, "project_spend_limit_exceeded", 1), (400, "bad", 2)],
)
def test_what_waiting_cannot_mend_ends_the_run(stand_in, status, code, tries):
    stand_in.reply = lambda body: (status, error("In its own words.", code))
    with pytest.raises(GlosslinkError, match=f"HTTP {status}: In its own words"):
        judged(stand_in.judge())
    assert len(stand_in.seen) == tries


def dripping(start):
    def write(stream):
        stream.write(start)
        while True:
            stream.write(b" ")
            time.sleep(0.01)

    return write


def packed(stream):
    stream.write(b"HTTP/1.0 200 OK\r\nContent-Encoding: gzip\r\n\r\n")
    stream.write(gzip.compress(b" " * (connection.MAX_REPLY + 1), 1))


@pytest.mark.parametrize(
    ("reply", "timeout", "cause"),
    [
        (dripping(b"HTTP/1.0 200 OK\r\n\r\n"), 0.1, "no answer in 0.1 seconds"),
        (dripping(b"HTTP/1.0 200 OK\r\nSlow: "), 0.1, "no answer in 0.1 seconds"),
        (packed, 60, "longer than 8 MiB"),
        (
            lambda stream: stream.write(b"HTTP/1.0 200 OK\r\n\r\n" + b"[" * 10**5),
            60,
            "no chat completion",
        ),
    ],
)
def test_a_reply_is_limited_in_time_size_and_depth(stand_in, reply, timeout, cause):
    stand_in.reply = lambda body: reply
    with pytest.raises(GlosslinkError, match=cause):
        judged(stand_in.judge(timeout=timeout))


@pytest.fixture
def proxy(answer, monkeypatch):
    with serving(answer) as host:
        for name in ("http_proxy", "all_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, host.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        yield host


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "127.1"])
def test_a_judge_on_this_computer_is_reached_without_a_proxy(stand_in, proxy, host):
    judged(Judge(stand_in.url.replace("127.0.0.1", host), "wise", share=1))
    assert stand_in.seen and not proxy.seen


def test_another_is_reached_through_the_proxy(proxy, monkeypatch):
    def only_loopback(host, *more, look_up=socket.getaddrinfo, **named):
        if host != "127.0.0.1":
            raise socket.gaierror
        return look_up(host, *more, **named)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    judged(Judge("http://judge.invalid/v1", "wise", share=1))
    assert proxy.heard[0] == "http://judge.invalid/v1/chat/completions"


def test_ctrl_c_does_not_wait_for_the_server(stand_in):
    def interrupt(stream):
        run.send_signal(signal.SIGINT)
        dripping(b"HTTP/1.0 200 OK\r\n\r\n")(stream)  # until the client hangs up

    stand_in.reply = lambda body: interrupt
    line = f"link {LEFT} {RIGHT} --judge {stand_in.url} --judge-model wise --judge-timeout 20"
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    run = subprocess.Popen([sys.executable, "-m", "glosslink", *line.split()], preexec_fn=heed)
    assert (run.wait(), len(stand_in.seen)) == (130, 1)


def test_a_notebook_with_its_own_event_loop_can_ask(stand_in):
    async def cell():
        return judged(stand_in.judge())

    with ThreadPoolExecutor(1) as kernel:
        assert kernel.submit(asyncio.run, cell()).result().answered == 12
