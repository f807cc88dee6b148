"""The editable knowledge of what a situation implies, and counting a household by it."""

import re
from typing import Annotated, NamedTuple

import msgspec

from simulator.domain.editable import load_editable
from simulator.domain.fields import fields
from simulator.language.numbers import kanji_as_digits, normalise

_LARGEST_HOUSEHOLD = 20
_WE = r"\b(?:we|our)\b"


class Household(NamedTuple):
    people: int
    bedrooms: int


class HouseholdRules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    floor_area: Annotated[list[int], msgspec.Meta(min_length=2)]
    ignored: str
    alone: str
    for_another: str
    partners: str
    others: str
    peers: str
    pairs: str
    totals: list[str]

    def count(self, evidence: str, utterance: str = "") -> Household | None:
        """Who will live there, if the evidence says."""
        text = re.sub(self.ignored, "", _plain(evidence))
        # Beside friends, "we" is no couple.
        text = re.sub(_WE, "", text) if re.search(self.peers, text) else text
        partnered, others = bool(re.search(self.partners, text)), self._count_others(text)
        if (
            (others == 1 or "1人暮" in text)
            and not partnered
            and re.search(self.for_another, f"{text} {normalise(utterance)}")
        ):
            return Household(1, 1)
        total = self.total(text)
        if max(1, others + 2 * partnered) <= total <= _LARGEST_HOUSEHOLD:
            # Two of them are a couple, unless they are peers or everyone else has been named.
            couple = total > 1 and (partnered or not (re.search(self.peers, text) or total == others + 1))
            return Household(total, total - couple)
        if others or partnered:
            # "We have two kids" is four people, though "we" is no part of the evidence.
            partnered = partnered or (
                not re.search(rf"{self.peers}|{self.ignored}|\b(?:me|myself) and\b", _plain(evidence))
                and bool(re.search(self.partners, re.sub(self.ignored, "", normalise(utterance))))
            )
            return Household(1 + partnered + others, 1 + others)
        return Household(1, 1) if re.search(self.alone, text) else None

    def total(self, evidence: str) -> int:
        """The count of everyone, or 0 if the evidence gives none."""
        return next((int(match[1]) for pattern in self.totals if (match := re.search(pattern, _plain(evidence)))), 0)

    def named(self, evidence: str) -> Household | None:
        """The people besides the customer whom the evidence names, and the bedrooms that they add."""
        text = re.sub(_WE, "", _plain(evidence))
        others, partner = self._count_others(text), bool(re.search(rf"{self.partners}|\b(?:s?he|her|his)\b", text))
        return Household(others, others) if others else Household(1, 0) if partner else None

    def _count_others(self, text: str) -> int:
        counts: dict[str, int] = {}
        for person in re.finditer(f"(?P<pair>{self.pairs})|{self.others}|{self.peers}", text):
            before = re.search(r"(?<![\d-])([1-9])(?: (?!of )(?:[a-z-]+ )?|人の)$", text[: person.start()])
            after = re.match(r"(?:たち|達)?[がはも]?([1-9])[人名](?!暮|家族|きり)", text[person.end() :])
            number = before or after
            # Someone who is named twice is one person.
            counts[person[0]] = max(counts.get(person[0], 0), int(number[1]) if number else 2 if person["pair"] else 1)
        return sum(counts.values())

    def area_for(self, people: int) -> int:
        beyond = max(0, people - len(self.floor_area))
        return self.floor_area[people - beyond - 1] + beyond * (self.floor_area[-1] - self.floor_area[-2])


def _plain(evidence: str) -> str:
    return kanji_as_digits(normalise(evidence), "人名")


class Also(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    when: str
    add: str
    words: str = ""


class Implications(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    rent_share_of_income: Annotated[float, msgspec.Meta(gt=0, le=1)]
    defaults: dict[str, int | str]
    remedies: list[str]
    household: HouseholdRules
    also: list[Also] = []
    price_in_years_of_income: Annotated[float, msgspec.Meta(gt=0)] = 6

    def __post_init__(self) -> None:
        topics = [f"{field}={value}" for field, value in self.defaults.items()]
        for topic in topics + [topic for rule in self.also for topic in (rule.when, rule.add)]:
            field, _, value = topic.partition("=")
            if field not in fields() or (value and not value.isdigit() and value not in fields()[field].values):
                raise ValueError(f"{topic} is not a field and one of its values")
        patterns = [value for value in msgspec.structs.astuple(self.household) if isinstance(value, str)]
        for pattern in (*patterns, *self.household.totals, *(rule.words for rule in self.also)):
            re.compile(pattern)


def implications() -> Implications:
    return load_editable("implications.toml", Implications)
