"""Answering questions about homes from their listings, and writing down what those do not say."""

from collections.abc import Sequence

from msgspec.structs import replace

from simulator.conditions import Condition
from simulator.dialogue import pointing
from simulator.dialogue.acts import Answer, Booked, Describe, Remark, Summary, Told, WillCheck
from simulator.dialogue.draft import Draft
from simulator.dialogue.events import Discussed, Noted, Question, ToCheck
from simulator.dialogue.listing_facts import destinations, is_stated, subject_of
from simulator.dialogue.policy import advice, sense
from simulator.dialogue.policy.targets import targets
from simulator.dialogue.tracker.conditions import propose
from simulator.domain.fields import fields
from simulator.domain.knowledge import find_subjects, knowledge
from simulator.domain.places import KINDS_OF_FIELD, PLACE_KINDS
from simulator.language.quantities import quantities
from simulator.language.sentences import part_holding
from simulator.understanding.moves import PLAIN, Pointer, Request, Topic
from simulator.understanding.tagging import OTHER
from simulator.understanding.values.asking import (
    asks_for_a_check,
    asks_for_a_direct_train,
    asks_for_a_meaning,
    asks_for_a_share,
    asks_for_the_background,
    asks_only_how_much,
    asks_what_it_is_like,
    asks_whether_it_stands,
)

#: Where a home does without these, or is one, nothing is left to check.
_SETTLED_BY_A_LISTING = ("guarantor", "deposit", "key_money", "share_house")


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
    about_money = tuple(topic for topic in draft.state.enquired if topic.field in ("upfront_cost", "mortgage"))
    is_a_share = asks_for_a_share(request.span.text) is not None and all(t.field == OTHER for t in request.topics)
    if is_a_share:
        costs = [topic for topic in draft.state.enquired if topic.field in ("upfront_cost", "fee")]
        request = replace(request, topics=tuple(costs) or (Topic("fee", request.span.text),))
    elif (
        about_money
        and request.pointers
        and request.topics
        and all(asks_only_how_much(topic.words) for topic in request.topics)
    ):
        # It is the last question again, of another home.
        request = replace(request, topics=about_money)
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
        _answer_of(draft, homes, request, topics)


def _answer_of(draft: Draft, homes: tuple[int, ...], request: Request, topics: Sequence[Topic]) -> None:
    """What is usual helps, while the staff find out about the home."""
    question = request.span.text if request.topics else ""
    unlisted = tuple(subject for subject in request.subjects if knowledge()[subject].unlisted)
    if all(topic.field == OTHER for topic in topics) and (figures := sense.figures_asked_for(request)):
        topics = figures
    elif all(topic.field == OTHER for topic in topics) or asks_for_a_meaning(request.span.text):
        left = _tell_what_is_stated(draft, homes if all(topic.field == OTHER for topic in topics) else (), request)
        if request.subjects and not left and {*request.subjects} <= {*_SETTLED_BY_A_LISTING}:
            return
        advice.explain(draft, replace(request, subjects=left), or_check=False)
    elif unlisted:
        sure = [topic for topic in topics if topic.field != OTHER and not _is_a_heading(topic)]
        tell(draft, homes, [replace(topic, detail=False) for topic in sure], question)
        advice.explain(draft, replace(request, subjects=unlisted), or_check=False)
        topics = [Topic(OTHER, question)]
    tell(draft, homes, topics, question)


def _tell_what_is_stated(draft: Draft, homes: tuple[int, ...], request: Request) -> tuple[str, ...]:
    """How the home in view stands matters more than what is usual. Gives the subjects that still need explaining."""
    left = list(request.subjects)
    for subject, topic in sense.features_asked_about(request).items() if homes else ():
        verdicts = [draft.listings.home(home).has(topic.field, str(topic.value)) for home in homes]
        if None not in verdicts and not _is_answered(draft, homes, topic):
            draft.do(Answer(homes, topic, homes))
        if all(verdicts) and not asks_for_the_background(request.span.text):
            left.remove(subject)
    return tuple(left)


def _is_answered(draft: Draft, homes: tuple[int, ...], topic: Topic) -> bool:
    told = [act.topic for act in draft.acts if isinstance(act, Answer) and act.homes == homes]
    return any(other.field == topic.field and other.value in (None, topic.value) for other in told)


def _is_a_heading(topic: Topic) -> bool:
    return (
        topic.field in fields()
        and fields()[topic.field].kind == "feature"
        and topic.field != "upfront_cost"
        and not topic.value
    )


