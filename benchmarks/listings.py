"""Times an import, and the queries of a turn, on the fictional homes and on a large imported file.

python benchmarks/listings.py [--homes 500000] [--turns 300]
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from simulator.conditions import Condition
from simulator.domain.fields import fields
from simulator.listings.database import Listings, Order, open_listings
from simulator.listings.homes import Home

HEADER = "物件名 住所 交通 賃料 管理費 敷金 礼金 間取り 専有面積 築年数 階 階建 設備 URL"
ORDERS = "rent floor_area floor_plan station_walk building_age room_placement commute upfront_cost"
EQUIPMENT = [
    (field, value) for field, entry in fields().items() if entry.group == "equipment" for value in entry.values
]
IMPORT_AND_REPORT_MEMORY = """
import sys
from simulator.cli.main import main
main(sys.argv[1:])
if sys.platform == "linux":
    print(*(line for line in open("/proc/self/status") if line.startswith("VmHWM")), end="")
"""


def portal_rows(homes: list[Home], count: int) -> Iterator[list[str]]:
    """The fictional homes as a portal writes them, over and over with other walks, sizes, rents and addresses."""
    chance = random.Random(1)
    for number in range(count):
        home = homes[number % len(homes)]
        routes = {access.station.ja: access for access in home.access}.values()
        rent = (home.rent or 0) * chance.uniform(0.9, 1.1) / 10_000
        equipment = [fields()[field].values[value].ja for field, value in EQUIPMENT if home.has(field, value)]
        yield [
            f"{home.name} {number}",
            f"東京都{home.areas[0].ja}{home.access[0].station.ja}本町{number % 7 + 1}-{number % 97}-{number % 31}",
            "\n".join(
                f"{line and line.ja}/{station.ja}駅 歩{(walk or 0) + chance.randrange(4)}分"
                for station, line, walk in routes
            ),
            f"{rent:.2f}万円",
            f"{home.fee}円" if home.fee else "-",
            *(chance.choice(["-", f"{rent:.2f}万円"]) for _ in range(2)),
            home.layout or "",
            f"{(home.floor_area or 0) * chance.uniform(0.95, 1.05):.2f}m2",
            f"築{home.building_age}年" if home.building_age else "新築",
            f"{home.floor}階",
            f"{home.storeys}階建",
            "、".join(chance.sample(equipment, min(6, len(equipment)))),
            f"https://example.com/homes/{number}",
        ]


def wishes(listings: Listings, chance: random.Random) -> list[Condition]:
    """What a customer has asked for by some turn: one to eight conditions."""
    places = listings.market.places.places
    area, station = (
        chance.choice([place.ja for place in places if place.kind == kind]) for kind in ("area", "station")
    )
    possible = [
        Condition("rent", "<=", chance.randrange(60_000, 200_000, 5000), with_fees=chance.random() < 0.3),
        Condition("floor_plan", "=", chance.randint(1, 3), implicit=True),
        Condition("floor_area", ">=", chance.randrange(20, 60, 5)),
        Condition("station_walk", "<=", chance.choice([5, 10, 15]), place=chance.choice([None, None, station])),
        Condition("room_placement", ">=", chance.randint(2, 5)),
        Condition("commute", "<=", chance.choice([30, 45]), place="Shinjuku"),
        chance.choice([Condition("area", "=", area), Condition("nearest_station", "=", station)]),
    ]
    features = [Condition(field, "=", value) for field, value in chance.sample(EQUIPMENT, 3)]
    possible += [*features[:2], features[2].but(strength="nice")]
    return chance.sample(possible, chance.randint(1, 8))


def search(listings: Listings, conditions: list[Condition], chance: random.Random) -> None:
    if listings.search(conditions).count:
        listings.narrowing(conditions, list(fields()))
    else:
        next(listings.relaxations(conditions), None)


def sort(listings: Listings, conditions: list[Condition], chance: random.Random) -> None:
    field = chance.choice(ORDERS.split())
    listings.search(conditions, order=Order(field, chance.random() < 0.5, "Shinjuku" if field == "commute" else None))


def quote(listings: Listings, conditions: list[Condition], chance: random.Random) -> None:
    listings.going_rate(conditions[:2])


def suggest_areas(listings: Listings, conditions: list[Condition], chance: random.Random) -> None:
    listings.areas_for(conditions[1:3], conditions[:1])


def locate(listings: Listings, conditions: list[Condition], chance: random.Random) -> None:
    a, b = chance.sample([place for place in listings.market.places.places if place.kind == "station"], 2)
    places = listings.geography
    chance.choice([partial(places.between, a), partial(places.halfway, a), places.around, places.like])(b)


TURNS = {
    "search, then narrow or relax": search,
    "search in an order": sort,
    "the going rate": quote,
    "areas for a need": suggest_areas,
    "between, halfway, around or like": locate,
}


def time_turns(listings: Listings, turns: int, clock: Callable[[], float]) -> None:
    print(f"a turn's queries on {listings.size:,} homes, in ms: median, 95th percentile and longest")
    for name, turn in TURNS.items():
        chance, times = random.Random(name), []
        for _ in range(turns):
            conditions = wishes(listings, chance)
            start = clock()
            turn(listings, conditions, chance)
            times.append((clock() - start) * 1000)
        print(f"  {name}: {median(times):.1f}, {quantiles(times, n=20)[-1]:.1f}, {max(times):.1f}")


def processor_time() -> float:
    """Of this process and its children."""
    return time.process_time() + sum(os.times()[2:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--homes", type=int, default=500_000)
    parser.add_argument("--turns", type=int, default=300)
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a busy machine")
    arguments = parser.parse_args()
    clock = processor_time if arguments.cpu else time.perf_counter
    with TemporaryDirectory() as folder:
        os.environ["SASSHI_HOME"] = folder
        for use in ("first", "later"):
            start = clock()
            demo = open_listings()
            print(f"open the fictional homes, {use} use: {clock() - start:.2f} s")
        time_turns(demo, arguments.turns, clock)

        source, database = Path(folder, "homes.csv"), Path(folder, "homes.db")
        with source.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(HEADER.split())
            writer.writerows(portal_rows([home for home in demo.best(demo.size) if home.rent], arguments.homes))
        command: list[str | Path] = [
            sys.executable,
            "-c",
            IMPORT_AND_REPORT_MEMORY,
            "listings",
            "import",
            source,
            "--into",
            database,
            "--json",
        ]
        start = clock()
        output = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout.splitlines()
        memory = f", peak memory {int(output[-1].split()[1]) / 1024:.0f} MB" if output[-1].startswith("VmHWM") else ""
        print(f"import {source.stat().st_size / 1e6:.0f} MB of CSV: {clock() - start:.1f} s{memory}")

        start = clock()
        large = open_listings(database)
        print(f"open it: {clock() - start:.2f} s")
        time_turns(large, arguments.turns, clock)
        large.close()
        demo.close()


if __name__ == "__main__":
    main()
