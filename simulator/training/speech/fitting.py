"""A method's settings from labelled logs, and the file that holds them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from simulator.anaphora.resolver import Settings
from simulator.errors import UserError
from simulator.speech.logs.opening import OpenLog
from simulator.speech.method import Method, MethodName, Salience, load_method
from simulator.training.speech.anaphora import fit_paper, fit_refined
from simulator.training.speech.overheard import fit_signs
from simulator.training.speech.selection import fit_cues

_HEADING = "# Written by `sasshi train`. docs/ogss.md explains each setting."
_STAGES = 4


def fit(name: MethodName, logs: Sequence[OpenLog], progress: Callable[[int, int], None], *, afresh: bool) -> Method:
    """From the bundled settings, which few utterances move little; or `afresh`, from neutral ones."""
    method = load_method(name)
    progress(0, _STAGES)
    if name == "paper":
        return fit_paper(logs, replace(method, carried=0.5, medium_gate=0.6, resolver=Settings()) if afresh else method)
    # The signs are learned on the turns that the bundled cues select, even afresh. Which those are matters little.
    method = replace(method, signs=fit_signs(logs, method, near={} if afresh else method.signs))
    if afresh:
        neutral = Salience(**dict.fromkeys(Salience.__struct_fields__, 0.5) | {"same_utterance": 2.0})
        method = replace(method, carried=0.5, resolver=Settings(), salience=neutral, cues={}, cues_without_frames={})
    progress(1, _STAGES)
    cues = fit_cues(logs, method, frames=True)
    progress(2, _STAGES)
    method = replace(method, cues=cues, cues_without_frames=fit_cues(logs, method, frames=False))
    progress(3, _STAGES)
    return fit_refined(logs, method, loyal=not afresh)


def check_destination(path: Path) -> None:
    """Only an earlier fit is written over."""
    if path.exists() and not (path.is_file() and path.read_bytes().startswith(_HEADING.encode())):
        raise UserError(f"{path}: exists, and `sasshi train` did not write it. Name another --into.")


def write_method(method: Method, path: Path) -> None:
    settings: dict[str, Any] = msgspec.to_builtins(method)
    lines = [_HEADING, *(_line(key, value) for key, value in settings.items() if isinstance(value, str | float))]
    for table, values in settings.items():
        if values and isinstance(values, dict):
            lines += ["", f"[{table}]", *(_line(key, value) for key, value in values.items())]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _line(key: str, value: object) -> str:
    return f"{key} = {msgspec.json.encode(value).decode()}"
