"""A line to type in, over the choices that the text leaves."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList

from simulator.tui.labels import Labels
from simulator.tui.replay.marks import BAD, MUTED, text
from simulator.tui.widgets.bars import clickable
from simulator.tui.widgets.canvas import Drawing
from simulator.tui.widgets.wrapping import wrap


class Choice(NamedTuple):
    #: What typing is matched against, and what Tab completes it to.
    name: str
    #: Empty for "none".
    value: str
    note: str = ""


class Prompt(ModalScreen[Choice | None]):
    """Dismissed with a choice, or None. While the text fits no choice, it says so and stays open."""

    AUTO_FOCUS = "Input"
    # Not DEFAULT_CSS, which the app's rules for screens and lists would override.
    CSS = """
    Prompt { align: center top; background: $background 70%; }
    Prompt > Vertical {
        width: 96%; max-width: 92; height: auto; margin-top: 2; padding: 0 1; background: $surface;
        border: round $primary; border-title-style: bold; border-subtitle-color: $text-muted;
    }
    Prompt Input, Prompt Input:focus { height: 1; margin: 1 0; border: none; padding: 0 1; background: $panel; }
    Prompt OptionList, Prompt OptionList:focus {
        max-height: 12; padding: 0; border: none; background: $surface; scrollbar-size-vertical: 1;
    }
    Prompt OptionList > .option-list--option-highlighted { color: $text; background: $primary 25%; text-style: bold; }
    Prompt OptionList:nocolor > .option-list--option-highlighted { text-style: reverse; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close", show=False),
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
        Binding("tab", "complete", show=False),
    ]

    def __init__(self, say: Labels, topic: str, suggest: Callable[[str], Sequence[Choice]], **values: object) -> None:
        """The labels `ask_TOPIC`, `about_TOPIC` and `no_TOPIC_fits` are its title, its words and its complaint."""
        super().__init__()
        self._suggest, self._choices, self._answered = suggest, list[Choice](), False
        about, complaint = text(say(f"about_{topic}", **values)), text(say(f"no_{topic}_fits", **values), BAD)
        self._input, self._list = Input(), OptionList()
        self._list.can_focus = False
        self._complaint = Drawing(lambda width: wrap(complaint, width))
        self._box = Vertical(Drawing(lambda width: wrap(about, width)), self._input, self._list, self._complaint)
        self._box.auto_links = False
        self._box.border_title = Content(say(f"ask_{topic}"))
        self._box.border_subtitle = Content(say("prompt_keys")) + clickable(Content(say("close")), "screen.close")

    def compose(self) -> ComposeResult:
        yield self._box

    def on_mount(self) -> None:
        self._narrow("")

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self._narrow(event.value.strip())

    def _narrow(self, typed: str) -> None:
        self._choices = list(self._suggest(typed))
        self._list.set_options(text(one.name) + text(f"  {one.note}", MUTED) for one in self._choices)
        self._list.highlighted = 0 if self._choices else None
        self._list.display, self._complaint.display = bool(self._choices), bool(typed) and not self._choices

    def action_move(self, by: int) -> None:
        if self._choices:
            self._list.highlighted = ((self._list.highlighted or 0) + by) % len(self._choices)

    def action_complete(self) -> None:
        if self._choices:
            self._input.value = self._choices[self._list.highlighted or 0].name
            self._input.action_end()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if self._choices:
            self._answer(self._choices[self._list.highlighted or 0])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        # Typing may have narrowed the list since the click.
        if event.option in self._list.options:
            self._answer(self._choices[event.option_index])

    def on_click(self, event: events.Click) -> None:
        if event.widget is self and event.chain == 1:
            self.action_close()

    def action_close(self) -> None:
        self._answer(None)

    def _answer(self, choice: Choice | None) -> None:
        # Keys that came together are all delivered, and a second dismissal would take the screen beneath.
        if not self._answered:
            self._answered = True
            self.dismiss(choice)
