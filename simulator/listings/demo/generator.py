"""Making up homes: where each stands, what kind of building it is, what goes with that, and so what it costs."""

from typing import NamedTuple

import msgspec
import numpy as np
from numpy.random import Generator

from simulator.listings.demo.tokyo import tokyo
from simulator.listings.homes import NO, UNKNOWN, YES
from simulator.listings.storage import AREAS, LINES, STATIONS, WALKS, layout_rank
from simulator.listings.writer import Array, Batch
from simulator.paths import bundled

#: What a feature's odds may depend on. Each is about -1 to 1, or true or false.
Traits = dict[str, Array]

_WALKING_MINUTES_PER_KM = 15
_FURTHEST_WALK = 20
_UNSTATED = 0.03


class Plan(NamedTuple):
    layout: str
    square_metres: float
    share_of_rentals: float
    share_of_sales: float


class Odds(msgspec.Struct, frozen=True):
    #: The chance for an ordinary home, and what each trait or earlier feature adds to its log odds.
    usual: float
    given: dict[str, float] = {}
    #: What it adds to the cost, as a share.
    premium: float = 0
    always_stated: bool = False


class Recipe(msgspec.Struct, frozen=True):
    plans: list[Plan]
    quarter: str
    names: dict[str, list[str]]
    features: dict[str, Odds]


def generate(size: int, seed: int) -> Batch:
    recipe = msgspec.toml.decode(bundled("demo_features.toml").read_bytes(), type=Recipe)
    random, batch = np.random.default_rng(seed), Batch(size)
    traits, studio_rent = _locate(batch, random)
    traits |= _build(batch, traits, recipe.plans, random)
    premium = _equip(batch, traits, recipe.features, random)
    _price(batch, traits, studio_rent * premium, random)
    _name(batch, traits, recipe.names, random)
    # Saved conversations know homes by id, so new draws go last and leave the earlier ones as they were.
    _charge(batch, traits, random)
    _address(batch, recipe.quarter, random)
    return batch


def _locate(batch: Batch, random: Generator) -> tuple[Traits, Array]:
    city, columns, size = tokyo(), batch.columns, batch.size
    districts = [district for district in city.districts.values() for _ in district.stations]
    stations = {en: entry for district in city.districts.values() for en, entry in district.stations.items()}
    points = np.array([entry[1:] for entry in stations.values()])
    # Few people live in the business districts, where stations are thickest.
    weights = np.array([0.55 if district.zone == "central" else 1.0 for district in districts])
    station = random.choice(len(stations), size, p=weights / weights.sum())
    central = np.array([district.zone == "central" for district in districts])[station]
    suburban = np.array([district.zone == "suburban" for district in districts])[station]
    walk = np.ceil(random.gamma(2.8, 2.5 - 0.7 * central + 0.7 * suburban)).clip(1, _FURTHEST_WALK)
    bearing = random.uniform(0, 2 * np.pi, size)
    km_per_degree = np.array([111.2, 90.3])
    offset = np.column_stack([np.sin(bearing), np.cos(bearing)]) * (walk / _WALKING_MINUTES_PER_KM)[:, None]
    point = points[station] + offset / km_per_degree
    columns["latitude"], columns["longitude"] = np.ascontiguousarray(point.round(5).T)
    columns["station_walk"] = walk

    # The home's own station takes a slot for each of up to three lines, and its neighbours the slots that are left.
    lines: dict[str, list[str]] = {name: [] for name in stations}
    for line in city.lines.values():
        for stop in line.stops():
            lines[stop].append(line.ja)
    line_counts = np.array([len(served) for served in lines.values()])
    line_names = np.array([served + [""] * (line_counts.max() - len(served)) for served in lines.values()], object)
    station_names = np.array([entry[0] for entry in stations.values()], object)
    neighbours = np.linalg.norm((points[:, None] - points) * km_per_degree, axis=2).argsort(kind="stable")[station, 1:3]
    walks = np.ceil(
        np.linalg.norm((points[neighbours] - point[:, None]) * km_per_degree, axis=2) * _WALKING_MINUTES_PER_KM
    )
    order = walks.argsort(kind="stable")
    stops = np.column_stack([station, np.take_along_axis(neighbours, order, 1)])
    walks = np.column_stack([walk, np.take_along_axis(walks, order, 1).clip(walk[:, None] + 1)])
    own, first_line, rows = line_counts[station].clip(max=3), random.integers(0, 840, size), np.arange(size)
    for slot, names in enumerate(zip(STATIONS, LINES, WALKS, strict=True)):
        nth = (slot - own + 1).clip(0)
        stop, minutes = stops[rows, nth.clip(max=2)], walks[rows, nth.clip(max=2)]
        listed = (nth <= 2) & (minutes <= _FURTHEST_WALK)
        columns[names[0]] = np.where(listed, station_names[stop], "")
        columns[names[1]] = np.where(listed, line_names[stop, (first_line + slot) % line_counts[stop]], "")
        columns[names[2]] = np.where(listed, minutes, np.nan)

    areas = [[district.ja, *(region.ja for region in city.regions_of(district)), ""] for district in districts]
    columns.update(zip(AREAS, np.ascontiguousarray(np.array(areas, object)[station].T), strict=True))
    terrain = np.array([district.terrain for district in districts])[station]
    batch.state("area=central", central)
    batch.state("area=suburban", suburban)
    batch.state("land_characteristics=seaside", np.isin(list(stations), city.seaside.split())[station])
    traits = {"central": central, "suburban": suburban, "lowland": terrain == "lowland", "hills": terrain == "hills"}
    traits["far"] = (walk - 7) / 7
    studio_rent = np.array([district.studio_rent for district in districts]) * (
        1 + 0.02 * (line_counts.clip(max=5) - 2)
    )
    return traits, studio_rent[station]


