"""The weights of the cues: a softmax over the contending specialists and chat, whose log odds are 0."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logsumexp

from simulator.speech.grammar.lexicon import Lexicon
from simulator.speech.logs.format import Utterance
from simulator.speech.logs.opening import OpenLog
from simulator.speech.method import load_method
from simulator.speech.selection.cues import Cues
from simulator.speech.selection.selector import Selector
from simulator.speech.selection.sounds import hear
from simulator.training.speech.conditions import Conditions

Floats = NDArray[np.float64]
#: Which way each cue may count, so that every weight reads as its name does. The rest count against.
_FOR, _EITHER = {"lead", "second_opinion", "phrasing", "own_verb"}, {"prior"}
#: Chat that is carried out as an order does more harm than an order that must be repeated, so this cue always tells.
_STATEMENT_AT_MOST = -6.0
#: For the same reason, an utterance of chat counts as this many orders.
_CHAT_WEIGHT = 2.0
_RIDGE = 0.02


class Cases(NamedTuple):
    #: By case, choice and cue. Choice 0 is chat, and has no cues.
    cues: Floats
    offered: NDArray[np.bool_]
    right: NDArray[np.int64]
    weights: Floats


def fit_cues(logs: Sequence[OpenLog], *, frames: bool) -> dict[str, float]:
    weights = best_weights(gather_cases(logs, frames=frames))
    return {name: round(float(weight), 2) + 0.0 for name, weight in zip(Cues._fields, weights, strict=True)}


def gather_cases(logs: Sequence[OpenLog], *, frames: bool) -> Cases:
    found = []
    for opened in logs:
        header = opened.log.header
        selector = Selector(header, opened.meaning if frames else Lexicon(header.language), load_method("refined"))
        utterances = [entry for entry in opened.log.entries if isinstance(entry, Utterance)]
        heard = [hear(utterance.outputs, header.language) for utterance in utterances]
        conditions = Conditions(header, heard)
        for utterance, sounds in zip(utterances, heard, strict=True):
            for copy, weight in conditions.of(sounds):
                verdicts = selector.select(copy).verdicts
                choices, true = [selector.generalist, *verdicts], utterance.truth and utterance.truth.recognizer
                if verdicts and true in choices:
                    share = weight * (_CHAT_WEIGHT if true == selector.generalist else 1.0)
                    found.append(([verdict.cues for verdict in verdicts.values()], choices.index(true), share))
    rows, right, weights = zip(*found, strict=True)
    cues = np.zeros((len(rows), 1 + max(map(len, rows)), len(Cues._fields)))
    offered = np.zeros(cues.shape[:2], dtype=bool)
    for case, row in enumerate(rows):
        cues[case, 1 : 1 + len(row)], offered[case, : 1 + len(row)] = row, True
    return Cases(cues, offered, np.array(right), np.array(weights))


def best_weights(cases: Cases) -> Floats:
    each = np.arange(len(cases.right))

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = np.where(cases.offered, cases.cues @ weights, -np.inf)
        logs = odds - logsumexp(odds, axis=1, keepdims=True)
        excess = np.einsum("nc,ncf->nf", np.exp(logs), cases.cues) - cases.cues[each, cases.right]
        value = _RIDGE * weights @ weights - cases.weights @ logs[each, cases.right]
        return float(value), 2 * _RIDGE * weights + cases.weights @ excess

    bounds: list[tuple[float | None, float | None]] = [
        (None, None) if name in _EITHER else (0, None) if name in _FOR else (None, 0) for name in Cues._fields
    ]
    bounds[Cues._fields.index("statement")] = (None, _STATEMENT_AT_MOST)
    fitted: Floats = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, method="L-BFGS-B").x
    return fitted
