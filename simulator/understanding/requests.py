"""The moves that acts make, each with the homes that it points at and the things that it asks about."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from simulator.conditions import Span
from simulator.domain.fields import asks_for_more, fields
from simulator.domain.knowledge import find_subjects
from simulator.language.quantities import quantities
from simulator.language.sentences import is_question, only_remarks
from simulator.understanding import questions, viewings
from simulator.understanding.clauses import ABOUT_HOMES, QUESTIONS, inside, sentence_of, tidied
from simulator.understanding.marks import with_its_polarity
from simulator.understanding.moves import Move, Point, Pointer, Request, Shift, Topic
from simulator.understanding.subjects import subjects_asked
from simulator.understanding.tagging import NUMBER, OTHER, POINTER, UNSCORED, Clause, Mark
from simulator.understanding.values.asking import asks_how_far, asks_which, topics_named, with_terms
from simulator.understanding.values.bounds import read_factor
from simulator.understanding.values.conditions import ValueReader
from simulator.understanding.values.references import (
    bare_numbers,
    has_pronoun,
    is_a_quantity,
    is_reversed,
    it_as_well,
    only_follows_on,
    only_sets_a_time,
    plain_pointers,
    read_pointers,
)
from simulator.understanding.values.stating import names_both

#: In these a bare number is likelier a home than a count.
_ON_ONE = ("view", "choose", "cancel", "keep")
#: In bytes, of which a Japanese letter, which says more, takes three.
_FOLLOWS_ON = 40
_PLEASE = re.compile("お願い|please", re.IGNORECASE)
_SURE_DROP = 0.97
_JOURNEYS = ("commute", "distance_to_place", "station_walk", "nearest_station", "area")


class RequestReader:
    def __init__(self, values: ValueReader, clauses: Sequence[Clause]) -> None:
        self._values, self._chunk = values, values.chunk
        visits = [clause.span for clause in clauses if clause.act == "view"]
        self._marks = [
            with_its_polarity(values.chunk, mark, values.marks)
            for mark in values.marks
            if mark.field != POINTER
            or not is_a_quantity(
                values.chunk.customer, mark.evidence[0], of_a_viewing=any(inside(mark, span) for span in visits)
            )
        ]
        self._clauses = tidied(values.chunk, self._marks, clauses)

    @property
    def other_marks(self) -> list[Mark]:
        """Those that make moves of their own."""
        taken = ("asked", "pointing", "less", "more")
        return [mark for mark in self._marks if mark.mode not in taken and not self._is_taken(mark)]

    def moves(self) -> Iterator[Move]:
        pointing = [mark for mark in self._marks if mark.field == POINTER]
        for mark in pointing:
            # "Just 1, not 2" says as much of the second home as of the first.
            around = [c for c in self._clauses if inside(mark, c.span) and not (c.act == "view" and mark.modifiers)]
            if not around and (pointers := self._pointers([mark])):
                yield Point(pointers, "not" in mark.modifiers, span=mark.evidence[0], score=mark.score)
        for clause in self._clauses:
            if clause.act == "ask":
                yield from self._questions(clause)
            elif clause.act == "compare":
                yield from self._comparisons(clause)
            elif clause.act == "view":
                yield from (
                    self._request(replace(clause, span=span))
                    for span in viewings.appointments(self._chunk, clause.span, self._marks)
                )
            elif clause.act == "explain":
                yield from (self._request(replace(clause, span=span)) for span in self._matters(clause.span))
            else:
                yield self._request(clause)
        for mark in self._marks:
            if mark.mode in ("less", "more") and not self._is_taken(mark):
                yield Shift(
                    mark.field,
                    -1 if mark.mode == "less" else 1,
                    self._values.amount(mark),
                    self._pointers(self._criticised(mark, pointing)),
                    read_factor(mark.evidence[0].text),
                    span=mark.evidence[0],
                    score=mark.score,
                )

    def _criticised(self, shift: Mark, pointing: Sequence[Mark]) -> list[Mark]:
        """The homes named together just before it, or else after it in its sentence, or else last before that."""
        words, sentence = shift.evidence[0], sentence_of(self._chunk, shift.evidence[0])
        run: list[Mark] = []
        for mark in (mark for mark in pointing if mark.evidence[0].start < words.start):
            is_listed = run and mark.evidence[0].start - run[-1].evidence[0].end <= len(", and ")
            run = [*run, mark] if is_listed else [mark]
        own = [mark for mark in pointing if inside(mark, sentence)]
        return [mark for mark in run if mark in own] or own or run

    def _is_taken(self, mark: Mark) -> bool:
        """A fact of life counts wherever it is told, and so does what is plainly waved away."""
        around = {clause.act for clause in self._clauses if inside(mark, clause.span)}
        if "view" in around and mark.field in ("available_date", "viewing"):
            return True
        if around == {"sort"} and mark.mode == "explicit" and any(other.mode == "asked" for other in self._marks):
            return False
        if mark.mode == "released" and mark.score >= _SURE_DROP:
            return False
        return mark.mode not in ("implicit", "withdrawn") and not around.isdisjoint(QUESTIONS)

    def _request(self, clause: Clause) -> Request:
        act, span, marks = clause.act, clause.span, self._marks_in(clause.span)
        if act == "choose" and (last := self._last_named(span, marks)) != marks:
            # Nobody takes two homes, so in "forget 1, I'll take 3" it is the last. They are asked to be sure.
            return Request(act, self._pointers(last), span=span, score=min(clause.score, UNSCORED))
        pointers = self._pointers(marks)
        if act in ABOUT_HOMES:
            pointers = (*self._pointers_in(span, marks), *self._unmarked_pointers(span, marks, numbers=act in _ON_ONE))
        if act in ("view", "keep") and len(pointers) == 1 and (it := it_as_well(span.text)):
            pointers = (it, *pointers)
        request = Request(act, pointers, span=span, score=clause.score)
        if act == "view":
            return viewings.arranged(self._values, request, marks, self._marks)
        if act == "explain" and not (find_subjects(span.text) or subjects_asked(span.text)):
            # Half a sentence asks nothing by itself.
            request = replace(request, span=(span := sentence_of(self._chunk, span)))
        subjects = find_subjects(span.text) if act in ("explain", "advice", "afford", "why", "check", "compare") else ()
        if act == "explain" and clause.score:
            subjects = subjects_asked(span.text)
        if (
            act == "explain"
            and not subjects
            and len(span.text) < 30
            and has_pronoun(span.text)
            and not _PLEASE.search(span.text)
        ):
            subjects = find_subjects(self._chunk.agent)[-1:]
        wishes = [mark for mark in self._marks if act == "sort" and mark not in marks]
        is_from_the_end = is_reversed(self._without(span, wishes))
        return replace(request, topics=self._topics(marks, span), subjects=subjects, reversed=is_from_the_end)

    def _comparisons(self, clause: Clause) -> list[Request]:
        """ "How do 1 and 2 differ? Has either a garden?" asks for the whole picture, and then for one thing."""
        first, *rest = (self._request(replace(clause, span=s)) for s in questions.sentences(self._chunk, clause.span))
        if not rest or first.topics or not all(request.topics for request in rest):
            return [self._request(clause)]
        return [first, *(replace(request, pointers=first.pointers) for request in rest)]

    def _matters(self, whole: Span) -> list[Span]:
        """Its questions. A short one that names no subject, such as "Is that normal?", is part of the one before."""
        found: list[Span] = []
        for span in questions.sentences(self._chunk, whole):
            if found and not find_subjects(span.text) and len(span.text.encode()) < _FOLLOWS_ON:
                span = self._chunk.span("customer", found.pop().start, span.end)
            found.append(span)
        return found

    def _last_named(self, span: Span, marks: list[Mark]) -> list[Mark]:
        """The marks after the last comma, if homes are named on both sides of it."""
        comma = span.start + max(span.text.rfind(","), span.text.rfind("、"))
        after = [mark for mark in marks if mark.evidence[0].start > comma]
        pointing = [mark in after for mark in marks if mark.field == POINTER]
        return after if any(pointing) and not all(pointing) else marks

    def _questions(self, clause: Clause) -> Iterator[Request | Point]:
        """One request for each home or set of homes that the clause asks about."""
        parts = questions.parts(self._chunk, clause.span, self._marks_in(clause.span))
        pointers: tuple[Pointer, ...] = ()
        for index, (span, marks) in enumerate(parts):
            own = self._pointers_in(span, marks)
            if not (own or pointers or has_pronoun(span.text)):
                # "The rent, size and floor of the first": the home comes later in the sentence.
                rest = sentence_of(self._chunk, span)
                later = (m for s, m in parts[index:] if s.start < rest.end or not is_question(s.text))
                own = next(filter(None, map(self._pointers, later)), ())
            if own and (it := it_as_well(span.text)):
                own = (it, *own)
            if not own and asks_which(span.text):
                own = (Pointer(span.text, several="all"),)
            pointers, topics = own or pointers, self._topics(marks, span, is_asking=True)
            named = self._unmarked_pointers(span, marks)
            unmarked = topics_named(self._without(span, self._marks) if topics else span.text)
            topics += tuple(topic for topic in unmarked if all(topic.field != other.field for other in topics))
            if not topics and (parts[1:] or self._clauses[1:]) and only_remarks(span.text) and clause.score:
                yield from [Point(own, span=span)] if own else []
                continue
            if (
                not topics
                and not find_subjects(span.text)
                and (own or asks_how_far(span.text))
                and (goals := self._values.places_in(self._without(span, marks)))
            ):
                # What is asked of a home and another place is how far apart they are.
                topics = (Topic("commute", span.text, place=goals[-1]),)
            if not topics and not (own and only_follows_on(self._without(span, marks))):
                topics = (Topic(OTHER, span.text),)
            is_unlisted = bool(clause.score and topics) and all(topic.field == OTHER for topic in topics)
            yield Request(
                "ask",
                (*(own if named else pointers), *named),
                topics,
                subjects=subjects_asked(span.text) if is_unlisted else find_subjects(span.text),
                span=span,
                score=clause.score,
            )

    def _marks_in(self, span: Span) -> list[Mark]:
        return [m for m in self._marks if inside(m, span) and (m.mode in ("asked", "pointing") or self._is_taken(m))]

    def _pointers(self, marks: Sequence[Mark]) -> tuple[Pointer, ...]:
        places, language = self._values.market.places, self._values.language
        pointing = (mark for mark in marks if mark.field == POINTER)
        texts = [
            self._values.whole_names(m) if m.evidence[0].text.endswith("-") else m.evidence[0].text for m in pointing
        ]
        return tuple(pointer for text in texts for pointer in read_pointers(text, places, language))

    def _pointers_in(self, span: Span, marks: Sequence[Mark]) -> tuple[Pointer, ...]:
        """The paper's models mark no pointers, and a reference number is surer than any description."""
        plain = plain_pointers(span.text)
        marked = self._pointers([mark for mark in marks if "not" not in mark.modifiers] or marks)
        if any(pointer.home for pointer in plain):
            return (*self._pointers([mark for mark in marks if self._is_listed_apart(span, mark)]), *plain)
        return marked or plain

    def _is_listed_apart(self, span: Span, mark: Mark) -> bool:
        """Whether "and" follows it at once, so that a reference number further on is another home's."""
        return bool(re.match(r",? and |と", self._chunk.customer[mark.evidence[0].end : span.end]))

    def _unmarked_pointers(self, span: Span, marks: Sequence[Mark], *, numbers: bool = False) -> tuple[Pointer, ...]:
        """Stations, small numbers, floors and costs that are no part of a journey, a date or another pointer."""
        taken = [mark for mark in self._marks if mark.field in (POINTER, "available_date", *_JOURNEYS)]
        is_a_journey = any(mark.field in ("commute", "distance_to_place") for mark in marks)
        rest = self._without(span, taken)
        names = [] if is_a_journey else self._values.market.places.mentioned(rest, ("station",), typos=False)
        names = [name for name in names if not only_sets_a_time(rest, name.start, name.end)]
        found = [Pointer(rest[m.start : m.end], place=m.place.name(self._values.language)) for m in names]
        found = found or [*(bare_numbers(rest) if numbers else ())]
        figures = [q.low for q in quantities(self._without(span, self._marks)) if q.unit == "floors" or q.low > 9_999]
        found += [Pointer(span.text, figure=figure) for figure in figures]
        return tuple(replace(pointer, unmarked=True) for pointer in found)

    def _topics(self, marks: Sequence[Mark], span: Span, *, is_asking: bool = False) -> tuple[Topic, ...]:
        topics: dict[object, Topic] = {}
        pointing = [mark for mark in marks if mark.field == POINTER]
        is_loan = any(mark.field == "mortgage" for mark in marks)
        for mark in marks:
            is_a_name = mark.mode == "explicit" and mark.field == "property_type" and bool(pointing)
            if is_a_name or mark.field in (POINTER, NUMBER) or (is_loan and mark.field in ("price", "rent", "fee")):
                continue
            # Words that a field covers are not also something that none does: the surer reading stands.
            alike = [o for o in marks if (o.field == OTHER) != (mark.field == OTHER) and _overlap(o, mark)]
            if any(_sureness(other, marks) > _sureness(mark, marks) for other in alike if other.field != POINTER):
                continue
            if mark.field == OTHER and any(o.field == POINTER and o.evidence == mark.evidence for o in alike):
                continue
            words = mark.evidence[0].text
            places = self._values.places_in(words) if mark.field in _JOURNEYS else []
            if mark.field in ("commute", "distance_to_place") and not places:
                places = self._values.places_in(self._without(span, pointing)) or self._values.any_places_in(words)
            wished = () if mark.field == OTHER else tuple(self._values.conditions(replace(mark, mode="explicit")))
            topic = Topic(
                # "Can the rent be lowered?" is not answered by the rent.
                OTHER
                if mark.mode == "less" and mark.field in ("rent", "price") and is_asking and find_subjects(span.text)
                else mark.field,
                words,
                next(iter(mark.modifiers & {"between", "like"}), None) or self._values.named_value(mark),
                next(iter(places), None),
                self._is_a_detail(mark),
                wished,
            )
            key = mark.field, topic.value, topic.place, mark.field == OTHER and words
            if first := topics.get(key):
                # A second question on one field asks for more than its list of features.
                is_further = _is_vague(mark) and first.words.casefold() not in self._values.clause_around(
                    mark.evidence[0]
                )
                topic = replace(topic, detail=True) if topic.detail or is_further else first
            topics[key] = with_terms(topic, span.text, self._chunk.customer) if mark.field == "mortgage" else topic
            if mark.field == "commute" and len(places) == 2 and names_both(words):
                topics[mark.field, places[1]] = replace(topic, place=places[1])
        return tuple(topics.values())

    def _is_a_detail(self, mark: Mark) -> bool:
        around = self._values.clause_around(mark.evidence[0])
        is_a_distance = mark.field == "surrounding_facilities" and asks_how_far(around)
        return "detail" in mark.modifiers or is_a_distance or asks_for_more(mark.field, mark.value, around)

    def _without(self, span: Span, marks: Sequence[Mark]) -> str:
        return span.without([words for mark in marks for words in mark.evidence])


def _overlap(left: Mark, right: Mark) -> bool:
    one, other = left.evidence[0], right.evidence[0]
    return one.start < other.end and other.start < one.end


def _sureness(mark: Mark, among: Sequence[Mark]) -> float:
    is_repeated = any((other.field, other.value) == (mark.field, mark.value) for other in among[: among.index(mark)])
    return mark.score + (0 if mark.field == OTHER else -0.2 if _is_vague(mark) or is_repeated else 0.01)


def _is_vague(mark: Mark) -> bool:
    """A field of features with none of its values is hardly more than its heading."""
    return (
        mark.field in fields()
        and fields()[mark.field].kind == "feature"
        and not mark.value
        and mark.field != "upfront_cost"
    )
