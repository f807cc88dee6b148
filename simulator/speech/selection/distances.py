"""The paper's two edit distances between outputs, and the alignment behind them. Each divides by the longer side."""

from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from simulator.speech.selection.sounds import Sound, phoneme_names


class Pair(NamedTuple):
    """One column of an alignment. A side that has no phoneme there is empty."""

    generalist: str
    specialist: str
    kind: Literal["equal", "replace", "insert", "delete"]


def utterance_distance(one: Sound, other: Sound) -> float:
    return Levenshtein.normalized_distance(one.phones, other.phones) if one.phones or other.phones else 1.0


def word_distance(one: Sound, other: Sound) -> float:
    """The mean over pairs of words. Identical words pair off at 0; every other word takes its nearest partner."""
    left, unpaired = [], list(other.parts)
    for part in one.parts:
        if part in unpaired:
            unpaired.remove(part)
        else:
            left.append(part)
    total = 0.0
    for parts, partners in ((left, other.parts), (unpaired, one.parts)):
        for part in parts:
            total += min((Levenshtein.normalized_distance(part, partner) for partner in partners), default=1.0)
    return total / (len(one.parts) + len(unpaired)) if one.phones or other.phones else 1.0


def align(generalist: Sound, specialist: Sound) -> list[Pair]:
    above, below = phoneme_names(generalist.phones), phoneme_names(specialist.phones)
    pairs = []
    for block in Levenshtein.opcodes(generalist.phones, specialist.phones):
        upper, lower = above[block.src_start : block.src_end], below[block.dest_start : block.dest_end]
        columns = zip(upper or [""] * len(lower), lower or [""] * len(upper), strict=True)
        pairs += [Pair(one, other, block.tag) for one, other in columns]  # type: ignore[arg-type]
    return pairs
