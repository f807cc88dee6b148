"""A single chunk, read and clarified, outside any conversation."""

from dataclasses import dataclass
from typing import Any

from simulator.dialogue.wording.clarifying import clarification
from simulator.dialogue.wording.conditions import ConditionWords
from simulator.domain.market import Market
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
        return clarification(self.chunk, self.reading, self.words)

    def as_json(self) -> dict[str, Any]:
        return {
            "language": self.reading.language,
            "answer": self.reading.answer,
            "act": self.reading.act,
            "released": list(dict.fromkeys(topic.field for topic in self.reading.released)),
            "conditions": [condition.as_json() for condition in self.reading.conditions],
            "clarification": self.clarification,
        }
