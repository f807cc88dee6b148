"""Who will live there, from the words that the model marked and from its own guess at the bedrooms."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from simulator.domain.household import Household, HouseholdRules
from simulator.understanding.tagging import Chunk, Mark


@dataclass(frozen=True)
class Residents:
    chunk: Chunk
    #: All the chunk's marks.
    among: Sequence[Mark]
    rules: HouseholdRules

    @cached_property
    def marks(self) -> list[Mark]:
        """People need floor area as well as bedrooms, where a study or a guest needs only a room."""
        areas = [mark.evidence[0] for mark in self.among if mark.field == "floor_area"]
        return [
            mark
            for mark in self.among
            if (mark.field, mark.mode) == ("floor_plan", "implicit")
            if mark.value
            or any(area.start < own.end and own.start < area.end for area in areas for own in mark.evidence)
        ]

    @cached_property
    def household(self) -> Household | None:
        """Where counting the words and the model disagree, only a stated total is trusted."""
        counted, guess = self.counted, self.guess
        if not counted or guess in (None, counted.bedrooms):
            return counted
        if not (total := max(map(self.rules.total, self._words))):
            return None
        return Household(total, guess if guess and total - 1 <= guess <= total else min(total, counted.bedrooms))

    @property
    def guess(self) -> int | None:
        """The model's bedrooms, if it sees one whole household in the words."""
        is_whole = any(mark.field == "floor_area" for mark in self.among) and not any(m.modifiers for m in self.marks)
        guesses = [int(mark.value) for mark in self.marks if mark.value and mark.value.isdigit()]
        return max(guesses) if is_whole and guesses and len(guesses) == len(self.marks) else None

    @property
    def counted(self) -> Household | None:
        together = self.rules.count("、".join(self._words), self.chunk.customer) if self.marks else None
        # Where the model sees one bedroom throughout, a family that is named beside "alone" stays behind.
        is_alone = all(m.value == "1" for m in self.marks) and Household(1, 1) in map(self.rules.count, self._words)
        return Household(1, 1) if is_alone and together and together.bedrooms > 1 else together

    @property
    def _words(self) -> list[str]:
        return [" ".join(span.text for span in mark.evidence) for mark in self.marks]
