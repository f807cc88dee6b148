"""Whisper's JSON. It has words and probabilities only if word timestamps were on."""

from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

import msgspec

from simulator.language.text import JAPANESE
from simulator.language.tokens import tokenize
from simulator.speech.logs.format import Word
from simulator.speech.logs.readers.common import UNNAMED, FileContents, Record, spoken
from simulator.speech.logs.readers.json_values import Result, results, split_text


class _Word(msgspec.Struct):
    word: str
    probability: float | None = None


class _Segment(msgspec.Struct):
    text: str = ""
    words: list[_Word] | None = None


class _Transcription(Result, kw_only=True):
    text: str = ""
    segments: tuple[_Segment, ...] = ()


def recognises(head: str) -> bool:
    return head.lstrip().startswith(("{", "[")) and '"segments"' in head


def read(path: Path, lines: Iterable[str]) -> FileContents:
    reading = FileContents(path, roles={UNNAMED: "generalist"})
    transcriptions = list(results(lines, _Transcription, reading))
    for transcription in transcriptions:
        record = transcription.record()
        segments = [_words(segment) for segment in transcription.segments or [_Segment(transcription.text)]]
        if len(transcriptions) == 1 and record.id is None:
            reading.one_audio = True
            reading.records += [Record(outputs={UNNAMED: words}) for words in segments]
        else:
            record.outputs[UNNAMED] = tuple(word for words in segments for word in words)
            reading.records.append(record)
    return reading


def _words(segment: _Segment) -> tuple[Word, ...]:
    if not segment.words:
        return split_text(segment.text)
    text = "".join(word.word for word in segment.words)
    if not JAPANESE.search(text):
        return spoken((word.word, None, word.probability) for word in segment.words)
    # Its Japanese "words" are tokens, often single characters, so the text is cut into words again.
    chances = [word.probability for word in segment.words for _ in word.word]
    heard = ((token.text, chances[token.start : token.end]) for token in tokenize(text))
    return spoken((word, None, None if None in its else fmean(chance or 0 for chance in its)) for word, its in heard)
