"""What a customer takes from the agent's turn. It comes from the acts, and never from their wording."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from simulator.conditions import Condition
from simulator.dialogue.acts import Act, Ask, Booked, Changed, Infer, Present, Remark
from simulator.dialogue.events import Question

_Kind = TypeVar("_Kind", bound=Act)


@dataclass(frozen=True)
class Impression:
    acts: Sequence[Act] = ()

    def every(self, kind: type[_Kind]) -> list[_Kind]:
        return [act for act in self.acts if isinstance(act, kind)]

    def remarked(self, key: str) -> bool:
        return any(remark.key == key for remark in self.every(Remark))

    def homes_remarked(self, *keys: str) -> set[int]:
        return {home for remark in self.every(Remark) if remark.key in keys for home in remark.homes}

    @property
    def question(self) -> Question | None:
        return next((ask.question for ask in self.every(Ask)), None)

    @property
    def noted(self) -> list[Condition]:
        """What has come into the search."""
        return [c for change in self.every(Changed) for c in (*change.added, *change.confirmed)]

    @property
    def dropped(self) -> list[Condition]:
        return [c for change in self.every(Changed) for c in (*change.removed, *change.overwritten)]

    @property
    def assumed(self) -> list[Condition]:
        """What the agent says that it infers, without asking."""
        return [c for act in self.every(Infer) if not act.asked for c in act.conditions]

    @property
    def inferred(self) -> list[Condition]:
        """The inferences that were said aloud, whether or not the agent asked about them."""
        proposed = [c for ask in self.every(Ask) for c in ask.question.conditions]
        return [c for c in (*proposed, *self.assumed, *self.noted) if c.implicit and c.value is not None]

    @property
    def listed(self) -> tuple[int, ...]:
        """The homes that were read out, in order."""
        return next((act.homes for act in reversed(self.every(Present))), ())

    @property
    def booked(self) -> set[int]:
        return {viewing.home for act in self.every(Booked) for viewing in act.viewings}
