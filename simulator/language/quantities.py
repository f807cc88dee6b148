"""Amounts, areas, durations and layouts, read in one place for customers' words and listings' cells alike."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from simulator.language.comparatives import Bound, limit_between
from simulator.language.numbers import NUMBER, normalise, scale_of, value_of

Unit = Literal["money", "m2", "minutes", "years", "months", "metres", "bedrooms", "bathrooms", "floors", "people"]
Period = Literal["hour", "day", "week", "month", "year"]

SQUARE_FOOT = 0.09290304
TATAMI = 1.62  # the least that Japanese advertising rules allow for one mat
TSUBO = 3.305785

_CURRENCIES = {
    "JPY": r"¥|\\|円|えん|yen|jpy",
    "USD": r"(?:us)?\$|usd|(?:(?:us|american|canadian|australian|aussie|singapore) )?dollars?|bucks|ドル",
    "GBP": r"£|gbp|pounds?|quid|ポンド",
    "EUR": r"€|euros?|eur|ユーロ",
    "INR": r"₹|rupees?|ルピー",
    "KRW": r"₩|ウォン",
}
_UNITS: list[tuple[str, Unit, float]] = [
    (
        r"m2|m\^2|sq\.? ?m(?:et(?:er|re)s?)?|square met(?:er|re)s?|met(?:er|re)s squared|平米|平方メートル|へいべい|ヘーベー",
        "m2",
        1,
    ),
    (r"sq\.? ?f(?:ee|oo)?t|square f(?:ee|oo)t|ft2|sf|平方フィート", "m2", SQUARE_FOOT),
    (r"畳|帖|じょう|tatami(?: mats?)?|mats?|jou?", "m2", TATAMI),
    (r"坪|tsubo", "m2", TSUBO),
    (r"min(?:ute)?s?|分|ふん|ぷん", "minutes", 1),
    (r"h(?:ou)?rs?|h|時間", "minutes", 60),
    (r"y(?:ea)?rs?|年", "years", 1),
    (r"months?|[かヶケカヵ箇]月", "months", 1),
    (r"km|kilomet(?:er|re)s?|キロ", "metres", 1000),
    (r"miles?", "metres", 1609),
    (r"met(?:er|re)s?|m|メートル", "metres", 1),
    (r"bath(?: ?room)?s?|full baths?|ba|toilets?|restrooms?", "bathrooms", 1),
    (r"bed(?: ?room|ded)?(?:s|ed)?|bdrms?|bds?|br|bhk|rooms?|部屋|寝室|ベッドルーム|室|間(?!取)", "bedrooms", 1),
    (r"floors?|stor(?:ey|y|ies|eys)|階|fl?", "floors", 1),
    (r"people|persons?|adults?|人|名", "people", 1),
]
_PERIODS: dict[Period, str] = {
    "hour": r"(?:an|per|/) ?h(?:ou)?r|hourly|時給",
    "day": r"(?:a|per|/) ?day|daily|日給",
    "week": r"(?:a|per|each|/) ?(?:week|wk)|(?<![a-z])p/?w\b|weekly|週",
    "month": r"(?:a|per|each|/) ?(?:calendar )?mo(?:nth)?\b|pcm|monthly|月",
    "year": r"(?:a|per|/) ?(?:year|yr|annum)|(?<![a-z])p\.?a\b|yearly|annual|年収|年俸|年間|年に|年で",
}

_CURRENCY = "|".join(_CURRENCIES.values())
_UNIT = "|".join(f"(?:{pattern})" for pattern, _, _ in _UNITS)
_AMOUNT = re.compile(
    rf"(?P<sign>{_CURRENCY})? ?(?<![\d.])(?P<number>{NUMBER})(?P<plus>\+)?(?:[ -]?(?P<unit>{_CURRENCY}|{_UNIT})(?![a-z]))?"
)
_RANGE_JOINT = re.compile(r"~|-|(?:up )?to|through|から|and")
_CHOICE_JOINT = re.compile(r",? ?or(?: maybe)?|か|または|もしくは|[,、/]")
#: Things that come whole, so that "2 or 4" does not take in 3, and "more than 2" starts at 3.
_COUNTED = ("bedrooms", "bathrooms", "floors")
_LOOK_AHEAD = 60
_MOST_ROOMS, _HIGHEST_FLOOR = 12, 100
_ORDINAL_FLOOR = re.compile(
    r"(?:the )?(\d+)(?:st|nd|rd|th)(?=(?:(?:[ ,~-]|or|to|and|the|through)+\d+(?:st|nd|rd|th))*[ -](?:floor|stor|fl\b))"
)
_KIND_OF_ROOM = re.compile(r"(?<=\d )(?:separate|double|proper|real|decent|small|big|large|private) (?=bed|room)")
_FLOOR_NUMBER = re.compile(
    r"\b(?:floor|level):? (\d\d?)(?![\d,.]\d|\d| ?(?!or\b|and\b|up|min(?:imum)?\b|max|at\b|please|is\b)[a-z])"
)
_LAYOUTS_SHARING_A_KIND = re.compile(
    r"(?<![\d.,$£¥])([1-9]) ?(~|-|to|から|or|か|[,、・/]) ?([1-9]) ?(s?l?dk|s?lk|k(?=[^\x00-\x7f]))(?![a-z])(以上)?"
)
_LAYOUT = re.compile(
    r"(?<![\d.,$£¥])(?P<rooms>[1-9]) ?(?P<kind>s?l?d?k|r)(?:\+s|s)?(?![a-z])|(?P<studio>ワンルーム|studio|スタジオ|bedsit)"
)


class Quantity(NamedTuple):
    """A number or a range, converted to its unit: m² for every area, minutes for every duration."""

    low: float
    high: float
    unit: Unit | None = None
    currency: str | None = None
    bound: Bound | None = None
    period: Period | None = None
    #: Whether a k or 万 went with it. "About 90" has none, and may mean thousands.
    scaled: bool = False


class Layout(NamedTuple):
    bedrooms: int
    name: str
    bound: Bound | None


def quantities(text: str) -> list[Quantity]:
    """Every quantity in the text, in order. 2LDK is none; 2k may be an amount, so it is one."""
    text = _FLOOR_NUMBER.sub(r"\1 floor", _ORDINAL_FLOOR.sub(r"\1", _with_layouts_in_full(text)))
    text = _KIND_OF_ROOM.sub("", text)
    text = _LAYOUT.sub(lambda layout: layout[0] if layout["kind"] == "k" else " ", text)
    matches = [match for match in _AMOUNT.finditer(text) if _is_number(match)]
    found, read_to = [], 0
    while matches:
        read, used = _choices(matches[:_MOST_ROOMS]) or _next_quantity(matches)
        first, last, matches = matches[0], matches[used - 1], matches[used:]
        before, after = text[read_to : first.start()], text[last.end() : matches[0].start() if matches else None]
        rest = text[last.end() : last.end() + _LOOK_AHEAD]
        if after.startswith("台"):
            read[-1] = _band(read[-1], after)
        if last["plus"] or (len(read) == 1 and read[0].low == read[0].high):
            read[-1] = _limited(read[-1], before, "+" if last["plus"] else rest)
        elif read[-1].unit in _COUNTED and _limited(read[-1], "", rest).bound == ">=":
            read = [read[0]._replace(high=read[0].low, bound=">=")]  # "2 or 3 bedrooms or more"
        found += [quantity._replace(period=_period(before, after)) for quantity in read]
        read_to = last.end()
    return found


def layouts(text: str) -> list[Layout]:
    """Every named layout. A studio or 1R has no bedroom; 1K, 1DK and 1LDK have one."""
    text = _with_layouts_in_full(text)
    found = []
    for match in _LAYOUT.finditer(text):
        name = "1R" if match["studio"] else f"{match['rooms']}{match['kind'].upper()}"
        limit = limit_between(text[: match.start()], text[match.end() :])
        found.append(Layout(0 if name == "1R" else int(name[0]), name, limit and limit.bound))
    return found


def _with_layouts_in_full(text: str) -> str:
    """Normalised text, with 2-4LDK as 2LDK, 3LDK and 4LDK, and 2、4LDK as the two."""

    def in_full(match: re.Match[str]) -> str:
        fewest, joint, most, kind, or_more = match.groups()
        if or_more:
            return f"{fewest}{kind}{or_more}"
        rooms = range(int(fewest), int(most) + 1) if _RANGE_JOINT.fullmatch(joint) and fewest < most else (fewest, most)
        return " or ".join(f"{count}{kind}" for count in rooms)

    return _LAYOUTS_SHARING_A_KIND.sub(in_full, normalise(text))


def _next_quantity(matches: list[re.Match[str]]) -> tuple[list[Quantity], int]:
    """The quantity that the matches start with, and how many of them it takes."""
    joined = _join(*matches[:2]) if matches[1:] else None
    return ([joined], 2) if joined else ([_single(matches[0])], 1)


def _choices(matches: list[re.Match[str]]) -> tuple[list[Quantity], int] | None:
    """Counts to choose from: "1, 2 or 3 bedrooms" is one range, and "2 or 4 bedrooms" is two quantities."""
    counts, joints = [_single(matches[0])], []
    for earlier, match in pairwise(matches):
        count, units = _single(match), {count.unit for count in counts} - {None}
        joint = match.string[earlier.end() : match.start()].strip()
        if not _CHOICE_JOINT.fullmatch(joint) or count.unit not in (None, *(units or _COUNTED)):
            break
        counts.append(count)
        joints.append(joint)
    while counts and not counts[-1].unit:
        counts.pop()
    # In "under 90, 2 bedrooms" the comma only ends a phrase.
    if len(counts) < 2 or counts[-1].unit not in _COUNTED or joints[len(counts) - 2] == ",":
        return None
    values = sorted({count.low for count in counts})
    if values[-1] > (_HIGHEST_FLOOR if counts[-1].unit == "floors" else _MOST_ROOMS):
        return None
    spans = [(values[0], values[-1])] if values[-1] - values[0] < len(values) else zip(values, values, strict=True)
    return [Quantity(low, high, counts[-1].unit) for low, high in spans], len(counts)


def _limited(quantity: Quantity, before: str, after: str) -> Quantity:
    if (limit := limit_between(before, after)) is None:
        return quantity
    if limit.strict and quantity.unit in _COUNTED and quantity.low % 1 == 0:
        value = max(0, quantity.low + (1 if limit.bound == ">=" else -1))
        quantity = quantity._replace(low=value, high=value)
    return quantity._replace(bound=limit.bound)


def _is_number(match: re.Match[str]) -> bool:
    """Kanji numerals also spell names (六本木, 千代田), so they need a unit, a 万 or nothing that joins on."""
    number = match["number"]
    try:
        value_of(number)
    except (ValueError, ArithmeticError):
        return False
    if any(character.isdigit() for character in number) or match["unit"] or (len(number) > 1 and scale_of(number) > 1):
        return len(number) < 20
    return not re.search(
        r"[一-鿿ヶ]", match.string[match.start() - 1 : match.start()] + match.string[match.end() :][:1]
    )


def _single(match: re.Match[str]) -> Quantity:
    value, unit, scaled = value_of(match["number"]), match["unit"] or "", scale_of(match["number"]) > 1
    for currency, pattern in _CURRENCIES.items():
        if re.fullmatch(pattern, match["sign"] or unit):
            value *= 1e6 if unit == "m" else 1
            return Quantity(value, value, "money", currency, scaled=scaled or unit == "m")
    for pattern, name, factor in _UNITS:
        if re.fullmatch(pattern, unit):
            return Quantity(round(value * factor, 2), round(value * factor, 2), name)
    return Quantity(value, value, "money" if scaled else None, scaled=scaled)


def _join(first: re.Match[str], second: re.Match[str]) -> Quantity | None:
    """Two numbers that are one quantity: a range, or hours and minutes."""
    left, right, joint = _single(first), _single(second), first.string[first.end() : second.start()].strip()
    if joint in ("", "and") and left.unit == right.unit == "minutes" and left.low >= 60 > right.low:
        return Quantity(left.low + right.low, left.low + right.low, "minutes")
    is_range = _RANGE_JOINT.fullmatch(joint) or joint in ("or", "か")
    if not is_range or (joint == "and" and "between" not in first.string[: first.start()]):
        return None
    if left.unit and right.unit and left.unit != right.unit:
        return None
    low = left.low
    if not left.scaled and not first["unit"] and (written := value_of(second["number"])):
        # "70-80k" and "6~8畳": the first number borrows the second's scale and unit.
        scale = scale_of(second["number"])
        low *= right.low / written * (scale if low * scale <= written else 1)
    if low >= right.high:
        return None
    return right._replace(low=round(low, 2), unit=right.unit or left.unit, currency=right.currency or left.currency)


def _band(quantity: Quantity, after: str) -> Quantity:
    """7万円台 runs from 70,000 to 79,999; 前半 and 後半 are its halves."""
    width = 10 ** (len(str(int(quantity.high))) - 1)
    if quantity.unit == "money":
        width = min(width, 10_000 if quantity.high < 1e6 else 10_000_000)
    low, high = quantity.low, quantity.high + width - 1
    if after.startswith(("台前半", "台の前半")):
        high = quantity.high + width / 2
    elif after.startswith(("台後半", "台の後半")):
        low += width / 2
    return quantity._replace(low=high if re.match("台(?:の?[前後]半)?(?:まで|以[下内])", after) else low, high=high)


def _period(before: str, after: str) -> Period | None:
    for text in (after[:22], before[-22:]):
        for period, pattern in _PERIODS.items():
            if re.search(pattern, text):
                return period
    return None
