"""What an agent works out from the listings: picks, costs, rates and places."""

from statistics import quantiles

import pytest

from simulator.conditions import Condition
from simulator.listings.costs import mortgage, move_in_costs
from simulator.listings.database import Order

TOKYO = """rent,price,fee,deposit,key money,floor,access
6.4万円,,3000円,1ヶ月,-,2階,山手線/渋谷駅 歩9分 井の頭線/神泉駅 歩3分
6.2万円,,3000円,12.4万円,1ヶ月,1階,山手線/渋谷駅 歩4分
6.3万円,,,,,5階,山手線/恵比寿駅 歩2分
6.6万円,,,-,-,,
,3000万円,1万円,,,9階,山手線/渋谷駅 歩7分
"""
# Four stations of one line, listed out of order, and one of another line.
LEEDS = "rent,beds,town,line,station,lat,lng\n" + "".join(
    f"£{rent + extra},2,{town},{line},{station},53.8,{east}\n"
    for extra in (0, 10, 20)
    for rent, town, line, station, east in [
        (900, "Eastby", "Red Line", "Cedar", -1.54),
        (600, "Westby", "Red Line", "Alder", -1.60),
        (1500, "Farby", "Red Line", "Dale", -1.51),
        (620, "Midby", "Red Line", "Birch", -1.57),
        (1400, "Offby", "Blue Line", "Elm", -1.40),
    ]
)


def names(places):
    return " ".join(place.en for place in places)


def finder(listings):
    return lambda name, kind="station": listings.market.places.named(name, [kind])


def changed(listings, *conditions):
    return [new for _, new in next(listings.relaxations(conditions)).changes]


def test_rent_with_fees_is_unsure_only_where_the_fee_could_decide(imported):
    found = imported(TOKYO)[1].search([Condition("rent", "<=", 65_000, with_fees=True)])
    assert ([home.id for home in found.homes], found.count, found.sure) == ([2, 3], 2, 1)


def test_a_walk_to_a_station_is_to_that_station(imported):
    found = imported(TOKYO)[1].search([Condition("station_walk", "<=", 5, place="Shibuya")])
    assert ([home.id for home in found.homes], found.sure) == ([2, 4], 1)


def test_the_new_kinds_of_condition_give_way_by_the_least(imported):
    _, listings = imported(TOKYO.replace("6.6万円,,,-,-,,\n", ""))
    all_in, floor = Condition("rent", "<=", 50_000, with_fees=True), Condition("room_placement", ">=", 12)
    walk = Condition("station_walk", "<=", 3, place="Shibuya")
    assert changed(listings, all_in) == [all_in.but(value=70_000)]
    assert changed(listings, floor) == [floor.but(value=9)]
    assert changed(listings, walk) == [walk.but(value=7)]  # the home at 7 minutes is nearly as near as that at 4
    either = [walk.but(value=1, group=1), walk.but(value=1, place="Ebisu", group=1)]
    assert changed(listings, *either) == [either[1].but(value=2)]


@pytest.mark.parametrize("budget", [80_000, 140_000, 250_000])
@pytest.mark.parametrize("where", [[], [Condition("area", "=", "Setagaya")]], ids=["anywhere", "Setagaya"])
def test_the_picks_use_the_budget_and_differ(demo, budget, where):
    picks = demo.search([Condition("rent", "<=", budget), *where], limit=3).homes
    assert all(home.rent >= 0.7 * budget and home.floor_area > budget / 4500 for home in picks)
    assert len({home.access[0].station for home in picks}) == 3


def test_the_picks_meet_the_most_wishes(demo):
    wishes = [Condition("rental_conditions", "=", name, strength="nice") for name in ("pets", "instruments")]
    picks = demo.search([Condition("rent", "<=", 100_000), *wishes], limit=3).homes
    assert all(demo.meets(home, wish) for home in picks for wish in wishes)


def test_an_order_that_the_listings_cannot_give_is_ignored(imported):
    _, listings = imported(TOKYO)
    assert listings.search([], order=Order("building_age")).homes == listings.search([]).homes
    assert listings.measure(listings.home(1), Order("building_age")) is None


def test_move_in_costs_in_japan(imported):
    _, listings = imported(TOKYO)
    first, silent, for_sale = (move_in_costs(listings.home(home), listings.market) for home in (1, 3, 5))
    assert first == [
        ("first_rent", 64_000, False),
        ("fee", 3000, False),
        ("deposit", 64_000, False),
        ("key_money", 0, False),
        ("agency_fee", 70_400, True),
        ("guarantee", 33_500, True),
        ("insurance", 20_000, True),
        ("lock_change", 20_000, True),
    ]
    assert [cost.name for cost in silent if cost.amount is None] == ["fee", "deposit", "key_money"]
    assert for_sale == [("purchase_costs", 2_100_000, True)]


def test_japans_customs_are_not_given_elsewhere(imported):
    _, listings = imported('rent,price,deposit\n£1300,,5 weeks\n,"£300,000",\n')
    to_rent, for_sale = (move_in_costs(listings.home(home), listings.market) for home in (1, 2))
    assert (to_rent, for_sale) == ([("first_rent", 1300, False), ("fee", None, False), ("deposit", 1500, False)], [])


