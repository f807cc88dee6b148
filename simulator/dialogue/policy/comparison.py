"""Weighing homes against each other, and giving reasons for one."""

from collections.abc import Sequence

from simulator.conditions import Condition
from simulator.dialogue import pointing
from simulator.dialogue.acts import Assess, Compare, Priced, Remark
from simulator.dialogue.draft import Draft
from simulator.dialogue.events import Discussed
from simulator.dialogue.listing_facts import order_for, orders_for, sizes_of
from simulator.dialogue.policy import advice, enquiries
from simulator.listings.database import Order
from simulator.listings.homes import Home
from simulator.understanding.moves import Request, Topic
from simulator.understanding.tagging import OTHER
from simulator.understanding.values.asking import (
    asks_only_for_drawbacks,
    months_named,
    names_a_fee,
    sets_against_another,
)

_WEIGHED = ("commute", "rent", "floor_area", "station_walk", "building_age")
#: From here on a home is weak in a field, even with none beside it.
_LONG_WALK, _OLD, _SMALL = 12, 30, 20


def compare(draft: Draft, request: Request) -> None:
    if not (homes := _rivals(draft, request)):
        return
    draft.record(Discussed(homes, request.topics))
    if not request.topics:
        advice.explain(draft, request, or_check=False)
        draft.do(Compare(homes))
    elif all(topic.field == OTHER for topic in request.topics):
        draft.do(Compare(homes))
    for topic in request.topics:
        orders = orders_for(draft.listings, draft.state, topic, reverse=request.reversed and len(request.topics) == 1)
        rankings = [
            Compare(ranked, order, months_named(request.span.text))
            for order in orders
            if len(ranked := _ranked(draft, homes, order)) > 1
        ]
        is_another_sum = topic.field == "mortgage" or (
            topic.field == "fee" and not _is_a_monthly_total(draft, homes, topic)
        )
        if rankings and not (is_another_sum or topic.detail):
            for ranking in rankings:
                draft.do(ranking)
            if len(firsts := {ranking.homes[0] for ranking in rankings}) == 1:
                draft.record(Discussed((*firsts,)))
        else:
            enquiries.tell(draft, homes, [topic], request.span.text)


def recommend(draft: Draft, request: Request) -> None:
    if not draft.state.known_homes:
        draft.should_present = True
    elif len(pointed := pointing.meant(draft.ledger, request.pointers)) == 1 and not sets_against_another(
        request.span.text
    ):
        assess(draft, pointed[0])
    elif homes := _rivals(draft, request):
        wishes = [condition for topic in request.topics for condition in topic.conditions if condition.value]
        orders = [order for topic in request.topics if (order := order_for(draft.listings, draft.state, topic))]
        ranked = (_ranked(draft, homes, orders[0]) if orders else ()) or homes
        wanted = [*_wanted(draft), *wishes]

        def merit(home: int) -> tuple[int, int]:
            met = sum(draft.listings.meets(draft.listings.home(home), condition) is True for condition in wanted)
            strengths, drawbacks = _standing(draft, home, homes)
            return met, 0 if orders else len(strengths) - len(drawbacks)

        assess(draft, max(ranked, key=merit), homes, recommended=True, also=wishes)


def assess(
    draft: Draft, home: int, among: Sequence[int] = (), *, recommended: bool = False, also: Sequence[Condition] = ()
) -> None:
    state, listing = draft.state, draft.listings.home(home)
    verdicts = {condition: draft.listings.meets(listing, condition) for condition in (*_wanted(draft), *also)}
    met = tuple(condition for condition, verdict in verdicts.items() if verdict)
    met_groups = {condition.group for condition in met if condition.group}
    missed = tuple(c for c, verdict in verdicts.items() if verdict is False and c.group not in met_groups)
    facts = state.grounds(entry for entry in state.entries if entry.condition in met)
    draft.record(Discussed((home,)))
    standing = _standing(draft, home, among or pointing.on_show(draft.ledger))
    only_against = not recommended and asks_only_for_drawbacks(draft.ledger.utterance)
    draft.do(Assess((home,), recommended, *standing, met, missed, facts, only_against))