def _build(batch: Batch, where: Traits, plans: list[Plan], random: Generator) -> Traits:
    columns, size = batch.columns, batch.size

    def chance(probability: Array | float) -> Array:
        return np.asarray(random.random(size) < probability)

    layouts, square_metres, to_rent, to_buy = map(np.array, zip(*plans, strict=True))
    buy = chance(0.22)
    shared = ~buy & chance(0.04)
    plan = np.where(buy, *(random.choice(len(plans), size, p=shares / shares.sum()) for shares in (to_buy, to_rent)))
    plan[shared] = 0
    ranks = np.array([layout_rank(layout) for layout in layouts.tolist()], float)[plan]
    bedrooms = ranks // 10
    house = chance((bedrooms - 1).clip(0) * (0.15 + 0.12 * where["suburban"] - 0.09 * where["central"]))
    wood = np.where(house | shared, chance(0.85), ~buy & chance(0.25 - 0.17 * where["central"]))
    concrete = ~wood & (buy | chance(0.85))
    tower = (
        concrete
        & ~house
        & ~shared
        & chance(0.06 + 0.14 * where["central"] + 0.3 * batch.has("land_characteristics=seaside"))
    )
    age = np.floor(random.beta(1.05, 1.9, size) * np.where(tower, 30, 56))
    storeys = np.select(
        [house & chance(0.2), wood | house | shared, tower, concrete],
        [1, 2 + chance(0.25), random.integers(15, 44, size), random.integers(3, 15, size)],
        random.integers(2, 6, size),
    )
    area = square_metres[plan] * random.lognormal(0, 0.13, size) * np.select([shared, house], [0.55, 1.25], 1)
    floor = np.where(house, 1, random.integers(1, storeys + 1))
    columns |= {
        "layout": layouts.astype(object)[plan],
        "layout_rank": ranks,
        "floor_plan": bedrooms,
        "floor_area": area.round(1),
        "bathrooms": 1.0 + chance((area - 55) / 70),
        "building_age": age,
        "storeys": storeys.astype(float),
        "floor": floor.astype(float),
        "available_day": np.where(chance(0.55), 0.0, random.integers(3, 90, size)),
    }
    for feature, truth in {
        "tenure=rent": ~buy,
        "tenure=buy": buy,
        "property_type=apartment": ~house & ~shared,
        "property_type=house": house,
        "property_type=share_house": shared,
        "building_structure=wood": wood,
        "building_structure=concrete": concrete,
        "room_placement=top_floor": ~house & (floor == storeys),
    }.items():
        batch.state(feature, truth)
    return {
        "buy": buy,
        "house": house,
        "shared": shared,
        "wood": wood,
        "concrete": concrete,
        "tower": tower,
        "new": (20 - age) / 15,
        "old_code": age > 44,
        "large": np.log(area / 35) * 1.5,
        "tall": storeys > 5,
        "ground": floor == 1,
        "family": bedrooms > 1,
    }


