"""The weights that minimise a loss, each held to the direction of its name."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

Floats = NDArray[np.float64]
Bounds = tuple[float | None, float | None]
FOR: Bounds = (0, None)
AGAINST: Bounds = (None, 0)
EITHER: Bounds = (None, None)
#: The pull towards 0 on a fresh fit, and towards earlier weights, which a few utterances should not overturn.
_RIDGE, _LOYALTY = 0.02, 0.5


def best_weights(
    loss: Callable[[Floats], tuple[float, Floats]], bounds: Mapping[str, Bounds], near: Mapping[str, float]
) -> dict[str, float]:
    """`loss` gives its value and its gradient. `near` is empty for a fresh fit."""
    centre, pull = np.array([near.get(name, 0.0) for name in bounds]), _LOYALTY if near else _RIDGE

    def held(weights: Floats) -> tuple[float, Floats]:
        value, gradient = loss(weights)
        moved = weights - centre
        return value + float(pull * moved @ moved), gradient + 2 * pull * moved

    fitted = minimize(held, centre, jac=True, bounds=list(bounds.values()), method="L-BFGS-B").x
    return {name: round(float(weight), 2) + 0.0 for name, weight in zip(bounds, fitted, strict=True)}
