"""Fitting linear SVMs, and with them the classifiers that let the paper's models converse."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from simulator.training.corpus.loading import batches_with_turn_labels
from simulator.understanding.corpus import Example
from simulator.understanding.models.linear import Linear
from simulator.understanding.models.paper_base import MODIFIERS, mode_features, turn_features
from simulator.understanding.models.words import Words
from simulator.understanding.tagging import Mark

_OUR_COST = 0.3
#: Features, and the choices that are right for each question.
_Answered = tuple[list[str], Mapping[str, Iterable[str | None]]]


class Case(NamedTuple):
    features: Iterable[str]
    #: Whether each class applies. A class that is missing learns nothing from this case.
    truth: Mapping[str, bool]


def fit(cases: Sequence[Case], seed: int, cost: float, positive_weight: float = 1.0) -> Linear:
    """One SVM a class, on the features that are seen more than once."""
    counts = Counter(feature for case in cases for feature in case.features if feature)
    kept = {feature for feature, count in counts.items() if count > 1}
    features, classes = sorted(kept), sorted({name for case in cases for name in case.truth})
    binarizer = MultiLabelBinarizer(classes=features, sparse_output=True)
    matrix = binarizer.fit_transform([kept.intersection(case.features) for case in cases]).astype(float)
    matrix.sort_indices()
    weights = np.zeros((len(features) + 1, len(classes)), np.float32)
    for column, name in enumerate(classes):
        rows = [row for row, case in enumerate(cases) if name in case.truth]
        truth = [cases[row].truth[name] for row in rows]
        if len(set(truth)) == 1 or not features:
            weights[-1, column] = 2 * np.mean(truth) - 1
            continue
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm = LinearSVC(C=cost, loss="hinge", tol=0.01, class_weight={True: positive_weight}, random_state=seed)
            svm.fit(matrix[rows], truth)
        weights[:, column] = [*svm.coef_[0], svm.intercept_[0]]
    # Three decimals change next to no decision, and halve the file.
    return Linear(features, classes, weights.round(3))


def field_truth(example: Example, fields: Iterable[str]) -> dict[str, bool]:
    """Whether the chunk bears on each field, leaving out those that are arguable."""
    marked = {mark.field for mark in example.marks}
    return {field: field in marked for field in fields if field in marked or field not in example.may}


def marked_fields(examples: Iterable[Example]) -> list[str]:
    return sorted({mark.field for example in examples for mark in example.marks})


def train_conversational(examples: Sequence[Example], words: Sequence[Words], folder: Path, seed: int) -> None:
    """Writes what `ConversationalModel` loads. No evidence span is read."""
    labels_turns = batches_with_turn_labels(examples)
    turns, modes, values = list[_Answered](), list[_Answered](), list[_Answered]()
    for example, said in zip(examples, words, strict=True):
        features = turn_features(said)
        if example.batch in labels_turns:
            turns.append((features, {"act": {example.act}} | ({"answer": {example.answer}} if said.turn else {})))
        for field in marked_fields([example]):
            marks = [mark for mark in example.marks if mark.field == field]
            modifiers = {name for name in MODIFIERS if all(name in mark.modifiers for mark in marks)}
            modes.append((mode_features(said, features, field), {"mode": {marks[0].mode}, "modifier": modifiers}))
            values.append((said.bag, {field: set(map(_named_value, marks))}))
    fit(_choices(turns), seed, _OUR_COST).save(folder / "turns.npz")
    fit(_choices(modes), seed, _OUR_COST).save(folder / "modes.npz")
    fit(_choices(values), seed, _OUR_COST).save(folder / "values.npz")


def _named_value(mark: Mark) -> str | None:
    """Numbers are read from the text, except the bedrooms that a household needs."""
    household = mark.field == "floor_plan" and mark.mode == "implicit"
    return mark.value if mark.value and (household or not mark.value[0].isdigit()) else None


def _choices(answered: Sequence[_Answered]) -> list[Case]:
    """Cases for the classes `question=choice`."""
    options: dict[str, set[str | None]] = {}
    for _, answers in answered:
        for question, right in answers.items():
            options.setdefault(question, set()).update(right)
    return [
        Case(
            features, {f"{q}={choice or ''}": choice in right for q, right in answers.items() for choice in options[q]}
        )
        for features, answers in answered
    ]
