"""A simulated customer. They read the agent's acts and answer in text, and never know whether it infers."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from simulator.conditions import Condition
from simulator.customers.browsing import Browsing
from simulator.customers.goal import Mind
from simulator.customers.impression import Impression
from simulator.customers.profile import COVERS, Profile, Want
from simulator.customers.wording import Voice
from simulator.dialogue.events import Question
from simulator.dialogue.topics import topics
from simulator.dialogue.turn import Turn
from simulator.language import Language
from simulator.listings.database import Listings
from simulator.listings.homes import Home

# From this turn on they stop hinting and chatting, and after the other they leave.
_IMPATIENT, _LAST_TURN = 13, 30
_MOST_CORRECTIONS = 2
_TURNS_BEFORE_SECOND_THOUGHTS = 2
#: Topics that ask what to do about the homes, and not about the customer.
_ABOUT_HOMES = ("change", "offer", "loosen")


class Customer:
    def __init__(self, profile: Profile, language: Language, listings: Listings, seed: int) -> None:
        self.profile = profile
        #: How many lists of homes they have turned down.
        self.turned_down = 0
        self._listings = listings
        self._random = Random(f"{profile.key} {seed}")
        self._mind = Mind(profile, listings)
        self._voice = Voice(profile, language, listings.market, self._random)
        self._browsing = Browsing(self._voice, Random(f"{profile.key} {seed} homes"))
        self._wonders_why = self._random.random() < self._voice.habits.curiosity / 4
        self._turn = self._turns_heard = 0
        self._heard = Impression()
        self._has_left = self._user_spoke = self._is_asked_again = False
        self._answered: set[str] = set()
        self._first_said: dict[Want, int] = {}
        self._corrections: Counter[object] = Counter()

    @property
    def language(self) -> Language:
        return self._voice.language

    @language.setter
    def language(self, language: Language) -> None:
        self._voice.language = language

    @property
    def unserved(self) -> int:
        """How many of their requests about homes the agent did not serve."""
        return self._browsing.unserved

    def reply(self, turns: Sequence[Turn]) -> str | None:
        """What they say next in the conversation, or None when they have finished."""
        self._catch_up(turns)
        if self._has_left or self._browsing.is_done or self._heard.remarked("goodbye"):
            return None
        self._turn += 1
        return self._voice.joined(self._respond(self._heard.question) if self._turn < _LAST_TURN else self._leave())

    def overhear(self, turns: Sequence[Turn], typed: str) -> None:
        """The user has typed the next turn for them. What comes of it is learnt from the agent's answer."""
        self._catch_up(turns)
        if typed.strip():
            self._user_spoke, self._has_left = True, False

    def _catch_up(self, turns: Sequence[Turn]) -> None:
        """A turn with no customer's text was made by the user's mouse or keys."""
        for turn in turns[self._turns_heard :]:
            self._listen(Impression(turn.acts), by_user=self._user_spoke or turn.customer is None)
            self._user_spoke = False
        self._turns_heard = len(turns)

    def _listen(self, heard: Impression, *, by_user: bool) -> None:
        mind, question = self._mind, heard.question
        if heard.remarked("restarted"):
            mind.start_again()
            self._answered.clear()
        mind.follow(heard.noted, heard.dropped)
        if by_user:
            mind.adopted += [*heard.noted, *heard.inferred]
        self._browsing.listen(heard, by_user=by_user)
        self._is_asked_again = question is not None and question == self._heard.question
        self._heard = heard

    def _respond(self, question: Question | None) -> list[str]:
        if about_homes := self._browsing.answer(question):
            return about_homes
        match question:
            case Question(kind="proposal"):
                return self._ask_why() or self._answer_proposal(question.conditions)
            case Question(kind="change"):
                return self._think_again(at_once=True) or self._answer_relaxation(question)
            case Question(kind="restart" | "leave"):
                return [self._voice.say("no_plainly")]
        topic = question.topic if question and question.topic not in _ABOUT_HOMES else None
        if amends := self._correct() or self._think_again(at_once=topic is None):
            return amends
        if topic:
            return self._answer_topic(topic)
        if self._heard.remarked("stuck"):
            spare = [condition for condition in self._mind.taken if not self._mind.broken_by(condition, None)]
            return [self._voice.disown(self._random.choice(spare))] if spare else self._leave()
        return self._weigh_homes(question)

    def _answer_proposal(self, items: Sequence[Condition]) -> list[str]:
        mind, voice = self._mind, self._voice
        verdicts = {item: mind.judge(item, items) for item in items}
        right = [item for item in items if verdicts[item] == "right"]
        off = list(dict.fromkeys(want for c in items if verdicts[c] == "off" and (want := mind.want_for(c))))
        unwanted = [c for c in items if verdicts[c] == "unwanted" and not (off and c.field == "floor_area")]
        if len(right) == len(items):
            if self._is_asked_again:
                return [voice.say("yes_plainly")]
            liked = [item for item in items if len(items) > 1 and not mind.want_for(item) and _is_feature(item)]
            return [voice.say("yes"), *(voice.soften(liked[0]) if liked else []), *self._aside()]
        if not right and not off:
            return [voice.say("no_plainly" if self._is_asked_again else "no")]
        if right and unwanted and not off:
            return voice.half_agree(items, right)
        return [voice.say("yes_but" if right else "not_quite"), *map(self._state, off), *map(voice.disown, unwanted)]

    def _answer_relaxation(self, question: Question) -> list[str]:
        if any(self._mind.broken_by(old, new) for old, new in question.changes):
            return [self._voice.say("no_plainly" if self._is_asked_again else "refuse_change")]
        return [self._voice.say("yes_plainly" if self._is_asked_again else "accept_change")]

    def _answer_topic(self, name: str) -> list[str]:
        """The first answer is about their life. If they are asked again, they name what they need."""
        topic, voice = topics()[name], self._voice
        names, unmet = (name, *COVERS.get(name, ())), self._mind.unmet()
        is_again = name in self._answered
        self._answered.update(names)
        if topic.yes:
            unmet = [want for want in unmet if topic.yes == f"{want.need.field}={want.need.value}"]
        prompted = [want for want in unmet if want.topic in names]
        asked_for = prompted + [want for field in topic.fields for want in unmet if want.need.field == field]
        if not prompted and not (is_again and asked_for):
            own = next(filter(None, (voice.fresh(self.profile.answers.get(key)) for key in names)), None)
            if own:
                return [own, *self._aside()]
        if not topic.fields:
            return self._bring_up(asked_for or unmet) or [voice.say("ordinary" if name == "life" else "nothing_else")]
        if not asked_for:
            return [voice.say("no_thanks") if topic.yes else voice.shrug(name)]
        want = asked_for[0]
        said = [self._state(want)] if is_again or self._mind.tries[want] else self._bring_up([want])
        return [*([voice.say("yes_plainly")] if topic.yes else []), *said, *self._aside()]

    def _weigh_homes(self, question: Question | None) -> list[str]:
        homes = self._homes_on_show()
        if suitable := [home.id for home in homes if not self._mind.missed_by(home)]:
            return self._browsing.go_on(suitable, question, in_a_hurry=self._turn >= _IMPATIENT + 3)
        if not homes or self._browsing.is_stale:
            is_asked = question is not None and question.topic in ("change", "loosen")
            return (self._bring_up(self._mind.unmet()) if is_asked else []) or [self._voice.say("show")]
        return self._turn_down(homes)

    def _homes_on_show(self) -> list[Home]:
        try:
            return [self._listings.home(home) for home in self._browsing.listed]
        except KeyError:  # the listings have been replaced
            return []

    def _turn_down(self, homes: Sequence[Home]) -> list[str]:
        """Homes that lack a need end the hinting: they say outright what most of them lack."""
        mind, voice = self._mind, self._voice
        self.turned_down += 1
        lacking = Counter(want for home in homes for want in mind.missed_by(home))
        untold = sorted((want for want in mind.unmet() if lacking[want]), key=lambda want: -lacking[want])
        worst = next(iter(untold), mind.missed_by(homes[0])[0])
        position, home = next((at, home) for at, home in enumerate(homes, 1) if worst in mind.missed_by(home))
        need = mind.need(worst)
        fault = voice.fault(position, need, is_certain=self._listings.meets(home, need) is False)
        return [fault, *([*map(self._state, untold[: self._needs_a_turn])] or [voice.say("others")])]

    @property
    def _needs_a_turn(self) -> int:
        return self._voice.habits.needs_a_turn + (self._turn >= _IMPATIENT)

    def _bring_up(self, wants: Sequence[Want]) -> list[str]:
        """Hints at each, then hints another way, then says it outright."""
        mind, sentences = self._mind, []
        for want in wants[: self._needs_a_turn]:
            may_hint = mind.tries[want] < self._voice.habits.hints and self._turn < _IMPATIENT
            if hint := may_hint and want not in mind.for_now and self._voice.fresh(want.hints):
                mind.tries[want] += 1
            sentences.append(hint or self._state(want))
        return sentences

    def _state(self, want: Want) -> str:
        self._mind.tries[want] += 1
        self._first_said.setdefault(want, self._turn)
        return self._voice.outright(want, self._mind.need(want))

    def _correct(self) -> list[str]:
        """Puts right what the agent has wrongly taken down, and in the end lets it be."""
        mind, unwanted = self._mind, []
        off: list[Want] = []
        believed = {c.meaning: c for c in (*self._heard.assumed, *mind.taken)}.values()
        for condition in believed:
            verdict = mind.judge(condition, [*believed])
            if verdict == "right" or (condition.strength == "nice" and verdict == "unwanted"):
                continue
            if self._corrections[condition.meaning] < _MOST_CORRECTIONS:
                self._corrections[condition.meaning] += 1
                want = mind.want_for(condition) if verdict == "off" else mind.reversed_by(condition)
                off += [want] if want and want not in off else []
                unwanted += [condition] * (verdict == "unwanted")
        sentences = [*map(self._state, off), *map(self._voice.disown, unwanted)]
        return [self._voice.say("correction"), *sentences] if sentences else []

    def _think_again(self, *, at_once: bool) -> list[str]:
        for want in list(self._mind.for_now):
            said = self._first_said.get(want)
            if said and (at_once or self._turn - said >= _TURNS_BEFORE_SECOND_THOUGHTS):
                del self._mind.for_now[want]
                own = self._voice.fresh(want.second_thoughts)
                return [own] if own else [self._voice.say("second_thoughts"), self._state(want)]
        return []

    def _ask_why(self) -> list[str]:
        asks, self._wonders_why = self._wonders_why, False
        return [self._voice.say("why")] if asks else []

    def _aside(self) -> list[str]:
        chats = self._turn < _IMPATIENT and self._random.random() < self._voice.habits.asides
        return [self._voice.fresh(self.profile.asides) or self._voice.say("aside")] if chats else []

    def _leave(self) -> list[str]:
        self._has_left = True
        return [self._voice.say("leave")]


def _is_feature(condition: Condition) -> bool:
    return isinstance(condition.value, str) and condition.field != "available_date"
