"""Real Tokyo: its wards and cities, stations and lines, in both scripts."""

from functools import cache
from statistics import fmean
from typing import Literal

import msgspec

from simulator.domain.places import Place
from simulator.paths import bundled


class District(msgspec.Struct, frozen=True):
    ja: str
    zone: Literal["central", "inner", "suburban"]
    studio_rent: int
    terrain: Literal["lowland", "hills", "plateau"]
    #: Each station's Japanese name, latitude and longitude.
    stations: dict[str, tuple[str, float, float]]


class Line(msgspec.Struct, frozen=True):
    ja: str
    stations: str
    aliases: tuple[str, ...] = ()
    branches: tuple[str, ...] = ()

    def runs(self) -> list[list[str]]:
        """The main line and each branch, in order."""
        return [run.split() for run in (self.stations, *self.branches)]

    def stops(self) -> list[str]:
        return list(dict.fromkeys(stop for run in self.runs() for stop in run))


class Tokyo(msgspec.Struct, frozen=True):
    regions: dict[Literal["whole", "wards", "west"], Place]
    aliases: dict[str, tuple[str, ...]]
    seaside: str
    destinations: dict[str, tuple[str, float, float]]
    districts: dict[str, District]
    lines: dict[str, Line]

    def regions_of(self, district: District) -> tuple[Place, Place]:
        return self.regions["wards" if district.ja.endswith("区") else "west"], self.regions["whole"]

    def places(self) -> tuple[Place, ...]:
        places = list(self.regions.values())
        places += [Place("destination", en, ja, (), *point) for en, (ja, *point) in self.destinations.items()]
        for name, district in self.districts.items():
            _, latitudes, longitudes = zip(*district.stations.values(), strict=True)
            places.append(Place("area", name, district.ja, (), round(fmean(latitudes), 3), round(fmean(longitudes), 3)))
            places += [
                Place("station", en, ja, self.aliases.get(en, ()), latitude, longitude)
                for en, (ja, latitude, longitude) in district.stations.items()
            ]
        return (*places, *(Place("line", name, line.ja, line.aliases) for name, line in self.lines.items()))


@cache
def tokyo() -> Tokyo:
    return msgspec.toml.decode(bundled("tokyo.toml").read_bytes(), type=Tokyo)
