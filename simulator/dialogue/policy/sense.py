"""What a question's topic comes to, given its words, the homes and what was last asked."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from msgspec.structs import replace

from simulator.dialogue.draft import Draft
from simulator.dialogue.listing_facts import subject_of
from simulator.domain.fields import fields
from simulator.domain.knowledge import knowledge
from simulator.understanding.moves import Request, Topic
from simulator.understanding.tagging import OTHER
from simulator.understanding.values import asking
from simulator.understanding.values.conditions import NEW_STANDARD_SINCE

#: The subjects of the agent's knowledge that a listing can put a figure on.
FIGURES = {"management_fee": "fee", "mortgage": "mortgage", "upfront_cost": "upfront_cost", "purchase_costs": "upfront_cost"}  # fmt: skip
_LONGEST_HOLD = timedelta(days=40)
_COSTS = ("rent", "fee", "upfront_cost")


def as_meant(draft: Draft, homes: Sequence[int], topics: Sequence[Topic], question: str) -> list[Topic]:
    are_for_sale = all(draft.listings.home(home).tenure == "buy" for home in homes)
    houses = [draft.listings.home(home).has("property_type", "house") for home in homes]
    if asking.asks_of_stairs(question) and any(houses):
        # A house's stairs are inside it, where no lift would help.
        topics = [
            Topic("room_placement", question),
            *(t for t in topics if t.field != "building_facilities" or not all(houses)),
        ]
    if asking.asks_for_a_ride(question) and any(topic.value == "bicycle" for topic in topics):
        journeys = [replace(topic, detail=False) for topic in topics if topic.field == "commute"]
        others = [topic for topic in topics if topic.field not in ("parking", "commute", "station_walk")]
        topics = [*(journeys or [Topic("commute", question)]), *others]
    if re.search(r"(?i)\bgas\b|ガス(?:コンロ|火|です)", question):
        # Listings name only an induction hob.
        topics = [replace(t, value="induction", detail=False) if t.field == "kitchen" else t for t in topics]
    # A heading beside one of its values asks nothing more.
    topics = [
        t
        for t in topics
        if t.value or t.detail or t.field == "upfront_cost" or not any(o.field == t.field and o.value for o in topics)
    ]
    topics = [
        _built_of(draft, homes, t) if t.field == "building_structure" and t.value in (None, "concrete") else t
        for t in topics
    ]
    topics = [
        _for_a_sale(t, (*draft.before.enquired, *_savings(draft)), question) if are_for_sale else _for_a_let(t)
        for t in topics
    ]
    if asking.asks_what_it_is_like(question):
        others = [topic for topic in topics if topic.field not in (OTHER, "area", "address")]
        topics = [Topic("surrounding_facilities", question, detail=True), *others]
    return [_with_its_terms(draft, topic, question) for topic in topics]


def features_asked_about(request: Request) -> dict[str, Topic]:
    """What a listing could say on the subjects of a general question."""
    features = {subject: knowledge()[subject].feature.partition("=") for subject in request.subjects}
    return {subject: Topic(field, request.span.text, value) for subject, (field, _, value) in features.items() if field}


def would_stand_empty(draft: Draft, homes: Sequence[int], topic: Topic) -> bool:
    """Whether they would move in long after each of the homes is free."""
    wanted = [date.fromisoformat(c.value) for c in topic.conditions if isinstance(c.value, str)]
    free = [max(date.today(), date.fromisoformat(str(draft.listings.home(home).available_date))) for home in homes]
    return bool(wanted and free) and wanted[0] - max(free) > _LONGEST_HOLD


def standards_built_to(draft: Draft, homes: Sequence[int]) -> dict[str, tuple[int, ...]]:
    """Japan's earthquake standard goes by the year of the permit, so the age tells unless it is near the change."""
    ages = {home: draft.listings.home(home).building_age for home in homes if draft.listings.market.in_japan}
    since = {home: date.today().year - age - NEW_STANDARD_SINCE for home, age in ages.items() if age is not None}
    standards = {
        "new_standard": tuple(home for home, years in since.items() if years > 1),
        "old_standard": tuple(home for home, years in since.items() if years < -1),
    }
    return {standard: own for standard, own in standards.items() if own}


def is_neither_concrete_nor_wood(draft: Draft, homes: Sequence[int]) -> bool:
    listed = [draft.listings.home(home) for home in homes]
    return all(home.has("building_structure", value) is False for home in listed for value in ("concrete", "wood"))


def figures_asked_for(request: Request) -> tuple[Topic, ...]:
    """A general "how much?" that the home in view can answer."""
    named = [FIGURES[subject] for subject in request.subjects if subject in FIGURES]
    words = request.span.text
    return tuple(asking.with_terms(Topic(field, words), words) for field in named if asking.asks_how_much(words))


def _with_its_terms(draft: Draft, topic: Topic, question: str) -> Topic:
    subject, field = subject_of(topic), fields().get(topic.field)
    people = next((fact.people for fact in draft.state.facts_of("household")), None) or 0
    if subject in _COSTS and (among := asking.asks_for_a_share(draft.ledger.utterance)) is not None:
        return replace(topic, people=among or people, detail=False)
    if subject == "floor_area":
        people = asking.people_named(question) or people
        is_judged = asking.asks_whether_enough(question)
        return replace(
            topic,
            in_mats=asking.asks_for_mats(question),
            people=people * is_judged,
            detail=topic.detail and not is_judged,
        )
    if subject == "commute" and (means := asking.asks_by_what_means(question)):
        return replace(topic, means=means, detail=False)
    if field and field.kind == "feature" and len(field.values) == 1 and not topic.value:
        # What more they ask of it, such as which way the windows face, no listing says.
        return replace(topic, value=next(iter(field.values)))
    return topic


def _built_of(draft: Draft, homes: Sequence[int], topic: Topic) -> Topic:
    is_wood = all(draft.listings.home(home).has(topic.field, "wood") for home in homes)
    return replace(topic, value="wood" if is_wood else "concrete")


def _savings(draft: Draft) -> list[Topic]:
    """A loan with the down payment that they have told of."""
    told = {fact.utterance for fact in draft.state.facts} | {entry.utterance for entry in draft.state.entries}
    loans = (asking.with_terms(Topic("mortgage", words), "", words) for words in sorted(told))
    return [loan for loan in loans if loan.down]


def _for_a_let(topic: Topic) -> Topic:
    return replace(topic, field="fee") if topic.field == "mortgage" else topic


def _for_a_sale(topic: Topic, earlier: Sequence[Topic], question: str) -> Topic:
    """What it costs each month is mostly its loan, whose terms hold until they are changed."""
    if topic.field == "fee" and asking.names_purchase_costs(question):
        return replace(topic, field="upfront_cost")
    if topic.field == "fee" and not (topic.detail or asking.names_a_fee(topic.words)):
        topic = replace(topic, field="mortgage")
    last = next((known for known in earlier if known.field == topic.field == "mortgage"), topic)
    return replace(topic, down=topic.down or last.down, years=topic.years or last.years)
