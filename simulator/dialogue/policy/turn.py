"""One turn of the agent: say what changed, serve each request, then lead on."""

from collections.abc import Callable, Iterator, Sequence

from simulator.conditions import Condition
from simulator.dialogue.acts import Act, Ask, Changed, Present, Remark
from simulator.dialogue.draft import Draft, Ledger
from simulator.dialogue.events import Closed, Restarted
from simulator.dialogue.policy import (
    advice,
    comparison,
    decisions,
    enquiries,
    next_question,
    offers,
    side_requests,
    stopping,
    viewings,
)
from simulator.dialogue.policy.home_questions import requests_made
from simulator.dialogue.state import State
from simulator.dialogue.tracker import Tracked
from simulator.understanding import tagging
from simulator.understanding.moves import Reply, Request, Tell
from simulator.understanding.tagging import OTHER, UNSCORED
from simulator.understanding.values.asking import asks_whether_any

_SERVE: dict[tagging.Act, Callable[[Draft, Request], None]] = {
    "show": offers.show,
    "more": offers.more,
    "earlier": offers.earlier,
    "sort": offers.sort,
    "similar": offers.similar,
    "details": enquiries.describe,
    "ask": enquiries.answer,
    "check": enquiries.check,
    "compare": comparison.compare,
    "recommend": comparison.recommend,
    "like": decisions.keep,
    "keep": decisions.keep,
    "reject": decisions.reject,
    "view": viewings.view,
    "choose": decisions.choose,
    "cancel": decisions.cancel,
    "think": stopping.think,
    "goodbye": stopping.leave,
    "restart": stopping.restart,
    "advice": enquiries.advise,
    "afford": advice.afford,
    "explain": enquiries.explain,
    "why": side_requests.why,
    "help": side_requests.give_help,
    "unsure": side_requests.unsure,
    "summary": side_requests.summarise,
}
#: These are answered before anything else.
_FEELINGS = ("sorrow", "worry", "joy", "complaint", "foreign")
_QUESTIONS = ("ask", "compare", "explain", "why", "check", "recommend", "more", "details", "advice", "afford")
#: In bytes, of which a Japanese letter, which says more, takes three.
_SHORT_QUESTION = 30
#: These are answered only where the turn holds nothing else.
_PLEASANTRIES = ("thanks", "greeting", "smalltalk")
#: A reply to any other topic that says nothing of homes is taken as having no view on it.
_ESSENTIAL = ("household", "people", "rent", "price", "terms", "workplace", "near", "change", "loosen")


def respond(ledger: Ledger, tracked: Tracked) -> tuple[Act, ...]:
    acts = [request.act for request in tracked.requests]
    if acts == ["repeat"] and all(isinstance(move, Request | Reply) for move in tracked.moves) and not tracked.answered:
        return ask_again(ledger, Remark("repeating"), with_example=True)
    if tracked.undone and acts == ["undo"]:
        return ask_again(ledger, Remark("undone"), *_changes(ledger))
    draft = Draft(ledger)
    draft.do(*[Remark(act) for act in _FEELINGS if act in acts][:1])
    if tracked.undone:
        draft.do(Remark("undone"))
    draft.do(*_changes(ledger))
    # Beside anything else that is said, these say nothing.
    idle = ["i_see", "no_problem", *(("known", "no_limit") if ledger.search_changed else ())]
    idle += ["known"] if set(acts) - set(_PLEASANTRIES) else []
    draft.do(*(notice for notice in ledger.notices if not (isinstance(notice, Remark) and notice.key in idle)))
    requests = requests_made(draft, tracked)
    if any(request.act == "view" for request in requests):
        # One who books a viewing is not stopping.
        draft.is_undecided = any(request.act == "think" for request in requests)
        requests = [request for request in requests if request.act != "think"]
    if len(tracked.moves) > 1:
        requests = [request for request in requests if not _is_a_figure_of_speech(request)]
    if ledger.search_changed and ledger.before.presented:
        # The new list is the answer to "Is there anything like that?".
        requests = [
            r for r in requests if r.act != "explain" or r.score or r.subjects or not asks_whether_any(r.span.text)
        ]
    draft.has_doubts = any(request.act in _QUESTIONS for request in requests)
    # A summary tells how things stand once the rest is done.
    for request in sorted(requests, key=lambda request: request.act == "summary"):
        if serve := _SERVE.get(request.act):
            serve(draft, request)
    if all(request.act in ("ask", "like", "thanks") for request in requests):
        enquiries.hold_up_to_new_wishes(draft)
    if draft.should_sum_up:
        stopping.sum_up(draft)
    else:
        decisions.invite_next_step(draft, requests)
    has_news = any(entry not in ledger.before.pending for entry in ledger.state.pending)
    if not (draft.acts or draft.question or draft.should_present or ledger.offers or has_news):
        draft.do(*_acknowledgement(draft, tracked))
    next_question.lead(draft, answered=tracked.answered)
    if not (draft.acts or draft.question):
        draft.do(Remark("i_see"))
    return draft.finish()


