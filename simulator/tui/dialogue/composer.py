"""The line that the customer types on."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import ClassVar

from rich.highlighter import Highlighter
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import Input

from simulator.conditions import Condition
from simulator.language.text import printable
from simulator.tui.widgets.styles import Painter


class _Evidence(Highlighter):
    def __init__(self, conditions: Sequence[Condition], painter: Painter) -> None:
        self._spans = [(span, painter.colour(c.field)) for c in reversed(conditions) for span in c.evidence]

    def highlight(self, text: Text) -> None:
        # The reading may be a few keys old: evidence counts while its words are still in place.
        for span, colour in self._spans:
            if span.speaker == "customer" and text.plain[span.start : span.end] == span.text:
                text.stylize(f"underline {colour}", span.start, span.end)


class Composer(Input):
    # Textual serves an ordinary binding after the characters that followed it, which scrambles keys that come in a
    # burst. The app serves these at once, as it does characters.
    BINDINGS: ClassVar[list[BindingType]] = [
        replace(binding, priority=True)
        for binding in Binding.make_bindings([*Input.BINDINGS, ("up", "recall(-1)"), ("down", "recall(1)")])
    ]

    def __init__(self, send: Callable[[str], bool]) -> None:
        """`send` says whether it took the line."""
        super().__init__(select_on_focus=False)
        self._send = send
        self._history: list[str] = []
        self._position = 0
        self._unsent = ""

    def preview(self, conditions: Sequence[Condition], painter: Painter) -> None:
        """Underlines the evidence in what is being typed, and names its fields on the border."""
        self.highlighter = _Evidence(conditions, painter)
        self.border_subtitle = painter.chips(conditions) if conditions else ""
        self.refresh()

    def end_preview(self) -> None:
        if self.highlighter or self.border_subtitle:
            self.highlighter, self.border_subtitle = None, ""

    def remember(self, *texts: str) -> None:
        self._history += texts
        self._position = len(self._history)

    def action_recall(self, step: int) -> None:
        if self._position == len(self._history):
            self._unsent = self.value
        self._position = min(max(self._position + step, 0), len(self._history))
        self.value = [*self._history, self._unsent][self._position]
        self.cursor_position = len(self.value)

    def take(self, text: str) -> None:
        """A key, or a paste, whose lines are run together."""
        self.replace(printable(" ".join(filter(None, text.splitlines()))), *self.selection)

    async def action_submit(self) -> None:
        if self._send(self.value):
            self.remember(self.value)
            self.clear()
            # Now, rather than on the message that follows, so that one frame paints it all.
            self.end_preview()
