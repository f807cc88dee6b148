"""What an utterance asks for as a whole, by a linear model of its words. It knows wordings that no list has."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.language import Language
from simulator.paths import bundled
from simulator.speech.orders.wording import wording
from simulator.speech.resolution.keywords import Keyword
from simulator.speech.selection.sounds import Sound

#: The meanings that are no verb: talk, and an order for something that the model has no name for.
CHAT, OTHER = "chat", "other"
_ROBOT = "<robot>"
#: The start of a word stands for its other forms.
_STEM = {"en": 4, "ja": 1}


class Gist(NamedTuple):
    #: Of each meaning.
    chances: dict[str, float]
    #: The word that most points to the likeliest meaning.
    key_word: int

    @property
    def likeliest(self) -> str:
        return max(self.chances, key=self.chances.__getitem__)


def terms(sound: Sound, nouns: Sequence[Keyword], language: Language) -> dict[str, int]:
    """Words, pairs and stems, each with the word that it begins at, or -1. A noun of the grammars is its role."""
    found: dict[str, int] = {noun.text.lower(): -1 for noun in nouns}
    sentences, stem = list(_sentences(sound, nouns, language)), _STEM[language]
    is_addressed = any(_ROBOT in words for words, _ in sentences)
    for words, places in sentences:
        if is_addressed and _ROBOT not in words and len(words) > 2:
            # What is said beside an order only sets its scene.
            found |= {f"~{word}": -1 for word in words}
            continue
        found |= {f"#{word[:stem]}": at for word, at in zip(words, places, strict=True) if at >= 0}
        found |= zip(words, places, strict=True)
        words, places = ["^", *words, "$"], [-1, *places]
        for joint, gap in ((" ", 1), ("_", 2), ("_", 3)):
            found |= zip(map(joint.join, zip(words, words[gap:], strict=False)), places, strict=False)
    return found


def _sentences(sound: Sound, nouns: Sequence[Keyword], language: Language) -> Iterator[tuple[list[str], list[int]]]:
    names_the_robot = wording(language).compiled["robot"].search
    roles = {at: f"<{noun.role}>" * (at == noun.start) for noun in nouns for at in range(noun.start, noun.end)}
    words, places = list[str](), list[int]()
    for at, (heard, stop) in enumerate(zip(sound.words, sound.stops or [""] * len(sound.words), strict=True)):
        own = heard.lower()
        if word := roles[at] if at in roles else _ROBOT if names_the_robot(own) else own:
            words.append(word)
            places.append(at if word is own else -1)
        if stop:
            words.append(stop)
            places.append(-1)
        if stop in (".", "?"):
            yield words, places
            words, places = [], []
    if words:
        yield words, places


class GistModel:
    def __init__(self, terms: Sequence[str], meanings: Sequence[str], weights: NDArray[np.float32]) -> None:
        """A row of weights for each term, and then one of priors."""
        self.meanings, self._weights = list(meanings), weights
        self._rows = {term: row for row, term in enumerate(terms)}

    def read(self, found: dict[str, int]) -> Gist:
        known = found.keys() & self._rows.keys()
        weights = self._weights.take([self._rows[term] for term in known], axis=0)
        odds = np.exp((logits := weights.sum(axis=0) + self._weights[-1]) - logits.max())
        pull: dict[int, float] = {}
        if self.meanings[best := int(odds.argmax())] != CHAT:
            for term, weight in zip(known, weights[:, best].tolist(), strict=True):
                pull[found[term]] = pull.get(found[term], 0) + weight
        pull.pop(-1, None)
        chances = dict(zip(self.meanings, (odds / odds.sum()).tolist(), strict=True))
        return Gist(chances, max(sorted(pull), key=pull.__getitem__, default=0))

    def save(self, path: Path) -> None:
        """In steps of 1/64, which sum exactly in any order."""
        steps = np.round(self._weights * 64).astype(np.int16)
        np.savez_compressed(path, terms="\n".join(self._rows).encode(), meanings=self.meanings, steps=steps)


def gist_path(language: Language) -> Path:
    return bundled("ogss", f"gist.{language}.npz")


@cache
def gist_model(language: Language) -> GistModel:
    with np.load(gist_path(language)) as stored:
        known = stored["terms"].item().decode().split("\n")
        return GistModel(known, stored["meanings"].tolist(), stored["steps"].astype(np.float32) / 64)
