"""Searching homes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from simulator.conditions import Condition
from simulator.domain.market import Market
from simulator.errors import UserError
from simulator.listings.demo.cache import SIZE, demo_header, demo_path, write_demo
from simulator.listings.geography.density import Density
from simulator.listings.geography.places import Geography
from simulator.listings.homes import Home
from simulator.listings.search import narrowing, ranking, rates, relaxing
from simulator.listings.search.clauses import ClauseMaker
from simulator.listings.search.measures import Parameters
from simulator.listings.search.queries import filters, musts, surely
from simulator.listings.search.ranking import Order
from simulator.listings.search.rates import AreaFit, GoingRate
from simulator.listings.search.relaxing import Relaxation
from simulator.listings.storage import open_current
from simulator.listings.table import REMEMBERED_HOMES, HomeTable

__all__ = [
    "AreaFit",
    "GoingRate",
    "Listings",
    "Order",
    "Relaxation",
    "Results",
    "Tally",
    "open_listings",
    "read_market",
]

_MOST_RELAXATIONS = 3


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


class Tally(NamedTuple):
    passing: int
    sure: int
    #: The ids of some of them, as good as random.
    sample: list[int]


class Listings:
    """A database of homes, open for reading. Threads may share one; each process opens its own."""

    def __init__(self, path: Path) -> None:
        self._table = HomeTable(path)
        self._maker = ClauseMaker(self._table.header)
        self.market = self._maker.market
        self.size = self._table.size

    def close(self) -> None:
        self._table.close()

    @cached_property
    def density(self) -> Density:
        return Density(self._table, self._maker)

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
        limit, matches = max(0, min(limit, self.size)), self.tally(conditions, without)
        order = order if order and self._maker.measure(order.field, order.place) else None
        wanted = limit if order else max(limit, ranking.CANDIDATES)
        # Sure matches come first, so where there are enough of them the rest need not be ranked.
        sure = matches.sure >= max(limit, ranking.PICKS) or matches.sure == matches.passing > 0
        sql, parameters = ranking.ranked(
            self._maker.clauses(conditions), self._maker, order, without, wanted, sure=sure
        )
        rows = self._table.rows(sql, parameters) if matches.passing and limit else []
        ids = dict.fromkeys([*([] if order else self._picks(rows[: ranking.CANDIDATES])), *(row[0] for row in rows)])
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
        parameters = Parameters()
        where = filters(self._maker.clauses(conditions), parameters, without)
        count: int = self._table.rows(f"SELECT count(*) FROM homes WHERE {where}", parameters)[0][0]
        return count

    def tally(self, conditions: Sequence[Condition], without: Collection[int] = ()) -> Tally:
        """How many homes pass, and a sample of them, which costs little more and saves narrowing a pass of its own."""
        clauses, parameters = musts(self._maker.clauses(conditions)), Parameters()
        sql = f"""SELECT count(*), sum({surely(clauses, parameters)}), arg_min(id, hash(id), {narrowing.SAMPLE})
            FROM homes WHERE {filters(clauses, parameters, without)}"""
        [(passing, sure, sample)] = self._table.rows(sql, parameters)
        return Tally(passing, sure or 0, sample or [])

    def home(self, id: int) -> Home:
        """Raises KeyError if there is no such home."""
        return self._table.homes([id])[0]

    def can_search(self, condition: Condition) -> bool:
        return self._maker.predicate(condition) is not None

    def meets(self, home: Home, condition: Condition) -> bool | None:
        """None where the listing does not say."""
        predicate = self._maker.predicate(condition)
        return predicate.holds(home) if predicate else None

    def commute_minutes(self, home: Home, place: str, means: str | None = None) -> int | None:
        """An estimate from coordinates, door to station: the quickest way, or on `foot` or by `bicycle`."""
        if not (commute := self._maker.commute(place)):
            return None
        return commute.by(means, home) if means else commute.of(home)

    def relaxations(self, conditions: Sequence[Condition], *, without: Collection[int] = ()) -> Iterator[Relaxation]:
        """Up to three ways to get homes by changing the fewest conditions, the smallest change first.

        Each is worked out only when it is asked for.
        """
        clauses = musts(self._maker.clauses(conditions))
        for missed, homes in islice(
            relaxing.near_misses(clauses, without, self._maker, self._table), _MOST_RELAXATIONS
        ):
            changes = tuple(change for clause in missed for change in relaxing.changes(clause, homes, self._maker))
            if count := self.count(Relaxation(changes, 0).applied(conditions), without=without):
                yield Relaxation(changes, count)

    def narrowing(self, conditions: Sequence[Condition], fields: Sequence[str]) -> dict[str, float]:
        """For each field, from 0 to 1, how far asking about it would split the homes that remain."""
        columns = ", ".join(["features", *(narrowing.BANDS[field] for field in fields if field in narrowing.BANDS)])
        return narrowing.splits(self._table.by_id(columns, self.tally(conditions).sample), fields)

    def cost_field(self, conditions: Sequence[Condition]) -> Literal["rent", "price"]:
        """What `going_rate` and `areas_for` report on: the price, for buying or where nothing is to rent."""
        return rates.cost_field(conditions, self._maker)

    def going_rate(self, conditions: Sequence[Condition]) -> GoingRate | None:
        """What the sure matches cost. None where there are none."""
        return rates.going_rate(conditions, self._maker, self._table)

    def areas_for(self, conditions: Sequence[Condition], needs: Sequence[Condition] = ()) -> list[AreaFit]:
        """The areas where the largest share of the homes that pass also meet the needs; then the cheapest."""
        return rates.areas_for(conditions, needs, self._maker, self._table)

    def _picks(self, best: Sequence[tuple[int, ...]]) -> list[int]:
        traits = {home: rest for home, *rest in self._table.by_id(f"id, {ranking.TRAITS}", [row[0] for row in best])}
        return ranking.picked([(*row, *traits[row[0]]) for row in best])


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
