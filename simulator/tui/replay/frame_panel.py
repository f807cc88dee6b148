"""Resolution in figures: the frame, and each anaphor's candidates with their scores as factors."""

from collections.abc import Iterator
from dataclasses import dataclass

from textual.content import Content

from simulator.anaphora.resolver import Candidate
from simulator.speech.logs.format import Header
from simulator.speech.logs.opening import OpenLog
from simulator.speech.replay.scoring import filler_of, judge, same_noun
from simulator.speech.replay.steps import Step
from simulator.speech.resolution.history import Resolution
from simulator.tui.labels import Labels
from simulator.tui.replay.marks import (
    ANTECEDENT,
    BAD,
    GOOD,
    MARKED,
    MUTED,
    Picture,
    bar,
    dotted,
    figure,
    fit,
    label_of,
    right,
    text,
)
from simulator.tui.replay.selection_panel import strongest_cues
from simulator.tui.widgets.wrapping import hanging, wrap

_LONGEST_WORD = 24


@dataclass(frozen=True)
class FrameFigures:
    step: Step
    opened: OpenLog
    say: Labels
    roomy: bool

    @property
    def picture(self) -> Picture:
        title = text(self.say("frame"), "bold")
        if not self.roomy and self.step.frame:
            title = Content.assemble(title, "  ", self._frame())
        elif not self.roomy and self.step.resolutions:
            title = self._why_no_frame()
        return Picture(title, self.draw, antecedent_marks(self.step, self.opened.log.header, self.say))

    def _why_no_frame(self) -> Content:
        return why_no_frame(self.step, self.opened, self.say)

    def draw(self, width: int, height: int) -> list[Content]:
        step, lines = self.step, []
        if step.frame and self.roomy:
            lines += wrap(self._frame(), width)
        if step.understood != step.text and (self.roomy or not step.resolutions):
            lines += wrap(text(self.say("mended", words=step.understood), MUTED), width)
        if not step.frame and (self.roomy or not step.resolutions):
            lines += wrap(self._why_no_frame(), width)
        if not step.resolutions:
            return lines if self.roomy else lines + self._cues(width)
        return lines + [line for resolution in step.resolutions for line in self._candidates(resolution, width)]

    def _frame(self) -> Content:
        return text(" → ", MUTED).join(map(self._order, range(len(self.step.turn.frames))))

    def _order(self, number: int) -> Content:
        frame = self.step.turn.frames[number]
        slots = [text(f"{slot}: ", MUTED) + text(noun) for slot, noun in frame.slots.items()]
        slots += [
            text(f"{one.anaphor.slot}: ", MUTED)
            + text(f"{self._surface(one)} → ")
            + text(one.antecedent or "?", f"bold {MARKED}")
            for one in self.step.resolutions
            if one.order == number
        ]
        if not frame.verb and not slots:
            return self._why_no_frame()
        return text(frame.verb or "?", "bold") + "(" + Content(", ").join(slots) + ")"

    def _surface(self, resolution: Resolution) -> str:
        return resolution.anaphor.surface or self.say("zero_pronoun")

    def _cues(self, width: int) -> list[Content]:
        """On a small screen, the cues stand here when no candidates need the room."""
        cues = [
            text(f"{label_of(self.say, 'cue', name)}\xa0".replace(" ", "\xa0"), MUTED)
            + text(f"{term:+.1f}", GOOD if term > 0 else BAD)
            for name, term in strongest_cues(self.step)
        ]
        lines = [Content()]
        for cue in cues:
            if lines[-1].cell_length + cue.cell_length + 3 > width:
                lines.append(Content())
            lines[-1] = dotted(lines[-1], cue)
        return lines if cues else []

    def _candidates(self, resolution: Resolution, width: int) -> Iterator[Content]:
        candidates, surface = resolution.candidates, self._surface(resolution)
        if self.roomy:
            yield Content()
            yield text(self.say("candidates", surface=surface, slot=resolution.anaphor.slot), MUTED)
        if resolution.question:
            yield from wrap(text(self.say("asks", question=resolution.question), f"bold {MARKED}"), width)
        elif not candidates:
            yield text(self.say("no_candidate", surface=surface), f"italic {MUTED}")
        names = min(max((text(one.word).cell_length for one in candidates), default=0), _LONGEST_WORD)
        for rank, candidate in enumerate(candidates):
            best = rank == 0 and resolution.antecedent is not None
            word = fit(text(candidate.word, ANTECEDENT if best else ""), names)
            length = (
                bar(candidate.score / candidates[0].score, 5, MARKED if best else MUTED) + " " if self.roomy else ""
            )
            head = (
                word
                + fit(text(f" −{candidate.distance}", MUTED), 5)
                + length
                + right(text(figure(candidate.score), "bold" if best else ""), 4)
                + text(" = ", MUTED)
            )
            yield from hanging(head, self._factors(candidate), width)

    def _factors(self, candidate: Candidate) -> Content:
        return text(" × ", MUTED).join(
            text(figure(factor), BAD if factor < 0.2 else "") + text(f" {label_of(self.say, 'factor', name)}", MUTED)
            for name, factor in candidate.factors.items()
        )


def why_no_frame(step: Step, opened: OpenLog, say: Labels) -> Content:
    own = "no_frame_fits" if step.selection.is_order else "chat_has_no_frame"
    reason = (opened.no_frames or own) if step.turn.said else "rule_silence"
    return text(say(reason, grammars=opened.log.header.grammars), MUTED)


def antecedent_marks(step: Step, header: Header, say: Labels) -> Content:
    """Whether each anaphor was resolved rightly, if the log knows."""
    truth = step.utterance.truth
    return dotted(
        *(
            text(f"✓ {noun}", f"bold {GOOD}")
            if same_noun(filler_of(step, slot), noun)
            else text(f"✗ {say('should_be', name=noun)}", f"bold {BAD}")
            for slot, noun in (truth.antecedents if truth else {}).items()
        ),
        text(f"✗ {say('spurious')}", f"bold {BAD}") if judge(step, header).spurious else None,
    )
