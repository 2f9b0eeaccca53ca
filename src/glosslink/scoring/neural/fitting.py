"""The one training loop of all the networks."""

import logging
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import torch
from scipy.special import log_softmax
from sklearn.metrics import balanced_accuracy_score, f1_score, matthews_corrcoef
from torch.nn.functional import cross_entropy

from glosslink.base.arrays import Array
from glosslink.data.candidates import Candidates
from glosslink.data.labels import LABELS, NONE, label_codes
from glosslink.data.normalising import headword_folds
from glosslink.errors import GlosslinkError
from glosslink.scoring.neural.calibration import Calibration, best_threshold
from glosslink.scoring.neural.checkpoints import History, State, checkpoint_path
from glosslink.scoring.neural.networks import Network, Timer, device
from glosslink.scoring.neural.scorer import NeuralScorer
from glosslink.scoring.neural.settings import Training

log = logging.getLogger(__name__)

COLUMNS = ["key", "pos", "left_definition", "right_definition", "label"]
POOL = 50  # so many batches' pairs are sorted by length together, which saves padding
WARM_UP = 0.1  # the share of steps over which a `linear` learning rate rises


def fit(
    stage: Training, untrained: Callable[[pl.DataFrame], Network], datasets: Sequence[Candidates]
) -> NeuralScorer:
    pairs = pl.concat(data.pairs.select(pl.col(COLUMNS).cast(pl.String)) for data in datasets)
    pairs = pairs.sort(COLUMNS)
    training, validation = split(pairs.drop_nulls("label"), stage.validation)
    checkpoint = checkpoint_path(stage, pairs)
    with torch.random.fork_rng():  # the caller's own random numbers are not disturbed
        torch.manual_seed(stage.seed)
        network = untrained(pairs).to(device())
        scorer = Run(stage, network, training, validation, checkpoint).finish()
    if not stage.choose_threshold or validation.is_empty():
        return scorer
    confidence = scorer.score_pairs(validation).confidence
    threshold = best_threshold(confidence, label_codes(validation["label"]) != NONE)
    log.info("Threshold with the best F on the validation pairs: %.2f", threshold)
    return replace(scorer, threshold=threshold)


def split(pairs: pl.DataFrame, share: float) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Pairs to train on, and other headwords' to validate on, if each part has links and `none`."""

    def mixed(part: pl.DataFrame) -> bool:
        return (part["label"] == "none").n_unique() == 2

    if not mixed(pairs):
        raise GlosslinkError("training needs both linked pairs and pairs labelled none")
    held = headword_folds(pairs["key"], 1000, "validation") < 1000 * share
    training, validation = pairs.filter(~held), pairs.filter(held)
    if mixed(training) and mixed(validation):
        return training, validation
    if share:
        log.warning("Too few headwords to validate on: the last epoch is kept, uncalibrated")
    return pairs, pairs.clear()


def class_weights(stage: Training, labels: Array) -> Array:
    """Each label's weight in the loss. It is zero for a label that no pair has."""
    counts = np.bincount(labels, minlength=len(LABELS))
    if stage.class_weights == "balanced":
        return (counts > 0) * len(labels) / (np.count_nonzero(counts) * counts.clip(1))
    given: dict[str, float] = {**stage.class_weights}  # type: ignore[dict-item]
    return (counts > 0) * np.array([given.get(label, 1.0) for label in LABELS])


