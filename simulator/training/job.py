"""What every trainer is given."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from simulator.understanding.corpus import Example

EncoderSize = Literal["large", "small"]


@dataclass(frozen=True)
class Job:
    examples: list[Example]
    #: Receives the weights, and the checkpoint while training is under way.
    folder: Path
    seed: int = 0
    #: None takes the trainer's own number.
    epochs: int | None = None
    #: A word2vec text file, for the RCNN.
    vectors: Path | None = None
    #: Called with (steps done, steps in all).
    report: Callable[[int, int], None] = lambda done, total: None
    #: Whether to tune the SVM's threshold and the RCNN's λ as the paper does, rather than take the paper's.
    tune: bool = False
    #: Which pretrained encoder the neural model starts from.
    encoder: EncoderSize = "large"
