"""Writing a database: batch by batch into a scratch file, which takes the place of the old one only when whole."""

import shutil
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import msgspec
import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from simulator.errors import UserError
from simulator.listings.homes import NO, UNKNOWN, YES, feature_positions
from simulator.listings.storage import AREAS, COLUMNS, FORMAT, VERSION, Header, connect, feature_column

Array = NDArray[Any]
_LOCK = "sasshi-import.lock"

# What ranks homes that meet the conditions equally: a short walk, a newer building, and more space for the money than
# is usual in the area. Homes that suit few people come later, and homes for sale after homes to rent.
_MERIT = """
UPDATE homes SET merit = round(
    greatest(-0.3, least(0.3, coalesce(usual.cost - ({cost}), 0)))
    - 0.015 * least(coalesce(station_walk, 15), 30)
    - 0.008 * least(coalesce(building_age, 30), 60)
    - 0.5 * (property_type_share_house IS TRUE OR target_demographic_women_only IS TRUE)::INTEGER
    - 0.5 * (coalesce(rent, price) IS NULL)::INTEGER
    - 2 * (tenure_buy IS TRUE)::INTEGER, 4)
FROM (SELECT area_1 AS area, tenure_buy AS buy, median({cost}) AS cost FROM homes GROUP BY ALL) AS usual
WHERE area_1 IS NOT DISTINCT FROM usual.area AND tenure_buy IS NOT DISTINCT FROM usual.buy
""".format(cost="ln(coalesce(rent, price) + 1) - 0.8 * ln(coalesce(floor_area, 20 + 20 * floor_plan, 40) + 1)")


class Batch:
    """Homes by column. An unknown number is NaN and an unknown text is None."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.columns: dict[str, Array] = {
            name: np.full(size, None if kind == "VARCHAR" else np.nan) for name, kind in COLUMNS.items()
        }
        self.features = np.full((size, len(feature_positions())), UNKNOWN, np.uint8)

    def feature(self, name: str) -> Array:
        return self.features[:, feature_positions()[name]]

    def state(self, name: str, truth: Array, where: Array | bool = True) -> None:
        """Settles a feature for the homes that do not state it yet."""
        states = self.feature(name)
        np.copyto(states, np.where(truth, YES, NO), casting="unsafe", where=(states == UNKNOWN) & where)

    def only(self, kept: Array) -> "Batch":
        self.columns = {name: array[kept] for name, array in self.columns.items()}
        self.features, self.size = self.features[kept], int(kept.sum())
        return self

    def has(self, name: str) -> Array:
        return np.asarray(self.feature(name) == YES)


class Writer:
    """Stores each batch on another thread, while the caller makes the next."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, background: Executor) -> None:
        self._connection, self._background = connection, background
        self._storing: Future[None] | None = None
        self._stated: set[str] = set()
        self.size = 0
        columns = [f"{name} {kind}" for name, kind in COLUMNS.items()]
        columns += [f"{feature_column(feature)} BOOLEAN" for feature in feature_positions()]
        # Features are stored twice: a column each to filter by, and together to read a home in one piece.
        connection.execute(f"CREATE TABLE homes (id INTEGER, merit FLOAT, features VARCHAR, {', '.join(columns)})")

    def add(self, batch: Batch) -> None:
        if not batch.size:
            return
        _derive_features(batch)
        arrays = {name: array for name, array in batch.columns.items() if not missing(array).all()}
        self._stated.update(arrays)
        truths = np.full(256, np.nan, np.float32)
        truths[[YES, NO]] = 1, 0
        for feature, known in zip(feature_positions(), (batch.features != UNKNOWN).any(axis=0), strict=True):
            if known:
                self._stated.add(feature)
                arrays[feature_column(feature)] = truths[batch.feature(feature)]
        arrays["id"] = np.arange(batch.size) + self.size + 1
        arrays["features"] = np.array([row.tobytes().decode() for row in batch.features], dtype=object)
        self._wait()
        self._storing = self._background.submit(self._store, arrays)
        self.size += batch.size

    def _store(self, arrays: dict[str, Array]) -> None:
        self._connection.register("batch", arrays)
        self._connection.execute("INSERT INTO homes BY NAME SELECT * FROM batch")
        self._connection.unregister("batch")

    def _wait(self) -> None:
        if self._storing:
            self._storing.result()

    def centres(self) -> dict[tuple[str, str], tuple[int, float | None, float | None]]:
        """For each area and nearest station, by kind and name: how many homes it has, and their middle."""
        self._wait()
        found = {}
        for kind, column in [
            *(("area", area) for area in reversed(AREAS)),
            ("station", "station_1"),
            ("line", "line_1"),
        ]:
            sql = f"SELECT {column}, count(*), round(avg(latitude), 4), round(avg(longitude), 4) FROM homes GROUP BY 1"
            for name, homes, latitude, longitude in self._connection.execute(sql).fetchall():
                found[kind, name] = homes, latitude, longitude
        return found

    def finish(self, header: Header) -> None:
        header = msgspec.structs.replace(header, stated=frozenset(self._stated), features=tuple(feature_positions()))
        self._wait()
        self._connection.execute(_MERIT)
        self._connection.execute(
            "CREATE TABLE about AS SELECT ? AS format, ? AS version, ? AS header",
            [FORMAT, VERSION, msgspec.json.encode(header).decode()],
        )
        self._connection.execute("COMMIT; CREATE UNIQUE INDEX home_ids ON homes (id); CHECKPOINT")


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """The block adds batches and then calls `finish`. If it fails or is killed, `path` is untouched."""
    with _scratch_folder(path) as folder:
        scratch = folder / "scratch.db"
        try:
            with closing(connect(scratch, read_only=False)) as connection, ThreadPoolExecutor(1) as background:
                # The scan of a batch would otherwise take a column whose sampled cells are all None for numbers.
                connection.execute("SET pandas_analyze_sample = 0; BEGIN")
                yield Writer(connection, background)
        except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
            raise UserError(f"{path}: could not be written ({error}). Check that the disk has room.") from error
        try:
            scratch.replace(path)
        except PermissionError as error:
            # Windows will not replace a file that is open.
            raise UserError(
                f"{path}: open in another program, or read-only. Close any sasshi that uses it, and try again."
            ) from error


