"""Where the sentences of a turn lie."""

import re
from itertools import pairwise

_END = re.compile(r"[?？。!！]+\s*|(?<!\bno)(?<!\bref)\.+\s+", re.IGNORECASE)
_QUESTION = re.compile(
    r"(?:[?？][!！]?|(?:(?:す|ょう|せん)かね?|かな[あぁー]?|かしら|どうなの|(?:ぐらい|くらい|いくら|いかが|どう)でしょう)。?)\s*$"
)
_UNMARKED_QUESTION = re.compile(
    r"(?:(?:can|could|is|are|do|does|will|would) (?:i|we|it|they|there|the|all|you)|how (?:much|many|long|far)|what) [^.!]+",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"^(?:(?:and|but|also|so|oh|ok)\b,?|あと、?|それと、?|けれど、|ですが、|でも、?|\s)+", re.IGNORECASE
)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """They cover the text, each with the space after it."""
    edges = [0, *(end.end() for end in _END.finditer(text)), len(text)]
    return [(start, end) for start, end in pairwise(edges) if start < end]


def part_holding(text: str, words: str) -> str:
    """The sentence that holds the words, or else the last question, from its first word that says something."""
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    holding = [sentence for sentence in sentences if words.strip() in sentence] or [*filter(is_question, sentences)]
    return _LEAD_IN.sub("", holding[-1] if holding else text)


def only_remarks(sentence: str) -> bool:
    """Whether it ends as a statement does. With no stop at all, it may well be a question."""
    return not is_question(sentence) and bool(re.search(r"(?:[.!]|(?:よね|ですね|です|ます)[。！]?)\s*$", sentence))


def is_question(sentence: str) -> bool:
    return bool(_QUESTION.search(sentence) or _UNMARKED_QUESTION.fullmatch(_LEAD_IN.sub("", sentence).strip()))
