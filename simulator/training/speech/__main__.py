"""Fits both methods on the tuning recordings, and rewrites data/ogss/refined.toml and paper.toml."""

from typing import Any

import msgspec
from msgspec.structs import replace

from simulator.anaphora.resolver import Settings
from simulator.paths import bundled
from simulator.speech.logs.opening import open_logs
from simulator.speech.method import Method, Salience, load_method
from simulator.training.speech.anaphora import fit_paper, fit_refined
from simulator.training.speech.overheard import fit_signs
from simulator.training.speech.selection import fit_cues

_HEADING = "# Written by `python -m simulator.training.speech`, from asr_logs/tune. docs/ogss.md explains each setting."


def main() -> None:
    logs = open_logs([bundled("asr_logs", "tune")])
    # Both climbs start from the paper's settings and not from the last fit, so that a second run gives the same files.
    neutral = Salience(**dict.fromkeys(Salience.__struct_fields__, 0.5))
    cues, plain = (fit_cues(logs, frames=frames) for frames in (True, False))
    refined = Method("refined", load_method("refined").threshold, 0.5, Settings(), salience=neutral)
    refined = replace(refined, cues=cues, cues_without_frames=plain)
    _write(fit_refined(logs, replace(refined, signs=fit_signs(logs, refined))))
    _write(fit_paper(logs, replace(load_method("paper"), carried=0.5, resolver=Settings())))


def _write(method: Method) -> None:
    settings: dict[str, Any] = msgspec.to_builtins(method)
    lines = [
        _HEADING,
        *(f"{key} = {_toml(value)}" for key, value in settings.items() if isinstance(value, str | float)),
    ]
    for table, values in settings.items():
        if values and isinstance(values, dict):
            lines += ["", f"[{table}]", *(f"{key} = {_toml(value)}" for key, value in values.items())]
    path = bundled("ogss", f"{method.name}.toml")
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    print(f"Wrote {path}")


def _toml(value: object) -> str:
    return msgspec.json.encode(value).decode()


if __name__ == "__main__":
    main()
