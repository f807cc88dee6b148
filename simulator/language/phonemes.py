"""Phonemes for words that came without them: Julius's set for Japanese, and ARPAbet without stress for English."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from simulator.language import Language
from simulator.language.en import cmudict
from simulator.language.spoken import spell_out
from simulator.language.tokens import tokenize

_KANA = re.compile(r"[ぁ-ゖァ-ヺー]+")
_JULIUS_PHONE = re.compile(r"[a-zN]+:?")
# Letters to sounds, for words that the dictionary lacks. Most are Japanese names, so vowels have their romaji values.
_SOUNDS = {
    "tion": "SH AH N", "igh": "AY", "tch": "CH", "sh": "SH", "ch": "CH", "th": "TH", "ph": "F", "ck": "K",
    "qu": "K W", "wh": "W", "ee": "IY", "ea": "IY", "oo": "UW", "ou": "OW", "ai": "AY", "ay": "EY", "ei": "EY",
    "oi": "OY", "oy": "OY", "ow": "OW", "au": "AW", "a": "AA", "e": "EH", "i": "IY", "o": "OW", "u": "UW",
    "c": "K", "h": "HH", "j": "JH", "q": "K", "x": "K S",
    **{letter: letter.upper() for letter in "bdfgklmnprstvwyz"},
}  # fmt: skip
_LETTERS = re.compile("|".join(sorted(_SOUNDS, key=len, reverse=True)))


@lru_cache(maxsize=100_000)
def phonemes(word: str, language: Language) -> str:
    """The phonemes of one word or phrase, with spaces between them. Empty if nothing in it can be read."""
    spoken = spell_out(word, language)
    if language == "en":
        return " ".join(filter(None, map(_english, spoken.split())))
    return _japanese_in_context((spoken,))[0]


def pronounce(words: Sequence[str], language: Language) -> list[str]:
    """The phonemes of each word of one utterance. Japanese is read in context, which settles readings such as 上."""
    if language == "en":
        return [phonemes(word, language) for word in words]
    return list(_japanese_in_context(tuple(spell_out(word, language) for word in words)))


def english_pronunciations(word: str) -> list[str]:
    """Every way to say an English word that the dictionary knows, or else the one derived way."""
    return cmudict.pronunciations(word.casefold())[:3] or [phonemes(word, "en")]


def _english(word: str) -> str:
    word = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode().casefold()
    if known := cmudict.pronunciations(word):
        return known[0]
    if stem := cmudict.pronunciations(word.removesuffix("s").removesuffix("'")):
        return f"{stem[0]} {'S' if stem[0].endswith(('P', 'T', 'K', 'F')) else 'Z'}"
    for cut in range(3, min(len(word), 40) - 2):
        if (head := cmudict.pronunciations(word[:cut])) and (tail := cmudict.pronunciations(word[cut:])):
            return f"{head[0]} {tail[0]}"
    return " ".join(_SOUNDS[letters] for letters in _LETTERS.findall(re.sub(r"([^aeiou])\1", r"\1", word)))


@lru_cache(maxsize=20_000)
def _japanese_in_context(words: tuple[str, ...]) -> tuple[str, ...]:
    ends = list(accumulate(map(len, words)))
    readings: list[list[str]] = [[] for _ in words]
    for token in tokenize("".join(words)):
        first, last = bisect_right(ends, token.start), bisect_right(ends, token.end - 1)
        reading = token.pronunciation or "".join(_KANA.findall(token.text))
        if first == last or not _KANA.fullmatch(token.text):
            readings[first].append(reading)
        else:
            # The recognizer cut a kana word in two; each part keeps its own sounds.
            for word in range(first, last + 1):
                start = ends[word] - len(words[word])
                readings[word].append(words[word][max(token.start - start, 0) : token.end - start])
    # Token by token, so that があ in がある does not become one long vowel.
    return tuple(" ".join(filter(None, map(_kana_phonemes, parts))) for parts in readings)


@lru_cache(maxsize=50_000)
def _kana_phonemes(kana: str) -> str:
    import jaconv

    return " ".join(_JULIUS_PHONE.findall(jaconv.hiragana2julius(jaconv.kata2hira(_without_v(kana)))))


def _without_v(kana: str) -> str:
    """Julius has no v: ヴァ is said as バ."""
    return re.sub("ヴ([ァィェォ]?)", lambda match: "ブバビベボ"["ゥァィェォ".index(match[1])], kana)
