"""The nouns that a generalist's words sound like: "the suffer" was probably "the sofa"."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from simulator.language import Language
from simulator.language.phonemes import phonemes
from simulator.speech.grammar.frames import Frames
from simulator.speech.selection.sounds import KINSHIP, Sound, encode, phoneme_names

LEAST_LIKENESS = 0.5
_MOST_WORDS = 4
_MOST_FOUND = 8
_SHORTEST = 2
#: Edit distances are fastest on characters of one byte.
_CONSONANT = chr(0xFF)


class Soundalike(NamedTuple):
    likeness: float = 0.0
    start: int = 0
    end: int = 0
    #: The noun's own length in phonemes.
    length: int = 0


def _spelled(letter: str, group: int, language: Language) -> str:
    """A phoneme after its group, so that a plain edit distance charges less within a group.

    A misheard Japanese word mostly keeps its vowels (サイズ for 財布), so there all consonants are somewhat alike.
    """
    kin = chr(0xFE - group)
    if language == "en":
        return kin + letter
    return (kin if phoneme_names(letter)[0][0] in "aiueo" else _CONSONANT) + kin + letter


class Soundalikes:
    def __init__(self, language: Language, frames: Frames | None) -> None:
        spellings = {letter: _spelled(letter, group, language) for letter, group in KINSHIP[language].items()}
        self._spell, self._width = str.maketrans(spellings), max(map(len, spellings.values()))
        nouns = {
            encode(entry.phones or phonemes(entry.text, language), language).translate(self._spell): entry.text
            for entry in (frames.vocabulary.entries if frames else ())
            if frames and frames.role(entry.text)
        }
        self._sounds, self._texts = list(nouns), list(nouns.values())

    def among(
        self, sound: Sound, taken: Collection[int], asked: Mapping[str, str], *, search: bool
    ) -> dict[str, Soundalike]:
        """The best place of each noun `asked` for by its phonemes, and with `search` of the grammars' likest nouns.

        Words at the `taken` positions are nouns already.
        """
        texts = [*asked, *(self._texts if search else ())]
        sounds = [*(phones.translate(self._spell) for phones in asked.values()), *(self._sounds if search else ())]
        stretches = self._stretches(sound, taken)
        if not stretches or not sounds:
            return dict.fromkeys(asked, Soundalike())
        table = cdist(sounds, list(stretches.values()), scorer=Levenshtein.normalized_similarity)
        best, spans, found = table.max(axis=1), list(stretches), dict[str, Soundalike]()
        likest, likeness = (-best).argsort(kind="stable")[:_MOST_FOUND].tolist(), best.tolist()
        places = table.argmax(axis=1).tolist()
        for row in (*(row for row in likest if likeness[row] >= LEAST_LIKENESS), *range(len(asked))):
            if texts[row] not in found:
                start, end = spans[places[row]]
                found[texts[row]] = Soundalike(likeness[row], start, end, len(sounds[row]) // self._width)
        return found

    def _stretches(self, sound: Sound, taken: Collection[int]) -> dict[tuple[int, int], str]:
        parts = [part.translate(self._spell) for part in sound.parts]
        stretches = {}
        for start in range(len(parts)):
            stretch = ""
            for end in range(start + 1, min(start + _MOST_WORDS, len(parts)) + 1):
                if end - 1 in taken:
                    break
                stretch += parts[end - 1]
                if len(stretch) >= self._width * _SHORTEST:
                    stretches[start, end] = stretch
        return stretches
