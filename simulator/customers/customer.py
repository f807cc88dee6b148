"""A simulated customer. They read the agent's acts, and answer in text."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from simulator.conditions import Condition
from simulator.customers.goal import Mind
from simulator.customers.impression import Impression
from simulator.customers.profile import Profile, Want
from simulator.customers.wording import Voice
from simulator.dialogue.events import Question
from simulator.dialogue.topics import topics
from simulator.dialogue.turn import Turn
from simulator.language import Language
from simulator.listings.database import Listings

# From this turn on they stop hinting and chatting, and after the other they leave.
_IMPATIENT, _LAST_TURN = 13, 30
_MOST_CORRECTIONS = 2
_TURNS_BEFORE_SECOND_THOUGHTS = 2


class Customer:
    def __init__(self, profile: Profile, language: Language, listings: Listings, seed: int) -> None:
        self.profile = profile
        #: How many homes they have turned down.
        self.turned_down = 0
        self._listings = listings
        self._random = Random(f"{profile.key} {seed}")
        self._mind = Mind(profile, listings)
        self._voice = Voice(profile, language, listings.market, self._random)
        self._turn = 0
        self._has_left = self._user_spoke = False
        self._homes: Sequence[int] = ()
        self._question: Question | None = None
        self._is_repeat = False
        self._heard, self._turns_heard = Impression(), 0
        self._first_said: dict[Want, int] = {}
        self._corrections: Counter[Condition] = Counter()
        self._wondered: set[str] = set()

    @property
    def language(self) -> Language:
        return self._voice.language

    @language.setter
    def language(self, language: Language) -> None:
        self._voice.language = language

    def reply(self, turns: Sequence[Turn]) -> str | None:
        """What they say to the conversation so far, or None when they have finished."""
        heard = self._catch_up(turns)
        if self._has_left or heard.remarks & {"chosen", "goodbye"}:
            return None
        self._turn += 1
        return self._voice.joined(self._respond(heard) if self._turn < _LAST_TURN else self._leave())

    def overhear(self, turns: Sequence[Turn], typed: str) -> None:
        """The user has typed the answer to this turn for them. What comes of it is learnt from the next."""
        self._catch_up(turns)
        if typed.strip():
            self._user_spoke, self._has_left = True, False

    def _catch_up(self, turns: Sequence[Turn]) -> Impression:
        """The mouse may have made turns since they last spoke."""
        for turn in turns[self._turns_heard :]:
            self._heard = self._listen(turn)
        self._turns_heard = len(turns)
        return self._heard

    def _listen(self, turn: Turn) -> Impression:
        heard, mind = Impression.of(turn.acts), self._mind
        if "restarted" in heard.remarks:
            mind.taken = []
            mind.tries.clear()
        gone = {condition.meaning for condition in (*heard.dropped, *heard.noted)}
        mind.taken = [*(c for c in mind.taken if c.meaning not in gone), *heard.noted]
        if self._user_spoke:
            mind.adopted += [*heard.noted, *(heard.question.conditions if heard.question else ())]
        # A list that was made for other conditions is not worth weighing.
        is_stale = gone and "same_homes" not in heard.remarks
        self._homes = heard.listed or (() if is_stale else self._homes)
        self._is_repeat, self._question, self._user_spoke = heard.question == self._question, heard.question, False
        return heard

    def _respond(self, heard: Impression) -> list[str]:
        question = heard.question
        if question and question.kind == "proposal":
            return (not self._is_repeat and self._wonder("why")) or self._answer_proposal(question)
        if question and question.kind == "change":
            return self._answer_relaxation(question)
        if heard.asking in ("restart", "leave"):
            return [self._voice.say("no_plainly")]
        if amends := self._correct() or self._think_again(at_once=heard.asking != "topic"):
            return amends
        if question and question.topic and question.topic not in ("change", "offer", "loosen"):
            return self._answer_topic(question.topic)
        if "stuck" in heard.remarks:
            spare = [condition for condition in self._mind.taken if not self._mind.broken_by(condition, None)]
            return [self._voice.disown(self._random.choice(spare))] if spare else self._leave()
        return self._weigh_homes(heard)

    def _answer_proposal(self, question: Question) -> list[str]:
        mind, voice = self._mind, self._voice
        verdicts = {condition: mind.judge(condition, question.conditions) for condition in question.conditions}
        right = [condition for condition in verdicts if verdicts[condition] == "right"]
        off = [want for c in verdicts if verdicts[c] == "off" and (want := mind.want_for(c))]
        unwanted = [c for c in verdicts if verdicts[c] == "unwanted" and not (off and c.field == "floor_area")]
        plainly = "_plainly" * self._is_repeat
        if len(right) == len(verdicts):
            return [voice.say(f"yes{plainly}"), *([] if plainly else self._aside())]
        if not right and not off:
            return [voice.say(f"no{plainly}")]
        return [voice.say("yes_but" if right else "not_quite"), *map(self._state, off), *map(voice.disown, unwanted)]

    def _answer_relaxation(self, question: Question) -> list[str]:
        plainly = self._is_repeat
        if amends := self._think_again(at_once=True):
            return amends
        if any(self._mind.broken_by(old, new) for old, new in question.changes):
            return [self._voice.say("no_plainly" if plainly else "refuse_change")]
        return [self._voice.say("yes_plainly" if plainly else "accept_change")]

    def _answer_topic(self, name: str) -> list[str]:
        topic, mind, voice = topics()[name], self._mind, self._voice
        unmet = mind.unmet()
        if topic.yes:
            unmet = [want for want in unmet if topic.yes == f"{want.need.field}={want.need.value}"]
        asked_for = [want for want in unmet if want.topic == name]
        asked_for += [want for field in topic.fields for want in unmet if want.need.field == field]
        if not any(want.topic == name for want in asked_for) and (own := voice.fresh(self.profile.answers.get(name))):
            return [own, *self._aside()]
        if not topic.fields:
            return self._bring_up(asked_for or unmet) or [voice.say("nothing_else" if name != "life" else "ordinary")]
        if asked_for:
            return [*self._bring_up(asked_for[:1]), *self._aside()]
        return [voice.say("no_thanks") if topic.yes else voice.shrug(name)]

    def _weigh_homes(self, heard: Impression) -> list[str]:
        mind, voice = self._mind, self._voice
        try:
            homes = [self._listings.home(home) for home in self._homes]
        except KeyError:  # the listings have been replaced
            homes = []
        if not homes:
            return (heard.asking == "topic" and self._bring_up(mind.unmet())) or [voice.say("show")]
        suitable = [position for position, home in enumerate(homes, 1) if not mind.missed_by(home)]
        if not suitable:
            self.turned_down += 1
            missed = mind.missed_by(homes[0])[0]
            need = mind.need(missed)
            is_certain = self._listings.meets(homes[0], need) is False
            raised = self._bring_up(sorted(mind.unmet(), key=lambda want: want is not missed))
            return [voice.fault(1, need, is_certain=is_certain), *(raised or [voice.say("others")])]
        if raised := self._bring_up(mind.unmet()):
            return [voice.say("before_choosing"), *raised]
        if heard.question and heard.asking == "apply" and heard.question.homes == (homes[suitable[0] - 1].id,):
            return [voice.say("yes_plainly" if self._is_repeat else "take_it")]
        return self._wonder("ask", suitable[0]) or [voice.about_home("choose", suitable[0])]

    def _bring_up(self, wants: Sequence[Want]) -> list[str]:
        """Hints at each, then hints another way, then says it outright."""
        habits, impatient = self._voice.habits, self._turn >= _IMPATIENT
        sentences = []
        for want in wants[: habits.needs_a_turn + impatient]:
            may_hint = self._mind.tries[want] < habits.hints and not impatient and want not in self._mind.for_now
            if hint := may_hint and self._voice.fresh(want.hints):
                self._mind.tries[want] += 1
            sentences.append(hint or self._state(want))
        return sentences

    def _state(self, want: Want) -> str:
        self._mind.tries[want] += 1
        self._first_said.setdefault(want, self._turn)
        return self._voice.outright(want, self._mind.need(want))

    def _correct(self) -> list[str]:
        """Puts right what the agent has wrongly taken down, and in the end lets it be."""
        mind, sentences = self._mind, []
        for condition in mind.taken:
            verdict = mind.judge(condition, mind.taken)
            if verdict == "right" or (condition.strength == "nice" and verdict == "unwanted"):
                continue
            if self._corrections[condition] < _MOST_CORRECTIONS:
                self._corrections[condition] += 1
                want = mind.want_for(condition) if verdict == "off" else None
                sentences.append(self._state(want) if want else self._voice.disown(condition))
        return [self._voice.say("correction"), *sentences] if sentences else []

    def _think_again(self, *, at_once: bool) -> list[str]:
        for want in list(self._mind.for_now):
            said = self._first_said.get(want)
            if said and (at_once or self._turn - said >= _TURNS_BEFORE_SECOND_THOUGHTS):
                del self._mind.for_now[want]
                own = self._voice.fresh(want.second_thoughts)
                return [own] if own else [self._voice.say("second_thoughts"), self._state(want)]
        return []

    def _wonder(self, about: str, position: int = 1) -> list[str]:
        """Now and then a question of their own, but only one of each kind."""
        if about in self._wondered or self._turn >= _IMPATIENT + 3:
            return []
        chance = self._voice.habits.curiosity / (4 if about == "why" else 1)
        if self._random.random() >= chance:
            return []
        self._wondered.add(about)
        return [self._voice.about_home(about, position)]

    def _aside(self) -> list[str]:
        chats = self._turn < _IMPATIENT and self._random.random() < self._voice.habits.asides
        return [self._voice.fresh(self.profile.asides) or self._voice.say("aside")] if chats else []

    def _leave(self) -> list[str]:
        self._has_left = True
        return [self._voice.say("leave")]
