"""Turning rows of text into columns of homes, reading each distinct cell once."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from simulator.domain.fields import fields
from simulator.domain.market import same_currency
from simulator.listings.homes import UNKNOWN, YES, feature_positions
from simulator.listings.importing.cells import OFF_MARKET, PROBLEM, CellReader, Facts, is_blank, months_of, plain_text
from simulator.listings.importing.columns import FLAT_AREA, Column, with_role
from simulator.listings.importing.tables import Row
from simulator.listings.importing.terms import CHARGES, Tenure, reader_for
from simulator.listings.importing.vocabulary import features_named, header_words
from simulator.listings.importing.whereabouts import PREFECTURE, Whereabouts
from simulator.listings.writer import Array, Batch, missing

_PLACES = ("area", "address", "nearest_station", "railway_line")
#: In these a dash is "none", not "unknown".
_DASH_IS_NONE = ("fee", *CHARGES)
#: Facts that are not stored, but settle those that are.
_WORKING = ("cost", OFF_MARKET, FLAT_AREA, *map(months_of, CHARGES))
_REMEMBERED_CELLS = 30_000
_SELDOM_REPEATED = ("name", "link", "amenities")
#: An amount this many times the usual, or this small a part of it, is a placeholder or of the other tenure.
_FAR_FROM_USUAL = 200


class Reading(NamedTuple):
    """Some columns, and what their cells in one row say."""

    columns: Sequence[Column]
    read: Callable[..., Facts | None]


class BatchReader:
    def __init__(self, columns: Sequence[Column], reader: CellReader, tenure: Tenure | None) -> None:
        self.whereabouts = Whereabouts(reader)
        self._tenure, self._currency = tenure, reader.currency
        readers = [(column, reader_for(column, columns, reader)) for column in columns]
        # Where two readings state the same thing, the earlier stands: a column of its own before a mention.
        plain = [(column, own) for column, own in readers if column.role and column.role not in (*_PLACES, "contact")]
        plain.sort(key=lambda it: (it[0].role == "amenities", it[0].role in ("floor", "building_age", "floor_plan")))
        self._readings = [Reading([column], self._cell_reading(column, own)) for column, own in plain]
        walks = [reading for reading in self._readings if reading.columns[0].role == "station_walk"]
        stations, lines = with_role(columns, "nearest_station"), with_role(columns, "railway_line")
        if stations:
            used = [*stations, *lines, *(walk.columns[0] for walk in walks)]
            self._readings.append(Reading(used, partial(self._access, len(stations), len(lines), walks)))
            # The nearest of several stations gives the walk, whichever column it came in.
            self._readings.sort(key=lambda reading: len(walks) > 1 and reading in walks)
        # The column with the most names has the smallest areas.
        areas = sorted(with_role(columns, "area"), key=lambda column: -len(set(column.sample)))
        addresses = with_role(columns, "address") or [
            column for column in stations if column.mostly(f"分(?:{PREFECTURE})")
        ]
        if areas or addresses:
            self._readings.append(Reading(areas + addresses, partial(self.whereabouts.areas, len(areas))))
        for role, joint in (("address", " " if reader.currency == "JPY" else ", "), ("contact", ", ")):
            if own := with_role(columns, role):
                self._readings.append(Reading(own, partial(_joined, role, joint)))
        if not with_role(columns, "floor_plan") or with_role(columns, "cost"):
            self._readings += [Reading([column], reader.title) for column in with_role(columns, "name")]

    def read(self, rows: Sequence[Row]) -> tuple[Batch, list[Row], int]:
        """The homes on offer, the rows that are no home, each with its problem, and how many are off the market."""
        batch = Batch(len(rows))
        batch.columns |= {name: np.full(batch.size, np.nan) for name in _WORKING} | {PROBLEM: np.full(batch.size, None)}
        cells = np.array([row.cells for row in rows], object)
        for reading in self._readings:
            own = [column.cells(cells[:, column.index].tolist()) for column in reading.columns]
            self._apply(reading, own, batch)
        problems, working = batch.columns.pop(PROBLEM), {name: batch.columns.pop(name) for name in _WORKING}
        cost, gone = working["cost"], working[OFF_MARKET] == 1
        areas = batch.columns["floor_area"]
        np.copyto(areas, working[FLAT_AREA], where=np.isnan(areas) & ~batch.has("property_type=house"))
        empty = np.isnan(cost) & ~_describes_a_home(batch)
        _settle_costs(batch, cost, self._tenure)
        for charge in CHARGES:
            _settle_charge(batch, charge, working[months_of(charge)])
        unsettled = ~np.isnan(cost) & ~batch.has("tenure=rent") & ~batch.has("tenure=buy")
        problems[unsettled] = "it does not say whether it is to rent or for sale; give --tenure"
        for name in ("rent", "price"):
            for index in _implausible(batch.columns[name], too_high=name == "rent"):
                problems[index] = f"a {name} of {batch.columns[name][index]:,.0f} is out of all scale with the others"
        _drop_contradictions(batch.columns)
        problems[empty & ~problems.astype(bool)] = "it describes no home"
        faulty = problems.astype(bool) & ~gone
        skipped = [rows[index]._replace(cells=[], problem=problems[index]) for index in np.flatnonzero(faulty).tolist()]
        return batch.only(~faulty & ~gone), skipped, int(gone.sum())

    def _cell_reading(self, column: Column, reader: CellReader) -> Callable[[str], Facts | None]:
        role = column.role or ""
        read: Callable[[str], Facts | None]
        if "=" in role:
            read = partial(
                reader.flag, feature=role, meaning=features_named(header_words(column.header)).get(role, True)
            )
        else:
            read = self._same_currency if role == "currency" else getattr(reader, role)
        reads_blanks = "=" in role or role in _DASH_IS_NONE

        def read_cell(cell: str) -> Facts | None:
            if cell and reads_blanks and (facts := read(cell)):
                return facts
            return {} if is_blank(cell) else read(cell)

        return read_cell if role in _SELDOM_REPEATED else lru_cache(_REMEMBERED_CELLS)(read_cell)

    def _same_currency(self, cell: str) -> Facts:
        foreign = cell.isalpha() and len(cell) == 3 and not same_currency(cell.upper(), self._currency)
        return {PROBLEM: f"not in {self._currency}"} if foreign else {}

    def _access(self, stations: int, lines: int, walks: Sequence[Reading], *cells: str) -> Facts | None:
        minutes: list[Any] = [
            (walk.read(cell) or {}).get("station_walk")
            for walk, cell in zip(walks, cells[stations + lines :], strict=True)
        ]
        return self.whereabouts.access(cells[:stations], cells[stations : stations + lines], minutes)

    def _apply(self, reading: Reading, cells: Sequence[Sequence[str]], batch: Batch) -> None:
        distinct, codes = _factorised(cells)
        column, read = reading.columns[0], list(map(reading.read, *distinct))
        if unread := [code for code, facts in enumerate(read) if facts is None]:
            column.unread += int(np.isin(codes, unread).sum())
            column.unread_example = column.unread_example or distinct[0][unread[0]][:40]
        for key, (stating, values) in _by_key(read).items():
            if key == PROBLEM:
                values = [
                    f"{why} ({column.header}: {distinct[0][at][:40]})" for at, why in zip(stating, values, strict=True)
                ]
            known = batch.columns.get(key)
            stated = np.full(len(read), None if known is not None and known.dtype == object else np.nan)
            stated[stating] = values
            if known is None:
                truth = stated[codes]
                batch.state(key, truth == 1, ~np.isnan(truth))
                if key == column.role:
                    # Of two columns for one feature, such as cats and dogs, either may say yes.
                    batch.feature(key)[truth == 1] = YES
            else:
                np.copyto(known, stated[codes], where=missing(known))


def _factorised(columns: Sequence[Sequence[str]]) -> tuple[list[Sequence[str]], Array]:
    """The columns without their repeated rows, and where each of the rows is in those."""
    rows = list(zip(*columns, strict=True)) if columns[1:] else columns[0]
    places: dict[Any, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(places.__getitem__, rows), np.intp, len(rows))
    return list(zip(*places, strict=True)) if columns[1:] else [list(places)], codes


def _by_key(read: Sequence[Facts | None]) -> dict[str, tuple[list[int], list[float | str]]]:
    """For each kind of fact, which of the cells state it, and what they say."""
    found: dict[str, tuple[list[int], list[float | str]]] = defaultdict(lambda: ([], []))
    for index, facts in enumerate(read):
        for key, value in facts.items() if facts else ():
            stating, values = found[key]
            stating.append(index)
            values.append(value)
    return found


def _joined(role: str, joint: str, *cells: str) -> Facts:
    """Several columns as one text, such as an agent's name and telephone."""
    text = plain_text(joint.join(cell for cell in cells if not is_blank(cell)))
    return {role: text} if text else {}


