"""Which language model judges, and how much it may read."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike as OsPath
from pathlib import Path
from typing import Any

from glosslink.errors import GlosslinkError
from glosslink.formats.files import HasInputs, located
from glosslink.formats.source import PathLike

log = logging.getLogger(__name__)

SHOWN_REASONS = 3


@dataclass
class Tally:
    """What a judge was asked in all its runs, and what came of it."""

    entries: int = 0  # that had no answer yet
    requests: int = 0
    tokens: int = 0  # estimated, for those requests and their answers
    answered: int = 0  # entries, with those that were answered earlier
    unusable: int = 0  # entries whose answer was cut off, malformed or named unknown senses
    too_long: int = 0
    filtered: int = 0  # entries that the server refused for their content
    distrusted: int = 0  # runs in which it failed the checks
    # The tokens counted against the limit, including those of cached answers.
    allotted: int = field(default=0, repr=False)
    batch: dict[str, bytes] = field(default_factory=dict, repr=False)  # the lines of `requests`
    files: list[Path] = field(default_factory=list)  # that those were written to
    # Why entries were left to the scorer in the latest call, and how many.
    reasons: Counter[str] = field(default_factory=Counter, repr=False)
    in_job: bool = field(default=False, repr=False)


@dataclass(frozen=True)
class Judge(HasInputs):
    """A language model that reads doubtful entries, at a server's `url` or through batch files.

    The server's key is read from `GLOSSLINK_JUDGE_KEY`. With `requests` or `dry_run` nothing is
    sent, and a run has only the answers at hand. The limit of `tokens`, the file of `requests`
    and the `tally` span all the runs that this object is given to.
    """

    url: str | None = None  # of an OpenAI-compatible API, such as http://localhost:8080/v1
    model: str | None = None  # by default, the one that wrote the `answers`
    share: float = 0.25  # of the text of all shared entries
    tokens: int | None = None
    requests: PathLike | None = None
    answers: PathLike | Sequence[PathLike] = ()
    guidelines: PathLike | None = None  # a file of text
    dry_run: bool = False
    context: int = 8192  # tokens, of which half are left for the answer
    parallel: int = 4
    timeout: float = 300  # seconds
    options: Mapping[str, Any] = field(default_factory=dict)  # of each request; None removes one
    tally: Tally = field(default_factory=Tally, init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        faults = {
            "name its model with --judge-model": not self.model
            and (self.url or self.requests or not (self.answers or self.dry_run)),
            "its share must be above 0 and at most 1": not 0 < self.share <= 1,
            "its limit of tokens must be above 0": self.tokens is not None and self.tokens <= 0,
            "its context must be 1024 tokens or more": self.context < 1024,
            "its time-out must be above 0, and at most a day": not 0 < self.timeout <= 86_400,
            "from 1 to 256 requests can run side by side": not 1 <= self.parallel <= 256,
        }
        if found := [fault for fault, present in faults.items() if present]:
            raise GlosslinkError(f"the judge: {'; '.join(found)}")

    @property
    def is_dry_run(self) -> bool:
        return self.dry_run or self.requests is not None  # writing a batch sends nothing either

    @property
    def results(self) -> list[PathLike]:
        return [self.answers] if isinstance(self.answers, str | OsPath) else [*self.answers]

    @property
    def inputs(self) -> list[Path]:  # type: ignore[override]
        return located([*self.results, self.guidelines])


@contextmanager
def answering(judge: Judge | None) -> Iterator[None]:
    """Wrap one or more runs as a job. At its end, log why entries got no answer, and fail if none
    got one. Inside another job it does nothing."""
    if judge is None or judge.tally.in_job:
        yield
        return
    tally, before = judge.tally, judge.tally.answered
    tally.in_job, tally.reasons = True, Counter()
    try:
        yield
    finally:
        tally.in_job = False
    commonest = tally.reasons.most_common(SHOWN_REASONS)
    lines = [f"{count:,} entries: {reason}" if count else reason for reason, count in commonest]
    if rest := tally.reasons.total() - sum(count for _, count in commonest):
        lines.append(f"{rest:,} entries, for other reasons")
    if lines and tally.answered == before and not judge.is_dry_run:
        raise GlosslinkError("\n".join(["the judge answered nothing", *lines]))
    for line in lines:
        log.warning("Left to the scorer: %s", line)
