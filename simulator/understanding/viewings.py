"""When and how a home is to be seen."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from msgspec.structs import replace

from simulator.conditions import Span
from simulator.language.appointments import (
    SOON,
    is_remote,
    leaves_the_day_open,
    names_only_a_weekday,
    read_clock,
    read_day,
    read_time,
)
from simulator.understanding.clauses import inside, sentence_of
from simulator.understanding.moves import Request
from simulator.understanding.tagging import POINTER, Chunk, Mark
from simulator.understanding.values.conditions import ValueReader


def appointments(chunk: Chunk, whole: Span, marks: Sequence[Mark]) -> list[Span]:
    """ "Ueno at 2, Kanda at 4" is two."""
    starts = [mark.evidence[0].start for mark in marks if mark.field == POINTER and inside(mark, whole)]
    parts = [chunk.span("customer", *ends) for ends in pairwise([whole.start, *starts[1:], whole.end])]
    dates = [mark for mark in marks if mark.field == "available_date"]
    return parts if all(read_clock(p.text) or any(inside(m, p) for m in dates) for p in parts) else [whole]


def arranged(values: ValueReader, request: Request, own: Sequence[Mark], marks: Sequence[Mark]) -> Request:
    """The day is often in the next sentence. There it is the viewing's unless it is a day to move in."""
    chunk, dates = values.chunk, [mark.evidence[0] for mark in own if mark.field == "available_date"]
    taken = [m for m in marks if m.field == POINTER or (m.field == "available_date" and m not in own)]
    onward = chunk.span("customer", request.span.start, len(chunk.customer))
    rest = onward.without([span for mark in taken for span in mark.evidence])
    day = _day(values, dates, rest)
    manners = [mark.mode for mark in marks if mark.value == "online_viewing" and (mark.mode != "asked" or mark in own)]
    return replace(
        request,
        date=day.isoformat() if day else None,
        time=_time(chunk, dates, rest, has_day=day is not None),
        remote=manners[-1] not in ("released", "withdrawn") if manners else is_remote(request.span.text),
    )


def _day(values: ValueReader, dates: Sequence[Span], rest: str) -> date | None:
    said = values.chunk.span("customer", dates[0].start, dates[-1].end).text if dates else ""
    marked, around = read_day(said, values.today), ", ".join(map(values.clause_around, dates))
    if not marked and leaves_the_day_open(said):
        return None
    days = [marked if dates[1:] else None, read_day(around, values.today), marked, read_day(rest, values.today)]
    # A month that is named beside the day is more likely when they move.
    day = min(filter(None, days), key=lambda day: day - values.today > SOON, default=None)
    # The model knows which of two weekdays is wanted.
    return marked if marked and day and marked.weekday() != day.weekday() and names_only_a_weekday(said) else day


def _time(chunk: Chunk, dates: Sequence[Span], rest: str, *, has_day: bool) -> str:
    """The hour is most likely the one said with the day."""
    with_the_day = chunk.customer[dates[-1].start : sentence_of(chunk, dates[-1]).end] if dates else ""
    nearest, other = (read_time(words, has_day=has_day) for words in (with_the_day, rest))
    return other if read_clock(other) and not read_time(with_the_day, has_day=True) else nearest or other
