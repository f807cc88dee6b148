"""Keeping the search: what is stated, what replaces what, and what is let go."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from simulator.conditions import Condition
from simulator.dialogue.acts import Remark
from simulator.dialogue.draft import Ledger
from simulator.dialogue.events import Dropped, Noted, Status, ToCheck, Waived
from simulator.dialogue.listing_facts import workplaces_of_another
from simulator.dialogue.tracker.context.setting import phrase_of
from simulator.dialogue.tracker.replacement import WHERE, covers, supersedes, tenure_of
from simulator.domain.fields import asks_for_more, fields
from simulator.domain.places import place_key
from simulator.language.quantities import layouts, quantities
from simulator.understanding.moves import Drop, Locate, Move, Shift, Tell, Unsearchable, Want
from simulator.understanding.values.place_names import is_the_city
from simulator.understanding.values.references import is_on_foot
from simulator.understanding.values.stating import names_all

#: Below these scores nothing is taken off unasked, and a wish for a feature is put back as a question.
_SURE, _SURE_OF_A_FEATURE = 0.6, 0.7
_MAYBE_A_DROP = 0.1
_BOTH = re.compile(r"\w and\b[^.]*\b(?:must|has to)\b(?![^.]*\bor\b)|\bboth\b|かつ|両方", re.IGNORECASE)
_ONLY = re.compile(r"\bonly\b|だけ|のみ", re.IGNORECASE)
_A_SIDE = re.compile(r"\b(?:east|west|north|south)|[東西南北](?:側|の方|のほう)", re.IGNORECASE)


def want(ledger: Ledger, move: Want, turn: Sequence[Move] = ()) -> None:
    """Takes what the customer asked for straight into the search."""
    if any(c.value is None and c.field in fields() and fields()[c.field].kind == "feature" for c in move.conditions):
        # Something of that kind which is none of the values that listings have.
        pass_on(ledger, move)
        return
    if all(c.field == "area" for c in move.conditions) and _names_a_side(move):
        pass_on(ledger, move)
        return
    if move.conditions[0].field == "contract_term" and "buy" in map(tenure_of, ledger.state.conditions):
        # A buyer has no lease.
        return
    wanted = [
        found for said in move.conditions for found in _completed(ledger, said, move, turn) if can_use(ledger, found)
    ]
    if swaps := _budget_swaps(ledger, wanted, turn):
        ledger.offers += swaps
        return
    entries = [Noted(condition, "stated", ledger.utterance) for condition in _regrouped(ledger, wanted, move)]
    # A figure or a place that was named speaks for itself.
    if move.score < _SURE_OF_A_FEATURE and all(
        c.value in fields()[c.field].values and not c.group and c.op == "=" for c in wanted
    ):
        settled = {(c.field, c.value) for c in ledger.state.conditions} | {
            ("tenure", tenure_of(c)) for c in ledger.state.conditions
        }
        for entry in (
            e
            for e in entries
            if not ledger.state.entry(e.condition) and (e.condition.field, e.condition.value) not in settled
        ):
            propose(ledger, entry)
    elif entries and all((e.condition.meaning, e.condition.group) in _held(ledger) for e in entries):
        before = {condition.meaning for condition in ledger.before.conditions}
        known = tuple(e.condition for e in entries if e.condition.meaning in before and e.condition.is_complete)
        if known and move.contrary >= _MAYBE_A_DROP:
            # People seldom ask for what they already have.
            ledger.offers += [
                (held, None) for held in ledger.state.conditions if held.meaning in {c.meaning for c in known}
            ]
        elif known:
            ledger.notices.append(Remark("known", conditions=known))
    else:
        hold(ledger, entries, "stated")
        if unsearchable := tuple(c for c in wanted if c.is_complete and not ledger.listings.can_search(c)):
            ledger.notices.append(Remark("not_listed", conditions=unsearchable))


def propose(ledger: Ledger, entry: Noted) -> None:
    """Keeps it to be asked about, in place of any proposal that it contradicts."""
    rivals = [old for old in ledger.state.having("proposed") if supersedes(entry.condition, old.condition)]
    ledger.record(*(Dropped(old.condition) for old in rivals), replace(entry, status="proposed"))


def state(ledger: Ledger, *conditions: Condition) -> None:
    """Holds conditions that the agent has worked out from the customer's request."""
    hold(
        ledger, [Noted(condition.but(implicit=False), "stated", ledger.utterance) for condition in conditions], "stated"
    )


