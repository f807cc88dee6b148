"""Places that are worked out from others: a stretch of a line, halfway, somewhere like, a few stops away."""

from collections.abc import Iterable

from simulator.conditions import Condition
from simulator.dialogue.acts import Remark
from simulator.dialogue.draft import Ledger
from simulator.dialogue.events import Dropped
from simulator.dialogue.tracker import conditions
from simulator.dialogue.tracker.replacement import WHERE
from simulator.domain.places import KINDS_OF_FIELD, Place
from simulator.understanding.moves import Locate

_MOST_STOPS = 6


def locate(ledger: Ledger, move: Locate) -> None:
    if found := worked_out(ledger, move):
        _search_in(ledger, found)
    else:
        ledger.notices.append(Remark("cannot_place", move.span.text))


def worked_out(ledger: Ledger, move: Locate) -> list[Place]:
    geography, gazetteer = ledger.listings.geography, ledger.listings.market.places
    workplaces = [fact.place for fact in ledger.state.facts_of("workplace") if fact.place]
    names = move.places if move.how == "like" or len(move.places) > 1 else (*move.places, *workplaces)
    names = names or tuple(str(c.value) for c in ledger.state.conditions if c.field in WHERE and c.op == "=")
    named = [
        place for name in dict.fromkeys(names) if (place := gazetteer.named(name, KINDS_OF_FIELD["nearest_station"]))
    ]
    found: list[Place] = []
    if move.how == "like":
        found = [similar for place in named for similar in (place, *geography.like(place))]
    elif len(named) > 1:
        line = gazetteer.named(move.line, ("line",)) if move.line else None
        is_stretch = line or not {*names} <= {*workplaces}
        found = (geography.between(named[0], named[1], line) if is_stretch else []) or geography.halfway(*named[:2])
    return found


def widen(ledger: Ledger, stops: int) -> None:
    gazetteer = ledger.listings.market.places
    held = [c for c in ledger.state.conditions if c.field in (*WHERE, "railway_line") and c.op == "="]
    named = [
        place for c in held if c.field in WHERE and (place := gazetteer.named(str(c.value), KINDS_OF_FIELD[c.field]))
    ]
    around = [near for place in named for near in ledger.listings.geography.around(place, min(stops, _MOST_STOPS))]
    if {*around} - {*named}:
        _search_in(ledger, [*named, *around])
    elif held:
        ledger.offers += [(condition, None) for condition in held]
    else:
        ledger.notices.append(Remark("no_limit"))


def _search_in(ledger: Ledger, places: Iterable[Place]) -> None:
    held, language = ledger.state.conditions, ledger.state.language
    # "Koenji, or somewhere like Ogikubo" keeps Koenji.
    just_named = (c for c in held if c.field in WHERE and c.op == "=" and c not in ledger.before.conditions)
    gazetteer = ledger.listings.market.places
    places = [*filter(None, (gazetteer.named(str(c.value), KINDS_OF_FIELD[c.field]) for c in just_named)), *places]
    group = 1 + max((condition.group or 0 for condition in held), default=0)
    ledger.record(*(Dropped(c) for c in held if c.field in WHERE and c.op == "="))
    excluded = {c.value for c in held if c.field in WHERE and c.op == "!="}
    wanted = [place for place in dict.fromkeys(places) if excluded.isdisjoint((place.en, place.ja))]
    conditions.state(
        ledger,
        *(
            Condition("area" if p.kind == "area" else "nearest_station", value=p.name(language), group=group)
            for p in wanted
        ),
    )
