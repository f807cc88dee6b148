"""Moving a limit by a sensible step: "cheaper", "higher up", "10k less", "a longer walk is fine"."""

import math
import re
from datetime import date, timedelta
from typing import NamedTuple

from msgspec.structs import replace

from simulator.conditions import Condition, Op
from simulator.dialogue.acts import Remark
from simulator.dialogue.draft import Ledger
from simulator.dialogue.pointing import meant
from simulator.dialogue.tracker import conditions, places
from simulator.dialogue.tracker.replacement import WHERE, tenure_of
from simulator.domain.household import implications
from simulator.listings.database import Order
from simulator.understanding.moves import Shift, Want
from simulator.understanding.values.references import is_on_foot
from simulator.understanding.values.stating import gives_a_step


class _Step(NamedTuple):
    #: The bound that people usually set.
    op: Op
    #: A step is this share of the figure, and at least `least`.
    share: float
    least: float


_STEPS = {
    "rent": _Step("<=", 0.06, 0),
    "price": _Step("<=", 0.06, 0),
    "station_walk": _Step("<=", 0.25, 1),
    "commute": _Step("<=", 0.2, 3),
    "building_age": _Step("<=", 0.3, 1),
    "floor_area": _Step(">=", 0.12, 2),
    "floor_plan": _Step(">=", 0, 1),
    "room_placement": _Step(">=", 0, 1),
    "bathroom": _Step(">=", 0, 1),
}
_DAYS_A_STEP = 21
_A_LOW_FLOOR = 5
_A_SHORT_RIDE, _A_RIDE_AWAY = 20, 30


def shift(ledger: Ledger, move: Shift) -> None:
    near = [c for c in ledger.state.conditions if c.field == move.field == "distance_to_place" and c.op == "="]
    if near and move.direction > 0:
        # Beyond "close to", how far is a matter of minutes by train.
        conditions.state(ledger, *(Condition("commute", "<=", _A_RIDE_AWAY, place=str(c.value)) for c in near))
        return
    field = move.field if move.field == "commute" and move.amount else _field_meant(ledger, move.field, move.direction)
    workplaces = [fact.place for fact in ledger.state.facts_of("workplace") if fact.place]
    if field == "commute" and move.direction < 0 and workplaces and is_on_foot(move.span.text):
        conditions.state(ledger, *(Condition("distance_to_place", value=place) for place in workplaces))
        return
    limits = [
        e.condition
        for e in ledger.state.having("proposed", "stated", "confirmed")
        if e.condition.field == field and not e.set_aside
    ]
    limits = [limit for limit in limits if limit.is_complete and limit.op != "!="]
    if field in (*WHERE, "railway_line") and move.direction > 0:
        places.widen(ledger, int(move.amount or 2))
    elif field == "available_date" and limits:
        day = date.fromisoformat(str(limits[0].value)) + timedelta(move.direction * _DAYS_A_STEP)
        conditions.state(ledger, limits[0].but(value=day.isoformat()))
    elif field in _STEPS:
        limits = [limit for limit in limits if isinstance(limit.value, int | float) and limit.strength == "must"]
        tightens = (move.direction < 0) == (_STEPS[field].op == "<=")
        own = [limit for limit in limits if limit.op in (_STEPS[field].op, "=")]
        if tightens or (not own and field in ("floor_area", "floor_plan", "room_placement")):
            _tighten(ledger, move, field, own)
        else:
            _loosen(ledger, move, field, own)
    elif move.direction > 0 and (value := implications().defaults.get(field)):
        conditions.want(ledger, Want((Condition(field, value=value, evidence=(move.span,)),), span=move.span))
    else:
        ledger.notices.append(Remark("cannot_move", move.span.text))


def _field_meant(ledger: Ledger, field: str, direction: int) -> str:
    state = ledger.state
    if field in ("rent", "price"):
        shown = [ledger.listings.home(home).tenure for home in state.presented]
        return "price" if next(filter(None, [*map(tenure_of, state.conditions), *shown]), None) == "buy" else "rent"
    has_workplace = any(entry.condition.field == "commute" and entry.condition.place for entry in state.entries)
    is_just_told = state.facts_of("workplace") != ledger.before.facts_of("workplace")
    if (
        is_just_told
        and direction < 0
        and field in ("commute", "station_walk")
        and not re.search("station|駅", ledger.utterance)
    ):
        return "commute"
    if field in WHERE and has_workplace and direction < 0:
        return "commute"
    return "station_walk" if field in ("commute", "distance_to_place") and not has_workplace else field


