"""Lei et al.'s generator and encoder, written once for torch and for numpy.

Many pairs run at once, so every weight's first axis is the pair. Inputs are (pair, word, chunk, dimension), and
shorter chunks are padded in front with zero vectors, which leave a cell's state as it began.
"""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

#: A torch tensor or a numpy array.
Array = Any
Weights = Mapping[str, Array]

#: The functions of the module `torch` that the network needs.
NUMPY = SimpleNamespace(
    tanh=np.tanh,
    stack=np.stack,
    zeros_like=np.zeros_like,
    sigmoid=lambda x: 0.5 + 0.5 * np.tanh(0.5 * x),
    lerp=lambda start, end, share: start + share * (end - start),
)


def shapes(dimensions: int, width: int) -> dict[str, tuple[int, int]]:
    """The name and shape of each weight of one pair."""
    inputs = dict.fromkeys(("gate", "first", "second"), (dimensions, width))
    cell = inputs | {"recurrent": (width, width), "gate_bias": (1, width), "bias": (1, width), "out": (width, 1)}
    cells = {f"{name}_{part}": shape for name in ("ahead", "back", "encoder") for part, shape in cell.items()}
    return cells | {"generator_offset": (1, 1), "encoder_offset": (1, 1)}


def generate(ops: Any, weights: Weights, inputs: Array) -> Array:
    """The logit of selecting each word, as (pair, word, chunk, 1), from a cell in each direction."""
    ahead = _project(ops.stack(_scan(ops, weights, "ahead", inputs), 1), weights["ahead_out"])
    back = _project(ops.stack(_scan(ops, weights, "back", inputs)[::-1], 1), weights["back_out"])
    return ahead + back + weights["generator_offset"][:, None]


def encode(ops: Any, weights: Weights, inputs: Array, selected: Array) -> Array:
    """The logit of the pair's field, as (pair, chunk), from the selected words alone."""
    last = _scan(ops, weights, "encoder", inputs, selected)[-1]
    return (last @ weights["encoder_out"] + weights["encoder_offset"])[..., 0]


def _scan(ops: Any, weights: Weights, cell: str, inputs: Array, selected: Array = None) -> list[Array]:
    """The states of a recurrent convolution of width 2, which holds still over words that are not selected.

    λ = σ(Wx + Uh + b);  c¹ ← λc¹ + (1−λ)W¹x;  c² ← λc² + (1−λ)(c¹ + W²x);  h = tanh(c² + b). `intake` is 1−λ.
    """
    gates, firsts, seconds = (_project(inputs, weights[f"{cell}_{part}"]) for part in ("gate", "first", "second"))
    gates = gates + weights[f"{cell}_gate_bias"][:, None]
    sequences = [gates, firsts, seconds] + ([] if selected is None else [selected])
    steps = list(zip(*(sequence.swapaxes(0, 1) for sequence in sequences), strict=True))
    recurrent, bias = weights[f"{cell}_recurrent"], weights[f"{cell}_bias"]
    unigrams = bigrams = ops.zeros_like(steps[0][0])
    states = [ops.tanh(bigrams + bias)]
    for gate, first, second, *selection in reversed(steps) if cell == "back" else steps:
        intake = ops.sigmoid(gate + states[-1] @ recurrent)
        if selection:
            intake = intake * selection[0]
        unigrams, bigrams = ops.lerp(unigrams, first, intake), ops.lerp(bigrams, unigrams + second, intake)
        states.append(ops.tanh(bigrams + bias))
    return states[1:]


def _project(inputs: Array, matrix: Array) -> Array:
    pairs, words, chunks, dimensions = inputs.shape
    return (inputs.reshape(pairs, -1, dimensions) @ matrix).reshape(len(matrix), words, chunks, -1)
