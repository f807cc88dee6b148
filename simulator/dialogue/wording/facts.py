"""Facts in a few words."""

from simulator.dialogue.wording.conditions import ConditionWords
from simulator.domain.facts import Fact
from simulator.language.phrasebook import Phrasebook


def describe_fact(fact: Fact, words: ConditionWords) -> str:
    """Its kind and, for a household or a workplace, its value. The evidence says the rest."""
    say = Phrasebook("facts", words.language)
    if fact.people:
        return say("people", count=fact.people)
    return say("workplace_at", place=words.place(fact.place, "commute")) if fact.place else say(fact.kind)