def _describes_a_home(batch: Batch) -> Array:
    """A name alone is a note or a heading, and a dash under a charge may be a row of units."""
    numbers = [array for name, array in batch.columns.items() if array.dtype != object and name not in _DASH_IS_NONE]
    features = [position for name, position in feature_positions().items() if not name.startswith("upfront_cost")]
    places = [batch.columns[place].astype(bool) for place in ("area_1", "station_1")]
    featured = (batch.features != UNKNOWN)[:, features].any(axis=1)
    return np.asarray(np.any([featured, *places, *(~np.isnan(array) for array in numbers)], axis=0))


def _settle_charge(batch: Batch, charge: str, months: Array) -> None:
    amounts = batch.columns[charge]
    np.copyto(amounts, (months * batch.columns["rent"]).round(2), where=np.isnan(amounts))
    amounts[np.isnan(amounts) & batch.has(f"upfront_cost=no_{charge}")] = 0


def _drop_contradictions(columns: dict[str, Array]) -> None:
    """Floor 102 of a low building is a room number, and three bedrooms "with a yoga studio" are no studio."""
    columns["floor"][columns["floor"] > np.fmin(columns["storeys"] + 1, 100)] = np.nan
    mistaken = np.abs(columns["layout_rank"] // 10 - columns["floor_plan"]) > 1
    columns["layout"][mistaken], columns["layout_rank"][mistaken] = None, np.nan


def _implausible(amounts: Array, *, too_high: bool) -> Array:
    known = amounts[~np.isnan(amounts)]
    usual = np.median(known) if len(known) > 2 else np.nan
    return np.flatnonzero((amounts < usual / _FAR_FROM_USUAL) | (too_high & (amounts > usual * _FAR_FROM_USUAL)))


def _settle_costs(batch: Batch, cost: Array, usual: Tenure | None) -> None:
    """Gives each home its tenure, and makes its bare cost a rent or a price accordingly."""
    amounts = {"rent": batch.columns["rent"], "buy": batch.columns["price"]}
    for tenure, amount in amounts.items():
        batch.state(f"tenure={tenure}", ~np.isnan(amount), ~np.isnan(amount))
    if usual:
        batch.state(f"tenure={usual}", np.ones(batch.size, bool), ~batch.has("tenure=rent") & ~batch.has("tenure=buy"))
    for tenure, amount in amounts.items():
        np.copyto(amount, cost, where=np.isnan(amount) & batch.has(f"tenure={tenure}"))
    # A house is not an apartment, and a home to rent is not for sale.
    for name in ("tenure", "property_type"):
        features = [f"{name}={value}" for value in fields()[name].values]
        stated = np.any([batch.has(feature) for feature in features], axis=0)
        for feature in features:
            batch.state(feature, np.zeros(batch.size, bool), stated)
    key_money, deposit = (batch.feature(f"upfront_cost=no_{charge}") for charge in ("key_money", "deposit"))
    low = batch.has("upfront_cost=no_key_money") & batch.has("upfront_cost=no_deposit")
    batch.state("upfront_cost=low", low, (key_money != UNKNOWN) & (deposit != UNKNOWN))
