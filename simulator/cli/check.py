"""`sasshi check`: plays scenarios, and shows which of them fail."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from simulator.cli.options import add_engine_options
from simulator.cli.output import console, progress, write_json
from simulator.errors import UserError
from simulator.language.text import printable

if TYPE_CHECKING:
    from simulator.scenarios.playing import Result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="scenarios as JSON Lines (default: the bundled ones)"
    )
    add_engine_options(parser, language="play only the scenarios in this language")
    parser.add_argument(
        "--json", action="store_true", help="write a JSON line for each scenario, then one with the totals"
    )


def run(arguments: argparse.Namespace) -> int:
    from simulator.listings.database import open_listings
    from simulator.scenarios.files import bundled_files, read_scenarios
    from simulator.scenarios.playing import play
    from simulator.understanding.models.loading import load_model

    read = [scenario for path in arguments.files or bundled_files() for scenario in read_scenarios(path)]
    if not (scenarios := [scenario for scenario in read if arguments.language in (None, scenario.language)]):
        raise UserError(f"No scenario has the language {arguments.language}. Leave --language out.")
    model, listings, results = load_model(arguments.model or "neural"), open_listings(arguments.listings), []
    with progress("Playing scenarios") as report:
        for scenario in scenarios:
            results.append(play(scenario, model, listings))
            report(len(results), len(scenarios))
            if arguments.json:
                write_json(_as_json(results[-1]))
    passed, false_closes = (
        sum(not result.failed for result in results),
        sum(result.is_false_close for result in results),
    )
    if arguments.json:
        write_json({"scenarios": len(results), "passed": passed, "false_closes": false_closes})
    else:
        _show_failures(results)
        _show_table(results)
        print(
            f"{passed} of {len(results)} passed ({passed / len(results):.0%}). Homes chosen that should not have been: {false_closes}."
        )
    return int(passed < len(results))


def _as_json(result: Result) -> dict[str, object]:
    scenario = result.scenario
    return {
        "id": scenario.id,
        "language": scenario.language,
        "kind": scenario.kind,
        "passed": not result.failed,
        "failed": msgspec.to_builtins(result.failed),
        "turns": [{"customer": turn.customer, "reply": turn.reply} for turn in result.turns],
    }


def _show_failures(results: Sequence[Result]) -> None:
    out = console()
    for result in (result for result in results if result.failed):
        checks = ", ".join(msgspec.json.encode(check).decode() for check in result.failed)
        out.print(printable(f"{result.scenario.id} fails {checks}"), style="bold red")
        for turn in result.turns:
            out.print(f"  > {turn.customer}", style="bold")
            out.print("\n".join(f"    {line}" for line in turn.reply.split("\n")), soft_wrap=True)
        out.print()


def _show_table(results: Sequence[Result]) -> None:
    from rich.table import Table
    from rich.text import Text

    played = Counter((result.scenario.kind, result.scenario.language) for result in results)
    passed = Counter((result.scenario.kind, result.scenario.language) for result in results if not result.failed)
    languages = sorted({language for _, language in played})
    table = Table("kind", *languages, box=None, header_style="dim", padding=(0, 3, 0, 0))
    for kind in dict.fromkeys(kind for kind, _ in played):
        keys = [(kind, language) for language in languages]
        cells = (
            Text(f"{passed[key]}/{played[key]}" if played[key] else "", "red" if passed[key] < played[key] else "")
            for key in keys
        )
        table.add_row(Text(printable(kind)), *cells)
    console().print(table)
