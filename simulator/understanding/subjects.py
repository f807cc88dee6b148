"""Which of the agent's explanations a question calls for. A keyword alone is often in another sense, or missing."""

import math
import re
from functools import cache
from itertools import pairwise
from pathlib import Path

from simulator.domain.knowledge import find_subjects, is_as_bundled, knowledge
from simulator.language import Language
from simulator.language.detection import script_of
from simulator.language.text import fold
from simulator.paths import bundled
from simulator.understanding.models.linear import Linear

#: The class of questions that no explanation answers.
NONE = "none"
#: Added to the margin of a subject whose words match, and to that of none: a stray lecture is worse than "I'll check".
_MATCH, _CAUTION = 0.5, 0.3


def subjects_asked(question: str) -> tuple[str, ...]:
    """The likeliest, with any other that the words name and the classifier bears out."""
    matched = find_subjects(question)
    model, found = _model(script_of(question)), features(question)
    if own := tuple(key for key in matched if key not in model.classes or not is_as_bundled(key)):
        return own
    scale = 1 / math.sqrt(len(found))
    margins = {
        key: scale * margin + _MATCH * (key in matched)
        for key, margin in zip(model.classes, model.margins(found), strict=True)
        if key == NONE or key in knowledge()
    }
    least = margins.pop(NONE) + _CAUTION
    best = max(margins, key=margins.__getitem__, default=NONE)
    return tuple(key for key in (matched if best in matched else (best,)) if margins.get(key, least) > least)


def features(question: str) -> set[str]:
    words = re.findall(r"\w+", fold(question))
    text = f" {' '.join(words)} "
    if script_of(question) == "ja":
        return {text[at : at + size] for size in (1, 2, 3) for at in range(len(text) - size + 1)}
    pieces = {text[at : at + 4] for at in range(len(text) - 3)}
    return {" ", *pieces, *(f"={word}" for word in words), *map("_".join, pairwise(words))}


def model_path(language: Language) -> Path:
    return bundled("subjects", f"{language}.npz")


@cache
def _model(language: Language) -> Linear:
    return Linear.load(model_path(language))
