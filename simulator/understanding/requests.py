"""The moves that acts make, each with the homes that it points at and the things that it asks about."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from msgspec.structs import replace

from simulator.conditions import Span
from simulator.domain.knowledge import find_subjects
from simulator.language.dates import read_date
from simulator.understanding.moves import Move, Point, Pointer, Request, Shift, Topic
from simulator.understanding.tagging import NUMBER, OTHER, POINTER, Clause, Mark
from simulator.understanding.values.bounds import read_factor
from simulator.understanding.values.conditions import ValueReader
from simulator.understanding.values.references import has_pronoun, is_reversed, plain_pointers, read_pointers

#: Whatever is named inside one of these is asked about, and never wished for.
_QUESTIONS = ("ask", "details", "compare", "sort", "explain", "advice", "afford", "why", "check")
_ABOUT_HOMES = (
    "ask", "details", "compare", "recommend", "similar", "like", "reject", "keep", "view", "choose", "cancel", "check",
    "why",
)  # fmt: skip
_JOURNEYS = ("commute", "distance_to_place", "station_walk", "nearest_station", "area")
_SENTENCE_END = re.compile(r"[?？。!！]|\.\s")
_NEXT_QUESTION = re.compile(
    rf"{_SENTENCE_END.pattern}|[,;、]|\b(?:and|but|also) (?=how|wh|is|are|do|can|ha[sv])|あと|それと", re.IGNORECASE
)


class RequestReader:
    def __init__(self, values: ValueReader, clauses: Sequence[Clause]) -> None:
        self._values, self._chunk = values, values.chunk
        self._clauses = list(clauses)
        for mark in values.marks:
            # A question that the model marked, outside any clause that asks.
            if mark.mode == "asked" and mark.evidence[0].speaker == "customer" and not self._asks(mark):
                self._clauses.append(Clause("ask", self._sentence_of(mark.evidence[0]), mark.score))
        if not (self._clauses or values.marks) and self._chunk.customer.rstrip().endswith(("?", "？")):
            self._clauses.append(Clause("explain", self._chunk.whole, 0))
        self._clauses.sort(key=lambda clause: clause.span.start)

    @property
    def other_marks(self) -> list[Mark]:
        """Those that make moves of their own."""
        taken = ("asked", "pointing", "less", "more")
        return [mark for mark in self._values.marks if mark.mode not in taken and not self._is_taken(mark)]

    def moves(self) -> Iterator[Move]:
        pointing = [mark for mark in self._values.marks if mark.field == POINTER]
        loose = [mark for mark in pointing if not any(_inside(mark, clause.span) for clause in self._clauses)]
        for mark in loose:
            yield Point(self._pointers([mark]), "not" in mark.modifiers, span=mark.evidence[0], score=mark.score)
        for clause in self._clauses:
            yield from self._questions(clause) if clause.act == "ask" else [self._request(clause)]
        for mark in self._values.marks:
            if mark.mode in ("less", "more") and not self._is_taken(mark):
                sentence = self._sentence_of(mark.evidence[0])
                yield Shift(
                    mark.field,
                    -1 if mark.mode == "less" else 1,
                    self._values.amount(mark),
                    self._pointers([other for other in pointing if _inside(other, sentence)]),
                    read_factor(mark.evidence[0].text),
                    span=mark.evidence[0],
                    score=mark.score,
                )

    def _asks(self, mark: Mark) -> bool:
        return any(
            clause.act in (*_QUESTIONS, "recommend", "similar") and _inside(mark, clause.span)
            for clause in self._clauses
        )

    def _is_taken(self, mark: Mark) -> bool:
        """A fact of life counts wherever it is told."""
        around = {clause.act for clause in self._clauses if _inside(mark, clause.span)}
        if "view" in around and mark.field in ("available_date", "viewing"):
            return True
        return mark.mode not in ("implicit", "withdrawn") and not around.isdisjoint(_QUESTIONS)

    def _request(self, clause: Clause) -> Request:
        marks = self._marks_in(clause.span)
        pointers = self._pointers(marks) or (self._unmarked(clause.span) if clause.act in _ABOUT_HOMES else ())
        request = Request(clause.act, pointers, span=clause.span, score=clause.score)
        if clause.act == "view":
            said = [
                mark.evidence[0].text
                for mark in self._values.marks
                if mark.field == "available_date" and _inside(mark, clause.span)
            ]
            days = (
                read_date(words, self._values.today) for words in [*said, self._without_marks(clause.span, POINTER)]
            )
            day = next(filter(None, days), None)
            remote = any(mark.value == "online_viewing" for mark in marks)
            return replace(request, date=day.isoformat() if day else None, remote=remote)
        subjects = (
            find_subjects(clause.span.text) if clause.act in ("explain", "advice", "afford", "why", "check") else ()
        )
        if clause.act == "explain" and not subjects and len(clause.span.text) < 30 and has_pronoun(clause.span.text):
            subjects = find_subjects(self._chunk.agent)[-1:]
        topics = self._topics(marks, clause.span)
        return replace(request, topics=topics, subjects=subjects, reversed=is_reversed(clause.span.text))

    def _questions(self, clause: Clause) -> Iterator[Request]:
        """One request for each home or set of homes that the clause asks about."""
        parts = self._parts(clause.span)
        pointers: tuple[Pointer, ...] = ()
        for index, (span, marks) in enumerate(parts):
            own = self._pointers(marks) or self._unmarked(span)
            if not (own or pointers or has_pronoun(span.text)):
                # "The rent, size and floor of the first": the home comes later in the sentence.
                rest = self._sentence_of(span)
                own = next(filter(None, (self._pointers(m) for s, m in parts[index:] if s.start < rest.end)), ())
            pointers = own or pointers
            topics = self._topics(marks, span)
            yield Request("ask", pointers, topics, subjects=find_subjects(span.text), span=span, score=clause.score)

    def _parts(self, whole: Span) -> list[tuple[Span, list[Mark]]]:
        marks = self._marks_in(whole)
        cuts = [whole.start + cut.end() for cut in _NEXT_QUESTION.finditer(whole.text)]
        cuts = [cut for cut in cuts if not any(m.evidence[0].start < cut < m.evidence[0].end for m in marks)]
        parts: list[tuple[Span, list[Mark]]] = []
        start = whole.start
        for end in [*cuts, whole.end]:
            span = self._chunk.span("customer", start, end)
            own = [mark for mark in marks if start <= max(whole.start, mark.evidence[0].start) < end]
            asks_more = any(mark.field != POINTER and mark.evidence[0].start >= end for mark in marks)
            # Pointers with no question yet, as in "1, 2 and 3: which floor?", wait for it.
            if own and (any(mark.field != POINTER for mark in own) or (not asks_more and end == whole.end)):
                runs = [list(run) for _, run in groupby(own, key=lambda mark: mark.field == POINTER)]
                paired = len(runs) >= 4 and len(runs) % 2 == 0
                parts += [(span, runs[i] + runs[i + 1]) for i in range(0, len(runs), 2)] if paired else [(span, own)]
                start = end
        return parts or [(whole, [])]

    def _marks_in(self, span: Span) -> list[Mark]:
        return [
            mark
            for mark in self._values.marks
            if _inside(mark, span) and (mark.mode in ("asked", "pointing") or self._is_taken(mark))
        ]

    def _pointers(self, marks: Sequence[Mark]) -> tuple[Pointer, ...]:
        places, language = self._values.market.places, self._values.language
        texts = [mark.evidence[0].text for mark in marks if mark.field == POINTER]
        return tuple(pointer for text in texts for pointer in read_pointers(text, places, language))

    def _unmarked(self, span: Span) -> tuple[Pointer, ...]:
        """The paper's models mark no pointers."""
        return plain_pointers(span.text)

    def _topics(self, marks: Sequence[Mark], span: Span) -> tuple[Topic, ...]:
        topics = []
        for mark in marks:
            if mark.field in (POINTER, NUMBER):
                continue
            places = self._values.places_in(mark.evidence[0].text) if mark.field in _JOURNEYS else []
            if mark.field in ("commute", "distance_to_place") and not places:
                places = self._values.places_in(self._without_marks(span, POINTER))
            wished = () if mark.field == OTHER else tuple(self._values.conditions(replace(mark, mode="explicit")))
            value = mark.value if mark.value and not mark.value.isdigit() else None
            place = next(iter(places), None)
            topics.append(Topic(mark.field, mark.evidence[0].text, value, place, "detail" in mark.modifiers, wished))
        return tuple(topics)

    def _without_marks(self, span: Span, field: str) -> str:
        hidden = {
            at
            for mark in self._values.marks
            if mark.field == field
            for s in mark.evidence
            for at in range(s.start, s.end)
        }
        return "".join(" " if at in hidden else character for at, character in enumerate(span.text, span.start))

    def _sentence_of(self, span: Span) -> Span:
        text = self._chunk.customer
        edges = [
            0,
            *(end.end() for end in _SENTENCE_END.finditer(text) if not text[: end.start()].lower().endswith("no")),
            len(text),
        ]
        sentences = [(start, end) for start, end in pairwise(edges) if start < span.end and end > span.start]
        return self._chunk.span("customer", sentences[0][0], sentences[-1][1]) if sentences else self._chunk.whole


def _inside(mark: Mark, span: Span) -> bool:
    """Whether most of it is."""
    own = mark.evidence[0]
    return own.speaker == span.speaker and span.start <= (own.start + own.end - 1) / 2 < span.end
