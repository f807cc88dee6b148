"""What homes cost, and where they suit a need."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from simulator.conditions import Condition
from simulator.domain.places import Place
from simulator.listings.search.clauses import ClauseMaker
from simulator.listings.search.measures import Parameters
from simulator.listings.search.queries import filters, surely
from simulator.listings.table import HomeTable

#: Fewer homes than this say little about an area, so it is left out unless every area is as thin.
_ENOUGH_HOMES = (10, 3, 1)


class GoingRate(NamedTuple):
    """The quartiles of `count` homes: half of them cost from `low` to `high`."""

    count: int  # type: ignore[assignment]
    low: int
    median: int
    high: int
    #: The median floor area and age, where listings give them.
    size: float | None = None
    age: float | None = None


class AreaFit(NamedTuple):
    place: Place
    #: Its homes that pass the conditions, the share of those that surely meet the needs, and their median cost.
    count: int  # type: ignore[assignment]
    share: float
    median: int


def cost_field(conditions: Sequence[Condition], maker: ClauseMaker) -> Literal["rent", "price"]:
    """Which of the two these conditions are about."""
    asked = {(condition.field, condition.op, condition.value) for condition in conditions}
    buying = asked & {("tenure", "=", "buy"), ("tenure", "!=", "rent")} or any(field == "price" for field, *_ in asked)
    return "price" if buying or "rent" not in maker.market.searchable else "rent"


def going_rate(conditions: Sequence[Condition], maker: ClauseMaker, table: HomeTable) -> GoingRate | None:
    cost, parameters = cost_field(conditions, maker), Parameters()
    where = filters(maker.clauses(conditions), parameters, sure=True)
    sql = f"SELECT count({cost}), quantile_cont({cost}, [0.25, 0.5, 0.75]), median(floor_area), median(building_age) FROM homes WHERE {where}"
    [(count, quartiles, size, age)] = table.rows(sql, parameters)
    if not count:
        return None
    low, median, high = map(round, quartiles)
    return GoingRate(count, low, median, high, size, age)


def areas_for(
    conditions: Sequence[Condition], needs: Sequence[Condition], maker: ClauseMaker, table: HomeTable
) -> list[AreaFit]:
    needed = maker.clauses(needs)
    if needs and not needed:
        return []
    cost, parameters = cost_field([*conditions, *needs], maker), Parameters()
    rows = table.rows(
        f"""SELECT area_1, count(*), avg({surely(needed, parameters)}), median({cost}) FROM homes
        WHERE area_1 IS NOT NULL AND {cost} IS NOT NULL AND {filters(maker.clauses(conditions), parameters)}
        GROUP BY area_1""",
        parameters,
    )
    fits = [AreaFit(table.place("area", area), homes, share, round(cost)) for area, homes, share, cost in rows if share]
    enough = next((least for least in _ENOUGH_HOMES if sum(fit.count >= least for fit in fits) >= 3), 1)
    return sorted((fit for fit in fits if fit.count >= enough), key=lambda fit: (-fit.share, fit.median, fit.place.ja))
