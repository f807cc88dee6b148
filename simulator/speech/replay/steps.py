"""One utterance after another through selection, frames and anaphora resolution."""

from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple

from simulator.speech.grammar.frames import Frame
from simulator.speech.grammar.julian import spelling
from simulator.speech.grammar.lexicon import Lexicon
from simulator.speech.logs.format import Header, Utterance
from simulator.speech.method import Method
from simulator.speech.resolution.history import Resolution, Turn, resolve_anaphor
from simulator.speech.selection.distances import word_distance
from simulator.speech.selection.selector import WELL_PHRASED, Selection, Selector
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
        return {resolution.anaphor.slot: resolution.antecedent for resolution in self.resolutions}

    def word_distance(self, specialist: str) -> float:
        generalist = self.turn.generalist
        return word_distance(generalist, self.sounds[specialist]) if generalist else 1.0

    def as_json(self) -> dict[str, Any]:
        selection, frame = self.selection, self.frame
        filled = {slot: noun for slot, noun in self.antecedents.items() if noun}
        line: dict[str, Any] = {
            "id": self.utterance.id,
            "selected": selection.selected,
            "text": self.text,
            "rule": selection.rule,
            "distances": {
                name: {"utterance": round(distance, _DIGITS), "word": round(self.word_distance(name), _DIGITS)}
                for name, distance in selection.distances.items()
            },
            "frame": frame and {"verb": frame.verb, "slots": frame.slots | filled},
            "anaphors": [_anaphor_json(resolution) for resolution in self.resolutions],
        }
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
        return self.understand(utterance, sounds, self.selector.select(sounds))

    def understand(self, utterance: Utterance, sounds: Mapping[str, Sound], selection: Selection) -> Step:
        if utterance.dialogue != self._dialogue:
            self._dialogue = utterance.dialogue
            self._earlier.clear()
        meaning, method, earlier = self._meaning, self._method, tuple(self._earlier)
        turn = self.turn(utterance, sounds, selection)
        anaphors = turn.frame.anaphors if turn.frame else ()
        if selection.is_order and turn.said and not turn.frame and method.name == "refined":
            anaphors = meaning.pronouns(turn.said.words)
        resolutions = []
        for anaphor in anaphors:
            resolutions.append(resolution := resolve_anaphor(anaphor, turn, earlier, method))
            if resolution.antecedent:
                turn.carry(anaphor.slot, resolution.antecedent)
        self._earlier.append(turn)
        return Step(utterance, sounds, selection, turn, tuple(resolutions), earlier)

    def turn(self, utterance: Utterance, sounds: Mapping[str, Sound], selection: Selection) -> Turn:
        """What an utterance says by itself, before anything in it is resolved."""
        meaning, method, selector = self._meaning, self._method, self.selector
        generalist, medium = sounds.get(selector.generalist or ""), sounds.get(selector.medium or "")
        said, frame = sounds.get(selection.selected or ""), None
        if selection.is_order and selection.selected:
            said = said or SILENCE
            if method.name == "refined" and generalist:
                said = self._mended(selection.selected, said, meaning.without_fillers(generalist), medium)
            frame = meaning.frame(selection.selected, said.words)
        specialists = [sounds[name] for name in selector.specialists if name in sounds]
        return Turn(
            utterance.speaker, utterance.location, said, frame, generalist, medium, specialists, meaning, method
        )

    def _mended(self, specialist: str, said: Sound, generalist: Sound, medium: Sound | None) -> Sound:
        """A free recognizer seldom hits on a grammar's sentence or verb by mistake, so then its words are the better."""
        fit = self._meaning.fit(specialist, generalist.words)
        if fit.sentence and fit.sentence != said.words:
            count = len(fit.sentence)
            return Sound(fit.sentence, ("",) * count, "", (generalist.confidence(),) * count)
        if fit.sentence or not said.words:
            return said if fit.sentence else generalist
        if medium and medium.phones == said.phones:
            return said
        # A specialist that cannot say "replace it first" puts a noun for the pronoun, which the two others did hear.
        pronouns = self._pronouns(specialist, generalist) if fit.verb and not self._pronouns(specialist, said) else None
        if pronouns and medium and pronouns & self._pronouns(specialist, medium):
            return generalist
        credible = fit.phrasing >= WELL_PHRASED or generalist.confidence() > said.confidence()
        return generalist if credible and fit.verb and spelling(fit.verb) not in spelling("".join(said.words)) else said

    def _pronouns(self, specialist: str, sound: Sound) -> set[str]:
        frame = self._meaning.frame(specialist, sound.words)
        return {anaphor.surface for anaphor in frame.anaphors if anaphor.surface} if frame else set()


def _anaphor_json(resolution: Resolution) -> dict[str, Any]:
    return {
        "slot": resolution.anaphor.slot,
        "surface": resolution.anaphor.surface,
        "antecedent": resolution.antecedent,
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
