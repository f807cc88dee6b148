"""The default model: a fine-tuned encoder that tags each token, run by onnxruntime."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args

import msgspec
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from simulator.conditions import Speaker
from simulator.language.phrases import as_phrase
from simulator.language.text import printable
from simulator.understanding.tagging import Act, Answer, Chunk, Mark, Mode, Modifier, Tagging

MODES: tuple[Mode, ...] = get_args(Mode)
MODIFIERS: tuple[Modifier, ...] = get_args(Modifier)
ANSWERS: tuple[Answer | None, ...] = (None, *get_args(Answer))
#: Tokens of each speaker that the encoder sees at once. Of the agent's, the last are kept.
AGENT_WINDOW, CUSTOMER_WINDOW = 56, 64
OPENING, SEPARATOR = 0, 2

_FIELD_THRESHOLD = 0.5
# Asking again costs a turn, where taking a no for a yes hides the customer's homes; so a close call is no answer.
_NO_ANSWER, _CLEAR_ANSWER = 0.8, 0.7
# Shares of a field's highest score, for a token to be evidence and for a stretch's best token; chosen on held-out chunks.
# A fact of life is a whole phrase, whose edges score low, where two wishes may be only a word apart.
_LIKELY_IN_A_HINT, _LIKELY, _SURE = 0.03, 0.3, 0.7
_SENTENCE_ENDS = tuple(".!?。！？")

Floats = NDArray[np.float32]


class Labels(msgspec.Struct, frozen=True):
    """What the encoder's outputs mean. A topic is a field, or `field=value`."""

    topics: list[str]
    acts: list[Act | None]
    #: The fields that the corpus often labels with no named value.
    often_bare: list[str]


class Piece(NamedTuple):
    id: int
    speaker: Speaker | None
    start: int = 0
    end: int = 0


def windows(tokenizer: Tokenizer, chunk: Chunk) -> Iterator[list[Piece]]:
    """The chunk as encoder inputs: one, unless the customer's turn is long. Then it is cut at sentence ends."""
    context = _pieces(tokenizer, chunk, "agent")[-AGENT_WINDOW:]
    rest = _pieces(tokenizer, chunk, "customer")
    while True:
        size = len(rest)
        if size > CUSTOMER_WINDOW:
            ends = (
                n for n in range(CUSTOMER_WINDOW, 0, -1) if chunk.customer[: rest[n - 1].end].endswith(_SENTENCE_ENDS)
            )
            size = next(ends, CUSTOMER_WINDOW)
        yield [Piece(OPENING, None), *context, Piece(SEPARATOR, None), *rest[:size], Piece(SEPARATOR, None)]
        context, rest = [], rest[size:]
        if not rest:
            return


def segments(window: list[Piece]) -> list[int]:
    """0 for the agent's side of a window and 1 for the customer's."""
    middle = next(index for index, piece in enumerate(window) if index and piece.speaker is None)
    return [int(index > middle) for index in range(len(window))]


def _pieces(tokenizer: Tokenizer, chunk: Chunk, speaker: Speaker) -> list[Piece]:
    encoding = tokenizer.encode(printable(chunk.text(speaker)), add_special_tokens=False)
    return [Piece(id_, speaker, *offsets) for id_, offsets in zip(encoding.ids, encoding.offsets, strict=True)]


