"""The conversation so far. Only visible lines are drawn, so turn 500 is as quick as turn 1."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from simulator.language.text import printable
from simulator.tui.widgets.styles import Painter
from simulator.tui.widgets.wrapping import hanging

if TYPE_CHECKING:
    from simulator.dialogue.turn import Turn

_LABEL_WIDTH = 7


class Transcript(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False, priority=True),
        Binding("down", "move(1)", show=False, priority=True),
    ]
    FOCUS_ON_CLICK = False

    @dataclass
    class Selected(Message):
        index: int

    def __init__(self) -> None:
        super().__init__()
        self.selected = 0
        self._turns: Sequence[Turn] = ()
        self._painter: Painter | None = None
        self._lines: list[Content] = []
        self._strips: LRUCache[tuple[int, bool, int], Strip] = LRUCache(400)
        #: The line at which each turn starts, and the width that they were wrapped to.
        self._starts: list[int] = []
        self._width = 0

    def show(self, turns: Sequence[Turn], painter: Painter) -> None:
        """Adds the turns that are new, and selects the last. A switch of language leaves the earlier ones as drawn."""
        if turns is not self._turns or (self._painter and painter.dark != self._painter.dark):
            self._lines, self._starts = [], []
        self._turns, self._painter, self.selected = turns, painter, len(turns) - 1
        self._lay_out()

    def _lay_out(self) -> None:
        width = self.size.width - self.styles.scrollbar_size_vertical - _LABEL_WIDTH - 2
        if width != self._width:
            self._lines, self._starts, self._width = [], [], width
        if self._painter is None or width < 2:
            return
        if not self._starts:
            self._strips.clear()
        for turn in self._turns[len(self._starts) :]:
            self._starts.append(len(self._lines))
            self._lines += self._lines_of(turn, self._painter)
        self.virtual_size = Size(width, len(self._lines) - 1)
        # Forced, because the first reply that overflows comes before the scroll bar that would allow it.
        self.scroll_end(animate=False, immediate=True, force=True, x_axis=False)
        self.refresh()

    def _lines_of(self, turn: Turn, painter: Painter) -> list[Content]:
        def labelled(label: str, style: str, content: Content) -> list[Content]:
            name = Content.styled(painter.labels(label), style).truncate(_LABEL_WIDTH, pad=True)
            return hanging(name, content, _LABEL_WIDTH + self._width)

        lines = []
        if turn.customer is not None and turn.reading:
            found = turn.reading.own_conditions
            said = painter.evidence(turn.customer, found)
            lines += labelled("you", "bold $text-success", said + "\n" + painter.chips(found) if found else said)
        reply = Content("\n".join(map(printable, turn.reply.split("\n"))))
        return [*lines, *labelled("agent", "bold $text-primary", reply), Content()]

    def render_line(self, y: int) -> Strip:
        number, width = y + round(self.scroll_y), self.size.width
        if number >= len(self._lines):
            return Strip.blank(width, self.rich_style)
        inspected = self.has_focus or self.selected < len(self._starts) - 1
        marked = inspected and self._turn_at(number) == self.selected and self._lines[number].plain
        key = (number, bool(marked), width)
        if key not in self._strips:
            line = Content.styled("▎" if marked else " ", "$accent") + self._lines[number]
            self._strips[key] = Visual.to_strips(self, line, width, 1, self.visual_style, pad=True)[0]
        return self._strips[key]

    def _turn_at(self, line: int) -> int:
        return bisect_right(self._starts, line) - 1

    def select(self, index: int) -> None:
        if 0 <= index < len(self._starts):
            self.selected = index
            start, end = [*self._starts, len(self._lines)][index : index + 2]
            self.scroll_to_region(Region(0, start, 1, end - start - 1), animate=False)
            self.refresh()
            self.post_message(self.Selected(index))

    def action_move(self, step: int) -> None:
        self.select(self.selected + step)

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            self.select(self._turn_at(offset.y + round(self.scroll_y)))

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips.clear()

    def on_resize(self) -> None:
        self._lay_out()
