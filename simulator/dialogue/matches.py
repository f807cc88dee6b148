"""The homes that a state of the conversation stands for."""

from functools import lru_cache

from simulator.conditions import Condition
from simulator.dialogue.state import State
from simulator.listings.database import Listings, Order, Results, Tally


class Matches:
    """Searches once for each set of conditions, however often a turn or the screen asks."""

    def __init__(self, listings: Listings) -> None:
        self.listings = listings
        self._search = lru_cache(maxsize=32)(self._search_now)

    def results(self, state: State) -> Results:
        return self._search(self._asked_of(state), frozenset(state.rejected), state.arranged.order)

    def count(self, state: State) -> int:
        return self.tally(state).passing

    def tally(self, state: State) -> Tally:
        """The query that a search begins with, so that a turn makes it once."""
        return self.listings.tally(state.conditions, state.rejected)

    def unseen(self, state: State) -> Results:
        """Without the homes that the customer has asked to get past."""
        without = {*state.rejected, *state.paged, *filter(None, [state.arranged.like])}
        return self._search(self._asked_of(state), frozenset(without), state.arranged.order)

    def _asked_of(self, state: State) -> tuple[Condition, ...]:
        """What is only proposed ranks homes, as a wish does, and so does likeness to a home."""
        ranking = [entry.condition for entry in state.having("proposed")]
        # A home that keeps to the budget with its fee comes before one that does so only without.
        ranking += [
            c.but(with_fees=True) for c in state.conditions if (c.field, c.op, c.with_fees) == ("rent", "<=", False)
        ]
        if state.arranged.like:
            home = self.listings.home(state.arranged.like)
            ranking += [
                Condition("floor_plan", "=", home.floor_plan),
                Condition("floor_plan", ">=", home.floor_plan, layout=home.layout),
                Condition("floor_area", ">=", home.floor_area and round(0.9 * home.floor_area)),
                Condition("building_age", "<=", home.building_age and home.building_age + 5),
                Condition("area", "=", home.area.ja if home.area else None),
                Condition("distance_to_place", "=", home.access[0].station.ja if home.access else None),
            ]
        return (*state.conditions, *(condition.but(strength="nice", group=None) for condition in ranking))

    def _search_now(self, conditions: tuple[Condition, ...], without: frozenset[int], order: Order | None) -> Results:
        return self.listings.search(conditions, without=without, order=order)
