import csv
import io
import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.cli.main import main
from simulator.conditions import Condition
from simulator.errors import UserError
from simulator.listings.database import open_listings, read_market
from simulator.listings.importing import importer, tables
from simulator.listings.importing.importer import import_listings
from simulator.listings.writer import writing

ROWS = [
    ["物件名", "住所", "交通", "家賃", "管理費", "礼金", "間取り", "面積"],
    [
        "コーポ青葉",
        "東京都杉並区梅里1",
        "ＪＲ中央線/高円寺駅 歩11分\n丸ノ内線/新高円寺駅 歩4分",
        "8.5万円",
        "-",
        "-",
        "1K",
        "25.3㎡",
    ],
    [
        "メゾン桜, 東棟",
        "神奈川県横浜市港北区日吉2",
        "東急東横線/日吉駅 歩12分",
        "154,000円",
        "3000円",
        "1ヶ月",
        "2SLDK",
        "52m2",
    ],
]
NEW_YORK = "rent,bedrooms,size_sqft,has_elevator,neighborhood,borough\r2550,0.5,480,1,Astoria,Queens\r3800,2,900,0,Flushing,Queens\r"


def delimited(separator=",", end="\n", rows=ROWS):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()


OBJECTS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
FILES = {
    "utf-8": delimited().encode(),
    "excel": delimited(end="\r\n").encode("utf-8-sig"),
    "utf-16 tabs": delimited("\t").encode("utf-16"),
    "shift_jis": delimited(";", "\r").encode("cp932"),
    "title": ("物件一覧\n\n" + delimited(end="\n\n,,,\n")).encode(),
    "json": json.dumps({"count": 2, "data": {"homes": OBJECTS}}, indent=1).encode(),
    "json lines": "\n".join(json.dumps(home, ensure_ascii=False) for home in OBJECTS).encode(),
}


@pytest.fixture(scope="module")
def files(workbook):
    return FILES | {"xlsx": workbook({"A": [["物件一覧"], *ROWS]})}


FORMS = [*FILES, "xlsx"]


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_gives_the_same_homes(imported, files, form):
    report, listings = imported(files[form])
    first, second = listings.home(1), listings.home(2)
    assert (report.imported, report.skipped, report.currency) == (2, [], "JPY")
    assert (first.name, first.rent, first.fee, first.floor_area, first.area.en) == (
        "コーポ青葉",
        85_000,
        0,
        25.3,
        "Suginami",
    )
    assert [(access.station.en, access.walk) for access in first.access] == [("Shin-Koenji", 4), ("Koenji", 11)]
    assert (second.name, second.rent, second.floor_plan, second.tenure) == ("メゾン桜, 東棟", 154_000, 2, "rent")
    assert [home.has("upfront_cost", "no_key_money") for home in (first, second)] == [True, False]


def test_the_market_comes_from_the_file(imported):
    _, listings = imported(NEW_YORK, currency="usd")
    market, home = listings.market, listings.home(1)
    assert (market.currency, market.area_unit, market.fictional) == ("USD", "sqft", False)
    assert (home.floor_area, home.floor_plan, [area.en for area in home.areas]) == (44.59, 0.5, ["Astoria", "Queens"])
    assert listings.count([Condition("area", "=", "queens"), Condition("building_facilities", "=", "elevator")]) == 1
    assert market.places.named("Shibuya", ["area"]) is None
    pets = Condition("rental_conditions", "=", "pets")
    assert (listings.can_search(pets), listings.count([pets]), listings.meets(home, pets)) == (False, 2, None)


def test_places_outside_tokyo_are_found_in_latin_letters(imported):
    _, listings = imported(delimited())
    assert [home.id for home in listings.search([Condition("area", "=", "Yokohama")]).homes] == [2]


def test_coordinates_in_the_file_give_commutes(imported):
    _, listings = imported("rent,town,lat,lng\n$900,Alton,40.0,-74.0\n$800,Brook,40.2,-74.0\n")
    assert [listings.commute_minutes(listings.home(home), "Alton") for home in (1, 2)] == [0, 54]


def test_titles_give_bedrooms_and_tenure(imported):
    text = 'title,price\n3 bedroom house for sale,"£375,000"\n\nStudio to let,£300 pw\n2 bed flat for sale,POA\n'
    _, listings = imported(text, "cp1252")
    homes = [(home.tenure, home.floor_plan, home.price, home.rent) for home in map(listings.home, (1, 2, 3))]
    assert homes == [("buy", 3, 375_000, None), ("rent", 0, None, 1300), ("buy", 2, None, None)]


def test_lines_stations_and_walks_in_columns_of_their_own(imported):
    _, listings = imported("賃料(万円),路線1,駅1,徒歩1,路線2,駅2,徒歩2,ペット\n8.5,中央線,中野,9,東西線,落合,4,相談\n")
    home = listings.home(1)
    assert [(line.en, station.en, walk) for station, line, walk in home.access] == [
        ("Tozai Line", "Ochiai", 4),
        ("Chuo Line", "Nakano", 9),
    ]
    assert (home.rent, home.station_walk, home.has("rental_conditions", "pets")) == (85_000, 4, True)


def test_duplicates_skipped_rows_and_unreadable_cells_are_reported(imported):
    text = "name,rent,size\nA,8万円,20m2\nA,8万円,20m2\nB,$900,20m2\nC,9万円,20m2,extra\nname,rent,size\nD,7万円,big\nA note,,\n"
    report, listings = imported(text)
    assert (report.imported, report.duplicates) == (2, 1)
    assert {row.line: row.problem for row in report.skipped} == {
        4: "an amount in USD, not JPY (rent: $900)",
        5: "it has 4 cells, and the header has 3",
        6: "it repeats the header",
        8: "it describes no home",
    }
    assert (report.columns[2].unread, report.columns[2].unread_example, listings.home(2).floor_area) == (1, "big", None)


