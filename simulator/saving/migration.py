"""Reading a turn that was saved in format 1, which kept no facts, moves or acts."""

from collections.abc import Iterator
from typing import Any

import msgspec

from simulator.conditions import Condition, Span
from simulator.dialogue.events import Chose, Discussed, Ended, Event, Judged, Learnt
from simulator.dialogue.turn import Turn
from simulator.domain.facts import Fact, kind_of
from simulator.domain.fields import fields
from simulator.understanding.moves import Drop, Move, Reply, Tell, Unsearchable, Want
from simulator.understanding.reading import Reading
from simulator.understanding.tagging import Chunk, Mark, Modifier, over_the_turn

_KINDS = {"relaxation": "change", "offer": "list", "which": "list", "take": "home"}
_Json = dict[str, Any]


class Migration:
    """Takes one conversation's turns in order. A turn that is not of format 1 raises ValueError."""

    def __init__(self) -> None:
        #: The id of each fact by its evidence, and of the household, of which there is one.
        self._ids: dict[object, int] = {}
        self._prompt = ""

    def turn(self, old: _Json) -> Turn:
        try:
            events = tuple(event for saved in old["events"] for event in self._events(saved))
            chunk = Chunk(old.get("agent", ""), old.get("customer") or "")
            reading = _reading(old["reading"], chunk) if old.get("reading") else None
            plain: _Json = {
                key: old[key] for key in ("reply", "matches", "customer", "agent", "candidates") if key in old
            }
            turn = msgspec.convert(plain | {"events": ()}, Turn)
        except (KeyError, TypeError, IndexError, AttributeError, msgspec.ValidationError) as error:
            raise ValueError(error) from error
        return msgspec.structs.replace(turn, events=events, reading=reading, prompt=self._prompt)

    def _events(self, old: _Json) -> Iterator[Event]:
        match old["event"]:
            case "noted":
                yield from self._noted(old)
            case "asked":
                question = old["question"]
                self._prompt = question["text"] if question else ""
                if question:
                    homes = [question["home"]] if question.get("home") else []
                    question = {**question, "kind": _KINDS.get(question["kind"], question["kind"]), "homes": homes}
                yield _event({**old, "question": question})
            case "discussed":
                yield Discussed((old["home"],))
            case "passedover":
                yield from (Judged(home, "rejected") for home in old["homes"])
            case "ended":
                yield from (Chose(old.get("home")), Ended())
            case "enquired":
                return
            case _:
                yield _event(old)

    def _noted(self, old: _Json) -> Iterator[Event]:
        condition, ids = msgspec.convert(old["condition"], Condition), []
        if condition.implicit and condition.evidence and old["status"] != "rejected":
            people = old.get("people")
            fact = _fact(condition, old.get("utterance", ""), people)
            key = "household" if people else (fact.utterance, fact.span)
            is_news = key not in self._ids or (people and condition.field == "floor_plan")
            ids.append(self._ids.setdefault(key, len(self._ids) + 1))
            if is_news:
                yield Learnt(msgspec.structs.replace(fact, id=ids[0]))
        yield _event({**old, "facts": ids})


def _event(keys: _Json) -> Event:
    event: Event = msgspec.convert(keys, Event)
    return event


def _fact(condition: Condition, utterance: str, people: int | None) -> Fact:
    span = max(condition.evidence, key=lambda span: len(span.text))
    if people and condition.field in ("floor_plan", "floor_area"):
        bedrooms = condition.value if condition.field == "floor_plan" and isinstance(condition.value, int) else None
        return Fact("household", span, utterance, "floor_plan", people=people, bedrooms=bedrooms)
    about = f"{condition.field}={condition.value}" if _is_named(condition) else condition.field
    return Fact(kind_of(condition.field, condition.value), span, utterance, about, condition.place)


def _reading(old: _Json, chunk: Chunk) -> Reading:
    conditions = msgspec.convert(old.get("conditions", ()), tuple[Condition, ...])
    released, asked = (
        msgspec.convert(old.get(key, ()), list[tuple[str, str | None, Span]]) for key in ("released", "asked")
    )
    moves: list[Move] = [Reply(old["answer"] == "yes", span=chunk.whole)] if old.get("answer") else []
    for condition in conditions:
        span = condition.evidence[0]
        fact = _fact(condition, chunk.text(span.speaker), old.get("people"))
        moves.append(Tell(fact, (condition,), span=span) if condition.implicit else Want((condition,), span=span))
    moves += [Drop(field, value, span=span) for field, value, span in released]
    moves += [Unsearchable(span=span) for span in msgspec.convert(old.get("unsearchable", ()), list[Span])]
    shifts, clauses = over_the_turn(chunk, old.get("act"))
    marks = [*map(_mark, conditions), *shifts]
    marks += [Mark(field, "released", (span,), value) for field, value, span in released]
    marks += [Mark(field, "asked", (span,), value) for field, value, span in asked]
    nearest = msgspec.convert(old.get("nearest", ()), tuple[tuple[str, float], ...])
    return Reading(old["language"], tuple(moves), tuple(marks), clauses, nearest)


def _mark(condition: Condition) -> Mark:
    counted = isinstance(condition.value, int | float) and (not condition.implicit or condition.field == "floor_plan")
    holds: dict[Modifier, bool] = {
        "nice": condition.strength == "nice",
        "not": condition.op == "!=",
        "or": bool(condition.group),
    }
    modifiers = frozenset(name for name, applies in holds.items() if applies)
    value = str(condition.value) if _is_named(condition) or counted else None
    return Mark(condition.field, "implicit" if condition.implicit else "explicit", condition.evidence, value, modifiers)


def _is_named(condition: Condition) -> bool:
    return condition.field in fields() and condition.value in fields()[condition.field].values
