"""CSV, spreadsheets and JSON, all as a stream of rows of text."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from simulator.errors import UserError
from simulator.language.text import encoding_of
from simulator.listings.importing.records import Record, flattened, records, text

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

#: JSON and spreadsheets are held in memory whole, so they have the lower limit. A spreadsheet counts unzipped.
MOST_BYTES = 2_000_000_000
MOST_BYTES_IN_MEMORY = 500_000_000
_HEAD_BYTES = 4_000_000
_SPREADSHEET_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

Progress = Callable[[int, int], None]


class Row(NamedTuple):
    #: The line that it starts on, or its place in a JSON list.
    line: int
    cells: list[str]
    #: Why it is no home.
    problem: str | None = None
    #: Its sheet, in a workbook that has several.
    sheet: str = ""


class Sheet(NamedTuple):
    name: str
    #: Every row that is not blank, including whatever stands above the header.
    rows: Iterator[Row]
    #: Its number of cells, where that is known.
    size: int = 0


def read_sheets(path: Path, progress: Progress) -> list[Sheet]:
    """The sheets of a workbook that have anything in them. Any other file is one sheet."""
    try:
        _refuse_past(MOST_BYTES, path.stat().st_size, path)
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}. Check the path.") from error
    if head.startswith(_SPREADSHEET_MARKS):
        return _workbook(path, progress)
    if len(head) == _HEAD_BYTES:
        # Stop at a line end, so as not to split a character.
        end = max(head.rfind(b"\n"), head.rfind(b"\r"))
        head = head[: end & ~1 if b"\0" in head else end]
    if (encoding := encoding_of(head)) is None:
        raise UserError(f"{path}: not CSV, TSV, xlsx or JSON that sasshi can read. Save it as CSV in UTF-8.")
    start = head.decode(encoding, errors="replace")
    if re.match(r'\s*(?:\[\s*[{\[\]]|\{\s*["}])', start):
        rows = _json_rows(path, encoding, progress)
    else:
        rows = _delimited_rows(path, encoding, _separator(start), progress)
    return [Sheet("", (row for row in rows if row.problem or any(row.cells)))]


def _refuse_past(limit: int, size: int, path: Path) -> None:
    if size > limit:
        cure = "Split it" if limit == MOST_BYTES else "Save it as CSV"
        raise UserError(f"{path}: {size / 1e6:,.0f} MB is past the limit of {limit / 1e6:,.0f} MB. {cure}.")


def _separator(start: str) -> str:
    """The one that splits the most lines into the same number of cells."""
    lines = [line[:20_000] for line in start[:100_000].splitlines(keepends=True)]

    def regularity(separator: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in islice(csv.reader(lines, delimiter=separator), 100) if len(row) > 1)
        return max(((rows, width) for width, rows in widths.items()), default=(0, 0))

    return max("\t;|,", key=regularity)


def _delimited_rows(path: Path, encoding: str, separator: str, progress: Progress) -> Iterator[Row]:
    size = path.stat().st_size
    with path.open("rb") as data, io.TextIOWrapper(data, encoding, newline="") as file:
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
        while True:
            line = reader.line_num + 1
            try:
                yield Row(line, list(map(str.strip, next(reader))))
            except StopIteration:
                return
            except UnicodeError as error:
                raise UserError(f"{path}: the text is damaged after line {line}. Save it as UTF-8.") from error
            except csv.Error as error:
                if reader.line_num > line:
                    raise UserError(f'{path}, line {line}: a quote (") is never closed. Close or remove it.') from error
                yield Row(line, [], f"its cells cannot be told apart ({error})")
            if line % 5000 < 3:
                progress(data.tell(), size)


def _workbook(path: Path, progress: Progress) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                _refuse_past(MOST_BYTES_IN_MEMORY, sum(entry.file_size for entry in archive.infolist()), path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = [book.get_sheet_by_name(name, load_merged_cells=True) for name in book.sheet_names]
    except (CalamineError, zipfile.BadZipFile, ValueError) as error:
        raise UserError(f"{path}: not a spreadsheet that sasshi can read ({error}). Save it as CSV.") from error
    sheets = [sheet for sheet in sheets if sheet.height]
    return [
        Sheet(sheet.name, _sheet_rows(sheet, sheet.name if sheets[1:] else "", progress), sheet.height * sheet.width)
        for sheet in sheets
    ]


def _sheet_rows(sheet: "CalamineSheet", name: str, progress: Progress) -> Iterator[Row]:
    """A cell that is merged with those below it, such as a building's name beside its rooms, is in each of the rows."""
    starting: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        starting.setdefault(top, []).append((column - (sheet.start or (0, 0))[1], bottom))
    merged: dict[int, tuple[str, int]] = {}
    for index, values in enumerate(sheet.iter_rows()):
        cells = [text(value) for value in values]
        if any(cells):
            merged |= {at: (cells[at], bottom) for at, bottom in starting.get(index, ()) if 0 <= at < len(cells)}
            for column, (cell, bottom) in merged.items():
                cells[column] = cell if index <= bottom else cells[column]
            yield Row(index + 1, cells, sheet=name)
        if index % 5000 == 0:
            progress(index, sheet.height)


def _json_rows(path: Path, encoding: str, progress: Progress) -> Iterator[Row]:
    """Objects, under a header of all their keys, or else lists that are rows as they stand."""
    _refuse_past(MOST_BYTES_IN_MEMORY, path.stat().st_size, path)
    try:
        found = records(path.read_text(encoding, errors="replace").encode())
        header = list(dict.fromkeys(key for record in found for key in flattened(_decoded(record))))
        yield Row(0, header)
        for line, record in enumerate(found, 1):
            home = _decoded(record)
            if isinstance(home, list) and not header:
                yield Row(line, [text(value) for value in home])
            elif cells := flattened(home):
                yield Row(line, [text(cells.get(key)) for key in header])
            elif bytes(record).strip():
                yield Row(line, [], "it is not a whole JSON object")
            if line % 5000 == 0:
                progress(line, len(found))
    except (msgspec.DecodeError, RecursionError) as error:
        raise UserError(f"{path}: {error}. Give a JSON list with one object for each home.") from error


def _decoded(record: Record) -> object:
    """A torn line costs only its own home."""
    try:
        return msgspec.json.decode(record)
    except msgspec.DecodeError:
        return None
