"""Labelled chunks, one a line, with the evidence and the acts marked in place. The format is in docs/corpus.md."""

import re
from collections import defaultdict
from typing import cast, get_args

import msgspec

from simulator.conditions import Span, Speaker
from simulator.understanding.tagging import (
    NAMED_SHIFTS,
    POINTER,
    Act,
    Answer,
    Chunk,
    Clause,
    Mark,
    Mode,
    Modifier,
    TurnAct,
    over_the_turn,
    turn_act,
)

_SIGILS: dict[str, Mode] = {
    "~": "implicit", "!": "explicit", "-": "released", "?": "asked", "/": "withdrawn", "<": "less", ">": "more",
}  # fmt: skip
_ACTS = get_args(Act)
_MARK = re.compile(r"\[\[(.+?)\|([~!?/<>@+-][^\]]*)\]\]")
_CLAUSE = re.compile(r"\{([a-z]+): ([^{}]+)\}")
_LABEL = re.compile(r"([~!?/<>-])([^=\s]+)(?:=(.+))?")


class Example(msgspec.Struct, frozen=True):
    chunk: Chunk
    marks: tuple[Mark, ...] = ()
    #: Fields that an agent might also infer. They count neither for nor against a model.
    may: frozenset[str] = frozenset()
    answer: Answer | None = None
    clauses: tuple[Clause, ...] = ()
    kind: str = ""
    #: What was written together, a file or a dialogue. No batch is split between training and test.
    batch: str = ""
    profile: str = ""
    #: For a public set: the fields, the acts and perhaps "answer" that it labels, without saying where they lie.
    covers: frozenset[str] | None = None

    @property
    def act(self) -> TurnAct | None:
        return turn_act(self.marks, self.clauses)


def parse_line(line: str, batch: str = "") -> Example:
    """Raises ValueError, saying what is wrong with the line."""
    columns = line.split("\t")
    if not 3 <= len(columns) <= 5:
        raise ValueError(f"expected 3 to 5 tab-separated columns, found {len(columns)}")
    kind, marked_agent, marked_customer, may, extras = columns + [""] * (5 - len(columns))
    agent, agent_marks = _unmark(marked_agent, "agent")
    marked_customer, clauses = _without_acts(marked_customer)
    customer, customer_marks = _unmark(marked_customer, "customer")
    if not customer.strip():
        raise ValueError("the customer's column is empty")
    chunk, marks, answer = Chunk(agent, customer), agent_marks + customer_marks, None
    for extra in re.findall(r"[^\s,]+", extras):
        key, _, value = extra.partition("=")
        if key == "answer" and value in get_args(Answer):
            answer = cast(Answer, value)
        elif key == "act" and value in (*_ACTS, *NAMED_SHIFTS):
            shifts, whole = over_the_turn(chunk, cast(TurnAct, value))
            marks, clauses = [*marks, *shifts], [*clauses, *whole]
        elif key == "released" and value:
            marks.append(Mark(value, "released", (chunk.whole,)))
        else:
            raise ValueError(f"{extra!r} is none of answer=yes, answer=no, released=FIELD and act=NAME")
    return Example(chunk, tuple(marks), frozenset(re.findall(r"\w+", may)), answer, tuple(clauses), kind, batch)


def format_line(example: Example) -> str:
    """The line that `parse_line` reads back. Evidence that overlaps other evidence is merged with it."""
    agent, customer = _mark_up(example, "agent"), _mark_up(example, "customer")
    extras = f"answer={example.answer}" if example.answer else ""
    return "\t".join([example.kind or "-", agent, customer, " ".join(sorted(example.may)), extras])


def _without_acts(marked: str) -> tuple[str, list[Clause]]:
    clauses = []
    while match := _CLAUSE.search(marked):
        if match[1] not in _ACTS:
            raise ValueError(f"{match[1]!r} is not an act such as ask or view")
        start, words = len(_MARK.sub(r"\1", marked[: match.start()])), _MARK.sub(r"\1", match[2])
        clauses.append(Clause(cast(Act, match[1]), Span("customer", start, start + len(words), words)))
        marked = marked[: match.start()] + match[2] + marked[match.end() :]
    return marked, clauses


def _unmark(marked: str, speaker: Speaker) -> tuple[str, list[Mark]]:
    text, marks, read_to = "", [], 0
    for match in _MARK.finditer(marked):
        text += marked[read_to : match.start()]
        evidence = (Span(speaker, len(text), len(text) + len(match[1]), match[1]),)
        labels = [label.strip() for label in match[2].split(",")]
        modifiers = frozenset(name for name in get_args(Modifier) if f"+{name}" in labels)
        for label in labels:
            if label == POINTER:
                marks.append(Mark(POINTER, "pointing", evidence, None, modifiers))
            elif parts := _LABEL.fullmatch(label):
                marks.append(Mark(parts[2], _SIGILS[parts[1]], evidence, parts[3], modifiers))
            elif label[1:] not in modifiers:
                raise ValueError(f"{label!r} is not a label such as ~kitchen or !rent=80000")
        text += match[1]
        read_to = match.end()
    text += marked[read_to:]
    if "[[" in text or "]]" in text:
        raise ValueError("a mark is broken; write [[evidence|~field]]")
    return text, marks


def _mark_up(example: Example, speaker: Speaker) -> str:
    # Brackets and bars in the customer's own text would read as marks.
    text = example.chunk.text(speaker).translate(str.maketrans("[]{}|\t\r\n", "()()/   "))
    marked, opening, closing = _labels_by_span(example, speaker), defaultdict(str), defaultdict(str)
    for (start, end), names in marked.items():
        opening[start], closing[end] = "[[", f"|{','.join(dict.fromkeys(names))}]]"
    done = 0
    for clause in example.clauses if speaker == "customer" else ():
        # A mark lies wholly inside an act or outside it.
        start, end = (
            next((right for left, right in marked if left < edge < right), edge)
            for edge in (max(done, clause.span.start), clause.span.end)
        )
        if start < end:
            opening[start], closing[end], done = f"{{{clause.act}: {opening[start]}", closing[end] + "}", end
    return "".join(opening[at] + character + closing[at + 1] for at, character in enumerate(text))


def _labels_by_span(example: Example, speaker: Speaker) -> dict[tuple[int, int], list[str]]:
    sigils = {mode: sigil for sigil, mode in _SIGILS.items()}
    labels: dict[tuple[int, int], list[str]] = {}
    spans = [(span, mark) for mark in example.marks for span in mark.evidence if span.speaker == speaker and span.text]
    start = end = 0
    for span, mark in sorted(spans, key=lambda pair: pair[0].start):
        merged = labels.pop((start, end)) if span.start < end else []
        start, end = start if merged else span.start, max(end, span.end)
        label = sigils.get(mark.mode, "") + mark.field + (f"={mark.value}" if mark.value else "")
        labels[start, end] = [*merged, label, *(f"+{name}" for name in sorted(mark.modifiers))]
    return labels
