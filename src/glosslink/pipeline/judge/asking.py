"""Choosing entries, and getting their answers: from batch files, the cache or a server."""

import logging
import re
from collections.abc import Callable, Iterable, Sequence
from hashlib import blake2b

import polars as pl

from glosslink.base.extras import needs
from glosslink.errors import GlosslinkError
from glosslink.pipeline.judge import batches, opinions, replies
from glosslink.pipeline.judge.prompts import ENTRIES, LINKS, Answers, Prompt
from glosslink.pipeline.judge.questions import Question, questions
from glosslink.pipeline.judge.settings import Judge
from glosslink.pipeline.judge.weighing import ENOUGH, LITTLE, Trust, trust_in_links

log = logging.getLogger(__name__)

FIRST_REQUESTS = 4  # a server whose answers are unusable is given up after so many
_DATE = re.compile(r"[-@](\d{4}-\d\d-\d\d|\d{8}|\d{4})$")


class AnswerCache:
    """A judge's answers in the user's cache, by the entry, the model and the guidelines."""

    def __init__(self, model: str, guidelines: str) -> None:
        with needs("judge"):
            from glosslink.features.encoder.cache import Cache
        self._cache = Cache("judge")
        self._by = blake2b(repr((model, guidelines)).encode(), digest_size=8).hexdigest()

    def find(self, wanted: Sequence[Question]) -> Answers:
        found = self._cache.find(self._keys(wanted))
        kept = {
            one.key: found.get(self._by + one.key) or found.get(self._by + one.plain_key)
            for one in wanted
        }
        return {key: LINKS.validate_json(links) for key, links in kept.items() if links}

    def keep(self, answers: Answers) -> None:
        self._cache.keep({self._by + key: LINKS.dump_json(v) for key, v in answers.items()})

    def forget(self, questions: Iterable[Question]) -> None:
        self._cache.forget(self._keys(questions))

    def _keys(self, questions: Iterable[Question]) -> list[str]:
        return [self._by + key for one in questions for key in {one.key, one.plain_key}]


def choose(prompt: Prompt, order: pl.DataFrame, most_tokens: float) -> list[Question]:
    """The first entries of this `order` whose text has `most_tokens`, within the judge's own limit
    of tokens. Cached entries count towards both, so that a second run gives the same links, and
    costs nothing."""
    judge, tokens = prompt.judge, pl.col("tokens")
    if prompt.room <= 0:
        raise GlosslinkError(
            f"{judge.guidelines}: it fills the judge's context; see --judge-context"
        )
    fits = tokens <= prompt.room
    order = order.filter((tokens * fits).cum_sum() <= most_tokens)
    if too_long := len(order.filter(~fits)):
        judge.tally.too_long += too_long
        judge.tally.reasons["too long for the judge's context; see --judge-context"] += too_long
    chosen: list[Question] = []
    for asked in prompt.packed(questions(order.filter(fits))):
        packed_size = len(asked)
        while asked and judge.tokens and judge.tally.allotted + prompt.cost(asked) > judge.tokens:
            asked.pop()
        judge.tally.allotted += prompt.cost(asked) if asked else 0
        chosen += asked
        if len(asked) < packed_size:
            break
    return chosen


def answers(
    prompt: Prompt, chosen: Sequence[Question], entries: pl.DataFrame, places: pl.DataFrame
) -> tuple[str, Answers]:
    """The model's name, and its answers: for the `chosen` entries, and any others in its files."""
    judge, everything = prompt.judge, questions(entries)

    def trust(answers: Answers) -> Trust:
        return trust_in_links(places, opinions.of_pairs(places, answers))

    results = batches.read(judge.results, everything)
    name = judge.model or ", ".join(sorted(results.answers)) or "unnamed"
    cache = AnswerCache(name, prompt.guidelines)
    fresh = {key: links for given in results.answers.values() for key, links in given.items()}
    earlier = cache.find([question for question in chosen if question.key not in fresh])
    _keep_results(prompt, results)

    # The fault may have been the server's, so answers that fail the checks are asked for again.
    failed = bool(earlier) and not trust(earlier | fresh).weight
    if failed and (judge.url or judge.is_dry_run):
        log.warning(f"The kept answers of {name} fail the checks, so their entries are asked again")
    done = fresh.keys() if failed else fresh.keys() | earlier.keys()
    unanswered = [question for question in chosen if question.key not in done]
    requests = _plan(prompt, unanswered, results)

    def keep(new: Answers) -> None:
        cache.keep(new)
        fresh.update(new)

    def untrusted() -> bool:
        found = trust(fresh if failed else earlier | fresh)
        return found.sure >= ENOUGH and found.weight <= (LITTLE if failed else 0)

    try:
        if judge.requests:
            batches.write(judge.requests, prompt, requests)
        elif judge.url and not judge.dry_run:
            _ask(judge.url, prompt, requests, keep, untrusted, lambda: bool(earlier or fresh))
    finally:  # even an interrupted run must not leave good answers mixed with the failed ones
        if failed and fresh and trust(fresh).weight > LITTLE:
            cache.forget(question for question in everything if question.key not in fresh)
            earlier = {}
    _count_unanswered(judge, chosen, results, earlier | fresh)
    return name, earlier | fresh


