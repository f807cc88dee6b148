"""The parts of SQL that the database's queries share."""

from collections.abc import Collection, Iterable

from simulator.listings.search.clauses import Clause
from simulator.listings.search.measures import Parameters
from simulator.listings.search.predicates import Predicate


def passes(predicate: Predicate, parameters: Parameters) -> str:
    """Unknown is not no."""
    return answers(predicate, "NOT FALSE", parameters)


def answers(predicate: Predicate, answer: str, parameters: Parameters) -> str:
    sql = predicate.sql(parameters)
    return f"{sql if sql.isidentifier() or (sql.startswith('(') and sql.endswith(')')) else f'({sql})'} IS {answer}"


def filters(clauses: Iterable[Clause], parameters: Parameters, without: Collection[int] = ()) -> str:
    terms = [passes(clause.predicate, parameters) for clause in clauses if clause.filters]
    if without:
        terms.append(f"id NOT IN ({', '.join(parameters.bind(home) for home in sorted(without))})")
    return "\n  AND ".join(terms) or "TRUE"


def surely(clauses: Iterable[Clause], parameters: Parameters) -> str:
    """The listing says that the home meets every clause."""
    return " AND ".join(answers(clause.predicate, "TRUE", parameters) for clause in clauses) or "TRUE"


def musts(clauses: Iterable[Clause]) -> list[Clause]:
    return [clause for clause in clauses if clause.filters]
