"""What the agent can ask about."""

from functools import cache

import msgspec

from simulator.domain.fields import Named
from simulator.paths import bundled


class Enquiry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The keys are explained in `data/topics.toml`."""

    question: Named
    example: Named
    fields: tuple[str, ...] = ()
    chance: float = 0
    given: dict[str, float] = {}
    yes: str | None = None


@cache
def topics() -> dict[str, Enquiry]:
    return msgspec.toml.decode(bundled("topics.toml").read_bytes(), type=dict[str, Enquiry])
