"""Putting the arguments around a verb into its slots, and how well they suit it."""

from collections.abc import Iterable

from simulator.speech.grammar.frames import Anaphor, Filler, Frame, Frames
from simulator.speech.orders.arguments import Argument
from simulator.speech.orders.usages import Usage
from simulator.speech.resolution.keywords import PERSON, PLACE, THING
from simulator.speech.selection.sounds import join_words

_PERSONAL = frozenset("it them he she それ これ あれ".split())


class Slots:
    def __init__(self, usage: Usage, arguments: Iterable[Argument], frames: Frames) -> None:
        """The arguments come nearest first, and the first for each slot keeps it."""
        self._usage, self._frames, self._file = usage, frames, frames.file
        self._verb = frames.file.verbs[usage.verb]
        #: The slot that only a marker gives, such as a destination, if the verb has one.
        self._goal = next((slot for slot in self._verb.fillers if self._is_goal(slot)), None)
        self.filled: dict[str, Argument] = {}
        #: How many goals are named that the verb has no slot for: "bring it to the lounge" is to carry it.
        self.strays = 0
        #: Pronouns that the grammars never put with the verb: "turn it down". They still stand for something.
        self._spare: list[Argument] = []
        for one in arguments:
            slot = self._slot(one)
            if slot and slot not in self.filled:
                self.filled[slot] = one
            elif slot in self._file.values:
                self._extend(slot, one)
            elif one.is_pronoun and one.is_direct and not self._verb.required and self._may_stand_for_something(one):
                self._spare.append(one)
            elif one.category and one.kind not in self._file.values:
                if frames.language == "en" and one.is_direct and self.filled:
                    break
                self.strays += bool(one.slots) and all(map(self._is_goal, one.slots))
        self.unknown = sum(not one.category for one in self.filled.values())
        self.unfit = sum(self._is_unfit(slot, one) for slot, one in self.filled.items())
        self.fitting = len(self.filled) - self.unknown - self.unfit

    @property
    def takes_object(self) -> bool:
        return bool(self._verb.required)

    @property
    def support_it(self) -> bool:
        """Whether something suits the verb, besides where its object lies."""
        return self.fitting > (self.takes_object and PLACE in self.filled and bool(self.filled[PLACE].category))

    @property
    def takes_nouns(self) -> bool:
        return not self._usage.allows.isdisjoint(self._file.roles)

    def are_short(self, *, has_goal: bool) -> bool:
        """Whether every sentence with the verb has something that these lack. Any noun may be a goal: "go to the door"."""
        kinds = {one.kind for one in self.filled.values()} | {
            slot for slot, one in self.filled.items() if one.is_direct
        }
        if has_goal or self._goal in self.filled:
            kinds.add(PLACE)
        return not any(needs <= kinds for needs in self._usage.needs)

    def frame(self, start: int) -> Frame:
        spare = {one.kind: one for one in self._spare[:1]}
        said = sorted((spare | self.filled).items(), key=lambda pair: pair[1].start)
        fillers = (Filler(slot, one.text, one.category, one.start, one.end) for slot, one in said if not one.is_pronoun)
        pronouns = (
            Anaphor(slot, one.text, one.category, one.kind, one.start, one.end) for slot, one in said if one.is_pronoun
        )
        unsaid = (Anaphor(slot) for slot in self._verb.required if slot not in self.filled)
        return Frame(self._usage.verb, tuple(fillers), (*pronouns, *unsaid), start)

    def _may_stand_for_something(self, pronoun: Argument) -> bool:
        """Unlike the "more" of "a bit more", the "there" of "stop there" and the "it" of "what time is it"."""
        is_a_question = self._usage.verb.startswith("ask")
        return pronoun.text in _PERSONAL and (pronoun.kind == PERSON or not is_a_question or bool(self._verb.fillers))

    def _is_goal(self, slot: str) -> bool:
        return slot not in self._file.roles and slot not in self._file.values

    def _slot(self, one: Argument) -> str | None:
        allowed = one.kind if one.kind in self._usage.allows else None
        if one.kind in self._file.values:
            return allowed
        return self._direct_slot(one, allowed) if one.is_direct else self._marked_slot(one, allowed)

    def _marked_slot(self, one: Argument, allowed: str | None) -> str | None:
        if self._goal in one.slots and self._goal not in self.filled:
            return self._goal
        if one.kind == PERSON and one.marker == "に":
            return allowed
        says_where = one.marker == "の" or not all(map(self._is_goal, one.slots))
        return allowed if says_where and (one.kind == PLACE or one.kind not in self._verb.required) else None

    def _direct_slot(self, one: Argument, allowed: str | None) -> str | None:
        english = self._frames.language == "en"
        if one.kind in self._verb.required or allowed == THING:
            return one.kind
        # "Take it there" and "give her the towel" say where to with no preposition.
        if english and self._goal and (one.is_pronoun or one.kind == PERSON):
            return self._goal
        # In Japanese, a name that stands alone is who is spoken to, and one with が is who acts.
        if not english and one.kind == PERSON and one.marker in ("", "が"):
            return allowed
        return next((slot for slot in self._verb.required if slot not in self.filled), allowed)

    def _extend(self, slot: str, one: Argument) -> None:
        """Neighbouring words of one value are joined: "fifty centimeters"."""
        first, second = sorted((self.filled[slot], one), key=lambda argument: argument.start)
        if first.end == second.start:
            text = join_words((first.text, second.text), self._frames.language)
            self.filled[slot] = first._replace(text=text, end=second.end)

    def _is_unfit(self, slot: str, one: Argument) -> bool:
        if one.is_pronoun:
            return slot in self._file.roles and slot != one.kind
        return self._frames.takes(self._usage.verb, slot, one.text) is False
