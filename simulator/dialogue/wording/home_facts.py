"""Answers about homes, from what their listings say."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from msgspec.structs import replace

from simulator.conditions import Condition
from simulator.dialogue.acts import Answer, WillCheck
from simulator.dialogue.listing_facts import features, figure, subject_of
from simulator.dialogue.wording.proposals import shortened
from simulator.dialogue.wording.voice import Voice
from simulator.domain.fields import fields
from simulator.domain.household import implications
from simulator.language import formats
from simulator.language.detection import script_of
from simulator.language.ja.modifiers import predicate
from simulator.language.quantities import TATAMI
from simulator.language.text import printable
from simulator.listings.costs import mortgage, move_in_costs
from simulator.listings.homes import Home
from simulator.understanding.moves import Topic

_BARE_PROMISES = ("after explanation", "after listing", "after listing elevator", "after listing sunny")


def answer(voice: Voice, act: Answer) -> str:
    topic, homes = act.topic, [voice.listings.home(home) for home in act.stated]
    figures = {home.id: figure(voice.listings, voice.state, home, topic) for home in homes}
    by_feature = [
        home for home in homes if topic.value and (subject_of(topic) == "feature" or figures[home.id] is None)
    ]
    parts = [*_feature(voice, by_feature, topic)]
    for home in (home for home in homes if home not in by_feature):
        found = figures[home.id]
        parts.append(
            _listed(voice, home, topic) if found is None else _figure(voice, home, topic, found, len(homes) > 1)
        )
        parts += _in_their_terms(voice, home, topic)
    return voice.sentences(parts)


def will_check(voice: Voice, checks: Sequence[WillCheck], *, is_all: bool = False) -> str:
    """By the name of each thing asked about or, where no field names it, by the customer's own question."""
    things: dict[str, list[str]] = {}
    for check in checks:
        name = None if check.topic.detail else _name_of(voice, check.topic)
        words = name or shortened(printable(check.question or check.topic.words))
        key = f"after {check.after}" if check.after else "will_check" if name else "will_ask"
        key = next(own for own in (f"{key} {check.topic.value}", f"{key} {check.topic.field}", key) if own in voice.say)
        # Half a question, said back, reads worse than none, and so does the only one that was asked.
        things.setdefault("will_ask_that" if key == "will_ask" and (is_all or words.endswith("…")) else key, []).append(
            voice.say("quoted", words=words)
        )
    homes = checks[0].homes
    # One promise to ask the staff covers the rest.
    things = {key: quoted for key, quoted in things.items() if key not in _BARE_PROMISES} or dict([*things.items()][:1])
    return voice.sentences(
        voice.say(key, home=voice.names(homes), count=len(homes), things=_either(voice, quoted))
        for key, quoted in things.items()
    )


def _name_of(voice: Voice, topic: Topic) -> str | None:
    for key in (f"name {topic.value}", f"name {topic.field}"):
        if key in voice.say:
            return voice.say(key)
    is_known = topic.field in fields()
    return voice.words.feature(topic.field, topic.value) or (
        voice.words.field(topic.field).lower() if is_known else None
    )


def _either(voice: Voice, things: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(things))
    return "".join(distinct) if voice.language == "ja" else formats.listed(distinct, "en", either=True)


def _feature(voice: Voice, homes: Sequence[Home], topic: Topic) -> Iterator[str]:
    """The homes that have it, and then those that do not. There is no yes or no, as the question may be put either way."""
    wish = voice.words.wish(Condition(topic.field, value=topic.value))
    for holds in (True, False):
        if some := [home.id for home in homes if home.has(topic.field, str(topic.value)) is holds]:
            verdict, verb = "yes" if holds else "no", "is" if re.search(voice.say("is_a_home"), wish) else "has"
            key = next(key for key in (f"{verdict} {topic.value}", f"{verdict} {verb}") if key in voice.say)
            yield voice.say(key, home=voice.names(some), count=len(some), wish=wish, predicate=predicate(wish, holds))


def _in_their_terms(voice: Voice, home: Home, topic: Topic) -> Iterator[str]:
    """A floor area in mats or against the household, and a cost for each person."""
    say, subject, people = voice.say, subject_of(topic), topic.people
    if subject == "floor_area" and home.floor_area:
        usual = implications().household.area_for(people or 1)
        if topic.in_mats:
            yield say("in_mats", count=round(home.floor_area / TATAMI))
        if people:
            yield say("roomy" if home.floor_area >= usual else "tight", count=people, size=voice.words.area(usual))
    elif people > 1 and not topic.value and home.rent:
        costs = move_in_costs(home, voice.listings.market)
        whole = sum(cost.amount or 0 for cost in costs) if subject == "upfront_cost" else home.rent + (home.fee or 0)
        yield say("each", count=people, value=voice.words.money(float(f"{whole / people:.3g}")))


def _listed(voice: Voice, home: Home, topic: Topic) -> str:
    if len(own := features(home, topic.field)) == 1 and topic.field != "bathroom":
        return voice.sentences(_feature(voice, [home], replace(topic, value=own[0])))
    bathrooms = [voice.say("bathrooms", count=home.bathrooms)] if topic.field == "bathroom" and home.bathrooms else []
    listed = formats.listed([*bathrooms, *voice.homes.features(home, topic.field)], voice.language)
    return voice.say("some", home=voice.name(home.id), features=listed)


