"""What holds for a whole file: its currency, its units, and whether it lets or sells. Nothing is guessed silently."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import Literal

from simulator.domain.market import same_currency
from simulator.errors import UserError
from simulator.language.quantities import SQUARE_FOOT, Quantity, quantities
from simulator.language.text import JAPANESE, fold
from simulator.listings.importing.amounts import amounts, ungrouped
from simulator.listings.importing.cells import CellReader, numeric_date
from simulator.listings.importing.columns import COSTS, FLAT_AREA, Column, with_role
from simulator.listings.importing.vocabulary import header_words, pattern, vocabulary

Tenure = Literal["rent", "buy"]

CHARGES = ("deposit", "key_money")
_MOST_MONTHS = 6
_UNIT_OF_ROLE = {
    **dict.fromkeys((*COSTS, "fee"), ("money",)),
    **dict.fromkeys(CHARGES, ("money", "months")),
    **dict.fromkeys(("floor_area", FLAT_AREA), ("m2",)),
    "station_walk": ("minutes", "metres"),
}
#: Below these, bare yen amounts must be in some larger unit.
_LEAST_YEN = {"rent": 1000, "cost": 10_000, "price": 100_000}
_LARGEST_USUAL_M2 = 200
_METRIC = ("EUR", "AUD", "NZD", "CHF", "BRL", "KRW", "THB")
#: Where the usual amount is past this, it is no rent.
_LEAST_SALE = {"JPY": 3_000_000, **dict.fromkeys(("USD", "GBP", "EUR", "CAD", "AUD", "NZD"), 50_000)}


def require_cost(columns: Sequence[Column]) -> None:
    if with_role(columns, *COSTS):
        return
    unplaced = [column for column in columns if not column.role and column.sample]
    likely = [column for column in unplaced if column.mostly(r"^\W?[\d.,]+ ?(?:[万億千]?円|[万k€]|$)")]
    likely.sort(
        key=lambda column: (not column.mostly("[円万$£€]"), not re.search("value|price|rent", fold(column.header)))
    )
    names = ", ".join(column.header for column in [*likely, *(c for c in unplaced if c not in likely)][:12])
    best = likely[0] if likely else Column(0, "COLUMN", [])
    unit = " (adding :man if it is in 万円)" if _bare_numbers(best) else ""
    raise UserError(
        f"no column is clearly the rent or the price{f'; could not place {names}' if names else ''}. "
        f"Give {best.option('rent')} or {best.option('price')}{unit}"
    )


def refuse_nightly_prices(columns: Sequence[Column]) -> None:
    nights = pattern(vocabulary().by_the_night)
    sign = next((column for column in columns if nights.search(header_words(column.header))), None)
    for cost in with_role(columns, *COSTS) if sign else ():
        periods = [_unit(cost).period, *(amount.period for cell in cost.sample[:100] for amount in amounts(cell))]
        if sign and not any(periods):
            raise UserError(
                f"the amounts in column {cost.header} look like prices by the night, going by the header {sign.header}, "
                f"and those are not rents. If they are monthly, give {cost.option('rent', 'month')}"
            )


def settle_currency(columns: Sequence[Column], given: str | None, notes: list[str]) -> str:
    costs = with_role(columns, *COSTS)
    written = Counter(amount.currency for column in costs for cell in column.sample for amount in amounts(cell)[:1])
    written.update(_unit(column).currency for column in costs)
    written.update(cell.upper() for column in with_role(columns, "currency") for cell in column.sample)
    codes = [code for code, _ in written.most_common() if code and re.fullmatch("[A-Z]{3}", code)]
    # Beside a C$, a plain $ is Canadian too.
    found = next((code for code in codes[1:] if same_currency(codes[0], code)), codes[0]) if codes else None
    if given:
        if not re.fullmatch("[A-Za-z]{3}", given):
            raise UserError(f"--currency {given} is not a three-letter code. Give one such as JPY or USD")
        if not same_currency(found, given.upper()):
            raise UserError(f"the amounts are written in {found}, not {given.upper()}. Leave out --currency")
        return given.upper()
    if found == "USD" and not with_role(columns, "currency") and not any(c.mostly("us") for c in costs if c.sample):
        notes.append("$ was read as US dollars. For another dollar, give --currency with its code, such as CAD.")
    if found:
        return found
    if any(JAPANESE.search("".join([column.header, *column.sample[:5]])) for column in columns):
        notes.append(
            "The amounts name no currency. The file is in Japanese, so they were read as yen; else give --currency."
        )
        return "JPY"
    raise UserError(
        f"column {costs[0].header} names no currency. Give --currency with its code, such as --currency USD"
    )


def settle_tenure(columns: Sequence[Column], given: Tenure | None, reader: CellReader) -> Tenure | None:
    """The tenure of homes that do not state their own. None where the file has both kinds."""
    if given == "rent" and not with_role(columns, "rent"):
        for column in with_role(columns, "price"):
            column.role = "cost"
    costs = with_role(columns, "cost")
    if given or not costs:
        has_rent, has_price = (bool(with_role(columns, role)) for role in ("rent", "price"))
        return given or (None if has_rent == has_price else "rent" if has_rent else "buy")
    stated = [reader.title(cell) for column in with_role(columns, "name") for cell in column.sample]
    stated += [reader.tenure(cell) for column in with_role(columns, "tenure", "status") for cell in column.sample]
    kinds: tuple[Tenure, ...] = ("rent", "buy")
    seen = {kind for kind in kinds for facts in stated if facts and facts.get(f"tenure={kind}")}
    if _unit(costs[0]).period or any("rent" in (reader.cost(cell) or {}) for cell in costs[0].sample):
        seen.add("rent")
    large = (_usual_amount(costs[0]) or 0) >= _LEAST_SALE.get(reader.currency, math.inf)
    if not seen and (with_role(columns, "rent") or "価格" in costs[0].header or large):
        costs[0].role, costs[0].note = "price", f"if it is the rent, give {costs[0].option('rent')}"
        return None if with_role(columns, "rent") else "buy"
    if not seen:
        raise UserError(f"column {costs[0].header} may be a rent or a sale price. Give --tenure rent or --tenure buy")
    return seen.pop() if len(seen) == 1 else None


def reader_for(column: Column, columns: Sequence[Column], reader: CellReader) -> CellReader:
    """A reader that knows the column's unit, or the order of its dates."""
    if column.role in CHARGES:
        return replace(reader, unit=_charge_unit(column, columns, reader.currency))
    if column.role == "status":
        name = header_words(column.header)
        gone = bool(pattern(vocabulary().off_market).search(name))
        return replace(reader, yes_is_gone=gone if gone or re.search("availab|active", name) else None)
    if column.role == "available_date":
        return replace(reader, day_first=_day_first(column))
    if column.role == "building_age":
        return replace(reader, years_built=column.mostly(r"\d{4}") or "built" in fold(column.header))
    if column.role not in _UNIT_OF_ROLE:
        return reader
    bare = _bare_numbers(column)
    if bare and not column.unit and column.role == "floor_area":
        in_feet = bare > _LARGEST_USUAL_M2 * (2 if reader.currency in _METRIC else 1) and reader.currency != "JPY"
        column.unit, other = ("sqft", "m2") if in_feet else ("m2", "sqft")
        column.note = f"it names no unit; if that is wrong, give {column.option('floor_area', other)}"
    unit = _unit(column)
    if bare and reader.currency == "JPY" and not unit.unit:
        if bare * unit.low < _LEAST_YEN.get(column.role, 0):
            cure = f"{column.option(column.role, 'man')} for 万円, or {column.option(column.role, 'yen')}"
            raise UserError(f"column {column.header} has amounts such as {bare:g} and no unit. Give {cure}")
        if column.role == "fee" and bare * unit.low < 100:
            column.role, column.note = None, f"it names no unit; for 万円 give {column.option('fee', 'man')}"
    return replace(reader, unit=unit)


