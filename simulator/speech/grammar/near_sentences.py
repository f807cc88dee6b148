"""How near free words come to being a sentence of a grammar."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from simulator.language import Language
from simulator.language.spoken import spell_out
from simulator.speech.grammar.frames import Frames
from simulator.speech.grammar.julian import Grammar, Match, spelling

_DIGIT = re.compile(r"\d")
_EDGE = ""


class Fit(NamedTuple):
    #: The share of neighbouring words, the two ends included, that may follow each other in the grammar.
    phrasing: float = 0.0
    #: The last of the words that is a verb of the grammar.
    verb: str | None = None
    #: The words in the grammar's spelling, if they are a whole sentence of it.
    sentence: tuple[str, ...] | None = None


class Phrasing:
    def __init__(self, grammar: Grammar, frames: Frames | None, language: Language) -> None:
        self._grammar, self._language = grammar, language
        automaton = grammar.automaton
        self._follows = defaultdict(set, {_EDGE: set(automaton.arcs[0])})
        for arcs in automaton.arcs:
            for category, state in arcs.items():
                self._follows[category] |= {*automaton.arcs[state], *[_EDGE] * (state in automaton.finals)}
        self._verbs = {one for one in grammar.vocabulary.entries if frames and frames.verb(Match(one, 0, 0))}
        self._openings = frozenset(self._follows[_EDGE])
        self._word = lru_cache(maxsize=None)(self._describe_word)
        self.fit = lru_cache(maxsize=5_000)(self._fit)

    def _describe_word(self, text: str) -> tuple[frozenset[str], frozenset[str]]:
        """A word's categories, and those that may follow it."""
        categories = frozenset(entry.category for entry in self._grammar.vocabulary.lookup(text))
        return categories, frozenset(after for category in categories for after in self._follows[category])

    def _fit(self, words: tuple[str, ...]) -> Fit:
        fit = self._measure(words)
        if fit.sentence is None and _DIGIT.search("".join(words)):
            said = (spell_out(word, self._language).split() if _DIGIT.search(word) else [word] for word in words)
            spelled = self._measure(tuple(part for parts in said for part in parts))
            return spelled if spelled.phrasing >= fit.phrasing else fit
        return fit

    def _measure(self, words: tuple[str, ...]) -> Fit:
        matches = self._grammar.vocabulary.spot(words)
        allowed, position, good, known, verb = self._openings, 0, 0, 0, None
        for match in matches:
            categories, after = self._word(match.entry.text)
            good += match.start == position and not allowed.isdisjoint(categories)
            allowed, position, known = after, match.end, known + match.end - match.start
            if match.entry in self._verbs:
                verb = match.entry.text
        good += position == len(words) and _EDGE in allowed
        phrasing = good / (len(matches) + len(words) - known + 1)
        # Japanese has no spaces, so the grammar may cut its words anywhere.
        pieces = words if self._language == "en" else list(spelling("".join(words)))
        parsed = self._grammar.parse(pieces) if phrasing >= 0.4 else None
        if parsed is None:
            return Fit(phrasing, verb)
        return Fit(1.0, verb, tuple(match.entry.text for match in parsed))
