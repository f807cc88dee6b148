"""Examples as tensors for the encoder."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from simulator.understanding.corpus import Example
from simulator.understanding.models.neural import ANSWERS, MODES, MODIFIERS, Labels, Piece, segments, windows
from simulator.understanding.tagging import Chunk, Mark

IGNORED = -100
PADDING = 1
_TOKENS_A_BATCH = 768
_JOINED_SHARE = 0.10
_PROPOSAL = re.compile(r"(?:won't you|isn't it|ですよね)[?？]$")
_JOINABLE_ACTS = ("show", "more", "greeting", "thanks")
_NO_ANSWERS = ("why", "help", "repeat", "explain", "advice", "summary", "smalltalk", "ask", "show")


class Tensors(NamedTuple):
    """One window, or a batch of them."""

    ids: Tensor
    segments: Tensor
    #: 1 where a token is evidence for a topic.
    topics: Tensor
    #: 0 for the topics that are not judged in this chunk.
    judged: Tensor
    modes: Tensor
    modifiers: Tensor
    answer: Tensor
    act: Tensor


def find_labels(examples: list[Example]) -> Labels:
    marks = [mark for example in examples for mark in example.marks]
    values = Counter(topic for mark in marks if (topic := _value_topic(mark)))
    topics = sorted({mark.field for mark in marks}) + sorted(topic for topic, count in values.items() if count > 2)
    wished = Counter(mark.field for mark in marks if mark.is_condition)
    bare = Counter(mark.field for mark in marks if mark.is_condition and not _value_topic(mark))
    acts = sorted({example.act for example in examples if example.act})
    return Labels(topics, [None, *acts], sorted(field for field in bare if bare[field] > 0.05 * wished[field]))


def _value_topic(mark: Mark) -> str | None:
    """Numbers are read from the text, not learnt, except small implied ones such as a household's bedrooms."""
    if mark.value and (not mark.value[0].isdigit() or (mark.mode == "implicit" and len(mark.value) == 1)):
        return f"{mark.field}={mark.value}"
    return None


