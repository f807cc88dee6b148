"""When `refined` asks instead of guessing, and in what words."""

from collections.abc import Sequence

from simulator.anaphora.resolver import Candidate
from simulator.speech.grammar.lexicon import surface
from simulator.speech.resolution.keywords import THING
from simulator.speech.resolution.salience import OBJECTIONS, Seeker

#: A runner-up with this share of the best score is too close to pass over.
_CLOSE = 0.95
#: Under this, the best candidate was too far back or too faintly heard to act on.
_LEAST_SCORE = 0.002


def question_about(seeker: Seeker, candidates: Sequence[Candidate]) -> str | None:
    """None if one fit candidate stands out."""
    wording = surface(seeker.turn.meaning.language).questions
    fit = [one for one in candidates if OBJECTIONS.isdisjoint(one.factors) and one.score >= _LEAST_SCORE]
    if not fit:
        # A noun that the grammars lack may well be what was meant, but it may be no thing at all: "what a morning".
        strange = [one for one in candidates[:1] if OBJECTIONS & one.factors.keys() == {"unknown"}]
        asked = wording["one"].format(_named(strange[0], wording["noun"])) if strange else None
        return _sentence(asked or wording.get(seeker.roles[0], wording[THING]))
    if fit[0] is not candidates[0] or (len(fit) > 1 and fit[1].score >= _CLOSE * fit[0].score):
        return _sentence(wording["two"].format(*(_named(one, wording["noun"]) for one in candidates[:2])))
    return None


def _named(candidate: Candidate, noun: str) -> str:
    """Names and numbered rooms take no article."""
    word = candidate.word
    return word if word.istitle() or word.startswith("room ") else noun.format(word)


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]
