"""Seeded requests over every field, against a plain Python filter that shares no code with the search."""

import math
import operator
import random
from datetime import date, timedelta

import numpy as np
import pytest

from simulator.conditions import Condition
from simulator.domain.fields import fields
from simulator.listings.database import Order, open_listings
from simulator.listings.demo.cache import demo_header
from simulator.listings.demo.generator import generate
from simulator.listings.homes import UNKNOWN
from simulator.listings.storage import AREAS, LINES, STATIONS, WALKS
from simulator.listings.writer import writing

SIZE = 600
COMPARE = {"<=": operator.le, ">=": operator.ge, "=": operator.eq, "!=": operator.ne}
#: A home's attribute, what a bare = means, and the numbers asked for.
NUMBERS = {
    "rent": ("rent", "<=", range(50_000, 250_000, 1000)),
    "price": ("price", "<=", range(19_800_000, 99_800_000, 1_000_000)),
    "floor_area": ("floor_area", ">=", range(15, 90)),
    "floor_plan": ("floor_plan", "=", range(5)),
    "building_age": ("building_age", "<=", range(45)),
    "station_walk": ("station_walk", "<=", range(1, 21)),
    "room_placement": ("floor", "=", range(1, 12)),
    "bathroom": ("bathrooms", ">=", range(1, 3)),
    "commute": (None, "<=", range(15, 60)),
}
PLANS = "1R 1K 1DK 1LDK 2K 2DK 2LDK 3DK 3LDK 4LDK 5LDK".split()


@pytest.fixture(scope="module")
def listings(tmp_path_factory):
    """Fictional homes with a tenth of everything left unsaid."""
    batch, chance = generate(SIZE, 7), np.random.default_rng(7)
    together = [AREAS, STATIONS + LINES + WALKS, ("latitude", "longitude"), ("layout", "layout_rank")]
    for names in [*together, *((name,) for name in batch.columns if not any(name in group for group in together))]:
        unsaid = chance.random(SIZE) < 0.1
        for name in names:
            batch.columns[name][unsaid] = None if batch.columns[name].dtype == object else np.nan
    tenures = [batch.feature(f"tenure={tenure}").copy() for tenure in ("rent", "buy")]
    batch.features[chance.random(batch.features.shape) < 0.1] = UNKNOWN
    batch.feature("tenure=rent")[:], batch.feature("tenure=buy")[:] = tenures
    path = tmp_path_factory.mktemp("oracle") / "homes.db"
    with writing(path) as writer:
        writer.add(batch)
        writer.finish(demo_header())
    listings = open_listings(path)
    yield listings
    listings.close()


@pytest.fixture(scope="module")
def homes(listings):
    return list(listings.best(SIZE))


def every(answers):
    answers = list(answers)
    return False if False in answers else None if None in answers else True


def some(answers):
    return deny(every(map(deny, answers)))


def deny(answer):
    return None if answer is None else not answer


def compare(measured, op, value):
    return None if measured is None else COMPARE[op](measured, value)


def kilometres(home, place):
    if home.latitude is None:
        return None
    east = (home.longitude - place.longitude) * math.cos(math.radians(place.latitude))
    return 111.2 * math.hypot(home.latitude - place.latitude, east)


def by_number(home, condition, places):
    field, value = condition.field, condition.value
    attribute, usual, _ = NUMBERS[field]
    op = usual if condition.op == "=" else condition.op
    if field == "commute":
        km, walk = kilometres(home, places["station", condition.place]), home.station_walk or 10
        return compare(km and math.ceil(min(walk + 6 + 1.7 * km, 16 * km)), op, value)
    if condition.place:
        walks = [access.walk for access in home.access if access.station.en == condition.place]
        return compare(walks[0] if walks else math.inf if home.access else None, op, value)
    if condition.layout:
        size = home.layout and PLANS.index(home.layout.replace("S", ""))
        sign = "=" if op == "!=" else op
        both = every([compare(home.floor_plan, sign, value), compare(size, sign, PLANS.index(condition.layout))])
        return deny(both) if op == "!=" else both
    if field in ("rent", "price") and home.tenure != {"rent": "rent", "price": "buy"}[field]:
        return False
    if condition.with_fees and home.rent is not None:
        fees = (0, math.inf) if home.fee is None else (home.fee,)
        answers = {compare(home.rent + fee, op, value) for fee in fees}
        open_ended = home.fee is None and op == "!=" and home.rent <= value
        return None if len(answers) > 1 or open_ended else answers.pop()
    return compare(getattr(home, attribute), op, value)


def meets(home, condition, places):
    field, value = condition.field, condition.value
    if not isinstance(value, str):
        return by_number(home, condition, places)
    if field == "available_date":
        return compare(home.available_date, "<=" if condition.op == "=" else condition.op, value)
    if value in fields()[field].values:
        answer = home.has(field, value)
    elif field == "distance_to_place":
        answer = compare(kilometres(home, places["station", value]), "<=", 3)
    else:
        names = {
            "area": [area.en for area in home.areas],
            "nearest_station": [access.station.en for access in home.access],
            "railway_line": [access.line.en for access in home.access],
        }[field]
        answer = value in names if names else None
    return deny(answer) if condition.op == "!=" else answer


