"""Two dictionaries teach their vectors once, beside other work, however many steps need them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from typing import NamedTuple
from weakref import finalize

from glosslink.base.parallel import aside
from glosslink.data.lexicon import Lexicon
from glosslink.features.meaning import learning
from glosslink.features.meaning.vectors import WordVectors


class Lesson(NamedTuple):
    whole: bool  # whether both are whole dictionaries
    vectors: WordVectors | None


_begun: dict[tuple[int, int], Callable[[], Lesson]] = {}  # for as long as both dictionaries last
_shared: ContextVar[Callable[[], WordVectors | None] | None] = ContextVar("shared", default=None)


def begin(left: Lexicon, right: Lexicon) -> Callable[[], Lesson]:
    """Call the result to wait for the lesson."""
    if sum(len(side.senses) + len(side.passed) for side in (left, right)) < learning.FEWEST:
        return partial(Lesson, False, None)
    if vectors := _shared.get():
        return aside(partial(_lesson, left, right, lambda _: vectors()))
    if (key := (id(left), id(right))) not in _begun:
        _begun[key] = aside(partial(_lesson, left, right, learning.learn))
        for side in (left, right):
            finalize(side, _begun.pop, key, None)
    return _begun[key]


@contextmanager
def shared(corpora: learning.Corpora) -> Iterator[None]:
    """Within this, every run has the vectors of all these dictionaries, learned on first use."""
    token = _shared.set(cache(partial(learning.learn, corpora)))
    try:
        yield
    finally:
        _shared.reset(token)


def _lesson(
    left: Lexicon, right: Lexicon, learn: Callable[[learning.Corpora], WordVectors | None]
) -> Lesson:
    corpora = [left.corpus(), right.corpus()]
    return Lesson(learning.whole(corpora), learn(corpora))
