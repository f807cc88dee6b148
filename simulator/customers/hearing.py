"""What a customer makes of the agent's text. They know its phrases as one knows a language: from the phrasebooks."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from string import Formatter
from typing import Literal

from simulator.conditions import Condition
from simulator.customers.recognising import described, wished
from simulator.dialogue.topics import topics
from simulator.dialogue.wording.conditions import ConditionWords
from simulator.domain.market import Market
from simulator.language import LANGUAGES, Language
from simulator.paths import bundled

Asking = Literal["topic", "proposal", "relaxation", "offer", "take", "stuck"]
#: The phrases that put each kind of question.
_QUESTIONS: dict[str, Asking] = {
    "shall_i": "relaxation",
    "offer": "offer",
    "which": "offer",
    "take": "take",
    "stuck": "stuck",
}
# The reason for a proposal repeats the customer's own words, and in Japanese ends with this.
_END_OF_REASON = "ので、"


@dataclass(frozen=True)
class Heard:
    #: The keys of the agent's phrases that were in it.
    told: frozenset[str] = frozenset()
    asking: Asking | None = None
    topic: str | None = None
    noted: tuple[Condition, ...] = ()
    dropped: tuple[Condition, ...] = ()
    #: Everything that the agent is searching by, where it said so.
    summary: tuple[Condition, ...] = ()
    proposal: tuple[Condition, ...] = ()
    changes: tuple[tuple[Condition, Condition | None], ...] = ()
    #: The reference numbers of the homes on offer, and the position of the one that is being talked about.
    homes: tuple[int, ...] = ()
    position: int | None = None
    #: The reasons given for the first of them.
    reasons: tuple[Condition, ...] = ()


def hear(text: str, market: Market, language: Language) -> Heard:
    """The language that the customer speaks is tried first."""
    for tried in sorted(LANGUAGES, key=lambda other: other != language):
        heard = _hear(text, ConditionWords(market, tried))
        if heard.told or heard.asking:
            break
    return heard


def _hear(text: str, words: ConditionWords) -> Heard:
    language = words.language
    said = {key: match for key, phrase in _phrases("agent", language).items() if (match := _search(phrase, text))}

    def conditions(*keys: str) -> tuple[Condition, ...]:
        return tuple(c for key in keys if key in said for c in described(said[key]["conditions"], words))

    topic = next((name for name, topic in topics().items() if topic.question.name(language) in text), None)
    proposal = _proposal(text, words)
    asked = next((kind for key, kind in _QUESTIONS.items() if key in said), None)
    listed = list(_phrases("homes", language)["reference"][0].finditer(text)) if "presenting" in said else []
    numbered = _search(_phrases("homes", language)["numbered"], text)
    return Heard(
        told=frozenset(said),
        asking="topic" if topic else "proposal" if proposal else asked,
        topic=topic,
        noted=conditions("noted", "must_check_these"),
        dropped=conditions("dropped"),
        summary=conditions("summary", "stuck"),
        proposal=proposal,
        changes=_changes(said["relaxation"]["changes"], words) if "relaxation" in said else (),
        homes=tuple(dict.fromkeys(int(match["id"]) for match in listed)),
        position=int(numbered["position"]) if numbered else None,
        reasons=tuple(described(text[listed[0].end() :].partition("\n")[0], words)) if listed else (),
    )


def _proposal(text: str, words: ConditionWords) -> tuple[Condition, ...]:
    phrases, one_bedroom = _phrases("clarifying", words.language), Condition("floor_plan", "=", 1, implicit=True)
    text = text.rpartition(_END_OF_REASON)[2]
    if match := _search(phrases["one_bedroom_with_area"], text):
        return one_bedroom, *wished(match["area"].join(_around("wish floor_area", words.language)), words)
    if _search(phrases["one_bedroom"], text):
        return (one_bedroom,)
    match = _search(phrases["needs"] + phrases["wants"], text)
    return tuple(wished(match["wishes"], words)) if match else ()


def _changes(text: str, words: ConditionWords) -> tuple[tuple[Condition, Condition | None], ...]:
    phrases, changes = _phrases("agent", words.language), []
    for part in phrases["and_also"][0].split(text):
        if conditions := described(part, words):
            loosened = _search(phrases["loosen"], part) and len(conditions) > 1
            changes.append((conditions[0], conditions[1] if loosened else None))
    return tuple(changes)


def _search(forms: list[re.Pattern[str]], text: str) -> re.Match[str] | None:
    return next(filter(None, (form.search(text) for form in forms)), None)


def _around(key: str, language: Language) -> list[str]:
    return _book("conditions")[key][language].split("{value}")


@cache
def _book(name: str) -> dict[str, dict[str, str]]:
    return tomllib.loads(bundled("wording", f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _phrases(name: str, language: Language) -> dict[str, list[re.Pattern[str]]]:
    return {
        key: [_pattern(template) for form, template in forms.items() if form.startswith(language)]
        for key, forms in _book(name).items()
    }


def _pattern(template: str) -> re.Pattern[str]:
    """A phrase with each of its blanks as a named group. A full stop ends it only where no digit follows."""
    parts, seen = [], set()
    for literal, name, _, _ in Formatter().parse(template):
        parts.append(re.escape(literal))
        if name:
            blank = r"\d+" if name in ("id", "position") else r"[\d,]+" if name == "count" else "[^。？\n]+?"
            parts.append(f"(?:{blank})" if name in seen else f"(?P<{name}>{blank})")
            seen.add(name)
    # A phrase that opens with a blank is tried only where a sentence opens.
    opening = "(?<![^。？\n])" if re.match(r"\{(?!count|id|position)", template) else ""
    ending = r"(?!\S)" if template.endswith(".") else ""
    return re.compile(opening + "".join(parts) + ending, re.IGNORECASE)
