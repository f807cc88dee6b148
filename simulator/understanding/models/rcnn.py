"""The paper's RCNN, run by numpy: for each field, a generator selects words and an encoder judges from those alone."""

from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from simulator.language.text import fold
from simulator.language.tokens import Token
from simulator.understanding.models.linear import Floats, load_arrays, save_arrays
from simulator.understanding.models.paper_base import ConversationalModel, Judgement
from simulator.understanding.models.rcnn_network import NUMPY, encode, generate
from simulator.understanding.models.words import NUMBER, PROPER_NOUN, Words

#: The first rows of the vectors. Words are folded to lower case, so none can be mistaken for these.
SPECIAL_WORDS = ("PADDING", "UNKNOWN", "TURN", NUMBER, PROPER_NOUN)
PADDING, _UNKNOWN, TURN, _NUMBER, _PROPER_NOUN = range(len(SPECIAL_WORDS))
#: Vectors are stored as whole multiples of this.
VECTOR_STEP = 1 / 32


def spelling(token: Token) -> str:
    """What a word's vector is looked up by."""
    return fold(token.base or token.lemma)


class Vectors:
    def __init__(self, words: list[str], steps: NDArray[np.int8]) -> None:
        self._rows = {word: row for row, word in enumerate(words)}
        self._steps = steps

    def rows(self, words: Words) -> list[int]:
        """One for each word, and TURN before the customer's first."""
        rows = [self._row(token) for token in words.tokens]
        return [*rows[: words.turn], TURN, *rows[words.turn :]]

    def _row(self, token: Token) -> int:
        unlisted = _PROPER_NOUN if token.kind == "proper" else _UNKNOWN
        return _NUMBER if token.kind == "number" else self._rows.get(spelling(token), unlisted)

    def matrix(self, rows: list[int] | None = None) -> Floats:
        return (self._steps if rows is None else self._steps[rows]).astype(np.float32) * np.float32(VECTOR_STEP)

    def save(self, path: Path) -> None:
        save_arrays(path, list(self._rows), steps=self._steps)

    @classmethod
    def load(cls, path: Path) -> Self:
        words, arrays = load_arrays(path)
        return cls(words, arrays["steps"])


class Pairs:
    """Trained generators and encoders."""

    def __init__(self, weights: dict[str, Floats], vectors: Vectors) -> None:
        self._weights, self._vectors = weights, vectors

    def judge(self, words: Words) -> Judgement:
        rows = self._vectors.rows(words)
        inputs = self._vectors.matrix(rows)[None, :, None]
        selected = generate(NUMPY, self._weights, inputs) > 0
        selected[:, words.turn] = False
        logits = encode(NUMPY, self._weights, inputs, selected.astype(np.float32))[:, 0]
        chosen = np.delete(selected[:, :, 0, 0], words.turn, axis=1)
        # Halved, so that a field's score is the encoder's probability.
        return Judgement((logits / 2).tolist(), lambda pair: np.flatnonzero(chosen[pair]).tolist())


class RcnnModel(ConversationalModel):
    def __init__(self, folder: Path) -> None:
        facts, arrays = load_arrays(folder / "network.npz")
        super().__init__(folder, facts["fields"])
        weights = {name: array.astype(np.float32) for name, array in arrays.items()}
        self._pairs = Pairs(weights, Vectors.load(folder / "vectors.npz"))

    def judge(self, words: Words) -> Judgement:
        return self._pairs.judge(words)
