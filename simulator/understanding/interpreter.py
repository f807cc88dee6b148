"""From a chunk to a reading: a model marks the evidence, and the values are read out of it."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from datetime import date
from heapq import nlargest
from itertools import permutations

from msgspec.structs import replace

from simulator.conditions import Condition, Op
from simulator.domain.fields import fields
from simulator.domain.household import Implications, implications
from simulator.domain.market import Market
from simulator.domain.places import PLACE_KINDS
from simulator.errors import UserError
from simulator.language import Language
from simulator.language.detection import asked_for, is_foreign, script_of, spoken_in
from simulator.language.text import fold
from simulator.understanding.commands import overrule
from simulator.understanding.glossary import find_term
from simulator.understanding.reading import Reading, Reference, Topic
from simulator.understanding.tagging import OTHER, Chunk, Mark, Model, Tagging
from simulator.understanding.values.budgets import with_one_ceiling
from simulator.understanding.values.conditions import ValueReader
from simulator.understanding.values.references import read_reference

LONGEST_TURN = 4_000
_NEAR_MISS = 0.2
_POINTING_ACTS = (
    "ask",
    "details",
    "choose",
    "more",
    "compare",
    "advice",
    "why",
    "cheaper",
    "bigger",
    "closer",
    "newer",
)
_ADDITIVE = re.compile(
    r"\b(?:also|too\W*$|as well|add|join(?:s|ing)?\b|plus)|も(?:いい|良|あり|アリ|ok|大丈夫|追加|候補|お願|入れ|一緒|同居|来|住)|でも(?:いい|良|可|構)|追加"
)
_REMOVING = re.compile(
    r"(?<!n't )(?<!not )\b(?:drop|remove|delete|forget|scrap|take\b.*\boff)\b|外して|消して|削除|取り下げ"
)
_OR = re.compile(r",? or (?:an? )?|、?(?:か|または|もしくは|あるいは)、?", re.IGNORECASE)
_RAISING = re.compile(
    r"\b(?:another|extra|add)\b|\d\w* (?:\w+ )?(?:more|higher)\b|(?:raise|increase|up)\b.* by\b|[万円千][^にまで]{0,4}(?:上げ|増や|足し|アップ)|プラス"
)
_LOWERING = re.compile(
    r"\d\w* (?:\w+ )?(?<!or )(?:less|lower|cheaper|off)\b|(?:lower|reduce|cut|down)\b.* by\b|[万円千][^にまで]{0,4}(?:下げ|減ら|安く)"
)


@dataclasses.dataclass(frozen=True)
class Interpreter:
    model: Model
    market: Market
    rules: Implications = dataclasses.field(default_factory=implications)

    def read(self, chunk: Chunk, language: Language | None = None) -> Reading:
        """`language` is the conversation's so far. Without one, the script of the text decides."""
        _check(chunk)
        current = language or script_of(chunk.customer + chunk.agent)
        if wanted := asked_for(chunk.customer):
            return Reading(wanted, act="repeat")
        if is_foreign(chunk.customer) and not self.market.places.named(chunk.customer, PLACE_KINDS):
            return Reading(current, act="foreign")
        tagging = overrule(chunk, self.model.tag(chunk))
        language = self._language(chunk.customer, current, is_answer=tagging.answer is not None)
        rules, marks = self.rules, _with_alternatives(chunk, _with_both_sizes(tagging, self.rules))
        values = ValueReader(chunk, marks, language, self.market, rules, date.today())
        conditions = _grouped(
            [(mark, found) for mark in marks if mark.is_condition for found in values.conditions(mark)]
        )
        asked = tuple(Topic(mark.field, mark.value, mark.evidence[0]) for mark in marks if mark.mode == "asked")
        released = [mark for mark in marks if mark.mode == "released" and mark.field != OTHER]
        folded = fold(chunk.customer)
        points = bool(asked) or tagging.act in _POINTING_ACTS or len(chunk.customer) < 8
        short = nlargest(
            3, sorted(tagging.scores.keys() - {OTHER, *(mark.field for mark in marks)}), tagging.scores.__getitem__
        )
        household = values.household
        return Reading(
            language,
            _distinct([*with_one_ceiling(conditions), *_also_implied(conditions, rules)]),
            tagging.answer,
            tagging.act,
            released=tuple(
                Topic(m.field, name, m.evidence[0]) for m in released for name in values.known_places(m) or (m.value,)
            ),
            asked=asked,
            unsearchable=tuple(m.evidence[0] for m in marks if m.field == OTHER and m.mode == "explicit"),
            reference=read_reference(chunk.customer, self.market.places, language) if points else Reference(),
            term=find_term(chunk.customer) if tagging.act == "explain" else None,
            people=household.people if household else None,
            additive=bool(_ADDITIVE.search(folded)),
            removing=bool(_REMOVING.search(folded)),
            shift=1 if _RAISING.search(folded) else -1 if _LOWERING.search(folded) else 0,
            nearest=tuple((field, round(tagging.scores[field], 3)) for field in short),
        )

    def _language(self, text: str, current: Language, *, is_answer: bool) -> Language:
        if spoken_in(text, current, is_answer=is_answer) == current:
            return current
        for mention in reversed(self.market.places.mentioned(text, PLACE_KINDS, typos=False)):
            text = text[: mention.start] + " " + text[mention.end :]
        return spoken_in(text, current, is_answer=is_answer)


