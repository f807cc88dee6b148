"""A line to type in, over a list to pick from: for a log's path, or an utterance's number."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList


class Asking(ModalScreen[str | int | None]):
    """Dismissed with the text typed, the index of the option picked, or None."""

    AUTO_FOCUS = "Input"
    DEFAULT_CSS = """
    Asking { align: center middle; background: $background 70%; }
    Asking > Vertical {
        width: 96%; max-width: 92; height: auto; padding: 0 1; background: $surface;
        border: round $primary; border-title-style: bold; border-subtitle-color: $text-muted;
    }
    Asking Input, Asking Input:focus { height: 1; border: none; padding: 0 1; }
    Asking OptionList, Asking OptionList:focus {
        max-height: 60vh; margin-top: 1; border: none; background: $surface;
        text-wrap: nowrap; text-overflow: ellipsis; scrollbar-size-vertical: 1;
    }
    Asking OptionList > .option-list--option-highlighted { text-style: bold reverse; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", show=False),
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
    ]

    def __init__(self, title: str, hint: str, placeholder: str, options: Sequence[Content] = ()) -> None:
        super().__init__()
        self._list = OptionList(*options)
        self._list.display, self._list.can_focus = bool(options), False
        self._box = Vertical(Input(placeholder=placeholder), self._list)
        self._box.border_title, self._box.border_subtitle = Content(title), Content(hint)

    def compose(self) -> ComposeResult:
        yield self._box

    def action_move(self, by: int) -> None:
        if self._list.option_count:
            self._list.highlighted = ((self._list.highlighted or 0) + by) % self._list.option_count

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        self.dismiss(event.value.strip() or self._list.highlighted)

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self.dismiss(event.option_index)


def typed_path(text: str) -> Path:
    """A path as it is typed, or as a terminal pastes a dragged file: in quotes, or with its spaces escaped."""
    # Unlike Path's, this expanduser leaves an unknown ~name alone.
    return Path(os.path.expanduser(text.strip("'\"").replace("\\ ", " ").replace("\0", "")))  # noqa: PTH111
