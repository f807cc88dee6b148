"""`sasshi chat`: the dialogue in line mode."""

from __future__ import annotations

import argparse
import sys
from typing import TYPE_CHECKING, Any

from simulator.cli.options import add_engine_options, add_resume_option, engine_options, lines_of
from simulator.cli.output import write_json
from simulator.errors import UserError
from simulator.language.text import printable

if TYPE_CHECKING:
    from simulator.dialogue.conversation import Conversation
    from simulator.dialogue.turn import Turn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_engine_options(parser)
    add_resume_option(parser)
    parser.add_argument("--json", action="store_true", help="write the greeting, then one JSON line for each turn")


def run(arguments: argparse.Namespace) -> int:
    from simulator.dialogue.turn import Turn
    from simulator.language.phrasebook import Phrasebook
    from simulator.saving.saved_conversation import begin_sitting

    sitting = begin_sitting(**engine_options(arguments), resume=arguments.resume)
    conversation, at_terminal = sitting.conversation, sys.stdin.isatty() and not arguments.json

    def write(turn: Turn, error: str | None = None) -> None:
        if arguments.json:
            write_json({**({"error": error} if error else {}), **_as_json(conversation, turn)})
        else:
            print(*filter(None, [error, turn.reply]), sep="\n", end="\n> " if at_terminal else "\n", flush=True)

    _warn(sitting.notice)
    if conversation.listings.market.fictional and not arguments.json:
        _warn(Phrasebook("export", conversation.state.language)("fictional"))
    write(conversation.turns[-1])
    for line in lines_of(sys.stdin):
        try:
            turn = conversation.say(line)
        except UserError as error:
            question = conversation.chunk("").agent or conversation.turns[-1].reply
            write(Turn(question, (), conversation.results.count), str(error))
            continue
        _warn(sitting.save())
        write(turn)
        if at_terminal and conversation.state.ended:
            break
    _warn(sitting.save())
    return 0


def _warn(message: str | None) -> None:
    if message:
        print(printable(message), file=sys.stderr)


def _as_json(conversation: Conversation, turn: Turn) -> dict[str, Any]:
    from simulator.dialogue.interpretation import Interpretation
    from simulator.understanding.reading import Reading
    from simulator.understanding.tagging import Chunk

    state, chunk = conversation.state, Chunk(turn.agent, turn.customer or "")
    found = Interpretation(chunk, turn.reading or Reading(state.language), conversation.listings.market)
    return {
        **found.as_json(),
        "reply": turn.reply,
        "matches": turn.matches,
        "state": [{**entry.condition.as_json(), "status": entry.status} for entry in state.entries],
        "candidates": [{"word": c.word, "score": round(c.score, 4), **c.factors} for c in turn.candidates],
        "chosen": state.chosen,
        "homes": turn.homes,
        "shortlist": state.shortlist,
        "viewings": [{"home": viewing.home, "date": viewing.date} for viewing in state.viewings],
        "to_check": [{"home": check.home, "question": check.question} for check in state.to_check],
        "facts": [fact.as_json() for fact in state.facts],
    }
