"""`sasshi simulate`: many profile-driven dialogues and their report."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from simulator.cli.options import add_engine_options
from simulator.cli.output import console, progress, write_json
from simulator.errors import UserError
from simulator.language.text import printable

if TYPE_CHECKING:
    from simulator.customers.batch import Figures
    from simulator.customers.episode import Outcome
    from simulator.customers.profile import Profile

    _Row = tuple[Figures, Figures | None]

_MOST_DIALOGUES = 100_000
# Starting a process costs about as much as this many dialogues.
_DIALOGUES_A_JOB = 20
_FAILURES_LISTED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("profiles", nargs="*", metavar="PROFILE", help="names or .toml files; all of them by default")
    parser.add_argument("--dialogues", type=_count, default=200, metavar="N", help="how many in all (default 200)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed gives the same dialogues")
    inference = parser.add_mutually_exclusive_group()
    inference.add_argument("--no-inference", action="store_true", help="the agent takes only explicit conditions")
    inference.add_argument("--compare", action="store_true", help="hold each dialogue with inference and without")
    add_engine_options(parser)
    parser.add_argument("--jobs", type=_count, metavar="N", help="how many processes; by default, one for each core")
    parser.add_argument("--transcripts", type=Path, metavar="DIR", help="save every transcript, not only the failed")
    parser.add_argument("--json", action="store_true", help="write a JSON line for each profile, then the totals")


def run(arguments: argparse.Namespace) -> int:
    from simulator.customers import batch
    from simulator.understanding.models.loading import read_manifest

    agent = batch.Agent(arguments.model or "neural", arguments.listings, not arguments.no_inference)
    read_manifest(agent.model)
    profiles = _profiles(arguments)
    if arguments.transcripts:
        arguments.transcripts.mkdir(parents=True, exist_ok=True)
    appointments = batch.schedule(profiles, arguments.language, arguments.dialogues, arguments.seed)
    jobs = arguments.jobs or min(os.cpu_count() or 1, len(appointments) // _DIALOGUES_A_JOB)
    agents = [agent, replace(agent, inference=False)] if arguments.compare else [agent]
    runs: list[list[Outcome]] = [[] for _ in agents]
    folder: Path | None = arguments.transcripts
    with progress("Talking") as advance:
        for each, outcomes in zip(agents, runs, strict=True):
            for outcome in batch.run(appointments, each, jobs):
                outcomes.append(outcome)
                if arguments.transcripts or not outcome.is_flawless:
                    folder = folder or _new_folder()
                    batch.save_transcript(outcome, folder if each is agent else folder / "no-inference")
                advance(sum(map(len, runs)), len(appointments) * len(agents))

    outcomes, baseline = runs[0], runs[1] if arguments.compare else []
    if arguments.json:
        settings = {"seed": arguments.seed, "inference": agent.inference, "transcripts": folder and str(folder)}
        _write_report(outcomes, baseline, settings)
    else:
        _print_table(outcomes, baseline)
        _print_failures(outcomes, folder)
    return 0


def _count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= _MOST_DIALOGUES):
        raise argparse.ArgumentTypeError(f"give a whole number from 1 to {_MOST_DIALOGUES}")
    return int(text)


def _profiles(arguments: argparse.Namespace) -> list[Profile]:
    """One that cannot take part is an error where it was asked for by name, and is otherwise left out."""
    from simulator.customers.batch import obstacle
    from simulator.customers.profile import all_profiles, load_profile
    from simulator.listings.database import open_listings

    profiles = [load_profile(name) for name in dict.fromkeys(arguments.profiles)] or all_profiles()
    listings, usable = open_listings(arguments.listings), []
    for profile in profiles:
        reason = obstacle(profile, listings)
        if reason and arguments.profiles:
            raise UserError(f"{profile.key}: {reason}. Change the need, or give other --listings.")
        if not arguments.profiles and arguments.language not in (None, *profile.languages):
            reason = "it is not written in that language"
        if reason:
            print(printable(f"Leaving out {profile.key}: {reason}."), file=sys.stderr)
        else:
            usable.append(profile)
    listings.close()
    if not usable:
        raise UserError("No profile suits these listings. Write one for them: see docs/profiles.md.")
    return usable


def _new_folder() -> Path:
    from simulator.paths import private_folder

    return Path(tempfile.mkdtemp(prefix=f"{datetime.now():%Y%m%d-%H%M%S}-", dir=private_folder("simulations")))


def _rows(outcomes: Sequence[Outcome], baseline: Sequence[Outcome], key: str | None = None) -> dict[str, _Row]:
    """The figures for each value of the key, or for all. The baseline is the same dialogues without inference."""
    from simulator.customers.batch import Figures

    def name(outcome: Outcome) -> str:
        return getattr(outcome, key) if key else "all"

    def figures(among: Sequence[Outcome], wanted: str) -> Figures:
        return Figures.of([outcome for outcome in among if name(outcome) == wanted])

    names = sorted(set(map(name, outcomes)))
    return {n: (figures(outcomes, n), figures(baseline, n) if baseline else None) for n in names}


def _write_report(outcomes: Sequence[Outcome], baseline: Sequence[Outcome], settings: dict[str, object]) -> None:
    def keys(row: _Row) -> dict[str, object]:
        own, without = row
        compared = {"no_inference": asdict(without), "turns_saved": own.turns_saved(without)} if without else {}
        return asdict(own) | compared

    for name, row in _rows(outcomes, baseline, "profile").items():
        write_json({"profile": name, **keys(row)})
    languages = {language: keys(row) for language, row in _rows(outcomes, baseline, "language").items()}
    write_json({**keys(_rows(outcomes, baseline)["all"]), "languages": languages, **settings})


def _cells(own: Figures, without: Figures | None) -> dict[str, str]:
    cells = {
        "Dialogues": str(own.dialogues),
        "Success": f"{own.success:.1%}",
        "Mean\nturns": f"{own.mean_turns:.1f}",
        "Inferred\nwrong": "" if own.wrong_share is None else f"{own.wrong_share:.1%}",
    }
    if without:
        compared = {"Success\nwithout": f"{without.success:.1%}", "Turns\nwithout": f"{without.mean_turns:.1f}"}
        return cells | compared | {"Turns\nsaved": f"{own.turns_saved(without):.0%}"}
    return cells | {"Unserved": str(own.unserved), "Loops": str(own.loops), "Empty\nturns": str(own.empty_turns)}


def _print_table(outcomes: Sequence[Outcome], baseline: Sequence[Outcome]) -> None:
    from rich import box
    from rich.table import Column, Table

    profiles, languages, total = (_rows(outcomes, baseline, key) for key in ("profile", "language", None))
    table = Table(
        Column("Profile", overflow="fold"),
        *(Column(heading, justify="right") for heading in _cells(*total["all"])),
        box=box.HORIZONTALS,
        collapse_padding=True,
        pad_edge=False,
        show_edge=False,
    )
    for section in (profiles, *[languages] * (len(languages) > 1), total):
        for name, row in section.items():
            table.add_row(printable(name), *_cells(*row).values())
        table.add_section()
    console().print(table)


def _print_failures(outcomes: Sequence[Outcome], folder: Path | None) -> None:
    failed = [outcome for outcome in outcomes if outcome.failure]
    lines = [f"{o.profile}.{o.language}.{o.seed}: {o.failure}" for o in failed[:_FAILURES_LISTED]]
    lines += [f"… and {len(failed) - _FAILURES_LISTED} more"] * (len(failed) > _FAILURES_LISTED)
    lines += [f"Transcripts: {folder}"] * bool(folder)
    if lines:
        print("", *map(printable, lines), sep="\n")
