"""Which earlier conditions a new one replaces."""

from simulator.conditions import Condition
from simulator.domain.fields import fields

#: Both say where to live, so either replaces the other.
WHERE = ("area", "nearest_station")


def supersedes(new: Condition, old: Condition) -> bool:
    if new.meaning == old.meaning:
        return False
    if {tenure_of(new), tenure_of(old)} == {"rent", "buy"}:
        return True
    if new.field == "floor_plan" and old.field == "floor_area":
        return old.implicit and not new.implicit and new.value is not None
    if new.field != old.field and not (new.field in WHERE and old.field in WHERE):
        return False
    field = fields()[new.field]
    if new.field == "commute":
        return old.place in (None, new.place)
    if old.value is None or new.value is None:
        return old.value is None
    if new.value == old.value and new.layout == old.layout and {new.op, old.op} != {"<=", ">="}:
        return True
    if new.strength != old.strength or "!=" in (new.op, old.op):
        return False
    if isinstance(new.value, str) or isinstance(old.value, str):
        excluded = field.values[str(new.value)].excludes if new.value in field.values else ()
        several = new.field == "distance_to_place" or (field.kind == "feature" and not field.exclusive)
        return not several or old.value in excluded
    # A floor and a ceiling stand together while there is room between them.
    if {new.op, old.op} == {"<=", ">="}:
        return new.value < old.value if new.op == "<=" else new.value > old.value
    return True


def tenure_of(condition: Condition) -> str | None:
    """Whether the condition speaks of renting or of buying, if either."""
    if (condition.field, condition.op) == ("tenure", "="):
        return str(condition.value) if condition.value else None
    return {"rent": "rent", "price": "buy"}.get(condition.field)
