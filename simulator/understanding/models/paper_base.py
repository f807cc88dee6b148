"""What the paper's two models share. They find fields and evidence; the rest is ours, so that they can converse.

Linear classifiers add each field's named value and mode, and the turn's answer and act.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from math import tanh
from pathlib import Path
from typing import Any, NamedTuple

from simulator.conditions import Span
from simulator.understanding.models.linear import Linear
from simulator.understanding.models.words import NUMBER, PROPER_NOUN, Words, words_of
from simulator.understanding.tagging import UNSCORED, Chunk, Mark, Modifier, Tagging, over_the_turn

#: `or` is left out: alternatives are separate marks, and these models give one mark a field.
MODIFIERS: tuple[Modifier, ...] = ("nice", "not")


class Judgement(NamedTuple):
    #: For each field, a number that is above 0 if the chunk bears on it.
    margins: list[float]
    #: The positions of the evidence for the field of that index, in rising order.
    evidence: Callable[[int], list[int]]


def turn_features(words: Words) -> list[str]:
    """Answers and acts lie in the words that the paper's bag drops, in their order, and in who said them."""
    said = [w if w in (NUMBER, PROPER_NOUN) else token.lemma for w, token in zip(words.bag, words.tokens, strict=True)]
    agent, customer = said[: words.turn], said[words.turn :]
    features = customer + [f"{first} {second}" for first, second in pairwise(["START", *customer, "END"])]
    features += [f"AGENT {word}" for word in agent]
    return [*features, f"ASKED {agent[0] if agent else ''}", f"LENGTH {len(customer).bit_length()}"]


def mode_features(words: Words, turn: list[str], field: str) -> list[str]:
    """Words count once more with the field: "dog" implies pets, but asks for a dog run outright."""
    return [*turn, f"FIELD {field}", *[f"FIELD {field} {word}" for word in words.bag if word]]


class _Choices:
    """Classifiers whose classes are named `question=choice`. The empty choice is none."""

    def __init__(self, path: Path) -> None:
        linear = Linear.load(path)
        self.margins = linear.margins
        self._columns: dict[str, list[tuple[int, Any]]] = defaultdict(list)
        for column, name in enumerate(linear.classes):
            question, _, choice = name.partition("=")
            self._columns[question].append((column, choice or None))

    def best(self, question: str, margins: list[float]) -> Any:
        return max(self._columns[question], key=lambda option: margins[option[0]], default=(0, None))[1]

    def all(self, question: str, margins: list[float]) -> list[Any]:
        return [choice for column, choice in self._columns[question] if choice and margins[column] > 0]


class ConversationalModel(ABC):
    def __init__(self, folder: Path, fields: list[str]) -> None:
        self.fields = fields
        self._turns, self._modes, self._values = (_Choices(folder / f"{n}.npz") for n in ("turns", "modes", "values"))

    @abstractmethod
    def judge(self, words: Words) -> Judgement:
        """The paper's part."""

    def tag(self, chunk: Chunk) -> Tagging:
        words = words_of(chunk)
        judgement, features = self.judge(words), turn_features(words)
        scores = {field: 0.5 + 0.5 * tanh(m) for field, m in zip(self.fields, judgement.margins, strict=True)}
        marks = []
        if found := [index for index, margin in enumerate(judgement.margins) if margin > 0]:
            values = self._values.margins(words.bag)
            for index in found:
                field = self.fields[index]
                # The agent has to quote something.
                evidence = words.spans(judgement.evidence(index)) or (chunk.whole,)
                manner = self._modes.margins(mode_features(words, features, field))
                mode, modifiers = self._modes.best("mode", manner), frozenset(self._modes.all("modifier", manner))
                for value in self._likely_values(field, values):
                    marks.append(Mark(field, mode, evidence, value, modifiers, round(scores[field], 3)))
        turn = self._turns.margins(features)
        answer = self._turns.best("answer", turn) if words.turn else None
        shifts, clauses = over_the_turn(chunk, self._turns.best("act", turn), UNSCORED)
        return Tagging((*marks, *shifts), answer, clauses, scores)

    def evidence(self, chunk: Chunk, field: str) -> tuple[Span, ...]:
        """The words that it would give for a field, even one that it does not find."""
        words = words_of(chunk)
        return words.spans(self.judge(words).evidence(self.fields.index(field))) if field in self.fields else ()

    def _likely_values(self, field: str, margins: list[float]) -> list[str | None]:
        named = [value for value in self._values.all(field, margins) if not value.isdigit()]
        return named or [self._values.best(field, margins)]
