"""When nothing matches: the smallest changes that would give homes, worked out from the homes that come nearest."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

from simulator.conditions import Condition
from simulator.listings.homes import Home
from simulator.listings.search.clauses import TENURE_OF_FIELD, Clause, ClauseMaker
from simulator.listings.search.measures import Parameters
from simulator.listings.search.predicates import Compare
from simulator.listings.search.queries import filters, passes
from simulator.listings.table import HomeTable

Change = tuple[Condition, Condition | None]

#: More than any change weighs, so that fewer changes always come first.
_EACH_MISS = 1e6
# Changes are weighed on one scale, where 0.1 is about as hard as a tenth more rent.
_DROPPING = 0.3
#: Homes that need this little more than the nearest miss are let in with it, so that a change is worth making.
_NEARLY_AS_NEAR = 0.1
_HARD_TO_DROP = {
    **dict.fromkeys(("railway_line", "nearest_station", "distance_to_place", "area", "property_type"), 0.45),
    **dict.fromkeys(("rental_conditions", "target_demographic", "building_facilities", "contract_term"), 0.7),
    **dict.fromkeys(("tenure", "rent", "price"), 3.0),
}
#: More than any longer walk to it weighs.
_GIVING_UP_A_STATION = 0.7
#: For fields that do not go by proportion: the difference that weighs 1.
_SCALES = {
    "station_walk": 30,
    "commute": 60,
    "building_age": 70,
    "floor_plan": 2.5,
    "available_date": 90,
    "bathroom": 3,
    "room_placement": 15,
}


@dataclass(frozen=True)
class Relaxation:
    #: Each condition with its looser form, or with None where it has to go.
    changes: tuple[Change, ...]
    count: int

    def applied(self, conditions: Sequence[Condition]) -> list[Condition]:
        changed = dict(self.changes)
        return [kept for condition in conditions if (kept := changed.get(condition, condition))]


def near_misses(
    clauses: Sequence[Clause], without: Collection[int], maker: ClauseMaker, table: HomeTable
) -> Iterator[tuple[list[Clause], list[Home]]]:
    """Each of the smallest sets of clauses that homes miss, with the homes that miss it most narrowly."""
    tried: list[list[Clause]] = []
    tenure, one_miss = _same_tenure(clauses), len(clauses) > 3
    while clauses:
        parameters = Parameters()
        where = [filters((), parameters, without), tenure]
        where += [f"({' OR '.join(passes(clause.predicate, parameters) for clause in missed)})" for missed in tried]
        if one_miss:
            # A home that misses one clause passes one half of them whole, and that is quick to find.
            where.append(f"(({filters(clauses[::2], parameters)}) OR ({filters(clauses[1::2], parameters)}))")
        rows = table.rows(_nearest(clauses, maker, parameters, " AND ".join(where)), parameters)
        if not tried and one_miss and (not rows or rows[0][1] >= 2 * _EACH_MISS):
            one_miss = False
            continue
        if not tried and not rows and tenure != "TRUE":
            tenure = "TRUE"
            continue
        homes = table.homes([home for home, distance in rows if distance <= rows[0][1] + _NEARLY_AS_NEAR])
        missed = _missed_by(homes[0], clauses) if homes else []
        if not missed or (tried and len(missed) > len(tried[0])):
            return
        yield missed, [home for home in homes if _missed_by(home, clauses) == missed]
        tried.append(missed)


def _nearest(clauses: Sequence[Clause], maker: ClauseMaker, parameters: Parameters, where: str) -> str:
    """A query for the homes that miss the fewest clauses by the least."""
    distance = " + ".join(
        f"CASE WHEN {passes(clause.predicate, parameters)} THEN 0 "
        f"ELSE {_EACH_MISS}::DOUBLE + {_weight(clause, maker, parameters)} END"
        for clause in clauses
    )
    return f"SELECT id, {distance} AS distance FROM homes WHERE {where} ORDER BY distance, id LIMIT 3"


def _missed_by(home: Home, clauses: Sequence[Clause]) -> list[Clause]:
    return [clause for clause in clauses if clause.predicate.holds(home) is False]


def _same_tenure(clauses: Sequence[Clause]) -> str:
    """A filter that keeps someone with a rent in mind from being offered homes for sale, and the reverse."""
    conditions = [condition for clause in clauses for condition in clause.conditions]
    meant = {TENURE_OF_FIELD[condition.field] for condition in conditions if condition.field in TENURE_OF_FIELD}
    return f"tenure_{meant.pop()} IS NOT FALSE" if len(meant) == 1 else "TRUE"


def changes(clause: Clause, homes: Sequence[Home], maker: ClauseMaker) -> Iterator[Change]:
    """What lets the homes through the clause: a looser number for its nearest alternative, or else dropping it."""
    gaps = [
        (abs(measure - limit.value) / (_SCALES.get(condition.field) or max(measure, limit.value, 1)), condition, limit)
        for condition, limit in _limits(clause, maker)
        if (measure := limit.measure.of(homes[0])) is not None
    ]
    if not gaps:
        yield from ((condition, None) for condition in clause.conditions)
        return
    _, condition, limit = min(gaps, key=lambda gap: gap[0])
    known = [measure for home in homes if (measure := limit.measure.of(home)) is not None]
    # With alternatives, another home may have come near by another of them.
    yield condition, _loosened(condition, limit, known[:1] if clause.conditions[1:] else known, maker)


def _limits(clause: Clause, maker: ClauseMaker) -> list[tuple[Condition, Compare]]:
    """The numbers that can give way in the clause."""
    limits = ((condition, maker.limit(condition)) for condition in clause.conditions if condition.op != "!=")
    return [(condition, limit) for condition, limit in limits if limit]


def _weight(clause: Clause, maker: ClauseMaker, parameters: Parameters) -> str:
    dropping = _HARD_TO_DROP.get(clause.conditions[0].field, _DROPPING)
    gaps = []
    for condition, limit in _limits(clause, maker):
        measure, value = limit.measure.sql(parameters), parameters.bind(limit.value)
        gaps.append(f"abs({measure} - {value}) / {_SCALES.get(condition.field) or f'greatest({measure}, {value}, 1)'}")
        if condition.field == "station_walk" and condition.place:
            dropping = _GIVING_UP_A_STATION
    return f"coalesce(0.02 + least({', '.join(gaps)}), {dropping})" if gaps else str(dropping)


def _loosened(condition: Condition, limit: Compare, measures: Sequence[float], maker: ClauseMaker) -> Condition:
    if condition.field == "floor_plan":
        op = limit.op if limit.op != "=" or measures[0] >= limit.value else ">="
        rounded = math.ceil if op == "<=" else math.floor
        return condition.but(op=op, value=rounded(measures[0]), layout=None, implicit=False)
    needed = max(measures) if limit.op == "<=" else min(measures)
    if condition.field == "available_date":
        return condition.but(value=(maker.first_day + timedelta(needed)).isoformat())
    step = _round_step(condition.field, needed)
    return condition.but(value=step * (math.ceil if limit.op == "<=" else math.floor)(needed / step))


def _round_step(field: str, value: float) -> int:
    """85,000 and 130,000; 7 minutes and 15."""
    if field not in (*TENURE_OF_FIELD, "upfront_cost"):
        return 5 if value > 10 and field != "room_placement" else 1
    tenth: int = 10 ** max(len(str(int(value))) - 2, 0)
    return tenth * 5 if value >= 30 * tenth else tenth
