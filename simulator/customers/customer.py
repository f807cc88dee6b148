"""A simulated customer. Only text passes between them and the agent."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from simulator.conditions import Condition
from simulator.customers.goal import Mind
from simulator.customers.hearing import Heard, hear
from simulator.customers.profile import Profile, Want
from simulator.customers.wording import Voice
from simulator.dialogue.topics import topics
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
        #: What becomes of the search if the agent takes their last answer, and the needs that they last brought up.
        self._agreed: Sequence[Condition] = ()
        self._given_up: Sequence[Condition] = ()
        self._raised: list[Want] = []
        self._taken_before: list[Condition] = []
        #: Proposals that they said no to, and will notice among the reasons given for a home.
        self._refused: set[Condition] = set()
        self._first_said: dict[Want, int] = {}
        self._corrections: Counter[Condition] = Counter()
        self._wondered: set[str] = set()

    @property
    def language(self) -> Language:
        return self._voice.language

    @language.setter
    def language(self, language: Language) -> None:
        self._voice.language = language

    def reply(self, agent_text: str) -> str | None:
        """What they say next, or None when they have finished."""
        heard = self._listen(agent_text)
        if self._has_left or heard.told & {"farewell", "goodbye"}:
            return None
        self._turn += 1
        return self._voice.joined(self._respond(heard) if self._turn < _LAST_TURN else self._leave())

    def overhear(self, agent_text: str, typed: str) -> None:
        """The user has typed this turn for them. What comes of it is learnt from the agent's next words."""
        heard = self._listen(agent_text)
        if typed.strip():
            self._agree(heard.proposal, heard.changes)
            self._mind.adopted += heard.proposal
            self._user_spoke, self._has_left = True, False

    def _listen(self, text: str) -> Heard:
        heard, mind = hear(text, self._listings.market, self.language), self._mind
        before = mind.taken
        if "restarted" in heard.told:
            mind.taken = []
            mind.tries.clear()
        elif "undone" in heard.told:
            mind.taken = self._taken_before
        if "confirmed" in heard.told:
            mind.forget(self._given_up)
            mind.take(self._agreed)
        if "known" in heard.told:
            mind.take(map(mind.need, self._raised))
        mind.forget(heard.dropped)
        mind.take([*heard.noted, *(c for c in heard.reasons if c.but(implicit=True) in self._refused)])
        mind.taken = list(heard.summary) or mind.taken
        if self._user_spoke:
            mind.adopted += [*heard.noted, *heard.proposal]
        # A list that was made for other conditions is not worth weighing.
        is_stale = set(mind.taken) != set(before) and not heard.told & {"same_homes", "known"}
        self._homes = heard.homes or (() if is_stale else self._homes)
        self._taken_before = before
        self._agreed, self._given_up, self._raised, self._user_spoke = (), (), [], False
        return heard

    def _respond(self, heard: Heard) -> list[str]:
        if heard.asking == "proposal":
            return ("unclear" not in heard.told and self._wonder("why")) or self._answer_proposal(heard)
        if heard.asking == "relaxation":
            return self._answer_relaxation(heard)
        if amends := self._correct() or self._think_again(at_once=heard.asking != "topic"):
            return amends
        if heard.topic and heard.topic != "change":
            return self._answer_topic(heard.topic)
        if heard.asking == "stuck":
            spare = [condition for condition in heard.summary if not self._mind.broken_by(condition, None)]
            return [self._voice.disown(self._random.choice(spare))] if spare else self._leave()
        return self._weigh_homes(heard)

    def _answer_proposal(self, heard: Heard) -> list[str]:
        mind, voice = self._mind, self._voice
        verdicts = {condition: mind.judge(condition, heard.proposal) for condition in heard.proposal}
        right = [condition for condition in verdicts if verdicts[condition] == "right"]
        off = [want for c in verdicts if verdicts[c] == "off" and (want := mind.want_for(c))]
        unwanted = [c for c in verdicts if verdicts[c] == "unwanted" and not (off and c.field == "floor_area")]
        self._agree(right, ())
        self._refused.update(unwanted)
        plainly = "_plainly" * ("unclear" in heard.told)
        if len(right) == len(verdicts):
            return [voice.say(f"yes{plainly}"), *([] if plainly else self._aside())]
        if not right and not off:
            return [voice.say(f"no{plainly}")]
        return [voice.say("yes_but" if right else "not_quite"), *map(self._state, off), *map(voice.disown, unwanted)]

    def _answer_relaxation(self, heard: Heard) -> list[str]:
        plainly = "unclear" in heard.told
        if amends := self._think_again(at_once=True):
            return amends
        if any(self._mind.broken_by(old, new) for old, new in heard.changes):
            return [self._voice.say("no_plainly" if plainly else "refuse_change")]
        self._agree((), heard.changes)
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
        if name == "tenure" and asked_for and not asked_for[0].topic and asked_for[0].need.field != "tenure":
            return [voice.ask_for(Condition("tenure", value="rent" if asked_for[0].need.field == "rent" else "buy"))]
        if not topic.fields:
            return self._bring_up(asked_for or unmet) or [voice.say("nothing_else" if name != "life" else "ordinary")]
        if asked_for:
            return [*self._bring_up(asked_for[:1]), *self._aside()]
        return [voice.say("no_thanks") if topic.yes else voice.shrug(name)]

    def _weigh_homes(self, heard: Heard) -> list[str]:
        mind, voice = self._mind, self._voice
        try:
            homes = [self._listings.home(home) for home in self._homes]
        except KeyError:  # the listings have been replaced
            homes = []
        if not homes:
            return (heard.topic and self._bring_up(mind.unmet())) or [voice.say("show")]
        suitable = [position for position, home in enumerate(homes, 1) if not mind.missed_by(home)]
        if not suitable:
            self.turned_down += 1
            missed = mind.missed_by(homes[0])[0]
            need = mind.need(missed)
            is_certain = self._listings.meets(homes[0], need) is False
            # The search would not have found this home if the need had been taken.
            mind.forget([need] * is_certain)
            raised = self._bring_up(sorted(mind.unmet(), key=lambda want: want is not missed))
            return [voice.fault(1, need, is_certain=is_certain), *(raised or [voice.say("others")])]
        if raised := self._bring_up(mind.unmet()):
            return [voice.say("before_choosing"), *raised]
        if heard.asking == "take" and (heard.position or len(homes) == 1) and (heard.position or 1) in suitable:
            return [voice.say("yes_plainly" if "unclear" in heard.told else "take_it")]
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
        self._raised.append(want)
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
                if want is None or want not in self._raised:
                    sentences.append(self._state(want) if want else self._voice.disown(condition))
        return [self._voice.say("correction"), *sentences] if sentences else []

    def _think_again(self, *, at_once: bool) -> list[str]:
        for want in list(self._mind.for_now):
            said = self._first_said.get(want)
            if said and (at_once or self._turn - said >= _TURNS_BEFORE_SECOND_THOUGHTS):
                del self._mind.for_now[want]
                self._mind.forget([want.need])
                own = self._voice.fresh(want.second_thoughts)
                return [own] if own else [self._voice.say("second_thoughts"), self._state(want)]
        return []

    def _agree(self, conditions: Sequence[Condition], changes: Sequence[tuple[Condition, Condition | None]]) -> None:
        self._agreed = [*conditions, *(new for _, new in changes if new)]
        self._given_up = [old for old, _ in changes]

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
