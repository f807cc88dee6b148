"""The database file: one wide DuckDB table of homes, and a header that describes it."""

from __future__ import annotations

import re
from contextlib import ExitStack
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
#: The file format of the oldest DuckDB that pyproject.toml allows. Left to itself, DuckDB writes its newest.
STORAGE_VERSION = "v1.4.0"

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
#: The least that the file can measure. Its blocks come after three headers of 4 kB.
_SIZE_IN_USE = """
SELECT 3 * 4096 + used_blocks * block_size FROM pragma_database_size() WHERE database_name = current_database()"""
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


class ForeignFileError(UserError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path}: not a sasshi listings database. Make one with `sasshi listings import FILE --into DB`."
        )


class DamagedError(UserError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path}: cut short or damaged. Copy it again, or delete it and import the listings again.")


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
    config |= {} if read_only else {"storage_compatibility_version": STORAGE_VERSION}
    connection = duckdb.connect(str(path.absolute()), read_only, config)
    return connection.execute("SET enable_progress_bar = false")


def open_file(path: Path) -> tuple[DuckDBPyConnection, int, str]:
    """A sasshi database of any version, with that version and its header's text."""
    import duckdb

    try:
        with path.open("rb") as file:
            if file.read(12)[8:] != b"DUCK":
                raise ForeignFileError(path)
        with ExitStack() as unless_whole:
            connection = unless_whole.enter_context(connect(path, read_only=True))
            # DuckDB reads a block only when a query needs it, so a lost end would otherwise show in mid-conversation.
            [(size,)] = connection.execute(_SIZE_IN_USE).fetchall()
            if path.stat().st_size < (size or 0):
                raise DamagedError(path)
            [(version, header)] = connection.execute(
                "SELECT version, header FROM about WHERE format = ?", [FORMAT]
            ).fetchall()
            unless_whole.pop_all()
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}. Check the path.") from error
    except (duckdb.CatalogException, duckdb.BinderException, ValueError) as error:
        raise ForeignFileError(path) from error
    except duckdb.Error as error:
        raise _explained(path, str(error)) from error
    return connection, version, header


def _explained(path: Path, error: str) -> UserError:
    """DuckDB has one exception for all of these, so only its words tell them apart."""
    if "version number" in error or "newer version" in error:
        return UserError(f"{path}: written by a newer DuckDB than this one. To open it, run `pip install -U duckdb`.")
    if re.search("lock|another process|already open|different configuration", error.replace("block", ""), re.I):
        return UserError(f"{path}: open in another program. Close that, and try again.")
    return DamagedError(path)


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
