"""What the customer has told of their life."""

from typing import Any, Literal

import msgspec

from simulator.conditions import Span

#: `room` is a reason for a spare room, and `life` is any other habit or circumstance.
FactKind = Literal["household", "room", "pet", "vehicle", "workplace", "income", "date", "life"]


class Fact(msgspec.Struct, frozen=True, omit_defaults=True):
    kind: FactKind
    #: The evidence, and the utterance that it lies in.
    span: Span
    utterance: str
    #: The field that it first bears on, or `field=value`.
    about: str
    #: A workplace's name.
    place: str | None = None
    people: int | None = None
    bedrooms: int | None = None
    #: What was said of the household before it last changed.
    earlier: tuple[str, ...] = ()
    #: Given by the conversation. Inferences point at it.
    id: int = 0

    def as_json(self) -> dict[str, Any]:
        optional = {"place": self.place, "people": self.people}
        evidence = [*self.earlier, self.span.text]
        return {"id": self.id, "kind": self.kind, "evidence": evidence} | {k: v for k, v in optional.items() if v}


def kind_of(field: str, value: object) -> FactKind:
    """The kind of fact that implies this."""
    kinds: dict[str, FactKind] = {
        "floor_plan": "room",
        "parking": "vehicle",
        "commute": "workplace",
        "rent": "income",
        "price": "income",
        "available_date": "date",
    }
    return "pet" if value == "pets" else kinds.get(field, "life")
