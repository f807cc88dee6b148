"""Weighing each move of a turn against the others."""

from collections.abc import Iterable, Sequence

from simulator.dialogue.draft import Ledger
from simulator.dialogue.pointing import is_called
from simulator.dialogue.tracker.context import hints, names, requests, wishes
from simulator.dialogue.tracker.context.setting import ABOUT_ONE_HOME, Setting
from simulator.understanding.moves import Drop, Move, Point, Reply, Request, Shift, Tell, Want


def in_context(ledger: Ledger, said: Sequence[Move]) -> list[Move]:
    moves = sorted(
        [*said, *names.names_passed_over(ledger, said)],
        key=lambda move: -1 if isinstance(move, Reply) else move.span.start,
    )
    setting = Setting(
        ledger, moves, bool(ledger.before.presented) and any(_is_about_homes(ledger, move) for move in moves)
    )
    weighed = names.joined_points([found for move in moves for found in _weigh(setting, move)])
    asking_for = [m for m in weighed if isinstance(m, Want | Shift) and wishes.asks_for_others(ledger, m, weighed)]
    return [*weighed, *(Request("more", span=wish.span, score=wish.score) for wish in asking_for[:1])]


def _is_about_homes(ledger: Ledger, move: Move) -> bool:
    if isinstance(move, Request):
        return move.act in ABOUT_ONE_HOME
    return isinstance(move, Point) or (isinstance(move, Drop) and names.as_a_refusal(ledger, move) is not None)


def _weigh(setting: Setting, move: Move) -> Iterable[Move]:
    match move:
        case Request():
            return requests.weigh(setting, move)
        case Want():
            return wishes.weigh_want(setting, move)
        case Shift():
            return wishes.weigh_shift(setting, move)
        case Drop():
            return wishes.weigh_drop(setting, move)
        case Tell():
            return hints.weigh(setting, move)
        case Point() if all(pointer.unmarked and not is_called(setting.ledger, pointer) for pointer in move.pointers):
            return ()
    return (move,)
