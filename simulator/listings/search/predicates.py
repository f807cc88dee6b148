"""Questions about a home, each with three answers: yes, no, and not stated (NULL in SQL, None in Python).

Each is put to the whole table by `sql` and to one home by `holds`, which is a thousand times quicker than a query.
"""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Protocol

from simulator.domain.places import Place
from simulator.listings.homes import Home
from simulator.listings.search.measures import Measure, Parameters
from simulator.listings.storage import AREAS, LINES, STATIONS, feature_column

Comparison = Literal["=", "<=", ">="]
_OPERATORS = {"=": operator.eq, "<=": operator.le, ">=": operator.ge}


class Predicate(Protocol):
    def sql(self, parameters: Parameters) -> str: ...
    def holds(self, home: Home) -> bool | None: ...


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
