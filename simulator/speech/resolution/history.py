"""The mentions in a dialogue that an anaphor may stand for, and what is made of their ranking."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from simulator.anaphora.resolver import Candidate, Mention, resolve
from simulator.speech.grammar.frames import Anaphor, Frame
from simulator.speech.method import Method, Salience
from simulator.speech.resolution.keywords import THING
from simulator.speech.resolution.nouns import Noun
from simulator.speech.resolution.questions import question_about
from simulator.speech.resolution.salience import Seeker, agrees, agrees_in_number, prominence, trust
from simulator.speech.resolution.turn import Turn


class Resolution(NamedTuple):
    anaphor: Anaphor
    #: The best first.
    candidates: list[Candidate]
    #: What `refined` asks instead of guessing.
    question: str | None = None
    #: Which of the utterance's orders it is in.
    order: int = 0

    @property
    def antecedent(self) -> str | None:
        return self.candidates[0].word if self.candidates and not self.question else None


class _Past(NamedTuple):
    turn: Turn
    distance: int
    #: How often the speaker, and the location, have changed since.
    speakers: int
    locations: int


def resolve_turn(turn: Turn, earlier: Sequence[Turn], method: Method, *, is_order: bool) -> tuple[Resolution, ...]:
    """Resolves each anaphor of each order, and keeps the antecedents in the turn's log 2."""
    turn.resolved.clear()
    frames = turn.frames
    if is_order and turn.said and not frames and method.salience:
        frames = (Frame(None, (), turn.meaning.pronouns(turn.said.words)),)
    resolutions = []
    for number, frame in enumerate(frames):
        # A noun that an order names is not also its anaphor: "take it to the lounge" is not about the lounge.
        taken = set(frame.slots.values())
        for anaphor in frame.anaphors:
            seeker, question = Seeker(anaphor, frame, turn), None
            if method.salience:
                mentions = _weighed_mentions(seeker, earlier, method.salience, _said_before(turn, number, anaphor))
                candidates = resolve((one for one in mentions if one.word not in taken), method.resolver)
                question = question_about(seeker, candidates)
            else:
                candidates = resolve(_plain_mentions(seeker, earlier), method.resolver)
            resolutions.append(resolution := Resolution(anaphor, candidates, question, number))
            if resolution.antecedent:
                taken.add(resolution.antecedent)
                heard = candidates[0].factors["confidence"] / (method.resolver.beta or 1) if method.salience else 1.0
                turn.carry(anaphor.slot, resolution.antecedent, heard)
    return tuple(resolutions)


def _looking_back(turn: Turn, earlier: Sequence[Turn]) -> Iterator[_Past]:
    speakers = locations = 0
    for distance, past in enumerate(reversed(earlier), 1):
        # Moving to another room and meeting someone there is one change of situation, not two.
        moved = _differ(past.location, turn.location)
        locations += moved
        speakers += not moved and _differ(past.speaker, turn.speaker)
        yield _Past(turn := past, distance, speakers, locations)


def _differ(before: str | None, after: str | None) -> bool:
    return before is not None and after is not None and before != after


def _plain_mentions(seeker: Seeker, earlier: Sequence[Turn]) -> Iterator[Mention]:
    """Our reading of the paper's dictionary and categories: the nouns of the grammars that can fill the verb's slot."""
    for turn, distance, speakers, locations in _looking_back(seeker.turn, earlier):
        for noun in turn.nouns:
            if seeker.can_take(noun):
                yield Mention(noun.text, distance, noun.confidence, {}, speakers, locations, noun.source == "medium")


def _said_before(turn: Turn, number: int, anaphor: Anaphor) -> list[Noun]:
    """The nouns of the anaphor's own utterance that it may stand for: "the tea is cold, so warm it up"."""
    if turn.said is not turn.generalist:
        return []
    frame = turn.frames[number] if turn.frames else None
    position = anaphor.start if anaphor.start is not None else frame.start if frame else 0
    own = {at for filler in (frame.fillers if frame else ()) for at in range(filler.start, filler.end)}
    heard = [noun for noun in turn.heard if 0 < noun.end <= position and noun.start not in own]
    return [*(noun._replace(confidence=1.0) for noun in turn.resolved), *heard]


def _weighed_mentions(
    seeker: Seeker, earlier: Sequence[Turn], salience: Salience, said_before: Sequence[Noun]
) -> Iterator[Mention]:
    def mention(noun: Noun, past: _Past, **more: float) -> Mention:
        factors = seeker.objections(noun, salience) | prominence(noun, seeker, salience) | more
        # What the robot was ordered to handle goes with it from room to room.
        moves = 0 if past.turn.frames and noun.role == THING else past.locations
        return Mention(
            noun.text, past.distance, trust(noun, salience), factors, past.speakers, moves, noun.source == "medium"
        )

    for noun in said_before:
        yield mention(noun, _Past(seeker.turn, 0, 0, 0), here=salience.same_utterance)
    pasts = list(_looking_back(seeker.turn, earlier))
    for past in pasts:
        yield from (mention(noun, past) for noun in past.turn.nouns)
    for noun, past in _followed(pasts):
        yield mention(noun, past, followed=salience.followed)


def _followed(pasts: Sequence[_Past]) -> Iterator[tuple[Noun, _Past]]:
    """A pronoun in chat mentions again the last prominent noun that agrees with it: "it's in my bag"."""
    topics: list[Noun] = []
    latest = next((past.distance for past in pasts if past.turn.pronouns), len(pasts) + 1)
    for past in reversed(pasts[latest - 1 :]):
        frames = past.turn.meaning.frames
        nouns = [noun for noun in past.turn.nouns if noun.is_topical and (frames is None or frames.role(noun.text))]
        for pronoun in past.turn.pronouns:
            here = [noun for noun in nouns if noun.end <= (pronoun.start or 0)]
            alike = (noun for noun in (*here, *topics) if noun.role == pronoun.role)
            suits = (
                noun for noun in alike if all(test(pronoun, noun, past.turn) for test in (agrees, agrees_in_number))
            )
            if (noun := next(suits, None)) and noun not in here:
                nouns.insert(0, noun)
                yield noun, past
        topics = nouns + topics
