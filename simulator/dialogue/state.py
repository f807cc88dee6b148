"""Where a conversation stands: a value folded from its events."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from simulator.conditions import Condition
from simulator.dialogue import events
from simulator.dialogue.events import Arranged, Event, Noted, Question, Status, ToCheck, Viewing
from simulator.domain.facts import Fact, FactKind
from simulator.language import Language
from simulator.understanding.moves import Topic

#: Lists that would otherwise grow with every turn keep this many, so that a late turn costs what an early one does.
_REMEMBERED = 90
_Item = TypeVar("_Item")


class HomeMention(NamedTuple):
    home: int
    turn: int
    #: Its place in the list that the agent presented; None when it was discussed on its own.
    position: int | None


@dataclass(frozen=True, eq=False)
class State:
    language: Language = "en"
    turn: int = 0
    facts: tuple[Fact, ...] = ()
    entries: tuple[Noted, ...] = ()
    waived: frozenset[tuple[str, str | None]] = frozenset()
    #: The meanings of the conditions that may not be loosened.
    declined: frozenset[tuple[object, ...]] = frozenset()

    question: Question | None = None
    #: The key of each question, each time that it was asked.
    asked: tuple[tuple[object, ...], ...] = ()
    #: The subjects that the last turn explained.
    explained: tuple[str, ...] = ()
    #: The topics that need no more asking.
    closed: frozenset[str] = frozenset()

    #: The numbered homes, the list before them, and the search that they were drawn from.
    presented: tuple[int, ...] = ()
    earlier: tuple[int, ...] = ()
    presented_for: tuple[object, ...] = ()
    arranged: Arranged = field(default_factory=Arranged)
    paged: tuple[int, ...] = ()
    #: Every home that was read out or opened, and those that "it" means.
    mentions: tuple[HomeMention, ...] = ()
    focus: tuple[int, ...] = ()
    enquired: tuple[Topic, ...] = ()

    shortlist: tuple[int, ...] = ()
    rejected: tuple[int, ...] = ()
    viewings: tuple[Viewing, ...] = ()
    to_check: tuple[ToCheck, ...] = ()
    chosen: int | None = None
    #: Whether the agent has summed up since anything last changed.
    paused: bool = False
    ended: bool = False

    #: The state as this turn opened, and as the last turn that changed anything opened.
    opening: "State | None" = field(default=None, repr=False)
    before_last_change: "State | None" = field(default=None, repr=False)

    def having(self, *statuses: Status) -> list[Noted]:
        return [entry for entry in self.entries if entry.status in statuses]

    @property
    def conditions(self) -> tuple[Condition, ...]:
        """Those that narrow the search. Nothing inferred does until it is confirmed."""
        return tuple(entry.condition for entry in self.having("stated", "confirmed"))

    @property
    def pending(self) -> list[Noted]:
        return [entry for entry in self.having("proposed") if not entry.set_aside]

    @property
    def search(self) -> tuple[object, ...]:
        return frozenset((c.meaning, c.group) for c in self.conditions), self.arranged

    @property
    def known_homes(self) -> list[int]:
        """Those that the agent may speak of, the latest first."""
        mentioned = (mention.home for mention in reversed(self.mentions))
        kept = (*self.shortlist, *(viewing.home for viewing in self.viewings), *filter(None, [self.chosen]))
        return list(dict.fromkeys([*self.presented, *kept, *mentioned]))

    @property
    def has_just_booked(self) -> bool:
        """Whether the last turn asked for a viewing, or changed or cancelled one."""
        return self.opening is not None and self.opening.viewings != self.viewings

    @property
    def has_just_discussed(self) -> bool:
        """Whether the last turn spoke of some home on its own."""
        return any(mention.turn == self.turn and mention.position is None for mention in self.mentions[-1:])

    def entry(self, condition: Condition) -> Noted | None:
        return next((entry for entry in self.entries if entry.condition.meaning == condition.meaning), None)

    def facts_of(self, kind: FactKind) -> list[Fact]:
        return [fact for fact in self.facts if fact.kind == kind]

    def grounds(self, entries: Iterable[Noted]) -> tuple[Fact, ...]:
        """The facts that the entries follow from."""
        known = {fact.id: fact for fact in self.facts}
        return tuple(dict.fromkeys(known[id_] for entry in entries for id_ in entry.facts if id_ in known))

    def may_ask(self, question: Question) -> bool:
        return self.asked.count(question.key) < 2

    def after(self, happened: Iterable[Event]) -> "State":
        state = self
        for event in happened:
            state = state._apply(event)
        return state

    def _apply(self, event: Event) -> "State":
        match event:
            case events.Began():
                opening = replace(self, opening=None)
                return replace(
                    self, language=event.language, turn=self.turn + 1, opening=opening, ended=False, explained=()
                )
            case events.Asked(question, counts):
                asked = _with(self.asked, question.key) if question and counts else self.asked
                state = replace(self, question=question, asked=asked)
                spent = question and question.topic and not state.may_ask(question)
                return (
                    replace(state, closed=self.closed | {question.topic})
                    if spent and question and question.topic
                    else state
                )
            case events.Presented(homes):
                mentions = _with(self.mentions, *(HomeMention(home, self.turn, n) for n, home in enumerate(homes, 1)))
                earlier = self.earlier if homes == self.presented else self.presented
                listed = replace(self, presented=homes, earlier=earlier, presented_for=self.search, mentions=mentions)
                return replace(listed, focus=homes if len(homes) == 1 else (), enquired=())
            case events.Discussed(homes, topics):
                mentions = _with(self.mentions, *(HomeMention(home, self.turn, None) for home in homes))
                # The questions of one turn are all in hand.
                own = () if self.opening and self.enquired is self.opening.enquired else self.enquired
                return replace(
                    self, focus=homes, enquired=(*own, *topics) if topics else self.enquired, mentions=mentions
                )
            case events.ToCheck():
                return self if event in self.to_check else replace(self, to_check=(*self.to_check, event))
            case events.Explained():
                return replace(self, explained=(*self.explained, *event.subjects))
            case events.Paused():
                return replace(self, paused=True)
            case events.Undone():
                # What the staff were asked to check is no change, so it is not taken back.
                restored = self.before_last_change or self
                return replace(restored, language=self.language, turn=self.turn, opening=None, to_check=self.to_check)
            case events.Restarted():
                return State(self.language, self.turn, opening=self.opening, before_last_change=self.opening)
            case events.Relisted():
                # The ids of homes mean nothing in other listings.
                general = tuple(check for check in self.to_check if check.home is None)
                kept = State(self.language, self.turn, self.facts, self.entries, self.waived, closed=self.closed)
                return replace(kept, to_check=general)
            case _:
                return replace(
                    self._changed(event),
                    before_last_change=self.opening,
                    paused=self.paused and event == events.Ended(),
                )

    def _changed(self, event: Event) -> "State":
        match event:
            case events.Learnt(fact):
                return replace(self, facts=_with(self._facts_without(fact.id), fact))
            case events.Forgot():
                return replace(self, facts=self._facts_without(event.fact))
            case events.Noted():
                entries = (*self._entries_without(event.condition), event)
                spent = [entry for entry in entries if entry.status == "rejected"][:-_REMEMBERED]
                paged = self.paged if event.status in ("proposed", "rejected") else ()
                return replace(self, entries=tuple(entry for entry in entries if entry not in spent), paged=paged)
            case events.Dropped():
                return replace(self, entries=self._entries_without(event.condition), paged=())
            case events.Waived():
                return replace(self, waived=self.waived | {(event.field, event.value)})
            case events.Closed():
                return replace(self, closed=self.closed | {event.topic})
            case events.Declined():
                return replace(self, declined=self.declined | {condition.meaning for condition in event.conditions})
            case events.Paged():
                return replace(self, paged=_with(self.paged, *event.homes))
            case events.Arranged():
                return replace(self, arranged=event, paged=())
            case events.Judged(home, verdict):
                shortlist, rejected = _without(self.shortlist, home), _without(self.rejected, home)
                return replace(
                    self,
                    shortlist=(*shortlist, home) if verdict == "kept" else shortlist,
                    rejected=_with(rejected, home) if verdict == "rejected" else rejected,
                )
            case events.Viewing() | events.Unbooked():
                others = tuple(viewing for viewing in self.viewings if viewing.home != event.home)
                return replace(self, viewings=(*others, event) if isinstance(event, Viewing) else others)
            case events.Chose():
                return replace(self, chosen=event.home)
            case events.Ended():
                return replace(self, ended=True, question=None)
        raise AssertionError(event)

    def _entries_without(self, condition: Condition) -> tuple[Noted, ...]:
        return tuple(entry for entry in self.entries if entry.condition.meaning != condition.meaning)

    def _facts_without(self, id_: int) -> tuple[Fact, ...]:
        return tuple(fact for fact in self.facts if fact.id != id_)


def _with(items: tuple[_Item, ...], *more: _Item) -> tuple[_Item, ...]:
    return (*items, *more)[-_REMEMBERED:]


def _without(homes: tuple[int, ...], home: int) -> tuple[int, ...]:
    return tuple(other for other in homes if other != home)
