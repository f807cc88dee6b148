"""One utterance after another through selection, frames and anaphora resolution."""

from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple

from simulator.speech.grammar.frames import Frame
from simulator.speech.grammar.lexicon import Lexicon
from simulator.speech.logs.format import Header, Utterance
from simulator.speech.method import Method
from simulator.speech.orders.framing import frame_as_heard, frame_with_care
from simulator.speech.resolution.history import Resolution, resolve_turn
from simulator.speech.resolution.overheard import Witnesses
from simulator.speech.resolution.turn import Turn
from simulator.speech.selection.distances import word_distance
from simulator.speech.selection.selector import Selection, Selector
from simulator.speech.selection.sounds import SILENCE, Sound, hear, join_words

_DIGITS = 4
_LISTED_CANDIDATES = 10


class Step(NamedTuple):
    """All that was made of one utterance."""

    utterance: Utterance
    sounds: Mapping[str, Sound]
    selection: Selection
    turn: Turn
    resolutions: tuple[Resolution, ...]
    #: The window before it, the oldest first.
    earlier: tuple[Turn, ...]

    @property
    def text(self) -> str:
        """The selected recognizer's output; if it had none, the words that it was selected for."""
        words = self.utterance.outputs.get(self.selection.selected or "") or ()
        return join_words([word.word for word in words], self.turn.meaning.language) or self.understood

    @property
    def understood(self) -> str:
        """The words that the frame was made of: the generalist's, where they mend a specialist's slip."""
        return join_words(self.turn.said.words if self.turn.said else (), self.turn.meaning.language)

    @property
    def frame(self) -> Frame | None:
        return self.turn.frame

    @property
    def antecedents(self) -> dict[str, str | None]:
        """By slot. Where two orders have an anaphor in one slot, the first counts."""
        return {resolution.anaphor.slot: resolution.antecedent for resolution in reversed(self.resolutions)}

    def slots(self, order: int = 0) -> dict[str, str | None]:
        """What one of its orders says, with each anaphor's antecedent: None where there is none."""
        said = self.turn.frames[order].slots if self.turn.frames else {}
        return {**said, **{one.anaphor.slot: one.antecedent for one in self.resolutions if one.order == order}}

    def word_distance(self, specialist: str) -> float:
        generalist = self.turn.generalist
        return word_distance(generalist, self.sounds[specialist]) if generalist else 1.0

    def as_json(self) -> dict[str, Any]:
        selection = self.selection
        frames = [
            {"verb": frame.verb, "slots": {slot: noun for slot, noun in self.slots(order).items() if noun}}
            for order, frame in enumerate(self.turn.frames)
        ]
        line: dict[str, Any] = {
            "id": self.utterance.id,
            "selected": selection.selected,
            "text": self.text,
            "rule": selection.rule,
            "distances": {
                name: {"utterance": round(distance, _DIGITS), "word": round(self.word_distance(name), _DIGITS)}
                for name, distance in selection.distances.items()
            },
            "frame": frames[0] if frames else None,
            "anaphors": [_anaphor_json(resolution) for resolution in self.resolutions],
        }
        if frames[1:]:
            line["then"] = frames[1:]
        if verdict := selection.verdicts.get(selection.favourite or ""):
            line["doubt"] = {name: round(verdict.doubt, _DIGITS) for name, verdict in selection.verdicts.items()}
            line["cues"] = _rounded(verdict.terms)
        if self.understood != self.text:
            line["understood"] = self.understood
        return line


class Replayer:
    """Takes a log's utterances in order. Of each it reads the outputs, speaker, location and dialogue, and no more."""

    def __init__(self, header: Header, meaning: Lexicon, method: Method) -> None:
        self.selector = Selector(header, meaning, method)
        self._meaning, self._method = meaning, method
        self._earlier: deque[Turn] = deque(maxlen=method.resolver.window)
        self._dialogue: str | None = None

    def step(self, utterance: Utterance) -> Step:
        sounds = hear(utterance.outputs, self._meaning.language)
        witnesses = self.selector.witnesses(sounds)
        return self.understand(utterance, sounds, self.selector.select(sounds, witnesses), witnesses)

    def understand(
        self, utterance: Utterance, sounds: Mapping[str, Sound], selection: Selection, witnesses: Witnesses
    ) -> Step:
        if utterance.dialogue != self._dialogue:
            self._dialogue = utterance.dialogue
            self._earlier.clear()
        turn, earlier = self.turn(utterance, sounds, selection, witnesses), tuple(self._earlier)
        resolutions = resolve_turn(turn, earlier, self._method, is_order=selection.is_order)
        self._earlier.append(turn)
        return Step(utterance, sounds, selection, turn, resolutions, earlier)

    def turn(
        self, utterance: Utterance, sounds: Mapping[str, Sound], selection: Selection, witnesses: Witnesses
    ) -> Turn:
        """What an utterance says by itself, before anything in it is resolved."""
        meaning, method, selected = self._meaning, self._method, selection.selected or ""
        said, frames = sounds.get(selected), tuple[Frame, ...]()
        if selection.is_order and method.name == "refined" and witnesses.generalist:
            said, frames = frame_with_care(selected, said or SILENCE, witnesses.generalist, selection.found, meaning)
        elif selection.is_order:
            said, frames = frame_as_heard(selected, said or SILENCE, meaning)
        return Turn(utterance.speaker, utterance.location, said, frames, witnesses, meaning, method)


def _anaphor_json(resolution: Resolution) -> dict[str, Any]:
    return {
        "slot": resolution.anaphor.slot,
        "surface": resolution.anaphor.surface,
        "antecedent": resolution.antecedent,
        **({"question": resolution.question} if resolution.question else {}),
        **({"order": resolution.order} if resolution.order else {}),
        "candidates": [
            {"word": one.word, "score": _short(one.score), "distance": one.distance, "factors": _rounded(one.factors)}
            for one in resolution.candidates[:_LISTED_CANDIDATES]
        ],
    }


def _short(value: float) -> float:
    """Scores span many powers of ten, so it is significant digits that are kept."""
    return float(f"{value:.{_DIGITS}g}") + 0.0


def _rounded(values: Mapping[str, float]) -> dict[str, float]:
    return {name: _short(value) for name, value in values.items()}
