"""Searching homes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from simulator.conditions import Condition
from simulator.domain.market import Market
from simulator.domain.places import Place
from simulator.errors import UserError
from simulator.listings.demo.cache import SIZE, demo_header, demo_path, write_demo
from simulator.listings.geography.places import Geography
from simulator.listings.homes import Home
from simulator.listings.search import narrowing, ranking, rates, relaxing
from simulator.listings.search.clauses import Clause, ClauseMaker
from simulator.listings.search.measures import Parameters
from simulator.listings.search.queries import filters, musts, surely
from simulator.listings.search.ranking import Order
from simulator.listings.search.rates import AreaFit, GoingRate
from simulator.listings.search.relaxing import Relaxation
from simulator.listings.storage import open_current
from simulator.listings.table import REMEMBERED_HOMES, HomeTable

__all__ = ["AreaFit", "GoingRate", "Listings", "Order", "Relaxation", "Results", "open_listings", "read_market"]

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
    #: How many of `count` surely meet every must. The listings of the rest do not say.
    sure: int = 0


class _Matches(NamedTuple):
    passing: int
    sure: int
    sample: list[int]


class Listings:
    """A database of homes, open for reading. Threads may share one; each process opens its own."""

    def __init__(self, path: Path) -> None:
        self._table = HomeTable(path)
        self._maker = ClauseMaker(self._table.header)
        self.market = self._maker.market
        self.size: int = self._table.run("SELECT count(*) FROM homes")[0][0]

    def close(self) -> None:
        self._table.close()

    @cached_property
    def geography(self) -> Geography:
        return Geography(self._table, self.market)

    def search(
        self,
        conditions: Sequence[Condition],
        *,
        limit: int = 20,
        without: Collection[int] = (),
        order: Order | None = None,
    ) -> Results:
        """The homes that miss no `must` condition, sure matches first. What cannot be searched by is skipped.

        Without an order, the first three are picked to meet the most wishes, use the budget and differ.
        """
        clauses, parameters, limit = self._maker.clauses(conditions), Parameters(), max(0, min(limit, self.size))
        where = filters(clauses, parameters, without)
        asked = order and ranking.asked_order(order, clauses, self._maker, parameters)
        sql = (
            f"SELECT id,\n  {ranking.shortfall(clauses, parameters)} AS shortfall,\n"
            f"  {ranking.score(clauses, self._maker, parameters)} AS score\nFROM homes\nWHERE {where}\n"
            f"ORDER BY {f'{asked}, ' if asked else ''}shortfall, score DESC, id\n"
            f"LIMIT {limit if asked else max(limit, ranking.CANDIDATES):d}"
        )
        # Counting is cheaper than ranking, and the turns that find nothing have the most left to do.
        matches = self._matching(conditions, without)
        rows = self._table.rows(sql, parameters) if matches.passing and limit else []
        ids = dict.fromkeys([*([] if asked else self._picks(rows[: ranking.CANDIDATES])), *(row[0] for row in rows)])
        return Results(matches.passing, self._table.homes(list(ids)[:limit]), sql, tuple(parameters), matches.sure)

    def measure(self, home: Home, order: Order) -> float | None:
        """The quantity that the order goes by. A date is a count of days, which is good only for comparing."""
        measure = self._maker.measure(order.field, order.place)
        return measure.of(home) if measure else None

    def best(self, limit: int) -> Iterator[Home]:
        """Homes in order of merit, read a page at a time so that there may be any number."""
        ids = [home for (home,) in self._table.run("SELECT id FROM homes ORDER BY merit DESC, id")[:limit]]
        for start in range(0, len(ids), REMEMBERED_HOMES):
            yield from self._table.homes(ids[start : start + REMEMBERED_HOMES])

    def count(self, conditions: Sequence[Condition], *, without: Collection[int] = ()) -> int:
        return self._matching(conditions, without).passing

    def home(self, id: int) -> Home:
        """Raises KeyError if there is no such home."""
        return self._table.homes([id])[0]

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
        clauses = musts(self._maker.clauses(conditions))
        for missed, homes in islice(self._near_misses(clauses, without), _MOST_RELAXATIONS):
            changes = tuple(change for clause in missed for change in relaxing.changes(clause, homes, self._maker))
            if count := self.count(Relaxation(changes, 0).applied(conditions), without=without):
                yield Relaxation(changes, count)

    def narrowing(self, conditions: Sequence[Condition], fields: Sequence[str]) -> dict[str, float]:
        """For each field, from 0 to 1, how far asking about it would split the homes that remain."""
        columns = ", ".join(["features", *(narrowing.BANDS[field] for field in fields if field in narrowing.BANDS)])
        return narrowing.splits(self._table.by_id(columns, self._matching(conditions).sample), fields)

    def cost_field(self, conditions: Sequence[Condition]) -> Literal["rent", "price"]:
        """What `going_rate` and `areas_for` report on: the price, for buying or where nothing is to rent."""
        return rates.cost_field(conditions, self._maker)

    def going_rate(self, conditions: Sequence[Condition]) -> GoingRate | None:
        """What the sure matches cost. None where there are none."""
        return rates.going_rate(conditions, self._maker, self._table)

    def areas_for(self, conditions: Sequence[Condition], needs: Sequence[Condition] = ()) -> list[AreaFit]:
        """The areas where the largest share of the homes that pass also meet the needs; then the cheapest."""
        return rates.areas_for(conditions, needs, self._maker, self._table)

    def typical_costs(self, conditions: Sequence[Condition]) -> list[tuple[Place, int]]:
        return [(fit.place, fit.median) for fit in self.areas_for(conditions)]

    def _picks(self, best: Sequence[tuple[int, ...]]) -> list[int]:
        traits = {home: rest for home, *rest in self._table.by_id(f"id, {ranking.TRAITS}", [row[0] for row in best])}
        return ranking.picked([(*row, *traits[row[0]]) for row in best])

    def _matching(self, conditions: Sequence[Condition], without: Collection[int] = ()) -> _Matches:
        """How many homes pass, and a sample of them, which costs little more and saves narrowing a pass of its own."""
        clauses, parameters = musts(self._maker.clauses(conditions)), Parameters()
        sql = f"""SELECT count(*), count_if({surely(clauses, parameters)}), arg_min(id, hash(id), {narrowing.SAMPLE})
            FROM homes WHERE {filters(clauses, parameters, without)}"""
        [(passing, sure, sample)] = self._table.rows(sql, parameters)
        return _Matches(passing, sure or 0, sample or [])

    def _near_misses(
        self, clauses: Sequence[Clause], without: Collection[int]
    ) -> Iterator[tuple[list[Clause], list[Home]]]:
        """Each of the smallest sets of clauses that homes miss, with the homes that miss it most narrowly."""
        tried: list[list[Clause]] = []
        among = relaxing.same_tenure(clauses)
        while clauses:
            parameters = Parameters()
            where = f"{filters((), parameters, without)} AND {among}"
            rows = self._table.rows(relaxing.nearest(clauses, tried, self._maker, parameters, where), parameters)
            if not rows and not tried and among != "TRUE":
                among = "TRUE"
                continue
            homes = self._table.homes([home for home, distance in rows if distance <= rows[0][1] + _NEARLY_AS_NEAR])
            missed = relaxing.missed_by(homes[0], clauses) if homes else []
            if not missed or (tried and len(missed) > len(tried[0])):
                return
            yield missed, [home for home in homes if relaxing.missed_by(home, clauses) == missed]
            tried.append(missed)


def open_listings(path: Path | None = None) -> Listings:
    """The database at `path`, or the fictional Tokyo one, which is generated if it is missing or damaged."""
    if path is not None:
        return Listings(path)
    demo = demo_path()
    try:
        return Listings(demo)
    except UserError:
        write_demo(demo, SIZE)
        return Listings(demo)


def read_market(path: Path | None = None) -> Market:
    """What the database declares about itself. For the demo this reads no database."""
    if path is None:
        return demo_header().market()
    connection, header = open_current(path)
    connection.close()
    return header.market()