def _equip(batch: Batch, traits: Traits, features: dict[str, Odds], random: Generator) -> Array:
    """Draws the features in turn, and returns what they multiply the cost by."""
    premium, drawn = np.ones(batch.size), dict(traits)
    for feature, odds in features.items():
        log_odds = np.log(odds.usual / (1 - odds.usual)) + sum(drawn[name] * add for name, add in odds.given.items())
        drawn[feature] = random.random(batch.size) * (1 + np.exp(-log_odds)) < 1
        premium += odds.premium * drawn[feature]
        batch.state(feature, drawn[feature])
        if not odds.always_stated:
            batch.feature(feature)[random.integers(0, batch.size, int(batch.size * _UNSTATED))] = UNKNOWN
    return premium


def _price(batch: Batch, traits: Traits, studio_rent: Array, random: Generator) -> None:
    columns, buy = batch.columns, traits["buy"]
    rent = studio_rent * (columns["floor_area"] / 24) ** 0.86 * random.lognormal(-0.06, 0.1, batch.size)
    rent *= np.exp(0.11 * traits["new"] - 0.05 * traits["far"] - 0.08 * traits["wood"] + 0.005 * columns["floor"])
    months_of_rent = 300 * np.exp(0.13 * traits["new"] + 0.12 * traits["central"] - 0.1 * traits["suburban"])
    columns["rent"] = np.where(buy, np.nan, rent.round(-3))
    columns["price"] = np.where(buy, (rent * months_of_rent).round(-6) - 200_000, np.nan)
    columns["fee"] = np.where(traits["house"], 0, (rent * random.uniform(0.02, 0.09, batch.size)).round(-3))


def _name(batch: Batch, traits: Traits, names: dict[str, list[str]], random: Generator) -> None:
    romaji = {entry[0]: en for district in tokyo().districts.values() for en, entry in district.stations.items()}
    word, flats, house, shared = (
        random.choice(np.array(names[kind], object), batch.size) for kind in ("words", "flats", "house", "shared")
    )
    building = np.where(traits["house"], house, np.where(traits["shared"], shared, flats))
    building[traits["tower"]] = "Tower"
    parts = zip(word, building, batch.columns["station_1"], strict=True)
    batch.columns["name"] = np.array(
        [f"{first} {second} {romaji[station]}" for first, second, station in parts], object
    )


def _charge(batch: Batch, traits: Traits, random: Generator) -> None:
    """Deposits and key money, in months of rent, for the homes whose features say that they have them."""
    two_months = {
        "deposit": 0.08 + 0.4 * batch.has("rental_conditions=pets") + 0.2 * traits["family"],
        "key_money": 0.1 + 0.15 * traits["central"],
    }
    for charge, chance in two_months.items():
        months = np.where(batch.has("upfront_cost=low"), 0.5, 1 + (random.random(batch.size) < chance))
        waived = batch.feature(f"upfront_cost=no_{charge}")
        batch.columns[charge] = np.select([waived == YES, waived == NO], [0, months * batch.columns["rent"]], np.nan)


def _address(batch: Batch, quarter: str, random: Generator) -> None:
    romaji = {district.ja: name for name, district in tokyo().districts.items()}
    parts = zip(random.integers(1, [7, 30, 20], (batch.size, 3)).tolist(), batch.columns["area_1"], strict=True)
    batch.columns["address"] = np.array(
        [f"{block[0]}-{block[1]}-{block[2]} {quarter}, {romaji[area]}, Tokyo" for block, area in parts], object
    )
