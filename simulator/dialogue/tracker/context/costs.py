"""Sums that are remarks on a cost just quoted, and no budget."""

import math
import re

from msgspec.structs import replace

from simulator.conditions import Condition
from simulator.dialogue.draft import Ledger
from simulator.dialogue.tracker.context.setting import Setting, phrase_of
from simulator.language.quantities import quantities
from simulator.listings.database import Order
from simulator.understanding.moves import Request, Shift, Tell, Topic, Want
from simulator.understanding.values import asking
from simulator.understanding.values.bounds import plain
from simulator.understanding.values.budgets import is_a_down_payment

_LEAST_SUM = 500
_RAISES_THE_RENT = re.compile(r"\b(?:raise|increase)\b|a month|per month|上げ", re.IGNORECASE)
_BY_SO_MUCH = re.compile(r"\bby \d|\d\w* (?:less|lower|cheaper)\b|あと\d|\d+万円?(?:下げ|安く)")
_NAMED_BEFORE = re.compile(r"初期費用[はがも]?$|(?:up.?front|move.in) costs? (?:of |under |below )?$", re.IGNORECASE)


def as_a_limit_on_moving_in(setting: Setting, want: Want) -> Want | None:
    """A sum that they have for moving in, whichever field the model gave it."""
    ledger, said = setting.ledger, want.conditions[0]
    phrase, currency = phrase_of(ledger, want), ledger.listings.market.currency
    others = [move for move in setting.moves if move is not want and isinstance(move, Want | Tell | Shift)]
    # A sum that is a budget or an income is spoken for, unless the move-in costs are named just before it.
    taken = [m.span for m in others if not _NAMED_BEFORE.search(ledger.utterance[: m.span.start])]
    sums = _sums(want.span.without(taken), currency) or ([] if others else _sums(phrase, currency))
    is_named = bool(_NAMED_BEFORE.search(ledger.utterance[: want.span.start]))
    shown = [ledger.listings.home(home) for home in ledger.before.presented]
    in_hand = [*ledger.before.enquired, *(topic for request in setting.requests for topic in request.topics)]
    is_of_the_rent = said.field == "rent" and not is_named and asking.names_the_rent(phrase)
    if not sums or said.op == "!=" or is_of_the_rent or _BY_SO_MUCH.search(phrase):
        return None
    if said.field == "rent" and not is_named and any(topic.field == "upfront_cost" for topic in in_hand):
        totals = filter(None, (ledger.listings.measure(home, Order("upfront_cost")) for home in shown))
        is_said_back = any(math.isclose(total, sums[0], rel_tol=0.025) for total in totals)
        if is_said_back or not all(home.rent and sums[0] > 2 * home.rent for home in shown):
            return None
    elif (said.field, said.value) != ("upfront_cost", "low") and not (said.field == "rent" and is_named):
        return None
    limit = said.but(field="upfront_cost", op="<=", value=plain(sums[-1]), currency=ledger.listings.market.currency)
    return replace(want, conditions=(limit.but(with_fees=False, group=None),))


def _sums(words: str, currency: str) -> list[float]:
    sums = (found for found in quantities(words) if found.unit == "money" and found.currency in (None, currency))
    return [found.high for found in sums if found.high >= _LEAST_SUM]


def echoes_a_cost(ledger: Ledger, said: Condition, is_about_homes: bool) -> bool:
    if said.field not in ("rent", "price") or not isinstance(said.value, int | float):
        return False
    shown = [ledger.listings.home(home) for home in ledger.before.presented]
    # A round figure may well be a budget that one of the homes happens to cost.
    is_theirs = (
        any(said.value in (home.rent, home.price) for home in shown) and float(f"{said.value:.2g}") != said.value
    )
    return (is_about_homes and is_theirs) or (said.field == "rent" and is_a_move_in_cost(ledger, said.value))


def is_a_move_in_cost(ledger: Ledger, amount: float | None) -> bool:
    """A sum far above the rent, just after move-in costs were quoted, is a remark on those."""
    rents = [rent for home in ledger.state.focus if (rent := ledger.listings.home(home).rent)]
    was_quoted = any(topic.field == "upfront_cost" for topic in ledger.state.enquired)
    return (
        was_quoted and bool(rents) and not _RAISES_THE_RENT.search(ledger.utterance) and (amount or 0) > 2 * max(rents)
    )


def speaks_of_move_in_costs(ledger: Ledger) -> bool:
    """Straight after they were quoted, "too dear" is about those, unless the rent is named."""
    before = ledger.before
    was_quoted = any(topic.field == "upfront_cost" for topic in before.enquired) and before.has_just_discussed
    return (was_quoted or asking.names_move_in_costs(ledger.utterance)) and not asking.names_the_rent(ledger.utterance)


def wants_less_to_pay(ledger: Ledger, move: Shift | Want) -> bool:
    """Move-in costs have no limit to tighten, so to want them lower is to want the homes in that order."""
    if isinstance(move, Shift):
        is_of_the_quote = move.field == "rent" and not move.amount and speaks_of_move_in_costs(ledger)
        return move.direction < 0 and (move.field == "upfront_cost" or is_of_the_quote)
    said = move.conditions[0]
    is_held = any(c.field == said.field and (c.value == "low" or c.currency) for c in ledger.state.conditions)
    return (said.field, said.value) == ("upfront_cost", "low") and (is_held or ledger.state.entry(said) is not None)


def as_a_loan(ledger: Ledger, want: Want) -> Request | None:
    """A down payment, while a loan is being worked out, asks for the sum to be done again."""
    amount = want.conditions[0].value
    is_in_hand = any(topic.field == "mortgage" for topic in ledger.state.enquired)
    if not (is_in_hand and is_a_down_payment(want.span.text) and isinstance(amount, int | float)):
        return None
    return Request("ask", topics=(Topic("mortgage", want.span.text, down=amount),), span=want.span)
