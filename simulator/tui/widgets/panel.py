"""Bordered panels that say how tall they would be, and are then given a place."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, clamp
from textual.message import Message
from textual.widget import Widget

#: The cells that a panel's border takes, across or down.
BORDER = 2


class SidePanel(Widget):
    auto_links = False
    # A click leaves the focus in the input.
    FOCUS_ON_CLICK = False

    def need(self, width: int) -> int:
        """The lines that would show all of it. With none, it is hidden."""
        raise NotImplementedError

    def place(self, region: Region) -> None:
        self.display = bool(region)
        if region:
            self.styles.offset, self.styles.width, self.styles.height = region.offset, *region.size


class Row(NamedTuple):
    lines: Sequence[Content]
    #: Makes what is posted when the row is picked.
    message: Callable[[], Message] | None = None
    #: Whether the turn changed it, so that it has to be in view.
    fresh: bool = False


class RowPanel(SidePanel, can_focus=True):
    """Rows that scroll, some of which can be picked."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False, priority=True),
        Binding("down", "move(1)", show=False, priority=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._draw: Callable[[int], Sequence[Row]] = lambda width: ()
        #: Each line with the index of its row, and the width that they were laid out for.
        self._rows: Sequence[Row] = ()
        self._lines: list[tuple[int, Content]] = []
        self._width: int | None = None
        self._height = self._top = 0
        self._cursor: int | None = None
        self._hovered: int | None = None
        self._note = self._button = Content()

    def fill(self, draw: Callable[[int], Sequence[Row]], note: Content | None = None, button: str = "") -> None:
        """`note` goes on the lower border. With a `button`, a click picks a row only on that, at its right edge."""
        self._draw, self._width, self._top, self._hovered = draw, None, 0, None
        self._note, self._button = note or Content(), Content.styled(button, "bold $text-error")

    def need(self, width: int) -> int:
        if width != self._width:
            self._rows, self._width = self._draw(width), width
            self._lines = [(index, line) for index, row in enumerate(self._rows) for line in row.lines]
        return len(self._lines)

    def place(self, region: Region) -> None:
        super().place(region)
        self._height = region.height - BORDER
        if self._cursor is not None:
            self._cursor = min(self._pickable(), key=lambda index: abs(index - (self._cursor or 0)), default=None)
        self._reveal([index for index, row in enumerate(self._rows) if row.fresh or index == self._cursor])

    def render(self) -> Content:
        shown, width = [], self._width or 0
        for number, (index, line) in enumerate(self._lines[self._top : self._top + self._height], self._top):
            if index in (self._cursor, self._hovered):
                button = self._button if number == 0 or self._lines[number - 1][0] != index else Content()
                line = line.truncate(width - button.cell_length, ellipsis=True, pad=True) + button
                line = line.stylize_before("bold on $primary 25%" if index == self._cursor else "on $primary 12%")
            shown.append(line)
        return Content("\n").join(shown)

    def allow_focus(self) -> bool:
        return bool(self._pickable()) or len(self._lines) > self._height

    def _pickable(self) -> list[int]:
        return [index for index, row in enumerate(self._rows) if row.message]

    def _reveal(self, rows: Sequence[int]) -> None:
        """Scrolls as little as shows these rows, or as many of the last of them as fit."""
        lines = [number for number, (index, _) in enumerate(self._lines) if index in rows]
        self._scroll_to_line(max(min(self._top, lines[0]), lines[-1] + 1 - self._height) if lines else self._top)

    def _scroll_to_line(self, top: int) -> None:
        hidden = max(len(self._lines) - self._height, 0)
        self._top = clamp(top, 0, hidden)
        more = " ".join(f"{arrow}{count}" for arrow, count in (("↑", self._top), ("↓", hidden - self._top)) if count)
        self.border_subtitle = Content(" · ").join(filter(None, [self._note, Content(more)]))
        self.refresh()

    def _row_at(self, event: events.MouseEvent) -> int | None:
        offset = event.get_content_offset(self)
        if offset is None or self._top + offset.y >= len(self._lines):
            return None
        index = self._lines[self._top + offset.y][0]
        return index if self._rows[index].message else None

    def _pick(self, index: int | None) -> None:
        if index is not None and (message := self._rows[index].message):
            self.post_message(message())

    def action_pick(self) -> None:
        self._pick(self._cursor)

    def action_move(self, step: int) -> None:
        ahead = [index for index in self._pickable()[::step] if (index - (self._cursor or 0)) * step > 0]
        if ahead:
            self._cursor = ahead[0]
            self._reveal(ahead[:1])
        else:
            self._scroll_to_line(self._top + step)

    def on_click(self, event: events.Click) -> None:
        offset, button = event.get_content_offset(self), self._button.cell_length
        if event.chain == 1 and offset is not None and (not button or offset.x >= self.size.width - button):
            self._pick(self._row_at(event))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._hovered != (row := self._row_at(event)):
            self._hovered = row
            self.refresh()

    def on_leave(self) -> None:
        self._hovered = None
        self.refresh()

    def on_mouse_scroll_down(self) -> None:
        self._scroll_to_line(self._top + 1)

    def on_mouse_scroll_up(self) -> None:
        self._scroll_to_line(self._top - 1)

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        in_view = (index for index, _ in self._lines[self._top :] if self._rows[index].message)
        self._cursor = next(in_view, None) if has_focus else None
        self._reveal([] if self._cursor is None else [self._cursor])
