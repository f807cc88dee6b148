"""One moment of a conversation, which is all that the panels and sheets are given."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from simulator.conditions import Condition
from simulator.dialogue.events import Relisted
from simulator.dialogue.state import State
from simulator.dialogue.turn import Turn
from simulator.dialogue.wording.homes import HomeWords, home_words
from simulator.listings.database import Listings, Results
from simulator.listings.homes import Home
from simulator.tui.labels import Labels
from simulator.tui.widgets.styles import Painter

if TYPE_CHECKING:
    from simulator.dialogue.conversation import Conversation

_SIDE_BY_SIDE = 3


@dataclass(frozen=True, eq=False)
class Scene:
    conversation: Conversation
    #: The turn that has just been taken.
    index: int
    painter: Painter

    @property
    def say(self) -> Labels:
        return self.painter.labels

    @property
    def listings(self) -> Listings:
        return self.conversation.listings

    @property
    def turn(self) -> Turn:
        return self.conversation.turns[self.index]

    @property
    def is_latest(self) -> bool:
        return self.index == len(self.conversation.turns) - 1

    @property
    def before(self) -> State:
        return self.conversation.states[self.index - 1] if self.index else State()

    @cached_property
    def state(self) -> State:
        state, later = self.conversation.states[self.index], self.conversation.turns[self.index + 1 :]
        # Its homes are those of listings that have since been replaced.
        return state.after([Relisted()]) if any(Relisted() in turn.events for turn in later) else state

    @cached_property
    def results(self) -> Results:
        return self.conversation.matches.results(self.state)

    @cached_property
    def words(self) -> HomeWords:
        words = home_words(self.listings, self.state, self.state.presented)
        return HomeWords(self.listings, self.painter.words, words.wanted, words.numbered)

    @property
    def picks(self) -> list[Home]:
        """The homes that the agent has numbered."""
        return [self.listings.home(home) for home in self.state.presented]

    @property
    def rivals(self) -> list[Home]:
        """The homes to set side by side: those under discussion, or kept, or numbered, or else the best matches."""
        state = self.state
        numbered = tuple(home for home in state.presented if home not in state.rejected)
        ids = next((ids for ids in (state.focus, state.shortlist, numbered) if len(ids) > 1), ())
        return [self.listings.home(home) for home in ids[-_SIDE_BY_SIDE:]] or self.results.homes[:_SIDE_BY_SIDE]

    def misses(self, home: Home) -> list[Condition]:
        """The conditions that keep the home out of the search. One that meets an alternative misses none of them."""
        verdicts = {c: self.listings.meets(home, c) for c in self.state.conditions if c.strength == "must"}
        passed = {condition.group for condition, met in verdicts.items() if met is not False and condition.group}
        return [condition for condition, met in verdicts.items() if met is False and condition.group not in passed]
