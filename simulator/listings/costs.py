"""What a home costs beyond its rent or price. The assumptions are data, in costs.toml."""

from functools import cache
from typing import Literal, NamedTuple

import msgspec

from simulator.domain.market import Market
from simulator.listings.homes import Home
from simulator.paths import bundled

CostName = Literal[
    "first_rent", "fee", "deposit", "key_money", "agency_fee", "guarantee", "insurance", "lock_change", "purchase_costs"
]


class Cost(NamedTuple):
    name: CostName
    #: None where the listing does not state it, or does not state what it is worked out from.
    amount: float | None
    estimated: bool = False


class Mortgage(NamedTuple):
    monthly: float
    #: The amount paid at the start.
    down: float
    #: A year's interest as a share: 0.02 is 2%.
    rate: float
    years: int


class Customs(msgspec.Struct, frozen=True):
    agency_fee_months: float
    guarantee_months: float
    insurance: float
    lock_change: float
    purchase_share: float


class Loan(msgspec.Struct, frozen=True):
    rate: float
    years: int


class Assumptions(msgspec.Struct, frozen=True):
    japan: Customs
    mortgage: Loan


@cache
def assumptions() -> Assumptions:
    return msgspec.toml.decode(bundled("costs.toml").read_bytes(), type=Assumptions)


def move_in_costs(home: Home, market: Market) -> list[Cost]:
    """What is paid at the start, item by item. Outside Japan nothing is estimated, and key money must be stated."""
    customs = assumptions().japan
    if home.rent is None and home.tenure == "buy":
        return [_estimate("purchase_costs", home.price, customs.purchase_share)] if market.in_japan else []
    costs = [Cost("first_rent", home.rent), Cost("fee", home.fee), Cost("deposit", home.deposit)]
    if market.in_japan or home.key_money:
        costs.append(Cost("key_money", home.key_money))
    if market.in_japan:
        costs += [
            _estimate("agency_fee", home.rent, customs.agency_fee_months),
            _estimate("guarantee", home.rent and home.rent + (home.fee or 0), customs.guarantee_months),
            _estimate("insurance", customs.insurance),
            _estimate("lock_change", customs.lock_change),
        ]
    return costs


def mortgage(price: float, *, down: float = 0, rate: float | None = None, years: int | None = None) -> Mortgage:
    """Equal monthly payments. The rate and the years, where not given, are those of costs.toml."""
    usual = assumptions().mortgage
    rate, years = usual.rate if rate is None else rate, years or usual.years
    borrowed, months = max(price - down, 0), 12 * years
    monthly = borrowed * rate / 12 / (1 - (1 + rate / 12) ** -months) if rate else borrowed / months
    return Mortgage(round(monthly), down, rate, years)


def _estimate(name: CostName, base: float | None, factor: float = 1) -> Cost:
    return Cost(name, None if base is None else round(base * factor), estimated=True)
