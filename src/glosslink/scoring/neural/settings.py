"""The settings of the neural scorers."""

from typing import Annotated, Literal

from pydantic import Field, PositiveFloat

from glosslink.data.labels import Label
from glosslink.features.resources.vectors import DEFAULT
from glosslink.scoring import ScorerStage

# Settings whose defaults differ from one scorer to the next.
Encoder = Annotated[str, Field(description="A Hugging Face encoder: its name, or its folder")]
MaxLength = Annotated[int, Field(ge=8, le=8192, description="Tokens read; the rest is cut")]
Epochs = Annotated[int, Field(ge=1, le=1000, description="Passes over the training pairs")]
BatchSize = Annotated[int, Field(ge=1, le=4096, description="Pairs in a step of training")]
Optimiser = Annotated[
    Literal["AdamW", "NAdam"], Field(description="Without weight decay, `AdamW` is Adam")
]
LearningRate = Annotated[float, Field(gt=0, le=1, description="The highest learning rate")]
Schedule = Annotated[
    Literal["constant", "linear"],
    Field(description="A `linear` rate rises for a tenth of the steps, then falls to zero"),
]
WeightDecay = Annotated[float, Field(ge=0, le=1, description="Decay of the weight matrices")]
ClassWeights = Annotated[
    Literal["balanced"] | dict[Label, PositiveFloat],
    Field(description="Each label's weight in the loss (1 if not given), or `balanced`"),
]
Monitor = Annotated[
    Literal["loss", "matthews", "f1", "balanced_accuracy"],
    Field(description="The validation figure that chooses the epoch to keep"),
]
Patience = Annotated[
    int, Field(ge=0, description="Stop after this many epochs without a gain; 0 never stops early")
]


class Training(ScorerStage):
    """How a network is trained."""

    epochs: Epochs = 15
    batch_size: BatchSize = 32
    optimiser: Optimiser = "AdamW"
    learning_rate: LearningRate = 1e-3
    schedule: Schedule = "constant"
    weight_decay: WeightDecay = 0.0
    class_weights: ClassWeights = {}  # noqa: RUF012 (pydantic copies it)
    negatives: float = Field(
        default=1.0, gt=0, le=1, description="Share of the `none` pairs drawn for each epoch"
    )
    validation: float = Field(
        default=0.1, ge=0, le=0.5, description="Share of headwords kept to monitor and calibrate"
    )
    choose_threshold: bool = Field(
        default=False,
        description="If `matcher.threshold` is unset, store the one with the best F on that share",
    )
    monitor: Monitor = "loss"
    patience: Patience = 0
    checkpoints: str = Field(
        default="", description="A folder in which training saves its state, and resumes from it"
    )
    checkpoint_seconds: float = Field(default=300, ge=0, description="Time between checkpoints")
    seed: int = Field(default=0, ge=0, lt=2**31, description="Seed of training")


class LstmSettings(Training):
    """The shape of the Siamese LSTM, and UNIOR's way of training it."""

    vectors: str = Field(
        default=DEFAULT, description="A fastText or GloVe file; if empty, only the glosses are used"
    )
    further_words: int = Field(
        default=50_000, ge=0, description="Words from the top of that file that the model keeps too"
    )
    gloss_weight: float = Field(
        default=0.25,
        gt=0,
        le=100,
        description="Of vectors trained on the glosses; the file's have 1",
    )
    max_length: MaxLength = 50
    units: int = Field(default=50, ge=1, le=2048, description="Size of a gloss's encoding")
    bidirectional: bool = Field(
        default=False, description="A second LSTM of as many units reads each gloss backwards"
    )
    attention: bool = Field(default=False, description="Weigh all states, not only the last")
    pos_filter: bool = Field(
        default=False, description="Keep only words of the headword's part of speech"
    )
    tagger: str = Field(
        default="",
        description="The filter's spaCy pipeline or its folder; if empty, the resource `tagger`",
    )
    dropout: float = Field(default=0.25, ge=0, lt=1, description="Dropout between layers")
    recurrent_dropout: float = Field(
        default=0.15, ge=0, lt=1, description="Dropout of the recurrent connections"
    )
    epochs: Epochs = 50
    batch_size: BatchSize = 64
    optimiser: Optimiser = "NAdam"
    learning_rate: LearningRate = 2e-3
    patience: Patience = 3
