"""The frame and its anaphors in plain words: what was asked for, and what "it" was taken to mean."""

from collections.abc import Iterator
from dataclasses import dataclass

from textual.content import Content

from simulator.anaphora.resolver import Candidate
from simulator.speech.logs.opening import OpenLog
from simulator.speech.orders.framing import NO_FRAME
from simulator.speech.replay.steps import Step
from simulator.speech.resolution.history import Resolution
from simulator.tui.labels import Labels
from simulator.tui.replay.frame_panel import antecedent_marks, why_no_frame
from simulator.tui.replay.marks import ANTECEDENT, MARKED, MUTED, Picture, dotted, label_of, paragraphs, phrase, text

_RIVALS = 3
#: A rival with this share of the best score is named, however it was heard.
_SERIOUS = 0.2
#: A rival with this share of the best score lost by too little for any one factor to be the reason.
_CLOSE = 0.9


@dataclass(frozen=True)
class PlainMeaning:
    step: Step
    opened: OpenLog
    say: Labels
    roomy: bool

    @property
    def picture(self) -> Picture:
        marks = antecedent_marks(self.step, self.opened.log.header, self.say)
        title = Content(" ").join(filter(None, [text(self.say("meaning_title"), "bold"), marks]))
        frames = [self._frame(order) for order, frame in enumerate(self.step.turn.frames) if frame != NO_FRAME]
        lines = frames or list(self._no_frame())
        for resolution in self.step.resolutions:
            lines += [Content()] * self.roomy + list(self._resolution(resolution))
        return paragraphs(title, *lines)

    def _frame(self, order: int) -> Content:
        frame = self.step.turn.frames[order]
        slots = {
            slot: text(noun or "?", "bold" if slot in frame.slots else f"bold {MARKED}")
            for slot, noun in self.step.slots(order).items()
        }
        parts = {"verb": text((frame.verb or "?").replace("_", " "), "bold"), **slots}
        return dotted(*(text(f"{label_of(self.say, 'slot', slot)}: ", MUTED) + noun for slot, noun in parts.items()))

    def _no_frame(self) -> Iterator[Content]:
        step = self.step
        if step.selection.is_order or step.turn.said is None:
            yield why_no_frame(step, self.opened, self.say)
            return
        yield text(self.say("only_words" if self.opened.is_real_estate else "only_talk"))
        if nouns := dict.fromkeys(noun.text for noun in step.turn.heard if not noun.overheard):
            yield phrase(self.say, "remembered", nouns=text(self.say("comma").join(nouns), "bold"))

    def _resolution(self, resolution: Resolution) -> Iterator[Content]:
        say, anaphor, candidates = self.say, resolution.anaphor, resolution.candidates
        pronoun = (
            phrase(say, "pronoun", word=text(anaphor.surface, f"bold underline {MARKED}"))
            if anaphor.surface
            else phrase(say, "unsaid", slot=label_of(say, "slot", anaphor.slot))
        )
        if resolution.antecedent is None:
            yield phrase(say, "unclear" if candidates else "unknown", pronoun=pronoun)
            yield from [text(say("asks", question=resolution.question), "bold")] if resolution.question else ()
            return
        best, *rest = candidates
        when = say("utterances_ago", count=best.distance) if best.distance else say("same_utterance")
        yield phrase(say, "taken_to_mean", pronoun=pronoun, noun=text(best.word, ANTECEDENT), when=when)
        if self.roomy and "selected" not in (sources := self._sources(best)):
            yield text(say("carried" if "resolved" in sources else "overheard"))
        rest = [one for one in rest if one.score >= _SERIOUS * best.score or not self._is_noise(one)]
        for rival in rest[: _RIVALS if self.roomy else 1]:
            reason = self._why_it_lost(rival, best)
            yield phrase(say, "not_that", noun=text(rival.word, "bold"), reason=reason).stylize_before(MUTED)

    def _is_noise(self, candidate: Candidate) -> bool:
        """A noun that was merely overheard, or that no grammar has, is mostly a mishearing and would only puzzle."""
        return "unknown" in candidate.factors or self._sources(candidate).isdisjoint(("selected", "resolved"))

    def _sources(self, candidate: Candidate) -> set[str]:
        turn = (*self.step.earlier, self.step.turn)[-1 - candidate.distance]
        # This utterance's resolved nouns hold the very decision that is being explained.
        heard = [noun for noun in turn.heard if noun.text == candidate.word]
        nouns = heard if heard and not candidate.distance else turn.nouns
        return {noun.source for noun in nouns if noun.text == candidate.word and not noun.overheard}

    def _why_it_lost(self, rival: Candidate, best: Candidate) -> str:
        if rival.score >= _CLOSE * best.score:
            return self.say("lost_narrowly")
        factors = [*rival.factors, *best.factors]
        worst = min(factors, key=lambda name: rival.factors.get(name, 1) / best.factors.get(name, 1))
        return self.say(f"lost_{worst}" if f"lost_{worst}" in self.say else "lost_otherwise")
