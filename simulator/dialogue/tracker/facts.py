"""Keeping the facts of the customer's life, and the inferences that follow them."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from rapidfuzz import fuzz

from simulator.conditions import Condition
from simulator.dialogue.acts import Infer, Remark
from simulator.dialogue.draft import Ledger
from simulator.dialogue.events import Dropped, Forgot, Learnt, Noted, Waived
from simulator.dialogue.state import State
from simulator.dialogue.tracker import conditions
from simulator.dialogue.tracker.replacement import WHERE, covers, supersedes, tenure_of
from simulator.domain.facts import Fact
from simulator.domain.fields import fields
from simulator.domain.household import implications
from simulator.understanding.moves import Move, Reply, Tell, Withdraw

_SIZES = ("floor_plan", "floor_area")
#: Words that are this alike, of 100, give the same reason for a spare room.
_ALIKE = 70


def learn(ledger: Ledger, move: Tell, turn: Sequence[Move]) -> Tell:
    """Records the fact, and gives the move with the fact as it is now kept."""
    state, fact = ledger.state, move.fact
    same = state.facts_of(fact.kind)
    if fact.kind == "workplace":
        mapped = [o for o in turn if isinstance(o, Tell) and o.fact.place and ledger.listings.can_search(o.implied[0])]
        if (not fact.place and any(known.place for known in same)) or (mapped and move not in mapped):
            return replace(move, implied=())
        is_one_of_several = sum(isinstance(other, Tell) and other.fact.kind == "workplace" for other in turn) > 1
        outdated = [known for known in same if not known.place or not (move.also or is_one_of_several)]
        ledger.record(*(Forgot(known.id) for known in outdated if known.place != fact.place))
        same = [known for known in same if known.place == fact.place]
    elif fact.kind not in ("household", "income", "date"):
        same = [
            known
            for known in same
            if known.about == fact.about and (fact.kind == "life" or _is_told_again(known, move))
        ]
    if fact.kind == "household" and same and same[0].people:
        if move.also and move.newcomers:
            fact = _resized(same[0], fact, *move.newcomers)
        elif _adds_nobody(fact, same[0]) or (
            move.newcomers and fact.people and fact.people <= same[0].people and not _corrects(state, turn)
        ):
            # To mention some of the family is not to say that the others stay behind.
            fact = same[0]
        if fact.people != same[0].people and fact.bedrooms == same[0].bedrooms:
            ledger.notices.append(Remark("household_now", count=fact.people or 0))
    fact = replace(fact, id=same[0].id if same else _new_id(ledger))
    ledger.record(Learnt(fact))
    return replace(move, fact=fact)


def withdraw(ledger: Ledger, move: Withdraw) -> None:
    """What was only proposed goes with its fact. The customer is asked before anything that they agreed to does."""
    state = ledger.state
    household = next(iter(state.facts_of("household")), None)
    if (
        move.field in _SIZES
        and household
        and household.people
        and move.leavers
        and household.people > move.leavers.people
    ):
        told = Fact("household", move.span, ledger.utterance, household.about, id=household.id)
        smaller = _resized(household, told, -move.leavers.people, -move.leavers.bedrooms)
        if ledger.before.facts_of("household") == [household]:
            ledger.record(Learnt(smaller))
        return
    covered = [entry for entry in state.entries if covers(move.field, move.value, entry.condition)]
    named = [fact for fact in state.facts if covers(move.field, move.value, _about(fact))]
    gone = {fact.id for fact in named or state.grounds(covered) if fact.kind != "household"}
    ledger.record(*map(Forgot, sorted(gone)))
    # What they asked for outright may have rested on the fact too.
    ledger.offers += [
        (e.condition, None)
        for e in covered
        if e.status == "stated" and e.condition.field not in (*_SIZES, "rent", "price")
    ]
    if move.field not in (*_SIZES, "commute", "rent", "price", "available_date") and move.value and not covered:
        ledger.record(Waived(move.field, move.value))
    ledger.notices.append(Remark("i_see"))


def infer(ledger: Ledger, told: Sequence[Tell]) -> None:
    """Works the inferences out again from the facts, and keeps each new one as a proposal."""
    entries = [
        Noted(condition, "proposed", move.fact.utterance, (move.fact.id,))
        for move in told
        for condition in move.implied
        if condition.field not in _SIZES or move.fact.kind == "life"
    ]
    if any((c.field, c.op, c.value) == ("property_type", "=", "house") for c in ledger.state.conditions):
        # A house has all its floors.
        entries = [entry for entry in entries if entry.condition.field != "room_placement"]
    if any(ledger.state.facts_of(kind) != ledger.before.facts_of(kind) for kind in ("household", "room")):
        entries = [*_sizes(ledger.state), *entries]
    # An income suggests a price only to someone who is buying, and then no rent.
    buying = any(
        c.field != "rent" and tenure_of(c) == "buy"
        for c in (*ledger.state.conditions, *(e.condition for e in entries if e.condition.field == "tenure"))
    )
    if {"rent", "price"} <= {entry.condition.field for entry in entries}:
        entries = [entry for entry in entries if entry.condition.field != ("rent" if buying else "price")]
        ledger.record(
            *(Learnt(replace(f, about="price" if buying else "rent")) for f in ledger.state.facts_of("income"))
        )
    for entry in entries:
        if (
            not _joins_what_is_known(ledger, entry)
            and _is_news(ledger, entry)
            and conditions.can_use(ledger, entry.condition)
        ):
            _propose(ledger, entry)
    _drop_groundless(ledger)


def _propose(ledger: Ledger, entry: Noted) -> None:
    state, condition = ledger.state, entry.condition
    searchable = ledger.listings.can_search(condition)
    is_spare_room = condition.field == "floor_plan" and not state.facts_of("household")
    # A household's floor area only ranks homes: the bedrooms are what people have a view on.
    asks = (searchable or is_spare_room) and not entry.set_aside
    outdated = tuple(old.condition for old in _groundless(state) if old.condition.field == condition.field)
    conditions.propose(ledger, replace(entry, set_aside=not asks, instead_of=outdated))
    if condition.is_complete and not searchable and condition.field not in _SIZES:
        ledger.notices += [Infer((condition,), state.grounds([entry])), Remark("not_listed", conditions=(condition,))]


def _joins_what_is_known(ledger: Ledger, entry: Noted) -> bool:
    """A fact may be one more reason for a condition, or the place that a stated commute lacked."""
    new = entry.condition
    for old in ledger.state.having("stated", "confirmed", "proposed"):
        known = old.condition
        if known.field == new.field == "commute" and new.place and not known.place and old.status == "stated":
            if conditions.can_use(ledger, known.but(place=new.place)):
                conditions.hold(
                    ledger, [replace(old, condition=known.but(place=new.place), facts=entry.facts)], "stated"
                )
            return True
        if known.meaning == new.meaning or (known.field == new.field == "commute" and known.place == new.place):
            if not {*entry.facts} <= {*old.facts}:
                ledger.record(replace(old, facts=(*(fact.id for fact in ledger.state.grounds([old])), *entry.facts)))
            return True
    return False


def _is_news(ledger: Ledger, entry: Noted) -> bool:
    state, condition = ledger.state, entry.condition
    field = fields().get(condition.field)
    refused = (known := state.entry(condition)) is not None and {*entry.facts} <= {*known.facts}
    if field is None or refused or {(condition.field, None), (condition.field, condition.value)} & state.waived:
        return False
    if field.kind == "feature" and any(
        (c.field, c.op, c.value) == (condition.field, "=", condition.value) for c in state.conditions
    ):
        return False
    if tenure_of(condition) and {tenure_of(held) for held in state.conditions} - {None, tenure_of(condition)}:
        return False
    is_near = any(held.field == "distance_to_place" and held.value == condition.place for held in state.conditions)
    if (condition.place and is_near) or (
        condition.field == "tenure" and tenure_of(condition) in map(tenure_of, state.conditions)
    ):
        return False
    is_for_tenants = condition.field in ("contract_term", "target_demographic") or condition.value == "no_guarantor"
    if is_for_tenants and "buy" in map(tenure_of, state.conditions):
        return False
    if condition.value is None:
        needs_a_figure = field.kind != "feature" and condition.field not in (*WHERE, "railway_line")
        rivals = _SIZES if condition.field in _SIZES else (condition.field,)
        return needs_a_figure and not any(held.field in rivals for held in state.conditions)
    stated = [
        old.condition
        for old in state.having("stated")
        if any(supersedes(condition.but(strength=strength), old.condition) for strength in ("must", "nice"))
        and old.condition.value is not None
    ]
    if condition.field == "floor_area":
        stated += [old.condition for old in state.having("stated") if old.condition.field == "floor_plan"]
    # The customer's own figure outranks an inference, unless more people have joined than it has room for.
    grew = (
        condition.field == "floor_plan"
        and ledger.before.facts_of("household") not in ([], state.facts_of("household"))
        and not any(c not in ledger.before.conditions for c in stated)
    )
    return not stated or (grew and all(float(str(old.value)) < float(condition.value) for old in stated))


def _sizes(state: State) -> Iterator[Noted]:
    """The bedrooms and the floor area that the household and its spare rooms call for."""
    household, rooms = next(iter(state.facts_of("household")), None), state.facts_of("room")[:2]
    if not (grounds := [*filter(None, [household]), *rooms]):
        return
    first, ids = grounds[0], tuple(fact.id for fact in grounds)
    bare = Condition("floor_plan", implicit=True, evidence=(first.span,))
    yield Noted(bare.but(value=first.bedrooms and first.bedrooms + len(rooms)), "proposed", first.utterance, ids)
    if first.people:
        area = implications().household.area_for(first.people + len(rooms))
        yield Noted(bare.but(field="floor_area", op=">=", value=area), "proposed", first.utterance, ids, set_aside=True)


def _groundless(state: State) -> list[Noted]:
    return [
        entry for entry in state.entries if entry.facts and entry.status != "rejected" and not state.grounds([entry])
    ]


def _drop_groundless(ledger: Ledger) -> None:
    replaced = {condition for entry in ledger.state.pending for condition in entry.instead_of}
    already = {entry.condition for entry in _groundless(ledger.before)}
    for entry in _groundless(ledger.state):
        if entry.status == "proposed":
            ledger.record(Dropped(entry.condition))
        elif entry.condition not in ledger.before.conditions:
            # They have just asked for it, whatever has become of the fact.
            ledger.record(replace(entry, facts=()))
        elif entry.condition not in already:
            ledger.offers.append((entry.condition, None))
    ledger.offers = [change for change in dict.fromkeys(ledger.offers) if change[0] not in replaced]


def _is_told_again(known: Fact, move: Tell) -> bool:
    before, now = known.span.text, move.fact.span.text
    return before == now or (known.kind == "room" and not move.also and fuzz.ratio(before, now) >= _ALIKE)


def _adds_nobody(told: Fact, known: Fact) -> bool:
    return not told.people and (told.bedrooms or 0) <= (known.bedrooms or 0)


def _corrects(state: State, turn: Sequence[Move]) -> bool:
    is_in_question = state.question and any(item.field == "floor_plan" for item in state.question.conditions)
    return bool(is_in_question) and not any(isinstance(move, Reply) and move.yes for move in turn)


def _resized(known: Fact, told: Fact, people: int, bedrooms: int) -> Fact:
    assert known.people
    return replace(
        told,
        people=known.people + people,
        bedrooms=max(1, (known.bedrooms or 1) + bedrooms),
        earlier=(*known.earlier, known.span.text)[-3:],
    )


def _about(fact: Fact) -> Condition:
    field, _, value = fact.about.partition("=")
    return Condition(field, value=value or None, place=fact.place)


def _new_id(ledger: Ledger) -> int:
    """Never that of a fact which something still points at."""
    state = ledger.state
    used = [
        *(fact.id for fact in (*state.facts, *ledger.before.facts)),
        *(id_ for entry in state.entries for id_ in entry.facts),
    ]
    return 1 + max(used, default=0)
