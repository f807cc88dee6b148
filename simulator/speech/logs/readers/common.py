"""What every reader gives, and the tidying that all formats need."""

import math
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from msgspec import structs

from simulator.speech.logs.format import Header, Role, Utterance, Word, stop_after

Output = tuple[Word, ...] | None
#: The key of an output whose recognizer the file does not name.
UNNAMED = ""

_NOT_A_WORD = re.compile(r"<[^>]*>|\[[^\]]*\]|\+\+.*\+\+|\(null\)|!?sil[be]?|sp|[\W_]*", re.IGNORECASE)
_MARKS = re.compile(r"^[\s\"“「『(]+|(?:\(\d\))?[\s\"”」』).,!?;:…。、！？]*$")
_SILENT_PHONES = frozenset({"silB", "silE", "sil", "sp", "SIL"})
_AUDIO_SUFFIX = re.compile(r"\.(?:wav|flac|ogg|mp3|m4a|raw|pcm|aiff?|mfcc?|sph)$", re.IGNORECASE)


class Damage(NamedTuple):
    """What stands in a log for an utterance that cannot be read. The message names the file and line."""

    message: str


@dataclass(frozen=True)
class Log:
    name: str
    path: Path
    header: Header
    entries: Sequence[Utterance | Damage]
    #: Whether it is plain text, which no recognizer heard.
    is_script: bool = False


@dataclass
class Record:
    """One utterance as one file has it."""

    id: str | None = None
    audio: str | None = None
    outputs: dict[str, Output] = field(default_factory=dict)


@dataclass
class FileContents:
    """One file of another recognizer's format."""

    path: Path
    records: list[Record] = field(default_factory=list)
    #: The roles that the file itself shows.
    roles: dict[str, Role] = field(default_factory=dict)
    #: Whether the records are parts of one piece of audio, whose name only the file's own name can give.
    one_audio: bool = False
    damage: list[Damage] = field(default_factory=list)

    def note(self, line: int, problem: str) -> None:
        self.damage.append(Damage(f"{self.path}:{line}: {problem}."))


def audio_record(audio: str) -> Record:
    """An empty record, named after its audio file."""
    name = PureWindowsPath(audio).name  # takes either slash
    return Record(_AUDIO_SUFFIX.sub("", name) or None, name)


def spoken(words: Iterable[tuple[str, str | None, float | None]]) -> tuple[Word, ...]:
    """Words from their text, phones and confidence, less silence and noise. A sentence mark is a word's stop."""
    found: list[Word] = []
    for text, phones, confidence in words:
        if not _NOT_A_WORD.fullmatch(text.strip()) and phones not in _SILENT_PHONES:
            word = _MARKS.sub("", text)
            stop = stop_after(word, text.rpartition(word)[2]) if word and word != text else ""
            found.append(Word(sys.intern(word), sys.intern(phones) if phones else None, _probability(confidence), stop))
        elif found and (stop := stop_after(found[-1].word, text)):
            found[-1] = structs.replace(found[-1], stop=stop)
    return tuple(found)


def _probability(confidence: float | None) -> float | None:
    return None if confidence is None or not math.isfinite(confidence) else round(min(max(confidence, 0.0), 1.0), 4)
