"""The database file: one wide DuckDB table of homes, and a header that describes it."""

from __future__ import annotations

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from simulator.domain.market import Market
from simulator.domain.places import Gazetteer, Place
from simulator.errors import UserError
from simulator.listings.homes import feature_positions

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

FORMAT = "sasshi-listings"
VERSION = 2

# Places are stored by their `ja` names. The first slot is NULL when none is known; spare slots are ''.
AREAS = tuple(f"area_{slot}" for slot in range(1, 5))
STATIONS = tuple(f"station_{slot}" for slot in range(1, 6))
LINES = tuple(f"line_{slot}" for slot in range(1, 6))
WALKS = tuple(f"walk_{slot}" for slot in range(1, 6))
NUMBERS = {
    **dict.fromkeys(
        ("rent", "price", "fee", "deposit", "key_money", "floor_plan", "floor_area", "bathrooms"), "DOUBLE"
    ),
    **dict.fromkeys(("building_age", "floor", "storeys", "station_walk"), "INTEGER"),
    **dict.fromkeys(("latitude", "longitude"), "DOUBLE"),
}
TEXTS = ("name", "layout", "address", "link", "contact")
COLUMNS = {
    **dict.fromkeys(TEXTS, "VARCHAR"),
    **NUMBERS,
    "layout_rank": "INTEGER",
    "available_day": "INTEGER",
    **dict.fromkeys(AREAS + STATIONS + LINES, "VARCHAR"),
    **dict.fromkeys(WALKS, "INTEGER"),
}
#: The column that each field with one needs data in.
COLUMN_OF_FIELD = {
    **{name: name for name in ("rent", "price", "floor_plan", "floor_area", "building_age", "station_walk")},
    "area": "area_1",
    "nearest_station": "station_1",
    "railway_line": "line_1",
    "commute": "latitude",
    "distance_to_place": "latitude",
    "available_date": "available_day",
    "bathroom": "bathrooms",
    "room_placement": "floor",
}
#: Format 1 kept only whether there was a deposit or key money, and no address, link or contact.
_FORMAT_1_AS_CURRENT = """
CREATE OR REPLACE TEMP VIEW homes AS SELECT *,
    CASE WHEN upfront_cost_no_deposit THEN 0::DOUBLE END AS deposit,
    CASE WHEN upfront_cost_no_key_money THEN 0::DOUBLE END AS key_money,
    NULL::VARCHAR AS address, NULL::VARCHAR AS link, NULL::VARCHAR AS contact
FROM "{database}".main.homes"""


class Header(msgspec.Struct, frozen=True):
    currency: str
    area_unit: Literal["m2", "sqft"]
    places: tuple[Place, ...]
    #: The day that `available_day` counts from. None is today, which keeps generated homes fresh.
    first_day: date | None = None
    fictional: bool = False
    #: The columns, and the features as `field=value`, that some home states.
    stated: frozenset[str] = frozenset()
    #: The order of each home's features.
    features: tuple[str, ...] = ()

    def market(self) -> Market:
        features = self.stated & feature_positions().keys()
        searchable = {field for field, column in COLUMN_OF_FIELD.items() if column in self.stated}
        searchable |= features | {feature.partition("=")[0] for feature in features}
        return Market(self.currency, self.area_unit, Gazetteer(self.places), frozenset(searchable), self.fictional)


def feature_column(feature: str) -> str:
    return feature.replace("=", "_")


def layout_rank(layout: str) -> int:
    """Orders plans by size, ignoring a storeroom: 1R is 0, 1K is 10, 1DK 11, 1LDK 12 and 2K 20."""
    return 0 if layout.endswith("R") else int(layout[0]) * 10 + (2 if "L" in layout else "D" in layout)


def connect(path: Path, *, read_only: bool) -> DuckDBPyConnection:
    """A connection that can reach nothing but its own file. It starts no threads, so a process may still fork."""
    import duckdb

    sealed = ("enable_external_access", "autoinstall_known_extensions", "autoload_known_extensions")
    config: dict[str, Any] = {"threads": 1, "memory_limit": "512MB", **dict.fromkeys(sealed, False)}
    connection = duckdb.connect(str(path.absolute()), read_only, config)
    return connection.execute("SET enable_progress_bar = false")


def open_file(path: Path) -> tuple[DuckDBPyConnection, int, str]:
    """A sasshi database of any version, with that version and its header's text."""
    import duckdb

    refusal = f"{path}: not a sasshi listings database. Make one with `sasshi listings import FILE --into DB`."
    try:
        with path.open("rb") as file:
            if file.read(12)[8:] != b"DUCK":
                raise UserError(refusal)
        connection = connect(path, read_only=True)
        [(version, header)] = connection.execute(
            "SELECT version, header FROM about WHERE format = ?", [FORMAT]
        ).fetchall()
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}. Check the path.") from error
    except (duckdb.IOException, duckdb.ConnectionException) as error:
        raise UserError(f"{path}: damaged, or open in another program. Close that, or delete this file.") from error
    except (duckdb.Error, ValueError) as error:
        raise UserError(refusal) from error
    return connection, version, header


def open_current(path: Path) -> tuple[DuckDBPyConnection, Header]:
    connection, version, text = open_file(path)
    header = msgspec.json.decode(text, type=Header) if version in (1, VERSION) else None
    if header is None or header.features != tuple(feature_positions()):
        connection.close()
        raise UserError(f"{path}: made by another version of sasshi (format {version}). Import the listings again.")
    if version == 1:
        [(database,)] = connection.execute("SELECT current_database()").fetchall()
        connection.execute(_FORMAT_1_AS_CURRENT.format(database=database.replace('"', '""')))
    return connection, header
