"""The moves that marks make outside any question: facts told and withdrawn, wishes made and dropped."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from simulator.conditions import Condition, Op, Span
from simulator.domain.facts import Fact, kind_of
from simulator.domain.fields import fields
from simulator.domain.household import Implications
from simulator.domain.places import KINDS_OF_FIELD
from simulator.language.quantities import layouts, quantities
from simulator.language.sentences import is_question, sentence_spans, states_a_wish
from simulator.language.text import fold
from simulator.understanding.clauses import inside, sentence_of
from simulator.understanding.marks import WITHIN_REACH, is_only_an_echo, tidied_marks, unread_sentences
from simulator.understanding.moves import Drop, Locate, Move, Request, Tell, Unsearchable, Want, Withdraw
from simulator.understanding.tagging import OTHER, UNSCORED, Chunk, Clause, Mark, Tagging
from simulator.understanding.values.budgets import is_set_aside_for_rent, with_one_ceiling
from simulator.understanding.values.conditions import ValueReader
from simulator.understanding.values.stating import is_for_the_staff

_NEAR_MISS = 0.2
_AS_WELL = re.compile(
    r"\b(?:too$|also|as well|(?:is|are) (?:fine|ok)|would do)|でも(?:いい|良い|可|大丈夫|構)|(?:k|ルーム)で?も(?!いら|要ら|う)"
)
_ENOUGH = re.compile(r" (?:is|are|would be) (?:enough|plenty)|で(?:十分|足り)")
_BUT = re.compile(r"\b(?:but|though)\b|\w{3}, |けど|ですが")
_WITH_FEES = re.compile(r"(?<!not )\bincl(?:uding|\.)? (?:the )?(?:\w+ )?fees?\b|(?:管理|共益)費込", re.IGNORECASE)
_ONE_MORE = re.compile(r"\b(?:separate|spare|extra) (?:bed)?room|寝室.{0,6}別[にがでの々]", re.IGNORECASE)
_JOINED = re.compile(r"\b(?:and|with|plus)\b|[,&+/、・とやも]")
_SIZES = {"floor_plan": "floor_area", "floor_area": "floor_plan"}


def statements(values: ValueReader, marks: Sequence[Mark]) -> Iterator[Move]:
    wishes, marks = [], _with_doubts_settled(values, [_as_meant(mark) for mark in marks])
    for mark in tidied_marks(values.chunk, marks):
        span = mark.evidence[0]
        if mark.field == OTHER:
            if mark.mode == "explicit":
                yield Unsearchable(span=span, score=mark.score)
        elif mark.mode in ("released", "withdrawn"):
            for value in values.known_places(mark) or (mark.value,):
                if mark.mode == "released":
                    yield Drop(mark.field, value, span=span, score=mark.score)
                else:
                    leavers = values.rules.household.named(span.text) if mark.field in _SIZES else None
                    yield Withdraw(mark.field, value, leavers, span=span, score=mark.score)
        elif mark.mode == "explicit" and mark.field in KINDS_OF_FIELD and mark.modifiers & {"between", "like"}:
            places = tuple(values.known_places(replace(mark, field="nearest_station")))
            lines = [line for other in marks if other.field == "railway_line" for line in values.known_places(other)]
            if mark.field == "railway_line":
                wishes.append(mark)
            else:
                how = "like" if "like" in mark.modifiers else "between"
                yield Locate(how, places, next(iter(lines), None), span=span, score=mark.score)  # type: ignore[arg-type]
        elif mark.mode == "explicit":
            wishes.append(mark)
    yield from _wants(values, wishes)
    hints = [
        mark for mark in marks if mark.is_condition and mark.mode == "implicit" and not is_only_an_echo(mark, marks)
    ]
    rooms = [m for m in hints if values.residents.marks and m.field == "floor_plan" and m not in values.residents.marks]
    yield from _tells(
        values, [mark for mark in hints if mark not in rooms], is_household=values.residents.household is not None
    )
    yield from _tells(values, rooms, is_household=False)


def unread_wishes(chunk: Chunk, marks: Sequence[Mark], clauses: Sequence[Clause]) -> Iterator[Move]:
    """What plainly wishes for something or instructs the staff, and of which the model made nothing, is kept for them."""
    wishes = [sentence for sentence in unread_sentences(chunk, marks, clauses) if states_a_wish(sentence.text)]
    yield from (Unsearchable(span=sentence, score=0) for sentence in wishes)
    read = [*(span for m in marks for span in m.evidence if m.field != OTHER), *(clause.span for clause in clauses)]
    for start, end in sentence_spans(chunk.customer):
        sentence = chunk.span("customer", start, end)
        if sentence not in wishes and is_for_the_staff(sentence.without([s for s in read if s.speaker == "customer"])):
            yield Request("check", span=sentence, score=0)


def with_both_sizes(tagging: Tagging, rules: Implications) -> tuple[Mark, ...]:
    """A household implies bedrooms and floor area alike, so a near miss on one is made good by the other."""
    found = {mark.field for mark in tagging.marks if mark.mode == "implicit"}
    for mark in tagging.marks:
        other = _SIZES.get(mark.field)
        missed = other and other not in found and mark.mode == "implicit" and tagging.scores.get(other, 0) >= _NEAR_MISS
        if other and missed and rules.household.count(" ".join(span.text for span in mark.evidence)):
            return *tagging.marks, replace(mark, field=other, value=None, score=round(tagging.scores[other], 3))
    return tagging.marks


def _wants(values: ValueReader, marks: Sequence[Mark]) -> Iterator[Want]:
    # "One bedroom? We'd want two" says the agent's figure back before it gives its own.
    stated = {mark.field for mark in marks if not is_question(sentence_of(values.chunk, mark.evidence[0]).text)}
    marks = [
        m
        for m in marks
        if m.field not in stated & _SIZES.keys() or not is_question(sentence_of(values.chunk, m.evidence[0]).text)
    ]
    # "Three would be lovely, but two is enough" asks for two.
    enough = [m for m in marks if m.field == "floor_plan" and _ENOUGH.match(values.chunk.customer, m.evidence[0].end)]
    said = values.chunk.customer
    outdone = [m for m in marks for one in enough if _BUT.search(said, m.evidence[0].end, one.evidence[0].start)]
    marks = [mark for mark in marks if mark.field != "floor_plan" or mark not in outdone]
    found = [(mark, condition) for mark in marks for condition in values.conditions(mark)]
    found = list(zip((mark for mark, _ in found), with_one_ceiling([c for _, c in found]), strict=True))
    # A bare field says nothing beside the same field with a value, and nor does a default beside a figure.
    figured = {
        c.field
        for mark, c in found
        if c.field in values.rules.defaults and not _is_named(c) and quantities(mark.evidence[0].text)
    }
    timed = {c.place for mark, c in found if quantities(mark.evidence[0].text)} | {None}
    found = [
        (mark, c)
        for mark, c in found
        if c.field not in figured or c.place not in timed or quantities(mark.evidence[0].text)
    ]
    # "Two bedrooms: one for him, one for me" asks for two.
    is_counted = any(c.field == "floor_plan" and _names_rooms(mark) for mark, c in found)
    found = [(m, c) for m, c in found if c.field != "floor_plan" or not is_counted or _names_rooms(m) or m.modifiers]
    # "Setagaya, or anywhere suburban": a zone beside a named place would replace it.
    is_placed = any(c.field == "area" and c.op == "=" and c.value and not _is_named(c) for _, c in found)
    found = [(mark, c) for mark, c in found if not (is_placed and c.field == "area" and _is_named(c))]
    valued = {condition.field for _, condition in found if condition.value is not None}
    with_fees = any(
        "fees" in m.modifiers or (m.field == "rent" and _WITH_FEES.search(m.evidence[0].text)) for m in marks
    )
    together: dict[object, list[tuple[Mark, Condition]]] = {}
    for mark, condition in found:
        if condition.value is not None or condition.field not in valued:
            key = _alternative_key(mark, condition) or mark
            together.setdefault(key, []).append(
                (mark, condition.but(with_fees=with_fees and condition.field == "rent"))
            )
    groups = 0
    for joint, pairs in together.items():
        # "One bedroom, a 1DK or a 1LDK" is those two.
        laid_out = {condition.value for _, condition in pairs if condition.layout}
        conditions = _distinct([c for _, c in pairs if c.layout or c.field != "floor_plan" or c.value not in laid_out])
        if isinstance(joint, str) and len(conditions) > 1:
            groups += 1
            conditions = tuple(condition.but(group=groups) for condition in conditions)
        modifiers = {name for mark, _ in pairs for name in mark.modifiers}
        score = max(mark.score for mark, _ in pairs)
        is_one_room = (
            conditions[0].field == "floor_plan" and conditions[0].value in (None, 1) and not conditions[0].layout
        )
        if all(c.field == "kitchen" and c.op == "=" and not values.named_value(mark) for mark, c in pairs):
            # People want many things of a kitchen, so the usual one is only a guess.
            score = min(score, UNSCORED)
        if is_one_room and re.search(r"\beach\b|それぞれ|各自|ひとり|[1一]人", pairs[0][0].evidence[0].text):
            modifiers.add("each")
        elif conditions[0].field == "floor_plan" and not is_one_room:
            modifiers.discard("each")
        if conditions[0].field == "floor_plan" and _AS_WELL.search(values.clause_around(pairs[0][0].evidence[0])):
            modifiers.add("also")
        yield Want(
            conditions,
            "also" in modifiers,
            "each" in modifiers,
            max(mark.contrary for mark, _ in pairs),
            instead=len(conditions) == 1 and "or" in modifiers,
            span=pairs[0][0].evidence[0],
            score=score,
        )


def _as_meant(mark: Mark) -> Mark:
    if mark.field == "tenure" or ("or" in mark.modifiers and mark.field == "room_placement"):
        # Neither renting nor one of two ways to avoid the stairs is a mere extra.
        return replace(mark, modifiers=mark.modifiers - {"nice"})
    if (mark.field, mark.mode) == ("distance_to_place", "explicit") and WITHIN_REACH.search(mark.evidence[0].text):
        return replace(mark, field="commute", modifiers=frozenset({"nice"}))
    if _wants_one_more_room(mark):
        return replace(mark, mode="implicit")
    if (mark.field, mark.mode) == ("rent", "implicit") and is_set_aside_for_rent(mark.evidence[0].text):
        return replace(mark, mode="explicit")
    return mark


def _with_doubts_settled(values: ValueReader, marks: Sequence[Mark]) -> list[Mark]:
    """Where the model reads two wishes into the same words, and the words name neither, the customer meant one."""
    wishes = [mark for mark in marks if mark.mode == "explicit"]
    settled = list(marks)
    for mark in (mark for mark in wishes if mark.value and not (mark.modifiers or values.names_its_value(mark))):
        rivals = [other for other in wishes if other is not mark and inside(other, mark.evidence[0])]
        if unlisted := [other for other in rivals if other.field == OTHER]:
            # It may well be something that no field covers, so the staff get it whole and the guess is only offered.
            both = [replace(mark, field=OTHER, value=None), replace(mark, score=UNSCORED)]
            settled = [found for m in settled if m not in unlisted for found in (both if m is mark else [m])]
        elif any(other.evidence == mark.evidence and other.value and _is_one_need(mark, other) for other in rivals):
            settled = [replace(m, modifiers=frozenset({"or"})) if m is mark else m for m in settled]
    return settled


def _is_one_need(mark: Mark, other: Mark) -> bool:
    """Two charges are often named in one word, as in 敷金礼金."""
    return (
        {mark.field, other.field}.isdisjoint(("upfront_cost", "tenure"))
        and not _JOINED.search(mark.evidence[0].text)
        and not other.modifiers
    )


def _wants_one_more_room(mark: Mark) -> bool:
    """ "A separate room for the office" gives no count, so it is one more than the household needs."""
    words = mark.evidence[0].text
    return (
        (mark.field, mark.mode) == ("floor_plan", "explicit")
        and bool(_ONE_MORE.search(words))
        and not _names_rooms(mark)
        and not mark.value
    )


def _names_rooms(mark: Mark) -> bool:
    words = mark.evidence[0].text
    return bool(layouts(words)) or any(found.unit == "bedrooms" for found in quantities(words))


def _alternative_key(mark: Mark, condition: Condition) -> str | None:
    """Shared by alternatives: those said to be, and those that no home could meet together."""
    field = fields().get(condition.field)
    if condition.op == "!=" or field is None or condition.value is None:
        return None
    if condition.field in ("area", "nearest_station") and condition.value not in field.values:
        return f"place {condition.strength}"
    if "or" in mark.modifiers and field.kind == "feature":
        return f"said {condition.strength}"
    if condition.op == "=" and (field.exclusive or condition.field in ("railway_line", "floor_plan")):
        return f"{condition.field} {condition.strength}"
    # The two ends of a range both hold.
    is_range = condition.field in _SIZES or field.kind == "money"
    return f"said {condition.strength}" if "or" in mark.modifiers and not is_range else None


def _tells(values: ValueReader, marks: Sequence[Mark], *, is_household: bool) -> Iterator[Tell]:
    found = [(mark, condition) for mark in marks for condition in values.conditions(mark)]
    implied = _distinct([*(c for _, c in found), *_also_implied([c for _, c in found], values.rules)])
    sizes = {condition.field for condition in implied} & _SIZES.keys()
    is_household = is_household or len(sizes) == 2
    tells: list[Tell] = []
    for condition in sorted(implied, key=lambda c: (kind_of(c.field, c.value) == "life", c.field != "floor_plan")):
        kind = "household" if is_household and condition.field in _SIZES else kind_of(condition.field, condition.value)
        span = max(condition.evidence, key=lambda span: len(span.text))
        # What follows from the same words as a pet, say, follows from the pet.
        same = [
            index
            for index, tell in enumerate(tells)
            if (kind == "life" and _overlap(tell.span, span) > 0.6) or kind == tell.fact.kind in ("household", "income")
        ]
        if same:
            index = max(
                same, key=lambda index: (tells[index].fact.kind != "household", _overlap(tells[index].span, span))
            )
            tells[index] = replace(tells[index], implied=(*tells[index].implied, condition))
            continue
        about = condition.field + (f"={condition.value}" if _is_named(condition) else "")
        fact = Fact(kind, span, values.chunk.text(span.speaker), about, condition.place)
        also = any("also" in mark.modifiers for mark, _ in found if mark.field == condition.field)
        tell = Tell(fact, (condition,), also, span=span, score=condition.score)
        tells.append(_with_people(values, tell) if kind in ("household", "workplace") else tell)
    yield from tells


def _with_people(values: ValueReader, tell: Tell) -> Tell:
    rules = values.rules.household
    if tell.fact.kind == "workplace":
        # Someone else's workplace does not replace the customer's.
        return replace(tell, also=tell.also or rules.named(values.clause_around(tell.span)) is not None)
    people, bedrooms = values.residents.household or (
        None,
        int(guess) if isinstance(guess := tell.implied[0].value, int) else None,
    )
    words = "、".join(span.text for span in tell.implied[0].evidence)
    newcomers = None if rules.total(words) else rules.named(words)
    return replace(tell, fact=replace(tell.fact, people=people, bedrooms=bedrooms), newcomers=newcomers)


def _is_named(condition: Condition) -> bool:
    return condition.field in fields() and condition.value in fields()[condition.field].values


def _overlap(left: Span, right: Span) -> float:
    """The share of the shorter span that lies in the other."""
    shared = min(left.end, right.end) - max(left.start, right.start) if left.speaker == right.speaker else 0
    return shared / max(1, min(len(left.text), len(right.text)))


def _also_implied(conditions: Sequence[Condition], rules: Implications) -> Iterator[Condition]:
    for condition in conditions:
        for rule in rules.also:
            applies = rule.when in (condition.field, f"{condition.field}={condition.value}")
            if applies and re.search(rule.words, fold(" ".join(span.text for span in condition.evidence))):
                field, _, value = rule.add.partition("=")
                op: Op = "<=" if value.isdigit() and field not in (*_SIZES, "bathroom") else ">="
                added = Condition(field, op, int(value)) if value.isdigit() else Condition(field, value=value or None)
                if all(found.meaning != added.meaning for found in conditions):
                    yield added.but(implicit=True, score=condition.score, evidence=condition.evidence)


def _distinct(conditions: Sequence[Condition]) -> tuple[Condition, ...]:
    """One of each, with all its evidence. A bare field says nothing beside the same field with a value."""
    valued = {condition.field for condition in conditions if condition.is_complete}
    merged: dict[object, Condition] = {}
    for condition in conditions:
        if condition.is_complete or condition.field not in valued:
            first = merged.setdefault(condition.meaning, condition)
            merged[condition.meaning] = first.but(evidence=tuple(dict.fromkeys(first.evidence + condition.evidence)))
    return tuple(merged.values())
