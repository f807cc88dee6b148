"""What a customer wants just now, and what they believe that the agent has taken."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from simulator.conditions import Condition
from simulator.customers.needs import figure, guarantees, is_held, same_name, same_subject
from simulator.customers.profile import Profile, Want
from simulator.listings.database import Listings
from simulator.listings.homes import Home

#: `off` has the right subject and the wrong value.
Verdict = Literal["right", "off", "unwanted"]
# A limit this much stricter than their own is no longer what they meant.
_TOO_STRICT = 0.35
_MOST_TRIES = 5
# What someone who changes their mind asks for at first, where the profile does not say.
_FIRST_SHARE = 0.8


class Mind:
    def __init__(self, profile: Profile, listings: Listings) -> None:
        self._profile, self._listings = profile, listings
        self.taken: list[Condition] = []
        #: What the user asked for on their behalf.
        self.adopted: list[Condition] = []
        #: How often each need has been brought up.
        self.tries: Counter[Want] = Counter()
        #: What they ask for until they change their mind.
        self.for_now = _first_thoughts(profile)

    def need(self, want: Want) -> Condition:
        return self.for_now.get(want, want.need)

    def follow(self, noted: Sequence[Condition], dropped: Sequence[Condition]) -> None:
        """The agent says every change to the search aloud."""
        gone = {condition.meaning for condition in (*noted, *dropped)}
        self.taken = [*(condition for condition in self.taken if condition.meaning not in gone), *noted]

    def start_again(self) -> None:
        self.taken = []
        self.tries.clear()

    def is_taken(self, want: Want) -> bool:
        return is_held(self.need(want), [c for c in self.taken if self.judge(c) == "right"])

    def unmet(self) -> list[Want]:
        """The needs that are still worth bringing up, the least mentioned first."""
        waiting = [
            want
            for want in self._profile.wants
            if not self.is_taken(want) and self.tries[want] < (_MOST_TRIES if self._can_check(want) else 1)
        ]
        return sorted(waiting, key=lambda want: self.tries[want])

    def want_for(self, condition: Condition) -> Want | None:
        """The need that the condition is a version of."""
        alike = [want for want in self._profile.wants if same_subject(condition, want.need)]

        def distance(want: Want) -> tuple[bool, bool]:
            return not guarantees(condition, self.need(want)), not same_name(condition.place, want.need.place)

        return min(alike, key=distance, default=None)

    def reversed_by(self, condition: Condition) -> Want | None:
        """The limit that the condition has the wrong way round."""
        same_field = (want for want in self._profile.wants if want.need.field == condition.field)
        return next((want for want in same_field if {want.need.op, condition.op} == {"<=", ">="}), None)

    def judge(self, condition: Condition, beside: Sequence[Condition] = ()) -> Verdict:
        """Whether the condition is true of them. `beside` is what was proposed along with it."""
        wants = self._profile.wants
        if condition.value is None:
            known = [*self._profile.needs, *self._profile.likes, *self.adopted]
            return "right" if any(other.field == condition.field for other in known) else "unwanted"
        if want := self.want_for(condition):
            need = self.need(want)
            placed = condition.but(place=condition.place or need.place)
            return "right" if guarantees(placed, need) and not _too_strict(condition, need) else "off"
        if condition.field == "tenure" and (costs := [w.need for w in wants if w.need.field in ("rent", "price")]):
            return "right" if guarantees(costs[0], condition) else "unwanted"
        if condition.field == "floor_area" and (plans := [c for c in beside if c.field == "floor_plan"]):
            return "right" if self.judge(plans[0]) == "right" else "unwanted"
        return "right" if self._likes(condition) else "unwanted"

    def broken_by(self, old: Condition, new: Condition | None) -> Want | None:
        """The need that would be lost if one condition became another, or nothing."""
        for want in self._profile.wants:
            if guarantees(old, want.need) and not (new and guarantees(new, want.need)):
                return want
        return None

    def missed_by(self, home: Home) -> list[Want]:
        """The needs that its listing does not promise, those that it plainly fails first."""
        answers = {w: self._listings.meets(home, self.need(w)) for w in self._profile.wants if self._can_check(w)}
        return sorted((want for want in answers if not answers[want]), key=lambda want: answers[want] is None)

    def _can_check(self, want: Want) -> bool:
        return self._listings.can_search(want.need)

    def _likes(self, condition: Condition) -> bool:
        likes = [*self._profile.likes, *self.adopted]
        return any(
            like.field == condition.field
            and (like.value is None or (like.value == condition.value and (like.op == "!=") == (condition.op == "!=")))
            for like in likes
        )


def _too_strict(condition: Condition, need: Condition) -> bool:
    given, own = figure(condition), figure(need)
    if given is None or own is None:
        return False
    return abs(given - own) > (0 if need.field == "floor_plan" else own * _TOO_STRICT)


def _first_thoughts(profile: Profile) -> dict[Want, Condition]:
    written = {want: want.at_first for want in profile.wants if want.at_first}
    if written or profile.manner != "changeable":
        return written
    for want in profile.wants:
        if want.need.op == "<=" and isinstance(want.need.value, int | float) and want.need.field != "floor_plan":
            return {want: want.need.but(value=int(float(f"{want.need.value * _FIRST_SHARE:.2g}")))}
    return {}
