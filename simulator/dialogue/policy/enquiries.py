"""Answering questions about homes from their listings, and writing down what those do not say."""

from collections.abc import Sequence

from msgspec.structs import replace

from simulator.dialogue import pointing
from simulator.dialogue.acts import Answer, Describe, Remark, WillCheck
from simulator.dialogue.draft import Draft
from simulator.dialogue.events import Discussed, Noted, Question, ToCheck
from simulator.dialogue.listing_facts import destinations, is_stated, subject_of
from simulator.dialogue.policy import advice
from simulator.dialogue.policy.targets import targets
from simulator.dialogue.tracker.conditions import propose
from simulator.understanding.moves import Request, Topic
from simulator.understanding.tagging import OTHER


def describe(draft: Draft, request: Request) -> None:
    if request.topics:
        answer(draft, replace(request, act="ask"))
        return
    _open_by_reference(draft, request)
    if not draft.state.known_homes and not request.pointers:
        draft.should_present = True
    elif homes := targets(draft, request, or_all=True):
        draft.do(Describe(homes))


def answer(draft: Draft, request: Request) -> None:
    _open_by_reference(draft, request)
    places = [pointer.place for pointer in request.pointers if pointer.place]
    if places and not pointing.meant(draft.ledger, request.pointers):
        # It is the place itself that they ask about.
        advice.advise(
            draft, replace(request, topics=(*(Topic("area", place, place=place) for place in places), *request.topics))
        )
    elif not draft.state.known_homes:
        _before_any_homes(draft, request)
    elif not (topics := request.topics or draft.state.enquired):
        describe(draft, request)
    elif request.subjects and not (request.pointers or draft.state.focus) and all(t.field == OTHER for t in topics):
        advice.explain(draft, request)
    elif homes := targets(draft, replace(request, topics=topics), or_all=True):
        if all(topic.field == OTHER or topic.detail for topic in topics) and _is_general(request):
            advice.explain(draft, request, or_check=False)
        tell(draft, homes, topics, request.span.text if request.topics else "")


def tell(draft: Draft, homes: tuple[int, ...], topics: Sequence[Topic], question: str) -> None:
    """`question` is the customer's words for all the topics, which the staff are given."""
    if any(topic.field == "fee" for topic in topics) and all(
        draft.listings.home(home).tenure == "buy" for home in homes
    ):
        # What a home for sale costs each month is mostly its loan.
        topics = [replace(topic, field="mortgage") if topic.field == "fee" else topic for topic in topics]
    for topic in topics:
        if topic.field == "commute" and not destinations(draft.state, topic) and not topic.detail:
            draft.do(Remark("need_workplace"))
            draft.ask(Question("topic", "work", raised=draft.state.turn))
            continue
        stated = tuple(
            home for home in homes if is_stated(draft.listings, draft.state, draft.listings.home(home), topic)
        )
        unanswered = tuple(home for home in homes if home not in stated or _leaves_detail(draft, home, topic))
        # These figures say nothing of a detail: the floor area is no answer to how wide the doors are.
        is_beside_the_point = topic.detail and subject_of(topic) in ("floor_area", "floor_plan", "station_walk")
        said = [(act.homes, _answered_alike(act.topic)) for act in draft.acts if isinstance(act, Answer)]
        if not is_beside_the_point and (homes, _answered_alike(topic)) not in said:
            draft.do(Answer(homes, topic, stated))
        if unanswered:
            draft.record(*(ToCheck(home, question.strip() or topic.words) for home in unanswered))
            draft.do(WillCheck(unanswered, topic, question))
        elif len(homes) > 1 and all(
            draft.listings.home(home).has(topic.field, str(topic.value)) is False for home in homes
        ):
            _offer_to_look_for(draft, [topic])


def check(draft: Draft, request: Request) -> None:
    """What the listing states needs no checking, unless they have just been told it."""
    told = {topic.field for topic in draft.before.enquired}
    if draft.state.known_homes and any(topic.field not in (*told, OTHER, "contact") for topic in request.topics):
        answer(draft, replace(request, act="ask"))
        return
    homes = pointing.meant(draft.ledger, request.pointers) or draft.state.focus
    draft.record(*(ToCheck(home, request.span.text.strip()) for home in homes or [None]))
    if not any(isinstance(act, WillCheck) for act in draft.acts):
        draft.do(Remark("passed_on"))


def _is_general(request: Request) -> bool:
    """Whether what is usual helps, while the staff find out about the home."""
    return any(topic.field == OTHER for topic in request.topics) or not request.pointers


def _answered_alike(topic: Topic) -> object:
    subject = subject_of(topic)
    is_named = subject == "feature" or topic.value in ("no_deposit", "no_key_money")
    same = {"fee": "rent", "storeys": "room_placement"}.get(subject, subject)
    return same, topic.place, topic.value if is_named else None, topic.words if subject == OTHER else None


def _leaves_detail(draft: Draft, home: int, topic: Topic) -> bool:
    """Which pets are allowed needs no checking where none are, and nor does an amount that the listing gives."""
    if subject_of(topic) == "upfront_cost":
        return topic.detail and not topic.value
    return topic.detail and draft.listings.home(home).has(topic.field, str(topic.value)) is not False


def _open_by_reference(draft: Draft, request: Request) -> None:
    """To ask about a reference number is to open that home."""
    for pointer in request.pointers:
        if pointer.home and pointer.home not in draft.state.known_homes and _exists(draft, pointer.home):
            draft.record(Discussed((pointer.home,)))


def _exists(draft: Draft, home: int) -> bool:
    try:
        return bool(draft.listings.home(home))
    except KeyError:
        return False


def _offer_to_look_for(draft: Draft, topics: Sequence[Topic]) -> bool:
    """A question cannot change the search, so the agent asks whether it should."""
    wishes = [c for topic in topics for c in topic.conditions if isinstance(c.value, str) and not topic.detail]
    wishes = [c for c in wishes if draft.listings.can_search(c) and not draft.state.entry(c)]
    for condition in wishes:
        propose(draft.ledger, Noted(condition, "proposed", draft.ledger.utterance))
    return bool(wishes)


def _before_any_homes(draft: Draft, request: Request) -> None:
    if _offer_to_look_for(draft, request.topics):
        draft.do(Remark("depends"))
    elif request.subjects:
        advice.explain(draft, request)
    elif any(topic.field in ("rent", "price", "area") for topic in request.topics):
        advice.advise(draft, request)
    else:
        draft.do(Remark("depends"), Remark("ask_when_shown"))
