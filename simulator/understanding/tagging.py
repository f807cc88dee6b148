"""What every model is given and what it gives back, before any value is read."""

from collections.abc import Sequence
from typing import Literal, Protocol

import msgspec

from simulator.conditions import Span, Speaker

Answer = Literal["yes", "no"]
#: How a field comes up. docs/corpus.md explains these, the modifiers and the acts.
Mode = Literal["implicit", "explicit", "released", "asked", "withdrawn", "less", "more", "pointing"]
Modifier = Literal["nice", "not", "or", "also", "each", "fees", "between", "like", "detail"]
Act = Literal[
    "show", "more", "earlier", "details", "ask", "compare", "recommend", "sort", "similar", "like", "reject", "keep",
    "view", "choose", "cancel", "check", "explain", "advice", "afford", "why", "help", "unsure", "repeat", "summary",
    "undo", "restart", "think", "goodbye", "greeting", "thanks", "smalltalk", "complaint", "sorrow", "worry", "joy",
    "foreign",
]  # fmt: skip
#: One name for a whole turn: an act, or a shift that has a name.
TurnAct = Act | Literal["cheaper", "bigger", "closer", "newer"]
NAMED_SHIFTS: dict[TurnAct, tuple[str, Mode]] = {
    "cheaper": ("rent", "less"),
    "bigger": ("floor_area", "more"),
    "closer": ("station_walk", "less"),
    "newer": ("building_age", "less"),
}

LONGEST_TURN = 4_000
#: The score of an act from a model that cannot say how sure it is. It is never taken for a plain request.
UNSCORED = 0.5
#: These stand where a field would: for what no field covers, for a bare figure, and for words that point at a home.
OTHER, NUMBER, POINTER = "other", "number", "@"


class Chunk(msgspec.Struct, frozen=True):
    """A customer's utterance, with what the agent said before it."""

    agent: str
    customer: str

    def text(self, speaker: Speaker) -> str:
        return self.agent if speaker == "agent" else self.customer

    def span(self, speaker: Speaker, start: int, end: int) -> Span:
        return Span(speaker, start, end, self.text(speaker)[start:end])

    @property
    def whole(self) -> Span:
        return self.span("customer", 0, len(self.customer))


class Mark(msgspec.Struct, frozen=True):
    """One field that a chunk bears on, with its evidence."""

    field: str
    mode: Mode
    evidence: tuple[Span, ...]
    #: A value's name or a number, as written in a corpus.
    value: str | None = None
    modifiers: frozenset[Modifier] = frozenset()
    score: float = 1.0
    #: The chance that the customer lets the field go, where the mark says that they ask for it.
    contrary: float = 0.0

    @property
    def is_condition(self) -> bool:
        return self.mode in ("implicit", "explicit") and self.field not in (OTHER, NUMBER)


class Clause(msgspec.Struct, frozen=True):
    """A stretch of the customer's words that performs an act."""

    act: Act
    span: Span
    score: float = 1.0


class Tagging(msgspec.Struct, frozen=True):
    marks: tuple[Mark, ...] = ()
    answer: Answer | None = None
    clauses: tuple[Clause, ...] = ()
    #: Every field's score from 0 to 1, also those that fell short.
    scores: dict[str, float] = {}
    answer_score: float = 1.0

    @property
    def act(self) -> TurnAct | None:
        return turn_act(self.marks, self.clauses)


class Model(Protocol):
    def tag(self, chunk: Chunk) -> Tagging: ...


def turn_act(marks: Sequence[Mark], clauses: Sequence[Clause]) -> TurnAct | None:
    """The first act or, without any, the first shift that has a name."""
    if clauses:
        return clauses[0].act
    return next((name for m in marks for name, shift in NAMED_SHIFTS.items() if shift == (m.field, m.mode)), None)


def over_the_turn(chunk: Chunk, act: TurnAct | None, score: float = 1.0) -> tuple[tuple[Mark, ...], tuple[Clause, ...]]:
    """The marks and clauses that say what one name for the whole turn says."""
    match act:
        case None:
            return (), ()
        case "cheaper" | "bigger" | "closer" | "newer":
            return (Mark(*NAMED_SHIFTS[act], (chunk.whole,)),), ()
    return (), (Clause(act, chunk.whole, score),)
