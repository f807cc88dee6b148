"""Outputs as phonemes in one alphabet, whichever recognizer wrote them. A phoneme is kept as one character."""

import re
import threading
from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import isnan
from typing import Any, NamedTuple

from simulator.language import Language
from simulator.language.phonemes import pronounce
from simulator.speech.logs.format import Stop, Word

#: Stands for a confidence that the log does not give.
USUAL_CONFIDENCE = 0.75
#: Words past this many are not compared: a looping recognizer can write thousands.
MAX_WORDS = 300
# Phonemes of one group are easily mistaken for each other.
_GROUPS: dict[Language, str] = {
    "en": "AA AO AH AE|EH EY IH IY|UH UW OW|AW AY OY|ER R|L W Y|M N NG|P B|T D|K G|F V TH DH|S Z|SH ZH CH JH|HH",
    "ja": "a a:|i i:|u u:|e e:|o o:|p b py by|t d ty dy|k g ky gy|s z ts|sh ch j zy|m n N my ny|h f hy|r ry|w y|q",
}
_DECORATION = re.compile(r"^[^-]+-|\+.+$|_[BIES]$|(?<=[A-Z])[012]$")
_SILENCES = frozenset({"sil", "silb", "sile", "sp", "pau", "spn", "nsn", ""})
_OPEN_JTALK = {"cl": "q", "A": "a", "I": "i", "U": "u", "E": "e", "O": "o", "v": "b"}
_REDUCED_VOWELS = {"AX": "AH", "IX": "IH", "AXR": "ER"}


class _Alphabet:
    """Gives each phoneme a character, so that edit distances run on plain strings."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._letters: dict[str, str] = {}
        self._lock = threading.Lock()

    def letter(self, phoneme: str) -> str:
        with self._lock:
            if phoneme not in self._letters:
                self._letters[phoneme] = chr(len(self.names))
                self.names.append(phoneme)
            return self._letters[phoneme]


_ALPHABET = _Alphabet()
#: For each known phoneme, the number of its group.
KINSHIP = {
    language: {_ALPHABET.letter(name): number for number, group in enumerate(text.split("|")) for name in group.split()}
    for language, text in _GROUPS.items()
}


class Sound(NamedTuple):
    """One recognizer's output, ready to compare."""

    words: tuple[str, ...]
    #: The phonemes of each word, and of all of them.
    parts: tuple[str, ...]
    phones: str
    confidences: tuple[float | None, ...]
    #: The pause after each word. Empty if the recognizer wrote none.
    stops: tuple[Stop, ...] = ()

    def stop(self, at: int) -> Stop:
        return self.stops[at] if 0 <= at < len(self.stops) else ""

    def sentence(self, at: int) -> slice:
        """The words of the sentence that has this one, as far as the stops show."""
        ends = [end for end, stop in enumerate(self.stops, 1) if stop in (".", "?")]
        return slice(
            max((end for end in ends if end <= at), default=0), next((end for end in ends if end > at), len(self.words))
        )

    def confidence(self, start: int = 0, end: int | None = None, *, otherwise: float = 1.0) -> float:
        """The mean over `words[start:end]`."""
        known: Sequence[Any] = self.confidences[start:end]
        if None in known:
            known = [value for value in known if value is not None]
        return sum(known) / len(known) if known else otherwise

    @property
    def sureness(self) -> list[float]:
        """A confidence for every word."""
        return [USUAL_CONFIDENCE if value is None else value for value in self.confidences]


SILENCE = Sound((), (), "", ())


def is_clearly_other(sure: float, likeness: float) -> bool:
    """Whether words were heard too surely to be a slip for a word that sounds this much like them."""
    return (sure >= 0.9 and likeness < 0.85) or (sure >= 0.7 and likeness < 0.4)


def join_words(words: Sequence[str], language: Language) -> str:
    return (" " if language == "en" else "").join(words)


def phoneme_names(phones: str) -> list[str]:
    return [_ALPHABET.names[ord(letter)] for letter in phones]


@lru_cache(maxsize=100_000)
def encode(phones: str, language: Language) -> str:
    """Phonemes as a log writes them, less stress, word positions, triphone contexts and silence."""
    names: list[str] = []
    for name in (_DECORATION.sub("", name) for name in phones.split()):
        if name.lower() in _SILENCES:
            continue
        if language == "en":
            name = name.upper().rstrip("012")
            names.append(_REDUCED_VOWELS.get(name, name))
        elif (name := _OPEN_JTALK.get(name, name)) in "aiueo" and names[-1:] == [name]:
            names[-1] += ":"
        else:
            names.append(name)
    return "".join(map(_ALPHABET.letter, names))


def hear(outputs: Mapping[str, Sequence[Word] | None], language: Language) -> dict[str, Sound]:
    """The outputs that have words. Missing phonemes are derived, and so are those that derived ones cannot meet."""
    sounds, derived = {}, False
    for name, words in outputs.items():
        if words:
            words = words[:MAX_WORDS]
            phones = [word.phones for word in words]
            derived |= None in phones
            sounds[name] = _sound(tuple([word.word for word in words]), phones, words, language)
    if derived:
        for name, sound in sounds.items():
            if 4 * sum(letter not in KINSHIP[language] for letter in sound.phones) > len(sound.phones):
                words = (outputs[name] or ())[:MAX_WORDS]
                sounds[name] = _sound(sound.words, [None] * len(words), words, language)
    return sounds


def _sound(texts: tuple[str, ...], phones: Sequence[str | None], words: Sequence[Word], language: Language) -> Sound:
    if None in phones:
        phones = [given or made for given, made in zip(phones, pronounce(texts, language), strict=True)]
    parts = tuple([encode(part, language) for part in phones])
    confidences = tuple(
        [sure if (sure := word.confidence) is None or 0 <= sure <= 1 else _mended(sure) for word in words]
    )
    stops = tuple([word.stop for word in words])
    return Sound(texts, parts, "".join(parts), confidences, stops if any(stops) else ())


def _mended(confidence: float) -> float | None:
    return None if isnan(confidence) else min(max(confidence, 0.0), 1.0)