class NeuralModel:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        # A chunk is too small to share out, and the graph was optimised when it was exported.
        options.intra_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(folder / "encoder.onnx", options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._decoder = Decoder(msgspec.json.decode((folder / "labels.json").read_bytes(), type=Labels))

    def tag(self, chunk: Chunk) -> Tagging:
        pieces, outputs = [], []
        for window in windows(self._tokenizer, chunk):
            inputs = {"ids": [[piece.id for piece in window]], "segments": [segments(window)]}
            outputs.append(self._session.run(None, {name: np.array(row, np.int64) for name, row in inputs.items()}))
            pieces += window
        tokens = np.concatenate([output[0][0] for output in outputs])
        return self._decoder.decode(chunk, pieces, tokens, outputs[0][1][0])


class Decoder:
    """Turns the encoder's logits into marks."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self._fields = {topic: column for column, topic in enumerate(labels.topics) if "=" not in topic}
        self._values: dict[str, dict[str, int]] = {field: {} for field in self._fields}
        for column, topic in enumerate(labels.topics):
            field, _, value = topic.partition("=")
            if value:
                self._values[field][value] = column

    def decode(self, chunk: Chunk, pieces: list[Piece], tokens: Floats, turn: Floats) -> Tagging:
        count = len(self._labels.topics)
        topics = _sigmoid(tokens[:, :count])
        topics[[piece.speaker is None for piece in pieces]] = 0
        peaks = topics.max(axis=0).tolist()
        scores = {field: peaks[column] for field, column in self._fields.items()}
        marks: list[Mark] = []
        for field in (field for field, score in scores.items() if score >= _FIELD_THRESHOLD):
            column = topics[:, self._fields[field]]
            is_hint = MODES[tokens[column.argmax(), count : count + len(MODES)].argmax()] == "implicit"
            for run in _runs(column, _LIKELY_IN_A_HINT if is_hint else _LIKELY):
                marks += self._marks(chunk, field, pieces[run], topics[run], tokens[run, count:])
        marks.sort(key=lambda mark: (mark.evidence[0].speaker, mark.evidence[0].start, mark.field != "floor_plan"))
        neither, yes, no = _softmax(turn[: len(ANSWERS)])
        is_clear = chunk.agent.strip() and neither < _NO_ANSWER and max(yes, no) >= _CLEAR_ANSWER * (yes + no)
        answer: Answer | None = ("yes" if yes > no else "no") if is_clear else None
        return Tagging(tuple(marks), answer, self._labels.acts[turn[len(ANSWERS) :].argmax()], scores)

    def _marks(self, chunk: Chunk, field: str, pieces: list[Piece], topics: Floats, manner: Floats) -> Iterator[Mark]:
        speaker, weights = pieces[0].speaker, topics[:, self._fields[field]]
        assert speaker is not None
        manner = weights @ manner / weights.sum()
        mode = MODES[manner[: len(MODES)].argmax()]
        modifiers = frozenset(name for name, logit in zip(MODIFIERS, manner[len(MODES) :], strict=True) if logit > 0)
        values = self._likely_values(field, topics)
        for value in values:
            # Values that share a stretch, as in "a beagle and a cello", each take their own part of it.
            own = (
                pieces[_runs(topics[:, self._values[field][value]], _LIKELY / 2)[0]]
                if value and len(values) > 1
                else pieces
            )
            span = chunk.span(speaker, *as_phrase(chunk.text(speaker), own[0].start, own[-1].end))
            if any(character.isalnum() for character in span.text):
                yield Mark(field, mode, (span,), value, modifiers, round(float(weights.max()), 3))

    def _likely_values(self, field: str, topics: Floats) -> Sequence[str | None]:
        """Every value that is likely; else the best, unless the field can do without one."""
        peaks = {value: topics[:, column].max() for value, column in self._values[field].items()}
        ranked = sorted(peaks, key=lambda value: -peaks[value])
        if likely := [value for value in ranked if peaks[value] >= _FIELD_THRESHOLD and not value.isdigit()]:
            return likely
        least = 0.4 if field in self._labels.often_bare else 0.02
        return ranked[:1] if ranked and peaks[ranked[0]] >= least * topics[:, self._fields[field]].max() else [None]


def _runs(scores: Floats, likely: float) -> list[slice]:
    """Unbroken stretches of likely tokens that hold at least one sure token."""
    inside = np.concatenate([[False], scores >= likely * scores.max(), [False]])
    edges = np.flatnonzero(inside[1:] != inside[:-1]).reshape(-1, 2).tolist()
    sure = max(_FIELD_THRESHOLD, _SURE * scores.max())
    return [slice(start, end) for start, end in edges if scores[start:end].max() >= sure]


def _sigmoid(logits: Floats) -> Any:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def _softmax(logits: Floats) -> Any:
    powers = np.exp(logits - logits.max())
    return powers / powers.sum()
