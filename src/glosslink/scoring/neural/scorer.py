"""Scoring with a trained network, and storing it."""

import json
import logging
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
import polars as pl
import safetensors.torch
from scipy.special import softmax

from glosslink.data.candidates import Candidates
from glosslink.data.labels import LABELS, NONE
from glosslink.data.scores import Scores
from glosslink.scoring.constants import DECIMALS
from glosslink.scoring.neural.calibration import Calibration
from glosslink.scoring.neural.networks import Network, device

log = logging.getLogger(__name__)

WEIGHTS, TRAINING = "weights.safetensors", "training.json"
CHUNK = 100_000  # pairs read at a time, which bounds the memory


@dataclass(frozen=True)
class NeuralScorer:
    network: Network
    calibration: Calibration
    history: list[dict[str, float]]  # each epoch's figures on the validation pairs
    threshold: float | None = None  # if training chose one; a saved model has it in its matcher

    @classmethod
    def restore(cls, network: Network, files: Mapping[str, bytes]) -> Self:
        try:
            network.load_state_dict(safetensors.torch.load(files[WEIGHTS]))
        except (RuntimeError, safetensors.SafetensorError) as error:
            raise ValueError(f"{WEIGHTS} does not fit the scorer's settings") from error
        training = json.loads(files[TRAINING])
        calibration = Calibration(**training["calibration"])
        return cls(network.to(device()), calibration, training["history"])

    def files(self) -> dict[str, bytes]:
        training = {"calibration": asdict(self.calibration), "history": self.history}
        # Copies, as safetensors refuses weights that share their memory.
        weights = {name: w.to("cpu", copy=True) for name, w in self.network.state_dict().items()}
        return self.network.files() | {
            WEIGHTS: safetensors.torch.save(weights),
            TRAINING: json.dumps(training, indent=2).encode(),
        }

    def score(self, candidates: Candidates, floor: float = 0.0) -> Scores:
        return self.score_pairs(candidates.pairs)

    def score_pairs(self, pairs: pl.DataFrame) -> Scores:
        parts = [np.empty((0, len(LABELS)))]
        for chunk in pairs.iter_slices(CHUNK):
            log.info("Scoring pairs: %d of %d done", sum(map(len, parts)), len(pairs))
            parts.append(self.network.predict(self.network.prepare(chunk)))
        logits = self.calibration(np.concatenate(parts))
        defined = (pairs["left_definition"] != "") & (pairs["right_definition"] != "")
        confidence = (1 - softmax(logits, axis=1)[:, NONE]) * defined.to_numpy()
        return Scores(confidence.round(DECIMALS), softmax(logits[:, :NONE], axis=1).round(DECIMALS))
