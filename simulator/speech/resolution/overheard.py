"""Nouns that the selected output lacks but that may have been said, and the signs for and against each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp, log1p
from operator import mul
from typing import NamedTuple

from simulator.speech.grammar.lexicon import Lexicon
from simulator.speech.resolution.keywords import THING, Keyword
from simulator.speech.resolution.nouns import Noun, case_of, is_plural, selected_nouns
from simulator.speech.resolution.soundalikes import LEAST_LIKENESS
from simulator.speech.selection.distances import utterance_distance
from simulator.speech.selection.sounds import SILENCE, USUAL_CONFIDENCE, Sound, is_clearly_other

#: A recognizer that heard a noun gives it a whole vote from this confidence up. Some are sure of every word, so more
#: says nothing; but a word far under it was forced on the recognizer by its grammar.
_FULL_VOTE = 0.3
_PROBABLE = 0.5


class Signs(NamedTuple):
    """Each, times its fitted weight, adds to the log odds that the noun was said."""

    #: Always 1: its weight is the odds before any evidence.
    prior: float
    #: How like it the nearest stretch of the generalist's words sounds, past a half, times the log of its length:
    #: a short noun is like something by chance.
    likeness: float
    #: How sure the generalist is of its own words there.
    contradicted: float
    #: 1 if the generalist heard a noun there that no grammar has.
    on_noun: float
    #: 1 if the generalist's words there stand where a noun would: after "the", or before a particle.
    in_place: float
    #: 1 if the generalist heard other words there clearly.
    clearly_other: float
    #: How far its likeness is behind that of the likest other noun for the same words.
    outdone: float
    #: The medium recognizer's vote.
    medium: float
    #: The log of one more than the sum of the specialists' votes.
    specialists: float
    #: How near to the generalist's the nearest output with the noun is as a whole, times its vote.
    context: float
    #: 1 in an order, whose nouns the selected specialist has probably found.
    in_order: float


class Overheard(NamedTuple):
    text: str
    role: str
    #: Where it lies among the generalist's words; nowhere if `end` is 0.
    start: int
    end: int
    signs: Signs


@dataclass(slots=True)
class _Vote:
    """What the other recognizers say for one noun."""

    role: str = ""
    phones: str = ""
    by_medium: bool = False
    medium: float = 0.0
    specialists: float = 0.0
    context: float = 0.0


_NO_VOTE = _Vote()


@dataclass
class Witnesses:
    """What all the recognizers made of one utterance."""

    generalist: Sound | None
    medium: Sound | None
    specialists: Sequence[Sound]
    meaning: Lexicon
    #: Of the signs, in their order.
    weights: Sequence[float]

    @cached_property
    def nouns(self) -> list[Noun]:
        """The generalist's."""
        return selected_nouns(self.generalist, None, self.meaning) if self.generalist else []

    @cached_property
    def misheard(self) -> list[Overheard]:
        """Those that the generalist may have misheard."""
        return list(self.overhear(self.nouns, in_order=False))

    def belief(self, one: Overheard) -> float:
        """The probability that it was said."""
        return 1 / (1 + exp(min(-sum(map(mul, self.weights, one.signs)), 50)))

    def as_noun(self, one: Overheard, belief: float) -> Noun:
        meaning, words, (text, role, start, end, _) = self.meaning, (self.generalist or SILENCE).words, one
        keyword = Keyword(text, role, None, meaning.keywords.marker(words, start, end), start, end)
        oblique, landmark = case_of(keyword, words, meaning) if end else (False, False)
        plural = is_plural(text, meaning)
        return Noun(text, role, "alike", belief, start, end, oblique, landmark=landmark, overheard=True, plural=plural)

    def mended_keywords(self) -> list[Keyword]:
        """The generalist's keywords, after the nouns that it probably misheard. A clearly heard word is never mended."""
        generalist = self.generalist or SILENCE
        probable = [
            one for one in self.misheard if one.end and not one.signs.clearly_other and self.belief(one) >= _PROBABLE
        ]
        mended = (
            Keyword(text, role, self.meaning.category(text), "", start, end)
            for text, role, start, end, _ in sorted(probable, key=self.belief, reverse=True)
        )
        return [*mended, *self.meaning.keywords.of_generalist(generalist.words, generalist.parts)]

    def overhear(self, heard: Sequence[Noun], *, in_order: bool) -> Iterator[Overheard]:
        """The medium recognizer's nouns that are not among the `heard`. Unless those are a specialist's, `in_order`,
        also the specialists' nouns and sound-alikes."""
        frames, keywords, generalist = self.meaning.frames, self.meaning.keywords, self.generalist or SILENCE
        # Without frames, a specialist's nouns cannot be told from its other words well enough to propose any.
        search, votes, settled = bool(frames) and not in_order, self._votes(), {noun.text for noun in heard}
        asked = {
            text: vote.phones for text, vote in votes.items() if text not in settled and (search or vote.by_medium)
        }
        # An order's nouns lie among the specialist's words, not the generalist's.
        places = {} if in_order else {at: noun for noun in heard for at in range(noun.start, noun.end)}
        known = {at for at, noun in places.items() if frames and frames.role(noun.text)}
        alikes = self.meaning.soundalikes.among(generalist, known, asked, search=search)
        sureness, likest = generalist.sureness, [0.0] * len(generalist.words)
        for likeness, start, end, _ in alikes.values():
            for at in range(start, end):
                likest[at] = max(likest[at], likeness)
        for text, (likeness, start, end, length) in alikes.items():
            if text in settled:
                continue
            vote, sure = votes.get(text, _NO_VOTE), sureness[start:end] or [USUAL_CONFIDENCE]
            signs = Signs(
                prior=1.0,
                likeness=max(likeness - LEAST_LIKENESS, 0) * log1p(length),
                contradicted=sum(sure) / len(sure),
                on_noun=not places.keys().isdisjoint(range(start, end)),
                in_place=end > 0 and keywords.is_nouns_place(generalist.words, start, end),
                clearly_other=end > 0 and is_clearly_other(min(sure), likeness),
                outdone=max(likest[start:end], default=likeness) - likeness,
                medium=vote.medium,
                specialists=log1p(vote.specialists),
                context=vote.context,
                in_order=in_order,
            )
            role = vote.role or (frames and frames.role(text)) or THING
            yield Overheard(text, role, *((0, 0) if in_order else (start, end)), signs)

    def _votes(self) -> dict[str, _Vote]:
        votes: dict[str, _Vote] = {}
        for sound in (*self.specialists, *filter(None, [self.medium])):
            # Only a noun's first hearing counts: a recognizer that loops grows surer each time round.
            firsts = {one.text: one for one in reversed(self.meaning.keywords.of_medium(sound.words))}
            nearness = 1 - utterance_distance(sound, self.generalist or SILENCE) if firsts else 0.0
            for text, role, _, _, start, end in firsts.values():
                vote = votes.setdefault(text, _Vote(role, "".join(sound.parts[start:end])))
                weight = min(sound.confidence(start, end) / _FULL_VOTE, 1.0)
                vote.context = max(vote.context, nearness * weight)
                if sound is self.medium:
                    vote.medium, vote.by_medium = weight, True
                else:
                    vote.specialists += weight
        return votes
