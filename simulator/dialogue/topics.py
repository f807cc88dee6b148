"""What the agent can ask about."""

from functools import cache
from typing import Literal

import msgspec

from simulator.domain.fields import Named
from simulator.paths import bundled


class Topic(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The keys are explained in `data/topics.toml`."""

    question: Named
    example: Named
    stage: int | None = None
    fields: tuple[str, ...] = ()
    tenure: Literal["rent", "buy"] | None = None
    yes: str | None = None
    settled: bool = False
    times: int = 1
    above: int = 0


@cache
def topics() -> dict[str, Topic]:
    return msgspec.toml.decode(bundled("topics.toml").read_bytes(), type=dict[str, Topic])
