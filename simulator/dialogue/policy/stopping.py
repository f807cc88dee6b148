"""Thinking it over, leaving and starting again."""

from msgspec.structs import replace

from simulator.dialogue.acts import Remark
from simulator.dialogue.draft import Draft
from simulator.dialogue.events import Ended, Paused, Question, Restarted
from simulator.dialogue.policy.side_requests import summary
from simulator.dialogue.policy.targets import ask_or_defer
from simulator.understanding.moves import Request

#: Leaving loses nothing, so it needs less certainty than choosing or restarting.
PLAIN_GOODBYE = 0.6


def think(draft: Draft, request: Request) -> None:
    """One who is still asking things, or setting the search up, is not stopping yet."""
    draft.do(Remark("think"))
    if not (draft.has_doubts or draft.ledger.search_changed):
        draft.should_sum_up = draft.should_rest = True


def leave(draft: Draft, request: Request) -> None:
    if request.score < PLAIN_GOODBYE and not draft.should_rest:
        ask_or_defer(draft, Question("leave", raised=draft.state.turn), request)
        return
    # They are going, so whatever was left to ask is for the staff.
    draft.question = None
    draft.should_sum_up = draft.should_rest = True
    draft.record(Ended())


def restart(draft: Draft, request: Request) -> None:
    if Restarted() not in draft.ledger.events:
        ask_or_defer(draft, Question("restart", raised=draft.state.turn), request)


def sum_up(draft: Draft) -> None:
    """Once, however many turns the leaving takes."""
    state = draft.state
    if not (state.paused or state.chosen):
        if state.viewings and state.ended:
            # They know what they asked for, and need only what happens next.
            draft.do(replace(summary(state), conditions=(), shortlist=()))
        elif state.conditions or state.shortlist:
            draft.do(summary(state), Remark("how_to_resume"))
        draft.record(Paused())
    if state.ended:
        draft.do(Remark("goodbye"))
