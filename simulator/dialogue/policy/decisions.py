"""Keeping, ruling out and choosing homes. Each can be taken back."""

from collections.abc import Sequence
from datetime import date

from msgspec.structs import replace

from simulator.dialogue import pointing
from simulator.dialogue.acts import Remark
from simulator.dialogue.draft import Draft
from simulator.dialogue.events import Chose, Discussed, Judged, Question, Unbooked
from simulator.dialogue.policy.targets import ask_or_defer, targets
from simulator.dialogue.state import State
from simulator.language.appointments import (
    names_a_viewing,
    read_day,
    read_time,
)
from simulator.understanding.moves import PLAIN, Request
from simulator.understanding.values.stating import names_all, names_an_application

_FAINT_REJECTION, _SURE_REJECTION = 0.45, 0.8


def keep(draft: Draft, request: Request) -> None:
    if request.act == "like" and not (request.pointers or len(draft.state.focus) == 1):
        # Praise of no home in particular.
        if draft.state.presented and not draft.has_doubts:
            draft.do(Remark("glad"))
        return
    if homes := targets(draft, request):
        new = tuple(home for home in homes if home not in draft.state.shortlist)
        draft.record(*(Judged(home, "kept") for home in new))
        if new or request.act == "keep":
            draft.do(Remark("kept", homes=new if request.act == "like" else homes))
        if not draft.acts and not draft.has_doubts:
            draft.do(Remark("glad"))


def reject(draft: Draft, request: Request) -> None:
    is_in_doubt = draft.has_doubts or draft.before.has_just_booked
    if request.pointers and request.score < (_SURE_REJECTION if is_in_doubt else _FAINT_REJECTION):
        # A home that is hidden by mistake is lost, so a doubtful verdict only says which one is being talked about.
        targets(draft, request)
    elif homes := targets(draft, request, or_all=True):
        take_back(draft, homes)
        draft.record(*(Judged(home, "rejected") for home in homes))
        draft.do(Remark("ruled_out", homes=homes))
        # "It" goes back to the home that they spoke well of.
        draft.record(Discussed(tuple(h for h in draft.state.shortlist if h not in draft.before.shortlist)))


def choose(draft: Draft, request: Request) -> None:
    if not draft.state.known_homes:
        draft.do(Remark("no_homes_yet"))
        return
    homes, question = targets(draft, request), draft.before.question
    if len(homes) > 1 and len(request.pointers) == 1 and not request.pointers[0].several:
        ask_or_defer(draft, Question("which", request=request, raised=draft.state.turn), request)
    elif len(homes) > 1:
        # Nobody takes two homes.
        keep(draft, replace(request, act="keep"))
    elif homes == (draft.state.chosen,):
        draft.do(Remark("already_chosen", homes=homes))
    elif homes:
        agreed = question is not None and question.kind == "apply" and question.homes == homes and request.score >= 0.5
        if agreed or (request.score >= PLAIN and not draft.has_doubts):
            _close_on(draft, homes[0])
        else:
            ask_or_defer(draft, Question("apply", homes=homes, raised=draft.state.turn), request)


def cancel(draft: Draft, request: Request) -> None:
    state = draft.state
    committed = [
        *filter(None, [state.chosen]),
        *(viewing.home for viewing in reversed(state.viewings)),
        *reversed(state.shortlist),
    ]
    described = _viewings_described(state, request.span.text)
    homes: Sequence[int] = pointing.meant(draft.ledger, request.pointers)
    if described is not None and (not homes or all(pointer.several for pointer in request.pointers)):
        homes = described
    elif not homes and not request.pointers:
        homes = [home for home in state.focus if home in committed] or committed[:1]
    if names_an_application(request.span.text) and not names_a_viewing(request.span.text):
        homes = [home for home in (homes if request.pointers else committed) if home == state.chosen]
    if take_back(draft, homes):
        return
    if kept := tuple(home for home in homes if home in state.shortlist):
        draft.record(*(Judged(home, None) for home in kept))
        draft.do(Remark("unkept", homes=kept))
    else:
        draft.do(Remark("nothing_like_it" if state.viewings or state.chosen else "nothing_to_cancel"))


def invite_next_step(draft: Draft, requests: Sequence[Request]) -> None:
    """After praise or a first look, once for each home: a good agent does not push."""
    state, acts = draft.state, {request.act for request in requests} - {"thanks", "joy", "greeting"}
    if draft.ledger.search_changed or draft.should_present or state.pending or state.chosen:
        return
    if acts == {"like"} and state.presented and len(state.focus) != 1 and not requests[0].pointers:
        draft.ask(Question("which", request=next(r for r in requests if r.act == "like"), raised=state.turn))
    elif acts <= {"like", "reject"} and "like" in acts and state.focus and not state.viewings:
        _ask_once(draft, Question("see", homes=state.focus))
    elif acts == {"details"} and len(state.focus) == 1 and state.focus[0] not in state.shortlist:
        _ask_once(draft, Question("home", homes=state.focus))


def _viewings_described(state: State, words: str) -> list[int] | None:
    """The homes of "the Saturday one", "the afternoon one" or "all of them". None if the words describe no viewing."""
    day, time = read_day(words, date.today()), read_time(words)
    if day and any(viewing.date for viewing in state.viewings):
        return [v.home for v in state.viewings if v.date and date.fromisoformat(v.date).weekday() == day.weekday()]
    at_that_time = [viewing.home for viewing in state.viewings if time and time in viewing.time]
    return at_that_time or ([v.home for v in state.viewings] if state.viewings and names_all(words) else None)


def _ask_once(draft: Draft, question: Question) -> None:
    if question.key not in draft.state.asked:
        draft.ask(question)


def _close_on(draft: Draft, home: int) -> None:
    state, listing = draft.state, draft.listings.home(home)
    musts = [condition for condition in state.conditions if condition.strength == "must"]
    met = {c.group or c.meaning for c in musts if draft.listings.meets(listing, c) is not False}
    missed = tuple(condition for condition in musts if (condition.group or condition.meaning) not in met)
    draft.record(Chose(home), Judged(home, "kept"))
    draft.acts = [act for act in draft.acts if not is_implied_by(act, (home,))]
    draft.do(Remark("chosen", homes=(home,)))
    if missed:
        draft.do(Remark("chosen_misses", conditions=missed))
    draft.do(Remark("applied" if any(check.home == home for check in state.to_check) else "applied_clear"))
    draft.should_rest = True


def take_back(draft: Draft, homes: Sequence[int]) -> bool:
    """Any choice of the homes, or else their viewings."""
    state = draft.state
    if state.chosen and state.chosen in homes:
        draft.record(Chose(None))
        draft.do(Remark("unchosen", homes=(state.chosen,)))
        return True
    booked = tuple(viewing.home for viewing in state.viewings if viewing.home in homes)
    draft.record(*map(Unbooked, booked))
    if booked:
        draft.do(Remark("unbooked", homes=booked))
    return bool(booked)


def is_implied_by(act: object, homes: tuple[int, ...]) -> bool:
    """That a home is kept goes without saying once it is to be seen or taken."""
    return isinstance(act, Remark) and (act.key == "glad" or (act.key == "kept" and {*act.homes} <= {*homes}))
