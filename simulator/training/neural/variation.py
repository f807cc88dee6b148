"""Varying a corpus for each epoch: customers run things together, ignore the question, mistype and leave off stops."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from simulator.conditions import Span
from simulator.language.text import JAPANESE
from simulator.understanding.corpus import Example
from simulator.understanding.tagging import POINTER, Chunk

#: Chunks of each public set in one epoch. The next epoch takes others.
_FROM_A_PUBLIC_SET = 3_500
_JOINED, _PROMPTED, _UNPUNCTUATED, _MISTYPED = 0.25, 0.3, 0.25, 0.1
_PROPOSAL = re.compile(r"(?:won't you|isn't it|ですよね)[?？]$")
_INSIDE_A_WORD = re.compile(r"(?<=[a-z]{2})(?=[a-z]{4})")
#: Acts that mean something else beside other words.
_WHOLE_TURNS = {"undo", "repeat", "help", "unsure", "greeting", "smalltalk", "why", "check"}
_NO_ANSWERS = {"why", "help", "repeat", "explain", "advice", "summary", "smalltalk", "ask"}


class Variation:
    def __init__(self, examples: list[Example]) -> None:
        self._own = [example for example in examples if example.covers is None]
        self._public: dict[str, list[Example]] = defaultdict(list)
        for example in random.Random(0).sample(examples, len(examples)):
            if example.covers is not None:
                self._public[example.batch].append(example)
        self._prompted: dict[bool, list[Example]] = {True: [], False: []}
        for example in self._own:
            if 0 < len(example.chunk.agent) < 120:
                self._prompted[_is_japanese(example)].append(example)

    def epoch(self, number: int, rng: random.Random) -> Iterator[Example]:
        """Each of the corpus's own chunks once, and the public sets' in turn."""
        for chunks in self._public.values():
            size = min(_FROM_A_PUBLIC_SET, len(chunks))
            yield from (chunks[(number * size + step) % len(chunks)] for step in range(size))
        waiting: dict[bool, list[Example]] = {True: [], False: []}
        for example in rng.sample(self._own, len(self._own)):
            tails = waiting[_is_japanese(example)]
            if _can_join(example) and _needs_no_question(example) and rng.random() < _JOINED:
                tails.append(example)
                continue
            if tails and _can_join(example) and _can_follow(example, tails[-1]):
                example = _joined(example, tails.pop())
            elif not example.chunk.agent and rng.random() < _PROMPTED:
                example = self._after_a_question(example, rng)
            example = _mistyped(example, rng) if rng.random() < _MISTYPED else example
            yield _unpunctuated(example) if rng.random() < _UNPUNCTUATED else example
        yield from (*waiting[True], *waiting[False])

    def _after_a_question(self, example: Example, rng: random.Random) -> Example:
        """A proposal about other fields is surely not answered by it. Any other question might be, so is not judged."""
        other = rng.choice(self._prompted[_is_japanese(example)] or [example])
        ignores = (
            _PROPOSAL.search(other.chunk.agent)
            and other.marks
            and _fields(example).isdisjoint(_fields(other))
            and (example.marks or example.act in _NO_ANSWERS)
        )
        return replace(
            example, chunk=Chunk(other.chunk.agent, example.chunk.customer), batch=other.batch if ignores else ""
        )


def _fields(example: Example) -> set[str]:
    return {mark.field for mark in example.marks}


def _can_join(example: Example) -> bool:
    return len(example.chunk.customer) < 70 and _WHOLE_TURNS.isdisjoint(clause.act for clause in example.clauses)


def _needs_no_question(example: Example) -> bool:
    """A request says what it is, where "about 25" means nothing without the question that it answers."""
    spans = [span for mark in example.marks for span in mark.evidence]
    requested = sum(len(clause.span.text) for clause in example.clauses)
    is_request = requested > max(5, 0.6 * len(example.chunk.customer)) and all(s.speaker == "customer" for s in spans)
    return not example.chunk.agent or (is_request and not example.answer)


def _can_follow(first: Example, second: Example) -> bool:
    return (_fields(first) - {POINTER}).isdisjoint(_fields(second))


def _mistyped(example: Example, rng: random.Random) -> Example:
    """Two letters change places, which leaves every span where it was."""
    text = example.chunk.customer
    if not (places := [found.start() for found in _INSIDE_A_WORD.finditer(text)]):
        return example
    at = rng.choice(places)
    return replace(example, chunk=Chunk(example.chunk.agent, text[:at] + text[at + 1] + text[at] + text[at + 2 :]))


def _is_japanese(example: Example) -> bool:
    return bool(JAPANESE.search(example.chunk.customer + example.chunk.agent))


def _unpunctuated(example: Example) -> Example:
    return replace(example, chunk=Chunk(example.chunk.agent, re.sub(r"(?<=\w)[.。]$", "", example.chunk.customer)))


def _joined(first: Example, second: Example) -> Example:
    stop, gap = ("。", "") if _is_japanese(first) else (".", " ")
    opening = first.chunk.customer + (stop if first.chunk.customer[-1].isalnum() else "") + gap
    chunk = Chunk(first.chunk.agent, opening + second.chunk.customer)

    def moved(span: Span) -> Span:
        return chunk.span("customer", span.start + len(opening), span.end + len(opening))

    return replace(
        first,
        chunk=chunk,
        marks=(*first.marks, *(replace(mark, evidence=tuple(map(moved, mark.evidence))) for mark in second.marks)),
        clauses=(*first.clauses, *(replace(clause, span=moved(clause.span)) for clause in second.clauses)),
        may=first.may | second.may,
        # After "Anything else?", a no that goes on to a wish is no plain no.
        batch=first.batch if first.answer or _PROPOSAL.search(first.chunk.agent) else "",
    )
