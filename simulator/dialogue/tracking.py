"""Keeping track of conditions: what is stated, what is inferred, what replaces what, and what is let go."""

from collections.abc import Sequence

from msgspec.structs import replace

from simulator.conditions import Condition
from simulator.dialogue import leading
from simulator.dialogue.draft import Draft
from simulator.dialogue.events import Dropped, Noted, Status, Waived
from simulator.dialogue.superseding import WHERE, supersedes, tenure_of
from simulator.dialogue.wording import clarifying
from simulator.domain.fields import fields
from simulator.domain.household import implications
from simulator.language import formats
from simulator.language.text import printable
from simulator.understanding.reading import Topic

_SIZE = ("floor_plan", "floor_area")


def release(draft: Draft, topics: Sequence[Topic]) -> None:
    """Drops what the customer waved away, and does not bring it up again."""
    dropped = []
    for topic in topics:
        for entry in draft.state.having("stated", "confirmed", "proposed"):
            if covers(topic, entry.condition):
                dropped += [entry.condition] * (entry.status != "proposed")
                draft.record(
                    Dropped(entry.condition) if entry.status == "stated" else replace(entry, status="rejected")
                )
        draft.record(Waived(topic.field, topic.value))
    draft.tell_conditions("dropped", dropped)
    if topics and not draft.has_spoken:
        draft.tell("no_problem")


def covers(topic: Topic, condition: Condition) -> bool:
    same_field = topic.field == condition.field or {topic.field, condition.field} <= {*WHERE}
    named = topic.value is not None and not topic.value.isdigit()
    return same_field and (not named or topic.value in (condition.value, condition.place))


def state(draft: Draft, conditions: Sequence[Condition]) -> None:
    """Takes what the customer asked for straight into the search."""
    before = draft.state.conditions
    usable = _regrouped(draft, [c for said in conditions for c in _completed(draft, said) if _can_use(draft, c)])
    fresh = [
        condition
        for condition in usable
        if (condition.meaning, condition.group) not in {(c.meaning, c.group) for c in before}
    ]
    hold(draft, [Noted(condition, "stated", draft.chunk.customer) for condition in usable], "stated")
    searchable = [c for c in fresh if c.value is None or draft.listings.can_search(c) or _lacks_place(c)]
    draft.tell_conditions("noted", [c for c in searchable if c.value is not None or c.field in ("rent", "floor_area")])
    draft.tell_conditions("must_check_these", [condition for condition in fresh if condition not in searchable])
    # A move from renting to buying, or back, undoes more than the customer may expect.
    draft.tell_conditions(
        "dropped", [c for c in before if tenure_of(c) not in (None, *map(tenure_of, draft.state.conditions))]
    )
    if usable and not draft.has_spoken:
        draft.tell("no_problem" if fresh else "known")


def hold(draft: Draft, entries: Sequence[Noted], status: Status) -> None:
    """Makes the entries narrow the search, in place of those that they supersede."""
    for old in draft.state.entries:
        if old.status != "rejected" and any(supersedes(new.condition, old.condition) for new in entries):
            draft.record(replace(old, status="rejected") if old.status == "proposed" else Dropped(old.condition))
    draft.record(*(replace(entry, status=status) for entry in entries))


def infer(draft: Draft, inferred: Sequence[Noted]) -> None:
    """Keeps each new inference as a proposal, for the agent to ask about."""
    entries = [entry for entry in _with_household(draft, inferred) if _is_news(draft, entry)]
    uncounted = [entry for entry in entries if entry.condition.field in _SIZE and entry.condition.value is None]
    asked_who = draft.before.question is not None and draft.before.question.topic == "household"
    # "My family" is a household of unknown size, not a wish for a spare room.
    if (
        len(uncounted) == 2 or (asked_who and uncounted and uncounted == entries)
    ) and "people" not in draft.state.asked:
        entries = [entry for entry in entries if entry not in uncounted]
        if not entries:
            leading.ask_topic(draft, "people")
    # An income suggests a rent. It suggests a price as well only to someone who is known to be buying.
    entries = [e for e in entries if e.condition.field != "price" or all(o.condition.field != "rent" for o in entries)]
    entries = [entry for entry in entries if _can_use(draft, entry.condition)]
    unsearchable = [entry for entry in entries if not _can_ask_about(draft, entry.condition)]
    for old in draft.state.pending:
        if any(supersedes(new.condition, old.condition) for new in entries):
            draft.record(Dropped(old.condition))
    draft.record(*(replace(entry, set_aside=entry in unsearchable) for entry in entries))
    if mentioned := [entry for entry in unsearchable if entry.condition.field not in _SIZE]:
        draft.say(clarifying.assume(mentioned, draft.words))
        draft.tell("must_check")
    elif inferred and not entries and not draft.has_spoken:
        draft.tell("i_see")


def _can_ask_about(draft: Draft, condition: Condition) -> bool:
    if condition.value is None or _lacks_place(condition):
        return condition.field in draft.listings.market.searchable
    return draft.listings.can_search(condition)


def _lacks_place(condition: Condition) -> bool:
    return condition.field == "commute" and condition.place is None


