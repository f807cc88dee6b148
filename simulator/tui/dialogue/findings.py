"""The panels beside the transcript, in one column or two. They share the height by need."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, TypeVar

from textual.geometry import Region
from textual.widget import Widget

from simulator.tui.widgets.panel import BORDER, SidePanel

if TYPE_CHECKING:
    from simulator.tui.dialogue.scene import Scene

_TWO_COLUMNS, _PADDED = 76, 40
_ALL = 1000
_Key = TypeVar("_Key", bound=Hashable)


def share(height: int, claims: Iterable[tuple[_Key, int, int]]) -> dict[_Key, int]:
    """Heights, borders included. Each claim in turn is for at least and at most so many lines, out of what is left."""
    heights: dict[_Key, int] = {}
    for key, least, most in claims:
        room = height - sum(heights.values()) + heights.get(key, 0) - BORDER
        if most and room >= min(least, most):
            heights[key] = max(heights.get(key, 0), min(most, room) + BORDER)
    return heights


class Findings(Widget):
    _panels: tuple[SidePanel, ...] = ()

    def _furnish(self) -> None:
        """The panels import the engine, which the first frame does not wait for."""
        from simulator.tui.dialogue.panels.about import AboutPanel
        from simulator.tui.dialogue.panels.homes import HomesPanel
        from simulator.tui.dialogue.panels.map import MapPanel
        from simulator.tui.dialogue.panels.plans import PlansPanel
        from simulator.tui.dialogue.panels.turn import TurnPanel

        self.about, self.turn, self.plans = AboutPanel(), TurnPanel(), PlansPanel()
        self.map, self.homes = MapPanel(), HomesPanel()
        self._panels = (self.about, self.turn, self.plans, self.map, self.homes)
        for panel in self._panels:
            panel.display = False
        self.mount_all(self._panels)

    def show(self, scene: Scene) -> None:
        if not self._panels:
            self._furnish()
        for panel in (self.about, self.turn, self.plans, self.map, self.homes):
            panel.show(scene)
        self._share_out()

    def on_resize(self) -> None:
        if self._panels:
            self._share_out()

    def _share_out(self) -> None:
        whole = self.size.region
        if whole.width >= _TWO_COLUMNS:
            left, right = whole.split_vertical(whole.width // 2)
            self._stack(left, self._panels[:3], self.about)
            self._stack(right, self._panels[3:], self.homes)
        elif whole:
            self._stack(whole, self._panels, self.homes)

    def _stack(self, column: Region, panels: tuple[SidePanel, ...], filler: SidePanel) -> None:
        """What no panel needs goes to the filler."""
        padding = int(column.width >= _PADDED)
        needs = {panel: panel.need(column.width - BORDER - 2 * padding) for panel in panels}
        claims = [
            (self.about, 1, 5),
            (self.homes, 1, max(self.homes.numbered_lines, 3)),
            (self.plans, 1, 3),
            (self.about, 1, _ALL if self.homes in panels else column.height // 2),
            (self.turn, 2, 4),
            (self.map, 6, 9),
            (self.plans, 1, _ALL),
            (self.about, 1, _ALL),
            (self.turn, 2, _ALL),
            (self.map, 6, column.height // 2),
        ]
        heights = share(column.height, [(p, least, min(most, needs[p])) for p, least, most in claims if p in needs])
        if filler in heights:
            heights[filler] += column.height - sum(heights.values())
        top = 0
        for panel in panels:
            panel.styles.padding = (0, 0 if panel is self.map else padding)
            panel.place(Region(column.x, top, column.width, heights.get(panel, 0)))
            top += heights.get(panel, 0)
