"""The import, from a file to a database and a report."""

import gc
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from itertools import chain, islice
from pathlib import Path

import jaconv
import msgspec

from simulator.domain.places import Place
from simulator.errors import UserError
from simulator.language.text import JAPANESE
from simulator.language.tokens import tokenize
from simulator.listings.importing import terms
from simulator.listings.importing.batches import BatchReader
from simulator.listings.importing.cells import CellReader
from simulator.listings.importing.columns import Column, place_columns, with_role
from simulator.listings.importing.sheets import one_table
from simulator.listings.importing.tables import Progress, Row, read_sheets
from simulator.listings.storage import ForeignFileError, Header, open_file
from simulator.listings.writer import Writer, writing

MOST_ROWS = 3_000_000
#: Places past this many, those with the fewest homes, are shown but not recognised in conversation.
MOST_PLACES = 10_000
_SAMPLE_ROWS = 1000
#: Larger batches outgrow the processor's cache, and are slower.
_BATCH_ROWS = 8_000
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum|average|合計|総計|小計|平均", re.IGNORECASE)


@dataclass
class Report:
    columns: list[Column]
    currency: str
    area_unit: str = "m2"
    imported: int = 0
    #: Rows that repeat an earlier one in every cell.
    duplicates: int = 0
    #: Homes that are marked as sold, let or withdrawn.
    off_market: int = 0
    #: The other rows that were left out, each with its problem.
    skipped: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def import_listings(
    source: Path,
    into: Path,
    *,
    maps: Sequence[str] = (),
    currency: str | None = None,
    tenure: terms.Tenure | None = None,
    progress: Progress = lambda done, total: None,
) -> Report:
    """Replaces the database `into` with the homes in `source`. Each of `maps` is `COLUMN=FIELD[:UNIT]`."""
    into = _destination(into)
    table = one_table(read_sheets(source, progress))
    sample = list(islice(table.rows, _SAMPLE_ROWS)) if table else []
    if not table or not sample:
        raise UserError(f"{source}: there are no homes in it. It needs a header, and a row for each home.")
    header, rows, left_out = table
    try:
        columns = place_columns(header.cells, sample, maps)
        terms.require_cost(columns)
        terms.refuse_nightly_prices(columns)
        notes = [f"The sheet {name!r} was left out, because its columns are different." for name in left_out]
        report = Report(columns, terms.settle_currency(columns, currency, notes), notes=notes)
        reader = CellReader(report.currency, date.today())
        batches = BatchReader(columns, reader, terms.settle_tenure(columns, tenure, reader))
    except UserError as error:
        raise UserError(f"{source}{f', line {header.line}' if header.line else ''}: {error}.") from error
    report.area_unit = area_unit = terms.area_unit(columns, report.currency)

    homes = _distinct_homes(chain(sample, rows), header, report, source)
    with _without_collection(), writing(into) as writer:
        while chunk := list(islice(homes, _BATCH_ROWS)):
            batch, skipped, off_market = batches.read(chunk)
            writer.add(batch)
            report.skipped += skipped
            report.off_market += off_market
        report.imported = writer.size
        report.skipped.sort(key=lambda row: (row.sheet, row.line))
        if not report.imported and report.off_market:
            cure = " ".join(column.option("ignore") for column in with_role(columns, "status")) or "--map COLUMN=ignore"
            raise UserError(
                f"{source}: every home is off the market, so {into} is unchanged. To keep them, give {cure}."
            )
        if not report.imported:
            why = "".join(f" Line {line}: {reason}." for line, _, reason, _ in report.skipped[:1])
            raise UserError(f"{source}: no row could be read as a home, so {into} is unchanged.{why}")
        places = _described(batches.whereabouts.places(), writer)
        writer.finish(Header(report.currency, area_unit, places, first_day=reader.today))
    return report


@contextmanager
def _without_collection() -> Iterator[None]:
    """Rows form no cycles, and looking for some among millions of cells would take a good part of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _destination(path: Path) -> Path:
    if not path.parent.is_dir():
        raise UserError(f"{path.parent}: there is no such folder. Make it, or choose another --into.")
    if path.exists():
        try:
            open_file(path)[0].close()
        except ForeignFileError as error:
            raise UserError(
                f"{path}: not a sasshi database, so it will not be overwritten. Choose another --into."
            ) from error
    return path.resolve()


def _distinct_homes(rows: Iterable[Row], header: Row, report: Report, source: Path) -> Iterator[Row]:
    """The rows that fit the header and are new, each with exactly the header's cells. The rest are reported."""
    width = len(header.cells)
    named = max(index for index, name in enumerate(header.cells, 1) if name)
    seen: set[int] = set()
    for count, row in enumerate(rows):
        if count >= MOST_ROWS:
            raise UserError(f"{source}: past the limit of {MOST_ROWS:,} rows. Split it.")
        cells, problem = row.cells, row.problem
        if not problem and len(cells) != width:
            if len(cells) < named or any(cells[width:]):
                problem = f"it has {len(cells)} cell{'s' * (len(cells) > 1)}, and the header has {named}"
            cells[:] = [*cells, *[""] * width][:width]
        if not problem and (cells == header.cells or _TOTAL.fullmatch(cells[0])):
            problem = "it repeats the header" if cells == header.cells else "it is a total"
        if problem:
            report.skipped.append(row._replace(cells=[], problem=problem))
        elif (fingerprint := hash(tuple(cells))) in seen:
            report.duplicates += 1
        else:
            seen.add(fingerprint)
            yield row


def _described(places: Sequence[Place], writer: Writer) -> tuple[Place, ...]:
    """Each place with the middle of its homes for coordinates, and its name in Latin letters to be found by."""
    centres = writer.centres()
    ranked = sorted(
        places, key=lambda place: -centres.get((place.kind, place.ja), (0,))[0] - 1e9 * (place.en != place.ja)
    )
    described = []
    for place in ranked[:MOST_PLACES]:
        if place.en == place.ja:
            _, latitude, longitude = centres.get((place.kind, place.ja), (0, None, None))
            aliases = (*place.aliases, *filter(None, map(_romanised, (place.ja, *place.aliases))))
            place = msgspec.structs.replace(place, aliases=aliases, latitude=latitude, longitude=longitude)
        described.append(place)
    return tuple(described)


def _romanised(name: str) -> str | None:
    """A dictionary's reading, which is good enough to find a place by but not always right enough to show."""
    if not JAPANESE.search(name):
        return None
    reading = "".join(
        token.pronunciation or token.text for token in tokenize(re.sub(r"^JR|(?<=..)[区市府県線]$", "", name))
    )
    romaji: str = jaconv.kana2alphabet(jaconv.kata2hira(reading.replace("ー", "")))
    return romaji if romaji.isascii() else None
