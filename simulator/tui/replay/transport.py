"""The two lines above the panels: where the replay stands, its running figures, and a timeline to click on."""

from dataclasses import dataclass

from textual.content import Content

from simulator.speech.method import METHODS
from simulator.speech.replay.browsing import Cursor, Survey
from simulator.tui.labels import Labels
from simulator.tui.replay.marks import BAD, CHOSEN, GOOD, MUTED, Picture, dotted, spread, text
from simulator.tui.widgets.bars import clickable


@dataclass(frozen=True)
class Transport:
    cursor: Cursor
    survey: Survey
    index: int
    playing: bool
    speed: float
    say: Labels

    @property
    def picture(self) -> Picture:
        figures = self._figures()
        return Picture(
            Content(), lambda width, height: [spread(self._controls(), figures, width), self._timeline(width)]
        )

    def _controls(self) -> Content:
        state = (
            text(f"▶ {self.say('playing')}", f"bold {GOOD}") if self.playing else text(f"‖ {self.say('paused')}", MUTED)
        )
        methods = (
            clickable(
                text(f" {name} ", f"bold reverse {CHOSEN}" if name == self.cursor.method.name else MUTED),
                f"focused.method('{name}')",
            )
            for name in METHODS
        )
        parts = (
            clickable(state, "focused.play") + " " + clickable(text(f"{self.speed:g}×", MUTED), "focused.speed"),
            Content().join(methods),
            clickable(text(self.cursor.opened.log.name, "bold"), "focused.open"),
        )
        return Content("  ").join(parts)

    def _figures(self) -> Content:
        tally, parts = self.survey.up_to(self.index), []
        if tally and (f := tally.selection_f) is not None:
            parts.append(text("F ", MUTED) + text(f"{f:.3f}", "bold"))
        if tally and (accuracy := tally.anaphora_accuracy) is not None:
            parts.append(
                text(f"{self.say('accuracy')} ", MUTED)
                + text(f"{accuracy:.0%}", "bold")
                + text(f" {tally.resolved}/{tally.anaphors}", MUTED)
            )
        return dotted(*parts)

    def _timeline(self, width: int) -> Content:
        count = len(self.cursor)
        place = clickable(
            text(f"{self.index + 1:,}".rjust(len(f"{count:,}")), "bold") + text(f"/{count:,}", MUTED),
            "focused.ask_place",
        )
        if not self.survey.done and count > 1000:
            place = text(f"{self.say('scoring')} {len(self.survey.outcomes) / count:.0%}  ", MUTED) + place
        cells = max(width - place.cell_length - 1, 2)
        scale = (cells - 1) / max(count - 1, 1)
        here, errors = round(self.index * scale), {round(index * scale) for index in self.survey.errors}
        marks = []
        for cell in range(cells):
            mark = ("━", CHOSEN) if cell < here else ("─", "$foreground 30%")
            mark = (
                ("●", f"bold {BAD if self.index in self.survey.errors else CHOSEN}")
                if cell == here
                else ("×", BAD)
                if cell in errors
                else mark
            )
            marks.append(clickable(text(*mark), f"focused.go_to({round(cell / scale)})"))
        return Content().join(marks) + " " + place
