"""A log as a player needs it: any step at once, and the figures of the whole as they come in."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from pathlib import Path

from simulator.language import Language
from simulator.paths import bundled
from simulator.speech.logs.format import Utterance
from simulator.speech.logs.opening import OpenLog
from simulator.speech.logs.readers.common import Damage
from simulator.speech.method import Method
from simulator.speech.replay.scoring import Outcome, Tally
from simulator.speech.replay.steps import Step
from simulator.speech.resolution.keywords import PLACE
from simulator.speech.selection.sounds import join_words

#: A jump replays at most this many windows first. Only an unbroken chain of resolutions could reach back further.
_WARM_UP_WINDOWS = 10
_KEPT_STEPS = 500
_BATCH = 1000
_UNREAD = Outcome(None, "")


def bundled_logs() -> list[Path]:
    """The demonstrations first, then the recordings' parts."""
    return sorted(bundled("asr_logs").rglob("*.jsonl"), key=lambda path: (len(path.parts), path.parts))


def opening_log(language: Language) -> Path:
    scene = bundled("asr_logs", f"care.{language}.jsonl")
    return scene if scene.exists() else bundled("asr_logs", "julius-sample.ja.jsonl")


def customer_turn(step: Step) -> str:
    """What the agent is told. It never sees the logs, so "there" is replaced by the place that it stands for."""
    words, language = list(step.turn.said.words if step.turn.said else ()), step.turn.meaning.language
    for resolution in step.resolutions:
        if resolution.antecedent and resolution.anaphor.role == PLACE and resolution.anaphor.start is not None:
            words[resolution.anaphor.start] = ("in " if language == "en" else "") + resolution.antecedent
    return join_words(words, language)


class Cursor:
    def __init__(self, opened: OpenLog, method: Method) -> None:
        self.opened, self.method = opened, method
        self._replayer = opened.replayer(method)
        self._steps: dict[int, Step | Damage] = {}
        self._next = 0

    def __len__(self) -> int:
        return len(self.opened.log.entries)

    def at(self, index: int) -> Step | Damage:
        if index not in self._steps:
            if index != self._next:
                self._replayer = self.opened.replayer(self.method)
                self._next = self.dialogue_start(index, _WARM_UP_WINDOWS * self.method.resolver.window)
            for entry in self.opened.log.entries[self._next : index + 1]:
                step = entry if isinstance(entry, Damage) else self._replayer.step(entry)
            self._steps[index], self._next = step, index + 1
            if len(self._steps) > _KEPT_STEPS:
                del self._steps[next(iter(self._steps))]
        return self._steps[index]

    def dialogue_start(self, index: int, reach: int) -> int:
        """Where the dialogue of this utterance began, looking back no further than `reach`."""
        entries = self.opened.log.entries
        here = entries[index]
        for before in range(index - 1, max(index - reach, 0) - 1, -1):
            entry = entries[before]
            if isinstance(entry, Utterance) and isinstance(here, Utterance) and entry.dialogue != here.dialogue:
                return before + 1
        return max(index - reach, 0)


class Survey:
    """Filled by `run` on one thread while another reads it."""

    def __init__(self, opened: OpenLog, method: Method) -> None:
        self._opened, self._method = opened, method
        self.outcomes: list[Outcome] = []
        #: Where selection or resolution went wrong, or a line could not be read.
        self.errors: list[int] = []
        self.curve: dict[float, float] = {}
        self.whole = Tally()
        self.done = False

    def run(self) -> Iterator[bool]:
        """Yields after each utterance, so that the caller can stop; True when there is enough new to show."""
        tally, shared = Tally(), dict[Outcome, Outcome]()
        for index, step in enumerate(self._opened.steps(self._method)):
            outcome = _UNREAD if isinstance(step, Damage) else tally.add(step, self._opened.log.header)
            self.outcomes.append(shared.setdefault(outcome, outcome))
            if outcome is _UNREAD or outcome.is_error:
                self.errors.append(index)
            if fresh := index % _BATCH == _BATCH - 1:
                self._publish(tally)
            yield fresh
        self._publish(tally)
        self.done = True
        yield True

    def _publish(self, tally: Tally) -> None:
        self.curve, self.whole = tally.sweep(), Tally(tally.outcomes.copy())

    def up_to(self, index: int) -> Tally | None:
        """The running figures, once scoring has come this far."""
        return Tally.of(self.outcomes[: index + 1]) if index < len(self.outcomes) else None

    def error_after(self, index: int) -> int | None:
        position = bisect_right(self.errors, index)
        return self.errors[position] if position < len(self.errors) else None

    def error_before(self, index: int) -> int | None:
        position = bisect_left(self.errors, index)
        return self.errors[position - 1] if position else None
