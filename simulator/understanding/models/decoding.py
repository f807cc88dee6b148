"""From the encoder's logits to marks, clauses and an answer."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, repeat
from typing import Any, get_args

import msgspec
import numpy as np
from numpy.typing import NDArray

from simulator.language.phrases import as_phrase
from simulator.understanding.models.pieces import Piece
from simulator.understanding.tagging import (
    POINTER,
    UNSCORED,
    Act,
    Answer,
    Chunk,
    Clause,
    Mark,
    Mode,
    Modifier,
    Tagging,
    TurnAct,
    over_the_turn,
)

ANSWERS: tuple[Answer | None, ...] = (None, *get_args(Answer))

_FIELD_THRESHOLD = 0.6
# Asking again costs a turn, where taking a no for a yes hides the customer's homes; so a close call is no answer.
_NO_ANSWER, _CLEAR_ANSWER = 0.8, 0.8
# Shares of a field's highest score, for a token to be evidence and for a stretch's best token; chosen on held-out chunks.
# A fact of life is a whole phrase, whose edges score low, where two wishes may be only a word apart.
_LIKELY_IN_A_HINT, _LIKELY, _SURE = 0.03, 0.3, 0.5
#: What a change of label costs between two tokens, in log probability. An act seldom changes inside a phrase.
_SWITCH, _ACT_SWITCH = 2.5, 5.0
_ACT_SWITCH_AFTER = {**dict.fromkeys(".!?。！？", 0.5), **dict.fromkeys(",、;", 2.0)}
#: Added to an act's logit. Showing homes unasked costs little, where not showing them ignores the customer.
_LEANINGS: dict[Act | None, float] = {"show": 1.2}
#: What these modifiers must pass. Training weighs them up, and a wrong one is worse than none.
_MODIFIER_LOGITS = {"detail": 1.2, "nice": 0.5}

Floats = NDArray[np.float32]


class Labels(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the encoder's outputs mean. A token's are its topics, modes, modifiers and acts, in that order."""

    #: A topic is a field, or `field=value`.
    topics: list[str]
    #: The fields that the corpus often labels with no named value.
    often_bare: list[str]
    modes: tuple[Mode, ...] = ("implicit", "explicit", "released", "asked")
    modifiers: tuple[Modifier, ...] = ("nice", "not", "or")
    token_acts: tuple[Act | None, ...] = ()
    #: Format 1 has no acts on tokens, but one of these for the turn, after its answer.
    acts: tuple[TurnAct | None, ...] = ()

    @property
    def widths(self) -> list[int]:
        return [len(self.topics), len(self.modes), len(self.modifiers), len(self.token_acts)]


