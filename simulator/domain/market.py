"""What a listings database declares about itself, which is all that understanding and wording know of it."""

from dataclasses import dataclass
from typing import Literal

from simulator.domain.places import Gazetteer


@dataclass(frozen=True)
class Market:
    #: An ISO 4217 code. Amounts that name no currency are in this one.
    currency: str
    #: How people there speak of floor area. Conditions and homes are always in square metres.
    area_unit: Literal["m2", "sqft"]
    places: Gazetteer
    #: What homes can be searched by: each field that has data, and `field=value` for each such feature.
    searchable: frozenset[str]
    #: Whether the homes were generated.
    fictional: bool = False

    @property
    def in_japan(self) -> bool:
        """Whether Japan's customs, such as key money, apply."""
        return self.currency == "JPY"

    def currency_meant(self, written: str | None) -> str:
        """The currency of an amount that was read as being in `written`."""
        return self.currency if written is None or same_currency(written, self.currency) else written


def same_currency(written: str | None, declared: str) -> bool:
    """`$` is read as USD, but it is also how the other dollars are written."""
    return written in (None, declared) or (written == "USD" and declared in ("AUD", "CAD", "HKD", "NZD", "SGD", "TWD"))
