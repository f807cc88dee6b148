"""The generalist, the specialists and the medium recognizer, all hearing the same audio."""

import re
from collections.abc import Mapping
from importlib.metadata import version

from simulator.language import Language
from simulator.language.phonemes import phonemes, pronounce
from simulator.language.tokens import tokenize
from simulator.speech.grammar.julian import Grammar, spelling
from simulator.speech.logs.format import Word, stop_after
from simulator.speech.recording.audio import Audio
from simulator.speech.recording.medium import MEDIUM
from simulator.speech.recording.search import Transcript, WhisperSearches
from simulator.speech.recording.sphinx import SphinxRecognizer
from simulator.speech.recording.whisper import Whisper

Output = tuple[Word, ...] | None

_ENGLISH_WORD = re.compile(r"[$¥£€]?\w+(?:['’.,:]\w+)*%?")


def describe(language: Language, model: str, window: int) -> str:
    """The recognizers in words, for a log's header."""
    whisper = f"{model} (window of {window} s or more)"
    if language == "ja":
        return f"{whisper}, free for the generalist and held to each grammar for the others: one acoustic model for all"
    return f"{whisper} as the generalist, and pocketsphinx {version('pocketsphinx')} (en-us) for the others"


class Recognizers:
    def __init__(self, whisper: Whisper, grammars: Mapping[str, Grammar], language: Language) -> None:
        self._language = language
        # pocketsphinx has no Japanese acoustic model.
        self._held = list(grammars.values()) if language == "ja" else []
        self._searches = WhisperSearches(whisper, self._held)
        self._sphinxes = {
            name: SphinxRecognizer(grammar, any_order=name == MEDIUM)
            for name, grammar in grammars.items()
            if language == "en"
        }

    def recognise(self, audio: Audio) -> tuple[Output, dict[str, Output]]:
        """The generalist's output, and each grammar's."""
        free, *held = self._searches.transcribe(audio)
        outputs = {name: sphinx.recognise(audio) for name, sphinx in self._sphinxes.items()}
        for grammar, transcript in zip(self._held, held, strict=True):
            outputs[grammar.name] = _grammar_words(transcript, grammar) if transcript else None
        return _free_words(free, self._language) if free else None, outputs


def _free_words(transcript: Transcript, language: Language) -> Output:
    if language == "en":
        spans = [match.span() for match in _ENGLISH_WORD.finditer(transcript.text)]
    else:
        spans = [(token.start, token.end) for token in tokenize(transcript.text) if spelling(token.text)]
    words = [transcript.text[start:end] for start, end in spans]
    nexts = [*(start for start, _ in spans[1:]), len(transcript.text)]
    heard = (
        Word(word, phones, transcript.confidence(start, end), stop_after(word, transcript.text[end:onward]))
        for word, phones, (start, end), onward in zip(words, pronounce(words, language), spans, nexts, strict=False)
    )
    return tuple(heard) or None


def _grammar_words(transcript: Transcript, grammar: Grammar) -> Output:
    offsets = [offset for offset, character in enumerate(transcript.text) if spelling(character)]
    matches = grammar.parse([transcript.text[offset] for offset in offsets]) or ()
    words = (
        Word(text, phones or phonemes(text, "ja"), transcript.confidence(offsets[start], offsets[end - 1] + 1))
        for (text, _, phones), start, end in matches
    )
    return tuple(words) or None
