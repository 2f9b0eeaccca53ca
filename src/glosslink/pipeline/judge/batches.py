"""OpenAI's batch files. A request's id is the keys of its entries, so that its result can be read
in any later run that has some of them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from glosslink.errors import GlosslinkError
from glosslink.formats.files import read_text, replacing
from glosslink.formats.source import PathLike
from glosslink.pipeline.judge.prompts import Answers, Prompt, usable
from glosslink.pipeline.judge.questions import KEY_LENGTH, Question


@dataclass
class Results:
    answers: Answers = field(default_factory=dict)
    asked: set[str] = field(default_factory=set)
    models: set[str] = field(default_factory=set)


def write(path: PathLike, prompt: Prompt, requests: Sequence[Sequence[Question]]) -> None:
    """These requests, after those of the judge's earlier runs."""
    lines = prompt.judge.tally.batch
    for asked in requests:
        name = "".join(question.key for question in asked)
        request = {"custom_id": name, "method": "POST", "url": "/v1/chat/completions"}
        lines[name] = json.dumps(request | {"body": prompt.body(asked)}, ensure_ascii=False) + "\n"
    with replacing(path) as draft:
        draft.write_bytes("".join(lines.values()).encode())


def read(paths: Sequence[PathLike], questions: Mapping[str, Question]) -> Results:
    """Where an entry was answered twice, the later file counts."""
    results = Results()
    for path in paths:
        for name, body in sorted(_lines(path), key=lambda line: line[0]):
            keys = [name[at : at + KEY_LENGTH] for at in range(0, len(name), KEY_LENGTH)]
            results.asked |= {key for key in keys if key in questions}
            if answers := usable(body, [questions.get(key) for key in keys]):
                results.answers |= answers
                results.models.add(str(body.get("model") or ""))
    return results


def _lines(path: PathLike) -> Iterator[tuple[str, Any]]:
    for number, text in enumerate(read_text(path).split("\n"), 1):
        if not text.strip():
            continue
        try:
            line = json.loads(text)
            if "body" in line:
                raise GlosslinkError(f"{path}: these are a batch's requests; give its results")
            yield str(line["custom_id"]), (line["response"] or {}).get("body")
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            raise GlosslinkError(
                f"{path}, line {number}: expected a batch's result: a JSON object with custom_id "
                "and response. If the file was cut off, delete this line"
            ) from error