class Batches:
    def __init__(self, examples: list[Example], tokenizer: Tokenizer, labels: Labels) -> None:
        self._examples, self._tokenizer, self._labels = examples, tokenizer, labels
        self._columns = {topic: column for column, topic in enumerate(labels.topics)}
        self._of_field = {
            field: [column for topic, column in self._columns.items() if topic.startswith(f"{field}=")]
            for field in labels.topics
        }
        # A batch that never labels an answer or an act says nothing about them.
        self._labels_turns = {example.batch for example in examples if example.answer or example.act}
        self._questions: dict[bool, list[str]] = {True: [], False: []}
        self._proposals: dict[bool, list[Example]] = {True: [], False: []}
        self._statements: dict[bool, list[Example]] = {True: [], False: []}
        for example in examples:
            if example.marks and not example.chunk.agent and not example.act and len(example.chunk.customer) < 50:
                self._statements[_is_ascii(example)].append(example)
            if example.chunk.agent and len(example.chunk.agent) < 90:
                self._questions[_is_ascii(example)].append(example.chunk.agent)
            if _PROPOSAL.search(example.chunk.agent) and example.marks:
                self._proposals[_is_ascii(example)].append(example)

    def epoch(self, rng: random.Random) -> list[Tensors]:
        """Every example once, varied, in shuffled batches of similar length."""
        rows = [row for example in self._varied(rng) for row in self._encode(example)]
        rows.sort(key=lambda row: len(row.ids) + rng.uniform(0, 4))
        batches: list[list[Tensors]] = [[]]
        for row in rows:
            if (len(batches[-1]) + 1) * max(len(row.ids), 16) > _TOKENS_A_BATCH:
                batches.append([])
            batches[-1].append(row)
        rng.shuffle(batches)
        return [_stack(batch) for batch in batches]

    def _varied(self, rng: random.Random) -> Iterator[Example]:
        """Customers run facts together, ignore the question and leave off full stops, more than a corpus does."""
        waiting: dict[bool, Example] = {}
        for example in rng.sample(self._examples, len(self._examples)):
            language = _is_ascii(example)
            if rng.random() < 0.25:
                example = _unpunctuated(example)
            if (
                example.act in _JOINABLE_ACTS or (example.answer and len(example.chunk.customer) < 14)
            ) and rng.random() < 0.2:
                yield self._with_a_statement(example, rng)
            if example.chunk.agent:
                yield example
            elif example.act:
                # Acts are many and their examples few, and each must be known whatever the agent said before.
                yield example
                yield self._after_a_question(example, rng)
            elif rng.random() < 2 * _JOINED_SHARE:
                if first := waiting.pop(language, None):
                    yield _joined(first, example)
                else:
                    waiting[language] = example
            else:
                yield self._after_a_question(example, rng) if rng.random() < 0.16 else example
        yield from waiting.values()

    def _with_a_statement(self, example: Example, rng: random.Random) -> Example:
        """As in "Yes. I also have a cat" and "Under 90k. Show me"."""
        statement = rng.choice(self._statements[_is_ascii(example)] or [example])
        if {mark.field for mark in example.marks} & {mark.field for mark in statement.marks} or statement is example:
            return example
        act = example.act if example.act in ("show", "more", "choose") else None
        after = example.act == "show" and not example.chunk.agent and rng.random() < 0.7
        joined = _joined(statement, example) if after else _joined(example, statement)
        return msgspec.structs.replace(joined, answer=example.answer, act=act, batch=example.batch)

    def _after_a_question(self, example: Example, rng: random.Random) -> Example:
        """A proposal about other fields is surely not answered by it. Any other question might be, so is not judged."""
        language, own_fields = _is_ascii(example), {mark.field for mark in example.marks}
        if self._proposals[language] and (example.marks or example.act in _NO_ANSWERS) and rng.random() < 0.35:
            proposal = rng.choice(self._proposals[language])
            if own_fields.isdisjoint(mark.field for mark in proposal.marks):
                chunk = Chunk(proposal.chunk.agent, example.chunk.customer)
                return msgspec.structs.replace(example, chunk=chunk, batch=proposal.batch)
        chunk = Chunk(rng.choice(self._questions[language] or [""]), example.chunk.customer)
        return msgspec.structs.replace(example, chunk=chunk, batch="")

    def _encode(self, example: Example) -> Iterator[Tensors]:
        judged = torch.ones(len(self._columns))
        for field in example.may - {mark.field for mark in example.marks}:
            if field in self._columns:
                judged[[self._columns[field], *self._of_field[field]]] = 0
        for number, window in enumerate(windows(self._tokenizer, example.chunk)):
            topics = torch.zeros(len(window), len(self._columns), dtype=torch.bool)
            modes = torch.full((len(window),), IGNORED)
            modifiers = torch.zeros(len(window), len(MODIFIERS))
            for mark in example.marks:
                inside = _inside(window, mark)
                for topic in (mark.field, _value_topic(mark)):
                    if topic in self._columns:
                        topics[inside, self._columns[topic]] = True
                modes[inside] = MODES.index(mark.mode)
                for modifier in mark.modifiers:
                    modifiers[inside, MODIFIERS.index(modifier)] = 1
            known = number == 0 and example.batch in self._labels_turns
            answer = torch.tensor(ANSWERS.index(example.answer) if known else IGNORED)
            act = torch.tensor(
                self._labels.acts.index(example.act) if known or example.marks or example.act else IGNORED
            )
            ids = torch.tensor([piece.id for piece in window])
            yield Tensors(ids, torch.tensor(segments(window)), topics, judged, modes, modifiers, answer, act)


def _inside(window: list[Piece], mark: Mark) -> list[int]:
    return [
        index
        for index, piece in enumerate(window)
        for span in mark.evidence
        if piece.speaker == span.speaker and piece.start < span.end and piece.end > span.start
    ]


def _stack(rows: list[Tensors]) -> Tensors:
    columns = []
    for name, column in zip(Tensors._fields, zip(*rows, strict=True), strict=True):
        padding = {"ids": PADDING, "modes": IGNORED}.get(name, 0)
        columns.append(pad_sequence(list(column), True, padding) if column[0].dim() else torch.stack(column))
    return Tensors(*columns)


def _is_ascii(example: Example) -> bool:
    return example.chunk.customer[:1].isascii() and example.chunk.customer[-2:].isascii()


def _unpunctuated(example: Example) -> Example:
    chunk = Chunk(example.chunk.agent, re.sub(r"(?<=\w)[.。]$", "", example.chunk.customer))
    return msgspec.structs.replace(example, chunk=chunk)


def _joined(first: Example, second: Example) -> Example:
    opening = first.chunk.customer
    stop, gap = (".", " ") if _is_ascii(first) else ("。", "")
    opening += (stop if opening[-1].isalnum() else "") + gap
    chunk = Chunk(first.chunk.agent, opening + second.chunk.customer)
    moved = [
        msgspec.structs.replace(
            mark,
            evidence=tuple(chunk.span("customer", s.start + len(opening), s.end + len(opening)) for s in mark.evidence),
        )
        for mark in second.marks
    ]
    return Example(chunk, (*first.marks, *moved), first.may | second.may)
