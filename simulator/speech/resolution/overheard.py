"""Nouns that the selected output lacks but that may have been said, and the signs for and against each."""

from collections.abc import Iterator, Mapping, Sequence
from math import exp, log1p
from operator import mul
from typing import NamedTuple

from simulator.speech.grammar.lexicon import Lexicon
from simulator.speech.resolution.keywords import PLACE, THING
from simulator.speech.resolution.nouns import Noun
from simulator.speech.resolution.soundalikes import LEAST_LIKENESS
from simulator.speech.selection.cues import USUAL_CONFIDENCE
from simulator.speech.selection.distances import utterance_distance
from simulator.speech.selection.sounds import SILENCE, Sound

#: A recognizer that heard a noun gives it a whole vote from this confidence up. Some are sure of every word, so more
#: says nothing; but a word far under it was forced on the recognizer by its grammar.
_FULL_VOTE = 0.3


class Signs(NamedTuple):
    """Each, times its fitted weight, adds to the log odds that the noun was said."""

    #: Always 1: its weight is the odds before any evidence.
    prior: float
    #: How like it the nearest stretch of the generalist's words sounds, past a half, times the log of its length:
    #: a short noun is like something by chance.
    likeness: float
    #: How sure the generalist is of its own words there.
    contradicted: float
    #: How sure the generalist is of the utterance, times how unlike the noun its words are.
    unheard: float
    #: 1 if the generalist heard a noun there that no grammar has.
    on_noun: float
    #: How far its likeness is behind that of the likest other noun for the same words.
    outdone: float
    #: The medium recognizer's vote.
    medium: float
    #: The log of one more than the sum of the specialists' votes.
    specialists: float
    #: How near to the generalist's the nearest output with the noun is as a whole, times its vote.
    context: float
    #: 1 in an order, whose nouns the selected specialist has probably found.
    in_order: float


class Overheard(NamedTuple):
    noun: Noun
    signs: Signs

    def belief(self, weights: Mapping[str, float]) -> float:
        """The probability that it was said."""
        odds = sum(map(mul, (weights.get(name, 0.0) for name in Signs._fields), self.signs))
        return 1 / (1 + exp(min(-odds, 50)))


class Witnesses(NamedTuple):
    generalist: Sound | None
    medium: Sound | None
    specialists: Sequence[Sound]


class _Hearing(NamedTuple):
    role: str
    phones: str
    vote: float
    nearness: float


def overhear(witnesses: Witnesses, heard: Sequence[Noun], meaning: Lexicon, *, in_order: bool) -> Iterator[Overheard]:
    """The medium recognizer's nouns that are not among the `heard`; in chat, also the specialists' and sound-alikes."""
    frames, generalist = meaning.frames, witnesses.generalist or SILENCE
    medium = _hearings(witnesses.medium, generalist, meaning)
    specialists = [_hearings(sound, generalist, meaning) for sound in witnesses.specialists]
    # Without frames, a specialist's nouns cannot be told from its other words well enough to propose any.
    search = bool(frames) and not in_order
    proposed = {text: one for hearings in (*(specialists if search else ()), medium) for text, one in hearings.items()}
    settled = {noun.text for noun in heard}
    # An order's nouns lie among the specialist's words, not the generalist's.
    places = {} if in_order else {at: noun for noun in heard for at in range(noun.start, noun.end)}
    known = {at for at, noun in places.items() if frames and frames.role(noun.text)}
    asked = {text: one.phones for text, one in proposed.items() if text not in settled}
    alikes = meaning.soundalikes.among(generalist, known, asked, search=search)
    trust = generalist.confidence(otherwise=USUAL_CONFIDENCE)
    for text, (likeness, start, end, length) in alikes.items():
        if text in settled:
            continue
        under = next((places[at] for at in range(start, end) if at in places), None)
        role = proposed[text].role if text in proposed else (frames and frames.role(text)) or THING
        rivals = [other.likeness for other in alikes.values() if other.start < end and start < other.end]
        signs = Signs(
            prior=1.0,
            likeness=max(likeness - LEAST_LIKENESS, 0) * log1p(length),
            contradicted=generalist.confidence(start, end, otherwise=USUAL_CONFIDENCE),
            unheard=trust * (1 - likeness),
            on_noun=under is not None,
            outdone=max(rivals, default=likeness) - likeness,
            medium=medium[text].vote if text in medium else 0.0,
            specialists=log1p(sum(hearings[text].vote for hearings in specialists if text in hearings)),
            context=max(
                (one[text].nearness * one[text].vote for one in (medium, *specialists) if text in one), default=0.0
            ),
            in_order=in_order,
        )
        noun = Noun(text, role, "alike", 0.0, *((0, 0) if in_order else (start, end)), overheard=True)
        if under and role != PLACE:
            noun = noun._replace(oblique=under.oblique, landmark=under.landmark)
        yield Overheard(noun, signs)


def _hearings(sound: Sound | None, generalist: Sound, meaning: Lexicon) -> dict[str, _Hearing]:
    if sound is None:
        return {}
    hearings: dict[str, _Hearing] = {}
    for text, role, _, _, start, end in meaning.keywords.of_medium(sound.words):
        # Only the first counts: a recognizer that loops grows surer each time round.
        if text not in hearings:
            sure = min(sound.confidence(start, end) / _FULL_VOTE, 1.0)
            nearness = 1 - utterance_distance(sound, generalist)
            hearings[text] = _Hearing(role, "".join(sound.parts[start:end]), sure, nearness)
    return hearings