@pytest.mark.parametrize(
    ("text", "cure", "options", "rent"),
    [
        (NEW_YORK, "--currency", {"currency": "USD"}, 2550),
        ("間取り,Value\n1K,6.9\n", "--map Value=rent", {"maps": ["Value=rent:man"]}, 69_000),
        ("間取り,家賃\n1K,6.9\n", "--map 家賃=rent:man", {"maps": ["家賃=rent:万円"]}, 69_000),
        ("beds,price\n1,$900\n", "--tenure rent", {"tenure": "rent"}, 900),
        (
            "rent,available\n$900,01/02/2031\n",
            "available=available_date:dmy",
            {"maps": ["available=available_date:dmy"]},
            900,
        ),
    ],
)
def test_what_is_ambiguous_names_the_option_that_settles_it(imported, text, cure, options, rent):
    with pytest.raises(UserError, match=cure):
        imported(text)
    assert imported(text, **options)[1].home(1).rent == rent


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "no homes"),
        ('rent,name\n$1,"open\n$2,b\n$3,c\n', {}, "line 2: a quote"),
        ('[{"rent": 1}, {', {}, "JSON list"),
        (b"PK\x03\x04 torn", {}, "not a spreadsheet"),
        (NEW_YORK, {"maps": ["cost=rent"]}, "no column is called 'cost'"),
        (NEW_YORK, {"maps": ["rent=colour"]}, "'colour' is no field"),
        (NEW_YORK, {"maps": ["rent=rent:sqft"]}, "no unit of rent"),
        (delimited(), {"currency": "USD"}, "written in JPY"),
    ],
)
def test_mistakes_are_named(imported, text, options, message):
    with pytest.raises(UserError, match=message):
        imported(text, **options)


def test_a_file_past_the_limit_is_refused(imported, monkeypatch):
    monkeypatch.setattr(tables, "MOST_BYTES", 10)
    with pytest.raises(UserError, match="past the limit"):
        imported(delimited())


def test_an_interrupted_import_leaves_the_old_database_whole(tmp_path, monkeypatch):
    source, database = tmp_path / "homes.csv", tmp_path / "homes.db"
    source.write_text(delimited(), encoding="utf-8")
    import_listings(source, database)
    source.write_text(NEW_YORK, encoding="utf-8")

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(importer, "_described", interrupt)
        import_listings(source, database, currency="USD")
    assert (read_market(database).currency, set(tmp_path.iterdir())) == ("JPY", {source, database})
    import_listings(source, database, currency="USD")
    assert read_market(database).currency == "USD"


KILLED = """
import os, pathlib, sys
from simulator.listings.writer import writing
with writing(pathlib.Path(sys.argv[1])):
    os._exit(9)
"""


def test_the_next_import_clears_what_a_killed_one_left_but_not_a_running_one(tmp_path):
    source, database = tmp_path / "homes.csv", tmp_path / "homes.db"
    source.write_text(delimited(), encoding="utf-8")
    with pytest.raises(KeyboardInterrupt), writing(database):
        [running] = tmp_path.glob(".*")
        assert subprocess.run([sys.executable, "-c", KILLED, database], check=False).returncode == 9
        assert len(list(tmp_path.glob(".*"))) == 2
        import_listings(source, database)
        assert list(tmp_path.glob(".*")) == [running]
        raise KeyboardInterrupt
    assert set(tmp_path.iterdir()) == {source, database}


JUNK = st.binary(max_size=4) | st.sampled_from(['"', ",", "\n", "\0", "{", "]", "-", "9" * 30, "1e9", "万", "/"]).map(
    str.encode
)
DAMAGE = st.lists(st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 5, 40, 10_000]), JUNK), min_size=1, max_size=3)


@settings(max_examples=120, derandomize=True, database=None, deadline=None)
@given(st.sampled_from(FORMS), DAMAGE)
def test_a_damaged_file_is_imported_whole_or_refused_in_words(tmp_path_factory, files, form, damage):
    data = files[form]
    for place, length, junk in damage:
        start = int(place * len(data))
        data = data[:start] + junk + data[start + length :]
    folder = tmp_path_factory.mktemp("damaged")
    source, database = folder / "homes", folder / "homes.db"
    source.write_bytes(data)
    try:
        report = import_listings(source, database)
    except UserError as error:
        assert str(source) in str(error)
        assert list(folder.iterdir()) == [source]
    else:
        listings = open_listings(database)
        assert len([home.as_json() for home in listings.best(100)]) == report.imported > 0
        listings.close()
        database.unlink()


def test_the_commands(tmp_path, capsys):
    source, database = tmp_path / "homes.csv", str(tmp_path / "homes.db")
    source.write_text("name,rent,beds,[/]\n[bold]x'; --,$900,2,a\n[bold]x'; --,$900,2,a\n", encoding="utf-8")

    def output(*words):
        assert main(["listings", *words]) == 0
        return capsys.readouterr().out

    summary = json.loads(output("import", str(source), "--into", database, "--json").splitlines()[-1])
    assert summary.items() >= {"imported": 1, "duplicates": 1, "skipped": 0}.items()
    home = json.loads(output("search", "--listings", database, "--json"))
    assert home.items() >= {"rent": 900, "price": None, "currency": "USD", "floor_plan": 2, "floor_area": None}.items()
    assert "[/]" in output("import", str(source), "--into", database)
    assert "[bold]x'; --" in output("search", "--listings", database)
