"""Where the sentences of a turn lie."""

import re
from itertools import pairwise

_END = re.compile(r"[?？。!！]+\s*|(?<!\bno)(?<!\bref)\.+\s+", re.IGNORECASE)
_QUESTION = re.compile(r"(?:[?？][!！]?|(?:す|ょう|せん)か。?)\s*$")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """They cover the text, each with the space after it."""
    edges = [0, *(end.end() for end in _END.finditer(text)), len(text)]
    return [(start, end) for start, end in pairwise(edges) if start < end]


def is_question(sentence: str) -> bool:
    return bool(_QUESTION.search(sentence))
