"""Advice: on terms from what the agent knows, and on areas and budgets from the listings in use."""

import re
from collections.abc import Sequence
from typing import Literal

from simulator.conditions import Condition
from simulator.dialogue.acts import Areas, Buys, Explain, Rate, Remark
from simulator.dialogue.draft import Draft
from simulator.dialogue.events import Explained, ToCheck
from simulator.dialogue.tracker.places import worked_out
from simulator.dialogue.tracker.replacement import WHERE, tenure_of
from simulator.domain.knowledge import knowledge
from simulator.domain.places import KINDS_OF_FIELD
from simulator.listings.homes import Home
from simulator.understanding.moves import Locate, Request
from simulator.understanding.tagging import OTHER
from simulator.understanding.values.asking import asks_for_areas, asks_for_the_background, asks_where, asks_whether_far
from simulator.understanding.values.stating import names_buying

_MOST_AREAS = 3
_KIND_OF_HOME = ("floor_plan", "property_type", "tenure", "floor_area", "building_age")
_WORKED_OUT: dict[str | None, Literal["between", "like"]] = {"between": "between", "like": "like"}
_JOURNEYS = ("commute", "distance_to_place")


def explain(draft: Draft, request: Request, *, or_check: bool = True) -> None:
    """One who asks again was not helped by the answer, so then the question goes to the staff."""
    subjects = {key: knowledge()[key] for key in request.subjects if key in knowledge()}
    in_japan, lately = draft.listings.market.in_japan, draft.before.explained
    local = [key for key, subject in subjects.items() if in_japan or not subject.japan or subject.elsewhere]
    if fresh := [key for key in local if key not in lately]:
        draft.record(Explained(tuple(fresh)))
        is_full = asks_for_the_background(request.span.text) or not in_japan
        draft.do(*(Explain(key, brief=bool(subjects[key].brief) and not is_full) for key in fresh))
        if "staff" in fresh or ("viewing" in fresh and draft.state.viewings):
            draft.record(ToCheck(None, request.span.text.strip()))
    elif or_check:
        draft.record(ToCheck(next(iter(draft.state.focus), None), request.span.text.strip()))
        draft.do(Remark("varies_locally" if subjects and not local else "cannot_explain", request.span.text))


def advise(draft: Draft, request: Request) -> None:
    words, fields = request.span.text, {topic.field for topic in request.topics}
    asked, unknown = _asked(draft, request)
    places = [c.but(op="=", group=None) for c in asked if c.field in (*WHERE, "railway_line")]
    needs = [c for c in asked if c.field not in (*WHERE, "railway_line", *_KIND_OF_HOME)]
    kind = _kind_of_home(draft, [c for c in asked if c.field in _KIND_OF_HOME], _tenure_asked_about(draft, request))
    is_of_cost = not fields.isdisjoint(("rent", "price"))
    draft.do(*(Remark("unknown_place", name) for name in unknown[:1]))
    is_between_two = len(places) == 2 and (
        request.act == "ask" or not fields.isdisjoint(("nearest_station", "station_walk"))
    )
    is_how_far = fields & {*_JOURNEYS} or (draft.state.facts_of("workplace") and asks_whether_far(words))
    if (is_between_two or (places and is_how_far)) and not any(topic.value in _WORKED_OUT for topic in request.topics):
        journey = [topic.place for topic in request.topics if topic.field in _JOURNEYS and topic.place]
        _journeys(draft, [str(place.value) for place in places], journey)
        needs = [need for need in needs if need.field not in _JOURNEYS]
        if not (needs or is_of_cost):
            return
    if places and needs and all(need.currency for need in needs):
        for place in places[:_MOST_AREAS]:
            _what_it_buys(draft, [place, *needs, *kind])
    elif places and (needs or len(places) > 2):
        _rank_areas(draft, kind, [need for need in needs if need.field not in _JOURNEYS], places)
    elif places:
        for place in places:
            going_rate(draft, [place, *kind])
    elif request.subjects and not (needs or is_of_cost or "area" in fields):
        explain(draft, request)
    elif is_of_cost and "area" not in fields and not any(need.currency for need in needs) and not asks_where(words):
        where = [c for c in draft.state.conditions if c.field in WHERE]
        going_rate(draft, [*where, *kind, *needs])
        if not (where or needs):
            areas(draft, kind)
    elif not unknown and (needs or is_of_cost or (OTHER not in fields and ("area" in fields or asks_for_areas(words)))):
        areas(draft, kind, needs)
    elif not unknown and OTHER not in fields:
        explain(draft, request)
    for topic in (topic for topic in request.topics if topic.field == OTHER):
        draft.record(ToCheck(None, words.strip()))
        draft.do(Remark("area_unknown", topic.words))


def _asked(draft: Draft, request: Request) -> tuple[list[Condition], list[str]]:
    """What the question would be as a search, and the places in it that the listings do not know."""
    asked: list[Condition] = []
    unknown = []
    for topic in request.topics:
        if topic.value in _WORKED_OUT:
            named = tuple(str(c.value) for c in topic.conditions if c.value and draft.listings.can_search(c))
            how = _WORKED_OUT[topic.value]
            found = worked_out(draft.ledger, Locate(how, named, span=request.span))
            found = [p for p in found if how == "between" or not {p.en, p.ja} & {*named}]
            asked += [Condition("area" if p.kind == "area" else "nearest_station", value=p.en) for p in found]
            continue
        wishes = topic.conditions or (
            [Condition("area", value=topic.place)] if topic.field == "area" and topic.place else []
        )
        asked += [c for c in wishes if c.is_complete and draft.listings.can_search(c)]
        unknown += [str(c.value) for c in topic.conditions if c.field in WHERE and c.value and c not in asked]
    return asked, unknown


