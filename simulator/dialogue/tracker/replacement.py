"""Which earlier conditions a new one replaces."""

from simulator.conditions import Condition
from simulator.domain.fields import fields
from simulator.domain.places import place_key
from simulator.listings.search.clauses import TENURE_OF_FIELD

#: Both say where to live, so either replaces the other.
WHERE = ("area", "nearest_station")
#: The lowest and highest floors that each named position allows.
_FLOORS = {"ground_floor": (1, 1), "above_ground_floor": (2, 999), "high_floor": (2, 999)}


def supersedes(new: Condition, old: Condition) -> bool:
    if new.meaning == old.meaning:
        return False
    if {tenure_of(new), tenure_of(old)} == {"rent", "buy"}:
        return True
    if (new.field, old.field, old.op) == ("commute", "distance_to_place", "!="):
        return new.place == old.value
    if new.field == "commute" and old.field in (*WHERE, "distance_to_place") and old.op == "=" and not old.group:
        # So many minutes from a place is more than the place itself.
        return new.place == old.value and not new.implicit and new.strength == "must"
    if (new.field, old.field) == ("distance_to_place", "commute"):
        return old.implicit and not new.implicit and new.op == "=" and new.value == old.place
    if new.field == "floor_plan" and old.field == "floor_area":
        return old.implicit and not new.implicit and new.value is not None
    if new.field != old.field and not (new.field in WHERE and old.field in WHERE):
        return False
    if new.field == "commute":
        return old.place in (None, new.place) and (
            new.strength == old.strength or old.implicit or new.value == old.value
        )
    if old.value is None or new.value is None:
        return old.value is None
    if new.value == old.value and new.layout == old.layout and {new.op, old.op} != {"<=", ">="}:
        return True
    if new.strength != old.strength and not old.implicit:
        return False
    if isinstance(new.value, str) or isinstance(old.value, str):
        return _rules_out(new, old)
    if "!=" in (new.op, old.op):
        return False
    # A floor and a ceiling stand together while there is room between them.
    if {new.op, old.op} == {"<=", ">="}:
        return new.value < old.value if new.op == "<=" else new.value > old.value
    return True


def covers(field: str, value: str | None, condition: Condition) -> bool:
    """Whether the condition is among those that a field, or one value of it, names."""
    is_same = field == condition.field or any({field, condition.field} <= {*pair} for pair in (WHERE, TENURE_OF_FIELD))
    if field == "tenure" and value and value == TENURE_OF_FIELD.get(condition.field):
        # Not to buy is to have no price in mind.
        return value == "buy"
    is_same |= field in WHERE and condition.field == "distance_to_place"
    is_alike = field in WHERE and place_key(value or "") == place_key(str(condition.value))
    return is_same and (value is None or value.isdigit() or is_alike or value in (condition.value, condition.place))


def tenure_of(condition: Condition) -> str | None:
    """Whether the condition speaks of renting or of buying, if either."""
    if condition.field == "tenure" and condition.value in ("rent", "buy"):
        return str(condition.value) if condition.op == "=" else {"rent": "buy", "buy": "rent"}[str(condition.value)]
    return TENURE_OF_FIELD.get(condition.field)


def _rules_out(new: Condition, old: Condition) -> bool:
    field = fields()[new.field]
    if "!=" in (new.op, old.op):
        return False
    if isinstance(new.value, str) != isinstance(old.value, str):
        (low, high), (other_low, other_high) = _floors(new), _floors(old)
        return new.field == "room_placement" and (low > other_high or other_low > high)
    excluded = field.values[str(new.value)].excludes if new.value in field.values else ()
    several = new.field == "distance_to_place" or (field.kind == "feature" and not field.exclusive)
    return not several or old.value in excluded


def _floors(condition: Condition) -> tuple[float, float]:
    if isinstance(condition.value, int | float):
        return 0 if condition.op == "<=" else condition.value, 999 if condition.op == ">=" else condition.value
    return _FLOORS.get(str(condition.value), (0, 999))
