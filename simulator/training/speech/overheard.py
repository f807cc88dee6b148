"""The weights of an overheard noun's signs: a logistic regression on whether the transcript has the noun."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy.special import expit

from simulator.language.tokens import tokenize
from simulator.speech.logs.opening import OpenLog
from simulator.speech.method import Method
from simulator.speech.replay.steps import Step
from simulator.speech.resolution.overheard import Signs
from simulator.training.speech.conditions import Conditions
from simulator.training.speech.weights import AGAINST, EITHER, FOR, Floats, best_weights

#: Which way each sign may count, so that every weight reads as its name does. The rest count for.
_BOUNDS = dict.fromkeys(Signs._fields, FOR) | {
    **dict.fromkeys(("contradicted", "outdone", "clearly_other", "in_order"), AGAINST),
    "prior": EITHER,
}


def fit_signs(logs: Sequence[OpenLog], method: Method, near: Mapping[str, float]) -> dict[str, float]:
    """Every utterance with a transcript teaches this, and not only the few that an anaphor points at."""
    cases = [case for opened in logs for case in _cases(opened, method, varied=not near)]
    if not cases:
        return dict(near)
    signs, said, shares = (np.array(column, dtype=float) for column in zip(*cases, strict=True))

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = signs @ weights
        return float(shares @ (np.logaddexp(0, odds) - said * odds)), (shares * (expit(odds) - said)) @ signs

    return best_weights(loss, _BOUNDS, near)


def _cases(opened: OpenLog, method: Method, *, varied: bool) -> Iterator[tuple[Signs, bool, float]]:
    steps = [step for step in opened.steps(method) if isinstance(step, Step)]
    conditions, replayer = (
        Conditions(opened.log.header, [step.sounds for step in steps], varied=varied),
        opened.replayer(method),
    )
    for step in steps:
        if step.utterance.truth and step.utterance.truth.text:
            words = [token.text for token in tokenize(step.utterance.truth.text)]
            said = {keyword.text for keyword in opened.meaning.keywords.of_generalist(words)}
            for copy, share in conditions.of(step.sounds):
                turn = replayer.turn(step.utterance, copy, step.selection, replayer.selector.witnesses(copy))
                for one in turn.overheard():
                    yield one.signs, one.text in said, share
