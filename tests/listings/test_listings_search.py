from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from statistics import median

import pytest

from simulator.conditions import Condition
from simulator.domain.fields import fields
from simulator.listings.database import open_listings, read_market
from simulator.listings.demo import cache as demo_module
from simulator.listings.demo.generator import generate
from simulator.listings.demo.tokyo import tokyo
from simulator.listings.homes import feature_positions

PETS = Condition("rental_conditions", "=", "pets")
HOMES = """rent,price,layout,area,access,pets
8万円,,1K,25m2,中央線/高円寺駅 歩5分,可
8万円,,1R,25m2,中央線/中野駅 歩5分 丸ノ内線/新高円寺駅 歩14分,
9.2万円,,1SLDK,40m2,東横線/中目黒駅 歩12分,不可
15万円,,2DK,45m2,京王線/調布駅 歩3分,可
,3000万円,3LDK,70m2,中央線/高円寺駅 歩9分,可
"""


def ids(listings, *conditions, **options):
    return [home.id for home in listings.search(conditions, **options).homes]


@pytest.fixture(scope="module")
def every_home(demo):
    return list(demo.best(demo.size))


@pytest.mark.parametrize(
    "condition",
    [
        PETS,
        PETS.but(op="!="),
        Condition("rent", "<=", 90_000),
        Condition("price", ">=", 50_000_000),
        Condition("area", "=", "Setagaya"),
        Condition("area", "!=", "central"),
        Condition("area", "=", "三軒茶屋"),
        Condition("railway_line", "=", "JR Chuo line"),
        Condition("distance_to_place", "=", "Ueno"),
        Condition("commute", "<=", 30, place="大手町"),
        Condition("floor_plan", "=", 2, implicit=True),
        Condition("floor_plan", ">=", 1, layout="1LDK"),
        Condition("bathroom", ">=", 2),
        Condition("available_date", "<=", (date.today() + timedelta(30)).isoformat()),
    ],
    ids=lambda condition: f"{condition.field}{condition.op}",
)
def test_search_and_meets_agree_on_every_home(demo, every_home, condition):
    passing = sum(demo.meets(home, condition) is not False for home in every_home)
    assert 0 < demo.count([condition]) == passing < demo.size


def test_unknown_passes_but_ranks_below_yes(imported):
    _, listings = imported(HOMES)
    assert ids(listings, PETS, Condition("rent", "<=", 100_000)) == [1, 2]
    assert [listings.meets(listings.home(home), PETS) for home in (1, 2, 3)] == [True, None, False]


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ([Condition("rent", "<=", 10**9)], {1, 2, 3, 4}),
        ([Condition("price", "<=", 10**9)], {5}),
        ([Condition("floor_plan", "=", 1, implicit=True)], {1, 2, 3}),
        ([Condition("floor_plan", "=", 2, implicit=True)], {4, 5}),
        ([Condition("floor_plan", "=", 1)], {1, 3}),
        ([Condition("floor_plan", "=", 1, layout="1LDK")], {3}),
        ([Condition("floor_plan", ">=", 1, layout="1DK")], {3, 4, 5}),
        ([Condition("floor_plan", "!=", 0, layout="1R")], {1, 3, 4, 5}),
        ([Condition("nearest_station", "=", "Shin-Koenji")], {2}),
        ([Condition("railway_line", "!=", "Chuo")], {3, 4}),
        ([Condition("area", "=", "Chofu", group=1), Condition("area", "=", "中目黒", group=1)], {1, 2, 3, 4, 5}),
        ([Condition("nearest_station", "=", name, group=1) for name in ("Chofu", "中目黒")], {3, 4}),
        ([Condition("nearest_station", "!=", name, group=1) for name in ("Chofu", "中目黒")], {1, 2, 5}),
        ([Condition("commute", "<=", 22, place="Shinjuku")], {1, 2}),
    ],
)
def test_what_conditions_mean(imported, conditions, expected):
    assert set(ids(imported(HOMES)[1], *conditions)) == expected


def test_a_wish_ranks_and_never_filters(imported):
    _, listings = imported(HOMES)
    found = ids(listings, Condition("floor_area", ">=", 60, strength="nice"))
    assert (found[0], len(found)) == (5, 5)


@pytest.mark.parametrize(
    "condition",
    [
        Condition("rent", "<=", None),
        Condition("rent", "<=", 900, currency="USD"),
        Condition("rent", "<=", float("nan")),
        Condition("area", "=", "Paris'); DROP TABLE homes; --"),
        Condition("commute", "<=", 30),
        Condition("kitchen", "=", "spacious OR TRUE"),
        Condition("available_date", "<=", "soon"),
        Condition("no_such_field", "=", 1),
    ],
)
def test_what_cannot_be_searched_is_skipped(demo, condition):
    assert not demo.can_search(condition)
    assert demo.search([condition]).count == demo.size


