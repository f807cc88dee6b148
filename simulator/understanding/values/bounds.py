"""Quantities as conditions."""

from collections.abc import Iterator, Sequence

from simulator.conditions import Condition, Op
from simulator.language.quantities import Quantity


def plain(number: float) -> int | float:
    return int(number) if number == int(number) else round(number, 1)


def times(quantity: Quantity, factor: float, digits: int = 2) -> Quantity:
    return quantity._replace(low=round(quantity.low * factor, digits), high=round(quantity.high * factor, digits))


def bounded(bare: Condition, found: Sequence[Quantity], usual: Op) -> Iterator[Condition]:
    """One condition for a number, two for a range, and one with no value for none."""
    if not found:
        yield bare.but(op=usual)
    for quantity in found:
        if quantity.low < quantity.high:
            yield bare.but(op=">=", value=plain(quantity.low))
            yield bare.but(op="<=", value=plain(quantity.high))
        else:
            yield bare.but(op=quantity.bound or usual, value=plain(quantity.low))
