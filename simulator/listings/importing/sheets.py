"""One table out of a file: its header, and the rows under it on every sheet that has that header."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from simulator.listings.importing.columns import COSTS, ROWS_ABOVE_HEADER, find_header
from simulator.listings.importing.tables import Row, Sheet
from simulator.listings.importing.vocabulary import header_words, roles_named


class Table(NamedTuple):
    header: Row
    rows: Iterator[Row]
    #: The names of the sheets that were not read.
    left_out: Sequence[str] = ()


def one_table(sheets: Sequence[Sheet]) -> Table | None:
    """The header is that of the largest sheet that names a rent or a price. None for a file with nothing in it."""
    tables = [(sheet, table) for sheet in sheets if (table := _table(sheet))]
    if not tables:
        return None
    header = max(tables, key=lambda it: (_names_a_cost(it[1].header), it[0].size))[1].header
    names = _names(header)
    parts, left_out = [], []
    for sheet, table in tables:
        own = _names(table.header)
        if table.header is header or own == names:
            parts.append(table.rows)
        elif sorted(filter(None, own)) == sorted(set(filter(None, names))):
            parts.append(_rearranged(table.rows, [own.index(name) if name else None for name in names]))
        else:
            left_out.append(sheet.name)
    return Table(header, chain(*parts), left_out)


def _table(sheet: Sheet) -> Table | None:
    if not (head := list(islice(sheet.rows, ROWS_ABOVE_HEADER))):
        return None
    start = find_header(head)
    return Table(head[start], chain(head[start + 1 :], sheet.rows))


def _names(header: Row) -> list[str]:
    return [header_words(cell) for cell in header.cells]


def _names_a_cost(header: Row) -> bool:
    return any(role in COSTS for cell in header.cells[:200] for role in roles_named(cell)[0])


def _rearranged(rows: Iterator[Row], sources: Sequence[int | None]) -> Iterator[Row]:
    return (row._replace(cells=["" if at is None else row.cells[at] for at in sources]) for row in rows)
