"""The judge's part in a run: choose entries, get their answers, check them and weigh them."""

import logging
import math

import numpy as np
import polars as pl

from glosslink.base.arrays import Array
from glosslink.data.candidates import Candidates, Marks
from glosslink.data.labels import NONE, known_labels
from glosslink.data.scores import Scores
from glosslink.formats.files import read_text
from glosslink.pipeline.judge import asking, opinions
from glosslink.pipeline.judge.prompts import Link, Prompt
from glosslink.pipeline.judge.questions import Question, pose, ranked, shuffled
from glosslink.pipeline.judge.settings import Judge, answering
from glosslink.pipeline.judge.weighing import (
    LITTLE,
    Trust,
    trust_in_links,
    trust_in_relations,
    weigh,
)
from glosslink.scoring.adapting import adapt

log = logging.getLogger(__name__)

FEWEST_RANDOM = 10  # entries, for a judge's answers to correct the unread ones
ANSWERED = 0.8  # the random order counts as read as far as this share of its entries has an answer


def consult(
    judge: Judge | None, candidates: Candidates, scores: Scores, threshold: float
) -> tuple[pl.DataFrame, Scores]:
    """Give each pair's `opinion` with the name of its `judge`, and the scores after weighing them.

    Pairs may come with an earlier `opinion` and `judge`, which stand unless this judge answers.
    The answers on random entries also correct the unread ones, and the log says how many of those
    cross the `threshold`.
    """
    log.info("Choosing entries for the judge")
    pairs = candidates.pairs
    known, labels = known_labels(pairs)
    reviewed = known & ~Marks(pairs).bulk.to_numpy()
    expected = Scores(
        np.where(reviewed, labels != NONE, scores.confidence),
        np.where(reviewed[:, None], np.eye(NONE + 1)[labels, :NONE], scores.relations),
    )
    entries, places = pose(candidates, pl.Series(expected.confidence))

    judged = []  # each judge's name and opinions, the latest first
    if "label" in pairs.columns:  # an evaluation pays only for the entries that it can score
        entries = entries.join(places.filter(pairs["label"].is_not_null()), "key", "semi")
    if judge is not None:
        decided = Marks(pairs).known.set(pl.Series(~reviewed), None)
        with answering(judge):
            judged.append(_ask(judge, entries, places, decided))
    for name in Marks(pairs).judge.drop_nulls().unique().sort():
        judged.append((name, pairs["opinion"].set(pairs["judge"].ne_missing(name), None)))

    opinion = by = pl.Series(dtype=pl.String).clear(len(pairs))
    weighed, teaching, named = scores, opinion, True
    for name, said in judged:
        trust, naming = trust_in_links(places, said), trust_in_relations(expected, said)
        _warn(name, trust, naming)
        if trust.weight:
            said = said.set(opinion.is_not_null(), None)
            weighed = weigh(weighed, said, trust, naming)
            opinion, by = opinion.fill_null(said), by.set(said.is_not_null(), name)
            if trust.weight >= LITTLE:
                teaching, named = teaching.fill_null(said), named and naming.weight >= LITTLE
        elif judge is not None:
            judge.tally.distrusted += 1
    sample = _random(entries, places["key"].filter(teaching.is_not_null()))
    unread = opinion.is_null().to_numpy() & ~known
    if len(sample) >= FEWEST_RANDOM and unread.any():
        taught = teaching.set(~places["key"].is_in(sample.implode()), None)
        corrected = adapt(pairs.with_columns(known=taught), scores)
        weighed = Scores(
            np.where(unread, corrected.confidence, weighed.confidence),
            np.where(unread[:, None] & named, corrected.relations, weighed.relations),
        )
        before, after = (it.confidence[unread] >= threshold for it in (scores, weighed))
        log.warning(
            f"The answers on {len(sample):,} random entries changed {(before != after).sum():,} "
            f"unread pairs: {(after & ~before).sum():,} rose to the threshold, and "
            f"{(before & ~after).sum():,} fell below it"
        )
    return pl.DataFrame({"opinion": opinion, "judge": by}), weighed


def read_sample(
    judge: Judge, candidates: Candidates, confidence: Array, wanted: list[int]
) -> tuple[str, pl.Series]:
    """The judge's name, and its label for each pair of the `wanted` entries. It reads them in that
    order, whatever its share."""
    entries, places = pose(candidates, pl.Series(confidence))
    numbers = candidates.pairs["entry"].cast(pl.Int64)
    keys = places.select("key", entry=numbers).unique("entry")
    order = pl.DataFrame({"entry": wanted}, {"entry": pl.Int64}).join(
        keys, "entry", maintain_order="left"
    )
    order = order.select("key").unique(maintain_order=True)
    with answering(judge):
        prompt = _prompt(judge, {})
        order = order.join(entries, "key", maintain_order="left")
        name, said = _answers(prompt, asking.choose(prompt, order, math.inf), entries, places)
    if (trust := trust_in_links(places, said)).weight < LITTLE:
        log.warning(f"Either the judge {name} or the proposals are poor: {trust.faults}")
    return name, said.set(~numbers.is_in(wanted), None)


def _random(entries: pl.DataFrame, answered: pl.Series) -> pl.Series:
    """The keys of the `answered` entries that are a random sample: those at the start of the random
    order. Later ones were chosen for being doubtful."""
    keys = shuffled(entries)["key"]
    has_answer = keys.is_in(answered.unique().implode())
    end = np.append(0, (has_answer.to_numpy() - ANSWERED).cumsum()).argmax()
    return keys.filter(has_answer & (pl.Series(np.arange(len(keys))) < int(end)))


def _ask(
    judge: Judge, entries: pl.DataFrame, places: pl.DataFrame, decided: pl.Series
) -> tuple[str, pl.Series]:
    """Ask about the judge's share of the entries, with some `decided` ones as examples."""
    examples = opinions.examples(entries, places, decided, judge.context // 32)
    prompt = _prompt(judge, examples)
    order = ranked(entries.filter(~pl.col("text").is_in([*examples])))
    chosen = asking.choose(prompt, order, judge.share * int(entries["tokens"].sum()))
    return _answers(prompt, chosen, entries, places)


def _prompt(judge: Judge, examples: dict[str, list[Link]]) -> Prompt:
    guidelines = read_text(judge.guidelines).strip() if judge.guidelines else ""
    return Prompt.of(judge, guidelines, examples.items())


def _answers(
    prompt: Prompt, chosen: list[Question], entries: pl.DataFrame, places: pl.DataFrame
) -> tuple[str, pl.Series]:
    """The judge's name, and its label for each pair: null where it gave none."""
    judge = prompt.judge
    name, answers = asking.answers(prompt, chosen, entries, places)
    judge.tally.answered += len(answers)
    if answers or not (judge.is_dry_run or judge.tally.reasons):
        log.warning(f"The judge {name} answered {len(answers):,} entries")
    return name, opinions.of_pairs(places, answers)


def _warn(name: str, trust: Trust, naming: Trust) -> None:
    if trust.weight < LITTLE:
        verdict = "counts for little" if trust.weight else "is not trusted, and changes nothing"
        log.warning(f"The judge {name} {verdict}: {trust.faults}")
    if trust.weight and naming.weight < LITTLE:
        verdict = (
            "count for little" if naming.weight else "are not trusted, so only its links count"
        )
        log.warning(f"The relations of the judge {name} {verdict}: {naming.faults}")
