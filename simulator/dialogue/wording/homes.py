"""Homes in words: what they are, and why they fit."""

from collections.abc import Sequence
from dataclasses import dataclass

from simulator.conditions import Condition
from simulator.dialogue.wording.conditions import ConditionWords
from simulator.domain.fields import fields
from simulator.language import formats
from simulator.language.phrasebook import Phrasebook
from simulator.language.text import printable
from simulator.listings.database import Listings
from simulator.listings.homes import Home

_MOST_FEATURES = 8


@dataclass(frozen=True)
class HomeWords:
    listings: Listings
    words: ConditionWords
    #: What the customer is looking for, and the ids of the homes that they know by number.
    wanted: Sequence[Condition] = ()
    on_show: Sequence[int] = ()

    @property
    def say(self) -> Phrasebook:
        return Phrasebook("homes", self.words.language)

    def place(self, home: Home) -> str:
        place = home.access[0].station if home.access else home.area
        return printable(place.name(self.words.language) if place else home.name or self.say("reference", id=home.id))

    def name(self, home: Home) -> str:
        if home.id in self.on_show:
            return self.say("numbered", position=self.on_show.index(home.id) + 1, place=self.place(home))
        return self.say("unnumbered", place=self.place(home))

    def plan(self, home: Home) -> str:
        return "" if home.floor_plan is None else self.words.plan(home.floor_plan, home.layout)

    def short_plan(self, home: Home) -> str:
        return printable(home.layout or "") or self.plan(home)

    def size(self, home: Home) -> str:
        return self.words.area(home.floor_area) if home.floor_area else ""

    def cost(self, home: Home) -> str:
        return self.words.money(amount) if (amount := home.rent or home.price) else ""

    def walk(self, home: Home) -> str:
        return "" if home.station_walk is None else self.say("walk", minutes=home.station_walk)

    def age(self, home: Home) -> str:
        if home.building_age is None:
            return ""
        brand_new = Phrasebook("conditions", self.words.language)("brand_new")
        return self.say("age", count=home.building_age) if home.building_age else brand_new

    def facts(self, home: Home) -> str:
        return self.joined(self._facts(home))

    def _facts(self, home: Home) -> list[str]:
        cost = self.say("monthly", amount=self.cost(home)) if home.rent else self.cost(home) or self.say("cost_unknown")
        return [self.place(home), self.walk(home), self.plan(home), self.size(home), cost]

    def line(self, home: Home) -> str:
        """One of a numbered list, with the reasons that it fits this customer."""
        position, reference = self.on_show.index(home.id) + 1, self.say("reference", id=home.id)
        line = self.say("line", position=position, facts=self.facts(home), reference=reference)
        reasons = self.joined([*self.reasons(home), *self.unknowns(home)])
        return self.say("line_with_reasons", line=line, reasons=reasons) if reasons else line

    def reasons(self, home: Home) -> list[str]:
        met = [c for c in self.wanted if c.op == "=" and self.listings.meets(home, c)]
        features = [
            feature
            for c in met
            if c.field not in ("tenure", "property_type") and (feature := self.words.feature(c.field, c.value))
        ]
        aged = any(condition.field == "building_age" for condition in self.wanted)
        return [*features, *filter(None, [self.age(home)] * aged), *self.commutes(home)]

    def unknowns(self, home: Home) -> list[str]:
        return [self.say("not_stated", feature=name) for name in self.unknown_names(home)]

    def unknown_names(self, home: Home) -> list[str]:
        """What the customer wants and the listing is silent about."""
        silent = [c for c in self.wanted if c.value is not None and self.listings.meets(home, c) is None]
        silent = [condition for condition in silent if not condition.currency or self.cost(home)]
        return list(dict.fromkeys(self.words.feature(c.field, c.value) or self.words.field(c.field) for c in silent))

    def features(self, home: Home, field: str) -> list[str]:
        known = fields()[field].values.items() if fields()[field].kind == "feature" else ()
        return [value.name(self.words.language) for key, value in known if home.has(field, key)]

    def summary(self, home: Home) -> str:
        return self.say("summary", facts=self.facts(home), reference=self.say("reference", id=home.id))

    def details(self, home: Home) -> str:
        floor = self.say("floor", floor=home.floor) if home.floor else ""
        facts = self.joined([*self._facts(home)[1:], self.age(home), floor, *self.commutes(home), *self.unknowns(home)])
        wanted_first = sorted(
            fields(),
            key=lambda field: (all(c.field != field for c in self.wanted), fields()[field].group != "equipment"),
        )
        features = [
            name
            for field in wanted_first
            if field not in ("tenure", "room_placement")
            for name in self.features(home, field)
        ]
        listed = self.say("features", features=self.joined(features[:_MOST_FEATURES])) if features else ""
        return formats.sentences([self.say("details", home=self.name(home), facts=facts), listed], self.words.language)

    def commutes(self, home: Home, places: Sequence[str] = ()) -> list[str]:
        places = places or [condition.place for condition in self.wanted if condition.place]
        minutes = {place: self.listings.commute_minutes(home, place) for place in places}
        return [
            self.say("commute", minutes=count, place=self.words.place(place, "commute"))
            for place, count in minutes.items()
            if count is not None
        ]

    def joined(self, parts: Sequence[str]) -> str:
        return ("、" if self.words.language == "ja" else ", ").join(filter(None, parts))
