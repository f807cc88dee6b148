"""`sasshi simulate`: many profile-driven dialogues and their report."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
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

_MOST_DIALOGUES = 100_000
# Starting a process costs about as much as this many dialogues.
_DIALOGUES_A_JOB = 20
_FAILURES_LISTED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("profiles", nargs="*", metavar="PROFILE", help="names or .toml files; all of them by default")
    parser.add_argument("--dialogues", type=_count, default=200, metavar="N", help="how many in all (default 200)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed gives the same dialogues")
    parser.add_argument("--no-inference", action="store_true", help="the agent takes only explicit conditions")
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
    outcomes: list[Outcome] = []
    folder: Path | None = arguments.transcripts
    with progress("Talking") as advance:
        for outcome in batch.run(appointments, agent, jobs):
            outcomes.append(outcome)
            if arguments.transcripts or not outcome.is_flawless:
                folder = folder or _new_folder()
                batch.save_transcript(outcome, folder)
            advance(len(outcomes), len(appointments))

    by_profile = _figures_by(outcomes, "profile")
    by_language = _figures_by(outcomes, "language")
    total = batch.Figures.of(outcomes)
    if arguments.json:
        for key, figures in by_profile.items():
            write_json({"profile": key, **asdict(figures)})
        languages = {language: asdict(figures) for language, figures in by_language.items()}
        settings = {"seed": arguments.seed, "inference": agent.inference}
        write_json({**asdict(total), "languages": languages, **settings, "transcripts": folder and str(folder)})
    else:
        _print_table([by_profile, by_language if len(by_language) > 1 else {}, {"all": total}])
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


def _figures_by(outcomes: Sequence[Outcome], key: str) -> dict[str, Figures]:
    from simulator.customers.batch import Figures

    names = sorted({getattr(outcome, key) for outcome in outcomes})
    return {name: Figures.of([outcome for outcome in outcomes if getattr(outcome, key) == name]) for name in names}


def _print_table(sections: Sequence[dict[str, Figures]]) -> None:
    from rich import box
    from rich.table import Column, Table

    headings = ("Dialogues", "Success", "Mean\nturns", "Inferred\nright", "Inferred\nwrong", "Loops", "Empty\nturns")
    columns = (Column(heading, justify="right") for heading in headings)
    table = Table(
        Column("Profile", overflow="fold"),
        *columns,
        box=box.HORIZONTALS,
        collapse_padding=True,
        pad_edge=False,
        show_edge=False,
    )
    for section in filter(None, sections):
        for name, row in section.items():
            counts = (row.inferences_right, row.inferences_wrong, row.loops, row.empty_turns)
            table.add_row(
                printable(name), str(row.dialogues), f"{row.success:.1%}", f"{row.mean_turns:.1f}", *map(str, counts)
            )
        table.add_section()
    console().print(table)


def _print_failures(outcomes: Sequence[Outcome], folder: Path | None) -> None:
    failed = [outcome for outcome in outcomes if outcome.failure]
    lines = [f"{o.profile}.{o.language}.{o.seed}: {o.failure}" for o in failed[:_FAILURES_LISTED]]
    lines += [f"… and {len(failed) - _FAILURES_LISTED} more"] * (len(failed) > _FAILURES_LISTED)
    lines += [f"Transcripts: {folder}"] * bool(folder)
    if lines:
        print("", *map(printable, lines), sep="\n")