def _figure(voice: Voice, home: Home, topic: Topic, found: object, briefly: bool) -> str:
    say, words, money, name = voice.say, voice.homes, voice.words.money, voice.name(home.id)
    subject = subject_of(topic)
    if subject in ("rent", "fee"):
        key = "price" if not home.rent else "rent"
        key += " with fee" if home.fee else " without fee" if home.fee == 0 else ""
        return say(
            f"about {key}",
            home=name,
            value=words.cost(home),
            fee=money(home.fee or 0),
            total=money((home.rent or 0) + (home.fee or 0)),
        )
    if subject == "upfront_cost" and topic.value in ("no_deposit", "no_key_money"):
        amount = float(str(found))
        return say(f"about {topic.value}" if amount else f"yes {topic.value}", home=name, value=money(amount), count=1)
    if subject == "upfront_cost":
        return _move_in(voice, home, name, briefly)
    if subject == "mortgage":
        loan = mortgage(float(str(found)), down=min(topic.down, float(str(found))), years=topic.years)
        payment = say(
            "about mortgage down" if loan.down else "about mortgage",
            down=money(loan.down),
            home=name,
            value=money(float(f"{loan.monthly:.3g}")),
            years=loan.years,
            rate=100 * loan.rate,
        )
        return voice.sentences([payment, say("fee_on_top", value=money(home.fee)) if home.fee else ""])
    if subject == "commute" and isinstance(found, dict):
        own = next((a for a in home.access if topic.place in (a.station.en, a.station.ja) and a.walk is not None), None)
        if own and topic.means != "bicycle":
            return say(
                "about station_walk",
                home=name,
                value=say("from_station", count=own.walk, station=voice.words.place(str(topic.place), "commute")),
            )
        journeys = [words.journey(place, minutes) for place, minutes in found.items()]
        # So near that the estimate is of the walk, and may be less than the walk to its own station.
        is_walked = all(voice.listings.commute_minutes(home, place, "foot") == found[place] for place in found)
        means = topic.means or ("foot" if is_walked else "")
        return say(f"about commute {means}".strip(), home=name, value=formats.listed(journeys, voice.language))
    if subject == "available_date" and date.fromisoformat(str(found)) <= date.today():
        return say("about vacant", home=name)
    if subject == "room_placement" and (home.has("property_type", "house") or home.storeys):
        return say(
            "about house" if home.has("property_type", "house") else "about floor_of",
            home=name,
            value=home.floor,
            storeys=home.storeys or 1,
        )
    return say(f"about {subject}", home=name, value=_value(voice, home, subject, found))


def _value(voice: Voice, home: Home, subject: str, found: object) -> str:
    words, language = voice.homes, voice.language
    match subject:
        case "floor_area":
            return words.size(home)
        case "floor_plan":
            return (
                voice.say("plan", plan=words.plan(home), size=words.size(home)) if home.floor_area else words.plan(home)
            )
        case "building_age":
            return words.age(home)
        case "station_walk":
            return voice.say(
                "from_station" if home.access else "from_a_station",
                count=home.station_walk,
                station=words.place(home),
            )
        case "railway_line":
            lines = dict.fromkeys(printable(access.line.name(language)) for access in home.access if access.line)
            return formats.listed(list(lines), language)
        case "area":
            area = home.area.name(language) if home.area else ""
            if voice.listings.market.fictional and language == "ja":
                return voice.say("fictional_address", area=area, block=str(home.address).split()[0])
            # An address in the other script comes after the area's name.
            is_readable = not area or (home.address and script_of(home.address) == language)
            return printable(
                str(home.address)
                if is_readable
                else voice.say("address", area=area, address=home.address)
                if home.address
                else area
            )
        case "contact":
            return words.joined([printable(text) for text in (home.contact, home.link) if text])
        case "available_date":
            return formats.day(str(found), language)
        case "tenure":
            return voice.say(f"tenure {found}")
    return printable(str(found))


def _move_in(voice: Voice, home: Home, name: str, briefly: bool) -> str:
    say, money = voice.say, voice.words.money
    costs = move_in_costs(home, voice.listings.market)
    if not home.rent and costs and costs[0].amount:
        return say("purchase_costs", home=name, total=money(float(f"{costs[0].amount:.3g}")))
    items = {
        is_estimate: voice.homes.joined(
            [
                say("cost", name=say(f"cost {c.name}"), value=money(c.amount))
                if c.amount
                else say("cost_none", name=say(f"cost {c.name}"))
                for c in costs
                if c.amount is not None and c.estimated is is_estimate
            ]
        )
        for is_estimate in (False, True)
    }
    unknown = voice.homes.joined([say(f"cost {cost.name}") for cost in costs if cost.amount is None])
    total = money(float(f"{sum(cost.amount or 0 for cost in costs):.3g}"))
    parts = [say("move_in", home=name, total=total)]
    if not briefly:
        parts += [
            say(key, items=items[flag])
            for key, flag in (("move_in_stated", False), ("move_in_estimated", True))
            if items[flag]
        ]
    return voice.sentences([*parts, say("move_in_unknown", items=unknown) if unknown else ""])
