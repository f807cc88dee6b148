"""An open database: its rows, and the homes and places in them."""

import os
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from simulator.domain.places import Place, PlaceKind
from simulator.listings.homes import Access, Home
from simulator.listings.search.measures import MACROS
from simulator.listings.storage import (
    AREAS,
    COLUMNS,
    LINES,
    NUMBERS,
    STATIONS,
    TEXTS,
    WALKS,
    DamagedError,
    open_current,
)

REMEMBERED_HOMES = 2000
_REMEMBERED_QUERIES = 64
#: Threads would stop the process from forking safely, so they are started only where one core is too slow.
_HOMES_FOR_ONE_THREAD, _MOST_THREADS = 200_000, 4
_HOME_COLUMNS = ("id", "features", *COLUMNS)

Rows = list[tuple[Any, ...]]


class HomeTable:
    def __init__(self, path: Path) -> None:
        self._connection, self.header = open_current(path)
        self._connection.execute(MACROS)
        self._path = path
        self._lock = Lock()
        # Many turns change no condition, and so ask what the last one did.
        self._remembered = lru_cache(_REMEMBERED_QUERIES)(self.run)
        self._places = {(place.kind, place.ja): place for place in self.header.places}
        self._read: dict[int, Home] = {}
        self.size: int = self.run("SELECT count(*) FROM homes")[0][0]
        if self.size > _HOMES_FOR_ONE_THREAD:
            self._connection.execute(f"SET threads = {min(os.cpu_count() or 1, _MOST_THREADS)}")

    def close(self) -> None:
        self._connection.close()

    def run(self, sql: str, parameters: Sequence[float | str] = ()) -> Rows:
        import duckdb

        try:
            with self._lock:
                return self._connection.execute(sql, parameters).fetchall()
        except duckdb.Error as error:
            # A block whose checksum is wrong has no exception of its own.
            if isinstance(error, duckdb.IOException | duckdb.SerializationException) or "Corrupt" in str(error):
                raise DamagedError(self._path) from error
            raise

    def rows(self, sql: str, parameters: Iterable[float | str] = ()) -> Rows:
        """As `run`, but recent answers are remembered."""
        return self._remembered(sql, tuple(parameters))

    def by_id(self, columns: str, ids: Sequence[int]) -> Rows:
        """In no particular order."""
        return self.rows(_by_id(columns, ids)) if ids else []

    def homes(self, ids: Sequence[int]) -> list[Home]:
        if len(self._read) > REMEMBERED_HOMES:
            self._read = {}
        read = self._read
        if missing := [home for home in ids if home not in read]:
            for row in self.run(_by_id(", ".join(_HOME_COLUMNS), missing)):
                read[row[0]] = self._home(dict(zip(_HOME_COLUMNS, row, strict=True)))
        return [read[home] for home in ids]

    def place(self, kind: PlaceKind, name: str) -> Place:
        """The place that is stored under this name."""
        return self._places.get((kind, name)) or Place(kind, name, name)

    def _home(self, row: dict[str, Any]) -> Home:
        day, first_day, place = row["available_day"], self.header.first_day or date.today(), self.place
        return Home(
            **{name: row[name] for name in ("id", "features", *TEXTS)},
            **{name: _whole_if_possible(row[name]) for name in NUMBERS},
            currency=self.header.currency,
            available_date=None if day is None else (first_day + timedelta(day)).isoformat(),
            areas=tuple(place("area", row[area]) for area in AREAS if row[area]),
            access=tuple(
                Access(place("station", row[station]), place("line", row[line]) if row[line] else None, row[walk])
                for station, line, walk in zip(STATIONS, LINES, WALKS, strict=True)
                if row[station]
            ),
        )


def _by_id(columns: str, ids: Iterable[int]) -> str:
    return f"SELECT {columns} FROM homes WHERE id IN ({', '.join(f'{home:d}' for home in ids)})"


def _whole_if_possible(number: Any) -> Any:
    return int(number) if isinstance(number, float) and number.is_integer() else number
