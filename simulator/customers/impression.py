"""What a customer takes from the agent's turn. It comes from the acts, and never from their wording."""

from collections.abc import Sequence
from dataclasses import dataclass

from simulator.conditions import Condition
from simulator.dialogue.acts import Act, Ask, Changed, Present, Remark
from simulator.dialogue.events import Question


@dataclass(frozen=True)
class Impression:
    #: The keys of the agent's remarks.
    remarks: frozenset[str] = frozenset()
    question: Question | None = None
    #: What has come into the search, and what has left it.
    noted: tuple[Condition, ...] = ()
    dropped: tuple[Condition, ...] = ()
    #: The homes that were read out, in order.
    listed: tuple[int, ...] = ()

    @classmethod
    def of(cls, acts: Sequence[Act]) -> "Impression":
        changes = [act for act in acts if isinstance(act, Changed)]
        return cls(
            remarks=frozenset(act.key for act in acts if isinstance(act, Remark)),
            question=next((act.question for act in acts if isinstance(act, Ask)), None),
            noted=tuple(c for change in changes for c in (*change.added, *change.confirmed)),
            dropped=tuple(c for change in changes for c in (*change.removed, *change.overwritten)),
            listed=next((act.homes for act in reversed(acts) if isinstance(act, Present)), ()),
        )

    @property
    def asking(self) -> str | None:
        return self.question and self.question.kind
