"""What the rest of a turn is doing, against which each of its moves is weighed."""

from collections.abc import Sequence
from typing import NamedTuple

from simulator.conditions import Span
from simulator.dialogue.draft import Ledger
from simulator.understanding.clauses import sentence_of
from simulator.understanding.moves import Move, Request
from simulator.understanding.tagging import Chunk, Mark
from simulator.understanding.values.evidence import Evidence

ABOUT_ONE_HOME = ("ask", "details", "like", "keep", "view", "choose", "why", "cancel", "compare")
#: Among questions on a home, a move that scores less is taken for part of the talk.
SURE = 0.85


class Setting(NamedTuple):
    ledger: Ledger
    moves: Sequence[Move]
    #: Whether the turn speaks of the homes on show.
    is_about_homes: bool

    @property
    def requests(self) -> list[Request]:
        return [move for move in self.moves if isinstance(move, Request)]

    def has(self, *acts: str) -> bool:
        return any(request.act in acts for request in self.requests)

    def leads_up(self, move: Move) -> bool:
        """What comes before a request to see or take a home leads up to it. What follows it is about other homes."""
        return any(move.span.start < r.span.end for r in self.requests if r.act in ("view", "choose"))


def sentence_at(ledger: Ledger, move: Move) -> Span:
    return sentence_of(Chunk("", ledger.utterance), move.span)


def phrase_of(ledger: Ledger, move: Move) -> str:
    """As far as the punctuation on each side."""
    return Evidence(Mark("", "explicit", (move.span,)), Chunk("", ledger.utterance), ()).clause
