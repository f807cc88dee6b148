"""The weights of an overheard noun's signs: a logistic regression on whether the transcript has the noun."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from simulator.language.tokens import tokenize
from simulator.speech.logs.opening import OpenLog
from simulator.speech.method import Method
from simulator.speech.replay.steps import Step
from simulator.speech.resolution.overheard import Signs
from simulator.training.speech.conditions import Conditions
from simulator.training.speech.selection import Floats

#: Which way each sign may count, so that every weight reads as its name does. The rest count for.
_AGAINST, _EITHER = {"contradicted", "unheard", "outdone", "in_order"}, {"prior"}
_RIDGE = 0.02


def fit_signs(logs: Sequence[OpenLog], method: Method) -> dict[str, float]:
    """Every utterance teaches this, and not only the few that an anaphor points at."""
    cases = (case for opened in logs for case in _cases(opened, method))
    signs, said, shares = (np.array(column, dtype=float) for column in zip(*cases, strict=True))

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = signs @ weights
        value = _RIDGE * weights @ weights + shares @ (np.logaddexp(0, odds) - said * odds)
        return float(value), 2 * _RIDGE * weights + (shares * (expit(odds) - said)) @ signs

    bounds = [
        (None, None) if name in _EITHER else (None, 0) if name in _AGAINST else (0, None) for name in Signs._fields
    ]
    fitted = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, method="L-BFGS-B").x
    return {name: round(float(weight), 2) + 0.0 for name, weight in zip(Signs._fields, fitted, strict=True)}


def _cases(opened: OpenLog, method: Method) -> Iterator[tuple[Signs, bool, float]]:
    steps = [step for step in opened.steps(method) if isinstance(step, Step)]
    conditions, replayer = Conditions(opened.log.header, [step.sounds for step in steps]), opened.replayer(method)
    for step in steps:
        if step.utterance.truth and step.utterance.truth.text:
            words = [token.text for token in tokenize(step.utterance.truth.text)]
            said = {keyword.text for keyword in opened.meaning.keywords.of_generalist(words)}
            for copy, share in conditions.of(step.sounds):
                for noun, signs in replayer.turn(step.utterance, copy, step.selection).overheard():
                    yield signs, noun.text in said, share
