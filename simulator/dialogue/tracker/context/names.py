"""Names of homes that the model passed over, or took for places to search in."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from simulator.conditions import Span
from simulator.dialogue.draft import Ledger
from simulator.dialogue.pointing import is_called
from simulator.dialogue.tracker.context.setting import ABOUT_ONE_HOME
from simulator.dialogue.tracker.replacement import WHERE, covers
from simulator.language.sentences import sentence_spans
from simulator.understanding.moves import Drop, Move, Point, Pointer, Reply, Request, Tell, Topic, Want
from simulator.understanding.tagging import OTHER, Chunk
from simulator.understanding.values import asking
from simulator.understanding.values.references import means_one_home, only_follows_on

#: Letters that may stand beside a name that only points: "not", の方.
_BESIDE_A_NAME = 4
_HIGHEST_FLOOR = 200
#: All that may stand beside the names, in a sentence that settles on them.
_SETTLING_ON = re.compile(
    r"\b(?:ok(?:ay)?|so|then|or|and|it is|the|one|please|let's say)\b"
    r"|(?:それ)?では|じゃあ?|ほな|の(?:方|ほう|物件|部屋)|を中心に考えます|にします|お願いします|[でとかね]|\W",
    re.IGNORECASE,
)


def homes_named(ledger: Ledger, span: Span) -> tuple[Pointer, ...]:
    found = ledger.listings.market.places.mentioned(span.text, ("station",), typos=False)
    named = (Pointer(span.text[mention.start : mention.end], place=mention.place.en) for mention in found)
    return tuple(pointer for pointer in named if is_called(ledger, pointer))


def names_passed_over(ledger: Ledger, moves: Sequence[Move]) -> Iterator[Point]:
    """A sentence that only names homes, before a request that names none, says which are meant."""
    unnamed = [m for m in moves if isinstance(m, Request) and m.act in ABOUT_ONE_HOME and not m.pointers]
    for start, end in sentence_spans(ledger.utterance) if unnamed and ledger.before.presented else ():
        sentence = Chunk("", ledger.utterance).span("customer", start, end)
        is_read = any(m.span.start < end - 1 and start < m.span.end for m in moves if not isinstance(m, Reply))
        named = () if is_read or end > unnamed[-1].span.start + 1 else homes_named(ledger, sentence)
        rest = re.sub("|".join(re.escape(pointer.surface) for pointer in named), "", sentence.text)
        if named and not _SETTLING_ON.sub("", rest):
            yield Point(named, span=sentence)


def named_before(ledger: Ledger, request: Request, moves: Sequence[Move]) -> tuple[Pointer, ...]:
    """The one home that the turn has named, and done nothing else with, before a request about "it"."""
    spoken_for = [move.span for move in moves if isinstance(move, Want | Drop | Tell)]
    before = Chunk("", ledger.utterance).span("customer", 0, request.span.start)
    named = homes_named(ledger, replace(before, text=before.without(spoken_for)))
    is_settled = any(move.pointers for move in moves if isinstance(move, Request | Point))
    return named if len(named) == 1 and not is_settled and means_one_home(request.span.text) else ()


def as_a_name(ledger: Ledger, want: Want) -> Pointer | None:
    said = want.conditions[0]
    pointer = Pointer(want.span.text, place=str(said.value))
    is_bare = len(want.conditions) == 1 and len(want.span.text) <= len(str(said.value)) + _BESIDE_A_NAME
    return pointer if said.field in WHERE and is_bare and is_called(ledger, pointer) else None


def as_a_refusal(ledger: Ledger, drop: Drop) -> Pointer | None:
    """A place that was never in the search can only be the name of a home."""
    pointer = Pointer(drop.span.text, place=drop.value)
    is_held = any(covers(drop.field, drop.value, c) and c.op == "=" for c in ledger.state.conditions)
    return pointer if drop.field in WHERE and not is_held and is_called(ledger, pointer) else None


def with_homes_named(ledger: Ledger, request: Request) -> Request:
    """A name or a number that the model left unmarked, or took for a topic, counts where a home goes by it."""
    marked = [p for p in request.pointers if not p.unmarked and _tells_homes_apart(ledger, p)]
    unmarked = [pointer for pointer in request.pointers if pointer.unmarked]
    names = {
        topic: pointer
        for topic in request.topics
        if request.act in ("ask", "why", "check") and topic.field == "area" and topic.place
        if len(request.topics) > 1 or not asking.asks_where(request.span.text)
        if is_called(ledger, pointer := Pointer(topic.words, place=topic.place))
    }
    # A name beside a number or a description only repeats it.
    is_open = all(pointer.place for pointer in marked)
    is_open &= not (marked and request.act in ("like", "choose", "reject", "cancel"))
    # A floor may be what is asked about, and tells homes apart only where no other words do.
    unmarked = [p for p in unmarked if is_open or (p.figure or 0) > _HIGHEST_FLOOR]
    found = [pointer for pointer in (*unmarked, *(names.values() if is_open else ())) if is_called(ledger, pointer)]
    # Any other place in such a question says which home is meant, or what is hoped for.
    is_aside = request.act != "advice" and ledger.before.presented and not asking.asks_where(request.span.text)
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


def _tells_homes_apart(ledger: Ledger, pointer: Pointer) -> bool:
    """ "The apartment" is any home, unless it is the only one among houses."""
    shown = [ledger.listings.home(home).has("property_type", "apartment") for home in ledger.before.presented]
    return pointer.feature != "property_type=apartment" or shown.count(True) == 1


def joined_points(moves: Sequence[Move]) -> list[Move]:
    joined: list[Move] = []
    for move in moves:
        last = joined[-1] if joined else None
        if isinstance(move, Point) and isinstance(last, Point) and last.refused == move.refused:
            joined[-1] = replace(last, pointers=(*last.pointers, *move.pointers))
        else:
            joined.append(move)
    return joined
