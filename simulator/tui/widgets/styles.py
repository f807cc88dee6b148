"""Fields and evidence as styled text. Everything from a user goes through `Content`, so it is never read as markup."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.content import Content

from simulator.conditions import Condition, Speaker
from simulator.domain.highlight import colour_of, stretches
from simulator.language.text import printable
from simulator.tui.labels import Labels

if TYPE_CHECKING:
    from simulator.dialogue.wording.conditions import ConditionWords

MUTED = "$foreground 60%"
#: The number of a home, in the list and on the map.
PICK = "bold $background on $accent"
_BAR_CELLS = 5


@dataclass(frozen=True)
class Painter:
    words: ConditionWords
    dark: bool

    @property
    def labels(self) -> Labels:
        return Labels("dialogue", self.words.language)

    def colour(self, field: str) -> str:
        return colour_of(field, dark=self.dark)

    def evidence(self, text: str, conditions: Sequence[Condition], speaker: Speaker = "customer") -> Content:
        """The utterance, with its evidence underlined, so that it shows without colour too."""
        pieces = stretches(printable(text), conditions, speaker)
        return Content.assemble(
            *((words, f"bold underline {self.colour(field)}" if field else "") for words, field in pieces)
        )

    def chips(self, conditions: Sequence[Condition]) -> Content:
        fields = dict.fromkeys(condition.field for condition in conditions)
        return Content.styled(" · ", MUTED).join(
            Content.styled(self.words.field(field), self.colour(field)) for field in fields
        )

    def scored(self, name: Content, field: str | None, score: float, width: int) -> Content:
        """With the score at the right edge, in the field's colour."""
        filled, colour = round(score * _BAR_CELLS), self.colour(field) if field else "$text"
        bar = [("━" * filled, colour), ("─" * (_BAR_CELLS - filled) + " ", MUTED)] * (width >= 46)
        figure = Content.assemble(" ", *bar, (f"{score:.2f}", colour))
        return name.truncate(width - figure.cell_length, ellipsis=True, pad=True) + figure
