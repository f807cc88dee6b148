"""Telling the day of a viewing from a day to move in, which the same words can name."""

import re
from collections.abc import Sequence
from datetime import date

from msgspec.structs import replace

from simulator.dialogue.draft import Ledger
from simulator.dialogue.pointing import is_called
from simulator.language.appointments import SOON, is_of_moving_in, names_a_viewing, read_clock, read_day, read_time
from simulator.understanding.clauses import sentence_of
from simulator.understanding.moves import PLAIN, Drop, Move, Pointer, Reply, Request, Tell, Want, Withdraw
from simulator.understanding.tagging import Chunk

_CANCELS = re.compile("cancel|取り?消|キャンセル", re.IGNORECASE)
_BARE_NO = re.compile(r"(?:(?:no|nope|いい?え|いや|違う|ちがう)\W*)+", re.IGNORECASE)


def with_days_bound(ledger: Ledger, moves: Sequence[Move]) -> list[Move]:
    """While a viewing is being arranged, a day or an hour that is not said to be for moving in is the viewing's."""
    before, chunk = ledger.before, Chunk("", ledger.utterance)
    views = [move for move in moves if isinstance(move, Request) and move.act == "view"]
    was_asked = before.question is not None and before.question.kind == "day"
    dated = [
        m
        for m in moves
        if _is_a_date(m) and not is_of_moving_in(sentence_of(chunk, m.span).text, plainly=was_asked or bool(views))
    ]
    if not moves and before.presented and (guess := _unread_booking(ledger)):
        return [guess]
    if not (views or was_asked or before.has_just_booked or (before.viewings and dated)):
        return list(moves)
    cancels = [move for move in moves if isinstance(move, Request) and move.act == "cancel" and not move.pointers]
    # "Make it the morning, please" sounds like something to pass on.
    cancels += [
        m
        for m in moves
        if isinstance(m, Request)
        and m.act == "check"
        and not m.topics
        and not views
        and 0 < m.score < PLAIN
        and read_time(m.span.text)
    ]
    thanks = [move for move in moves if isinstance(move, Request) and move.act in ("thanks", "goodbye")]
    spoken_for = [m.span for m in moves if m not in (*dated, *views, *cancels, *thanks) and not isinstance(m, Reply)]
    # A courtesy may hold an hour, but its "today" or "good evening" sets no appointment.
    clock = read_clock(chunk.whole.without(spoken_for))
    spoken_for += [move.span for move in thanks if not dated]
    words, today = chunk.whole.without(spoken_for), date.today()
    named = read_day(words, today) if was_asked or dated or not is_of_moving_in(words) else None
    day = named.isoformat() if named and (was_asked or named - today <= SOON) else None
    is_leaving = any(move.act == "goodbye" for move in thanks) and not (clock or was_asked)
    if (is_leaving or any(_CANCELS.search(m.span.text) for m in cancels)) and not (views or dated):
        return list(moves)
    rest = [move for move in moves if move not in dated or not (day or was_asked)]
    # How it is to be seen is no condition on the other homes.
    rest = [move for move in rest if not (isinstance(move, Want) and move.conditions[0].field == "viewing")]
    if views:
        # A bare "no" before a viewing corrects the last one, and cancels nothing.
        rest = [
            m
            for m in rest
            if m not in cancels or ((before.viewings or before.chosen) and not _BARE_NO.fullmatch(m.span.text))
        ]
        return [_on(move, day) if isinstance(move, Request) and move in views else move for move in rest]
    time, last = read_time(words, has_day=bool(day)) or clock, next(reversed(before.viewings), None)
    if not (day or time) or (last and day in (None, last.date) and time in ("", last.time)):
        return rest
    # "I said Sunday" takes the day back, and not the viewing.
    return [*(move for move in rest if move not in cancels), Request("view", date=day, time=time, span=chunk.whole)]


def _unread_booking(ledger: Ledger) -> Request | None:
    """A home on show with a day soon or a word for viewing, in a turn of which nothing else was understood."""
    words, today = ledger.utterance, date.today()
    mentions = ledger.listings.market.places.mentioned(words, ("station",), typos=False)
    named = [Pointer(words[found.start : found.end], place=found.place.en) for found in mentions]
    pointers, day = tuple(pointer for pointer in named if is_called(ledger, pointer)), read_day(words, today)
    soon = day.isoformat() if day and day - today <= SOON and not is_of_moving_in(words) else None
    if not pointers or not (soon or names_a_viewing(words)):
        return None
    time = read_time(words, has_day=bool(soon))
    return Request("view", pointers, date=soon, time=time, span=Chunk("", words).whole, score=0)


def _on(view: Request, day: str | None) -> Request:
    return view if view.date or not day else replace(view, date=day, time=read_time(view.time, has_day=True))


def _is_a_date(move: Move) -> bool:
    match move:
        case Want():
            return move.conditions[0].field == "available_date"
        case Tell():
            return move.fact.kind == "date"
        case Drop() | Withdraw():
            return move.field == "available_date"
    return False
