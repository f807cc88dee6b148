"""Scenario files: JSON Lines, a scenario a line. The format is in docs/scenarios.md."""

import re
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from simulator.conditions import Op
from simulator.domain.fields import fields
from simulator.errors import UserError
from simulator.language import Language
from simulator.language.text import read_text
from simulator.paths import bundled
from simulator.understanding.tagging import LONGEST_TURN

_Turn = Annotated[str, msgspec.Meta(pattern=r"\S", max_length=LONGEST_TURN)]
ABOUT_CONDITIONS = ("held", "not_held", "open", "absent", "not_rejected")
_KINDS = (*ABOUT_CONDITIONS, "reply", "not_reply", "understood", "search", "chosen")


class Check(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    held: str | None = None
    not_held: str | None = None
    open: str | None = None
    absent: str | None = None
    not_rejected: str | None = None
    value: str | int | float | None = None
    like: str | None = None
    min: float | None = None
    max: float | None = None
    op: Op | None = None
    place: str | None = None
    strength: Literal["must", "nice"] | None = None
    reply: str | None = None
    not_reply: str | None = None
    understood: Literal[True] | None = None
    search: Literal["unchanged"] | None = None
    chosen: bool | None = None
    number: Annotated[int, msgspec.Meta(ge=1)] | None = None

    def __post_init__(self) -> None:
        if sum(getattr(self, kind) is not None for kind in _KINDS) != 1:
            raise ValueError(f"a check has exactly one of {', '.join(_KINDS)}")
        if self.kind in ABOUT_CONDITIONS and getattr(self, self.kind) not in fields():
            raise ValueError(f"{getattr(self, self.kind)!r} is not a field")
        try:
            re.compile(self.reply or self.not_reply or "")
        except re.error as error:
            raise ValueError(f"the regular expression is wrong ({error})") from error

    @property
    def kind(self) -> str:
        return next(kind for kind in _KINDS if getattr(self, kind) is not None)


class Scenario(msgspec.Struct, frozen=True):
    id: str | int
    language: Language
    turns: Annotated[list[_Turn], msgspec.Meta(min_length=1)]
    expect: list[Check]
    kind: str = "other"


def bundled_files() -> list[Path]:
    return sorted(bundled("scenarios").glob("*.jsonl"))


def read_scenarios(path: Path) -> list[Scenario]:
    scenarios = []
    for number, line in enumerate(re.split(r"\r\n?|\n", read_text(path)), 1):
        try:
            if line.strip():
                scenarios.append(msgspec.json.decode(line, type=Scenario))
        except msgspec.DecodeError as error:
            raise UserError(f"{path}:{number}: {error}. The format is in docs/scenarios.md.") from error
    if not scenarios:
        raise UserError(f"{path}: there is no scenario in it. The format is in docs/scenarios.md.")
    return scenarios
