"""Whisper's searches: a greedy free one for the generalist, and a beam search within each grammar, all in step."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.speech.grammar.julian import Grammar
from simulator.speech.recording.audio import RATE, Audio
from simulator.speech.recording.constraint import START, Constraint, State
from simulator.speech.recording.whisper import Whisper

BEAM = 6
#: A hypothesis this many nats behind its beam's best is dropped.
_BEAM_WIDTH = 10
#: Whisper loops in noise, so an output may have no more tokens than the audio could hold.
_TOKENS_A_SECOND, _SPARE_TOKENS = 8, 8

Scores = NDArray[np.float32]


class Transcript(NamedTuple):
    text: str
    #: For each character, the lowest unmasked log probability among the tokens that wrote it.
    scores: tuple[float, ...]

    def confidence(self, start: int, end: int) -> float:
        """The geometric mean of the characters' probabilities."""
        return round(math.exp(fmean(self.scores[start:end])), 4)


class _Hypothesis(NamedTuple):
    score: float = 0
    tokens: tuple[int, ...] = ()
    token_scores: tuple[float, ...] = ()
    state: State = START
    #: The leaf of the decoding tree that its last token grew from.
    parent: int = 0

    def then(self, token: int, score: float, state: State, leaf: int) -> "_Hypothesis":
        return _Hypothesis(self.score + score, (*self.tokens, token), (*self.token_scores, score), state, leaf)


class _Search:
    def __init__(self) -> None:
        self.alive = [_Hypothesis()]
        self.best: _Hypothesis | None = None

    def advance(self, scores: Scores, leaves: Mapping[tuple[int, ...], int]) -> None:
        raise NotImplementedError


class _FreeSearch(_Search):
    def __init__(self, whisper: Whisper) -> None:
        super().__init__()
        self._whisper = whisper

    def advance(self, scores: Scores, leaves: Mapping[tuple[int, ...], int]) -> None:
        self.best = self.alive[0]
        leaf = leaves[self.best.tokens]
        allowed = scores[leaf].copy()
        allowed[self._whisper.non_speech] = -np.inf
        token = int(allowed.argmax())
        self.alive = [] if token == self._whisper.end else [self.best.then(token, float(allowed[token]), START, leaf)]


class _GrammarSearch(_Search):
    def __init__(self, constraint: Constraint) -> None:
        super().__init__()
        self._constraint = constraint

    def advance(self, scores: Scores, leaves: Mapping[tuple[int, ...], int]) -> None:
        grown = []
        for hypothesis in self.alive:
            leaf = leaves[hypothesis.tokens]
            ended = hypothesis._replace(score=hypothesis.score + float(scores[leaf, -1]))
            if self._constraint.is_complete(hypothesis.state) and (self.best is None or ended.score > self.best.score):
                self.best = ended
            moves = self._constraint.moves(hypothesis.state)
            tokens = np.fromiter(moves, dtype=np.intp)
            for token in tokens[np.argsort(-scores[leaf, tokens])[:BEAM]].tolist():
                grown.append(hypothesis.then(token, float(scores[leaf, token]), moves[token], leaf))
        grown.sort(key=lambda hypothesis: -hypothesis.score)
        floor = max(self.best.score if self.best else -math.inf, grown[0].score - _BEAM_WIDTH if grown else 0)
        self.alive = [hypothesis for hypothesis in grown[:BEAM] if hypothesis.score > floor]


class WhisperSearches:
    def __init__(self, whisper: Whisper, grammars: Sequence[Grammar]) -> None:
        self._whisper = whisper
        tokens = {piece: token for token, piece in enumerate(whisper.pieces)}
        beginnings = frozenset(piece[:length] for piece in tokens for length in range(1, len(piece) + 1))
        self._constraints = [Constraint(grammar, tokens, beginnings) for grammar in grammars]

    def transcribe(self, audio: Audio) -> list[Transcript | None]:
        """The free transcript, then one for each grammar: None where the search reached no whole sentence."""
        searches = [_FreeSearch(self._whisper), *map(_GrammarSearch, self._constraints)]
        decoding = self._whisper.listen(audio)
        leaves: dict[tuple[int, ...], int] = {(): 0}
        for _ in range(_SPARE_TOKENS + _TOKENS_A_SECOND * len(audio) // RATE):
            scores = decoding.scores.numpy()
            for search in searches:
                if search.alive:
                    search.advance(scores, leaves)
            # Recognizers that agree so far share a leaf.
            branches = {each.tokens: (each.parent, each.tokens[-1]) for search in searches for each in search.alive}
            if not branches:
                break
            leaves = {tokens: leaf for leaf, tokens in enumerate(branches)}
            decoding.grow(list(branches.values()))
        return [self._transcript(search.best) if search.best else None for search in searches]

    def _transcript(self, hypothesis: _Hypothesis) -> Transcript:
        pieces = [self._whisper.pieces[token] for token in hypothesis.tokens]
        byte_scores = [score for piece, score in zip(pieces, hypothesis.token_scores, strict=True) for _ in piece]
        characters, scores, start = [], [], 0
        for character in b"".join(pieces).decode(errors="surrogateescape"):
            end = start + len(character.encode(errors="surrogateescape"))
            if character.isprintable():
                characters.append(character)
                scores.append(min(byte_scores[start:end]))
            start = end
        return Transcript("".join(characters), tuple(scores))
