"""How a grammar uses each verb, read off its automaton: the words that say it, and what must come with them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import NamedTuple

from simulator.language.tokens import FUNCTION_WORDS
from simulator.speech.grammar.frames import Frames
from simulator.speech.grammar.julian import Grammar, Match
from simulator.speech.orders.wording import Parts

#: A grammar with more kinds of sentence than this, or more ways to word one, gives only the first of them.
_MOST_SHAPES, _MOST_WORDINGS = 50_000, 500
_GLUE = (FUNCTION_WORDS - {"i", "we", "i'm", "i'll", "i'd", "i've", "we're"}) | set("をがはのにへでも")


class Usage(NamedTuple):
    specialist: str
    verb: str
    #: The least sets of roles and values that its sentences have: "carry" needs a thing, and a place or a person.
    needs: tuple[frozenset[str], ...]
    #: All that any of them has.
    allows: frozenset[str]


class _Shape(NamedTuple):
    """A sentence without its small words: the categories that are neither nouns nor values, and what the rest are."""

    skeleton: tuple[str, ...] = ()
    kinds: frozenset[str] = frozenset()


def read_usages(specialist: str, grammar: Grammar, frames: Frames) -> Iterator[tuple[Parts, Usage]]:
    """Each verb in its fewest words: ("switch", "on"), but not ("please", "switch", "on", "now")."""
    categories = grammar.vocabulary.categories
    verbal = {name for name, entries in categories.items() if any(frames.verb(Match(one, 0, 0)) for one in entries)}
    by_verb = defaultdict(list)
    for shape in _shapes(grammar, frames, verbal):
        by_verb[tuple(name for name in shape.skeleton if name in verbal)].append(shape)
    for _, shapes in sorted(by_verb.items()):
        kinds = {shape.kinds for shape in shapes}
        needs, allows = tuple(sorted(_least(kinds), key=sorted)), frozenset[str]().union(*kinds)
        barest = _least({frozenset(shape.skeleton) for shape in shapes})
        for skeleton in sorted({shape.skeleton for shape in shapes if frozenset(shape.skeleton) in barest}):
            for entries in islice(product(*map(categories.__getitem__, skeleton)), _MOST_WORDINGS):
                if verbs := [verb for entry in entries if (verb := frames.verb(Match(entry, 0, 0)))]:
                    parts = tuple(entry.text.casefold() for entry in entries)
                    yield parts, Usage(specialist, verbs[-1], needs, allows)


def _shapes(grammar: Grammar, frames: Frames, verbal: set[str]) -> set[_Shape]:
    categories, automaton = grammar.vocabulary.categories, grammar.automaton
    kinds = {name: frames.kind(entries[0]) for name, entries in categories.items() if name not in verbal}
    glue = {
        name
        for name in kinds
        if all(one.text.casefold() in _GLUE or frames.marks(one.text) for one in categories[name])
    }
    pending, seen = [(0, _Shape())], {(0, _Shape())}
    while pending and len(seen) < _MOST_SHAPES:
        state, shape = pending.pop()
        for name, after in automaton.arcs[state].items():
            grown = shape
            if kind := kinds.get(name):
                grown = _Shape(shape.skeleton, shape.kinds | {kind})
            elif name not in glue and name not in shape.skeleton:
                grown = _Shape((*shape.skeleton, name), shape.kinds)
            if (after, grown) not in seen:
                seen.add((after, grown))
                pending.append((after, grown))
    return {shape for state, shape in seen if state in automaton.finals}


def _least(sets: Iterable[frozenset[str]]) -> set[frozenset[str]]:
    least: set[frozenset[str]] = set()
    for one in sorted(sets, key=len):
        if not any(other < one for other in least):
            least.add(one)
    return least
