"""Vosk's JSON results. With alternatives on, words have no confidence, and the sentence's is no probability."""

import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from simulator.speech.logs.readers.common import UNNAMED, FileContents, spoken
from simulator.speech.logs.readers.json_values import Result, results, split_text

_SIGNS = re.compile(r'"(?:result|alternatives|partial|text)"\s*:')


class _Word(msgspec.Struct):
    word: str
    conf: float | None = None


class _Alternative(msgspec.Struct):
    text: str = ""
    result: tuple[_Word, ...] = ()


class _Result(Result, kw_only=True):
    text: str | None = None
    result: tuple[_Word, ...] = ()
    alternatives: tuple[_Alternative, ...] = ()


def recognises(head: str) -> bool:
    return head.lstrip().startswith(("{", "[")) and bool(_SIGNS.search(head))


def read(path: Path, lines: Iterable[str]) -> FileContents:
    reading = FileContents(path)
    for result in results(lines, _Result, reading):
        if result.text is None and not result.result and not result.alternatives:
            continue  # a partial result
        best = result.alternatives[0] if result.alternatives else _Alternative(result.text or "", result.result)
        record = result.record()
        words = spoken((word.word, None, word.conf) for word in best.result) or split_text(best.text)
        record.outputs[UNNAMED] = words or None
        reading.records.append(record)
    reading.one_audio = sum(bool(record.outputs[UNNAMED]) for record in reading.records) <= 1 and not any(
        record.id for record in reading.records
    )
    return reading
