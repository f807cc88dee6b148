"""What opens over the screen: a sheet to read, or a list to pick from."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import OptionList

from simulator.tui.widgets.canvas import Drawing


class Overlay(ModalScreen[int | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", show=False)]

    def __init__(self, body: Widget, title: str, hint: str, classes: str = "") -> None:
        super().__init__(classes=classes)
        body.border_title, body.border_subtitle = Content(title), Content(hint)
        self._body = body.add_class("sheet")

    def compose(self) -> ComposeResult:
        yield self._body

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)


def sheet(title: str, hint: str, draw: Callable[[int], Sequence[Content]], *, wide: bool = False) -> Overlay:
    return Overlay(VerticalScroll(Drawing(draw)), title, hint, "-broad" if wide else "")


def picker(title: str, hint: str, options: Sequence[Content]) -> Overlay:
    """Dismissed with the index of the option chosen, or None."""
    return Overlay(OptionList(*options), title, hint)
