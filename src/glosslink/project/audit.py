"""What a random check says of the proposals that nobody has read, in figures and in words."""

import math
from dataclasses import dataclass

from glosslink.project.estimating import FEWEST, Estimate

FIRST_CHECK = 30  # entries: the size that users are advised to start with


@dataclass(frozen=True)
class Audit:
    """How good the proposals are that nobody has read. Links that were accepted in bulk are among
    them. A share is None if there is nothing to count. With fewer than 10 entries it is the model's
    own guess, with an interval from 0 to 1."""

    entries: int  # that were read in the random sample
    skipped: int  # of the sample. They widen the intervals
    links: int  # that are unread
    precision: Estimate | None  # the share of those that are true links
    recall: Estimate | None  # the share of the true links among the candidates that are proposed
    missing: int  # true links among the candidates that are not proposed, as estimated
    relations: Estimate | None  # the share of the right links that have the right relation
    gaps: int  # unread senses that have candidates, and no link
    true_gaps: Estimate | None  # the share of those that match none of their candidates
    waiting: int  # entries that the sample has not reached
    more: int  # of those, how many would halve the intervals
    judge: str | None = None  # the language model that read the sample, if no person did

    def __str__(self) -> str:
        return "\n".join(self.sentences())

    def sentences(self) -> list[str]:
        """The same, as an editor would say it."""
        if not (self.links or self.gaps or self.waiting):
            return ["Every proposal has been read, so there is nothing to estimate."]
        if self.entries + self.skipped < FEWEST:
            return self._guess()
        sample = _count(self.entries, "random entry", "random entries")
        said = [f"This is the opinion of the language model {self.judge}."] if self.judge else []
        if share := self.precision:
            links = _count(self.links, "unread link")
            said.append(
                f"{_roughly(share)} of the {links} are right {_span(share)}; "
                f"{_some(self.missing)} missing."
            )
        if share := self.recall:
            said.append(
                f"{_roughly(share)} of the true links are found {_span(share)}. "
                "That counts only the pairs of senses that were compared."
            )
        if share := self.relations:
            said.append(
                f"{_roughly(share)} of the right links have the right relation {_span(share)}."
            )
        if share := self.true_gaps:
            gaps = _count(self.gaps, "sense")
            said.append(
                f"{_roughly(share)} of the {gaps} left unlinked are true gaps {_span(share)}."
            )
        held = "what that model would say of all" if self.judge else "the truth"
        advice = f"The ranges come from {sample}, and hold {held} 95 times in 100."
        if self.more < self.waiting:
            advice += f" About {self.more:,} more would halve the doubt."
        elif self.more:
            advice += f" The other {self.more:,} would end the doubt."
        said.append(advice)
        if self.skipped:
            skipped = _count(self.skipped, "skipped entry", "skipped entries")
            said.append(f"The ranges allow for the best and the worst in {skipped} of the sample.")
        return said

    def _guess(self) -> list[str]:
        wrong = round(self.links * (1 - self.precision.estimate)) if self.precision else 0
        return [
            f"The model guesses that {wrong:,} of the {_count(self.links, 'unread link')} are "
            f"wrong, and {self.missing:,} missing. It may be far off.",
            f"An estimate needs {FEWEST} random entries, and better {FIRST_CHECK}; the sample has "
            f'{self.entries}. Choose "Check a sample" on the review page.',
        ]


def _count(n: int, one: str, many: str = "") -> str:
    return f"{n:,} {one if n == 1 else many or one + 's'}"


def _roughly(share: Estimate) -> str:
    """In tenths, unless those would fall outside the interval, or mean none or all."""
    tenths = round(share.estimate * 10)
    if 0 < tenths < 10 and share.low <= tenths / 10 <= share.high:
        return f"About {tenths} in 10"
    hundredths = round(share.estimate * 100)
    return {0: "Hardly any", 100: "Nearly all"}.get(hundredths, f"About {hundredths} in 100")


def _span(share: Estimate) -> str:
    return f"({math.floor(share.low * 100 + 1e-3)} to {math.ceil(share.high * 100 - 1e-3)}%)"


def _some(n: int) -> str:
    if n < 2:
        return "about one is" if n else "hardly any are"
    return f"some {round(n, 2 - len(str(n))):,} are"