def _tighten(ledger: Ledger, move: Shift, field: str, limits: list[Condition]) -> None:
    """Past the homes pointed at, or else those last talked about; by an amount, from the limit itself."""
    homes = [
        ledger.listings.home(home)
        for home in meant(ledger, move.pointers) or ledger.before.focus or ledger.before.presented
    ]
    currency = ledger.listings.market.currency if field in ("rent", "price") else None
    places_of_work = [fact.place for fact in ledger.state.facts_of("workplace") if field == "commute"]
    op: Op = "<=" if move.direction < 0 else ">="
    # "19 minutes is hard on my back" gives the figure to improve on, and no step.
    refused = None if gives_a_step(move.span.text) else move.amount
    move = replace(move, amount=None) if refused else move
    for limit in limits or [Condition(field, currency=currency, place=place) for place in places_of_work or [None]]:
        figures = (
            []
            if (move.amount or move.factor) and limits and not move.pointers
            else [ledger.listings.measure(home, Order(field, place=limit.place)) for home in homes]
        )
        known = [
            figure for figure in (*([refused] if refused else figures), limit.value) if isinstance(figure, int | float)
        ]
        if not known:
            _without_a_start(ledger, move, limit.but(op=op))
            return
        if refused and isinstance(limit.value, int | float) and (limit.value - refused) * move.direction > 0:
            # Their limit already keeps that figure out.
            continue
        start = min(known) if move.direction < 0 else max(known)
        value = _stepped(field, start, move, times=2 if refused and field == "floor_area" else 1)
        if field == "room_placement" and move.direction < 0 and not move.amount:
            # One who finds the 40th floor too high does not want the 39th.
            value = min(value, _A_LOW_FLOOR)
        if value < (field not in ("building_age", "floor_plan")):
            ledger.notices.append(Remark("cannot_move", move.span.text))
        else:
            conditions.state(ledger, limit.but(op=op, value=value, layout=None, group=None, evidence=(move.span,)))


def _without_a_start(ledger: Ledger, move: Shift, bare: Condition) -> None:
    """With no home on show and no limit, there is nothing to be better than, so the usual figure serves, or a question."""
    usual = {**implications().defaults, "commute": _A_SHORT_RIDE, "room_placement": 3 if move.direction > 0 else 2}.get(
        bare.field
    )
    conditions.want(ledger, Want((bare.but(value=usual, evidence=(move.span,)),), span=move.span))


def _loosen(ledger: Ledger, move: Shift, field: str, limits: list[Condition]) -> None:
    if not limits:
        ledger.notices.append(Remark("no_limit"))
    named = None if gives_a_step(move.span.text) else move.amount
    move = replace(move, amount=None) if named else move
    for limit in limits:
        if field == "floor_plan" and limit.op == "=":
            # A household that is told afresh brings its own count.
            told = [fact for fact in ledger.state.facts_of("household") if fact not in ledger.before.facts]
            is_recounted = any(fact.bedrooms and fact.bedrooms < int(str(limit.value)) for fact in told)
            fewer = limit.but(value=max(0, int(str(limit.value)) - 1), layout=None)
            conditions.state(ledger, *([] if is_recounted else [fewer]))
            continue
        is_named = named is not None and (named - float(str(limit.value))) * move.direction > 0
        if (
            (entry := ledger.state.entry(limit))
            and entry.status == "proposed"
            and not (move.amount or move.factor or is_named)
        ):
            # They have not asked for the limit, and would not.
            conditions.let_go(ledger, entry)
            continue
        start = float(str(limit.value))
        # Twice the step, so that it lets homes in.
        value = _stepped(field, start, move, times=2 if _STEPS[field].share else 1)
        value = round(named) if named and is_named else value
        looser = limit.but(value=max(0, value), layout=None, op=_STEPS[field].op, implicit=False, evidence=(move.span,))
        if limit.currency and not (move.amount or move.factor or is_named):
            ledger.offers.append((limit, looser))
        else:
            conditions.state(ledger, looser)


def _stepped(field: str, start: float, move: Shift, times: int = 1) -> int:
    if move.factor:
        return round(start * move.factor)
    if move.amount:
        return round(start + move.direction * move.amount)
    step = _STEPS[field]
    value = start + move.direction * times * max(step.least, step.share * start)
    grain: int = 10 ** max(0, len(str(int(value))) - 2) if field in ("rent", "price") else 1
    grain = grain // 2 if grain >= 10 and value < 30 * grain else grain
    grain = 5 if field == "commute" and value > 20 else grain
    return grain * (math.floor if move.direction < 0 else math.ceil)(value / grain)
