"""Fitting the machines, and choosing their hyperparameters."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neural_network import BernoulliRBM
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

from glosslink.base.arrays import Array
from glosslink.base.parallel import each
from glosslink.data.candidates import Candidates
from glosslink.data.labels import EXACT, INVERSE, NONE, label_codes
from glosslink.data.normalising import headword_folds
from glosslink.errors import GlosslinkError
from glosslink.scoring.svm.scorer import Coding, SvmScorer, SvmSettings, kernel

log = logging.getLogger(__name__)

FOLDS = 9  # the first is for validation: a tenth of all, once a tenth is kept for testing
CALIBRATION_FOLDS = 3
SEARCH_SAMPLE = 2000  # pairs on which settings are compared, as each one needs a fit of its own
MAX_STEPS = 1_000_000  # LIBSVM has no limit of its own


@dataclass(frozen=True)
class Examples:
    features: Array
    label: Array
    fold: Array  # by headword, so a pair and its reversal share it
    weight: Array  # how many pairs each stands for, after sampling

    def __getitem__(self, rows: Array) -> "Examples":
        return Examples(self.features[rows], self.label[rows], self.fold[rows], self.weight[rows])

    def sample(self, size: int, random: np.random.Generator) -> "Examples":
        """A weighted sample. Links may fill half of it, and more if there are few unlinked
        pairs."""
        linked, unlinked = np.flatnonzero(self.label != NONE), np.flatnonzero(self.label == NONE)
        links = random.permutation(linked)[: max(size // 2, size - len(unlinked))]
        others = random.permutation(unlinked)[: size - len(links)]
        shares = len(linked) / max(len(links), 1), len(unlinked) / max(len(others), 1)
        kept = self[np.concatenate([links, others])]
        return replace(kept, weight=kept.weight * np.where(kept.label != NONE, *shares))


def train(datasets: Sequence[Candidates], settings: SvmSettings) -> SvmScorer:
    names, examples = describe(datasets, settings)
    labels = np.unique(examples.label)
    if settings.task == "skos" and len(labels) < 2:
        raise GlosslinkError("training needs links of at least two relations")
    if settings.task != "skos" and (len(labels) < 2 or NONE not in labels):
        raise GlosslinkError("training needs both linked and unlinked pairs")
    random = np.random.default_rng(settings.seed)
    coding, cost = _search(examples, settings, random)
    examples = examples.sample(settings.sample, random)
    log.info("Fitting to %s pairs", f"{len(examples.label):,}")
    points = coding(examples.features)
    gram, label, labels = kernel(points, points), examples.label, np.unique(examples.label)

    # Probabilities are learned from the margins of headwords that a machine has not seen.
    margins, fold = np.zeros((len(label), len(_targets(labels)))), examples.fold % CALIBRATION_FOLDS
    for number in np.unique(fold):
        held = fold == number
        rest = np.ones_like(held) if held.all() else ~held
        dual, bias = _fit(gram[np.ix_(rest, rest)], label[rest], labels, cost)
        margins[held] = gram[np.ix_(held, rest)] @ dual + bias
    weight = examples.weight
    if settings.balanced:
        weight = compute_sample_weight(
            "balanced", label if settings.task == "skos" else label == NONE
        )
    fitted = LogisticRegression(max_iter=500).fit(margins, label, weight)
    dual, bias = _fit(gram, label, labels, cost)
    calibration = np.vstack([fitted.coef_.T, fitted.intercept_ + fitted.coef_ @ bias])
    if len(labels) == 2:  # one column then holds the log-odds of the second label
        calibration = calibration * [0, 1]
    used = dual.any(axis=1)
    support = points[used].astype(np.float32)
    return SvmScorer(settings, coding, np.array(names), labels, support, dual[used], calibration)


def describe(datasets: Sequence[Candidates], settings: SvmSettings) -> tuple[list[str], Examples]:
    """The features' names, and the labelled pairs as the task poses them."""
    parts = []
    for dataset in datasets:
        label = label_codes(dataset.pairs["label"])
        used = dataset.pairs["label"].is_not_null().to_numpy()
        if settings.task == "skos":
            used = label != NONE
        elif settings.task == "binary":
            label = np.where(label == NONE, NONE, EXACT)
        fold = headword_folds(dataset.pairs["key"], FOLDS, salt="validation")
        views = [(dataset, label)]
        if settings.reversal:
            views.append((_reversed(dataset), INVERSE[label]))
        for candidates, labels in views:
            names, features = settings.describe(candidates)
            parts.append((features[used], labels[used], fold[used], np.ones(used.sum())))
    return names, Examples(*map(np.concatenate, zip(*parts, strict=True)))


