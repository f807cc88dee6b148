"""Telling a new fact of life from an old one said again, or from the reason for a question."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from simulator.dialogue.draft import Ledger
from simulator.dialogue.pointing import is_called
from simulator.dialogue.tracker.context.setting import Setting
from simulator.understanding.moves import Pointer, Request, Tell
from simulator.understanding.values.stating import only_counts_heads


def weigh(setting: Setting, tell: Tell) -> Iterator[Tell]:
    ledger, fact = setting.ledger, tell.fact
    is_a_reason = tell.implied and fact.kind == "life" and _is_asked_about(tell, setting.requests)
    if not tell.newcomers and _is_the_same_count(ledger, tell):
        # "Just the two of us" does not say that they are a couple.
        yield replace(tell, fact=ledger.before.facts_of("household")[0], implied=())
    elif is_a_reason or (setting.is_about_homes and fact.place and _is_no_new_workplace(ledger, fact.place)):
        return
    elif fact.kind == "workplace" and not fact.place and (goal := _goal_asked_about(setting.requests)):
        implied = tuple(condition.but(place=goal) for condition in tell.implied)
        yield replace(tell, fact=replace(fact, place=goal), implied=implied)
    else:
        yield tell


def _is_asked_about(tell: Tell, requests: Sequence[Request]) -> bool:
    """A reason for a question is answered with it, and needs no proposal."""
    asked = {(topic.field, topic.value) for request in requests if request.act == "ask" for topic in request.topics}
    return all(not asked.isdisjoint({(c.field, c.value), (c.field, None)}) for c in tell.implied)


def _is_the_same_count(ledger: Ledger, tell: Tell) -> bool:
    counts = {fact.people for fact in ledger.before.facts_of("household")}
    return (
        tell.fact.kind == "household" and tell.fact.people in counts - {None, 1} and only_counts_heads(tell.span.text)
    )


def _is_no_new_workplace(ledger: Ledger, place: str) -> bool:
    return bool(ledger.state.facts_of("workplace")) and is_called(ledger, Pointer("", place=place))


def _goal_asked_about(requests: Sequence[Request]) -> str | None:
    """In "How long to Ebisu? I work there", the question names the workplace."""
    return next((topic.place for request in requests for topic in request.topics if topic.field == "commute"), None)
