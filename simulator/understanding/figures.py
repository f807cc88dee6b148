"""Numbers that do not say what they count. The conversation binds them to what is under discussion."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from simulator.conditions import Condition, Span
from simulator.language.numbers import normalise
from simulator.language.quantities import quantities
from simulator.language.sentences import is_question, sentence_spans
from simulator.understanding.moves import Figure
from simulator.understanding.tagging import NUMBER, Clause, Mark
from simulator.understanding.values.conditions import ValueReader

_COUNTED = ("rent", "price", "commute", "station_walk", "floor_area", "building_age", "floor_plan")
_BESIDE_A_FIGURE = {"show", "greeting", "thanks", "complaint", "undo", "worry", "unsure"}
_MOST = {"floor_area": 1000, "commute": 240, "station_walk": 120, "building_age": 200}
_NUMBER = re.compile(r"(?<![\d.,])[0-9]{1,9}(?:,[0-9]{3})*(?![\d.,]\d|\d)")
_ONLY_A_NUMBER = re.compile(r"\s*[\d.,]+[\s.。!]*")


def figures(values: ValueReader, marks: Sequence[Mark]) -> tuple[list[Figure], list[Mark]]:
    """The figures, and the marks that are left."""
    whole = values.chunk.whole
    if _ONLY_A_NUMBER.fullmatch(normalise(whole.text)) and (found := quantities(whole.text)):
        # The marks stay, for where nothing is under discussion.
        alone = Figure(found[0].low, _readings(values, whole, NUMBER), alone=True, span=whole)
        return [alone], [mark for mark in marks if mark.field != NUMBER]
    counted = [mark for mark in marks if mark.field in (NUMBER, *_COUNTED) and mark.evidence[0].speaker == "customer"]
    is_correction = any(mark.mode == "released" and _lacks_unit(mark) for mark in counted)
    if is_correction and (pair := _pair(values, counted[0].field)):
        return [replace(pair, score=counted[0].score)], [mark for mark in marks if mark not in counted]
    bare = [mark for mark in counted if mark.field == NUMBER or _lacks_unit(mark)]
    wrong = next((mark for mark in bare if mark.mode == "released"), None)
    right = [mark for mark in bare if mark.mode == "explicit" and (wrong or mark.field == NUMBER)]
    moves = [
        Figure(
            found[0].low,
            _readings(values, mark.evidence[0], mark.field),
            _readings(values, wrong.evidence[0], wrong.field) if wrong else (),
            span=mark.evidence[0],
            score=mark.score,
        )
        for mark in right
        if (found := quantities(mark.evidence[0].text))
    ]
    used = [*right, wrong] if moves else []
    return moves, [mark for mark in marks if mark not in used and mark.field != NUMBER]


def passed_over(values: ValueReader, clauses: Sequence[Clause]) -> Figure | None:
    """The turn's one figure with a unit, or its two without, where the model took them for no wish and no question."""
    whole = values.chunk.whole
    if not {clause.act for clause in clauses} <= _BESIDE_A_FIGURE:
        return None
    if not values.marks and not is_question(whole.text) and (pair := _pair(values, NUMBER)):
        return replace(pair, unmarked=True)
    taken = [
        span
        for m in values.marks
        if m.mode != "implicit" or m.field in ("rent", "price")
        for span in m.evidence
        if span.speaker == "customer"
    ]
    # 十分 is "enough" far more often than it is ten minutes.
    rest = whole.without(taken).replace("で十分", "で足る")
    found = [
        (quantity, values.chunk.span("customer", start, end))
        for start, end in sentence_spans(whole.text)
        for quantity in quantities(rest[start:end])
        if quantity.unit in ("money", "minutes", "m2") and not is_question(whole.text[start:end])
    ]
    if len(found) != 1 or len(quantities(found[0][1].text)) != 1:
        return None
    quantity, sentence = found[0]
    return Figure(quantity.low, _readings(values, sentence, NUMBER), unmarked=True, span=sentence)


def _pair(values: ValueReader, likeliest: str) -> Figure | None:
    """Two bare numbers, or two times. Which of them is the wrong one, the conversation knows better than the model."""
    text = values.chunk.customer
    spans = [values.chunk.span("customer", *number.span()) for number in _NUMBER.finditer(text)]
    if len(spans) != 2 or {found.unit for found in quantities(text)} not in ({None}, {"minutes"}):
        return None
    said, wrong = (_readings(values, span, likeliest) for span in spans)
    return Figure(quantities(spans[0].text)[0].low, said, wrong, span=spans[0])


def _is_plausible(reading: Condition) -> bool:
    return isinstance(reading.value, int | float) and reading.value <= _MOST.get(reading.field, reading.value)


def _lacks_unit(mark: Mark) -> bool:
    found = quantities(mark.evidence[0].text)
    return mark.evidence[0].speaker == "customer" and len(found) == 1 and found[0].unit is None


def _readings(values: ValueReader, span: Span, likeliest: str) -> tuple[Condition, ...]:
    """Only the fields that the number itself gave a value to."""
    units = {quantity.unit for quantity in quantities(span.text)}
    possible = {
        "money": ("rent", "price"),
        "minutes": ("commute", "station_walk"),
        "m2": ("floor_area",),
        "years": ("building_age",),
        "bedrooms": ("floor_plan",),
    }.get(str(units.pop() if units else None), _COUNTED)
    ordered = sorted(possible, key=lambda field: field != likeliest)
    found = (condition for field in ordered for condition in values.conditions(Mark(field, "explicit", (span,))))
    return tuple(dict.fromkeys(condition for condition in found if _is_plausible(condition)))