@contextmanager
def _scratch_folder(path: Path) -> Iterator[Path]:
    """A folder beside `path`, locked while it is in use. One whose lock is free was left by a killed import."""
    for lock in list(path.parent.glob(f".*/{_LOCK}")):
        # A lock is made a moment before it is taken, so only a folder with more in it can be told from a new one.
        with suppress(OSError):
            lock.with_name("scratch.db").stat()
            with FileLock(lock, timeout=0):
                pass
            shutil.rmtree(lock.parent)
    try:
        made = TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent)
    except OSError as error:
        raise UserError(f"{path.parent}: {error.strerror}. Choose a folder that you can write in.") from error
    with made as folder, FileLock(Path(folder, _LOCK)):
        yield Path(folder)


def missing(column: Array) -> Array:
    return np.asarray(np.equal(column, np.array(None)) if column.dtype == object else np.isnan(column))


def _derive_features(batch: Batch) -> None:
    """The features that follow from a home's numbers."""
    floor, storeys = batch.columns["floor"], batch.columns["storeys"]
    on_a_floor, counted = ~np.isnan(floor), ~np.isnan(storeys)
    batch.state("room_placement=ground_floor", floor == 1, on_a_floor)
    batch.state("room_placement=above_ground_floor", floor > 1, on_a_floor)
    batch.state("room_placement=high_floor", floor >= 8, on_a_floor)
    batch.state("room_placement=top_floor", floor == storeys, on_a_floor & counted)
    batch.state("storeys=single_storey", storeys == 1, counted)
    batch.state("storeys=low_rise", storeys <= 5, counted)
    batch.state("storeys=high_rise", storeys >= 15, counted)
