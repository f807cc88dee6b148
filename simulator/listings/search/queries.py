"""The parts of SQL that the database's queries share."""

from collections.abc import Collection, Iterable

from simulator.listings.search.clauses import Clause
from simulator.listings.search.measures import Parameters
from simulator.listings.search.predicates import Predicate


def passes(predicate: Predicate, parameters: Parameters) -> str:
    """Unknown is not no."""
    return answers(predicate, "NOT FALSE", parameters)


def answers(predicate: Predicate, answer: str, parameters: Parameters) -> str:
    return f"{_enclosed(predicate, parameters)} IS {answer}"


def filters(
    clauses: Iterable[Clause], parameters: Parameters, without: Collection[int] = (), *, sure: bool = False
) -> str:
    """What the homes must pass. A filter that keeps only the `sure` matches is several times as quick."""
    terms = [(_enclosed if sure else passes)(clause.predicate, parameters) for clause in musts(clauses)]
    if without:
        terms.append(f"id NOT IN ({', '.join(parameters.bind(home) for home in sorted(without))})")
    return "\n  AND ".join(terms) or "TRUE"


def surely(clauses: Iterable[Clause], parameters: Parameters) -> str:
    """1 where the listing says that the home meets every clause, and else 0."""
    terms = " AND ".join(_enclosed(clause.predicate, parameters) for clause in clauses)
    return f"CASE WHEN {terms or 'TRUE'} THEN 1 ELSE 0 END"


def musts(clauses: Iterable[Clause]) -> list[Clause]:
    return [clause for clause in clauses if clause.filters]


def _enclosed(predicate: Predicate, parameters: Parameters) -> str:
    sql = predicate.sql(parameters)
    return sql if sql.isidentifier() or (sql.startswith("(") and sql.endswith(")")) else f"({sql})"
