"""How a turn ends: with the question that is most worth asking, with homes, or with neither."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from simulator.dialogue import pointing
from simulator.dialogue.acts import Ask, Count, Infer, Remark, homes_in
from simulator.dialogue.draft import Draft
from simulator.dialogue.events import Noted, Question
from simulator.dialogue.policy import offers
from simulator.dialogue.state import State
from simulator.dialogue.topics import Enquiry, topics

#: A question is asked if its chance of applying, times how far it would split the homes, comes to this.
_WORTH_ASKING = 0.22
#: From this many homes on, narrowing them has its full worth.
_PLENTY = 100
#: After these turns, each further one lowers the worth of a question by this factor. None follows the last topic.
_PATIENT_TURNS, _PATIENCE, _LAST_TOPIC = 5, 0.85, "anything_else"
_MOST_ITEMS = 5
#: The topic that supplies what a condition lacks.
_SUPPLIES = {
    "floor_plan": "bedrooms", "floor_area": "size", "rent": "rent", "price": "price", "available_date": "date",
    "commute": "work", "distance_to_place": "near", "area": "location", "nearest_station": "location",
}  # fmt: skip


def lead(draft: Draft, *, answered: bool) -> None:
    ledger = draft.ledger
    ledger.offers = [change for change in ledger.offers if draft.state.entry(change[0])]
    if ledger.offers and (
        draft.should_rest or not draft.ask(Question("change", changes=tuple(ledger.offers), raised=draft.state.turn))
    ):
        draft.do(Remark("left_as_is", conditions=tuple(old for old, _ in ledger.offers)))
    if draft.should_rest:
        return
    draft.record(
        *(replace(entry, set_aside=True) for entry in draft.state.pending if _times_proposed(draft.state, entry) >= 2)
    )
    count = ledger.matches.count(draft.state)
    if not count:
        offers.say_none_match(draft)
    elif draft.should_present:
        offers.present(draft)
    if not draft.question:
        _choose(draft, count, answered)
    if ledger.search_changed and count and draft.state.presented_for != draft.state.search:
        before = ledger.matches.count(ledger.before)
        if count != before and not any(map(homes_in, draft.acts)):
            draft.do(Count(count, ledger.matches.tally(draft.state).sure, count > before))


def with_reasons(state: State, ask: Ask) -> Ask:
    entries = [entry for condition in ask.question.conditions if (entry := state.entry(condition))]
    instead = tuple(condition for entry in entries for condition in entry.instead_of)
    return replace(ask, facts=state.grounds(entries), instead_of=instead)


def _choose(draft: Draft, count: int, answered: bool) -> None:
    state, ledger = draft.state, draft.ledger
    still_open = draft.before.question if not answered and state.question == draft.before.question else None
    if not count:
        # One who has gone on with a home that they like needs no way out.
        if ledger.search_changed or not any(map(homes_in, draft.acts)):
            offers.offer_a_way_out(draft)
        return
    if _propose(draft) or any(draft.ask(Question("topic", name)) for name in _follow_ups(draft)):
        return
    if still_open and _may_come_again(draft, still_open) and draft.ask(still_open):
        return
    if state.presented:
        is_spent = not pointing.on_show(ledger) and state.rejected != draft.before.rejected
        if is_spent or _needs_a_new_list(draft):
            offers.present(draft)
    elif not any(draft.ask(Question("topic", name)) for name in _worth_asking(draft, count)):
        if any(c.field in ("rent", "price") and c.value for c in state.conditions) or count <= offers.PRESENTED:
            offers.present(draft)
        elif "offer" in state.closed or not draft.ask(Question("topic", "offer")):
            draft.do(Remark("whenever"))


def _needs_a_new_list(draft: Draft) -> bool:
    """One who is busy with a home that still fits is not handed others, which would take its number."""
    state, question = draft.state, draft.before.question
    is_news = draft.ledger.search_changed or (question is not None and question.kind in ("proposal", "change", "topic"))
    musts = [c for c in state.conditions if c.strength == "must" and not c.group and c not in draft.before.conditions]
    spoken_of = [
        draft.listings.home(home) for act in draft.acts for home in homes_in(act) if home not in state.rejected
    ]
    is_busy = spoken_of and all(draft.listings.meets(home, c) is not False for home in spoken_of for c in musts)
    return state.presented_for != state.search and is_news and not (is_busy or draft.should_present or state.chosen)


def _may_come_again(draft: Draft, question: Question) -> bool:
    if question.kind == "change":
        return bool(question.raised) and all(old in draft.state.conditions for old, _ in question.changes)
    # After the homes, or anything that moves the search on, the old question would only be in the way.
    has_told = (draft.state.entries, draft.state.facts) != (draft.before.entries, draft.before.facts)
    is_quiet = not has_told and not draft.should_present and not draft.state.presented
    return is_quiet and question.topic is not None and not _is_known(draft.state, question.topic)


def _propose(draft: Draft) -> bool:
    """Everything that has been inferred goes into one question, the household first."""
    pending = sorted(draft.state.pending, key=lambda entry: entry.condition.field != "floor_plan")
    inferred = [entry for entry in pending if entry.facts] or pending
    # With homes to look at, a proposal that has been passed over once is not put again.
    if not inferred or (draft.state.presented and all(_times_proposed(draft.state, entry) for entry in inferred)):
        return False
    ask = with_reasons(
        draft.state, Ask(Question("proposal", conditions=tuple(e.condition for e in inferred[:_MOST_ITEMS])))
    )
    just_explained = any(isinstance(act, Infer) and act.asked for act in draft.acts)
    is_repeat = draft.before.question == ask.question
    return draft.ask(replace(ask, facts=()) if just_explained or is_repeat else ask)


def _times_proposed(state: State, entry: Noted) -> int:
    return sum(key[0] == "proposal" and entry.condition.meaning in key[2] for key in state.asked)  # type: ignore[operator]


def _follow_ups(draft: Draft) -> Iterator[str]:
    """Topics that something already said is waiting for."""
    state = draft.state
    just_asked = draft.before.question.topic if draft.before.question else None
    yield from (name for name in draft.ledger.follow_ups if name != just_asked or name in ("rent", "price"))
    unfinished = [
        entry.condition.field
        for entry in state.entries
        if entry.status != "rejected" and not entry.condition.is_complete
        # "Which area is that in?" means nothing a turn later.
        if entry.condition.field != "distance_to_place" or entry not in draft.before.entries
    ]
    names = [_SUPPLIES[field] for field in unfinished if field in _SUPPLIES]
    if any(not fact.bedrooms for fact in state.facts_of("household")):
        names = ["people", *names]
    elif "bedrooms" in names and not state.facts_of("household"):
        names = ["household", *names]
    if any(c.field == "tenure" and c.value == "buy" for c in state.conditions):
        names = ["price" if name == "rent" else name for name in names]
    is_fresh = draft.ledger.state.entries != draft.before.entries or state.facts != draft.before.facts
    yield from (
        name
        for name in names
        if (is_fresh or not state.presented) and name not in state.closed and not _is_known(state, name)
    )


def _worth_asking(draft: Draft, count: int) -> list[str]:
    """Over all topics, the best first."""
    state, searchable = draft.state, draft.listings.market.searchable
    chances = {
        name: chance
        for name, topic in topics().items()
        if (chance := _chance(state, topic)) and name not in state.closed and not _is_known(state, name)
    }
    leads = {
        name: field for name in chances if (field := next((f for f in topics()[name].fields if f in searchable), None))
    }
    narrowing = draft.listings.narrowing(state.conditions, list(dict.fromkeys(leads.values())))
    plenty = min(1, math.log(count) / math.log(_PLENTY))
    patience = (
        0 if Question("topic", _LAST_TOPIC).key in state.asked else _PATIENCE ** max(0, state.turn - _PATIENT_TURNS)
    )
    worth = {
        name: chance
        * plenty
        * (1 if name == _LAST_TOPIC else patience)
        * (narrowing[leads[name]] if name in leads else not topics()[name].fields)
        for name, chance in chances.items()
    }
    # No home is shown unasked before the budget is known, however few are left.
    needed = [name for name in leads if leads[name] in ("rent", "price") and count > offers.PRESENTED]
    # Anything else that was passed over once is let go.
    fresh = [name for name in worth if worth[name] >= _WORTH_ASKING and Question("topic", name).key not in state.asked]
    return sorted(dict.fromkeys([*fresh, *needed]), key=lambda name: -worth[name])


def _chance(state: State, topic: Enquiry) -> float:
    wanted = [entry.condition for entry in state.entries if entry.status != "rejected" and entry.condition.op != "!="]
    known = {name for c in wanted for name in (c.field, f"{c.field}={c.value}")} | {fact.kind for fact in state.facts}
    known |= {"family"} if any((fact.people or 0) > 2 for fact in state.facts) else set()
    known |= {f"asked {name}" for name in (*state.closed, *(key[1] for key in state.asked))}
    return next((chance for name, chance in reversed(topic.given.items()) if name in known), topic.chance)


def _is_known(state: State, name: str) -> bool:
    topic = topics()[name]
    if name in ("household", "people") and any(fact.people for fact in state.facts):
        return True
    considered = state.entries if topic.yes else [*state.having("stated", "confirmed"), *state.pending]
    known = {e.condition.field for e in considered if e.condition.is_complete and e.condition.op != "!="}
    known |= {field for field, value in state.waived if value is None or topic.yes}
    return not known.isdisjoint(topic.fields)
