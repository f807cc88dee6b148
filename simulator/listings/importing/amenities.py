"""Lists of what a home has, such as エアコン、ペット不可. What a list leaves out stays unknown."""

import re
from functools import lru_cache

from simulator.language.text import fold
from simulator.listings.importing.amounts import LONGEST_VALUE
from simulator.listings.importing.vocabulary import features_named, pattern, vocabulary

#: Given with the features of a listing that is only a plot.
LAND = "land"

_BETWEEN_ITEMS = re.compile(r"[,、;|\n。]")
# ペット・楽器不可 refuses both, and 駐車場 空無 is one statement.
_BETWEEN_PHRASES = re.compile(
    r"[,、;|。]|(?<!\b[wa])/|\. | with | but |(?<!バス|敷金|楽器|喫煙)(?<!ペット|事務所)・"
    r"|(?<=[^\x00-\x7f]) (?!空?[無な]|不可|禁止)"
)


def listed_features(cell: str) -> dict[str, bool]:
    found: dict[str, bool] = {}
    for item in _BETWEEN_ITEMS.split(cell):
        for feature, stated in _features_of(item):
            # "Cats OK, no dogs" is a home that takes some pets.
            if stated or feature not in found:
                found[feature] = stated
    return found


@lru_cache(maxsize=50_000)
def _features_of(item: str) -> list[tuple[str, bool]]:
    """Lists are seldom the same twice, but their items are, so each item is read once."""
    found: list[tuple[str, bool]] = []
    for written in _BETWEEN_PHRASES.split(fold(item).replace("_", " ")):
        phrase = written.strip(" '\"[]")[:LONGEST_VALUE]
        found += features_named(phrase).items()
        if phrase == "unfurnished":
            found.append(("room_facilities=furnished", False))
        if pattern(vocabulary().land).fullmatch(phrase):
            found.append((LAND, True))
    return found