def verdict(home, conditions, places):
    groups = {}
    for number, condition in enumerate(conditions):
        if condition.strength == "must":
            key = ("alone", number) if condition.group is None or condition.op == "!=" else condition.group
            groups.setdefault(key, []).append(meets(home, condition, places))
    return every(map(some, groups.values()))


def one_condition(field, chance, homes):
    somewhere = chance.choice([home for home in homes if home.access and home.areas])
    station, op = somewhere.access[0].station.en, chance.choice(list(COMPARE))
    values = list(fields()[field].values)
    if field in NUMBERS and not (values and chance.random() < 0.5):
        condition = Condition(field, op, chance.choice(NUMBERS[field][2]))
        if field == "commute" or (field == "station_walk" and chance.random() < 0.5):
            return condition.but(place=station)
        if field == "floor_plan" and chance.random() < 0.5:
            layout = chance.choice(PLANS)
            return condition.but(layout=layout, value=0 if layout == "1R" else int(layout[0]))
        return condition.but(with_fees=field == "rent" and chance.random() < 0.5)
    if field == "available_date":
        return Condition(field, op, (date.today() + timedelta(chance.randrange(90))).isoformat())
    named = {
        "area": [area.en for area in somewhere.areas],
        "railway_line": [somewhere.access[0].line.en],
        **dict.fromkeys(("nearest_station", "distance_to_place"), (station,)),
    }
    return Condition(field, chance.choice(["=", "=", "!="]), chance.choice([*values, *named.get(field, ())]))


def request(field, chance, homes):
    """One to three things asked for, each a condition, a pair such as a range, or alternatives."""
    conditions = []
    for group, asked in enumerate([field, *chance.sample(list(fields()), chance.randrange(3))]):
        shape = {
            "group": chance.choice([None, group]),
            "strength": "nice" if group and chance.random() < 0.3 else "must",
        }
        conditions += [one_condition(asked, chance, homes).but(**shape) for _ in range(chance.choice([1, 1, 2, 3]))]
    return conditions


@pytest.mark.parametrize("field", fields())
def test_search_finds_what_a_plain_filter_finds(listings, homes, field):
    chance, places = random.Random(field), {(place.kind, place.en): place for place in listings.market.places.places}
    for _ in range(30 if field in NUMBERS else 6):
        conditions, without = request(field, chance, homes), chance.sample(range(1, SIZE), chance.choice([0, 5]))
        verdicts = {home.id: verdict(home, conditions, places) for home in homes if home.id not in without}
        sure, unsure = ({home for home, said in verdicts.items() if said is answer} for answer in (True, None))
        found = listings.search(conditions, limit=SIZE, without=without)
        ids = [home.id for home in found.homes]
        assert (set(ids[: len(sure)]), set(ids[len(sure) :])) == (sure, unsure), conditions
        assert (found.count, found.sure) == (len(sure) + len(unsure), len(sure)), conditions
        assert listings.search(conditions, limit=3, without=without).homes == found.homes[:3], conditions
        assert [listings.meets(home, conditions[0]) for home in homes] == [
            meets(home, conditions[0], places) for home in homes
        ], conditions[0]


def test_a_relaxation_gives_the_homes_that_it_promises(listings, homes):
    chance, places = random.Random(1), {(place.kind, place.en): place for place in listings.market.places.places}
    relaxed = 0
    for field in [*NUMBERS] * 8:
        conditions = [condition for _ in range(2) for condition in request(field, chance, homes)]
        if not listings.count(conditions):
            relaxation = next(listings.relaxations(conditions), None)
            assert relaxation, conditions
            passing = sum(verdict(home, relaxation.applied(conditions), places) is not False for home in homes)
            assert relaxation.count == passing > 0, conditions
            relaxed += 1
    assert relaxed > 5


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize(
    "field",
    "rent price floor_area floor_plan station_walk building_age room_placement commute upfront_cost available_date".split(),
)
def test_an_order_goes_by_its_measure_with_sure_matches_first_and_unknowns_last(listings, field, descending):
    order = Order(field, descending, "Shibuya" if field == "commute" else None)
    conditions = [Condition("parking", "=", "bicycle"), Condition("sunlight", "=", "sunny", strength="nice")]
    found = listings.search(conditions, limit=SIZE, order=order)
    assert 0 < found.sure < found.count
    for part in (found.homes[: found.sure], found.homes[found.sure :]):
        measures = [listings.measure(home, order) for home in part]
        known = sorted((measure for measure in measures if measure is not None), reverse=descending)
        assert len(set(known)) > 1 and measures == known + [None] * (len(part) - len(known))
    assert all(home.has("parking", "bicycle") for home in found.homes[: found.sure])
    assert listings.search(conditions, limit=5, order=order).homes == found.homes[:5]
