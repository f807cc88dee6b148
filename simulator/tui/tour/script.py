"""The tour's script. It holds what is typed and the captions, never what the engine answers."""

from functools import cache
from typing import Literal

import msgspec

from simulator.domain.fields import Named
from simulator.paths import bundled


class Step(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The keys are explained in `data/tour.toml`."""

    seconds: float
    shows: str | None = None
    caption: Named | None = None
    say: Named | None = None
    open: Literal["map", "side_by_side", "handover", "query", "compare"] | None = None
    profile: str | None = None
    turns: int = 0
    log: Named | None = None
    at: int | None = None


class Chapter(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: Named
    steps: list[Step]
    continues: bool = False

    @property
    def tab(self) -> str:
        return "replay" if self.steps[0].log else "dialogue"


@cache
def chapters() -> list[Chapter]:
    return msgspec.toml.decode(bundled("tour.toml").read_bytes(), type=dict[str, list[Chapter]])["chapters"]


def said_before(index: int) -> list[Named]:
    """What the customer has said when this chapter opens."""
    if not chapters()[index].continues:
        return []
    return [*said_before(index - 1), *(step.say for step in chapters()[index - 1].steps if step.say)]
