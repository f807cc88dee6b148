"""Whisper and Vosk results come as one JSON value, a list of them, or many in a row."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import TypeVar

import msgspec

from simulator.language.text import JAPANESE
from simulator.language.tokens import tokenize
from simulator.speech.logs.format import Word
from simulator.speech.logs.readers.common import FileContents, Record, audio_record, spoken

_BETWEEN = re.compile(r"[\s,\[\]]*")


class Result(msgspec.Struct, kw_only=True):
    """Neither recognizer names its audio, so a user's script may have added one of these keys."""

    id: str | int | None = None
    file: str | None = None
    audio: str | None = None

    def record(self) -> Record:
        record = audio_record(audio) if (audio := self.file or self.audio) else Record()
        return record if self.id is None else Record(str(self.id), record.audio)


_R = TypeVar("_R", bound=Result)


def results(lines: Iterable[str], kind: type[_R], reading: FileContents) -> Iterator[_R]:
    """Each result that can be read. After damage, reading goes on at the next line that opens like the first."""
    text = "".join(lines)
    decoder, position, line = json.JSONDecoder(), 0, 1
    opening = re.search(r"^[ \t]*\{", text, re.MULTILINE)
    while (gap := _BETWEEN.match(text, position)) and gap.end() < len(text):
        line += text.count("\n", position, start := gap.end())
        try:
            value, position = decoder.raw_decode(text, start)
            yield msgspec.convert(value, kind, strict=False)
        except msgspec.ValidationError as error:
            reading.note(line, f"not a result ({error})")
        except (ValueError, RecursionError):
            reading.note(line, "the JSON that starts here is cut off or damaged")
            position = text.find(f"\n{opening[0] if opening else '{'}", start) % (len(text) + 1)
        line += text.count("\n", start, position)


def word_spans(text: str) -> list[tuple[int, int]]:
    if JAPANESE.search(text):
        return [(token.start, token.end) for token in tokenize(text)]
    return [word.span() for word in re.finditer(r"\S+", text)]


def split_text(text: str) -> tuple[Word, ...]:
    """The words of a transcript that came without any."""
    return spoken((text[start:end], None, None) for start, end in word_spans(text))
