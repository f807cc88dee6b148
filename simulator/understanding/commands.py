"""The few utterances that the agent's help promises, which must work under any model."""

import re
from functools import cache

import msgspec

from simulator.language.text import fold
from simulator.paths import bundled
from simulator.understanding.tagging import Act, Answer, Chunk, Tagging

_PUNCTUATION = str.maketrans("", "", ".,!?、。")


class _Commands(msgspec.Struct, frozen=True):
    indifference: str
    answers: dict[Answer, frozenset[str]]
    acts: dict[Act, frozenset[str]]


@cache
def _commands() -> _Commands:
    return msgspec.toml.decode(bundled("commands.toml").read_bytes(), type=_Commands)


def overrule(chunk: Chunk, tagging: Tagging) -> Tagging:
    """The model's tagging, unless the utterance is a command."""
    folded = fold(chunk.customer).strip()
    said = folded.translate(_PUNCTUATION).strip() or folded
    for act, words in _commands().acts.items():
        if said in words:
            return Tagging(act=act, scores=tagging.scores)
    for answer, words in _commands().answers.items():
        if said in words:
            agreed = tuple(mark for mark in tagging.marks if mark.evidence[0].speaker == "agent")
            return Tagging(agreed, answer if chunk.agent.strip() else None, None, tagging.scores)
    is_blank = chunk.agent and not (tagging.marks or tagging.answer or tagging.act)
    return (
        Tagging(act="unsure", scores=tagging.scores)
        if is_blank and re.search(_commands().indifference, folded)
        else tagging
    )
