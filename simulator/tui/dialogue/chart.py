"""The map's geometry: what to show, how full each square is, and where the labels go. A cell holds two squares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil, cos, floor, log, radians, sqrt
from typing import Literal, NamedTuple

from rich.cells import cell_len

from simulator.domain.places import KINDS_OF_FIELD, Place
from simulator.language.text import printable
from simulator.listings.geography.density import Box, Square
from simulator.listings.homes import Home
from simulator.tui.dialogue.scene import Scene

#: A square's shade is 0 without homes, 1 where none of them matches, and from there up to this by how many do.
DEEPEST = 6
_KM_PER_DEGREE = 111.2
#: The map closes in by steps, so that it holds still while the matches only thin out.
_ZOOM_STEP = 1.25
_MARGIN, _LEAST_KM, _STATIONS_WITHIN_KM = 1.15, 6.0, 16
_CELLS_A_NAME = 130
_SCALES_KM = (0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)

LabelKind = Literal["pick", "work", "place"]


class Label(NamedTuple):
    x: int
    y: int
    text: str
    kind: LabelKind


@dataclass
class Chart:
    box: Box
    columns: int
    lines: int
    shades: dict[tuple[int, int], int] = field(default_factory=dict)
    labels: list[Label] = field(default_factory=list)

    @property
    def scale(self) -> str:
        """A bar, and the distance that it spans."""
        cell = _kilometres(self.box)[0] / self.columns
        km = max((km for km in _SCALES_KM if km / cell <= 8), default=_SCALES_KM[0])
        return f"├{'─' * min(round(km / cell) - 1, 8)}┤ {km:g} km"

    def cell_of(self, spot: Home | Place) -> tuple[int, int] | None:
        if spot.latitude is None or spot.longitude is None:
            return None
        south, west, north, east = self.box
        x = floor((spot.longitude - west) / (east - west) * self.columns)
        y = floor((north - spot.latitude) / (north - south) * self.lines)
        return (x, y) if 0 <= x < self.columns and 0 <= y < self.lines else None

    def pin(self, spot: Home | Place, text: str, kind: LabelKind) -> bool:
        """A place's name goes on the spot if there is room around it. Other labels step aside until they fit."""
        if (cell := self.cell_of(spot)) is None or (size := cell_len(text)) > self.columns:
            return False
        left, gap = cell[0] - (0 if kind == "work" else size // 2), 2 * (kind == "place")
        moves = [(0, 0)] if gap else [(dx, dy) for dx in range(-size - 3, size + 4) for dy in range(-2, 3)]
        for dx, dy in sorted(moves, key=lambda move: abs(move[0]) + 2 * abs(move[1])):
            x, y = left + dx, cell[1] + dy
            near = (other for other in self.labels if abs(other.y - y) <= gap // 2)
            is_free = all(x >= other.x + cell_len(other.text) + gap or x + size + gap <= other.x for other in near)
            if is_free and 0 <= x <= self.columns - size and 0 <= y < self.lines:
                self.labels.append(Label(x, y, text, kind))
                return True
        return False


def chart(scene: Scene, columns: int, lines: int) -> Chart | None:
    """None where the listings have no coordinates."""
    listings, state, language = scene.listings, scene.state, scene.say.language
    if (whole := listings.density.extent()) is None:
        return None
    picks, works = scene.picks, workplaces(scene)
    matching = listings.density.extent(state.conditions, state.rejected) or whole
    drawn = Chart(_framed(matching, [*picks, *works], whole, columns, 2 * lines), columns, lines)
    counted = listings.density.squares(state.conditions, state.rejected, drawn.box, columns, 2 * lines)
    drawn.shades = dict(_shades(counted))
    for number, home in enumerate(picks, 1):
        drawn.pin(home, f" {number} ", "pick")
    for place in works:
        drawn.pin(place, f"◆{printable(place.name(language))}", "work")
    names, named = columns * lines // _CELLS_A_NAME + 2, {place.ja for place in works}
    for place in _landmarks(drawn, counted, listings.market.places.places):
        if names and place.ja not in named:
            names -= drawn.pin(place, printable(place.name(language)), "place")
    return drawn


def workplaces(scene: Scene) -> list[Place]:
    state, places = scene.state, scene.listings.market.places
    names = [fact.place for fact in state.facts] + [c.place for c in state.conditions if c.field == "commute"]
    found = (places.named(name, KINDS_OF_FIELD["commute"]) for name in names if name)
    return [place for place in dict.fromkeys(found) if place and place.latitude is not None]


def _around(box: Box, spots: Sequence[Home | Place]) -> Box:
    for spot in spots:
        if (north := spot.latitude) is not None and (east := spot.longitude) is not None:
            box = Box(min(box.south, north), min(box.west, east), max(box.north, north), max(box.east, east))
    return box


def _kilometres(box: Box) -> tuple[float, float]:
    """Across, and down."""
    return (box.east - box.west) * _km_per_degree_east(box), (box.north - box.south) * _KM_PER_DEGREE


def _km_per_degree_east(box: Box) -> float:
    return _KM_PER_DEGREE * max(cos(radians((box.north + box.south) / 2)), 0.01)


def _framed(matching: Box, spots: Sequence[Home | Place], whole: Box, columns: int, rows: int) -> Box:
    """A box of the grid's shape around the matches and the spots, at a whole number of steps from the widest."""

    def km_a_square(box: Box) -> float:
        across, down = (max(km, _LEAST_KM) for km in _kilometres(box))
        return max(across / columns, down / rows)

    # The matches may be a little more spread out than all homes are, which is no reason to draw back.
    wanted = _around(min(matching, whole, key=km_a_square), spots)
    # Rounded, so that a box a hair larger than the whole does not count as the next step up.
    steps = floor(round(log(km_a_square(whole) / km_a_square(wanted), _ZOOM_STEP), 1))
    km = _MARGIN * km_a_square(whole) / _ZOOM_STEP**steps
    north, east = (wanted.north + wanted.south) / 2, (wanted.east + wanted.west) / 2
    down, across = km * rows / 2 / _KM_PER_DEGREE, km * columns / 2 / _km_per_degree_east(wanted)
    return Box(north - down, east - across, north + down, east + across)


def _shades(counted: Sequence[Square]) -> Iterator[tuple[tuple[int, int], int]]:
    # Against all homes alone the last matches would be too faint, and against the matches alone none would fade.
    full = sqrt(max((s.homes for s in counted), default=1) * max((s.matches for s in counted), default=1)) or 1
    for square in counted:
        yield (square.column, square.row), min(1 + ceil((DEEPEST - 1) * sqrt(square.matches / full)), DEEPEST)


def _landmarks(drawn: Chart, counted: Sequence[Square], places: Sequence[Place]) -> list[Place]:
    """Areas or, from close by, stations: those with the most matches around them first."""
    kind = "station" if _kilometres(drawn.box)[0] <= _STATIONS_WITHIN_KM else "area"
    weights = {(square.column, square.row): square.matches + square.homes / 100 for square in counted}
    around = {}
    for place in [place for place in places if place.kind == kind] or places:
        if cell := drawn.cell_of(place):
            x, y = cell
            around[place] = sum(weights.get((x + dx, 2 * y + dy), 0) for dx in (-1, 0, 1) for dy in (-1, 0, 1, 2))
    return sorted(filter(around.__getitem__, around), key=lambda place: -around[place])
