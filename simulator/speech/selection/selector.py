"""Output selection: which recognizer to believe, by the paper's two rules or by `refined`'s weighed cues."""

from collections.abc import Mapping, Sequence
from math import exp, inf
from operator import mul
from typing import Literal, NamedTuple

from simulator.speech.grammar.lexicon import Lexicon
from simulator.speech.logs.format import Header
from simulator.speech.method import Method
from simulator.speech.selection.cues import Cues, read_cues
from simulator.speech.selection.distances import utterance_distance, word_distance
from simulator.speech.selection.sounds import SILENCE, Sound

#: `utterance` and `word` are the paper's rules 1 and 2. `unchecked` had no generalist to compare with.
Rule = Literal["utterance", "word", "cues", "chat", "unchecked", "silence"]
#: `refined` weighs only the specialists that are this close behind the nearest, or whose grammar the generalist's
#: words suit this well, even if the specialist itself failed.
CONTENDING = 0.1
WELL_PHRASED = 0.6


class Verdict(NamedTuple):
    """`refined`'s view of one specialist."""

    #: One less the probability that its output is what was said.
    doubt: float
    cues: Cues
    weights: Sequence[float]

    @property
    def terms(self) -> dict[str, float]:
        """Each cue's share of the log odds."""
        return dict(zip(Cues._fields, map(mul, self.weights, self.cues), strict=True))


class Selection(NamedTuple):
    #: None only if the log has no generalist and nothing was heard.
    selected: str | None
    rule: Rule
    #: The utterance distance of each specialist that answered.
    distances: dict[str, float] = {}  # noqa: RUF012 (never changed)
    verdicts: dict[str, Verdict] = {}  # noqa: RUF012
    #: For a sweep: the specialist that a threshold above `margin` selects, and what a lower one does.
    favourite: str | None = None
    margin: float = 1.0
    fallback: str | None = None

    @property
    def is_order(self) -> bool:
        return self.rule not in ("chat", "silence")


class Selector:
    def __init__(self, header: Header, meaning: Lexicon, method: Method) -> None:
        self.generalist = next(iter(header.named("generalist")), None)
        self.medium = next(iter(header.named("medium")), None)
        self.specialists = header.named("specialist")
        self._meaning, self._method = meaning, method
        weights = method.cues if meaning.frames else method.cues_without_frames
        self._weights = [weights.get(name, 0.0) for name in Cues._fields]

    def select(self, sounds: Mapping[str, Sound]) -> Selection:
        answered = {name: sounds[name] for name in self.specialists if name in sounds}
        generalist = sounds.get(self.generalist or "")
        if self.generalist is None and answered:
            surest = max(answered, key=lambda name: answered[name].confidence())
            return Selection(surest, "unchecked", fallback=surest)
        if generalist is None or not generalist.phones:
            return Selection(self.generalist, "chat" if generalist else "silence", fallback=self.generalist)
        distances = {name: utterance_distance(generalist, sound) for name, sound in answered.items()}
        if self._method.name == "refined":
            return self._by_cues(self._meaning.without_fillers(generalist), sounds, distances)
        return self._by_rules(generalist, answered, distances) if answered else self._no_contender()

    def _no_contender(self) -> Selection:
        return Selection(self.generalist, "chat", fallback=self.generalist)

    def _by_rules(self, generalist: Sound, answered: Mapping[str, Sound], distances: dict[str, float]) -> Selection:
        nearest = min(distances, key=distances.__getitem__)
        by_words = {name: word_distance(generalist, sound) for name, sound in answered.items()}
        fallback: str | None = min(by_words, key=by_words.__getitem__)
        rule: Rule = "word"
        if min(by_words.values()) >= self._method.word_threshold:
            fallback, rule = self.generalist, "chat"
        selected, rule = (nearest, "utterance") if distances[nearest] < self._method.threshold else (fallback, rule)
        return Selection(selected, rule, distances, {}, nearest, distances[nearest], fallback)

    def _by_cues(self, generalist: Sound, sounds: Mapping[str, Sound], distances: dict[str, float]) -> Selection:
        verdicts, reach, medium = {}, min(distances.values(), default=0) + CONTENDING, sounds.get(self.medium or "")
        for name in self.specialists:
            phrasing = self._meaning.fit(name, generalist.words).phrasing
            if distances.get(name, inf) <= reach or phrasing >= WELL_PHRASED:
                cues = read_cues(name, sounds.get(name, SILENCE), generalist, medium, distances, self._meaning)
                odds = sum(map(mul, self._weights, cues))
                verdicts[name] = Verdict(1 / (1 + exp(min(odds, 50))), cues, self._weights)
        if not verdicts:
            return self._no_contender()
        favourite = min(verdicts, key=lambda name: verdicts[name].doubt)
        doubt = verdicts[favourite].doubt
        if doubt < self._method.threshold:
            return Selection(favourite, "cues", distances, verdicts, favourite, doubt, self.generalist)
        return Selection(self.generalist, "chat", distances, verdicts, favourite, doubt, self.generalist)
