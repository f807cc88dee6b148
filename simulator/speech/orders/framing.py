"""Whose words an order's frames are made of. `refined` never lets a grammar put its words for ones clearly heard."""

from itertools import groupby
from typing import NamedTuple

from simulator.speech.grammar.frames import Frame
from simulator.speech.grammar.lexicon import Lexicon
from simulator.speech.orders.contradiction import heard_instead, instead_of_verbs
from simulator.speech.orders.finder import Findings
from simulator.speech.selection.distances import utterance_distance
from simulator.speech.selection.sounds import Sound, join_words

#: An order that was heard, and that no verb of the grammars fits.
NO_FRAME = Frame(None, (), ())
#: A specialist this near to the generalist heard the same sentence, and may mend a flaw in it.
_SAME_SENTENCE = 0.35
#: Verbs are few, so one that sounds this much like the words heard is what was said: "kick it up".
_RHYME = 0.6


class Framing(NamedTuple):
    said: Sound
    #: One for each order in the utterance.
    frames: tuple[Frame, ...]


def frame_as_heard(specialist: str, said: Sound, meaning: Lexicon) -> Framing:
    frame = meaning.frame(specialist, said.words)
    return Framing(said, (frame,) if frame else ())


def frame_with_care(specialist: str, said: Sound, generalist: Sound, found: Findings, meaning: Lexicon) -> Framing:
    """A free recognizer seldom hits on a grammar's sentence or order by mistake, so then its words are the better."""
    trimmed = meaning.without_fillers(generalist)
    if sentence := meaning.fit(specialist, trimmed.words).sentence:
        count = len(sentence)
        respelled = Sound(sentence, ("",) * count, "", (trimmed.confidence(),) * count)
        return frame_as_heard(specialist, said if sentence == said.words else respelled, meaning)
    own = frame_as_heard(specialist, said if said.words else trimmed, meaning)
    order = found.first(specialist)
    if not own.frames or not (said.words or order):
        return own
    checked = _checked(own.frames[0], said, trimmed, meaning) if said.words else NO_FRAME
    if order is None:
        return Framing(generalist if checked is NO_FRAME else said, (checked,))
    mends = (
        not (order.is_whole and not order.misheard)
        and checked == own.frames[0]
        and utterance_distance(said, trimmed) < _SAME_SENTENCE
    )
    if mends:
        return own
    later = [one for one in found.orders if one.start > order.start and one.stands_alone]
    # "Stop, stop!" is one order.
    alike = groupby((one.frame for one in (order, *later)), key=lambda frame: (frame.verb, frame.slots))
    return Framing(generalist, tuple(next(frames) for _, frames in alike))


def _checked(frame: Frame, said: Sound, generalist: Sound, meaning: Lexicon) -> Frame:
    """The specialist's frame, with the generalist's word for a noun that it clearly heard otherwise."""
    verbs = instead_of_verbs(said, generalist, meaning.frames)
    if any(other.likeness < _RHYME and other.is_clear for other in verbs):
        return NO_FRAME
    fillers = list(frame.fillers)
    for at, filler in enumerate(fillers):
        other = heard_instead(said, filler.start, filler.end, generalist)
        if other and other.is_clear:
            heard = join_words(generalist.words[other.start : other.end], meaning.language)
            fillers[at] = filler._replace(text=heard, category=meaning.category(heard) or "")
    return frame._replace(fillers=tuple(fillers))
