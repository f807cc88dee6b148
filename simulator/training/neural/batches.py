"""Examples as tensors for the encoder."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from simulator.conditions import Span
from simulator.language.quantities import layouts, quantities
from simulator.training.corpus.loading import batches_with_turn_labels
from simulator.training.neural.variation import Variation
from simulator.understanding.corpus import Example
from simulator.understanding.models.decoding import ANSWERS, Labels
from simulator.understanding.models.pieces import Piece, segments, windows
from simulator.understanding.tagging import Mark, Mode, Modifier

IGNORED = -100
PADDING = 1
_TOKENS_A_BATCH = 1024


class Tensors(NamedTuple):
    """One window, or a batch of them."""

    ids: Tensor
    segments: Tensor
    #: 1 where a token is evidence for a topic.
    topics: Tensor
    #: 0 for the topics that are not judged in this chunk.
    judged: Tensor
    #: 0 where the labels say what the chunk holds, but not where.
    located: Tensor
    modes: Tensor
    modifiers: Tensor
    acts: Tensor
    #: Where acts are not located: 1 for each that the chunk holds, 0 for each that it lacks, else IGNORED.
    acts_held: Tensor
    answer: Tensor


def find_labels(examples: list[Example]) -> Labels:
    marks = [mark for example in examples if example.covers is None for mark in example.marks]
    values = Counter(topic for mark in marks if (topic := _value_topic(mark)))
    topics = sorted({mark.field for mark in marks}) + sorted(topic for topic, count in values.items() if count > 2)
    wished = Counter(mark.field for mark in marks if mark.is_condition)
    bare = Counter(mark.field for mark in marks if mark.is_condition and not _value_topic(mark))
    acts = sorted({clause.act for example in examples for clause in example.clauses})
    often_bare = sorted(field for field in bare if bare[field] > 0.05 * wished[field])
    return Labels(topics, often_bare, get_args(Mode), get_args(Modifier), (None, *acts))


def _value_topic(mark: Mark) -> str | None:
    """Numbers are read from the text, not learnt, except small ones that are implied: "a room each" is two."""
    if not mark.value:
        return None
    words = " ".join(span.text for span in mark.evidence)
    is_implied = mark.mode == "implicit" or (mark.field == "floor_plan" and not (layouts(words) or quantities(words)))
    return (
        f"{mark.field}={mark.value}" if not mark.value[0].isdigit() or (is_implied and len(mark.value) == 1) else None
    )


class Batches:
    def __init__(self, examples: list[Example], tokenizer: Tokenizer, labels: Labels) -> None:
        self._variation, self._tokenizer, self._labels = Variation(examples), tokenizer, labels
        self._columns = {topic: column for column, topic in enumerate(labels.topics)}
        self._field_of_column = np.array([topic.partition("=")[0] for topic in labels.topics])
        self._labels_turns = batches_with_turn_labels(examples)

    def epoch(self, number: int, rng: random.Random) -> list[Tensors]:
        """Shuffled batches of similar length."""
        rows = [row for example in self._variation.epoch(number, rng) for row in self._encode(example)]
        rows.sort(key=lambda row: len(row.ids) + rng.uniform(0, 2))
        batches: list[list[Tensors]] = [[]]
        for row in rows:
            if (len(batches[-1]) + 1) * max(len(row.ids), 20) > _TOKENS_A_BATCH:
                batches.append([])
            batches[-1].append(row)
        rng.shuffle(batches)
        return [_stack(batch) for batch in batches]

    def _encode(self, example: Example) -> Iterator[Tensors]:
        labels, covers, marked = self._labels, example.covers, {mark.field for mark in example.marks}
        if covers is None:
            judged = ~np.isin(self._field_of_column, list(example.may - marked))
        else:
            judged = np.isin(labels.topics, list(covers))
        held = {clause.act for clause in example.clauses}
        acts_held = [int(act in held) if act in (covers or ()) else IGNORED for act in labels.token_acts]
        knows_turn = example.batch in self._labels_turns and (covers is None or "answer" in covers)
        for number, window in enumerate(windows(self._tokenizer, example.chunk)):
            topics = np.zeros((len(window), len(labels.topics)), bool)
            modes, acts = np.full(len(window), IGNORED), np.full(len(window), IGNORED)
            modifiers = np.zeros((len(window), len(labels.modifiers)), np.float32)
            for mark in example.marks:
                inside = _inside(window, mark.evidence)
                for topic in (mark.field, _value_topic(mark)):
                    if topic in self._columns:
                        topics[inside, self._columns[topic]] = True
                modes[inside] = labels.modes.index(mark.mode) if covers is None else IGNORED
                for modifier in mark.modifiers:
                    modifiers[inside, labels.modifiers.index(modifier)] = 1
            if covers is None and (knows_turn or example.marks or example.clauses):
                acts[_inside(window, [example.chunk.whole])] = 0
                for clause in example.clauses:
                    acts[_inside(window, [clause.span])] = labels.token_acts.index(clause.act)
            answer = ANSWERS.index(example.answer) if knows_turn and number == 0 else IGNORED
            ids, located = [piece.id for piece in window], covers is None
            row = ids, segments(window), topics, judged, located, modes, modifiers, acts, acts_held, answer
            yield Tensors(*map(torch.as_tensor, row))


def _inside(window: list[Piece], spans: Sequence[Span]) -> list[int]:
    return [
        index
        for index, piece in enumerate(window)
        for span in spans
        if piece.speaker == span.speaker and piece.start < span.end and piece.end > span.start
    ]


def _stack(rows: list[Tensors]) -> Tensors:
    columns = []
    for name, column in zip(Tensors._fields, zip(*rows, strict=True), strict=True):
        padding = {"ids": PADDING, "modes": IGNORED, "acts": IGNORED}.get(name, 0)
        columns.append(pad_sequence(list(column), True, padding) if column[0].dim() else torch.stack(column))
    return Tensors(*columns)