def _check(chunk: Chunk) -> None:
    if not chunk.customer.strip():
        raise UserError("The customer's utterance is empty. Give some text.")
    if (length := max(len(chunk.customer), len(chunk.agent))) > LONGEST_TURN:
        raise UserError(f"A turn may have {LONGEST_TURN:,} characters, and this one has {length:,}. Shorten it.")


def _with_both_sizes(tagging: Tagging, rules: Implications) -> tuple[Mark, ...]:
    """A household implies bedrooms and floor area alike, so a near miss on one is made good by the other."""
    found = {mark.field for mark in tagging.marks}
    for mark in tagging.marks:
        other = {"floor_plan": "floor_area", "floor_area": "floor_plan"}.get(mark.field)
        missed = other and other not in found and mark.mode == "implicit" and tagging.scores.get(other, 0) >= _NEAR_MISS
        if other and missed and rules.household.count(" ".join(span.text for span in mark.evidence)):
            return *tagging.marks, Mark(other, "implicit", mark.evidence, score=round(tagging.scores[other], 3))
    return tagging.marks


def _with_alternatives(chunk: Chunk, marks: Sequence[Mark]) -> list[Mark]:
    """Two wishes with nothing but "or" between them are alternatives, whether or not the model says so."""
    wishes = [mark for mark in marks if mark.mode == "explicit" and mark.evidence[0].speaker == "customer"]
    joined = {
        mark
        for left, right in permutations(wishes, 2)
        if left.evidence[-1].end < right.evidence[0].start
        and _OR.fullmatch(chunk.customer[left.evidence[-1].end : right.evidence[0].start])
        for mark in (left, right)
    }
    return [replace(mark, modifiers=mark.modifiers | {"or"}) if mark in joined else mark for mark in marks]


def _grouped(found: Sequence[tuple[Mark, Condition]]) -> list[Condition]:
    """Alternatives get a group: those said to be, and those that no home could meet together."""
    keys = [_alternative_key(mark, condition) for mark, condition in found]
    shared = [key for key in dict.fromkeys(keys) if key and keys.count(key) > 1]
    return [
        condition.but(group=shared.index(key) + 1) if key in shared else condition
        for key, (_, condition) in zip(keys, found, strict=True)
    ]


def _alternative_key(mark: Mark, condition: Condition) -> str | None:
    field = fields().get(condition.field)
    if condition.op == "!=" or condition.implicit or field is None or condition.value is None:
        return None
    if condition.field in ("area", "nearest_station") and condition.value not in field.values:
        return f"place {condition.strength}"
    if condition.op == "=" and (field.exclusive or condition.field in ("railway_line", "floor_plan")):
        return f"{condition.field} {condition.strength}"
    return "said" if "or" in mark.modifiers and field.kind != "money" else None


def _also_implied(conditions: Sequence[Condition], rules: Implications) -> Iterator[Condition]:
    for condition in conditions:
        for rule in rules.also:
            applies = condition.implicit and rule.when in (condition.field, f"{condition.field}={condition.value}")
            if applies and re.search(rule.words, fold(" ".join(span.text for span in condition.evidence))):
                field, _, value = rule.add.partition("=")
                op: Op = "<=" if value.isdigit() and field not in ("floor_plan", "floor_area", "bathroom") else ">="
                added = Condition(field, op, int(value)) if value.isdigit() else Condition(field, value=value or None)
                if all(found.meaning != added.meaning for found in conditions):
                    yield added.but(implicit=True, score=condition.score, evidence=condition.evidence)


def _distinct(conditions: Sequence[Condition]) -> tuple[Condition, ...]:
    """One of each, with all its evidence. A bare field says nothing beside the same field with a value."""
    valued = {condition.field for condition in conditions if condition.value is not None}
    merged: dict[object, Condition] = {}
    for condition in conditions:
        if condition.value is None and condition.field in valued:
            continue
        first = merged.setdefault(key := (*condition.meaning, condition.implicit), condition)
        merged[key] = first.but(evidence=tuple(dict.fromkeys(first.evidence + condition.evidence)))
    return tuple(merged.values())
