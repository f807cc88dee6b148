"""Answers about homes, from what the database says."""

import re
from collections.abc import Sequence

from simulator.conditions import Condition
from simulator.dialogue.wording.homes import HomeWords
from simulator.domain.fields import fields
from simulator.language import formats
from simulator.language.text import printable
from simulator.listings.homes import Home

_JOURNEYS = ("commute", "distance_to_place", "station_walk", "nearest_station")
# "Which floor?" is answered by the floor, whichever of the field's values the question sounded like.
_BETTER_BY_FIGURE = ("room_placement", "storeys", "area")


def answer_about(words: HomeWords, home: Home, field: str, value: str | None, place: str | None = None) -> str:
    """About one field of the home, about one value of it, or about the way to a place."""
    say, name = words.say, words.name(home)
    if place and place != words.place(home) and field in _JOURNEYS and (journey := words.commutes(home, [place])):
        return say("about commute", home=name, value=journey[0])
    if field not in fields():
        return say("other")
    figure, feature = _figure(words, home, field), words.words.feature(field, value)
    if feature and not (figure and field in _BETTER_BY_FIGURE):
        has = home.has(field, str(value))
        if has is None:
            return say("unknown", home=name, feature=feature)
        return _of_feature(words, "yes" if has else "no", name, Condition(field, value=value))
    label = words.words.field(field).lower()
    features = words.features(home, field)
    if figure or features:
        return figure or say("some", home=name, field=label, features=words.joined(features))
    denied = any(home.has(field, key) is False for key in fields()[field].values)
    return say("none", home=name, field=label) if denied else say("unknown", home=name, feature=label)


def answer_about_all(words: HomeWords, homes: Sequence[Home], field: str, value: str | None) -> str:
    states = {home.has(field, str(value)) for home in homes}
    if len(homes) > 1 and states in ({True}, {False}):
        return _of_feature(words, "all" if True in states else "none", "", Condition(field, value=value))
    return "\n".join(formats.capitalised(answer_about(words, home, field, value)) for home in homes)


def extreme(words: HomeWords, home: Home, field: str, *, worst: bool) -> str:
    """That the home is the cheapest, largest, nearest or newest; or the opposite."""
    value = {"rent": words.cost, "floor_area": words.size, "station_walk": words.walk, "building_age": words.age}[field]
    return words.say(f"{'worst' if worst else 'best'} {field}", home=words.name(home), value=value(home))


def _of_feature(words: HomeWords, verdict: str, name: str, feature: Condition) -> str:
    wish = words.words.wish(feature)
    verb = "is" if re.search(words.say("is_a_home"), wish) else "has"
    own = f"{verdict} {feature.value}"
    return words.say(own if own in words.say else f"{verdict} {verb}", home=name, wish=wish)


def _figure(words: HomeWords, home: Home, field: str) -> str:
    say, language = words.say, words.words.language
    cost = "rent" if home.rent else "price"
    field = {"nearest_station": "station_walk", "rent": cost, "price": cost}.get(field, field)
    lines = [printable(access.line.name(language)) for access in home.access if access.line]
    walk = "from_station" if home.access else "from_a_station"
    value = {
        "rent": words.cost(home),
        "price": words.cost(home),
        "floor_area": words.size(home),
        "floor_plan": words.plan(home),
        "building_age": words.age(home),
        "station_walk": words.walk(home) and say(walk, count=home.station_walk, station=words.place(home)),
        "railway_line": formats.listed(list(dict.fromkeys(lines)), language),
        "area": home.area and printable(home.area.name(language)),
        "commute": formats.listed(words.commutes(home), language),
        "available_date": home.available_date and formats.day(home.available_date, language),
        "room_placement": home.floor,
        "storeys": home.storeys,
        "bathroom": home.bathrooms,
    }.get(field)
    if not value:
        return ""
    key = "about bedrooms" if field == "floor_plan" and home.floor_plan and not home.layout else f"about {field}"
    fee = say("fee", value=words.words.money(home.fee)) if field in ("rent", "price") and home.fee else ""
    return formats.sentences([say(key, home=words.name(home), value=value, count=value), fee], language)
