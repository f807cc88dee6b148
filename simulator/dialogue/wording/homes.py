"""Homes in words: their names, and what they are."""

from collections.abc import Sequence
from dataclasses import dataclass

from simulator.conditions import Condition
from simulator.dialogue import listing_facts
from simulator.dialogue.state import State
from simulator.dialogue.wording.conditions import ConditionWords
from simulator.domain.fields import fields
from simulator.language import formats
from simulator.language.phrasebook import Phrasebook
from simulator.language.text import printable
from simulator.listings.database import Listings, Order
from simulator.listings.homes import Home

_MOST_FEATURES, _MOST_REASONS = 9, 5


@dataclass(frozen=True)
class HomeWords:
    listings: Listings
    words: ConditionWords
    #: What the customer is looking for, and the ids of the homes that they know by number.
    wanted: Sequence[Condition] = ()
    numbered: Sequence[int] = ()

    @property
    def say(self) -> Phrasebook:
        return Phrasebook("homes", self.words.language)

    def place(self, home: Home) -> str:
        place = home.access[0].station if home.access else home.area
        return printable(place.name(self.words.language) if place else home.name or self.say("reference", id=home.id))

    def name(self, home: Home, *, briefly: bool = False) -> str:
        if home.id in self.numbered:
            return self.say(
                "number" if briefly else "numbered", position=self.numbered.index(home.id) + 1, place=self.place(home)
            )
        return self.say("unnumbered", place=self.place(home), id=home.id)

    def plan(self, home: Home) -> str:
        return "" if home.floor_plan is None else self.words.plan(home.floor_plan, home.layout)

    def short_plan(self, home: Home) -> str:
        return printable(home.layout or "") or self.plan(home)

    def size(self, home: Home) -> str:
        return self.words.area(home.floor_area) if home.floor_area else ""

    def cost(self, home: Home) -> str:
        return self.words.money(amount) if (amount := home.rent or home.price) else ""

    def cost_in_full(self, home: Home) -> str:
        if not home.rent:
            return self.cost(home) or self.say("cost_unknown")
        return self.say(
            "monthly_with_fee" if home.fee else "monthly", amount=self.cost(home), fee=self.words.money(home.fee or 0)
        )

    def walk(self, home: Home) -> str:
        return "" if home.station_walk is None else self.say("walk", minutes=home.station_walk)

    def _other_walk(self, home: Home) -> list[str]:
        """A home that is found by its second station would look out of place without the walk to that one."""
        asked = {c.value for c in self.wanted if c.field in ("area", "nearest_station") and c.op == "="}
        way = next((a for a in home.access if not asked.isdisjoint((a.station.en, a.station.ja))), None)
        if way is None or way.walk is None or way.station == home.access[0].station:
            return []
        return [self.say("walk_to", minutes=way.walk, station=printable(way.station.name(self.words.language)))]

    def age(self, home: Home) -> str:
        if home.building_age is None:
            return ""
        brand_new = Phrasebook("conditions", self.words.language)("brand_new")
        return self.say("age", count=home.building_age) if home.building_age else brand_new

    def floor(self, home: Home) -> str:
        if home.has("property_type", "house"):
            return str(self.words.feature("property_type", "house"))
        return self.say("floor", floor=home.floor) if home.floor else ""

    def facts(self, home: Home) -> str:
        return self.joined([self.place(home), *self._facts(home)])

    def _facts(self, home: Home) -> list[str]:
        is_shared = home.has("property_type", "share_house")
        return [
            self.walk(home),
            str(self.words.feature("property_type", "share_house")) if is_shared else self.plan(home),
            self.size(home),
            self.floor(home),
            self.age(home),
            self.cost_in_full(home),
        ]

    def line(self, home: Home) -> str:
        """One of a numbered list, with the reasons that it fits this customer."""
        position, reference = self.numbered.index(home.id) + 1, self.say("reference", id=home.id)
        line = self.say("line", position=position, facts=self.facts(home), reference=reference)
        reasons = self.joined([*self.reasons(home), *self.unknowns(home)])
        return self.say("line_with_reasons", line=line, reasons=reasons) if reasons else line

    def reasons(self, home: Home) -> list[str]:
        met = [c for c in self.wanted if c.op == "=" and self.listings.meets(home, c)]
        said_already = ("tenure", "property_type", "room_placement")
        features = [name for c in met if c.field not in said_already and (name := self.words.feature(c.field, c.value))]
        return [
            *self._other_walk(home),
            *self.commutes(home),
            *self._move_in(home),
            *list(dict.fromkeys(features))[-_MOST_REASONS:],
        ]

    def _move_in(self, home: Home) -> list[str]:
        is_limited = any(c.field == "upfront_cost" and c.currency for c in self.wanted)
        total = self.listings.measure(home, Order("upfront_cost")) if is_limited else None
        return [self.say("to_move_in", total=self.words.money(float(f"{total:.3g}")))] if total else []

    def unknowns(self, home: Home) -> list[str]:
        return [self.say("not_stated", feature=name) for name in self.unknown_names(home)]

    def unknown_names(self, home: Home) -> list[str]:
        """What the customer wants and the listing is silent about."""
        silent = [c for c in self.wanted if c.is_complete and self.listings.meets(home, c) is None]
        silent = [condition for condition in silent if not condition.currency or self.cost(home)]
        return list(dict.fromkeys(self.words.feature(c.field, c.value) or self.words.field(c.field) for c in silent))

    def features(self, home: Home, field: str) -> list[str]:
        return [str(self.words.feature(field, value)) for value in listing_facts.features(home, field)]

    def summary(self, home: Home) -> str:
        return self.say("summary", facts=self.facts(home), reference=self.say("reference", id=home.id))

    def outline(self, home: Home) -> str:
        return self.joined([*self._facts(home), *self.commutes(home)])

    def details(self, home: Home) -> str:
        wanted_first = sorted(
            fields(),
            key=lambda field: (all(c.field != field for c in self.wanted), fields()[field].group != "equipment"),
        )
        shown = [field for field in wanted_first if field not in ("tenure", "room_placement", "property_type")]
        features = [name for field in shown for name in self.features(home, field)]
        listed = self.say("features", features=self.joined(features[:_MOST_FEATURES])) if features else ""
        facts = self.joined([self.outline(home), *self.unknowns(home)])
        return formats.sentences([self.say("details", home=self.name(home), facts=facts), listed], self.words.language)

    def commutes(self, home: Home) -> list[str]:
        places = [condition.place for condition in self.wanted if condition.place and condition.field == "commute"]
        minutes = {place: self.listings.commute_minutes(home, place) for place in places}
        return [self.journey(place, count) for place, count in minutes.items() if count is not None]

    def journey(self, place: str, minutes: float) -> str:
        return self.say("commute", minutes=round(minutes), place=self.words.place(place, "commute"))

    def joined(self, parts: Sequence[str]) -> str:
        return ("、" if self.words.language == "ja" else ", ").join(filter(None, parts))


def home_words(listings: Listings, state: State, numbered: Sequence[int]) -> HomeWords:
    # A proposal that was left aside only ranks homes. It is named where the listings cannot answer it.
    aside = [e.condition for e in state.having("proposed") if e.set_aside and not listings.can_search(e.condition)]
    wanted = [
        *state.conditions,
        *(entry.condition for entry in state.pending),
        *(c for c in aside if c.field != "floor_area"),
    ]
    return HomeWords(listings, ConditionWords(listings.market, state.language), wanted, numbered)
