"""Rents and prices: from a budget, from an income, or from the means to buy."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from simulator.conditions import Condition
from simulator.domain.household import Implications
from simulator.domain.market import Market
from simulator.language import Language
from simulator.language.quantities import Quantity
from simulator.understanding.values.bounds import bounded, plain, times
from simulator.understanding.values.evidence import Evidence

_TIMES_A_MONTH = {"hour": 160, "day": 21, "week": 52 / 12, "year": 1 / 12}
_AT_LEAST = re.compile(
    r"at least|min|from|upward|or (?:more|above|over)|\+|以上(?![はだ])|から(?!.*(?:上げ|動か|増や))|最低|少なくとも|下限"
)
_ON_TOP = re.compile(r"on top|top (?:it )?up|own pocket|自腹|上乗せ|自己負担")
#: In yen. Less is what is paid each month.
_LEAST_PRICE = 3_000_000
_INCOME = re.compile(
    r"earn|\bmak(?:e|ing)|salary|income|take.home|bring (?:in|home)|paid|pension|stipend|scholarship|wage|allowance|\bget\b|\bon\b"
    r"|手取|奨学金|収|給|年金|年俸|仕送|稼"
)


@dataclass(frozen=True)
class BudgetReader:
    market: Market
    language: Language
    rules: Implications

    def conditions(self, evidence: Evidence, bare: Condition) -> Iterator[Condition]:
        # Among amounts, 70m is millions and not metres.
        said = [
            times(q, 1e6)._replace(unit="money", scaled=True) if q.unit == "metres" else q
            for q in evidence.quantities("money", "metres")
        ]
        amounts = [self._in_full(amount, bare.field) for amount in said if amount.high]
        is_income = bool(_INCOME.search(evidence.clause))
        if amounts and not bare.implicit:
            if len(amounts) == 2 and _ON_TOP.search(evidence.words):
                total = sum(amount.high for amount in amounts)
                amounts = [amounts[0]._replace(low=total, high=total, bound="<=")]
            for amount in amounts:
                yield from self._from_budget(amount, evidence, bare)
            return
        # Beside savings, the income is the sum that has a period.
        sums = [a for a in amounts if a.period] or [a for a in amounts if a.unit == "money"]
        bare, means = bare.but(op="<="), next(iter(sums), None)
        if means and is_income:
            yield self._from_income(means, bare)
        elif means and bare.field == "price" and self._is_a_price(means) and not is_a_down_payment(evidence.clause):
            yield bare.but(value=plain(means.high), currency=self.market.currency_meant(means.currency))
        else:
            yield bare

    def change(self, evidence: Evidence) -> float | None:
        """The amount in "10k less" or "another 5", which drops its thousands as budgets do."""
        for amount in sorted(evidence.quantities("money"), key=lambda amount: (not amount.unit, amount.high))[:1]:
            is_short = not amount.scaled and amount.high < 100 and self.market.currency == "JPY"
            return amount.high * (1 if not is_short else 10_000 if self.language == "ja" else 1000)
        return None

    def _from_budget(self, amount: Quantity, evidence: Evidence, bare: Condition) -> Iterator[Condition]:
        currency = self.market.currency_meant(amount.currency)
        if bare.field == "price" and amount.period == "year":
            # Nobody pays a price by the year, so the word belongs to something else.
            amount = amount._replace(period=None)
        is_price = self._is_a_price(amount)
        if amount.period in ("week", "year"):
            amount = times(amount, _TIMES_A_MONTH[amount.period], digits=0)
        # People name a sum "over" which they would be unhappy. A floor is said in other words.
        if amount.bound == ">=" and not _AT_LEAST.search(evidence.clause):
            amount = amount._replace(bound="<=")
        if bare.strength == "nice" and amount.low < amount.high:
            # Nobody hopes to pay at least something.
            amount = amount._replace(low=amount.high, bound="<=")
        return bounded(bare.but(field="price" if is_price else "rent", currency=currency), [amount], "<=")

    def _is_a_price(self, amount: Quantity) -> bool:
        is_in_yen = self.market.currency_meant(amount.currency) == "JPY"
        return amount.high > (_LEAST_PRICE if is_in_yen else 40_000) and not amount.period

    def _from_income(self, income: Quantity, bare: Condition) -> Condition:
        currency = self.market.currency_meant(income.currency)
        yearly = income.low >= (1_500_000 if currency == "JPY" else 15_000)
        monthly = income.low * _TIMES_A_MONTH.get(income.period or ("year" if yearly else "month"), 1)
        if bare.field == "price":
            return bare.but(
                value=int(float(f"{12 * monthly * self.rules.price_in_years_of_income:.2g}")) or None, currency=currency
            )
        rent = round(monthly * self.rules.rent_share_of_income, -3 if currency == "JPY" else -1)
        return bare.but(value=int(rent) or None, currency=currency)

    def _in_full(self, amount: Quantity, field: str) -> Quantity:
        """People drop the thousands: "about 90" and 「8くらい」 are rents of ¥90,000 and ¥80,000."""
        if amount.scaled or amount.period in ("hour", "day"):
            return amount
        if (amount.currency or self.market.currency) != "JPY":
            return times(amount, 1000) if amount.high < (1000 if field == "price" else 20) else amount
        if field == "price" or amount.period == "year":
            return times(amount, 1e6 if amount.high < 200 else 1e4 if amount.high < 20_000 else 1)
        in_ten_thousands = amount.high < (60 if self.language == "ja" else 20)
        return times(amount, 10_000 if in_ten_thousands else 1000 if amount.high < 1000 else 1)


def is_set_aside_for_rent(text: str) -> bool:
    """Part of an income that is kept for the rent is a budget, and not the income."""
    is_a_share = re.search(r"%|percent|third|quarter|half|割|分の", text, re.IGNORECASE)
    return not is_a_share and bool(
        re.search(
            r"\d.*\b(?:for|on|towards) (?:the )?rent\b|家賃に\D*\d+万|万円?(?:[くぐ]らい|ほど)?(?:まで|以内)",
            text,
            re.IGNORECASE,
        )
    )


def is_a_down_payment(text: str) -> bool:
    """Savings are where a loan starts, and no limit on the price."""
    return bool(re.search(r"\bsav(?:ed|ings)|\bdown\b|deposit|貯[金蓄]|頭金|自己資金", text, re.IGNORECASE))


def with_one_ceiling(conditions: Sequence[Condition]) -> list[Condition]:
    """Of two budgets in one breath, the higher is the limit and the lower the wish."""
    amounts = [c for c in conditions if c.currency and c.op == "<=" and not c.implicit and c.value]
    if len({(c.field, c.value) for c in amounts}) != 2 or amounts[0].field != amounts[-1].field:
        return list(conditions)
    if max(float(str(c.value)) for c in amounts) > 2 * min(float(str(c.value)) for c in amounts):
        # Too far apart to be a wish and a limit: the later corrects the earlier.
        return list(conditions)
    highest = max(amounts, key=lambda condition: float(str(condition.value))).value
    return [c.but(strength="must" if c.value == highest else "nice") if c in amounts else c for c in conditions]
