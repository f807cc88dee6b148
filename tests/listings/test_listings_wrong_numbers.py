"""Files that once gave a wrong home or a wrong number."""

from datetime import date

import pytest

from simulator.conditions import Condition
from simulator.errors import UserError
from simulator.listings.importing.cells import CellReader

EURO = CellReader("EUR", date(2030, 1, 10))


def column(listings, name):
    return [getattr(listings.home(home + 1), name) for home in range(listings.size)]


@pytest.mark.parametrize("currency", ["{} €", "€{}", "EUR {}", "{}"])
@pytest.mark.parametrize(
    ("number", "value"),
    [
        ("1 200,00", 1200),
        ("1\u00a0750,50", 1750.5),
        ("1\u202f750", 1750),
        ("1.750,5", 1750.5),
        ("1.750", 1750),
        ("1.250.000", 1_250_000),
        ("1 250 000.25", 1_250_000.25),
        ("1'750.50", 1750.5),
        ("1’750", 1750),
        ("1,20,000", 120_000),
        ("950,-", 950),
        ("950,5", 950.5),
        ("1,750.50", 1750.5),
    ],
)
def test_amounts_in_every_usual_spelling(currency, number, value):
    assert EURO.price(currency.format(number)) == {"price": value}


@pytest.mark.parametrize(
    "cell",
    [
        "1 20,00 €",
        "12O0 €",
        "1,2,3",
        "1.200.5 €",
        "€1,2000,5",
        "€1200 per fortnight",
        "€30/sq ft",
        "€1.2 bn",
        "1200 kr",
    ],
)
def test_a_cell_that_is_only_partly_read_is_unknown_and_counted(imported, cell):
    report, listings = imported(f'rent;beds\n€900;1\n€950;1\n"{cell}";2\n')
    assert (column(listings, "rent"), report.columns[0].unread) == ([900, 950, None], 1)


@pytest.mark.parametrize(
    ("header", "on_offer", "gone"),
    [
        ("status", "For Sale", ["Sold", "Pending", "Under offer", "OFF_MARKET"]),
        ("status", "To Let", ["Let", "Let Agreed", "Rented"]),
        ("availability", "Now", ["Let", "No longer available"]),
        ("available", "yes", ["no"]),
        ("sold", "0", ["1"]),
        ("募集状況", "募集中", ["成約済", "申込あり"]),
        ("title", "Flat sold with a garage", ["SOLD - Flat", "Flat (let agreed)", "【成約済】青葉荘"]),
    ],
)
def test_homes_off_the_market_are_left_out_and_counted(imported, header, on_offer, gone):
    rows = "".join(f"£{900 + number},1,{cell}\n" for number, cell in enumerate([on_offer, *gone]))
    report, listings = imported(f"rent,beds,{header}\n{rows}")
    assert (column(listings, "rent"), report.off_market, report.skipped) == ([900], len(gone), [])


def test_let_as_a_tenure_is_on_offer_and_a_file_of_past_sales_can_be_kept(imported):
    assert column(imported("price,type\n£900,Let\n")[1], "rent") == [900]
    sales = "price,status\n$450000,Sold\n"
    with pytest.raises(UserError, match=r"every home is off the market.*--map status=ignore"):
        imported(sales)
    assert imported(sales, maps=["status=ignore"])[0].imported == 1


def test_of_two_columns_for_a_field_the_readable_one_wins(imported):
    report, listings = imported("rent,room_type,number_of_bedrooms,size,sqm\n£900,Entire flat,2,,50\n£950,Room,1,,30\n")
    assert (column(listings, "floor_plan"), column(listings, "floor_area")) == ([2, 1], [50, 30])
    assert "--map room_type=floor_plan" in report.columns[1].note


def test_prices_by_the_night_are_not_rents(imported):
    stays = "price,minimum_nights,availability_365\n$60,2,120\n$140,3,40\n"
    with pytest.raises(UserError, match=r"by the night.*--map price=rent:month"):
        imported(stays, tenure="rent")
    assert column(imported(stays, maps=["price=rent:month"])[1], "available_date") == [None, None]
    report, listings = imported("rent,beds\n£900,1\n£60/night,1\n£70 per night,2\n")
    assert column(listings, "rent") == [900] and all("by the night" in row.problem for row in report.skipped)


def test_every_sheet_with_the_header_is_read_and_any_other_is_named(imported, workbook):
    notes = [["Who", "Said", "When"], *[["Ann", "Call back", "Monday"]] * 9]
    leeds = [["Homes in Leeds"], ["Rent", "City"], ["£900", "Leeds"], ["£950", "Leeds"]]
    york = [["City", "Rent"], ["York", "£800"], ["York", "$5"]]
    report, listings = imported(workbook({"Notes": notes, "Leeds": leeds, "York": york}))
    assert (column(listings, "rent"), listings.home(3).area.en) == ([900, 950, 800], "York")
    assert [(row.sheet, row.line) for row in report.skipped] == [("York", 3)]
    assert ["'Notes' was left out" in note for note in report.notes] == [True]


