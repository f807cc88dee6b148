"""Compiling a Julian grammar's rules into the smallest deterministic automaton over word categories."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from simulator.errors import UserError

START_SYMBOL = "S"
MAX_STATES = 50_000
MAX_DEPTH = 100


class Rule(NamedTuple):
    """One line of a .grammar file: `symbol : expansion…`. `where` is its file and line."""

    symbol: str
    expansion: tuple[str, ...]
    where: str


@dataclass(frozen=True)
class Automaton:
    """State 0 is the start. `arcs[state]` maps each category that may come next to the state after it."""

    arcs: tuple[Mapping[str, int], ...]
    finals: frozenset[int]


def compile_rules(rules: Sequence[Rule], silent: Collection[str], spoken: Collection[str]) -> Automaton:
    """Categories in `silent` may be skipped, as no word of a log stands for a pause. Those in `spoken` have words."""
    return _minimise(_determinise(_Network(rules, silent, spoken)))


class _Network:
    """The rules unfolded into a nondeterministic network. Recursion at either edge of a rule becomes a loop."""

    def __init__(self, rules: Sequence[Rule], silent: Collection[str], spoken: Collection[str]) -> None:
        self.arcs: defaultdict[int, list[tuple[str, int]]] = defaultdict(list)
        self.skips: defaultdict[int, list[int]] = defaultdict(list)
        self._rules: defaultdict[str, list[Rule]] = defaultdict(list)
        for rule in rules:
            self._rules[rule.symbol].append(rule)
        self._silent, self._spoken = silent, spoken
        self._states = count()
        self._open: dict[str, tuple[int, int]] = {}
        self.where = rules[0].where
        # Julius's manual calls the start S, but its compiler takes any first rule.
        first = START_SYMBOL if START_SYMBOL in self._rules else rules[0].symbol
        self.start, self.end = self._unfold(first, frozenset(), frozenset())

    def _unfold(self, symbol: str, begins: frozenset[str], ends: frozenset[str]) -> tuple[int, int]:
        """`begins` and `ends` are the open symbols that this one stands first in, and last in."""
        way_in, way_out = self._open[symbol] = next(self._states), next(self._states)
        for rule in self._rules[symbol]:
            here = way_in
            for position, part in enumerate(rule.expansion, 1):
                first = begins | {symbol} if position == 1 else frozenset()
                last = ends | {symbol} if position == len(rule.expansion) else frozenset()
                here = self._step(here, part, rule, first, last)
            self.skips[here].append(way_out)
        del self._open[symbol]
        return way_in, way_out

    def _step(self, here: int, part: str, rule: Rule, begins: frozenset[str], ends: frozenset[str]) -> int:
        after = next(self._states)
        if after > MAX_STATES or len(self._open) > MAX_DEPTH:
            raise _too_large(rule.where)
        if part not in self._rules:
            if part in self._silent:
                self.skips[here].append(after)
            if part in self._spoken:
                self.arcs[here].append((part, after))
        elif part not in self._open:
            way_in, way_out = self._unfold(part, begins, ends)
            self.skips[here].append(way_in)
            self.skips[way_out].append(after)
        elif part in begins:
            self.skips[self._open[part][1]].append(after)
        elif part in ends:
            self.skips[here].append(self._open[part][0])
        else:
            raise UserError(f"{rule.where}: {part} recurs in the middle of itself. Put it first or last in the rule.")
        return after

    def closure(self, states: Iterable[int]) -> frozenset[int]:
        reached = set(states)
        pending = list(reached)
        while pending:
            fresh = set(self.skips.get(pending.pop(), ())) - reached
            reached |= fresh
            pending += fresh
        return frozenset(reached)


def _too_large(where: str) -> UserError:
    return UserError(f"{where}: the rules unfold past {MAX_STATES:,} states or {MAX_DEPTH} levels. Split the grammar.")


def _determinise(network: _Network) -> Automaton:
    subsets = [network.closure([network.start])]
    numbers = {subsets[0]: 0}
    arcs = []
    for subset in subsets:
        targets = defaultdict(list)
        for state in sorted(subset):
            for category, after in network.arcs.get(state, ()):
                targets[category].append(after)
        row = {}
        for category, states in targets.items():
            target = network.closure(states)
            if target not in numbers:
                numbers[target] = len(subsets)
                subsets.append(target)
            row[category] = numbers[target]
        arcs.append(row)
        if len(subsets) > MAX_STATES:
            raise _too_large(network.where)
    return Automaton(tuple(arcs), frozenset(numbers[subset] for subset in subsets if network.end in subset))


def _minimise(automaton: Automaton) -> Automaton:
    """Moore's refinement. Decoders pay for every state, and patterns share most of their endings."""
    groups = [int(state in automaton.finals) for state in range(len(automaton.arcs))]
    while True:
        numbers: dict[tuple[int, frozenset[tuple[str, int]]], int] = {}
        refined = [
            numbers.setdefault((group, frozenset((name, groups[to]) for name, to in row.items())), len(numbers))
            for group, row in zip(groups, automaton.arcs, strict=True)
        ]
        if refined == groups:
            break
        groups = refined
    rows = dict(zip(groups, automaton.arcs, strict=True))
    arcs = tuple({name: groups[to] for name, to in rows[group].items()} for group in range(len(rows)))
    return Automaton(arcs, frozenset(groups[state] for state in automaton.finals))