def area_unit(columns: Sequence[Column], currency: str) -> Literal["m2", "sqft"]:
    for column in with_role(columns, "floor_area"):
        in_feet = _unit(column).low == SQUARE_FOOT or (column.sample and column.mostly(r"f(?:ee|oo)?t|sf"))
        return "sqft" if in_feet else "m2"
    return "sqft" if currency in ("USD", "GBP") else "m2"


def _charge_unit(column: Column, columns: Sequence[Column], currency: str) -> Quantity:
    """Small bare numbers are months of rent if all are whole or half, or else in the unit of the rent, if it has one."""
    bare = [found[0].low for found in map(amounts, map(ungrouped, column.sample)) if found and not found[0].unit]
    if column.unit or not any(bare) or median(filter(None, bare)) >= (1000 if currency == "JPY" else 20):
        return _unit(column)
    role, scaled = column.role or "", [rent for rent in with_role(columns, "rent", "cost") if _unit(rent).low > 1]
    if all(number <= _MOST_MONTHS and number % 0.5 == 0 for number in bare):
        column.unit, other = "months", "man" if currency == "JPY" else "1"
    elif scaled:
        column.unit, other = scaled[0].unit, "months"
    else:
        column.note = f"it names no unit, so its amounts are unknown; give {column.option(role, 'months')} or :man"
        return Quantity(0, 0)
    column.note = f"it names no unit; if that is wrong, give {column.option(role, other)}"
    return _unit(column)


