"""The editable knowledge of what a situation implies, and counting a household by it."""

import re
from functools import cache
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from simulator.domain.fields import fields
from simulator.errors import UserError
from simulator.language.numbers import kanji_as_digits, normalise
from simulator.language.text import read_text
from simulator.paths import bundled, data_folder

_LARGEST_HOUSEHOLD = 20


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
        text = kanji_as_digits(normalise(evidence), "人名")
        text = re.sub(self.ignored, "", text)
        partnered, others = bool(re.search(self.partners, text)), self._count_others(text)
        if others == 1 and not partnered and re.search(self.for_another, f"{text} {normalise(utterance)}"):
            return Household(1, 1)
        total = next((int(match[1]) for pattern in self.totals if (match := re.search(pattern, text))), 0)
        if max(1, others + 2 * partnered) <= total <= _LARGEST_HOUSEHOLD:
            # Two of them are a couple, unless they are peers or everyone else has been named.
            couple = total > 1 and (partnered or not (re.search(self.peers, text) or total == others + 1))
            return Household(total, total - couple)
        if others or partnered:
            # "We have two kids" is four people, though "we" is no part of the evidence.
            partnered = partnered or bool(re.search(self.partners, re.sub(self.ignored, "", normalise(utterance))))
            return Household(1 + partnered + others, 1 + others)
        return Household(1, 1) if re.search(self.alone, text) else None

    def _count_others(self, text: str) -> int:
        count = 0
        for person in re.finditer(f"(?P<pair>{self.pairs})|{self.others}|{self.peers}", text):
            before = re.search(r"(?<![\d-])([1-9])(?: (?!of )(?:[a-z-]+ )?|人の)$", text[: person.start()])
            after = re.match(r"(?:たち|達)?[がはも]?([1-9])[人名](?!暮|家族|きり)", text[person.end() :])
            number = before or after
            count += int(number[1]) if number else 2 if person["pair"] else 1
        return count

    def area_for(self, people: int) -> int:
        beyond = max(0, people - len(self.floor_area))
        return self.floor_area[people - beyond - 1] + beyond * (self.floor_area[-1] - self.floor_area[-2])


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
    """The user's own copy if there is one, else the bundled one."""
    own = data_folder() / "implications.toml"
    return _load(own if own.exists() else bundled("implications.toml"))


@cache
def _load(path: Path) -> Implications:
    try:
        return msgspec.toml.decode(read_text(path), type=Implications)
    except (msgspec.DecodeError, re.error) as error:
        raise UserError(f"{path}: {error}. Mend it, or delete the file to use the bundled one.") from error
