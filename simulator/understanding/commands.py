"""The few whole utterances that the agent's help promises, which must work under any model."""

import re
from functools import cache

import msgspec
from msgspec.structs import replace

from simulator.language.text import fold
from simulator.paths import bundled
from simulator.understanding.tagging import Answer, Chunk, Clause, Model, Tagging, TurnAct, over_the_turn

_STOPS = ".,!?、。"
_PUNCTUATION = str.maketrans("", "", _STOPS)


class _Commands(msgspec.Struct, frozen=True):
    answers: dict[Answer, frozenset[str]]
    acts: dict[TurnAct, frozenset[str]]


@cache
def _commands() -> _Commands:
    return msgspec.toml.decode(bundled("commands.toml").read_bytes(), type=_Commands)


def tag(model: Model, chunk: Chunk) -> Tagging:
    """The model's tagging, unless the utterance is a command."""
    folded, said = fold(chunk.customer).strip(), _bare(chunk.customer)
    opening, *rest = re.split(f"[{_STOPS}]", folded, maxsplit=1)
    # In "ok, undo" the first word answers nothing.
    is_led_in = rest and any(opening in words for words in _commands().answers.values())
    for act, words in _commands().acts.items():
        command = _bare(rest[0]) if is_led_in and act in ("undo", "restart") and said not in words else said
        if command in words:
            shifts, clauses = over_the_turn(chunk, act)
            # "Never mind" is a no as well, and the open question decides which it is.
            return Tagging(
                shifts, "no" if chunk.agent.strip() and command in _commands().answers["no"] else None, clauses
            )
    tagging = model.tag(chunk)
    tagging = replace(tagging, clauses=tuple(map(_sure_if_a_command, tagging.clauses)))
    for answer, words in _commands().answers.items():
        if opening in words and tagging.answer == answer:
            tagging = replace(tagging, answer_score=1.0)
        if said in words:
            agreed = tuple(mark for mark in tagging.marks if mark.evidence[0].speaker == "agent")
            return Tagging(agreed, answer if chunk.agent.strip() else None, (), tagging.scores)
    return tagging


def _sure_if_a_command(clause: Clause) -> Clause:
    return replace(clause, score=1.0) if _bare(clause.span.text) in _commands().acts.get(clause.act, ()) else clause


def _bare(text: str) -> str:
    folded = fold(text).strip()
    return folded.translate(_PUNCTUATION).strip() or folded
