"""Which stations follow which along each line."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import pairwise

from simulator.domain.places import Place
from simulator.listings.demo.tokyo import tokyo
from simulator.listings.search.measures import distance_from
from simulator.listings.storage import LINES, STATIONS
from simulator.listings.table import HomeTable

#: Each station's neighbours.
Track = dict[Place, list[Place]]
_MOST_STATIONS = 300


def apart(one: Place, other: Place) -> float:
    """Kilometres, or infinity where either has no coordinates."""
    distance = distance_from(one)
    km = distance.of(other) if distance else None
    return float("inf") if km is None else km


class Railway:
    """Tokyo's lines run as tokyo.toml says. Other stations are put in order by where their homes lie."""

    def __init__(self, table: HomeTable) -> None:
        places = set(table.header.places)
        known: dict[tuple[str, str], Place] = {
            (place.kind, place.en): place for place in tokyo().places() if place in places
        }
        self._stations: dict[Place, set[Place]] = defaultdict(set)
        self._tracks: dict[Place, Track] = {}
        self._known_links: dict[Place, list[tuple[Place, Place]]] = {}
        for name, entry in tokyo().lines.items():
            if line := known.get(("line", name)):
                runs = [[known[key] for stop in run if (key := ("station", stop)) in known] for run in entry.runs()]
                self._known_links[line] = [link for run in runs for link in pairwise(run)]
                self._stations[line].update(*runs)
        pairs = (f"SELECT DISTINCT {line}, {station} FROM homes" for line, station in zip(LINES, STATIONS, strict=True))
        for line_name, station_name in [] if table.header.fictional else table.run(" UNION ".join(pairs)):
            if line_name and station_name:
                self._stations[table.place("line", line_name)].add(table.place("station", station_name))

    def lines(self, station: Place) -> list[Place]:
        return sorted((line for line, stops in self._stations.items() if station in stops), key=lambda line: line.ja)

    def routes(self, line: Place, start: Place) -> dict[Place, list[Place]]:
        """The way with the fewest stops to each station of the line, nearest first."""
        if line not in self._tracks:
            self._tracks[line] = _track(self._known_links.get(line, []), self._stations[line])
        track = self._tracks[line]
        reached = [start] if start in track else []
        routes = {station: [station] for station in reached}
        for station in reached:
            for neighbour in track[station]:
                if neighbour not in routes:
                    routes[neighbour] = [*routes[station], neighbour]
                    reached.append(neighbour)
        return routes


def _track(known: Iterable[tuple[Place, Place]], stations: Collection[Place]) -> Track:
    """The known links, with each other station that has coordinates put in where it adds the least rail."""
    links = list(known)
    placed = dict.fromkeys(station for link in links for station in link)
    loose = sorted((stop for stop in stations if stop not in placed and distance_from(stop)), key=lambda stop: stop.ja)
    for station in loose if len(loose) <= _MOST_STATIONS else ():
        if placed:
            _insert(station, links, placed)
        placed[station] = None
    track: Track = defaultdict(list)
    for one, other in links:
        track[one].append(other)
        track[other].append(one)
    return dict(track)


def _insert(station: Place, links: list[tuple[Place, Place]], placed: Collection[Place]) -> None:
    def detour(link: tuple[Place, Place]) -> float:
        return apart(link[0], station) + apart(station, link[1]) - apart(*link)

    nearest = min(placed, key=lambda other: apart(station, other))
    split = min(links, key=detour, default=None)
    if split and detour(split) < apart(station, nearest):
        links.remove(split)
        links += [(split[0], station), (station, split[1])]
    else:
        links.append((nearest, station))
