"""The tracker: from a turn's moves to the events that bring the facts and the search up to date."""

from simulator.dialogue.tracker.conditions import drop_foreign_budgets
from simulator.dialogue.tracker.turn import Tracked, track

__all__ = ["Tracked", "drop_foreign_budgets", "track"]
