"""What an utterance leaves in the paper's two logs: log 1 has the medium recognizer's nouns, and log 2 the rest."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from simulator.speech.grammar.frames import Frame
from simulator.speech.grammar.lexicon import Lexicon, surface
from simulator.speech.method import Method
from simulator.speech.resolution.keywords import PLACE, Keyword
from simulator.speech.selection.distances import utterance_distance
from simulator.speech.selection.sounds import Sound


class Noun(NamedTuple):
    text: str
    role: str
    source: Literal["medium", "selected", "alike", "resolved"]
    confidence: float
    #: Where it lies among the words of its output.
    start: int = 0
    end: int = 0
    #: Whether it is neither subject, object nor topic, as the cup in "next to the cup".
    oblique: bool = False
    #: How many nouns of its role come before it.
    rank: int = 0
    #: Whether it only says where something else is, as the bag in "under the bag".
    landmark: bool = False
    #: Whether the selected output lacks it, so that its confidence is the probability that it was said.
    overheard: bool = False


def selected_nouns(sound: Sound, frame: Frame | None, meaning: Lexicon) -> list[Noun]:
    """An order's fillers; without a frame, the keywords."""
    if frame is None or meaning.frames is None:
        return _ranked(_from_keywords(meaning.keywords.of_generalist(sound.words), sound, meaning), meaning)
    fillers = (
        Noun(text, role, "selected", sound.confidence(start, end), start, end, role != PLACE and slot != role)
        for slot, text, _, start, end in frame.fillers
        if (role := meaning.frames.role(text))
    )
    return _ranked(fillers, meaning)


def medium_nouns(medium: Sound, generalist: Sound | None, meaning: Lexicon, method: Method) -> list[Noun]:
    if (utterance_distance(medium, generalist) if generalist else 1.0) >= method.medium_gate:
        return []
    nouns = _from_keywords(meaning.keywords.of_medium(medium.words), medium, meaning)
    return [noun._replace(source="medium") for noun in nouns]


def _from_keywords(keywords: Sequence[Keyword], sound: Sound, meaning: Lexicon) -> Iterator[Noun]:
    core = surface(meaning.language).core_markers
    for keyword in keywords:
        text, role, _, marker, start, end = keyword
        landmark = role != PLACE and meaning.keywords.is_landmark(sound.words, keyword)
        oblique = role != PLACE and marker not in core
        yield Noun(text, role, "selected", sound.confidence(start, end), start, end, oblique, landmark=landmark)


def _ranked(nouns: Iterator[Noun], meaning: Lexicon) -> list[Noun]:
    """A word that no grammar has is often a mishearing, and does not push the nouns after it back."""
    frames, ranked = meaning.frames, list[Noun]()
    for noun in nouns:
        rank = sum((frames.role(earlier.text) if frames else earlier.role) == noun.role for earlier in ranked)
        ranked.append(noun._replace(rank=rank) if rank else noun)
    return ranked
