"""What a customer does once a home suits them: asks, compares, keeps, and then chooses or asks to view."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal

from simulator.customers.impression import Impression
from simulator.customers.wording import Voice
from simulator.dialogue.acts import Answer, Compare
from simulator.dialogue.events import Question

Step = Literal["ask", "compare", "keep", "view", "choose"]
_QUESTIONS = ("building_age", "station_walk", "room_placement", "room_facilities", "cost", "upfront_cost")
_COSTS = ("rent", "price", "fee", "mortgage")
_COMPARISONS = ("compare", "compare cost", "compare floor_area")
#: The chances that a question has a second with it, and that a request to view names its day.
_TWO_QUESTIONS, _NAMES_THE_DAY = 0.4, 0.5


@dataclass(frozen=True)
class Errand:
    """A request about homes. One that asks two things has a home and a phrase for each."""

    step: Step
    homes: tuple[int, ...]
    phrases: tuple[str, ...]

    def is_served(self, heard: Impression) -> bool:
        homes = set(self.homes)
        match self.step:
            case "ask":
                answers = heard.every(Answer)
                asked = zip(self.homes, self.phrases, strict=True)
                return all(any(_answers(act, home, phrase) for act in answers) for home, phrase in asked)
            case "compare":
                return any(set(act.homes) == homes for act in heard.every(Compare))
            case "keep":
                return heard.homes_remarked("kept") == homes
            case "view":
                return heard.booked == homes
            case "choose":
                return heard.homes_remarked("chosen", "already_chosen") == homes


class Browsing:
    """Its plan is drawn at the start, so that a seed gives the same errands whatever the agent does."""

    def __init__(self, voice: Voice, random: Random) -> None:
        #: How many of their requests the agent did not serve, and whether they have a home or a viewing.
        self.unserved, self.is_done = 0, False
        #: The homes that they know by number, and whether the search has changed since those were listed.
        self.listed: Sequence[int] = ()
        self.is_stale = False
        self._voice, self._random = voice, random
        curiosity = voice.habits.curiosity
        chances: dict[Step, float] = {"ask": curiosity, "compare": curiosity / 2, "keep": curiosity / 2}
        self._plan = [step for step, chance in chances.items() if random.random() < chance]
        self._ending: Step = "view" if random.random() < voice.habits.viewing else "choose"
        self._errand: Errand | None = None
        self._favourite: int | None = None
        self._failures: Counter[Step] = Counter()
        self._was_checked = False
        #: What the agent has put them down for unasked.
        self._mistakes: list[tuple[Step, int]] = []

    def listen(self, heard: Impression, *, by_user: bool) -> None:
        """What the user has done on their behalf stands, and a home that the user chose ends their search."""
        self._follow_errand(None if by_user else self._errand, heard)
        if by_user:
            self._errand, self._mistakes, self.is_done = None, [], bool(heard.homes_remarked("chosen"))
        is_gone = heard.remarked("restarted") or heard.remarked("relisted")
        self.listed = heard.listed or (() if is_gone else self.listed)
        is_current = bool(heard.listed) or heard.remarked("same_homes")
        self.is_stale = not is_current and (self.is_stale or bool(heard.noted or heard.dropped))
        if self._errand and not {*self._errand.homes} <= {*self.listed}:
            self._errand = None

    def _follow_errand(self, errand: Errand | None, heard: Impression) -> None:
        question = heard.question
        done: dict[Step, set[int]] = {"choose": heard.homes_remarked("chosen"), "view": heard.booked}
        asked_for = {(errand.step, home) for home in errand.homes} if errand else set()
        self._mistakes = sorted({(step, home) for step, homes in done.items() for home in homes} - asked_for)
        if errand is None:
            return
        if not errand.is_served(heard):
            # The agent may make sure of a request once.
            if question and _checks(question, errand) and not self._was_checked:
                self._was_checked = True
                return
            self._try_again(errand.step)
        elif errand.step == "compare":
            self._favourite = next((act.homes[0] for act in heard.every(Compare) if act.order), self._favourite)
        elif errand.step == self._ending:
            if question and question.kind == "day":
                return
            self.is_done = not self._mistakes
        self._errand = None

    def _try_again(self, step: Step) -> None:
        """They ask twice for anything. Then they let it go, or close in the other way."""
        self.unserved += 1
        self._failures[step] += 1
        if step != self._ending:
            self._plan[:0] = [step] * (self._failures[step] == 1)
        elif self._failures[step] % 2 == 0:
            self._ending = "choose" if step == "view" else "view"

    def answer(self, question: Question | None) -> list[str]:
        """To what the agent has done or asked about homes, where that cannot wait."""
        voice, errand = self._voice, self._errand
        if mistakes := [(step, home) for step, home in self._mistakes if home in self.listed]:
            return [voice.about_homes(f"cancel {step}", self._positions([home])) for step, home in mistakes]
        if not (question and errand):
            return []
        if question.kind == "which":
            return [voice.about_homes("which", self._positions(errand.homes))]
        if question.kind == "day":
            return [voice.say("day", day=voice.day())]
        return [voice.say("take_it" if question.kind == "apply" else "yes_plainly")]

    def go_on(self, suitable: Sequence[int], question: Question | None, *, in_a_hurry: bool) -> list[str]:
        """The next errand. `suitable` is the listed homes that meet every need."""
        homes = sorted(suitable, key=lambda home: home != self._favourite)[:2]
        self._plan = [] if in_a_hurry else [step for step in self._plan if step != "compare" or len(homes) > 1]
        step = self._plan.pop(0) if self._plan else self._ending
        # What was not understood of two homes is asked of one.
        errand = self._new_errand(step, homes[:1] if self._failures[step] and step != "compare" else homes)
        self._errand, self._was_checked = errand, False
        offered = question and question.kind in ("see", "apply")
        if question and offered and _checks(question, errand):
            return [self._voice.say("yes_plainly")]
        return [*([self._voice.say("not_yet")] if offered else []), *self._words(errand)]

    def _new_errand(self, step: Step, homes: Sequence[int]) -> Errand:
        random = self._random
        match step:
            case "ask":
                fields = random.sample(_QUESTIONS, 1 + (random.random() < _TWO_QUESTIONS))
                return Errand(step, (homes[0], homes[-1])[: len(fields)], tuple(f"ask {field}" for field in fields))
            case "compare":
                return Errand(step, tuple(homes), (random.choice(_COMPARISONS),))
            case "keep":
                return Errand(step, tuple(homes), (step,))
            case "view":
                phrase = "view_on" if random.random() < _NAMES_THE_DAY else "view"
                return Errand(step, tuple(homes[: random.randint(1, 2)]), (phrase,))
            case "choose":
                return Errand(step, (homes[0],), (step,))

    def _words(self, errand: Errand) -> list[str]:
        voice, positions = self._voice, self._positions(errand.homes)
        if errand.step == "ask":
            return [voice.about_homes(phrase, [at]) for phrase, at in zip(errand.phrases, positions, strict=True)]
        return [voice.about_homes(errand.phrases[0], positions, day=voice.day())]

    def _positions(self, homes: Sequence[int]) -> list[int]:
        return [self.listed.index(home) + 1 for home in homes]


def _checks(question: Question, errand: Errand) -> bool:
    """Whether the agent's question only makes sure of the errand."""
    if question.kind == "which":
        return True
    return {"apply": "choose", "see": "view"}.get(question.kind) == errand.step and {*question.homes} == {*errand.homes}


def _answers(answer: Answer, home: int, phrase: str) -> bool:
    field = phrase.removeprefix("ask ")
    return home in answer.homes and answer.topic.field in (_COSTS if field == "cost" else (field,))