def _unit(column: Column) -> Quantity:
    """One of the column's unit, read as a customer's "1万円" or "1 sq ft" would be."""
    words, kinds = fold(column.unit).strip("()").replace("_", " ").replace("-", " "), _UNIT_OF_ROLE[column.role or ""]
    if not words:
        return Quantity(1, 1)
    words = re.sub("^man(?=y?en)", "man ", words)
    words = words if column.role in CHARGES else re.sub(r"^(?=(?:week|month|year|day)$)", "per ", words)
    found = quantities(words if words[0].isdigit() else f"1{'' if JAPANESE.match(words) else ' '}{words}")
    unit = found[0] if found else Quantity(1, 1)
    if unit.unit not in kinds and (unit.unit or not (unit.period or words[0].isdigit())):
        if column.mapped:
            raise UserError(
                f"{column.unit!r} is no unit of {column.role}. Use one such as man, yen, week, m2, sqft or tsubo"
            )
        return Quantity(1, 1)
    if unit.unit == "m2":
        # Quantities are rounded to a hundredth, which is too coarse for one square foot.
        size = quantities(f"1000000 {words}")[0].low / 1e6
        return unit._replace(low=SQUARE_FOOT if abs(size - SQUARE_FOOT) < 1e-6 else size)
    return unit._replace(currency="JPY") if re.match("万|man", words) else unit


def _usual_amount(column: Column) -> float | None:
    found = [amount.low for cell in column.sample[:100] for amount in amounts(ungrouped(cell))[:1]]
    return median(found) if found else None


def _bare_numbers(column: Column) -> float | None:
    """The median of the cells that are only a number, where most are. Zeros say nothing of a unit."""
    cells = column.sample if column.role == "floor_area" or column.unit else map(ungrouped, column.sample)
    bare = [found[0].low for found in map(amounts, cells) if found and not found[0].unit]
    return median(filter(None, bare)) if any(bare) and len(bare) * 2 >= len(column.sample) else None


def _day_first(column: Column) -> bool:
    if column.unit in ("dmy", "mdy"):
        return column.unit == "dmy"
    dates = {cell: numbers for cell in column.sample if (numbers := numeric_date(cell)) and numbers[0] != numbers[1]}
    if dates and all(max(numbers[:2]) <= 12 for numbers in dates.values()):
        cure = f"{column.option('available_date', 'dmy')} or {column.option('available_date', 'mdy')}"
        raise UserError(
            f"in column {column.header}, {next(iter(dates))} may have its day or its month first. Give {cure}"
        )
    return any(numbers[0] > 12 for numbers in dates.values())
