"""The settings of the two methods, which ship as data/ogss/NAME.toml."""

from functools import cache
from pathlib import Path
from typing import Literal, get_args

import msgspec
from msgspec.structs import replace

from simulator.anaphora.resolver import Settings
from simulator.errors import UserError
from simulator.language.text import read_text
from simulator.paths import bundled

MethodName = Literal["refined", "paper"]
METHODS: tuple[MethodName, ...] = get_args(MethodName)
#: What a user may change, by flag or on screen: the least value, the greatest, and a step.
DIALS = {
    "threshold": (0.0, 1.0, 0.02),
    "word_threshold": (0.0, 1.0, 0.02),
    "alpha": (0.0, 100.0, 0.1),
    "beta": (0.0, 100.0, 0.1),
    "window": (1, 100, 1),
    "decay": (0.0, 10.0, 0.1),
}


class Salience(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What `refined` multiplies a mention by. docs/ogss.md explains each."""

    confidence_power: float
    belief_power: float
    unfit: float
    unknown: float
    disagrees: float
    number: float
    other_role: float
    oblique: float
    landmark: float
    later: float
    same_utterance: float
    followed: float


class Method(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: MethodName
    #: A specialist is selected under this: the utterance distance for `paper`, and the doubt for `refined`.
    threshold: float
    #: The confidence at which an earlier resolution is kept in log 2.
    carried: float
    resolver: Settings
    word_threshold: float = 0.0
    #: Log 1 takes the medium recognizer's words when its output is nearer than this to the generalist's.
    medium_gate: float = 1.01
    #: `refined` only: the weight of each cue, in log odds.
    cues: dict[str, float] = {}
    cues_without_frames: dict[str, float] = {}
    #: `refined` only: the weight of each sign that an overheard noun was said, in log odds.
    signs: dict[str, float] = {}
    salience: Salience | None = None

    def dial(self, name: str) -> float:
        holder = self.resolver if name in Settings.__struct_fields__ else self
        value: float = getattr(self.salience if name in Salience.__struct_fields__ else holder, name)
        return value

    def turned(self, name: str, value: float) -> "Method":
        """The method with one setting changed, wherever it lies."""
        if name in Settings.__struct_fields__:
            return replace(self, resolver=replace(self.resolver, **{name: int(value) if name == "window" else value}))
        if self.salience and name in Salience.__struct_fields__:
            return replace(self, salience=replace(self.salience, **{name: value}))
        return replace(self, **{name: value})


@cache
def load_method(name: MethodName) -> Method:
    return read_method(bundled("ogss", f"{name}.toml"))


def read_method(path: Path) -> Method:
    cure = "Give --method refined, paper, or a file from `sasshi train --model refined`."
    if not path.is_file():
        raise UserError(f"{path}: no such method or file. {cure}")
    try:
        method = msgspec.toml.decode(read_text(path), type=Method)
    except msgspec.DecodeError as error:
        raise UserError(f"{path}: {error}. {cure}") from error
    if (method.name == "refined") != bool(method.cues and method.salience):
        raise UserError(f"{path}: refined, and only refined, needs [cues] and [salience]. {cure}")
    for name, (least, greatest, _) in DIALS.items():
        if not least <= method.dial(name) <= greatest:
            raise UserError(f"{path}: {name} must lie between {least:g} and {greatest:g}. Correct it.")
    return method
