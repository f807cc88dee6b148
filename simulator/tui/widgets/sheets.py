"""What opens over the screen: a sheet to read, perhaps with buttons, or a list to pick from."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.style import Style
from textual.widget import Widget
from textual.widgets import OptionList

from simulator.tui.widgets.bars import clickable
from simulator.tui.widgets.canvas import Drawing
from simulator.tui.widgets.wrapping import flow


class Buttons(Drawing):
    def __init__(self, labels: Sequence[str]) -> None:
        super().__init__()
        self._labels, self.highlighted = labels, 0
        self.move(0)

    def move(self, step: int) -> None:
        self.highlighted = (self.highlighted + step) % len(self._labels)
        buttons = [
            Content.styled(f" {label} ", "bold reverse $text-primary" if index == self.highlighted else "bold on $panel")
            .stylize(Style.from_meta({"button": index}))
            for index, label in enumerate(self._labels)
        ]  # fmt: skip
        self.redraw(lambda width: [Content(), *flow(buttons, width)])


class Overlay(ModalScreen[int | None]):
    """Dismissed with the index of the option or the button that was picked, or None."""

    AUTO_FOCUS = ".sheet"
    # With priority, keys that come in a burst are served in order, even before anything here has the focus.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close", show=False, priority=True),
        Binding("enter", "pick", show=False, priority=True),
        Binding("down", "option(1)", show=False, priority=True),
        Binding("up", "option(-1)", show=False, priority=True),
        Binding("right", "button(1)", show=False, priority=True),
        Binding("left", "button(-1)", show=False, priority=True),
    ]

    def __init__(self, body: Widget, title: str, hint: str, classes: str = "", buttons: Buttons | None = None) -> None:
        super().__init__(classes=classes)
        body.border_title, body.border_subtitle = Content(title), clickable(Content(hint), "screen.close")
        body.auto_links = False
        self.body, self._buttons = body.add_class("sheet"), buttons
        self._choices = body if isinstance(body, OptionList) else None

    def compose(self) -> ComposeResult:
        yield self.body

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        needs = {"option": self._choices, "button": self._buttons, "pick": self._choices or self._buttons}
        return needs.get(action, self) is not None

    def action_close(self, picked: int | None = None) -> None:
        if self.is_active:
            self.dismiss(picked)

    def action_pick(self) -> None:
        choices = self._choices or self._buttons
        self.action_close(choices.highlighted if choices else None)

    def action_option(self, step: int) -> None:
        if self._choices:
            self._choices.action_cursor_down() if step > 0 else self._choices.action_cursor_up()

    def action_button(self, step: int) -> None:
        if self._buttons:
            self._buttons.move(step)

    def on_click(self, event: events.Click) -> None:
        # The second half of a double click was aimed at whatever opened this.
        if event.chain == 1 and (event.widget is self or "button" in event.style.meta):
            self.action_close(event.style.meta.get("button"))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_close(event.option_index)


def sheet(
    title: str, hint: str, draw: Callable[[int], Sequence[Content]], *, wide: bool = False, buttons: Sequence[str] = ()
) -> Overlay:
    bar = Buttons(buttons) if buttons else None
    return Overlay(VerticalScroll(Drawing(draw), *filter(None, [bar])), title, hint, "-broad" if wide else "", bar)


def picker(title: str, hint: str, options: Sequence[Content]) -> Overlay:
    return Overlay(OptionList(*options), title, hint)
