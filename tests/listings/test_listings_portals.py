"""Invented homes, in the shapes that portals and their scrapers write."""

import json

import pytest

from simulator.conditions import Condition

PETS = ("rental_conditions", "pets")


def facts(home, names):
    return [getattr(home, name) for name in names.split()]


def routes(home):
    return [(access.station.ja, access.walk) for access in home.access]


def test_columns_that_hold_several_things(imported):
    report, listings = imported(
        "賃料/管理費等\t敷金/礼金\t間取り/専有面積\t階建 / 階\t設備\n"
        "2.4万円 / 9,000円\t無 / 1ヶ月\t1LDK / 35.2m²\t5階建 / 3階\tエアコン・ペット・楽器不可・オートロック 駐車場 空無\n"
    )
    home = listings.home(1)
    assert not any(column.unread for column in report.columns)
    assert facts(home, "rent fee layout floor_area storeys floor") == [24_000, 9000, "1LDK", 35.2, 5, 3]
    assert [home.has("upfront_cost", name) for name in ("no_deposit", "no_key_money")] == [True, False]
    assert [home.has("air_conditioning", "cooling"), home.has("security", "auto_lock")] == [True, True]
    assert [home.has(*PETS), home.has("parking", "car")] == [False, False]


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("交通", "三軒茶屋 / 東急田園都市線 徒歩5分", [("三軒茶屋", 5)]),
        ("交通", "東急世田谷線 / 西太子堂駅 【バス】10分 中里 停歩3分", [("西太子堂", None)]),
        ("立地1,立地2", "都営バス/江古田二丁目 歩2分,中央線/中野駅 歩7分", [("中野", 7)]),
        ("沿線駅,交通", "有楽町線　豊洲,徒歩　5分", [("豊洲", 5)]),
        ("沿線駅,交通", "有楽町線　豊洲,停歩　3分 バス　12分", [("豊洲", None)]),
        ("station", "0.2 miles Angel", [("Angel", 5)]),
        ("station", '"Cambridge, 0.4 mi"', [("Cambridge", 9)]),
    ],
)
def test_ways_to_the_station(imported, header, cells, expected):
    assert routes(imported(f"賃料,{header}\n8万円,{cells}\n")[1].home(1)) == expected


@pytest.mark.parametrize(
    ("cell", "year"), [("H10.4", 1998), ("S63年4月", 1988), ("198804", 1988), ("Mar-98", 1998), ("0", None)]
)
def test_years_built(imported, cell, year):
    _, listings = imported(f"rent,year built\n$900,{cell}\n$900,2000\n")
    age, of_2000 = (listings.home(home).building_age for home in (1, 2))
    assert (age and 2000 + of_2000 - age) == year


@pytest.mark.parametrize(
    ("cells", "currency", "rents"),
    [
        (["$3,100.00", "C$2,450", "$900", "CAD 1,600"], "CAD", [3100, 2450, 900, 1600]),
        (["₹ 10,000", "₹1,20,000", "1.5 Lac"], "INR", [10_000, 120_000, 150_000]),
        (["£150 pppw", "£12,000 pa"], "GBP", [650, 1000]),
    ],
)
def test_currencies_and_periods(imported, cells, currency, rents):
    report, listings = imported("rent,beds\n" + "".join(f'"{cell}",1\n' for cell in cells))
    assert (report.currency, report.notes) == (currency, [])
    assert [listings.home(home + 1).rent for home in range(listings.size)] == rents


def test_likely_readings_are_taken_and_said(imported):
    report, listings = imported('price,rooms,bedrooms\n"$450,000",5,3\n1.225e+006,7,4\n')
    assert [facts(listings.home(home), "price floor_plan") for home in (1, 2)] == [[450_000, 3], [1_225_000, 4]]
    assert "--map price=rent" in report.columns[0].note and "--currency" in report.notes[0]


def test_amounts_out_of_all_scale_are_skipped(imported):
    report, _ = imported('price,beds\n"$1,200/mo",1\n$1,2\n$1500,2\n"From $499,990",4\n$1300,1\n')
    assert {row.line: row.problem.split(" is ")[0] for row in report.skipped} == {
        3: "a rent of 1",
        5: "a rent of 499,990",
    }


def test_a_classified_advert(imported):
    _, listings = imported(
        "post title,neighborhood,housing,price,cats_allowed,dogs_allowed\n"
        "Flat with yoga studio, (berkeley),3br - 850ft2 -,$2400,0,1\n",
        tenure="rent",
    )
    home = listings.home(1)
    assert facts(home, "floor_plan layout floor_area") == [3, None, 78.97]
    assert (home.area.en, home.has(*PETS)) == ("Berkeley", True)


def test_a_city_whose_name_comes_again_in_its_address(imported):
    _, listings = imported("賃料,住所\n8万円,千葉県市川市市川１丁目\n8万円,三重県四日市市諏訪町\n")
    assert [listings.home(home).area.ja for home in (1, 2)] == ["市川市", "四日市市"]


def test_nested_json_keeps_units_and_leaves_the_agent_out(imported):
    home = {
        "agent": {"name": "Acme Lettings", "address": "1 High St, Leeds"},
        "imgSrc": "x",
        "price": {"amount": 450, "frequency": "weekly", "currencyCode": "GBP"},
        "stations": [{"name": "Angel", "walk_minutes": 5}],
    }
    point = {"type": "Point", "coordinates": [-0.1, 51.5]}
    _, listings = imported(json.dumps({"features": [{"geometry": point, "properties": home}]}))
    home = listings.home(1)
    assert facts(home, "name area rent currency latitude") == [None, None, 1950, "GBP", 51.5]
    assert (routes(home), home.has("building_structure", "concrete")) == ([("Angel", 5)], None)


@pytest.mark.parametrize(
    "text",
    [
        '{"rent": {"0": "$900", "1": "$950"}, "beds": {"0": 1, "1": NaN}}',
        '{"rent": ["$900", "$950"], "beds": [1, null]}',
        '{"columns": ["rent", "beds"], "index": [0, 1], "data": [["$900", 1], ["$950", null]]}',
        '{"a17": {"rent": "$900", "beds": 1}, "a18": {"rent": "$950"}}',
        '{"rent": "$900", "beds": 1}\r\n\r\n{"rent": "$950", "beds": NaN}\r\n',
    ],
)
def test_shapes_of_json(imported, text):
    report, listings = imported(text)
    assert (report.imported, report.skipped) == (2, [])
    assert [facts(listings.home(home), "rent floor_plan") for home in (1, 2)] == [[900, 1], [950, None]]


def test_a_torn_json_line_costs_one_home(imported):
    report, listings = imported('{"rent": "$900", "beds": 1}\n{"rent": "$950", "beds": 2}\n{"rent": "$9')
    assert (listings.count([Condition("rent", "<=", 1000)]), [row.line for row in report.skipped]) == (2, [3])


def test_a_customers_dollars_are_the_listings_dollars(imported):
    market = imported("rent,beds\n$900,1\n", currency="CAD")[1].market
    assert [market.currency_meant(written) for written in (None, "USD", "GBP")] == ["CAD", "CAD", "GBP"]
