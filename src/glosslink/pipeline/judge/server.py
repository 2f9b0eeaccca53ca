"""Asking an OpenAI-compatible server."""

import os
import re
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime
from multiprocessing.pool import ThreadPool
from threading import Event, Lock
from typing import Any

import httpx2

from glosslink.errors import GlosslinkError
from glosslink.pipeline.judge.prompts import Answers, Prompt, usable
from glosslink.pipeline.judge.questions import Question

KEY = "GLOSSLINK_JUDGE_KEY"
PAUSES = (0.5, 1, 2)  # seconds before each further try of a request that failed
PATIENCE = 600  # seconds for which a request waits on a server that says it is busy
_TOO_LONG = re.compile(r"context[ _](size|length|window)|too long|too many tokens", re.I)
_CAUSES = {
    **dict.fromkeys((401, 403), f"it refused the key, which is read from {KEY}"),
    404: "it does not know the model, or the address is not its API's, which often ends in /v1",
    429: "it takes no more requests",
}


class _TooLong(Exception):
    pass


class Server:
    """Answers go to `keep` as they arrive, from one thread at a time."""

    def __init__(self, url: str, prompt: Prompt, keep: Callable[[Answers], None]) -> None:
        self._prompt, self._judge, self._keep = prompt, prompt.judge, keep
        self._url, self._key = _endpoint(url), os.environ.get(KEY, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise GlosslinkError(f"{KEY}: a key has only ASCII letters, digits and signs")
        self._stopped, self._resume = Event(), 0.0
        self.lock = Lock()

    def ask(self, requests: Sequence[Sequence[Question]]) -> Generator[None]:
        """Yields whenever a request is done. Closing it drops the rest."""
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        limits = httpx2.Limits(max_connections=self._judge.parallel)
        timeout = httpx2.Timeout(self._judge.timeout, connect=min(self._judge.timeout, 10))
        client = httpx2.Client(headers=headers, timeout=timeout, limits=limits)
        # Unlike an executor's, these threads do not hold up the program's end.
        with client, ThreadPool(self._judge.parallel) as pool:
            try:
                yield from pool.imap_unordered(lambda asked: self._ask(client, asked), requests)
            finally:
                with self.lock:
                    self._stopped.set()

    def _ask(self, client: httpx2.Client, asked: Sequence[Question], again: bool = True) -> None:
        """What is too long is asked in halves. So, once, is what got no usable answer."""
        fits = True
        try:
            answers = usable(self._post(client, self._prompt.body(asked)), asked)
        except _TooLong:
            answers, fits = {}, False
        rest = [question for question in asked if question.key not in answers]
        retry = again if fits else len(rest) > 1
        with self.lock:
            if self._stopped.is_set():
                return
            self._keep(answers)
            self._judge.tally.unusable += len(rest) * (fits and not retry)
            self._judge.tally.too_long += not (fits or retry)
        for half in filter(None, (rest[::2], rest[1::2]) if retry else ()):
            self._ask(client, half, again and not fits)

    def _post(self, client: httpx2.Client, body: dict[str, Any]) -> Any:
        pauses, waited = list(PAUSES), 0.0
        while not self._stopped.wait(max(self._resume - time.monotonic(), 0)):
            try:
                response = client.post(self._url, json=body)
            except httpx2.ReadTimeout:
                cause = f"no answer in {self._judge.timeout:g} seconds; see --judge-timeout"
            except httpx2.HTTPError as error:
                cause = f"cannot reach it: {self._safe(str(error))}"
            else:
                status = response.status_code
                if response.is_success:
                    return self._completion(response)
                if status == 413 or (status in (400, 500) and _TOO_LONG.search(response.text)):
                    raise _TooLong
                said = f"HTTP {status}: {self._safe(response.text)}"
                cause = f"{_CAUSES[status]} ({said})" if status in _CAUSES else said
                if status in (429, 503) and "insufficient_quota" not in response.text:
                    pause = _retry_after(response) or min(waited + PAUSES[0], 60)
                    if (waited := waited + pause) < PATIENCE:  # all requests hold back
                        self._resume = max(self._resume, time.monotonic() + pause)
                        continue
                if status < 500 and status != 408:
                    raise self._failure(cause)
            if not pauses:
                raise self._failure(cause)
            self._stopped.wait(pauses.pop(0))
        return None

    def _completion(self, response: httpx2.Response) -> Any:
        with suppress(ValueError, TypeError):
            if "choices" in (completion := response.json()):
                return completion
        raise self._failure(f"its reply is no chat completion: {self._safe(response.text)}")

    def _safe(self, text: str) -> str:
        """A server's words, on one line and without the key."""
        return " ".join((text.replace(self._key, "***") if self._key else text).split())[:300]

    def _failure(self, cause: str) -> GlosslinkError:
        address = self._url.copy_with(query=None)
        return GlosslinkError(f"the judge {self._judge.model} at {address}: {cause}")


def _endpoint(url: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL):
        given = httpx2.URL(url)
        if given.scheme in ("http", "https") and given.host and not given.userinfo:
            base = given.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
            return given.copy_with(path=f"{base}/chat/completions")
    raise GlosslinkError(
        f"the judge: expected an address such as http://localhost:8080/v1, and any key in {KEY}"
    )


def _retry_after(response: httpx2.Response) -> float:
    """In seconds, whether the server gives those or a date."""
    given = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        return max(0, float(given))
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(given).timestamp() - time.time())
    return 0
