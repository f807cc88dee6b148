"""Taking the customer's turn as an answer to a question about the search."""

from collections.abc import Sequence

from msgspec.structs import replace

from simulator.conditions import Condition
from simulator.dialogue.acts import Remark
from simulator.dialogue.draft import Ledger
from simulator.dialogue.events import Closed, Declined, Dropped, Noted, Question, Restarted
from simulator.dialogue.state import State
from simulator.dialogue.topics import topics
from simulator.dialogue.tracker import conditions
from simulator.dialogue.tracker.replacement import WHERE, covers, supersedes
from simulator.understanding.moves import Drop, Locate, Move, Point, Reply, Request, Shift, Tell, Want, Withdraw
from simulator.understanding.values.references import is_on_foot
from simulator.understanding.values.stating import adds_to_it, agrees_to_the_commute, is_only_a_preference

#: No home without one of these could do, so it is asked about again.
_VITAL = ("pets", "step_free", "elevator", "ground_floor", "instruments", "room_share", "no_guarantor")


def settle(ledger: Ledger, moves: Sequence[Move]) -> bool:
    """Whether the turn answers the open question. Questions about homes are the policy's to settle."""
    question = ledger.state.question
    yes = next((move.yes for move in moves if isinstance(move, Reply)), None)
    match question and question.kind:
        case "proposal" if question:
            return _proposal(ledger, question, moves, yes)
        case "change" if question:
            return _change(ledger, question, moves, yes)
        case "topic" if question:
            return _topic(ledger, question, moves, yes)
        case "restart" if yes is not None:
            if yes:
                ledger.record(Restarted())
            else:
                ledger.notices.append(Remark("no_problem"))
            return True
    return False


def is_verdict(before: State, move: Move, turn: Sequence[Move]) -> bool:
    """Whether the move only spoke of the items of a proposal, so that nothing of it is left to serve."""
    if not before.question or before.question.kind != "proposal":
        return False
    return isinstance(move, Point) or any(_names(move, item, turn) for item in before.question.conditions)


def _names(move: Move, item: Condition, turn: Sequence[Move]) -> bool:
    if not isinstance(move, Want) or len(move.conditions) > 1 or move.each or _goes_on_foot(move):
        return False
    said = move.conditions[0]
    if said.field in WHERE and said.op == "=" and item.place:
        # "No, in Kamata itself" wants the place, and not the commute to it.
        return said.value == item.place and not any(isinstance(other, Reply) and not other.yes for other in turn)
    agrees = said.value in (None, item.value) and said.op == item.op and not said.layout and not said.with_fees
    return said.field == item.field and agrees and said.place in (None, item.place)


def _goes_on_foot(want: Want) -> bool:
    return want.conditions[0].field == "commute" and is_on_foot(want.span.text)


def _proposal(ledger: Ledger, question: Question, moves: Sequence[Move], yes: bool | None) -> bool:
    """Each item gets its own verdict. A bare yes or no is for the items that the turn does not speak of."""
    items = [
        entry for item in question.conditions if (entry := ledger.state.entry(item)) and entry.status == "proposed"
    ]
    picked = {
        entry.condition: not move.refused
        # "The rest" comes first, so that whatever is picked by name overrules it.
        for move in sorted((m for m in moves if isinstance(m, Point)), key=lambda m: not m.pointers[0].several)
        for pointer in move.pointers
        for number, entry in enumerate(items, 1)
        if pointer.several in ("all", "both", "others") or pointer.position in (number, number - len(items) - 1)
    }
    accepted, stated, unspoken = list[Noted](), list[Noted](), list[Noted]()
    for entry in items:
        item = entry.condition
        if yes is False and len(items) == 1 and item.currency and any(_names(move, item, moves) for move in moves):
            # They say the figure back in order to deny it.
            ledger.record(replace(entry, status="rejected"))
        elif named := next((move for move in moves if isinstance(move, Want) and _names(move, item, moves)), None):
            ledger.record(Dropped(item))
            said = named.conditions[0]
            # A figure that they have said themselves is theirs, whatever becomes of the fact.
            (stated if isinstance(said.value, int) else accepted).append(
                replace(entry, condition=item if item.value == "pets" else item.but(strength=said.strength))
            )
        elif any(_would_do_as_well(move, item, agreed=bool(yes)) for move in moves) or (
            (picked.get(item) or (item.field == "commute" and agrees_to_the_commute(ledger.utterance)))
            and not any(_refuses(move, item) or _overrules(move, item) for move in moves)
        ):
            accepted.append(entry)
        # To pick some items out is to leave the others.
        elif any(picked.values()) or item in picked or any(_refuses(move, item) for move in moves):
            ledger.record(replace(entry, status="rejected"))
        elif not any(_overrules(move, item) for move in moves):
            unspoken.append(entry)
        elif any(
            isinstance(move, Want) and ledger.state.entry(move.conditions[0])
            for move in moves
            if _overrules(move, item)
        ):
            # They stand by what they had asked for.
            ledger.record(replace(entry, status="rejected"))
    is_corrected = yes is False and any(_overrules(move, entry.condition) for move in moves for entry in items)
    is_lukewarm = is_only_a_preference(ledger.utterance) and not any(isinstance(move, Want) for move in moves)
    if yes and is_lukewarm and len(unspoken) == 1:
        ledger.record(Dropped(unspoken[0].condition))
        accepted.append(replace(unspoken[0], condition=unspoken[0].condition.but(strength="nice")))
    elif yes:
        accepted += unspoken
    elif yes is False and unspoken == items:
        ledger.record(*(replace(entry, status="rejected") for entry in items))
        if not any(isinstance(move, Want | Tell) for move in moves):
            ledger.notices.append(Remark("rejected"))
    elif any(isinstance(move, Request) and move.act == "unsure" for move in moves):
        ledger.record(*(replace(entry, set_aside=True) for entry in unspoken))
        ledger.notices.append(Remark("set_aside"))
    elif yes is False and len(accepted + stated + unspoken) == len(items):
        # "No, only the lift" leaves the others.
        ledger.record(*(replace(entry, status="rejected") for entry in unspoken))
    elif is_corrected or (unspoken != items and any(_is_worth_asking_again(entry.condition) for entry in unspoken)):
        # They have spoken of only some items, so the rest is still to be asked.
        pass
    elif any(isinstance(move, Want | Tell | Drop | Shift | Locate | Point) for move in moves):
        # They have moved on. Asking again would nag, so what is left ranks homes without narrowing them.
        ledger.record(*(replace(entry, set_aside=True) for entry in unspoken if entry.condition.value not in _VITAL))
    conditions.hold(ledger, accepted, "confirmed")
    conditions.hold(ledger, stated, "stated")
    if not accepted and len(ledger.state.having("rejected")) > len(ledger.before.having("rejected")):
        ledger.notices.append(Remark("no_problem"))
    return yes is not None or unspoken != items


