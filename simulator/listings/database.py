"""Searching homes."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import Any

from simulator.conditions import Condition
from simulator.domain.market import Market
from simulator.domain.places import Place, PlaceKind
from simulator.listings.demo.cache import demo_header, demo_path
from simulator.listings.homes import Access, Home
from simulator.listings.search import narrowing, relaxing
from simulator.listings.search.clauses import Clause, ClauseMaker
from simulator.listings.search.predicates import MACROS, Parameters
from simulator.listings.search.queries import filters, ranking
from simulator.listings.search.relaxing import Relaxation
from simulator.listings.storage import AREAS, COLUMNS, LINES, NUMBERS, STATIONS, WALKS, open_current

__all__ = ["Listings", "Relaxation", "Results", "open_listings", "read_market"]

_HOME_COLUMNS = ("id", "features", *COLUMNS)
_REMEMBERED_HOMES = 2000
_REMEMBERED_QUERIES = 64
_MOST_RELAXATIONS = 3
#: Homes that need this little more than the nearest miss are let in with it, so that a change is worth making.
_NEARLY_AS_NEAR = 0.1


@dataclass(frozen=True)
class Results:
    count: int
    #: The best of them, best first.
    homes: list[Home]
    sql: str
    #: The values of $1, $2 and so on.
    parameters: tuple[float | str, ...]


class Listings:
    """A database of homes, open for reading. Threads may share one; each process opens its own."""

    def __init__(self, path: Path) -> None:
        self._connection, header = open_current(path)
        self._connection.execute(MACROS)
        self._lock = Lock()
        # Many turns change no condition, and so ask what the last one did.
        self._remembered = lru_cache(_REMEMBERED_QUERIES)(self._run)
        self._maker = ClauseMaker(header)
        self._places = {(place.kind, place.ja): place for place in header.places}
        self._read: dict[int, Home] = {}
        self.market = self._maker.market
        self.size = self.count(())

    def close(self) -> None:
        self._connection.close()

    def search(self, conditions: Sequence[Condition], *, limit: int = 20, without: Collection[int] = ()) -> Results:
        """The homes that miss no `must` condition. Conditions that cannot be searched by are skipped."""
        clauses, parameters = self._maker.clauses(conditions), Parameters()
        sql = (
            f"SELECT id FROM homes\nWHERE {filters(clauses, parameters, without)}\n"
            f"ORDER BY {ranking(clauses, self._maker, parameters)}\nLIMIT {max(0, min(limit, self.size)):d}"
        )
        # Counting is cheaper than ranking, and the turns that find nothing have the most left to do.
        count = self.count(conditions, without=without)
        ids = [home for (home,) in self._rows(sql, parameters)] if count else []
        return Results(count, self._homes(ids), sql, tuple(parameters))

    def best(self, limit: int) -> Iterator[Home]:
        """Homes in order of merit, read a page at a time so that there may be any number."""
        ids = [home for (home,) in self._run("SELECT id FROM homes ORDER BY merit DESC, id")[:limit]]
        for start in range(0, len(ids), _REMEMBERED_HOMES):
            yield from self._homes(ids[start : start + _REMEMBERED_HOMES])

    def count(self, conditions: Sequence[Condition], *, without: Collection[int] = ()) -> int:
        return self._matching(conditions, without)[0]

    def home(self, id: int) -> Home:
        """Raises KeyError if there is no such home."""
        return self._homes([id])[0]

    def can_search(self, condition: Condition) -> bool:
        return self._maker.predicate(condition) is not None

    def meets(self, home: Home, condition: Condition) -> bool | None:
        """None where the listing does not say."""
        predicate = self._maker.predicate(condition)
        return predicate.holds(home) if predicate else None

    def commute_minutes(self, home: Home, place: str) -> int | None:
        """An estimate from coordinates, door to station."""
        commute = self._maker.commute(place)
        return commute.of(home) if commute else None

    def relaxations(self, conditions: Sequence[Condition], *, without: Collection[int] = ()) -> Iterator[Relaxation]:
        """Up to three ways to get homes by changing the fewest conditions, the smallest change first.

        Each is worked out only when it is asked for.
        """
        clauses = [clause for clause in self._maker.clauses(conditions) if clause.filters]
        for missed, homes in islice(self._near_misses(clauses, without), _MOST_RELAXATIONS):
            changes = tuple(change for clause in missed for change in relaxing.changes(clause, homes, self._maker))
            if count := self.count(Relaxation(changes, 0).applied(conditions), without=without):
                yield Relaxation(changes, count)

    def narrowing(self, conditions: Sequence[Condition], fields: Sequence[str]) -> dict[str, float]:
        """For each field, from 0 to 1, how far asking about it would split the homes that remain."""
        columns = ", ".join(["features", *(narrowing.BANDS[field] for field in fields if field in narrowing.BANDS)])
        _, sample = self._matching(conditions)
        return narrowing.splits(self._rows(_by_id(columns, sample)) if sample else [], fields)

    def typical_costs(self, conditions: Sequence[Condition]) -> list[tuple[Place, int]]:
        """The median rent in each area, cheapest first; the median price where the homes are all for sale."""
        parameters = Parameters()
        rows = self._rows(
            f"""SELECT area_1, median(rent), count(rent), median(price), count(price) FROM homes
            WHERE area_1 IS NOT NULL AND {filters(self._maker.clauses(conditions), parameters)} GROUP BY area_1""",
            parameters,
        )
        rents = [(rent, area, count) for area, rent, count, _, _ in rows if count]
        costs = rents or [(price, area, count) for area, _, _, price, count in rows if count]
        # One home says little about an area.
        costs = [cost for cost in costs if cost[2] >= 3] or costs
        return [(self._place("area", area), round(cost)) for cost, area, _ in sorted(costs)]

    def _matching(self, conditions: Sequence[Condition], without: Collection[int] = ()) -> tuple[int, list[int]]:
        """How many homes pass, and a sample of them, which costs little more and saves narrowing a pass of its own."""
        parameters = Parameters()
        where = filters(self._maker.clauses(conditions), parameters, without)
        sql = f"SELECT count(*), arg_min(id, hash(id), {narrowing.SAMPLE}) FROM homes WHERE {where}"
        [(count, sample)] = self._rows(sql, parameters)
        return count, sample or []

    def _near_misses(
        self, clauses: Sequence[Clause], without: Collection[int]
    ) -> Iterator[tuple[list[Clause], list[Home]]]:
        """Each of the smallest sets of clauses that homes miss, with the homes that miss it most narrowly."""
        tried: list[list[Clause]] = []
        among = relaxing.same_tenure(clauses)
        while clauses:
            parameters = Parameters()
            where = f"{filters((), parameters, without)} AND {among}"
            rows = self._rows(relaxing.nearest(clauses, tried, self._maker, parameters, where), parameters)
            if not rows and not tried and among != "TRUE":
                among = "TRUE"
                continue
            homes = self._homes([home for home, distance in rows if distance <= rows[0][1] + _NEARLY_AS_NEAR])
            missed = relaxing.missed_by(homes[0], clauses) if homes else []
            if not missed or (tried and len(missed) > len(tried[0])):
                return
            yield missed, [home for home in homes if relaxing.missed_by(home, clauses) == missed]
            tried.append(missed)

    def _rows(self, sql: str, parameters: Iterable[float | str] = ()) -> list[tuple[Any, ...]]:
        return self._remembered(sql, tuple(parameters))

    def _run(self, sql: str, parameters: Sequence[float | str] = ()) -> list[tuple[Any, ...]]:
        with self._lock:
            return self._connection.execute(sql, parameters).fetchall()

    def _homes(self, ids: Sequence[int]) -> list[Home]:
        if len(self._read) > _REMEMBERED_HOMES:
            self._read = {}
        read = self._read
        if missing := [home for home in ids if home not in read]:
            for row in self._run(_by_id(", ".join(_HOME_COLUMNS), missing)):
                read[row[0]] = self._home(dict(zip(_HOME_COLUMNS, row, strict=True)))
        return [read[home] for home in ids]

    def _place(self, kind: PlaceKind, name: str) -> Place:
        return self._places.get((kind, name)) or Place(kind, name, name)

    def _home(self, row: dict[str, Any]) -> Home:
        day, place = row["available_day"], self._place
        return Home(
            **{name: row[name] for name in ("id", "name", "layout", "features")},
            **{name: _whole_if_possible(row[name]) for name in NUMBERS},
            currency=self.market.currency,
            available_date=None if day is None else (self._maker.first_day + timedelta(day)).isoformat(),
            areas=tuple(place("area", row[area]) for area in AREAS if row[area]),
            access=tuple(
                Access(place("station", row[station]), place("line", row[line]) if row[line] else None, row[walk])
                for station, line, walk in zip(STATIONS, LINES, WALKS, strict=True)
                if row[station]
            ),
        )


def open_listings(path: Path | None = None) -> Listings:
    """The database at `path`, or the fictional Tokyo one, which is generated on first use."""
    return Listings(path or demo_path())


def read_market(path: Path | None = None) -> Market:
    """What the database declares about itself. For the demo this reads no database."""
    if path is None:
        return demo_header().market()
    connection, header = open_current(path)
    connection.close()
    return header.market()


def _by_id(columns: str, ids: Iterable[int]) -> str:
    return f"SELECT {columns} FROM homes WHERE id IN ({', '.join(f'{home:d}' for home in ids)})"


def _whole_if_possible(number: Any) -> Any:
    return int(number) if isinstance(number, float) and number.is_integer() else number
