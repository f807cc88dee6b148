"""What `refined` asks about a specialist's output. Each cue is a number that a fitted weight turns into log odds."""

from collections.abc import Mapping
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from simulator.language import Language
from simulator.speech.grammar.lexicon import Lexicon
from simulator.speech.selection.distances import utterance_distance
from simulator.speech.selection.sounds import KINSHIP, Sound

#: Stands for a confidence that the log does not give.
USUAL_CONFIDENCE = 0.75
#: How many phonemes carry the mood: an English order shows in its opening, and a Japanese one in its ending.
_EDGE = 5
#: How far a specialist usually is from speech that is not its own.
_UNRELATED = 0.7
_MIDDLING = 0.5
_KIN_COST = 0.5


class Cues(NamedTuple):
    #: Always 1: its weight is the odds before any evidence.
    prior: float
    #: The phoneme distance from the generalist, with like-sounding phonemes at half cost.
    distance: float
    #: The one word of the generalist's, long and sure, that this output most plainly lacks.
    missed_word: float
    #: How much the two differ where the sentence shows its mood.
    mood: float
    #: How much nearer it is than the next specialist; negative if that one is nearer.
    lead: float
    #: How much nearer the medium recognizer is to the generalist than to this output.
    medium: float
    #: How near the medium recognizer is to this output, times how unsure the generalist is.
    second_opinion: float
    #: One less the specialist's own mean confidence.
    unsure: float
    #: How sure the generalist is, if it heard a report or a ban ("there is…", "don't…", 〜た) and this output is none.
    statement: float
    #: How much of the generalist's wording this grammar allows, from -1 to 1, times how sure the generalist is.
    phrasing: float
    #: 1 if the generalist heard one of this grammar's verbs and -1 if not, times how sure it is.
    own_verb: float


def read_cues(
    name: str, sound: Sound, generalist: Sound, medium: Sound | None, distances: Mapping[str, float], meaning: Lexicon
) -> Cues:
    language = meaning.language
    fit = meaning.fit(name, generalist.words)
    # If the generalist's words are a sentence of the grammar, it no longer matters where the specialist slipped.
    ours = generalist.phones if fit.sentence else sound.phones
    theirs = _differences(generalist.phones, ours, language)
    sureness = [USUAL_CONFIDENCE if value is None else min(max(value, 0), 1) for value in generalist.confidences]
    contradicted, missed, start = [], 0.0, 0
    for part, sure in zip(generalist.parts, sureness, strict=True):
        costs = theirs[start : start + len(part)]
        contradicted += [cost * sure for cost in costs]
        missed = max(missed, sure * min(sum(costs) / max(len(part), 3), 1))
        start += len(part)
    edge = slice(_EDGE) if language == "en" else slice(-_EDGE, None)
    longer = max(len(theirs), len(ours), 1)
    rival = min((distance for other, distance in distances.items() if other != name), default=_UNRELATED)
    trust = sum(sureness) / len(sureness)
    from_medium = utterance_distance(medium, sound) if medium else _MIDDLING
    return Cues(
        prior=1.0,
        distance=sum(theirs) / longer,
        missed_word=missed,
        mood=min(sum(contradicted[edge]) / _EDGE, 1),
        lead=min(rival, _UNRELATED) - distances.get(name, 1.0),
        medium=from_medium - utterance_distance(medium, generalist) if medium else 0.0,
        second_opinion=(1 - trust) * (_MIDDLING - from_medium),
        unsure=1 - sound.confidence(otherwise=USUAL_CONFIDENCE),
        statement=trust * (not fit.sentence and meaning.only_reports(generalist.words, sound.words)),
        phrasing=trust * (2 * fit.phrasing - 1) if meaning.frames else 0.0,
        own_verb=trust * (1 if fit.verb else -1) if meaning.frames else 0.0,
    )


def _differences(theirs: str, ours: str, language: Language) -> list[float]:
    """The cost of the alignment at each phoneme of the generalist's."""
    kinship = KINSHIP[language]
    costs = [0.0] * len(theirs)
    for edit in Levenshtein.editops(theirs, ours):
        kind, there, here = edit.tag, edit.src_pos, edit.dest_pos
        alike = kind == "replace" and kinship.get(theirs[there], -1) == kinship.get(ours[here], -2)
        if theirs:
            costs[min(there, len(theirs) - 1)] += _KIN_COST if alike else 1.0
    return costs
