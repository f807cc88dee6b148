"""A single chunk, read and clarified, outside any conversation."""

from dataclasses import dataclass
from typing import Any

import msgspec

from simulator.dialogue.wording import proposals
from simulator.dialogue.wording.conditions import ConditionWords
from simulator.domain.market import Market
from simulator.understanding.moves import Move, Tell, Want
from simulator.understanding.reading import Reading
from simulator.understanding.tagging import Chunk


@dataclass(frozen=True)
class Interpretation:
    chunk: Chunk
    reading: Reading
    market: Market

    @property
    def words(self) -> ConditionWords:
        return ConditionWords(self.market, self.reading.language)

    @property
    def clarification(self) -> str | None:
        """None when nothing is implicit."""
        told = sorted((m for m in self.reading.moves if isinstance(m, Tell)), key=lambda m: m.fact.kind != "household")
        implied = [condition for move in told for condition in move.implied]
        # Beside its bedrooms, a household's floor area only ranks homes, and is not asked about.
        items = [c for c in implied if c.field != "floor_area" or all(other.field != "floor_plan" for other in implied)]
        return proposals.propose(items, [move.fact for move in told], self.words) if items else None

    def as_json(self) -> dict[str, Any]:
        return {
            "language": self.reading.language,
            "answer": self.reading.answer,
            "act": self.reading.act,
            "released": list(dict.fromkeys(move.field for move in self.reading.released)),
            "conditions": [condition.as_json() for condition in self.reading.conditions],
            "moves": [_move_as_json(move) for move in self.reading.moves],
            "clarification": self.clarification,
        }


def _move_as_json(move: Move) -> dict[str, Any]:
    keys: dict[str, Any] = {**msgspec.to_builtins(move), "score": move.score}
    if isinstance(move, Tell):
        keys |= {"fact": move.fact.as_json(), "implied": [condition.as_json() for condition in move.implied]}
    elif isinstance(move, Want):
        keys["conditions"] = [condition.as_json() for condition in move.conditions]
    return keys
