"""Output selection: which recognizer to believe, by the paper's two rules or by `refined`'s weighed cues."""

from collections.abc import Iterator, Mapping, Sequence
from math import exp, inf
from operator import mul
from typing import Literal, NamedTuple

from simulator.speech.grammar.lexicon import Lexicon
from simulator.speech.logs.format import Header
from simulator.speech.method import Method
from simulator.speech.orders.finder import Findings
from simulator.speech.resolution.overheard import Signs, Witnesses
from simulator.speech.selection.cues import Cues, read_cues, read_order_cues
from simulator.speech.selection.distances import utterance_distance, word_distance
from simulator.speech.selection.sounds import SILENCE, Sound

#: `utterance` and `word` are the paper's rules 1 and 2. `unchecked` had no generalist to compare with.
Rule = Literal["utterance", "word", "cues", "chat", "unchecked", "silence"]
#: `refined` weighs only the specialists that are this close behind the nearest, or whose grammar the generalist's
#: words suit this well, even if the specialist itself failed.
CONTENDING = 0.1
WELL_PHRASED = 0.6
#: If even the nearest is this far from a generalist this sure, only it is weighed, to say why it lost.
_FAR, _SURE = 0.5, 0.7
_LIKELY = 0.5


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
    #: `refined` only: the orders among the generalist's words.
    found: Findings = Findings()

    @property
    def is_order(self) -> bool:
        return self.rule not in ("chat", "silence")


class Selector:
    def __init__(self, header: Header, meaning: Lexicon, method: Method) -> None:
        self.generalist = next(iter(header.named("generalist")), None)
        self.medium = next(iter(header.named("medium")), None)
        self.specialists = header.named("specialist")
        self._meaning, self._method = meaning, method
        self._finder = meaning.order_finder(self.specialists) if method.name == "refined" else None
        self._signs = [method.signs.get(name, 0.0) for name in Signs._fields]
        weights = method.cues if meaning.frames else method.cues_without_frames
        self._weights = [weights.get(name, 0.0) for name in Cues._fields]

    def witnesses(self, sounds: Mapping[str, Sound]) -> Witnesses:
        specialists = [sounds[name] for name in self.specialists if name in sounds]
        return Witnesses(
            sounds.get(self.generalist or ""), sounds.get(self.medium or ""), specialists, self._meaning, self._signs
        )

    def select(self, sounds: Mapping[str, Sound], witnesses: Witnesses | None = None) -> Selection:
        answered = {name: sounds[name] for name in self.specialists if name in sounds}
        generalist = sounds.get(self.generalist or "")
        if self.generalist is None and answered:
            surest = max(answered, key=lambda name: answered[name].confidence())
            return Selection(surest, "unchecked", fallback=surest)
        if generalist is None or not generalist.phones:
            return Selection(self.generalist, "chat" if generalist else "silence", fallback=self.generalist)
        distances = {name: utterance_distance(generalist, sound) for name, sound in answered.items()}
        if self._method.name == "refined":
            found = self.find_orders(witnesses or self.witnesses(sounds))
            return self._by_cues(generalist, sounds, distances, found)
        return self._by_rules(generalist, answered, distances) if answered else self._no_contender()

    def find_orders(self, witnesses: Witnesses) -> Findings:
        finder, generalist = self._finder, witnesses.generalist
        if finder is None or generalist is None:
            return Findings()
        # Plain chat leaves nothing to find, and nor does a whole sentence of a grammar.
        words = self._meaning.without_fillers(generalist).words
        guess = finder.guesser.guess(generalist, self._meaning.keywords.of_medium(generalist.words))
        if guess.is_surely_chat or any(self._meaning.fit(name, words).sentence for name in self.specialists):
            return Findings(gist=guess.leanings)
        return finder.find(
            generalist,
            guess,
            [*filter(None, [witnesses.medium]), *witnesses.specialists],
            witnesses.mended_keywords,
        )

    def contenders(
        self, generalist: Sound, sounds: Mapping[str, Sound], distances: Mapping[str, float], found: Findings
    ) -> Iterator[tuple[str, Cues]]:
        """A specialist may contend twice: by the sound of its output, and by an order among the generalist's words."""
        meaning, trimmed = self._meaning, self._meaning.without_fillers(generalist)
        nearest, medium = min(distances.values(), default=0), sounds.get(self.medium or "")
        hopeless = nearest > _FAR and generalist.confidence(otherwise=0) > _SURE
        reach = nearest if hopeless else nearest + CONTENDING
        for name in self.specialists:
            if cues := read_order_cues(name, found, generalist, [medium or SILENCE, sounds.get(name, SILENCE)]):
                yield name, cues
            if distances.get(name, inf) <= reach or meaning.fit(name, trimmed.words).phrasing >= WELL_PHRASED:
                yield name, read_cues(name, sounds.get(name, SILENCE), trimmed, medium, distances, found, meaning)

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

    def _by_cues(
        self, generalist: Sound, sounds: Mapping[str, Sound], distances: dict[str, float], found: Findings
    ) -> Selection:
        verdicts: dict[str, Verdict] = {}
        for name, cues in self.contenders(generalist, sounds, distances, found):
            verdict = Verdict(1 / (1 + exp(min(sum(map(mul, self._weights, cues)), 50))), cues, self._weights)
            if name not in verdicts or verdict.doubt < verdicts[name].doubt:
                verdicts[name] = verdict
        if not verdicts:
            return self._no_contender()
        favourite = min(verdicts, key=lambda name: verdicts[name].doubt)
        doubt = verdicts[favourite].doubt
        # Of two likely orders in a row, the first names the utterance's specialist, and the other follows its frame.
        likely = [order for name in verdicts if verdicts[name].doubt < _LIKELY and (order := found.first(name))]
        if any(order.specialist == favourite for order in likely):
            plain = (order for order in likely if order.stands_alone or order.specialist == favourite)
            favourite = min(plain, key=lambda order: order.start).specialist
        if doubt < self._method.threshold:
            return Selection(favourite, "cues", distances, verdicts, favourite, doubt, self.generalist, found)
        return Selection(self.generalist, "chat", distances, verdicts, favourite, doubt, self.generalist, found)
