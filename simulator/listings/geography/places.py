"""Answers about places. Each is empty where the listings cannot tell."""

from collections.abc import Iterable
from functools import cache, cached_property
from itertools import pairwise
from math import inf

from simulator.domain.market import Market
from simulator.domain.places import Place
from simulator.listings.geography.railway import Railway, apart
from simulator.listings.geography.resemblance import Profiles
from simulator.listings.homes import Home
from simulator.listings.search.measures import distance_from
from simulator.listings.table import HomeTable

_SUGGESTIONS = 4
#: A route up to this many times as long as the shortest goes the same way.
_SIDE_BY_SIDE = 1.25
#: Halfway is no further from either end than this share of the whole way, give or take a kilometre.
_ABOUT_HALF = 0.7
#: A change of trains is as much trouble as this many kilometres more.
_CHANGE_KM = 1.5
#: Where there are no lines, a stop is this far at most.
_LONGEST_STOP_KM = 5


class Geography:
    def __init__(self, table: HomeTable, market: Market) -> None:
        self._table, self._market = table, market
        self._profiles = cache(lambda kind: Profiles(table, f"{kind}_1"))

    @cached_property
    def _railway(self) -> Railway:
        return Railway(self._table)

    def between(self, a: Place, b: Place, line: Place | None = None) -> list[Place]:
        """The stations from one to the other, both included, along this line or the most direct that they share."""
        a, b = self._station(a), self._station(b)
        lines = [own for own in self._railway.lines(a) if line in (None, own)]
        routes = [route for own in lines if (route := self._railway.routes(own, a).get(b))]
        if not routes:
            return []
        # Of lines that run side by side, the one that stops most often misses no station.
        shortest = min(map(_length, routes))
        return max((route for route in routes if _length(route) <= _SIDE_BY_SIDE * shortest), key=len)

    def halfway(self, a: Place, b: Place) -> list[Place]:
        """Stations with homes, those on a line to both ends first; areas, where the listings place no station."""
        a, b = self._station(a), self._station(b)
        if (whole := apart(a, b)) in (0, inf):
            return []
        candidates = self._located("station") or self._located("area")
        further = {place: max(apart(place, a), apart(place, b)) for place in candidates if place not in (a, b)}
        ends = [set(self._railway.lines(end)) for end in (a, b)]

        def trouble(place: Place) -> float:
            return further[place] + _CHANGE_KM * sum(lines.isdisjoint(self._railway.lines(place)) for lines in ends)

        near = [place for place, km in further.items() if km <= min(_ABOUT_HALF * whole + 1, whole)]
        return sorted(near, key=trouble)[:_SUGGESTIONS]

    def around(self, place: Place, stops: int = 2) -> list[Place]:
        """The place, then the stations within so many stops on its lines; or else the nearest places of its kind."""
        routes = [
            route
            for line in self._railway.lines(place)
            for route in self._railway.routes(line, place).values()
            if 1 < len(route) <= stops + 1
        ]
        others = [route[-1] for route in sorted(routes, key=lambda route: (len(route), _length(route)))]
        if not others and place.kind != "line":
            near = (other for other in self._located(place.kind) if apart(place, other) <= _LONGEST_STOP_KM * stops)
            others = sorted((other for other in near if other != place), key=lambda it: apart(place, it))[: 2 * stops]
        return list(dict.fromkeys([place, *others])) if others else []

    def like(self, place: Place) -> list[Place]:
        """Other places of its kind with a like level of rent, kind of homes and surroundings."""
        alike: list[Place] = [] if place.kind == "line" else self._profiles(place.kind).like(place)
        return alike[:_SUGGESTIONS]

    def direct_lines(self, home: Home, place: Place) -> list[Place] | None:
        """The lines from one of its stations to the place. None where the lines of either are not known."""
        there = self._railway.lines(self._station(place))
        here = [line for access in home.access for line in self._railway.lines(access.station)]
        return [line for line in here if line in there] if here and there else None

    def kilometres(self, home: Home, place: Place) -> float | None:
        """In a straight line."""
        distance = distance_from(place)
        return distance.of(home) if distance else None

    def _located(self, kind: str) -> list[Place]:
        return [place for place in self._profiles(kind).places if distance_from(place)]

    def _station(self, place: Place) -> Place:
        """Nakano is a ward and a station, and along a line it is the station."""
        return place if place.kind != "area" else self._market.places.named(place.ja, ("station",)) or place


def _length(route: Iterable[Place]) -> float:
    return sum(apart(*link) for link in pairwise(route))
