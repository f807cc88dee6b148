"""Whether conditions guarantee a customer's need."""

import math
from collections.abc import Iterable
from datetime import date
from functools import cache, lru_cache
from typing import Literal

from simulator.conditions import Condition, Op, Value
from simulator.dialogue.state import State
from simulator.domain.fields import fields
from simulator.domain.places import PLACE_KINDS, Gazetteer, place_key
from simulator.listings.database import read_market
from simulator.listings.search.clauses import TENURE_OF_FIELD

_WHERE = {"area", "nearest_station"}
_MORE_IS_BETTER = ("floor_area", "floor_plan", "bathroom")


def need_status(need: Condition, state: State) -> Literal["held", "proposed", "hidden"]:
    if is_held(need, state.conditions):
        return "held"
    return "proposed" if any(guarantees(entry.condition, need) for entry in state.pending) else "hidden"


def is_held(need: Condition, conditions: Iterable[Condition]) -> bool:
    """One of several alternatives guarantees nothing unless they all do."""
    clauses: dict[object, list[Condition]] = {}
    for condition in conditions:
        alone = condition.group is None or condition.op == "!="
        clauses.setdefault(condition if alone else condition.group, []).append(condition)
    return any(all(guarantees(condition, need) for condition in clause) for clause in clauses.values())


def guarantees(condition: Condition, need: Condition) -> bool:
    """Whether every home that meets the condition meets the need."""
    if condition.strength == "nice" or condition.value is None:
        return False
    if (need.field, need.op) == ("tenure", "=") and condition.field in TENURE_OF_FIELD:
        return TENURE_OF_FIELD[condition.field] == need.value
    if condition.field != need.field or not same_name(condition.place, need.place):
        return False
    if condition.currency and need.currency and condition.currency != need.currency:
        return False
    if (allowed := bounds(condition)) and (needed := bounds(need)):
        return needed[0] <= allowed[0] and allowed[1] <= needed[1]
    return condition.op == need.op and same_name(condition.value, need.value)


def same_subject(left: Condition, right: Condition) -> bool:
    """Whether the two are about one thing, so that a customer would not hold both."""
    if left.field != right.field:
        return {left.field, right.field} in (_WHERE, set(TENURE_OF_FIELD)) and "!=" not in (left.op, right.op)
    field = fields()[left.field]
    if bounds(left) and bounds(right):
        return {left.op, right.op} != {"<=", ">="}
    one_of_many = (field.kind == "feature" and not field.exclusive) or "!=" in (left.op, right.op)
    if not one_of_many:
        return True
    excluded = field.values[str(left.value)].excludes if left.value in field.values else ()
    return same_name(left.value, right.value) or right.value in excluded


def usual_op(field: str, value: Value) -> Op:
    """The comparison that people mean when they give only a value."""
    if isinstance(value, str) and field != "available_date":
        return "="
    return ">=" if field in _MORE_IS_BETTER else "<="


def figure(condition: Condition) -> float | None:
    if condition.field == "available_date" and isinstance(condition.value, str):
        return date.fromisoformat(condition.value).toordinal()
    return condition.value if isinstance(condition.value, int | float) else None


def bounds(condition: Condition) -> tuple[float, float] | None:
    """The least and the most that a condition on a number allows."""
    value = figure(condition)
    if value is None or condition.op == "!=":
        return None
    if condition.op == "=" and condition.field == "floor_plan":
        # The search reads an inferred number of bedrooms loosely.
        return ((0, 1) if value <= 1 else (value, value + 1)) if condition.implicit else (value, value)
    op = usual_op(condition.field, value) if condition.op == "=" else condition.op
    return (0, value) if op == "<=" else (value, math.inf)


def same_name(left: Value, right: Value) -> bool:
    return left == right or (isinstance(left, str) and isinstance(right, str) and _key(left) == _key(right))


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    """A condition names a place as the customer did, and 新宿 is Shinjuku."""
    place = _known_places().named(name, PLACE_KINDS)
    return place_key(place.en if place else name)


@cache
def _known_places() -> Gazetteer:
    return read_market().places
