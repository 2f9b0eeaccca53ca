"""The judge's part in a run: choose entries, get their answers, check them and weigh them."""

import logging
from collections.abc import Callable, Sequence
from contextlib import closing
from hashlib import blake2b

import numpy as np
import polars as pl

from glosslink.base.extras import needs
from glosslink.data.candidates import Candidates, steering
from glosslink.data.labels import NONE, known_labels
from glosslink.data.scores import Scores
from glosslink.errors import GlosslinkError
from glosslink.formats.files import check_outputs, read_text
from glosslink.pipeline.judge import batches, weighing
from glosslink.pipeline.judge.prompts import LINKS, Answers, Link, Prompt
from glosslink.pipeline.judge.questions import Question, pose, questions, ranked
from glosslink.pipeline.judge.settings import Judge
from glosslink.pipeline.judge.weighing import Trust

log = logging.getLogger(__name__)

EXAMPLES = 3
_INVERSE = {"broader": "narrower", "narrower": "broader"}


def consult(judge: Judge, candidates: Candidates, scores: Scores) -> tuple[pl.DataFrame, Scores]:
    """The scores after the judge's answers; and for each pair that it read, its `opinion`, its
    name as `judge`, and whether it `differs` from the scorer on there being a link."""
    check_outputs([judge.requests], [candidates.left.name, candidates.right.name, judge])
    log.info("Choosing entries for the judge")
    pairs, tally = candidates.pairs, judge.tally
    known, labels = known_labels(pairs)
    reviewed = known & ~steering(pairs, "bulk").fill_null(False).to_numpy()
    chance = np.where(reviewed, labels != NONE, scores.confidence)
    entries, places = pose(candidates, pl.Series(chance))
    if "label" in pairs.columns:  # an evaluation pays only for the entries that it can score
        entries = entries.join(places.filter(pairs["label"].is_not_null()), "key", "semi")
    examples = _examples(
        judge, entries, places, steering(pairs, "known").set(pl.Series(~reviewed), None)
    )
    guidelines = read_text(judge.guidelines).strip() if judge.guidelines else ""
    prompt = Prompt.of(judge, guidelines, examples.items())
    chosen = _choose(prompt, entries.filter(~pl.col("text").is_in([*examples])), entries)

    name, answers = _batch_results(judge, entries)
    kept = _Kept(name, guidelines)
    kept.keep(answers)
    answers = kept.find(chosen) | answers
    requests = _plan(prompt, [question for question in chosen if question.key not in answers])

    def trust() -> Trust:
        return Trust.of(places, _opinions(places, answers))

    def keep(new: Answers) -> None:
        kept.keep(new)
        answers.update(new)

    if judge.requests:
        batches.write(judge.requests, prompt, requests)
    elif judge.url and not judge.dry_run:
        _ask(judge.url, prompt, requests, keep, trust)

    tally.answered += len(answers)
    found = trust()
    _report(judge, name, len(answers), found)
    opinions = _opinions(places, answers if found.weight else {})
    opinion = pl.col("opinion")
    columns = opinions.to_frame("opinion").with_columns(
        judge=pl.when(opinion.is_not_null()).then(pl.lit(name)),
        differs=(opinion != "none") != pl.Series(scores.confidence >= 0.5),
    )
    if opinions.is_null().all():
        return columns, scores
    return columns, weighing.weigh(pairs, scores, opinions, found.weight)


class _Kept:
    """The answers that a model gave under these guidelines, in the user's cache."""

    def __init__(self, model: str, guidelines: str) -> None:
        with needs("judge"):
            from glosslink.features.encoder.cache import Cache
        self._cache = Cache("judge")
        self._by = blake2b(repr((model, guidelines)).encode(), digest_size=8).hexdigest()

    def find(self, wanted: Sequence[Question]) -> Answers:
        found = self._cache.find([self._by + question.key for question in wanted])
        return {key.removeprefix(self._by): LINKS.validate_json(v) for key, v in found.items()}

    def keep(self, answers: Answers) -> None:
        self._cache.keep({self._by + key: LINKS.dump_json(v) for key, v in answers.items()})


