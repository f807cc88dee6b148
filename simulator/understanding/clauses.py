"""Tidying the model's clauses, so that each is a whole request and no question in the turn is left without one."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from simulator.conditions import Span
from simulator.language.sentences import is_question, only_remarks, sentence_spans
from simulator.understanding.tagging import POINTER, Chunk, Clause, Mark
from simulator.understanding.values.asking import topics_named

#: Whatever is named inside one of these is asked about, and never wished for.
QUESTIONS = ("ask", "details", "compare", "sort", "explain", "advice", "afford", "why", "check")
ABOUT_HOMES = (
    "ask", "details", "compare", "recommend", "similar", "like", "reject", "keep", "view", "choose", "cancel", "check",
    "why",
)  # fmt: skip
#: A clause that the model is this unsure of is a stray end of its neighbour.
_STRAY = 0.5
_SURE_MARK = 0.85
_FURTHER_QUESTION = re.compile(r",? (?:and )?((?:is|are|do|does|can|could|will|how|wh\w+) .{15,})", re.IGNORECASE)
_WORRY = re.compile(r"\bworr|\bconcern|心配|不安|気になり", re.IGNORECASE)
_WHY = re.compile(r"why (?!not|don)|なぜ|なんで|どうして", re.IGNORECASE)
#: Letters of a clause that only begins the next one: 2番の.
_ONLY_A_NAME = 4
#: A question that is shorter, such as "Really?", asks nothing that could be looked up.
_SHORTEST_QUESTION = 8


def tidied(chunk: Chunk, marks: Sequence[Mark], found: Sequence[Clause]) -> list[Clause]:
    clauses: list[Clause] = []
    for clause in found:
        last = clauses[-1] if clauses and sentence_of(chunk, clauses[-1].span).end > clause.span.start + 1 else None
        # "Between 1 and 3, which is nearer?" is one request, whose first half only points.
        if (
            last
            and last.act == "compare"
            and clause.act in ("ask", "recommend")
            and not any(m.field != POINTER and inside(m, last.span) for m in marks)
        ):
            act = "compare" if clause.act == "ask" else clause.act
            clauses[-1] = Clause(act, chunk.span("customer", last.span.start, clause.span.end), clause.score)
        elif (
            last
            and last.act == "ask"
            and not any(m.field != POINTER and inside(m, last.span) for m in marks)
            and len(last.span.text) <= _ONLY_A_NAME
        ):
            clauses[-1] = replace(clause, span=chunk.span("customer", last.span.start, clause.span.end))
        elif last and (
            min(last.score, clause.score) < _STRAY
            or (last.act == clause.act == "view" and not _each_names_a_home(marks, last, clause))
        ):
            best = max(last, clause, key=lambda one: one.score * len(one.span.text) ** 0.5)
            clauses[-1] = replace(best, span=chunk.span("customer", last.span.start, clause.span.end))
        else:
            clauses.append(clause)
    own = [mark for mark in marks if mark.evidence[0].speaker == "customer"]
    clauses = [clause for clause in clauses if not _is_only_a_wish(clause, own)]
    clauses = [_from_its_start(chunk, clause, own, clauses) for clause in clauses]
    clauses = [_whole_if_a_fragment(chunk, clause, own, clauses) for clause in clauses]
    for mark in own:
        around = [clause.act for clause in clauses if inside(mark, clause.span)]
        is_of_a_viewing = "view" in around and mark.field in ("available_date", "viewing")
        if (
            mark.mode == "asked"
            and not is_of_a_viewing
            and (mark.score >= _SURE_MARK or not only_remarks(sentence_of(chunk, mark.evidence[0]).text))
            and {*QUESTIONS, "recommend", "similar", "show"}.isdisjoint(around)
        ):
            clauses.append(Clause("ask", sentence_of(chunk, mark.evidence[0]), mark.score))
        elif mark.field == POINTER and not around and not mark.modifiers:
            clauses = _taking_in(chunk, clauses, own, mark)
    for start, end in sentence_spans(chunk.customer):
        sentence = chunk.span("customer", start, end)
        # A fact of life that is told inside a question does not answer it.
        is_read = any(inside(m, sentence) and m.mode != "implicit" for m in own) or any(
            c.span.start < end and c.span.end > start + 1 and c.act != "worry" for c in clauses
        )
        has_clause = any(c.span.start < end and c.span.end > start + 1 for c in clauses)
        if not has_clause and is_question(sentence.text) and _WHY.match(sentence.text):
            clauses.append(Clause("why", sentence, 0))
        elif not is_read and is_question(sentence.text) and len(sentence.text.strip()) >= _SHORTEST_QUESTION:
            clauses.append(Clause("explain", sentence, 0))
        elif not is_read and _WORRY.search(sentence.text) and any(clause.act == "ask" for clause in clauses):
            # Among questions, a worry is one more.
            clauses += [Clause("ask", sentence, 0)] if topics_named(sentence.text) else []
        elif is_question(sentence.text) and (tail := _unread_tail(chunk, sentence, own, clauses)):
            clauses.append(Clause("explain", tail, 0))
    return sorted(clauses, key=lambda clause: clause.span.start)


def inside(mark: Mark, span: Span) -> bool:
    """Whether most of it is."""
    own = mark.evidence[0]
    return own.speaker == span.speaker and span.start <= (own.start + own.end - 1) / 2 < span.end


def sentence_of(chunk: Chunk, span: Span) -> Span:
    sentences = [(start, end) for start, end in sentence_spans(chunk.customer) if start < span.end and end > span.start]
    return chunk.span("customer", sentences[0][0], sentences[-1][1]) if sentences else chunk.whole


def _each_names_a_home(marks: Sequence[Mark], *clauses: Clause) -> bool:
    return all(any(mark.field == POINTER and inside(mark, clause.span) for mark in marks) for clause in clauses)


def _unread_tail(chunk: Chunk, sentence: Span, marks: Sequence[Mark], clauses: Sequence[Clause]) -> Span | None:
    """A further question at the end of a sentence whose start was read."""
    ends = [
        span.end for span in (*(m.evidence[-1] for m in marks), *(c.span for c in clauses)) if span.start < sentence.end
    ]
    found = _FURTHER_QUESTION.match(chunk.customer[: sentence.end], max([sentence.start, *ends]))
    return chunk.span("customer", *found.span(1)) if found else None


def _is_only_a_wish(clause: Clause, marks: Sequence[Mark]) -> bool:
    """A doubtful question that holds nothing but sure wishes."""
    own = [mark for mark in marks if inside(mark, clause.span)]
    is_doubtful = clause.act in QUESTIONS and clause.score < _STRAY
    return is_doubtful and bool(own) and all(mark.mode == "explicit" and mark.score >= _SURE_MARK for mark in own)


def _from_its_start(chunk: Chunk, clause: Clause, marks: Sequence[Mark], clauses: Sequence[Clause]) -> Clause:
    """A question that begins inside a phrase takes in the words before it, where nothing else has them."""
    start = len(re.sub(r"[^,.;!?、。！？]*$", "", chunk.customer[: clause.span.start]))
    before = chunk.span("customer", start, clause.span.start)
    is_taken = any(inside(mark, before) for mark in marks) or any(start < c.span.end <= before.end for c in clauses)
    if clause.act not in ("ask", "explain") or is_taken or not before.text.strip():
        return clause
    return replace(clause, span=chunk.span("customer", before.end - len(before.text.lstrip()), clause.span.end))


def _whole_if_a_fragment(chunk: Chunk, clause: Clause, marks: Sequence[Mark], clauses: Sequence[Clause]) -> Clause:
    """A question that breaks off before it has asked anything runs on to its question mark."""
    sentence = sentence_of(chunk, clause.span)
    rest = chunk.span("customer", clause.span.start, sentence.end)
    is_empty = not any(mark.field != POINTER and inside(mark, clause.span) for mark in marks)
    is_last = not any(rest.start < other.span.start < rest.end for other in clauses)
    return (
        replace(clause, span=rest)
        if clause.act == "ask" and is_empty and is_last and is_question(rest.text)
        else clause
    )


def _taking_in(chunk: Chunk, clauses: list[Clause], marks: Sequence[Mark], pointer: Mark) -> list[Clause]:
    """A home that is named just before a request with no home of its own is what that request is about."""
    named = pointer.evidence[0]
    for index, clause in enumerate(clauses):
        between = chunk.span("customer", named.end, clause.span.start)
        follows = clause.span.start >= named.end and clause.span.start < sentence_of(chunk, named).end
        is_taken = any(inside(mark, between) or (mark.field == POINTER and inside(mark, clause.span)) for mark in marks)
        if follows and clause.act in ABOUT_HOMES and not is_taken:
            widened = replace(clause, span=chunk.span("customer", named.start, clause.span.end))
            return [*clauses[:index], widened, *clauses[index + 1 :]]
    return clauses
