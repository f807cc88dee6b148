"""The three panels beside the transcript: this turn, the conditions, and the homes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from rich.cells import cell_len
from textual import events
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList

from simulator.conditions import Condition
from simulator.dialogue.events import Noted
from simulator.dialogue.turn import Turn
from simulator.tui.widgets.canvas import Drawing
from simulator.tui.widgets.styles import MUTED, STATUS_MARKS, Painter
from simulator.tui.widgets.wrapping import wrap

if TYPE_CHECKING:
    from simulator.dialogue.wording.homes import HomeWords
    from simulator.listings.homes import Home


class TurnPanel(VerticalScroll, can_focus=False):
    def __init__(self) -> None:
        self._drawing = Drawing()
        super().__init__(self._drawing)

    def show(self, turn: Turn, number: int | None, painter: Painter) -> None:
        """`number` is given for an earlier turn."""
        say = painter.labels
        self.border_title = say("this_turn") if number is None else say("earlier_turn", number=number)

        def draw(width: int) -> list[Content]:
            if turn.reading is None:
                return wrap(Content.styled(say("turn_hint"), MUTED), width)
            return [*_candidates(turn, painter, width), *painter.reading(turn.reading, width)]

        self._drawing.redraw(draw)


def _candidates(turn: Turn, painter: Painter, width: int) -> list[Content]:
    if not turn.candidates or not turn.reading:
        return []
    surface = next((p.surface for move in turn.reading.moves for p in getattr(move, "pointers", ())), "")
    lines = [
        Content.styled(painter.labels("refers", words=surface) if surface else painter.labels("refers_zero"), MUTED)
    ]
    for rank, candidate in enumerate(turn.candidates[:3]):
        factors = " × ".join(f"{factor:.2f}" for factor in candidate.factors.values())
        figure = Content.assemble((f"{factors} = " * (width >= 46), MUTED), f"{candidate.score:.3f}")
        name = Content(f"{'  ' if rank else '▸ '}{candidate.word}").truncate(
            width - figure.cell_length, ellipsis=True, pad=True
        )
        lines.append((name + figure).stylize(MUTED if rank else "bold"))
    return lines


class ConditionsPanel(OptionList):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("delete,backspace", "remove", show=False)]

    @dataclass
    class Removed(Message):
        condition: Condition

    _entries: Sequence[Noted] = ()
    _hint = ""

    def show(self, entries: Sequence[Noted], painter: Painter) -> None:
        self.border_title, self._hint = painter.labels("looking_for"), painter.labels("remove_hint")
        self._entries = sorted(entries, key=lambda entry: entry.status == "rejected")
        self.set_options(self._row(entry, painter) for entry in self._entries)
        self.can_focus = bool(entries)

    def _row(self, entry: Noted, painter: Painter) -> Content:
        condition = entry.condition
        style = {"proposed": "italic", "rejected": "strike dim"}.get(entry.status, "")
        first_of_group = next(e for e in self._entries if e.condition.group == condition.group)
        mark = painter.labels("or") if condition.group and first_of_group is not entry else STATUS_MARKS[entry.status]
        inferred = painter.labels(entry.status) if condition.implicit else ""
        described = (painter.words.describe(condition), f"{style} {painter.colour(condition.field)}")
        return Content.assemble((f"{mark} ", "bold"), described, (f"  {inferred}", MUTED))

    def action_remove(self) -> None:
        if self.highlighted is not None and self._entries[self.highlighted].status != "rejected":
            self.post_message(self.Removed(self._entries[self.highlighted].condition))

    def on_click(self, event: events.Click) -> None:
        if event.chain == 2:
            self.action_remove()

    def on_focus(self) -> None:
        self.border_subtitle = self._hint
        self.highlighted = self.highlighted or 0

    def on_blur(self) -> None:
        self.border_subtitle, self.highlighted = "", None


class HomesPanel(OptionList):
    homes: Sequence[Home] = ()
    _words: HomeWords | None = None

    def show(self, count: int, homes: Sequence[Home], words: HomeWords, painter: Painter) -> None:
        self.border_title = painter.labels("homes", count=count)
        self.border_subtitle = painter.labels("fictional") if words.listings.market.fictional else ""
        if words != self._words or homes != self.homes:
            self.homes, self._words = homes, words
            self._fill()

    def _fill(self) -> None:
        if (words := self._words) is None:
            return
        width = self.size.width - 2
        columns = [words.short_plan, *([words.size] * (width >= 42)), words.cost, *([words.walk] * (width >= 52))]
        columns += [words.age] * (width >= 66)
        cells = [[column(home) for column in columns] for home in self.homes]
        widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
        place_width = min(max(width - 3 - sum(widths) - len(widths), 8), 22)
        rows = []
        for home, row in zip(self.homes, cells, strict=True):
            figures = "".join(" " * (size - cell_len(cell) + 1) + cell for cell, size in zip(row, widths, strict=True))
            line = Content.assemble(
                " ",
                Content(words.place(home)).truncate(place_width, ellipsis=True, pad=True),
                figures,
            )
            unknown = ", ".join(words.unknowns(home))
            rows.append(line + Content.styled(f"\n   {unknown}", "italic $text-warning") if unknown else line)
        self.set_options(rows)

    def on_resize(self) -> None:
        self._fill()

    def on_focus(self) -> None:
        self.highlighted = self.highlighted or 0

    def on_blur(self) -> None:
        self.highlighted = None
