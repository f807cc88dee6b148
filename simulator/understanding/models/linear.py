"""Linear classifiers over named binary features, and the pickle-free files that hold arrays."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def save_arrays(path: Path, facts: object, **arrays: Any) -> None:
    """An .npz file. `facts` is anything that JSON can hold."""
    np.savez_compressed(path, facts=np.frombuffer(json.dumps(facts).encode(), np.uint8), **arrays)


def load_arrays(path: Path) -> tuple[Any, dict[str, NDArray[Any]]]:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as saved:
        arrays = dict(saved)
    return json.loads(arrays.pop("facts").tobytes()), arrays


class Linear:
    """One classifier a class. `weights` has a row for each feature, and a last row for the biases."""

    def __init__(self, features: list[str], classes: list[str], weights: Floats) -> None:
        self.rows = {feature: row for row, feature in enumerate(features)}
        self.classes = classes
        self.weights = weights

    def margins(self, features: Iterable[str]) -> list[float]:
        """Above 0 where the class applies."""
        # Sorted, because a sum of floats depends on its order.
        rows = sorted([row for row in {*map(self.rows.get, features)} if row is not None])
        margins: list[float] = self.weights.take([*rows, -1], axis=0).sum(axis=0, dtype=np.float32).tolist()
        return margins

    def save(self, path: Path) -> None:
        save_arrays(path, [list(self.rows), self.classes], weights=self.weights.astype(np.float16))

    @classmethod
    def load(cls, path: Path) -> Self:
        (features, classes), arrays = load_arrays(path)
        return cls(features, classes, arrays["weights"])
