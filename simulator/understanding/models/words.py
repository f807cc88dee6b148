"""A chunk as the paper sees it: one sequence of words, the agent's and then the customer's."""

from collections.abc import Iterable
from typing import NamedTuple

from simulator.conditions import Span, Speaker
from simulator.language.tokens import Token, tokenize
from simulator.understanding.tagging import Chunk

NUMBER, PROPER_NOUN = "NUM", "PROP"
_ABSTRACTIONS = {"number": NUMBER, "proper": PROPER_NOUN, "function": "", "symbol": ""}


class Words(NamedTuple):
    chunk: Chunk
    tokens: list[Token]
    #: The position of the customer's first word.
    turn: int
    #: What each word is in the paper's bag: a content word's lemma, NUM, PROP, or nothing.
    bag: list[str]

    def speaker(self, position: int) -> Speaker:
        return "agent" if position < self.turn else "customer"

    @property
    def bag_by_speaker(self) -> list[str]:
        """The bag, in which the agent's "alone" is another word than the customer's."""
        return [word and f"AGENT {word}" for word in self.bag[: self.turn]] + self.bag[self.turn :]

    def spans(self, positions: Iterable[int]) -> tuple[Span, ...]:
        """Rising positions as spans, neighbours joined. The customer's come first: values are read from there."""
        runs: list[list[int]] = []
        for position in positions:
            if runs and runs[-1][1] == position - 1 and position != self.turn:
                runs[-1][1] = position
            else:
                runs.append([position, position])
        runs.sort(key=lambda run: run[0] < self.turn)
        tokens = self.tokens
        return tuple(
            self.chunk.span(self.speaker(first), tokens[first].start, tokens[last].end) for first, last in runs
        )

    def positions(self, spans: Iterable[Span]) -> frozenset[int]:
        """The words that the spans touch."""
        return frozenset(
            position
            for span in spans
            for position, token in enumerate(self.tokens)
            if token.start < span.end and token.end > span.start and self.speaker(position) == span.speaker
        )


def words_of(chunk: Chunk) -> Words:
    agent = tokenize(chunk.agent) if chunk.agent else []
    tokens = agent + tokenize(chunk.customer)
    return Words(chunk, tokens, len(agent), [_ABSTRACTIONS.get(token.kind, token.lemma) for token in tokens])
