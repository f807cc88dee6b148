"""What `refined` asks about a specialist's output. Each cue is a number that a fitted weight turns into log odds."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from simulator.language import Language
from simulator.speech.grammar.julian import spelling
from simulator.speech.grammar.lexicon import Lexicon
from simulator.speech.orders.finder import Findings, Order
from simulator.speech.orders.moods import Mood
from simulator.speech.orders.verb_phrases import RESPELLED
from simulator.speech.selection.distances import utterance_distance
from simulator.speech.selection.sounds import KINSHIP, USUAL_CONFIDENCE, Sound

#: How many phonemes carry the mood: an English order shows in its opening, and a Japanese one in its ending.
_EDGE = 5
#: How far a specialist usually is from speech that is not its own.
_UNRELATED = 0.7
_MIDDLING = 0.5
_KIN_COST = 0.5


class Cues(NamedTuple):
    #: Always 1 for an output that is weighed by its sound: its weight is the odds before any evidence.
    prior: float = 0.0
    #: The phoneme distance from the generalist, with like-sounding phonemes at half cost.
    distance: float = 0.0
    #: The one word of the generalist's, long and sure, that this output most plainly lacks.
    missed_word: float = 0.0
    #: How much the two differ where the sentence shows its mood.
    mood: float = 0.0
    #: How much nearer it is than the next specialist; negative if that one is nearer.
    lead: float = 0.0
    #: How much nearer the medium recognizer is to the generalist than to this output.
    medium: float = 0.0
    #: How near the medium recognizer is to this output, times how unsure the generalist is.
    second_opinion: float = 0.0
    #: One less the specialist's own mean confidence.
    unsure: float = 0.0
    #: How sure the generalist is, if it heard a report or a ban ("there is…", "don't…", 〜た) and this output is none.
    statement: float = 0.0
    #: How much of the generalist's wording this grammar allows, from -1 to 1, times how sure the generalist is.
    phrasing: float = 0.0
    #: 1 if the generalist heard one of this grammar's verbs and -1 if not, times how sure it is.
    own_verb: float = 0.0
    #: How sure the generalist is, if it heard one of this grammar's verbs in a report, a plan or a ban.
    unasked: float = 0.0
    #: The log odds that the generalist's words, taken as a whole, ask this grammar for something.
    gist: float = 0.0
    # An order that was found among the generalist's words is weighed by the cues below, in place of those of sound.
    #: Always 1 for such an order.
    order: float = 0.0
    #: 1 if it has words that ask.
    asked: float = 0.0
    #: 1 if nothing shows that its clause stands alone, and 1 more if the clause goes on with other words.
    run_on: float = 0.0
    #: 1 if its verb also means other things.
    loose: float = 0.0
    #: 1 if the generalist heard other words, which only sound like the verb.
    misheard: float = 0.0
    #: How unsure the generalist is of a verb that it did hear.
    shaky: float = 0.0
    #: How unsure the generalist is of the verb, if the medium recognizer or the specialist heard it too.
    seconded: float = 0.0
    #: 1 if a noun, pronoun or value of the grammars suits the verb.
    arguments: float = 0.0
    #: 1 if it lacks what the verb needs.
    lacking: float = 0.0
    #: 1 if it has a noun that the verb cannot take, and how sure the generalist is if it has one that no grammar has.
    strange: float = 0.0
    #: 1 if it asks in the plain form, has all that it needs and has nothing strange.
    whole: float = 0.0
    #: As `gist`, for such an order.
    order_gist: float = 0.0
    #: 1 if the robot was called by name.
    called: float = 0.0
    #: 1 if no wording of its verb was heard, and only the gist suggests it.
    guessed: float = 0.0


def read_order_cues(name: str, found: Findings, generalist: Sound, seconds: Sequence[Sound]) -> Cues | None:
    """None if the generalist's words hold no order for this specialist."""
    order = found.first(name)
    if order is None:
        return None
    trust = generalist.confidence(otherwise=USUAL_CONFIDENCE)
    sure = generalist.confidence(order.start, order.sighting.spans[0].end, otherwise=USUAL_CONFIDENCE)
    misheard, verb = order.misheard > RESPELLED, spelling(order.sighting.parts[0])
    return Cues(
        order=1.0,
        asked=order.mood == Mood.ASKED and (bool(order.fitting) or not order.lacking),
        run_on=(order.mood == Mood.RUN_ON and not _leads_on(order, found)) + order.runs_on,
        loose=order.loose,
        misheard=misheard,
        shaky=(1 - sure) * (not misheard),
        seconded=(1 - sure) * any(verb in spelling("".join(other.words)) for other in seconds),
        arguments=order.fitting > 0,
        lacking=order.lacking,
        strange=bool(order.unfit) + trust * bool(order.unknown),
        whole=order.is_whole and order.mood >= Mood.PLAIN and not (order.guessed or misheard),
        order_gist=found.gist.get(name, 0.0),
        called=found.addressed and (not order.lacking or len(found.orders) == 1),
        guessed=order.guessed,
    )


def _leads_on(order: Order, found: Findings) -> bool:
    """The first verb of 拾って捨てて is as much an order as the second."""
    return any(later.start > order.start and later.mood >= Mood.PLAIN for later in found.orders)


def read_cues(
    name: str,
    sound: Sound,
    generalist: Sound,
    medium: Sound | None,
    distances: Mapping[str, float],
    found: Findings,
    meaning: Lexicon,
) -> Cues:
    language = meaning.language
    fit = meaning.fit(name, generalist.words)
    # If the generalist's words are a sentence of the grammar, it no longer matters where the specialist slipped.
    ours = generalist.phones if fit.sentence else sound.phones
    theirs = _differences(generalist.phones, ours, language)
    sureness = generalist.sureness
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
        unasked=trust * (name in found.unasked),
        gist=found.gist.get(name, 0.0),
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
