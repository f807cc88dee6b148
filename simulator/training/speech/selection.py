"""The weights of the cues: a softmax over the contending specialists and chat, whose log odds are 0."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from simulator.speech.grammar.lexicon import Lexicon
from simulator.speech.logs.format import Utterance
from simulator.speech.logs.opening import OpenLog
from simulator.speech.method import Method
from simulator.speech.selection.cues import Cues
from simulator.speech.selection.distances import utterance_distance
from simulator.speech.selection.selector import Selector
from simulator.speech.selection.sounds import hear
from simulator.training.speech.conditions import Conditions
from simulator.training.speech.weights import AGAINST, EITHER, FOR, Floats, best_weights

#: Which way each cue may count, so that every weight reads as its name does. The rest count against.
_BOUNDS = dict.fromkeys(Cues._fields, AGAINST) | {
    **dict.fromkeys(
        (
            "lead",
            "second_opinion",
            "phrasing",
            "own_verb",
            "asked",
            "arguments",
            "seconded",
            "gist",
            "order_gist",
            "called",
            "whole",
        ),
        FOR,
    ),
    **dict.fromkeys(("prior", "order"), EITHER),
    # Chat that is carried out as an order does more harm than an order that must be repeated, so this always tells.
    "statement": (None, -6.0),
}
#: For the same reason, an utterance of chat counts as this many orders.
_CHAT_WEIGHT = 2.0


class _Case(NamedTuple):
    #: Of each choice. The first is chat, and has none.
    cues: list[Cues]
    right: list[bool]
    weight: float


def fit_cues(logs: Sequence[OpenLog], method: Method, *, frames: bool) -> dict[str, float]:
    """`method` has the signs that mend nouns, and any weights to stay near."""
    cases = [case for opened in logs if opened.meaning.frames or not frames for case in _cases(opened, method, frames)]
    cues = np.zeros((len(cases), max((len(case.cues) for case in cases), default=1), len(Cues._fields)))
    offered, right = np.zeros(cues.shape[:2], dtype=bool), np.zeros(cues.shape[:2], dtype=bool)
    for at, case in enumerate(cases):
        cues[at, : len(case.cues)], offered[at, : len(case.cues)], right[at, : len(case.cues)] = (
            case.cues,
            True,
            case.right,
        )
    shares = np.array([case.weight for case in cases])

    def loss(weights: Floats) -> tuple[float, Floats]:
        every, true = (np.where(mask, cues @ weights, -np.inf) for mask in (offered, right))
        of_every, of_true = (logsumexp(odds, axis=1, keepdims=True) for odds in (every, true))
        excess = (np.exp(every - of_every) - np.exp(true - of_true)) * shares[:, None]
        return float(shares @ (of_every - of_true)[:, 0]), np.einsum("nc,ncf->f", excess, cues)

    return best_weights(loss, _BOUNDS, near=method.cues if frames else method.cues_without_frames)


def _cases(opened: OpenLog, method: Method, frames: bool) -> Iterator[_Case]:
    header = opened.log.header
    selector = Selector(header, opened.meaning if frames else Lexicon(header.language), method)
    utterances = [entry for entry in opened.log.entries if isinstance(entry, Utterance)]
    heard = [hear(utterance.outputs, header.language) for utterance in utterances]
    conditions = Conditions(header, heard, varied=not method.cues)
    for utterance, sounds in zip(utterances, heard, strict=True):
        true = utterance.truth and utterance.truth.recognizer
        for copy, weight in conditions.of(sounds):
            witnesses = selector.witnesses(copy)
            if not (generalist := witnesses.generalist) or not generalist.phones:
                continue
            distances = {
                name: utterance_distance(generalist, copy[name]) for name in selector.specialists if name in copy
            }
            choices = [(selector.generalist, Cues())]
            choices += selector.contenders(generalist, copy, distances, selector.find_orders(witnesses))
            if choices[1:] and any(right := [name == true for name, _ in choices]):
                yield _Case([cues for _, cues in choices], right, weight * (_CHAT_WEIGHT if right[0] else 1.0))
