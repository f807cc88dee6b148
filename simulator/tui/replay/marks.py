"""The few marks that every panel of the tab is drawn with. Whatever comes from a log goes through `text`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual.content import Content
from textual.widget import Widget

from simulator.language.text import printable

MUTED, CHOSEN, GOOD, BAD, MARKED = "$foreground 62%", "$text-primary", "$text-success", "$text-error", "$text-accent"
ANTECEDENT = f"bold reverse {MARKED}"
_ANY_HEIGHT = 99


class Picture(NamedTuple):
    """What a panel shows: `draw` takes its width and height, and gives its lines."""

    title: Content
    draw: Callable[[int, int], Sequence[Content]]
    subtitle: Content = Content()


class Panel(Widget):
    auto_links = False
    _picture = Picture(Content(), lambda width, height: ())

    def show(self, picture: Picture) -> None:
        self._picture = picture
        self.border_title, self.border_subtitle = picture.title or None, picture.subtitle or None
        self.refresh(layout=True)

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return len(self._picture.draw(width, _ANY_HEIGHT))

    def render(self) -> Content:
        width, height = self.size
        return Content("\n").join(self._picture.draw(width, height)[:height])


def text(value: object, style: str = "") -> Content:
    return Content.assemble((printable(str(value)), style))


def fit(content: Content, width: int) -> Content:
    return content.truncate(max(width, 1), ellipsis=True, pad=True)


def right(content: Content, width: int) -> Content:
    return content.pad_left(max(width - content.cell_length, 0))


def spread(left: Content, end: Content, width: int) -> Content:
    """One part at each edge. The left gives way."""
    return fit(left, width - end.cell_length - 1) + " " + end


def dotted(*parts: Content | str | None) -> Content:
    return text(" · ", MUTED).join(part if isinstance(part, Content) else text(part) for part in parts if part)


def shade(confidence: float | None) -> str:
    """Sure words are bright and doubtful ones fade. Weight and slant say the same where there is no colour."""
    if confidence is None:
        return ""
    if confidence >= 0.85:
        return "bold"
    return "$foreground 88%" if confidence >= 0.5 else f"italic $foreground {65 if confidence >= 0.25 else 48}%"


def bar(value: float, cells: int, style: str, threshold: float | None = None) -> Content:
    """A share from 0 to 1, with a tick at the threshold."""
    filled = round(min(max(value, 0), 1) * cells)
    marks = [("━", style)] * filled + [("┄", "$foreground 25%")] * (cells - filled)
    if threshold is not None:
        marks[min(int(threshold * cells), cells - 1)] = ("╋" if value >= threshold else "┃", MARKED)
    return Content.assemble(*marks)


def figure(value: float) -> str:
    """Short, and never rounded to nothing."""
    return f"{value:.2f}" if value >= 0.01 or value == 0 else f"{value:.0e}".replace("e-0", "e-")
