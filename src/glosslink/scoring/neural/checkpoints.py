"""The state of a run of training, kept in one safetensors file."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from pathlib import Path

import polars as pl
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from glosslink.errors import GlosslinkError
from glosslink.formats.files import replacing
from glosslink.scoring.neural.calibration import Calibration
from glosslink.scoring.neural.settings import Training

FORMAT = "1"

History = list[dict[str, float]]  # each epoch's figures on the validation pairs


@dataclass
class State:
    weights: dict[str, Tensor]  # those that training changes
    optimiser: torch.optim.Optimizer
    calibration: Calibration  # of the best epoch so far
    best: dict[str, Tensor] = field(default_factory=dict)  # `weights` at that epoch
    history: History = field(default_factory=list)
    step: int = 0

    def save(self, path: Path) -> None:
        groups = {"weights": self.weights, "best": self.best} | self.optimiser.state_dict()["state"]
        tensors = {f"{group}/{name}": t for group in groups for name, t in groups[group].items()}
        notes = [self.step, self.history, asdict(self.calibration)]
        with replacing(path) as draft:
            try:
                save_file(tensors, draft, {"notes": json.dumps(notes)})
            except SafetensorError as error:
                raise OSError(error) from error

    def resume(self, path: Path) -> None:
        groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
        try:
            with safe_open(path, "pt") as file:
                self.step, self.history, calibration = json.loads(file.metadata()["notes"])
                self.calibration = Calibration(**calibration)
                for key in file.keys():  # noqa: SIM118 (not a dict)
                    group, name = key.split("/")
                    groups[group][name] = file.get_tensor(key).clone()
            self.take(groups.pop("weights"))
        except (OSError, SafetensorError, RuntimeError, KeyError, TypeError, ValueError) as error:
            raise GlosslinkError(
                f"{path}: the checkpoint is damaged ({error}); delete it to start again"
            ) from error
        self.best = groups.pop("best", {})
        moments = {int(number): tensors for number, tensors in groups.items()}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})

    @torch.no_grad()
    def take(self, weights: dict[str, Tensor]) -> None:
        for name, values in weights.items():
            self.weights[name].copy_(values)


def checkpoint_path(stage: Training, pairs: pl.DataFrame) -> Path | None:
    """The file is named for the settings and the data, so no other run or fold resumes from it."""
    if not stage.checkpoints:
        return None
    try:
        Path(stage.checkpoints).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GlosslinkError(
            f"{stage.checkpoints}: cannot keep checkpoints there: {error.strerror}"
        ) from error
    settings = stage.model_dump_json(
        exclude={"checkpoints", "checkpoint_seconds", "choose_threshold"}
    )
    digest = sha256((FORMAT + settings + pairs.write_csv()).encode()).hexdigest()
    return Path(stage.checkpoints, f"{stage.name}-{digest[:16]}.safetensors")
