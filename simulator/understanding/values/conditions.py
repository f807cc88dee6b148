"""Reading each mark's operator and value out of its evidence."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from simulator.conditions import Condition, Span, Value
from simulator.domain.fields import fields
from simulator.domain.household import Implications
from simulator.domain.market import Market
from simulator.domain.places import KINDS_OF_FIELD
from simulator.language import Language
from simulator.language.dates import read_date
from simulator.language.quantities import SQUARE_FOOT, Unit, layouts, quantities
from simulator.language.text import fold
from simulator.understanding.clauses import sentence_of
from simulator.understanding.tagging import Chunk, Mark
from simulator.understanding.values.bounds import bounded, plain, times
from simulator.understanding.values.budgets import BudgetReader
from simulator.understanding.values.evidence import Evidence
from simulator.understanding.values.place_names import field_of_name, is_the_city, known_names, place_names
from simulator.understanding.values.residents import Residents
from simulator.understanding.values.stating import is_only_a_preference, names_both

_WALKING_METRES_A_MINUTE, _LONGEST_WALK_METRES = 80, 2500
_BRAND_NEW = re.compile(r"brand.new|new.?(?:ly )?(?:buil[dt]|construct)|just built|^(?:an? )?new\b|新築|未入居")

_NO_TRAINS = re.compile(
    r"no trains|(?:bike|cycle|walk) home|(?:チャリ|自転車|歩いて)で?帰れ|(?:miss|after) the last train|終電[がをはの]?(?:な|逃|後|過ぎ)|before the (?:first )?trains?|電車[をは]?使[わえ]|電車[がも]?(?:ない|動いて)|始発前"
)
_NO_GAS = re.compile(r"\b(?:no|not|don'?t|without|hate)\b|嫌|いや|怖|避け|以外|だめ|ダメ")
_OLD_STANDARD = re.compile(r"standard|\bcode\b|[新旧]耐震")
#: The first whole year in which new buildings had to meet Japan's present rules on earthquakes.
NEW_STANDARD_SINCE = 1982
#: In degrees: about a kilometre and a half.
_NEIGHBOURS = 0.015
_AND = re.compile(r"\b(?:and|or|while|she|he|wife|husband|partner)\b|[とや、&/]")
_LIVES_THERE = re.compile(r"\b(?:liv|from|mov|stay|leav)|住|実家|から")
_FROM_THERE = re.compile("そこ(?:から|まで)")
_BY_TRAIN = re.compile(r"\b(?:by|on the) (?:train|subway|metro)\b|電車で")
_UNITS_OF_A_SHIFT: dict[str, tuple[Unit | None, ...]] = {
    "station_walk": ("minutes", None), "commute": ("minutes", None), "building_age": ("years", None),
    "floor_area": ("m2", "metres"), "floor_plan": ("bedrooms", None), "room_placement": ("floors", None),
    "bathroom": ("bathrooms", None), "number": (None, "money", "minutes", "m2", "years"),
}  # fmt: skip
_OLDER = re.compile(r"or older|at least|年以上(?:[のでが]|$|経っ?[てた])")
_LOWEST_TWO = re.compile(r"(?:first|ground|1st) (?:floor )?or (?:second|2nd)|1階?(?:か|または|、)2階")


@dataclass(frozen=True)
class ValueReader:
    """Turns the marks of one chunk into conditions."""

    chunk: Chunk
    marks: Sequence[Mark]
    language: Language
    market: Market
    rules: Implications
    today: date

    def conditions(self, mark: Mark) -> list[Condition]:
        evidence = self._evidence(mark)
        bare = Condition(mark.field, implicit=mark.mode == "implicit", score=mark.score, evidence=mark.evidence)
        if ("nice" in mark.modifiers or is_only_a_preference(evidence.words)) and not bare.implicit:
            bare = bare.but(strength="nice")
        found = list(_READERS.get(mark.field, ValueReader._named)(self, evidence, bare))
        is_denied = "not" in mark.modifiers or (
            mark.field == "floor_plan" and re.match(r"not (?:a|one|\d)\b", fold(evidence.words))
        )
        if is_denied and not bare.implicit and mark.value not in self.rules.remedies:
            return [condition.but(op="!=") if condition.op == "=" else condition for condition in found]
        return found

    def known_places(self, mark: Mark) -> list[str]:
        return self.places_in(self._evidence(mark).words, mark.field) if mark.field in KINDS_OF_FIELD else []

    def named_value(self, mark: Mark) -> str | None:
        """The model's or, where it gives none, the one whose name is in the evidence."""
        if mark.value and not mark.value[0].isdigit():
            return mark.value
        return self._value_in_words(mark)

    def names_its_value(self, mark: Mark) -> bool:
        return mark.value == self._value_in_words(mark)

    def _value_in_words(self, mark: Mark) -> str | None:
        field, words = fields().get(mark.field), fold(self._evidence(mark).words)
        names = {name: key for key, value in (field.values.items() if field else ()) for name in (value.en, value.ja)}
        return next((names[name] for name in sorted(names, key=len, reverse=True) if fold(name) in words), None)

    def whole_names(self, mark: Mark) -> str:
        return self._evidence(mark).names

    def places_in(self, text: str, field: str = "commute") -> list[str]:
        return known_names(text, KINDS_OF_FIELD[field], self.market.places, self.language)

    def any_places_in(self, text: str) -> list[str]:
        """Also those that the listings do not know."""
        return place_names(text, "commute", self.market.places, self.language, surely=False)

    def clause_around(self, span: Span) -> str:
        """As far as the punctuation on each side."""
        return Evidence(Mark("", "explicit", (span,)), self.chunk, ()).clause

    def amount(self, mark: Mark) -> float | None:
        """How far a shift goes, if it says."""
        evidence = self._evidence(mark)
        if mark.field in ("rent", "price"):
            return self._budgets.change(evidence)
        units = _UNITS_OF_A_SHIFT.get(mark.field, (None,))
        return next((found.high for found in quantities(evidence.words) if found.unit in units), None)

    @cached_property
    def residents(self) -> Residents:
        return Residents(self.chunk, self.marks, self.rules.household)

    def _evidence(self, mark: Mark) -> Evidence:
        return Evidence(mark, self.chunk, self.marks)

    def _named_beside(self, mark: Mark) -> Iterator[str]:
        around = self.clause_around(mark.evidence[0])
        for other in self.marks:
            words = other.evidence[0].text
            if (other.field, other.mode) == (mark.field, mark.mode) and fold(words) in around and not quantities(words):
                yield from self.places_in(words)

    def _unmarked_places(self, mark: Mark) -> list[str]:
        """Those that its sentence names before it, and that the model made nothing of."""
        before = self.chunk.span("customer", sentence_of(self.chunk, mark.evidence[0]).start, mark.evidence[0].start)
        words = before.without([span for other in self.marks for span in other.evidence])
        is_their_home = _LIVES_THERE.search(fold(words)) and not _FROM_THERE.search(fold(words))
        return [] if is_their_home else self.places_in(words)

    def _are_neighbours(self, *names: str) -> bool:
        """Then they are two names for one workplace, as a university and its campus are."""
        places = (self.market.places.named(name, KINDS_OF_FIELD["commute"]) for name in names)
        points = [(place.latitude, place.longitude) for place in places if place and place.latitude and place.longitude]
        return len(points) == 2 and math.dist(*points) < _NEIGHBOURS

    def _named(self, evidence: Evidence, bare: Condition) -> Iterator[Condition]:
        yield bare.but(value=self.named_value(evidence.mark) or self.rules.defaults.get(bare.field))

    def _structure(self, evidence: Evidence, bare: Condition) -> Iterator[Condition]:
        """Which earthquake standard a building was built to follows from its age."""
        yield from self._named(evidence, bare)
        if (
            evidence.mark.value == "earthquake_resistant"
            and not bare.implicit
            and self.market.in_japan
            and _OLD_STANDARD.search(fold(evidence.words))
        ):
            yield bare.but(field="building_age", op="<=", value=self.today.year - NEW_STANDARD_SINCE)

    def _internet(self, evidence: Evidence, bare: Condition) -> Iterator[Condition]:
        """To want the internet is not to want it free."""
        is_plain = re.search(r"\b(?:good|fast|decent|need|must)\b|必須|欲し|ほしい|速|使え", evidence.clause)
        is_free = not is_plain or re.search(
            r"free|inclu|pay|provid|comes? with|無料|込|付|タダ|フリー|かから|放題", evidence.clause
        )
        for found in self._named(evidence, bare):
            yield found.but(value="fibre") if found.value == "included" and not (is_free or bare.implicit) else found

    def _kitchen(self, evidence: Evidence, bare: Condition) -> Iterator[Condition]:
        """Listings name only an induction hob, so that is all that a wish for gas can rule out."""
        names_gas = not bare.implicit and re.search(r"\bgas\b|ガス", fold(evidence.words))
        if names_gas and not re.search(r"induction|ih|electric", evidence.clause):
            yield bare.but(op="=" if _NO_GAS.search(evidence.clause) else "!=", value="induction")
        else:
            yield from self._named(evidence, bare)

    def _place(self, evidence: Evidence, bare: Condition) -> Iterator[Condition]:
        surely = not (evidence.mark.value or bare.implicit or bare.field == "distance_to_place")
        if bare.field in ("area", "nearest_station", "railway_line") and not evidence.mark.value:
            # The name says what kind of place it is.
            bare = bare.but(field=field_of_name(evidence.words, bare.field))
        names = place_names(evidence.names, bare.field, self.market.places, self.language, surely=surely)
        if evidence.mark.value:
            # "The green side of Tokyo" asks for the zone.
            names = [name for name in names if not is_the_city(name)]
        if bare.field == "distance_to_place" and not names:
            # "My daughter is in Ogikubo, so near her."
            end = evidence.mark.evidence[0].end
            named = [span for mark in self.marks if mark.field in ("area", "commute") for span in mark.evidence]
            after = self.chunk.span("customer", end, len(self.chunk.customer)).without(named)
            names = self.places_in(self.chunk.customer[:end])[-1:] or self.places_in(after)[:1]
        yield from [bare.but(value=name) for name in names] or [bare.but(value=evidence.mark.value)]

    def _commute(self, evidence: Evidence, bare: Condition) -> Iterator[Condition]:
        # In a fact of life, only minutes with a limit are a wish.
        minutes = [
            found
            for found in evidence.quantities("minutes")
            if not bare.implicit or (found.unit and found.bound == "<=")
        ]
        if not (minutes or bare.implicit) and names_both(self.chunk.customer):
            # "25 minutes to both Otemachi and Roppongi".
            others = (m for m in self.marks if (m.field, m.mode) == ("commute", "explicit"))
            minutes = [found for other in others for found in self._evidence(other).quantities("minutes")]
        bare = bare.but(op="<=", value=plain(minutes[0].high) if minutes else self.rules.defaults.get("commute"))
        wished = [span for mark in self.marks if mark.field == "area" and bare.implicit for span in mark.evidence]
        places = self.any_places_in(" ".join(span.without(wished) for span in evidence.mark.evidence))
        places = places or self.any_places_in(evidence.words)
        if bare.implicit and "also" in evidence.mark.modifiers and names_both(self.chunk.customer):
            # "I'm in Shibuya and he works in Otemachi": one verb serves for both.
            places = list(dict.fromkeys([*self._unmarked_places(evidence.mark), *places]))
        if len(places) == 2 and not _AND.search(evidence.words) and self._are_neighbours(*places):
            places = places[:1]
        if bare.implicit and places and _NO_TRAINS.search(fold(self.chunk.customer)):
            yield from (bare.but(field="distance_to_place", op="=", value=place) for place in places)
            return
        if minutes and not places and not bare.implicit:
            # "Nishi-Kasai should be within 15 minutes": the place is in the same breath, with a mark of its own.
            places = [*self._named_beside(evidence.mark)][:1] or self._unmarked_places(evidence.mark)[-1:]
        yield from [bare.but(place=place) for place in places] or [bare]

    def _walk(self, evidence: Evidence, bare: Condition) -> Iterator[Condition]:
        if _BY_TRAIN.search(fold(evidence.words)):
            yield from self._commute(evidence, bare.but(field="commute"))
            return
        if bare.implicit and _NO_TRAINS.search(fold(self.chunk.customer)):
            return
        if any(found.unit == "metres" and found.high > _LONGEST_WALK_METRES for found in evidence.quantities("metres")):
            # Nobody walks that far to a station, so it is how near some place they want to be.
            yield bare.but(field="distance_to_place", value=next(iter(self.places_in(self.chunk.customer)), None))
            return
        limit: Value = self.rules.defaults.get(bare.field)
        for found in [] if bare.implicit else evidence.quantities("minutes", "metres")[:1]:
            limit = math.ceil(found.high / _WALKING_METRES_A_MINUTE) if found.unit == "metres" else plain(found.high)
        stations = (
            [] if bare.implicit else self.places_in(self.clause_around(evidence.mark.evidence[0]), "nearest_station")
        )
        to_one = len(stations) == 1 and self.market.places.named(stations[0], ("station",))
        elsewhere = {name for m in self.marks if m.field == "commute" for name in self.places_in(m.evidence[0].text)}
        is_to_it = to_one and stations[0] not in elsewhere and not any(mark.field == "area" for mark in self.marks)
        yield bare.but(op="<=", value=limit, place=stations[0] if is_to_it else None)

    def _age(self, evidence: Evidence, bare: Condition) -> Iterator[Condition]:
        is_new = evidence.mark.value == "0" or _BRAND_NEW.search(fold(evidence.words))
        limit: Value = 0 if is_new else self.rules.defaults.get(bare.field)
        if _OLD_STANDARD.search(fold(evidence.words)):
            limit = self.today.year - NEW_STANDARD_SINCE
        for found in [] if bare.implicit else evidence.quantities("years")[:1]:
            limit = plain(max(0, self.today.year - found.low) if found.low > 1800 else found.high)
        is_refused = "not" in evidence.mark.modifiers and not bare.implicit
        if limit == 0 and is_refused:
            yield bare.but(op=">=", value=1)
        else:
            is_older = not (is_refused or bare.implicit) and _OLDER.search(evidence.clause)
            yield bare.but(op=">=" if is_older else "<=", value=limit)

    def _date(self, evidence: Evidence, bare: Condition) -> Iterator[Condition]:
        day = read_date(evidence.words, self.today) or read_date(evidence.clause, self.today)
        yield bare.but(op="<=", value=day.isoformat() if day else None)

    def _bathroom(self, evidence: Evidence, bare: Condition) -> Iterator[Condition]:
        value = evidence.mark.value
        would_share = any(mark.value == "share_house" and "not" not in mark.modifiers for mark in self.marks)
        if not (value or bare.implicit or would_share) and re.search(
            r"\b(?:own|private)\b|専用|自分の", fold(evidence.words)
        ):
            yield bare.but(field="property_type", op="!=", value="share_house")
            return
        counts = [count for count in evidence.quantities("bathrooms") if count.high < 10 and (count.unit or not value)]
        # "A bathroom big enough" counts nothing.
        counts = [
            count for count in counts if count.high != 1 or re.search(r"1|\bone\b|single|一|ひと", fold(evidence.words))
        ]
        if counts and not bare.implicit:
            yield bare.but(op=counts[0].bound or "=", value=plain(counts[0].low))
        elif value and value.isdigit():
            yield bare.but(value=int(value))
        else:
            yield from self._named(evidence, bare)

    def _floor_plan(self, evidence: Evidence, bare: Condition) -> Iterator[Condition]:
        residents, own = self.residents, evidence.mark.value or ""
        if bare.implicit and residents.marks and evidence.mark not in residents.marks:
            yield bare
        elif bare.implicit and residents.household:
            yield bare.but(value=residents.household.bedrooms)
        elif bare.implicit:
            # The model's guess serves where the words cannot be counted, if it too sees a household in them.
            if own.isdigit() and any(mark.field == "floor_area" for mark in self.marks):
                yield bare.but(value=residents.guess or int(own))
            elif own != "1":
                yield bare
        elif named := layouts(evidence.words):
            bounds = {layout.name: layout.bound for layout in layouts(evidence.clause)}
            if (
                len(named) > 1
                and bounds.get(named[-1].name) == ">="
                and re.search(r"(?i)k ?(?:or|か|または|/)", evidence.words)
            ):
                # "A 1LDK or a 2DK at least" starts from the smaller.
                named, bounds = [min(named, key=lambda plan: plan.bedrooms)], {plan.name: ">=" for plan in named}
            for plan in named:
                yield bare.but(op=bounds.get(plan.name) or "=", value=plan.bedrooms, layout=plan.name)
        else:
            counts = [count for count in evidence.quantities("bedrooms") if count.high <= 12][:1]
            if counts and re.search(r"寝室(?:プラス|\+|と別に)", fold(evidence.words)):
                counts = [counts[0]._replace(low=counts[0].low + 1, high=counts[0].high + 1)]
            yield from [bare.but(value=int(own))] if own.isdigit() and not counts else bounded(bare, counts, "=")

    def _floor_area(self, evidence: Evidence, bare: Condition) -> Iterator[Condition]:
        if bare.implicit:
            household = self.residents.household
            yield bare.but(op=">=", value=self.rules.household.area_for(household.people) if household else None)
            return
        areas = evidence.quantities("m2", "metres")[:1]
        if areas and not areas[0].unit and (self.market.area_unit == "sqft" or areas[0].low >= 250):
            areas = [times(areas[0], SQUARE_FOOT)]
        yield from bounded(bare, areas, ">=")

    def _money(self, evidence: Evidence, bare: Condition) -> Iterator[Condition]:
        return self._budgets.conditions(evidence, bare)

    @property
    def _budgets(self) -> BudgetReader:
        return BudgetReader(self.market, self.language, self.rules)

    def _floor(self, evidence: Evidence, bare: Condition) -> Iterator[Condition]:
        said = [found for found in evidence.quantities("floors") if (found.unit or found.bound) and found.high < 200]
        # "Fourth or above" leaves the floor unsaid.
        said = said or [*quantities(re.sub(r"(?<=st|nd|rd|th)(?= (?:or|and) )", " floor", evidence.words, count=1))]
        floors = [found for found in said if found.bound][:1] or [found for found in said if found.unit == "floors"][:1]
        if _LOWEST_TWO.search(fold(evidence.words)) and not bare.implicit and "not" not in evidence.mark.modifiers:
            yield bare.but(op="<=", value=2)
            return
        named = evidence.mark.value and not evidence.mark.value.isdigit()
        if floors and (floors[0].low, floors[0].high, floors[0].bound) == (2, 2, ">="):
            yield bare.but(value="above_ground_floor")
        # The first floor is named to ask for it and to refuse it, and the model knows which.
        elif floors and not bare.implicit and not (named and floors[0].high == 1):
            yield from bounded(bare, floors, "=")
        else:
            yield bare.but(value=self.named_value(evidence.mark))


_READERS: dict[str, Callable[[ValueReader, Evidence, Condition], Iterator[Condition]]] = {
    **{name: ValueReader._place for name, field in fields().items() if field.kind == "place"},
    "commute": ValueReader._commute,
    "station_walk": ValueReader._walk,
    "building_age": ValueReader._age,
    "available_date": ValueReader._date,
    "building_structure": ValueReader._structure,
    "internet": ValueReader._internet,
    "kitchen": ValueReader._kitchen,
    "bathroom": ValueReader._bathroom,
    "room_placement": ValueReader._floor,
    "floor_plan": ValueReader._floor_plan,
    "floor_area": ValueReader._floor_area,
    "rent": ValueReader._money,
    "price": ValueReader._money,
}