class Decoder:
    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._leanings = np.array([_LEANINGS.get(act, 0) for act in labels.token_acts], np.float32)
        self._fields = {topic: column for column, topic in enumerate(labels.topics) if "=" not in topic}
        self._values: dict[str, dict[str, int]] = {field: {} for field in self._fields}
        for column, topic in enumerate(labels.topics):
            field, _, value = topic.partition("=")
            if value:
                self._values[field][value] = column

    def decode(self, chunk: Chunk, pieces: list[Piece], tokens: Floats, turn: Floats) -> Tagging:
        topics, modes, modifiers, acts = np.split(tokens, np.cumsum(self._labels.widths[:-1]), axis=1)
        topics = _sigmoid(topics)
        topics[[piece.speaker is None for piece in pieces]] = 0
        peaks = topics.max(axis=0).tolist()
        scores = {field: peaks[column] for field, column in self._fields.items()}
        marks: list[Mark] = []
        for field in (field for field, score in scores.items() if score >= _FIELD_THRESHOLD):
            column = topics[:, self._fields[field]]
            is_hint = self._labels.modes[modes[column.argmax()].argmax()] == "implicit"
            for run in _runs(column, _LIKELY_IN_A_HINT if is_hint else _LIKELY):
                for part in _by_mode(run, column, modes):
                    marks += self._marks(chunk, field, pieces[part], topics[part], modes[part], modifiers[part])
        marks.sort(key=lambda mark: (mark.evidence[0].speaker, mark.evidence[0].start, mark.field != "floor_plan"))
        if self._labels.acts:
            shifts, clauses = over_the_turn(chunk, self._labels.acts[turn[len(ANSWERS) :].argmax()], UNSCORED)
            marks += shifts
        else:
            clauses = tuple(self._clauses(chunk, pieces, acts))
        answer, chance = _answer(turn)
        return Tagging(tuple(marks), answer if chunk.agent.strip() else None, clauses, scores, chance)

    def _marks(
        self, chunk: Chunk, field: str, pieces: list[Piece], topics: Floats, modes: Floats, modifiers: Floats
    ) -> Iterator[Mark]:
        speaker, weights = pieces[0].speaker, topics[:, self._fields[field]]
        assert speaker is not None
        values = self._likely_values(field, topics, self._manner(field, weights, modes, modifiers)[0])
        for value in values:
            # Values that share a stretch, as in "concrete, not wood", each take their own part of it.
            column = topics[:, self._values[field][value]] if value and len(values) > 1 else None
            own = slice(None) if column is None else _runs(column, _LIKELY / 2)[0]
            mode, added, contrary = self._manner(
                field, (weights if column is None else column)[own], modes[own], modifiers[own]
            )
            span = chunk.span(speaker, *as_phrase(chunk.text(speaker), pieces[own][0].start, pieces[own][-1].end))
            if any(character.isalnum() for character in span.text):
                yield Mark(field, mode, (span,), value, added, round(float(weights.max()), 3), contrary)

    def _manner(
        self, field: str, scores: Floats, modes: Floats, modifiers: Floats
    ) -> tuple[Mode, frozenset[Modifier], float]:
        """The mode, the modifiers, and the chance that a wish is its opposite. The surest tokens count the most."""
        weights = scores**4 / (scores**4).sum()
        chances = dict(zip(self._labels.modes, _softmax(weights @ modes).tolist(), strict=True))
        mode = max((mode for mode in chances if (mode == "pointing") == (field == POINTER)), key=chances.__getitem__)
        logits = zip(self._labels.modifiers, weights @ modifiers, strict=True)
        contrary = chances["released"] + chances.get("withdrawn", 0) if mode == "explicit" else 0.0
        return (
            mode,
            frozenset(name for name, logit in logits if logit > _MODIFIER_LOGITS.get(name, 0)),
            round(contrary, 3),
        )

    def _likely_values(self, field: str, topics: Floats, mode: Mode) -> Sequence[str | None]:
        """Every value that is likely; else the best, unless the field can do without one."""
        peaks = {value: topics[:, column].max() for value, column in self._values[field].items()}
        ranked = sorted(peaks, key=lambda value: -peaks[value])
        if likely := [value for value in ranked if peaks[value] >= _FIELD_THRESHOLD and not value.isdigit()]:
            return likely
        needs_value = mode in ("implicit", "explicit") and field not in self._labels.often_bare
        least = 0.02 if needs_value else 0.4
        return ranked[:1] if ranked and peaks[ranked[0]] >= least * topics[:, self._fields[field]].max() else [None]

    def _clauses(self, chunk: Chunk, pieces: list[Piece], logits: Floats) -> Iterator[Clause]:
        rows = [row for row, piece in enumerate(pieces) if piece.speaker == "customer"]
        chances = _softmax(logits[rows] + self._leanings)
        before = [chunk.customer[: pieces[row].start].rstrip()[-1:] for row in rows]
        path = _likeliest_path(np.log(chances + 1e-9), [_ACT_SWITCH_AFTER.get(mark, _ACT_SWITCH) for mark in before])
        for column, run in groupby(enumerate(path), key=lambda step: step[1]):
            steps = [step for step, _ in run]
            span = chunk.span("customer", pieces[rows[steps[0]]].start, pieces[rows[steps[-1]]].end)
            if (act := self._labels.token_acts[column]) and span.text.strip():
                start = span.end - len(span.text.lstrip())
                yield Clause(
                    act, chunk.span("customer", start, span.end), round(float(chances[steps, column].mean()), 3)
                )


def _answer(turn: Floats) -> tuple[Answer | None, float]:
    neither, yes, no = _softmax(turn[: len(ANSWERS)])
    if neither < _NO_ANSWER and max(yes, no) >= _CLEAR_ANSWER * (yes + no):
        return "yes" if yes > no else "no", round(float(max(yes, no)), 3)
    return None, 0


def _runs(scores: Floats, likely: float) -> list[slice]:
    """Unbroken stretches of likely tokens that hold at least one sure token."""
    inside = np.concatenate([[False], scores >= likely * scores.max(), [False]])
    edges = np.flatnonzero(inside[1:] != inside[:-1]).reshape(-1, 2).tolist()
    sure = max(_FIELD_THRESHOLD, _SURE * scores.max())
    return [slice(start, end) for start, end in edges if scores[start:end].max() >= sure]


def _by_mode(run: slice, scores: Floats, modes: Floats) -> Iterator[slice]:
    """One field may be dropped and asked for in one stretch: "20 not 40"."""
    start = run.start
    for _, steps in groupby(_likeliest_path(np.log(_softmax(modes[run]) + 1e-9) * scores[run, None], repeat(_SWITCH))):
        end = start + len(list(steps))
        if scores[start:end].max() >= _FIELD_THRESHOLD:
            yield slice(start, end)
        start = end


def _likeliest_path(log_chances: Floats, costs: Iterable[float]) -> list[int]:
    """A column for each row, by Viterbi's algorithm, given what a change of column costs at each row."""
    totals, came_from = np.zeros(log_chances.shape[1]), []
    for row, cost in zip(log_chances, costs, strict=False):
        switched = totals.max() - cost
        came_from.append(np.where(totals >= switched, np.arange(len(totals)), totals.argmax()))
        totals = np.maximum(totals, switched) + row
    path = [int(totals.argmax())]
    for sources in reversed(came_from):
        path.append(int(sources[path[-1]]))
    return path[-2::-1] if came_from else []


def _sigmoid(logits: Floats) -> Any:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def _softmax(logits: Floats) -> Any:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)
