"""A box that shows a picture. What does not fit is counted on its last line, and can be scrolled to."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from simulator.tui.labels import Labels
from simulator.tui.replay.marks import MARKED, Picture, text
from simulator.tui.widgets.bars import clickable

_ANY_HEIGHT = 99


def link(content: Content, action: str) -> Content:
    """Runs one of the pane's actions when it is clicked, wherever the focus is."""
    return clickable(content, f"follow({action!r})")


class PicturePanel(Widget):
    @dataclass
    class Followed(Message):
        action: str

    auto_links = False
    _picture = Picture(Content(), lambda width, height: ())
    _say = Labels("replay", "en")
    _top = 0

    def show(self, picture: Picture, say: Labels) -> None:
        self._picture, self._say, self._top = picture, say, 0
        self.border_title, self.border_subtitle = picture.title or None, picture.subtitle or None
        self.refresh(layout=True)

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return len(self._picture.draw(width, _ANY_HEIGHT))

    @property
    def _lines(self) -> Sequence[Content]:
        return self._picture.draw(*self.size)

    @property
    def is_cut(self) -> bool:
        return 0 < self.size.height < len(self._lines)

    def action_follow(self, action: str) -> None:
        self.post_message(self.Followed(action))

    def slide(self, by: int) -> None:
        self._top = min(max(self._top + by, 0), len(self._lines) - self.size.height + 1) if self.is_cut else 0
        self.refresh()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.slide(1)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.slide(-1)

    def render(self) -> Content:
        lines, room = self._lines, self.size.height - 1
        if len(lines) <= self.size.height:
            return Content("\n").join(lines)
        below = len(lines) - self._top - room
        more = self._say("more_below", count=below) if below > 0 else self._say("more_above", count=self._top)
        return Content("\n").join([*lines[self._top :][:room], link(text(more, MARKED), "details")])