@pytest.mark.parametrize(("margin", "merged"), [(0, "A2:A3"), (1, "B3:B4")])
def test_merged_cells_fill_their_rows(imported, workbook, margin, merged):
    rows = [["物件名", "家賃"], ["青葉荘", "8万円"], ["", "9万円"], ["", "7万円"]]
    rows = [[]] * margin + [[""] * margin + row for row in rows]
    assert column(imported(workbook({"A": rows}, [merged]))[1], "name") == ["青葉荘", "青葉荘", None]


def test_a_japanese_header_with_a_slip(imported):
    report, listings = imported("賃料料\t間取り\n7.1万円\t1K\n")
    assert column(listings, "rent") == [71_000] and "near miss" in report.columns[0].note


@pytest.mark.parametrize(
    ("text", "floor", "storeys"),
    [
        ("家賃,構造,階数\n7万円,木造3階建,3階\n", 3, 3),
        ("rent,floors\n£900,2\n", None, 2),
        ("rent,floors,total floors\n$900,2,9\n", 2, 9),
        ("家賃,floors\n7万円,2階\n", 2, None),
    ],
)
def test_floors_and_storeys(imported, text, floor, storeys):
    home = imported(text)[1].home(1)
    assert (home.floor, home.storeys) == (floor, storeys)


def test_british_addresses(imported):
    areas = {
        "Alder Road, Ground Floor Flat, London, W14": ["London"],
        "LONDON, W14": ["London"],
        "Birch Tower, Maple Grove, London": ["London"],
        "Cedar Road, Clapham, London": ["Clapham", "London"],
        "Elm Road, N7": [],
        "St Albans, Hertfordshire": ["St Albans", "Hertfordshire"],
        "12 High St, ST ALBANS, AL1 3JE": ["St Albans"],
        "Fir Lane, Port Phillip": ["Port Phillip"],
    }
    _, listings = imported("rent;address\n" + "".join(f"£900;{address}\n" for address in areas))
    assert {home.address: [area.en for area in home.areas] for home in listings.best(9)} == areas
    found = listings.search([Condition("area", "=", "Clapham")])
    assert (found.sure, found.count) == (1, 2)
    [mention] = listings.market.places.mentioned("two bedrooms in Port Phillip", ["area"])
    assert mention.place.en == "Port Phillip"


def test_the_land_ministrys_prices(imported):
    report, listings = imported(
        "種類,市区町村名,地区名,取引価格（総額）,面積（㎡）,延床面積（㎡）\n"
        "中古マンション等,中野区,中央,45000000,55,\n"
        "宅地(土地と建物),中野区,本町,82000000,160,95\n"
        "宅地(土地と建物),中野区,本町,72000000,120,\n"
        '中古マンション等,中野区,本町,99000000,"2,000㎡以上",\n'
        "宅地(土地),中野区,本町,62000000,70,\n"
    )
    assert (column(listings, "floor_area"), listings.home(1).area.en) == ([55, 95, None, None], "Nakano")
    assert ["land" in row.problem for row in report.skipped] == [True]


@pytest.mark.parametrize(
    ("header", "cells", "deposits"),
    [
        ("敷金", ["1ヶ月", "16万円", "-", "0", "", "あり"], [80_000, 160_000, 0, 0, None, None]),
        ("敷金", ["1", "0.5", "0"], [80_000, 40_000, 0]),
        ("敷金(ヶ月)", ["2", "1.2"], [160_000, 96_000]),
        ("敷金(万円)", ["2", "8"], [20_000, 80_000]),
        ("敷金", ["80000", "0"], [80_000, 0]),
        ("敷金", ["8.3", "0"], [None, 0]),
    ],
)
def test_deposits(imported, header, cells, deposits):
    rows = "".join(f"{number},8万円,{cell}\n" for number, cell in enumerate(cells))
    assert column(imported(f"物件名,家賃,{header}\n{rows}")[1], "deposit") == deposits


def test_links_and_contacts(imported):
    _, listings = imported(
        "rent,url,agent,phone,image url\n"
        "£900,https://example.com/1,Acme,0113 496 0000,https://example.com/1.jpg\n"
        "£950,javascript:alert(1),,,\n"
    )
    assert column(listings, "link") == ["https://example.com/1", None]
    assert column(listings, "contact") == ["Acme, 0113 496 0000", None]


def test_what_spreadsheets_and_terminals_leave_behind(imported):
    report, listings = imported("rent,deposit,beds,town\nGBP,-,,\n£900,-,#DIV/0!,\x1b[32mLeeds\x1b[0m\n£950,-,2,York\n")
    assert (column(listings, "floor_plan"), listings.home(1).area.en) == ([None, 2], "Leeds")
    assert [row.line for row in report.skipped] == [2]
