"""The paper's measures. A measure of nothing is None, not 0."""

from collections.abc import Iterable, Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from simulator.understanding.corpus import Example
from simulator.understanding.models.words import Words


class Overlap(NamedTuple):
    """The positions of the words in the true evidence and in the predicted."""

    true: frozenset[int]
    found: frozenset[int]


def true_positions(example: Example, words: Words, field: str) -> frozenset[int]:
    return words.positions(span for m in example.marks if m.field == field and m.is_condition for span in m.evidence)


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def mean(values: Iterable[float]) -> float | None:
    listed = list(values)
    return fmean(listed) if listed else None


def f_measure(true_positives: int, false_positives: int, false_negatives: int) -> float | None:
    return ratio(2 * true_positives, 2 * true_positives + false_positives + false_negatives)


def word_counts(overlaps: Sequence[Overlap]) -> tuple[int, int, int]:
    """True positives, false positives and false negatives: the paper's equation 4."""
    return (
        sum(len(found & true) for true, found in overlaps),
        sum(len(found - true) for true, found in overlaps),
        sum(len(true - found) for true, found in overlaps),
    )


def word_f(overlaps: Sequence[Overlap]) -> float | None:
    return f_measure(*word_counts(overlaps))


def bleu(overlap: Overlap) -> float:
    """Equation 8: precision over the 1- and 2-grams of positions, with no brevity penalty."""
    return _covered(overlap.found, by=overlap.true)


def rouge(overlap: Overlap) -> float:
    """Equation 9: the same for recall."""
    return _covered(overlap.true, by=overlap.found)


def _covered(positions: frozenset[int], by: frozenset[int]) -> float:
    """Add-one smoothed, except for unigrams when there are any."""
    unigrams = len(positions & by) / len(positions) if positions else 1
    return sqrt(unigrams * (len(_bigrams(positions) & _bigrams(by)) + 1) / (len(_bigrams(positions)) + 1))


def _bigrams(positions: frozenset[int]) -> set[int]:
    return {position for position in positions if position + 1 in positions}


def span_count(positions: frozenset[int]) -> int:
    return len(positions) - len(_bigrams(positions))
