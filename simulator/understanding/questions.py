"""Cutting a clause that asks several things into its questions, each with its own marks."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from simulator.conditions import Span
from simulator.language.sentences import is_question, sentence_spans
from simulator.understanding.clauses import inside
from simulator.understanding.tagging import POINTER, Chunk, Mark

_NEXT_QUESTION = re.compile(
    r"[,;、]|(?P<joint>\b(?:and|but|also) (?=(?:how|wh\w+|is|are|do|does|can|could|will|would|ha[sv]e?)\b)|あと|それと)",
    re.IGNORECASE,
)
_ONE_MORE = re.compile(r"^\s*あと|も(?:気になり|知りたい|教えて|聞[きい])")
#: In bytes. Less than this after "and" is a tag, such as "and is it?".
_SHORTEST_TAIL = 18
Part = tuple[Span, list[Mark]]


def parts(chunk: Chunk, whole: Span, marks: Sequence[Mark]) -> list[Part]:
    """A sentence that asks nothing, as in "Number 2 looks good. How big is it?", goes with the next."""
    found: list[Part] = []
    start = whole.start
    for _, length in sentence_spans(whole.text):
        span = chunk.span("customer", start, whole.start + length)
        own = [mark for mark in marks if inside(mark, span)]
        if any(mark.field != POINTER for mark in own):
            found += _within_a_sentence(chunk, span, own)
        elif is_question(span.text) or _ONE_MORE.search(span.text) or (span.end == whole.end and (own or not found)):
            found.append((span, own))
        else:
            continue
        start = span.end
    return found or [(whole, list(marks))]


def sentences(chunk: Chunk, whole: Span) -> list[Span]:
    """Each question with the sentences that lead up to it."""
    ends = [whole.start + end for start, end in sentence_spans(whole.text) if is_question(whole.text[start:end])]
    return [chunk.span("customer", start, end) for start, end in pairwise([whole.start, *ends[:-1], whole.end])]


def _within_a_sentence(chunk: Chunk, sentence: Span, marks: list[Mark]) -> Iterator[Part]:
    found = list(_NEXT_QUESTION.finditer(sentence.text))
    cuts = [sentence.start + cut.end() for cut in found]
    cuts = [cut for cut in cuts if not any(m.evidence[0].start < cut < m.evidence[0].end for m in marks)]
    start = sentence.start
    for end in [*cuts, sentence.end]:
        span = chunk.span("customer", start, end)
        own = [mark for mark in marks if inside(mark, span)]
        # Pointers with no question yet, as in "1, 2 and 3: which floor?", wait for it.
        if any(mark.field != POINTER for mark in own) or (own and end == sentence.end):
            runs = [list(run) for _, run in groupby(own, key=lambda mark: mark.field == POINTER)]
            if len(runs) >= 4 and len(runs) % 2 == 0:
                yield from ((span, runs[index] + runs[index + 1]) for index in range(0, len(runs), 2))
            else:
                yield span, own
            start = end
    # What follows "and" is a question of its own, even where no field covers it.
    onward = next(
        (sentence.start + cut.end() for cut in found if cut["joint"] and sentence.start + cut.end() >= start), None
    )
    rest = chunk.span("customer", onward or sentence.end, sentence.end)
    if len(rest.text.strip().encode()) >= _SHORTEST_TAIL:
        yield rest, []
