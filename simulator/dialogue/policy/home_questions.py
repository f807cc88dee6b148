"""Taking a yes, a no or a bare number as the request that it makes, after a question about homes."""

from collections.abc import Sequence

from msgspec.structs import replace

from simulator.dialogue.acts import Remark
from simulator.dialogue.draft import Draft
from simulator.dialogue.events import Discussed, Question
from simulator.dialogue.pointing import meant
from simulator.dialogue.tracker import Tracked
from simulator.understanding.moves import Move, Point, Pointer, Reply, Request, Shift
from simulator.understanding.tagging import Act

_FEW_LETTERS = 24
_ASIDES = ("thanks", "greeting", "smalltalk", "joy", "worry", "sorrow", "complaint")


def requests_made(draft: Draft, tracked: Tracked) -> list[Request]:
    """The turn's requests in order, with those that its answer and its pointing amount to."""
    question = draft.before.question if not tracked.undone else None
    shifted = {pointer for move in tracked.moves if isinstance(move, Shift) for pointer in move.pointers}
    moves = [move for move in tracked.moves if not (isinstance(move, Point) and shifted.issuperset(move.pointers))]
    substance = [m for m in moves if not isinstance(m, Reply) and not (isinstance(m, Request) and m.act in _ASIDES)]
    requests: list[Request] = []
    for move in moves:
        if isinstance(move, Reply) and question:
            requests += _answer(draft, question, move, substance)
        elif isinstance(move, Point):
            requests += _pointing(draft, question, move, moves)
        elif isinstance(move, Request):
            # What a loan on the home in view would cost is a question about that home.
            is_a_sum = move.act == "afford" and any(topic.field == "mortgage" for topic in move.topics)
            move = replace(move, act="ask") if is_a_sum and draft.state.presented else move
            requests.append(_in_context(question, move))
    return _consistent(draft, requests)


def _consistent(draft: Draft, requests: Sequence[Request]) -> list[Request]:
    """A request that names no home takes its homes from the others of the turn, and never undoes one of them."""
    wanted = [r for r in requests if r.act in ("view", "choose", "keep", "like") and r.pointers]
    wanted_homes = {home for request in wanted for home in meant(draft.ledger, request.pointers)}
    viewed = tuple(pointer for request in wanted if request.act == "view" for pointer in request.pointers)
    named = tuple(
        dict.fromkeys(p for r in requests if r.act in ("like", "keep", "recommend", "compare") for p in r.pointers)
    )
    kept = []
    for request in requests:
        if request.act == "reject" and not request.pointers and wanted_homes:
            others = tuple(Pointer("", home=home) for home in draft.before.focus if home not in wanted_homes)
            kept += [replace(request, pointers=others)] if others else []
        elif request.act in ("recommend", "compare") and not request.pointers and len(named) > 1:
            kept.append(replace(request, pointers=named))
        else:
            kept.append(
                replace(request, pointers=viewed) if request.act == "view" and not request.pointers else request
            )
    return kept


def _answer(draft: Draft, question: Question, reply: Reply, rest: Sequence[Move]) -> list[Request]:
    acts = {move.act for move in rest if isinstance(move, Request)}

    def request(act: Act) -> list[Request]:
        pointers = tuple(Pointer("", home=home) for home in question.homes if question.kind != "list")
        return [] if act in acts else [Request(act, pointers, span=reply.span)]

    elsewhere = any(isinstance(move, Point) or (isinstance(move, Request) and move.pointers) for move in rest)
    match question.kind, reply.yes:
        case "topic", True if question.topic == "offer":
            return request("show")
        case "apply", True if acts.isdisjoint(("view", "think", "cancel", "reject")) and not elsewhere:
            return request("choose")
        case "see", True if not elsewhere:
            return request("view")
        case "leave", True:
            return request("goodbye")
        case "list" | "home", True if not rest:
            return request("like")
        case "list" | "home", False if not rest:
            draft.do(Remark("no_problem"))
            draft.ask(Question("topic", "change", raised=draft.state.turn))
        case "day", False if not rest:
            draft.do(Remark("day_later"))
        case "apply" | "see" | "leave" | "which", False if not rest:
            draft.do(Remark("no_hurry"))
    return []


def _pointing(draft: Draft, question: Question | None, point: Point, moves: list[Move]) -> list[Request]:
    # "Not that one, number 3", straight after a booking, moves the viewing.
    is_a_swap = draft.before.has_just_booked and {m.refused for m in moves if isinstance(m, Point)} == {True, False}
    if point.refused and (views := [move for move in moves if isinstance(move, Request) and move.act == "view"]):
        wanted = {home for view in views for home in meant(draft.ledger, view.pointers)}
        unwanted = {viewing.home for viewing in draft.before.viewings} & {*meant(draft.ledger, point.pointers)} - wanted
        return [Request("cancel", point.pointers, span=point.span)] if unwanted else []
    if is_a_swap:
        return [Request("reject" if point.refused else "view", point.pointers, span=point.span)]
    if point.refused:
        return [Request("reject", point.pointers, span=point.span)]
    if question and question.request:
        return [replace(question.request, pointers=point.pointers)]
    if question and question.kind in ("see", "apply") and len(moves) == 1:
        return [Request("view" if question.kind == "see" else "choose", point.pointers, span=point.span, score=0)]
    if not all(
        isinstance(move, Reply | Point) or (isinstance(move, Request) and move.act in _ASIDES) for move in moves
    ):
        # It only says which home a remark is about.
        if homes := meant(draft.ledger, point.pointers):
            draft.record(Discussed(homes))
        return []
    if any(isinstance(move, Reply) and move.yes for move in moves):
        return [Request("like", point.pointers, span=point.span)]
    if len(draft.ledger.utterance) > len(point.span.text) + _FEW_LETTERS:
        # There is more to it than pointing, and none of that was understood.
        if homes := meant(draft.ledger, point.pointers):
            draft.record(Discussed(homes))
            draft.do(Remark("what_of_it", homes=homes))
        return []
    # "And the third?" asks the last question again.
    follows_on = question is None and draft.before.enquired
    return [Request("ask" if follows_on else "details", point.pointers, span=point.span)]


def _in_context(question: Question | None, request: Request) -> Request:
    if question is None:
        return request
    if question.request and request.pointers and request.act in ("details", "like", "choose", question.request.act):
        return replace(
            question.request,
            pointers=request.pointers,
            date=request.date or question.request.date,
            time=request.time or question.request.time,
        )
    asked_about = {"see": "view", "day": "view", "apply": "choose"}.get(question.kind)
    if request.act == asked_about and not request.pointers:
        return replace(request, pointers=tuple(Pointer("", home=home) for home in question.homes))
    return request
