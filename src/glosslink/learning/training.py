"""Labelled pairs to a model."""

import logging

from glosslink.learning import datasets
from glosslink.learning.datasets import Data
from glosslink.models.config import Config, ConfigSource
from glosslink.models.model import Model

log = logging.getLogger(__name__)


def train(data: Data, *, config: ConfigSource | None = None, lang: str | None = None) -> Model:
    """Train on files in the shared task's format, or on `[left, right, links]`."""
    settings = Config().updated(config)
    sets = datasets.load(data, lang, settings)
    for dataset in sets:
        if skipped := len(dataset.never_candidates):
            log.warning(
                "%s: %d link(s) left out, as their senses are in no shared entry",
                dataset.name,
                skipped,
            )
    return Model.trained(settings, settings.scorer.fit(sets))