def hold(ledger: Ledger, entries: Sequence[Noted], status: Status) -> None:
    """Makes the entries narrow the search, in place of those that they supersede."""
    for entry in entries:
        new = entry.condition
        for old in ledger.state.having("stated", "confirmed", "proposed"):
            is_alternative = new.group is not None and new.group == old.condition.group
            if (supersedes(new, old.condition) and not is_alternative) or old.condition in entry.instead_of:
                ledger.record(replace(old, status="rejected") if old.status == "proposed" else Dropped(old.condition))
            elif new.field in WHERE and new.op == "=" and _walks_elsewhere(old.condition, entries):
                ledger.record(Dropped(old.condition), replace(old, condition=old.condition.but(place=None)))
        ledger.record(replace(entry, status=status, set_aside=False, instead_of=()))


def drop(ledger: Ledger, move: Drop, others: Sequence[Want | Shift | Locate] = ()) -> None:
    """Lets go of what the customer waved away, and does not bring it up again."""
    covered = [
        e for e in ledger.state.having("stated", "confirmed", "proposed") if covers(move.field, move.value, e.condition)
    ]
    if move.value and move.field in WHERE and not covered:
        # "Take Minato off" may mean the commute to it.
        covered = [entry for entry in ledger.state.having("stated", "confirmed") if entry.condition.place == move.value]
    named = [
        e
        for e in covered
        if fields()[e.condition.field].kind == "feature" and not fields()[e.condition.field].exclusive
    ]
    if move.value is None and len(named) > 1 and not names_all(move.span.text):
        # Only one of them may be meant, so the customer is asked.
        move = replace(move, score=0)
    rooms = _rooms_named(move.span.text) if move.field == "floor_plan" else 0
    if fewer := [e.condition for e in covered if isinstance(e.condition.value, int) and e.condition.value < rooms]:
        # "I don't need three bedrooms" leaves a wish for two as it is.
        ledger.notices.append(Remark("known", conditions=tuple(fewer)))
        return
    restated = [
        c for other in others if isinstance(other, Want) for c in other.conditions if covers(move.field, None, c)
    ]
    if restated and not (move.value and not move.value.isdigit()):
        # "Not that size, two bedrooms": the new wish replaces what it contradicts, and the rest stays.
        covered = [entry for entry in covered if any(supersedes(new, entry.condition) for new in restated)]
    for entry in covered:
        if entry.status != "proposed" and move.score < _SURE:
            ledger.offers.append((entry.condition, None))
        else:
            let_go(ledger, entry)
    if not restated or move.value:
        ledger.record(Waived(move.field, None if move.value and move.value.isdigit() else move.value))
    if not covered and not restated:
        ledger.notices.append(Remark("no_problem"))


def let_go(ledger: Ledger, entry: Noted) -> None:
    ledger.record(Dropped(entry.condition) if entry.status == "stated" else replace(entry, status="rejected"))


def pass_on(ledger: Ledger, move: Unsearchable | Want) -> None:
    words = move.span.text
    if not any(
        words in check.question or check.question in words
        for check in ledger.state.to_check[len(ledger.before.to_check) :]
    ):
        ledger.record(ToCheck(None, words))
        ledger.notices.append(Remark("cannot_search" if move.score else "noted_for_staff", words))


def note_what_is_narrower(ledger: Ledger, moves: Sequence[Move]) -> None:
    """A wish may ask more than a listing says, and so may telling of a pet again once homes are shown."""
    is_known = bool(ledger.before.presented and ledger.before.facts_of("pet"))
    for move in moves:
        is_again = isinstance(move, Tell) and move.fact.kind == "pet" and is_known
        wished = (
            move.conditions if isinstance(move, Want) else move.implied if isinstance(move, Tell) and is_again else ()
        )
        # Where an age comes with it, that is the narrower thing.
        wished = () if any(c.field == "building_age" for c in wished) else wished
        # In "140k including parking", the budget's words hold what is asked of the parking.
        around = (m.span for m in moves if isinstance(m, Want) and m.span.start <= move.span.start < m.span.end)
        words = max((move.span, *around), key=lambda span: len(span.text)).text
        for said in [c for c in wished if c.op == "=" and asks_for_more(c.field, c.value, words)][:1]:
            ledger.record(ToCheck(None, words))
            ledger.notices.append(Remark("which_pets") if said.value == "pets" else Remark("narrower", words))


