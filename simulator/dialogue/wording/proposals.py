"""Proposing inferences, with their reasons in the customer's own words where those read well."""

import re
from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from simulator.conditions import Condition
from simulator.dialogue.wording.conditions import ConditionWords
from simulator.domain.facts import Fact
from simulator.language import formats
from simulator.language.ja.modifiers import joining
from simulator.language.phrasebook import Phrasebook
from simulator.language.quoting import quote_evidence, turn_evidence

# What one cannot do without; the rest one merely wants.
_NECESSITIES = ("rental_conditions", "floor_plan", "parking", "building_facilities", "available_date", "contract_term")
_ALLOWS = "a place that allows "
_MOST_REASONS, _LONGEST_QUOTE = 3, 60
_LONGEST_TURNED = {"en": 50, "ja": 26}


def propose(items: Sequence[Condition], facts: Sequence[Fact], words: ConditionWords) -> str:
    say = Phrasebook("proposals", words.language)
    if not any(item.implicit for item in items):
        return say("guess", wishes=wishes(items, words))
    if [(item.field, item.value) for item in items] == [("floor_plan", 1)]:
        return with_reason(facts, say("one_bedroom"), words)
    verb = "needs" if any(item.field in _NECESSITIES for item in items) else "wants"
    return with_reason(facts, say(verb, wishes=wishes(items, words)), words)


def assume(items: Sequence[Condition], facts: Sequence[Fact], words: ConditionWords) -> str:
    """An inference that is mentioned but not asked about."""
    return with_reason(facts, Phrasebook("proposals", words.language)("assume", wishes=wishes(items, words)), words)


def explain(items: Sequence[Condition], facts: Sequence[Fact], words: ConditionWords) -> str:
    say = Phrasebook("proposals", words.language)
    said = [text for fact in facts for text in (*fact.earlier, quotable(fact))]
    quotes = [say("quote", words=text) for text in _widest(said)]
    joined = "".join(quotes) if words.language == "ja" else formats.listed(quotes, "en")
    return say("why", quotes=joined, wishes=wishes(items, words))


def quotable(fact: Fact) -> str:
    """Its evidence, safe to print and short enough to say."""
    return shortened(quote_evidence(fact.utterance, fact.span))


def shortened(text: str) -> str:
    text = " ".join(text.split()).strip("?？。.、, ")
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE].rsplit(" ", 1)[0] + "…"


def with_reason(facts: Sequence[Fact], sentence: str, words: ConditionWords) -> str:
    say = Phrasebook("proposals", words.language)
    if not facts:
        return formats.capitalised(sentence)
    # A death or a divorce is not said back to the customer as a reason to rent something.
    is_delicate = any(re.search(say("delicate"), fact.utterance, re.IGNORECASE) for fact in facts)
    places = [words.place(fact.place, "commute") for fact in facts if fact.place]
    facts = [
        replace(fact, place=_together(places, words)) if fact.place and len(places) > 1 else fact for fact in facts
    ]
    reasons = [_reason(fact, words, may_quote=len(facts) < _MOST_REASONS) for fact in facts]
    if is_delicate or None in reasons or len({*reasons}) > _MOST_REASONS - (words.language == "ja"):
        return say("gently", proposal=sentence)
    clauses = _widest([str(reason) for reason in reasons])
    if words.language == "ja":
        leading = [re.sub("(?:とのこと)?(?:です)?ので$", "とのこと、", clause) for clause in clauses[:-1]]
        return say("because", reason="".join([*leading, "また" * bool(leading), clauses[-1]]), proposal=sentence)
    return say("because", reason=formats.listed(clauses, "en"), proposal=sentence)


def wishes(items: Sequence[Condition], words: ConditionWords) -> str:
    """In the order given, which is what "the first" and "the last" count by."""
    phrases: list[str] = []
    for _, run in groupby(items, key=lambda item: (item.field, item.value) if item.field == "commute" else item):
        first, *others = run
        places = [words.place(item.place, "commute") for item in (first, *others) if item.place]
        phrases.append(words.wish(first.but(place=_together(places, words)) if others else first))
    if words.language == "ja":
        return "、".join([*map(joining, phrases[:-1]), phrases[-1]])
    merged: list[str] = []
    for is_allowance, group in groupby(phrases, key=lambda phrase: phrase.startswith(_ALLOWS)):
        texts = [text.removeprefix(_ALLOWS) for text in group]
        merged += [_ALLOWS + formats.listed(texts, "en")] if is_allowance else texts
    return formats.listed(merged, "en")


def _together(names: Sequence[str], words: ConditionWords) -> str:
    return "と".join(names) if words.language == "ja" else formats.listed(names, "en")


def _widest(phrases: Sequence[str]) -> list[str]:
    return [phrase for phrase in dict.fromkeys(phrases) if not any(phrase in other for other in {*phrases} - {phrase})]


def _reason(fact: Fact, words: ConditionWords, *, may_quote: bool) -> str | None:
    """Their own words turned to face them where that is grammatical and short, and otherwise the fact by name."""
    say = Phrasebook("proposals", words.language)
    if fact.people:
        number = dict(enumerate(say("numbers").split(), 1)).get(fact.people, fact.people)
        return say("household", count=fact.people, number=number)
    if fact.place:
        return say("workplace", place=words.place(fact.place, "commute"))
    turned = turn_evidence(fact.utterance, fact.span, words.language)
    named = next((say(key) for key in (fact.about, fact.about.partition("=")[0]) if key in say), None)
    is_good = turned and len(turned) <= _LONGEST_TURNED[words.language] and not re.search(say("clumsy"), turned)
    return turned if is_good and (may_quote or not named) else named
