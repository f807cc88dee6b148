"""The order in which a turn's moves are taken."""

from collections.abc import Sequence
from typing import NamedTuple

from simulator.dialogue.acts import Remark
from simulator.dialogue.draft import Ledger
from simulator.dialogue.events import Restarted, Undone
from simulator.dialogue.tracker import binding, conditions, facts, open_question, places, shifts
from simulator.understanding.moves import (
    PLAIN,
    Drop,
    Figure,
    Locate,
    Move,
    Request,
    Shift,
    Tell,
    Unsearchable,
    Want,
    Withdraw,
)

_ABOUT_THE_SEARCH = (Tell, Withdraw, Want, Drop, Shift, Locate, Figure)


class Tracked(NamedTuple):
    #: The moves, bound to what was under discussion.
    moves: list[Move]
    #: Whether they settled the open question.
    answered: bool = False
    #: Whether the last change was taken back.
    undone: bool = False

    @property
    def requests(self) -> list[Request]:
        return [move for move in self.moves if isinstance(move, Request)]


def track(ledger: Ledger, said: Sequence[Move], *, inference: bool = True) -> Tracked:
    moves = binding.bound(ledger, said)
    acts = {move.act: move for move in moves if isinstance(move, Request)}
    if "undo" in acts and not any(isinstance(move, _ABOUT_THE_SEARCH) for move in moves):
        possible = ledger.state.before_last_change is not None
        if possible:
            ledger.record(Undone())
        else:
            ledger.notices.append(Remark("nothing_to_undo"))
        return Tracked([move for move in moves if isinstance(move, Request)], undone=possible)
    if "restart" in acts and acts["restart"].score >= PLAIN:
        ledger.record(Restarted())
    answered = open_question.settle(ledger, moves)
    conditions.note_what_is_narrower(ledger, moves)
    moves = [move for move in moves if not open_question.is_verdict(ledger.before, move, moves)]
    for move in moves:
        if isinstance(move, Withdraw):
            facts.withdraw(ledger, move)
        elif isinstance(move, Drop):
            conditions.drop(ledger, move, [other for other in moves if isinstance(other, Want | Shift | Locate)])
    told = [facts.learn(ledger, move, moves) for move in moves if isinstance(move, Tell) and inference]
    for move in moves:
        match move:
            case Want():
                conditions.want(ledger, move, moves)
            case Shift():
                shifts.shift(ledger, move)
            case Locate():
                places.locate(ledger, move)
            case Unsearchable():
                conditions.pass_on(ledger, move)
            case Figure():
                ledger.notices.append(Remark("what_figure", move.span.text))
    facts.infer(ledger, told)
    return Tracked(moves, answered)
