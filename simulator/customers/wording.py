"""How a customer puts things: in the profile's own words where it has some, and else in those of `customer.toml`."""

import tomllib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Any

import msgspec

from simulator.conditions import Condition
from simulator.customers.needs import usual_op
from simulator.customers.profile import Profile, Want, Wordings
from simulator.dialogue.wording.conditions import ConditionWords
from simulator.domain.market import Market
from simulator.domain.places import KINDS_OF_FIELD
from simulator.language import Language, formats
from simulator.paths import bundled


class Habits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The keys are explained in `data/customer.toml`."""

    hints: int
    needs_a_turn: int
    curiosity: float
    asides: float
    viewing: float


@cache
def _book() -> dict[str, Any]:
    return tomllib.loads(bundled("customer.toml").read_text(encoding="utf-8"))


class Voice:
    def __init__(self, profile: Profile, language: Language, market: Market, random: Random) -> None:
        self.language = language
        self.habits = msgspec.convert(_book()["manners"][profile.manner], Habits)
        self._profile, self._market, self._random = profile, market, random
        self._used: Counter[str] = Counter()

    @property
    def _words(self) -> ConditionWords:
        return ConditionWords(self._market, self.language)

    def say(self, key: str, **blanks: object) -> str:
        forms = _book()["phrases"][key]
        return formats.capitalised(self._pick(forms.get(self._profile.manner, forms)[self.language]).format(**blanks))

    def shrug(self, topic: str) -> str:
        """What they say to a question that their profile has no answer to."""
        return self.say(key if (key := f"no_preference {topic}") in _book()["phrases"] else "no_preference")

    def fresh(self, wordings: Wordings | None) -> str:
        """One of the profile's wordings that has not been used yet, or nothing."""
        unused = [said for said in (wordings[self.language] if wordings else ()) if not self._used[said]]
        return self._pick(unused) if unused else ""

    def outright(self, want: Want, need: Condition) -> str:
        return (need == want.need and self.fresh(want.outright)) or self.ask_for(need)

    def ask_for(self, need: Condition) -> str:
        words, phrases = self._words, _book()["phrases"]
        for key in (f"{need.field} {need.op} {need.value}", f"{need.field} {need.op}"):
            if key in phrases:
                return self.say(key, value=self._value(need), place=words.place(need.place or "", "commute"))
        if need.op == usual_op(need.field, need.value):
            return self.say("need", wish=words.wish(need))
        return self.say("need_described", condition=words.describe(need))

    def disown(self, condition: Condition) -> str:
        """Says that they do not need it."""
        if condition.op == "!=" or condition.field in ("rent", "price"):
            return self.say("take_off", condition=self._words.describe(condition))
        return self.say("no_need", wish=self._words.wish(condition))

    def half_agree(self, items: Sequence[Condition], right: Sequence[Condition]) -> list[str]:
        """Takes some items of a proposal and leaves the others: by naming those, or these, or by their place in it."""
        unwanted = [item for item in items if item not in right]
        ways = ["refuse", "name", *(["point"] if list(right) in ([items[0]], [items[-1]]) else [])]
        match self._random.choice(ways):
            case "point":
                return [self.say("only_first" if right[0] == items[0] else "only_last")]
            case "name":
                return [
                    *(self.say("yes_to", wish=self._words.wish(item)) for item in right),
                    *map(self.disown, unwanted),
                ]
        return [self.say("yes_but"), *map(self.disown, unwanted)]

    def soften(self, item: Condition) -> list[str]:
        """Half the time, says that something which they only like is no necessity."""
        return [self.say("only_a_wish", wish=self._words.wish(item))] if self._random.random() < 0.5 else []

    def day(self) -> str:
        return self._pick(_book()["days"][self.language])

    def about_homes(self, key: str, positions: Sequence[int], **blanks: object) -> str:
        ordinals = _book()["ordinals"][self.language]
        way = self._random.randrange(len(ordinals[0]))
        names = [ordinals[at - 1][way] if at <= len(ordinals) else f"No. {at}" for at in sorted(set(positions))]
        return self.say(key, home=_book()["and"][self.language].join(names), **blanks)

    def fault(self, position: int, need: Condition, *, is_certain: bool) -> str:
        """Why a home will not do."""
        key = f"fault {need.field} {need.op}"
        key = key if is_certain and key in _book()["phrases"] else "fault"
        return self.about_homes(key, [position], condition=self._words.describe(need))

    def joined(self, sentences: Sequence[str]) -> str:
        return formats.sentences(sentences, self.language)

    def _pick(self, wordings: Sequence[str]) -> str:
        """Nobody repeats themselves while they have another way to say it."""
        fewest = min(self._used[wording] for wording in wordings)
        wording = self._random.choice([wording for wording in wordings if self._used[wording] == fewest])
        self._used[wording] += 1
        return wording

    def _value(self, need: Condition) -> str:
        words, value = self._words, need.value
        if isinstance(value, str):
            if need.field == "available_date":
                return formats.day(value, self.language)
            return words.feature(need.field, value) or (
                words.place(value, need.field) if need.field in KINDS_OF_FIELD else value
            )
        if need.field in ("rent", "price"):
            return words.money(value or 0, need.currency)
        if need.field == "floor_area":
            return words.area(value or 0)
        return words.plan(value or 0, None) if need.field == "floor_plan" else f"{value:g}"
