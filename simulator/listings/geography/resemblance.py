"""Which places are alike, going by the homes that they have."""

from statistics import fmean, pstdev

from simulator.domain.places import Place
from simulator.listings.geography.railway import apart
from simulator.listings.table import HomeTable

_SURROUNDINGS = ("restaurants", "quiet", "park", "school", "safe")
#: What describes a place, as the mean over its homes, and how much a difference in that counts.
_TRAITS = {
    "rent / coalesce(floor_area, 20 + 20 * floor_plan, 40)": 4.0,
    "price / coalesce(floor_area, 20 + 20 * floor_plan, 40)": 1.5,
    "floor_plan": 0.5,
    "building_age": 0.3,
    "storeys": 0.5,
    "property_type_house::INT": 0.5,
    "area_central::INT": 1.0,
    "area_suburban::INT": 1.0,
    "land_characteristics_seaside::INT": 1.0,
    "land_characteristics_flat::INT": 0.5,
    **{f"surrounding_facilities_{value}::INT": 0.3 for value in _SURROUNDINGS},
}
_ENOUGH_HOMES = 3
#: Of two places with like homes, the nearer is likelier to feel the same. This far counts as one usual difference.
_FAR_KM = 15


class Profiles:
    """The places of one column, with each trait in standard deviations."""

    def __init__(self, table: HomeTable, column: str) -> None:
        means = ", ".join(f"avg({trait})" for trait in _TRAITS)
        rows = table.run(f"SELECT {column}, count(*), {means} FROM homes WHERE {column} <> '' GROUP BY 1 ORDER BY 1")
        places = [table.place("area" if column.startswith("area") else "station", row[0]) for row in rows]
        #: Every place that has homes.
        self.places = dict.fromkeys(places)
        described = {place: row[2:] for place, row in zip(places, rows, strict=True) if row[1] >= _ENOUGH_HOMES}
        stated = ([mean for mean in trait if mean is not None] for trait in zip(*described.values(), strict=True))
        spreads = [pstdev(trait) if trait else 0 for trait in stated]
        self._traits = {
            place: [
                None if mean is None or not spread else mean / spread for mean, spread in zip(own, spreads, strict=True)
            ]
            for place, own in described.items()
        }

    def like(self, place: Place) -> list[Place]:
        """The others, most alike first."""
        if place not in self._traits:
            return []
        gaps = {other: self._gap(place, other) for other in self._traits if other != place}
        return sorted((other for other, gap in gaps.items() if gap is not None), key=lambda other: gaps[other] or 0)

    def _gap(self, one: Place, other: Place) -> float | None:
        pairs = zip(self._traits[one], self._traits[other], _TRAITS.values(), strict=True)
        shared = [(abs(mine - its), weight) for mine, its, weight in pairs if mine is not None and its is not None]
        return fmean(*zip(*shared, strict=True)) + min(apart(one, other) / _FAR_KM, 1) / 2 if shared else None