def explain(draft: Draft, request: Request) -> None:
    """A question that seems general is, where the conversation shows it, about their own viewing or the home in view."""
    state = draft.state
    if not request.subjects and asks_for_a_meaning(request.span.text):
        request = replace(request, subjects=find_subjects(" ".join(topic.words for topic in state.enquired)))
    if (
        state.focus
        and any(t.field in fields() for t in request.topics)
        and not asks_for_a_meaning(request.span.text)
        and request.score < PLAIN
    ):
        answer(draft, replace(request, act="ask"))
    elif state.viewings and asks_whether_it_stands(request.span.text):
        draft.do(Summary((), (), state.viewings, None, 0))
    elif not request.subjects and asks_for_a_check(request.span.text):
        check(draft, request)
    elif (homes := state.focus or state.shortlist[-1:]) and (figures := sense.figures_asked_for(request)):
        tell(draft, homes, figures, request.span.text)
        draft.record(Discussed(homes, figures))
        rest = tuple(subject for subject in request.subjects if subject not in sense.FIGURES)
        advice.explain(draft, replace(request, subjects=rest), or_check=False)
    elif not request.subjects and state.focus and not request.topics:
        tell(draft, state.focus, [Topic(OTHER, request.span.text)], request.span.text)
        draft.record(Discussed(state.focus))
    else:
        left = _tell_what_is_stated(draft, state.focus if len(state.focus) == 1 else (), request)
        advice.explain(draft, replace(request, subjects=left), or_check=left == request.subjects)
        if not state.known_homes:
            _offer_to_look_for(draft, request.topics)


def advise(draft: Draft, request: Request) -> None:
    """A question on an area that names none, or names a home's, is about the surroundings of that home."""
    names = draft.listings.market.places.mentioned(draft.ledger.utterance, ("station",), typos=False)
    named = [p for name in names if pointing.is_called(draft.ledger, p := Pointer("", place=name.place.en))]
    homes = pointing.meant(draft.ledger, named) or draft.state.focus
    if homes and len(named) == len(names) and asks_what_it_is_like(request.span.text):
        draft.record(Discussed(homes))
        tell(draft, homes, (), request.span.text)
    else:
        advice.advise(draft, request)


def tell(draft: Draft, homes: tuple[int, ...], topics: Sequence[Topic], question: str) -> None:
    """`question` is the customer's words for all the topics, which the staff are given."""
    for topic in sense.as_meant(draft, homes, topics, question):
        if topic.field == "commute" and not destinations(draft.state, topic) and not topic.detail:
            draft.do(Remark("need_workplace"))
            draft.ask(Question("topic", "work", raised=draft.state.turn))
            continue
        if topic.place and subject_of(topic) == "commute" and not _is_mapped(draft, topic.place):
            draft.do(Remark("unmapped", topic.place))
        stated = tuple(
            home for home in homes if is_stated(draft.listings, draft.state, draft.listings.home(home), topic)
        )
        unanswered = tuple(home for home in homes if home not in stated or _leaves_detail(draft, home, topic))
        # These figures say nothing of a detail: the floor area is no answer to how wide the doors are.
        is_beside_the_point = topic.detail and subject_of(topic) in ("floor_area", "floor_plan", "station_walk")
        said = [(act.homes, _answered_alike(act.topic)) for act in draft.acts if isinstance(act, Answer)]
        is_steel = topic.value == "concrete" and sense.is_neither_concrete_nor_wood(draft, homes)
        if is_steel:
            draft.do(Remark("steel", homes=homes))
        elif not is_beside_the_point and (homes, _answered_alike(topic)) not in said:
            draft.do(Answer(homes, topic, stated))
        if subject_of(topic) == "commute" and asks_for_a_direct_train(question):
            are_known = _tell_of_trains(draft, stated, topic)
            unanswered = tuple(home for home in homes if home not in stated or not are_known)
        if topic.value == "earthquake_resistant" and (standards := sense.standards_built_to(draft, homes)):
            draft.do(*(Remark(standard, homes=own) for standard, own in standards.items()))
            unanswered = tuple(home for home in unanswered if home not in standards.get("new_standard", ()))
        if topic.field == "available_date" and sense.would_stand_empty(draft, stated, topic):
            draft.record(*(ToCheck(home, question.strip() or topic.words) for home in stated))
            draft.do(Remark("may_not_wait"))
        if unanswered:
            draft.record(*(ToCheck(home, question.strip() or topic.words) for home in unanswered))
            is_explained = any(subject in draft.state.explained for subject in find_subjects(question))
            is_begun = not is_beside_the_point and {*unanswered} <= {*stated}
            after: Told = "listing" if is_begun else "explanation" if is_explained else None
            draft.do(WillCheck(unanswered, topic, part_holding(question, topic.words), after))
        elif _is_lacking(draft, homes, topic):
            _offer_to_look_for(draft, [topic])


