"""Conditions in the agent's words: whatever the text could mean is put into words, and kept if those words are there."""

import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from functools import cache

from simulator.conditions import Condition, Op
from simulator.customers.needs import usual_op
from simulator.dialogue.wording.clarifying import ALLOWS
from simulator.dialogue.wording.conditions import ConditionWords
from simulator.domain.fields import fields
from simulator.domain.places import KINDS_OF_FIELD
from simulator.language import Language, formats
from simulator.language.quantities import SQUARE_FOOT, layouts, quantities

_COUNTED = ("rent", "price", "floor_area", "floor_plan", "station_walk", "building_age", "bathroom")
_NAME_OPS: tuple[Op, ...] = ("=", "!=")
_DAYS_AHEAD = 730


def described(text: str, words: ConditionWords) -> list[Condition]:
    """The conditions in a list such as "rent up to ¥90,000, pets allowed"."""
    certain = _found(text, _candidates(text, words), words.describe)
    wished_for = [condition.but(strength="nice") for condition in certain]
    return _found(text, iter([*certain, *wished_for]), words.describe)


def wished(text: str, words: ConditionWords) -> list[Condition]:
    """The conditions in a proposal's "a parking space and a park nearby"."""

    def stem(condition: Condition) -> str:
        # The last kana of a Japanese modifier changes when another follows it.
        wish = words.wish(condition)[: -1 if words.language == "ja" else None]
        # Wishes that share their words are said once: "allows pets and smoking", "40 minutes of Ueno and Ebisu".
        place = words.place(condition.place, "commute") if condition.place else None
        if place and wish.replace(place, "") in text:
            return place
        return wish.removeprefix(ALLOWS) if ALLOWS in text else wish

    def is_usual(condition: Condition) -> bool:
        plain = condition.field == "floor_plan" or condition.value is None
        return condition.op == ("=" if plain else usual_op(condition.field, condition.value))

    return [found.but(implicit=True) for found in _found(text, filter(is_usual, _candidates(text, words)), stem)]


def _found(text: str, candidates: Iterator[Condition], in_words: Callable[[Condition], str]) -> list[Condition]:
    """The longest wording wins: "2 bedrooms or more" is not also "2 bedrooms"."""
    present = [(phrase, condition) for condition in candidates if (phrase := in_words(condition)) in text]
    found = []
    for phrase, condition in sorted(present, key=lambda pair: -len(pair[0])):
        if match := re.search(rf"(?<![0-9A-Za-z]){re.escape(phrase)}(?![0-9a-z])", text):
            found.append((match.start(), condition))
            text = text[: match.start()] + "\0" * len(phrase) + text[match.end() :]
    return [condition for _, condition in sorted(found, key=lambda pair: pair[0])]


def _candidates(text: str, words: ConditionWords) -> Iterator[Condition]:
    for name, field in fields().items():
        yield from (Condition(name, op, value) for value in field.values for op in _NAME_OPS)
        yield Condition(name)
    places = {field: _places(text, words, field) for field in KINDS_OF_FIELD}
    for name in (name for name in places if name != "commute"):
        yield from (Condition(name, op, place) for place in places[name] for op in _NAME_OPS)
    for number in _numbers(text):
        yield from (Condition("commute", "<=", number, place=place) for place in (None, *places["commute"]))
        yield from (Condition(field, op, number) for field in _COUNTED for op in ("<=", ">="))
        yield from (Condition(field, "=", number) for field in ("floor_plan", "bathroom"))
        if words.market.area_unit == "sqft":
            yield from (Condition("floor_area", op, round(number * SQUARE_FOOT, 2)) for op in ("<=", ">="))
    for layout in layouts(text):
        yield from (Condition("floor_plan", op, layout.bedrooms, layout=layout.name) for op in ("=", "<=", ">="))
    for written, day in _days(date.today(), words.language).items():
        if written in text:
            yield Condition("available_date", "<=", day)


def _places(text: str, words: ConditionWords, field: str) -> list[str]:
    places = words.market.places.places
    return [p.en for p in places if p.kind in KINDS_OF_FIELD[field] and p.name(words.language) in text]


def _numbers(text: str) -> list[float]:
    written = [float(digits.replace(",", "")) for digits in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", text)]
    numbers = sorted({0, 1, *written, *(quantity.low for quantity in quantities(text))})
    return [int(number) if number % 1 == 0 else number for number in numbers]


@cache
def _days(today: date, language: Language) -> dict[str, str]:
    days = [(today + timedelta(ahead)).isoformat() for ahead in range(_DAYS_AHEAD)]
    return {formats.day(day, language): day for day in days}
