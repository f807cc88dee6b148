"""Each field's colour, and the stretches of an utterance that are evidence. The app, the terminal and exports share them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from zlib import crc32

from simulator.conditions import Condition, Speaker

# For a dark and a light background.
_PALETTE = {
    "blue": ("#7cb7ff", "#0b5cc4"),
    "orange": ("#ffb066", "#a84f00"),
    "green": ("#8fdc8a", "#1c7523"),
    "pink": ("#ff94c2", "#b81f68"),
    "violet": ("#c3a6ff", "#6b35c9"),
    "teal": ("#63dcd0", "#00706a"),
    "gold": ("#ebd56b", "#7a6400"),
    "coral": ("#ff9187", "#bd2c1e"),
    "lime": ("#c4e26b", "#547000"),
    "sky": ("#86dcff", "#00689a"),
}
# Fields that often come up together get colours that are far apart.
_CHOSEN = {
    "floor_plan": "blue", "floor_area": "sky", "rent": "gold", "price": "gold", "rental_conditions": "orange",
    "surrounding_facilities": "green", "kitchen": "pink", "commute": "violet", "area": "teal", "station_walk": "lime",
    "building_structure": "coral", "internet": "teal", "parking": "coral", "tenure": "lime",
}  # fmt: skip


def colour_of(field: str, *, dark: bool) -> str:
    name = _CHOSEN.get(field) or list(_PALETTE)[crc32(field.encode()) % len(_PALETTE)]
    return _PALETTE[name][not dark]


def stretches(
    text: str, conditions: Sequence[Condition], speaker: Speaker = "customer"
) -> Iterator[tuple[str, str | None]]:
    """The whole text in pieces, each with the first field that it is evidence for."""
    owners: list[str | None] = [None] * len(text)
    for condition in reversed(conditions):
        for span in condition.evidence:
            if span.speaker == speaker:
                owners[span.start : span.end] = [condition.field] * len(owners[span.start : span.end])
    for field, run in groupby(zip(text, owners, strict=True), key=lambda pair: pair[1]):
        yield "".join(character for character, _ in run), field
