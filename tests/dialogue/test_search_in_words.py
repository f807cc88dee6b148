"""A seeded property test: requests are put into words, and the homes found are compared with a plain Python filter."""

import random
from datetime import date, timedelta

import pytest

from simulator.domain.fields import fields
from simulator.domain.household import implications
from simulator.listings.search.clauses import NEAR_KM

SPELT = "zero one two three four five six seven eight nine ten".split()
KANJI = "〇一二三四五六七八九十"
WARDS = {"Nakano": "中野区", "Meguro": "目黒区", "Nerima": "練馬区", "Adachi": "足立区", "Setagaya": "世田谷区"}
STATIONS = {"Koenji": "高円寺", "Ebisu": "恵比寿", "Kichijoji": "吉祥寺"}


def ordinal(number):
    return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(number, 'th') }"


def within(value, low=0, high=float("inf")):
    """What a listing does not state does not rule it out."""
    return value is None or low <= value <= high


def requests(rng, demo):
    """For each family of fields, some requests: (English, Japanese, the filter)."""
    a, n = rng.randint(1, 3), rng.randint(2, 9)
    b, low, high = a + 1, rng.randint(5, 9), rng.randint(10, 19)
    (ward, ku), (other, other_ku) = rng.sample(sorted(WARDS.items()), 2)
    station, eki = rng.choice(sorted(STATIONS.items()))
    day = date.today() + timedelta(rng.randint(20, 60))

    def wards(home):
        return {area.ja for area in home.areas}

    def rents(home, *bounds, fee=False):
        return home.tenure == "rent" and within(home.rent + (home.fee or 0) * fee, *bounds)

    def walks_to(home):
        return any(way.station.ja == eki and within(way.walk, high=n) for way in home.access)

    place = demo.market.places.named(station, ["station"])
    yield [
        (f"[[{a} or {b} bedrooms|!floor_plan,+or]]", f"[[{a}〜{b}部屋|!floor_plan]]", lambda h: a <= h.floor_plan <= b),
        (f"[[{SPELT[a]}|!floor_plan,+or]] or [[{SPELT[a + 2]} bedrooms|!floor_plan,+or]]", f"[[{a}部屋|!floor_plan,+or]]か[[{a + 2}部屋|!floor_plan,+or]]", lambda h: h.floor_plan in (a, a + 2)),
        (f"[[at least {SPELT[b]} bedrooms|!floor_plan]]", f"[[{KANJI[b]}部屋以上|!floor_plan]]", lambda h: h.floor_plan >= b),
        (f"[[{a}LDK|!floor_plan,+or]] or [[{b}DK|!floor_plan,+or]]", f"[[{a}LDKか{b}DK|!floor_plan]]", lambda h: h.layout in (f"{a}LDK", f"{b}DK", f"{a}SLDK")),
        ("[[no studios|!floor_plan,+not]]", "[[ワンルーム以外|!floor_plan,+not]]", lambda h: h.floor_plan > 0),
    ]  # fmt: skip
    yield [
        (f"[[{ordinal(n)} floor or higher|!room_placement=high_floor]]", f"[[{KANJI[n]}階以上|!room_placement=high_floor]]", lambda h: within(h.floor, n)),
        (f"[[no higher than the {ordinal(n)} floor|!room_placement]]", f"[[{n}階以下|!room_placement]]", lambda h: within(h.floor, high=n)),
    ]  # fmt: skip
    yield [
        (f"[[{low}0-{high}0k|!rent]]", f"[[{low}万から{high}万|!rent]]", lambda h: rents(h, low * 1e4, high * 1e4)),
        (f"[[a hundred and {SPELT[n]} thousand|!rent]]", f"[[十万{KANJI[n]}千円まで|!rent]]", lambda h: rents(h, 0, 1e5 + n * 1e3)),
        (f"[[{high}0k all in|!rent,+fees]]", f"[[管理費込み{high}万|!rent,+fees]]", lambda h: rents(h, 0, high * 1e4, fee=True)),
        (f"[[up to {n}0 million|!price]]", f"[[{n}000万円まで|!price]]", lambda h: h.tenure == "buy" and h.price <= n * 1e7),
    ]  # fmt: skip
    yield [
        (f"[[{ward} ward|!area,+or]] or [[{other} ward|!area,+or]]", f"[[{ku}か{other_ku}|!area]]", lambda h: bool(wards(h) & {ku, other_ku})),
        (f"not [[{ward}|!area,+not]] or [[{other}|!area,+not,+or]]", f"[[{ku}|!area,+not]]と[[{other_ku}|!area,+not]]以外", lambda h: not wards(h) & {ku, other_ku}),
        (f"[[within {n} minutes' walk|!station_walk]] of [[{station} station|!nearest_station]]", f"[[{eki}駅|!nearest_station]]から[[徒歩{n}分以内|!station_walk]]", walks_to),
        (f"[[{SPELT[n]} minutes from a station|!station_walk]]", f"[[駅徒歩{n}分|!station_walk]]", lambda h: within(h.station_walk, high=n)),
        ("on the [[Chuo line|!railway_line]]", "[[中央線沿い|!railway_line]]", lambda h: any("中央線" in way.line.ja for way in h.access)),
        (f"[[{n}0 minutes to {station}|!commute]]", f"[[{eki}まで{n}0分以内|!commute]]", lambda h: demo.commute_minutes(h, station) <= 10 * n),
        (f"[[far from {station}|!distance_to_place,+not]]", f"[[{eki}から遠く|!distance_to_place,+not]]", lambda h: demo.geography.kilometres(h, place) > NEAR_KM),
    ]  # fmt: skip
    yield [
        (f"[[{n}0 to {n + 2}0 m2|!floor_area]]", f"[[{n}0〜{n + 2}0平米|!floor_area]]", lambda h: within(h.floor_area, 10 * n, 10 * n + 20)),
        (f"[[under {high} years old|!building_age]]", f"[[築{high}年以内|!building_age]]", lambda h: within(h.building_age, high=high)),
        (f"[[by {day}|!available_date]]", f"[[{day.month}月{day.day}日まで|!available_date]]", lambda h: (h.available_date or "") <= str(day)),
    ]  # fmt: skip
    features = [(name, key) for name, field in fields().items() if field.kind == "feature" for key in field.values]
    usable = [f for f in features if f[0] not in ("tenure", "room_placement") and "=".join(f) in demo.market.searchable]
    first, second = rng.sample(usable, 2)
    one, two = "=".join(first), "=".join(second)
    yield [
        (f"[[this|!{one}]]", f"[[これ|!{one}]]", lambda h: h.has(*first) is not False),
        (f"[[this|!{one},+or]] or [[that|!{two},+or]]", f"[[これ|!{one},+or]]か[[あれ|!{two},+or]]", lambda h: (h.has(*first), h.has(*second)) != (False, False)),
        (f"not [[this|!{one},+not]]", f"[[これ|!{one},+not]]以外", lambda h: h.has(*first) is not (first[1] not in implications().remedies)),
    ]  # fmt: skip


@pytest.fixture(scope="module")
def homes(demo):
    return list(demo.best(demo.size))


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_homes_found_are_those_that_were_asked_for(play, demo, homes, language):
    for seed in range(150):
        rng = random.Random(seed)
        chosen = [rng.choice(family) for family in rng.sample(list(requests(rng, demo)), rng.randint(1, 3))]
        words = ", ".join(en for en, _, _ in chosen) if language == "en" else "、".join(ja for _, ja, _ in chosen)
        conversation = play(words, language=language)
        wanted = {home.id for home in homes if all(passes(home) for _, _, passes in chosen)}
        assert conversation.results.count == len(wanted), (words, conversation.state.conditions)
        assert {home.id for home in conversation.results.homes} <= wanted
