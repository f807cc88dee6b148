"""The panel of the method's settings, with F plotted against the threshold."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from math import floor

from textual.content import Content

from simulator.speech.method import DIALS, Method
from simulator.speech.replay.browsing import Survey
from simulator.speech.replay.scoring import SWEEP_STEPS
from simulator.tui.labels import Labels
from simulator.tui.replay.marks import CHOSEN, MARKED, MUTED, Picture, fit, right, text
from simulator.tui.replay.picture_panel import link
from simulator.tui.widgets.wrapping import wrap

_BLOCKS = " ▁▂▃▄▅▆▇█"
_DIAL_CELLS = 23
_AXIS_CELLS = 5


def dials_of(method: Method) -> list[str]:
    return [name for name in DIALS if name != "word_threshold" or method.name == "paper"]


@dataclass(frozen=True)
class Tuning:
    method: Method
    #: The method as the tab opened with it.
    start: Method
    #: The dial that + and - turn.
    held: str
    survey: Survey
    say: Labels

    @property
    def picture(self) -> Picture:
        return Picture(
            text(self.say("tuning", method=self.method.name), "bold"), self.draw, text(self.say("tuning_keys"), MUTED)
        )

    def draw(self, width: int, height: int) -> list[Content]:
        dials = list(map(self._dial, dials_of(self.method)))
        if width >= 3 * _DIAL_CELLS:
            plot = list(self._plot(width - _DIAL_CELLS - 2, height))
            return [fit(dial, _DIAL_CELLS + 2) + line for dial, line in zip_longest(dials, plot, fillvalue=Content())]
        lines = [Content("  ").join(dials[row::3]) for row in range(3)]
        return [*lines, Content(), *self._plot(width, height - len(lines) - 1)]

    def _dial(self, name: str) -> Content:
        value, held = self.method.dial(name), name == self.held
        changed = "*" if value != self.start.dial(name) else " "
        label = fit(
            text(f"{'▶' if held else ' '} {self.say(f'dial_{name}')}", f"bold {CHOSEN}" if held else ""),
            _DIAL_CELLS - 6,
        )
        number = right(text(value if name == "window" else f"{value:.2f}", "bold" if held else ""), 5)
        return link(label + number + text(changed, MARKED), f"hold('{name}')")

    def _plot(self, width: int, height: int) -> Iterator[Content]:
        curve = list(self.survey.curve.values())
        if not curve:
            yield from wrap(text(self.say("no_truth" if self.survey.done else "scoring"), MUTED), width)
            return
        cells, rows = max(width - _AXIS_CELLS, 2), max(height - 2, 1)
        values = [curve[round(cell * SWEEP_STEPS / (cells - 1))] for cell in range(cells)]
        here, best = (
            round(self.method.threshold * (cells - 1)),
            max(self.survey.curve.items(), key=lambda point: point[1]),
        )
        # The curve dives at the far ends; the scale is kept for the part that matters.
        low = min(max(floor(min(values) * 10) / 10, floor(best[1] * 10) / 10 - 0.3), 0.9)
        yield text(self.say("plot", f=self.survey.whole.selection_f or 0, best=best[1], at=best[0]), MUTED)
        for row in reversed(range(rows)):
            label = "1.0" if row == rows - 1 else f"{low:.1f}" if row == 0 else ""
            eighths = (
                min(max(round(((value - low) / (1 - low) * rows - row) * 8), int(row == 0)), 8) for value in values
            )
            marks = (
                (_BLOCKS[level] if level else "╎", MARKED) if cell == here else (_BLOCKS[level], "$primary 60%")
                for cell, level in enumerate(eighths)
            )
            yield Content.assemble((f"{label:>3} ┤" if label else "    │", MUTED), *marks)
        mark = f"▲ {self.method.threshold:.2f}" if here < cells - 8 else f"{self.method.threshold:.2f} ▲"
        start = max(here if mark[0] == "▲" else here - 5, 0)
        axis = "0".ljust(cells - 1) + "1"
        yield Content.assemble(
            (" " * _AXIS_CELLS + axis[:start], MUTED), (mark, MARKED), (axis[start + len(mark) :], MUTED)
        )
