"""The homes that a request is about, or the question that finds out."""

from simulator.dialogue import pointing
from simulator.dialogue.acts import Remark
from simulator.dialogue.draft import Draft
from simulator.dialogue.events import Discussed, Question
from simulator.understanding.moves import Request


def targets(draft: Draft, request: Request, *, or_all: bool = False) -> tuple[int, ...]:
    """Where there are none, the agent says why, or asks which. `or_all` takes all on show for an unclear "it"."""
    ledger = draft.ledger
    if request.pointers:
        homes = pointing.meant(ledger, request.pointers)
    else:
        shown = pointing.on_show(ledger)
        homes = pointing.in_focus(ledger) or (shown if or_all or len(shown) == 1 else ())
    if homes:
        draft.record(Discussed(homes, request.topics if request.act == "ask" else ()))
    elif not draft.state.known_homes:
        draft.do(Remark("no_homes_yet"))
    else:
        if request.pointers:
            draft.do(Remark("no_such_home"))
        asked = draft.before.question
        raised = asked.raised if asked and asked.kind == "which" else draft.state.turn
        ask_or_defer(draft, Question("which", request=request, raised=raised), request)
    return homes


def ask_or_defer(draft: Draft, question: Question, request: Request) -> None:
    """A turn has room for one question, so the agent says which request has to wait."""
    if not draft.ask(question) and not (draft.question and draft.question.question.kind == question.kind == "day"):
        draft.do(Remark("one_at_a_time", request.span.text))
