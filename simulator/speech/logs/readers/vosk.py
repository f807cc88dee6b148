"""Vosk's JSON results. With alternatives on, words have no confidence, and the sentence's is no probability."""

import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from simulator.speech.logs.format import Word
from simulator.speech.logs.readers.common import UNNAMED, FileContents, spoken
from simulator.speech.logs.readers.json_values import Result, results, split_text

_SIGNS = re.compile(r'"(?:result|alternatives|partial|text|monologues)"\s*:')
#: What Kaldi, and Python's logging in vosk-transcriber, write between the results.
_REMARK = re.compile(r"^(?:(?:V?LOG|WARNING|ERROR)(?:\[\d+\])? \(|(?:INFO|WARNING):).*", re.MULTILINE)


class _Word(msgspec.Struct):
    word: str
    conf: float | None = None


class _Alternative(msgspec.Struct):
    text: str = ""
    result: tuple[_Word, ...] = ()


class _Term(msgspec.Struct):
    text: str
    confidence: float | None = None


class _Monologue(msgspec.Struct):
    """One utterance of `vosk-transcriber -t json`."""

    terms: tuple[_Term, ...] = ()


class _Result(Result, kw_only=True):
    text: str | tuple[str, ...] | None = None
    result: tuple[_Word, ...] = ()
    alternatives: tuple[_Alternative, ...] = ()
    monologues: tuple[_Monologue, ...] = ()

    def utterances(self) -> list[tuple[Word, ...]]:
        """None for a partial result."""
        if self.monologues or isinstance(self.text, tuple):
            return [spoken((term.text, None, term.confidence) for term in one.terms) for one in self.monologues] or [()]
        if self.text is None and not self.result and not self.alternatives:
            return []
        best = self.alternatives[0] if self.alternatives else _Alternative(self.text or "", self.result)
        return [spoken((word.word, None, word.conf) for word in best.result) or split_text(best.text)]


def recognises(head: str) -> bool:
    return _REMARK.sub("", head).lstrip().startswith(("{", "[")) and bool(_SIGNS.search(head))


def read(path: Path, lines: Iterable[str]) -> FileContents:
    reading = FileContents(path)
    for result in results((_REMARK.sub("", line) for line in lines), _Result, reading):
        for words in result.utterances():
            record = result.record()
            record.outputs[UNNAMED] = words or None
            reading.records.append(record)
    reading.one_audio = sum(bool(record.outputs[UNNAMED]) for record in reading.records) <= 1 and not any(
        record.id for record in reading.records
    )
    return reading
