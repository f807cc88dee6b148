"""Which of Whisper's tokens a grammar allows next. Tokens ignore words and even characters, so this works on bytes."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from simulator.speech.grammar.julian import Grammar

#: Whisper writes these between words and after the last, where a grammar has nothing.
_PAUSES = tuple(mark.encode() for mark in ("、", " "))
_STOPS = tuple(mark.encode() for mark in ("。", "?", "!"))
_STOPPED = -1


class Position(NamedTuple):
    """Part of the way through a word: the bytes still to come, and the automaton's state after them."""

    remaining: bytes
    state: int
    #: Whether the word is a pause mark, which another may not follow.
    pause: bool = False


State = frozenset[Position]
START: State = frozenset({Position(b"", 0, pause=True)})


class Constraint:
    def __init__(self, grammar: Grammar, tokens: Mapping[bytes, int], beginnings: frozenset[bytes]) -> None:
        """`beginnings` holds every prefix of the tokens' bytes."""
        self._grammar = grammar
        self._tokens = tokens
        self._beginnings = beginnings
        self._steps: dict[State, dict[bytes, State]] = {}
        self._moves: dict[State, dict[int, State]] = {}

    def is_complete(self, state: State) -> bool:
        finals = self._grammar.automaton.finals
        return any(not remaining and (after == _STOPPED or after in finals) for remaining, after, _ in state)

    def moves(self, state: State) -> dict[int, State]:
        """Each token that may come next, and the state after it."""
        if state not in self._moves:
            moves = self._moves[state] = {}
            pending = [(b"", state)]
            while pending:
                written, here = pending.pop()
                for byte, after in self._step(here).items():
                    if (piece := written + byte) in self._beginnings:
                        pending.append((piece, after))
                        if piece in self._tokens:
                            moves[self._tokens[piece]] = after
        return self._moves[state]

    def _step(self, state: State) -> dict[bytes, State]:
        if state not in self._steps:
            following = defaultdict(set)
            for position in state:
                for remaining, after, pause in [position] if position.remaining else self._words_after(position):
                    following[remaining[:1]].add(Position(remaining[1:], after, pause))
            self._steps[state] = {byte: frozenset(positions) for byte, positions in following.items()}
        return self._steps[state]

    def _words_after(self, position: Position) -> list[Position]:
        if position.state == _STOPPED:
            return []
        automaton, categories = self._grammar.automaton, self._grammar.vocabulary.categories
        words = [
            Position(entry.text.encode(), after)
            for category, after in automaton.arcs[position.state].items()
            for entry in categories[category]
        ]
        if not position.pause:
            words += [Position(mark, position.state, pause=True) for mark in _PAUSES if words]
            words += [Position(mark, _STOPPED) for mark in _STOPS if position.state in automaton.finals]
        return words
