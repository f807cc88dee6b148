"""`sasshi listings`: import your own homes, and look through a database."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from simulator.cli.output import console, progress, write_json
from simulator.errors import UserError
from simulator.language.text import printable

if TYPE_CHECKING:
    from simulator.domain.market import Market
    from simulator.listings.homes import Home
    from simulator.listings.importing.columns import Column
    from simulator.listings.importing.importer import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="import|search")
    importer = actions.add_parser("import", help="make a database from a CSV, TSV, xlsx or JSON file")
    importer.add_argument("file", type=Path, metavar="FILE")
    importer.add_argument("--into", type=Path, required=True, metavar="DB", help="the database to make or replace")
    importer.add_argument(
        "--map",
        action="append",
        default=[],
        metavar="COLUMN=FIELD[:UNIT]",
        help="say what a column is, as in Value=rent:man, Size=floor_area:sqft or Notes=ignore; may be repeated",
    )
    importer.add_argument("--currency", metavar="CODE", help="the currency of amounts that name none, such as USD")
    importer.add_argument("--tenure", choices=("rent", "buy"), help="whether the homes are to rent or for sale")
    search = actions.add_parser("search", help="list the homes in a database, best first")
    search.add_argument("--listings", type=Path, metavar="DB", help="your database (default: the fictional homes)")
    search.add_argument("--limit", type=int, metavar="N", help="how many (default: 20, or all with --json)")
    for action in (importer, search):
        action.add_argument("--json", action="store_true", help="write JSON Lines")


def run(arguments: argparse.Namespace) -> int:
    (_import if arguments.action == "import" else _search)(arguments)
    return 0


def _import(arguments: argparse.Namespace) -> None:
    from simulator.listings.importing.importer import import_listings

    with progress("Importing") as advance:
        report = import_listings(
            arguments.file,
            arguments.into,
            maps=arguments.map,
            currency=arguments.currency,
            tenure=arguments.tenure,
            progress=advance,
        )
    if arguments.json:
        _write_report(report)
    else:
        _show_report(report, arguments.into)


def _write_report(report: Report) -> None:
    for column in report.columns:
        found = {"field": column.role, "unit": column.unit or None, "note": _remark(column) or None}
        write_json({"column": column.header, **found, "unread": column.unread})
    for row in report.skipped:
        write_json({"line": row.line, "reason": row.problem} | ({"sheet": row.sheet} if row.sheet else {}))
    counts = {"imported": report.imported, "duplicates": report.duplicates, "skipped": len(report.skipped)}
    counts["off_market"] = report.off_market
    write_json({**counts, "currency": report.currency, "area_unit": report.area_unit, "notes": report.notes})


def _show_report(report: Report, into: Path) -> None:
    from rich.table import Table
    from rich.text import Text

    table = Table("Column", "Read as", "Remarks", box=None, pad_edge=False)
    for column in report.columns:
        role = f"{column.role} ({column.unit})" if column.role and column.unit else column.role or "not used"
        cells = (column.header, role, _remark(column))
        table.add_row(*(Text(printable(cell)) for cell in cells), style=None if column.role else "dim")
    say = console().print
    say(table, "")
    for row in report.skipped[:200]:
        where = f"line {row.line} of {row.sheet}" if row.sheet else f"line {row.line}"
        say(printable(f"Skipped {where}: {row.problem}"), style="yellow", soft_wrap=True)
    if len(report.skipped) > 200:
        say(f"…and {len(report.skipped) - 200:,} more, which --json lists.", style="yellow")
    for note in report.notes:
        say(printable(note), style="yellow")
    if any(not column.role and not column.mapped for column in report.columns):
        say("To use another column, give --map COLUMN=FIELD[:UNIT].", style="dim")
    counts = f"Exact duplicates: {report.duplicates:,}. Skipped: {len(report.skipped):,}."
    counts += f" Off the market, and left out: {report.off_market:,}." if report.off_market else ""
    say(f"Homes imported: {report.imported:,}, in {report.currency}. {counts}", style="bold")
    say(printable(f"Talk about them with: sasshi --listings {into}"), soft_wrap=True)


def _remark(column: Column) -> str:
    unread = f"unreadable cells left unknown: {column.unread:,}, such as {column.unread_example!r}"
    return "; ".join(filter(None, (column.note, unread if column.unread else "")))


def _search(arguments: argparse.Namespace) -> None:
    from simulator.listings.database import open_listings

    if arguments.limit is not None and arguments.limit < 0:
        raise UserError(f"--limit {arguments.limit} is negative. Give the number of homes to list.")
    listings = open_listings(arguments.listings)
    limit = arguments.limit if arguments.limit is not None else listings.size if arguments.json else 20
    if arguments.json:
        for home in listings.best(limit):
            write_json(home.as_json())
        return
    from rich.table import Table
    from rich.text import Text

    table = Table("Home", "Area", "Station", "Plan", "Size", "Cost", box=None, pad_edge=False)
    for home in listings.best(limit):
        table.add_row(*map(Text, _cells(home, listings.market)))
    homes = "fictional homes" if listings.market.fictional else "homes"
    console().print(table, f"\n{table.row_count:,} of {listings.size:,} {homes}")


def _cells(home: Home, market: Market) -> list[str]:
    from simulator.language.quantities import SQUARE_FOOT

    station = home.access[0].station.en if home.access else ""
    size, cost = home.floor_area, home.rent or home.price
    return [
        home.name or f"No. {home.id}",
        home.area.en if home.area else "",
        station if home.station_walk is None else f"{station} {home.station_walk} min".strip(),
        home.layout or ("" if home.floor_plan is None else f"{home.floor_plan:g} bed"),
        "" if not size else f"{size / SQUARE_FOOT:,.0f} sq ft" if market.area_unit == "sqft" else f"{size:g} m²",
        f"{cost:,.0f} {market.currency}{'/month' if home.rent else ''}" if cost else "not stated",
    ]
