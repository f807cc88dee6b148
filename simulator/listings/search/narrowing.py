"""How far asking about a field would split a sample of homes."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from simulator.domain.fields import fields
from simulator.listings.homes import NO, YES, feature_positions

SAMPLE = 100
#: Homes that agree on this expression would fare alike under any likely answer about the field.
BANDS = {
    "area": "area_1",
    "nearest_station": "station_1",
    "railway_line": "line_1",
    "station_walk": "(station_walk + 4) // 5",
    "commute": "floor(latitude * 20) * 10000 + floor(longitude * 20)",
    "distance_to_place": "floor(latitude * 30) * 20000 + floor(longitude * 30)",
    "building_age": "building_age // 10",
    "floor_plan": "floor_plan",
    "floor_area": "floor(ln(floor_area + 1) * 4)",
    "rent": "floor(ln(rent + 1) * 6)",
    "price": "floor(ln(price + 1) * 6)",
    "available_date": "available_day // 30",
}


def splits(rows: Sequence[tuple[Any, ...]], asked: Sequence[str]) -> dict[str, float]:
    """Each row is a home's features, then its band for each field asked about that has bands."""
    if not rows:
        return dict.fromkeys(asked, 0.0)
    features, *bands = zip(*rows, strict=True)
    found = dict(zip((field for field in asked if field in BANDS), map(_disagreement, bands), strict=True))
    states, width = "".join(features).encode(), len(features[0])
    columns = (states[position::width] for position in range(width))
    evenness = [4 * column.count(YES) * column.count(NO) / len(rows) ** 2 for column in columns]
    for field in set(asked) - found.keys():
        values = fields()[field].values if field in fields() else {}
        found[field] = max((evenness[feature_positions()[f"{field}={value}"]] for value in values), default=0.0)
    return {field: round(found[field], 3) for field in asked}


def _disagreement(bands: Sequence[object]) -> float:
    """The chance that two of the homes both state the field and differ in it."""
    counts = [count for band, count in Counter(bands).items() if band is not None]
    return (sum(counts) ** 2 - sum(count**2 for count in counts)) / len(bands) ** 2
