"""The paper's SVM: one linear classifier a field on a bag of words, whose heavy words are the evidence."""

from pathlib import Path

import msgspec
import numpy as np

from simulator.understanding.models.linear import Linear
from simulator.understanding.models.paper_base import ConversationalModel, Judgement
from simulator.understanding.models.words import Words


class Settings(msgspec.Struct, frozen=True):
    #: The normalised weight that a word of evidence must exceed. The default is the paper's.
    threshold: float = 0.58
    #: Whether each speaker's words are features of their own. The paper has one bag.
    by_speaker: bool = False

    def bag(self, words: Words) -> list[str]:
        return words.bag_by_speaker if self.by_speaker else words.bag


class BagClassifier:
    def __init__(self, linear: Linear) -> None:
        self._linear = linear
        weights = linear.weights[:-1].astype(np.float32)
        # The paper's equation 10, for each field.
        least, most = weights.min(axis=0, initial=np.inf), weights.max(axis=0, initial=-np.inf)
        self._normalised = ((weights - least) / (most - least).clip(1e-9)).T

    def judge(self, bag: list[str], threshold: float | None) -> Judgement:
        """With no threshold this is SVM1, which keeps the heaviest word. So does the SVM, if no word passes."""

        def evidence(index: int) -> list[int]:
            rows, weight_of = map(self._linear.rows.get, bag), self._normalised[index].item
            weights = {position: weight_of(row) for position, row in enumerate(rows) if row is not None}
            passing = [] if threshold is None else [position for position, w in weights.items() if w > threshold]
            return passing or sorted(weights, key=weights.__getitem__)[-1:]

        return Judgement(self._linear.margins(bag), evidence)


class SvmModel(ConversationalModel):
    def __init__(self, folder: Path, *, top_word_only: bool = False) -> None:
        linear = Linear.load(folder / "fields.npz")
        super().__init__(folder, linear.classes)
        self._classifier = BagClassifier(linear)
        self._settings = msgspec.json.decode((folder / "settings.json").read_bytes(), type=Settings)
        self._threshold = None if top_word_only else self._settings.threshold

    def judge(self, words: Words) -> Judgement:
        return self._classifier.judge(self._settings.bag(words), self._threshold)
