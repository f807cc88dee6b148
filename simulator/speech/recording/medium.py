"""The medium recognizer's grammar, derived from the specialists' as the paper describes."""

from collections.abc import Iterable

from simulator.speech.grammar.automaton import Rule
from simulator.speech.grammar.frames import Frames
from simulator.speech.grammar.julian import Entry, Grammar, Match

MEDIUM = "medium"
# Up to three noun phrases and a verb, in Japanese order. English needs only the vocabulary: see `sphinx`.
_PATTERNS = {
    "S": ("CLAUSE", "PP CLAUSE"),
    "CLAUSE": ("PHRASES END", "END"),
    "PHRASES": ("PHRASE", "PHRASE PHRASE", "PHRASE PHRASE PHRASE"),
    "PHRASE": ("N PP", "N PP PP", "N PP PP PP"),
    "END": ("V", "V PP"),
}
_ANY_WORDS = {"S": tuple(" ".join(["N"] * length) for length in range(1, 13))}


def derive_medium(specialists: Iterable[Grammar], frames: Frames | None) -> Grammar:
    """Every specialist's words, in patterns of fixed length. With no frames to tell nouns from verbs, in any order."""
    entries = [
        entry._replace(category=_part_of_speech(entry, frames))
        for grammar in specialists
        for entry in grammar.vocabulary.entries
    ]
    patterns = _PATTERNS
    if {entry.category for entry in entries} != {"N", "PP", "V"}:
        patterns, entries = _ANY_WORDS, [entry._replace(category="N") for entry in entries]
    rules = [Rule(symbol, tuple(line.split()), MEDIUM) for symbol, lines in patterns.items() for line in lines]
    return Grammar(MEDIUM, rules, entries)


def _part_of_speech(entry: Entry, frames: Frames | None) -> str:
    if frames is None or frames.role(entry.text) or entry.category in frames.file.pronouns:
        return "N"
    return "V" if frames.verb(Match(entry, 0, 0)) else "PP"
