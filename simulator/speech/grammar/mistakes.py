"""Mistakes that do not stop a frames.toml from being read, but that make its frames wrong."""

import re
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from simulator.language.text import JAPANESE, read_text
from simulator.speech.grammar.frames import Frames


class Mistake(NamedTuple):
    #: A file and its line.
    where: str
    problem: str


class _Finding(NamedTuple):
    #: The table that it lies in, and a word on its line.
    table: str
    word: str
    problem: str


@lru_cache(maxsize=8)
def find_mistakes(frames: Frames) -> list[Mistake]:
    lines = read_text(frames.path).splitlines()
    findings = dict.fromkeys([*_unknown_names(frames), *_clashes(frames), *_idle_words(frames)])
    placed = sorted((_line_of(finding, lines), finding.problem) for finding in findings)
    return [Mistake(f"{frames.path}:{line}", problem) for line, problem in placed]


def _unknown_names(frames: Frames) -> Iterator[_Finding]:
    file = frames.file
    slots = [*file.roles, *file.markers, *file.values]
    for name, verb in file.verbs.items():
        for slot in (*verb.required, *verb.fillers):
            yield from _unless_among(slots, slot, "slot", f"verbs.{name}")
    for pronoun in file.pronouns.values():
        yield from _unless_among(file.roles, pronoun.role, "role", "pronouns")
        yield from _unless_among(slots, pronoun.slot, "slot", "pronouns")
    for category in file.pronouns:
        yield from _unless_among(frames.vocabulary.categories, category, "category", "pronouns")
    words = [entry.text for entry in frames.vocabulary.entries]
    if (2 * sum(bool(JAPANESE.search(word)) for word in words) > len(words)) != (file.language == "ja"):
        yield _Finding("", "language", f"the grammars' words are not in the language {file.language}. Correct it.")


def _unless_among(known: Collection[str], name: str | None, kind: str, table: str) -> Iterator[_Finding]:
    if name is not None and name not in known:
        choices = get_close_matches(name, known, 1) or list(dict.fromkeys(known))[:12]
        yield _Finding(table, name, f"{name} is no {kind}. Write {' or '.join(choices)}.")


def _clashes(frames: Frames) -> Iterator[_Finding]:
    """A word of one category can mean one thing, and the last table that names it wins."""
    file = frames.file
    tables: dict[str, Mapping[str, tuple[str, ...]]] = {
        "roles": file.roles,
        "values": file.values,
        "markers": file.markers,
        "verbs": {name: verb.words for name, verb in file.verbs.items()},
    }
    for table, lists in tables.items():
        owners: dict[tuple[str, str], str] = {}
        for name, items in lists.items():
            for item in items:
                for other in {owners.setdefault(key, name) for key in frames.expand([item])} - {name}:
                    problem = f"{item} is under both {table}.{other} and {table}.{name}. Keep it in one."
                    yield _Finding(f"verbs.{name}" if table == "verbs" else table, item, problem)


def _idle_words(frames: Frames) -> Iterator[_Finding]:
    used = {category for grammar in frames.grammars.values() for arcs in grammar.automaton.arcs for category in arcs}
    for name, verb in frames.file.verbs.items():
        if used.isdisjoint(category for category, _ in frames.expand(verb.words)):
            yield _Finding(f"verbs.{name}", "words", f"no sentence says the verb {name}. Add a rule with its words.")
        for slot, items in verb.fillers.items():
            for item in items if slot not in frames.file.values else ():
                if not any(frames.role(word) for _, word in frames.expand([item])):
                    yield _Finding(
                        f"verbs.{name}", item, f"{item} has no role, so it fills no slot. Add it to [roles]."
                    )


def _line_of(finding: _Finding, lines: list[str]) -> int:
    """The first line with the word, from the table's heading on."""
    heading = next((at for at, line in enumerate(lines) if re.match(rf"\[{re.escape(finding.table)}[\].]", line)), 0)
    word = re.compile(rf"(?<!\w){re.escape(finding.word)}(?!\w)")
    return 1 + next((at for at in range(heading, len(lines)) if word.search(lines[at].partition("#")[0])), heading)
