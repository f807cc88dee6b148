"""Turning a customer's evidence to face them: "I've got two cats" becomes "you have two cats"."""

from simulator.conditions import Span
from simulator.language import Language
from simulator.language.detection import script_of
from simulator.language.en import quoting as english
from simulator.language.ja import quoting as japanese
from simulator.language.text import printable


def turn_evidence(utterance: str, span: Span, language: Language) -> str | None:
    """A clause that gives the evidence as a reason, or None where only quoting it is safe."""
    if script_of(utterance) != language:
        return None
    turn = japanese.turn if language == "ja" else english.turn
    return turn(printable(utterance), span)


def quote_evidence(utterance: str, span: Span) -> str:
    """The customer's own words, run on to where a quotation can end."""
    if utterance[span.start : span.end] != span.text or not printable(span.text).strip():
        return printable(span.text)
    quote = japanese.quote if script_of(span.text) == "ja" else english.quote
    return quote(printable(utterance), span)
