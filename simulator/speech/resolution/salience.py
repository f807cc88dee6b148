"""What counts for and against a noun as the antecedent of one anaphor."""

import re
from math import pow

from simulator.speech.grammar.frames import Anaphor, Frame
from simulator.speech.grammar.julian import spelling
from simulator.speech.grammar.lexicon import surface
from simulator.speech.method import Salience
from simulator.speech.resolution.keywords import PERSON, PLACE, THING
from simulator.speech.resolution.nouns import Noun
from simulator.speech.resolution.turn import Turn

#: The factors that make a noun no fit candidate, whatever its score.
OBJECTIONS = frozenset({"role", "verb", "pronoun", "unknown"})
#: The roles that suit a slot which is not itself a role, such as a destination.
_ROLES_OF_OTHER_SLOTS = (PLACE, PERSON)
_LEAST_CONFIDENCE = 0.02


class Seeker:
    """An anaphor in its frame and its utterance."""

    def __init__(self, anaphor: Anaphor, frame: Frame, turn: Turn) -> None:
        self.anaphor, self.frame, self.turn = anaphor, frame, turn
        self._frames = turn.meaning.frames
        roles = self._frames.file.roles if self._frames else (THING, PLACE, PERSON)
        role = anaphor.role or anaphor.slot
        self.roles = (role,) if role in roles else _ROLES_OF_OTHER_SLOTS
        self._objections: dict[tuple[str, str, bool | None], dict[str, float]] = {}

    def can_take(self, noun: Noun) -> bool:
        known = self._frames and self._frames.role(noun.text)
        return bool(known) and self._suits_role(noun) and self._takes(noun) is not False

    def objections(self, noun: Noun, salience: Salience) -> dict[str, float]:
        """How well the noun suits the slot, the verb and the pronoun. Only what counts against it is named."""
        if (key := (noun.text, noun.role, noun.plural)) not in self._objections:
            factors = self._objections[key] = {} if self._suits_role(noun) else {"role": salience.other_role}
            if not factors and not agrees(self.anaphor, noun, self.turn):
                factors["pronoun"] = salience.disagrees
            elif not factors and not agrees_in_number(self.anaphor, noun, self.turn):
                factors["number"] = salience.number
            if self._frames and self._frames.role(noun.text) is None:
                factors["unknown"] = salience.unknown
            elif self._takes(noun) is False:
                factors["verb"] = salience.unfit
        return self._objections[key]

    def _takes(self, noun: Noun) -> bool | None:
        return self._frames.takes(self.frame.verb, self.anaphor.slot, noun.text) if self._frames else None

    def _suits_role(self, noun: Noun) -> bool:
        """A place is a thing too, to a verb that names it among its objects: "wipe it"."""
        return noun.role in self.roles or (self.anaphor.slot == THING and bool(self._takes(noun)))


def agrees(pronoun: Anaphor, noun: Noun, turn: Turn) -> bool:
    """By gender, and by what the grammars forbid. Nobody is "he" or "she" to themselves."""
    frames, table = turn.meaning.frames, surface(turn.meaning.language)
    if noun.role == PERSON and turn.speaker and _bare_name(turn.speaker) == _bare_name(noun.text):
        return False
    word = (pronoun.surface or "").lower()
    if any(word in forms.split("|") and re.search(never, noun.text.lower()) for forms, never in table.genders.items()):
        return False
    return not (frames and frames.forbids(pronoun, noun.text))


def agrees_in_number(pronoun: Anaphor, noun: Noun, turn: Turn) -> bool:
    """This is never decisive: "every towel" becomes "them", and a final s is easily misheard."""
    table = surface(turn.meaning.language)
    return noun.plural is None or (pronoun.surface or "").lower() not in (
        table.singular if noun.plural else table.plural
    )


def _bare_name(name: str) -> str:
    return spelling(re.sub(r"^(?:the|mrs?|ms|miss|dr)\b|さん$", "", name, flags=re.IGNORECASE))


def trust(noun: Noun, salience: Salience) -> float:
    if noun.source == "resolved":
        return noun.confidence
    if noun.overheard:
        return pow(noun.confidence, salience.belief_power)
    return pow(max(noun.confidence, _LEAST_CONFIDENCE), salience.confidence_power)


def prominence(noun: Noun, seeker: Seeker, salience: Salience) -> dict[str, float]:
    factors = {"order": salience.later} if noun.rank else {}
    if (noun.landmark or noun.oblique) and PLACE not in seeker.roles:
        factors["case"] = salience.landmark if noun.landmark else salience.oblique
    return factors
