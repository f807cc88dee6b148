"""Copies of the tuning utterances as other recognizers might have logged them, so that no weight leans on ours."""

import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extract

from simulator.speech.logs.format import Header
from simulator.speech.selection.sounds import Sound

Sounds = Mapping[str, Sound]
#: The share of words that a weak generalist mishears, in quiet and in noise.
_MISHEARD = (0.35, 0.7)
_NEIGHBOURS = 8


class Conditions:
    def __init__(self, header: Header, heard: Sequence[Sounds], *, varied: bool) -> None:
        """A fit for one's own recognizers is not `varied`."""
        self._varied = varied
        self._generalist, self._medium = next(iter(header.named("generalist")), ""), header.named("medium")
        free = [sounds[self._generalist] for sounds in heard if self._generalist in sounds]
        self._words = {part: word for sound in free for word, part in zip(sound.words, sound.parts, strict=True)}
        self._parts = sorted(self._words)
        self._random = random.Random(0)

    def of(self, sounds: Sounds) -> Iterator[tuple[Sounds, float]]:
        """Each copy, with its weight in the fit."""
        yield sounds, 1.0
        if not self._varied:
            return
        # Julius's grammars are sure of every word.
        sure = {name: one if name == self._generalist else _with_confidence(one, 1.0) for name, one in sounds.items()}
        yield sure, 0.2
        yield {name: _with_confidence(sound, None) for name, sound in sounds.items()}, 0.2
        yield {name: sound for name, sound in sounds.items() if name not in self._medium}, 0.2
        if self._generalist in sounds:
            for others, misheard in product((sounds, sure), _MISHEARD):
                yield {**others, self._generalist: self._weakened(sounds[self._generalist], misheard)}, 0.1

    def _weakened(self, sound: Sound, misheard: float) -> Sound:
        """As a small n-gram would hear it: many words swapped for like-sounding ones, and sure of none."""
        parts = tuple(self._misheard(part) if self._random.random() < misheard else part for part in sound.parts)
        confidences = tuple(
            self._random.uniform(0.15, 0.8) if part == true else self._random.uniform(0.05, 0.45)
            for part, true in zip(parts, sound.parts, strict=True)
        )
        return Sound(tuple(map(self._words.__getitem__, parts)), parts, "".join(parts), confidences)

    def _misheard(self, part: str) -> str:
        near = extract(part, self._parts, scorer=Levenshtein.normalized_distance, limit=_NEIGHBOURS)
        return self._random.choice(near[1:] or near)[0]


def _with_confidence(sound: Sound, confidence: float | None) -> Sound:
    return sound._replace(confidences=(confidence,) * len(sound.words))
