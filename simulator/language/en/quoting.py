"""English evidence as a clause that can follow "As"."""

import re

from simulator.conditions import Span
from simulator.language.en.cmudict import is_english_word
from simulator.language.tokens import english_words

_SUBJECT = r"(?:i|we|im|ive|(?:my|our) \w+ and (?:i|me)|me and my \w+)(?:'\w+)?"
# Between a subject and its evidence, these start another clause or change what is claimed.
_BREAK = re.compile(
    r"\b(?:and|but|or|so|because|that|which|who|when|if|think|guess|suppose|mean|say|said|know|afraid|reckon|hope|wish)\b"
)
_VERBS = frozenset(
    """have live work play cook bake drive ride cycle bike run jog keep own sleep study train swim surf sing practise
    practice order eat get go come walk commute use collect stream host love like hate need want spend earn make smoke
    grow teach travel move start finish leave stay share see take wear buy shop read write paint record game worry feel
    can can't cannot don't am are""".split()
)
_FINITE = re.compile(
    r"\b(?:is|are|has|have|will|can|can't|cannot|doesn't|don't|isn't|was|were|needs?|\w+'s (?:an?|in|at|\w+ing))\b"
)
_SWAPS = [
    (re.compile(rf"\b{pattern}\b", re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"(?:my|our) (\w+) and (?:i|me)", r"you and your \1"),
        (r"(?:i|we)(?:'ve|ve| have) got(?! (?:to|married|rid))", "you have"),
        (r"(?:i|we)(?:'ve| got)(?= (?:an?|two|three|\d))", "you have"),
        (r"(?:i|we)(?: will|'ll)(?= live\b)", "you"),
        (r"i'?m|we're", "you're"),
        (r"i am", "you are"),
        (r"i was", "you were"),
        (r"ive", "you've"),
        (r"(?:i|we|me|us)", "you"),
        (r"(?:my|our)", "your"),
        (r"(?:mine|ours)", "yours"),
        (r"myself", "yourself"),
        (r"ourselves", "yourselves"),
        (r"am", "are"),
        (r"gonna", "going to"),
        (r"wanna", "want to"),
    ]
]
_OPEN_ENDED = frozenset("a an the my our his her their every of in on at to for from by with than and or".split())
_ASKED = {"are you": "you're", "do you": "you", "will you": "you'll", "have you": "you have"}
_LONGEST = 16


def turn(utterance: str, span: Span) -> str | None:
    utterance = utterance.replace("’", "'")
    sentence = re.split(r"[.!?]\s", utterance[: span.start])[-1]
    before = re.split(r"[,;:()—]| - ", sentence)[-1]
    phrase = utterance[span.start : _phrase_end(utterance, span.end)]
    clause = _agents_clause(before, phrase) if span.speaker == "agent" else _own_clause(sentence, before, phrase)
    return clause if clause and _is_sound(clause) else None


def quote(utterance: str, span: Span) -> str:
    """The evidence, run on to a noun where it stops at "the" or "for", and with a possessive that goes before it."""
    end = span.end
    for token in english_words(utterance[span.end :])[:5]:
        if token.kind == "symbol" or english_words(utterance[span.start : end])[-1].lemma not in _OPEN_ENDED:
            break
        end = span.end + token.end
    owner = re.search(r"\b(?:my|our) $", utterance[: span.start], re.IGNORECASE)
    return re.sub(r"^(?:on|to|that|and) ", "", utterance[owner.start() if owner else span.start : end])


def _phrase_end(utterance: str, end: int) -> int:
    """Evidence may stop short of its noun ("a big" dog), so it runs on over the content words that follow."""
    for token in english_words(utterance[end:])[:3]:
        if token.kind not in ("content", "proper") or token.lemma in ("now", "too", "also", "actually", "lol", "haha"):
            return end + len(utterance[end : end + token.start].rstrip())
    return end + len(re.match(r"(?: \w+){0,3}(?=\W*$)|", utterance[end:])[0])  # type: ignore[index]


def _agents_clause(before: str, phrase: str) -> str | None:
    asked = re.search(r"(?:(are|do|will|have) )?you('ll|'re|'ve)?((?: \w+){0,2}) $", before, re.IGNORECASE)
    if not asked or re.search(r"\b(?:any|i|me|my|you)\b", asked[3] + " " + phrase, re.IGNORECASE):
        return None
    opening = _ASKED[f"{asked[1].lower()} you"] if asked[1] else f"you{asked[2] or ''}"
    return f"{opening}{asked[3]} {phrase}"


def _own_clause(sentence: str, before: str, phrase: str) -> str | None:
    clause = _with_subject(sentence, before, phrase)
    if not clause or re.search(r"\byour?\b", clause, re.IGNORECASE):
        return None
    # "I has", "we is": turning a learner's grammar would make the agent speak it.
    if re.match(r"(?:i|we) (?!always|sometimes|was)\w+(?:[^su]s|ing)\b(?<!sing)(?<!bring)", clause, re.IGNORECASE):
        return None
    for pattern, replacement in _SWAPS:
        clause = pattern.sub(replacement, clause)
    return clause[0].lower() + clause[1:]


def _with_subject(sentence: str, before: str, phrase: str) -> str | None:
    whole, words = before + phrase, phrase.lower().split()
    subjects = [found for found in re.finditer(rf"\b{_SUBJECT} (?=\w)", whole.lower()) if found.start() <= len(before)]
    if subjects:
        lead = whole[subjects[-1].end() : len(before)].lower()
        # "Me and my friend from school" is no clause until a verb follows.
        verb = whole[subjects[-1].end() :].lower().split()[0]
        if " and " in subjects[-1][0] and verb not in _VERBS and not _FINITE.fullmatch(verb) and verb != "both":
            return None
        if len(lead.split()) <= 4 and not _BREAK.search(lead):
            return whole[subjects[-1].start() :]
    owner = re.search(r"\b(?:my|our) (?:\w+ ){0,2}$", before, re.IGNORECASE)
    clause = whole[owner.start() :] if owner else phrase
    opens_clause = re.fullmatch(r"\s*(?:.*\b(?:and|but|so|because|well|also|plus) )?", whole[: -len(clause)].lower())
    if opens_clause and re.match(r"(?:my|our) ", clause, re.IGNORECASE):
        has_verb = _FINITE.search(clause) or any(w in _VERBS or w[:-1] in _VERBS for w in clause.lower().split()[2:-1])
        return clause if has_verb else None
    shares_subject = re.match(r"\s*(?:i|we) ", sentence, re.IGNORECASE) and re.search(r"(?:^|\band|\bbut) $", before)
    return f"I {phrase}" if shares_subject and words and words[0] in _VERBS else None


def _is_sound(clause: str) -> bool:
    """Not cut off, not too long, and with no typo that the agent would seem to have made."""
    tokens = english_words(clause)
    words = [token.text for token in tokens if token.kind == "content" and "'" not in token.text]
    return (
        2 <= len(tokens) <= _LONGEST
        and (tokens[-1].kind != "function" or tokens[-1].lemma in ("you", "yourself", "in"))
        and all(token.kind != "symbol" or token.text in "-,¥$£%" for token in tokens)
        and all(word.isupper() or word == "k" or is_english_word(word) for word in words)
        and not clause.isupper()
        and not re.search(r", (?:he|she|they|it|you)\b", clause)
    )