def _reversed(candidates: Candidates) -> Candidates:
    def swap(name: str) -> str:
        side, _, rest = name.partition("_")
        return {"left": f"right_{rest}", "right": f"left_{rest}"}.get(side, name)

    pairs = candidates.pairs.rename(swap)
    return Candidates(pairs, candidates.right, candidates.left)


def _search(
    examples: Examples, settings: SvmSettings, random: np.random.Generator
) -> tuple[Coding, float]:
    """The coding and cost whose margins rank the validation pairs best."""
    low, span = examples.features.min(axis=0), np.ptp(examples.features, axis=0)
    scaling = Coding(low, np.where(span > 0, span, 1), np.empty(0), np.zeros(()), np.ones(()))
    seen = examples.sample(settings.sample, random).features
    rates = settings.learning_rate  # without an RBM the rate has no effect, so one is enough
    rbms = [(units, rate) for units in settings.hidden for rate in (rates if units else rates[:1])]
    options = []
    for hidden, rate in rbms:
        coding = scaling
        if hidden:
            rbm = BernoulliRBM(hidden, learning_rate=rate, batch_size=32, n_iter=settings.epochs)
            rbm.set_params(random_state=settings.seed).fit(scaling(seen))
            coding = replace(scaling, rbm=np.vstack([rbm.components_.T, rbm.intercept_hidden_]))
        points = coding(seen)
        variance = points.var(axis=0).sum() + 1e-12
        for gamma, cost in product(settings.gamma, settings.cost):
            stretched = replace(
                coding, centre=points.mean(axis=0), stretch=np.sqrt(gamma / variance)
            )
            options.append((stretched, cost, f"cost {cost:g}, gamma {gamma:g}, {hidden} units"))

    fitting, validation = (
        examples[(examples.fold == 0) == held].sample(SEARCH_SAMPLE, random)
        for held in (False, True)
    )
    labels = np.unique(validation.label)
    if len(options) == 1 or len(labels) < 2 or not len(fitting.label):
        return options[0][:2]

    def merit(option: tuple[Coding, float, str]) -> float:
        coding, cost, shown = option
        log.info("Trying %s", shown)
        points = coding(fitting.features)
        dual, _ = _fit(kernel(points, points), fitting.label, labels, cost)
        margins = kernel(coding(validation.features), points) @ dual
        truth = validation.label[:, None] == _targets(labels)
        areas = [roc_auc_score(*both) for both in zip(truth.T, margins.T, strict=True)]
        return float(np.average(areas, weights=truth.sum(axis=0)))

    return max(options, key=merit)[:2]


def _targets(labels: Array) -> Array:
    """The labels that get a machine. Two need only one."""
    return labels[:1] if len(labels) == 2 else labels


def _fit(gram: Array, label: Array, labels: Array, cost: float) -> tuple[Array, Array]:
    """The dual coefficients and the bias of each label's machine, against all other labels."""
    targets = _targets(labels)
    dual, bias = np.zeros((len(label), len(targets)), np.float32), np.full(len(targets), -1.0)

    def fit(machine: int) -> None:
        wanted = label == targets[machine]
        if wanted.any() and not wanted.all():
            svc = SVC(C=cost, kernel="precomputed", max_iter=MAX_STEPS).fit(gram, wanted)
            dual[svc.support_, machine], bias[machine] = svc.dual_coef_[0], svc.intercept_[0]

    list(each(fit, range(len(targets))))
    return dual, bias
