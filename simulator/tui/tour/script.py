"""The tour's script. It holds what is typed and the captions, never what the engine answers."""

from functools import cache
from typing import Literal

import msgspec

from simulator.domain.fields import Named
from simulator.paths import bundled


class Step(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The keys are explained in `data/tour.toml`."""

    seconds: float
    caption: Named | None = None
    say: Named | None = None
    do: Literal["customer", "compare", "query", "replay"] | None = None
    profile: str | None = None
    log: str | None = None
    times: int = 1


class Chapter(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: Named
    steps: list[Step]


@cache
def chapters() -> list[Chapter]:
    return msgspec.toml.decode(bundled("tour.toml").read_bytes(), type=dict[str, list[Chapter]])["chapters"]