def _count_unanswered(
    judge: Judge, chosen: Sequence[Question], results: batches.Results, found: Answers
) -> None:
    """Tally why entries have no answer in the files or the cache. A server that is asked keeps its
    own tally."""
    tally = judge.tally
    if results.fault:
        tally.reasons[results.fault] = 0  # it concerns no entry in particular
    if judge.url and not judge.is_dry_run:
        return
    for key, fault in results.faults.items():
        if key not in found:
            if replies.FILTERED.search(fault):
                tally.filtered += 1
            else:
                tally.unusable += 1
            tally.reasons[fault] += 1
    if not (judge.results or judge.is_dry_run) and len(found) < len(chosen):
        reason = f"no answer of {judge.model} is kept for them; give --judge URL or --judge-answers"
        tally.reasons[reason] += len(chosen) - len(found)


def _keep_results(prompt: Prompt, results: batches.Results) -> None:
    """Cache a batch's answers. Providers add a date to the model's name, so they are also kept
    under the name without it, which users ask for."""
    for model, given in results.answers.items():
        for name in [prompt.judge.model] if prompt.judge.model else {model, _DATE.sub("", model)}:
            AnswerCache(name, prompt.guidelines).keep(given)


def _plan(
    prompt: Prompt, unanswered: Sequence[Question], results: batches.Results
) -> list[list[Question]]:
    """Pack the unanswered entries into requests, and tally their cost. One entry can make a content
    filter refuse a whole request, so the entries of a refused request are now asked one by one."""
    judge, faults = prompt.judge, results.faults
    if not (judge.url or judge.is_dry_run):
        return []
    suspects = {key for key in faults if replies.FILTERED.search(faults[key])}
    usual = [question for question in unanswered if question.key not in suspects]
    requests = [*prompt.packed(usual, batches.ENTRIES if judge.requests else ENTRIES)]
    suspects -= results.filtered
    requests += [[question] for question in unanswered if question.key in suspects]
    entries, tokens = sum(map(len, requests)), sum(map(prompt.cost, requests))
    judge.tally.entries += entries
    judge.tally.requests += len(requests)
    judge.tally.tokens += tokens
    log.warning(
        f"For the judge: {entries:,} entries in {len(requests):,} request(s), "
        f"about {tokens:,} tokens with the answers"
    )
    return requests


def _ask(
    url: str,
    prompt: Prompt,
    requests: Sequence[Sequence[Question]],
    keep: Callable[[Answers], None],
    untrusted: Callable[[], bool],
    any_answer: Callable[[], bool],
) -> None:
    """Send the requests, and stop early if the judge fails. It is checked after 1, 2, 4, 8...
    requests."""
    from glosslink.pipeline.judge.server import Server

    server, tally = Server(url, prompt, keep), prompt.judge.tally
    before = tally.unusable

    def enough(done: int) -> bool:
        log.info(f"Judging: {done:,} of {len(requests):,} requests")
        if done.bit_count() > 1 or done == len(requests):
            return False
        mostly_unusable = tally.unusable - before > 0.75 * sum(map(len, requests[:done]))
        if done >= FIRST_REQUESTS and (mostly_unusable or not any_answer()):
            log.warning("The judge is asked no more, as most of its answers are unusable")
            return True
        return untrusted()

    if requests and not untrusted():
        server.ask(requests, enough)
