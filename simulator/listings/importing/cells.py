"""What one cell says about a home. Amounts, areas, layouts and dates are read by the code that reads customers."""

import re
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from simulator.domain.market import same_currency
from simulator.language.dates import read_date
from simulator.language.quantities import Quantity, Unit, layouts
from simulator.language.text import fold, printable
from simulator.listings.importing.amenities import LAND, listed_features
from simulator.listings.importing.amounts import LONGEST_VALUE, PLAIN_NUMBER, amounts, respelt, sums_of_money, ungrouped
from simulator.listings.importing.vocabulary import pattern, vocabulary
from simulator.listings.storage import layout_rank

#: Columns of the database, and features as `field=value`. A reader gives None for a cell that it cannot read.
Facts = dict[str, float | str | bool]
#: A fact that keeps the row out, and says why.
PROBLEM = "problem"
#: A fact that keeps the row out, because the home is sold or let.
OFF_MARKET = "off_market"

_TIMES_A_MONTH = {"week": 52 / 12, "month": 1, "year": 1 / 12}
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "r": 2018, "h": 1988, "s": 1925}
_METRES_A_MINUTE = 80  # as Japanese advertising rules count a walk
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30).toordinal()
#: Only this much of a cell need be looked at: "price on application", "contact the agent for…".
_LONGEST_BLANK = 24
_LONGEST_LINK = 2000
_LARGEST_COUNT = 1000
#: Square metres. Outside these it is a misprint, or the land.
_LEAST_AREA, _LARGEST_AREA = 3, 20_000
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_NUMERIC_DATE = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](?:20)?(\d\d)\b")
_FLOOR_NAMES = {"basement": "b1", "lower ground": "b1", "first": "1", "second": "2", "third": "3"}
_IN_A_TITLE = re.compile(r"\d+[ -]?(?:bed(?:room)?s?|br|bhk)\b|\b[1-9]s?l?dk\b|studio|ワンルーム")
_KIND_IN_A_TITLE = re.compile(
    r"for sale|for rent|to rent|to let|\w*house\b(?= for| to)|apartment|\bflat\b|maisonette|bungalow"
)


def is_blank(cell: str) -> bool:
    return bool(pattern(vocabulary().blank).fullmatch(fold(cell[:_LONGEST_BLANK])))


def numeric_date(cell: str) -> tuple[int, int, int] | None:
    """The three numbers of a date whose year comes last."""
    match = _NUMERIC_DATE.match(fold(cell))
    return (int(match[1]), int(match[2]), 2000 + int(match[3])) if match else None


