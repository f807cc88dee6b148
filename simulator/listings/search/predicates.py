"""Questions about a home, each with three answers: yes, no, and not stated (NULL in SQL, None in Python).

Each is put to the whole table by `sql` and to one home by `holds`, which is a thousand times quicker than a query.
"""

import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal, Protocol

from simulator.domain.places import Place
from simulator.listings.homes import Home
from simulator.listings.storage import AREAS, LINES, STATIONS, feature_column, layout_rank

Comparison = Literal["=", "<=", ">="]
_OPERATORS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge}

_KM_PER_DEGREE = 111.2
# A commute is the walk to the station, a wait, and a ride as the crow flies; or all on foot, where that is quicker.
_USUAL_WALK = 10
_WAIT = 6
_RIDING_MINUTES_PER_KM = 1.7
_WALKING_MINUTES_PER_KM = 16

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


class Predicate(Protocol):
    def sql(self, parameters: Parameters) -> str: ...
    def holds(self, home: Home) -> bool | None: ...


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

    def of(self, home: Home) -> float | None:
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


@dataclass(frozen=True)
class Compare:
    measure: Measure
    op: Comparison
    value: float

    def sql(self, parameters: Parameters) -> str:
        return f"{self.measure.sql(parameters)} {self.op} {parameters.bind(self.value)}"

    def holds(self, home: Home) -> bool | None:
        measured = self.measure.of(home)
        return None if measured is None else _OPERATORS[self.op](measured, self.value)


@dataclass(frozen=True)
class Has:
    field: str
    value: str

    def sql(self, parameters: Parameters) -> str:
        return feature_column(f"{self.field}={self.value}")

    def holds(self, home: Home) -> bool | None:
        return home.has(self.field, self.value)


@dataclass(frozen=True)
class At:
    """In the area, by the station or on the line."""

    place: Place

    def sql(self, parameters: Parameters) -> str:
        columns = {"area": AREAS, "station": STATIONS, "line": LINES}[self.place.kind]
        return f"{parameters.bind(self.place.ja)} IN ({', '.join(columns)})"

    def holds(self, home: Home) -> bool | None:
        kind = self.place.kind
        places = home.areas if kind == "area" else [getattr(access, kind) for access in home.access]
        return True if self.place in places else False if places and places[0] else None


@dataclass(frozen=True)
class Not:
    inner: Predicate

    def sql(self, parameters: Parameters) -> str:
        return f"NOT ({self.inner.sql(parameters)})"

    def holds(self, home: Home) -> bool | None:
        held = self.inner.holds(home)
        return None if held is None else not held


class Joined:
    def __init__(self, joint: Literal["AND", "OR"], parts: Iterable[Predicate]) -> None:
        self.joint, self.parts = joint, tuple(parts)

    def sql(self, parameters: Parameters) -> str:
        parts = [part.sql(parameters) for part in self.parts]
        return parts[0] if len(parts) == 1 else f"({f' {self.joint} '.join(parts)})"

    def holds(self, home: Home) -> bool | None:
        decisive = self.joint == "OR"
        held = {part.holds(home) for part in self.parts}
        return decisive if decisive in held else None if None in held else not decisive
