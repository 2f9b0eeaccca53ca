"""Asking an OpenAI-compatible server, in the form that it accepts."""

import json
import re
import time
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import replace
from typing import Any

import anyio
from anyio.from_thread import start_blocking_portal

from glosslink.errors import GlosslinkError
from glosslink.pipeline.judge import replies
from glosslink.pipeline.judge.connection import KEY, Connection, Reply, Unanswered
from glosslink.pipeline.judge.prompts import LIMITS, Answers, Form, Prompt
from glosslink.pipeline.judge.questions import Question

PAUSES = (0.5, 1, 2)  # seconds before each further try of a request that failed
PATIENCE = 600  # seconds for which a request waits on a server that says it is busy
_TOO_LONG = re.compile(
    r"context[ _](size|length|window)|too long|too many tokens|request too large", re.I
)
_NO_MONEY = re.compile(r"insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_exceeded")
_CAUSES = {
    **dict.fromkeys((401, 403), f"it refused the key, which is read from {KEY}"),
    404: "it does not know the model, or the address is not its API's, which often ends in /v1",
    429: "it takes no more requests",
}


class _Refused(Exception):
    """The server takes no request with one of these entries, or with so many."""

    def __init__(self, reply: Reply, *, too_long: bool) -> None:
        self.reply, self.too_long = reply, too_long


class Server:
    """Sends requests side by side, and passes the answers to `keep` as they arrive."""

    def __init__(self, url: str, prompt: Prompt, keep: Callable[[Answers], None]) -> None:
        self._prompt, self._judge, self._keep = prompt, prompt.judge, keep
        self._connection = Connection(url, prompt.judge)
        self._form, self._resume = Form(), 0.0

    def ask(self, requests: Sequence[Sequence[Question]], enough: Callable[[int], bool]) -> None:
        """After each request, `enough` is told how many are done, and may drop the rest."""
        waiting, done = iter(requests), 0

        async def work(all_work: anyio.CancelScope) -> None:
            nonlocal done
            for asked in waiting:
                await self._ask(asked)
                done += 1
                if enough(done):
                    all_work.cancel()
                    return

        async def side_by_side() -> None:
            async with self._connection.client, anyio.create_task_group() as group:
                for _ in range(self._judge.parallel):
                    group.start_soon(work, group.cancel_scope)

        try:
            with start_blocking_portal() as portal:  # a notebook's thread has its own event loop
                asking = portal.start_task_soon(side_by_side)
                while not asking.done():
                    wait([asking], 0.1)  # Ctrl+C does not interrupt a wait without a time-out
                asking.result()
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def _ask(self, asked: Sequence[Question], again: bool = True) -> None:
        """Ask about some entries. A refused request is halved until the entry at fault is alone.
        Entries without a usable answer are asked `again` once, also in halves."""
        tally, too_long, answers = self._judge.tally, False, Answers()
        try:
            answers, fault = replies.read(await self._post(asked), asked)
            refused = bool(replies.FILTERED.search(fault))
        except _Refused as refusal:
            refused, too_long, fault = True, refusal.too_long, self._said(refusal.reply)
        self._keep(answers)
        rest = [question for question in asked if question.key not in answers]
        divide = len(asked) > 1 if refused else again
        if divide:
            for half in filter(None, (rest[::2], rest[1::2])):
                await self._ask(half, again and refused)
        elif rest:
            tally.reasons[self._connection.hidden(fault)] += len(rest)
            if too_long:
                tally.too_long += 1
            elif refused:
                tally.filtered += 1
            else:
                tally.unusable += len(rest)

    async def _post(self, asked: Sequence[Question]) -> Any:
        """Send one request, and return its chat completion.

        A busy server makes all requests wait. An error that another `Form` may mend is tried again
        in that form, and a transient one after each of the `PAUSES`.
        """
        pauses, waited = list(PAUSES), 0.0
        while True:
            await anyio.sleep(max(self._resume - time.monotonic(), 0))
            form = self._form
            try:
                reply = await self._connection.post(self._prompt.body(asked, form))
            except Unanswered as error:
                cause = str(error)
            else:
                status = reply.status
                if status < 300:
                    return self._completion(reply)
                if other := _other_form(form, reply):
                    self._form = other if form is self._form else self._form
                    continue
                said = self._said(reply)
                cause = f"{_CAUSES[status]} ({said})" if status in _CAUSES else said
                if status in (429, 503) and not _NO_MONEY.search(reply.text):
                    pause = reply.wait or min(waited + PAUSES[0], 60)
                    if (waited := waited + pause) < PATIENCE:  # all requests hold back
                        self._resume = max(self._resume, time.monotonic() + pause)
                        continue
                if status < 500 and status not in (408, 409):
                    raise self._failure(cause)
            if not pauses:
                raise self._failure(cause)
            await anyio.sleep(pauses.pop(0))

    def _completion(self, reply: Reply) -> Any:
        with suppress(*replies.MALFORMED):
            if "choices" in (completion := json.loads(reply.text)):
                return completion
        raise self._failure(f"its reply is no chat completion ({self._said(reply)})")

    def _said(self, reply: Reply) -> str:
        return f"HTTP {reply.status}: {replies.reason(self._connection.hidden(reply.text))}"

    def _failure(self, cause: str) -> GlosslinkError:
        judge = f"the judge {self._judge.model} at {self._connection.address}"
        return GlosslinkError(f"{judge}: {cause}")


def _other_form(form: Form, reply: Reply) -> Form | None:
    """The form to try after an error, if another may help. Raises if the entries are at fault."""
    invalid = reply.status in (400, 422)
    if (invalid or reply.status == 403) and replies.FILTERED.search(reply.text):
        raise _Refused(reply, too_long=False)
    if invalid and form.limit and any(name in reply.text for name in LIMITS):
        return replace(form, limit=LIMITS[1] if form.limit == LIMITS[0] else None)
    if reply.status == 413 or (
        reply.status in (400, 422, 429, 500) and _TOO_LONG.search(reply.text)
    ):
        raise _Refused(reply, too_long=True)
    # Some servers refuse the schema's bounds without saying so.
    return replace(form, bounded=False) if invalid and form.bounded else None
