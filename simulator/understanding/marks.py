"""Tidying the model's marks, so that one wish is one mark."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from simulator.conditions import Span
from simulator.domain.fields import fields
from simulator.domain.places import KINDS_OF_FIELD, Gazetteer
from simulator.language.quantities import layouts, quantities
from simulator.language.sentences import sentence_spans, states_a_wish
from simulator.understanding.clauses import inside
from simulator.understanding.tagging import POINTER, Chunk, Clause, Mark
from simulator.understanding.values.asking import asks_whether_any

#: The same words cannot mean both of a pair.
_RIVALS = ({"commute", "station_walk"}, {"rent", "price"}, {"commute", "surrounding_facilities"})
_COUNTED = ("building_age", "station_walk", "commute", "floor_plan", "floor_area")
_BREAK = re.compile(r"[,.;!?、。！？とやか]|\b(?:and|or|but|not|with)\b", re.IGNORECASE)
_NOT_BEFORE = re.compile(r"(?<!why )(?<!or )(?<!if )\bnot (?:an? |the )?$", re.IGNORECASE)
_UNWANTED = "は(?:無理|だめ|ダメ|嫌|不可|NG)(?!い?(?:では|じゃ)(?:な|あり))"
_NOT_AFTER, _NOT_WITHIN = re.compile(rf"(?:じゃ|では)なくて?(?![もて])|{_UNWANTED}"), re.compile(f"{_UNWANTED}$")
_AVERSE = re.compile(r"(?:\bnot|n't) (?:so |too |that )?(?:keen|sure|happy|wild)(?: \w+){0,2} $", re.IGNORECASE)
_SECOND_BEST = re.compile(r"\b(?:prefer(?: \w+){1,2} (?:to|over)|rather than) (?:an? )?$", re.IGNORECASE)
_NO_NEED, _IF_THERE_IS = re.compile("[はも](?:いら|要ら|必要な|不要)"), re.compile("(?:が|さえ)あれば")
_NEAR = re.compile(r"\b(?:near(?:er)?|closer? to|around)\b|の(?:近く|そば|周辺|あたり|辺り)|に近い", re.IGNORECASE)
WITHIN_REACH = re.compile(r"\beasy (?:access|to get) to\b|(?:出|行き|通い)やす", re.IGNORECASE)
_LONGEST_GAP = 12
_UNSURE, _SURE = 0.75, 0.85


def tidied_marks(chunk: Chunk, marks: Sequence[Mark]) -> list[Mark]:
    kept: list[Mark] = []
    for mark in marks:
        if any(_outranks(other, mark) for other in marks) or mark.evidence[0].text.lower() in ("a", "an", "the"):
            continue
        if kept and _continues(chunk, kept[-1], mark):
            whole = chunk.span("customer", kept[-1].evidence[0].start, mark.evidence[-1].end)
            kept[-1] = replace(kept[-1], evidence=(whole,), score=max(kept[-1].score, mark.score))
        else:
            kept.append(mark)
    return kept


def with_its_polarity(chunk: Chunk, mark: Mark, among: Sequence[Mark]) -> Mark:
    """The model may mark a thing and stop short of the word beside it that refuses it, or makes it a condition."""
    span = mark.evidence[0]
    if span.speaker != "customer":
        return mark
    before, after = chunk.customer[: span.start], chunk.customer[span.end :]
    if mark.mode == "released" and mark.value and _IF_THERE_IS.match(after):
        return replace(mark, mode="explicit")
    if mark.mode == "explicit" and mark.field in ("floor_plan", "floor_area") and _NO_NEED.match(after):
        return replace(mark, mode="released")
    if (mark.mode, mark.value, mark.modifiers) == ("explicit", "ground_floor", frozenset()) and _AVERSE.search(before):
        return replace(mark, value="above_ground_floor")
    can_be_refused = mark.field == POINTER or (
        mark.mode == "explicit" and mark.field in ("floor_plan", "property_type")
    )
    is_refused = (
        _NOT_BEFORE.search(before)
        or _NOT_AFTER.match(after)
        or (_NOT_WITHIN.search(span.text) and not re.match("い?(?:では|じゃ)", after))
    )
    is_passed_over = mark.field == "property_type" and bool(
        _SECOND_BEST.search(before) or re.match(r"より| no(?:\W*$|[.,!])", after)
    )
    is_passed_over &= not any(
        other is not mark and other.value == mark.value for other in among if other.field == mark.field
    )
    return (
        replace(mark, modifiers=mark.modifiers | {"not"}) if can_be_refused and (is_refused or is_passed_over) else mark
    )


def with_names_joined(chunk: Chunk, marks: Sequence[Mark]) -> tuple[Mark, ...]:
    """The model may cut a name at its hyphen."""
    joined: list[Mark] = []
    for mark in marks:
        last, own = joined[-1] if joined else None, mark.evidence[0]
        is_alike = (
            last and (last.field, last.mode) == (mark.field, mark.mode) and last.evidence[0].speaker == own.speaker
        )
        if (
            last
            and is_alike
            and re.fullmatch(r"\w-\w|\w-|-\w", chunk.text(own.speaker)[last.evidence[0].end - 1 : own.start + 1])
        ):
            joined[-1] = replace(last, evidence=(chunk.span(own.speaker, last.evidence[0].start, own.end),))
        else:
            joined.append(mark)
    return tuple(joined)


def before_any_home(chunk: Chunk, marks: Sequence[Mark], places: Gazetteer) -> Iterator[Mark]:
    """The model sees one sentence of the agent's, so it may take "the Ebisu 1Ks" to point at homes when none is known."""
    for mark in marks:
        span = mark.evidence[0]
        named = places.mentioned(span.text, KINDS_OF_FIELD["area"], typos=False) if mark.field == POINTER else []
        if not named or places.mentioned(chunk.agent, KINDS_OF_FIELD["area"], typos=False):
            yield mark
            continue
        yield replace(mark, field="area", mode="explicit")
        if layouts(span.text) and all(other.field != "floor_plan" for other in marks):
            yield replace(mark, field="floor_plan", mode="explicit")


