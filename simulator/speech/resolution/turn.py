"""What the history keeps of an utterance. It holds no truth, so resolution cannot read any."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from simulator.speech.grammar.frames import Anaphor, Frame
from simulator.speech.grammar.lexicon import Lexicon
from simulator.speech.method import Method
from simulator.speech.resolution.nouns import Noun, medium_nouns, selected_nouns
from simulator.speech.resolution.overheard import Overheard, Witnesses
from simulator.speech.selection.sounds import Sound

#: An overheard noun that is less likely than this enters neither log.
_LEAST_BELIEF = 0.005


@dataclass
class Turn:
    speaker: str | None
    location: str | None
    #: The words that were taken as said, and the frame of each order in them.
    said: Sound | None
    frames: tuple[Frame, ...]
    witnesses: Witnesses
    meaning: Lexicon
    method: Method
    resolved: list[Noun] = field(default_factory=list)

    @property
    def frame(self) -> Frame | None:
        return self.frames[0] if self.frames else None

    @property
    def generalist(self) -> Sound | None:
        return self.witnesses.generalist

    @cached_property
    def heard(self) -> list[Noun]:
        """Found only when asked for: most utterances are never looked back at."""
        medium = self.witnesses.medium
        log_1 = medium_nouns(medium, self.generalist, self.meaning, self.method) if medium else []
        log_2 = list(self._selected)
        if self.method.salience:
            beliefs = ((one, self.witnesses.belief(one)) for one in self.overheard())
            log_2 += [self.witnesses.as_noun(one, belief) for one, belief in beliefs if belief >= _LEAST_BELIEF]
            log_1 = [noun for noun in log_1 if any(noun.text == other.text for other in log_2)]
        partners = {noun.text: noun for noun in log_2}
        return log_2 + [_beside(partners.get(noun.text, noun), noun) for noun in log_1]

    @cached_property
    def _selected(self) -> list[Noun]:
        if self.said is self.generalist:
            return self.witnesses.nouns
        return selected_nouns(self.said, self.frame, self.meaning) if self.said else []

    def overheard(self) -> Iterable[Overheard]:
        if self.said is self.generalist:
            return self.witnesses.misheard
        return self.witnesses.overhear(self._selected, in_order=True)

    @cached_property
    def pronouns(self) -> tuple[Anaphor, ...]:
        """Those of chat. An order's are resolved, and kept as nouns."""
        return self.meaning.pronouns(self.said.words) if self.said and not self.frames and not self.resolved else ()

    @property
    def nouns(self) -> list[Noun]:
        return self.resolved + self.heard

    def carry(self, slot: str, antecedent: str, heard: float = 1.0) -> None:
        """Keep a resolution in log 2. A noun that was faintly `heard` is no surer for having been chosen."""
        role = (self.meaning.frames and self.meaning.frames.role(antecedent)) or slot
        self.resolved.append(Noun(antecedent, role, "resolved", min(self.method.carried, heard)))


def _beside(partner: Noun, medium: Noun) -> Noun:
    """A noun of log 1 takes its case from log 2, as the medium recognizer's particles are guesses."""
    return partner._replace(source="medium", confidence=(partner if partner.overheard else medium).confidence)
