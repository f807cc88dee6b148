"""The orders among a free recognizer's words: a verb of the grammars that asks, with the arguments that it needs."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from simulator.speech.grammar.frames import Frame, Frames
from simulator.speech.grammar.julian import Grammar
from simulator.speech.orders.arguments import Arguments
from simulator.speech.orders.guessing import Guess, Guesser
from simulator.speech.orders.moods import Mood, english_mood, japanese_mood
from simulator.speech.orders.slots import Slots
from simulator.speech.orders.verb_phrases import LOOSE, RESPELLED, Sighting, VerbPhrases
from simulator.speech.orders.wording import wording
from simulator.speech.resolution.keywords import DETERMINERS, Keyword
from simulator.speech.selection.sounds import Sound, join_words

#: A verb that sounds less like the words than this is believed only with arguments that suit it.
_ROUGH = 0.3


class Order(NamedTuple):
    specialist: str
    frame: Frame
    mood: Mood
    #: The verb's own words.
    sighting: Sighting
    #: Whether those words also mean other things.
    loose: bool
    #: How many of its nouns, pronouns and values suit the verb, and how many are nouns that do not or are unknown.
    fitting: int
    unfit: int
    unknown: int
    #: Whether it lacks what every sentence with this verb has.
    lacking: bool
    #: Whether its clause goes on with other words.
    runs_on: bool
    #: Whether none of the verb's wordings was heard, so that only the gist says what is asked.
    guessed: bool = False

    @property
    def start(self) -> int:
        return self.sighting.spans[0].start

    @property
    def misheard(self) -> float:
        return self.sighting.unlikeness

    @property
    def is_whole(self) -> bool:
        return not (self.lacking or self.unfit or self.unknown or self.runs_on)

    @property
    def stands_alone(self) -> bool:
        """Whether it is plain enough to follow another order without being weighed."""
        doubtful = (
            self.guessed
            or self.lacking
            or self.misheard > RESPELLED
            or (self.loose and not (self.fitting and self.is_whole))
        )
        return not doubtful and (self.mood >= Mood.PLAIN or self.is_whole)


class Findings(NamedTuple):
    #: In the order that they were said.
    orders: tuple[Order, ...] = ()
    #: The specialists whose verbs were heard in a report, a plan or a ban.
    unasked: frozenset[str] = frozenset()
    #: Whether the robot was called by name.
    addressed: bool = False
    #: For each specialist whose verbs the gist knows, the log odds that it is asked something.
    gist: Mapping[str, float] = {}

    def first(self, specialist: str | None = None) -> Order | None:
        """The first whole order, or else the first."""
        its = [order for order in self.orders if specialist in (None, order.specialist)]
        return min(its, key=lambda order: (order.lacking, not order.is_whole), default=None)


class OrderFinder:
    def __init__(self, grammars: Mapping[str, Grammar], frames: Frames) -> None:
        self._frames, self._table = frames, wording(frames.language)
        self._phrases = VerbPhrases(grammars, frames)
        self._mood = english_mood if frames.language == "en" else japanese_mood
        self.guesser = Guesser(self._phrases.usages, frames.language)

    def find(
        self, sound: Sound, guess: Guess, others: Sequence[Sound], nouns: Callable[[], Sequence[Keyword]]
    ) -> Findings:
        """`others` are the other recognizers' outputs. `nouns` is called only if some verb asks, as it takes time."""
        words = (
            [self._plain(sound.words, at) for at in range(len(sound.words))] if "mind" in sound.words else sound.words
        )
        addressed = bool(self._table.compiled["robot"].search(join_words(words, self._frames.language).lower()))
        sightings = list(self._phrases.sightings(words, sound, others, expects_one=addressed))
        idioms = [one.positions for one in sightings if not one.senses and not one.unlikeness]
        asking, unasked, told = [], set[str](), set[int]()
        for one in sightings:
            if one.senses and not any(map(one.lies_in, idioms)):
                if mood := self._mood(one, words, sound):
                    asking.append((one, mood))
                elif not one.unlikeness:
                    told |= one.positions
                    unasked.update(sense.usage.specialist for sense in one.senses if sense.remove < LOOSE)
        if guess.sighting and self._is_no_order(guess.sighting.spans[0].start, sound, told):
            guess = guess._replace(sighting=None)
        if not asking and not guess.sighting:
            return Findings((), frozenset(unasked), addressed, guess.leanings)
        arguments = Arguments(
            words, sound, nouns(), {span.start for one, _ in asking for span in one.spans[1:]}, self._frames
        )
        rivals = [rival for one, mood in asking for rival in self._readings(one, mood, arguments, addressed)]
        orders = self._without_overlaps(rivals)
        orders += tuple(self._guessed(guess, orders, arguments, addressed))
        return Findings(orders, frozenset(unasked), addressed, guess.leanings)

    def _is_no_order(self, at: int, sound: Sound, told: Collection[int]) -> bool:
        """The gist is poor at telling a ban or a report from the order with the same words."""
        sentence, says = sound.sentence(at), self._table.compiled
        lower = [word.lower().replace("’", "'") for word in sound.words]
        if says["negation"].search(join_words(lower[sentence], self._frames.language)):
            return True
        is_a_noun = at > 0 and lower[at - 1] in DETERMINERS
        is_past = self._frames.language == "en" and lower[at].endswith("ed")
        return (is_past or (at in told and not is_a_noun)) and sound.stop(sentence.stop - 1) != "?"

    def _guessed(self, guess: Guess, found: Sequence[Order], arguments: Arguments, addressed: bool) -> Iterator[Order]:
        """An order for a specialist that has none, where the gist says that it is asked something."""
        if (sighting := guess.sighting) and all(one.specialist != sighting.senses[0].usage.specialist for one in found):
            readings = [one for one in self._readings(sighting, Mood.PLAIN, arguments, addressed) if not one[1].unfit]
            for _, order in sorted(readings, key=lambda reading: -reading[0])[:1]:
                frame = order.frame if guess.knows_the_verb else order.frame._replace(verb=None)
                yield order._replace(guessed=True, frame=frame)

    def _plain(self, words: Sequence[str], at: int) -> str:
        """The verb of "would you mind closing it" is "close"."""
        stem = words[at].removesuffix("ing") if "mind" in words[max(at - 2, 0) : at] else words[at]
        return next(filter(self._phrases.begins, (stem, f"{stem}e", stem[:-1])), stem) if stem != words[at] else stem

    def _without_overlaps(self, rivals: list[tuple[float, Order]]) -> tuple[Order, ...]:
        # A verb is taken to be misheard only where none was heard that makes a whole order.
        if any(order.is_whole and order.misheard <= RESPELLED for _, order in rivals):
            rivals = [rival for rival in rivals if rival[1].misheard <= RESPELLED]
        kept, taken = [], set[int]()
        for _, order in sorted(rivals, key=lambda rival: -rival[0]):
            nouns = {at for one in order.frame.fillers for at in range(one.start, one.end)}
            if taken.isdisjoint(words := order.sighting.positions | nouns):
                taken |= words
                kept.append(order)
        kept.sort(key=lambda order: order.start)
        last = max((order.start for order in kept if not order.lacking), default=0)
        return tuple(
            order
            for order in kept
            if order.start >= last or order.fitting or " ".join(order.sighting.parts) not in self._table.interjections
        )

    def _readings(
        self, sighting: Sighting, mood: Mood, arguments: Arguments, addressed: bool
    ) -> Iterator[tuple[float, Order]]:
        """The order that the words would be in each sense of the verb, after how well they suit it."""
        around, last = arguments.of(sighting), sighting.spans[-1]
        for usage, remove in sighting.senses:
            slots = Slots(usage, around, self._frames)
            short = slots.are_short(has_goal=sighting.parts[1:] == ("back",))
            # Japanese leaves out whatever is known, so there a verb that takes an object is an order by itself.
            elliptic = slots.takes_object and self._frames.language == "ja"
            lacking, loose = short and not elliptic, remove == LOOSE
            rough = sighting.unlikeness > _ROUGH
            bare = not slots.takes_nouns and not rough and mood >= Mood.PLAIN
            urged = elliptic and last.form != "whole" and (addressed or mood == Mood.ASKED)
            supported = slots.support_it or bare or urged
            if (loose or rough) and (lacking or slots.unfit or not supported):
                continue
            if loose and any(one.is_direct and not one.category for one in slots.filled.values()):
                continue
            order = Order(
                specialist=usage.specialist,
                frame=slots.frame(sighting.spans[0].start),
                mood=mood,
                sighting=sighting,
                loose=loose,
                fitting=slots.fitting,
                unfit=slots.unfit,
                unknown=slots.unknown,
                lacking=lacking,
                runs_on=arguments.runs_on(max([last.end, *(one.end for one in slots.filled.values())])),
            )
            # The reading that explains the most words wins. Small shares only settle ties.
            explained = len(sighting.positions) + len(sighting.parts) / 2 + slots.fitting + mood / 4
            flaws = short + slots.strays + 2 * (lacking + slots.unfit) + (slots.unknown + remove) / 4
            # The nearer particle counts: "turn it off on your way out".
            flaws += (last.start - sighting.spans[0].start) / 100
            yield explained - flaws - 6 * sighting.unlikeness, order