def batches(stage: Training, labels: Array, lengths: Array, epoch: int) -> list[Array]:
    """An epoch's rows: every link and a fresh draw of the rest, in batches of like length."""
    random = np.random.default_rng([stage.seed, epoch])
    unlinked = random.permutation(np.flatnonzero(labels == NONE))
    drawn = unlinked[: int(np.ceil(stage.negatives * len(unlinked)))]
    rows = random.permutation(np.append(np.flatnonzero(labels != NONE), drawn))
    rows = rows[np.lexsort((lengths[rows], np.arange(len(rows)) // (POOL * stage.batch_size)))]
    found = np.split(rows, range(stage.batch_size, len(rows), stage.batch_size))
    return [found[number] for number in random.permutation(len(found))]


class Run:
    """One run of training. Every random draw is seeded by its epoch or step, so a resumed run ends
    as an unbroken one does."""

    def __init__(
        self,
        stage: Training,
        network: Network,
        training: pl.DataFrame,
        validation: pl.DataFrame,
        checkpoint: Path | None,
    ) -> None:
        self.stage, self.network, self.checkpoint = stage, network, checkpoint
        log.info("Reading %d pairs", len(training) + len(validation))
        self.prepared, self.labels = network.prepare(training), label_codes(training["label"])
        self.held = network.prepare(validation) if len(validation) else None
        self.held_labels = label_codes(validation["label"])
        self.class_weights = class_weights(stage, self.labels)
        self.unweighted = Calibration.undoing(self.class_weights)
        self.epoch_steps = len(batches(stage, self.labels, self.prepared.lengths, 0))
        self.steps = stage.epochs * self.epoch_steps
        weights = {name: w for name, w in network.named_parameters() if w.requires_grad}
        self.state = State({**weights}, self._optimiser(list(weights.values())), self.unweighted)
        if checkpoint and checkpoint.exists():
            self.state.resume(checkpoint)
            log.warning("Training resumed from a checkpoint")
        self.saving, self.reporting = Timer(stage.checkpoint_seconds), Timer()

    def finish(self) -> NeuralScorer:
        state, first = self.state, self.state.step
        while state.step < self.steps and not self._stalled():
            self._epoch()
        state.take(state.best)
        if state.step > first:  # saved, so that a resumed cross-validation skips this fold
            state.best = {}
            state.optimiser.state.clear()
            self._save()
        return NeuralScorer(self.network, state.calibration, state.history)

    def _optimiser(self, weights: list[torch.nn.Parameter]) -> torch.optim.Optimizer:
        groups = [
            {"params": [w for w in weights if w.ndim > 1], "weight_decay": self.stage.weight_decay},
            {"params": [w for w in weights if w.ndim <= 1], "weight_decay": 0.0},
        ]
        if self.stage.optimiser == "NAdam":
            return torch.optim.NAdam(groups, decoupled_weight_decay=True)
        return torch.optim.AdamW(groups, fused=True)

    def _stalled(self) -> bool:
        history, stage = self.state.history, self.stage
        return bool(history) and 0 < stage.patience <= epochs_since_best(history, stage.monitor)

    def _epoch(self) -> None:
        epoch, done = divmod(self.state.step, self.epoch_steps)
        self.network.train()
        for rows in batches(self.stage, self.labels, self.prepared.lengths, epoch)[done:]:
            if self.saving.due():
                self._save()
            self._step(rows)
            if self.reporting.due():
                log.info("Training: step %d of at most %d", self.state.step, self.steps)
        if self.held:
            self._validate(self.network.predict(self.held))

    def _validate(self, logits: Array) -> None:
        state, figures = self.state, measure(logits, self.held_labels, self.class_weights)
        state.history.append(figures)
        shown = ", ".join(f"{name} {value:.3f}" for name, value in figures.items())
        log.info("Epoch %d: %s", len(state.history), shown)
        if not epochs_since_best(state.history, self.stage.monitor):
            state.best = {n: w.detach().to("cpu", copy=True) for n, w in state.weights.items()}
            state.calibration = self.unweighted.refitted(logits, self.held_labels)

    def _step(self, rows: Array) -> None:
        stage, state = self.stage, self.state
        torch.manual_seed(hash((stage.seed, state.step)))
        done = (state.step + 0.5) / self.steps
        pace = min(done / WARM_UP, (1 - done) / (1 - WARM_UP)) if stage.schedule == "linear" else 1
        for group in state.optimiser.param_groups:
            group["lr"] = stage.learning_rate * pace
        logits = self.prepared.logits(rows)
        weights = logits.new_tensor(self.class_weights)
        weights[NONE] /= stage.negatives  # those drawn stand for the rest
        labels = logits.new_tensor(self.labels[rows], dtype=torch.long)
        loss = cross_entropy(logits, labels, weights)
        if not loss.isfinite():
            raise GlosslinkError("training has diverged: lower scorer.learning_rate")
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(state.weights.values(), 1.0)
        state.optimiser.step()
        state.optimiser.zero_grad()
        state.step += 1

    def _save(self) -> None:
        if self.checkpoint:
            self.state.save(self.checkpoint)
            log.info("Saved a checkpoint after step %d", self.state.step)


def measure(logits: Array, labels: Array, weights: Array) -> dict[str, float]:
    losses = -log_softmax(logits, axis=1)[np.arange(len(labels)), labels]
    found = logits.argmax(axis=1)
    with warnings.catch_warnings(action="ignore"):  # few pairs seldom have every label
        return {
            "loss": float(np.mean(losses * weights[labels])),
            "matthews": float(matthews_corrcoef(labels, found)),
            "f1": float(f1_score(labels, found, average="weighted")),
            "balanced_accuracy": float(balanced_accuracy_score(labels, found)),
        }


def epochs_since_best(history: History, monitor: str) -> int:
    """How many epochs ago the `monitor` was at its best. Of epochs that tie, the latest counts."""
    sign = 1 if monitor == "loss" else -1
    return int(np.argmin([sign * figures[monitor] for figures in reversed(history)]))
