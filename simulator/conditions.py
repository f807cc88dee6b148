"""A condition on homes: what understanding finds, the dialogue keeps and the listings search by."""

from collections.abc import Iterable
from typing import Any, Literal

import msgspec

Op = Literal["=", "!=", "<=", ">="]
Speaker = Literal["agent", "customer"]
Value = int | float | str | None


class Span(msgspec.Struct, frozen=True):
    """A stretch of an utterance, in code points of the text exactly as it was given."""

    speaker: Speaker
    start: int
    end: int
    text: str

    def without(self, others: "Iterable[Span]") -> str:
        """Its text with theirs blanked, so that every other letter keeps its place."""
        hidden = {at for other in others if other.speaker == self.speaker for at in range(other.start, other.end)}
        return "".join(" " if at in hidden else character for at, character in enumerate(self.text, self.start))


class Condition(msgspec.Struct, frozen=True):
    field: str
    op: Op = "="
    #: A number, a value's name, a place's name or an ISO date. None when only the field is known.
    value: Value = None
    implicit: bool = False
    score: float = 1.0
    evidence: tuple[Span, ...] = ()
    currency: str | None = None
    #: The layout, such as 1LDK, when one was named.
    layout: str | None = None
    #: Where a commute goes, or the station that a walk goes to.
    place: str | None = None
    #: `nice` ranks homes and never filters them.
    strength: Literal["must", "nice"] = "must"
    #: Alternatives share a group: a home has to meet any one of them.
    group: int | None = None
    #: Whether a rent counts the management fee too.
    with_fees: bool = False

    @property
    def meaning(self) -> tuple[object, ...]:
        """What it asks of a home, apart from how it came to be known."""
        return self.field, self.op, self.value, self.layout, self.place, self.strength, self.with_fees

    @property
    def is_complete(self) -> bool:
        """Whether enough is known of it to search by."""
        return self.value is not None and (self.field != "commute" or self.place is not None)

    def but(self, **changes: Any) -> "Condition":
        return msgspec.structs.replace(self, **changes)

    def as_json(self) -> dict[str, Any]:
        """The public form, which has the optional keys only where they apply."""
        keys: dict[str, Any] = msgspec.to_builtins(self)
        keys["with_fees"] = self.with_fees or None
        return {key: value for key, value in keys.items() if value is not None or key == "value"}
