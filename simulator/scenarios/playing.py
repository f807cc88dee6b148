"""Playing a scenario against the agent, and judging its last turn."""

import re
from typing import NamedTuple

from simulator.conditions import Condition
from simulator.dialogue.acts import Remark
from simulator.dialogue.conversation import Conversation
from simulator.dialogue.events import Status
from simulator.dialogue.state import State
from simulator.dialogue.turn import Turn
from simulator.listings.database import Listings
from simulator.scenarios.files import Check, Scenario
from simulator.understanding.tagging import Model

#: For each check on conditions: the statuses that it looks among, and whether it wants to find one.
_LOOKS_FOR: dict[str, tuple[tuple[Status, ...], bool]] = {
    "held": (("stated", "confirmed"), True),
    "not_held": (("stated", "confirmed"), False),
    "open": (("stated", "confirmed", "proposed"), True),
    "absent": (("stated", "confirmed", "proposed"), False),
    "not_rejected": (("rejected",), False),
}
_YES = {"en": "Yes", "ja": "はい"}


class Result(NamedTuple):
    scenario: Scenario
    turns: list[Turn]
    failed: list[Check]

    @property
    def is_false_close(self) -> bool:
        return Check(chosen=False) in self.failed


def play(scenario: Scenario, model: Model, listings: Listings) -> Result:
    conversation = Conversation(model, listings, scenario.language)
    turns = [conversation.say(text) for text in scenario.turns]
    (before, after), earlier = conversation.states[-2:], conversation.turns[-2]
    # Unless a check says otherwise, no home may be chosen.
    choice = next((check for check in scenario.expect if check.kind == "chosen"), Check(chosen=False))
    failed = [
        check for check in scenario.expect if check.kind != "chosen" and not _holds(check, turns[-1], before, after)
    ]
    if choice.chosen and after.chosen is None:
        turns.append(conversation.say(_YES[scenario.language]))
    chosen = conversation.state.chosen
    is_right = [chosen] == earlier.homes[choice.number - 1 :][:1] if choice.number else choice.chosen == bool(chosen)
    return Result(scenario, turns, failed if is_right else [*failed, choice])


def _holds(check: Check, turn: Turn, before: State, after: State) -> bool:
    if check.kind in _LOOKS_FOR:
        statuses, wanted = _LOOKS_FOR[check.kind]
        return wanted == any(_fits(entry.condition, check) for entry in after.having(*statuses))
    if check.kind == "understood":
        return Remark("missed") not in turn.acts
    if check.kind == "search":
        return _search(before) == _search(after)
    return bool(re.search(check.reply or check.not_reply or "", turn.reply, re.IGNORECASE)) == (check.kind == "reply")


def _fits(condition: Condition, check: Check) -> bool:
    number = condition.value if isinstance(condition.value, int | float) else float("nan")
    return (
        condition.field == getattr(check, check.kind)
        and all(getattr(check, key) in (None, getattr(condition, key)) for key in ("value", "op", "place", "strength"))
        and (check.like or "") in str(condition.value)
        and (check.min is None or number >= check.min)
        and (check.max is None or number <= check.max)
    )


def _search(state: State) -> set[tuple[object, ...]]:
    return {(c.field, c.op, c.value, c.place) for c in state.conditions}
