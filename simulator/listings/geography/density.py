"""Where homes lie, counted on a grid, so that a map of a million costs no more to draw than one of a hundred."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from simulator.conditions import Condition
from simulator.listings.search.clauses import ClauseMaker
from simulator.listings.search.measures import Parameters
from simulator.listings.search.queries import filters
from simulator.listings.table import HomeTable

#: This share of the homes may lie beyond each edge, so that one wrong coordinate does not shrink the rest to a dot.
_STRAYS = 0.01
_PLACED = "latitude IS NOT NULL AND longitude IS NOT NULL"


class Box(NamedTuple):
    south: float
    west: float
    north: float
    east: float


class Square(NamedTuple):
    """Counted from the north-west."""

    column: int
    row: int
    homes: int
    matches: int


class Density:
    def __init__(self, table: HomeTable, maker: ClauseMaker) -> None:
        self._table, self._maker = table, maker

    def extent(self, conditions: Sequence[Condition] = (), without: Collection[int] = ()) -> Box | None:
        """What holds nearly all the matches. None where none has coordinates."""
        parameters, ends = Parameters(), [_STRAYS, 1 - _STRAYS]
        sql = f"""SELECT quantile_disc(latitude, {ends}), quantile_disc(longitude, {ends}) FROM homes
            WHERE {_PLACED} AND {filters(self._maker.clauses(conditions), parameters, without)}"""
        [(latitudes, longitudes)] = self._table.rows(sql, parameters)
        return Box(latitudes[0], longitudes[0], latitudes[1], longitudes[1]) if latitudes else None

    def squares(
        self, conditions: Sequence[Condition], without: Collection[int], box: Box, columns: int, rows: int
    ) -> list[Square]:
        """Those of the box that hold any home."""
        parameters = Parameters()
        matching = filters(self._maker.clauses(conditions), parameters, without)
        south, west, north, east = map(parameters.bind, box)
        sql = f"""SELECT floor((longitude - {west}) / ({east} - {west}) * {columns:d})::INTEGER AS x,
                floor(({north} - latitude) / ({north} - {south}) * {rows:d})::INTEGER AS y, count(*), count_if({matching})
            FROM homes WHERE latitude > {south} AND latitude <= {north} AND longitude >= {west} AND longitude < {east}
            GROUP BY x, y"""
        return [Square(*row) for row in self._table.rows(sql, parameters)]
