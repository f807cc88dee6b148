"""Conditions in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from simulator.conditions import Condition
from simulator.dialogue.events import Viewing
from simulator.domain.fields import fields
from simulator.domain.market import Market
from simulator.domain.places import KINDS_OF_FIELD
from simulator.language import Language, formats
from simulator.language.phrasebook import Phrasebook
from simulator.language.quantities import SQUARE_FOOT
from simulator.language.text import printable


@dataclass(frozen=True)
class ConditionWords:
    market: Market
    language: Language

    @property
    def _say(self) -> Phrasebook:
        return Phrasebook("conditions", self.language)

    def field(self, name: str) -> str:
        """A researcher's model may have fields that sasshi has no name for."""
        return fields()[name].name(self.language) if name in fields() else printable(name)

    def feature(self, field: str, value: object) -> str | None:
        known = fields()[field].values.get(str(value)) if field in fields() else None
        return known.name(self.language) if known else None

    def describe(self, condition: Condition) -> str:
        """A few words: "rent up to ¥90,000"."""
        field, key = condition.field, f"{condition.field} {condition.op}"
        key += " fees" if condition.with_fees else " place" if condition.place and field == "station_walk" else ""
        if feature := self.feature(field, condition.value):
            # One name may hold two, as マンション・アパート does, and the customer said one.
            said = " ".join(span.text for span in condition.evidence)
            names = [name for name in feature.split("・") if name in said and field == "property_type"]
            feature = names[0] if len(names) == 1 else feature
            words = self._say("feature !=", value=feature) if condition.op == "!=" else feature
        elif condition.value is None:
            field += " fees" * condition.with_fees
            words = self._say(f"{field} ?") if f"{field} ?" in self._say else self.field(field)
        elif field == "building_age" and condition.value == 0:
            words = self._say("brand_new")
        elif field == "available_date" and str(condition.value) <= date.today().isoformat():
            words = self._say("vacant")
        elif key in self._say:
            words = self._fill(key, condition)
        else:
            words = printable(f"{self.field(field)} {condition.op} {condition.value}")
        return self._say("nice", condition=words) if condition.strength == "nice" else words

    def describe_all(self, conditions: Sequence[Condition]) -> str:
        """A list in which alternatives stand together."""
        groups: dict[object, list[Condition]] = {}
        for condition in conditions:
            groups.setdefault(condition.group or condition.meaning, []).append(condition)
        return ("、" if self.language == "ja" else ", ").join(map(self._alternatives, groups.values()))

    def _alternatives(self, group: Sequence[Condition]) -> str:
        first = group[0]
        if len(group) > 1 and all(c.field == first.field in ("area", "nearest_station") for c in group):
            names = [self.place(str(condition.value), first.field) for condition in group]
            joined = "・".join(names) if self.language == "ja" else formats.listed(names, "en", either=True)
            return self.describe(first.but(value=joined))
        return formats.listed([self.describe(condition) for condition in group], self.language, either=True)

    def wish(self, condition: Condition) -> str:
        """An English noun phrase, or a Japanese modifier of 物件."""
        field = fields().get(condition.field)
        if field and str(condition.value) in field.values:
            return field.values[str(condition.value)].wish(self.language)
        key = f"wish {condition.field}" + " ?" * (condition.value is None)
        if key in self._say:
            return self._fill(key, condition)
        name = self.field(condition.field)
        return self._say("wish ?", field=name.lower())

    def money(self, amount: float, currency: str | None = None) -> str:
        return formats.money(amount, currency or self.market.currency, self.language)

    def area(self, square_metres: float) -> str:
        unit = self.market.area_unit
        return self._say(unit, value=square_metres / SQUARE_FOOT if unit == "sqft" else round(square_metres, 1))

    def when(self, viewing: Viewing) -> str:
        """The day and the hour, as far as they are known."""
        day = formats.day(viewing.date, self.language, weekday=True) if viewing.date else ""
        return " ".join(filter(None, [day, printable(viewing.time)]))

    def plan(self, bedrooms: float, layout: str | None) -> str:
        if not bedrooms:
            return self._say("studio")
        return (
            printable(layout)
            if layout
            else self._say("bedrooms", count=int(bedrooms) if bedrooms % 1 == 0 else bedrooms)
        )

    def place(self, name: str, field: str = "area") -> str:
        known = self.market.places.named(name, KINDS_OF_FIELD[field])
        if known and known.kind == "station" and known.en == "Tokyo" and field != "nearest_station":
            # The city's name would mislead, so a district keeps its own and the station says that it is one.
            return printable(name) if name in known.aliases else self._say("station", value=known.name(self.language))
        return printable(known.name(self.language) if known else name)

    def _fill(self, key: str, condition: Condition) -> str:
        place = self.place(condition.place, "commute") if condition.place else self._say("workplace")
        return self._say(key, value=self._value(condition), count=condition.value, place=place)

    def _value(self, condition: Condition) -> str:
        field, value = condition.field, condition.value
        if isinstance(value, str):
            if field == "available_date":
                return formats.day(value, self.language)
            return self.place(value, field) if field in KINDS_OF_FIELD else printable(value)
        if value is None:
            return ""
        if field in ("rent", "price", "upfront_cost"):
            return self.money(value, condition.currency)
        if field == "floor_area":
            return self.area(value)
        return self.plan(value, condition.layout) if field == "floor_plan" else f"{value:g}"
