"""Semantic frames: a folder's frames.toml says what its grammars' categories mean. See docs/grammars.md."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from simulator.errors import UserError
from simulator.language import Language
from simulator.language.text import read_text
from simulator.speech.grammar.julian import Entry, Grammar, Match, Vocabulary, spelling

FRAMES_FILE = "frames.toml"


class Verb(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Every list of words in frames.toml may hold words, categories and classes."""

    #: What says this verb.
    words: tuple[str, ...]
    #: Slots that are zero pronouns when they are not said.
    required: tuple[str, ...] = ()
    #: What may fill each slot. A slot that is not named takes any noun.
    fillers: dict[str, tuple[str, ...]] = {}


class Pronoun(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    #: The role of the nouns that it stands for.
    role: str
    #: Its slot where no marker gives one, if that is not its role: "there" in "take it there" is a destination.
    slot: str | None = None
    #: Nouns that it cannot stand for, as "it" cannot for "glasses".
    never: tuple[str, ...] = ()


class FramesFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    language: Language
    #: Each role, with the nouns that have it. A noun fills the slot of that name unless a marker gives another.
    roles: dict[str, tuple[str, ...]]
    verbs: dict[str, Verb]
    #: Slots that hold no referent, such as a direction or an amount. Neighbouring words of one slot are joined.
    values: dict[str, tuple[str, ...]] = {}
    #: By category.
    pronouns: dict[str, Pronoun] = {}
    #: Each slot, with the prepositions or particles that put a noun into it.
    markers: dict[str, tuple[str, ...]] = {}
    #: Names for lists of words and categories.
    classes: dict[str, tuple[str, ...]] = {}


class Filler(NamedTuple):
    """What fills a slot, in the grammar's spelling, and where it lies: `words[start:end]` of the output."""

    slot: str
    text: str
    category: str
    start: int
    end: int


class Anaphor(NamedTuple):
    """A slot that points back. A zero pronoun has no surface, category, role or position."""

    slot: str
    surface: str | None = None
    category: str | None = None
    role: str | None = None
    start: int | None = None
    end: int | None = None


class Frame(NamedTuple):
    #: None where frames.toml knows no verb among the words.
    verb: str | None
    fillers: tuple[Filler, ...]
    anaphors: tuple[Anaphor, ...]
    #: Where its verb begins, in an utterance that holds more than the order.
    start: int = 0

    @property
    def slots(self) -> dict[str, str]:
        """The slots that were said. Anaphors' slots are not among them."""
        return {filler.slot: filler.text for filler in self.fillers}


class Frames:
    """What the grammars of one folder mean."""

    def __init__(self, file: FramesFile, grammars: Mapping[str, Grammar], path: Path) -> None:
        self.file = file
        self.language = file.language
        self.grammars = grammars
        #: The words of all the grammars.
        self.vocabulary = Vocabulary(entry for grammar in grammars.values() for entry in grammar.vocabulary.entries)
        self.path = path
        self._roles = self._index(file.roles)
        self._values = self._index(file.values)
        self._markers = self._index(file.markers)
        self._marks = {
            key: frozenset(slot for (_, other), slot in self._markers.items() if other == key)
            for _, key in self._markers
        }
        self._verbs = self._index({name: verb.words for name, verb in file.verbs.items()})
        self._fillers = {
            (name, slot): self._spellings(fillers)
            for name, verb in file.verbs.items()
            for slot, fillers in verb.fillers.items()
        }
        self._never = {category: self._spellings(pronoun.never) for category, pronoun in file.pronouns.items()}
        self.expand(file.pronouns)
        self._noun_roles = {key: role for (_, key), role in self._roles.items()}
        self._frame = lru_cache(maxsize=20_000)(self._build_frame)

    def frame(self, recognizer: str, words: Sequence[str]) -> Frame:
        """The frame of a specialist's output. Words that are no sentence of its grammar are looked up one by one."""
        return self._frame(recognizer, tuple(words))

    def role(self, noun: str) -> str | None:
        """The role of a noun of the grammars; None for any other word."""
        return self._noun_roles.get(spelling(noun))

    def verb(self, match: Match) -> str | None:
        """The verb that a grammar's word says, if it says one."""
        return self._verbs.get(_key(match))

    def kind(self, entry: Entry) -> str | None:
        """The role of a noun or a pronoun, or the slot of a value."""
        pronoun, key = self.file.pronouns.get(entry.category), (entry.category, spelling(entry.text))
        return pronoun.role if pronoun else self._roles.get(key) or self._values.get(key)

    def marks(self, word: str) -> frozenset[str]:
        """The slots that a preposition or particle can put a noun into."""
        return self._marks.get(spelling(word), frozenset())

    def takes(self, verb: str | None, slot: str, noun: str) -> bool | None:
        """Whether the verb's slot can hold the noun. None when the noun is unknown or the slot takes anything."""
        fillers = self._fillers.get((verb or "", slot))
        return None if fillers is None or self.role(noun) is None else spelling(noun) in fillers

    def forbids(self, anaphor: Anaphor, noun: str) -> bool:
        """Whether the noun is one that the pronoun never stands for."""
        return spelling(noun) in self._never.get(anaphor.category or "", ())

    def _build_frame(self, recognizer: str, words: tuple[str, ...]) -> Frame:
        grammar = self.grammars.get(recognizer)
        matches = (grammar and grammar.parse(words)) or (grammar or self).vocabulary.spot(words)
        fillers: list[Filler] = []
        anaphors: list[Anaphor] = []
        for position, match in enumerate(matches):
            (text, category, _), start, end = match
            if pronoun := self.file.pronouns.get(category):
                slot = self._marked_slot(matches, position) or pronoun.slot or pronoun.role
                anaphors.append(Anaphor(slot, text, category, pronoun.role, start, end))
            elif role := self._roles.get(_key(match)):
                fillers.append(Filler(self._marked_slot(matches, position) or role, text, category, start, end))
            elif value := self._values.get(_key(match)):
                if fillers and (fillers[-1].slot, fillers[-1].end) == (value, start):
                    before = fillers.pop()
                    text, start = (" " if self.language == "en" else "").join((before.text, text)), before.start
                fillers.append(Filler(value, text, category, start, end))
        said = [match for match in matches if self.verb(match)]
        # The head comes last in Japanese; in English the last word is the particle that tells "turn on" from "off".
        verb = self.verb(said[-1]) if said else None
        present = {filler.slot for filler in fillers} | {anaphor.slot for anaphor in anaphors}
        anaphors += [Anaphor(slot) for slot in (self.file.verbs[verb].required if verb else ()) if slot not in present]
        return Frame(verb, tuple(fillers), tuple(anaphors))

    def _marked_slot(self, matches: Sequence[Match], position: int) -> str | None:
        """The slot that the noun's own marker gives it: the nearest one before it in English, after it in Japanese."""
        for match in reversed(matches[:position]) if self.language == "en" else matches[position + 1 :]:
            key = _key(match)
            if key in self._markers:
                return self._markers[key]
            if key in self._roles or key in self._verbs or match.entry.category in self.file.pronouns:
                break
        return None

    def _index(self, table: Mapping[str, Iterable[str]]) -> dict[tuple[str, str], str]:
        return {key: name for name, items in table.items() for key in self.expand(items)}

    def _spellings(self, items: Iterable[str]) -> frozenset[str]:
        return frozenset(key for _, key in self.expand(items))

    def expand(self, items: Iterable[str], within: tuple[str, ...] = ()) -> list[tuple[str, str]]:
        """The category and spelling of every word that a list names."""
        keys = []
        for item in items:
            if item in self.file.classes and item not in within:
                keys += self.expand(self.file.classes[item], (*within, item))
            elif entries := self.vocabulary.categories.get(item) or self.vocabulary.lookup(item):
                keys += [(entry.category, spelling(entry.text)) for entry in entries]
            else:
                raise UserError(
                    f"{self.path}:{_line_of(item, self.path)}: {item} is no class, and no category or word"
                    " of the grammars beside it. Correct it, or add it to a .voca file."
                )
        return keys


def read_frames(folder: Path, grammars: Mapping[str, Grammar]) -> Frames | None:
    """The meaning of a folder's grammars (from `read_grammars`), or None if it has no frames.toml."""
    path = folder / FRAMES_FILE
    if not path.is_file():
        return None
    try:
        file = msgspec.convert(tomllib.loads(read_text(path)), FramesFile)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise UserError(f"{path}: {error}. See docs/grammars.md for the format.") from error
    return Frames(file, grammars, path)


def _key(match: Match) -> tuple[str, str]:
    return match.entry.category, spelling(match.entry.text)


def _line_of(item: str, path: Path) -> int:
    lines = read_text(path).splitlines()
    forms = (f'"{item}"', f"'{item}'", item)
    return next((number for form in forms for number, line in enumerate(lines, 1) if form in line), 1)
