"""Where the sentences of a turn lie."""

import re
from itertools import pairwise

_END = re.compile(r"[?？。!！]+\s*|(?<!\bno)(?<!\bref)\.+\s+", re.IGNORECASE)
_QUESTION = re.compile(
    r"(?:[?？][!！]?|(?:(?:す|ょう|せん)かね?|かな[あぁー]?|かしら|どうなの|(?:ぐらい|くらい|いくら|いかが|どう)でしょう)。?)\s*$"
)
_UNMARKED_QUESTION = re.compile(
    r"(?:can|could|is|are|do|does|will|would) (?:i|we|it|they|there|all|you) [^.!]+\.?"
    r"|(?:how (?:much|many|long|far)|what|is the|does the) [^.!]+",
    re.IGNORECASE,
)
_WISH = re.compile(
    r"\b(?:i|we)(?:'d| would)? (?:really )?(?:need|want|rather not(?= \w)|must have)\b(?! to (?:think|ask|check|talk|know|see|move|leave)\b)|\bneeds? to be\b|\w, if possible|\w if possible"
    r"|(?:ところ|所|物件|部屋|の)が(?:いい|良い|希望)|(?:持ち込み|置き|住み)たい|たら(?:ありがた|助か|うれし|嬉し)|やすいと(?:いい|ええ|助か|うれし|嬉し)",
    re.IGNORECASE,
)
_ECHO = re.compile(r"\d[\d,.]* ?\w*(?: old)?\?\s*")
_STATEMENT = re.compile(
    r"(?:[.!]|(?:よね|ですね)[。！]?|(?:(?<!たい)です|(?<!も気になり)ます|なくて|かね|ですが…?)[。！])\s*$"
)
_LEAD_IN = re.compile(
    r"^(?:(?:and|but|also|so|oh|ok)\b,?|あと、?|また、|それと、?|けれど、|ですが、|でも、?|\s)+", re.IGNORECASE
)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """They cover the text, each with the space after it."""
    edges = [0, *(end.end() for end in _END.finditer(text)), len(text)]
    return [(start, end) for start, end in pairwise(edges) if start < end]


def part_holding(text: str, words: str) -> str:
    """The sentence that holds the words, or else the last question, from its first word that says something."""
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    holding = [sentence for sentence in sentences if words.strip() in sentence] or [*filter(is_question, sentences)]
    sentence = holding[-1] if holding else text
    return shorter if any(map(str.isalnum, shorter := _LEAD_IN.sub("", sentence))) else sentence


def states_a_wish(sentence: str) -> bool:
    return not is_question(sentence) and bool(_WISH.search(sentence))


def only_remarks(sentence: str) -> bool:
    """Whether it ends as a statement does. With no stop at all, it may well be a question."""
    is_musing = sentence.rstrip().endswith(("かな。", "??")) or bool(_ECHO.fullmatch(_LEAD_IN.sub("", sentence)))
    return is_musing or (not is_question(sentence) and bool(_STATEMENT.search(sentence)))


def is_question(sentence: str) -> bool:
    return bool(_QUESTION.search(sentence) or _UNMARKED_QUESTION.fullmatch(_LEAD_IN.sub("", sentence).strip()))
