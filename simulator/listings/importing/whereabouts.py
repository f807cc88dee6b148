"""Where a home is: its areas from addresses, and its stations from directions such as ＪＲ山手線/渋谷駅 歩5分."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from simulator.domain.places import Gazetteer, Place, PlaceKind, place_key
from simulator.language.text import JAPANESE, printable
from simulator.listings.demo.tokyo import tokyo
from simulator.listings.importing.cells import COLOUR_CODE, CellReader, Facts, is_blank
from simulator.listings.storage import AREAS, LINES, STATIONS, WALKS

PREFECTURE = r"東京都(?!市|庁)|北海道|(?:京都|大阪)府|(?:神奈川|和歌山|鹿児島|[一-鿿]{2})県(?!庁)"
_JAPANESE_ADDRESS = re.compile(
    rf"(?P<prefecture>{PREFECTURE})? ?(?:[一-鿿]{{1,4}}郡(?=.+[町村]))?"
    r"(?P<city>[^\d\s市]{1,3}区|(?:四日|廿日|野々)市市|[^\d\s]{1,6}?市|[^\d\s]{1,6}?[町村])?(?P<ward>(?<=市)[^\d\s]{1,4}?区)?"
    r" ?(?P<town>[^\d\s]*?)(?:[一二三四五六七八九十]+丁目|[\d\s]|$)"
)
_JAPANESE_POSTCODE = re.compile(r"^〒?\d{3}-\d{4}\s*")
# Block numbers follow it, and some portals run the directions and the address together.
_AROUND_THE_TOWN = re.compile(r"(?s)^.*\d分\s*|(?<=\D)\d.*")
_STREET = re.compile(
    r"^\d|\d$|\b(?:road|rd|street|st|lane|avenue|ave?|drive|dr|close|way|blvd|terrace|crescent|mews)\.?$", re.I
)
#: A street where it starts an address, though Covent Garden and Ladbroke Grove are also districts.
_LIKELY_STREET = re.compile(
    r"\b(?:grove|gardens|court|place|pl|square|walk|row|gate|mall|parade|rise|yard|quay|ct|ln)\.?$", re.I
)
_BUILDING = re.compile(
    r"\b(?:flat|floor|apartments?|apt|unit|suite|penthouse|block|building|tower|house|lodge|mansions|cottage)$"
    r"|^(?:flat|apartment|apt|unit|suite|plot|block)\b",
    re.I,
)
# Two capitals are a state, unless they start a name, as in ST ALBANS.
_POSTCODE = re.compile(r"\b(?:[A-Z]{1,2}\d[A-Z\d]?(?: ?\d[A-Z]{2})?|[A-Z]{2}(?!\.? [A-Za-z]{2})|\d{4,6}(?:-\d{4})?)\b")
# A route ends with its line break or its minutes, except that a walk from the bus stop belongs to the ride.
_ROUTE_END = re.compile(r"[\n\r;|]+|(?<=\d分)(?![ )]*(?:\(バス停|[^線駅]*歩\d))[ ,、/]*|(?<=[a-z)]), (?=[^,\d]*[A-Z])")
_TRAVEL = re.compile(
    r"(?:まで|から|より)?[ (,:-]*(?:(?:[徒停]?歩|バス|車|walk|bus) ?約?)?[\d.]+ ?-?(?:分|min|k?m\b|mi\b|mile).*", re.I
)
_LINE = re.compile(
    r"([^/「]+?)\s*[/「]|(.+?(?:線|ライン|ライナー|エクスプレス|モノレール|ゆりかもめ|[Ll]ine\b)(?:\(.*?\))?)[\s,]*"
)
_LONGEST_NAME, _LONGEST_CELL = 60, 1000
_CACHED = 200_000


class Route(NamedTuple):
    station: str
    line: str
    walk: float | None
    #: The station, where it is one whose coordinates are known.
    known: Place | None


class Whereabouts:
    """Reads places and remembers them. Those in Tokyo gain their other script and their coordinates."""

    def __init__(self, reader: CellReader) -> None:
        self._reader = reader
        self._tokyo = Gazetteer(tokyo().places() if reader.currency == "JPY" else ())
        self._districts = {district.ja: district for district in tokyo().districts.values()}
        self._places: dict[tuple[PlaceKind, str], Place] = {}
        self._in_tokyo = False
        self._routes = lru_cache(_CACHED)(self._read_routes)
        self._route = lru_cache(_CACHED)(self._read_route)
        self._areas = lru_cache(_CACHED)(self._read_areas)

    def places(self) -> list[Place]:
        """Where some homes are in Tokyo, all of it: people commute to places that have no listings."""
        others = [place for place in self._tokyo.places if self._in_tokyo]
        return list({(place.kind, place.ja): place for place in (*self._places.values(), *others)}.values())

    def areas(self, plain: int, *cells: str) -> Facts | None:
        """From a home's `plain` area cells, the most particular first, and then its addresses."""
        names = [name for index, cell in enumerate(cells) if cell for name in _area_names(cell, index >= plain)]
        return self._areas(tuple(names))

    def access(self, stations: Sequence[str], lines: Sequence[str], walks: Sequence[float | None]) -> Facts | None:
        """From a home's station cells, each with the line and the walk of the same rank where they have columns."""
        routes = [
            route if walk is None or route.walk is not None else route._replace(walk=walk)
            for cell, line, walk in zip_longest(stations, lines, walks)
            for text in (cell or "")[:_LONGEST_CELL].splitlines()
            for route in self._routes(text, line or "")
        ]
        routes.sort(key=lambda route: 1e9 if route.walk is None else route.walk)
        if not routes:
            return {} if all(map(is_blank, stations)) else None
        facts: Facts = dict.fromkeys(STATIONS + LINES[not routes[0].line :], "")
        for route, station, line, walk in zip(routes, STATIONS, LINES, WALKS, strict=False):
            facts[station] = route.station
            if route.line:
                facts[line] = route.line
            if route.walk is not None:
                facts[walk] = route.walk
        if routes[0].walk is not None:
            facts["station_walk"] = routes[0].walk
        return _coordinates(next((route.known for route in routes if route.known), None)) | facts

    def _read_routes(self, text: str, line: str) -> list[Route]:
        return [route for part in _ROUTE_END.split(_tidy(text)) if part and (route := self._route(part, line))]

    def _read_route(self, text: str, line: str) -> Route | None:
        travel = _TRAVEL.search(text)
        name = text[: travel.start() or None] if travel else text
        if travel and not travel.start():  # "5 min walk to Shibuya", "0.2 miles Angel"
            name = "".join(re.findall(r"(?:.*\b(?:to|from)|^\S+ mi(?:les?)?) (?!walk|away)(.+)", text))
        if on_line := _LINE.match(name):
            line, name = on_line[1] or on_line[2], name[on_line.end() :]
            if name.endswith("線") and not line.endswith("線"):
                line, name = name, line
        if line.endswith(("バス", "交通")):
            return None  # a bus stop
        name = re.sub(r"(?:」|駅|(?i: (?:station|sta\.?)\b)).*|\(.*", "", name).strip(" /「,")
        if is_blank(name) or not place_key(name) or name[0].isdigit() or re.match(f"(?:{PREFECTURE}).", name):
            return None
        walk = (self._reader.station_walk(travel[0]) or {}).get("station_walk") if travel else None
        line = "" if is_blank(line) else _tidy(line).strip()
        known_line = self._tokyo.named(line, ("line",))
        # Osaka has a 日本橋 too, but not on one of Tokyo's lines.
        known = self._tokyo.named(name, ("station",)) if known_line or not line else None
        self._in_tokyo |= known is not None
        line = line and self._remember("line", line, known_line)
        return Route(self._remember("station", name, known), line, None if walk is None else float(walk), known)

    def _read_areas(self, names: tuple[str, ...]) -> Facts:
        # Beside 中野区, a bare 中央 is a quarter of it and not 中央区.
        suffixed = [name for name in names if name.endswith(("区", "市"))]
        found = [self._tokyo.named(name, ("area",)) for name in suffixed or names]
        elsewhere = any(name.endswith(("県", "府", "道")) for name in names)
        ward = None if elsewhere else next((place for place in found if place and place.ja in self._districts), None)
        facts: Facts = {}
        if ward:
            self._in_tokyo = True
            district = self._districts[ward.ja]
            facts = {"area=central": district.zone == "central", "area=suburban": district.zone == "suburban"}
            facts |= _coordinates(ward)
            # A quarter that shares its name with a station or a ward is better found as that.
            quarters = [name for name in names if not self._tokyo.named(name, ("area", "station"))]
            areas = [ward.ja, *(region.ja for region in tokyo().regions_of(district))]
            areas += [self._remember("area", name, None) for name in quarters]
        else:
            areas = [self._remember("area", name, None) for name in names]
        slots = zip(AREAS, [*dict.fromkeys(areas), *[""] * len(AREAS)], strict=False)
        return facts | dict(slots) if areas else {}

    def _remember(self, kind: PlaceKind, name: str, known: Place | None) -> str:
        """The name that the place is stored by, which is the same for all its spellings."""
        name = name[:_LONGEST_NAME]
        name = name.title() if name.isascii() and name.islower() else name
        ward = re.fullmatch(r".+?市(.+区)", name)
        place = known or Place(kind, name, name, (ward[1],) if ward else ())
        # 京都府 and 京都市 share a key, but are not one place.
        key = place.ja if kind == "area" and JAPANESE.search(place.ja) else place_key(place.ja) or place.ja
        return self._places.setdefault((kind, key), place).ja