def go_on(ledger: Ledger, *opening: Act) -> tuple[Act, ...]:
    """A turn in which the customer said nothing."""
    draft = Draft(ledger)
    draft.do(*opening, *_changes(ledger), *ledger.notices)
    next_question.lead(draft, answered=False)
    return draft.finish()


def ask_again(ledger: Ledger, *opening: Act, with_example: bool = False) -> tuple[Act, ...]:
    """The open question once more, as the customer asked; and its homes, if they are not the ones last read out."""
    draft, state = Draft(ledger), ledger.state
    draft.do(*opening)
    if state.presented and (with_example or state.presented != ledger.before.presented) and not state.focus:
        tally = ledger.matches.tally(state)
        draft.do(Present(state.presented, tally.passing, tally.sure, "again"))
    if question := state.question:
        draft.do(*side_requests.example(draft, question) if with_example else ())
        draft.question = next_question.with_reasons(state, Ask(question))
    return draft.finish(counts=False)


def _is_a_figure_of_speech(request: Request) -> bool:
    """A few words with a question mark that no model took for a request, beside others that it did: "Does that help?"."""
    is_unread = request.act == "explain" and not (request.score or request.subjects)
    is_unread |= (
        request.act == "ask"
        and request.score < UNSCORED
        and all(t.field == OTHER for t in request.topics)
        and not request.pointers
    )
    words = request.span.text.strip()
    return is_unread and (
        len(words.encode()) < _SHORT_QUESTION or words.rstrip("。").endswith("かな") or words.startswith("それでお願い")
    )


def _changes(ledger: Ledger) -> Iterator[Act]:
    """Every difference in the search, whatever made it."""
    before, after = ledger.before, ledger.state
    if Restarted() in ledger.events:
        yield Remark("restarted")
        before = State()
    old, new = ({(c.meaning, bool(c.group)): c for c in state.conditions} for state in (before, after))
    fresh = [condition for key, condition in new.items() if key not in old]
    # An alternative is named with its fellows.
    fresh = [c for c in after.conditions if c in fresh or (c.group and any(c.group == other.group for other in fresh))]
    named = [condition.meaning for condition in before.question.conditions] if before.question else []
    added = tuple(condition for condition in fresh if condition.meaning not in named or condition.group)
    gone = [c for c in before.conditions if all(c.meaning != held.meaning for held in after.conditions)]
    overwritten = tuple(c for c in gone if any(_is_overwritten(c, other) for other in fresh))
    if fresh or gone:
        confirmed = tuple(condition for condition in fresh if condition not in added)
        yield Changed(
            added, confirmed, tuple(condition for condition in gone if condition not in overwritten), overwritten
        )


def _is_overwritten(old: Condition, new: Condition) -> bool:
    is_same_limit = isinstance(new.value, int | float) or new.field == "available_date" or new.value == old.value
    return (
        new.field == old.field
        and old.place in (None, new.place)
        and (old.value is None or (is_same_limit and (new.op != "!=" or new.value == old.value)))
    )


def _acknowledgement(draft: Draft, tracked: Tracked) -> Sequence[Act]:
    acts, question = [request.act for request in tracked.requests], draft.before.question
    if draft.ledger.notices:
        return draft.ledger.notices[:1]
    if pleasantry := next((act for act in _PLEASANTRIES if act in acts), None):
        return [Remark(pleasantry)]
    if tracked.answered or any(isinstance(move, Tell) for move in tracked.moves):
        return [Remark("i_see")]
    if question is None:
        return [Remark("ask_on" if draft.state.presented else "i_see")]
    if question.kind in ("list", "home"):
        return [Remark("take_your_time")]
    if tracked.moves:
        return [Remark("go_ahead" if question.kind == "topic" else "i_see")]
    if not question.topic:
        return [Remark("i_see")]
    if not draft.state.may_ask(question) or question.topic not in _ESSENTIAL:
        draft.record(Closed(question.topic))
        return [Remark("i_see")]
    return [Remark("missed"), *side_requests.example(draft, question)]
