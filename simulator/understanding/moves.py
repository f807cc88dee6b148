"""What a customer does in a turn. Each move has the words that make it, and the model's score."""

from typing import Literal

import msgspec

from simulator.conditions import Condition, Span
from simulator.domain.facts import Fact
from simulator.domain.household import Household
from simulator.understanding.tagging import Act

#: A request to choose, restart or leave is plain from this score. On less, the agent asks.
PLAIN = 0.9
Means = Literal["foot", "bicycle"]


class Pointer(msgspec.Struct, frozen=True, omit_defaults=True):
    """Words that single out homes, or items of the agent's question."""

    surface: str
    #: 1 for "the first one", -1 for "the last".
    position: int | None = None
    #: The home's reference number.
    home: int | None = None
    place: str | None = None
    layout: str | None = None
    #: A rent, a price, a size or a floor that the home has: "the 85k one".
    figure: float | None = None
    #: `field=value`: "the one with the garden".
    feature: str | None = None
    #: A field, and whether the most of it is meant or the least: "the cheapest".
    extreme: tuple[str, bool] | None = None
    several: Literal["all", "both", "others", "kept", "it"] | None = None
    #: Whether the model passed over the words, so that they point only if a home goes by them.
    unmarked: bool = False
    #: Of the figure.
    unit: str | None = None


class Topic(msgspec.Struct, frozen=True, omit_defaults=True):
    """Something that the customer asks about."""

    field: str
    #: Their words for it.
    words: str
    value: str | None = None
    #: The place that a journey goes to.
    place: str | None = None
    #: Whether they want to know more than whether the home has it.
    detail: bool = False
    #: What it would be as a wish.
    conditions: tuple[Condition, ...] = ()
    #: For a loan: the amount paid at the start, and its length.
    down: float = 0
    years: int | None = None
    #: How many people share a cost or a floor area, where the question turns on that.
    people: int = 0
    #: How a journey is made, if not by train.
    means: Means | None = None
    #: Whether a floor area is wanted in tatami mats.
    in_mats: bool = False


class _Move(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True, tag_field="move", tag=str.lower):
    span: Span
    score: float = 1.0


class Tell(_Move, frozen=True):
    """States a fact of their life."""

    fact: Fact
    implied: tuple[Condition, ...]
    #: Whether it adds to an earlier fact of its kind, and who joins the household if so.
    also: bool = False
    newcomers: Household | None = None


class Withdraw(_Move, frozen=True):
    """Denies a fact that would imply the field, or says that it is no longer true."""

    field: str
    value: str | None = None
    leavers: Household | None = None


class Want(_Move, frozen=True):
    """Asks for something or excludes it. Several conditions are a range, or alternatives."""

    conditions: tuple[Condition, ...]
    also: bool = False
    #: Whether an amount is for each resident.
    each: bool = False
    #: The chance that they meant to let it go.
    contrary: float = 0.0
    #: Whether it would do in place of what was just proposed.
    instead: bool = False


class Drop(_Move, frozen=True):
    """Waves a field away, or one value of it."""

    field: str
    value: str | None = None


class Shift(_Move, frozen=True):
    """Wants more or less of something than now, or than the homes pointed at have."""

    field: str
    direction: Literal[-1, 1]
    amount: float | None = None
    pointers: tuple[Pointer, ...] = ()
    #: In place of an amount: 2 for "twice that".
    factor: float | None = None


class Locate(_Move, frozen=True):
    """Wants to live between places, or somewhere like one."""

    how: Literal["between", "like"]
    places: tuple[str, ...]
    line: str | None = None


class Figure(_Move, frozen=True):
    """Gives a number without saying what of, perhaps in place of a wrong one: "20, not 40"."""

    number: float
    #: What it and the wrong number would be as each field, the model's choice first.
    readings: tuple[Condition, ...]
    wrong: tuple[Condition, ...] = ()
    #: Whether it is the whole turn.
    alone: bool = False
    #: Whether the model passed over it, so that it counts only as an answer.
    unmarked: bool = False


class Unsearchable(_Move, frozen=True):
    """Wishes for what no field covers."""


class Reply(_Move, frozen=True):
    """Says yes or no to the agent's question."""

    yes: bool


class Point(_Move, frozen=True):
    """Picks out homes or items, and says no more of them."""

    pointers: tuple[Pointer, ...]
    refused: bool = False


class Request(_Move, frozen=True):
    """Asks for something about homes or beside the search, or steers the conversation."""

    act: Act
    pointers: tuple[Pointer, ...] = ()
    topics: tuple[Topic, ...] = ()
    #: The day of a viewing, their words for its time, and whether it is by video.
    date: str | None = None
    time: str = ""
    remote: bool | None = None
    #: Entries of the agent's knowledge that the words match.
    subjects: tuple[str, ...] = ()
    #: Whether the unusual end of a comparison is meant: "the dearest", 一番古い.
    reversed: bool = False


Move = Tell | Withdraw | Want | Drop | Shift | Locate | Figure | Unsearchable | Reply | Point | Request
