"""The speech of a real-estate log as the agent is to hear it, and the agent's answer as the tab shows it."""

from typing import NamedTuple

from textual.content import Content

from simulator.language.text import printable
from simulator.speech.replay.browsing import Cursor, customer_turn
from simulator.speech.replay.steps import Step
from simulator.speech.resolution.keywords import THING

#: The agent first hears this much of the dialogue so far, or up to twice as much, so that the start seldom moves.
_CATCH_UP = 30
#: Chat is doubtful when the generalist's mean confidence is under this, or when `refined` doubts a specialist less.
_SURE = 0.8


class Spoken(NamedTuple):
    text: str
    #: Whether the hearing is too unsure to act on.
    doubtful: bool = False
    #: The words that "it" was resolved to, such as "second one", and how many of these turns ago they were said.
    antecedent: str | None = None
    ago: int = 0


class Answer(NamedTuple):
    #: What the agent had last said, the words that it heard, what it made of them, and its reply.
    before: Content
    heard: Content
    note: Content
    reply: Content


def spoken_up_to(cursor: Cursor, index: int) -> tuple[Spoken, ...]:
    """The customer's turns in this dialogue, ending with this utterance. Nothing, if no words were heard in it."""
    turns: list[Spoken] = []
    last_said: dict[str, int] = {}
    text = ""
    for at in range(cursor.dialogue_start(index, _CATCH_UP + index % _CATCH_UP), index + 1):
        step = cursor.at(at)
        if not isinstance(step, Step) or not (text := printable(customer_turn(step)).strip()):
            text = ""
            continue
        antecedent = step.antecedents.get(THING)
        ago = len(turns) - last_said.get(antecedent or "", len(turns))
        last_said |= {
            noun.text: len(turns) for noun in step.turn.heard if not noun.overheard or noun.text not in last_said
        }
        turns.append(Spoken(text, _is_doubtful(step), antecedent, ago))
    return tuple(turns) if text else ()


def _is_doubtful(step: Step) -> bool:
    """An order has two recognizers behind it. Chat has one, which may be unsure or half contradicted."""
    selection, said = step.selection, step.turn.said
    if selection.is_order or said is None:
        return False
    return said.confidence() < _SURE or (bool(selection.verdicts) and selection.margin < _SURE)
