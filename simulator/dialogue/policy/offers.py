"""Presenting homes, and the way out when there are none."""

from msgspec.structs import replace

from simulator.dialogue.acts import Ask, Present, Remark
from simulator.dialogue.draft import Draft
from simulator.dialogue.events import Arranged, Paged, Presented, Question
from simulator.dialogue.listing_facts import order_for
from simulator.dialogue.policy.targets import targets
from simulator.understanding.moves import Request
from simulator.understanding.values.asking import asks_for_different_ones

PRESENTED = 3


def show(draft: Draft, request: Request) -> None:
    draft.should_present = True


def more(draft: Draft, request: Request) -> None:
    draft.should_present = True
    if draft.before.presented and (not draft.ledger.search_changed or asks_for_different_ones(request.span.text)):
        draft.record(Paged(draft.before.presented))


def earlier(draft: Draft, request: Request) -> None:
    if homes := draft.state.earlier or draft.state.presented:
        tally = draft.ledger.matches.tally(draft.state)
        draft.record(Presented(homes))
        draft.do(Present(homes, tally.passing, tally.sure, "again"))
        draft.ask(Question("list", homes=homes))
    else:
        draft.do(Remark("no_homes_yet"))


def sort(draft: Draft, request: Request) -> None:
    orders = (order_for(draft.listings, draft.state, topic, reverse=request.reversed) for topic in request.topics)
    if order := next(filter(None, orders), None):
        draft.record(Arranged(order))
        draft.should_present = True
    else:
        draft.do(Remark("cannot_sort"))


def similar(draft: Draft, request: Request) -> None:
    if homes := targets(draft, request, or_all=True):
        draft.record(Arranged(like=homes[0]))
        draft.should_present = True


def present(draft: Draft) -> None:
    state, matches = draft.state, draft.ledger.matches
    tally, homes = matches.tally(state), tuple(home.id for home in matches.unseen(state).homes[:PRESENTED])
    if not homes:
        draft.do(Remark("no_more", count=tally.passing))
        draft.ask(Question("topic", "loosen", raised=state.turn))
        return
    draft.record(Presented(homes))
    if homes == state.presented and not draft.should_present:
        draft.do(Remark("same_homes"))
        return
    order, like = state.arranged.order, state.arranged.like
    if state.paged or homes == state.presented:
        draft.do(Present(homes, tally.passing, tally.sure, "again" if homes == state.presented else "more"))
    else:
        draft.do(Present(homes, tally.passing, tally.sure, "ordered" if order else "like" if like else "best", order))
    if all(entry in draft.before.pending for entry in state.pending):
        draft.record(*(replace(entry, set_aside=True) for entry in state.pending))
        draft.ask(Question("list", homes=homes))


def say_none_match(draft: Draft) -> None:
    state, listings = draft.state, draft.listings
    if draft.ledger.search_changed or draft.should_present or draft.state.rejected != draft.before.rejected:
        draft.do(Remark("all_rejected" if state.rejected and listings.count(state.conditions) else "no_match"))


def offer_a_way_out(draft: Draft) -> None:
    """The smallest change that gives homes, as a question. Nothing is loosened until the customer agrees."""
    state, listings = draft.state, draft.listings
    for relaxation in listings.relaxations(state.conditions, without=state.rejected):
        refused = any(old.meaning in state.declined for old, _ in relaxation.changes)
        if not refused and draft.ask(Ask(Question("change", changes=relaxation.changes), count=relaxation.count)):
            return
    if not draft.question:
        draft.do(Remark("stuck", conditions=state.conditions))
        draft.ask(Question("topic", "loosen"))
