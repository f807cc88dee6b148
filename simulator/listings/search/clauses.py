"""What a condition asks of a home. Search, ranking and `meets` all take their meaning from here."""

import math
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from simulator.conditions import Condition
from simulator.domain.fields import fields
from simulator.domain.places import KINDS_OF_FIELD, Place
from simulator.language.quantities import layouts
from simulator.listings.search.measures import (
    AvailableDay,
    Column,
    CommuteMinutes,
    Kilometres,
    LayoutRank,
    Measure,
    RentWithFee,
    UpfrontCost,
    WalkTo,
    distance_from,
)
from simulator.listings.search.predicates import At, Compare, Comparison, Has, Joined, Not, Predicate
from simulator.listings.storage import COLUMN_OF_FIELD, Header, layout_rank

NEAR_KM = 3
TENURE_OF_FIELD = {"rent": "rent", "price": "buy"}
#: Nobody wants exactly ten minutes or exactly 80,000: `=` on these fields is the bound that people mean.
_USUAL_BOUND: dict[str, Comparison] = {
    **dict.fromkeys(("rent", "price", "station_walk", "commute", "building_age", "available_date"), "<="),
    **dict.fromkeys(("floor_area", "bathroom"), ">="),
}


class Clause(NamedTuple):
    """One condition, or several alternatives."""

    conditions: tuple[Condition, ...]
    predicate: Predicate

    @property
    def filters(self) -> bool:
        return all(condition.strength == "must" for condition in self.conditions)


class ClauseMaker:
    def __init__(self, header: Header) -> None:
        self._header = header
        self.market = header.market()

    @property
    def first_day(self) -> date:
        return self._header.first_day or date.today()

    def clauses(self, conditions: Sequence[Condition]) -> list[Clause]:
        """The conditions that can be searched by, with alternatives gathered."""
        groups: dict[object, list[tuple[Condition, Predicate]]] = {}
        for index, condition in enumerate(conditions):
            if predicate := self.predicate(condition):
                # "Not Adachi or Kita" excludes both, so exclusions are never alternatives.
                alone = condition.group is None or condition.op == "!="
                key = index if alone else (condition.group, condition.strength)
                groups.setdefault(key, []).append((condition, predicate))
        return [
            Clause(tuple(condition for condition, _ in group), Joined("OR", (predicate for _, predicate in group)))
            for group in groups.values()
        ]

    def predicate(self, condition: Condition) -> Predicate | None:
        """None where these listings cannot answer."""
        if condition.value is None or condition.currency not in (None, self.market.currency):
            return None
        predicate = self._positive(condition)
        if predicate and condition.op == "!=":
            predicate = Not(predicate)
        if predicate and (tenure := TENURE_OF_FIELD.get(condition.field)):
            return Joined("AND", (Has("tenure", tenure), predicate))
        return predicate

    def limit(self, condition: Condition) -> Compare | None:
        """The condition as a number that some measure of a home is compared with, if it is that."""
        field = condition.field
        value = self._day(condition.value) if field == "available_date" else condition.value
        measure = self.measure(field, condition.place)
        if measure and field == "rent" and condition.with_fees:
            measure = RentWithFee(at_least=True)
        if measure is None or not isinstance(value, int | float) or not math.isfinite(value) or abs(value) > 1e15:
            return None
        if condition.op == "!=":
            return Compare(measure, "=", value)
        return Compare(measure, _USUAL_BOUND.get(field, "=") if condition.op == "=" else condition.op, value)

    def measure(self, field: str, place: str | None = None) -> Measure | None:
        """The field as a number. None where it is none, or no home states it."""
        if field == "upfront_cost":
            return UpfrontCost(self.market)
        if COLUMN_OF_FIELD.get(field) not in self._header.stated or fields()[field].kind == "place":
            return None
        if field == "available_date":
            return AvailableDay(self.first_day)
        if field == "commute":
            return self.commute(place or "")
        if field == "station_walk" and place:
            station = self.market.places.named(place, ("station",))
            return WalkTo(station) if station else None
        return Column(COLUMN_OF_FIELD[field])

    def place(self, condition: Condition) -> Place | None:
        name = condition.place if condition.field == "commute" else condition.value
        kinds = KINDS_OF_FIELD.get(condition.field)
        return self.market.places.named(name, kinds) if kinds and isinstance(name, str) else None

    def commute(self, name: str) -> CommuteMinutes | None:
        distance = self.distance(self.market.places.named(name, KINDS_OF_FIELD["commute"]))
        return CommuteMinutes(distance) if distance else None

    def distance(self, place: Place | None) -> Kilometres | None:
        return distance_from(place) if "latitude" in self._header.stated else None

    def _positive(self, condition: Condition) -> Predicate | None:
        field, value = condition.field, condition.value
        if isinstance(value, str) and f"{field}={value}" in self.market.searchable:
            return Has(field, value)
        if field != "commute" and (place := self.place(condition)):
            distance = self.distance(place) if field == "distance_to_place" else None
            return Compare(distance, "<=", NEAR_KM) if distance else At(place)
        limit = self.limit(condition)
        if limit is None:
            return None
        if isinstance(limit.measure, WalkTo):
            # A home that lists only other stations is further from this one than anyone would walk.
            listed = At(limit.measure.station)
            return Joined("OR", (Not(listed), limit)) if limit.op == ">=" else Joined("AND", (listed, limit))
        if isinstance(limit.measure, RentWithFee):
            # Where the fee is unstated, the rent alone can still be too much, or enough.
            exact = Compare(RentWithFee(), limit.op, limit.value)
            if limit.op == ">=":
                return Joined("OR", (Compare(Column("rent"), ">=", limit.value), exact))
            return Joined("AND", (Compare(Column("rent"), "<=", limit.value), exact))
        return self._plan(condition, limit) if field == "floor_plan" else limit

    def _plan(self, condition: Condition, limit: Compare) -> Predicate:
        named = layouts(condition.layout or "")
        if named and not condition.implicit and "layout_rank" in self._header.stated:
            by_layout = Compare(LayoutRank(), limit.op, layout_rank(named[0].name))
            return Joined("AND", (limit, by_layout))
        if condition.op != "=":
            return limit
        # A guess at bedrooms is loose: someone alone may like a studio, and a family a spare room.
        # A home with a bedroom and a half has one bedroom.
        bedrooms = limit.value
        fewest, most = (
            ((0, 1) if bedrooms <= 1 else (bedrooms, bedrooms + 1)) if condition.implicit else (bedrooms,) * 2
        )
        return Joined("AND", (Compare(limit.measure, ">=", fewest), Compare(limit.measure, "<=", most + 0.5)))

    def _day(self, value: object) -> int | None:
        try:
            # A home that is empty now suits any earlier date too.
            return (max(date.fromisoformat(str(value)), date.today()) - self.first_day).days
        except ValueError:
            return None