def drop_foreign_budgets(ledger: Ledger) -> None:
    """A budget in another currency than the listings' would filter nothing."""
    for entry in ledger.state.entries:
        if entry.condition.currency not in (None, ledger.listings.market.currency):
            ledger.record(Dropped(entry.condition))
            if entry.status in ("stated", "confirmed"):
                can_use(ledger, entry.condition)


def can_use(ledger: Ledger, condition: Condition) -> bool:
    """Leaves a notice where the listings know neither the place nor the currency."""
    listings, field = ledger.listings, fields().get(condition.field)
    if (tenure := tenure_of(condition)) and not listings.count([Condition("tenure", value=tenure)]):
        ledger.notices.append(Remark(f"none_to_{tenure}"))
        return False
    if field is None or not condition.is_complete or listings.can_search(condition):
        return field is not None
    name = str(condition.place or condition.value)
    if condition.currency not in (None, listings.market.currency):
        ledger.notices.append(Remark("other_currency", listings.market.currency))
        ledger.follow_ups.append(condition.field)
    elif condition.field == "commute" and "commute" not in listings.market.searchable:
        ledger.notices.append(Remark("unknown_commute", name))
    elif condition.field in ("commute", "distance_to_place"):
        ledger.notices.append(Remark("unmapped", name))
        if condition.op != "!=":
            ledger.follow_ups.append("workplace" if condition.place else "near")
    elif field.kind == "place" and condition.value not in field.values and listings.market.places.places:
        ledger.notices.append(Remark("unknown_place" if condition.op == "=" else "none_there", name))
    else:
        return True
    return False


def _budget_swaps(
    ledger: Ledger, wanted: Sequence[Condition], turn: Sequence[Move]
) -> list[tuple[Condition, Condition | None]]:
    """A sum alone makes no buyer of a renter, or the reverse, so the customer is asked."""
    if any(isinstance(move, Want) and move.conditions[0].field == "tenure" for move in turn):
        return []
    held = [c for c in ledger.state.conditions if c.field in ("rent", "price") and c.value]
    sums = [new for new in wanted if new.field in ("rent", "price") and new.value]
    return [(old, new) for old in held[:1] for new in sums[-1:] if old.field != new.field]


def _names_a_side(move: Want) -> bool:
    """As "east Tokyo" and "west of Mitaka" do, which no listing says."""
    is_nowhere = all(c.value is None or is_the_city(str(c.value)) for c in move.conditions)
    side = _A_SIDE.search(move.span.text)
    return bool(side and (is_nowhere or move.span.text[side.end() :].startswith(" of ")))


def _rooms_named(words: str) -> float:
    counts = [found.low for found in quantities(words) if found.unit == "bedrooms"]
    return min([*counts, *(layout.bedrooms for layout in layouts(words))], default=0)


def _is_a_feature(condition: Condition) -> bool:
    return fields()[condition.field].kind == "feature"


def _spares_the_stairs(condition: Condition) -> bool:
    """Any one of these does, so nobody needs two."""
    return condition.op == "=" and condition.value in ("elevator", "ground_floor", "single_storey")


def _held(ledger: Ledger) -> set[tuple[object, ...]]:
    return {(condition.meaning, condition.group) for condition in ledger.state.conditions}


def _walks_elsewhere(old: Condition, entries: Sequence[Noted]) -> bool:
    return old.field == "station_walk" and old.place not in (None, *(entry.condition.value for entry in entries))


