"""The order of results: as the customer asked, or else the best first, led by three that differ."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from simulator.listings.search.clauses import TENURE_OF_FIELD, Clause, ClauseMaker
from simulator.listings.search.measures import Parameters
from simulator.listings.search.queries import answers, filters, musts, surely

PICKS = 3
#: The picks are made from this many of the best.
CANDIDATES = 40
#: What `Candidate` needs of a home, after its rank.
TRAITS = "name, coalesce(station_1, area_1), floor_area, coalesce(rent, price)"

# These are weighed against merit, where a walk shorter by ten minutes is worth 0.15.
_WELL_USED_SHARE = 0.85
_UNUSED_BUDGET = 1.5
_EACH_SQUARE_METRE = 0.008
_ROOMY = 55
_SAME_BUILDING, _SAME_STATION, _SAME_SIZE, _SAME_COST = 0.3, 0.2, 0.12, 0.08
_LIKE_SIZE, _LIKE_COST = 0.15, 0.06


class Order(NamedTuple):
    field: str
    descending: bool = False
    #: Where a commute goes, or the station that a walk goes to.
    place: str | None = None


class Candidate(NamedTuple):
    id: int
    shortfall: int
    score: float
    name: str | None
    station: str | None
    size: float | None
    cost: float | None


def ranked(
    clauses: Sequence[Clause],
    maker: ClauseMaker,
    order: Order | None,
    without: Collection[int],
    limit: int,
    *,
    sure: bool,
) -> tuple[str, Parameters]:
    """A query for each home's id, shortfall and score, in order. With `sure` it looks at the sure matches only."""
    parameters = Parameters()
    where = filters(clauses, parameters, without, sure=sure)
    open_clauses = [clause for clause in clauses if not (sure and clause.filters)]
    keys = [*_asked_order(order, open_clauses, maker, parameters), "shortfall", "score DESC", "id"]
    return (
        f"SELECT id,\n  {_shortfall(open_clauses, parameters)} AS shortfall,\n  {_score(clauses, maker, parameters)} AS score\n"
        f"FROM homes\nWHERE {where}\nORDER BY {', '.join(keys)}\nLIMIT {limit:d}"
    ), parameters


def picked(rows: Sequence[tuple[Any, ...]]) -> list[int]:
    """Of homes in order, those to lead with: each the best that is left, less for being like an earlier one."""
    left = [Candidate(*row) for row in rows]
    picks: list[Candidate] = []
    while left and len(picks) < PICKS:
        picks.append(
            min(left, key=lambda home: (home.shortfall, sum(_likeness(home, pick) for pick in picks) - home.score))
        )
        left.remove(picks[-1])
    return [pick.id for pick in picks]


def _shortfall(clauses: Sequence[Clause], parameters: Parameters) -> str:
    """One number that orders homes by: being a sure match, wishes met, musts left unsaid, and wishes missed."""
    needs, wishes = musts(clauses), [clause for clause in clauses if not clause.filters]
    base = len(clauses) + 1

    def tally(counted: Iterable[Clause], answer: str) -> str:
        return " + ".join(f"({answers(clause.predicate, answer, parameters)})::BIGINT" for clause in counted)

    terms = [
        needs and wishes and f"{base**3} * (1 - {surely(needs, parameters)})::BIGINT",
        wishes and f"{base**2} * ({tally(wishes, 'NOT TRUE')})",
        needs and f"{base} * ({tally(needs, 'NULL')})",
        wishes and tally(wishes, "FALSE"),
    ]
    return " + ".join(term for term in terms if term) or "0"


def _score(clauses: Sequence[Clause], maker: ClauseMaker, parameters: Parameters) -> str:
    """Merit, nearness to the places that were named, and what the home makes of the budget."""
    return " - ".join(["merit", *_remoteness(clauses, maker, parameters), *_thrift(clauses, maker, parameters)])


def _asked_order(
    order: Order | None, clauses: Sequence[Clause], maker: ClauseMaker, parameters: Parameters
) -> Iterator[str]:
    if order and (measure := maker.measure(order.field, order.place)):
        if needs := musts(clauses):
            yield f"{surely(needs, parameters)} DESC"
        yield f"{measure.sql(parameters)} {'DESC' if order.descending else 'ASC'} NULLS LAST"


def _likeness(one: Candidate, other: Candidate) -> float:
    def alike(first: float | None, second: float | None, share: float) -> bool:
        return first is not None and second is not None and abs(first - second) <= share * max(first, second)

    return (
        _SAME_BUILDING * (one.name is not None and one.name == other.name)
        + _SAME_STATION * (one.station is not None and one.station == other.station)
        + _SAME_SIZE * alike(one.size, other.size, _LIKE_SIZE)
        + _SAME_COST * alike(one.cost, other.cost, _LIKE_COST)
    )


def _remoteness(clauses: Sequence[Clause], maker: ClauseMaker, parameters: Parameters) -> Iterator[str]:
    for condition in (condition for clause in clauses for condition in clause.conditions if condition.op != "!="):
        place = maker.place(condition)
        distance = maker.distance(place)
        if distance and condition.field in ("commute", "distance_to_place"):
            yield f"{0.02 if condition.field == 'commute' else 0.1} * coalesce({distance.sql(parameters)}, 0)"
        elif place and place.kind != "area":
            yield f"0.3 * ({place.kind}_1 IS DISTINCT FROM {parameters.bind(place.ja)})::INT"


def _thrift(clauses: Sequence[Clause], maker: ClauseMaker, parameters: Parameters) -> Iterator[str]:
    """Someone who names a budget expects what it buys, and not the smallest room that is under it."""
    conditions = (condition for clause in clauses for condition in clause.conditions)
    limits = (maker.limit(condition) for condition in conditions if condition.field in TENURE_OF_FIELD)
    budgets = [limit for limit in limits if limit and limit.op == "<=" and limit.value > 0]
    if budget := min(budgets, key=lambda limit: limit.value, default=None):
        spent = f"coalesce({budget.measure.sql(parameters)} / {parameters.bind(budget.value)}, 0)"
        yield f"{_UNUSED_BUDGET} * greatest({_WELL_USED_SHARE} - {spent}, 0)"
        yield f"{_EACH_SQUARE_METRE} * greatest({_ROOMY} - coalesce(floor_area, 20 + 20 * floor_plan, 30), 0)"
