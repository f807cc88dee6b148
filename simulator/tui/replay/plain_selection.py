"""Selection in plain words: what each recognizer heard, which one was believed, and why."""

from collections.abc import Iterator
from dataclasses import dataclass

from textual.content import Content

from simulator.speech.logs.format import Header
from simulator.speech.replay.steps import Step
from simulator.tui.labels import Labels
from simulator.tui.replay.marks import (
    CHOSEN,
    MUTED,
    Picture,
    dotted,
    fit,
    label_of,
    paragraphs,
    phrase,
    shades,
    text,
)
from simulator.tui.replay.selection_panel import name_width, output_of, selection_mark, strongest_cues
from simulator.tui.widgets.wrapping import hanging, wrap

_KIND_CELLS = 13
#: The words for a phoneme distance, each with the greatest that it covers.
_LIKENESS = {"sounds_same": 0.0, "sounds_almost": 0.15, "sounds_like": 0.35, "sounds_unlike": 1.0}
#: A cue that moves the log odds by less than this is not worth a sentence.
_TELLING = 0.5
_SUREST = 0.99


@dataclass(frozen=True)
class PlainSelection:
    step: Step
    header: Header
    say: Labels
    roomy: bool

    @property
    def heard(self) -> Picture:
        utterance = self.step.utterance
        where = (text(part, MUTED) for part in (utterance.speaker, utterance.location) if part)
        legend = shades(self.say).stylize_before(MUTED) if self.roomy else Content()
        return Picture(dotted(text(self.say("heard_title"), "bold"), *where), self._outputs, legend)

    @property
    def belief(self) -> Picture:
        title = text(self.say("belief_title"), "bold") + selection_mark(self.step, self.header, self.say)
        sentences = list(self._reasons())
        return paragraphs(title, *sentences if self.roomy else [Content(self.say("space")).join(sentences)])

    def _outputs(self, width: int, height: int) -> list[Content]:
        lines = [*wrap(text(self.say("scene"), MUTED), width), Content()] if self.roomy else []
        for name, role in self.header.recognizers.items():
            label, words = output_of(name, self.step, self.header, self.say)
            lines += hanging(label + fit(text(self.say(f"knows_{role}"), MUTED), _KIND_CELLS), words, width)
        truth = self.step.utterance.truth
        if truth and truth.text and (self.roomy or self._misheard(truth.text)):
            head = fit(text(f"  {self.say('really_said')}", MUTED), name_width(self.header) + _KIND_CELLS)
            lines += [Content()] * self.roomy + hanging(head, text(truth.text, MUTED), width)
        return lines

    def _misheard(self, said: str) -> bool:
        return [*filter(str.isalnum, said.lower())] != [*filter(str.isalnum, self.step.understood.lower())]

    def _reasons(self) -> Iterator[Content]:
        selection, method = self.step.selection, self.step.turn.method
        if selection.rule in ("silence", "unchecked"):
            yield self._phrase(f"believed_{selection.rule}")
        elif not selection.is_order:
            yield self._phrase("believed_chat")
            yield from self._why_not()
        elif selection.rule in ("utterance", "word"):
            by_words = selection.rule == "word"
            distance = self.step.word_distance(selection.selected or "") if by_words else selection.margin
            limit = method.word_threshold if by_words else method.threshold
            yield self._phrase(f"believed_{selection.rule}", share=f"{distance:.0%}", limit=f"{limit:.0%}")
        else:
            yield self._phrase("believed_cues", share=f"{min(1 - selection.margin, _SUREST):.0%}")
            yield from self._why()

    def _why(self) -> Iterator[Content]:
        step = self.step
        distance = step.selection.distances.get(step.selection.selected or "")
        if step.understood != step.text or distance is None:
            yield self._phrase("words_of_generalist", words=step.understood)
        else:
            yield self._phrase(next(key for key, greatest in _LIKENESS.items() if distance <= greatest))
        if self.roomy:
            yield from self._cues("for", "in_favour")
            yield from self._cues("against", "not_in_favour")

    def _why_not(self) -> Iterator[Content]:
        selection, method = self.step.selection, self.step.turn.method
        if selection.favourite is None:
            yield self._phrase("no_contender")
        elif method.name == "paper":
            yield self._phrase("too_different", share=f"{selection.margin:.0%}", limit=f"{method.threshold:.0%}")
        elif 1 - selection.margin >= 0.5 or not (reasons := list(self._cues("against", "turned_down"))):
            yield self._phrase("not_sure_enough", share=f"{min(1 - selection.margin, _SUREST):.0%}")
        else:
            yield from reasons

    def _cues(self, side: str, sentence: str) -> Iterator[Content]:
        """The strongest cues on one side, in one sentence."""
        sign = 1 if side == "for" else -1
        names = [name for name, term in strongest_cues(self.step) if name != "prior" and term * sign >= _TELLING]
        if self.step.selection.is_order:
            names = [name for name in names if name != "distance"]  # It has a sentence of its own.
        reasons = [
            self._phrase(f"{side}_{name}") if f"{side}_{name}" in self.say else text(label_of(self.say, "cue", name))
            for name in names[: 3 if self.roomy else 1]
        ]
        if reasons:
            yield self._phrase(sentence, reasons=Content(self.say("and")).join(reasons))

    def _phrase(self, key: str, **values: Content | str) -> Content:
        selection = self.step.selection
        names = {role: next(iter(self.header.named(role)), "") for role in ("generalist", "medium")}
        selected = text(selection.selected or "", f"bold {CHOSEN}")
        return phrase(self.say, key, selected=selected, favourite=selection.favourite or "", **names, **values)