def _completed(ledger: Ledger, condition: Condition, move: Want, turn: Sequence[Move]) -> list[Condition]:
    """A condition is often given in halves: the workplace in one breath and the minutes in another."""
    # "Price matters most" is said of a rent too.
    alike = ("rent", "price") if condition.field == "price" and condition.value is None else (condition.field,)
    known = [c for c in ledger.state.conditions if c.field in alike]
    is_a_journey = condition.field == "commute" or (condition.field, condition.value) == ("distance_to_place", None)
    if is_a_journey and is_on_foot(move.span.text + _next_word(ledger.utterance, move)):
        places = [condition.place] if condition.place else _workplaces(ledger, move, turn)
        if near := [condition.but(field="distance_to_place", op="=", value=place, place=None) for place in places]:
            return near
    if condition.field == "commute" and condition.place is None:
        return [condition.but(place=place) for place in _workplaces(ledger, move, turn)] or [condition]
    if move.each and isinstance(share := condition.value or (condition.field == "floor_plan" or None), int | float):
        people = next((fact.people for fact in ledger.state.facts_of("household")), None) or 2
        condition = condition.but(value=share * people)
    if condition.field == "floor_plan" and condition.value is None and known and "LDK" in move.span.text.upper():
        return [c.but(op=">=", layout=f"{c.value}LDK", implicit=False) for c in known[:1] if c.value]
    ceiling = next((c for c in known if (c.op, c.strength) == ("<=", "must") and c.currency), None)
    if ceiling and isinstance(ceiling.value, int | float) and condition.op == "<=":
        if condition.value is None:
            return [ceiling.but(with_fees=True)] if condition.with_fees else [ceiling]
        # A wish above the ceiling could rank nothing, so it is the new ceiling.
        is_higher = isinstance(condition.value, int | float) and condition.value > ceiling.value
        condition = condition.but(with_fees=condition.with_fees or ceiling.with_fees)
        return [condition.but(strength="must") if is_higher else condition]
    return known[:1] if condition.value is None and known else [condition]


def _next_word(utterance: str, move: Want) -> str:
    """The model may stop short of it in "15 min by bike"."""
    found = re.match(r" (?:by |on )?(?:bike|bicycle|foot)", utterance[move.span.end :])
    return found[0] if found else ""


def _workplaces(ledger: Ledger, move: Want, turn: Sequence[Move]) -> list[str]:
    """Those that some minutes are for: the one named beside them where each has its own, and else all."""
    told = [other for other in turn if isinstance(other, Tell) and other.fact.place]
    limits = [other for other in turn if isinstance(other, Want) and other.conditions[0].field == "commute"]
    if len(told) == len(limits) > 1 and move in limits:
        told = [told[limits.index(move)]]
    asked = [c.place for c in ledger.before.question.conditions if c.place] if ledger.before.question else []
    asked = [*workplaces_of_another(ledger.state, phrase_of(ledger, move))] or asked
    held = [c.place for c in ledger.state.conditions if c.field == "commute"]
    known = [fact.place for fact in ledger.state.facts_of("workplace")]
    hinted = [c for other in turn if isinstance(other, Tell) for c in other.implied]
    visited = [str(c.value) for c in hinted if c.field == "distance_to_place" and c.value]
    near = [
        str(e.condition.value)
        for e in ledger.state.entries
        if e.condition.field == "distance_to_place" and e.condition.value
    ]
    known = [
        place for place in known if place and ledger.listings.can_search(Condition("commute", "<=", 1, place=place))
    ]
    return list(
        dict.fromkeys(filter(None, [o.fact.place for o in told] or visited or asked or held + known or near[-1:]))
    )


def _regrouped(ledger: Ledger, conditions: Sequence[Condition], move: Want) -> list[Condition]:
    """Numbers the group apart from earlier ones. "Koenji too" joins the places that are already wanted."""
    held = ledger.state.conditions
    first = next(iter(conditions), None)
    joins = (
        (move.also or move.instead)
        and first
        and first.op == "="
        and first.field in (*WHERE, "railway_line", "floor_plan", "property_type")
    )
    earlier = [
        c for c in held if joins and first and c.op == "=" and c.field in (*WHERE, first.field) and supersedes(first, c)
    ]
    asked = ledger.before.question.conditions if ledger.before.question else ()
    if move.instead and len(asked) == 1 and (_is_a_feature(asked[0]) or asked[0].field == move.conditions[0].field):
        # "Yes, or the ground floor would do": either meets the need.
        earlier = [condition for condition in held if condition.meaning == asked[0].meaning]
    if first and _spares_the_stairs(first) and first.strength == "must" and not _BOTH.search(ledger.utterance):
        earlier = [c for c in held if _spares_the_stairs(c) and c.strength == "must" and c.meaning != first.meaning]
        if len(conditions) == 1 and not move.instead and (ledger.before.presented or _ONLY.search(ledger.utterance)):
            # They have seen what the alternatives bring, and want this one.
            earlier = []
    if not earlier and not any(condition.group for condition in conditions):
        return list(conditions)
    group = 1 + max((condition.group or 0 for condition in held), default=0)
    return list(
        {
            (c.field in WHERE or c.field, c.op, place_key(str(c.value)), c.layout, c.place): c.but(group=group)
            for c in (*earlier, *conditions)
        }.values()
    )
