"""What an utterance leaves in the paper's two logs: log 1 has the medium recognizer's nouns, and log 2 the rest."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from simulator.speech.grammar.frames import Frame
from simulator.speech.grammar.lexicon import Lexicon, surface
from simulator.speech.method import Method
from simulator.speech.resolution.keywords import Keyword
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
    #: None where it does not show.
    plural: bool | None = None

    @property
    def is_topical(self) -> bool:
        """Whether a pronoun in chat may be taken for it without weighing it against others."""
        return self.source != "medium" and not self.landmark and not (self.overheard and self.confidence < 0.5)


def selected_nouns(sound: Sound, frame: Frame | None, meaning: Lexicon) -> list[Noun]:
    """An order's fillers; without a frame, the keywords."""
    if frame is None or meaning.frames is None:
        return _ranked(
            _from_keywords(meaning.keywords.of_generalist(sound.words, sound.parts), sound, meaning), sound, meaning
        )
    fillers = (
        Noun(
            text,
            role,
            "selected",
            sound.confidence(start, end),
            start,
            end,
            slot != role,
            plural=is_plural(text, meaning),
        )
        for slot, text, _, start, end in frame.fillers
        if (role := meaning.frames.role(text))
    )
    return _ranked(fillers, sound, meaning)


def medium_nouns(medium: Sound, generalist: Sound | None, meaning: Lexicon, method: Method) -> list[Noun]:
    if (utterance_distance(medium, generalist) if generalist else 1.0) >= method.medium_gate:
        return []
    nouns = _from_keywords(meaning.keywords.of_medium(medium.words), medium, meaning)
    return [noun._replace(source="medium") for noun in nouns]


def _from_keywords(keywords: Sequence[Keyword], sound: Sound, meaning: Lexicon) -> Iterator[Noun]:
    for keyword in keywords:
        text, role, _, _, start, end = keyword
        oblique, landmark = case_of(keyword, sound.words, meaning)
        plural = is_plural(sound.words[end - 1], meaning)
        yield Noun(
            text, role, "selected", sound.confidence(start, end), start, end, oblique, 0, landmark, plural=plural
        )


def case_of(keyword: Keyword, words: Sequence[str], meaning: Lexicon) -> tuple[bool, bool]:
    """Whether the noun is oblique, and whether it is a landmark."""
    return keyword.marker not in surface(meaning.language).core_markers, meaning.keywords.is_landmark(words, keyword)


def is_plural(word: str, meaning: Lexicon) -> bool | None:
    return word.endswith("s") and not word.endswith(("ss", "'s")) if meaning.language == "en" else None


def _ranked(nouns: Iterator[Noun], sound: Sound, meaning: Lexicon) -> list[Noun]:
    """A word that no grammar has is often a mishearing, and does not push the nouns after it back."""
    frames, ranked = meaning.frames, list[Noun]()
    for noun in nouns:
        rank = sum((frames.role(earlier.text) if frames else earlier.role) == noun.role for earlier in ranked)
        between = sound.words[ranked[-1].end : noun.start] if ranked else ()
        # "Cake and tea" are on a par, and in Japanese the first has the second's case.
        if rank and 0 < len(between) <= 2 and between[0] in surface(meaning.language).conjunctions:
            rank = ranked[-1].rank
            first = ranked[-1] = ranked[-1]._replace(oblique=noun.oblique) if meaning.language == "ja" else ranked[-1]
            noun = noun._replace(oblique=first.oblique, landmark=first.landmark)
        ranked.append(noun._replace(rank=rank) if rank else noun)
    return ranked
