"""Two dictionaries teach their vectors once, beside other work, however many steps need them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from weakref import finalize

from glosslink.base.parallel import aside
from glosslink.data.lexicon import Lexicon
from glosslink.features.meaning import learning
from glosslink.features.meaning.learning import Corpora, Learn
from glosslink.features.meaning.vectors import WordVectors

Lesson = Callable[[], WordVectors | None]  # call it to wait for the vectors

_begun: dict[tuple[int, int, Learn], Lesson] = {}  # for as long as both dictionaries last
_shared: ContextVar[Callable[[Learn], WordVectors | None] | None] = ContextVar(
    "shared", default=None
)


def begin(left: Lexicon, right: Lexicon, learn: Learn) -> Lesson:
    if sum(len(side.senses) + len(side.passed) for side in (left, right)) < learning.FEWEST:
        return lambda: None
    if vectors := _shared.get():
        return aside(partial(vectors, learn))
    if (key := (id(left), id(right), learn)) not in _begun:
        _begun[key] = aside(lambda: learn([left.corpus(), right.corpus()]))
        for side in (left, right):
            finalize(side, _begun.pop, key, None)
    return _begun[key]


@contextmanager
def shared(corpora: Corpora) -> Iterator[None]:
    """Within this, every run has the vectors of all these dictionaries, learned on first use."""
    token = _shared.set(cache(lambda learn: learn(corpora)))
    try:
        yield
    finally:
        _shared.reset(token)
