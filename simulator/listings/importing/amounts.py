"""The numbers in a cell, however its locale spells them. A cell that is only partly understood gives none."""

import re
from functools import cache, lru_cache

from price_parser import Price

from simulator.language.quantities import Quantity, quantities
from simulator.language.text import fold
from simulator.listings.importing.vocabulary import other_currency, vocabulary

LONGEST_VALUE = 200
PLAIN_NUMBER = re.compile(r"-?\d{1,13}(?:\.\d+)?(?:e[+-]?0{0,2}\d)?")

_PROBE = 7_001
_ROUND_AMOUNT = re.compile(r"(\D{0,4})(\d{1,3}(?:,\d{3}){1,4}|\d{1,13}(?:\.\d\d?)?)((?:\D|(?<=m)2){0,16})")
_SPELLINGS = {
    "pppw": "pw",
    "pppm": "pcm",
    "nightly": "daily",
    "night": "day",
    "pn": "daily",
    "mi": "miles",
    "mio": "million",
    "bachelor": "studio",
}
_SPELLING = re.compile(rf"(?<![a-z])(?:{'|'.join(_SPELLINGS)})\b")
_LAKHS = re.compile(r"(\d{1,4}(?:\.\d+)?) ?(?:la(?:c|kh)s?|(cr)(?:ore)?s?)\b")
_NUMERAL = re.compile(
    r"(?<![\d.,'])(?:\d{1,3}(?: \d{3})+(?!\d|[.,]\d{3})(?:[.,]\d+)?|\d+(?:[.,']\d+)*)(?:[.,]-+(?! ?\d))?"
)
_ENGLISH = re.compile(r"(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?")
#: 1.750,5 and 1 750,5 and 1'750.50 and 1,20,000 and 950,- are numbers somewhere. 1,2,3 and 12.34.5 are not.
_FOREIGN = re.compile(
    r"(?:\d+|\d{1,3}(?P<group>[ .,'])\d{3}(?:(?P=group)\d{3})*|\d\d?(?:,\d\d)+,\d{3})(?:(?!(?P=group))[.,](?:\d\d?|\d{4,}|-+))?"
)
_POINT_GROUPS = re.compile(r"[1-9]\d{0,2}\.\d{3}(?: ?(?:€|eur|m2))")
#: What follows a number: a word glued to it or next to it, or what the amount is for each of.
_NEXT_WORD = re.compile(r"\d ?(?!m2|per\b)([a-z]+)|(?:/|\bper\b) ?([a-z]+|[坪泊]|平米)")


def respelt(cell: str) -> str:
    text = _SPELLING.sub(lambda word: _SPELLINGS[word[0]], fold(cell[:LONGEST_VALUE]))
    return re.sub("[1一]泊|/ ?[泊日]|日額", " daily ", text) if "泊" in text or "日" in text else text


def amounts(cell: str) -> list[Quantity]:
    """A cell's quantities. There are none if any of its numerals is malformed."""
    text, currency = other_currency(respelt(cell))
    found = _amounts(_LAKHS.sub(lambda lakhs: f"{float(lakhs[1]) * (1e7 if lakhs[2] else 1e5):.0f}", text))
    return (
        [amount._replace(currency=currency) if amount.currency else amount for amount in found] if currency else found
    )


def sums_of_money(cell: str) -> list[Quantity]:
    """A cell's amounts, or its one bare number. There are none if a word or a number beside them is unexplained."""
    found = [amount for amount in amounts(cell) if amount.unit in (None, "money")]
    if len(found) > 1 and not all(amount.unit for amount in found):
        return []
    if not re.search(r"[a-zA-Z/]|[^\x00-\x7f万円千億]", cell):
        return found
    words = _NEXT_WORD.findall(other_currency(respelt(cell))[0])
    return found if {beside or each for beside, each in words} <= _words_beside_amounts() else []


def ungrouped(cell: str) -> str:
    """No price has three decimals, so the point in 1.750 groups thousands, unless the unit is as large as 万円."""
    return (
        re.sub(
            r"^([^\d万]{0,4}[1-9]\d{0,2})\.(\d{3})(?![\d.,]|[eE][+-]?\d| ?(?:[万億千km]\b|[万億千]|mi|la|cr))",
            r"\1\2",
            cell,
        )
        if "." in cell
        else cell
    )


@cache
def _words_beside_amounts() -> frozenset[str]:
    return frozenset(vocabulary().beside_amounts.split())


def _amounts(text: str) -> list[Quantity]:
    if PLAIN_NUMBER.fullmatch(text):
        return [Quantity(float(text), float(text))]
    # A file has a great many amounts but few ways to write them, so each way is read once.
    if (parts := _ROUND_AMOUNT.fullmatch(text)) and (one := _probed(parts[1], parts[3])):
        value = round(float(parts[2].replace(",", "")) * one.low / _PROBE, 4)
        return [one._replace(low=value, high=value)]
    try:
        return quantities(_NUMERAL.sub(_in_english, text))
    except ValueError:
        return []


def _in_english(numeral: re.Match[str]) -> str:
    if _ENGLISH.fullmatch(numeral[0]) and not _POINT_GROUPS.match(numeral.string, numeral.start()):
        return numeral[0]
    if not _FOREIGN.fullmatch(numeral[0]) or (amount := Price.fromstring(numeral[0].rstrip(".,-")).amount) is None:
        raise ValueError(numeral[0])
    return f"{amount:f}"


@lru_cache(maxsize=1000)
def _probed(before: str, after: str) -> Quantity | None:
    """How a number reads between these words, if they only scale it."""
    found = quantities(f"{before}{_PROBE}{after}")
    scales_only = not re.match(r" ?(?:s?l?d?k|r)\b|.+[十百千万億]|[千百十]|.*半", after)
    return found[0] if len(found) == 1 and found[0].low == found[0].high and scales_only else None