def test_a_mortgage_is_paid_off_by_its_payments():
    loan = mortgage(50_000_000, down=5_000_000)
    owed = 45_000_000
    for _ in range(12 * loan.years):
        owed = owed * (1 + loan.rate / 12) - loan.monthly
    assert abs(owed) < 500 and loan.years == 35
    assert mortgage(1200, rate=0, years=10).monthly == 10
    assert mortgage(1000, down=2000).monthly == 0


def test_fictional_deposits_agree_with_their_features(demo):
    for home in demo.best(3000):
        for amount, feature in ((home.deposit, "no_deposit"), (home.key_money, "no_key_money")):
            assert (None if amount is None else amount == 0) == home.has("upfront_cost", feature)
        assert f"Sample-cho, {home.area.en}" in home.address and not (home.link or home.contact)


def test_fictional_homes_keep_their_ids(demo):
    """Saved conversations know them by these."""
    home = demo.home(11_370)
    assert (home.name, home.rent, home.fee, home.floor_area) == ("Fuji Terrace Shin-Nakano", 77_000, 6000, 26.5)


@pytest.mark.parametrize(("tenure", "cost"), [("rent", "rent"), ("buy", "price")])
def test_the_going_rate(demo, tenure, cost):
    conditions = [Condition("area", "=", "Nakano"), Condition("tenure", "=", tenure)]
    amounts = [getattr(home, cost) for home in demo.search(conditions, limit=2000).homes]
    assert demo.going_rate(conditions)[:4] == (len(amounts), *quantiles(amounts, method="inclusive"))
    assert demo.going_rate([*conditions, Condition("floor_area", ">=", 900)]) is None


def test_areas_for_a_need(demo):
    budget, seaside = Condition("rent", "<=", 150_000), Condition("land_characteristics", "=", "seaside")
    fits = demo.areas_for([budget], [seaside])
    here = [budget, Condition("area", "=", fits[0].place.ja)]
    assert fits[0][1:3] == (demo.count(here), pytest.approx(demo.count([*here, seaside]) / demo.count(here)))
    assert [fit.share for fit in fits] == sorted((fit.share for fit in fits), reverse=True)
    assert fits[0].place.en in ("Koto", "Edogawa") and "Nerima" not in names(fit.place for fit in fits)
    assert demo.areas_for([], [Condition("area", "=", "Paris")]) == []


@pytest.mark.parametrize(
    ("a", "b", "line", "expected"),
    [
        ("Koenji", "Kichijoji", "Chuo", "Koenji Asagaya Ogikubo Nishi-Ogikubo Kichijoji"),
        ("Shinjuku", "Nakano", None, "Shinjuku Higashi-Nakano Nakano"),
        ("Shimbashi", "Kanda", "Yamanote", "Shimbashi Yurakucho Tokyo Kanda"),
        ("Honancho", "Shin-Nakano", None, "Honancho Nakano-shimbashi Nakano-sakaue Shin-Nakano"),
        ("Koenji", "Kichijoji", "Ginza", ""),
        ("Koenji", "Jiyugaoka", None, ""),
    ],
)
def test_the_stations_between_two(demo, a, b, line, expected):
    find = finder(demo)
    assert names(demo.geography.between(find(a), find(b), line and find(line, "line"))) == expected


def test_places_in_tokyo(demo):
    find, geography = finder(demo), demo.geography
    assert names(geography.around(find("Koenji"), 1)) == "Koenji Asagaya Nakano"
    assert names(geography.around(find("Nakano", "area"), 1)) == "Nakano Suginami Shinjuku"
    assert "Mitaka" in names(geography.halfway(find("Tachikawa"), find("Shinjuku"))[:2])
    alike = geography.like(find("Minato", "area"))
    assert len(alike) == 4 and {place.en for place in alike} <= {"Chiyoda", "Chuo", "Shibuya", "Shinjuku", "Bunkyo"}
    home = demo.search([Condition("station_walk", "<=", 3, place="Koenji")]).homes[0]
    assert geography.kilometres(home, find("Koenji")) < 0.3 < 4 < geography.kilometres(home, find("Shinjuku")) < 5.5


def test_places_come_from_the_listings_in_use(imported):
    _, listings = imported(LEEDS)
    find, geography = finder(listings), listings.geography
    assert names(geography.between(find("Dale"), find("Alder"))) == "Dale Cedar Birch Alder"
    assert names(geography.around(find("Alder"))) == "Alder Birch Cedar"
    assert names(geography.halfway(find("Alder"), find("Cedar"))) == "Birch"
    assert geography.like(find("Farby", "area"))[0].en == "Offby"
    assert geography.between(find("Alder"), find("Elm")) == []


def test_without_coordinates_geography_does_not_guess(imported):
    _, listings = imported("rent,line,station\n£900,Red Line,Alder\n£950,Red Line,Birch\n£990,Red Line,Cedar\n")
    (a, b), geography = map(finder(listings), ("Alder", "Cedar")), listings.geography
    assert geography.between(a, b) == geography.halfway(a, b) == geography.around(a) == geography.like(a) == []
    assert geography.kilometres(listings.home(1), a) is None
