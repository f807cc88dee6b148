"""A home, as the database gives it."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple

from simulator.domain.fields import fields
from simulator.domain.places import Place

#: A home's features are one character each, in the order of `feature_positions`.
YES, NO, UNKNOWN = b"yn?"
_MEANINGS = {"y": True, "n": False}
_PLAIN_KEYS = """id name tenure rent price fee currency floor_plan layout floor_area bathrooms building_age floor storeys
    available_date station_walk deposit key_money address link contact"""


@cache
def feature_positions() -> dict[str, int]:
    """Every feature, as `field=value`."""
    names = (f"{name}={value}" for name, field in fields().items() for value in field.values)
    return {name: position for position, name in enumerate(names)}


class Access(NamedTuple):
    station: Place
    line: Place | None
    #: Minutes on foot. None where the listing gives none, or gives a bus ride.
    walk: int | None


@dataclass(frozen=True, slots=True)
class Home:
    """Whatever the listing does not state is None."""

    id: int
    name: str | None = None
    rent: float | None = None
    price: float | None = None
    #: The monthly management fee.
    fee: float | None = None
    currency: str | None = None
    #: Bedrooms. Some markets count halves.
    floor_plan: float | None = None
    layout: str | None = None
    #: Square metres.
    floor_area: float | None = None
    bathrooms: float | None = None
    building_age: int | None = None
    floor: int | None = None
    storeys: int | None = None
    available_date: str | None = None
    station_walk: int | None = None
    latitude: float | None = None
    longitude: float | None = None
    #: The ward, city or neighbourhood that it is known by, then the others that it lies in.
    areas: tuple[Place, ...] = ()
    #: Nearest first. A station comes once for each of its lines.
    access: tuple[Access, ...] = ()
    features: str = ""
    #: Amounts, which are 0 where there is none to pay.
    deposit: float | None = None
    key_money: float | None = None
    address: str | None = None
    #: The listing's page, and whom to ask about it.
    link: str | None = None
    contact: str | None = None

    @property
    def area(self) -> Place | None:
        return self.areas[0] if self.areas else None

    @property
    def tenure(self) -> Literal["rent", "buy"] | None:
        return "rent" if self.has("tenure", "rent") else "buy" if self.has("tenure", "buy") else None

    def has(self, field: str, value: str) -> bool | None:
        position = feature_positions().get(f"{field}={value}", len(self.features))
        return _MEANINGS.get(self.features[position : position + 1])

    def as_json(self) -> dict[str, Any]:
        """Keyed by field name. A field of features maps each of its values to true, false or null."""
        keys: dict[str, Any] = {name: getattr(self, name) for name in _PLAIN_KEYS.split()}
        routes = [
            {"station": station.ja, "line": line.ja if line else None, "walk": walk}
            for station, line, walk in self.access
        ]
        keys |= {
            "area": self.area.ja if self.area else None,
            "nearest_station": routes[0]["station"] if routes else None,
            "railway_line": routes[0]["line"] if routes else None,
            "access": routes,
        }
        for name, field in fields().items():
            if field.values and name not in keys:
                values = {value: self.has(name, value) for value in field.values}
                keys[name] = values if any(state is not None for state in values.values()) else None
        return keys
