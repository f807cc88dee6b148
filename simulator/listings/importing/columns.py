"""Finding the header, and what each column is: from `--map`, else from its name, else from the look of its cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from simulator.domain.fields import fields
from simulator.errors import UserError
from simulator.language.text import fold
from simulator.listings.homes import feature_positions
from simulator.listings.importing.cells import CellReader, is_blank
from simulator.listings.importing.tables import Row
from simulator.listings.importing.vocabulary import (
    features_named,
    header_unit,
    header_words,
    is_about_something_else,
    pattern,
    roles_named,
    vocabulary,
)
from simulator.listings.importing.whereabouts import PREFECTURE

COSTS = ("rent", "price", "cost")
#: Several columns may have these roles; the others go to one column each.
_REPEATABLE = ("area", "address", "nearest_station", "railway_line", "station_walk", "amenities", "status", "contact")
#: A floor area that holds only for homes that are not houses.
FLAT_AREA = "flat_area"
_WHOLE_BUILDING = ("延床面積", "延べ床面積", "建物面積")
_CLEARLY_MORE, _FAR_MORE = 1.25, 4
ROWS_ABOVE_HEADER = 30
_MOST_COLUMNS = 2000
_BETWEEN_PARTS = re.compile(r"\s*[/／\n]\s*")
_NUMERIC = r"\d|[〇一二三四五六七八九十]"
#: What most of a column's cells must hold for its header to be believed.
_EXPECTED = {
    **dict.fromkeys(
        (*COSTS, "floor_area", "station_walk", "latitude", "longitude"),
        r"^\D{0,20}\d|^[一二三四五六七八九十百千万億]+円",
    ),
    **dict.fromkeys(
        ("area", "nearest_station", "railway_line", "amenities"),
        r"^(?![\d.,\s]+(?:m2?|sq.*|ft2|平米|坪|分|min\w*)?$|[徒停]?歩 ?\d|バス ?\d|(?:住宅|商業|工業)地$)",
    ),
    "floor": r"^(?!(?:地下\d+)?(?:地上)?\d+階建)",
    "storeys": rf"{_NUMERIC}|平屋",
    "tenure": r"rent|\blet|sale|sell|buy|賃貸|売|購入|中古",
    "available_date": r"^(?!\d{1,4}(?:\.\d+)?$|true|false|yes|no$|[yntf○×]$)",
    "status": r"^(?:[01]$|\D)",
    "link": r"^(?:https?://|www\.|/)",
    "contact": r"^(?!(?:\d{1,4}|true|false|yes|no)$)",
}
#: Cells that say what they are, whatever their header.
_UNMISTAKABLE = {
    "floor_plan": r"^(?:[1-9](?:s?l?d?k|r)|ワンルーム)(?![a-z])",
    "floor_area": r"^(?:\w+/)?[\d.,]+ ?(?:m2|平米|sq\.? ?(?:ft|m))",
    "nearest_station": r"駅.*歩\d+分",
    "station_walk": r"^(?:[徒停]?歩|バス) ?\d+分",
    "address": rf"(?:^|分)(?:{PREFECTURE})\S+[区市町村]",
    "building_age": r"^新築$|築\d+年(?:\)|$)",
    "storeys": r"\d階建$",
    "floor": r"^b?\d+階(?!建)",
}


@dataclass
class Column:
    index: int
    header: str
    #: Its first cells that are not blank.
    sample: list[str] = field(repr=False)
    #: A name from listing_words.toml, or a feature as `field=value`. None for a column that is not used.
    role: str | None = None
    #: What bare numbers are in, as the header or `--map` says it.
    unit: str = ""
    mapped: bool = False
    #: How its role was decided, where a person should check it.
    note: str = ""
    unread: int = 0
    unread_example: str = ""
    #: Which part of its cells it is, where they hold several things, as under 賃料/管理費.
    part: int | None = None

    def cells(self, whole: Sequence[str]) -> Sequence[str]:
        if (part := self.part) is None:
            return whole
        return ["".join(_BETWEEN_PARTS.split(cell)[part : part + 1]) for cell in whole]

    def mostly(self, expression: str, share: float = 0.5) -> bool:
        cells = self.sample[:100]
        return sum(bool(re.search(expression, fold(cell[:300]))) for cell in cells) >= share * len(cells)

    def option(self, role: str, unit: str = "") -> str:
        """The option that would give it this role, ready to paste into a shell."""
        value = f"{self.header}={role}{':' if unit else ''}{unit}"
        return f"--map {value}" if re.fullmatch(r"[\w=:.-]+", value) else f'--map "{value}"'


def find_header(rows: Sequence[Row]) -> int:
    """The row that names the most columns, or else the first that is as full as any."""

    def fitness(index: int) -> tuple[int, int]:
        cells = [cell for cell in rows[index].cells[:_MOST_COLUMNS] if cell]
        names = [cell for cell in cells if not re.match(r"\W?\d", cell) and roles_named(cell)[1]]
        return (len(names) if len(names) > 1 and len(cells) * 2 >= fullest else 0), len(cells)

    fullest = max(sum(map(bool, row.cells)) for row in rows[:ROWS_ABOVE_HEADER])
    return max(range(min(len(rows), ROWS_ABOVE_HEADER)), key=fitness)


def place_columns(header: Sequence[str], sample: Sequence[Row], maps: Sequence[str]) -> list[Column]:
    if len(header) > _MOST_COLUMNS:
        raise UserError(
            f"{len(header):,} columns is past the limit of {_MOST_COLUMNS:,}. Remove those that are not needed"
        )
    columns = []
    for index, name in enumerate(header):
        cells = [row.cells[index] for row in sample if index < len(row.cells) and not is_blank(row.cells[index])]
        name = " ".join(name.split()) or f"column{index + 1}"
        column = Column(index, name, cells, unit=header_unit(name))
        columns += [column] if any(option.startswith(f"{name}=") for option in maps) else _parts(column)
    for option in maps:
        _map(option, columns)
    named = [(column, *roles_named(column.header)) for column in columns if not column.mapped]
    # Plain names choose first, so that `fee` is the rent only where no column is called the rent.
    for column, roles, exact in sorted(named, key=lambda it: (not it[2], it[0].header.count("."), len(it[1]))):
        _by_name(column, roles, exact, columns)
    for column in columns:
        if not (column.role or column.mapped) and column.sample:
            _by_cells(column, columns)
    return columns


def with_role(columns: Sequence[Column], *roles: str) -> list[Column]:
    return [column for column in columns if column.role in roles]


def _parts(column: Column) -> list[Column]:
    """A column for each thing that the header names, if the cells come in parts too."""
    names = [name.strip() for name in re.split("[/／・]", column.header)]
    known = sum(roles_named(name)[1] for name in names)
    if known < 2 or not column.sample or not column.mostly(_BETWEEN_PARTS.pattern):
        return [column]
    parts = [Column(column.index, name, [], unit=header_unit(name), part=part) for part, name in enumerate(names)]
    for part in parts:
        part.sample = [cell for cell in part.cells(column.sample) if not is_blank(cell)]
    # Directions such as 山手線/渋谷駅 歩5分 are read whole.
    return [column] if any("nearest_station" in roles_named(name)[0] for name in names) else parts


def _map(option: str, columns: Sequence[Column]) -> None:
    name, target = option.partition("=")[::2]
    # A header may hold an equals sign too.
    for column in columns:
        if option.startswith(f"{column.header}="):
            name, target = column.header, option[len(column.header) + 1 :]
    chosen = [column for column in columns if column.header == name]
    chosen = chosen or [column for column in columns if header_words(column.header) == header_words(name)]
    if not target:
        raise UserError(f"--map {option} names no field. Write --map COLUMN=FIELD, or COLUMN=FIELD:UNIT")
    if not chosen:
        raise UserError(f"no column is called {name!r}. The columns are {', '.join(c.header for c in columns[:60])}")
    role, _, unit = target.strip().partition(":")
    features = [
        feature for feature in feature_positions() if role.replace(".", "=") in (feature, feature.split("=")[1])
    ]
    if f"{role}={unit}" in feature_positions():
        role, unit = f"{role}={unit}", ""
    elif role not in vocabulary().columns and role != "ignore":
        is_list = role in fields() and fields()[role].kind == "feature"
        known = features or ["amenities"] * is_list or roles_named(role)[0]
        if not known:
            roles = ", ".join(vocabulary().columns)
            raise UserError(f"--map {option}: {role!r} is no field. Use {roles}, a feature such as pets, or ignore")
        role = known[0]
    column = chosen[0]
    column.role, column.unit, column.mapped = None if role == "ignore" else role, unit or column.unit, True


def _is_free(role: str, columns: Sequence[Column]) -> bool:
    rivals = with_role(columns, role)
    if role in COSTS and any(rival.mapped for rival in with_role(columns, *COSTS)):
        return not rivals and role != "cost"
    return role in _REPEATABLE or not rivals


def _by_name(column: Column, roles: Sequence[str], exact: bool, columns: Sequence[Column]) -> None:
    if with_role(columns, "cost") and len(roles) > 1:
        roles = [role for role in roles if role != "rent"]
    if re.search(r"m2|sq|ft2|sf|坪|平米", column.unit):
        roles = [role for role in roles if role == "floor_area"]  # and not a price for each square foot
    if "floors" in header_words(column.header) and not column.mostly(r"^(?:b?\d+(?:階$|f$|st|nd|rd|th)|ground)"):
        roles = sorted(roles, key=lambda role: role != "storeys")
    fitting = [role for role in roles if column.mostly(_EXPECTED.get(role, ""))]
    free = [role for role in fitting if _is_free(role, columns)]
    flags = {} if is_about_something_else(column.header) else features_named(header_words(column.header))
    yes_or_no = column.mostly(f"^(?:{pattern(vocabulary().yes).pattern}|{pattern(vocabulary().no).pattern})$")
    if len(flags) == 1 and not (free and exact) and (yes_or_no or len(header_words(column.header).split()) <= 2):
        column.role = next(iter(flags)) if yes_or_no or column.mostly(r"[^\d.,]", 0.8) else None
    elif free:
        column.role = free[0]
        if not exact:
            column.note = f"by a near miss of its name; if that is wrong, give {column.option('ignore')}"
        elif len(free) > 1 and "amenities" not in free:
            column.note = f"it could also be {free[1]}; if so, give {column.option(free[1])}"
    elif fitting:
        rival = with_role(columns, fitting[0]) or with_role(columns, *COSTS)
        _contest(column, rival[0], fitting[0], exact and len(roles) == 1)


def _contest(column: Column, holder: Column, role: str, plainly_named: bool) -> None:
    """Of two columns for one field, the first keeps it unless the other has clearly more cells that can be read."""
    winner, loser = holder, column
    if holder.role == role and not holder.mapped and (plainly_named or role not in COSTS):
        if role == "floor_area" and header_words(column.header).startswith(_WHOLE_BUILDING) and column.sample:
            # Japan's land ministry gives a flat's size under 面積, but for a house that is the size of its land.
            column.role, holder.role, holder.note = role, FLAT_AREA, f"used for flats that have no {column.header}"
            return
        if _readable(column, role) > _readable(holder, role) * (_CLEARLY_MORE if plainly_named else _FAR_MORE):
            winner, loser = column, holder
            winner.role, loser.role = role, None
    loser.note = f"{winner.header} was taken instead; to use this one, give {loser.option(role)}"


def _readable(column: Column, role: str) -> float:
    """About how many of its first cells give something."""
    cells, read = column.sample[:100], getattr(CellReader("", date.today()), role, bool)
    return sum(bool(read(cell)) for cell in cells) * len(column.sample) / max(len(cells), 1)


def _by_cells(column: Column, columns: Sequence[Column]) -> None:
    for role, look in _UNMISTAKABLE.items():
        spare = role == "nearest_station" or not with_role(columns, role)
        if (
            spare
            and column.mostly(look, 0.8)
            and not is_about_something_else(column.header)
            and not re.search("land|lot|balcon|土地|敷地|バルコニー", fold(column.header))
        ):
            column.role, column.note = role, f"by its cells; if that is wrong, give {column.option('ignore')}"
            return