def _is_news(draft: Draft, entry: Noted) -> bool:
    condition, state = entry.condition, draft.state
    field = fields().get(condition.field)
    if (
        field is None
        or state.entry(condition)
        or {(condition.field, None), (condition.field, condition.value)} & state.waived
    ):
        return False
    if tenure_of(condition) and {tenure_of(held) for held in state.conditions} - {None, tenure_of(condition)}:
        return condition.field == "tenure" and condition.value is not None
    if (field.kind == "feature" and not field.exclusive) or condition.field in (*WHERE, "railway_line"):
        return condition.value is not None
    if condition.field == "commute":
        return not any(
            e.condition.field == "commute" and condition.place in (None, e.condition.place) for e in state.entries
        )
    # The customer's own figure outranks an inference, and any figure outranks none.
    rivals = _SIZE if condition.field in _SIZE else (condition.field,)
    known = [
        e for e in state.having("stated", "confirmed") if e.condition.field in rivals and e.condition.value is not None
    ]
    if condition.value is None:
        return not known and field.kind != "feature"
    return not any(e.status == "stated" and e.condition.strength == "must" for e in known)


def _with_household(draft: Draft, inferred: Sequence[Noted]) -> list[Noted]:
    """A newcomer ("my mother is coming too") and a spare room both add to the household that is known."""
    plans = [entry for entry in draft.state.having("confirmed", "proposed") if entry.condition.field == "floor_plan"]
    known = next((entry for entry in plans if isinstance(entry.condition.value, int)), None)
    spare = any(entry.condition.value is None and entry.status == "confirmed" for entry in plans)
    adjusted = []
    for entry in inferred:
        condition, people = entry.condition, entry.people
        if known and known.people and people and draft.reading.additive:
            people += known.people - 1
        if condition.field == "floor_plan" and isinstance(condition.value, int):
            held = known.condition.value if known and people != entry.people else 1
            condition = condition.but(value=condition.value + spare + (held - 1 if isinstance(held, int) else 0))
        elif condition.field == "floor_plan" and known and known.people and isinstance(known.condition.value, int):
            condition = condition.but(value=known.condition.value + 1)
        elif condition.field == "floor_area" and people:
            condition = condition.but(value=implications().household.area_for(people))
        adjusted.append(replace(entry, condition=condition, people=people))
    return adjusted


def _completed(draft: Draft, condition: Condition) -> list[Condition]:
    """A commute is often given in halves: the place in one turn and the minutes in another."""
    commutes = [e.condition for e in draft.before.entries if e.condition.field == "commute" and e.status != "rejected"]
    if _lacks_place(condition):
        return [condition.but(place=known.place) for known in commutes if known.place] or [condition]
    ceiling = next(
        (c for c in draft.state.conditions if (c.field, c.op, c.strength) == (condition.field, "<=", "must")), None
    )
    if (
        ceiling
        and ceiling.currency
        and isinstance(ceiling.value, int | float)
        and isinstance(condition.value, int | float)
    ):
        if draft.reading.shift and condition.value < ceiling.value / 2:
            return [
                ceiling.but(value=ceiling.value + draft.reading.shift * condition.value, evidence=condition.evidence)
            ]
        # A wish above the ceiling could rank nothing, so it is the new ceiling.
        condition = condition.but(strength="must") if condition.value > ceiling.value else condition
    held = any(known.field == condition.field for known in draft.state.conditions)
    return [] if condition.value is None and (held or condition.field not in fields()) else [condition]


def _can_use(draft: Draft, condition: Condition) -> bool:
    """Says so where the listings know neither the place nor the currency."""
    market, field = draft.listings.market, fields().get(condition.field)
    if (tenure := tenure_of(condition)) and not draft.listings.count([Condition("tenure", value=tenure)]):
        draft.tell(f"none_to_{tenure}")
        return False
    if field is None or condition.value is None or draft.listings.can_search(condition):
        return field is not None
    if condition.currency not in (None, market.currency):
        currency = draft.phrases(market.currency) if market.currency in draft.phrases else market.currency
        leading.ask_topic(draft, condition.field, draft.phrases("other_currency", currency=currency))
    elif condition.place:
        if "commute" in market.searchable and "workplace" not in draft.state.asked:
            draft.tell("unknown_workplace", place=printable(condition.place))
            leading.ask_topic(draft, "workplace")
        else:
            draft.tell("unknown_commute", place=printable(condition.place))
    elif condition.field == "distance_to_place" and "near" not in draft.state.asked and market.places.places:
        draft.tell("unknown_workplace", place=printable(str(condition.value)))
        leading.ask_topic(draft, "near")
    elif field.kind == "place" and condition.value not in field.values and (known := leading.example_places(draft)):
        if condition.op == "=":
            draft.tell(
                "unknown_place",
                place=printable(str(condition.value)),
                examples=formats.listed(known, draft.words.language),
            )
    else:
        return True
    return False


def _regrouped(draft: Draft, conditions: Sequence[Condition]) -> list[Condition]:
    """Numbers the groups apart from earlier turns'. "Koenji too" joins the places that are already wanted."""
    offset = max((condition.group or 0 for condition in draft.state.conditions), default=0)
    conditions = [c.but(group=c.group + offset) if c.group else c for c in conditions]
    joining = [c for c in conditions if c.op == "=" and c.field in (*WHERE, "railway_line", "floor_plan")]
    if not draft.reading.additive or not joining:
        return conditions
    earlier = [c for c in draft.state.conditions if c.op == "=" and not c.implicit and supersedes(joining[0], c)]
    earlier = [c for c in earlier if c.field in (*WHERE, joining[0].field)]
    group = joining[0].group or offset + len(conditions) + 1
    rivals = [c for c in conditions if c in joining and (c == joining[0] or supersedes(joining[0], c))]
    return [
        *(c.but(group=group) for c in earlier),
        *(c.but(group=group) if earlier and c in rivals else c for c in conditions),
    ]
