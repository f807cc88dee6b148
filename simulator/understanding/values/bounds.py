"""Quantities as conditions."""

import re
from collections.abc import Iterator, Sequence

from simulator.conditions import Condition, Op
from simulator.language.numbers import normalise
from simulator.language.quantities import Quantity

_FACTORS = {"double|twice|倍": 2.0, "triple": 3.0, "hal[fv]|半分": 0.5}


def plain(number: float) -> int | float:
    return int(number) if number == int(number) else round(number, 1)


def times(quantity: Quantity, factor: float, digits: int = 2) -> Quantity:
    return quantity._replace(low=round(quantity.low * factor, digits), high=round(quantity.high * factor, digits))


def read_factor(words: str) -> float | None:
    """What "twice that" or 半分 multiplies by."""
    if found := re.search(r"([\d.]*\d) ?(?:times|倍)", text := normalise(words)):
        return float(found[1]) if found[1].count(".") < 2 else None
    return next((factor for pattern, factor in _FACTORS.items() if re.search(pattern, text)), None)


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
