"""The parts of SQL that the database's queries share."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from simulator.listings.search.clauses import Clause, ClauseMaker
from simulator.listings.search.predicates import Parameters, Predicate


def passes(predicate: Predicate, parameters: Parameters) -> str:
    """Unknown is not no."""
    return f"{_enclosed(predicate.sql(parameters))} IS NOT FALSE"


def filters(clauses: Iterable[Clause], parameters: Parameters, without: Collection[int] = ()) -> str:
    terms = [passes(clause.predicate, parameters) for clause in clauses if clause.filters]
    if without:
        terms.append(f"id NOT IN ({', '.join(parameters.bind(home) for home in sorted(without))})")
    return "\n  AND ".join(terms) or "TRUE"


def ranking(clauses: Sequence[Clause], maker: ClauseMaker, parameters: Parameters) -> str:
    """Wishes met, then the fewest things left unsaid, then merit and nearness to the places that were named."""

    def tally(counted: Iterable[Clause], answer: str) -> str:
        return " + ".join(f"({_enclosed(clause.predicate.sql(parameters))} IS {answer})::INT" for clause in counted)

    wishes = [clause for clause in clauses if not clause.filters]
    keys = [
        wishes and f"{tally(wishes, 'TRUE')} DESC",
        tally((clause for clause in clauses if clause.filters), "NULL"),
        wishes and tally(wishes, "FALSE"),
        " - ".join(["merit", *_remoteness(clauses, maker, parameters)]) + " DESC, id",
    ]
    return ",\n  ".join(key for key in keys if key)


def _remoteness(clauses: Sequence[Clause], maker: ClauseMaker, parameters: Parameters) -> Iterator[str]:
    for condition in (condition for clause in clauses for condition in clause.conditions if condition.op != "!="):
        place = maker.place(condition)
        distance = maker.distance(place)
        if distance and condition.field in ("commute", "distance_to_place"):
            yield f"{0.02 if condition.field == 'commute' else 0.1} * coalesce({distance.sql(parameters)}, 0)"
        elif place and place.kind != "area":
            yield f"0.3 * ({place.kind}_1 IS DISTINCT FROM {parameters.bind(place.ja)})::INT"


def _enclosed(sql: str) -> str:
    return sql if sql.isidentifier() or (sql.startswith("(") and sql.endswith(")")) else f"({sql})"