def _is_lacking(draft: Draft, homes: Sequence[int], topic: Topic) -> bool:
    """Whether none of several homes has the feature, or none keeps to a limit that the question names."""
    listed = [draft.listings.home(home) for home in homes]
    if limits := _limits(topic):
        return all(draft.listings.meets(home, limits[0]) is False for home in listed)
    return len(homes) > 1 and all(home.has(topic.field, str(topic.value)) is False for home in listed)


def _limits(topic: Topic) -> list[Condition]:
    return [c for c in topic.conditions if c.is_complete and any(found.bound for found in quantities(topic.words))]


def hold_up_to_new_wishes(draft: Draft) -> None:
    """One who is looking at a home, and thinks of one more thing that they need, wants to know whether it has it."""
    was_asked = any(isinstance(act, Answer) for act in draft.acts)
    if len(homes := draft.state.focus if was_asked else draft.before.focus) != 1:
        return
    for added in (c for c in draft.state.conditions if c not in draft.before.conditions):
        topic = Topic(added.field, "", str(added.value))
        is_plain = added.op == "=" and not (added.implicit or added.group)
        is_a_feature = subject_of(topic) == "feature" and fields()[added.field].kind == "feature"
        has = draft.listings.home(homes[0]).has(topic.field, str(topic.value))
        # That it lacks the thing goes without saying where other homes are offered at once.
        if (
            is_plain
            and is_a_feature
            and not _is_answered(draft, homes, topic)
            and (has or (was_asked and has is False))
        ):
            draft.do(Answer(homes, topic, homes))


def check(draft: Draft, request: Request) -> None:
    """What the listing states needs no checking, unless they have just been told it."""
    told = {topic.field for topic in draft.before.enquired}
    if draft.state.known_homes and any(
        topic.field not in (*told, OTHER, "contact", "area") for topic in request.topics
    ):
        answer(draft, replace(request, act="ask"))
        return
    homes = pointing.meant(draft.ledger, request.pointers) or draft.state.focus
    draft.record(*(ToCheck(home, request.span.text.strip()) for home in homes or [None]))
    if not any(isinstance(act, WillCheck) for act in draft.acts):
        draft.do(Remark("passed_on_too" if any(isinstance(act, Booked) for act in draft.acts) else "passed_on"))


def _tell_of_trains(draft: Draft, homes: Sequence[int], topic: Topic) -> bool:
    """Whether the lines are known."""
    listings, told = draft.listings, []
    for name in destinations(draft.state, topic):
        place = listings.market.places.named(name, KINDS_OF_FIELD["commute"])
        for home in homes:
            lines = listings.geography.direct_lines(listings.home(home), place) if place else None
            if lines is None:
                return False
            line = lines[0].name(draft.state.language) if lines else ""
            told.append(Remark("direct" if lines else "not_direct", line, homes=(home,), places=(name,)))
    draft.do(*told)
    return True


def _answered_alike(topic: Topic) -> object:
    subject = subject_of(topic)
    is_named = subject == "feature" or topic.value in ("no_deposit", "no_key_money")
    same = {"fee": "rent", "storeys": "room_placement"}.get(subject, subject)
    return same, topic.place, topic.value if is_named else None, topic.words if subject == OTHER else None


def _leaves_detail(draft: Draft, home: int, topic: Topic) -> bool:
    """Which pets are allowed needs no checking where none are, and nor does an amount that the listing gives."""
    if subject_of(topic) == "upfront_cost":
        return topic.detail and not topic.value
    has = draft.listings.home(home).has(topic.field, str(topic.value))
    is_moot = has is False and topic.value not in ("no_guarantor", "sunny")
    return (topic.detail and not is_moot) or (topic.value == "earthquake_resistant" and has is False)


def _open_by_reference(draft: Draft, request: Request) -> None:
    """To ask about a reference number is to open that home."""
    is_settled = bool(pointing.meant(draft.ledger, request.pointers))
    for pointer in request.pointers:
        # Beside a home's name, a bare number is its cost.
        if is_settled and pointer.surface.isdigit():
            continue
        if pointer.home and pointer.home not in draft.state.known_homes and _exists(draft, pointer.home):
            draft.record(Discussed((pointer.home,)))


def _is_mapped(draft: Draft, place: str) -> bool:
    return draft.listings.market.places.named(place, PLACE_KINDS) is not None


def _exists(draft: Draft, home: int) -> bool:
    try:
        return bool(draft.listings.home(home))
    except KeyError:
        return False


def _offer_to_look_for(draft: Draft, topics: Sequence[Topic]) -> bool:
    """A question cannot change the search, so the agent asks whether it should."""
    wishes = [c for topic in topics for c in topic.conditions if isinstance(c.value, str) and not topic.detail]
    wishes += [limit for topic in topics for limit in _limits(topic) if limit not in wishes]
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
    elif all(topic.field == OTHER for topic in request.topics):
        advice.explain(draft, request)
    else:
        draft.do(Remark("depends"), Remark("ask_when_shown"))
