"""Database files: old, foreign, damaged and busy ones."""

import lzma
import subprocess
import sys
from importlib.metadata import requires
from pathlib import Path

import duckdb
import pytest

from simulator.conditions import Condition
from simulator.errors import UserError
from simulator.listings.database import Order, open_listings
from simulator.listings.demo.cache import demo_path, write_demo
from simulator.listings.importing.importer import import_listings
from simulator.listings.storage import STORAGE_VERSION

READS_THE_SAMPLE = not duckdb.__version__.startswith("1.")


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "homes.csv"
    path.write_text("rent,beds\n$900,1\n$950,2\n", encoding="utf-8")
    return path


@pytest.fixture
def database(source):
    import_listings(source, source.with_suffix(".db"))
    return source.with_suffix(".db")


@pytest.fixture
def released(tmp_path):
    path = tmp_path / "Ann's old-homes.v1.db"
    path.write_bytes(lzma.decompress(Path(__file__).with_name("format-1.db.xz").read_bytes()))
    return path


@pytest.mark.skipif(not READS_THE_SAMPLE, reason="the sample was written in DuckDB 2's own format")
def test_a_database_of_format_1_opens_whole(released):
    listings = open_listings(released)
    found = listings.search([Condition("area", "=", "Norwood")], order=Order("rent", descending=True))
    assert [(home.name, home.rent, home.deposit, home.link) for home in found.homes] == [
        ("Flat E", 1100, None, None),
        ("Flat C", 1000, None, None),
    ]
    assert len(listings.search([], order=Order("upfront_cost")).homes) == listings.size == 5


def test_files_are_written_for_the_oldest_duckdb_allowed(database):
    [oldest] = [need.partition(">=")[2] for need in requires("sasshi") if need.startswith("duckdb")]
    with duckdb.connect(database, read_only=True) as connection:
        [(tags,)] = connection.execute("SELECT tags FROM duckdb_databases() WHERE NOT internal").fetchall()
    assert tags["storage_version"] == f"{STORAGE_VERSION}+" and STORAGE_VERSION.startswith(f"v{oldest[:3]}")


def test_other_files_are_neither_overwritten_nor_opened(source, tmp_path):
    other = tmp_path / "other.db"
    duckdb.connect(other).execute("CREATE TABLE homes (id INT)").close()
    for path in (source, other):
        before = path.read_bytes()
        with pytest.raises(UserError, match="will not be overwritten"):
            import_listings(source, path)
        with pytest.raises(UserError, match="not a sasshi listings database"):
            open_listings(path)
        assert path.read_bytes() == before


def test_another_format_version_is_refused_but_may_be_replaced(source, database):
    duckdb.connect(database).execute("UPDATE about SET version = 99").close()
    with pytest.raises(UserError, match="format 99"):
        open_listings(database)
    assert import_listings(source, database).imported == 2


@pytest.mark.skipif(READS_THE_SAMPLE, reason="needs a DuckDB that is older than the sample")
def test_a_file_from_a_newer_duckdb_is_not_called_damaged(released):
    with pytest.raises(UserError, match="newer DuckDB"):
        open_listings(released)


def test_a_database_that_is_cut_short_anywhere_is_refused_as_it_opens(tmp_path):
    path = tmp_path / "homes.db"
    write_demo(path, 5000)
    whole = path.read_bytes()
    for length in (100, 5000, 20_000, len(whole) // 2, len(whole) - 300_000, len(whole) - 1):
        path.write_bytes(whole[:length])
        with pytest.raises(UserError, match="cut short or damaged"):
            open_listings(path)


def test_damage_that_shows_only_later_is_one_line_too(tmp_path):
    path = tmp_path / "homes.db"
    write_demo(path, 5000)
    whole, refused = path.read_bytes(), 0
    for start in range(20_000, len(whole), 262_144):
        path.write_bytes(whole[:start] + b"damage" + whole[start + 6 :])
        try:
            listings = open_listings(path)
            try:
                list(listings.best(5000))
            finally:
                listings.close()
        except UserError as error:
            refused += "damaged" in str(error)
    assert refused > 1


@pytest.mark.parametrize("length", [0, 100_000])
def test_the_fictional_homes_are_made_again(home, length):
    path = demo_path()
    path.write_bytes(path.read_bytes()[:length])
    assert open_listings().size == 20_000


def test_a_database_that_another_program_is_writing(database):
    hold = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    with subprocess.Popen(
        [sys.executable, "-c", hold, database], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        other.stdout.readline()
        with pytest.raises(UserError, match="open in another program"):
            open_listings(database)


def test_a_database_that_windows_will_not_replace_is_kept(source, database, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    before = database.read_bytes()
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(UserError, match="open in another program"):
        import_listings(source, database)
    assert database.read_bytes() == before and set(source.parent.iterdir()) == {source, database}
