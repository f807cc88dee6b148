"""Numbers about a home, each worked out for the whole table by `sql` and for one home by `of`."""

import math
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from simulator.domain.market import Market
from simulator.domain.places import Place
from simulator.listings.costs import assumptions, move_in_costs
from simulator.listings.homes import Home
from simulator.listings.storage import STATIONS, WALKS, layout_rank

_KM_PER_DEGREE = 111.2
# A commute is the walk to the station, a wait, and a ride as the crow flies; or all on foot, where that is quicker.
_USUAL_WALK = 10
_WAIT = 6
_RIDING_MINUTES_PER_KM = 1.7
_WALKING_MINUTES_PER_KM = 16
_CYCLING_MINUTES_PER_KM = 5

#: The functions that queries call, defined on each connection.
MACROS = f"""
CREATE OR REPLACE TEMP MACRO hypotenuse(north, east) AS sqrt(north * north + east * east);
CREATE OR REPLACE TEMP MACRO km(latitude, longitude, north, east) AS
    {_KM_PER_DEGREE} * hypotenuse(latitude - north, (longitude - east) * cos(radians(north)));
CREATE OR REPLACE TEMP MACRO commute_minutes(walk, distance) AS ceil(least(
    coalesce(walk, {_USUAL_WALK}) + {_WAIT} + {_RIDING_MINUTES_PER_KM} * distance, {_WALKING_MINUTES_PER_KM} * distance
))"""


class Parameters(list[float | str]):
    """A query's values, which is the only way that they reach it."""

    def bind(self, value: float | str) -> str:
        if value not in self:
            self.append(value)
        return f"${self.index(value) + 1}"


class Measure(Protocol):
    def sql(self, parameters: Parameters) -> str: ...
    def of(self, home: Home) -> float | None: ...


@dataclass(frozen=True)
class Column:
    name: str

    def sql(self, parameters: Parameters) -> str:
        return self.name

    def of(self, home: Home) -> float | None:
        value: float | None = getattr(home, self.name)
        return value


class LayoutRank:
    def sql(self, parameters: Parameters) -> str:
        return "layout_rank"

    def of(self, home: Home) -> float | None:
        return layout_rank(home.layout) if home.layout else None


@dataclass(frozen=True)
class AvailableDay:
    first_day: date

    def sql(self, parameters: Parameters) -> str:
        return "available_day"

    def of(self, home: Home) -> float | None:
        return (date.fromisoformat(home.available_date) - self.first_day).days if home.available_date else None


@dataclass(frozen=True)
class Kilometres:
    """From a point, on a flat map, which is true enough across a city."""

    latitude: float
    longitude: float

    def sql(self, parameters: Parameters) -> str:
        return f"km(latitude, longitude, {parameters.bind(self.latitude)}, {parameters.bind(self.longitude)})"

    def of(self, home: Home | Place) -> float | None:
        if home.latitude is None or home.longitude is None:
            return None
        north = home.latitude - self.latitude
        east = (home.longitude - self.longitude) * math.cos(math.radians(self.latitude))
        return _KM_PER_DEGREE * math.sqrt(north * north + east * east)


@dataclass(frozen=True)
class CommuteMinutes:
    distance: Kilometres

    def sql(self, parameters: Parameters) -> str:
        return f"commute_minutes(station_walk, {self.distance.sql(parameters)})"

    def of(self, home: Home) -> int | None:
        if (km := self.distance.of(home)) is None:
            return None
        walk = _USUAL_WALK if home.station_walk is None else home.station_walk
        return math.ceil(min(walk + _WAIT + _RIDING_MINUTES_PER_KM * km, _WALKING_MINUTES_PER_KM * km))

    def by(self, means: str, home: Home) -> int | None:
        pace = _WALKING_MINUTES_PER_KM if means == "foot" else _CYCLING_MINUTES_PER_KM
        return None if (km := self.distance.of(home)) is None else math.ceil(pace * km)


def distance_from(place: Place | None) -> Kilometres | None:
    if place is None or place.latitude is None or place.longitude is None:
        return None
    return Kilometres(place.latitude, place.longitude)


@dataclass(frozen=True)
class WalkTo:
    """Minutes to one station, for the homes that list it."""

    station: Place

    def sql(self, parameters: Parameters) -> str:
        cases = (f"WHEN {station} THEN {walk}" for station, walk in zip(STATIONS, WALKS, strict=True))
        return f"CASE {parameters.bind(self.station.ja)} {' '.join(cases)} END"

    def of(self, home: Home) -> int | None:
        return next((access.walk for access in home.access if access.station == self.station), None)


@dataclass(frozen=True)
class RentWithFee:
    #: Whether a home with no stated fee is measured by its rent, which is the least that it can cost.
    at_least: bool = False

    def sql(self, parameters: Parameters) -> str:
        return f"(rent + {'coalesce(fee, 0)' if self.at_least else 'fee'})"

    def of(self, home: Home) -> float | None:
        fee = (home.fee or 0) if self.at_least else home.fee
        return None if home.rent is None or fee is None else home.rent + fee


@dataclass(frozen=True)
class UpfrontCost:
    """The sum of `move_in_costs`. It is unknown if any of them is, apart from the fee, which is small."""

    market: Market

    def sql(self, parameters: Parameters) -> str:
        monthly = RentWithFee(at_least=True).sql(parameters)
        if not self.market.in_japan:
            return f"({monthly} + deposit + coalesce(key_money, 0))"
        customs, bind = assumptions().japan, parameters.bind
        return (
            f"CASE WHEN rent IS NULL THEN price * {bind(customs.purchase_share)} "
            f"ELSE {monthly} * {bind(1 + customs.guarantee_months)} + rent * {bind(customs.agency_fee_months)} "
            f"+ deposit + key_money + {bind(customs.insurance + customs.lock_change)} END"
        )

    def of(self, home: Home) -> float | None:
        costs = move_in_costs(home, self.market)
        known = costs and all(cost.amount is not None for cost in costs if cost.name != "fee")
        return sum(cost.amount or 0 for cost in costs) if known else None
