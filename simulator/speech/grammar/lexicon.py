"""What a log's grammars let us say about words. Every answer has a plain fallback for a log without grammars."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, lru_cache

import msgspec

from simulator.language import Language
from simulator.paths import bundled
from simulator.speech.grammar.frames import Anaphor, Frame, Frames
from simulator.speech.grammar.julian import Grammar, spelling
from simulator.speech.grammar.near_sentences import Fit, Phrasing
from simulator.speech.orders.finder import OrderFinder
from simulator.speech.resolution.keywords import Keywords
from simulator.speech.resolution.soundalikes import Soundalikes
from simulator.speech.selection.sounds import Sound, join_words


class Surface(msgspec.Struct, frozen=True):
    """One language's table in data/ogss/surface.toml."""

    pronouns: dict[str, str]
    core_markers: frozenset[str]
    empty_pronoun_cues: frozenset[str]
    statement: str
    aside: str
    negation: str
    fillers: frozenset[str]
    conjunctions: frozenset[str]
    singular: frozenset[str]
    plural: frozenset[str]
    genders: dict[str, str]
    questions: dict[str, str]


@cache
def surface(language: Language) -> Surface:
    return msgspec.toml.decode(bundled("ogss", "surface.toml").read_bytes(), type=dict[str, Surface])[language]


def _is_filler(sound: Sound, start: int, width: int, language: Language) -> bool:
    return join_words(sound.words[start : start + width], language).lower() in surface(language).fillers


class Lexicon:
    def __init__(self, language: Language, grammars: Mapping[str, Grammar] = {}, frames: Frames | None = None) -> None:
        self.language = language
        #: By the name of the recognizer that used each.
        self.grammars = grammars
        self.frames = frames
        table = surface(language)
        self._not_orders = [re.compile(one, re.IGNORECASE) for one in (table.statement, table.aside, table.negation)]
        self.keywords = Keywords(language, frames)
        self._finders: dict[tuple[str, ...], OrderFinder] = {}
        self.without_fillers = lru_cache(maxsize=8)(self._without_fillers)
        self._phrasings = {name: Phrasing(grammar, frames, language) for name, grammar in grammars.items()}

    @cached_property
    def soundalikes(self) -> Soundalikes:
        return Soundalikes(self.language, self.frames)

    def order_finder(self, specialists: Sequence[str]) -> OrderFinder | None:
        """For the grammars of these recognizers. None without frames."""
        grammars = {name: self.grammars[name] for name in specialists if name in self.grammars}
        if (key := tuple(sorted(grammars))) not in self._finders and self.frames:
            self._finders[key] = OrderFinder(grammars, self.frames)
        return self._finders.get(key)

    def category(self, noun: str) -> str | None:
        return next((entry.category for entry in self.frames.vocabulary.lookup(noun)), None) if self.frames else None

    def fit(self, recognizer: str, words: tuple[str, ...]) -> Fit:
        """How well free words suit a specialist's grammar."""
        return self._phrasings[recognizer].fit(words) if recognizer in self._phrasings else Fit()

    def frame(self, recognizer: str, words: Sequence[str]) -> Frame | None:
        grammar = self.grammars.get(recognizer)
        return self.frames.frame(grammar.name if grammar else recognizer, words) if self.frames else None

    def only_reports(self, words: Sequence[str], unlike: Sequence[str]) -> bool:
        """Whether the words are a report, an aside or a ban, where those that they are set against are not."""
        text, other = join_words(words, self.language), join_words(unlike, self.language)
        return any(pattern.search(text) and not pattern.search(other) for pattern in self._not_orders)

    def _without_fillers(self, sound: Sound) -> Sound:
        """Less the "um" and "thanks" at its ends, which no grammar has."""
        fillers, start, end = surface(self.language).fillers, 0, len(sound.words)
        # A recognizer may cut a filler in two: えー と.
        while width := next((n for n in (2, 1) if end - start > n and _is_filler(sound, start, n, self.language)), 0):
            start += width
        while end - start > 1 and sound.words[end - 1].lower() in fillers:
            # The よ of あるよ is no filler: it tells a report from the question ある.
            if self.language == "ja" and self.only_reports(sound.words[:end], ()):
                break
            end -= 1
        if end - start == len(sound.words):
            return sound
        parts = sound.parts[start:end]
        return Sound(
            sound.words[start:end], parts, "".join(parts), sound.confidences[start:end], sound.stops[start:end]
        )

    def pronouns(self, words: Sequence[str]) -> tuple[Anaphor, ...]:
        """The anaphors that show without a frame: one for each role that a pronoun among the words has."""
        table, keys = surface(self.language), [spelling(word.partition("'")[0]) for word in words]
        if not table.empty_pronoun_cues.isdisjoint(keys):
            return ()
        found = {role: position for position, key in enumerate(keys) if (role := table.pronouns.get(key))}
        return tuple(Anaphor(role, words[at], None, role, at, at + 1) for role, at in found.items())