def explain_cost(draft: Draft, home: int, *, is_dear: bool) -> None:
    listing = draft.listings.home(home)
    alike = [Condition("floor_plan", "=", listing.floor_plan), Condition("tenure", value=listing.tenure)]
    rate = draft.listings.going_rate([*alike, Condition("area", value=listing.area.ja if listing.area else None)])
    strengths, drawbacks = _standing(draft, home, pointing.on_show(draft.ledger))
    causes = tuple(
        f"{field} {'strong' if is_dear else 'weak'}"
        for field in (strengths if is_dear else drawbacks)
        if field not in ("rent", "commute")
    )
    draft.record(Discussed((home,)))
    draft.do(Priced((home,), round(rate.median) if rate and rate.count > 2 else None, causes, is_dear))


def _is_a_monthly_total(draft: Draft, homes: Sequence[int], topic: Topic) -> bool:
    return not names_a_fee(topic.words) and all(draft.listings.home(home).rent for home in homes)


def _rivals(draft: Draft, request: Request) -> tuple[int, ...]:
    """One home named alone is set against the last one discussed, or else against the rest."""
    state, named = draft.state, pointing.meant(draft.ledger, request.pointers)
    pool = (
        state.focus
        if len(state.focus) > 1 or (len(named) == 1 and state.focus not in (named, ()))
        else pointing.on_show(draft.ledger)
    )
    homes = named if len(named) > 1 else tuple(dict.fromkeys((*named, *pool)))
    if not homes:
        draft.do(Remark("no_homes_yet"))
    return homes


def _ranked(draft: Draft, homes: Sequence[int], order: Order) -> tuple[int, ...]:
    sizes = _sizes(draft, homes, order)
    return tuple(sorted(sizes, key=sizes.__getitem__, reverse=order.descending))


def _sizes(draft: Draft, homes: Sequence[int], order: Order) -> dict[int, float]:
    return sizes_of(draft.listings, [draft.listings.home(home) for home in homes], order)


def _standing(draft: Draft, home: int, among: Sequence[int]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The fields in which it is clearly the best of the homes, and those in which it is the worst or weak outright."""
    strengths, drawbacks = [], []
    for field in _WEIGHED:
        leads = {
            _lead(draft, home, among, order) for order in orders_for(draft.listings, draft.state, Topic(field, ""))
        }
        if leads == {1}:
            strengths.append(field)
        elif leads == {-1}:
            drawbacks.append(field)
    weak = [field for field in _weak_points(draft.listings.home(home)) if field not in strengths]
    return tuple(strengths), tuple(dict.fromkeys([*drawbacks, *weak]))


def _lead(draft: Draft, home: int, among: Sequence[int], order: Order) -> int:
    """1 if it clearly comes first, -1 if it clearly comes last, and else 0."""
    sizes = _sizes(draft, [home, *among], order)
    if home not in sizes or len(sizes) < 2:
        return 0
    sign = 1 if order.descending else -1
    margins = [sign * (sizes[home] - size) for other, size in sizes.items() if other != home]
    least = max(1.5, 0.03 * sizes[home])
    return 1 if min(margins) >= least else -1 if max(margins) <= -least else 0


def _weak_points(home: Home) -> list[str]:
    weak = {
        "station_walk": (home.station_walk or 0) >= _LONG_WALK,
        "building_age": (home.building_age or 0) >= _OLD,
        "floor_area": (home.floor_area or _SMALL) < _SMALL,
        "room_placement": home.floor == 1 and not home.has("property_type", "house"),
    }
    return [field for field, is_weak in weak.items() if is_weak]


def _wanted(draft: Draft) -> list[Condition]:
    return [entry.condition for entry in (*draft.state.having("stated", "confirmed"), *draft.state.pending)]
