"""Cutting a chunk into the windows of pieces that the encoder reads."""

from collections.abc import Iterator
from typing import NamedTuple

from tokenizers import Tokenizer

from simulator.conditions import Speaker
from simulator.language.text import printable
from simulator.understanding.tagging import Chunk

#: Pieces of each speaker that the encoder sees at once. Of the agent's, the last are kept.
AGENT_WINDOW, CUSTOMER_WINDOW = 45, 80
LONGEST_WINDOW = AGENT_WINDOW + CUSTOMER_WINDOW + 3
_OPENING, _SEPARATOR = 0, 2
_SENTENCE_ENDS = tuple(".!?。！？")


class Piece(NamedTuple):
    id: int
    speaker: Speaker | None
    start: int = 0
    end: int = 0


def windows(tokenizer: Tokenizer, chunk: Chunk) -> Iterator[list[Piece]]:
    """The chunk as encoder inputs: one, unless the customer's turn is long. Then it is cut at sentence ends."""
    context = _pieces(tokenizer, chunk, "agent")[-AGENT_WINDOW:]
    rest = _pieces(tokenizer, chunk, "customer")
    while True:
        size = len(rest)
        if size > CUSTOMER_WINDOW:
            ends = (
                n for n in range(CUSTOMER_WINDOW, 0, -1) if chunk.customer[: rest[n - 1].end].endswith(_SENTENCE_ENDS)
            )
            size = next(ends, CUSTOMER_WINDOW)
        yield [Piece(_OPENING, None), *context, Piece(_SEPARATOR, None), *rest[:size], Piece(_SEPARATOR, None)]
        context, rest = [], rest[size:]
        if not rest:
            return


def segments(window: list[Piece]) -> list[int]:
    """0 for the agent's side of a window and 1 for the customer's."""
    middle = next(index for index, piece in enumerate(window) if index and piece.speaker is None)
    return [int(index > middle) for index in range(len(window))]


def _pieces(tokenizer: Tokenizer, chunk: Chunk, speaker: Speaker) -> list[Piece]:
    encoding = tokenizer.encode(printable(chunk.text(speaker)), add_special_tokens=False)
    return [Piece(id_, speaker, *offsets) for id_, offsets in zip(encoding.ids, encoding.offsets, strict=True)]