def test_values_are_parameters_and_turned_down_homes_leave(demo):
    conditions = [Condition("area", "=", "Nakano"), Condition("rent", "<=", 87_654)]
    first = demo.search(conditions, limit=3)
    assert first.parameters == ("中野区", 87_654)
    assert "中野" not in first.sql and "87654" not in first.sql
    second = demo.search(conditions, limit=2, without=[first.homes[0].id])
    assert second.count == first.count - 1 and first.homes[0] not in second.homes


def test_relaxations_are_round_and_smallest_first(imported):
    _, listings = imported(HOMES)
    rent, size = Condition("rent", "<=", 90_000), Condition("floor_area", ">=", 38)
    found = [(relaxation.changes, relaxation.count) for relaxation in listings.relaxations([rent, size])]
    assert found == [(((rent, rent.but(value=95_000)),), 1), (((size, size.but(value=25)),), 2)]


def test_a_rent_gives_way_to_homes_for_sale_only_where_nothing_is_to_rent(imported):
    _, listings = imported(HOMES)
    rent = Condition("rent", "<=", 70_000)
    assert next(listings.relaxations([rent])).changes == ((rent, rent.but(value=80_000)),)
    assert [(found.changes, found.count) for found in listings.relaxations([rent], without={1, 2, 3, 4})] == [
        (((rent, None),), 1)
    ]


def test_relaxations_change_several_things_only_when_they_must(demo):
    conditions = [Condition("rent", "<=", 1000), Condition("floor_area", ">=", 900), PETS]
    relaxations = list(demo.relaxations(conditions))
    assert {old.field for old, _ in relaxations[0].changes} == {"rent", "floor_area"}
    assert all(demo.count(relaxation.applied(conditions)) == relaxation.count > 0 for relaxation in relaxations)


def test_narrowing_is_zero_for_what_is_settled(demo):
    splits = demo.narrowing([Condition("area", "=", "Nakano"), Condition("rent", "<=", 200_000)], list(fields()))
    assert splits["area"] == splits["tenure"] == splits["price"] == 0
    assert splits["rent"] > 0.5 and splits["kitchen"] > 0.5
    assert demo.narrowing([Condition("rent", "<=", 1)], ["area"]) == {"area": 0}


def test_demo_rents_and_sizes_are_believable(demo, every_home):
    costs = {fit.place.en: fit.median for fit in demo.areas_for([Condition("floor_plan", "=", 1, layout="1K")])}
    assert list(costs.values()) == sorted(costs.values())
    assert 58_000 < costs["Adachi"] < 70_000 < costs["Suginami"] < 95_000 < 115_000 < costs["Minato"]
    assert 22 < median(home.floor_area for home in every_home if home.layout == "1K") < 26
    assert not any(home.storeys > 5 and home.has("building_facilities", "elevator") is False for home in every_home)
    assert all(home.floor <= home.storeys and home.station_walk == home.access[0].walk for home in every_home)


def test_every_demo_feature_is_common_enough(every_home):
    for feature in feature_positions():
        assert sum(home.has(*feature.split("=")) is True for home in every_home) > 400, feature


def test_the_demo_market_needs_no_database(demo, tmp_path, monkeypatch):
    monkeypatch.setenv("SASSHI_HOME", str(tmp_path))
    market = read_market()
    assert not list(tmp_path.iterdir())
    assert market.fictional and market.searchable == demo.market.searchable >= fields().keys()


def test_the_demo_is_seeded_and_replaced_when_its_generator_changes(tmp_path, monkeypatch):
    assert (generate(50, 1).features == generate(50, 1).features).all()
    monkeypatch.setenv("SASSHI_HOME", str(tmp_path))
    monkeypatch.setattr(demo_module, "SIZE", 100)
    with ThreadPoolExecutor() as pool:
        [old] = set(pool.map(lambda _: demo_module.demo_path(), range(3)))
    monkeypatch.setattr(demo_module, "GENERATOR_VERSION", 0)
    assert open_listings().size == 100
    assert [path != old for path in old.parent.iterdir()] == [True]


def test_threads_share_a_database(demo):
    budgets = [[Condition("rent", "<=", rent)] for rent in range(60_000, 100_000, 2000)]
    with ThreadPoolExecutor(4) as pool:
        counts = [results.count for results in pool.map(demo.search, budgets)]
    assert counts == sorted(set(counts))


def test_every_station_is_on_a_line():
    stations = [name for district in tokyo().districts.values() for name in district.stations]
    assert len(stations) == len(set(stations)) > 300
    assert set(stations) == {stop for line in tokyo().lines.values() for stop in line.stops()}