def _tenure_asked_about(draft: Draft, request: Request) -> str | None:
    """A renter's "prices" are rents, unless they speak of buying."""
    words, fields = request.span.text, {topic.field for topic in request.topics}
    if "price" in fields and (names_buying(words) or "rent" not in map(tenure_of, draft.state.conditions)):
        return "buy"
    return "rent" if "rent" in fields and re.search(r"(?i)\brents?\b|家賃|賃料", words) else None


def _what_it_buys(draft: Draft, conditions: Sequence[Condition]) -> None:
    rate = draft.listings.going_rate(conditions)
    named = tuple(condition for condition in conditions if condition.field != "tenure")
    draft.do(Buys(named, rate.count, rate.size, rate.age) if rate else Buys(named, 0))


def afford(draft: Draft, request: Request) -> None:
    """Where they have told their income, the proposal that follows is the answer."""
    buying = any(tenure_of(entry.condition) == "buy" for entry in draft.state.entries if entry.status != "rejected")
    buying = buying or any(topic.field in ("price", "mortgage") for topic in request.topics)
    buying = buying or any(entry.condition.field == "price" for entry in draft.state.pending)
    if request.subjects and draft.state.presented:
        explain(draft, request, or_check=False)
    budgets = [c for c in draft.state.conditions if c.field in ("rent", "price") and c.value and not c.implicit]
    if budgets and not draft.state.facts_of("income"):
        # "Is that realistic?" is about the market, which the listings can answer.
        usual_cost(draft)
        return
    draft.do(Remark("afford_price" if buying else "afford_rent"))
    suggested = [
        e.condition
        for e in draft.state.entries
        if e.facts and e.condition.field == ("price" if buying else "rent") and e.condition.value
    ]
    if suggested and not any(entry.condition in suggested for entry in draft.state.pending):
        draft.do(Remark("afford_yours", conditions=tuple(suggested[-1:])))
    elif not suggested:
        usual_cost(draft)


def usual_cost(draft: Draft) -> None:
    going_rate(draft, [*(c for c in draft.state.conditions if c.field in (*WHERE, "commute")), *_kind_of_home(draft)])


def going_rate(draft: Draft, conditions: Sequence[Condition]) -> None:
    rate = draft.listings.going_rate(conditions)
    named = tuple(condition for condition in conditions if condition.field != "tenure")
    draft.do(Rate(named, rate.low, rate.median, rate.high) if rate else Remark("no_rate"))


def areas(draft: Draft, kind: Sequence[Condition] = (), needs: Sequence[Condition] = ()) -> None:
    """The areas that suit the needs, within the customer's commute and away from what they have excluded."""
    known = [*draft.state.conditions, *(entry.condition for entry in draft.state.pending)]
    fixed = [c for c in known if c.field in _JOURNEYS or (c.field in WHERE and c.op == "!=")]
    journeys = [need for need in needs if need.field in _JOURNEYS]
    _rank_areas(
        draft, [*fixed, *journeys, *(kind or _kind_of_home(draft))], [need for need in needs if need not in journeys]
    )


def _rank_areas(
    draft: Draft, among: Sequence[Condition], needs: Sequence[Condition], named: Sequence[Condition] = ()
) -> None:
    listings = draft.listings
    rows = (
        [(fit.place.en, float(fit.median), fit.share) for fit in listings.areas_for(among, needs)] if not named else []
    )
    for place in named:
        there = [place, *among]
        if rate := listings.going_rate(there):
            rows.append(
                (
                    str(place.value),
                    float(rate.median),
                    listings.search([*there, *needs], limit=0).sure / listings.count(there),
                )
            )
    draft.do(Areas(tuple(needs), tuple(rows[:_MOST_AREAS]), bool(named)) if rows else Remark("no_advice"))


def _journeys(draft: Draft, origins: Sequence[str], goals: Sequence[str]) -> None:
    work = [fact.place for fact in draft.state.facts if fact.place]
    goals = [goal for goal in goals if goal not in origins] or (origins[1:] if len(origins) > 1 else work)
    found = []
    for origin in (origin for origin in origins if origin not in goals):
        place = draft.listings.market.places.named(origin, KINDS_OF_FIELD["commute"])
        start = Home(0, station_walk=0, latitude=place.latitude, longitude=place.longitude) if place else Home(0)
        for goal in goals:
            if (minutes := draft.listings.commute_minutes(start, goal)) is not None:
                found.append(Remark("journey", places=(origin, goal), count=minutes))
    draft.do(*found or [Remark("no_journey")])


def _kind_of_home(draft: Draft, asked: Sequence[Condition] = (), tenure: str | None = None) -> list[Condition]:
    """As asked about, and otherwise as in the search."""
    held = [
        entry.condition for entry in draft.state.entries if entry.status != "rejected" and entry.condition.is_complete
    ]
    own = [
        c for c in held if c.field in ("floor_plan", "property_type") and all(c.field != other.field for other in asked)
    ]
    tenure = tenure or next(filter(None, map(tenure_of, [*asked, *held])), None)
    return [*asked, *own, *([Condition("tenure", value=tenure)] if tenure else [])]