def _coordinates(place: Place | None) -> Facts:
    return (
        {"latitude": place.latitude, "longitude": place.longitude}
        if place and place.latitude and place.longitude
        else {}
    )


def _tidy(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell[:_LONGEST_CELL]).replace("【バス】", "バス")
    return text if text.isprintable() else "\n".join(map(printable, COLOUR_CODE.sub("", text).splitlines()))


def _area_names(cell: str, is_address: bool) -> Iterator[str]:
    text = _JAPANESE_POSTCODE.sub("", _tidy(cell))
    if JAPANESE.search(text):
        yield from _japanese_areas(_AROUND_THE_TOWN.sub("", text) if "23区" not in text else text)
    elif not is_blank(text):
        text = text[1:-1] if text.startswith("(") and text.endswith(")") else text
        parts = [" ".join(_POSTCODE.sub("", part).split()) for part in re.split(r"[,\n]", text)]
        names = _beyond_the_street(parts) if is_address else parts
        yield from (name for name in names if len(name) > 2 and not _STREET.search(name))


def _beyond_the_street(parts: Sequence[str]) -> list[str]:
    """An address of three parts or more starts with a building or a street. A shorter one may start with its town."""
    names = [part.title() if part.isupper() else part for part in parts if len(part) > 2 and not _BUILDING.search(part)]
    is_long = len(parts) > 2 and len(names) > 1 and not _BUILDING.search(parts[0])
    return names[1:] if is_long or (names and len(parts) > 1 and _LIKELY_STREET.search(names[0])) else names


@lru_cache(_CACHED)
def _japanese_areas(address: str) -> list[str]:
    parts = _JAPANESE_ADDRESS.match(address)
    if not parts or not (parts["prefecture"] or parts["city"]):
        return [address] if address else []
    prefecture, city, ward, town = parts.groups()
    town = "" if town in (place_key(city or ""), place_key(ward or ""), *"東西南北") else town
    return [name for name in (ward and city + ward, city, prefecture, town) if name]