@dataclass(frozen=True)
class CellReader:
    """Reads the cells of one column. Each method is named after the role that it reads."""

    currency: str
    today: date
    #: What a bare number in the column is one of.
    unit: Quantity = Quantity(1, 1)  # noqa: RUF009
    day_first: bool = False
    #: Whether the column gives years built, so that a 0 in it is not a new building.
    years_built: bool = False
    #: Whether a yes means that the home has gone, as under "sold", or a no does, as under "available".
    yes_is_gone: bool | None = None

    def name(self, cell: str) -> Facts | None:
        name = plain_text(cell)
        gone = re.search(vocabulary().off_market_title, name.lower())
        return {"name": name, OFF_MARKET: True} if gone else {"name": name}

    def link(self, cell: str) -> Facts | None:
        """Only a web address or a site's path, and never one that runs a script."""
        whole = cell.startswith(("https://", "http://", "www.", "/")) and cell.isprintable() and " " not in cell
        return {"link": cell} if whole and len(cell) <= _LONGEST_LINK else None

    def title(self, cell: str) -> Facts | None:
        """What "3 bedroom house for sale" says, for files with no columns that say it."""
        text = fold(cell[:LONGEST_VALUE])
        facts = self.amenities(",".join(_KIND_IN_A_TITLE.findall(text))) or {}
        return facts | (_plan(plan[0]) or {} if (plan := _IN_A_TITLE.search(text)) else {})

    def rent(self, cell: str) -> Facts | None:
        return self._money(cell, "rent")

    def price(self, cell: str) -> Facts | None:
        return self._money(cell, "price")

    def cost(self, cell: str) -> Facts | None:
        return self._money(cell, "cost")

    def fee(self, cell: str) -> Facts | None:
        facts = {"fee": 0} if _is_nothing(cell) else self._money(cell, "fee")
        return None if facts is None or PROBLEM in facts else {"fee": facts.get("fee", 0)}

    def deposit(self, cell: str) -> Facts | None:
        return self._charge(cell, "deposit")

    def key_money(self, cell: str) -> Facts | None:
        return self._charge(cell, "key_money")

    def tenure(self, cell: str) -> Facts | None:
        return _off_market(cell) or self.amenities(cell)

    def status(self, cell: str) -> Facts | None:
        """Under a header such as "status", a bare "Let" is a home that has gone."""
        text, words = fold(cell), vocabulary()
        if self.yes_is_gone is not None and pattern(words.yes if self.yes_is_gone else words.no).fullmatch(text):
            return {OFF_MARKET: True}
        return {OFF_MARKET: True} if text == "let" else self.tenure(cell)

    def floor_plan(self, cell: str) -> Facts | None:
        size = self.floor_area(cell) if re.search(r"m2|ft2|sq|平米", fold(cell)) else None
        return (_plan(respelt(cell)) or {}) | (size or {}) or None

    def floor_area(self, cell: str) -> Facts | None:
        area = self._measure(cell, "m2")
        return {"floor_area": round(area, 2)} if area and _LEAST_AREA <= area < _LARGEST_AREA else None

    def flat_area(self, cell: str) -> Facts | None:
        facts = self.floor_area(cell)
        return facts and {"flat_area": facts["floor_area"]}

    def bathroom(self, cell: str) -> Facts | None:
        return _count("bathrooms", self._measure(cell, "bathrooms")) or self.amenities(cell)

    def building_age(self, cell: str) -> Facts | None:
        text = fold(cell).replace("元年", "1年")
        text = re.sub(r"^([12])[,. ](\d{3})(?:[.,]0+)?$", r"\1\2", text)  # a year that was formatted as a number
        text = re.sub(r"^((?:19|20)\d\d)(?:0[1-9]|1[0-2])(?:\d\d)?$", r"\1", text)  # 198804
        if era := re.search(rf"(?<![a-z])({'|'.join(_ERAS)})[ .]?(\d\d?)(?!\d)", text):
            text = str(_ERAS[era[1]] + int(era[2]))
        elif short := re.fullmatch(r"[a-z]{3}-(\d\d)", text):  # what Excel makes of 1998年3月
            text = f"{20 if int(short[1]) <= self.today.year % 100 + 3 else 19}{short[1]}"
        if year := re.search(r"(?<![\d.])(?:1[5-9]|20)\d\d(?!\d)", text):
            age: float | None = max(0, self.today.year - int(year[0]))
        elif re.search(r"新築|\bnew\b|1年未満|^築?\d[かヶケカヵ]月", text):
            age = 0
        else:
            age = None if self.years_built and PLAIN_NUMBER.fullmatch(text) else self._measure(cell, "years")
        return _count("building_age", age) | _storeys(text) or None

    def floor(self, cell: str) -> Facts | None:
        text = re.sub("|".join(_FLOOR_NAMES), lambda name: _FLOOR_NAMES[name[0]], fold(cell))
        own = re.sub(r"(?:地下\d+階?)?(?:地上)?\d+階?(?:地下\d+階)?建|(?:out )?of \d+", "", text)
        level = re.search(r"(?P<below>^-|\bb|地下)?(?P<number>\d{1,3})(?!\d)|ground|^g$", own)
        if not level:
            return _storeys(text) or None
        floor = int(level["number"] or 0) * (-1 if level["below"] else 1)
        facts = _storeys(text) | {"floor": floor or 1}
        if self.currency in ("GBP", "EUR", "AUD", "NZD", "INR"):
            # There the first floor is upstairs.
            facts |= {"floor": floor, "room_placement=ground_floor": floor == 0}
            facts["room_placement=above_ground_floor"] = floor > 0
        return facts

    def storeys(self, cell: str) -> Facts | None:
        return _storeys(fold(cell)) or _count("storeys", self._measure(cell, "floors")) or None

    def station_walk(self, cell: str) -> Facts | None:
        if re.search("バス|bus|車|停", fold(cell)):
            return {}
        minutes, metres = self._measure(cell, "minutes"), self._measure(cell, "metres")
        if metres is not None and (minutes is None or self.unit.unit == "metres"):
            minutes = -(-metres // _METRES_A_MINUTE)
        return _count("station_walk", minutes) or None

    def available_date(self, cell: str) -> Facts | None:
        if gone := _off_market(cell) or (fold(cell) == "let" and self.status(cell)):
            return gone
        if re.fullmatch(r"[3-6]\d{4}(?:\.0+)?", cell):
            cell = date.fromordinal(_SPREADSHEET_DAY_ZERO + int(cell[:5])).isoformat()
        elif numbers := numeric_date(cell):
            month, day = (numbers[1], numbers[0]) if self.day_first else numbers[:2]
            cell = f"{numbers[2]}-{month}-{day}"
        # A listing's "late December" may be a little past, so the year is counted from three months ago.
        recently = date.fromordinal(self.today.toordinal() - 90)
        now = re.search(r"\bnow\b|vacant|immediate|即|空室|空き", fold(cell))
        when = self.today if now else read_date(cell[:LONGEST_VALUE], self.today)
        if when and (when - self.today).days > 275:
            when = read_date(cell[:LONGEST_VALUE], recently)
        return {"available_day": (when - self.today).days} if when else None

    def latitude(self, cell: str) -> Facts | None:
        return _degrees("latitude", cell, 90)

    def longitude(self, cell: str) -> Facts | None:
        return _degrees("longitude", cell, 180)

    def amenities(self, cell: str) -> Facts | None:
        facts: Facts = {**listed_features(cell)}
        if facts.pop(LAND, False):
            facts[PROBLEM] = "it is land with no home on it"
        return facts | _storeys(fold(cell)) if "階建" in cell else facts

    def flag(self, cell: str, feature: str, meaning: bool) -> Facts | None:
        """A column about one feature. `meaning` is what a yes says: False under a header such as "no pets"."""
        text, words = fold(cell[:LONGEST_VALUE]), vocabulary()
        if pattern(words.no).fullmatch(text):
            return {feature: not meaning}
        if pattern(words.yes).fullmatch(text):
            return {feature: meaning}
        if (said := (self.amenities(cell) or {}).get(feature)) is not None:
            return {feature: said}
        if pattern(words.negation).search(text):
            return {feature: not meaning}
        # A parking space with a price, or a balcony with a size, is there. A school 9 km off is not near.
        measured = re.search("[1-9]", text) and not feature.startswith("surrounding")
        return {feature: meaning} if measured or pattern("yes|ok|allowed|あり|有|可|相談").search(text) else None

    def _money(self, cell: str, key: str) -> Facts | None:
        if not (found := sums_of_money(ungrouped(cell) if self.unit.low == 1 else cell)):
            return _off_market(cell) if key in ("rent", "price", "cost") else None
        amount = next((amount for amount in found if amount.period == "month"), found[0])
        value = amount.low * (1 if amount.unit else self.unit.low)
        # A much smaller amount beside it is a fee; one of the same order is another home's.
        if not amount.period and any(amount.low / 2 < other.low != amount.low for other in found):
            return {PROBLEM: "several amounts in one cell"}
        if not same_currency(amount.currency, self.currency):
            return {PROBLEM: f"an amount in {amount.currency}, not {self.currency}"}
        if not 0 <= value < 1e13 or re.match(r"[-−]\W?\d", cell):
            return {PROBLEM: "an impossible amount"}
        period = amount.period or self.unit.period
        if period in ("day", "hour"):
            return {PROBLEM: f"a price by the {'night' if period == 'day' else period} is not a rent"}
        if key == "price" or period is None:
            return {key: round(value, 2)} if value else {}
        return {"rent" if key == "cost" else key: round(value * _TIMES_A_MONTH[period], 2)} if value else {}

    def _charge(self, cell: str, key: str) -> Facts | None:
        """An amount, or so many months of the rent. A number in no known unit says only that there is one to pay."""
        waived, found = f"upfront_cost=no_{key}", amounts(cell)
        if _is_nothing(cell) or (found and not any(amount.high for amount in found)):
            return {key: 0, waived: True}
        if not found:
            return {waived: False} if re.fullmatch("あり|有り?|yes|required", fold(cell)) else None
        facts: Facts = {waived: False}
        if not any(amount.unit == "money" for amount in found) and len(found) == 1:
            if "week" in fold(cell):
                return facts | {months_of(key): found[0].low / _TIMES_A_MONTH["week"]}
            if "months" in (found[0].unit, self.unit.unit):
                return facts | {months_of(key): found[0].low}
            if not self.unit.low:
                return facts
        amount = (self._money(cell, key) or {}).get(key)
        return facts | {key: amount} if amount else None

    def _measure(self, cell: str, unit: Unit) -> float | None:
        """The first number in that unit, or the cell's only number. "2,000 m² or more" states no size."""
        found = amounts(cell)
        stated = next((amount for amount in found if amount.unit == unit), None)
        if stated is None:
            return found[0].low * self.unit.low if len(found) == 1 and not found[0].unit else None
        return None if unit == "m2" and stated.bound == ">=" and "以上" in cell else stated.low


def months_of(charge: str) -> str:
    """The fact that gives a charge in months of rent."""
    return f"{charge}_months"


def plain_text(cell: str) -> str:
    """One line that is safe to show."""
    text = cell[:LONGEST_VALUE]
    return " ".join((text if text.isprintable() else printable(COLOUR_CODE.sub("", text))).split())


def _off_market(cell: str) -> Facts | None:
    return {OFF_MARKET: True} if pattern(vocabulary().off_market).search(fold(cell).replace("_", " ")) else None


@lru_cache(maxsize=5000)
def _plan(cell: str) -> Facts | None:
    if named := layouts(cell):
        return {"floor_plan": named[0].bedrooms, "layout": named[0].name, "layout_rank": layout_rank(named[0].name)}
    counts = [amount.low for amount in amounts(cell) if amount.unit in (None, "bedrooms")]
    return _count("floor_plan", counts[0]) or None if counts else None


def _count(key: str, value: float | None) -> Facts:
    return {key: value} if value is not None and 0 <= value < _LARGEST_COUNT else {}


def _storeys(text: str) -> Facts:
    match = re.search(r"(\d{1,3})階建|(?:地上| of |(?:[階f]|^\d\d?) ?/ ?)(\d{1,3})|平屋", text)
    return {"storeys": int(match[1] or match[2] or 1)} if match else {}


def _degrees(key: str, cell: str, limit: int) -> Facts | None:
    text = fold(cell).replace(",", ".")
    return {key: float(text)} if PLAIN_NUMBER.fullmatch(text) and 0 < abs(float(text)) <= limit else None


def _is_nothing(cell: str) -> bool:
    """Portals write a dash for no fee, no deposit and no key money."""
    return fold(cell) in ("-", "–", "—", "―", "ー", "なし", "無", "無し", "不要", "none", "no")
