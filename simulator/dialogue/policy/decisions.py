"""Keeping, ruling out, viewing and choosing homes. Each can be taken back."""

from collections.abc import Sequence
from datetime import date, timedelta

from msgspec.structs import replace

from simulator.dialogue import pointing
from simulator.dialogue.acts import Booked, Remark
from simulator.dialogue.draft import Draft
from simulator.dialogue.events import Chose, Discussed, Judged, Question, Unbooked, Viewing
from simulator.dialogue.policy.targets import ask_or_defer, targets
from simulator.dialogue.state import State
from simulator.language.appointments import means_the_one_after, names_only_a_weekday
from simulator.understanding.moves import PLAIN, Pointer, Request
from simulator.understanding.values.stating import adds_to_it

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
        _take_back(draft, homes)
        draft.record(*(Judged(home, "rejected") for home in homes))
        draft.do(Remark("ruled_out", homes=homes))
        # "It" goes back to the home that they spoke well of.
        draft.record(Discussed(tuple(h for h in draft.state.shortlist if h not in draft.before.shortlist)))


def view(draft: Draft, request: Request) -> None:
    state = draft.state
    if not state.known_homes:
        draft.do(Remark("view_later"))
        return
    booked = {viewing.home: viewing for viewing in state.viewings}
    is_a_change = (
        bool(request.date or request.time) and draft.before.has_just_booked and state.focus == draft.before.focus
    )
    only_repeats = not (request.pointers or draft.acts) and bool(request.date)
    if not request.pointers and (is_a_change or not state.focus) and (likely := _latest(state) or state.shortlist):
        request = replace(request, pointers=tuple(Pointer("", home=home) for home in likely))
    if not (homes := targets(draft, request)):
        return
    asked_day = draft.before.question is not None and draft.before.question.kind == "day"
    # Another home joins the day that is already set.
    earlier = [v for v in reversed((*draft.before.viewings, *state.viewings)) if v.home in homes or not asked_day]
    day = request.date or next((viewing.date for viewing in earlier if viewing.date), None)
    if (
        request.date
        and means_the_one_after(request.span.text)
        and any(v.date == day for v in earlier if v.home in homes)
    ):
        day = (date.fromisoformat(request.date) + timedelta(weeks=1)).isoformat()
    elif request.date and names_only_a_weekday(request.span.text):
        # "Until Wednesday, then" does not bring next week's viewing forward.
        agreed = (
            v.date
            for v in earlier
            if v.date and not (date.fromisoformat(v.date) - date.fromisoformat(request.date)).days % 7
        )
        day = next(agreed, day)
    if asked_day and request.date and draft.before.question and adds_to_it(draft.ledger.utterance):
        # The day is for the homes that it was asked of too.
        homes = tuple(dict.fromkeys([*(home for home in draft.before.question.homes if home in booked), *homes]))
    time = request.time or next((v.time for v in earlier if v.home in homes or v.home not in booked), "")
    remote = (
        any(v.remote for v in [v for v in earlier if v.home in homes] or earlier[:1])
        if request.remote is None
        else request.remote
    )
    viewings = tuple(Viewing(home, day, request.span.text.strip(), remote, time) for home in homes)
    if only_repeats and all(_is_booked_already(state, one) for one in viewings):
        draft.do(Remark("still_booked"))
        return
    draft.record(*viewings, *(Judged(home, "kept") for home in homes if home not in state.shortlist))
    rebooked = [act for act in draft.acts if isinstance(act, Booked) and {v.home for v in act.viewings} <= {*homes}]
    draft.acts = [
        act for act in draft.acts if act not in (*rebooked, Remark("staff_confirm")) and not _is_implied_by(act, homes)
    ]
    draft.do(Booked(viewings))
    if day or asked_day or time:
        draft.question = None if draft.question and draft.question.question.kind == "day" else draft.question
        draft.do(Remark("staff_confirm"))
    elif draft.is_undecided:
        draft.do(Remark("day_later"))
    else:
        ask_or_defer(draft, Question("day", homes=homes, raised=state.turn), request)


def choose(draft: Draft, request: Request) -> None:
    if not draft.state.known_homes:
        draft.do(Remark("no_homes_yet"))
        return
    homes, question = targets(draft, request), draft.before.question
    if len(homes) > 1:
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
    homes = (
        pointing.meant(draft.ledger, request.pointers)
        or [home for home in state.focus if home in committed]
        or committed[:1]
    )
    if _take_back(draft, homes):
        return
    if kept := tuple(home for home in homes if home in state.shortlist):
        draft.record(*(Judged(home, None) for home in kept))
        draft.do(Remark("unkept", homes=kept))
    else:
        draft.do(Remark("nothing_to_cancel"))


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


def _is_booked_already(state: State, viewing: Viewing) -> bool:
    return any(replace(booked, words=viewing.words) == viewing for booked in state.viewings)


def _latest(state: State) -> tuple[int, ...]:
    """The homes that were last asked to be seen, together."""
    return tuple(viewing.home for viewing in state.viewings if viewing.words == state.viewings[-1].words)


def _ask_once(draft: Draft, question: Question) -> None:
    if question.key not in draft.state.asked:
        draft.ask(question)


def _close_on(draft: Draft, home: int) -> None:
    state, listing = draft.state, draft.listings.home(home)
    musts = [condition for condition in state.conditions if condition.strength == "must"]
    met = {c.group or c.meaning for c in musts if draft.listings.meets(listing, c) is not False}
    missed = tuple(condition for condition in musts if (condition.group or condition.meaning) not in met)
    draft.record(Chose(home), Judged(home, "kept"))
    draft.acts = [act for act in draft.acts if not _is_implied_by(act, (home,))]
    draft.do(Remark("chosen", homes=(home,)))
    if missed:
        draft.do(Remark("chosen_misses", conditions=missed))
    draft.do(Remark("applied" if any(check.home == home for check in state.to_check) else "applied_clear"))
    draft.should_rest = True


def _take_back(draft: Draft, homes: Sequence[int]) -> bool:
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


def _is_implied_by(act: object, homes: tuple[int, ...]) -> bool:
    """That a home is kept goes without saying once it is to be seen or taken."""
    return isinstance(act, Remark) and (act.key == "glad" or (act.key == "kept" and {*act.homes} <= {*homes}))
