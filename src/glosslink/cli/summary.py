"""What a run found, in a few lines on stderr."""

from collections import Counter

from glosslink.cli.terminal import note
from glosslink.formats.dictionaries.articles import NUMBERED
from glosslink.models.model import DEFAULT
from glosslink.pipeline.links import Links
from glosslink.pipeline.outcome import DOUBTFUL

SHOWN_HEADWORDS = 20


def show(found: Links) -> None:
    facts = found.summary
    relations = ", ".join(f"{count:,} {name}" for name, count in facts.relations.items())
    alone = (
        f"those only on the {side} not kept" if count is None else f"{count:,} only on the {side}"
        for side, count in (("left", facts.left_only_entries), ("right", facts.right_only_entries))
    )
    if facts.choice:
        note(f"Paired:   {facts.choice}")
    note(f"Entries:  {facts.shared_entries:,} shared, {', '.join(alone)}")
    note(
        f"Pairs:    {facts.candidate_pairs:,} compared, linked from confidence {facts.threshold:g}"
    )
    note(f"Links:    {len(found):,} ({relations})")
    note(f"Doubtful: {facts.doubtful:,} with confidence under {DOUBTFUL}")
    guess = f"{facts.expected_wrong:,.0f} wrong and {facts.expected_missed:,.0f} missed"
    note(f"Guess:    {guess}, by the model's own confidences, which may be far off")
    note('Check:    to measure that, run `glosslink review` and choose "Check a sample"')
    if found.model == DEFAULT:
        note("Model:    standard; --model best finds more paraphrases, and takes longer")
    if unmet := facts.unmet_bounds:
        note(f"Unmet:    lower bounds cannot be met for {_headwords(unmet)}")
    if facts.oversized:
        note(f"Left out: the entries are too large for {_headwords(facts.oversized)}")
    for lexicon in (found.left, found.right):
        if kinds := Counter(problem.kind for problem in lexicon.problems):
            counts = ", ".join(f"{kind} ({count:,})" for kind, count in kinds.items())
            note(f"Problems: {lexicon.name}: {counts}; `glosslink inspect` lists them")
        for problem in lexicon.problems:
            if problem.kind == NUMBERED:
                note(f"Numbered: {lexicon.name}: {problem.message}")


def _headwords(names: list[str]) -> str:
    more = ", ..." if len(names) > SHOWN_HEADWORDS else ""
    return f"{len(names):,} headword(s): {', '.join(names[:SHOWN_HEADWORDS])}{more}"