def lone_place(chunk: Chunk, places: Gazetteer) -> tuple[Mark, ...]:
    """A turn that is little but a place's name gives the model no context to go by."""
    found = places.mentioned(chunk.customer, KINDS_OF_FIELD["area"], typos=False)
    spans = tuple(chunk.span("customer", mention.start, mention.end) for mention in found)
    is_alone = len(spans) == 1 and chunk.whole.without(spans).strip(" .。").casefold() in (
        "",
        "in",
        "near",
        "で",
        "です",
    )
    return (Mark("area", "explicit", spans),) if is_alone else ()


def unread_places(chunk: Chunk, marks: Sequence[Mark], clauses: Sequence[Clause], places: Gazetteer) -> Iterator[Mark]:
    """Known places in a sentence that wishes to be near them, and of which the model made nothing."""
    for sentence in unread_sentences(chunk, marks, clauses):
        field = "area" if _NEAR.search(sentence.text) else "commute" if WITHIN_REACH.search(sentence.text) else None
        if field and (states_a_wish(sentence.text) or asks_whether_any(sentence.text)):
            for found in places.mentioned(sentence.text, KINDS_OF_FIELD[field], typos=False):
                words = chunk.span("customer", sentence.start + found.start, sentence.start + found.end)
                yield Mark(field, "explicit", (words,))


def unread_sentences(chunk: Chunk, marks: Sequence[Mark], clauses: Sequence[Clause]) -> Iterator[Span]:
    read = [*(span for mark in marks for span in mark.evidence), *(clause.span for clause in clauses)]
    for start, end in sentence_spans(chunk.customer):
        if not any(span.speaker == "customer" and span.start < end - 1 and start < span.end for span in read):
            yield chunk.span("customer", start, end)


def is_only_an_echo(mark: Mark, among: Sequence[Mark]) -> bool:
    """The same words name a workplace or somewhere to live near, and the surer reading stands."""
    rivals = (other for other in among if {mark.field, other.field} == {"commute", "distance_to_place"})
    return any(o.mode == mark.mode and o.score > mark.score and inside(mark, o.evidence[0]) for o in rivals)


def _outranks(other: Mark, mark: Mark) -> bool:
    if _contradicts_part_of(mark, other):
        return True
    if not (mark.mode == other.mode == "explicit" and other.score > mark.score):
        return False
    if mark.field == other.field:
        return mark.score < _UNSURE and other.score >= _SURE and _clashes(mark, other)
    # A limit with no figure would get the usual one, which nobody asked for.
    is_a_guess = mark.field in _COUNTED and other.field not in _COUNTED and not quantities(mark.evidence[0].text)
    return ({other.field, mark.field} in _RIVALS or is_a_guess) and inside(mark, other.evidence[0])


def _contradicts_part_of(part: Mark, whole: Mark) -> bool:
    """As "the ground floor" does inside "not on the ground floor"."""
    value = fields()[part.field].values.get(part.value or "") if part.field in fields() else None
    is_part = len(part.evidence[0].text) < len(whole.evidence[0].text) and inside(part, whole.evidence[0])
    is_alike = (part.field, part.mode, part.modifiers) == (whole.field, whole.mode, whole.modifiers)
    return bool(value and whole.value in value.excludes and is_part and is_alike)


def _clashes(mark: Mark, other: Mark) -> bool:
    """Whether it denies the other, or sets a stray number beside the other's figure."""
    if mark.value and mark.value == other.value:
        return ("not" in mark.modifiers) != ("not" in other.modifiers)
    own, theirs = quantities(mark.evidence[0].text), quantities(other.evidence[0].text)
    is_stray = mark.field == "floor_plan" or not any(found.unit for found in own)
    return bool(own and theirs) and is_stray and not mark.modifiers


def _continues(chunk: Chunk, first: Mark, second: Mark) -> bool:
    """Whether they are the two ends of one phrase, whose middle the model passed over."""
    end, start = first.evidence[-1], second.evidence[0]
    if "between" in first.modifiers & second.modifiers and "railway_line" not in (first.field, second.field):
        return start.start - end.end <= _LONGEST_GAP
    gap = chunk.customer[end.end : start.start]
    is_alike = (first.field, first.mode, first.value) == (second.field, second.mode, second.value)
    is_one_figure = not all(re.search(r"\d", span.text) for span in (end, start))
    is_close = end.speaker == start.speaker == "customer" and 0 < len(gap) <= _LONGEST_GAP and not _BREAK.search(gap)
    return is_alike and is_one_figure and is_close and first.field not in KINDS_OF_FIELD
