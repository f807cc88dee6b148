"""One page for the staff: who the customer is, what they need and why, and what is left to do."""

import re
from collections.abc import Callable, Iterator

from simulator.dialogue.events import Noted
from simulator.dialogue.state import State
from simulator.dialogue.wording.conditions import ConditionWords
from simulator.dialogue.wording.facts import describe_fact
from simulator.dialogue.wording.proposals import quotable
from simulator.language.phrasebook import Phrasebook
from simulator.language.text import printable


def as_handover(state: State, words: ConditionWords, describe: Callable[[int], str]) -> str:
    """Markdown. `describe` gives a home in a line."""
    say = Phrasebook("export", state.language)

    def quote(text: str) -> str:
        return say("quote", words=" ".join(text.split()))

    def needs() -> Iterator[str]:
        groups: dict[object, list[Noted]] = {}
        for entry in (*state.having("stated", "confirmed"), *state.pending):
            groups.setdefault(entry.condition.group or entry.condition.meaning, []).append(entry)
        for group in groups.values():
            said = [quotable(fact) for fact in state.grounds(group)] or [
                s.text for e in group for s in e.condition.evidence
            ]
            need = words.describe_all([entry.condition for entry in group])
            reasons = " ".join(map(quote, dict.fromkeys(said)))
            yield say("need" if reasons else "bare_need", need=need, status=say(group[0].status), reasons=reasons)

    def viewings() -> Iterator[str]:
        for viewing in state.viewings:
            day = words.when(viewing) or say("no_day")
            asked = quote(viewing.words) if viewing.words else ""
            yield say(
                "viewing", day=day + say("remote") * viewing.remote, home=describe(viewing.home), words=asked
            ).strip()

    facts = [
        say("fact", fact=describe_fact(f, words), words=" ".join(map(quote, (*f.earlier, quotable(f)))))
        for f in state.facts
    ]
    checks = [
        say("check", words=quote(c.question), home=describe(c.home)) if c.home else quote(c.question)
        for c in state.to_check
    ]
    sections = {
        "about": facts,
        "needs": list(needs()),
        "application": [describe(state.chosen)] if state.chosen else [],
        "shortlist": list(map(describe, state.shortlist)),
        "viewings": list(viewings()),
        "to_check": checks,
    }
    lines = [f"# {say('handover')}"]
    for heading, items in sections.items():
        if items or heading != "application":
            lines += [
                "",
                f"## {say(heading)}",
                "",
                *([f"- {markdown_text(item)}" for item in items] or [say("nothing")]),
            ]
    return "\n".join([*lines, *(["", say("fictional")] if words.market.fictional else [])]) + "\n"


def markdown_text(plain: str) -> str:
    """Text that Markdown shows as it is. A colon or an at sign matters only where it would make a link."""
    return re.sub(r"([\\`*_\[\]<>|~&!#@]|:(?=\S))", r"\\\1", printable(plain))