def _examples(
    judge: Judge, entries: pl.DataFrame, places: pl.DataFrame, decided: pl.Series
) -> dict[str, list[Link]]:
    """Short entries that people decided whole: those with the most kinds of label."""
    label = _turned(pl.col("label"))
    found = (
        places.with_columns(label=decided.cast(pl.String))
        .filter(pl.col("label").is_not_null().all().over("key"))
        .group_by("key")
        .agg(kinds=label.n_unique(), links=pl.struct("a", "b", label).filter(label != "none"))
        .join(entries.filter(pl.col("tokens") <= judge.context // 32), "key")
        .sort(-pl.col("kinds").cast(int), "tokens", "key")
        .head(EXAMPLES)
    )
    return {
        text: sorted({Link(*link.values()) for link in links})
        for text, links in found["text", "links"].iter_rows()
    }


def _choose(prompt: Prompt, entries: pl.DataFrame, shared: pl.DataFrame) -> list[Question]:
    """Those within the share and the limit. Entries that were answered earlier count towards both,
    so that a second run gives the same links, and costs nothing."""
    judge, tokens = prompt.judge, pl.col("tokens")
    if prompt.room <= 0:
        raise GlosslinkError(
            f"{judge.guidelines}: it fills the judge's context; see --judge-context"
        )
    fits, order = tokens <= prompt.room, ranked(entries)
    order = order.filter((tokens * fits).cum_sum() <= judge.share * int(shared["tokens"].sum()))
    judge.tally.too_long += len(order.filter(~fits))
    chosen: list[Question] = []
    for asked in prompt.packed(questions(order.filter(fits))):
        whole = len(asked)
        while asked and judge.tokens and judge.tally.allotted + prompt.cost(asked) > judge.tokens:
            asked.pop()
        judge.tally.allotted += prompt.cost(asked) if asked else 0
        chosen += asked
        if len(asked) < whole:
            break
    return chosen


def _batch_results(judge: Judge, entries: pl.DataFrame) -> tuple[str, Answers]:
    """The model's name, and every answer in the files, whether or not this run would ask for it."""
    if not judge.results:
        return judge.model or "", {}
    results = batches.read(judge.results, {q.key: q for q in questions(entries)})
    judge.tally.unusable += len(results.asked - results.answers.keys())
    if not results.asked:
        files = ", ".join(map(str, judge.results))
        log.warning("%s: no result in it is for an entry of these dictionaries", files)
    return judge.model or ", ".join(sorted(results.models - {""})) or "unnamed", results.answers


def _plan(prompt: Prompt, unanswered: Sequence[Question]) -> list[list[Question]]:
    judge, requests = prompt.judge, list(prompt.packed(unanswered))
    if judge.url or judge.rehearses:
        tokens = sum(map(prompt.cost, requests))
        judge.tally.entries += len(unanswered)
        judge.tally.requests += len(requests)
        judge.tally.tokens += tokens
        log.warning(
            f"For the judge: {len(unanswered):,} entries in {len(requests):,} request(s), "
            f"about {tokens:,} tokens with the answers"
        )
    return requests


def _ask(
    url: str,
    prompt: Prompt,
    requests: Sequence[Sequence[Question]],
    keep: Callable[[Answers], None],
    trust: Callable[[], Trust],
) -> None:
    """Stop early if the judge fails. It is checked whenever the requests that are done double."""
    from glosslink.pipeline.judge.server import Server

    def hopeless() -> bool:
        with server.lock:
            return not (found := trust()).weight and found.sure >= weighing.ENOUGH

    server, tally = Server(url, prompt, keep), prompt.judge.tally
    if not requests or hopeless():
        return
    unusable = tally.unusable
    with closing(server.ask(requests)) as replies:
        for done, _ in enumerate(replies, 1):
            log.info(f"Judging: {done:,} of {len(requests):,} requests")
            if done.bit_count() == 1 and done < len(requests):
                if done >= 4 and tally.unusable - unusable > sum(map(len, requests[:done])) * 0.75:
                    log.warning("The judge is asked no more, as most of its answers are unusable")
                    return
                if hopeless():
                    return


def _opinions(places: pl.DataFrame, answers: Answers) -> pl.Series:
    """Each pair's label, or null if its entry has no answer."""
    schema = {"key": pl.String, "a": pl.Int64, "b": pl.Int64, "opinion": pl.String}
    rows = [(key, *link) for key, links in answers.items() for link in links]
    said = pl.DataFrame(rows, schema, orient="row")
    answered = pl.col("key").is_in(pl.Series([*answers], dtype=pl.String).implode())
    return (
        places.join(said, ["key", "a", "b"], "left", maintain_order="left")
        .select(opinion=pl.when(answered).then(_turned(pl.col("opinion")).fill_null("none")))
        .to_series()
    )


def _turned(label: pl.Expr) -> pl.Expr:
    """From left and right to A and B, or back."""
    return pl.when("swapped").then(label.replace(_INVERSE)).otherwise(label)


def _report(judge: Judge, name: str, answered: int, trust: Trust) -> None:
    tally = judge.tally
    if answered or not judge.rehearses:
        log.warning(f"The judge {name} answered {answered:,} entries")
    if tally.unusable or tally.too_long:
        log.warning(
            f"Left to the scorer so far: {tally.unusable:,} entries with an unusable answer, "
            f"and {tally.too_long:,} that are too long for the judge's context"
        )
    tally.distrusted += not trust.weight
    if trust.weight < 0.5:
        verdict = "counts for little" if trust.weight else "is not trusted, and changes nothing"
        log.warning(
            f"The judge {name} {verdict}: it missed {trust.missed:,} of {trust.sure:,} sure links. "
            f"Of its own {trust.links:,}, {trust.invented:,} are surely wrong, and "
            f"{trust.tangled:,} join two senses that both have other links"
        )
