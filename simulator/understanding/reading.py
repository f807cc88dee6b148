"""Everything that one utterance means."""

import msgspec

from simulator.conditions import Condition
from simulator.language import Language
from simulator.understanding.moves import Drop, Figure, Move, Reply, Tell, Want
from simulator.understanding.tagging import Answer, Clause, Mark, TurnAct, turn_act


class Reading(msgspec.Struct, frozen=True, omit_defaults=True):
    language: Language
    #: In the order that they were said. Where the customer only agrees, a move's words are the agent's.
    moves: tuple[Move, ...] = ()
    #: What the model marked, which the moves were made from.
    marks: tuple[Mark, ...] = ()
    clauses: tuple[Clause, ...] = ()
    #: The highest-scoring fields that fell short.
    nearest: tuple[tuple[str, float], ...] = ()
    #: A figure that made no move, and may yet answer what the agent asked.
    passed_over: Figure | None = None

    @property
    def conditions(self) -> tuple[Condition, ...]:
        """Those asked for and those implied."""
        found = (
            move.implied if isinstance(move, Tell) else move.conditions
            for move in self.moves
            if isinstance(move, Tell | Want)
        )
        return tuple(condition for some in found for condition in some)

    @property
    def own_conditions(self) -> tuple[Condition, ...]:
        """Those with evidence in the customer's own words, rather than in what they agreed to."""
        return tuple(c for c in self.conditions if any(span.speaker == "customer" for span in c.evidence))

    @property
    def released(self) -> tuple[Drop, ...]:
        return tuple(move for move in self.moves if isinstance(move, Drop))

    @property
    def answer(self) -> Answer | None:
        return next(("yes" if move.yes else "no" for move in self.moves if isinstance(move, Reply)), None)

    @property
    def act(self) -> TurnAct | None:
        return turn_act(self.marks, self.clauses)
