"""What can happen in a conversation. The list of these is all that undo and resume need."""

from typing import Literal

import msgspec

from simulator.conditions import Condition
from simulator.domain.facts import Fact
from simulator.language import Language
from simulator.listings.database import Order
from simulator.understanding.moves import Request, Topic

Status = Literal["stated", "proposed", "confirmed", "rejected"]
#: An old condition, and its looser form or None to drop it.
Change = tuple[Condition, Condition | None]
QuestionKind = Literal[
    "topic", "proposal", "change", "list", "home", "which", "see", "day", "apply", "restart", "leave"
]


class Question(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the agent is waiting to hear."""

    kind: QuestionKind
    topic: str | None = None
    #: The items of a proposal, in the order that they are spoken.
    conditions: tuple[Condition, ...] = ()
    changes: tuple[Change, ...] = ()
    homes: tuple[int, ...] = ()
    #: What waits for the answer to "which one?".
    request: Request | None = None
    #: The turn of the request that raised it, if one did. A new request makes a new question.
    raised: int = 0

    @property
    def key(self) -> tuple[object, ...]:
        """The same whenever this is asked."""
        meanings = tuple(condition.meaning for condition in (*self.conditions, *(old for old, _ in self.changes)))
        return self.kind, self.topic, meanings, self.homes, self.raised


class _Event(msgspec.Struct, frozen=True, omit_defaults=True, tag_field="event", tag=str.lower):
    pass


class Began(_Event, frozen=True):
    """A turn opens."""

    language: Language


class Learnt(_Event, frozen=True):
    """A fact is new, or replaces the one with its id."""

    fact: Fact


class Forgot(_Event, frozen=True):
    fact: int


class Noted(_Event, frozen=True):
    """A condition is new, or has a new status."""

    condition: Condition
    status: Status
    #: The utterance that its evidence lies in.
    utterance: str = ""
    #: The facts that it follows from.
    facts: tuple[int, ...] = ()
    #: A proposal that is not asked about: it cannot be searched, only ranks, or never got an answer.
    set_aside: bool = False
    #: What a proposal would take the place of, beyond what it contradicts.
    instead_of: tuple[Condition, ...] = ()


class Dropped(_Event, frozen=True):
    condition: Condition


class Waived(_Event, frozen=True):
    """The customer does not care about a field, or about one value of it."""

    field: str
    value: str | None = None


class Asked(_Event, frozen=True):
    question: Question | None
    #: False where the customer asked to hear it again.
    counts: bool = True


class Closed(_Event, frozen=True):
    """A topic needs no more asking."""

    topic: str


class Declined(_Event, frozen=True):
    """The customer will not loosen these."""

    conditions: tuple[Condition, ...]


class Presented(_Event, frozen=True):
    homes: tuple[int, ...]


class Discussed(_Event, frozen=True):
    """The homes that "it" and "they" now mean, and what was asked about them."""

    homes: tuple[int, ...]
    topics: tuple[Topic, ...] = ()


class Explained(_Event, frozen=True):
    subjects: tuple[str, ...]


class Paged(_Event, frozen=True):
    """The customer wants others than these, for as long as the search stays the same."""

    homes: tuple[int, ...]


class Arranged(_Event, frozen=True):
    """Homes are to come in this order, or by how like one home they are."""

    order: Order | None = None
    like: int | None = None


class Judged(_Event, frozen=True):
    """A home goes on the shortlist, is ruled out, or is neither any more."""

    home: int
    verdict: Literal["kept", "rejected"] | None


class Viewing(_Event, frozen=True):
    """A request to see a home, in place of any earlier one for it."""

    home: int
    date: str | None = None
    #: The customer's own words, and those of them that give a time.
    words: str = ""
    remote: bool = False
    time: str = ""


class Unbooked(_Event, frozen=True):
    home: int


class ToCheck(_Event, frozen=True):
    """A question for the staff, in the customer's own words."""

    home: int | None
    question: str


class Chose(_Event, frozen=True):
    """None takes the choice back."""

    home: int | None


class Paused(_Event, frozen=True):
    """The agent has summed up."""


class Ended(_Event, frozen=True):
    pass


class Relisted(_Event, frozen=True):
    """The listings were replaced, so the ids of homes mean nothing any more."""


class Undone(_Event, frozen=True):
    pass


class Restarted(_Event, frozen=True):
    pass


Event = (
    Began | Learnt | Forgot | Noted | Dropped | Waived | Asked | Closed | Declined | Presented | Discussed | Explained | Paged
    | Arranged | Judged | Viewing | Unbooked | ToCheck | Chose | Paused | Ended | Relisted | Undone | Restarted
)  # fmt: skip
