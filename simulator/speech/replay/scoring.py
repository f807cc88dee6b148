"""Steps against their truth: selection F by class, anaphora accuracy, and F at every threshold."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from simulator.speech.grammar.julian import spelling
from simulator.speech.logs.format import Header
from simulator.speech.recording.script import CHAT
from simulator.speech.replay.steps import Step

#: A sweep tries thresholds at this many steps from 0 to 1.
SWEEP_STEPS = 50


class Outcome(NamedTuple):
    """How one utterance went. Classes are specialists' names and `chat`; the true one is None if it is not known."""

    true: str | None
    selected: str
    anaphors: int = 0
    resolved: int = 0
    spurious: int = 0
    #: How many of the true anaphors it asked about, instead of resolving them.
    asked: int = 0

    @property
    def is_error(self) -> bool:
        return self.true not in (None, self.selected) or self.resolved < self.anaphors or self.spurious > 0


class ClassScore(NamedTuple):
    precision: float
    recall: float
    f: float
    utterances: int


def class_of(recognizer: str | None, header: Header) -> str:
    return CHAT if recognizer is None or header.recognizers.get(recognizer) == "generalist" else recognizer


def same_noun(found: str | None, true: str) -> bool:
    return found is not None and spelling(found) == spelling(true)


def filler_of(step: Step, slot: str) -> str | None:
    """The slot's antecedent. A frame that names the noun itself, as "warm the tea" for "warm it", is as good."""
    named = (frame.slots[slot] for frame in step.turn.frames if slot in frame.slots)
    return step.antecedents[slot] if slot in step.antecedents else next(named, None)


def judge(step: Step, header: Header) -> Outcome:
    truth, selected = step.utterance.truth, class_of(step.selection.selected, header)
    if truth is None:
        return Outcome(None, selected)
    found = step.antecedents
    return Outcome(
        truth.recognizer and class_of(truth.recognizer, header),
        selected,
        len(truth.antecedents),
        sum(same_noun(filler_of(step, slot), noun) for slot, noun in truth.antecedents.items()),
        # A label that gives only the class, or only the words, says nothing of anaphors.
        len(found.keys() - truth.antecedents.keys()) if (truth.text and truth.recognizer) or truth.antecedents else 0,
        len(
            {one.anaphor.slot for one in step.resolutions if one.question and not found[one.anaphor.slot]}
            & truth.antecedents.keys()
        ),
    )


def class_scores(confusions: Mapping[tuple[str, str], int]) -> dict[str, ClassScore]:
    """From counts of (true, selected). A class that was neither said nor selected has no score."""
    said, selected = Counter[str](), Counter[str]()
    for (true, chosen), count in confusions.items():
        said[true] += count
        selected[chosen] += count
    scores = {}
    for name in sorted(said | selected, key=lambda name: (name == CHAT, name)):
        hits = confusions.get((name, name), 0)
        f = 2 * hits / (said[name] + selected[name])
        scores[name] = ClassScore(hits / max(selected[name], 1), hits / max(said[name], 1), f, said[name])
    return scores


def macro_f(confusions: Mapping[tuple[str, str], int]) -> float | None:
    scores = class_scores(confusions)
    return sum(score.f for score in scores.values()) / len(scores) if scores else None


@dataclass
class Tally:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    #: Counts of the true class, the favourite, the fallback, and the first step of a sweep that takes the favourite.
    _margins: Counter[tuple[str, str, str, int]] = field(default_factory=Counter)

    @classmethod
    def of(cls, outcomes: Iterable[Outcome]) -> "Tally":
        return cls(Counter(outcomes))

    def add(self, step: Step, header: Header) -> Outcome:
        outcome, selection = judge(step, header), step.selection
        self.outcomes[outcome] += 1
        if outcome.true:
            favourite, fallback = (class_of(name, header) for name in (selection.favourite, selection.fallback))
            self._margins[outcome.true, favourite, fallback, int(selection.margin * SWEEP_STEPS + 1e-9) + 1] += 1
        return outcome

    @property
    def confusions(self) -> Counter[tuple[str, str]]:
        counts = Counter[tuple[str, str]]()
        for outcome, count in self.outcomes.items():
            if outcome.true:
                counts[outcome.true, outcome.selected] += count
        return counts

    @property
    def selection_f(self) -> float | None:
        return macro_f(self.confusions)

    @property
    def selection_errors(self) -> int:
        return sum(count for (true, selected), count in self.confusions.items() if true != selected)

    @property
    def chat_as_order(self) -> int:
        return sum(count for (true, selected), count in self.confusions.items() if true == CHAT != selected)

    @property
    def anaphors(self) -> int:
        return sum(outcome.anaphors * count for outcome, count in self.outcomes.items())

    @property
    def resolved(self) -> int:
        return sum(outcome.resolved * count for outcome, count in self.outcomes.items())

    @property
    def spurious(self) -> int:
        return sum(outcome.spurious * count for outcome, count in self.outcomes.items())

    @property
    def asked(self) -> int:
        return sum(outcome.asked * count for outcome, count in self.outcomes.items())

    @property
    def anaphora_accuracy(self) -> float | None:
        return self.resolved / self.anaphors if self.anaphors else None

    def sweep(self) -> dict[float, float]:
        """F at each threshold, with all else as it was."""
        curve = {}
        for step in range(SWEEP_STEPS + 1 if self._margins else 0):
            counts = Counter[tuple[str, str]]()
            for (true, favourite, fallback, first), count in self._margins.items():
                counts[true, favourite if step >= first else fallback] += count
            curve[step / SWEEP_STEPS] = macro_f(counts) or 0.0
        return curve

    def as_json(self) -> dict[str, float | None]:
        return {
            "selection_f": self.selection_f,
            "anaphora_accuracy": self.anaphora_accuracy,
            "utterances": self.outcomes.total(),
            "anaphors": self.anaphors,
            "spurious_anaphors": self.spurious,
            "selection_errors": self.selection_errors,
            "anaphora_errors": self.anaphors - self.resolved,
            "asked": self.asked,
            "chat_as_order": self.chat_as_order,
        }
