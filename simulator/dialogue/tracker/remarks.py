"""Telling a remark on a home from a change to the search, which the same words can make."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from simulator.conditions import Condition, Span
from simulator.dialogue.draft import Ledger
from simulator.dialogue.pointing import is_called, meant
from simulator.dialogue.tracker.replacement import WHERE, covers
from simulator.language.sentences import is_question
from simulator.understanding.clauses import sentence_of
from simulator.understanding.moves import PLAIN, Drop, Move, Point, Pointer, Request, Shift, Tell, Topic, Want
from simulator.understanding.tagging import OTHER, Chunk
from simulator.understanding.values.asking import (
    asks_for_a_pick,
    asks_for_a_share,
    asks_for_drawbacks,
    asks_for_the_cheapest,
    asks_where,
    asks_whether_any,
    asks_which_of_these,
    insists,
    names_move_in_costs,
    names_the_rent,
    only_refers_back,
)
from simulator.understanding.values.budgets import is_a_down_payment
from simulator.understanding.values.references import only_follows_on

#: Letters that may stand beside a name that only points: "not", の方.
_BESIDE_A_NAME = 4
_HIGHEST_FLOOR = 200
_PLAIN_WISH = 0.85
_JOURNEYS = ("commute", "station_walk", "distance_to_place")
_LISTS_OR_TAKES = ("show", "more", "sort", "similar", "earlier", "recommend", "view", "choose")
_ABOUT_ONE_HOME = ("ask", "details", "like", "keep", "view", "choose", "why", "cancel")


def with_homes_bound(ledger: Ledger, moves: Sequence[Move]) -> list[Move]:
    bound = _joined_points([found for move in moves for found in _among(ledger, move, moves)])
    wishes = [move for move in bound if isinstance(move, Want | Shift) and _asks_for_others(ledger, move, bound)]
    return [*bound, *(Request("more", span=wish.span, score=wish.score) for wish in wishes[:1])]


def _among(ledger: Ledger, move: Move, moves: Sequence[Move]) -> Iterator[Move]:
    """A move as the rest of its turn shows it."""
    requests = [other for other in moves if isinstance(other, Request)]
    is_about_homes = bool(ledger.before.presented) and (
        any(isinstance(other, Point) for other in moves) or any(r.act in _ABOUT_ONE_HOME for r in requests)
    )
    takings = [request.span for request in requests if request.act in ("view", "choose")]
    # What comes before such a request leads up to it. What follows it is about other homes.
    leads_up = any(move.span.start < span.end for span in takings)
    match move:
        case Point() if all(pointer.unmarked and not is_called(ledger, pointer) for pointer in move.pointers):
            return
        case Request(act="show") if asks_for_the_cheapest(move.span.text):
            yield replace(move, act="sort", topics=(Topic("rent", move.span.text),))
        case Want() if ledger.before.presented and _only_asks_for_cheap(ledger, move):
            yield Request("sort", topics=(Topic("rent", move.span.text),), span=move.span)
        case Request(act="advice") if ledger.before.presented and move.topics and asks_which_of_these(move.span.text):
            yield replace(move, act="ask", pointers=(Pointer(move.span.text, several="all"),))
        case Request(act="ask", pointers=()) if disputed := _disputed(ledger, move):
            yield Drop(disputed.field, str(disputed.value), span=move.span, score=0)
        case Want() if is_about_homes and _asks_when(ledger, move):
            yield Request("ask", topics=(Topic("available_date", move.span.text),), span=move.span)
        case Request(act="compare") if asks_for_a_share(move.span.text) is not None:
            yield replace(_with_homes_named(ledger, move), act="ask")
        case Request(act="compare") if asks_for_a_pick(move.span.text):
            yield replace(_with_homes_named(ledger, move), act="recommend")
        case Request(act="choose") if move.score < PLAIN and any(r.act == "view" for r in requests):
            # Nobody applies for a home in the breath in which they ask to see it.
            yield replace(_with_homes_named(ledger, move), act="like")
        case Request(act="view", pointers=(), date=None, time="") if not move.remote and any(
            r.pointers for r in requests if r.act == "view"
        ):
            return
        case Request(act="ask") if asks_for_drawbacks(move.span.text) and all(t.field == OTHER for t in move.topics):
            yield replace(_with_homes_named(ledger, move), act="why", topics=())
        case Request(act="ask" | "explain") if told := _what_it_follows(move, moves):
            # "Does it have one?" asks about what they have just named.
            said = told.conditions[0] if isinstance(told, Want) else None
            if said and ledger.before.focus:
                topic = Topic(
                    said.field, told.span.text, said.value if said.op == "=" and isinstance(said.value, str) else None
                )
                yield replace(move, act="ask", topics=(topic,))
        case Request():
            yield _with_homes_named(ledger, move)
        case Shift() if _says_nothing_more(move, moves):
            return
        case Shift() if move.field == "rent" and _is_a_move_in_cost(ledger, move.amount):
            return
        case Shift() if any(isinstance(m, Shift) and m.field == move.field and m.score > move.score for m in moves):
            return
        case Shift() | Want() if ledger.before.presented and _wants_less_to_pay(ledger, move):
            yield Request("sort", topics=(Topic("upfront_cost", move.span.text),), span=move.span)
        case Want() if loan := _as_a_loan(ledger, move):
            yield from [] if any(request.act == "ask" for request in requests) else [loan]
        case Want() if _echoes_a_cost(ledger, move.conditions[0], is_about_homes):
            return
        case Want() if _is_praise(ledger, move, requests, leads_up=leads_up):
            return
        case Want() if is_about_homes and (pointer := _as_a_name(ledger, move)):
            refused = move.conditions[0].op == "!="
            if refused or not any(isinstance(other, Point) for other in moves):
                yield Point((pointer,), refused, span=move.span, score=move.score)
        case Want() if is_about_homes and _is_a_remark(ledger, move, requests):
            return
        case Shift() if (
            is_about_homes and _only_weighs_homes(ledger, move, requests) and not _asks_for_others(ledger, move, moves)
        ):
            return
        case Tell() if not move.newcomers and _is_the_same_count(ledger, move):
            # "Just the two of us" does not say that they are a couple.
            yield replace(move, fact=ledger.before.facts_of("household")[0], implied=())
        case Tell() if move.implied and move.fact.kind == "life" and _is_asked_about(move, requests):
            return
        case Drop() if pointer := _as_a_refusal(ledger, move):
            yield Point((pointer,), True, span=move.span, score=move.score)
        case Shift() if leads_up and not move.amount and all(r.act not in ("show", "more") for r in requests):
            # "A bit dear, but I'd like to see it."
            return
        case Drop() if takings and any(fact.about.partition("=")[0] == move.field for fact in ledger.state.facts):
            # One who has found a home has little reason to give up what their life needs, so they are asked.
            yield replace(move, score=0)
        case Tell() if is_about_homes and move.fact.place and _is_no_new_workplace(ledger, move.fact.place):
            return
        case Tell() if move.fact.kind == "workplace" and not move.fact.place and (goal := _goal_asked_about(requests)):
            implied = tuple(condition.but(place=goal) for condition in move.implied)
            yield replace(move, fact=replace(move.fact, place=goal), implied=implied)
        case _:
            yield move


def _sentence(ledger: Ledger, move: Move) -> Span:
    return sentence_of(Chunk("", ledger.utterance), move.span)


def _asks_for_others(ledger: Ledger, wish: Want | Shift, moves: Sequence[Move]) -> bool:
    """With homes on show, a wish that is put as a question of its own asks for other homes."""
    sentence = _sentence(ledger, wish)
    requests = [move for move in moves if isinstance(move, Request | Point)]
    is_taken = any(
        (move.span.start < sentence.end and move.span.end > sentence.start + 1)
        or (isinstance(move, Request) and move.act in _LISTS_OR_TAKES)
        for move in requests
    )
    return (
        bool(ledger.before.presented)
        and is_question(sentence.text)
        and asks_whether_any(sentence.text)
        and not is_taken
    )


def _disputed(ledger: Ledger, question: Request) -> Condition | None:
    """A condition that the agent has just added, said back in surprise: "Women only?"."""
    before, topic = ledger.before, next(iter(question.topics), None)
    if not (topic and before.opening and question.span.text.strip(" ?？!！") == topic.words):
        return None
    added = (c for c in before.conditions if c not in before.opening.conditions and c.op == "=")
    return next((c for c in added if (c.field, c.value) == (topic.field, topic.value)), None)


def _asks_when(ledger: Ledger, want: Want) -> bool:
    said = want.conditions[0]
    return (said.field, said.value) == ("available_date", None) and bool(re.match("(?i)how|when|いつ", want.span.text))


def _only_asks_for_cheap(ledger: Ledger, want: Want) -> bool:
    said = want.conditions[0]
    return said.field == "rent" and said.value is None and asks_for_the_cheapest(ledger.utterance)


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
    return (is_ruled_out or want.score < _PLAIN_WISH) and not _insists(ledger, want)


def _only_weighs_homes(ledger: Ledger, shift: Shift, requests: Sequence[Request]) -> bool:
    """ "2 is a bit small. How far is 3 from the park?" sets no limit."""
    acts = {request.act for request in requests}
    is_weighing = not acts.isdisjoint(("ask", "compare")) and acts.isdisjoint(("show", "more", "similar"))
    return is_weighing and not shift.amount and not _insists(ledger, shift)


def _is_asked_about(tell: Tell, requests: Sequence[Request]) -> bool:
    """A reason for a question is answered with it, and needs no proposal."""
    asked = {(topic.field, topic.value) for request in requests if request.act == "ask" for topic in request.topics}
    return all(not asked.isdisjoint({(c.field, c.value), (c.field, None)}) for c in tell.implied)


def _what_it_follows(request: Request, moves: Sequence[Move]) -> Want | Tell | None:
    """What was said just before a question that names nothing of its own."""
    if (
        request.subjects
        or any(topic.field != OTHER for topic in request.topics)
        or not only_refers_back(request.span.text)
    ):
        return None
    return next((m for m in reversed(moves) if isinstance(m, Want | Tell) and m.span.end <= request.span.end), None)


def _insists(ledger: Ledger, want: Want | Shift) -> bool:
    sentence = _sentence(ledger, want).text
    return insists(sentence) and not is_question(sentence)


def _goal_asked_about(requests: Sequence[Request]) -> str | None:
    """In "How long to Ebisu? I work there", the question names the workplace."""
    return next((topic.place for request in requests for topic in request.topics if topic.field == "commute"), None)


def _says_nothing_more(shift: Shift, moves: Sequence[Move]) -> bool:
    """In "too far: 20 minutes at most" the figure says it all, and "it's good, and bigger" is praise."""
    same = _JOURNEYS if shift.field in _JOURNEYS else (shift.field,)
    has_figure = any(c.field in same and c.is_complete for m in moves if isinstance(m, Want) for c in m.conditions)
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
    is_surprise = is_question(text := _sentence(ledger, want).text) and not asks_whether_any(text)
    if is_surprise and asked_of and all(ledger.listings.meets(ledger.listings.home(home), said) for home in asked_of):
        return True
    liked = [r for r in requests if r.act == "like" and r.span.start <= want.span.start < r.span.end]
    if all_have_it([home for request in liked for home in meant(ledger, request.pointers)]):
        return True
    was_told = any(topic.field == said.field for topic in state.enquired)
    goes_on = any(request.act in ("like", "keep", "view", "choose", "ask") for request in requests)
    return was_told and goes_on and all_have_it(state.focus)


def _echoes_a_cost(ledger: Ledger, said: Condition, is_about_homes: bool) -> bool:
    if said.field not in ("rent", "price") or not isinstance(said.value, int | float):
        return False
    shown = [ledger.listings.home(home) for home in ledger.before.presented]
    # A round figure may well be a budget that one of the homes happens to cost.
    is_theirs = (
        any(said.value in (home.rent, home.price) for home in shown) and float(f"{said.value:.2g}") != said.value
    )
    return (is_about_homes and is_theirs) or (said.field == "rent" and _is_a_move_in_cost(ledger, said.value))


def _is_a_move_in_cost(ledger: Ledger, amount: float | None) -> bool:
    """A sum far above the rent, just after move-in costs were quoted, is a remark on those."""
    rents = [rent for home in ledger.state.focus if (rent := ledger.listings.home(home).rent)]
    was_quoted = any(topic.field == "upfront_cost" for topic in ledger.state.enquired)
    return was_quoted and bool(rents) and (amount or 0) > 2 * max(rents)


def speaks_of_move_in_costs(ledger: Ledger) -> bool:
    """Straight after they were quoted, "too dear" is about those, unless the rent is named."""
    before = ledger.before
    was_quoted = any(topic.field == "upfront_cost" for topic in before.enquired) and before.has_just_discussed
    return (was_quoted or names_move_in_costs(ledger.utterance)) and not names_the_rent(ledger.utterance)


def _wants_less_to_pay(ledger: Ledger, move: Shift | Want) -> bool:
    """Move-in costs have no limit to tighten, so to want them lower is to want the homes in that order."""
    if isinstance(move, Shift):
        is_of_the_quote = move.field == "rent" and not move.amount and speaks_of_move_in_costs(ledger)
        return move.direction < 0 and (move.field == "upfront_cost" or is_of_the_quote)
    said = move.conditions[0]
    return (said.field, said.value) == ("upfront_cost", "low") and ledger.state.entry(said) is not None


def _as_a_loan(ledger: Ledger, want: Want) -> Request | None:
    """A down payment, while a loan is being worked out, asks for the sum to be done again."""
    amount = want.conditions[0].value
    is_in_hand = any(topic.field == "mortgage" for topic in ledger.state.enquired)
    if not (is_in_hand and is_a_down_payment(want.span.text) and isinstance(amount, int | float)):
        return None
    return Request("ask", topics=(Topic("mortgage", want.span.text, down=amount),), span=want.span)


def _as_a_name(ledger: Ledger, want: Want) -> Pointer | None:
    said = want.conditions[0]
    pointer = Pointer(want.span.text, place=str(said.value))
    is_bare = len(want.conditions) == 1 and len(want.span.text) <= len(str(said.value)) + _BESIDE_A_NAME
    return pointer if said.field in WHERE and is_bare and is_called(ledger, pointer) else None


def _as_a_refusal(ledger: Ledger, drop: Drop) -> Pointer | None:
    """A place that was never in the search can only be the name of a home."""
    pointer = Pointer(drop.span.text, place=drop.value)
    is_held = any(covers(drop.field, drop.value, condition) for condition in ledger.state.conditions)
    return pointer if drop.field in WHERE and not is_held and is_called(ledger, pointer) else None


def _is_the_same_count(ledger: Ledger, tell: Tell) -> bool:
    counts = {fact.people for fact in ledger.before.facts_of("household")}
    return tell.fact.kind == "household" and tell.fact.people in counts - {None, 1}


def _is_no_new_workplace(ledger: Ledger, place: str) -> bool:
    return bool(ledger.state.facts_of("workplace")) and is_called(ledger, Pointer("", place=place))


def _with_homes_named(ledger: Ledger, request: Request) -> Request:
    """A name or a number that the model left unmarked, or took for a topic, counts where a home goes by it."""
    marked = [pointer for pointer in request.pointers if not pointer.unmarked]
    unmarked = [pointer for pointer in request.pointers if pointer.unmarked]
    names = {
        topic: pointer
        for topic in request.topics
        if request.act in ("ask", "why", "check") and topic.field == "area" and topic.place
        if len(request.topics) > 1 or not asks_where(request.span.text)
        if is_called(ledger, pointer := Pointer(topic.words, place=topic.place))
    }
    # A name beside a number or a description only repeats it.
    is_open = all(pointer.place for pointer in marked)
    # A floor may be what is asked about, and tells homes apart only where no other words do.
    unmarked = [p for p in unmarked if is_open or (p.figure or 0) > _HIGHEST_FLOOR]
    found = [pointer for pointer in (*unmarked, *(names.values() if is_open else ())) if is_called(ledger, pointer)]
    # Any other place in such a question says which home is meant, or what is hoped for.
    is_aside = request.act != "advice" and ledger.before.presented and not asks_where(request.span.text)
    places = [t for t in request.topics if t.field == "area" and is_aside and (request.topics[1:] or not t.place)]
    topics = tuple(topic for topic in request.topics if topic not in (*names, *places))
    if (
        request.act == "ask"
        and request.topics
        and not topics
        and not only_follows_on(request.span.text.replace(request.topics[0].words, ""))
    ):
        request, topics = (
            (replace(request, act="details"), ()) if names else (request, (Topic(OTHER, request.span.text),))
        )
    return replace(request, pointers=(*found, *marked), topics=topics)


def _joined_points(moves: Sequence[Move]) -> list[Move]:
    joined: list[Move] = []
    for move in moves:
        last = joined[-1] if joined else None
        if isinstance(move, Point) and isinstance(last, Point) and last.refused == move.refused:
            joined[-1] = replace(last, pointers=(*last.pointers, *move.pointers))
        else:
            joined.append(move)
    return joined
