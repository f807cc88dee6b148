"""Telling a remark on a home from a change to the search, which the same words can make."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from simulator.conditions import Span
from simulator.dialogue.draft import Ledger
from simulator.dialogue.pointing import meant
from simulator.dialogue.tracker.context import costs, names
from simulator.dialogue.tracker.context.setting import SURE, Setting, sentence_at
from simulator.dialogue.tracker.replacement import WHERE
from simulator.domain.knowledge import find_subjects
from simulator.language.sentences import is_question
from simulator.understanding.moves import Drop, Move, Point, Request, Shift, Topic, Want
from simulator.understanding.tagging import Act
from simulator.understanding.values import asking, stating
from simulator.understanding.values.references import is_on_foot

_JOURNEYS = ("commute", "station_walk", "distance_to_place")
_LISTS_OR_TAKES = ("show", "more", "sort", "similar", "earlier", "recommend", "view", "choose")


def weigh_want(setting: Setting, want: Want) -> Iterator[Move]:
    ledger, requests, is_about_homes = setting.ledger, setting.requests, setting.is_about_homes
    if ledger.before.presented and _only_asks_for_cheap(ledger, want):
        yield _about("sort", "rent", want)
    elif is_about_homes and _asks_when(ledger, want) and not setting.has("view", "show", "more"):
        yield Request(
            "ask", topics=(Topic("available_date", want.span.text, conditions=want.conditions),), span=want.span
        )
    elif limit := costs.as_a_limit_on_moving_in(setting, want):
        yield limit
    elif ledger.before.presented and costs.wants_less_to_pay(ledger, want):
        yield _about("sort", "upfront_cost", want)
    elif loan := costs.as_a_loan(ledger, want):
        yield from [] if setting.has("ask") else [loan]
    elif costs.echoes_a_cost(ledger, want.conditions[0], is_about_homes) or _is_praise(
        ledger, want, requests, leads_up=setting.leads_up(want)
    ):
        return
    elif (is_about_homes or setting.has("summary")) and (pointer := names.as_a_name(ledger, want)):
        refused = want.conditions[0].op == "!="
        if want.also and (asked := next((request for request in requests if request.act in ("ask", "view")), None)):
            yield replace(asked, pointers=(pointer,))
        elif refused or not any(isinstance(other, Point) and not other.refused for other in setting.moves):
            yield Point((pointer,), refused, span=want.span, score=want.score)
    elif not (is_about_homes and _is_a_remark(ledger, want, requests)):
        yield want


def weigh_shift(setting: Setting, shift: Shift) -> Iterator[Move]:
    ledger, moves, sentence = setting.ledger, setting.moves, sentence_at(setting.ledger, shift)
    is_outdone = any(isinstance(m, Shift) and m.field == shift.field and m.score > shift.score for m in moves)
    is_weighing = setting.is_about_homes and _only_weighs_homes(ledger, shift, setting.requests)
    # "A bit dear, but I'd like to see it."
    is_conceded = setting.leads_up(shift) and not shift.amount and not setting.has("show", "more")
    if shift.field in ("rent", "price") and ledger.before.focus and _asks_for_a_discount(sentence):
        if not any(request.subjects for request in setting.requests):
            yield Request("explain", subjects=("negotiation",), span=sentence)
    elif (
        is_outdone
        or _says_nothing_more(shift, moves)
        or (shift.field == "rent" and costs.is_a_move_in_cost(ledger, shift.amount))
    ):
        return
    elif ledger.before.presented and costs.wants_less_to_pay(ledger, shift):
        yield _about("sort", "upfront_cost", shift)
    elif not is_conceded and (not is_weighing or asks_for_others(ledger, shift, moves)):
        yield shift


def weigh_drop(setting: Setting, drop: Drop) -> Iterator[Move]:
    ledger = setting.ledger
    if drop.value == "elevator" and _is_only_if_downstairs(ledger, drop, setting.moves):
        return
    if pointer := names.as_a_refusal(ledger, drop):
        yield Point((pointer,), True, span=drop.span, score=drop.score)
    elif setting.has("view", "choose") and any(
        fact.about.partition("=")[0] == drop.field for fact in ledger.state.facts
    ):
        # One who has found a home has little reason to give up what their life needs, so they are asked.
        yield replace(drop, score=0)
    else:
        yield drop


def asks_for_others(ledger: Ledger, wish: Want | Shift, moves: Sequence[Move]) -> bool:
    """With homes on show, a wish that is put as a question of its own asks for other homes."""
    sentence = sentence_at(ledger, wish)
    requests = [move for move in moves if isinstance(move, Request | Point)]
    is_taken = any(
        (move.span.start < sentence.end and move.span.end > sentence.start + 1)
        or (isinstance(move, Request) and move.act in _LISTS_OR_TAKES)
        for move in requests
    )
    return (
        bool(ledger.before.presented)
        and is_question(sentence.text)
        and asking.asks_whether_any(sentence.text)
        and not is_taken
    )


def _about(act: Act, field: str, move: Move) -> Request:
    return Request(act, topics=(Topic(field, move.span.text),), span=move.span)


def _asks_when(ledger: Ledger, want: Want) -> bool:
    sentence = sentence_at(ledger, want).text
    is_asked = re.match("(?i)how|when|いつ", want.span.text) or (
        is_question(sentence) and not asking.asks_whether_any(sentence)
    )
    return want.conditions[0].field == "available_date" and bool(is_asked)


def _only_asks_for_cheap(ledger: Ledger, want: Want) -> bool:
    said = want.conditions[0]
    return said.field == "rent" and said.value is None and asking.asks_for_the_cheapest(ledger.utterance)


def _asks_for_a_discount(sentence: Span) -> bool:
    words = sentence.text
    return (
        is_question(words)
        and "negotiation" in find_subjects(words)
        and not re.search(r"(?i)\b(?:some|any)thing\b", words)
    )


def _is_only_if_downstairs(ledger: Ledger, drop: Drop, moves: Sequence[Move]) -> bool:
    """ "No need for a lift if it's on the ground floor" asks for one or the other."""
    is_downstairs = any(isinstance(m, Want) and m.conditions[0].value == "ground_floor" for m in moves)
    return is_downstairs and stating.sets_a_proviso(sentence_at(ledger, drop).text)


def _is_a_remark(ledger: Ledger, want: Want, requests: Sequence[Request]) -> bool:
    """Among questions on a home, only a plain wish counts. Nor does anyone ask to see a home that they have just ruled out."""
    if any(request.act in ("show", "more") for request in requests):
        return False
    taken = [
        ledger.listings.home(home)
        for request in requests
        if request.act in ("view", "choose") and want.span.start < request.span.end
        for home in meant(ledger, request.pointers) or ledger.before.focus
    ]
    is_ruled_out = any(
        ledger.listings.meets(home, c) is False for home in taken for c in want.conditions if not c.group
    )
    return (is_ruled_out or want.score < SURE) and not _insists(ledger, want)


def _only_weighs_homes(ledger: Ledger, shift: Shift, requests: Sequence[Request]) -> bool:
    """ "2 is a bit small. How far is 3 from the park?" sets no limit."""
    acts = {request.act for request in requests}
    is_weighing = not acts.isdisjoint(("ask", "compare")) and acts.isdisjoint(("show", "more", "similar"))
    return is_weighing and not shift.amount and not _insists(ledger, shift)


def _says_nothing_more(shift: Shift, moves: Sequence[Move]) -> bool:
    """In "too far: 20 minutes at most" the figure says it all, and "it's good, and bigger" is praise."""
    is_further_out = shift.field in WHERE and shift.direction > 0
    same = _JOURNEYS if shift.field in _JOURNEYS else ("commute",) if is_further_out else (shift.field,)
    wants = [move for move in moves if isinstance(move, Want)]
    has_figure = any(
        c.field in same and (c.is_complete or is_on_foot(m.span.text)) for m in wants for c in m.conditions
    )
    praise = [move.span for move in moves if isinstance(move, Request) and move.act == "like"]
    return has_figure or any(span.start <= shift.span.start < span.end for span in praise)


def _is_praise(ledger: Ledger, want: Want, requests: Sequence[Request], *, leads_up: bool) -> bool:
    """A feature or a journey of a home, said back as they go on with that home."""
    state, said = ledger.state, want.conditions[0]

    def all_have_it(homes: Sequence[int]) -> bool:
        return bool(homes) and all(ledger.listings.home(home).has(said.field, str(said.value)) for home in homes)

    if said.op == "!=" or _insists(ledger, want):
        return False
    if leads_up and (said.field in _JOURNEYS or said.strength == "nice") and said.value and state.focus:
        return True
    asked_of = [
        home for request in requests if request.act in ("ask", "why") for home in meant(ledger, request.pointers)
    ]
    is_surprise = is_question(text := sentence_at(ledger, want).text) and not asking.asks_whether_any(text)
    if is_surprise and asked_of and all(ledger.listings.meets(ledger.listings.home(home), said) for home in asked_of):
        return True
    liked = [r for r in requests if r.act == "like" and r.span.start <= want.span.start < r.span.end]
    if all_have_it([home for request in liked for home in meant(ledger, request.pointers)]):
        return True
    was_told = any(topic.field == said.field for topic in state.enquired)
    goes_on = any(request.act in ("like", "keep", "view", "choose", "ask") for request in requests)
    return was_told and goes_on and all_have_it(state.focus)


def _insists(ledger: Ledger, want: Want | Shift) -> bool:
    sentence = sentence_at(ledger, want).text
    return stating.insists(sentence) and not is_question(sentence)
