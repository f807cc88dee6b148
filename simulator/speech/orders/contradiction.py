"""What the generalist heard where a specialist has one of its grammar's words."""

from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from simulator.speech.grammar.frames import Frames
from simulator.speech.grammar.julian import spelling
from simulator.speech.selection.sounds import Sound, is_clearly_other


class Instead(NamedTuple):
    """`words[start:end]` of the generalist's, and how like the specialist's word they sound."""

    start: int
    end: int
    likeness: float
    is_clear: bool


def heard_instead(said: Sound, start: int, end: int, generalist: Sound) -> Instead | None:
    """None if the generalist heard `said.words[start:end]` too, or nothing there."""
    ours = "".join(said.parts[start:end])
    if ours in generalist.phones or spelling("".join(said.words[start:end])) in spelling("".join(generalist.words)):
        return None
    first = len("".join(said.parts[:start]))
    owners = [at for at, part in enumerate(generalist.parts) for _ in part]
    under = [
        owners[there]
        for _, here_start, here_end, there_start, there_end in Levenshtein.opcodes(
            said.phones, generalist.phones
        ).as_list()
        for here, there in zip(range(here_start, here_end), range(there_start, there_end), strict=False)
        if first <= here < first + len(ours)
    ]
    if not under:
        return None
    low, high = under[0], under[-1] + 1
    likeness = Levenshtein.normalized_similarity(ours, "".join(generalist.parts[low:high]))
    return Instead(low, high, likeness, is_clearly_other(min(generalist.sureness[low:high]), likeness))


def instead_of_verbs(said: Sound, generalist: Sound, frames: Frames | None) -> list[Instead]:
    verbs = [match for match in frames.vocabulary.spot(said.words) if frames.verb(match)] if frames else []
    return [other for match in verbs if (other := heard_instead(said, match.start, match.end, generalist))]
