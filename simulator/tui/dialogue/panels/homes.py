"""The homes: those that the agent has numbered, and then the best of the other matches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from rich.cells import cell_len
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from simulator.listings.homes import Home
from simulator.tui.dialogue.scene import Scene
from simulator.tui.widgets.panel import Row, RowPanel
from simulator.tui.widgets.styles import MUTED, PICK
from simulator.tui.widgets.wrapping import hanging

_INDENT = Content("    ")


@dataclass
class HomeOpened(Message):
    home: int


class HomesPanel(RowPanel):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "pick", show=False, priority=True)]
    _picks = 0

    def show(self, scene: Scene) -> None:
        self.border_title, self._picks = scene.say("homes", count=scene.results.count), len(scene.state.presented)
        note = Content(scene.say("fictional") if scene.listings.market.fictional else "")
        self.fill(lambda width: list(_rows(scene, width)), note)

    @property
    def numbered_lines(self) -> int:
        return sum(len(row.lines) for row in self._rows[: self._picks])


def _rows(scene: Scene, width: int) -> Iterator[Row]:
    picks = scene.picks
    homes = [*picks, *(home for home in scene.results.homes if home.id not in scene.state.presented)]
    for index, (home, line) in enumerate(zip(homes, _table(homes, scene, width - len(_INDENT)), strict=True)):
        if picks and index == len(picks):
            yield Row([Content.styled(scene.say("other_matches"), MUTED)])
        number = Content.styled(f" {index + 1} ", PICK) if index < len(picks) else Content.styled(" · ", MUTED)
        is_kept = home.id in scene.state.shortlist
        lines = [Content.assemble(number, ("★" if is_kept else " ", "$text-accent"), line)]
        if against := _against(home, scene):
            lines += hanging(_INDENT, against, width)
        yield Row(lines, partial(HomeOpened, home.id))
    if not homes:
        yield Row([Content.styled(scene.say("no_homes"), MUTED)])


def _table(homes: Sequence[Home], scene: Scene, width: int) -> Iterator[Content]:
    words = scene.words
    columns = [words.short_plan, *[words.size] * (width >= 33), words.cost, *[words.walk] * (width >= 48)]
    columns += [words.age] * (width >= 64)
    cells = [[column(home) for column in columns] for home in homes]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    place_width = max(width - sum(widths) - len(widths), 6)
    for home, row in zip(homes, cells, strict=True):
        figures = "".join(" " * (size - cell_len(cell) + 1) + cell for cell, size in zip(row, widths, strict=True))
        yield Content(words.place(home)).truncate(place_width, ellipsis=True, pad=True) + figures


def _against(home: Home, scene: Scene) -> Content:
    """A numbered home keeps its number when the search moves on, so it has to say if it no longer matches."""
    if home.id in scene.state.rejected:
        return Content.styled(f"✕ {scene.say('ruled_out')}", "$text-error")
    if misses := scene.misses(home):
        return Content.styled(f"✕ {scene.painter.words.describe_all(misses)}", "$text-error")
    return Content.styled(scene.words.joined(scene.words.unknowns(home)), "italic $text-warning")
