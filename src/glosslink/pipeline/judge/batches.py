"""OpenAI's batch files. A request's id is the keys of its entries, so that its result can be read
in any later run that has some of them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from glosslink.errors import GlosslinkError
from glosslink.formats.files import check_ending, check_outputs, read_text, replacing
from glosslink.formats.source import PathLike
from glosslink.pipeline.judge import replies
from glosslink.pipeline.judge.prompts import Answers, Form, Prompt, divided
from glosslink.pipeline.judge.questions import KEY_LENGTH, Question

MAX_REQUESTS, MAX_BYTES = 50_000, 200_000_000  # of one file
ENTRIES = 64 // KEY_LENGTH  # in a request, since some providers limit its id to 64 characters
# A batch cannot be retried in another form, so it has the one that hosted providers accept.
FORM = Form("max_completion_tokens", bounded=False)


@dataclass
class Results:
    answers: dict[str, Answers] = field(default_factory=dict)  # by the model that gave them
    faults: dict[str, str] = field(default_factory=dict)  # why an entry has no answer
    filtered: set[str] = field(default_factory=set)  # refused, though asked alone
    fault: str = ""  # why the files say nothing on any entry


def check(path: PathLike) -> None:
    """Refuse to write requests over any file but one of earlier requests."""
    check_outputs([path])
    check_ending(path, "jsonl")
    if Path(path).exists() and Path(path).stat().st_size:
        with Path(path).open("rb") as file, suppress(*replies.MALFORMED):
            if {"custom_id", "body"} <= json.loads(file.readline()).keys():
                return
        raise GlosslinkError(f"{path}: it holds no batch's requests; choose another name")


def write(path: PathLike, prompt: Prompt, requests: Sequence[Sequence[Question]]) -> None:
    """Write these requests, after those of the judge's earlier runs, in as many files as needed."""
    tally, first = prompt.judge.tally, Path(path)
    for asked in requests:
        name = "".join(question.key for question in asked)
        request = {"custom_id": name, "method": "POST", "url": "/v1/chat/completions"}
        line = json.dumps(request | {"body": prompt.body(asked, FORM)}, ensure_ascii=False)
        tally.batch[name] = f"{line}\n".encode()
    contents = [*divided(tally.batch.values(), len, MAX_REQUESTS, MAX_BYTES)] or [[]]
    parts = {
        first.with_stem(f"{first.stem}-{number}") if number > 1 else first: lines
        for number, lines in enumerate(contents, 1)
    }
    with ExitStack() as drafts:
        for file, lines in parts.items():
            check(file)
            drafts.enter_context(replacing(file)).write_bytes(b"".join(lines))
    tally.files = [*parts]


def read(paths: Sequence[PathLike], questions: Iterable[Question]) -> Results:
    """Read a batch's results and errors. If an entry was answered twice, the later file counts."""
    results, by_key = Results(), {key: one for one in questions for key in (one.plain_key, one.key)}
    answered: dict[str, tuple[str, Any]] = {}
    other = "no result in it is for an entry of these dictionaries"
    for path in paths:
        for name, body, error in sorted(_lines(path), key=lambda line: line[0]):
            keys = (name[at : at + KEY_LENGTH] for at in range(0, len(name), KEY_LENGTH))
            asked = [by_key.get(key) for key in keys]
            answers, fault = ({}, error) if error else replies.read(body, asked)
            other = error if error and not name else other  # the whole batch was refused
            for question in filter(None, asked):
                if question.key in answers:
                    model = replies.one_line(str(body.get("model") or "unnamed"))
                    answered[question.key] = model, answers[question.key]
                    continue
                results.faults[question.key] = fault
                if len(asked) == 1 and replies.FILTERED.search(fault):
                    results.filtered.add(question.key)
    for key, (model, links) in answered.items():
        results.answers.setdefault(model, {})[key] = links
        results.faults.pop(key, None)
    if paths and not answered and not results.faults:
        results.fault = f"{', '.join(map(str, paths))}: {other}"
    return results


def _lines(path: PathLike) -> Iterator[tuple[str, Any, str]]:
    """Each result's id, its chat completion, and the error if it has one."""
    for number, text in enumerate(read_text(path).split("\n"), 1):
        if not text.strip():
            continue
        try:
            line = json.loads(text)
            if "body" in line:
                raise GlosslinkError(f"{path}: these are a batch's requests; give its results")
            response = (line.get("response") if "error" in line else line["response"]) or {}
            body, status = response.get("body"), response.get("status_code") or 200
            error = line.get("error") or (status >= 400 and (body or f"HTTP {status}"))
            yield str(line["custom_id"] or ""), body, replies.reason(error) if error else ""
        except replies.MALFORMED as error:
            raise GlosslinkError(
                f"{path}, line {number}: expected a batch's result: a JSON object with custom_id "
                "and response. If the file was cut off, delete this line"
            ) from error
