"""Choosing between pairing by headword and by meaning."""

from pydantic import Field

from glosslink.blocking import BlockingStage, identifiers
from glosslink.blocking.exact import Exact
from glosslink.blocking.forms import Forms
from glosslink.data.lexicon import Lexicon, in_different_languages

FEW = 0.05  # of the smaller dictionary's headwords


class Auto(Exact):
    """As `meaning` if both files are vocabularies, one lacks definitions, or they share ids or few
    headwords; otherwise as `exact`. The shipped models use it."""

    name: str = "auto"
    neighbours: int = Field(default=5, ge=1, le=50, description="As for `meaning`")

    def chosen(self, left: Lexicon, right: Lexicon) -> tuple[BlockingStage, str]:
        if not (reason := self._reason(left, right)):
            return Exact(undefined=self.undefined), "by headword"
        from glosslink.blocking.meaning import Meaning

        stage = Meaning(undefined=self.undefined, neighbours=self.neighbours)
        return stage, f"by meaning, as {reason}"

    def _reason(self, left: Lexicon, right: Lexicon) -> str:
        if left.is_vocabulary and right.is_vocabulary:
            return "both files are vocabularies"
        if left.sifted or right.sifted:  # it is too large to be searched unasked
            return ""
        if left.lacks_definitions or right.lacks_definitions:
            return "definitions are missing"
        if in_different_languages(left, right):
            return ""
        if len(identifiers.shared(left, right)):
            return "the files share ids"
        return "few headwords are shared" if self._share_few(left, right) else ""

    def _share_few(self, left: Lexicon, right: Lexicon) -> bool:
        few, many = sorted((one.senses["key"].hash().unique() for one in (left, right)), key=len)
        if few.is_in(many.implode()).sum() >= FEW * len(few):
            return False
        # The headwords may still pair up, if they are only printed differently.
        return len(self.matches(*Forms.both(left, right, self.undefined))) < FEW * len(few)
