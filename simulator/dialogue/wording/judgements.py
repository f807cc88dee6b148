"""Comparisons and recommendations in words."""

from collections.abc import Sequence

from simulator.dialogue.acts import Assess, Compare, Priced
from simulator.dialogue.listing_facts import MORE_IS_BETTER, order_for, size_of, winner
from simulator.dialogue.wording import proposals
from simulator.dialogue.wording.voice import Voice
from simulator.language import formats
from simulator.language.ja.modifiers import joining
from simulator.listings.database import Order
from simulator.listings.homes import Home
from simulator.understanding.moves import Topic

_SIDE_BY_SIDE = ("rent", "floor_area", "commute", "station_walk", "building_age")
_MOST_POINTS = 2
_MOST_WISHES = 4


def compare(voice: Voice, act: Compare) -> str:
    homes = [voice.listings.home(home) for home in act.homes]
    if not act.order:
        lines = [voice.say("beside", home=voice.name(home.id), facts=voice.homes.outline(home)) for home in homes]
        return "\n" + "\n".join([*map(formats.capitalised, lines), _winners(voice, homes)])
    values = [_value(voice, home, act.order) for home in homes]
    sizes = [size_of(voice.listings, home, act.order) or 0 for home in homes]
    if act.order.field == "rent" and len({*sizes}) == 1:
        values = [voice.say("monthly_in_all", value=voice.words.money(sizes[0]))] * len(homes)
    if len({*values}) == 1:
        return voice.say("level", home=voice.names(act.homes), value=values[0])
    best = [home.id for home, value in zip(homes, values, strict=True) if value == values[0]]
    lead = voice.say(f"{_end(act.order)} {_field(act.order)}", home=voice.names(best), value=values[0], count=len(best))
    rest = [
        voice.say("other_value", home=voice.name(h.id), value=v)
        for h, v in zip(homes, values, strict=True)
        if h.id not in best
    ]
    gap = abs(sizes[1] - sizes[0]) if act.order.field == "rent" and len(homes) == 2 else 0
    monthly, total = voice.words.money(gap), voice.words.money(gap * act.months)
    difference = voice.say("gap_over" if act.months > 1 else "gap", value=monthly, total=total, months=act.months)
    return voice.sentences(
        [lead, voice.say("other_values", values=voice.homes.joined(rest)), difference if gap else ""]
    )


def assess(voice: Voice, act: Assess) -> str:
    say, home = voice.say, voice.listings.home(act.homes[0])
    if act.only_against:
        return voice.sentences(_against(voice, act, "catch") or [say("no_catch", home=voice.name(home.id))])
    name = voice.name(home.id)
    parts = [say("recommend", home=name)] if act.recommended else []
    features = [c for c in act.met if c.op == "=" and c.field != "tenure" and voice.words.feature(c.field, c.value)]
    inferred = [c for c in act.met if c.implicit and (c in features or (c.field == "floor_plan" and c.value != 1))][
        :_MOST_WISHES
    ]
    if inferred:
        ids = {id_ for entry in voice.state.entries if entry.condition in inferred for id_ in entry.facts}
        sentence = say(
            "suits", home=voice.name(home.id) if parts else name, wishes=proposals.wishes(inferred, voice.words)
        )
        if not parts and voice.language == "ja":
            parts.append(say("meets", home=name))
        parts.append(proposals.with_reason([fact for fact in act.facts if fact.id in ids], sentence, voice.words))
    if asked := [c.but(strength="must") for c in features if not c.implicit][:_MOST_WISHES]:
        parts.append(
            say("has_wishes", home=voice.name(home.id) if parts else name, conditions=voice.words.describe_all(asked))
        )
    if not parts:
        parts.append(say("meets" if act.met else "ranks", home=name))
    if journeys := voice.homes.commutes(home):
        parts.append(say("journeys", value=formats.listed(journeys, voice.language)))
    if strengths := _points(voice, home, [f"{field} strong" for field in act.strengths if field != "commute"]):
        parts.append(say("strengths", points=strengths))
    return voice.sentences([*parts, *(_against(voice, act, "drawbacks") or [say("no_drawback")])])


def _against(voice: Voice, act: Assess, key: str) -> list[str]:
    home, parts = voice.listings.home(act.homes[0]), []
    if drawbacks := _points(voice, home, [f"{field} weak" for field in act.drawbacks]):
        parts.append(voice.say(key, home=voice.name(home.id), points=drawbacks))
    if act.missed:
        missed = voice.words.describe_all([condition.but(strength="must") for condition in act.missed])
        parts.append(voice.say("misses", conditions=missed))
    return parts


def priced(voice: Voice, act: Priced) -> str:
    say, home = voice.say, voice.listings.home(act.homes[0])
    usual = voice.words.money(float(f"{act.usual:.2g}")) if act.usual else ""
    figure = say(
        "priced" if usual else "priced_alone", home=voice.name(home.id), value=voice.homes.cost(home), usual=usual
    )
    cost = home.rent or home.price or 0
    if act.usual and act.is_dear != (cost > act.usual):
        return voice.sentences([figure, say("not_dear" if act.is_dear else "not_cheap")])
    causes = _points(voice, home, act.causes)
    return voice.sentences([figure, say("causes", points=causes) if causes else say("no_cause")])


def order_name(voice: Voice, order: Order) -> str:
    return voice.say(f"order {_end(order)} {_field(order)}")


def _winners(voice: Voice, homes: Sequence[Home]) -> str:
    wins: dict[int, list[str]] = {}
    for field in _SIDE_BY_SIDE:
        if (best := winner(voice.listings, voice.state, homes, field)) is not None:
            wins.setdefault(best, []).append(voice.say(f"wins {field}"))
    joint = "と" if voice.language == "ja" else None
    parts = [
        voice.say("wins", home=voice.name(home), fields=joint.join(won) if joint else formats.listed(won, "en"))
        for home, won in wins.items()
    ]
    return voice.say("winners", wins=("、" if joint else "; ").join(parts)) if parts else ""


def _points(voice: Voice, home: Home, keys: Sequence[str]) -> str:
    phrases = []
    for key in keys[:_MOST_POINTS]:
        order = order_for(voice.listings, voice.state, Topic(key.split()[0], ""))
        phrases.append(voice.say(key, value=_value(voice, home, order) if order else ""))
    if voice.language == "ja" and phrases:
        return "、".join([*map(joining, phrases[:-1]), phrases[-1]])
    if all(phrase.startswith("is ") for phrase in phrases):
        phrases[1:] = [phrase.removeprefix("is ") for phrase in phrases[1:]]
    return formats.listed(phrases, "en")


def _value(voice: Voice, home: Home, order: Order) -> str:
    words, size = voice.homes, voice.listings.measure(home, order) or 0
    match _field(order):
        case "commute":
            return words.journey(str(order.place), size)
        case "upfront_cost":
            return voice.say("roughly", value=voice.words.money(float(f"{size:.3g}")))
        case "available_date":
            return formats.day(str(home.available_date), voice.language)
        case "rent":
            return words.cost_in_full(home)
    describe = {
        "floor_area": words.size,
        "floor_plan": words.plan,
        "station_walk": words.walk,
        "building_age": words.age,
        "room_placement": words.floor,
    }
    return describe[order.field](home)


def _field(order: Order) -> str:
    return "rent" if order.field == "price" else order.field


def _end(order: Order) -> str:
    return "best" if order.descending == MORE_IS_BETTER[_field(order)] else "worst"
