"""What the agent does in a turn. The policy decides these, and words are made from them last."""

from typing import Literal

import msgspec

from simulator.conditions import Condition
from simulator.dialogue.events import Question, Viewing
from simulator.domain.facts import Fact
from simulator.listings.database import Order
from simulator.understanding.moves import Topic


class _Act(msgspec.Struct, frozen=True, omit_defaults=True, tag_field="act", tag=str.lower):
    pass


class Remark(_Act, frozen=True):
    """A set sentence, by its key in `data/wording/agent.toml`, with whatever it names."""

    key: str
    #: The customer's words, or a place.
    words: str = ""
    conditions: tuple[Condition, ...] = ()
    homes: tuple[int, ...] = ()
    places: tuple[str, ...] = ()
    count: int = 0


class Changed(_Act, frozen=True):
    """Says how the search has changed."""

    added: tuple[Condition, ...] = ()
    #: Those that the customer agreed to as the agent had just named them.
    confirmed: tuple[Condition, ...] = ()
    removed: tuple[Condition, ...] = ()
    #: Those whose figure is overwritten by one that is added.
    overwritten: tuple[Condition, ...] = ()


class Count(_Act, frozen=True):
    count: int
    #: How many of them surely match. The others' listings do not say.
    sure: int
    wider: bool = False


class Ask(_Act, frozen=True):
    question: Question
    #: For a proposal: the reasons, if they have not just been given, and what it would replace.
    facts: tuple[Fact, ...] = ()
    instead_of: tuple[Condition, ...] = ()
    #: For a change that would let homes in: how many.
    count: int = 0


class Infer(_Act, frozen=True):
    """Gives the reasons for inferences, without asking about them."""

    conditions: tuple[Condition, ...]
    facts: tuple[Fact, ...]
    #: Whether the customer asked why.
    asked: bool = False


class Present(_Act, frozen=True):
    homes: tuple[int, ...]
    count: int
    sure: int
    how: Literal["best", "more", "again", "ordered", "like"] = "best"
    order: Order | None = None


class Describe(_Act, frozen=True):
    homes: tuple[int, ...]


class Answer(_Act, frozen=True):
    """What the listings of some homes say on a topic. `stated` is those whose listing says anything."""

    homes: tuple[int, ...]
    topic: Topic
    stated: tuple[int, ...]


#: What the agent has just said on a topic, if anything: what the listing has, or what is usual.
Told = Literal["listing", "explanation"] | None


class WillCheck(_Act, frozen=True):
    """The listings of these homes leave the topic open. `question` is all the customer's words, if they ask no more."""

    homes: tuple[int, ...]
    topic: Topic
    question: str = ""
    after: Told = None


class Compare(_Act, frozen=True):
    """Ranks the homes by one measure, the winner first, or without one sets them side by side."""

    homes: tuple[int, ...]
    order: Order | None = None
    #: How long a difference in rent is to be added up for.
    months: int = 0


class Assess(_Act, frozen=True):
    """Why a home suits the customer, and what is against it."""

    homes: tuple[int]
    recommended: bool
    #: The fields in which it is the best of the homes that it stands beside, and those in which it is weak.
    strengths: tuple[str, ...]
    drawbacks: tuple[str, ...]
    met: tuple[Condition, ...]
    missed: tuple[Condition, ...]
    facts: tuple[Fact, ...]
    #: Whether they asked only what is against it.
    only_against: bool = False


class Priced(_Act, frozen=True):
    """Sets a home's cost beside the usual one for its layout and area, with what would explain the gap."""

    homes: tuple[int]
    usual: int | None
    causes: tuple[str, ...]
    #: What the customer takes it to be.
    is_dear: bool = False


class Booked(_Act, frozen=True):
    viewings: tuple[Viewing, ...]


class Explain(_Act, frozen=True):
    subject: str
    brief: bool = False


class Rate(_Act, frozen=True):
    """The going rate for homes of some kind."""

    conditions: tuple[Condition, ...]
    low: float
    median: float
    high: float


class Buys(_Act, frozen=True):
    """What a budget gets in a place: how many homes, and their usual size and age."""

    conditions: tuple[Condition, ...]
    count: int
    size: float | None = None
    age: float | None = None


class Areas(_Act, frozen=True):
    """Areas with their usual cost and the share of their homes that meet the needs, best first."""

    needs: tuple[Condition, ...]
    areas: tuple[tuple[str, float, float], ...]
    #: Whether they were picked for where they are, and not for their cost.
    by_place: bool = False


class Summary(_Act, frozen=True):
    conditions: tuple[Condition, ...]
    shortlist: tuple[int, ...]
    viewings: tuple[Viewing, ...]
    chosen: int | None
    to_check: int


Act = (
    Remark | Changed | Count | Ask | Infer | Present | Describe | Answer | WillCheck | Compare | Assess | Priced | Booked | Explain
    | Rate | Buys | Areas | Summary
)  # fmt: skip


def homes_in(act: Act) -> tuple[int, ...]:
    """Those that it lists or speaks of."""
    match act:
        case Ask():
            return act.question.homes
        case Booked():
            return tuple(viewing.home for viewing in act.viewings)
        case Summary():
            return (*filter(None, [act.chosen]), *act.shortlist, *(viewing.home for viewing in act.viewings))
        case Changed() | Count() | Infer() | Explain() | Rate() | Buys() | Areas():
            return ()
    return act.homes
