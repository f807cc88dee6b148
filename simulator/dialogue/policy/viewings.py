"""Requesting viewings, and moving them."""

from collections.abc import Sequence
from datetime import date, timedelta

from msgspec.structs import replace

from simulator.dialogue.acts import Answer, Booked, Remark
from simulator.dialogue.draft import Draft
from simulator.dialogue.events import Judged, Question, Viewing
from simulator.dialogue.policy.decisions import is_implied_by, take_back
from simulator.dialogue.policy.targets import ask_or_defer, targets
from simulator.dialogue.state import State
from simulator.language.appointments import (
    leaves_the_day_open,
    means_the_one_after,
    names_only_a_weekday,
    read_postponement,
)
from simulator.understanding.moves import Pointer, Request
from simulator.understanding.values.references import means_one_home
from simulator.understanding.values.stating import adds_to_it, hangs_on_the_answer, replaces_the_last


def view(draft: Draft, request: Request) -> None:
    state, question = draft.state, draft.before.question
    if not state.known_homes:
        draft.do(Remark("view_later"))
        return
    only_repeats = not (request.pointers or draft.acts) and bool(request.date)
    if not (homes := _homes_to_see(draft, request)):
        return
    asked_for = question.homes if question and question.kind == "day" else None
    if asked_for and request.date and adds_to_it(draft.ledger.utterance):
        # The day is for the homes that it was asked of too.
        homes = tuple(dict.fromkeys([*(v.home for v in state.viewings if v.home in asked_for), *homes]))
    # Another home joins the day that is already set.
    earlier = [v for v in reversed((*draft.before.viewings, *state.viewings)) if v.home in homes or asked_for is None]
    booked = {viewing.home for viewing in draft.state.viewings}
    # A home takes the hour of one that it replaces, or that is named with it.
    hour = next((v.time for v in earlier if v.home in homes or v.home not in booked), "")
    viewings = tuple(_arranged(home, request, earlier, hour) for home in homes)
    if only_repeats and all(_is_booked_already(state, one) for one in viewings):
        draft.do(Remark("still_booked"))
        return
    draft.record(*viewings, *(Judged(home, "kept") for home in homes if home not in state.shortlist))
    rebooked = [act for act in draft.acts if isinstance(act, Booked) and {v.home for v in act.viewings} <= {*homes}]
    draft.acts = [
        act for act in draft.acts if act not in (*rebooked, Remark("staff_confirm")) and not is_implied_by(act, homes)
    ]
    draft.do(Booked(viewings))
    if asked_for is not None or any(viewing.date or viewing.time for viewing in viewings):
        draft.question = None if draft.question and draft.question.question.kind == "day" else draft.question
        draft.do(Remark("staff_confirm"))
    elif draft.is_undecided:
        draft.do(Remark("day_later"))
    else:
        ask_or_defer(draft, Question("day", homes=homes, raised=state.turn), request)


def _homes_to_see(draft: Draft, request: Request) -> tuple[int, ...]:
    """Less those that fail the customer's proviso, or that they have just ruled out. A correction takes the last request back."""
    likely = () if request.pointers else _likely_homes(draft, request)
    homes = targets(draft, replace(request, pointers=request.pointers or tuple(Pointer("", home=h) for h in likely)))
    if homes and request.pointers and draft.before.has_just_booked and replaces_the_last(request.span.text):
        take_back(draft, [home for home in _latest(draft.before) if home not in (*homes, draft.state.chosen)])
    answers = [act for act in draft.acts if isinstance(act, Answer) and hangs_on_the_answer(request.span.text)]
    failed = tuple(
        home
        for home in homes
        if any(
            home in a.homes
            and any(
                draft.listings.meets(draft.listings.home(home), c) is False
                for c in a.topic.conditions
                if isinstance(c.value, str)
            )
            for a in answers
        )
    )
    if failed:
        draft.do(Remark("not_booked_then", homes=failed))
    ruled_out = {*draft.state.rejected} - {*draft.before.rejected}
    return tuple(home for home in homes if home not in (*failed, *ruled_out))


def _likely_homes(draft: Draft, request: Request) -> Sequence[int]:
    """For a request that names none, where the home in view is not the one."""
    state, words = draft.state, request.span.text
    is_a_change = bool(request.date or request.time or read_postponement(words)) and draft.before.has_just_booked
    if not state.focus or (is_a_change and state.focus == draft.before.focus):
        return _latest(state) or state.shortlist
    if len(state.focus) > 1 and not state.viewings and means_one_home(words):
        # Of the homes just talked about, "it" is the one that they last spoke well of.
        return [home for home in state.shortlist if home in state.focus][-1:]
    return ()


def _arranged(home: int, request: Request, earlier: Sequence[Viewing], hour: str) -> Viewing:
    """What the request does not say stays as it was for this home, or else as for the last."""
    own = [viewing for viewing in earlier if viewing.home == home]
    remote = any(viewing.remote for viewing in (own or earlier)[:1]) if request.remote is None else request.remote
    time = request.time or next((viewing.time for viewing in own), hour)
    days = [date.fromisoformat(viewing.date) for viewing in (*own, *earlier) if viewing.date]
    day = _day(request, days)
    return Viewing(home, day.isoformat() if day else None, request.span.text.strip(), remote, time)


def _day(request: Request, agreed: Sequence[date]) -> date | None:
    words = request.span.text
    if agreed and (delay := read_postponement(words)):
        return agreed[0] + delay
    if not request.date:
        return None if leaves_the_day_open(request.time) else next(iter(agreed), None)
    day = date.fromisoformat(request.date)
    if means_the_one_after(words) and day in agreed:
        return day + timedelta(weeks=1)
    # "Until Wednesday, then" does not bring next week's viewing forward.
    return next((known for known in agreed if names_only_a_weekday(words) and known.weekday() == day.weekday()), day)


def _is_booked_already(state: State, viewing: Viewing) -> bool:
    return any(replace(booked, words=viewing.words) == viewing for booked in state.viewings)


def _latest(state: State) -> tuple[int, ...]:
    """The homes that were last asked to be seen, together."""
    return tuple(viewing.home for viewing in state.viewings if viewing.words == state.viewings[-1].words)