def _is_worth_asking_again(item: Condition) -> bool:
    """Whether a home that lacked it might be of no use to them."""
    if item.field == "floor_plan":
        return item.value != 1
    return item.field in ("commute", "distance_to_place") or item.value in _VITAL


def _would_do_as_well(move: Move, item: Condition, *, agreed: bool) -> bool:
    """ "A studio is fine" does not rule one bedroom out."""
    if not (
        isinstance(move, Want)
        and (move.also or move.instead)
        and move.conditions[0].field == item.field == "floor_plan"
    ):
        return False
    if item.value != 1 and not (agreed and move.instead):
        return False
    return all(c.op == "=" and float(str(c.value or 0)) < float(str(item.value or 0)) for c in move.conditions)


def _refuses(move: Move, item: Condition) -> bool:
    return isinstance(move, Drop | Withdraw) and covers(
        move.field, None if move.field == "room_placement" else move.value, item
    )


def _overrules(move: Move, item: Condition) -> bool:
    """Whether the move gives another figure for the item: "no, two", or "yes, but 30 minutes"."""
    match move:
        case Want() if _goes_on_foot(move):
            return item.field == "commute"
        case Want():
            return any(supersedes(c.but(place=c.place or item.place, strength="must"), item) for c in move.conditions)
        case Tell():
            return not move.also and any(c.is_complete and supersedes(c, item) for c in move.implied)
        case Shift():
            return move.field == item.field
    return False


def _change(ledger: Ledger, question: Question, moves: Sequence[Move], yes: bool | None) -> bool:
    spoken_of = [c.field for move in moves if isinstance(move, Want) for c in move.conditions]
    spoken_of += [move.field for move in moves if isinstance(move, Drop | Shift)]
    changes = [(old, new) for old, new in question.changes if not any(covers(field, None, old) for field in spoken_of)]
    # "No, drop the parking instead" is no yes, whatever it sounded like.
    loosens_another = any(isinstance(move, Drop | Shift) for move in moves) and changes == [*question.changes]
    wished = {c.meaning for move in moves if isinstance(move, Want) for c in move.conditions}
    insisted = any(old.meaning in wished for old, _ in question.changes)
    if yes and (not loosens_another or adds_to_it(ledger.utterance)):
        for old, new in changes:
            if entry := ledger.state.entry(old):
                ledger.record(Dropped(entry.condition))
                conditions.hold(
                    ledger, [Noted(new.but(implicit=False), "stated", facts=entry.facts)] if new else [], "stated"
                )
    elif yes is False or insisted:
        # What they have spoken of, but left as it was, is not to be offered again either.
        loosened = [move.field for move in moves if isinstance(move, Drop)]
        ledger.record(Declined(tuple(old for old, _ in question.changes if old.field not in loosened)))
        if not spoken_of:
            ledger.notices.append(Remark("unchanged"))
    return yes is not None or bool(spoken_of)


def _topic(ledger: Ledger, question: Question, moves: Sequence[Move], yes: bool | None) -> bool:
    assert question.topic
    topic = topics()[question.topic]
    informs = any(isinstance(move, Want | Tell | Shift | Locate) for move in moves)
    waves = any(isinstance(move, Drop | Withdraw) and move.field in topic.fields for move in moves)
    acts = {move.act for move in moves if isinstance(move, Request)}
    if (
        topic.yes
        and yes
        and not waves
        and not any(isinstance(m, Want) and m.conditions[0].field in topic.fields for m in moves)
    ):
        field, _, value = topic.yes.partition("=")
        conditions.state(ledger, Condition(field, value=value))
    elif waves or "unsure" in acts or (yes is False and not informs):
        ledger.record(Closed(question.topic))
        ledger.notices.append(Remark("no_problem"))
    elif (
        any(isinstance(m, Want) and m.conditions[0].field in topic.fields[:1] for m in moves)
        and question.topic
        in (
            "date",
            "size",
            "age",
            "walk",
        )
    ) or (not topic.fields and (informs or not (acts - {"smalltalk", "thanks", "show"} or yes))):
        ledger.record(Closed(question.topic))
    else:
        return False
    return True
