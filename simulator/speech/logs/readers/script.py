"""A script of plain text as a log: every word is heard perfectly, and a specialist hears only its own sentences."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from simulator.language import Language
from simulator.speech.grammar.lexicon import Lexicon
from simulator.speech.logs.format import Header, Role, Utterance, Word
from simulator.speech.logs.readers.common import Log
from simulator.speech.logs.readers.json_values import split_text
from simulator.speech.recording.medium import MEDIUM
from simulator.speech.recording.script import DEFAULT_GRAMMARS, GENERALIST, language_of, read_takes

SUFFIXES = frozenset({".txt", ".tsv", ".csv"})


def read(path: Path, language: Language | None) -> Log:
    """The generalist's part of the log. `with_specialists` adds the rest, once the grammars are known."""
    takes = read_takes([path])
    header = Header(
        language=language or language_of(takes),
        grammars=DEFAULT_GRAMMARS,
        source=f"the text of {path.name}, with no audio",
        recognizers={GENERALIST: "generalist"},
    )
    utterances = [take.utterance({GENERALIST: _surely(split_text(take.text))}) for take in takes]
    return Log(path.name, path, header, utterances, is_script=True)


def with_specialists(log: Log, meaning: Lexicon) -> Log:
    roles: dict[str, Role] = {name: "specialist" for name in meaning.grammars if name not in (GENERALIST, MEDIUM)}

    def heard(utterance: Utterance) -> Utterance:
        words = tuple(word.word for word in utterance.outputs[GENERALIST] or ())
        outputs = {name: _surely(map(Word, meaning.fit(name, words).sentence or ())) for name in roles}
        return structs.replace(utterance, outputs=utterance.outputs | outputs)

    header = structs.replace(log.header, recognizers=log.header.recognizers | roles)
    return replace(log, header=header, entries=[heard(entry) for entry in log.entries if isinstance(entry, Utterance)])


def _surely(words: Iterable[Word]) -> tuple[Word, ...] | None:
    return tuple(structs.replace(word, confidence=1.0) for word in words) or None
