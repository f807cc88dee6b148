"""A dialogue's earlier utterances, and the mentions in them that an anaphor may stand for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import pow
from typing import NamedTuple

from simulator.anaphora.resolver import Candidate, Mention, resolve
from simulator.speech.grammar.frames import Anaphor, Frame
from simulator.speech.grammar.lexicon import Lexicon
from simulator.speech.method import Method, Salience
from simulator.speech.resolution.keywords import PERSON, PLACE, THING
from simulator.speech.resolution.nouns import Noun, medium_nouns, selected_nouns
from simulator.speech.resolution.overheard import Overheard, Witnesses, overhear
from simulator.speech.selection.sounds import Sound

#: The roles that suit a slot which is not itself a role, such as a destination.
_ROLES_OF_OTHER_SLOTS = (PLACE, PERSON)
_LEAST_CONFIDENCE = 0.02
#: An overheard noun that is less likely than this enters neither log.
_LEAST_BELIEF = 0.005


@dataclass
class Turn:
    """What the history keeps of an utterance. It holds no truth, so resolution cannot read any."""

    speaker: str | None
    location: str | None
    #: The words that were taken as said, and their frame.
    said: Sound | None
    frame: Frame | None
    generalist: Sound | None
    medium: Sound | None
    specialists: Sequence[Sound]
    meaning: Lexicon
    method: Method
    resolved: list[Noun] = field(default_factory=list)

    @cached_property
    def heard(self) -> list[Noun]:
        """Found only when asked for: most utterances are never looked back at."""
        log_1 = medium_nouns(self.medium, self.generalist, self.meaning, self.method) if self.medium else []
        log_2 = list(self._selected)
        if self.method.salience:
            beliefs = ((one.noun, one.belief(self.method.signs)) for one in self.overheard())
            log_2 += [noun._replace(confidence=belief) for noun, belief in beliefs if belief >= _LEAST_BELIEF]
            log_1 = [noun for noun in log_1 if any(noun.text == other.text for other in log_2)]
        partners = {noun.text: noun for noun in log_2}
        return log_2 + [_beside(partners.get(noun.text, noun), noun) for noun in log_1]

    @cached_property
    def _selected(self) -> list[Noun]:
        return selected_nouns(self.said, self.frame, self.meaning) if self.said else []

    def overheard(self) -> Iterator[Overheard]:
        witnesses = Witnesses(self.generalist, self.medium, self.specialists)
        in_order = self.frame is not None or self.said is not self.generalist
        return overhear(witnesses, self._selected, self.meaning, in_order=in_order)

    @property
    def nouns(self) -> list[Noun]:
        return self.resolved + self.heard

    def carry(self, slot: str, antecedent: str) -> None:
        """Keep a resolution in log 2."""
        role = (self.meaning.frames and self.meaning.frames.role(antecedent)) or slot
        self.resolved.append(Noun(antecedent, role, "resolved", self.method.carried))


def _beside(partner: Noun, medium: Noun) -> Noun:
    """A noun of log 1 takes its case from log 2, as the medium recognizer's particles are guesses."""
    return partner._replace(source="medium", confidence=(partner if partner.overheard else medium).confidence)


class Resolution(NamedTuple):
    anaphor: Anaphor
    #: The best first.
    candidates: list[Candidate]

    @property
    def antecedent(self) -> str | None:
        return self.candidates[0].word if self.candidates else None


def resolve_anaphor(anaphor: Anaphor, turn: Turn, earlier: Sequence[Turn], method: Method) -> Resolution:
    return Resolution(anaphor, resolve(_mentions(anaphor, turn, earlier, method), method.resolver))


def _mentions(anaphor: Anaphor, turn: Turn, earlier: Sequence[Turn], method: Method) -> Iterator[Mention]:
    roles = _suitable_roles(anaphor, turn.meaning)
    salience = method.salience
    # A noun that the utterance names is not also its anaphor: "take it to the lounge" is not about the lounge.
    taken = {*(turn.frame.slots.values() if turn.frame else ()), *(noun.text for noun in turn.resolved)}
    fits: dict[tuple[str, str], dict[str, float]] = {}
    speakers = locations = 0
    later = turn
    for distance, past in enumerate(reversed(earlier), 1):
        # Moving to another room and meeting someone there is one change of situation, not two.
        moved = _differ(past.location, later.location)
        locations += moved
        speakers += not moved and _differ(past.speaker, later.speaker)
        later = past
        for noun in past.nouns:
            medium = noun.source == "medium"
            if salience is None:
                if noun.role in roles and _verb_takes(noun, anaphor, turn):
                    yield Mention(noun.text, distance, noun.confidence, {}, speakers, locations, medium)
            elif noun.text not in taken:
                if (key := (noun.text, noun.role)) not in fits:
                    fits[key] = _fit(noun, noun.role in roles, anaphor, turn, salience)
                factors = fits[key] | _prominence(noun, salience)
                # What the robot was ordered to handle goes with it from room to room.
                moves = 0 if past.frame and noun.role == THING else locations
                yield Mention(noun.text, distance, _trust(noun, salience), factors, speakers, moves, medium)


def _suitable_roles(anaphor: Anaphor, meaning: Lexicon) -> Sequence[str]:
    if anaphor.role:
        return (anaphor.role,)
    roles = meaning.frames.file.roles if meaning.frames else (THING, PLACE, PERSON)
    return (anaphor.slot,) if anaphor.slot in roles else _ROLES_OF_OTHER_SLOTS


def _verb_takes(noun: Noun, anaphor: Anaphor, turn: Turn) -> bool:
    """Our reading of the paper's dictionary and categories: a noun of the grammars that can fill the verb's slot."""
    frames, verb = turn.meaning.frames, turn.frame and turn.frame.verb
    return bool(frames and frames.role(noun.text) and frames.takes(verb, anaphor.slot, noun.text) is not False)


def _differ(before: str | None, after: str | None) -> bool:
    return before is not None and after is not None and before != after


def _trust(noun: Noun, salience: Salience) -> float:
    if noun.source == "resolved":
        return noun.confidence
    if noun.overheard:
        return pow(noun.confidence, salience.belief_power)
    return pow(max(noun.confidence, _LEAST_CONFIDENCE), salience.confidence_power)


def _fit(noun: Noun, suits_role: bool, anaphor: Anaphor, turn: Turn, salience: Salience) -> dict[str, float]:
    """How well the noun suits the slot, the verb and the pronoun. Only what counts against it is named."""
    factors = {} if suits_role else {"role": salience.other_role}
    frames = turn.meaning.frames
    if frames and turn.frame:
        if frames.role(noun.text) is None:
            factors["unknown"] = salience.unknown
        elif frames.takes(turn.frame.verb, anaphor.slot, noun.text) is False:
            factors["verb"] = salience.unfit
        if suits_role and frames.agrees(anaphor, noun.text) is False:
            factors["pronoun"] = salience.disagrees
    return factors


def _prominence(noun: Noun, salience: Salience) -> dict[str, float]:
    case = {"case": salience.landmark if noun.landmark else salience.oblique} if noun.landmark or noun.oblique else {}
    return case | ({"order": salience.later} if noun.rank else {})
