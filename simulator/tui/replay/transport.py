"""The two lines above the panels: where the replay stands, its running figures, and a timeline to click on."""

from dataclasses import dataclass

from textual.content import Content

from simulator.speech.method import METHODS
from simulator.speech.replay.browsing import Cursor, Survey
from simulator.speech.replay.scoring import Tally
from simulator.tui.labels import Labels
from simulator.tui.replay.marks import BAD, CHOSEN, GOOD, MUTED, Picture, dotted, spread, text
from simulator.tui.replay.picture_panel import link


@dataclass(frozen=True)
class Transport:
    cursor: Cursor
    survey: Survey
    index: int
    playing: bool
    speed: float
    figures: bool
    say: Labels

    @property
    def picture(self) -> Picture:
        figures = self._figures() if self.figures else self._counts()
        return Picture(
            Content(), lambda width, height: [spread(self._controls(), figures, width), self._timeline(width)]
        )

    def _controls(self) -> Content:
        state = (
            text(f"▶ {self.say('playing')}", f"bold {GOOD}") if self.playing else text(f"‖ {self.say('paused')}", MUTED)
        )
        methods = (
            link(
                text(f" {name} ", f"bold reverse {CHOSEN}" if name == self.cursor.method.name else MUTED),
                f"method('{name}')",
            )
            for name in METHODS
        )
        parts = (
            link(state, "play") + " " + link(text(f"{self.speed:g}×", MUTED), "speed"),
            Content().join(methods),
            link(text(self.cursor.opened.log.name, "bold"), "open"),
        )
        return Content("  ").join(parts)

    def _counts(self) -> Content:
        """The running figures as plain counts."""
        tally = self.survey.up_to(self.index) or Tally()
        judged = tally.confusions.total()
        shares = {
            "right_recognizer": (judged - tally.selection_errors, judged),
            "right_noun": (tally.resolved, tally.anaphors),
        }
        counts = [
            text(f"{self.say(key)} ", MUTED) + text(f"{right:,}/{of:,}", "bold")
            for key, (right, of) in shares.items()
            if of
        ]
        return text("✓ ", GOOD) + dotted(*counts) if counts else Content()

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
        place = link(
            text(f"{self.index + 1:,}".rjust(len(f"{count:,}")), "bold") + text(f"/{count:,}", MUTED),
            "ask_place",
        )
        if not self.survey.done and count > 1000:
            place = text(f"{self.say('scoring')} {len(self.survey.outcomes) / count:.0%}  ", MUTED) + place
        cells = max(width - place.cell_length - 1, 2)
        scale = (cells - 1) / max(count - 1, 1)
        here = round(self.index * scale)
        # A cell of a long log stands for many utterances. A click goes to its first error, and another to its next.
        errors = {round(index * scale): index for index in reversed(self.survey.errors)}
        if (following := self.survey.error_after(self.index)) is not None and round(following * scale) == here:
            errors[here] = following
        marks = []
        for cell in range(cells):
            if cell == here:
                mark = text("●", f"bold {BAD if self.index in self.survey.errors else CHOSEN}")
            elif cell in errors:
                mark = text("×", BAD)
            else:
                mark = text("━", CHOSEN) if cell < here else text("─", "$foreground 30%")
            marks.append(link(mark, f"go_to({errors.get(cell, round(cell / scale))})"))
        return Content().join(marks) + " " + place
