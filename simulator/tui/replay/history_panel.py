"""The panel of earlier utterances with the antecedent marked, and among the figures what each left in the two logs."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from textual.content import Content

from simulator.speech.replay.steps import Step
from simulator.speech.resolution.nouns import Noun
from simulator.speech.resolution.turn import Turn
from simulator.tui.labels import Labels
from simulator.tui.replay.marks import ANTECEDENT, CHOSEN, MARKED, MUTED, Picture, dotted, fit, spaced, text
from simulator.tui.widgets.wrapping import hanging

_MARGIN = 4
_FAINT = 0.2
_SIGNS = {"resolved": "↩", "alike": "≈"}


@dataclass(frozen=True)
class History:
    step: Step
    say: Labels
    roomy: bool
    figures: bool

    @property
    def picture(self) -> Picture:
        legend = text(f"L1 {self.say('log_1')}  L2 {self.say('log_2')}", MUTED)
        return Picture(text(self.say("dialogue"), "bold"), self.draw, legend if self.figures else Content())

    def draw(self, width: int, height: int) -> list[Content]:
        """As many turns as fit: those that hold an antecedent, then the latest."""
        turns = [self.step.turn, *reversed(self.step.earlier)]
        marked: dict[int, set[str]] = {}
        for resolution in self.step.resolutions:
            for best in resolution.candidates[:1] if resolution.antecedent else ():
                marked.setdefault(best.distance, set()).add(best.word)
        shown: dict[int, list[Content]] = {}
        for distance in dict.fromkeys([*marked, *range(len(turns))]):
            before = turns[distance + 1] if distance + 1 < len(turns) else None
            lines = list(self._turn(turns[distance], before, distance, marked.get(distance, ()), width))
            if shown and len(lines) > height:
                break
            shown[distance], height = lines, height - len(lines)
        return [line for distance in sorted(shown, reverse=True) for line in shown[distance]]

    def _turn(
        self, turn: Turn, before: Turn | None, distance: int, marked: Collection[str], width: int
    ) -> Iterator[Content]:
        margin = fit(text(f"−{distance}", MARKED if marked else MUTED) if distance else text("▶", CHOSEN), _MARGIN)
        said, logs = self._said(turn, distance, marked), self._logs(turn, marked)
        if not self.roomy and self.figures:
            column = (width - _MARGIN) // 4
            said = _showing_mark(said, width - _MARGIN - 2 * column)
            yield (
                margin
                + fit(said, width - _MARGIN - 2 * column)
                + Content().join(fit(" " + log, column) for log in logs)
            )
            return
        if not self.figures:
            # A noun that was overheard, or carried from an earlier order, is not among the words to be marked.
            for noun in () if any(span.style == ANTECEDENT for span in said.spans) else sorted(marked):
                said += text(" → ", MUTED) + text(noun, ANTECEDENT)
        situation = turn.speaker, turn.location
        if self.roomy and any(situation) and (before is None or situation != (before.speaker, before.location)):
            name = dotted(*(text(part, MUTED) for part in situation if part))
            yield (text("─── ", MUTED) + name + text(" " + "─" * width, MUTED)).truncate(width)
        yield from hanging(margin, said, width)
        if self.figures and any(logs):
            yield from hanging(Content(" " * _MARGIN), Content("   ").join(filter(None, logs)), width)

    def _said(self, turn: Turn, distance: int, marked: Collection[str]) -> Content:
        if turn.said is None:
            return text(self.say("failed"), f"italic {MUTED}")
        styles = ["" if distance else "bold"] * len(turn.said.words)
        spans = [
            (noun.start, noun.end, ANTECEDENT) for noun in turn.heard if noun.source != "medium" and noun.text in marked
        ]
        for anaphor in (anaphor for frame in turn.frames for anaphor in frame.anaphors):
            spans.append(
                (anaphor.start or 0, anaphor.end or 0, "underline" if distance else f"bold underline {MARKED}")
            )
        for start, end, style in spans:
            styles[start:end] = [style] * (end - start)
        return spaced(list(map(text, turn.said.words, styles)), turn.meaning.language)

    def _logs(self, turn: Turn, marked: Collection[str]) -> list[Content]:
        logs = []
        listed = [noun for noun in turn.nouns if noun.text in marked or not _is_faint(noun)]
        for sign, medium in (("L1", True), ("L2", False)):
            nouns = sorted(
                (noun for noun in listed if (noun.source == "medium") == medium),
                key=lambda noun: noun.text not in marked,
            )
            words = (
                text(
                    _SIGNS.get(noun.source, "") + noun.text,
                    f"bold underline {MARKED}" if noun.text in marked else MUTED,
                )
                for noun in nouns
            )
            logs.append(text(f"{sign} ", MUTED) + text(", ", MUTED).join(words) if nouns else Content())
        return logs


def _is_faint(noun: Noun) -> bool:
    """A sound-alike so far-fetched that it would only crowd the line."""
    return noun.source == "alike" and noun.confidence < _FAINT


def _showing_mark(line: Content, width: int) -> Content:
    """A line that is too long loses its beginning rather than its antecedent."""
    end = max((span.end for span in line.spans if span.style == ANTECEDENT), default=0)
    start = next(start for start in range(end + 1) if line[start:end].cell_length < max(width - 2, 1))
    return text("…", MUTED) + line[start:] if start and line.cell_length > width else line
