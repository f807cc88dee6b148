"""What a listing says on a topic. The policy asks whether it says anything, and the wording what."""

from collections.abc import Sequence

from simulator.dialogue.state import State
from simulator.domain.fields import fields
from simulator.domain.household import implications
from simulator.listings.costs import move_in_costs
from simulator.listings.database import Listings, Order
from simulator.listings.homes import Home
from simulator.understanding.moves import Topic

#: The fields that homes can be ranked by, and whether more is better.
MORE_IS_BETTER = {
    "rent": False, "floor_area": True, "station_walk": False, "building_age": False, "commute": False,
    "floor_plan": True, "room_placement": True, "upfront_cost": False, "available_date": False,
}  # fmt: skip
_SAME_AS = {"price": "rent", "nearest_station": "station_walk", "distance_to_place": "commute", "address": "area"}
#: A figure answers these better than a yes or a no.
_BY_FIGURE = (
    "ground_floor", "above_ground_floor", "high_floor", "single_storey", "low_rise", "high_rise", "low", "no_deposit",
    "no_key_money", "central", "suburban", "rent", "buy",
)  # fmt: skip


def subject_of(topic: Topic) -> str:
    """What answers the topic: the name of a figure, or `feature` for a yes or no."""
    if topic.value and topic.value not in _BY_FIGURE and topic.field in fields():
        return "feature"
    is_journey = topic.place and topic.field in ("station_walk", "nearest_station")
    return "commute" if is_journey else _SAME_AS.get(topic.field, topic.field)


def destinations(state: State, topic: Topic) -> list[str]:
    """Where a journey that is asked about goes: the place named, or else the workplaces."""
    known = [entry.condition for entry in state.entries if entry.status != "rejected"]
    visited = [str(c.value) for c in known if c.field == "distance_to_place" and c.value and c.op == "="]
    near = visited if topic.field == "distance_to_place" else []
    work = [c.place for c in known if c.field == "commute"] + [fact.place for fact in state.facts]
    work = [*workplaces_of_another(state, topic.words)] or work
    return [topic.place] if topic.place else near or list(dict.fromkeys(filter(None, work))) or visited


def workplaces_of_another(state: State, words: str) -> list[str]:
    """Where the words name someone else, the workplaces that were told of someone else."""
    names_another = implications().household.named
    theirs = (fact.place for fact in state.facts_of("workplace") if fact.place and names_another(fact.span.text))
    return [*theirs] if words and names_another(words) else []


def figure(listings: Listings, state: State, home: Home, topic: Topic) -> object:
    """The listing's figure, name or yes or no. None where it has none."""
    match subject_of(topic):
        case "feature":
            return home.has(topic.field, str(topic.value))
        case "commute":
            minutes = {
                place: listings.commute_minutes(home, place, topic.means) for place in destinations(state, topic)
            }
            return {place: count for place, count in minutes.items() if count is not None} or None
        case "upfront_cost":
            itemised = [cost for cost in move_in_costs(home, listings.market) if cost.amount]
            return {"no_deposit": home.deposit, "no_key_money": home.key_money}.get(topic.value or "", itemised or None)
        case subject:
            return {
                "rent": home.rent or home.price,
                "fee": home.fee,
                "mortgage": home.price,
                "tenure": home.tenure,
                "floor_area": home.floor_area,
                "floor_plan": home.floor_plan,
                "building_age": home.building_age,
                "station_walk": home.station_walk,
                "railway_line": [access.line for access in home.access if access.line] or None,
                "area": home.address or home.area,
                "contact": home.contact or home.link,
                "available_date": home.available_date,
                "room_placement": home.floor,
                "storeys": home.storeys,
            }.get(subject)


def features(home: Home, field: str) -> list[str]:
    """The values of a field of features that the home has."""
    known = fields().get(field)
    return [value for value in known.values if home.has(field, value)] if known and known.kind == "feature" else []


def is_stated(listings: Listings, state: State, home: Home, topic: Topic) -> bool:
    if figure(listings, state, home, topic) is not None:
        return True
    if subject_of(topic) == "upfront_cost" and topic.value:
        return home.has(topic.field, topic.value) is not None
    values = fields()[topic.field].values if topic.field in fields() and fields()[topic.field].kind == "feature" else ()
    is_listed = any(home.has(topic.field, value) for value in values)
    return not topic.value and (is_listed or bool(topic.field == "bathroom" and home.bathrooms))


def size_of(listings: Listings, home: Home, order: Order) -> float | None:
    """What homes are compared by. A rent counts with its fee."""
    size = listings.measure(home, order)
    return size and size + (home.fee or 0) if order.field == "rent" else size


def order_for(listings: Listings, state: State, topic: Topic, *, reverse: bool = False) -> Order | None:
    """The order that puts the best on the topic first, if homes can be ranked by it."""
    return next(iter(orders_for(listings, state, topic, reverse=reverse)), None)


def orders_for(listings: Listings, state: State, topic: Topic, *, reverse: bool = False) -> list[Order]:
    """A commute has one for each workplace."""
    subject = "rent" if topic.field in ("fee", "mortgage") else subject_of(topic)
    if subject not in MORE_IS_BETTER:
        return []
    buying = (
        any(c.field == "price" or c.value == "buy" for c in state.conditions)
        or "rent" not in listings.market.searchable
    )
    field, descending = "price" if subject == "rent" and buying else subject, MORE_IS_BETTER[subject] != reverse
    places: Sequence[str | None] = destinations(state, topic) if subject == "commute" else [None]
    return [Order(field, descending, place) for place in places]


def sizes_of(listings: Listings, homes: Sequence[Home], order: Order) -> dict[int, float]:
    return {home.id: size for home in homes if (size := size_of(listings, home, order)) is not None}


def winner(listings: Listings, state: State, homes: Sequence[Home], field: str) -> int | None:
    """The one home that beats the others in the field. On commutes, it must do so for every workplace."""
    firsts = set()
    for order in orders_for(listings, state, Topic(field, "")):
        sizes = sizes_of(listings, homes, order)
        ranked = sorted(sizes, key=sizes.__getitem__, reverse=order.descending)
        firsts.add(ranked[0] if ranked[1:] and sizes[ranked[0]] != sizes[ranked[1]] else None)
    return firsts.pop() if len(firsts) == 1 else None
