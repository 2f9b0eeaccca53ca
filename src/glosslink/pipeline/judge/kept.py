"""A judge's answers in the user's cache, by the entry, the model and the guidelines."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

from glosslink.base.extras import needs
from glosslink.pipeline.judge.prompts import LINKS, Answers
from glosslink.pipeline.judge.questions import Question


class Kept:
    def __init__(self, model: str, guidelines: str) -> None:
        with needs("judge"):
            from glosslink.features.encoder.cache import Cache
        self._cache = Cache("judge")
        self._by = blake2b(repr((model, guidelines)).encode(), digest_size=8).hexdigest()

    def find(self, wanted: Sequence[Question]) -> Answers:
        found = self._cache.find(self._keys(wanted))
        return {
            question.key: LINKS.validate_json(links)
            for question in wanted
            if (
                links := found.get(
                    self._by + question.key, found.get(self._by + question.plain_key)
                )
            )
        }

    def keep(self, answers: Answers) -> None:
        self._cache.keep({self._by + key: LINKS.dump_json(v) for key, v in answers.items()})

    def forget(self, questions: Iterable[Question]) -> None:
        self._cache.forget(self._keys(questions))

    def _keys(self, questions: Iterable[Question]) -> list[str]:
        return [self._by + key for one in questions for key in {one.key, one.plain_key}]
