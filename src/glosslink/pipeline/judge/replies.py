"""Reading what a server said: the answers in a chat completion, or why there are none."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from glosslink.pipeline.judge.prompts import LINKS, Answers
from glosslink.pipeline.judge.questions import Question

# What `json` raises on bad text, and what looking into a value of another shape does.
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, RecursionError)
FILTERED = re.compile(r"content.?(filter|policy|management)|invalid_prompt|moderation", re.I)
MAX_DRAFTS = 20  # objects in one text that may be the answer
_REASONING = re.compile(r"[<\[](/?)(?:think|thinking|thought|reasoning)[>\]]", re.I)
_NUMBERED = re.compile(r'\{\s*"\d+"\s*:')
_CUT = (
    "the answer was cut off at the limit of tokens (finish_reason: length), which any reasoning "
    "counts towards. Raise --judge-context, or have the model reason less"
)


def read(completion: Any, asked: Sequence[Question | None]) -> tuple[Answers, str]:
    """The usable answers in a chat completion, and the reason to give for any entry without one."""
    try:
        choice = completion["choices"][0]
        message, ending = choice.get("message") or {}, choice.get("finish_reason")
        cut, text = ending == "length", _text(message.get("content"))
        if not text and ending in ("stop", None):  # some servers take the answer for reasoning
            text = _text(message.get("reasoning_content") or message.get("reasoning"))
        text = _after_reasoning(text)
    except MALFORMED:
        return {}, f"the reply has no message: {reason(completion)}"
    if cut:
        fault = _CUT
    elif ending not in ("stop", None):
        fault = f"the answer ended with finish_reason: {one_line(str(ending))}"
    elif refusal := message.get("refusal"):
        fault = f"the model refused: {one_line(str(refusal))}"
    else:
        fault = "the answer is not the JSON that was asked for, or names unknown senses"
    return _usable(_last_object(text, cut), asked), fault


def reason(reply: Any) -> str:
    """The message of an error, which comes as JSON or as plain text."""
    with suppress(*MALFORMED):
        reply = json.loads(reply)
    with suppress(*MALFORMED):
        error = reply.get("error") or reply
        code = error.get("code")
        return one_line(error["message"] + (f" ({code})" if isinstance(code, str) else ""))
    return one_line(str(reply))


def one_line(text: str) -> str:
    return " ".join(text.encode(errors="replace").decode().split())[:400]


def _text(content: Any) -> str:
    """The text of a message's content, which is a string or a list of parts. Reasoning parts are
    left out."""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type", "text") == "text")
    return (content or "").strip()


def _after_reasoning(text: str) -> str:
    """Remove the model's reasoning, which may hold drafts of the answer. Its opening tag may be
    absent, if that was part of the prompt."""
    tags = [*_REASONING.finditer(text)]
    if not tags:
        return text
    return text[tags[-1].end() :] if tags[-1][1] else text[: tags[0].start()]


def _last_object(text: str, cut: bool) -> dict[str, Any]:
    """Find the answer among prose: the last of the JSON objects with the most entries. In a text
    that was `cut` off, only an object at the very start counts, as any other may be a draft."""
    starts = [text.find("{"), *[found.start() for found in _NUMBERED.finditer(text)][-MAX_DRAFTS:]]
    objects: list[dict[str, Any]] = [{}]
    for start in starts:
        if start >= 0 and (not cut or text[:start].strip() in ("", "```", "```json")):
            with suppress(*MALFORMED):
                objects.append(json.JSONDecoder().raw_decode(text, start)[0])
    return max(reversed(objects), key=lambda found: sum(map(str.isdigit, found)))


def _usable(given: dict[str, Any], asked: Sequence[Question | None]) -> Answers:
    """The answers that are well formed, name only senses that were shown, and repeat no pair."""
    answers = {}
    for number, question in enumerate(asked, 1):
        try:
            links = sorted({*LINKS.validate_python(given.get(str(number)))})
        except ValidationError:
            continue
        shown = question and all(0 < a <= question.a and 0 < b <= question.b for a, b, _ in links)
        if question and shown and len({link[:2] for link in links}) == len(links):
            answers[question.key] = links
    return answers
