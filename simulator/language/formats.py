"""Writing amounts, dates and lists as each language does."""

from collections.abc import Sequence
from datetime import date

from simulator.language import Language

_SIGNS = {"JPY": "¥", "USD": "$", "GBP": "£", "EUR": "€"}
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_MONTHS = "January February March April May June July August September October November December".split()


def money(amount: float, currency: str, language: Language) -> str:
    if currency == "JPY" and language == "ja":
        hundred_millions, rest = divmod(round(amount), 10**8)
        if amount < 10_000 or rest % 1000:
            return f"{amount:,.0f}円"
        return (f"{hundred_millions}億" if hundred_millions else "") + (f"{rest / 10_000:,g}万" if rest else "") + "円"
    figure = (
        f"{amount / 1e6:,g} million" if amount >= 1e6 and language == "en" and not amount % 1e4 else f"{amount:,.0f}"
    )
    return f"{_SIGNS[currency]}{figure}" if currency in _SIGNS else f"{figure} {currency}"


def day(iso_date: str, language: Language, *, weekday: bool = False) -> str:
    when = date.fromisoformat(iso_date)
    other_year = when.year != date.today().year
    if language == "ja":
        return (
            f"{when.year}年" * other_year
            + f"{when.month}月{when.day}日"
            + f"（{'月火水木金土日'[when.weekday()]}）" * weekday
        )
    return (
        f"{WEEKDAYS[when.weekday()]} " * weekday
        + f"{when.day} {_MONTHS[when.month - 1]}"
        + f" {when.year}" * other_year
    )


def listed(items: Sequence[str], language: Language, *, either: bool = False) -> str:
    if language == "ja":
        return ("または" if either else "、").join(items)
    last_joint = " or " if either else " and "
    return last_joint.join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def sentences(parts: Sequence[str], language: Language) -> str:
    """Sentences run together. A part that begins or ends with a line break keeps it."""
    text = ("" if language == "ja" else " ").join(filter(None, parts))
    return "\n".join(line.strip(" ") for line in text.strip().split("\n") if line.strip(" "))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
