"""The native recognizer log: a header line, then one JSON line for each utterance."""

import unicodedata
from collections.abc import Iterable
from functools import partial
from typing import BinaryIO, Literal

import msgspec
from msgspec.structs import force_setattr

from simulator.language import Language

FORMAT = "sasshi-asr-log"
VERSION = 1

Stop = Literal["", ",", ".", "?"]
Role = Literal["generalist", "specialist", "medium"]
# Some tools write が as か and a mark, which no grammar or dictionary holds.
_composed = partial(unicodedata.normalize, "NFC")
_STOPS: dict[Stop, str] = {"?": "?？", ".": ".!;:。！", ",": ",、，…—"}
_ABBREVIATIONS = ("mr", "mrs", "ms", "dr", "prof", "st", "a.m", "p.m")


def stop_after(word: str, marks: str) -> Stop:
    """The strongest pause among the marks that follow a word."""
    found = (stop for stop, spellings in _STOPS.items() if any(mark in spellings for mark in marks))
    return "" if word.lower() in _ABBREVIATIONS else next(found, "")


class Word(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """One recognised word. Silence and sentence marks are not words."""

    word: str
    #: Phonemes with spaces between them. None means "derive them from the word".
    phones: str | None = None
    confidence: float | None = None
    #: The pause that the recognizer wrote after it, if it writes any.
    stop: Stop = ""

    def __post_init__(self) -> None:
        force_setattr(self, "word", _composed(self.word))


class Truth(msgspec.Struct, frozen=True, omit_defaults=True):
    """What was really said and meant. Only scoring and display may read it."""

    text: str | None = None
    #: The recognizer that ought to be selected: the generalist for chat.
    recognizer: str | None = None
    #: For each slot that holds an anaphor, the noun that it stands for, as the grammar spells it.
    antecedents: dict[str, str] = {}

    def __post_init__(self) -> None:
        force_setattr(self, "text", self.text and _composed(self.text))
        force_setattr(self, "antecedents", {slot: _composed(noun) for slot, noun in self.antecedents.items()})


class Utterance(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True):
    """What every recognizer made of one piece of audio."""

    id: str
    #: A change of dialogue empties the history.
    dialogue: str | None = None
    speaker: str | None = None
    location: str | None = None
    #: The audio in words, for display: a file's name, or a voice and its noise level.
    audio: str | None = None
    #: Each recognizer's words; None where it failed.
    outputs: dict[str, tuple[Word, ...] | None]
    truth: Truth | None = None


class Header(msgspec.Struct, frozen=True, kw_only=True):
    """The first line of a log."""

    format: str = FORMAT
    version: int = VERSION
    language: Language
    #: With `language`, this names a folder of grammars: see `simulator.speech.grammar.julian.find_grammars`.
    grammars: str | None = None
    #: Which recognizers wrote the log, and on what audio.
    source: str = ""
    recognizers: dict[str, Role]

    def named(self, role: Role) -> list[str]:
        """The recognizers that have this role, in the header's order."""
        return [name for name, its_role in self.recognizers.items() if its_role == role]


def encode_line(record: Header | Utterance) -> bytes:
    """One line of a log, in UTF-8 with its line end."""
    return msgspec.json.encode(record) + b"\n"


def write_log(stream: BinaryIO, records: Iterable[Header | Utterance]) -> None:
    """Write a header and utterances. Each line is flushed, so that an interrupted writer loses one at most."""
    for record in records:
        stream.write(encode_line(record))
        stream.flush()
