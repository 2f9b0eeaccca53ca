"""The judge's part in a run: choose entries, get their answers, check them and weigh them."""

import logging

import numpy as np
import polars as pl

from glosslink.data.candidates import Candidates, Marks
from glosslink.data.labels import NONE, known_labels
from glosslink.data.scores import Scores
from glosslink.formats.files import read_text
from glosslink.pipeline.judge import asking, opinions
from glosslink.pipeline.judge.prompts import Prompt
from glosslink.pipeline.judge.questions import pose
from glosslink.pipeline.judge.settings import Judge, answering
from glosslink.pipeline.judge.weighing import (
    LITTLE,
    Trust,
    trust_in_links,
    trust_in_relations,
    weigh,
)

log = logging.getLogger(__name__)


def consult(
    judge: Judge | None, candidates: Candidates, scores: Scores
) -> tuple[pl.DataFrame, Scores]:
    """Give each pair's `opinion` with the name of its `judge`, and the scores after weighing them.

    Pairs may come with an earlier `opinion` and `judge`, which stand unless this judge answers.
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
    if judge is not None:
        if "label" in pairs.columns:  # an evaluation pays only for the entries that it can score
            entries = entries.join(places.filter(pairs["label"].is_not_null()), "key", "semi")
        decided = Marks(pairs).known.set(pl.Series(~reviewed), None)
        with answering(judge):
            judged.append(_ask(judge, entries, places, decided))
    for name in Marks(pairs).judge.drop_nulls().unique().sort():
        judged.append((name, pairs["opinion"].set(pairs["judge"].ne_missing(name), None)))

    opinion = by = pl.Series(dtype=pl.String).clear(len(pairs))
    weighed = scores
    for name, said in judged:
        trust, naming = trust_in_links(places, said), trust_in_relations(expected, said)
        _warn(name, trust, naming)
        if trust.weight:
            said = said.set(opinion.is_not_null(), None)
            weighed = weigh(weighed, said, trust, naming)
            opinion, by = opinion.fill_null(said), by.set(said.is_not_null(), name)
        elif judge is not None:
            judge.tally.distrusted += 1
    return pl.DataFrame({"opinion": opinion, "judge": by}), weighed


def _ask(
    judge: Judge, entries: pl.DataFrame, places: pl.DataFrame, decided: pl.Series
) -> tuple[str, pl.Series]:
    """The judge's name, and its label for each pair: null where it gave none."""
    examples = opinions.examples(entries, places, decided, judge.context // 32)
    guidelines = read_text(judge.guidelines).strip() if judge.guidelines else ""
    prompt = Prompt.of(judge, guidelines, examples.items())
    chosen = asking.choose(prompt, entries.filter(~pl.col("text").is_in([*examples])), entries)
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
