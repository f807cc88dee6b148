"""Places, and finding them in text: in either script, with or without a suffix, and with typos."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple, get_args

import jaconv
import msgspec
from rapidfuzz import process
from rapidfuzz.distance import OSA

from simulator.language import Language
from simulator.language.text import JAPANESE, fold
from simulator.paths import bundled

#: A destination has no homes: people only travel to it.
PlaceKind = Literal["area", "station", "line", "destination"]
PLACE_KINDS: tuple[PlaceKind, ...] = get_args(PlaceKind)
#: The kinds of place that a field's value may name, the likeliest first.
KINDS_OF_FIELD: dict[str, tuple[PlaceKind, ...]] = {
    "area": ("area", "station"),
    "nearest_station": ("station", "area"),
    "railway_line": ("line",),
    "commute": ("station", "area", "destination"),
    "distance_to_place": ("station", "area", "destination"),
}

_AFFIXES = re.compile(r"^(?:jr|the )\s*|(?:[ -](?:ward|ku|city|shi|station|stn|eki|line|sen)|(?<=..)[駅線区市都府県])$")
_SPELLINGS = [
    ("ou", "o"),
    ("oo", "o"),
    ("uu", "u"),
    ("mb", "nb"),
    ("mp", "np"),
    ("mm", "nm"),
    ("ヶ", "が"),
    ("ケ", "が"),
    ("ノ", "の"),
]
_WORD = re.compile(r"[^\W_]+")
_LONGEST_NAME = 14


class Place(msgspec.Struct, frozen=True):
    kind: PlaceKind
    #: Its names; the same twice where the listings give only one.
    en: str
    ja: str
    aliases: tuple[str, ...] = ()
    latitude: float | None = None
    longitude: float | None = None

    def name(self, language: Language) -> str:
        return self.ja if language == "ja" else self.en


class Mention(NamedTuple):
    place: Place
    start: int
    end: int


def place_key(name: str) -> str:
    """What the spellings of one name have in common: Ōta-ku and "oota ward" are both `ota`."""
    name = _AFFIXES.sub("", fold(name).strip())
    if not JAPANESE.search(name):
        name = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode() or name
    name = re.sub(r"[\W_]", "", name)
    for written, plain in _SPELLINGS:
        name = name.replace(written, plain)
    return name


class Gazetteer:
    def __init__(self, places: Iterable[Place]) -> None:
        self.places = tuple(places)
        self._by_key: dict[str, list[Place]] = defaultdict(list)
        for place in self.places:
            for key in {place_key(name) for name in (place.en, place.ja, *place.aliases)} - {""}:
                self._by_key[key].append(place)
        self._latin_keys = [key for key in self._by_key if key.isascii()]

    def named(self, name: str, kinds: Sequence[PlaceKind]) -> Place | None:
        """The place of the likeliest kind that has this name."""
        return self._best(place_key(name), kinds, name)

    def mentioned(self, text: str, kinds: Sequence[PlaceKind], *, typos: bool = True) -> list[Mention]:
        """The places in the text, in order. The longest name wins, and typos count only where nothing is exact."""
        stretches = sorted(_stretches(text), key=lambda stretch: stretch[0] - stretch[1])
        for find in (self._exact, self._nearly)[: 1 + typos]:
            found: list[Mention] = []
            for start, end in stretches:
                free = all(end <= other.start or start >= other.end for other in found)
                if free and (place := find(text[start:end], kinds)):
                    found.append(Mention(place, start, end))
            if found:
                return sorted(found, key=lambda mention: mention.start)
        return []

    def _best(self, key: str, kinds: Sequence[PlaceKind], written: str = "") -> Place | None:
        places = [place for place in self._by_key.get(key, ()) if place.kind in kinds]
        return min(
            places, key=lambda place: (written not in (place.en, place.ja), kinds.index(place.kind)), default=None
        )

    def _exact(self, written: str, kinds: Sequence[PlaceKind]) -> Place | None:
        if len(written) >= 3 and re.fullmatch("[ぁ-ん]+|[ァ-ンー]+", written):
            romaji = jaconv.kana2alphabet(jaconv.kata2hira(written))
            return self.named(written, kinds) or self.named(romaji, kinds)
        return self._best(place_key(written), kinds) if len(written) > 1 else None

    def _nearly(self, written: str, kinds: Sequence[PlaceKind]) -> Place | None:
        key = place_key(written)
        if len(key) < 5 or not key.isascii() or key in _elsewhere():
            return None
        near = process.extract(key, self._latin_keys, scorer=OSA.distance, score_cutoff=1 + (len(key) >= 9))
        return next(filter(None, (self._best(name, kinds) for name, _, _ in near if name[0] == key[0])), None)


@cache
def _elsewhere() -> frozenset[str]:
    """Well-known places that are no typo of anything: Nagano is not Nakano."""
    return frozenset(map(place_key, bundled("elsewhere.txt").read_text(encoding="utf-8").split()))


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    """Whatever could be a name: up to four words, or any run of characters in Japanese."""
    words = [word.span() for word in re.finditer(r"[A-Za-zÀ-ɏＡ-Ｚａ-ｚ0-9]+", text)]
    for index, (start, _) in enumerate(words):
        yield from ((start, end) for _, end in words[index : index + 4] if not JAPANESE.search(text, start, end))
    for word in _WORD.finditer(text):
        if JAPANESE.search(word[0]):
            for start in range(*word.span()):
                yield from ((start, end) for end in range(start + 2, min(start + _LONGEST_NAME, word.end()) + 1))
